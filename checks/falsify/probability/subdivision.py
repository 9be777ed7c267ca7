"""Encloses a mean by cutting the range of the random sources into boxes, and bounding the outcome on each."""

from heapq import heappop, heappush
from itertools import accumulate, count
from math import inf, prod
from typing import NamedTuple

from flint import fmpq

from ..budget import meter
from ..errors import Unknown, attempt
from ..numbers.reals import NIL, UNIT, Function, Value, ball, hull, indices, is_infinite, midpoint, total
from .laws import Distribution

MOST_SOURCES = 3
MOST_BOXES = (400, 6000, 20_000)  # by effort
NEGLIGIBLE = (5e-8, 1e-14, 1e-30)  # by effort
NORMAL_REACH = 16  # standard deviations, past which lies less than 1e-56


class _Side(NamedTuple):
    """A range of one source's Z. For a law on whole numbers, it holds those from `low` up to, but without, `high`."""

    low: Value
    high: Value
    cdf_at_low: Value
    cdf_at_high: Value
    cdf: Function
    is_continuous: bool

    @property
    def mass(self) -> Value:
        return self.cdf_at_high - self.cdf_at_low

    @property
    def is_divisible(self) -> bool:
        return self.is_continuous or self.high - self.low > 1

    def values(self) -> Value:
        """A number or a ball that holds each Z in it."""
        if self.is_continuous:
            return hull(self.low, self.high)
        return hull(self.low, self.high - 1) if self.is_divisible else self.low

    def halves(self) -> tuple["_Side", "_Side"]:
        cut = (self.low + self.high) / 2
        if not self.is_continuous:
            cut = fmpq(cut.floor())
        at_cut = ball(self.cdf(cut))
        return self._replace(high=cut, cdf_at_high=at_cut), self._replace(low=cut, cdf_at_low=at_cut)


class _Box(NamedTuple):
    """In a heap, that with the largest error comes first, and of two such the older."""

    minus_error: float
    serial: int
    sides: tuple[_Side, ...]
    contribution: Value | None  # to the mean; None if it could not be bounded


def _reach(source: Distribution) -> Value:
    """A value of Z past which little probability is left. What is left is allowed for, so this need not be sure."""
    if source.is_normal:
        return fmpq(NORMAL_REACH)
    mean_of_z = source.mean
    if source.shape_and_scale:
        mean_of_z, _ = source.shape_and_scale
    size = abs(ball(mean_of_z))
    return fmpq(midpoint(size + 15 * size.sqrt() + 80).ceil())


def _summed_cdf(source: Distribution, high: Value) -> Function:
    """The probability below each whole number up to the highest."""
    sums = list(accumulate((ball(source.density(k)) for k in indices(NIL, high, 10)), initial=NIL))
    return lambda k: sums[int(k.p)]


def _whole_range(source: Distribution) -> _Side:
    low, high = (_reach(source) * end.direction if is_infinite(end) else end for end in source.ends)
    cdf = source.cdf or _summed_cdf(source, high)
    return _Side(low, high, ball(cdf(low)), ball(cdf(high)), cdf, is_continuous=source.cdf is not None)


def mean_by_boxes(
    outcome: Function, sources: list[Distribution], bound: Value | None, work: int, most: float = inf
) -> Value:
    """The mean of a function of a list with a Z for each source.

    `bound` is a ball that holds every outcome; without one, the sources must be bounded. There are `most` boxes,
    if that is fewer than usual.
    """
    unbounded = any(is_infinite(end) for source in sources for end in source.ends)
    if len(sources) > MOST_SOURCES or (bound is None and unbounded):
        raise Unknown("it needs an integral or a sum over several random variables")
    serials = count()

    def box(sides: tuple[_Side, ...]) -> _Box:
        meter.charge(work + 30)
        value, mass = bound, prod(side.mass for side in sides)
        with attempt():
            value = ball(outcome([side.values() for side in sides]))
        if value is None:
            return _Box(-inf, next(serials), sides, None)
        return _Box(-float(value.rad() * mass), next(serials), sides, value * mass)

    everything = tuple(map(_whole_range, sources))
    heap = [box(everything)]
    while len(heap) < min(most, MOST_BOXES[meter.effort]) and -heap[0].minus_error > NEGLIGIBLE[meter.effort]:
        sides = heap[0].sides
        masses = {k: float(side.mass) for k, side in enumerate(sides) if side.is_divisible}
        if not masses:
            break
        heappop(heap)
        k = max(masses, key=masses.__getitem__)
        for half in sides[k].halves():
            heappush(heap, box((*sides[:k], half, *sides[k + 1 :])))
    if any(part.contribution is None for part in heap):
        raise Unknown("an expectation cannot be bounded")
    left_out = hull(NIL, UNIT - prod(side.mass for side in everything))
    return total([left_out * (NIL if bound is None else bound), *(part.contribution for part in heap)])
