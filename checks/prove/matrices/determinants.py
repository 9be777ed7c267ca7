"""Determinants and invertibility. Moves that change a determinant by a known factor lead to one chosen matrix."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ...tree import ONE, Node, make
from ..kernel.build import power
from ..kernel.factors import reciprocal
from ..kernel.normal_form import Poly
from .definite import definiteness
from .normal_form.blocks import corners, schur_complement
from .normal_form.diagonals import as_diagonal
from .normal_form.factoring import left_factors, rank_one_terms, square_factors
from .normal_form.inverses import inverse, inverted_by, known_inverse
from .normal_form.kronecker import as_kronecker_of_squares
from .normal_form.ring import DEFINITE, Ring
from .normal_form.words import UNIT, Matrix, identity, order

# The moves can go on for ever; the determinant lemma for three factors needs a dozen forms.
MOST_FORMS = 24


class Form(NamedTuple):
    """The scalar `factor` times the determinant of `matrix`."""

    factor: Poly
    matrix: Matrix


def is_invertible(ring: Ring, matrix: Matrix) -> bool:
    matrix = ring.normal(matrix)
    if matrix.is_zero:
        return False
    if known_inverse(ring, matrix):
        return True
    if diagonal := as_diagonal(ring, matrix):
        return diagonal.is_invertible()
    if pair := as_kronecker_of_squares(ring, matrix) or diagonal_after_elimination(ring, matrix):
        return all(is_invertible(ring, part) for part in pair)
    if matrix.is_monomial and len(factors := square_factors(ring, matrix)) > 1:
        return ring.nonzero(matrix.leading_coefficient) and all(is_invertible(ring, factor) for factor in factors)
    if definiteness(ring, matrix + matrix.T, depth=1) == DEFINITE:  # M x = 0 makes x^T (M + M^T) x zero
        return True
    return ring.nonzero(determinant(ring, matrix))


def determinant(ring: Ring, matrix: Matrix) -> Poly:
    matrix = ring.normal(matrix)
    return ring.remember(("det", matrix.key), lambda: _determinant(ring, matrix))


def _determinant(ring: Ring, matrix: Matrix) -> Poly:
    if matrix.is_scalar or matrix.is_zero:
        return ring.trace(matrix)
    if (value := _of_parts(ring, matrix)) is not None:
        return value
    if matrix.is_monomial:
        of_scale = _raised(ring, matrix.leading_coefficient, matrix.rows)
        return of_scale * _of_factors(ring, square_factors(ring, matrix))
    value = _of_diagonal(ring, matrix)
    return _of_sum(ring, matrix) if value is None else value


def _of_parts(ring: Ring, matrix: Matrix) -> Poly | None:
    """The determinant of a Kronecker product, a power or a block matrix, from those of its parts."""
    if factors := as_kronecker_of_squares(ring, matrix):
        a, b = factors
        ring.goal.note("matrices", r"For sizes $m$ and $n$, $\det(A \otimes B) = (\det A)^n (\det B)^m$.")
        return _raised(ring, determinant(ring, a), b.rows) * _raised(ring, determinant(ring, b), a.rows)
    if matrix.terms == {matrix.leading_word: UNIT} and matrix.leading_word in ring.alphabet.powers:
        base, exponent = ring.alphabet.powers[matrix.leading_word]
        return _raised(ring, determinant(ring, base), exponent.node)
    for sign, form in _block_forms(ring, matrix):
        if blocks := diagonal_after_elimination(ring, form):
            ring.goal.note("matrices", "Elimination leaves blocks on the diagonal, whose determinants multiply.")
            return sign * Poly.product(determinant(ring, block) for block in blocks)
    return None


def diagonal_after_elimination(ring: Ring, matrix: Matrix) -> tuple[Matrix, Matrix] | None:
    """The diagonal blocks of a triangular matrix with this one's determinant."""
    views = list(corners(ring, matrix))
    for view in views:
        if view.is_triangular:
            return view.a, view.d
    for view in views:
        if is_invertible(ring, view.a) and (pivot := ring.goal.attempt(inverse, ring, view.a)):
            return view.a, schur_complement(ring, view, pivot)
    return None


def _block_forms(ring: Ring, matrix: Matrix) -> Iterator[Form]:
    """The matrix; and if it has four blocks of one size, with its block columns added, subtracted or exchanged."""
    view = next(corners(ring, matrix), None)
    if view is None:
        return
    if view.a.shape != view.d.shape:
        yield Form(UNIT, matrix)
        return
    shear, one = view.rest @ view.first.T, identity(matrix.rows)
    for sign in (1, -1):
        sheared = ring.times(one - shear * sign, matrix, one + shear * sign)
        if any(other.is_triangular for other in corners(ring, sheared)):
            yield Form(UNIT, sheared)
    yield Form(UNIT, matrix)
    yield Form(_raised(ring, -UNIT, view.a.rows), ring.times(matrix, shear + shear.T))


