"""Certificates that a matrix is positive (semi)definite. Each is a general lemma that passes to simpler matrices."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from enum import IntEnum
from fractions import Fraction

from ..kernel.factors import reciprocal
from ..kernel.normal_form import Poly
from .diagonals import entries
from .normal_form.inverses import inverse, inverted_by, is_injective, known_inverse, mirror, pseudo_inverse, sandwiches
from .normal_form.ring import Ring
from .normal_form.words import UNIT, Matrix, identity

# Lemmas that search are nested no deeper than this, which suffices for Aitken's and the ridge variance inequalities.
DEPTH = 3


class Level(IntEnum):
    UNKNOWN = 0
    SEMIDEFINITE = 1
    DEFINITE = 2


def level(ring: Ring, matrix: Matrix, depth: int = DEPTH, strictly: bool = True) -> Level:
    """How definite the matrix was shown to be. Any level but the first says that it is symmetric."""
    matrix = ring.normal(matrix)

    def search() -> Level:
        if not matrix.terms:
            return Level.SEMIDEFINITE
        if not ring.is_symmetric(matrix):
            return Level.UNKNOWN
        best, reason = Level.UNKNOWN, ""
        for lemma, sentence in (_DIRECT | _SEARCHING if depth else _DIRECT).items():
            if best == Level.DEFINITE or (best and lemma in _SEARCHING and not (strictly and depth == DEPTH)):
                break
            for found in lemma(ring, matrix, depth):
                if found > best:
                    best, reason = found, sentence
                if best == Level.DEFINITE:
                    break
        if best and depth == DEPTH:
            ring.goal.note("matrices", reason)
        return Level.DEFINITE if best == Level.SEMIDEFINITE and known_inverse(ring, matrix) else best

    return ring.goal.attempt(ring.remember, ("level", matrix.key, depth, strictly), search) or Level.UNKNOWN


def metrics(ring: Ring, like: Matrix) -> Iterator[Matrix]:
    """The identity, the matrices given as positive definite, and their inverses: those that can multiply `like`."""
    yield identity(like.rows)
    for known, strict in list(ring.definite):
        if strict and known.rows == like.rows:
            yield from (ring.normal(known), inverse(ring, known))
    for weights in ring.diagonals:
        if weights.rows == like.rows and level(ring, weights, 0) == Level.DEFINITE:
            yield weights


def _sum(*levels: Level) -> Level:
    return max(levels) if all(levels) else Level.UNKNOWN


def _scaled(ring: Ring, scale: Poly, found: Level) -> Level:
    if found == Level.DEFINITE and ring.positive(scale):
        return found
    return Level(bool(found) and ring.positive(scale, strictly=False))


def _given(ring: Ring, matrix: Matrix, depth: int) -> Iterator[Level]:
    for known, strict in [(identity(matrix.rows), True), *ring.definite]:
        if scale := ring.ratio(matrix, ring.normal(known)):
            yield _scaled(ring, scale, Level(1 + strict))


def _diagonal(ring: Ring, matrix: Matrix, depth: int) -> Iterator[Level]:
    if found := entries(ring, matrix):
        yield _scaled(found[0].inside, found[1], Level.DEFINITE)


def _inverted(ring: Ring, matrix: Matrix, depth: int) -> Iterator[Level]:
    """The inverse of a semidefinite matrix is definite."""
    if len(matrix.terms) == 1:
        ((word, scale),) = matrix.terms.items()
        if len(word) == 1 and (original := inverted_by(ring, word)) and level(ring, original, max(depth, 1)):
            yield _scaled(ring, scale, Level.DEFINITE)


def _congruent(ring: Ring, matrix: Matrix, depth: int) -> Iterator[Level]:
    """B^T K B is semidefinite with K, and definite with K if B has independent columns."""
    for middle, side in sandwiches(ring, matrix):
        found = level(ring, middle, depth)
        yield found if found < Level.DEFINITE or is_injective(ring, side) else Level.SEMIDEFINITE


def _termwise(ring: Ring, matrix: Matrix, depth: int) -> Iterator[Level]:
    if len(matrix.terms) > 1 and all((value.constant or 0) >= 0 for value in matrix.terms.values()):
        yield _sum(*(level(ring, matrix.like([term]), 0) for term in matrix.terms.items()))


def _projection(ring: Ring, matrix: Matrix, depth: int) -> Iterator[Level]:
    """P K P = c P with K definite and c >= 0: P is P^T K P / c, or zero. With K = I, P is c times a projection."""
    if list(matrix.terms) == [""] or len(matrix.terms) > 6:
        return
    for metric in metrics(ring, matrix) if depth else [identity(matrix.rows)]:
        square = ring.times(matrix, metric, matrix)
        for word in matrix.words:
            if word in square.terms and (matrix.terms[word].constant or ring.nonzero(matrix.terms[word])):
                scale = square.terms[word] * reciprocal(matrix.terms[word])
                if ring.vanishes(square - matrix * scale) and ring.positive(scale, strictly=False):
                    yield Level.SEMIDEFINITE
                    return
                break


def _beyond_given(ring: Ring, matrix: Matrix, depth: int) -> Iterator[Level]:
    """Take away a multiple of a matrix that is given as semidefinite."""
    for known, strict in [(identity(matrix.rows), True), *ring.definite]:
        known = ring.normal(known)
        for word, value in known.terms.items():
            if word in matrix.terms and known.rows == matrix.rows and value.constant:
                scale = matrix.terms[word] * reciprocal(value)
                if part := _scaled(ring, scale, Level(1 + strict)):
                    yield _sum(part, level(ring, matrix - known * scale, depth - 1))


def _completed_square(ring: Ring, matrix: Matrix, depth: int) -> Iterator[Level]:
    for letter in dict.fromkeys(word[-1] for word in matrix.words if len(word) > 1):
        x, start = ring.alphabet.matrix(letter), mirror(ring, letter)
        ending = [(word[:-1], value) for word, value in matrix.terms.items() if word.endswith(letter)]
        middle = Matrix({word[1:]: value for word, value in ending if word[:1] == start}, x.rows, x.rows)
        cross = {word: value for word, value in ending if word[:1] != start}
        if start == letter and "" in cross:
            cross[""] *= Fraction(1, 2)
        for square in squares(ring, x, middle, Matrix(cross, x.columns, x.rows).T, depth - 1):
            yield level(ring, matrix - square, depth - 1)


def squares(ring: Ring, x: Matrix, middle: Matrix, cross: Matrix, depth: int) -> Iterator[Matrix]:
    """Semidefinite matrices that take up the terms x^T K x + 2 g^T x, for K the `middle` and g the `cross`."""
    found = level(ring, middle, depth) if middle.terms else Level.UNKNOWN
    if not found:
        return
    shifted = x + solution(ring, middle, cross)
    square = ring.times(shifted.T, middle, shifted)
    yield square
    # By Cauchy-Schwarz, z^T K z exceeds what z -> W z alone accounts for; and a hypothesis may fix W x.
    for constraint in _constraints(ring, x) if found == Level.DEFINITE else ():
        seen = ring.times(constraint, shifted)
        if weight := ring.goal.attempt(general_inverse, ring, constraint @ inverse(ring, middle) @ constraint.T):
            yield square - ring.times(seen.T, weight, seen)


def _constraints(ring: Ring, x: Matrix) -> list[Matrix]:
    (letter,) = x.terms
    lefts = (left[:-1] for left in ring.rules.rules if len(left) > 1 and left.endswith(letter))
    return [ring.alphabet.matrix(left) for left in sorted(lefts, key=len)[:2] if mirror(ring, letter) not in left]


def general_inverse(ring: Ring, matrix: Matrix) -> Matrix:
    """The pseudo-inverse, with what definiteness adds to Penrose's conditions."""
    matrix = ring.normal(matrix)
    if matrix.is_square and level(ring, matrix, 1) == Level.DEFINITE:
        return inverse(ring, matrix)
    result = pseudo_inverse(ring, matrix)
    for middle, side in sandwiches(ring, matrix):
        if level(ring, middle, 1) == Level.DEFINITE:  # then B^T K B has the kernel of B
            ring.relate(side @ result @ matrix - side)
    return ring.normal(result)


