"""Inverses and pseudo-inverses: in terms of known letters where a formula gives that, else as new letters."""

from __future__ import annotations

from collections.abc import Iterator

from ....tree import make
from ...kernel.factors import reciprocal
from ...kernel.rules import NoProof
from .blocks import blocks_of, corners, schur_complement
from .diagonals import as_diagonal
from .factoring import congruences, prefers_transpose, rank_one_terms, square_factors
from .kronecker import as_kronecker, as_kronecker_of_squares, kronecker
from .ring import Invertible, Ring
from .words import Matrix, identity, is_transposed, untransposed


def known_inverse(ring: Ring, matrix: Matrix) -> Matrix | None:
    """The inverse of a normal form, if it is at hand; the matrix is then invertible."""
    if not matrix.is_square or matrix.is_zero:
        return None
    found = _recorded(ring, matrix) or _of_known_factors(ring, matrix) or _of_orthogonal(ring, matrix)
    return found or _of_known_kronecker_factors(ring, matrix)


def _of_known_kronecker_factors(ring: Ring, matrix: Matrix) -> Matrix | None:
    factors = as_kronecker_of_squares(ring, matrix) or ()
    inverses = [found for factor in factors if (found := known_inverse(ring, factor))]
    return kronecker(ring, *inverses) if len(inverses) == 2 else None


def _recorded(ring: Ring, matrix: Matrix) -> Matrix | None:
    """The inverse of a multiple of a matrix that was inverted before, of its inverse, or of their transposes."""
    for known, inverted in ring.invertible:
        if known.rows != matrix.rows:
            continue
        pairs = ((known, inverted), (inverted, known), (known.T, inverted.T), (inverted.T, known.T))
        for one, other in pairs:
            scale = ring.ratio(matrix, ring.normal(one))
            if scale and ring.nonzero(scale):
                return ring.normal(other * reciprocal(scale))
    return None


def _of_known_factors(ring: Ring, matrix: Matrix) -> Matrix | None:
    if not matrix.is_monomial:
        return None
    factors = square_factors(ring, matrix)
    if len(factors) == 1:
        return None
    inverses = [found for factor in reversed(factors) if (found := known_inverse(ring, factor))]
    scale = matrix.leading_coefficient
    if len(inverses) < len(factors) or not ring.nonzero(scale):
        return None
    return ring.times(identity(matrix.rows) * reciprocal(scale), *inverses)


def _of_orthogonal(ring: Ring, matrix: Matrix) -> Matrix | None:
    """Up to a scalar, an orthogonal matrix is inverted by its transpose, and a reflection by itself."""
    if len(matrix.terms) > 2:
        return None
    for guess in (matrix.T, matrix):
        product = ring.times(guess, matrix)
        if product.is_multiple_of_identity and ring.nonzero(product.shift):
            return ring.normal(guess * reciprocal(product.shift))
    return None


def inverse(ring: Ring, matrix: Matrix) -> Matrix:
    """The inverse of a matrix that the caller has shown to be invertible, which the ring then knows."""
    matrix = ring.normal(matrix)
    if matrix.is_zero:
        raise NoProof("the hypotheses contradict each other")
    in_blocks = _of_blocks(ring, matrix)
    if found := known_inverse(ring, matrix):
        if in_blocks:
            ring.relate(*blocks_of(ring, ring.normal(found - in_blocks)))
        return in_blocks or found
    found = (
        in_blocks
        or _of_kronecker_product(ring, matrix)
        or _of_product(ring, matrix)
        or _of_diagonal(ring, matrix)
        or _of_conjugate(ring, matrix)
        or _by_sherman_morrison(ring, matrix)
        or _new_inverse(ring, matrix)
    )
    ring.invertible.append(Invertible(matrix, found))
    return found


