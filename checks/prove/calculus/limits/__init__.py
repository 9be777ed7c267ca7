"""Limits, by asymptotic expansions."""