def solution(ring: Ring, matrix: Matrix, right: Matrix) -> Matrix:
    """An x with matrix x = right, if there is any. The caller must check."""
    right = ring.normal(right)
    quotient = Matrix({}, matrix.columns, right.columns)
    if not matrix.terms or not right.terms:
        return quotient
    lead = matrix.words[0]
    if ring.nonzero(matrix.terms[lead]):
        starting = ((word[len(lead) :], value) for word, value in right.terms.items() if word.startswith(lead))
        quotient = quotient.like(starting) * reciprocal(matrix.terms[lead])
        if not ring.normal(matrix @ quotient - right).terms:
            return quotient
    return ring.times(general_inverse(ring, matrix), right)


def _schur(ring: Ring, matrix: Matrix, depth: int) -> Iterator[Level]:
    """For definite Y and B^T = C S, C - B^T Y B is as definite as C and Y^-1 - B S: two complements in one matrix."""
    for word in matrix.words:
        term = matrix.like([(word, -matrix.terms[word])])
        whole = matrix + term
        if whole.terms and ring.positive(term.terms[word]) and (found := level(ring, whole, 0)):
            for middle, side in [*sandwiches(ring, term), (term, identity(matrix.rows))]:
                if level(ring, middle, 0) == Level.DEFINITE:
                    quotient = solution(ring, whole, side.T)
                    if ring.vanishes(whole @ quotient - side.T):
                        yield min(found, level(ring, inverse(ring, middle) - side @ quotient, depth - 1))
                    break


