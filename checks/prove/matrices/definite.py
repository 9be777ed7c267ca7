"""Certificates that a matrix is positive (semi)definite. Each is a general fact that passes to simpler matrices.

A certificate takes a symmetric matrix in normal form and the depth that is left, and yields what it can show.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction

from ...tree import Node
from ..kernel.factors import reciprocal
from ..kernel.normal_form import Poly
from .normal_form.blocks import corners
from .normal_form.diagonals import as_diagonal
from .normal_form.factoring import congruences, transposed_letter
from .normal_form.inverses import inverse, inverted_by, is_injective, known_inverse, pseudo_inverse
from .normal_form.kronecker import as_kronecker_of_squares
from .normal_form.ring import DEFINITE, SEMIDEFINITE, UNKNOWN, Definiteness, Ring
from .normal_form.words import UNIT, Matrix, Terms, identity

# Certificates that search are nested no deeper than this, which suffices for Aitken's and the ridge inequalities.
DEPTH = 3
# A longer sum is not squared to see whether it is a projection.
MOST_TERMS = 6


def definiteness(ring: Ring, matrix: Matrix, depth: int = DEPTH, strictly: bool = True) -> Definiteness:
    """How definite the matrix was shown to be. Without `strictly`, the search ends once it is semidefinite."""
    matrix = ring.normal(matrix)
    key = ("definiteness", matrix.key, depth, strictly)
    return ring.goal.attempt(ring.remember, key, lambda: _search(ring, matrix, depth, strictly)) or UNKNOWN


def _search(ring: Ring, matrix: Matrix, depth: int, strictly: bool) -> Definiteness:
    if matrix.is_zero:
        return SEMIDEFINITE
    if not ring.is_symmetric(matrix):
        return UNKNOWN
    is_outermost = depth == DEPTH
    enough = DEFINITE if strictly and is_outermost else SEMIDEFINITE
    certificates = _DIRECT | _SEARCHING if depth else _DIRECT
    best, reason = UNKNOWN, ""
    for certificate, sentence in certificates.items():
        if best == DEFINITE or (best >= enough and certificate in _SEARCHING):
            break
        found = _best_of(certificate(ring, matrix, depth))
        if found > best:
            best, reason = found, sentence
    if best and is_outermost:
        ring.goal.note("matrices", reason)
    if best == SEMIDEFINITE and known_inverse(ring, matrix):
        return DEFINITE
    return best


def _best_of(findings: Iterator[Definiteness]) -> Definiteness:
    """The greatest, without going on once it cannot be bettered."""
    best = UNKNOWN
    for found in findings:
        if found == DEFINITE:
            return found
        best = max(best, found)
    return best


def of_sum(*terms: Definiteness) -> Definiteness:
    """A sum of semidefinite matrices is semidefinite, and definite if one of them is.

    >>> of_sum(SEMIDEFINITE, DEFINITE).name, of_sum(UNKNOWN, DEFINITE).name
    ('DEFINITE', 'UNKNOWN')
    """
    return max(terms) if all(terms) else UNKNOWN


def _of_multiple(ring: Ring, scale: Poly, of_matrix: Definiteness) -> Definiteness:
    if of_matrix == DEFINITE and ring.positive(scale):
        return DEFINITE
    if of_matrix and ring.positive(scale, strictly=False):
        return SEMIDEFINITE
    return UNKNOWN


def _of_number(ring: Ring, value: Poly) -> Definiteness:
    return _of_multiple(ring, value, DEFINITE)


def metrics(ring: Ring, size: Node) -> Iterator[Matrix]:
    """Definite matrices of a size: the identity, the given ones with their inverses, and diagonal ones."""
    yield identity(size)
    for known, given in list(ring.given_definite):
        if given == DEFINITE and known.rows == size:
            yield from (ring.normal(known), inverse(ring, known))
    for weights in ring.diagonals:
        if weights.rows == size and definiteness(ring, weights, depth=0) == DEFINITE:
            yield weights


def _givens(ring: Ring, size: Node) -> Iterator[tuple[Matrix, Definiteness]]:
    """The identity of a size, and the matrices of any size that are given as semidefinite."""
    for known, given in [(identity(size), DEFINITE), *ring.given_definite]:
        yield ring.normal(known), given


def _multiple_of_given(ring: Ring, matrix: Matrix, depth: int) -> Iterator[Definiteness]:
    for known, given in _givens(ring, matrix.rows):
        if scale := ring.ratio(matrix, known):
            yield _of_multiple(ring, scale, given)


def _diagonal(ring: Ring, matrix: Matrix, depth: int) -> Iterator[Definiteness]:
    if diagonal := as_diagonal(ring, matrix):
        yield _of_number(diagonal.summation.inside, diagonal.entry)


def _inverted(ring: Ring, matrix: Matrix, depth: int) -> Iterator[Definiteness]:
    """The inverse of a semidefinite matrix is definite."""
    if not matrix.is_monomial or len(matrix.leading_word) != 1:
        return
    original = inverted_by(ring, matrix.leading_word)
    if original and definiteness(ring, original, max(depth, 1)):
        yield _of_multiple(ring, matrix.leading_coefficient, DEFINITE)


def _powered(ring: Ring, matrix: Matrix, depth: int) -> Iterator[Definiteness]:
    if matrix.is_monomial and matrix.leading_word in ring.alphabet.powers:
        base, _ = ring.alphabet.powers[matrix.leading_word]
        yield _of_multiple(ring, matrix.leading_coefficient, definiteness(ring, base, depth))


def _kronecker_product(ring: Ring, matrix: Matrix, depth: int) -> Iterator[Definiteness]:
    if factors := as_kronecker_of_squares(ring, matrix):
        for sign in (1, -1):
            yield min(definiteness(ring, factor * sign, depth) for factor in factors)


def _by_blocks(ring: Ring, matrix: Matrix, depth: int) -> Iterator[Definiteness]:
    """If A Q = B, then [A B; B^T D] is congruent to the matrix with A and D - B^T Q on its diagonal."""
    for view in corners(ring, matrix):
        if not (of_pivot := definiteness(ring, view.a, depth)):
            return
        quotient = ring.goal.attempt(trial_solution, ring, view.a, view.b)
        if quotient and ring.vanishes(view.a @ quotient - view.b):
            yield min(of_pivot, definiteness(ring, view.d - view.c @ quotient, depth))


def _congruent(ring: Ring, matrix: Matrix, depth: int) -> Iterator[Definiteness]:
    """B^T K B is semidefinite with K, and definite with K if B has independent columns."""
    for middle, side in congruences(ring, matrix):
        found = definiteness(ring, middle, depth)
        if found == DEFINITE and not is_injective(ring, side):
            found = SEMIDEFINITE
        yield found


def _termwise(ring: Ring, matrix: Matrix, depth: int) -> Iterator[Definiteness]:
    numbers = (value.constant for value in matrix.terms.values())
    subtracts = any(number is not None and number < 0 for number in numbers)
    if matrix.is_sum and not subtracts:
        yield of_sum(*(definiteness(ring, matrix.term(word), depth=0) for word in matrix.terms))


def _projection(ring: Ring, matrix: Matrix, depth: int) -> Iterator[Definiteness]:
    """P K P = c P with K definite and c >= 0: P is P^T K P / c, or zero. With K = I, P is c times a projection."""
    if matrix.is_multiple_of_identity or len(matrix.terms) > MOST_TERMS:
        return
    candidates = metrics(ring, matrix.rows) if depth else [identity(matrix.rows)]
    squares = (ring.times(matrix, metric, matrix) for metric in candidates)
    if any(_is_nonnegative_multiple(ring, square, matrix) for square in squares):
        yield SEMIDEFINITE


def _is_nonnegative_multiple(ring: Ring, multiple: Matrix, matrix: Matrix) -> bool:
    for word in matrix.words:
        if word in multiple.terms and ring.nonzero(matrix.terms[word]):
            scale = multiple.terms[word] * reciprocal(matrix.terms[word])
            return ring.vanishes(multiple - matrix * scale) and ring.positive(scale, strictly=False)
    return False


def _beyond_given(ring: Ring, matrix: Matrix, depth: int) -> Iterator[Definiteness]:
    """Take away a multiple of a matrix that is given as semidefinite."""
    for known, given in _givens(ring, matrix.rows):
        if known.rows != matrix.rows:
            continue
        for word, value in known.terms.items():
            if word in matrix.terms and value.constant:
                scale = matrix.terms[word] * reciprocal(value)
                if taken := _of_multiple(ring, scale, given):
                    rest = matrix - known * scale
                    yield of_sum(taken, definiteness(ring, rest, depth - 1))


def _completed_square(ring: Ring, matrix: Matrix, depth: int) -> Iterator[Definiteness]:
    last_letters = dict.fromkeys(word[-1] for word in matrix.words if len(word) > 1)
    for letter in last_letters:
        middle, cross = _quadratic_part(ring, matrix, letter)
        for square in completed_squares(ring, ring.alphabet.matrix(letter), middle, cross, depth - 1):
            yield definiteness(ring, matrix - square, depth - 1)


def _quadratic_part(ring: Ring, matrix: Matrix, letter: str) -> tuple[Matrix, Matrix]:
    """K and G such that the terms of the matrix that end in the letter X are X^T K X + G^T X."""
    x = ring.alphabet.matrix(letter)
    transposed = transposed_letter(ring, letter)
    middle: Terms = {}
    cross: Terms = {}
    for word, value in matrix.terms.items():
        if not word.endswith(letter):
            continue
        start = word[:-1]
        if start.startswith(transposed):
            middle[start[1:]] = value
        else:
            cross[start] = value
    if transposed == letter and "" in cross:  # a symmetric X alone is both G^T X and X^T G
        cross[""] *= Fraction(1, 2)
    return Matrix(middle, x.rows, x.rows), Matrix(cross, x.columns, x.rows).T


def completed_squares(ring: Ring, x: Matrix, middle: Matrix, cross: Matrix, depth: int) -> Iterator[Matrix]:
    """Semidefinite matrices that take up the terms x^T K x + 2 g^T x, for K the `middle` and g the `cross`.

    The first is the whole square (x + K^+ g)^T K (x + K^+ g).
    """
    found = UNKNOWN if middle.is_zero else definiteness(ring, middle, depth)
    if not found:
        return
    shifted = x + trial_solution(ring, middle, cross)
    square = ring.times(shifted.T, middle, shifted)
    yield square
    if found < DEFINITE:
        return
    # By Cauchy-Schwarz, z^T K z exceeds what z -> W z alone accounts for; and a hypothesis may fix W x.
    for constraint in _constraints(ring, x):
        image = ring.times(constraint, shifted)
        gram = constraint @ inverse(ring, middle) @ constraint.T
        if weight := ring.goal.attempt(general_inverse, ring, gram):
            yield square - ring.times(image.T, weight, image)


def _constraints(ring: Ring, x: Matrix) -> list[Matrix]:
    """Of the two shortest words W for which a rule rewrites W x, those without x^T."""
    (letter,) = x.terms
    shortest = sorted(ring.rules.left_multipliers(letter), key=len)[:2]
    return [ring.alphabet.matrix(word) for word in shortest if transposed_letter(ring, letter) not in word]


def general_inverse(ring: Ring, matrix: Matrix) -> Matrix:
    """The pseudo-inverse, with what definiteness adds to Penrose's conditions."""
    matrix = ring.normal(matrix)
    if matrix.is_square and definiteness(ring, matrix, depth=1) == DEFINITE:
        return inverse(ring, matrix)
    result = pseudo_inverse(ring, matrix)
    for middle, side in congruences(ring, matrix):
        if definiteness(ring, middle, depth=1) == DEFINITE:  # then B^T K B has the kernel of B
            ring.relate(side @ result @ matrix - side)
    return ring.normal(result)


