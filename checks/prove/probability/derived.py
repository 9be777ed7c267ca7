"""What follows from the density of a function of random variables: its value at a point, and means."""

from dataclasses import dataclass, replace

from ...tree import INFINITY, ONE, ZERO, Node, make, num, substitute
from ..calculus.derivatives.derivative import continuity
from ..calculus.derivatives.differentiability import slope
from ..calculus.intervals import Interval
from ..kernel.build import MINUS_INFINITY, at, between, both, conjuncts, eq, le, lt, mul, ne
from ..kernel.goal import Goal
from ..kernel.normal_form import Poly
from .distributions import identify
from .laws import Distribution
from .one_variable import converges_only_absolutely
from .ranks import OrderStatistic
from .space import VALUE, Space
from .transformations import density_of

# The densities of functions of standard variables often change their formulas at these.
_USUAL_KNOTS = (num(-1), ZERO, num(1), num(2))


@dataclass
class _Pieces:
    """The density of a quantity, as a formula in y on each of the open intervals between some knots."""

    quantity: Node
    y: Node
    knots: list[Node]
    space: Space
    may_jump: bool = False  # a slope of the distribution function says nothing of a jump at a knot

    def formula(self, *region: Node) -> Node:
        inner = replace(self.space, goal=self.space.goal.assuming(*region))
        if density := inner.goal.attempt(density_of, self.quantity, self.y, inner, identify):
            return inner.goal.normal(density)
        self.may_jump = True
        return slope(inner.goal, inner.goal.normal(make("prob", le(self.quantity, self.y))), self.y)

    def value(self, goal: Goal, formula: Node, point: Node) -> Node:
        """The formula at a point where it is shown to be continuous."""
        there = {self.y.symbol: point}
        goal.require(*(substitute(condition, there) for condition in continuity(formula, self.y)))
        return substitute(formula, there)

    def beside(self, knot: Node, above: bool) -> Node:
        """The formula just above a knot, or just below it."""

        def before(a: Node, b: Node) -> Node:
            return lt(a, b) if above else lt(b, a)

        further = [before(self.y, other) for other in self.knots if self.space.goal.plainly(before(knot, other))]
        return self.formula(before(knot, self.y), *further)

    def at_knot(self, goal: Goal, knot: Node) -> Node:
        """The limit from both sides; or from one, if the density vanishes on the other."""
        sides = [self.beside(knot, above) for above in (False, True)]
        if self.may_jump:
            goal.require(eq(make("prob", eq(self.quantity, knot)), 0))
        first, *others = [self.value(goal, side, knot) for side in sides if side != ZERO] or [ZERO]
        goal.require(*(eq(first, other) for other in others))
        return first


def of_pdf(goal: Goal, node: Node) -> Node:
    """A version of the density that is continuous at the point is the derivative of the distribution function there."""
    space = Space.of(goal, node)
    y, point = space.fresh(VALUE), goal.normal(node.args[-1])
    match at(node, y):
        case (Node("prob", (Node("le", (quantity, level)),)),) if level == y and y.symbol not in quantity.free:
            pieces = _Pieces(quantity, y, _knots(space, point), space)
        case _:
            return make("diff", *node.args)
    lows = [knot for knot in pieces.knots if goal.plainly(le(knot, point))]
    highs = [knot for knot in pieces.knots if goal.plainly(le(point, knot))]
    if on_knot := [knot for knot in lows if knot in highs]:
        return pieces.at_knot(goal, on_knot[0])
    edges = [knot for knot in (*lows, *highs) if not goal.plainly(ne(knot, point))]
    formula = pieces.formula(*(lt(low, y) for low in lows), *(lt(y, high) for high in highs))
    inside = pieces.value(goal.assuming(*(ne(edge, point) for edge in edges)), formula, point)
    at_edges = [part for edge in edges for part in (pieces.at_knot(goal, edge), eq(edge, point))]
    return make("cases", *at_edges, inside, both())


def _knots(space: Space, point: Node) -> list[Node]:
    """The usual ones, and the bounds that the hypotheses set on the point."""
    comparisons = (part.args for part in conjuncts(both(*space.goal.hypotheses)) if part.op in ("lt", "le"))
    bounds = [side for sides in comparisons if point in sides for side in sides if side.free.isdisjoint(point.free)]
    normal = (space.goal.attempt(space.goal.normal, bound) for bound in bounds if point.free)
    return list(dict.fromkeys([*_USUAL_KNOTS, *filter(None, normal)]))


def by_order_statistic(goal: Goal, node: Node) -> Poly | None:
    """The mean of a function of an order statistic, as an integral against its density."""
    (body,) = node.args
    if body.shape or not any(part.op in ("ranked", "min", "max") for part in body.walk()):
        return None
    space = Space.of(goal, node)
    quantity, *_ = space.inner_quantities(body) or [body]
    statistic = OrderStatistic.of(quantity, space)
    if not statistic or not (distribution := Distribution(statistic.law)).has_density(space.goal):
        return None
    y = space.fresh(VALUE)
    function = space.swap(body, quantity, y)
    if not converges_only_absolutely(space.goal, y, distribution, function):
        return None
    integral = make("integral", y, mul(function, statistic.density(y)), distribution.low, distribution.high)
    goal.note("moments", "The mean of {} is an integral against the density of the order statistic.", body)
    value = space.goal.poly(integral)
    return None if quantity.op != "ranked" and any(part.op == "integral" for part in value.node.walk()) else value


def _over_density(quantity: Node, function: Node, y: Node, low: Node, high: Node, space: Space) -> Poly | None:
    """The integral of a function of y against the quantity's density, if that has a closed form."""
    inner = replace(space, goal=space.goal.assuming(Interval(low, high).contains(y)))
    with space.goal.nested("a mean from a density", 1):
        density = density_of(quantity, y, inner, identify)
    value = space.goal.poly(make("integral", y, mul(function, density), low, high))
    return None if any(part.op == "integral" for part in value.node.walk()) else value


def _range(quantity: Node, goal: Goal) -> tuple[Node, Node]:
    low = ZERO if goal.plainly(le(0, quantity)) else MINUS_INFINITY
    return low, ONE if goal.plainly(le(quantity, 1)) else INFINITY


def mean_by_density(goal: Goal, node: Node) -> Poly | None:
    """The mean of a function of a quantity made of several variables. The function is not negative."""
    (body,) = node.args
    space = Space.of(goal, node)
    if body.shape or len(space.letters(body)) < 2 or not space.goal.plainly(le(0, body)):
        return None
    quantity, *_ = space.inner_quantities(body) or [body]
    y = space.fresh(VALUE)
    return _over_density(quantity, space.swap(body, quantity, y), y, *_range(quantity, space.goal), space)


def chance_by_density(goal: Goal, node: Node) -> Poly | None:
    """The probability that a quantity lies on one side of a level."""
    space = Space.of(goal, node)
    (event,) = node.args
    if event.op not in ("lt", "le") or sum(map(space.is_random, event.args)) != 1:
        return None
    left, right = event.args
    quantity, level = (left, right) if space.is_random(left) else (right, left)
    low, high = _range(quantity, space.goal)
    space.goal.require(between(low, level, high))
    limits = (low, level) if quantity == left else (level, high)
    return _over_density(quantity, ONE, space.fresh(VALUE), *limits, space)
