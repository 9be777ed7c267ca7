"""Arithmetic that checks shapes, and finds the size of each `I` and `\\mathbf{1}` from its neighbours."""

from collections.abc import Mapping, Sequence
from functools import reduce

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
        """An unknown size, for `same_size` to fill in."""
        self.opened += 1
        return var(Symbol(_OPEN, self.opened, Sort.WHOLE))

    def settled(self, node: Node) -> Node:
        """The node with every size filled in."""
        node = substitute(node, self.found)
        if any(symbol.name == _OPEN for symbol in node.free):
            raise Unreadable("shape", "Nothing here fixes the size of `I`, `1` or `0`.", hint="Write it, as in `I_n`.")
        return node

    def same_size(self, first: Node, second: Node) -> bool:
        """Whether two sizes are equal, if need be on the data, or once an unknown one is set to the other."""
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
        """The error "Cannot <doing> <these shapes>"."""
        hint = "Look for a missing transpose, subscript or identity matrix."
        if any(node.op in ("argmax", "argmin") for node in nodes):
            hint = "The optimisers form a set. State what it equals, and calculate with that."
        return Unreadable("shape", f"Cannot {doing} {' and '.join(map(self.describe, nodes))}.", hint=hint)

    def scalar(self, node: Node, doing: str = "use in place of a number") -> Node:
        """The node as a number, which a 1×1 matrix may be taken for."""
        if node.op in SETS or (node.shape and not self._is_one_by_one(node)):
            raise self.mismatch(doing, node)
        if not node.shape:
            return node
        _, columns = node.shape
        return make("entry", node, ONE) if columns == ONE else make("entry", node, ONE, ONE)

    def _is_one_by_one(self, node: Node) -> bool:
        single = all(tidy(substitute(size, self.fixed)) == ONE for size in node.shape)
        self.needed_data |= single
        return single

    def matrix(self, node: Node, doing: str) -> Node:
        """The node as a matrix, which a number may be taken for."""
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
        if shaped and plain and not all(map(self._is_one_by_one, shaped)):
            raise self.mismatch(doing, *sorted((shaped[0], plain[0]), key=nodes.index))
        if plain or not shaped:
            return [self.scalar(node) for node in nodes]
        for other in shaped[1:]:
            if not all(map(self.same_size, shaped[0].shape, other.shape)):
                raise self.mismatch(doing, shaped[0], other)
        return [node if node.shape else Node("zeros", shape=shaped[0].shape) for node in nodes]

    def add(self, terms: Sequence[Node]) -> Node:
        """The sum. A vector plus a subspace is that subspace shifted."""
        *others, last = terms
        if not others:
            return last
        if last.op in ("kernel", "span"):
            offset, _ = self.alike([self.add(others), Node("zeros", shape=last.shape)], "add")
            return make("shift", offset, last)
        return make("add", *self.alike(terms, "add"))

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
            if factor.shape and pending and not is_row and self._conform(pending[-1], factor):
                factor = make("matmul", pending.pop(), factor)
            (pending if factor.shape else scalars).append(factor)
        parts = [*scalars, reduce(self._matrix_product, pending)] if pending else scalars
        return make("mul", *parts) if len(parts) > 1 else parts[0]

    def _conform(self, left: Node, right: Node) -> bool:
        """Whether the left matrix has as many columns as the right one has rows."""
        (_, columns), (rows, _) = left.shape, right.shape
        return self.same_size(columns, rows)

    def _matrix_product(self, left: Node, right: Node) -> Node:
        if not self._conform(left, right):
            raise self.mismatch("multiply", left, right)
        return make("matmul", left, right)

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
