"""Inverses and pseudo-inverses: in terms of known letters where a lemma gives that, else as new letters with rules."""

from __future__ import annotations

from collections.abc import Iterator

from ....tree import ONE, make
from ...kernel.factors import reciprocal
from ...kernel.rules import NoProof
from ..diagonals import entries
from .ring import Pair, Ring
from .words import UNIT, Matrix, flip, identity, order


def factors(ring: Ring, matrix: Matrix) -> list[Matrix]:
    """The square factors of a square matrix of one term, without its coefficient."""
    (word,) = matrix.terms
    return [ring.alphabet.matrix(piece) for piece in ring.alphabet.pieces(word, matrix.rows)]


def known_inverse(ring: Ring, matrix: Matrix) -> Matrix | None:
    """The inverse of a normal form, if it is at hand; the matrix is then invertible."""
    if not matrix.is_square or not matrix.terms:
        return None
    for known, inverted in ring.pairs:
        if known.rows == matrix.rows:
            for one, other in ((known, inverted), (inverted, known), (known.T, inverted.T), (inverted.T, known.T)):
                if (scale := ring.ratio(matrix, ring.normal(one))) and ring.nonzero(scale):
                    return ring.normal(other * reciprocal(scale))
    if len(matrix.terms) == 1 and len(parts := factors(ring, matrix)) != 1:
        (scale,) = matrix.terms.values()
        inverses = [found for part in reversed(parts) if (found := known_inverse(ring, part))]
        if len(inverses) == len(parts) and ring.nonzero(scale):
            return ring.times(identity(matrix.rows) * reciprocal(scale), *inverses)
    for guess in (matrix.T, matrix) if len(matrix.terms) < 3 else ():  # orthogonal matrices and reflections
        square = ring.times(guess, matrix).terms
        if list(square) == [""] and ring.nonzero(square[""]):
            return ring.normal(guess * reciprocal(square[""]))
    return None


def inverse(ring: Ring, matrix: Matrix) -> Matrix:
    """The inverse of a matrix that the caller has shown to be invertible."""
    matrix = ring.normal(matrix)
    if not matrix.terms:
        raise NoProof("the hypotheses contradict each other")
    if found := known_inverse(ring, matrix):
        return found
    ways = (_of_product, _of_diagonal, _of_conjugate, _of_update)
    found = next(filter(None, (way(ring, matrix) for way in ways)), None) or _new_inverse(ring, matrix)
    ring.pairs.append(Pair(matrix, found))
    return found


def _of_product(ring: Ring, matrix: Matrix) -> Matrix | None:
    """Each square factor of an invertible product is invertible."""
    if len(matrix.terms) != 1:
        return None
    (scale,) = matrix.terms.values()
    parts = factors(ring, matrix)
    if (len(parts) == 1 and scale == 1) or not ring.nonzero(scale):
        return None
    return ring.times(identity(matrix.rows) * reciprocal(scale), *(inverse(ring, part) for part in reversed(parts)))


def _of_diagonal(ring: Ring, matrix: Matrix) -> Matrix | None:
    if found := entries(ring, matrix):
        summation, entry = found
        if summation.inside.nonzero(entry):
            return summation.diagonal(reciprocal(entry))
    return None


def _of_conjugate(ring: Ring, matrix: Matrix) -> Matrix | None:
    """V D V^-1 + c I, with D diagonal, is inverted in the basis V."""
    basis = ring.alphabet.matrix(matrix.words[0][:1], matrix.rows)
    back = known_inverse(ring, basis) if ring.diagonals else None
    if back and (found := _of_diagonal(ring, ring.times(back, matrix, basis))):
        return ring.times(basis, found, back)
    return None


def _of_update(ring: Ring, matrix: Matrix) -> Matrix | None:
    """Sherman and Morrison's formula, once for each term of rank one."""
    rest, updates = rank_one_terms(ring, matrix)
    result = known_inverse(ring, rest) if updates else None
    if result is None:
        return None
    for column, row in updates:
        below = ring.trace(row @ result @ column) + 1
        if not ring.nonzero(below):
            return None
        result -= ring.times(result, column, row, result) * reciprocal(below)
    return result


def rank_one_terms(ring: Ring, matrix: Matrix) -> tuple[Matrix, list[tuple[Matrix, Matrix]]]:
    """The matrix as a rest plus products of a column and a row."""
    rest, rows = {}, dict[str, Matrix]()
    for word in matrix.words:
        column, *row = list(ring.alphabet.pieces(word, ONE)) or [""]
        if not row:
            rest[word] = matrix.terms[word]
            continue
        term = ring.alphabet.matrix("".join(row)) * matrix.terms[word]
        rows[column] = rows[column] + term if column in rows else term
    return matrix.like(rest.items()), [(ring.alphabet.matrix(column), row) for column, row in rows.items()]


def is_lesser_transposed(ring: Ring, matrix: Matrix) -> bool:
    """Of a matrix and its transpose, only one gets a letter or an atom."""
    return sorted(map(order, ring.normal(matrix.T).terms)) < sorted(map(order, matrix.terms))


