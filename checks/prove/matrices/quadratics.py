"""Scalars that are quadratic in a vector or a matrix, and inequalities by completing squares."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from ...tree import ONE, Node
from ..kernel.factors import fraction
from ..kernel.goal import Goal
from ..kernel.normal_form import Atom, Poly
from ..kernel.signs import gap
from .definite import DEPTH, completed_squares, definiteness, trial_solution
from .normal_form.ring import DEFINITE, Ring
from .normal_form.translate import ring_of
from .normal_form.words import Matrix, flip, total, untransposed
from .trees import concerns_matrices


class Quadratic(NamedTuple):
    """The trace of x^T K x + 2 g^T x: K is the `middle`, and g the `cross`."""

    middle: Matrix
    cross: Matrix


def quadratic_in(ring: Ring, value: Poly, letter: str) -> Quadratic | None:
    """The terms of a scalar that contain a vector or matrix, if they have that form."""
    alphabet = ring.alphabet
    x = alphabet.matrix(letter)
    symbol = alphabet.base(letter).symbol
    middle, cross = [], []
    for monomial, coefficient in value.split(lambda atom: symbol in atom.node.free).items():
        if any(exponent not in (1, 2) for _, exponent in monomial):
            return None
        factors = [atom for atom, exponent in monomial for _ in range(int(exponent))]
        match [_word_before(ring, atom, letter) for atom in factors]:
            case []:
                continue
            case [str(word)] if word.startswith(flip(letter)):
                middle.append(alphabet.matrix(word[1:], x.rows) * coefficient)
            case [str(word)]:
                cross.append(alphabet.matrix(flip(word), x.rows) * coefficient * Fraction(1, 2))
            case [str(first), str(second)] if x.columns == ONE and flip(letter) not in first + second:
                middle.append(alphabet.matrix(flip(first) + second) * coefficient)
            case _:
                return None
    half = total(middle, x.rows, x.rows) * Fraction(1, 2)
    form = Quadratic(ring.normal(half + half.T), ring.normal(total(cross, *x.shape)))
    if any(symbol in alphabet.node(part).free for part in form):
        return None
    return form


def _word_before(ring: Ring, atom: Atom, letter: str) -> str | None:
    """The word w for which the atom is the trace of w times the letter."""
    word = word_of(ring, atom)
    for variant in (word, flip(word)):
        if letter in variant:
            before, _, after = variant.partition(letter)
            return after + before
    return None


def word_of(ring: Ring, atom: Atom) -> str:
    """The word of which the atom is the trace; empty if there is none."""
    if atom in ring.alphabet.traces:
        return ring.alphabet.traces[atom].word
    match atom.node.op, atom.node.args:
        case "entry", (Node(op="var", shape=(size, _)) as column, index):
            (unit,) = ring.unit(index, size).terms
            return flip(unit) + ring.alphabet.letter(column)
    return ""


def by_completing_squares(goal: Goal, inequality: Node) -> bool:
    if not concerns_matrices(goal, inequality):
        return False
    ring = ring_of(goal)
    excess = gap(goal, inequality)
    if _has_square_roots(excess):
        low, high = map(goal.poly, inequality.args)
        if not ring.positive(high, strictly=False):
            return False
        excess = high**2 - low**2
    numerator, denominator = fraction(excess)
    goal.note("matrices", "Completing the square in one vector after another shows {}.", inequality)
    strictly = inequality.op == "lt"
    return ring.positive(Poly.term(denominator)) and _is_sum_of_squares(ring, numerator, strictly, DEPTH)


def _has_square_roots(value: Poly) -> bool:
    return any(exponent.denominator == 2 for monomial, _ in value for _, exponent in monomial)


def _is_sum_of_squares(ring: Ring, value: Poly, strictly: bool, depth: int) -> bool:
    """Whether taking away at most so many squares leaves a rest that is not negative, or if need be positive."""
    if not depth:
        return False
    for x, form in _quadratic_parts(ring, value):
        for number, square in enumerate(completed_squares(ring, x, *form, DEPTH)):
            rest = value - ring.trace(square)
            is_whole_square = number == 0
            rest_strictly = strictly and not (is_whole_square and _has_positive_square(ring, x, form))
            if ring.positive(rest, rest_strictly) or _is_sum_of_squares(ring, rest, rest_strictly, depth - 1):
                return True
    return False


def _quadratic_parts(ring: Ring, value: Poly) -> Iterator[tuple[Matrix, Quadratic]]:
    """The variables, and the transposes of those that are not vectors, in which the value is quadratic."""
    alphabet = ring.alphabet
    words = [alphabet.traces[atom].word for atom in value.atoms if atom in alphabet.traces]
    letters = sorted(set(map(untransposed, "".join(words))), reverse=True)
    transposes = [flip(letter) for letter in letters if alphabet.columns(letter) != ONE]
    for letter in letters + transposes:
        if alphabet.is_variable(letter) and (form := quadratic_in(ring, value, letter)):
            yield alphabet.matrix(letter), form


def _has_positive_square(ring: Ring, x: Matrix, form: Quadratic) -> bool:
    """Whether the whole completed square is positive."""
    if definiteness(ring, form.middle) < DEFINITE:
        return False
    shifted = x + trial_solution(ring, form.middle, form.cross)
    return ring.positive(ring.trace(shifted.T @ shifted))
