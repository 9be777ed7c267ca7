"""Scalars made of matrices: their normal forms, and the facts about them that the solver is told."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from ...tree import Node, make
from ..algebra.powers import root
from ..kernel.build import eq, implies, le, lt, ne, power, sub
from ..kernel.factors import factor
from ..kernel.goal import Goal
from ..kernel.normal_form import Poly, atom_of
from ..kernel.signs import POSITIVE, signs
from .definite import Level, level
from .determinants import determinant
from .normal_form.inverses import is_projection, known_inverse, sandwiches
from .normal_form.letters import Alphabet, inner
from .normal_form.ring import Ring
from .normal_form.translate import entry_of, matrix_of, ring_of
from .normal_form.words import Matrix, flip, identity

# After the rules for matrices of known size, which need no hypothesis turned into a rule.
COST = 30
# Each costs the solver a polynomial inequality.
MOST_SOURCES = 6
# The sign of a trace is sought over all cuts of all its turns.
LONGEST_TRACE = 8


def _noted(goal: Goal, value: Poly) -> Poly:
    goal.note("matrices", "Products are multiplied out; a scalar is its own transpose, and a trace is cyclic.")
    return value


def of_scalar_product(goal: Goal, node: Node) -> Poly | None:
    if node.shape:
        return None
    ring = ring_of(goal)
    return _noted(goal, _sourced(ring, node, ring.trace(ring.times(*(matrix_of(ring, arg) for arg in node.args)))))


def of_trace(goal: Goal, node: Node) -> Poly:
    ring = ring_of(goal)
    return _noted(goal, _sourced(ring, node, ring.trace(matrix_of(ring, node.args[0]))))


def of_norm(goal: Goal, node: Node) -> Poly:
    square = goal.poly(inner(node.args[0], node.args[0]))
    if len(square.terms) > 1 and [exponent for _, exponent in factor(square)[1]] == [1] and square.free:
        return Poly.term([(atom_of(square.node), Fraction(1, 2))])  # a sum of squares needs no proof of its sign
    return root(goal, square, Fraction(1, 2))


def of_squared_norm(goal: Goal, node: Node) -> Node | None:
    below, above = node.args
    if below.op != "norm" or above.op != "num" or above.value % 2:
        return None
    return power(inner(below.args[0], below.args[0]), above.value / 2)


def of_det(goal: Goal, node: Node) -> Poly:
    ring = ring_of(goal)
    value = _sourced(ring, node, determinant(ring, matrix_of(ring, node.args[0])))
    goal.note("matrices", r"Determinants multiply, and $\det(I + AB) = \det(I + BA)$.")
    return value


def of_entry(goal: Goal, node: Node) -> Poly | None:
    matrix, *indices = node.args
    if matrix.op in ("diff", "hessian", "tabulate") or (matrix.op == "var" and not _is_rewritten(goal, matrix)):
        return None
    return entry_of(ring_of(goal), matrix, *indices)


def _is_rewritten(goal: Goal, matrix: Node) -> bool:
    """Whether a rule speaks of the letter alone, as one of symmetry does. Else its entries are plain atoms."""
    shaped = (p for p in goal.hypotheses if p.op in ("eq", "pd", "psd") and p.args[0].shape)
    if all(size.op == "num" for size in matrix.shape) or not any(matrix.symbol in p.free for p in shaped):
        return False
    ring = ring_of(goal)
    letter = ring.alphabet.find(matrix)
    return letter is not None and not ring.rules.rules.keys().isdisjoint((letter, flip(letter)))


def of_inequation(goal: Goal, hypothesis: Node) -> Iterator[Node]:
    if hypothesis.args[0].shape:
        yield lt(0, squared_distance(*hypothesis.args))


def squared_distance(a: Node, b: Node) -> Node:
    return inner(*[a if b.op == "zeros" else b if a.op == "zeros" else sub(a, b)] * 2)


def _sourced(ring: Ring, node: Node, value: Poly) -> Poly:
    """Multiplying out hides the sign of a term such as (a - b)^T (a - b), so its atoms recall it."""
    if value.node != node and (node.op == "det" or (len(value.terms) > 1 and folded(ring, node))):
        for atom in value.atoms:
            sources = ring.alphabet.sources.setdefault(atom, [])
            if node not in sources:
                sources.append(node)
    return value


def _chain(node: Node) -> list[Node]:
    return [part for arg in node.args for part in _chain(arg)] if node.op == "matmul" and node.shape else [node]


def folded(ring: Ring, node: Node) -> tuple[Matrix, Matrix] | None:
    """K and B for a product that is written as B^T K B, or for its trace."""
    first, *parts = (matrix_of(ring, part) for arg in node.args for part in _chain(arg))
    if not parts or first.rows != parts[-1].columns or first.terms != ring.normal(parts[-1].T).terms:
        return None
    return ring.times(identity(first.columns), *parts[:-1]), parts[-1]


def of_sources(goal: Goal, atom: Node) -> Iterator[Node]:
    alphabet = goal.work.shared.get(Alphabet)
    if not alphabet:
        return
    for source in list(alphabet.sources.get(atom_of(atom), ()))[:MOST_SOURCES]:
        yield from goal.attempt(lambda source: list(_of_source(ring_of(goal), source)), source) or ()


def _of_source(ring: Ring, source: Node) -> Iterator[Node]:
    if source.op == "det":
        yield from of_determinant(ring.goal, source)
    elif parts := folded(ring, source):
        yield from of_form(ring, source, *parts)


def of_form(ring: Ring, value: Node, middle: Matrix, side: Matrix) -> Iterator[Node]:
    """Facts about the trace of B^T K B."""
    found = level(ring, middle, 1)
    if found:
        yield le(0, value)
    if found and middle.terms != {"": 1}:
        square = ring.trace(side.T @ side)
        length = square.node
        if found == Level.DEFINITE:
            yield lt(0, value) if signs(ring.goal, square) == POSITIVE else make("iff", lt(0, value), lt(0, length))
        elif is_projection(ring, middle):
            yield le(value, length)


def of_word(goal: Goal, atom: Node) -> Iterator[Node]:
    alphabet = goal.work.shared.get(Alphabet)
    if not alphabet or not (cycle := alphabet.cycles.get(atom_of(atom))):
        return
    ring, word = ring_of(goal), cycle.word
    if cycle.closed:
        for middle, side in sandwiches(ring, alphabet.matrix(word)):
            yield from of_form(ring, atom, middle, side)
            for known in _containing(ring, *middle.terms):
                yield from of_form(ring, ring.trace(side.T @ known @ side).node, known, side)
        return
    for known in _containing(ring, word):
        yield (lt if level(ring, known, 0) == Level.DEFINITE else le)(0, ring.trace(known).node)
    for turn in (word[k:] + word[:k] for k in range(len(word) * (len(word) <= LONGEST_TRACE))):
        if found := _of_trace(ring, turn):
            yield (lt if found == Level.DEFINITE else le)(0, atom)


def _containing(ring: Ring, word: str) -> list[Matrix]:
    """The sums given as semidefinite, such as c I - A, in which the word is a term."""
    return [known for known, _ in ring.definite if word and word in known.terms and len(known.terms) > 1]


def _of_trace(ring: Ring, word: str) -> Level:
    """The trace of a product of two semidefinite matrices is not negative."""
    size = ring.alphabet.rows(word)
    cuts = (k for k in range(len(word)) if ring.alphabet.rows(word[k:]) == size)
    halves = ((word[:k], word[k:]) for k in cuts)
    return max(min(level(ring, ring.alphabet.matrix(half, size), 0) for half in pair) for pair in halves)


def of_determinant(goal: Goal, node: Node) -> Iterator[Node]:
    ring = ring_of(goal)
    matrix = matrix_of(ring, node.args[0])
    found = level(ring, matrix, 1)
    if found:
        yield (lt if found == Level.DEFINITE else le)(0, node)
    for term in (matrix.like([pair]) for pair in matrix.terms.items() if found and len(matrix.terms) > 1):
        if level(ring, term, 0) and level(ring, matrix - term, 0):  # the determinant keeps Loewner's order
            yield le(determinant(ring, term).node, node)
    if known_inverse(ring, matrix):
        yield ne(node, 0)
    elif found < Level.DEFINITE and (_is_narrowed(ring, matrix) or any("rank(" in repr(p) for p in goal.hypotheses)):
        yield make("iff", ne(node, 0), eq(make("rank", node.args[0]), matrix.rows))
    yield from _of_relations(ring, matrix)
    yield from (implies(lt(0, length), eq(node, 0)) for length in annihilated(ring, matrix))


def annihilated(ring: Ring, matrix: Matrix) -> Iterator[Node]:
    """The squared lengths of the letters that the rules put in the kernel."""
    for x in ring.ruled:
        if x.rows == matrix.columns and not ring.times(matrix, x).terms:
            yield ring.trace(x.T @ x).node


def _is_narrowed(ring: Ring, matrix: Matrix) -> bool:
    return len(matrix.terms) == 1 and any(ring.alphabet.rows(letter) != matrix.rows for letter in matrix.words[0])


def _of_relations(ring: Ring, matrix: Matrix) -> Iterator[Node]:
    """The determinants of the two sides of a rule such as Q^T Q = I or A^T = -A."""
    if len(matrix.terms) != 1 or len(letter := matrix.words[0]) != 1:
        return
    for left, right in list(ring.rules.rules.items()):
        word = ring.alphabet.matrix(left)
        squares = all(ring.alphabet.columns(other) == word.rows for other in left)
        if squares and len(left) <= 3 and len(right) == 1 and (letter in left or flip(letter) in left):
            parts = (determinant(ring, ring.alphabet.matrix(min(other, flip(other)))) for other in left)
            yield eq(Poly.product(parts).node, determinant(ring, word.like(right.items())).node)
