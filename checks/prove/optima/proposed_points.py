"""Showing that proposed points are the minimisers, where the shape of the function depends on the other letters."""

from ...tree import Node, call, substitute
from ..calculus.derivatives.derivative import differential
from ..calculus.derivatives.differentiability import closer, require_continuous, slope
from ..calculus.intervals import bounds
from ..calculus.roots import kinks, zeros
from ..kernel.build import eq, is_infinite, le, lt, ne
from ..kernel.rules import NoProof
from .one_variable import range_of
from .problem import Problem


def are_all_minimisers(problem: Problem, points: tuple[Node, ...], *, by_gap: bool = True) -> bool:
    """Whether the cost is least at these points and no others. `by_gap` allows a comparison with every other point."""
    goal = problem.goal
    if not points or not all(goal.holds(problem.allows(point)) for point in points):
        return False
    if len(points) == 1 and _by_derivatives(problem, points[0]):
        return True
    if not by_gap:
        return False
    _require_gap(problem, points)
    return True


def sole_minimiser(problem: Problem) -> Node:
    """A proposed point that is shown to be the only minimiser."""
    point = some_minimiser(problem)
    if not _by_derivatives(problem, point):
        _require_gap(problem, (point,))
    return point


def _require_gap(problem: Problem, points: tuple[Node, ...]) -> None:
    """Show that the cost has one value at the points, and is greater everywhere else."""
    least, *others = map(problem.cost_at, points)
    problem.goal.require(*(eq(cost, least) for cost in others))
    elsewhere = problem.inside.assuming(*(ne(problem.x, point) for point in points))
    elsewhere.require(lt(least, problem.cost))
    problem.goal.note("optima", "Everywhere else {} is greater.", problem.cost)


def some_minimiser(problem: Problem) -> Node:
    """The first of the proposed points at which the cost is shown to be least."""
    goal = problem.goal
    for point in _proposals(problem):
        if not goal.plainly(problem.allows(point)):
            continue
        if _by_derivatives(problem, point) or problem.inside.holds(le(problem.cost_at(point), problem.cost)):
            goal.note("optima", "Nowhere is {} less than at {}.", problem.cost, point)
            return point
    raise NoProof("no minimiser found")


def _proposals(problem: Problem) -> list[Node]:
    """Stationary points and corners, also moved into the range."""
    goal, x = problem.inside, problem.x
    span = bounds(problem.goal, x, [problem.extent])
    derivative, _ = differential(problem.cost, x, close=closer(goal, problem.cost))
    points = [*zeros(goal, derivative, x), *kinks(goal, problem.cost, x)]
    if x.symbol.is_whole:
        points = [call(name, point) for point in points for name in ("floor", "ceil")]
    ends = {name: end for name, end in (("max", span.low), ("min", span.high)) if not is_infinite(end)}
    clipped = points
    for name, end in ends.items():
        clipped = [call(name, point, end) for point in clipped]
    return list(dict.fromkeys([*points, *clipped, *ends.values()]))


def _by_derivatives(problem: Problem, point: Node) -> bool:
    """Whether the derivatives of the cost show the point to be the only minimiser."""
    return any(problem.goal.attempt(way, problem, point) for way in (_by_convexity, _by_slopes))


def _by_convexity(problem: Problem, point: Node) -> bool:
    """A strictly convex function is least where its derivative is zero."""
    goal, x = problem.inside, problem.x
    range_of(problem)
    first = slope(goal, problem.cost, x)
    if not goal.plainly(lt(0, slope(goal, first, x))):
        return False
    problem.goal.require(eq(substitute(first, {x.symbol: point}), 0))
    goal.note("optima", "{} is strictly convex, and its derivative is 0 at {}.", problem.cost, point)
    return True


def _by_slopes(problem: Problem, point: Node) -> bool:
    """A continuous function is strictly monotone where its derivative has one sign, a few points excepted."""
    x, cost = problem.x, problem.cost
    span = range_of(problem)
    require_continuous(problem.inside, cost, x)
    interior = problem.goal.assuming(span.interior.contains(x))
    corners = kinks(interior, cost, x)  # normal forms in that goal, and so defined
    inner = interior.assuming(*(ne(x, corner) for corner in corners))
    derivative = slope(inner, cost, x)
    inner.assuming(lt(x, point)).require(lt(derivative, 0))
    inner.assuming(lt(point, x)).require(lt(0, derivative))
    inner.note("optima", "{} falls up to {} and rises after it.", cost, point)
    return True