def _cleared(ring: Ring, matrix: Matrix, depth: int) -> Iterator[Level]:
    """Congruence by an invertible matrix changes nothing."""
    for letter in dict.fromkeys(word[-1] for word in matrix.words if word):
        if original := inverted_by(ring, letter):
            yield level(ring, ring.times(original.T, matrix, original), depth - 1)


def _below_trace(ring: Ring, matrix: Matrix, depth: int) -> Iterator[Level]:
    """No eigenvalue of a semidefinite matrix exceeds its trace."""
    if "" in matrix.terms and len(matrix.terms) > 1:
        rest = identity(matrix.rows) * matrix.terms[""] - matrix
        if level(ring, rest, 0):
            yield _scaled(ring, matrix.terms[""] - ring.trace(rest), Level.DEFINITE)


def _above_projection(ring: Ring, matrix: Matrix, depth: int) -> Iterator[Level]:
    """a I + S with S^2 = c S has no eigenvalues but a and a + c."""
    if "" in matrix.terms and len(matrix.terms) > 1:
        rest = matrix - identity(matrix.rows) * matrix.terms[""]
        lead = rest.terms[rest.words[0]]
        factor, rest = (lead, ring.alphabet.matrix(rest.words[0])) if len(rest.terms) == 1 else (UNIT, rest)
        if scale := ring.ratio(ring.times(rest, rest), rest):
            yield min(_scaled(ring, matrix.terms[""] + step, Level.DEFINITE) for step in (factor * scale, 0))


Certificate = Callable[[Ring, Matrix, int], Iterator[Level]]
_DIRECT: dict[Certificate, str] = {
    _given: "A positive multiple of a matrix is as definite as the matrix.",
    _diagonal: "A diagonal matrix has its entries as eigenvalues.",
    _inverted: "The inverse of a definite matrix is definite.",
    _congruent: "$B^T K B$ is semidefinite with $K$, and definite with $K$ if $B$ has independent columns.",
    _termwise: "A sum of semidefinite matrices is semidefinite, and definite if one of them is.",
    _projection: "A symmetric $P$ with $P K P = P$, for a definite $K$, is semidefinite.",
}
_SEARCHING: dict[Certificate, str] = {
    _above_projection: "$a I + b P$, for a projection $P$, has no eigenvalues but $a$ and $a + b$.",
    _beyond_given: "Taking away a matrix known to be semidefinite leaves one that is semidefinite too.",
    _completed_square: "Completing a square leaves a semidefinite rest.",
    _schur: "Of the two Schur complements of a symmetric block matrix, one is as definite as the other.",
    _cleared: "Multiplying on both sides by an invertible matrix and its transpose keeps definiteness.",
    _below_trace: "No eigenvalue of a semidefinite matrix exceeds its trace.",
}
