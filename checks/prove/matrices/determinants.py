"""Determinants and invertibility. Moves that change a determinant by a known factor lead to one chosen matrix."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from ...tree import ONE, Node, make
from ..kernel.build import power
from ..kernel.factors import reciprocal
from ..kernel.normal_form import Poly
from .definite import Level, level
from .diagonals import entries
from .normal_form.inverses import factors, inverted_by, known_inverse, splittings
from .normal_form.ring import Ring
from .normal_form.words import UNIT, Matrix, identity, order

# The moves can go on for ever; the determinant lemma for three factors needs a dozen forms.
MOST_FORMS = 24


def is_invertible(ring: Ring, matrix: Matrix) -> bool:
    matrix = ring.normal(matrix)
    if not matrix.terms or known_inverse(ring, matrix):
        return bool(matrix.terms)
    if found := entries(ring, matrix):
        return found[0].inside.nonzero(found[1])
    if len(matrix.terms) == 1 and len(parts := factors(ring, matrix)) > 1:
        return ring.nonzero(*matrix.terms.values()) and all(is_invertible(ring, part) for part in parts)
    # M x = 0 makes x^T (M + M^T) x zero.
    return level(ring, matrix + matrix.T, 1) == Level.DEFINITE or ring.nonzero(determinant(ring, matrix))


def determinant(ring: Ring, matrix: Matrix) -> Poly:
    matrix = ring.normal(matrix)
    return ring.remember(("det", matrix.key), lambda: _determinant(ring, matrix))


def _determinant(ring: Ring, matrix: Matrix) -> Poly:
    if matrix.is_scalar or not matrix.terms:
        return ring.trace(matrix)
    if len(matrix.terms) == 1:
        (scale,) = matrix.terms.values()
        return _raised(ring, scale, matrix.rows) * _of_factors(ring, factors(ring, matrix))
    if (value := _of_diagonal(ring, matrix)) is not None:
        return value
    forms = [(UNIT, matrix)]
    seen = {matrix.key}
    for scale, form in forms:
        for factor, moved in _moves(ring, form):
            moved = ring.normal(moved)
            if moved.is_scalar or len(moved.terms) < 2 or all(map(ring.alphabet.is_diagonal, moved.terms)):
                return scale * factor * determinant(ring, moved)
            if moved.key not in seen and len(forms) < MOST_FORMS:
                seen.add(moved.key)
                forms.append((scale * factor, moved))
    scale, form = min(forms, key=lambda pair: _preference(pair[1]))
    return scale * _atom(ring, form)


def _preference(form: Matrix) -> tuple[object, ...]:
    """Forms I + ... come first, since every form with an invertible term leads to them."""
    return (
        form.terms.get("") != 1,
        [order(word) for word in form.words],
        repr([form.terms[word] for word in form.words]),
    )


def _atom(ring: Ring, matrix: Matrix) -> Poly:
    return ring.goal.atom(make("det", ring.alphabet.node(matrix)))


def _raised(ring: Ring, scale: Poly, size: Node) -> Poly:
    return UNIT if scale == 1 else ring.goal.poly(power(scale.node, size))


def _of_diagonal(ring: Ring, matrix: Matrix) -> Poly | None:
    if not (found := entries(ring, matrix)):
        return None
    return ring.goal.poly(make("prod", found[0].index, found[1].node, ONE, matrix.rows))


def _of_factors(ring: Ring, parts: list[Matrix]) -> Poly:
    """The outer factors may cancel, as those of Q D Q^T do."""
    if len(parts) > 2 and list((ends := ring.times(parts[-1], parts[0])).terms) == [""]:
        return determinant(ring, ends) * _of_factors(ring, parts[1:-1])
    return Poly.product(_of_word(ring, part) for part in parts)


def _of_word(ring: Ring, matrix: Matrix) -> Poly:
    (word,) = matrix.terms
    if (value := _of_diagonal(ring, matrix)) is not None:
        return value
    if len(list(ring.alphabet.pieces(word, ONE))) > 1 and ring.positive(ring.goal.poly(matrix.rows) - 1):
        return Poly.number(0)
    original = inverted_by(ring, word) if len(word) == 1 else None
    if original and (value := ring.goal.attempt(determinant, ring, original)) and ring.nonzero(value):
        return reciprocal(value)
    flipped = ring.normal(matrix.T)
    if len(flipped.terms) == 1 and order(flipped.words[0]) < order(word):
        return determinant(ring, flipped)
    return _atom(ring, matrix)


def _moves(ring: Ring, matrix: Matrix) -> Iterator[tuple[Poly, Matrix]]:
    """Pairs (c, M) with det(matrix) = c det(M). Transposing lets the moves on the left serve for the right too."""
    size = matrix.rows
    yield UNIT, matrix.T
    for start, rest in splittings(ring, matrix):
        if start.is_square:
            yield determinant(ring, start), rest
    for word in matrix.words:
        term = matrix.like([(word, matrix.terms[word])])
        if matrix.terms.get("") != 1 and (inverted := known_inverse(ring, term)):
            yield determinant(ring, term), inverted @ matrix
    shift = matrix.terms.get("", Poly.number(0))
    for start, rest in islice(splittings(ring, matrix - identity(size) * shift), 1) if shift else ():
        # Sylvester: det(c I + A B) = det(c I + B A), if c is 1 or both are square.
        if shift == 1 or start.is_square:
            yield UNIT, identity(rest.rows) * shift + rest @ start
