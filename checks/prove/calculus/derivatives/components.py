"""Naming the components of vectors and matrices by indices that capture nothing."""

from ....core.sorts import Sort
from ....tree import ONE, ZERO, Node, Symbol, fresh, make, substitute, var
from .constructors import is_zero, mul


def symbols_in(*nodes: Node) -> frozenset[Symbol]:
    """Every letter that occurs, free or bound."""
    parts = (part for node in nodes for part in node.walk())
    return frozenset(part.data for part in parts if isinstance(part.data, Symbol))


def index_count(node: Node) -> int:
    """How many indices name a component."""
    if not node.shape:
        return 0
    _, columns = node.shape
    return 1 if columns == ONE else 2


def new_indices(count: int, taken: frozenset[Symbol]) -> list[Node]:
    return [fresh(var(Symbol(name, sort=Sort.WHOLE)), taken) for name in "rs"[:count]]


def over_indices(op: str, indices: list[Node], body: Node, shape: tuple[Node, ...]) -> Node:
    """The body under one binder for each index, which runs from 1 to its size. The first index is outermost."""
    for k, size in reversed(list(zip(indices, shape))):
        body = make(op, k, body, ONE, size)
    return body


def unit(shape: tuple[Node, ...], position: tuple[Node, ...], taken: frozenset[Symbol]) -> Node:
    """The number, vector or matrix that is 1 at the position and 0 elsewhere."""
    indices = new_indices(len(position), taken)
    deltas = (make("delta", i, k) for i, k in zip(indices, position))
    return over_indices("tabulate", indices, mul(*deltas), shape)


def entry(matrix: Node, *indices: Node) -> Node:
    """A component, read off at once from a zero or a table. With no index it is the number itself."""
    if is_zero(matrix):
        return ZERO
    if not indices:
        return matrix
    if matrix.op == "tabulate" and len(indices) == index_count(matrix):
        k, body, _, _ = matrix.args
        first, *others = indices
        return entry(substitute(body, {k.symbol: first}), *others)
    return make("entry", matrix, *indices)
