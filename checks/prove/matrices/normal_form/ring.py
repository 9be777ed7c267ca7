"""Normal forms of matrices under the hypotheses of one goal. Scalar subwords and traces become atoms."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from fractions import Fraction
from typing import Any, NamedTuple, TypeVar, cast

from ....core.sorts import Sort
from ....tree import ONE, Node, Symbol, make, var
from ...kernel.build import eq, le, lt, ne
from ...kernel.factors import is_zero, reciprocal
from ...kernel.goal import Goal
from ...kernel.normal_form import Poly
from ...kernel.rules import NoProof
from .letters import Alphabet, Cycle
from .rewriting import Rules
from .words import UNIT, Matrix, Terms, flip, order, weight

T = TypeVar("T")
Relations = Callable[[Matrix], Iterable[Matrix]]
INDEX = var(Symbol("i", sort=Sort.WHOLE))


class Pair(NamedTuple):
    matrix: Matrix
    inverse: Matrix


class Ring:
    """What is known of the letters. It only grows, and all of it is true wherever the goal's hypotheses are."""

    def __init__(self, goal: Goal, outer: Ring | None = None) -> None:
        if Alphabet not in goal.work.shared:
            goal.work.shared[Alphabet] = Alphabet(goal.context)
        self.goal = goal
        self.alphabet: Alphabet = goal.work.shared[Alphabet]
        self.rules: Rules = Rules(dict(outer.rules.rules) if outer else {}, self.nonzero, goal.spend)
        self.rules.stuck += outer.rules.stuck if outer else []
        self.introduced: dict[str, Matrix | None] = dict(outer.introduced) if outer else {}  # and what they invert
        self.pairs: list[Pair] = list(outer.pairs) if outer else []
        self.definite: list[tuple[Matrix, bool]] = list(outer.definite) if outer else []  # and whether strictly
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
        return [self.alphabet.matrix(letter) for letter in self.introduced if self.alphabet.is_diagonal(letter)]

    @property
    def ruled(self) -> list[Matrix]:
        """The variables that end a word of some relation."""
        relations = [*((left, *right) for left, right in self.rules.rules.items()), *self.rules.stuck]
        words = [word for relation in relations for word in relation if word]
        letters = dict.fromkeys(word[-1] for word in words if self.alphabet.base(word[-1]).op == "var")
        return [self.alphabet.matrix(letter) for letter in letters]

    def nonzero(self, value: Poly) -> bool:
        return bool(value) and (value.constant is not None or self.goal.plainly(ne(value.node, 0)))

    def positive(self, value: Poly, strictly: bool = True) -> bool:
        if (constant := value.constant) is not None:
            return constant > 0 if strictly else constant >= 0
        return self.goal.plainly((lt if strictly else le)(0, value.node))

    def relate(self, *zeros: Matrix) -> None:
        self.rules.relate(*(matrix.terms for matrix in zeros))

    def introduce(self, node: Node, relations: Relations, of: Matrix | None = None) -> Matrix:
        """A letter for a tree that is defined, with the polynomials in it that vanish by its definition."""
        letter = self.alphabet.letter(node)
        if letter not in self.introduced:
            self.introduced[letter] = of
            self.relate(*relations(self.alphabet.matrix(letter)))
        return self.normal(self.alphabet.matrix(letter))

    def ones(self, size: Node) -> Matrix:
        if size == ONE:
            return Matrix({"": UNIT}, ONE, ONE)
        count = Matrix({"": self.goal.poly(size)}, ONE, ONE)
        return self.introduce(Node("ones", shape=(size, ONE)), lambda ones: [ones.T @ ones - count])

    def unit(self, index: Node, size: Node) -> Matrix:
        """A column of the identity. The caller has shown that the index is in range."""
        if size == ONE:
            return self.ones(size)
        index = self.goal.normal(index)
        i = var(Symbol("i", 1 + max((symbol.serial for symbol in index.free | size.free), default=0), Sort.WHOLE))
        letter = self.alphabet.letter(make("tabulate", i, make("delta", i, index), ONE, size))
        self.alphabet.units[letter] = index
        return self.alphabet.matrix(letter)

    def normal(self, matrix: Matrix) -> Matrix:
        return matrix.like(self._lift(word, value) for word, value in self.rules.reduce(matrix.terms).items())

    def times(self, *factors: Matrix) -> Matrix:
        result, *others = factors
        for factor in others:
            self.goal.spend(1 + weight(result.terms.values()) * weight(factor.terms.values()))
            result = self.normal(result @ factor)
        return result

    def vanishes(self, matrix: Matrix) -> bool:
        values = [value for value in self.normal(matrix).terms.values() if not is_zero(value)]
        if any(value.constant is not None for value in values):
            return False
        return all(self.goal.plainly(eq(value.node, 0)) for value in values)

    def is_symmetric(self, matrix: Matrix) -> bool:
        return matrix.is_square and self.vanishes(matrix - matrix.T)

    def ratio(self, matrix: Matrix, other: Matrix) -> Poly | None:
        """The scalar c, if matrix = c other. Both are in normal form."""
        if not other.terms or matrix.terms.keys() != other.terms.keys() or matrix.rows != other.rows:
            return None
        lead = next(filter(lambda word: self.nonzero(other.terms[word]), other.words), None)
        if lead is None:
            return UNIT if matrix.terms == other.terms else None
        value = matrix.terms[lead] * reciprocal(other.terms[lead])
        return None if (matrix - other * value).terms else value

    def trace(self, matrix: Matrix) -> Poly:
        """For a 1x1 matrix, its value."""
        terms = self.normal(matrix).terms.items()
        return Poly.sum(value * (self._trace(word) if word else self.goal.poly(matrix.rows)) for word, value in terms)

    def diagonal_entry(self, word: str, index: Node) -> Poly:
        columns = (self.alphabet.base(letter).args[0] for letter in word)
        return Poly.product(self.goal.poly(make("entry", column, index)) for column in columns)

    def _lift(self, word: str, value: Poly) -> tuple[str, Poly]:
        """Move the subwords that are scalars into the coefficient."""
        kept = ""
        for piece in self.alphabet.pieces(word, ONE):
            if self.alphabet.matrix(piece).is_scalar:
                value *= self._closed(piece)
            else:
                kept += piece
        return kept, value

    def _closed(self, word: str) -> Poly:
        """A scalar is its own transpose."""
        first, last = flip(word[0]), word[-1]
        units = self.alphabet.units
        if last in units and self.alphabet.is_diagonal(word[-2]):
            return self.diagonal_entry(word[-2], units[last]) * self.trace(self.alphabet.matrix(word[:-2] + last))
        if first in units and self.alphabet.is_diagonal(word[1]):
            return self._closed(flip(word))
        lesser = self._lesser(word, [flip(word)])
        if lesser is not None:
            return lesser
        if first in units or last in units:
            return self._entry(word if first in units else flip(word))
        return self._atom(self.alphabet.spell(word), Cycle(word, True))

    def _entry(self, word: str) -> Poly:
        units = self.alphabet.units
        indices = [units[letter] for letter in (flip(word[0]), word[-1]) if letter in units]
        inside = word[1:-1] if len(indices) == 2 else word[1:]
        if not inside:
            return self.goal.poly(make("delta", *indices))
        if len(inside) == 1 and ord(inside) % 2 and len(indices) == 2:
            word, inside, indices = flip(word), flip(inside), indices[::-1]
        node = self.alphabet.spell(inside)
        if node.op == "transpose":  # of a row
            return self.goal.poly(make("entry", node.args[0], ONE, *indices))
        return UNIT if node.op == "ones" else self._atom(make("entry", node, *indices), Cycle(word, True))

    def _trace(self, word: str) -> Poly:
        """A trace is kept by transposing, and by moving the first factor to the end."""
        turns = [word[k:] + word[:k] for k in range(len(word))]
        for turn in turns:
            if self.alphabet.rows(turn) == ONE:
                return self.trace(self.alphabet.matrix(turn))
        if self.alphabet.is_diagonal(word):
            ones = self.ones(self.alphabet.rows(word))
            return self.trace(ones.T @ self.alphabet.matrix(word) @ ones)
        lesser = self._lesser(word, turns[1:] + [flip(turn) for turn in turns])
        return self._atom(make("trace", self.alphabet.spell(word)), Cycle(word, False)) if lesser is None else lesser

    def _lesser(self, word: str, variants: list[str]) -> Poly | None:
        """The trace of a word by smaller ones, if one of the variants, which have the same trace, leads to such."""
        for variant in variants:
            terms: Terms = dict(self.rules.reduce_word(variant))
            own = terms.pop(word, Poly.number(0)).constant
            if own is not None and own != 1 and all(order(other) < order(word) for other in terms):
                size = self.alphabet.rows(variant)
                return self.trace(Matrix(terms, size, size)) * Fraction(1, 1 - own)
        return None

    def _atom(self, node: Node, cycle: Cycle) -> Poly:
        value = self.goal.atom(node)
        self.alphabet.cycles[value.atoms[0]] = cycle
        return value