def _new_inverse(ring: Ring, matrix: Matrix) -> Matrix:
    if is_lesser_transposed(ring, matrix):
        return ring.normal(_new_inverse(ring, ring.normal(matrix.T)).T)
    unit = identity(matrix.rows)

    def relations(letter: Matrix) -> Iterator[Matrix]:
        if not ring.normal(matrix - matrix.T).terms:
            yield letter.T - letter
        yield from (matrix @ letter - unit, letter @ matrix - unit)

    return ring.introduce(make("inverse", ring.alphabet.node(matrix)), relations, matrix)


def inverted_by(ring: Ring, letter: str) -> Matrix | None:
    """What a letter is the inverse of."""
    matrix = ring.introduced.get(min(letter, flip(letter)))
    return matrix and ring.normal(matrix.T if ord(letter) % 2 else matrix)


def is_injective(ring: Ring, matrix: Matrix) -> bool:
    """Whether the columns are evidently independent."""
    gram = ring.times(matrix.T, matrix)
    if gram.is_scalar:
        return ring.positive(ring.trace(gram))
    if known_inverse(ring, matrix) or known_inverse(ring, gram):
        return True
    if len(matrix.terms) != 1 or not ring.nonzero(*matrix.terms.values()):
        return False
    (word,) = matrix.terms
    if found := entries(ring, matrix):
        return found[0].inside.nonzero(found[1])
    # The last factor of an invertible product is injective, and so is a product of injective factors.
    for known in (side for pair in ring.pairs for side in (pair.matrix, pair.matrix.T)):
        if all(other.endswith(word) for other in known.terms):
            return True
    halves = ((word[:k], word[k:]) for k in range(1, len(word)))
    return any(all(is_injective(ring, ring.alphabet.matrix(half)) for half in pair) for pair in halves)


def sandwiches(ring: Ring, matrix: Matrix) -> Iterator[tuple[Matrix, Matrix]]:
    """The ways to write a matrix as B^T K B with a word B: pairs (K, B), the longest B first."""
    shortest = min(matrix.terms, key=len, default="")
    for length in range(len(shortest) // 2, 0, -1):
        side = shortest[-length:]
        start = "".join(mirror(ring, letter) for letter in reversed(side))
        if all(word.startswith(start) and word.endswith(side) for word in matrix.terms):
            size = ring.alphabet.rows(side)
            middle = {word[length:-length]: value for word, value in matrix.terms.items()}
            yield Matrix(middle, size, size), ring.alphabet.matrix(side)


def splittings(ring: Ring, matrix: Matrix) -> Iterator[tuple[Matrix, Matrix]]:
    """The ways to write a matrix as a word times a rest, the shortest word first."""
    shortest = min(matrix.terms, key=len, default="")
    for length in range(1, len(shortest) + 1):
        if all(word.startswith(shortest[:length]) for word in matrix.terms):
            start = ring.alphabet.matrix(shortest[:length])
            rest = {word[length:]: value for word, value in matrix.terms.items()}
            yield start, Matrix(rest, start.columns, matrix.columns)


def mirror(ring: Ring, letter: str) -> str:
    """The letter that is this one's transpose: itself, if it is symmetric."""
    return letter if ring.rules.reduce_word(flip(letter)) == {letter: UNIT} else flip(letter)


def is_projection(ring: Ring, matrix: Matrix) -> bool:
    return ring.is_symmetric(matrix) and ring.vanishes(matrix @ matrix - matrix)


def pseudo_inverse(ring: Ring, matrix: Matrix) -> Matrix:
    matrix = ring.normal(matrix)
    if not matrix.terms:
        return matrix.T
    if found := known_inverse(ring, matrix):
        return found
    for side in (matrix, ring.normal(matrix.T)):
        if is_injective(ring, side):
            found = ring.times(inverse(ring, side.T @ side), side.T)
            return found if side is matrix else ring.normal(found.T)
    if ring.vanishes(matrix @ matrix.T @ matrix - matrix):  # a partial isometry, such as a projection
        return ring.normal(matrix.T)
    scale = matrix.terms[matrix.words[0]]
    if scale != 1 and ring.nonzero(scale):
        return pseudo_inverse(ring, matrix * reciprocal(scale)) * reciprocal(scale)
    for middle, side in sandwiches(ring, matrix):
        if middle.terms == {"": UNIT}:
            root = pseudo_inverse(ring, side)
            return ring.times(root, root.T)
    if is_lesser_transposed(ring, matrix):
        return ring.normal(pseudo_inverse(ring, matrix.T).T)
    return ring.introduce(make("pinv", ring.alphabet.node(matrix)), lambda letter: _penrose(ring, matrix, letter))


def _penrose(ring: Ring, matrix: Matrix, letter: Matrix) -> Iterator[Matrix]:
    left, right = letter @ matrix, matrix @ letter
    if not ring.normal(matrix - matrix.T).terms:
        yield letter.T - letter
    yield from (left.T - left, right.T - right, matrix @ left - matrix, left @ letter - letter)
