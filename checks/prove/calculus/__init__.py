"""Derivatives, limits, integrals and series, each certified."""

from . import comparison, enclosures, inequalities, integrals, limits, series, slopes  # noqa: F401  (their rules)
