"""Comparing determinants by the order of their matrices, and with the products of their diagonals."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations

from ...tree import Node
from ..kernel.goal import Goal
from ..kernel.lemma import apply
from .definite import definiteness
from .determinants import diagonal_after_elimination
from .lemmas import HADAMARD, MONOTONE_DETERMINANT
from .normal_form.ring import Ring
from .normal_form.translate import matrix_of, ring_of
from .normal_form.words import Matrix
from .trees import mentions, unsealed_parts

MOST_MATRICES = 6


def by_monotone_determinants(goal: Goal, claim: Node) -> bool:
    """Of two semidefinite matrices in the claim, the greater has the greater determinant; and so has its diagonal."""
    if not mentions(claim, "det"):
        return False
    ring = ring_of(goal)
    squares = (matrix_of(ring, *part.args) for part in unsealed_parts(claim) if part.op == "det")
    distinct = {block.key: block for square in squares for block in _diagonal_blocks(ring, square)}
    bounds = []
    for small, large in permutations(list(distinct.values())[:MOST_MATRICES], 2):
        if small.shape == large.shape and not small.is_scalar and definiteness(ring, large - small, strictly=False):
            values = {"A": ring.alphabet.node(small), "B": ring.alphabet.node(large - small)}
            bounds.append(goal.attempt(apply, goal, MONOTONE_DETERMINANT, values))
    if mentions(claim, "prod") or mentions(claim, "sum"):
        nodes = (ring.alphabet.node(square) for square in distinct.values() if definiteness(ring, square, depth=1))
        bounds += [goal.attempt(apply, goal, HADAMARD, {"A": node}) for node in nodes]
    return any(bounds) and goal.assuming(*filter(None, bounds)).plainly(claim)


def _diagonal_blocks(ring: Ring, matrix: Matrix) -> Iterator[Matrix]:
    """Matrices whose determinants multiply to this one's."""
    if blocks := diagonal_after_elimination(ring, matrix):
        for block in blocks:
            yield from _diagonal_blocks(ring, block)
    else:
        yield matrix
