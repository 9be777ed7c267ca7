r"""`\plug`: an expression with its sums written out and each datum in its place. Nothing is calculated."""

from collections.abc import Sequence
from functools import lru_cache

from ..tree import ONE, ZERO, Node, make, num, substitute

MAX_TERMS = 50


@lru_cache(maxsize=4096)
def plugged(node: Node) -> Node:
    """The node with each short sum, product and family written out, and each entry of explicit data looked up.

    >>> from stepcheck.checks.tree import TWO, Symbol, var
    >>> k = var(Symbol("k"))
    >>> data = Node("matrix", (num(5), num(7)), shape=(TWO, ONE))
    >>> plugged(make("sum", k, make("entry", data, k), ONE, TWO))
    add(5, 7)
    """
    if node.op in ("sum", "prod", "tabulate") and (written_out := _written_out(node)):
        return written_out
    node = node.map(plugged)
    if node.op != "entry":
        return node
    data, *indices = node.args
    return _entry(data, indices) or node


def _written_out(node: Node) -> Node | None:
    """Term by term, if its limits are numbers and not too far apart."""
    index, body, low, high = node.args
    if low.op != "num" or high.op != "num" or high.value - low.value >= MAX_TERMS:
        return None
    steps = range(int(low.value), int(high.value) + 1)
    terms = [plugged(substitute(body, {index.symbol: num(step)})) for step in steps]
    if node.op == "sum":
        return _joined("add", terms, empty=ZERO)
    if node.op == "prod":
        return _joined("mul", terms, empty=ONE)
    return node if body.shape else Node("matrix", tuple(terms), shape=node.shape)


def _joined(op: str, terms: Sequence[Node], empty: Node) -> Node:
    if len(terms) > 1:
        return make(op, *terms)
    return terms[0] if terms else empty


def _entry(data: Node, indices: Sequence[Node]) -> Node | None:
    """An entry of explicit data, which may carry a unit or be one value for a whole family."""
    if not data.shape:
        return data
    if data.op == "ones":
        return ONE
    if data.op == "mul":
        factors = [_entry(factor, indices) for factor in data.args if factor.op != "ones"]
        known = [factor for factor in factors if factor]
        return _joined("mul", known, empty=ONE) if known == factors else None
    if data.op != "matrix" or any(index.op != "num" for index in indices):
        return None
    row, column, *_ = (int(index.value) for index in (*indices, ONE))
    rows, columns = (int(size.value) for size in data.shape)
    if not (1 <= row <= rows and 1 <= column <= columns):
        return None
    return data.args[(row - 1) * columns + column - 1]
