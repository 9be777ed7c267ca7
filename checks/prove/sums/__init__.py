"""Finite sums and products over ranges of any length."""

from . import comparison, extremes, induction, normal, products

__all__ = ["comparison", "extremes", "induction", "normal", "products"]
