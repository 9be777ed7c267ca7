"""Matrices of the form Aᵀ K A with K positive, and their sums: the left sides of normal equations.

Such a matrix is ZᵀZ for a tall Z, here called its root, whose condition number is the square root of its own. So
(Aᵀ K A)⁻¹ Aᵀ K b is found as the least-squares solution that it is, by a QR factorisation of Z.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...tree import Node
from ..frames import Frame, Value
from .chains import Factors, chain, diagonal, is_diagonal, transposed
from .definite import cholesky_of
from .factorisations import solve_lower


class GramTerm(NamedTuple):
    """coefficient · Aᵀ K A. An A without factors, or an absent K, is the identity."""

    coefficient: Node
    design: Factors
    weight: Node | None

    @property
    def left(self) -> Factors:
        """The factors of Aᵀ K."""
        return (*transposed(self.design), self.weight) if self.weight else transposed(self.design)


@lru_cache(maxsize=1024)
def gram_terms(matrix: Node) -> tuple[GramTerm, ...]:
    """The terms of a matrix that has this form, if at least one has an A; otherwise none."""
    terms = []
    for term in matrix.args if matrix.op == "add" else (matrix,):
        coefficient, factors = chain(term)
        half, has_middle = divmod(len(factors), 2)
        design = factors[half + has_middle :]
        if factors[:half] != transposed(design):
            return ()
        terms.append(GramTerm(coefficient, design, factors[half] if has_middle else None))
    return tuple(terms) if any(term.design for term in terms) else ()


def is_positive(frame: Frame, term: GramTerm) -> bool:
    """Whether the term has a real root at these values."""
    coefficient, _, weight = term
    if frame.value(coefficient) < 0:
        return False
    if weight is None:
        return True
    if is_diagonal(weight):
        return bool(diagonal(frame, weight).min() >= 0)
    return cholesky_of(frame, weight.args[0] if weight.op == "inverse" else weight) is not None


def whitened(frame: Frame, weight: Node | None, block: Value) -> Value:
    """S times the block, for the S with SᵀS = K."""
    if weight is None:
        return block
    if is_diagonal(weight):
        return frame.remembered(("root", weight), lambda: np.sqrt(diagonal(frame, weight))) * block
    inverted = weight.op == "inverse"
    found = cholesky_of(frame, weight.args[0] if inverted else weight)
    assert found
    frame.root.conditioning.append(found.condition)
    return solve_lower(found.lower, block) if inverted else found.lower.T @ block
