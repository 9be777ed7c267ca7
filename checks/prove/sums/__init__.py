"""Finite sums and products over ranges of any length."""

from . import comparison, induction, normal, products

__all__ = ["comparison", "induction", "normal", "products"]