def trial_solution(ring: Ring, matrix: Matrix, right: Matrix) -> Matrix:
    """An x with matrix x = right, if there is any. The caller must check."""
    right = ring.normal(right)
    zero = Matrix({}, matrix.columns, right.columns)
    if matrix.is_zero or right.is_zero:
        return zero
    lead = matrix.leading_word
    if ring.nonzero(matrix.leading_coefficient):
        divided = ((word.removeprefix(lead), value) for word, value in right.terms.items() if word.startswith(lead))
        quotient = zero.like(divided) * reciprocal(matrix.leading_coefficient)
        if ring.normal(matrix @ quotient - right).is_zero:
            return quotient
    return ring.times(general_inverse(ring, matrix), right)


def _schur_complement(ring: Ring, matrix: Matrix, depth: int) -> Iterator[Definiteness]:
    """For definite Y and B^T = C S, C - B^T Y B is as definite as C and Y^-1 - B S: two complements in one matrix."""
    if not matrix.is_sum:
        return
    for word in matrix.words:
        subtracted = -matrix.term(word)
        if not ring.positive(subtracted.leading_coefficient):
            continue
        corner = matrix + subtracted
        of_corner = definiteness(ring, corner, depth=0)
        if not of_corner or not (form := _with_definite_middle(ring, subtracted)):
            continue
        middle, side = form
        quotient = trial_solution(ring, corner, side.T)
        if ring.vanishes(corner @ quotient - side.T):
            complement = inverse(ring, middle) - side @ quotient
            yield min(of_corner, definiteness(ring, complement, depth - 1))


