"""From indices to products: a sum over i is the trace or the product of matrices in which i no longer shows.

Entries are products with columns e_i of the identity, and the sum of f(i) e_i e_i^T is the diagonal matrix of f.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from ...tree import ONE, Node, make
from ..kernel.build import alike, between
from ..kernel.normal_form import Atom, Monomial, Poly, Rational, merged
from ..kernel.rules import NoProof
from .normal_form.ring import INDEX, Ring
from .normal_form.words import UNIT, Matrix, flip, identity, total


def entries(ring: Ring, matrix: Matrix) -> tuple[Summation, Poly] | None:
    """For a diagonal matrix other than a multiple of the identity: an index, and the entry there."""
    if not matrix.is_square or not any(matrix.terms) or not all(map(ring.alphabet.is_diagonal, matrix.terms)):
        return None
    i = ring.goal.fresh(INDEX, ring.alphabet.node(matrix))
    inside = Ring(ring.goal.assuming(between(ONE, i, matrix.rows)))
    entry = Poly.sum(value * inside.diagonal_entry(word, i) for word, value in matrix.terms.items())
    return Summation(ring, inside, i, matrix.rows), entry


@dataclass
class Summation:
    """Sums over an index from 1 to `size`. `ring` knows nothing of the index; `inside` knows that it is in range."""

    ring: Ring
    inside: Ring
    index: Node
    size: Node

    def of(self, body: Matrix) -> Matrix:
        body = self.inside.normal(body)
        terms = [(word, *pair) for word in body.words for pair in body.terms[word].split(self._moves).items()]
        common = Counter(atom for _, monomial, _ in terms for atom, _ in monomial)
        parts = (self._term(word, monomial, body, common) * value for word, monomial, value in terms)
        result = self.ring.normal(total(parts, body.rows, body.columns))
        if self.index.symbol in self.ring.alphabet.node(result).free:
            raise NoProof("a matrix depends on the index")
        return result

    def diagonal(self, value: Poly) -> Matrix:
        parts = (self._diagonal(monomial) * factor for monomial, factor in value.split(self._moves).items())
        return self.ring.normal(total(parts, self.size, self.size))

    def _moves(self, atom: Atom) -> bool:
        return self.index.symbol in atom.node.free

    def _term(self, word: str, monomial: Monomial, like: Matrix, common: Counter[Atom]) -> Matrix:
        """Each e_i of the word, or else an entry among the factors, is one side of the diagonal matrix of the rest."""
        unit = self.inside.unit(self.index, self.size)
        (letter,) = unit.terms
        if letter + flip(letter) in word:
            before, _, after = word.partition(letter + flip(letter))
            return self._between(before, self._diagonal(monomial), after, like)
        if letter in word or flip(letter) in word:
            column, rest = self._column(monomial, common)
            middle = self._diagonal(rest) @ column
            before, _, after = word.partition(letter if letter in word else flip(letter))
            return self._between(before, middle if letter in word else middle.T, after, like)
        for atom, exponent in monomial:
            if exponent == 1 and atom.kind == "entry" and atom.node.args[1:] == (self.index, self.index):
                square = self._source(atom)
                if square and square.rows == square.columns == self.size:
                    rest = merged([*monomial, (atom, -1)])
                    return like.like([(word, self.ring.trace(square @ self._diagonal(rest)))])
        left, rest = self._column(monomial, common)
        right, rest = self._column(rest, common)
        return like.like([(word, self.ring.trace(left.T @ self._diagonal(rest) @ right))])

    def _between(self, before: str, middle: Matrix, after: str, like: Matrix) -> Matrix:
        return like.like((before + word + after, value) for word, value in middle.terms.items())

    def _column(self, monomial: Monomial, common: Counter[Atom]) -> tuple[Matrix, Monomial]:
        """A column whose entry is a factor, and the other factors. A factor of many terms is likelier a weight."""
        choices = [
            ((self._is_weight(atom), -len(next(iter(column.terms))), common[atom], -exponent, atom), column)
            for atom, exponent in monomial
            if exponent >= 1 and exponent == int(exponent) and (column := self._column_of(atom))
        ]
        if not choices:
            return self.ring.ones(self.size), monomial
        rank, column = min(choices, key=lambda choice: choice[0])
        return column, merged([*monomial, (rank[-1], -1)])

    def _is_weight(self, atom: Atom) -> bool:
        return self.ring.alphabet.find(self._node(Poly.term([(atom, 1)]))) is not None

    def _column_of(self, atom: Atom) -> Matrix | None:
        """The column of which the atom is entry i, if it is free of i."""
        node = atom.node
        if node.op not in ("entry", "delta") or node.args.count(self.index) != 1:
            return None
        others = [arg for arg in node.args if arg != self.index]
        if any(self.index.symbol in other.free for other in others):
            return None
        if node.op == "delta":
            inside = self.ring.goal.plainly(between(ONE, others[0], self.size))
            return self.ring.unit(others[0], self.size) if inside else None
        if not (whole := self._source(atom)):
            return None
        whole = whole if node.args[1] == self.index else whole.T
        if whole.rows != self.size or (not others[1:] and whole.columns != ONE):
            return None
        return whole @ self.ring.unit(others[1], whole.columns) if others[1:] else whole

    def _source(self, entry: Atom) -> Matrix | None:
        """The matrix of which the atom is an entry, if it is free of i."""
        alphabet, (matrix, *indices) = self.ring.alphabet, entry.node.args
        if self.index.symbol in matrix.free or matrix.shape == (ONE, ONE):
            return None
        if matrix.op == "var":
            return alphabet.matrix(alphabet.letter(matrix))
        if entry not in alphabet.cycles:
            return None
        word = alphabet.cycles[entry].word
        return alphabet.matrix(word[1:-1] if indices[1:] else word[1:])

    def _diagonal(self, monomial: Monomial) -> Matrix:
        result = identity(self.size)
        for atom, exponent in monomial:
            step = self._power(atom, Fraction(1 if exponent > 0 else -1, exponent.denominator))
            for _ in range(abs(exponent.numerator)):
                self.ring.goal.spend()
                result @= step
        return result

    def _node(self, value: Poly) -> Node:
        entry = value.node
        match entry.op, entry.args:
            case "entry", (column, self.index) if column.op == "var" and column.shape[0] == self.size:
                return make("diag", column)
        return make("diag", alike(make("tabulate", self.index, entry, ONE, self.size)))

    def _power(self, atom: Atom, exponent: Rational) -> Matrix:
        """The diagonal matrix of a power 1/q or -1/q of an atom."""
        if exponent == 1 and atom.is_compound:
            return self.diagonal(atom.argument)
        # What the letter is defined by comes first, so that the letter is the one that rules eliminate.
        column = self._column_of(atom) if exponent == 1 else None
        ones = self.ring.ones(self.size)
        whole = None if exponent == 1 else self._power(atom, 1 if exponent > 0 else -exponent)

        def relations(letter: Matrix) -> Iterator[Matrix]:
            yield letter.T - letter
            for other in self.ring.diagonals:
                if other.rows == self.size:
                    yield letter @ other - other @ letter
            if column:
                yield letter @ ones - column
            elif whole and exponent < 0:
                yield letter @ whole - identity(self.size)
            elif whole:
                yield letter.like([(next(iter(letter.terms)) * exponent.denominator, UNIT)]) - whole

        return self.ring.introduce(self._node(Poly.term([(atom, exponent)])), relations)
