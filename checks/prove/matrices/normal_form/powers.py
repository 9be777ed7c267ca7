"""Powers of a matrix with letters in the exponent. A^(m + n) is a product of letters that commute with A."""

from __future__ import annotations

from collections.abc import Iterator

from ....tree import make
from ...kernel.normal_form import Poly
from ...kernel.rules import NoProof
from .diagonals import as_diagonal
from .factoring import left_factors, prefers_transpose
from .inverses import inverse, inverted_by, known_inverse
from .kronecker import as_kronecker_of_squares, kronecker
from .ring import Ring
from .words import Matrix, identity, order

# A number in an exponent is written out as so many factors at most.
MOST_FACTORS = 64


def matrix_power(ring: Ring, base: Matrix, exponent: Poly) -> Matrix:
    """The caller has shown that the exponent is whole, and that it is not negative or else the base is invertible."""
    base = ring.normal(base)
    if isinstance(count := exponent.constant, int):
        return _repeated(ring, base, count)
    if base.is_zero or base.is_multiple_of_identity:
        return identity(base.rows) * _raised(ring, base.shift, exponent)
    if base.is_monomial and base.leading_coefficient != 1:
        word = ring.alphabet.matrix(base.leading_word)
        return matrix_power(ring, word, exponent) * _raised(ring, base.leading_coefficient, exponent)
    for rule in (_of_letter, _of_diagonal, _of_kronecker_product, _by_rotating, _by_terms):
        if (found := rule(ring, base, exponent)) is not None:
            return found
    return _new_power(ring, base, exponent)


def _raised(ring: Ring, value: Poly, exponent: Poly) -> Poly:
    return ring.goal.poly(make("pow", value.node, exponent.node))


def _repeated(ring: Ring, base: Matrix, count: int) -> Matrix:
    if abs(count) > MOST_FACTORS:
        raise NoProof("the power is too large")
    factor = inverse(ring, base) if count < 0 else base
    return ring.times(identity(base.rows), *[factor] * abs(count))


def _of_letter(ring: Ring, base: Matrix, exponent: Poly) -> Matrix | None:
    """The power of an inverse, or of a power of a matrix that is invertible or has no negative exponent."""
    if not base.is_monomial or len(letter := base.leading_word) != 1:
        return None
    if original := inverted_by(ring, letter):
        return matrix_power(ring, original, -exponent)
    if letter in ring.alphabet.powers:
        inner, times = ring.alphabet.powers[letter]
        if _is_allowed(ring, inner, exponent):
            return matrix_power(ring, inner, times * exponent)
    return None


def _is_allowed(ring: Ring, base: Matrix, exponent: Poly) -> bool:
    """Whether the base has a power with this whole exponent."""
    return ring.positive(exponent, strictly=False) or bool(known_inverse(ring, ring.normal(base)))


def _of_diagonal(ring: Ring, base: Matrix, exponent: Poly) -> Matrix | None:
    if not (diagonal := as_diagonal(ring, base)):
        return None
    return diagonal.summation.diagonal(_raised(diagonal.summation.inside, diagonal.entry, exponent))


def _of_kronecker_product(ring: Ring, base: Matrix, exponent: Poly) -> Matrix | None:
    factors = as_kronecker_of_squares(ring, base)
    return kronecker(ring, *(matrix_power(ring, factor, exponent) for factor in factors)) if factors else None


def _by_rotating(ring: Ring, base: Matrix, exponent: Poly) -> Matrix | None:
    """(U V)^n is U (V U)^(n - 1) V and, for an invertible U, U (V U)^n U^-1."""
    for start, rest in left_factors(ring, base):
        rotated = ring.times(rest, start)
        if not is_simpler(rotated, base):
            continue
        if back := known_inverse(ring, start):
            return ring.times(start, matrix_power(ring, rotated, exponent), back)
        if ring.positive(exponent):
            return ring.times(start, matrix_power(ring, rotated, exponent - 1), rest)
    return None


def is_simpler(matrix: Matrix, other: Matrix) -> bool:
    """Whether its words are the lesser, so that a rule that moves to it cannot go round in circles."""
    return list(map(order, matrix.words)) < list(map(order, other.words))


def _by_terms(ring: Ring, base: Matrix, exponent: Poly) -> Matrix | None:
    """A^(a + b) = A^a A^b, where both are defined."""
    terms = [(Poly({monomial: 1}), count) for monomial, count in exponent]
    if terms == [(exponent, 1)]:
        return None
    factors = []
    for term, count in terms:
        is_whole = count.denominator == 1 and ring.goal.plainly(make("whole", term.node))
        if not (is_whole and _is_allowed(ring, base, term) and _is_allowed(ring, base, term * count)):
            return None
        factors.append(_repeated(ring, matrix_power(ring, base, term), int(count)))
    return ring.times(*factors)


def _new_power(ring: Ring, base: Matrix, exponent: Poly) -> Matrix:
    if prefers_transpose(ring, base):
        return ring.normal(_new_power(ring, ring.normal(base.T), exponent).T)

    def relations(letter: Matrix) -> Iterator[Matrix]:
        ring.alphabet.powers[letter.leading_word] = base, exponent
        if ring.is_symmetric(base):
            yield letter.T - letter
        for other in [base, *_squares_in_sight(ring, letter)]:
            if ring.vanishes(base @ other - other @ base):
                yield letter @ other - other @ letter
        yield from _on_eigenvectors(ring, base, exponent, letter)
        yield from _on_eigenvectors(ring, base.T, exponent, letter.T)
        for term in [Poly({monomial: 1}) for monomial, count in exponent if count < 0][:1]:  # A^(n - k) A^k is A^n
            if ring.goal.plainly(make("whole", term.node)) and _is_allowed(ring, base, term):
                yield letter @ matrix_power(ring, base, term) - matrix_power(ring, base, exponent + term)

    return ring.introduce(make("matpow", ring.alphabet.node(base), exponent.node), relations)


def _on_eigenvectors(ring: Ring, base: Matrix, exponent: Poly, power: Matrix) -> Iterator[Matrix]:
    """From A x = c x follows A^n x = c^n x."""
    for x in ring.constrained_variables:
        scale = ring.ratio(ring.times(base, x), ring.normal(x)) if x.rows == base.columns else None
        if scale and (raised := ring.goal.attempt(_raised, ring, scale, exponent)):
            yield power @ x - x * raised


def _squares_in_sight(ring: Ring, power: Matrix) -> list[Matrix]:
    """The variables and the other powers that have its shape, with their transposes."""
    alphabet = ring.alphabet
    letters = [alphabet.letter(x) for x in ring.goal.context.variables if x.shape == power.shape]
    letters += [letter for letter in ring.introduced if letter in alphabet.powers and letter != power.leading_word]
    squares = [square for square in map(alphabet.matrix, letters) if square.shape == power.shape]
    return [*squares, *(square.T for square in squares)]
