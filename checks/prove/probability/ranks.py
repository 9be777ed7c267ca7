"""Order statistics: the least, the greatest or the kth smallest of a family."""

from collections.abc import Iterator
from typing import NamedTuple

from ...tree import BINDERS, ONE, TRUE, Node, Symbol, call, make, num
from ..kernel.build import add, at, between, div, eq, le, lt, mul, power, sub, whole
from ..kernel.defined import require_defined
from ..kernel.goal import Goal
from ..kernel.normal_form import Poly
from ..kernel.rules import NoProof
from ..sums.extremes import limits_of
from .laws import Distribution
from .one_variable import grows_polynomially
from .space import INDEX, VALUE, IndexRange, Space, mean_of


def _extreme(goal: Goal, op: str, column: Node) -> Node:
    k = goal.fresh(INDEX, column)
    return make(op, k, make("entry", column, k), between(ONE, k, column.shape[0]))


def of_ranked(goal: Goal, node: Node) -> Node | Poly:
    """Numbers are sorted. The first and the last of anything else are the minimum and the maximum."""
    column, rank = node.args
    size, _ = column.shape
    goal.require(whole(rank), between(ONE, rank, size))
    place = goal.poly(rank).constant
    if not column.free and size.op == "num" and place is not None:
        values = [goal.poly(make("entry", column, num(k + 1))).constant for k in range(int(size.value))]
        if None not in values:
            return Poly.number(sorted(value or 0 for value in values)[int(place) - 1])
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

    def joint_density(self, later: "OrderStatistic", u: Node, v: Node) -> Node:
        """Of this and one of a higher rank, at u < v: the others are below both, between them, or above both."""
        law, j, n = self
        first, second = (make("cumulative", law, point) for point in (u, v))
        groups = ((first, sub(j, 1)), (sub(second, first), sub(later.k, add(j, 1))), (sub(1, second), sub(n, later.k)))
        chances = (div(power(chance, count), call("factorial", count)) for chance, count in groups)
        return mul(call("factorial", n), *chances, make("density", law, u), make("density", law, v))

    def chance(self, below: Node, index: Node) -> Node:
        """The chance that at least k of them do what each does with the chance `below`."""
        _, k, n = self
        exactly = mul(call("binom", n, index), power(below, index), power(sub(1, below), sub(n, index)))
        return make("sum", index, exactly, k, n)


def ordered_pair(node: Node, space: Space) -> list[tuple[Node, OrderStatistic]] | None:
    """The two order statistics of one continuous sample through which alone the node is random, the lower first."""
    parts = [part for part in dict.fromkeys(node.walk()) if part.op in ("ranked", "min", "max")]
    if len(parts) != 2 or len(space.letters(node)) != 1 or any(not part.free <= node.free for part in parts):
        return None
    if space.is_random(space.swap(space.swap(node, parts[0], ONE), parts[1], ONE)):
        return None
    pair = [(part, statistic) for part in parts if (statistic := OrderStatistic.of(part, space))]
    if len(pair) != 2:
        return None
    (_, first), (_, second) = pair
    if first.n != second.n or not Distribution(first.law).has_density(space.goal):
        return None
    if space.goal.plainly(le(first.k, second.k)):
        return pair
    return pair[::-1] if space.goal.plainly(le(second.k, first.k)) else None


def by_joint_density(goal: Goal, node: Node) -> Node | None:
    """The mean of a function of two order statistics, as a double integral."""
    (body,) = node.args
    space = Space.of(goal, node)
    if body.shape or not (pair := ordered_pair(body, space)):
        return None
    (lower, first), (upper, second) = pair
    distribution, u, v = Distribution(first.law), space.fresh(VALUE), space.fresh(VALUE)
    function = space.swap(space.swap(body, lower, u), upper, v)
    if not (
        distribution.row.has_all_moments and grows_polynomially(function, lambda p: bool(p.free & (u.free | v.free)))
    ):
        return None
    inner = make("integral", u, mul(function, first.joint_density(second, u, v)), distribution.low, v)
    apart = make("integral", v, inner, distribution.low, distribution.high)
    goal.note("moments", "The mean of {} is an integral against the joint density of two order statistics.", body)
    return make("cases", apart, lt(first.k, second.k), mean_of(space.swap(body, upper, lower)), TRUE)


def by_spacings(goal: Goal, node: Node) -> Node | None:
    """An average in which a sample of n exponential variables enters only through its order statistics.

    By Rényi's representation, these have the joint law of the sums of X_j / (n - j + 1) for j from 1 to k.
    """
    if not any(part.op in ("ranked", "min", "max") for part in node.walk()):
        return None
    space = Space.of(goal, node)
    families = [space.laws[letter] for letter in frozenset[Symbol]().union(*map(space.letters, node.args))]
    if len(families) != 1 or families[0].law.data != "exponential":
        return None
    sample = families[0].variable

    def represented(part: Node) -> Node:
        if not space.is_random(part):
            return part
        statistic = OrderStatistic.of(part, space)
        if statistic and statistic.n == sample.shape[0]:
            j = space.fresh()
            return make("sum", j, div(make("entry", sample, j), add(sub(statistic.n, j), 1)), ONE, statistic.k)
        if part.op == "var" or part.op in BINDERS:
            raise NoProof("the sample enters in another way")
        return part.map(represented)

    goal.note("moments", "The gaps between ordered exponential variables are independent and exponential (Rényi).")
    return node.map(represented)


def follows_by_spacings(goal: Goal, claim: Node) -> bool:
    return (represented := by_spacings(goal, claim)) is not None and goal.holds(represented)
