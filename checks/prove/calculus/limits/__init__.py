"""Limits and infinite series, by asymptotic expansions."""