def _of_blocks(ring: Ring, matrix: Matrix) -> Matrix | None:
    """Elimination at an invertible block A. The Schur complement of A is then invertible, as the whole is."""
    result = None
    for view in corners(ring, matrix):
        pivot = ring.goal.attempt(inverse, ring, view.a) if view.is_triangular else known_inverse(ring, view.a)
        if not pivot:
            continue
        complement = schur_complement(ring, view, pivot)
        if result:  # the inverse of each Schur complement is a corner of that of the whole
            _record(ring, complement, ring.times(view.rest.T, result, view.rest))
        elif corner := ring.goal.attempt(inverse, ring, complement):
            ring.goal.note("matrices", "A block matrix is inverted through a block and its Schur complement.")
            left = view.rest - ring.times(view.first, pivot, view.b)
            right = view.rest.T - ring.times(view.c, pivot, view.first.T)
            result = ring.times(view.first, pivot, view.first.T) + ring.times(left, corner, right)
    return result


def _record(ring: Ring, matrix: Matrix, inverted: Matrix) -> None:
    if known := known_inverse(ring, matrix):
        ring.relate(ring.normal(known - inverted))
    else:
        ring.invertible.append(Invertible(matrix, inverted))


def _of_kronecker_product(ring: Ring, matrix: Matrix) -> Matrix | None:
    """Each square factor of an invertible Kronecker product is invertible."""
    factors = as_kronecker_of_squares(ring, matrix)
    return kronecker(ring, *(inverse(ring, factor) for factor in factors)) if factors else None


def _of_product(ring: Ring, matrix: Matrix) -> Matrix | None:
    """Each square factor of an invertible product is invertible."""
    if not matrix.is_monomial:
        return None
    scale = matrix.leading_coefficient
    factors = square_factors(ring, matrix)
    is_irreducible = len(factors) == 1 and scale == 1
    if is_irreducible or not ring.nonzero(scale):
        return None
    inverses = [inverse(ring, factor) for factor in reversed(factors)]
    return ring.times(identity(matrix.rows) * reciprocal(scale), *inverses)


def _of_diagonal(ring: Ring, matrix: Matrix) -> Matrix | None:
    diagonal = as_diagonal(ring, matrix)
    if not diagonal or not diagonal.is_invertible():
        return None
    return diagonal.summation.diagonal(reciprocal(diagonal.entry))


def _of_conjugate(ring: Ring, matrix: Matrix) -> Matrix | None:
    """V D V^-1 + c I, or V D V^T, with D diagonal, is inverted in the basis V."""
    if not ring.diagonals:
        return None
    basis = ring.alphabet.matrix(matrix.leading_word[:1], matrix.rows)
    back = known_inverse(ring, basis)
    if not back:
        return None
    for right in (basis, back.T):
        if in_basis := _of_diagonal(ring, ring.times(back, matrix, right)):
            return ring.times(right, in_basis, back)
    return None


def _by_sherman_morrison(ring: Ring, matrix: Matrix) -> Matrix | None:
    """(A + u v^T)^-1 = A^-1 - A^-1 u v^T A^-1 / (1 + v^T A^-1 u), once for each term of rank one."""
    rest, updates = rank_one_terms(ring, matrix)
    result = known_inverse(ring, rest) if updates else None
    if result is None:
        return None
    for column, row in updates:
        denominator = ring.trace(row @ result @ column) + 1
        if not ring.nonzero(denominator):
            return None
        result -= ring.times(result, column, row, result) * reciprocal(denominator)
    return result


def _new_inverse(ring: Ring, matrix: Matrix) -> Matrix:
    if prefers_transpose(ring, matrix):
        of_transpose = _new_inverse(ring, ring.normal(matrix.T))
        return ring.normal(of_transpose.T)

    def relations(letter: Matrix) -> Iterator[Matrix]:
        yield from _inherited_symmetry(ring, matrix, letter)
        yield matrix @ letter - identity(matrix.rows)
        yield letter @ matrix - identity(matrix.rows)

    node = make("inverse", ring.alphabet.node(matrix))
    return ring.introduce(node, relations, inverse_of=matrix)


