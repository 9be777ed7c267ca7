"""Arithmetic that checks shapes, and finds the size of each `I` and `\\mathbf{1}` from its neighbours."""

from collections.abc import Mapping, Sequence

from ...core.latex import latex
from ...core.sorts import Sort
from ...tree import ONE, SETS, ZERO, Node, Symbol, make, substitute, var
from ..syntax.nodes import Unreadable
from .scope import Name
from .sizes import tidy

MAX_MATRIX_POWER = 64
_OPEN = "?"


class Shapes:
    """The sizes found so far in one formula."""

    def __init__(self, data: Mapping[Symbol, Name]) -> None:
        self.fixed = {symbol: name.value for symbol, name in data.items() if symbol.is_whole}
        self.found: dict[Symbol, Node] = {}
        self.opened = 0
        self.needed_data = False  # some shapes fit only at the sizes that the data give

    def open_size(self) -> Node:
        self.opened += 1
        return var(Symbol(_OPEN, self.opened, Sort.WHOLE))

    def settled(self, node: Node) -> Node:
        """The node with every size filled in."""
        node = substitute(node, self.found)
        if any(symbol.name == _OPEN for symbol in node.free):
            raise Unreadable("shape", "Nothing here fixes the size of `I`, `1` or `0`.", hint="Write it, as in `I_n`.")
        return node

    def same_size(self, first: Node, second: Node) -> bool:
        first, second = (tidy(substitute(size, self.found)) for size in (first, second))
        if first == second:
            return True
        for one, other in ((first, second), (second, first)):
            if one.op == "var" and one.symbol.name == _OPEN:
                self.found = {symbol: other if size == one else size for symbol, size in self.found.items()}
                self.found[one.symbol] = other
                return True
        same = tidy(substitute(first, self.fixed)) == tidy(substitute(second, self.fixed))
        self.needed_data |= same
        return same

    def describe(self, node: Node) -> str:
        if node.op in SETS:
            return "a set"
        rows_by_columns = r" \times ".join(latex(substitute(size, self.found)) for size in node.shape)
        return f"a ${rows_by_columns}$ matrix" if node.shape else "a number"

    def mismatch(self, doing: str, *nodes: Node) -> Unreadable:
        hint = "Look for a missing transpose, subscript or identity matrix."
        if any(node.op in ("argmax", "argmin") for node in nodes):
            hint = "The optimisers form a set. State what it equals, and calculate with that."
        return Unreadable("shape", f"Cannot {doing} {' and '.join(map(self.describe, nodes))}.", hint=hint)

    def scalar(self, node: Node, doing: str = "use in place of a number") -> Node:
        if node.op in SETS or (node.shape and not self._single(node)):
            raise self.mismatch(doing, node)
        return make("entry", node, *[ONE] * (1 if node.shape[1] == ONE else 2)) if node.shape else node

    def _single(self, node: Node) -> bool:
        single = all(tidy(substitute(size, self.fixed)) == ONE for size in node.shape)
        self.needed_data |= single
        return single

    def matrix(self, node: Node, doing: str) -> Node:
        if node.op in SETS:
            raise self.mismatch(doing, node)
        return node if node.shape else Node("matrix", (node,), shape=(ONE, ONE))

    def square(self, node: Node, doing: str) -> Node:
        node = self.matrix(node, doing)
        if not self.same_size(*node.shape):
            raise self.mismatch(doing, node)
        return node

    def alike(self, nodes: Sequence[Node], doing: str) -> list[Node]:
        """The nodes in one shape; a `0` takes that of the others."""
        if any(node.op in SETS for node in nodes):
            raise self.mismatch(doing, *nodes[:2])
        shaped = [node for node in nodes if node.shape]
        plain = [node for node in nodes if not node.shape and node != ZERO]
        if shaped and plain and not all(map(self._single, shaped)):
            raise self.mismatch(doing, *sorted((shaped[0], plain[0]), key=nodes.index))
        if plain or not shaped:
            return [self.scalar(node) for node in nodes]
        for other in shaped[1:]:
            if not all(map(self.same_size, shaped[0].shape, other.shape)):
                raise self.mismatch(doing, shaped[0], other)
        return [node if node.shape else Node("zeros", shape=shaped[0].shape) for node in nodes]

    def add(self, terms: Sequence[Node]) -> Node:
        if len(terms) > 1 and terms[-1].op in ("kernel", "span"):
            offset, _ = self.alike([self.add(terms[:-1]), Node("zeros", shape=terms[-1].shape)], "add")
            return make("shift", offset, terms[-1])
        return make("add", *self.alike(terms, "add")) if len(terms) > 1 else terms[0]

    def multiply(self, factors: Sequence[Node]) -> Node:
        """Matrices multiply in order. A run from a row to a column is a number, which may stand anywhere."""
        if len(factors) == 1:
            return factors[0]
        scalars: list[Node] = []
        pending: list[Node] = []
        for factor in factors:
            if factor.op in SETS:
                raise self.mismatch("multiply", *factors[:2])
            is_row = factor.shape[:1] == (ONE,)  # an outer product waits, in case its row becomes part of a number
            if factor.shape and pending and not is_row and self.same_size(pending[-1].shape[1], factor.shape[0]):
                factor = make("matmul", pending.pop(), factor)
            (pending if factor.shape else scalars).append(factor)
        product = pending[:1]
        for factor in pending[1:]:
            if not self.same_size(product[0].shape[1], factor.shape[0]):
                raise self.mismatch("multiply", product[0], factor)
            product = [make("matmul", product[0], factor)]
        return make("mul", *scalars, *product) if len(scalars + product) > 1 else (scalars + product)[0]

    def divide(self, top: Node, bottom: Node) -> Node:
        if top.op in SETS:
            raise self.mismatch("divide", top, bottom)
        return make("div", top, self.scalar(bottom, "divide by"))

    def power(self, base: Node, exponent: Node) -> Node:
        exponent = self.scalar(exponent, "raise to the power of")
        if not base.shape:
            return make("pow", self.scalar(base, "take a power of"), exponent)
        base, count = self.square(base, "take a power of"), tidy(exponent)
        if count.op != "num" or count.value.denominator != 1 or abs(count.value) > MAX_MATRIX_POWER:
            raise Unreadable("unsupported", f"A matrix's power must be a whole number up to {MAX_MATRIX_POWER}.")
        if count == ZERO:
            return Node("identity", shape=base.shape)
        return self.multiply([make("inverse", base) if count.value < 0 else base] * abs(int(count.value)))

    def transpose(self, node: Node) -> Node:
        return make("transpose", self.matrix(node, "transpose")) if node.shape else self.scalar(node, "transpose")
