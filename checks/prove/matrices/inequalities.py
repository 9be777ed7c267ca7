"""Inequalities between scalars made of matrices: by completing squares, and by Cauchy-Schwarz."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations, islice
from typing import NamedTuple

from ...tree import ONE, Node, make
from ..kernel.build import add, le, sub
from ..kernel.factors import fraction
from ..kernel.goal import Goal
from ..kernel.normal_form import Atom, Poly, atom_of
from ..kernel.signs import gap, is_comparison
from .definite import DEPTH, Level, level, metrics, solution, squares
from .normal_form.inverses import inverse, sandwiches
from .normal_form.ring import Ring
from .normal_form.translate import SEALED, concerns_matrices, has_matrices, matrix_of, ring_of
from .normal_form.words import Matrix, flip, identity, total

# Each instance of Cauchy-Schwarz is a quadratic constraint for the solver.
MOST_INSTANCES = 12


class Quadratic(NamedTuple):
    """The trace of x^T K x + 2 g^T x: K is the `middle`, and g the `cross`."""

    middle: Matrix
    cross: Matrix


def quadratic(ring: Ring, value: Poly, letter: str) -> Quadratic | None:
    """The terms of a scalar in a vector or matrix, if they have that form."""
    x = ring.alphabet.matrix(letter)
    symbol = ring.alphabet.base(letter).symbol
    middle, cross = [], []
    for monomial, factor in value.split(lambda atom: symbol in atom.node.free).items():
        if any(exponent not in (1, 2) for _, exponent in monomial):
            return None
        ends = [_before(ring, atom, letter) for atom, exponent in monomial for _ in range(int(exponent))]
        match ends:
            case [str(word)] if word.startswith(flip(letter)):
                middle.append(ring.alphabet.matrix(word[1:], x.rows) * factor)
            case [str(word)]:
                cross.append(ring.alphabet.matrix(flip(word), x.rows) * factor * Fraction(1, 2))
            case [str(first), str(second)] if x.columns == ONE and flip(letter) not in first + second:
                middle.append(ring.alphabet.matrix(flip(first) + second) * factor)
            case [_, *_]:
                return None
    half = total(middle, x.rows, x.rows) * Fraction(1, 2)
    form = Quadratic(ring.normal(half + half.T), ring.normal(total(cross, x.rows, x.columns)))
    return None if any(symbol in ring.alphabet.node(part).free for part in form) else form


def _before(ring: Ring, atom: Atom, letter: str) -> str | None:
    """The word w for which the atom is the trace of w x."""
    word = word_of(ring, atom)
    for variant in (word, flip(word)):
        if letter in variant:
            before, _, after = variant.partition(letter)
            return after + before
    return None


def word_of(ring: Ring, atom: Atom) -> str:
    """The word of which the atom is the trace; empty if there is none."""
    alphabet, node = ring.alphabet, atom.node
    if atom in alphabet.cycles:
        return alphabet.cycles[atom].word
    if node.op == "entry" and node.args[0].op == "var" and len(node.args) == 2:
        return flip(*ring.unit(node.args[1], node.args[0].shape[0]).terms) + alphabet.letter(node.args[0])
    return ""


def by_completing_squares(goal: Goal, p: Node) -> bool:
    if not concerns_matrices(goal, p):
        return False
    ring = ring_of(goal)
    value = gap(goal, p)
    if any(exponent.denominator == 2 for monomial, _ in value for _, exponent in monomial):
        low, high = map(goal.poly, p.args)
        if not ring.positive(high, strictly=False):
            return False
        value = high**2 - low**2
    above, below = fraction(value)
    goal.note("matrices", "Completing the square in one vector after another shows {}.", p)
    return ring.positive(Poly.term(below)) and _is_above(ring, above, p.op == "lt", DEPTH)


def _is_above(ring: Ring, value: Poly, strictly: bool, depth: int) -> bool:
    words = [ring.alphabet.cycles[atom].word for atom in value.atoms if atom in ring.alphabet.cycles]
    letters = sorted({min(letter, flip(letter)) for word in words for letter in word}, reverse=True)
    letters += [flip(letter) for letter in letters if ring.alphabet.columns(letter) != ONE]
    for letter in letters if depth else ():
        form = quadratic(ring, value, letter) if ring.alphabet.base(letter).op == "var" else None
        x = ring.alphabet.matrix(letter)
        for turn, square in enumerate(squares(ring, x, *form, DEPTH) if form else ()):
            rest = value - ring.trace(square)
            strict = strictly and not (form and not turn and _is_off_centre(ring, x, form))
            if ring.positive(rest, strict) or _is_above(ring, rest, strict, depth - 1):
                return True
    return False


def _is_off_centre(ring: Ring, x: Matrix, form: Quadratic) -> bool:
    """Whether the whole completed square is positive."""
    if level(ring, form.middle) < Level.DEFINITE:
        return False
    shifted = x + solution(ring, *form)
    return ring.positive(ring.trace(shifted.T @ shifted))


def by_cauchy_schwarz(goal: Goal, p: Node) -> bool:
    if not concerns_matrices(goal, p):
        return False
    ring = ring_of(goal)
    stated = [p, *(h for h in goal.hypotheses if is_comparison(h) and has_matrices(h) and h.free & p.free)]
    values = [gap(goal, p), *filter(None, (goal.attempt(gap, goal, h) for h in stated[1:]))]
    atoms = [atom for value in values for atom in map(atom_of, value.node.walk()) if atom in ring.alphabet.cycles]
    known = set(atoms)
    instances = []
    for a, middle, b in _pairs(ring, p, list(dict.fromkeys(atoms))):
        cross, first, second = (ring.trace(u.T @ middle @ v) for u, v in ((a, b), (a, a), (b, b)))
        unseen = ring.alphabet.cycles.keys() - known
        strangers = sum(any(atom in unseen for atom in side.atoms) for side in (first, second))
        if strangers < 2 and first * second != cross**2:
            instances.append((strangers, le((cross**2).node, (first * second).node)))
    instances += ((-1, triangle) for triangle in _triangles(p))
    chosen = list(dict.fromkeys(instance for _, instance in sorted(instances, key=lambda pair: pair[0])))
    for group in ([instance] for instance in chosen[:MOST_INSTANCES]), [chosen[:MOST_INSTANCES]] * (len(chosen) > 1):
        for some in group:
            if goal.assuming(*some).plainly(p):
                for instance in some:
                    goal.note("matrices", "By Cauchy-Schwarz, {}.", instance)
                return True
    return False


def _lengths(p: Node) -> Iterator[tuple[Node, Node]]:
    """Pairs of vectors whose norms the claim mentions."""
    vectors = dict.fromkeys(node.args[0] for node in _outside_binders(p) if node.op == "norm")
    return ((u, v) for u, v in combinations(vectors, 2) if u.shape == v.shape and u.shape)


def _triangles(p: Node) -> Iterator[Node]:
    for u, v in islice(_lengths(p), 3):
        for third in (add(u, v), sub(u, v)):
            yield le(make("norm", third), add(make("norm", u), make("norm", v)))


def _pairs(ring: Ring, p: Node, atoms: list[Atom]) -> Iterator[tuple[Matrix, Matrix, Matrix]]:
    """Triples (a, K, b) with K semidefinite, for which the trace of a^T K b bears on the claim."""
    for u, v in _lengths(p):
        yield matrix_of(ring, u), identity(u.shape[0]), matrix_of(ring, v)
    for atom in atoms:
        word, closed = ring.alphabet.cycles[atom]
        size = ring.alphabet.rows(word)
        for _, side in islice(sandwiches(ring, ring.alphabet.matrix(word)), 2) if closed else ():
            yield from ((side, metric, ring.times(inverse(ring, metric), side)) for metric in metrics(ring, side))
        for k in range(closed, len(word)):
            a, b = ring.alphabet.matrix(word[:k], size).T, ring.alphabet.matrix(word[k:])
            for metric in metrics(ring, b):
                yield a, metric, ring.times(inverse(ring, metric), b)
            if word[k + 1 :] and level(ring, middle := ring.alphabet.matrix(word[k]), 0):
                yield a, middle, ring.alphabet.matrix(word[k + 1 :])


def _outside_binders(node: Node) -> Iterator[Node]:
    yield node
    for arg in () if node.op in SEALED else node.args:
        yield from _outside_binders(arg)
