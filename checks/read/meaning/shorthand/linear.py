"""A term as a linear combination of some of its parts."""

from collections.abc import Callable
from typing import NamedTuple

from ....tree import ONE, ZERO, Node, make, num


class Combination(NamedTuple):
    """The rest, plus each part times its coefficient."""

    rest: Node
    terms: list[tuple[Node, Node]]  # a coefficient and a part


def combination(node: Node, is_part: Callable[[Node], bool]) -> Combination | None:
    """The node as a linear combination of the parts, or None if it is not linear in them.

    >>> from stepcheck.checks.tree import TWO, Symbol, var
    >>> x = var(Symbol("x"))
    >>> combination(make("mul", TWO, make("add", x, ONE)), lambda part: part == x)
    Combination(rest=2, terms=[(2, x)])
    """
    if is_part(node):
        return Combination(ZERO, [(ONE, node)])
    holding = [at for at, arg in enumerate(node.args) if any(map(is_part, arg.walk()))]
    if not holding:
        return Combination(node, [])
    if node.op == "add":
        parts = [found for arg in node.args if (found := combination(arg, is_part))]
        if len(parts) < len(node.args):
            return None
        return Combination(total([part.rest for part in parts]), [term for part in parts for term in part.terms])
    is_scaled = (node.op in ("neg", "mul") and len(holding) == 1) or (node.op == "div" and holding == [0])
    if not is_scaled or not (inner := combination(node.args[holding[0]], is_part)):
        return None
    (at,) = holding

    def scaled(value: Node) -> Node:
        args = [*node.args[:at], value, *node.args[at + 1 :]]
        return product(args) if node.op == "mul" else make(node.op, *args)

    rest = ZERO if inner.rest == ZERO else scaled(inner.rest)
    return Combination(rest, [(scaled(coefficient), part) for coefficient, part in inner.terms])


def total(terms: list[Node]) -> Node:
    return _gathered("add", terms, ZERO)


def product(factors: list[Node]) -> Node:
    return _gathered("mul", factors, ONE)


def negative(node: Node) -> Node:
    if node.op == "num":
        return num(-node.value)
    return node.args[0] if node.op == "neg" else make("neg", node)


def difference(first: Node, second: Node) -> Node:
    return total([first, negative(second)])


def with_minus_signs(node: Node) -> Node:
    """With each (-1) t, as `tidy` leaves it, written -t."""
    node = node.map(with_minus_signs)
    return make("neg", product(list(node.args[1:]))) if node.op == "mul" and node.args[0] == num(-1) else node


def _gathered(op: str, nodes: list[Node], unit: Node) -> Node:
    kept = [node for node in nodes if node != unit] or [unit]
    return make(op, *kept) if len(kept) > 1 else kept[0]
