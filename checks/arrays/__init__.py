"""Formulas on the caller's own values: a definition as a NumPy function, and arguments checked against the givens."""
