"""The rank: by moves that keep it, else as an atom with its inequalities."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from ...tree import ONE, Node, make
from ..kernel.build import add, eq, implies, le, lt, whole
from ..kernel.factors import reciprocal
from ..kernel.goal import Goal
from ..kernel.lemma import apply
from ..kernel.normal_form import Poly
from .definite import definiteness
from .facts import lengths_in_kernel
from .lemmas import RANK_OF_A_PRODUCT
from .normal_form.blocks import blocks_of, corners, has_blocks, schur_complement
from .normal_form.factoring import congruences, left_factors, prefers_transpose
from .normal_form.inverses import is_injective, known_inverse
from .normal_form.kronecker import as_kronecker
from .normal_form.ring import DEFINITE, Ring
from .normal_form.translate import matrix_of, ring_of
from .normal_form.words import Matrix
from .trees import product, squared_length


def of_rank(goal: Goal, node: Node) -> Poly:
    ring = ring_of(goal)
    value = rank(ring, matrix_of(ring, *node.args))
    goal.note("matrices", r"Invertible factors keep the rank, and $B^T B$ has the kernel of $B$.")
    return value


def rank(ring: Ring, matrix: Matrix) -> Poly:
    matrix = ring.normal(matrix)
    if matrix.is_zero:
        return Poly.number(0)
    if parts := as_kronecker(ring, matrix):
        return Poly.product(rank(ring, factor) for factor in parts)
    for view in corners(ring, matrix, square=False):
        if view.b.is_zero and view.c.is_zero:
            return rank(ring, view.a) + rank(ring, view.d)
        if pivot := known_inverse(ring, view.a):
            return rank(ring, view.a) + rank(ring, schur_complement(ring, view, pivot))
    transposed = ring.normal(matrix.T)
    for side in (matrix, transposed):
        if is_injective(ring, side) or definiteness(ring, side, depth=1) == DEFINITE:
            return ring.goal.poly(side.columns)
    if matrix.is_square:
        scale = ring.ratio(ring.times(matrix, matrix), matrix)
        if scale and ring.nonzero(scale):  # the eigenvalues of an idempotent are 0 and 1
            return ring.trace(matrix) * reciprocal(scale)
    if simpler := next(_of_equal_rank(ring, matrix, transposed), None):
        return rank(ring, simpler)
    return ring.goal.atom(make("rank", ring.alphabet.node(matrix)))


def _of_equal_rank(ring: Ring, matrix: Matrix, transposed: Matrix) -> Iterator[Matrix]:
    """Simpler matrices with the rank of this one."""
    scale = matrix.leading_coefficient
    if scale != 1 and ring.nonzero(scale):
        yield matrix * reciprocal(scale)
    for middle, side in congruences(ring, matrix):
        if definiteness(ring, middle, depth=1) == DEFINITE:
            yield side
    for side in (matrix, transposed):
        for start, rest in left_factors(ring, side):
            if is_injective(ring, start):
                yield rest
    word = matrix.leading_word
    if len(word) == 1 and matrix.terms == {word: 1} and ring.alphabet.base(word).op == "pinv":
        yield matrix_of(ring, *ring.alphabet.base(word).args)
    if prefers_transpose(ring, matrix):
        yield transposed


def rank_inequalities(goal: Goal, atom: Node) -> Iterator[Node]:
    """What the solver is told of a rank."""
    (node,) = atom.args
    ring = ring_of(goal)
    matrix = matrix_of(ring, node)
    yield from (whole(atom), le(0, atom), le(atom, matrix.rows), le(atom, matrix.columns))
    if ONE in matrix.shape:
        yield make("iff", lt(0, atom), lt(0, squared_length(node)))
    if matrix.is_sum:
        yield from _of_terms(ring, atom, matrix)
    if has_blocks(ring, matrix):
        yield from (le(rank(ring, block).node, atom) for block in blocks_of(ring, matrix))
    yield from _of_factors(ring, matrix)
    if matrix.is_sum:
        yield from _of_factors(ring, ring.normal(matrix.T))
    for length in lengths_in_kernel(ring, matrix):
        yield implies(lt(0, length), lt(atom, matrix.columns))
    pseudo_inverse = make("pinv", node)
    if ring.alphabet.find(pseudo_inverse):
        yield eq(atom, make("trace", product(pseudo_inverse, node)))


def _of_terms(ring: Ring, atom: Node, matrix: Matrix) -> Iterator[Node]:
    """The rank is subadditive: neither that of the sum nor that of a term exceeds all the others together."""
    ranks = [rank(ring, matrix.term(word)).node for word in matrix.terms]
    yield le(atom, add(*ranks))
    for of_term in ranks:
        yield le(add(of_term, of_term), add(atom, *ranks))


def _of_factors(ring: Ring, matrix: Matrix) -> Iterator[Node]:
    for start, rest in left_factors(ring, matrix):
        if rest.is_multiple_of_identity:
            continue
        values = {"X": ring.alphabet.node(start), "Z": ring.alphabet.node(rest)}
        for lemma in RANK_OF_A_PRODUCT:
            if bound := ring.goal.attempt(partial(apply, quick=True, noted=False), ring.goal, lemma, values):
                yield bound
