"""Limits, derivatives, series, integrals, roots and optima: quick estimates, and certified enclosures."""
