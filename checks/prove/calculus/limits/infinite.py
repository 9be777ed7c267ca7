"""Limits of sums and integrals whose range grows, and claims that a limit, an integral or a series is infinite."""

from ....tree import INFINITY, ONE, ZERO, Node, make, substitute
from ...kernel.build import MINUS_INFINITY, at, between, eq, is_infinite, le, mul, replace, sub, whole
from ...kernel.goal import Goal
from ...kernel.rules import NoProof
from ..derivatives.differentiability import require_continuous
from ..expressions import fresh_real
from ..intervals import BOTH_SIDES, FROM_BELOW, Interval, below
from .asymptotics import Approach
from .growth_rates import LOG_X, trend
from .limits import extended_limit, harmonic_rate, is_integrable


def of_partial_sums(goal: Goal, node: Node) -> Node | None:
    """The series, infinite product or improper integral that a limit is by definition."""
    n, body, point = node.args
    if body.op not in ("sum", "prod", "integral") or point != INFINITY:
        return None
    k, term, low, high = body.args
    if high != n or not (n.symbol.is_whole or body.op == "integral"):
        return None
    complete = make(body.op, k, term, low, INFINITY)
    return None if n.symbol in complete.free else complete


def of_riemann_sums(goal: Goal, node: Node) -> Node | None:
    """The mean of a continuous function at k/n, for k from 0 or 1 to n - 1 or n, tends to its integral."""
    n, body, point = goal.bind(node).args
    sums = [part for part in body.walk() if part.op == "sum"]
    if point != INFINITY or not n.symbol.is_whole or len(sums) != 1:
        return None
    (total,) = sums
    large_n = goal.assuming(le(2, n))
    k, term, low, high = large_n.bind(total).args
    if low not in (ZERO, ONE) or large_n.poly(sub(n, high)).constant not in (0, 1):
        return None
    weight = replace(body, total, ONE)
    t = fresh_real(large_n, k, body)
    on_unit_interval = large_n.assuming(between(ZERO, t, ONE))
    function = on_unit_interval.normal(mul(n, weight, substitute(term, {k.symbol: mul(n, t)})))
    if n.symbol in function.free or not large_n.plainly(eq(body, mul(weight, total))):
        return None
    require_continuous(on_unit_interval, function, t)
    goal.note("calculus", "These are Riemann sums of {}.", function)
    return make("integral", t, function, ZERO, ONE)


def infinite_values(goal: Goal, claim: Node) -> bool:
    """An equation whose sides are the same infinity."""
    sides = claim.args
    if not any(map(is_infinite, sides)) and any(side.op != "limit" for side in sides):
        return False
    left, right = (_extended_value(goal, side) for side in sides)
    return is_infinite(left) and left == right


def _extended_value(goal: Goal, node: Node) -> Node:
    """Plus or minus infinity, if the term is shown to be that; else some other tree."""
    if node.shape or node.op not in ("limit", "sum", "integral"):
        return node
    if node.op != "limit":
        return _divergent_value(goal, node) or node
    if value := goal.attempt(extended_limit, goal, node):
        return value
    complete = of_partial_sums(goal, node)
    return _extended_value(goal, complete) if complete else node


def _divergent_value(goal: Goal, node: Node) -> Node | None:
    """The infinity to which a series or an integral diverges, at one end or with one sign at both."""
    variable, _, low, high = node.args
    is_series = node.op == "sum"
    if not below(goal, low, high):
        return None
    if is_series and (high != INFINITY or not goal.holds(whole(low))):
        return None
    x = goal.fresh(variable, node)
    (body,) = at(node, x)
    interval = Interval(low, high, has_low=is_series)
    inner = goal.assuming(interval.contains(x))
    inner.poly(body)
    if not is_series:
        require_continuous(inner, body, x)
    directions = set()
    for side in (FROM_BELOW,) if is_series else BOTH_SIDES:
        if not is_integrable(goal, body, x, interval, side):
            directions.add(_sign_of_divergence(goal, body, x, interval.end(side), side))
    if len(directions) != 1:
        return None
    goal.note("calculus", "By comparison with the harmonic series or its integral, {} diverges.", node)
    return INFINITY if directions == {1} else MINUS_INFINITY


def _sign_of_divergence(goal: Goal, body: Node, x: Node, end: Node, side: int) -> int:
    """The sign of a body that, towards one end, is at least as large as 1/(X ln X)."""
    expansion = Approach(goal, x, end, side, order=4)(body)
    divergent = harmonic_rate(end) / LOG_X
    if trend(goal, expansion.leading().rate / divergent) not in (0, 1):
        raise NoProof("it may converge")
    return expansion.sign()
