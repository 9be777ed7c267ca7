"""Normal forms of matrices under the hypotheses of one goal. Scalar subwords and traces become atoms."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from enum import IntEnum
from fractions import Fraction
from typing import Any, NamedTuple, TypeVar, cast

from ....core.sorts import Sort
from ....tree import ONE, Node, Symbol, make, var
from ...kernel.build import eq, le, lt, ne
from ...kernel.factors import is_zero, reciprocal
from ...kernel.goal import Goal
from ...kernel.normal_form import Poly
from ...kernel.rules import NoProof
from .letters import Alphabet, Trace
from .rewriting import Rules
from .words import UNIT, Matrix, flip, identity, is_transposed, order, rotations, weight

T = TypeVar("T")
Relations = Callable[[Matrix], Iterable[Matrix]]
INDEX = var(Symbol("i", sort=Sort.WHOLE))


class Definiteness(IntEnum):
    """How positive a matrix is known to be. Each but the first says that it is symmetric."""

    UNKNOWN = 0
    SEMIDEFINITE = 1
    DEFINITE = 2


UNKNOWN, SEMIDEFINITE, DEFINITE = Definiteness.UNKNOWN, Definiteness.SEMIDEFINITE, Definiteness.DEFINITE


class Invertible(NamedTuple):
    matrix: Matrix
    inverse: Matrix


class Ring:
    """What is known of the letters. It only grows, and all of it is true wherever the goal's hypotheses are."""

    def __init__(self, goal: Goal, outer: Ring | None = None) -> None:
        if Alphabet not in goal.work.shared:
            goal.work.shared[Alphabet] = Alphabet(goal.context)
        self.goal = goal
        self.alphabet: Alphabet = goal.work.shared[Alphabet]
        self.rules: Rules = Rules(self.nonzero, goal.spend, outer.rules if outer else None)
        # The letters that are defined by relations. One that is an inverse comes with what it inverts.
        self.introduced: dict[str, Matrix | None] = dict(outer.introduced) if outer else {}
        self.invertible: list[Invertible] = list(outer.invertible) if outer else []
        self.given_definite: list[tuple[Matrix, Definiteness]] = list(outer.given_definite) if outer else []
        self._memory: dict[Hashable, Any] = {}

    def remember(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Compute once. Asking again meanwhile, or after a failure, is NoProof."""
        if key not in self._memory:
            self.goal.spend(2)
            self._memory[key] = None
            self._memory[key] = compute()
        if self._memory[key] is None:
            raise NoProof("circular")
        return cast(T, self._memory[key])

    @property
    def diagonals(self) -> list[Matrix]:
        """The diagonal matrices that have letters."""
        return [self.alphabet.matrix(letter) for letter in self.introduced if self.alphabet.is_diagonal(letter)]

    @property
    def constrained_variables(self) -> list[Matrix]:
        """The variables that end a word of some relation, as x does in A x = 0."""
        words: list[str] = []
        for left, right in self.rules.replacements.items():
            words += [left, *right]
        for relation in self.rules.unoriented:
            words += relation
        last_letters = dict.fromkeys(word[-1] for word in words if word)
        return [self.alphabet.matrix(letter) for letter in last_letters if self.alphabet.is_variable(letter)]

    def nonzero(self, value: Poly) -> bool:
        if value.constant is not None:
            return value.constant != 0
        return self.goal.plainly(ne(value.node, 0))

    def positive(self, value: Poly, strictly: bool = True) -> bool:
        if value.constant is not None:
            return value.constant > 0 if strictly else value.constant >= 0
        compare = lt if strictly else le
        return self.goal.plainly(compare(0, value.node))

    def relate(self, *zeros: Matrix) -> None:
        """Record that each matrix is zero."""
        self.rules.relate(*(matrix.terms for matrix in zeros))

    def introduce(self, node: Node, relations: Relations, inverse_of: Matrix | None = None) -> Matrix:
        """A letter for a tree that is defined, with the polynomials in it that vanish by its definition."""
        letter = self.alphabet.letter(node)
        matrix = self.alphabet.matrix(letter)
        if letter not in self.introduced:
            self.introduced[letter] = inverse_of
            self.relate(*relations(matrix))
        return self.normal(matrix)

    def ones(self, size: Node) -> Matrix:
        """The column of ones."""
        if size == ONE:
            return identity(ONE)
        count = Matrix({"": self.goal.poly(size)}, ONE, ONE)
        return self.introduce(Node("ones", shape=(size, ONE)), lambda ones: [ones.T @ ones - count])

    def unit(self, index: Node, size: Node) -> Matrix:
        """A column of the identity. The caller has shown that the index is in range."""
        if size == ONE:
            return identity(ONE)
        index = self.goal.normal(index)
        serials = [symbol.serial for symbol in index.free | size.free]
        i = var(Symbol("i", max(serials, default=0) + 1, Sort.WHOLE))
        column = make("tabulate", i, make("delta", i, index), ONE, size)
        letter = self.alphabet.letter(column)
        self.alphabet.units[letter] = index
        return self.alphabet.matrix(letter)

    def normal(self, matrix: Matrix) -> Matrix:
        reduced = self.rules.reduce(matrix.terms)
        if self.alphabet.contract:
            reduced = self.alphabet.contract(self, Matrix(reduced, *matrix.shape)).terms
        return matrix.like(self._without_scalars(word, value) for word, value in reduced.items())

    def times(self, *factors: Matrix) -> Matrix:
        """The product, in normal form if there are several factors."""
        result, *others = factors
        for factor in others:
            self.goal.spend(1 + weight(result.terms.values()) * weight(factor.terms.values()))
            result = self.normal(result @ factor)
        return result

    def vanishes(self, matrix: Matrix) -> bool:
        """Whether each coefficient of the normal form is shown to be zero."""
        coefficients = [value for value in self.normal(matrix).terms.values() if not is_zero(value)]
        if any(value.constant is not None for value in coefficients):
            return False
        return all(self.goal.plainly(eq(value.node, 0)) for value in coefficients)

    def is_symmetric(self, matrix: Matrix) -> bool:
        return matrix.is_square and self.vanishes(matrix - matrix.T)

    def is_projection(self, matrix: Matrix) -> bool:
        """Whether it is an orthogonal projection."""
        return self.is_symmetric(matrix) and self.vanishes(matrix @ matrix - matrix)

    def ratio(self, matrix: Matrix, other: Matrix) -> Poly | None:
        """The scalar c, if matrix = c other. Both are in normal form."""
        if other.is_zero or matrix.terms.keys() != other.terms.keys() or matrix.rows != other.rows:
            return None
        for word in other.words:
            if self.nonzero(other.terms[word]):
                quotient = matrix.terms[word] * reciprocal(other.terms[word])
                rest = matrix - other * quotient
                return quotient if rest.is_zero else None
        return UNIT if matrix.terms == other.terms else None

    def trace(self, matrix: Matrix) -> Poly:
        """For a 1x1 matrix, its value."""
        terms = []
        for word, coefficient in self.normal(matrix).terms.items():
            trace = self._trace_of_word(word) if word else self.goal.poly(matrix.rows)
            terms.append(coefficient * trace)
        return Poly.sum(terms)

    def diagonal_entry(self, word: str, index: Node) -> Poly:
        """An entry on the diagonal of a product of diagonal matrices."""
        entry = UNIT
        for letter in word:
            (column,) = self.alphabet.base(letter).args
            entry *= self.goal.poly(make("entry", column, index))
        return entry

    def _without_scalars(self, word: str, coefficient: Poly) -> tuple[str, Poly]:
        """Move the subwords that are scalars into the coefficient."""
        kept = ""
        for piece in self.alphabet.pieces(word, ONE):
            if self.alphabet.matrix(piece).is_scalar:
                coefficient *= self._scalar(piece)
            else:
                kept += piece
        return kept, coefficient

    def _scalar(self, word: str) -> Poly:
        """The value of a 1x1 word, which is also that of its transpose."""
        units = self.alphabet.units
        starts_with_unit = flip(word[0]) in units
        ends_with_unit = word[-1] in units
        if ends_with_unit and self.alphabet.is_diagonal(word[-2]):
            start, diagonal, unit = word[:-2], word[-2], word[-1]
            entry = self.diagonal_entry(diagonal, units[unit])
            return entry * self.trace(self.alphabet.matrix(start + unit))
        if starts_with_unit and self.alphabet.is_diagonal(word[1]):
            return self._scalar(flip(word))
        lesser = self._by_lesser_words(word, [flip(word)])
        if lesser is not None:
            return lesser
        if starts_with_unit:
            return self._entry(word)
        if ends_with_unit:
            return self._entry(flip(word))
        return self._atom(self.alphabet.spell(word), Trace(word, is_scalar=True))

    def _entry(self, word: str) -> Poly:
        """The value of a 1x1 word that starts with a row of the identity."""
        units = self.alphabet.units
        indices = [units[flip(word[0])]]
        inside = word[1:]
        if word[-1] in units:
            indices.append(units[word[-1]])
            inside = inside[:-1]
            if not inside:
                return self.goal.poly(make("delta", *indices))
            if len(inside) == 1 and is_transposed(inside):
                return self._entry(flip(word))
        node = self.alphabet.spell(inside)
        match node.op, node.args:
            case "transpose", (row,):
                return self.goal.poly(make("entry", row, ONE, *indices))
            case "ones", _:
                return UNIT
        return self._atom(make("entry", node, *indices), Trace(word, is_scalar=True))

    def _trace_of_word(self, word: str) -> Poly:
        """A trace is kept by transposing, and by moving the first factor to the end."""
        rotated = rotations(word)
        for rotation in rotated:
            if self.alphabet.rows(rotation) == ONE:
                return self.trace(self.alphabet.matrix(rotation))
        factors = self.alphabet.factors.get(word, ())
        if factors and all(factor.is_square for factor in factors):
            return Poly.product(map(self.trace, factors))
        if self.alphabet.is_diagonal(word):
            ones = self.ones(self.alphabet.rows(word))
            return self.trace(ones.T @ self.alphabet.matrix(word) @ ones)
        lesser = self._by_lesser_words(word, [*rotated[1:], *map(flip, rotated)])
        if lesser is not None:
            return lesser
        return self._atom(make("trace", self.alphabet.spell(word)), Trace(word, is_scalar=False))

    def _by_lesser_words(self, word: str, variants: list[str]) -> Poly | None:
        """The trace of a word in terms of lesser words, if one of the variants, which have its trace, leads to such.

        Where a variant reduces to c times the word plus a rest, the trace is that of the rest over 1 - c.
        """
        for variant in variants:
            rest = dict(self.rules.reduce_word(variant))
            multiple = rest.pop(word, Poly.number(0)).constant
            if multiple is None or multiple == 1:
                continue
            if all(order(other) < order(word) for other in rest):
                size = self.alphabet.rows(variant)
                return self.trace(Matrix(rest, size, size)) * Fraction(1, 1 - multiple)
        return None

    def _atom(self, node: Node, meaning: Trace) -> Poly:
        value = self.goal.atom(node)
        (atom,) = value.atoms
        self.alphabet.traces[atom] = meaning
        return value
