"""Limits, read off expansions with a remainder."""

from collections.abc import Iterator

from ....tree import INFINITY, ONE, TRUE, ZERO, Node, make, substitute
from ...kernel.build import MINUS_INFINITY, eq, finite, is_infinite, lt, replace, sub
from ...kernel.goal import Goal
from ...kernel.rules import NoProof
from ...kernel.signs import signs
from ..derivatives.derivative import continuity
from ..derivatives.differentiability import require_continuous
from ..expressions import kind, parts_with, plainly_defined
from ..intervals import BOTH_SIDES, FROM_ABOVE, FROM_BELOW, Interval
from .asymptotics import Approach
from .expansion import IMPRECISE, Expansion
from .growth_rates import LOG_X, Rate, X, trend

# Terms kept of each Taylor series, in the order tried. Textbook limits cancel to seventh order at most.
ORDERS = (2, 4, 7, 10)
SIDES = {"+": (FROM_ABOVE,), "-": (FROM_BELOW,), "": BOTH_SIDES}


def one_sided(goal: Goal, body: Node, x: Node, point: Node, side: int) -> Node:
    """The limit, which may be infinite, as x tends to the point from one side."""
    for order in ORDERS:
        expand = Approach(goal, x, point, side, order)
        try:
            return _limit_of(expand(body))
        except NoProof as failure:
            if failure.args != (IMPRECISE,):
                raise
    raise NoProof("the expansion cancels too far")


def _limit_of(expansion: Expansion) -> Node:
    if expansion.may_grow:  # and then so does the leading term, whose coefficient is not 0
        return INFINITY if expansion.sign() > 0 else MINUS_INFINITY
    return expansion.parts().constant.node


def toward(goal: Goal, body: Node, x: Node, interval: Interval, side: int) -> Node:
    """The limit at one end of an interval inside which the body is defined."""
    value = goal.attempt(_value_at_end, goal, body, x, interval, side)
    return value or one_sided(goal, body, x, interval.end(side), side)


def is_integrable(goal: Goal, body: Node, x: Node, interval: Interval, side: int) -> bool:
    """Whether the body is absolutely integrable, or summable, towards one end: by comparison with 1/(X ln^2 X)."""
    if goal.attempt(_value_at_end, goal, body, x, interval, side) is not None:
        return True
    end = interval.end(side)
    integrable = harmonic_rate(end) / LOG_X**2
    for order in ORDERS[:2]:
        expansion = goal.attempt(Approach(goal, x, end, side, order), body)
        if expansion and all(trend(goal, rate / integrable) in (-1, 0) for rate in expansion.size):
            return True
    return False


def harmonic_rate(end: Node) -> Rate:
    """The rate of 1/x at infinity, or of one over the distance to a finite end. Its integral just diverges."""
    return X**-1 if is_infinite(end) else X


def _value_at_end(goal: Goal, body: Node, x: Node, interval: Interval, side: int) -> Node | None:
    """The value at an end that is finite, and up to which the body is continuous."""
    end = interval.end(side)
    if is_infinite(end):
        return None
    value = substitute(body, {x.symbol: end})
    if not plainly_defined(goal, value):
        return None
    with_end = Interval(interval.low, interval.high, has_low=side == FROM_ABOVE, has_high=side == FROM_BELOW)
    require_continuous(goal.assuming(with_end.contains(x)), body, x)
    return goal.normal(value)


def extended_limit(goal: Goal, node: Node) -> Node:
    """The value of a `limit` node, which may be infinite."""
    return goal.remember(("limit", node), lambda: _from_each_side(goal, node))


def _from_each_side(goal: Goal, node: Node) -> Node:
    x, body, point = goal.bind(node).args
    if is_infinite(point):
        value = one_sided(goal, body, x, point, FROM_BELOW if point == INFINITY else FROM_ABOVE)
    elif x.symbol.is_whole:
        raise NoProof("whole numbers do not approach a finite point")
    else:
        goal.poly(point)  # a body without x would never ask for it
        sides = SIDES[str(node.data or "")]
        value, *others = (one_sided(goal, body, x, point, side) for side in sides)
        goal.require(*(eq(value, other) for other in others if other != value))
    goal.note("calculus", "An expansion with a bounded remainder shows that {} is {}.", node, value)
    return value


def finite_limit(goal: Goal, node: Node) -> Node | None:
    if node.shape:
        return None
    value = extended_limit(goal, node)
    return None if is_infinite(value) else value


def by_continuity(goal: Goal, node: Node) -> Node | None:
    """The limit of a body, of any shape, that is continuous at the point."""
    x, body, point = goal.bind(node).args
    if is_infinite(point) or x.symbol.is_whole:
        return None
    at_point = {x.symbol: point}
    conditions = [substitute(condition, at_point) for condition in continuity(body, x)]
    goal.require(finite(point), *conditions)
    goal.note("calculus", "{} is continuous at the point.", body)
    return substitute(body, at_point)


def by_sign_of_rate(goal: Goal, node: Node) -> Node | None:
    """Where one letter decides whether an exponential grows or decays, each side of the critical value is a case."""
    x, body, _ = node.args
    undecided = []
    for letter, critical in dict.fromkeys(_critical_values(body, x)):
        is_parameter = letter.op in ("var", "entry") and not letter.shape and letter.free <= node.free
        if is_parameter and len(signs(goal, goal.poly(sub(letter, critical)))) > 1:
            undecided.append((letter, critical))
    if len(undecided) != 1:
        return None
    ((letter, critical),) = undecided
    above, below = lt(critical, letter), lt(letter, critical)
    if goal.is_random(letter) or above in goal.hypotheses or below in goal.hypotheses:
        return None
    return make("cases", node, above, node, below, replace(node, letter, critical), TRUE)


def _critical_values(body: Node, x: Node) -> Iterator[tuple[Node, Node]]:
    """What may set a rate of growth, each with the value at which there is none."""
    for term in parts_with(body, x):
        match kind(term), term.args:
            case "exp" | "tanh", _:
                yield from ((part, ZERO) for part in term.walk())
            case "pow", (base, exponent) if x.symbol in exponent.free:
                yield base, ONE
