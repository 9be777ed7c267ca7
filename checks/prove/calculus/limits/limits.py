"""Limits, read off expansions with a remainder."""

from collections.abc import Iterator

from ....tree import INFINITY, ONE, TRUE, ZERO, Node, make, substitute
from ...kernel.build import MINUS_INFINITY, eq, finite, is_infinite, lt, replace, sub
from ...kernel.goal import Goal
from ...kernel.rules import NoProof
from ...kernel.signs import signs
from ..derivatives.derivative import continuity
from ..derivatives.differentiability import kind, moving, plainly_defined, require_continuous
from ..intervals import Span
from .asymptotics import Approach
from .expansion import IMPRECISE, Expansion
from .growth_rates import X, rate_of, trend

# Terms kept of each Taylor series, in the order tried. Textbook limits cancel to seventh order at most.
ORDERS = (2, 4, 7, 10)


def one_sided(goal: Goal, body: Node, x: Node, point: Node, side: int) -> Node:
    """The limit, which may be infinite, as x tends to the point from above (side 1) or below (-1)."""
    for order in ORDERS:
        try:
            return _value(Approach(goal, x, point, side, order)(body))
        except NoProof as failure:
            if failure.args != (IMPRECISE,):
                raise
    raise NoProof("the expansion cancels too far")


def _value(expansion: Expansion) -> Node:
    goal = expansion.goal
    if expansion.may_grow:
        direction = expansion.sign()
        if direction and trend(goal, expansion.leading()[0]) == 1:
            return INFINITY if direction > 0 else MINUS_INFINITY
    large, constant, _ = expansion.parts()
    if large:
        raise NoProof("the leading term is not known")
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
    if not is_infinite(end) and goal.attempt(_continued, goal, body, x, span, side) is not None:
        return True
    margin = X ** (1 if is_infinite(end) else -1) * rate_of(1) ** 2
    for order in ORDERS[:2]:
        expansion = goal.attempt(Approach(goal, x, end, side, order), body)
        if expansion and all(trend(goal, rate * margin) in (-1, 0) for rate in expansion.size):
            return True
    return False


def _continued(goal: Goal, body: Node, x: Node, span: Span, side: int) -> Node | None:
    """The value at a finite end, up to which the body is continuous."""
    value = substitute(body, {x.symbol: span.low if side > 0 else span.high})
    if not plainly_defined(goal, value):
        return None
    require_continuous(goal.assuming(Span(span.low, span.high, side > 0, side < 0).contains(x)), body, x)
    return goal.normal(value)


def extended(goal: Goal, node: Node) -> Node:
    """The value of a `limit` node, which may be infinite."""
    return goal.remember(("limit", node), lambda: _from_each_side(goal, node))


def _from_each_side(goal: Goal, node: Node) -> Node:
    x, body, point = goal.bind(node).args
    if is_infinite(point):
        value = one_sided(goal, body, x, point, -1 if point == INFINITY else 1)
    elif x.symbol.is_whole:
        raise NoProof("whole numbers do not approach a finite point")
    else:
        goal.poly(point)  # a body without x would never ask for it
        value, *others = (one_sided(goal, body, x, point, side) for side in _SIDES[str(node.data or "")])
        for other in others:
            if other != value and (is_infinite(value) or is_infinite(other) or not goal.holds(eq(value, other))):
                raise NoProof("the two sides differ")
    goal.note("calculus", "An expansion with a bounded remainder shows that {} is {}.", node, value)
    return value


_SIDES = {"+": (1,), "-": (-1,), "": (1, -1)}


def finite_limit(goal: Goal, node: Node) -> Node | None:
    value = None if node.shape else extended(goal, node)
    return None if value is None or is_infinite(value) else value


def by_continuity(goal: Goal, node: Node) -> Node | None:
    x, body, point = goal.bind(node).args
    if is_infinite(point) or x.symbol.is_whole:
        return None
    goal.require(finite(point), *(substitute(c, {x.symbol: point}) for c in continuity(body, x)))
    goal.note("calculus", "{} is continuous at the point.", body)
    return substitute(body, {x.symbol: point})


def by_sign_of_rate(goal: Goal, node: Node) -> Node | None:
    """Where one letter decides whether an exponential grows or decays, each side of the turning value is a case."""
    undecided = [
        (letter, turn)
        for letter, turn in dict.fromkeys(_turns(*node.args[:2]))
        if letter.op in ("var", "entry") and not letter.shape and letter.free <= node.free
        if len(signs(goal, goal.poly(sub(letter, turn)))) > 1
    ]
    if len(undecided) != 1:
        return None
    ((letter, turn),) = undecided
    above, below = lt(turn, letter), lt(letter, turn)
    if goal.is_random(letter) or above in goal.hypotheses or below in goal.hypotheses:
        return None
    return make("cases", node, above, node, below, replace(node, letter, turn), TRUE)


def _turns(x: Node, body: Node) -> Iterator[tuple[Node, Node]]:
    """What may set a rate of growth, each with the value at which there is none."""
    for term in moving(body, x):
        if kind(term) in ("exp", "tanh"):
            yield from ((part, ZERO) for part in term.walk())
        elif term.op == "pow" and x.symbol in term.args[1].free:
            yield term.args[0], ONE
