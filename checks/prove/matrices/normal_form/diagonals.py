"""From indices to products: a sum over i is the trace or the product of matrices in which i no longer shows.

Entries are products with columns e_i of the identity, and the sum of f(i) e_i e_i^T is the diagonal matrix of f.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from ....tree import ONE, Node, make
from ...kernel.build import alike, between
from ...kernel.normal_form import Atom, Monomial, Poly, Rational, merged
from ...kernel.rules import NoProof
from .ring import INDEX, Ring
from .words import Matrix, Terms, enclosed, flip, identity, total


class Diagonal(NamedTuple):
    """A diagonal matrix, by its entry at the index of a summation."""

    summation: Summation
    entry: Poly

    def is_invertible(self) -> bool:
        return self.summation.inside.nonzero(self.entry)


def as_diagonal(ring: Ring, matrix: Matrix) -> Diagonal | None:
    """The entries of a matrix that is diagonal, and not a multiple of the identity."""
    if not matrix.is_square or matrix.is_zero or matrix.is_multiple_of_identity:
        return None
    if not all(map(ring.alphabet.is_diagonal, matrix.terms)):
        return None
    index = ring.goal.fresh(INDEX, ring.alphabet.node(matrix))
    inside = Ring(ring.goal.assuming(between(ONE, index, matrix.rows)))
    entry = Poly.sum(value * inside.diagonal_entry(word, index) for word, value in matrix.terms.items())
    return Diagonal(Summation(ring, inside, index, matrix.rows), entry)


@dataclass
class Summation:
    """Sums over an index from 1 to `size`. `ring` knows nothing of the index; `inside` knows that it is in range."""

    ring: Ring
    inside: Ring
    index: Node
    size: Node

    def of(self, body: Matrix) -> Matrix:
        """The sum of the body over the index."""
        body = self.inside.normal(body)
        terms = [
            (word, monomial, coefficient)
            for word in body.words
            for monomial, coefficient in body.terms[word].split(self._has_index).items()
        ]
        uses = Counter(atom for _, monomial, _ in terms for atom, _ in monomial)
        sums = []
        for word, monomial, coefficient in terms:
            summed = self._sum_of_term(word, monomial, uses)
            sums.append(body.like(summed.items()) * coefficient)
        result = self.ring.normal(total(sums, *body.shape))
        if self.index.symbol in self.ring.alphabet.node(result).free:
            raise NoProof("a matrix depends on the index")
        return result

    def diagonal(self, entry: Poly) -> Matrix:
        """The diagonal matrix with this entry at the index."""
        terms = entry.split(self._has_index)
        parts = (self._diagonal_of(monomial) * coefficient for monomial, coefficient in terms.items())
        return self.ring.normal(total(parts, self.size, self.size))

    def unit(self) -> Matrix:
        """The column e_i of the identity."""
        return self.inside.unit(self.index, self.size)

    def _has_index(self, atom: Atom) -> bool:
        return self.index.symbol in atom.node.free

    def _sum_of_term(self, word: str, monomial: Monomial, uses: Counter[Atom]) -> Terms:
        """Each e_i of the word, or else an entry among the factors, is one side of the diagonal matrix of the rest."""
        (column,) = self.unit().terms
        row = flip(column)
        if column + row in word:
            return _replaced(word, column + row, self._diagonal_of(monomial))
        if column in word:
            return _replaced(word, column, self._tabulated(monomial, uses))
        if row in word:
            return _replaced(word, row, self._tabulated(monomial, uses).T)
        return {word: self._sum_of_scalars(monomial, uses)}

    def _tabulated(self, monomial: Monomial, uses: Counter[Atom]) -> Matrix:
        """The column with this entry at the index."""
        column, rest = self._split_off_column(monomial, uses)
        return self._diagonal_of(rest) @ column

    def _sum_of_scalars(self, monomial: Monomial, uses: Counter[Atom]) -> Poly:
        """The sum of A_ii d_i is tr(A D), and that of u_i d_i v_i is u^T D v."""
        for atom, exponent in monomial:
            if exponent == 1 and (square := self._with_diagonal_entry(atom)):
                rest = _divided(monomial, atom)
                return self.ring.trace(square @ self._diagonal_of(rest))
        left, rest = self._split_off_column(monomial, uses)
        right, rest = self._split_off_column(rest, uses)
        return self.ring.trace(left.T @ self._diagonal_of(rest) @ right)

    def _with_diagonal_entry(self, atom: Atom) -> Matrix | None:
        """The matrix A of this size, if the atom is A_ii."""
        match atom.kind, atom.node.args:
            case "entry", (_, self.index, self.index):
                square = self._matrix_with_entry(atom)
                if square and square.shape == (self.size, self.size):
                    return square
        return None

    def _split_off_column(self, monomial: Monomial, uses: Counter[Atom]) -> tuple[Matrix, Monomial]:
        """A column whose entry is a factor, if need be that of ones, and the other factors.

        The factors that look like weights are left for the diagonal matrix: those that already have one, and those
        that many terms use.
        """
        choices = []
        for atom, exponent in monomial:
            is_factor = exponent >= 1 and exponent.denominator == 1
            if is_factor and (column := self._column_with_entry(atom)):
                length = len(next(iter(column.terms)))
                preference = (self._has_diagonal_letter(atom), -length, uses[atom], -exponent)
                choices.append((preference, atom, column))
        if not choices:
            return self.ring.ones(self.size), monomial
        _, atom, column = min(choices)
        return column, _divided(monomial, atom)

    def _has_diagonal_letter(self, atom: Atom) -> bool:
        return self.ring.alphabet.find(self._diagonal_node(atom, 1)) is not None

    def _column_with_entry(self, atom: Atom) -> Matrix | None:
        """The column of which the atom is entry i, if it is free of i."""
        node = atom.node
        if node.op not in ("entry", "delta") or node.args.count(self.index) != 1:
            return None
        others = [arg for arg in node.args if arg != self.index]
        if any(self.index.symbol in other.free for other in others):
            return None
        if node.op == "delta":
            (place,) = others
            in_range = self.ring.goal.plainly(between(ONE, place, self.size))
            return self.ring.unit(place, self.size) if in_range else None
        matrix = self._matrix_with_entry(atom)
        if not matrix:
            return None
        match node.args:
            case _, self.index if matrix.shape == (self.size, ONE):
                return matrix
            case _, self.index, column if matrix.rows == self.size:
                return matrix @ self.ring.unit(column, matrix.columns)
            case _, row, self.index if matrix.columns == self.size:
                return matrix.T @ self.ring.unit(row, matrix.rows)
        return None

    def _matrix_with_entry(self, entry: Atom) -> Matrix | None:
        """The matrix of which the atom is an entry, if it is free of i."""
        alphabet = self.ring.alphabet
        matrix, *indices = entry.node.args
        if self.index.symbol in matrix.free or matrix.shape == (ONE, ONE):
            return None
        if matrix.op == "var":
            return alphabet.matrix(alphabet.letter(matrix))
        if entry not in alphabet.traces:
            return None
        word = alphabet.traces[entry].word
        without_units = word[1:-1] if len(indices) == 2 else word[1:]
        return alphabet.matrix(without_units)

    def _diagonal_of(self, monomial: Monomial) -> Matrix:
        result = identity(self.size)
        for atom, exponent in monomial:
            sign = 1 if exponent > 0 else -1
            root = self._diagonal_of_root(atom, Fraction(sign, exponent.denominator))
            for _ in range(abs(exponent.numerator)):
                self.ring.goal.spend()
                result @= root
        return result

    def _diagonal_node(self, atom: Atom, exponent: Rational) -> Node:
        entry = Poly.term([(atom, exponent)]).node
        match entry.op, entry.args:
            case "entry", (Node(op="var", shape=(self.size, _)) as column, self.index):
                return make("diag", column)
        column = make("tabulate", self.index, entry, ONE, self.size)
        return make("diag", alike(column))

    def _diagonal_of_root(self, atom: Atom, exponent: Rational) -> Matrix:
        """The diagonal matrix of a power 1/q or -1/q of an atom."""
        if exponent == 1 and atom.is_compound:
            return self.diagonal(atom.argument)
        # What the letter is defined by comes first, so that the letter is the one that rules eliminate.
        column = self._column_with_entry(atom) if exponent == 1 else None
        ones = self.ring.ones(self.size)
        inverted = self._diagonal_of_root(atom, -exponent) if exponent < 0 else None
        radicand = self._diagonal_of_root(atom, 1) if 0 < exponent < 1 else None

        def relations(letter: Matrix) -> Iterator[Matrix]:
            yield letter.T - letter
            for other in self.ring.diagonals:
                if other.rows == self.size:
                    yield letter @ other - other @ letter
            if column:
                yield letter @ ones - column
            if inverted:
                yield letter @ inverted - identity(self.size)
            if radicand:
                power = self.ring.alphabet.matrix(letter.leading_word * exponent.denominator)
                yield power - radicand

        return self.ring.introduce(self._diagonal_node(atom, exponent), relations)


def _replaced(word: str, part: str, replacement: Matrix) -> Terms:
    before, _, after = word.partition(part)
    return enclosed(before, replacement.terms, after)


def _divided(monomial: Monomial, atom: Atom) -> Monomial:
    return merged([*monomial, (atom, -1)])