def _with_definite_middle(ring: Ring, matrix: Matrix) -> tuple[Matrix, Matrix] | None:
    """A definite Y and a B for which the matrix is B^T Y B."""
    for middle, side in [*congruences(ring, matrix), (matrix, identity(matrix.rows))]:
        if definiteness(ring, middle, depth=0) == DEFINITE:
            return middle, side
    return None


def _inverses_cleared(ring: Ring, matrix: Matrix, depth: int) -> Iterator[Definiteness]:
    """Congruence by an invertible matrix changes nothing."""
    last_letters = dict.fromkeys(word[-1] for word in matrix.words if word)
    for letter in last_letters:
        if original := inverted_by(ring, letter):
            cleared = ring.times(original.T, matrix, original)
            yield definiteness(ring, cleared, depth - 1)


def _below_trace(ring: Ring, matrix: Matrix, depth: int) -> Iterator[Definiteness]:
    """No eigenvalue of a semidefinite S exceeds its trace, so a I - S is as definite as the number a - tr S."""
    if not matrix.shift or not matrix.is_sum:
        return
    subtracted = identity(matrix.rows) * matrix.shift - matrix
    if definiteness(ring, subtracted, depth=0):
        yield _of_number(ring, matrix.shift - ring.trace(subtracted))


def _shifted_projection(ring: Ring, matrix: Matrix, depth: int) -> Iterator[Definiteness]:
    """a I + b S with S^2 = c S has no eigenvalues but a and a + b c."""
    if not matrix.shift or not matrix.is_sum:
        return
    rest = matrix - identity(matrix.rows) * matrix.shift
    factor = UNIT
    if rest.is_monomial:
        factor = rest.leading_coefficient
        rest = ring.alphabet.matrix(rest.leading_word)
    if scale := ring.ratio(ring.times(rest, rest), rest):
        eigenvalues = (matrix.shift + factor * scale, matrix.shift)
        yield min(_of_number(ring, eigenvalue) for eigenvalue in eigenvalues)


