"""Matching a pattern against a tree. A match only proposes values: whoever uses them proves what is claimed."""

from collections.abc import Iterator

from ...tree import BINDERS, Node, Symbol
from .build import rebind

Values = dict[Symbol, Node]


def match(pattern: Node, node: Node, letters: frozenset[Symbol], values: Values) -> Values | None:
    """The values, extended so that the pattern with them written for its letters is the node."""
    if len(pattern.shape) != len(node.shape):
        return None
    if pattern.op == "var" and pattern.symbol in letters:
        if values.get(pattern.symbol, node) != node:
            return None
        pairs, values = list(zip(pattern.shape, node.shape)), values | {pattern.symbol: node}
    elif (pattern.op, pattern.data, len(pattern.args)) != (node.op, node.data, len(node.args)):
        return None
    elif pattern.op in BINDERS:
        return _match_binder(pattern, node, letters, values)
    else:
        pairs = list(zip(pattern.args + pattern.shape, node.args + node.shape))
    return _match_all(pairs, letters, values)


def _match_all(pairs: list[tuple[Node, Node]], letters: frozenset[Symbol], values: Values) -> Values | None:
    for pattern, node in pairs:
        if (extended := match(pattern, node, letters, values)) is None:
            return None
        values = extended
    return values


def _match_binder(pattern: Node, node: Node, letters: frozenset[Symbol], values: Values) -> Values | None:
    common = Symbol("bound", -pattern.size)
    a, b = (rebind(binder, Node("var", data=common, shape=binder.args[0].shape)) for binder in (pattern, node))
    found = _match_all(list(zip(a.args, b.args)), letters, values)
    return None if found is None or any(common in value.free for value in found.values()) else found


def subterms(node: Node) -> Iterator[Node]:
    """The parts that mean something by themselves, as they hold no letter that is bound around them."""
    yield node
    for arg in node.args:
        bound = node.args[0].symbol if node.op in BINDERS else None
        yield from (part for part in subterms(arg) if bound not in part.free)
