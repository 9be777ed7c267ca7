"""The ways to take a normal form apart: into factors, or into a rest and terms of rank one."""

from collections.abc import Iterator

from ....tree import ONE
from .ring import Ring
from .words import UNIT, Matrix, Terms, flip, order


def square_factors(ring: Ring, monomial: Matrix) -> list[Matrix]:
    """The square factors of a square matrix of one term, without its coefficient."""
    (word,) = monomial.terms
    return [ring.alphabet.matrix(piece) for piece in ring.alphabet.pieces(word, monomial.rows)]


def left_factors(ring: Ring, matrix: Matrix) -> Iterator[tuple[Matrix, Matrix]]:
    """The ways to write a matrix as a word times a rest, the shortest word first."""
    shortest = min(matrix.terms, key=len, default="")
    for length in range(1, len(shortest) + 1):
        prefix = shortest[:length]
        if all(word.startswith(prefix) for word in matrix.terms):
            start = ring.alphabet.matrix(prefix)
            rest = {word[length:]: value for word, value in matrix.terms.items()}
            yield start, Matrix(rest, start.columns, matrix.columns)


def congruences(ring: Ring, matrix: Matrix) -> Iterator[tuple[Matrix, Matrix]]:
    """The ways to write a matrix as B^T K B with a word B: pairs (K, B), the longest B first."""
    shortest = min(matrix.terms, key=len, default="")
    for length in range(len(shortest) // 2, 0, -1):
        suffix = shortest[-length:]
        prefix = "".join(transposed_letter(ring, letter) for letter in reversed(suffix))
        if all(word.startswith(prefix) and word.endswith(suffix) for word in matrix.terms):
            side = ring.alphabet.matrix(suffix)
            middle = {word[length:-length]: value for word, value in matrix.terms.items()}
            yield Matrix(middle, side.rows, side.rows), side


def rank_one_terms(ring: Ring, matrix: Matrix) -> tuple[Matrix, list[tuple[Matrix, Matrix]]]:
    """The matrix as a rest plus products of a column and a row."""
    rest: Terms = {}
    rows: dict[str, Matrix] = {}
    for word in matrix.words:
        pieces = list(ring.alphabet.pieces(word, ONE))
        if len(pieces) < 2:
            rest[word] = matrix.terms[word]
            continue
        column = pieces[0]
        row = ring.alphabet.matrix(word.removeprefix(column)) * matrix.terms[word]
        rows[column] = rows[column] + row if column in rows else row
    products = [(ring.alphabet.matrix(column), row) for column, row in rows.items()]
    return matrix.like(rest.items()), products


def transposed_letter(ring: Ring, letter: str) -> str:
    """The letter that is this one's transpose: itself, if it is symmetric."""
    is_symmetric = ring.rules.reduce_word(flip(letter)) == {letter: UNIT}
    return letter if is_symmetric else flip(letter)


def prefers_transpose(ring: Ring, matrix: Matrix) -> bool:
    """Whether the transpose has lesser words. Of the two, only the lesser gets a letter or an atom."""
    transposed = ring.normal(matrix.T)
    return sorted(map(order, transposed.terms)) < sorted(map(order, matrix.terms))