Certificate = Callable[[Ring, Matrix, int], Iterator[Definiteness]]
_DIRECT: dict[Certificate, str] = {
    _multiple_of_given: "A positive multiple of a matrix is as definite as the matrix.",
    _diagonal: "A diagonal matrix has its entries as eigenvalues.",
    _inverted: "The inverse of a definite matrix is definite.",
    _powered: "A power of a semidefinite matrix is as definite as the matrix.",
    _kronecker_product: "A Kronecker product of semidefinite matrices is as definite as both of them.",
    _by_blocks: "A symmetric block matrix is as definite as a diagonal block and its Schur complement are.",
    _congruent: "$B^T K B$ is semidefinite with $K$, and definite with $K$ if $B$ has independent columns.",
    _termwise: "A sum of semidefinite matrices is semidefinite, and definite if one of them is.",
    _projection: "A symmetric $P$ with $P K P = P$, for a definite $K$, is semidefinite.",
}
_SEARCHING: dict[Certificate, str] = {
    _shifted_projection: "$a I + b P$, for a projection $P$, has no eigenvalues but $a$ and $a + b$.",
    _beyond_given: "Taking away a matrix known to be semidefinite leaves one that is semidefinite too.",
    _completed_square: "Completing a square leaves a semidefinite rest.",
    _schur_complement: "Of the two Schur complements of a symmetric block matrix, one is as definite as the other.",
    _inverses_cleared: "Multiplying on both sides by an invertible matrix and its transpose keeps definiteness.",
    _below_trace: "No eigenvalue of a semidefinite matrix exceeds its trace.",
}
