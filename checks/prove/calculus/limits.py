"""Limits, read off expansions with a remainder."""

from functools import partial

from ...tree import INFINITY, Node, make, substitute
from ..build import MINUS_INFINITY, eq, is_infinite
from ..goal import Goal
from ..rules import NoProof, method, rule
from .asymptotics import Approach
from .derivative import continuity
from .expansion import Expansion, Imprecise
from .scale import X, rate_of, trend
from .slopes import require_continuous
from .spans import Span

# Terms kept of each Taylor series, in the order tried. Textbook limits cancel to fifth order at most.
ORDERS = (2, 4, 7)


def one_sided(goal: Goal, body: Node, x: Node, point: Node, side: int) -> Node:
    """The limit, which may be infinite, as x tends to the point from above (side 1) or below (-1)."""
    for order in ORDERS:
        try:
            return _value(Approach(goal, x, point, side, order)(body))
        except Imprecise:
            continue
    raise NoProof("the expansion cancels too far")


def _value(expansion: Expansion) -> Node:
    if any(trend(expansion.goal, rate) == 1 for rate, _ in expansion.terms):
        direction = expansion.goal.attempt(expansion.sign)
        if direction and trend(expansion.goal, expansion.leading()[0]) == 1:
            return INFINITY if direction > 0 else MINUS_INFINITY
    large, constant, _ = expansion.parts()
    if large:
        raise NoProof("the sign of the leading term is not known")
    return constant.node


def toward(goal: Goal, body: Node, x: Node, span: Span, side: int) -> Node:
    """The limit at the lower end (side 1) or the upper end (-1) of an interval inside which the body is defined."""
    end = span.low if side > 0 else span.high
    return (None if is_infinite(end) else goal.attempt(_continued, goal, body, x, span, side)) or one_sided(
        goal, body, x, end, side
    )


def is_integrable(goal: Goal, body: Node, x: Node, span: Span, side: int) -> bool:
    """Whether the body is absolutely integrable, or summable, towards one end: by comparison with 1/(X ln^2 X)."""
    end = span.low if side > 0 else span.high
    if not is_infinite(end) and goal.attempt(_continued, goal, body, x, span, side):
        return True
    margin = X ** (1 if is_infinite(end) else -1) * rate_of(1) ** 2
    for order in ORDERS[:2]:
        expansion = goal.attempt(Approach(goal, x, end, side, order), body)
        if expansion and all(trend(goal, rate * margin) in (-1, 0) for rate in expansion.size):
            return True
    return False


def _continued(goal: Goal, body: Node, x: Node, span: Span, side: int) -> Node:
    """The value at a finite end, up to which the body is continuous."""
    result = goal.normal(substitute(body, {x.symbol: span.low if side > 0 else span.high}))
    require_continuous(goal.assuming(Span(span.low, span.high, side > 0, side < 0).contains(x)), body, x)
    return result


def extended(goal: Goal, node: Node) -> Node:
    """The value of a `limit` node, which may be infinite."""
    x, body, point = goal.bind(node).args
    if is_infinite(point):
        value = one_sided(goal, body, x, point, -1 if point == INFINITY else 1)
    elif x.symbol.integer:
        raise NoProof("whole numbers do not approach a finite point")
    else:
        value, *others = (one_sided(goal, body, x, point, side) for side in _SIDES[str(node.data or "")])
        for other in others:
            if other != value and (is_infinite(value) or is_infinite(other) or not goal.holds(eq(value, other))):
                raise NoProof("the two sides differ")
    goal.note("calculus", "An expansion with a bounded remainder shows that {} is {}.", node, value)
    return value


_SIDES = {"+": (1,), "-": (-1,), "": (1, -1)}


@rule("limit")
def finite_limit(goal: Goal, node: Node) -> Node | None:
    value = None if node.shape else goal.remember(("limit", node), lambda: extended(goal, node))
    return None if value is None or is_infinite(value) else value


@rule("limit", cost=75)
def by_continuity(goal: Goal, node: Node) -> Node | None:
    x, body, point = goal.bind(node).args
    if is_infinite(point) or x.symbol.integer:
        return None
    goal.require(eq(point, point), *(substitute(c, {x.symbol: point}) for c in continuity(body, x)))
    goal.note("calculus", "{} is continuous at the point.", body)
    return substitute(body, {x.symbol: point})


@rule("limit", cost=80)
def of_partial_sums(goal: Goal, node: Node) -> Node | None:
    """Series and improper integrals are, by definition, such limits."""
    x, body, point = node.args
    if body.op not in ("sum", "prod", "integral") or point != INFINITY or body.args[3] != x:
        return None
    whole = make(body.op, *body.args[:3], INFINITY)
    return whole if x.symbol not in whole.free and (x.symbol.integer or body.op == "integral") else None


@method("eq", cost=5)
def infinite_limit(goal: Goal, claim: Node) -> bool:
    if not any(side.op == "limit" and not side.shape for side in claim.args):
        return False
    a, b = (
        goal.remember(("limit", side), partial(extended, goal, side)) if side.op == "limit" else side
        for side in claim.args
    )
    return is_infinite(a) and a == b
