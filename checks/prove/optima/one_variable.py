"""All the minimisers of a function of one real variable, from where it rises and falls."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from ...tree import ZERO, Node, make
from ..calculus.derivatives.differentiability import require_continuous
from ..calculus.derivatives.monotonicity import Profile, monotony
from ..calculus.intervals import Interval, below, bounds
from ..calculus.limits.limits import toward
from ..kernel.build import add, div, either, eq, is_infinite, sub
from ..kernel.goal import Goal
from ..kernel.rules import NoProof
from .problem import Problem


@dataclass(frozen=True)
class LocalMinimum:
    """A point, a flat stretch, or an open end that the function falls towards."""

    place: Interval | None  # None where it is not attained
    height: Callable[[], Node]  # not needed of a lone minimum, and often the hardest part


def range_of(problem: Problem) -> Interval:
    """The range, which must be an interval of more than one point."""
    goal, x = problem.goal, problem.x
    span = bounds(goal, x, [problem.extent])
    if x.shape or x.symbol.is_whole or not below(goal, span.low, span.high):
        raise NoProof("the range is not an interval")
    goal.assuming(span.contains(x)).require(problem.extent)
    return span


def local_minima(problem: Problem) -> list[LocalMinimum]:
    """All of them, from the sign of the derivative."""
    goal, x, cost = problem.goal, problem.x, problem.cost
    span = range_of(problem)
    require_continuous(problem.inside, cost, x)
    pieces = monotony(goal, cost, x, span.interior)
    if not all(sign.strict for _, sign in pieces):
        raise NoProof("it may be flat in places")
    found = [_minimum_from(problem, span, pieces, j) for j in range(len(pieces) + 1)]
    goal.note("optima", "The sign of the derivative shows where {} rises and falls.", cost)
    return list(filter(None, found))


def _minimum_from(problem: Problem, span: Interval, pieces: Profile, first: int) -> LocalMinimum | None:
    """The local minimum that starts at an end of the pieces, which are numbered from the left."""
    ends = [*(piece.low for piece, _ in pieces), span.high]
    directions = [sign.direction for _, sign in pieces]
    # The function is taken to fall into its range, and to rise out of it.
    before, after = [-1, *directions], [*directions, 1]
    last = next(k for k in range(first, len(ends)) if after[k] != 0)
    if before[first] >= 0 or after[last] < 0:
        return None
    has_low = first > 0 or span.has_low
    has_high = last < len(pieces) or span.has_high
    is_attained = last > first or (has_low and has_high)
    place = Interval(ends[first], ends[last], has_low, has_high) if is_attained else None
    if first < len(pieces):
        (piece, _), side = pieces[first], 1
    else:
        (piece, _), side = pieces[-1], -1
    return LocalMinimum(place, partial(toward, problem.goal, problem.cost, problem.x, piece, side))


def minimisers(problem: Problem) -> Node:
    """The set of them. A continuous function is least just at the lowest of its local minima."""
    goal, minima = problem.goal, local_minima(problem)
    for best in minima:
        lowest = [other for other in minima if other is best or _equal(goal, other.height(), best.height())]
        rest = [other for other in minima if other not in lowest]
        if all(below(goal, best.height(), other.height(), strictly=other.place is not None) for other in rest):
            return _union(problem.x, [minimum.place for minimum in lowest if minimum.place])
    raise NoProof("the local minima cannot be compared")


def minimiser(problem: Problem) -> Node:
    """One of them, whether or not there are others."""
    goal, minima = problem.goal, local_minima(problem)
    for best in minima:
        rest = [other for other in minima if other is not best]
        if best.place and all(below(goal, best.height(), other.height(), strictly=False) for other in rest):
            return _point_in(best.place)
    raise NoProof("the minimum may not be attained")


def _point_in(place: Interval) -> Node:
    if place.has_low:
        return place.low
    if place.has_high:
        return place.high
    if is_infinite(place.low):
        return ZERO if is_infinite(place.high) else sub(place.high, 1)
    if is_infinite(place.high):
        return add(place.low, 1)
    return div(add(place.low, place.high), 2)


def _equal(goal: Goal, a: Node, b: Node) -> bool:
    return a == b or (not is_infinite(a) and not is_infinite(b) and goal.plainly(eq(a, b)))


def _union(x: Node, places: list[Interval]) -> Node:
    if all(place.low == place.high for place in places):
        return make("set", *(place.low for place in places))
    if len(places) == 1:
        return places[0].node
    return make("builder", x, x, either(*(place.contains(x) for place in places)))
