"""Non-commutative polynomials: sums of words in matrix letters, with scalar coefficients.

A word is a string, so that matching runs at the speed of `str.find`. Letter number k is the character 2k and its
transpose is 2k + 1. The empty word is the identity.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from ....tree import ONE, Node
from ...kernel.factors import cancel
from ...kernel.normal_form import Poly, Rational

Terms = dict[str, Poly]
UNIT = Poly.number(1)


@lru_cache(maxsize=4096)
def order(word: str) -> tuple[tuple[int, ...], str]:
    """A well-order that products respect. Later letters outweigh any word in earlier ones, so rules eliminate them."""
    return tuple(sorted((ord(letter) // 2 for letter in word), reverse=True)), word


def flip(word: str) -> str:
    """The transpose of a word."""
    return "".join(chr(ord(letter) ^ 1) for letter in reversed(word))


def weight(coefficients: Iterable[Poly]) -> int:
    """A measure of the work of computing with them."""
    return sum(len(value.terms) for value in coefficients)


def collect(pairs: Iterable[tuple[str, Poly]]) -> Terms:
    totals: Terms = {}
    for word, coefficient in pairs:
        totals[word] = totals[word] + coefficient if word in totals else coefficient
    return {word: value for word, total in totals.items() if (value := cancel(total))}


@dataclass(frozen=True)
class Matrix:
    """A scalar is a 1x1 matrix."""

    terms: Terms
    rows: Node
    columns: Node

    def like(self, pairs: Iterable[tuple[str, Poly]]) -> Matrix:
        return Matrix(collect(pairs), self.rows, self.columns)

    def __add__(self, other: Matrix) -> Matrix:
        return self.like([*self.terms.items(), *other.terms.items()])

    def __sub__(self, other: Matrix) -> Matrix:
        return self + other * -1

    def __mul__(self, factor: Poly | Rational) -> Matrix:
        return self.like((word, coefficient * factor) for word, coefficient in self.terms.items())

    def __matmul__(self, other: Matrix) -> Matrix:
        pairs = ((u + v, a * b) for u, a in self.terms.items() for v, b in other.terms.items())
        return Matrix(collect(pairs), self.rows, other.columns)

    @property
    def T(self) -> Matrix:
        return Matrix({flip(word): coefficient for word, coefficient in self.terms.items()}, self.columns, self.rows)

    @property
    def words(self) -> list[str]:
        """Greatest first."""
        return sorted(self.terms, key=order, reverse=True)

    @property
    def key(self) -> tuple[object, ...]:
        return frozenset(self.terms.items()), self.rows, self.columns

    @property
    def is_square(self) -> bool:
        return self.rows == self.columns

    @property
    def is_scalar(self) -> bool:
        return self.rows == self.columns == ONE


def identity(size: Node) -> Matrix:
    return Matrix({"": UNIT}, size, size)


def constant(value: Poly) -> Matrix:
    return identity(ONE) * value


def total(parts: Iterable[Matrix], rows: Node, columns: Node) -> Matrix:
    return Matrix(collect(pair for part in parts for pair in part.terms.items()), rows, columns)
