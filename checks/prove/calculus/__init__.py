"""Derivatives, limits, integrals and series, each certified."""
