"""The normal form of a matrix: a non-commutative polynomial, reduced by the hypotheses."""
