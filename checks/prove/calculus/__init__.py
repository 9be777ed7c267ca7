"""Derivatives, limits, integrals and series, each certified."""

from . import comparison, enclosures, inequalities, infinite, integrals, limits, series, slopes  # noqa: F401  (their rules)
