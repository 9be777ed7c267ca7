"""Finite sums and products over ranges of any length."""
