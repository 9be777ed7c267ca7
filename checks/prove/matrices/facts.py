"""What the solver is told about inner products, traces and determinants."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from ...tree import Node, make
from ..kernel.build import eq, implies, le, lt, ne
from ..kernel.goal import Goal
from ..kernel.lemma import apply
from ..kernel.normal_form import Poly, atom_of
from ..kernel.signs import POSITIVE, signs
from .definite import definiteness
from .determinants import determinant
from .lemmas import MONOTONE_DETERMINANT
from .normal_form.factoring import congruences
from .normal_form.inverses import known_inverse
from .normal_form.letters import Alphabet
from .normal_form.ring import DEFINITE, UNKNOWN, Definiteness, Ring
from .normal_form.translate import matrix_of, ring_of
from .normal_form.words import Matrix, rotations, untransposed
from .scalars import as_congruence

# Each costs the solver a polynomial inequality.
MOST_SOURCES = 6
# The sign of a trace is sought over all cuts of all its rotations.
LONGEST_TRACE = 8
# Determinants are taken of the rules whose left side is no longer than this.
LONGEST_RULE = 3


def _sign(value: Node, found: Definiteness) -> Node:
    """That the trace or determinant of a definite matrix is positive, and of a semidefinite one not negative."""
    return lt(0, value) if found == DEFINITE else le(0, value)


def of_sources(goal: Goal, atom: Node) -> Iterator[Node]:
    """The signs of the written terms in whose normal forms the atom occurred."""
    alphabet = goal.work.shared.get(Alphabet)
    if not alphabet:
        return
    sources = alphabet.sources.get(atom_of(atom), [])
    for source in sources[:MOST_SOURCES]:
        yield from goal.attempt(_of_source, goal, source) or []


def _of_source(goal: Goal, source: Node) -> list[Node]:
    if source.op == "det":
        return list(of_determinant(goal, source))
    ring = ring_of(goal)
    congruence = as_congruence(ring, source)
    return list(of_quadratic_form(ring, source, *congruence)) if congruence else []


def of_quadratic_form(ring: Ring, value: Node, middle: Matrix, side: Matrix) -> Iterator[Node]:
    """Facts about a value that is the trace of B^T K B, for K the `middle` and B the `side`."""
    found = definiteness(ring, middle, depth=1)
    if not found:
        return
    yield le(0, value)
    if middle.is_identity:
        return
    length = ring.trace(side.T @ side)
    if found < DEFINITE:
        if ring.is_projection(middle):
            yield le(value, length.node)
    elif signs(ring.goal, length) == POSITIVE:
        yield lt(0, value)
    else:
        yield make("iff", lt(0, value), lt(0, length.node))


def of_word(goal: Goal, atom: Node) -> Iterator[Node]:
    """The sign of an atom that is a product of letters, or the trace of one."""
    alphabet = goal.work.shared.get(Alphabet)
    meaning = alphabet.traces.get(atom_of(atom)) if alphabet else None
    if meaning:
        facts = _of_scalar_word if meaning.is_scalar else _of_trace
        yield from facts(ring_of(goal), atom, meaning.word)


def _of_scalar_word(ring: Ring, atom: Node, word: str) -> Iterator[Node]:
    for middle, side in congruences(ring, ring.alphabet.matrix(word)):
        yield from of_quadratic_form(ring, atom, middle, side)
        for known in _given_sums_with(ring, middle.leading_word):
            value = ring.trace(side.T @ known @ side)
            yield from of_quadratic_form(ring, value.node, known, side)


def _of_trace(ring: Ring, atom: Node, word: str) -> Iterator[Node]:
    for known in _given_sums_with(ring, word):
        found = definiteness(ring, known, depth=0)
        yield _sign(ring.trace(known).node, found)
    if len(word) > LONGEST_TRACE:
        return
    for rotation in rotations(word):
        if found := _as_two_factors(ring, rotation):
            yield _sign(atom, found)
        yield from _against_given_sums(ring, rotation)


def _against_given_sums(ring: Ring, word: str) -> Iterator[Node]:
    """From A - B and C semidefinite follows tr(A C) >= tr(B C)."""
    for cut in range(1, len(word)):
        weight = ring.alphabet.matrix(word[cut:])
        for known in _given_sums_with(ring, word[:cut]):
            if definiteness(ring, weight, depth=0):
                yield le(0, ring.trace(known @ weight).node)


def _given_sums_with(ring: Ring, word: str) -> list[Matrix]:
    """The sums given as semidefinite, such as c I - A, in which the word is a term."""
    if not word:
        return []
    return [known for known, _ in ring.given_definite if known.is_sum and word in known.terms]


def _as_two_factors(ring: Ring, word: str) -> Definiteness:
    """How definite both factors are, at the best cut. The trace of two semidefinite factors is not negative."""
    size = ring.alphabet.rows(word)
    best = UNKNOWN
    for cut in range(len(word)):
        if ring.alphabet.rows(word[cut:]) == size:
            of_left = definiteness(ring, ring.alphabet.matrix(word[:cut], size), depth=0)
            of_right = definiteness(ring, ring.alphabet.matrix(word[cut:], size), depth=0)
            best = max(best, min(of_left, of_right))
    return best


def of_determinant(goal: Goal, node: Node) -> Iterator[Node]:
    """The sign of a determinant, and when it is zero."""
    (square,) = node.args
    ring = ring_of(goal)
    matrix = matrix_of(ring, square)
    found = definiteness(ring, matrix, depth=1)
    if found:
        yield _sign(node, found)
    if found and matrix.is_sum:
        yield from _above_those_of_terms(ring, matrix)
    if known_inverse(ring, matrix):
        yield ne(node, 0)
    elif found < DEFINITE and (_has_rectangular_factors(ring, matrix) or _knows_ranks(goal)):
        yield make("iff", ne(node, 0), eq(make("rank", square), matrix.rows))
    yield from _determinants_of_rules(ring, matrix)
    for length in lengths_in_kernel(ring, matrix):
        yield implies(lt(0, length), eq(node, 0))


def _above_those_of_terms(ring: Ring, matrix: Matrix) -> Iterator[Node]:
    for term in map(matrix.term, matrix.terms):
        rest = matrix - term
        if definiteness(ring, term, depth=0) and definiteness(ring, rest, depth=0):
            values = {"A": ring.alphabet.node(term), "B": ring.alphabet.node(rest)}
            if bound := ring.goal.attempt(partial(apply, noted=False), ring.goal, MONOTONE_DETERMINANT, values):
                yield bound


def _has_rectangular_factors(ring: Ring, matrix: Matrix) -> bool:
    return matrix.is_monomial and any(ring.alphabet.rows(letter) != matrix.rows for letter in matrix.leading_word)


def _knows_ranks(goal: Goal) -> bool:
    return any(part.op == "rank" for hypothesis in goal.hypotheses for part in hypothesis.walk())


def lengths_in_kernel(ring: Ring, matrix: Matrix) -> Iterator[Node]:
    """The squared lengths of the variables that the rules put in the kernel."""
    for x in ring.constrained_variables:
        if x.rows == matrix.columns and ring.times(matrix, x).is_zero:
            yield ring.trace(x.T @ x).node


def _determinants_of_rules(ring: Ring, matrix: Matrix) -> Iterator[Node]:
    """For a letter, the determinants of the two sides of each rule such as Q^T Q = I or A^T = -A."""
    if not matrix.is_monomial or len(matrix.leading_word) != 1:
        return
    alphabet = ring.alphabet
    for left, right in list(ring.rules.replacements.items()):
        letters = list(map(untransposed, left))
        if len(left) > LONGEST_RULE or len(right) != 1 or untransposed(matrix.leading_word) not in letters:
            continue
        size = alphabet.rows(left)
        if all(alphabet.columns(letter) == size for letter in left):
            of_left = Poly.product(determinant(ring, alphabet.matrix(letter)) for letter in letters)
            of_right = determinant(ring, alphabet.matrix(left).like(right.items()))
            yield eq(of_left.node, of_right.node)