def _inherited_symmetry(ring: Ring, matrix: Matrix, inverted: Matrix) -> Iterator[Matrix]:
    if ring.normal(matrix - matrix.T).is_zero:
        yield inverted.T - inverted


def inverted_by(ring: Ring, letter: str) -> Matrix | None:
    """What a letter is the inverse of."""
    matrix = ring.introduced.get(untransposed(letter))
    if not matrix:
        return None
    return ring.normal(matrix.T if is_transposed(letter) else matrix)


def is_injective(ring: Ring, matrix: Matrix) -> bool:
    """Whether the columns are evidently independent."""
    gram = ring.times(matrix.T, matrix)
    if gram.is_scalar:
        return ring.positive(ring.trace(gram))
    if known_inverse(ring, matrix) or known_inverse(ring, gram):
        return True
    if not matrix.is_monomial or not ring.nonzero(matrix.leading_coefficient):
        return False
    if diagonal := as_diagonal(ring, matrix):
        return diagonal.is_invertible()
    word = matrix.leading_word
    return any(test(ring, word) for test in (_ends_an_invertible_matrix, _has_left_inverse, _has_injective_factors))


def _has_left_inverse(ring: Ring, word: str) -> bool:
    """Whether a rule makes some word times this one a multiple of the identity that is not zero."""
    rules = list(ring.rules.replacements.items())
    return any(left.endswith(word) and list(right) == [""] and ring.nonzero(right[""]) for left, right in rules)


def _ends_an_invertible_matrix(ring: Ring, word: str) -> bool:
    """The last factor of an invertible product is injective."""
    for known, _ in ring.invertible:
        for matrix in (known, known.T):
            if all(other.endswith(word) for other in matrix.terms):
                return True
    return False


def _has_injective_factors(ring: Ring, word: str) -> bool:
    for cut in range(1, len(word)):
        left = ring.alphabet.matrix(word[:cut])
        right = ring.alphabet.matrix(word[cut:])
        if is_injective(ring, left) and is_injective(ring, right):
            return True
    return False


def pseudo_inverse(ring: Ring, matrix: Matrix) -> Matrix:
    """The Moore-Penrose inverse."""
    matrix = ring.normal(matrix)
    if matrix.is_zero:
        return matrix.T
    if found := known_inverse(ring, matrix):
        return found
    if factors := as_kronecker(ring, matrix):
        return kronecker(ring, *(pseudo_inverse(ring, factor) for factor in factors))
    transposed = ring.normal(matrix.T)
    if is_injective(ring, matrix):
        return _left_inverse(ring, matrix)
    if is_injective(ring, transposed):
        return ring.normal(_left_inverse(ring, transposed).T)
    if ring.vanishes(matrix @ matrix.T @ matrix - matrix):  # a partial isometry, such as a projection
        return ring.normal(matrix.T)
    scale = matrix.leading_coefficient
    if scale != 1 and ring.nonzero(scale):
        return pseudo_inverse(ring, matrix * reciprocal(scale)) * reciprocal(scale)
    for middle, side in congruences(ring, matrix):
        if middle.is_identity:
            root = pseudo_inverse(ring, side)
            return ring.times(root, root.T)
    if prefers_transpose(ring, matrix):
        return ring.normal(pseudo_inverse(ring, matrix.T).T)
    node = make("pinv", ring.alphabet.node(matrix))
    return ring.introduce(node, lambda letter: _penrose_conditions(ring, matrix, letter))


def _left_inverse(ring: Ring, injective: Matrix) -> Matrix:
    gram = injective.T @ injective
    return ring.times(inverse(ring, gram), injective.T)


def _penrose_conditions(ring: Ring, matrix: Matrix, letter: Matrix) -> Iterator[Matrix]:
    onto_rows = letter @ matrix
    onto_columns = matrix @ letter
    yield from _inherited_symmetry(ring, matrix, letter)
    yield onto_rows.T - onto_rows
    yield onto_columns.T - onto_columns
    yield matrix @ onto_rows - matrix
    yield onto_rows @ letter - letter
