"""The rank: by moves that keep it, else as an atom with its inequalities."""

from __future__ import annotations

from collections.abc import Iterator

from ...tree import ONE, Node, make
from ..kernel.build import add, eq, implies, le, lt, whole
from ..kernel.factors import reciprocal
from ..kernel.goal import Goal
from ..kernel.normal_form import Poly
from .definite import Level, level
from .normal_form.inverses import is_injective, is_lesser_transposed, sandwiches, splittings
from .normal_form.letters import inner, product
from .normal_form.ring import Ring
from .normal_form.translate import matrix_of, ring_of
from .normal_form.words import Matrix
from .scalars import annihilated


def of_rank(goal: Goal, node: Node) -> Poly:
    ring = ring_of(goal)
    value = rank(ring, matrix_of(ring, node.args[0]))
    goal.note("matrices", r"Invertible factors keep the rank, and $B^T B$ has the kernel of $B$.")
    return value


def rank(ring: Ring, matrix: Matrix) -> Poly:
    matrix = ring.normal(matrix)
    if not matrix.terms:
        return Poly.number(0)
    sides = (matrix, ring.normal(matrix.T))
    for side in sides:
        if is_injective(ring, side) or level(ring, side, 1) == Level.DEFINITE:
            return ring.goal.poly(side.columns)
    if matrix.is_square and (scale := ring.ratio(ring.times(matrix, matrix), matrix)) and ring.nonzero(scale):
        return ring.trace(matrix) * reciprocal(scale)  # the eigenvalues of an idempotent are 0 and 1
    if simpler := next(_of_equal_rank(ring, *sides), None):
        return rank(ring, simpler)
    return ring.goal.atom(make("rank", ring.alphabet.node(matrix)))


def _of_equal_rank(ring: Ring, matrix: Matrix, transposed: Matrix) -> Iterator[Matrix]:
    word = matrix.words[0]
    lead = matrix.terms[word]
    if lead != 1 and ring.nonzero(lead):
        yield matrix * reciprocal(lead)
    yield from (side for middle, side in sandwiches(ring, matrix) if level(ring, middle, 1) == Level.DEFINITE)
    for side in (matrix, transposed):
        yield from (rest for start, rest in splittings(ring, side) if is_injective(ring, start))
    if matrix.terms == {word: 1} and len(word) == 1 and ring.alphabet.base(word).op == "pinv":
        yield matrix_of(ring, ring.alphabet.base(word).args[0])
    if is_lesser_transposed(ring, matrix):
        yield transposed


def rank_inequalities(goal: Goal, atom: Node) -> Iterator[Node]:
    ring = ring_of(goal)
    matrix = matrix_of(ring, atom.args[0])
    yield from (whole(atom), le(0, atom), le(atom, matrix.rows), le(atom, matrix.columns))
    if ONE in (matrix.rows, matrix.columns):
        yield make("iff", lt(0, atom), lt(0, inner(atom.args[0], atom.args[0])))
    if len(matrix.terms) > 1:
        parts = [rank(ring, matrix.like([term])).node for term in matrix.terms.items()]
        yield le(atom, add(*parts))
        yield from (le(add(part, part), add(atom, *parts)) for part in parts)
    for side in (matrix, ring.normal(matrix.T))[: len(matrix.terms)]:
        for start, rest in splittings(ring, side):
            if list(rest.terms) != [""]:
                a, b = rank(ring, start).node, rank(ring, rest).node
                yield from (le(atom, a), le(atom, b), le(add(a, b), add(atom, rest.rows)))  # the last is Sylvester's
    yield from (implies(lt(0, length), lt(atom, matrix.columns)) for length in annihilated(ring, matrix))
    if ring.alphabet.find(pinv := make("pinv", atom.args[0])):
        yield eq(atom, make("trace", product(pinv, atom.args[0])))
