"""The letters of one proof. All its goals share them, so that they spell and order words alike."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import permutations
from typing import Any, NamedTuple

from ....core.statement import Context
from ....tree import ONE, Node
from ...kernel.build import add, conjuncts, mul
from ...kernel.normal_form import Atom, Poly
from ...kernel.rules import NoProof
from ..trees import identity_matrix, product, transpose, zeros
from .words import UNIT, Matrix, is_transposed, number_of

# A letter that a given defines, as in X = U D V^T, is numbered after all others, so that the rules eliminate it.
LATE = 1 << 17


class Trace(NamedTuple):
    """What an atom stands for: the trace of a word, which for a 1x1 word is its value."""

    word: str
    is_scalar: bool


class Alphabet:
    """A letter for each matrix that the normal form cannot open: a variable, an inverse, a diagonal matrix."""

    def __init__(self, context: Context) -> None:
        self._defined = set(_defined_variables(context))
        self._nodes: dict[int, Node] = {}
        self._letters: dict[Node, str] = {}
        self.units: dict[str, Node] = {}  # the columns of the identity, each with its index
        self.injections: dict[str, tuple[Node, ...]] = {}  # each with the sizes of the parts of its partition
        self.factors: dict[str, tuple[Matrix, ...]] = {}  # of Kronecker products
        self.stacked: dict[str, Matrix] = {}  # the columns vec(W), each with its W
        self.powers: dict[str, tuple[Matrix, Poly]] = {}  # each with its base and its exponent
        # Multiplies out adjacent Kronecker products, for a ring. It is set with the first letter that needs it.
        self.contract: Callable[[Any, Matrix], Matrix] | None = None
        self.traces: dict[Atom, Trace] = {}
        self.sources: dict[Atom, list[Node]] = {}  # terms of known sign in whose normal form the atom occurred

    def letter(self, node: Node) -> str:
        """The letter for a tree, which is made if there is none yet."""
        if node.shape in ((), (ONE, ONE)):
            raise NoProof("a 1x1 matrix has no letter")
        if node not in self._letters:
            number = len(self._nodes)
            if node in self._defined:
                number += LATE
            self._letters[node] = chr(2 * number)
            self._nodes[number] = node
        return self._letters[node]

    def find(self, node: Node) -> str | None:
        return self._letters.get(node)

    def base(self, letter: str) -> Node:
        """The letter's tree, without its transposition."""
        return self._nodes[number_of(letter)]

    def rows(self, word: str) -> Node:
        first = word[0]
        rows, columns = self.base(first).shape
        return columns if is_transposed(first) else rows

    def columns(self, word: str) -> Node:
        last = word[-1]
        rows, columns = self.base(last).shape
        return rows if is_transposed(last) else columns

    def is_variable(self, letter: str) -> bool:
        return self.base(letter).op == "var"

    def is_diagonal(self, word: str) -> bool:
        return all(self.base(letter).op == "diag" for letter in word)

    def matrix(self, word: str, size: Node = ONE) -> Matrix:
        """The word as a polynomial; `size` is needed only for the empty one."""
        if not word:
            return Matrix({word: UNIT}, size, size)
        return Matrix({word: UNIT}, self.rows(word), self.columns(word))

    def pieces(self, word: str, size: Node) -> Iterator[str]:
        """The word, cut wherever the inner dimension is `size`."""
        start = 0
        for end, letter in enumerate(word, 1):
            if end == len(word) or self.columns(letter) == size:
                yield word[start:end]
                start = end

    def spell(self, word: str) -> Node:
        """The tree of a word that is not empty."""
        return product(*map(self._spell_letter, word))

    def _spell_letter(self, letter: str) -> Node:
        base = self.base(letter)
        return transpose(base) if is_transposed(letter) else base

    def node(self, matrix: Matrix) -> Node:
        """The tree of a polynomial."""
        if matrix.is_zero:
            return zeros(*matrix.shape)
        terms = []
        for word in matrix.words:
            factors = self.spell(word) if word else identity_matrix(matrix.rows)
            terms.append(mul(matrix.terms[word].node, factors))
        return add(*terms)


def _defined_variables(context: Context) -> Iterator[Node]:
    """The variables that stand alone, or as blocks, on one side of a given equation, and not on the other."""
    for given in context.givens:
        for part in conjuncts(given.condition):
            if part.op != "eq":
                continue
            for side, other in permutations(part.args):
                yield from (x for x in _variable_blocks(side) if x.symbol not in other.free)


def _variable_blocks(side: Node) -> list[Node]:
    if side.op in ("above", "beside"):
        return [x for block in side.args for x in _variable_blocks(block)]
    return [side] if side.op == "var" else []
