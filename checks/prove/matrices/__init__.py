"""Matrices of symbolic size, as non-commutative polynomials reduced by the hypotheses."""

from . import equations, inequalities, optima, ranks, restating, scalars, systems  # noqa: F401  (their rules)
