"""Matrices of symbolic size, as non-commutative polynomials reduced by the hypotheses."""
