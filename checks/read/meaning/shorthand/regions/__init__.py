"""Integrals over a region, written as iterated ones."""
