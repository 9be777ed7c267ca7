"""All the minimisers of a function of one real variable, from where it rises and falls."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from ...tree import ZERO, Node, make
from ..calculus.derivatives.differentiability import require_continuous
from ..calculus.derivatives.monotonicity import Profile, monotony
from ..calculus.intervals import Interval as Span
from ..calculus.intervals import below, bounds
from ..calculus.limits.limits import toward
from ..kernel.build import add, div, either, eq, is_infinite, sub
from ..kernel.goal import Goal
from ..kernel.rules import NoProof
from .problem import Problem


@dataclass(frozen=True)
class Valley:
    """A local minimum: a point, a flat stretch, or an open end that the function falls towards."""

    place: Span | None  # None where it is not attained
    height: Callable[[], Node]  # not needed of a lone valley, and often the hardest part


def range_of(problem: Problem) -> Span:
    """The range, which must be an interval of more than one point."""
    goal, x = problem.goal, problem.x
    span = bounds(goal, x, [problem.extent])
    if x.shape or x.symbol.is_whole or not below(goal, span.low, span.high):
        raise NoProof("the range is not an interval")
    goal.assuming(span.contains(x)).require(problem.extent)
    return span


def valleys(problem: Problem) -> list[Valley]:
    goal, x, cost = problem.goal, problem.x, problem.cost
    span = range_of(problem)
    require_continuous(problem.inside, cost, x)
    pieces = monotony(goal, cost, x, span.interior)
    if not all(sign.strict for _, sign in pieces):
        raise NoProof("it may be flat in places")
    found = [_valley(problem, span, pieces, j) for j in range(len(pieces) + 1)]
    goal.note("optima", "The sign of the derivative shows where {} rises and falls.", cost)
    return [valley for valley in found if valley]


def _valley(problem: Problem, span: Span, pieces: Profile, j: int) -> Valley | None:
    """The valley that starts at the end of piece j - 1, which is the start of piece j."""
    slopes = [-1, *(sign.direction for _, sign in pieces), 1]
    ends = [*(piece.low for piece, _ in pieces), span.high]
    last = next(k for k in range(j, len(ends)) if slopes[k + 1])
    if slopes[j] >= 0 or slopes[last + 1] < 0:
        return None
    place = Span(ends[j], ends[last], j > 0 or span.has_low, last < len(pieces) or span.has_high)
    piece, side = (pieces[j][0], 1) if j < len(pieces) else (pieces[-1][0], -1)
    attained = last > j or (place.has_low and place.has_high)
    return Valley(place if attained else None, partial(toward, problem.goal, problem.cost, problem.x, piece, side))


def minimisers(problem: Problem) -> Node:
    """The set of them. A continuous function is nowhere below all of its valleys, and equals the lowest only in it."""
    goal, found = problem.goal, valleys(problem)
    for best in found:
        level = [v for v in found if v is best or _equal(goal, v.height(), best.height())]
        if all(v in level or below(goal, best.height(), v.height(), strictly=v.place is not None) for v in found):
            return _union(problem.x, [v.place for v in level if v.place])
    raise NoProof("the local minima cannot be compared")


def minimiser(problem: Problem) -> Node:
    """One of them, whether or not there are others."""
    goal, found = problem.goal, valleys(problem)
    for best in found:
        if best.place and all(v is best or below(goal, best.height(), v.height(), strictly=False) for v in found):
            return _point_in(best.place)
    raise NoProof("the minimum may not be attained")


def _point_in(place: Span) -> Node:
    if place.has_low or place.has_high:
        return place.low if place.has_low else place.high
    if is_infinite(place.low):
        return ZERO if is_infinite(place.high) else sub(place.high, 1)
    return add(place.low, 1) if is_infinite(place.high) else div(add(place.low, place.high), 2)


def _equal(goal: Goal, a: Node, b: Node) -> bool:
    return a == b or (not is_infinite(a) and not is_infinite(b) and goal.plainly(eq(a, b)))


def _union(x: Node, places: list[Span]) -> Node:
    if all(place.low == place.high for place in places):
        return make("set", *(place.low for place in places))
    return places[0].node if len(places) == 1 else make("builder", x, x, either(*(p.contains(x) for p in places)))
