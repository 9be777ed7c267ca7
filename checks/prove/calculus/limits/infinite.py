"""Limits of sums and integrals whose range grows, and claims that a limit, an integral or a series is infinite."""

from ....tree import INFINITY, ONE, ZERO, Node, make, substitute
from ...kernel.build import MINUS_INFINITY, at, between, eq, is_infinite, le, mul, replace, sub, whole
from ...kernel.goal import Goal
from ...kernel.rules import NoProof
from ..derivatives.differentiability import real, require_continuous
from ..intervals import Span, below
from .asymptotics import Approach
from .growth_rates import X, rate_of, trend
from .limits import ORDERS, extended, is_integrable


def _completed(node: Node) -> Node | None:
    """The series or improper integral that a limit is by definition."""
    x, body, point = node.args
    if body.op not in ("sum", "prod", "integral") or point != INFINITY or body.args[3] != x:
        return None
    complete = make(body.op, *body.args[:3], INFINITY)
    return complete if x.symbol not in complete.free and (x.symbol.is_whole or body.op == "integral") else None


def of_partial_sums(goal: Goal, node: Node) -> Node | None:
    return _completed(node)


def of_riemann_sums(goal: Goal, node: Node) -> Node | None:
    """The mean of a continuous function at k/n, for k from 0 or 1 to n - 1 or n, tends to its integral."""
    n, body, point = goal.bind(node).args
    sums = [part for part in body.walk() if part.op == "sum"]
    if point != INFINITY or not n.symbol.is_whole or len(sums) != 1:
        return None
    large = goal.assuming(le(2, n))
    k, term, low, high = large.bind(sums[0]).args
    weight = replace(body, sums[0], ONE)
    if low not in (ZERO, ONE) or large.poly(sub(n, high)).constant not in (0, 1):
        return None
    t = real(large, k, body)
    closed = large.assuming(between(ZERO, t, ONE))
    function = closed.normal(mul(n, weight, substitute(term, {k.symbol: mul(n, t)})))
    if n.symbol in function.free or not large.plainly(eq(body, mul(weight, sums[0]))):
        return None
    require_continuous(closed, function, t)
    goal.note("calculus", "These are Riemann sums of {}.", function)
    return make("integral", t, function, ZERO, ONE)


def infinite_values(goal: Goal, claim: Node) -> bool:
    if not any(map(is_infinite, claim.args)) and any(side.op != "limit" for side in claim.args):
        return False
    a, b = (_infinity(goal, side) for side in claim.args)
    return is_infinite(a) and a == b


def _infinity(goal: Goal, node: Node) -> Node:
    if node.shape or node.op not in ("limit", "sum", "integral"):
        return node
    if node.op == "limit":
        return goal.attempt(extended, goal, node) or _infinity(goal, _completed(node) or ZERO)
    x, (low, high) = goal.fresh(node.args[0], node), node.args[2:]
    (body,), span = at(node, x), Span(low, high, node.op == "sum")
    if not below(goal, low, high) or (node.op == "sum" and (high != INFINITY or not goal.holds(whole(low)))):
        return node
    inner = goal.assuming(span.contains(x))
    inner.poly(body)
    if node.op == "integral":
        require_continuous(inner, body, x)
    sides = (-1,) if node.op == "sum" else (1, -1)
    directions = {
        _divergence(goal, body, x, span, side) for side in sides if not is_integrable(goal, body, x, span, side)
    }
    goal.note("calculus", "By comparison with the harmonic series or its integral, {} diverges.", node)
    return INFINITY if directions == {1} else MINUS_INFINITY if directions == {-1} else node


def _divergence(goal: Goal, body: Node, x: Node, span: Span, side: int) -> int:
    """The sign of a body that, towards one end, is at least as large as 1/(X ln X)."""
    end = span.low if side > 0 else span.high
    expansion = Approach(goal, x, end, side, ORDERS[1])(body)
    margin = X ** (1 if is_infinite(end) else -1) * rate_of(1)
    if trend(goal, expansion.leading()[0] * margin) not in (0, 1):
        raise NoProof("it may converge")
    return expansion.sign()
