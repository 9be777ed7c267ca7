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
    goal = problem.goal
    if not points or not all(goal.holds(problem.allows(point)) for point in points):
        return False
    if len(points) == 1 and any(goal.attempt(way, problem, points[0]) for way in (_by_convexity, _by_slopes)):
        return True
    if not by_gap:
        return False
    least = problem.cost_at(points[0])
    goal.require(*(eq(problem.cost_at(point), least) for point in points[1:]))
    problem.inside.assuming(*(ne(problem.x, point) for point in points)).require(lt(least, problem.cost))
    goal.note("optima", "Everywhere else {} is greater.", problem.cost)
    return True


def some_minimiser(problem: Problem) -> Node:
    goal = problem.goal
    for point in _proposals(problem):
        if goal.plainly(problem.allows(point)) and (
            any(goal.attempt(way, problem, point) for way in (_by_convexity, _by_slopes))
            or problem.inside.holds(le(problem.cost_at(point), problem.cost))
        ):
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
    clipped = points
    for name, end in (("max", span.low), ("min", span.high)):
        clipped = clipped if is_infinite(end) else [call(name, point, end) for point in clipped]
    return list(dict.fromkeys([*points, *clipped, *(end for end in (span.low, span.high) if not is_infinite(end))]))


def _by_convexity(problem: Problem, point: Node) -> bool:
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
    inner = problem.goal.assuming(span.interior.contains(x))
    inner = inner.assuming(
        *(ne(x, corner) for corner in kinks(inner, cost, x) if problem.goal.holds(eq(corner, corner)))
    )
    derivative = slope(inner, cost, x)
    inner.assuming(lt(x, point)).require(lt(derivative, 0))
    inner.assuming(lt(point, x)).require(lt(0, derivative))
    inner.note("optima", "{} falls up to {} and rises after it.", cost, point)
    return True
