"""The rule for order statistics, and greatest and least terms written as such."""

from functools import cmp_to_key, lru_cache

from flint import arb

from ...tree import ONE, TWO, Node, make
from ..errors import Undefined, Unknown
from ..evaluate.compiler import Code, Rule, arguments
from ..evaluate.conditions import conjuncts
from ..evaluate.scope import Scope
from ..generate.targets import RANDOM_OPS
from ..numbers.matrices import entries_of
from ..numbers.reals import Value, ball, hull, integer, is_real, sign
from .marginals import Marginal, order_statistic


def in_order(values: list[Value]) -> list[Value]:
    """From the least to the greatest. Raises Unknown unless that order is certain."""

    def compared(a: Value, b: Value) -> int:
        return sign(a - b)

    return sorted(values, key=cmp_to_key(compared))


def _ranked(node: Node) -> Code:
    column, place = arguments(node)

    def run(scope: Scope) -> Value:
        members, k = entries_of(column(scope)), integer(place(scope), "a rank")
        if not 1 <= k <= len(members):
            raise Undefined("a rank that is out of range")
        if any(isinstance(member, Marginal) for member in members):
            if not all(isinstance(member, Marginal) for member in members):
                raise Unknown("an order statistic may have no density")
            return order_statistic(members, k)
        if all(map(is_real, members)) and arb in map(type, members):  # it rises with each member
            return hull(*(sorted(end(ball(member)) for member in members)[k - 1] for end in (arb.lower, arb.upper)))
        return in_order(members)[k - 1]

    return run


def _column(index: Node, body: Node, size: Node) -> Node:
    """The column of the body's values: a family itself, if they are its members."""
    match body:
        case Node("entry", (Node("var") as family, place)) if place == index and family.shape == (size, ONE):
            return family
    return make("tabulate", index, body, ONE, size)


@lru_cache(maxsize=1024)
def with_ranks(node: Node) -> Node:
    """With each maximum or minimum of finitely many terms as an order statistic, outside all averages."""
    if node.op in RANDOM_OPS:
        return node
    node = node.map(with_ranks)
    match node:
        case Node("call", pair, "min" | "max"):
            return make("ranked", Node("matrix", pair, shape=(TWO, ONE)), ONE if node.data == "min" else TWO)
        case Node("min" | "max", (index, body, extent)) if index.symbol.is_whole and not index.shape:
            match conjuncts(extent):
                case [Node("le", (low, a)), Node("le", (b, high))] if low == ONE and a == b == index:
                    if index.symbol not in high.free:
                        column = _column(index, body, high)
                        return make("ranked", column, ONE if node.op == "min" else high)
    return node


RULES: dict[str, Rule] = {"ranked": _ranked}
