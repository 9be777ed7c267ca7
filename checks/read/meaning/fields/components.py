"""Vectors whose length is a number, component by component."""

from collections.abc import Iterable

from ....tree import ONE, Node, make, num

SPACE = (num(3), ONE)
# For each component of a cross product, the places of the two factors of its positive term.
CYCLIC = ((1, 2), (2, 0), (0, 1))


def column(entries: Iterable[Node]) -> Node:
    parts = tuple(entries)
    return Node("matrix", parts, shape=(num(len(parts)), ONE))


def length_of(vector: Node) -> int:
    """The number of its components; 0 for a number, a matrix, or a vector whose size is a letter."""
    match vector.shape:
        case (Node("num") as rows, columns) if columns == ONE:
            return int(rows.value)
    return 0


def components(vector: Node) -> list[Node]:
    """Its components, which are all defined just where it is."""
    return [_component(vector, place) for place in range(length_of(vector))]


def _component(node: Node, place: int) -> Node:
    if not node.shape:
        return node
    if node.op == "matrix":
        return node.args[place]
    if node.op in ("add", "neg", "mul", "div"):
        return make(node.op, *(_component(part, place) for part in node.args))
    return make("entry", node, num(place + 1))


def difference(first: Node, second: Node) -> Node:
    return make("add", first, make("neg", second))


def cross_product(left: Node, right: Node) -> Node:
    """The right-handed cross product of two vectors in space."""
    a, b = components(left), components(right)
    return column(difference(make("mul", a[i], b[j]), make("mul", a[j], b[i])) for i, j in CYCLIC)
