"""Block matrices, as sums of words J_i A_ij J_j^T.

The injection J_i holds the columns of the identity that belong to part i of a partition. So J_i^T J_j is I or 0, the
J_i J_i^T add up to I, and these rules multiply, transpose and trace block by block.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from ....tree import ONE, Node, num
from ...kernel.build import add, between, le, sub
from ..trees import injection
from .ring import Ring
from .words import Matrix, identity, total

Sizes = tuple[Node, ...]


class Corners(NamedTuple):
    """A matrix seen as [A B; C D], where A is one of its diagonal blocks and D is all that is left."""

    a: Matrix
    b: Matrix
    c: Matrix
    d: Matrix
    first: Matrix  # the injection of A's rows
    rest: Matrix  # that of D's

    @property
    def is_triangular(self) -> bool:
        return self.b.is_zero or self.c.is_zero


def injections(ring: Ring, sizes: Sizes) -> list[Matrix]:
    """One for each part of a partition. Where all the parts have size 1, they are the columns of the identity."""
    alphabet = ring.alphabet
    if len(sizes) == 1:
        return [identity(*sizes)]
    if set(sizes) == {ONE}:
        units = [ring.unit(num(k + 1), num(len(sizes))) for k in range(len(sizes))]
        alphabet.injections |= {unit.leading_word: sizes for unit in units}
        return units
    letters = [alphabet.letter(injection(sizes, k)) for k in range(len(sizes))]
    found = [alphabet.matrix(letter) for letter in letters]
    if letters[0] not in ring.introduced:
        ring.goal.require(*(le(ONE, size) for size in sizes))
        ring.introduced |= dict.fromkeys(letters)
        alphabet.injections |= dict.fromkeys(letters, sizes)
        whole = identity(found[0].rows)
        orthonormal = (u.T @ v - identity(u.columns) if u is v else u.T @ v for u, v in product(found, repeat=2))
        ring.relate(*orthonormal, total((u @ u.T for u in found), *whole.shape) - whole)
    return found


def stacked(ring: Ring, blocks: list[Matrix]) -> Matrix:
    """The blocks, one above another."""
    places = injections(ring, tuple(block.rows for block in blocks))
    return total(map(ring.times, places, blocks), places[0].rows, blocks[0].columns)


def _row_sizes(ring: Ring, matrix: Matrix) -> Sizes:
    """The partition with whose injections all the words start. Without one, there is a single part."""
    match list({ring.alphabet.injections.get(word[0]) for word in matrix.terms if word}):
        case [tuple(sizes)]:
            return sizes
    return (matrix.rows,)


def has_blocks(ring: Ring, matrix: Matrix) -> bool:
    return bool(ring.alphabet.injections) and any(len(_row_sizes(ring, side)) > 1 for side in (matrix, matrix.T))


def blocks_of(ring: Ring, matrix: Matrix) -> list[Matrix]:
    """The blocks of a normal form, row by row. A matrix that is not in blocks is its only one."""
    if not has_blocks(ring, matrix):
        return [matrix]
    rows, columns = (injections(ring, _row_sizes(ring, side)) for side in (matrix, matrix.T))
    return [ring.times(row.T, matrix, column) for row, column in product(rows, columns)]


def unit_in_blocks(ring: Ring, matrix: Matrix, index: Node) -> Matrix:
    """The column of the identity that picks a row of the matrix, within the block that is known to hold that row."""
    sizes = _row_sizes(ring, matrix)
    for place, size in enumerate(sizes if len(sizes) > 1 else ()):
        within = sub(index, add(*sizes[:place]))
        if ring.goal.plainly(between(ONE, within, size)):
            return injections(ring, sizes)[place] @ ring.unit(within, size)
    return ring.unit(index, matrix.rows)


def corners(ring: Ring, matrix: Matrix, square: bool = True) -> Iterator[Corners]:
    """The views of a normal form from each diagonal block. With `square`, rows and columns must be cut alike."""
    if not ring.alphabet.injections:
        return
    heights, widths = _row_sizes(ring, matrix), _row_sizes(ring, matrix.T)
    if not len(heights) == len(widths) > 1 or (square and heights != widths):
        return
    for place in range(len(heights)):
        rows, columns = _split_at(ring, heights, place), _split_at(ring, widths, place)
        a, b, c, d = (ring.times(row.T, matrix, column) for row, column in product(rows, columns))
        yield Corners(a, b, c, d, *rows)


def _split_at(ring: Ring, sizes: Sizes, place: int) -> tuple[Matrix, Matrix]:
    """The injection of one part, and that of all the others."""
    others = injections(ring, sizes)
    own = others.pop(place)
    return own, stacked(ring, [other.T for other in others]).T


def schur_complement(ring: Ring, view: Corners, inverse_of_a: Matrix) -> Matrix:
    return ring.normal(view.d - ring.times(view.c, inverse_of_a, view.b))
