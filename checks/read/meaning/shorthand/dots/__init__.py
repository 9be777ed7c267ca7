"""Sums and products written with dots."""
