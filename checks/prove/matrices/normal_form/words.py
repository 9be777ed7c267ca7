"""Non-commutative polynomials: sums of words in matrix letters, with scalar coefficients.

A word is a string, so that matching runs at the speed of `str.find`. Letter number k is the character 2k and its
transpose is 2k + 1. The empty word is the identity. In the examples "B" and "D" are letters, with the transposes "C"
and "E".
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


def number_of(letter: str) -> int:
    """The number that a letter shares with its transpose."""
    return ord(letter) // 2


def is_transposed(letter: str) -> bool:
    return ord(letter) % 2 == 1


def untransposed(letter: str) -> str:
    return flip(letter) if is_transposed(letter) else letter


@lru_cache(maxsize=4096)
def order(word: str) -> tuple[tuple[int, ...], str]:
    """A well-order that products respect. Later letters outweigh any word in earlier ones, so rules eliminate them.

    >>> sorted(["D", "BBB", "", "DB"], key=order)
    ['', 'BBB', 'D', 'DB']
    """
    numbers = sorted(map(number_of, word), reverse=True)
    return tuple(numbers), word


def flip(word: str) -> str:
    """The transpose of a word.

    >>> flip("BD")
    'EC'
    """
    return "".join(chr(ord(letter) ^ 1) for letter in reversed(word))


def rotations(word: str) -> list[str]:
    """The cyclic permutations of a word, which all have its trace.

    >>> rotations("BCD")
    ['BCD', 'CDB', 'DBC']
    """
    return [word[cut:] + word[:cut] for cut in range(len(word))]


def weight(coefficients: Iterable[Poly]) -> int:
    """A measure of the work of computing with some coefficients."""
    return sum(len(value.terms) for value in coefficients)


def collect(pairs: Iterable[tuple[str, Poly]]) -> Terms:
    """Add up the coefficients of each word, and drop the words whose total is zero."""
    totals: Terms = {}
    for word, coefficient in pairs:
        totals[word] = totals[word] + coefficient if word in totals else coefficient
    return {word: value for word, total in totals.items() if (value := cancel(total))}


def transposed_terms(terms: Terms) -> Terms:
    return {flip(word): coefficient for word, coefficient in terms.items()}


def enclosed(before: str, terms: Terms, after: str) -> Terms:
    """The product of a word, a polynomial and a word."""
    return {before + word + after: coefficient for word, coefficient in terms.items()}


@dataclass(frozen=True)
class Matrix:
    """A polynomial with its shape. A scalar is a 1x1 matrix."""

    terms: Terms
    rows: Node
    columns: Node

    def like(self, pairs: Iterable[tuple[str, Poly]]) -> Matrix:
        """The matrix of this shape with other terms."""
        return Matrix(collect(pairs), self.rows, self.columns)

    def term(self, word: str) -> Matrix:
        """One of the words, with its coefficient."""
        return self.like([(word, self.terms[word])])

    def __add__(self, other: Matrix) -> Matrix:
        return self.like([*self.terms.items(), *other.terms.items()])

    def __neg__(self) -> Matrix:
        return self * -1

    def __sub__(self, other: Matrix) -> Matrix:
        return self + -other

    def __mul__(self, factor: Poly | Rational) -> Matrix:
        return self.like((word, coefficient * factor) for word, coefficient in self.terms.items())

    def __matmul__(self, other: Matrix) -> Matrix:
        pairs = ((u + v, a * b) for u, a in self.terms.items() for v, b in other.terms.items())
        return Matrix(collect(pairs), self.rows, other.columns)

    @property
    def T(self) -> Matrix:
        return Matrix(transposed_terms(self.terms), self.columns, self.rows)

    @property
    def words(self) -> list[str]:
        """Greatest first."""
        return sorted(self.terms, key=order, reverse=True)

    @property
    def leading_word(self) -> str:
        return max(self.terms, key=order)

    @property
    def leading_coefficient(self) -> Poly:
        return self.terms[self.leading_word]

    @property
    def shift(self) -> Poly:
        """The coefficient of the identity."""
        return self.terms.get("", Poly.number(0))

    @property
    def shape(self) -> tuple[Node, Node]:
        return self.rows, self.columns

    @property
    def key(self) -> tuple[object, ...]:
        """A hashable stand-in for the matrix."""
        return frozenset(self.terms.items()), self.rows, self.columns

    @property
    def is_square(self) -> bool:
        return self.rows == self.columns

    @property
    def is_scalar(self) -> bool:
        return self.rows == self.columns == ONE

    @property
    def is_zero(self) -> bool:
        """Whether it has no terms. `Ring.vanishes` also asks the hypotheses."""
        return not self.terms

    @property
    def is_monomial(self) -> bool:
        return len(self.terms) == 1

    @property
    def is_sum(self) -> bool:
        return len(self.terms) > 1

    @property
    def is_multiple_of_identity(self) -> bool:
        return list(self.terms) == [""]

    @property
    def is_identity(self) -> bool:
        return self.terms == {"": UNIT}


def identity(size: Node) -> Matrix:
    return Matrix({"": UNIT}, size, size)


def constant(value: Poly) -> Matrix:
    return identity(ONE) * value


def total(parts: Iterable[Matrix], rows: Node, columns: Node) -> Matrix:
    pairs = (pair for part in parts for pair in part.terms.items())
    return Matrix(collect(pairs), rows, columns)