def _of_sum(ring: Ring, matrix: Matrix) -> Poly:
    """Search breadth first for a form whose determinant is known. Failing that, the preferred form is an atom."""
    forms = [Form(UNIT, matrix)]
    seen = {matrix.key}
    for form in forms:
        for factor, moved in _moves(ring, form.matrix):
            moved = ring.normal(moved)
            is_diagonal = all(map(ring.alphabet.is_diagonal, moved.terms))
            if moved.is_scalar or not moved.is_sum or is_diagonal:
                return form.factor * factor * determinant(ring, moved)
            if moved.key not in seen and len(forms) < MOST_FORMS:
                seen.add(moved.key)
                forms.append(Form(form.factor * factor, moved))
    _, updates = rank_one_terms(ring, matrix)
    for column, row in updates if len(updates) > 1 else ():  # det(A + u v^T) = det(A) (1 + v^T A^-1 u)
        if is_invertible(ring, rest := matrix - column @ row):
            return determinant(ring, rest) * (ring.trace(row @ inverse(ring, rest) @ column) + 1)
    preferred = min(forms, key=_preference)
    return preferred.factor * _atom(ring, preferred.matrix)


def _preference(form: Form) -> tuple[object, ...]:
    """Forms I + ... come first, since every form with an invertible term leads to them."""
    matrix = form.matrix
    words = matrix.words
    coefficients = [matrix.terms[word] for word in words]
    return matrix.shift != 1, list(map(order, words)), repr(coefficients)


def _moves(ring: Ring, matrix: Matrix) -> Iterator[Form]:
    """Forms of the same determinant. Transposing lets the moves on the left serve for the right too."""
    yield Form(UNIT, matrix.T)
    for start, rest in left_factors(ring, matrix):
        if start.is_square:
            yield Form(determinant(ring, start), rest)
    if matrix.shift != 1:
        for term in map(matrix.term, matrix.words):
            if inverted := known_inverse(ring, term):
                yield Form(determinant(ring, term), inverted @ matrix)
        yield from _without_an_inverse(ring, matrix)
    if swapped := _by_sylvester(ring, matrix):
        yield Form(UNIT, swapped)


def _without_an_inverse(ring: Ring, matrix: Matrix) -> Iterator[Form]:
    """The matrix times what one of its letters inverts, if that leaves none of that letter."""
    for letter in sorted(set("".join(matrix.terms))):
        original = inverted_by(ring, letter)
        if original and original.is_monomial and original.rows == matrix.rows:
            cleared = ring.times(original, matrix)
            if letter not in "".join(cleared.terms):
                yield Form(determinant(ring, ring.alphabet.matrix(letter)), cleared)


def _by_sylvester(ring: Ring, matrix: Matrix) -> Matrix | None:
    """det(c I + A B) = det(c I + B A), if c is 1 or both are square."""
    shift = matrix.shift
    if not shift:
        return None
    factors = next(left_factors(ring, matrix - identity(matrix.rows) * shift), None)
    if not factors:
        return None
    start, rest = factors
    if shift == 1 or start.is_square:
        return identity(rest.rows) * shift + rest @ start
    return None


def _atom(ring: Ring, matrix: Matrix) -> Poly:
    return ring.goal.atom(make("det", ring.alphabet.node(matrix)))


def _raised(ring: Ring, scale: Poly, size: Node) -> Poly:
    return UNIT if scale == 1 else ring.goal.poly(power(scale.node, size))


def _of_diagonal(ring: Ring, matrix: Matrix) -> Poly | None:
    diagonal = as_diagonal(ring, matrix)
    if not diagonal:
        return None
    return ring.goal.poly(make("prod", diagonal.summation.index, diagonal.entry.node, ONE, matrix.rows))


def _of_factors(ring: Ring, factors: list[Matrix]) -> Poly:
    """The outer factors may cancel, as those of Q D Q^T do."""
    if len(factors) > 2:
        first, *middle, last = factors
        ends = ring.times(last, first)
        if ends.is_multiple_of_identity:
            return determinant(ring, ends) * _of_factors(ring, middle)
    return Poly.product(_of_word(ring, factor) for factor in factors)


def _of_word(ring: Ring, matrix: Matrix) -> Poly:
    """The determinant of a word that has no square factors."""
    (word,) = matrix.terms
    if (value := _of_diagonal(ring, matrix)) is not None:
        return value
    is_outer_product = len(list(ring.alphabet.pieces(word, ONE))) > 1
    if is_outer_product and ring.positive(ring.goal.poly(matrix.rows) - 1):
        return Poly.number(0)
    if len(word) == 1 and (original := inverted_by(ring, word)):
        value = ring.goal.attempt(determinant, ring, original)
        if value and ring.nonzero(value):
            return reciprocal(value)
    transposed = ring.normal(matrix.T)
    if transposed.is_monomial and order(transposed.leading_word) < order(word):
        return determinant(ring, transposed)
    return _atom(ring, matrix)
