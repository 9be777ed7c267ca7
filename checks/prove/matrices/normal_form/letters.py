"""The letters of one proof. All its goals share them, so that they spell and order words alike."""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce
from typing import NamedTuple

from ....core.statement import Context
from ....tree import ONE, Node, make
from ...kernel.build import add, conjuncts, mul
from ...kernel.normal_form import Atom
from ...kernel.rules import NoProof
from .words import UNIT, Matrix, flip

# A letter that a given defines, as in X = U D V^T, is numbered after all others, so that the rules eliminate it.
LATE = 1 << 17


class Cycle(NamedTuple):
    """What an atom stands for: the trace of a word, which for a 1x1 word is its value."""

    word: str
    closed: bool


class Alphabet:
    def __init__(self, context: Context) -> None:
        equations = [p.args for given in context.givens for p in conjuncts(given.condition) if p.op == "eq"]
        sides = [pair for a, b in equations for pair in ((a, b), (b, a))]
        self._defined = {a for a, b in sides if a.op == "var" and a.symbol not in b.free}
        self._nodes: dict[int, Node] = {}
        self._letters: dict[Node, str] = {}
        self.units: dict[str, Node] = {}  # the columns of the identity, each with its index
        self.cycles: dict[Atom, Cycle] = {}
        self.sources: dict[Atom, list[Node]] = {}  # terms of known sign in whose normal form the atom occurred

    def letter(self, node: Node) -> str:
        if node.shape in ((), (ONE, ONE)):
            raise NoProof("a 1x1 matrix has no letter")
        if node not in self._letters:
            number = len(self._nodes) + LATE * (node in self._defined)
            self._letters[node], self._nodes[number] = chr(2 * number), node
        return self._letters[node]

    def find(self, node: Node) -> str | None:
        return self._letters.get(node)

    def base(self, letter: str) -> Node:
        """The letter's tree, without its transposition."""
        return self._nodes[ord(letter) // 2]

    def rows(self, word: str) -> Node:
        return self.base(word[0]).shape[ord(word[0]) % 2]

    def columns(self, word: str) -> Node:
        return self.rows(flip(word[-1]))

    def is_diagonal(self, word: str) -> bool:
        return all(self.base(letter).op == "diag" for letter in word)

    def matrix(self, word: str, size: Node = ONE) -> Matrix:
        """The word as a polynomial; `size` is needed only for the empty one."""
        return Matrix({word: UNIT}, *((self.rows(word), self.columns(word)) if word else (size, size)))

    def pieces(self, word: str, size: Node) -> Iterator[str]:
        """The word, cut wherever the inner dimension is `size`."""
        start = 0
        for end, letter in enumerate(word, 1):
            if end == len(word) or self.columns(letter) == size:
                yield word[start:end]
                start = end

    def spell(self, word: str) -> Node:
        """The tree of a word that is not empty."""
        return product(*(transpose(self.base(x)) if ord(x) % 2 else self.base(x) for x in word))

    def node(self, matrix: Matrix) -> Node:
        shape = (matrix.rows, matrix.columns)
        if not matrix.terms:
            return add() if matrix.is_scalar else Node("zeros", shape=shape)
        unit = ONE if matrix.is_scalar else Node("identity", shape=shape)
        return add(*(mul(matrix.terms[word].node, self.spell(word) if word else unit) for word in matrix.words))


def transpose(node: Node) -> Node:
    return node if not node.shape else node.args[0] if node.op == "transpose" else make("transpose", node)


def product(*factors: Node) -> Node:
    """The product of matrices that fit, among which a row times a column becomes a scalar."""
    return reduce(lambda a, b: make("matmul" if a.shape and b.shape else "mul", a, b), factors)


def inner(a: Node, b: Node) -> Node:
    """The sum of the products of matching entries."""
    gram = product(transpose(a), b)
    return make("trace", gram) if gram.shape else gram
