"""Double integrals: the other order, by the theorems of Fubini and Tonelli, and polar coordinates."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from ....tree import ONE, PI, ZERO, Node, Symbol, call, make, num, substitute, var
from ...kernel.build import at, between, both, eq, is_infinite, le, lt, mul, neg, power, sub
from ...kernel.goal import Goal
from ...kernel.normal_form import Poly
from ...kernel.rules import NoProof
from ..derivatives.differentiability import require_continuous
from ..expressions import fresh_real, kinds_with, plainly_defined
from ..intervals import Interval, below
from ..roots import zeros
from . import definite

# Of these, what is continuous in each variable is so in both together.
_JOINTLY_CONTINUOUS = frozenset({"num", "const", "var", "add", "neg", "mul", "div", "pow", "call", "apply"})
# By the signs of the two coordinates, the quarter turns between which the angle runs.
_QUARTER_TURNS = {
    ("+", "+"): (0, 1),
    ("-", "+"): (1, 2),
    ("-", "-"): (2, 3),
    ("+", "-"): (3, 4),
    ("±", "+"): (0, 2),
    ("-", "±"): (1, 3),
    ("±", "-"): (2, 4),
    ("+", "±"): (-1, 1),
    ("±", "±"): (0, 4),
}


class Iterated(NamedTuple):
    """The limits of a double integral. Those of the inner variable may depend on the outer one."""

    outer: Node
    outer_range: Interval
    inner: Node
    inner_range: Interval

    @property
    def region(self) -> Node:
        """That the point lies strictly between all the limits."""
        return both(self.outer_range.contains(self.outer), self.inner_range.contains(self.inner))

    def of(self, body: Node) -> Node:
        inside = make("integral", self.inner, body, self.inner_range.low, self.inner_range.high)
        return make("integral", self.outer, inside, self.outer_range.low, self.outer_range.high)


def double_integral(goal: Goal, node: Node) -> Node | Poly | None:
    """A double integral in polar coordinates, as it is written, or in the other order: the first with a closed form."""
    if not _is_double(node):
        return None
    written, body = _opened(goal, node)
    polar = goal.attempt(_in_polar_coordinates, goal, written, body)
    if polar is not None and not _depth(polar):
        return polar
    direct = goal.attempt(definite.integral, goal, node)
    depth = _depth(direct.node if isinstance(direct, Poly) else direct) if direct is not None else 2
    if not depth:
        return direct
    _, inner_integral, _, _ = written.of(body).args
    goal.assuming(written.outer_range.contains(written.outer)).poly(inner_integral)  # it must exist as it is written
    with goal.nested("double integrals", 1):
        others = [polar, goal.attempt(_in_the_other_order, goal, written, body)]
    return next((other for other in others if other is not None and _depth(other) < depth), direct)


def _depth(value: Node) -> int:
    """How deeply integrals are nested in it."""
    return max(map(_depth, value.args), default=0) + (value.op == "integral")


def _in_the_other_order(goal: Goal, written: Iterated, body: Node) -> Node | None:
    for swapped in _swaps(goal, written):
        if goal.attempt(_is_same_region, goal, written, swapped):
            _require_absolute_convergence(goal, written, body)
            goal.note("calculus", "In the other order, {} is {}.", written.of(body), swapped.of(body))
            return _value(goal, swapped.of(body))
    return None


def _in_polar_coordinates(goal: Goal, written: Iterated, body: Node) -> Node | None:
    """Over a disc about the origin, or a half or a quarter of one."""
    x, y = written.outer, written.inner
    is_curved = any(kinds_with(edge, x) & {"sqrt", "pow"} for edge in _ends(written.inner_range))
    if not (is_curved and written.outer_range.is_bounded and written.inner_range.is_bounded):
        return None
    low, high = _ends(written.outer_range)
    radius = goal.normal(high if goal.plainly(lt(0, high)) else neg(low))
    goal.require_plainly(lt(0, radius))
    strip = goal.assuming(written.outer_range.contains(x))
    signs = _signs(goal, written.outer_range, radius)
    half_chord = call("sqrt", sub(power(radius, 2), power(x, 2)))
    quarters = _QUARTER_TURNS[signs, _signs(strip, written.inner_range, half_chord)]
    _require_continuous_up_to_boundary(goal, written, body)
    r = goal.fresh(var(Symbol("r")), x, y, body, radius)
    angle = goal.fresh(var(Symbol(r"\theta")), x, y, body, radius)
    on_ray = substitute(body, {x.symbol: mul(r, call("cos", angle)), y.symbol: mul(r, call("sin", angle))})
    start, end = (mul(Fraction(count, 2), PI) for count in quarters)
    polar = Iterated(angle, Interval(start, end), r, Interval(ZERO, radius)).of(mul(on_ray, r))
    goal.note("calculus", "In polar coordinates, {} is {}.", written.of(body), polar)
    return _value(goal, polar)


def _signs(goal: Goal, interval: Interval, reach: Node) -> str:
    """Which of the halves of the interval from -reach to reach it is made of."""
    for signs, low, high in (("+", ZERO, reach), ("-", neg(reach), ZERO), ("±", neg(reach), reach)):
        if goal.plainly(both(eq(interval.low, low), eq(interval.high, high))):
            return signs
    raise NoProof("the region is no part of a disc")


def _value(goal: Goal, integral: Node) -> Node:
    value = definite.integral(goal, integral)
    if value is None:
        raise NoProof("no value")
    return value.node if isinstance(value, Poly) else value


def same_region(goal: Goal, claim: Node) -> bool:
    """Two double integrals of one function over one region, in opposite orders."""
    left, right = claim.args
    if not _is_double(left) or not _is_double(right):
        return False
    written, body = _opened(goal, left, right)
    _, _, low, high = right.args
    (inside,) = at(right, written.inner)
    _, _, start, end = inside.args
    (other_body,) = at(inside, written.outer)
    swapped = Iterated(written.inner, Interval(low, high), written.outer, Interval(start, end))
    if not _is_same_region(goal, written, swapped) or not goal.assuming(written.region).holds(eq(body, other_body)):
        return False
    _require_continuous_up_to_boundary(goal, written, body)
    _require_continuous_up_to_boundary(goal, swapped, other_body)
    goal.note("calculus", "Both are integrals of {} over the region {}.", body, written.region)
    return True


def _is_double(node: Node) -> bool:
    return node.op == "integral" and not node.shape and node.args[1].op == "integral"


def _opened(goal: Goal, node: Node, *beside: Node) -> tuple[Iterated, Node]:
    """Its limits and its integrand, in two new variables."""
    variable, _, low, high = node.args
    outer = fresh_real(goal, variable, node, *beside)
    (inside,) = at(node, outer)
    variable, _, start, end = inside.args
    inner = fresh_real(goal, variable, node, outer, *beside)
    (body,) = at(inside, inner)
    return Iterated(outer, Interval(low, high), inner, Interval(start, end)), body


def _swaps(goal: Goal, written: Iterated) -> Iterator[Iterated]:
    """Proposals for the limits in the other order: the corners of the region, and its edges solved the other way."""
    y, (a, b), x, (start, end) = written.outer, _ends(written.outer_range), written.inner, _ends(written.inner_range)
    inside = goal.assuming(written.region)
    edges = [edge for edge in (start, end) if y.symbol in edge.free]
    inverses = [root for edge in edges for root in zeros(inside, sub(edge, x), y) if y.symbol not in root.free]
    lows, highs = (_corners(goal, edge, y, a, b) for edge in (start, end))
    floors = [low for low in dict.fromkeys([*inverses, a]) if below(inside, low, y)]
    ceilings = [high for high in dict.fromkeys([*inverses, b]) if below(inside, y, high)]
    lows = [low for low in lows if below(inside, low, x)]
    highs = [high for high in highs if below(inside, x, high)]
    for low, high, floor, ceiling in product(lows, highs, floors, ceilings):
        yield Iterated(x, Interval(low, high), y, Interval(floor, ceiling))


def _ends(interval: Interval) -> tuple[Node, Node]:
    return interval.low, interval.high


def _corners(goal: Goal, edge: Node, y: Node, *ends: Node) -> list[Node]:
    if y.symbol not in edge.free:
        return [edge]
    values = [substitute(edge, {y.symbol: end}) for end in ends if not is_infinite(end)]
    return [goal.normal(value) for value in values if plainly_defined(goal, value)] + list(filter(is_infinite, ends))


def _is_same_region(goal: Goal, first: Iterated, second: Iterated) -> bool:
    """Whether the limits of each are defined and in order, and they describe the same open set."""
    for limits, other in ((first, second), (second, first)):
        strip = goal.assuming(limits.outer_range.contains(limits.outer))
        for scope, interval in ((goal, limits.outer_range), (strip, limits.inner_range)):
            if interval.low == interval.high or not below(scope, interval.low, interval.high, strictly=False):
                return False
        if not strip.assuming(limits.inner_range.contains(limits.inner)).holds(other.region):
            return False
    return True


def _require_absolute_convergence(goal: Goal, limits: Iterated, body: Node) -> None:
    """The integrand is continuous inside the region, and keeps its sign or is bounded on a bounded region."""
    inside = goal.assuming(limits.region)
    inside.poly(body)
    for variable in (limits.outer, limits.inner):
        require_continuous(inside, body, variable)
    if inside.plainly(le(0, body)) or inside.plainly(le(0, neg(body))):
        return
    if inside.plainly(between(num(-1), body, ONE)):
        _closure(goal, limits)
    else:
        _require_continuous_up_to_boundary(goal, limits, body)


def _require_continuous_up_to_boundary(goal: Goal, limits: Iterated, body: Node) -> None:
    """The integrand is a continuous function of both variables on the region with its boundary."""
    if any(part.op not in _JOINTLY_CONTINUOUS for part in body.walk()):
        raise NoProof("it may be continuous only in each variable alone")
    closure = _closure(goal, limits)
    closure.poly(body)
    for variable in (limits.outer, limits.inner):
        require_continuous(closure, body, variable)


def _closure(goal: Goal, limits: Iterated) -> Goal:
    """The goal in which the point lies in the region or on its boundary, which is shown to be compact."""
    if not (limits.outer_range.is_bounded and limits.inner_range.is_bounded):
        raise NoProof("the region is unbounded")
    strip = goal.assuming(Interval(*_ends(limits.outer_range), True, True).contains(limits.outer))
    for edge in _ends(limits.inner_range):
        strip.poly(edge)
        require_continuous(strip, edge, limits.outer)
    return strip.assuming(Interval(*_ends(limits.inner_range), True, True).contains(limits.inner))
