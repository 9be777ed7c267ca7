"""Order statistics: the least, the greatest or the kth smallest of a family."""

from collections.abc import Iterator
from typing import NamedTuple

from ...tree import ONE, Node, call, make
from ..kernel.build import at, between, div, eq, mul, power, sub, whole
from ..kernel.defined import require_defined
from ..kernel.goal import Goal
from ..kernel.normal_form import Poly
from ..sums.extremes import limits_of
from .space import INDEX, IndexRange, Space


def _extreme(goal: Goal, op: str, column: Node) -> Node:
    k = goal.fresh(INDEX, column)
    return make(op, k, make("entry", column, k), between(ONE, k, column.shape[0]))


def of_ranked(goal: Goal, node: Node) -> Node | Poly:
    """The first and the last are the minimum and the maximum."""
    column, rank = node.args
    size, _ = column.shape
    goal.require(whole(rank), between(ONE, rank, size))
    for op, end in (("min", ONE), ("max", size)):
        if goal.plainly(eq(rank, end)):
            return _extreme(goal, op, column)
    require_defined(goal, column)
    return goal.atom(make("ranked", column, goal.normal(rank)))


def between_the_extremes(goal: Goal, node: Node) -> Iterator[Node]:
    column, _ = node.args
    yield between(_extreme(goal, "min", column), node, _extreme(goal, "max", column))


class OrderStatistic(NamedTuple):
    """The kth smallest of n independent variables with one law."""

    law: Node
    k: Node
    n: Node

    @staticmethod
    def of(quantity: Node, space: Space) -> "OrderStatistic | None":
        if quantity.op == "ranked":
            column, k = quantity.args
            n, _ = column.shape
            index = space.fresh()
            member = make("entry", column, index)
        elif quantity.op in ("min", "max") and (limits := limits_of(quantity)) and limits[0] == ONE:
            _, n = limits
            k = ONE if quantity.op == "min" else n
            index = space.fresh()
            member, _ = at(quantity, index)
        else:
            return None
        if not space.is_draw(member) or member.args[1:] != (index,) or index.symbol in space.law(member).free:
            return None
        if not space.is_fixed_range(k, n):
            return None
        space.goal.require(whole(k), whole(n), between(ONE, k, n))
        space.within(IndexRange(index, ONE, n)).require_defined(member)
        return OrderStatistic(space.law(member), k, n)

    def density(self, y: Node) -> Node:
        """For a continuous law: one of them is at y, k - 1 are below it, and the rest above."""
        law, k, n = self
        below = make("cumulative", law, y)
        orders = div(call("factorial", n), mul(call("factorial", sub(k, 1)), call("factorial", sub(n, k))))
        return mul(orders, power(below, sub(k, 1)), power(sub(1, below), sub(n, k)), make("density", law, y))

    def chance(self, below: Node, index: Node) -> Node:
        """The chance that at least k of them do what each does with the chance `below`."""
        _, k, n = self
        exactly = mul(call("binom", n, index), power(below, index), power(sub(1, below), sub(n, index)))
        return make("sum", index, exactly, k, n)
