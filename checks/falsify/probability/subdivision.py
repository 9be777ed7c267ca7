"""Encloses a mean by cutting the range of the random sources into boxes, and bounding the outcome on each."""

from collections.abc import Callable
from heapq import heappop, heappush
from itertools import count
from math import prod
from typing import NamedTuple

from flint import fmpq

from ..budget import Unknown, attempt, meter
from ..evaluate.logic import indices
from ..numbers.scalars import NIL, UNIT, Infinite, Value, ball, hull, midpoint, total
from .laws import Distribution

MOST_SOURCES = 3
MOST_BOXES = (400, 6000, 20_000)  # by effort
NEGLIGIBLE = (5e-8, 1e-14, 1e-30)
NORMAL_REACH = 16  # standard deviations, past which lies less than 1e-56


class Side(NamedTuple):
    """A range of one source's Z, with its distribution function at both ends."""

    low: Value
    high: Value
    below: Value
    above: Value


def _reach(source: Distribution) -> Value:
    """A value of Z past which no probability that matters is left."""
    if source.normal:
        return fmpq(NORMAL_REACH)
    mean = ball(source.gamma[0] if source.gamma else source.mean)
    return fmpq(midpoint(mean + 15 * mean.sqrt() + 80).ceil())


def _whole_range(source: Distribution) -> tuple[Side, Callable[[Value], Value]]:
    """For a law on whole numbers, a side holds those from `low` up to, but without, `high`."""
    low, high = (_reach(source) * end.direction if type(end) is Infinite else end for end in source.ends)
    cdf = source.cdf
    if cdf is None:
        sums = [NIL]
        for k in indices(NIL, high, 10):
            sums.append(sums[-1] + ball(source.density(k)))
        cdf = lambda k: sums[int(k.p)]  # noqa: E731
    return Side(low, high, ball(cdf(low)), ball(cdf(high))), cdf


def _values(side: Side, source: Distribution) -> Value:
    if source.cdf is not None:
        return hull(side.low, side.high)
    return side.low if side.high - side.low == 1 else hull(side.low, side.high - 1)


def boxed(outcome: Callable[[list[Value]], Value], sources: list[Distribution], bound: Value, work: int) -> Value:
    """`bound` is a ball that holds every outcome; without one, the sources must be bounded."""
    unbounded = any(type(source.ends[1]) is Infinite for source in sources)
    if len(sources) > MOST_SOURCES or bound is None and unbounded:
        raise Unknown("it needs an integral or a sum over several random variables")
    (sides, cdfs), order = zip(*map(_whole_range, sources)), count()
    heap: list[tuple[float, int, tuple[Side, ...], Value]] = []

    def add(box: tuple[Side, ...]) -> Value:
        meter.charge(work + 30)
        value, mass = bound, prod(side.above - side.below for side in box)
        with attempt():
            value = ball(outcome([_values(side, source) for side, source in zip(box, sources)]))
        error = float("inf") if value is None else float(value.rad() * mass)
        heappush(heap, (-error, next(order), box, None if value is None else value * mass))
        return mass

    outside = hull(NIL, UNIT - add(sides)) * (NIL if bound is None else bound)
    while len(heap) < MOST_BOXES[meter.effort] and -heap[0][0] > NEGLIGIBLE[meter.effort]:
        box = heap[0][2]
        open_ = [k for k, side in enumerate(box) if sources[k].cdf is not None or side.high - side.low > 1]
        if not open_:
            break
        heappop(heap)
        k = max(open_, key=lambda j: float(box[j].above - box[j].below))
        cut = (box[k].low + box[k].high) / 2
        cut = cut if sources[k].cdf is not None else fmpq(cut.floor())
        share = ball(cdfs[k](cut))
        for half in (box[k]._replace(high=cut, above=share), box[k]._replace(low=cut, below=share)):
            add((*box[:k], half, *box[k + 1 :]))
    if any(piece[3] is None for piece in heap):
        raise Unknown("an expectation cannot be bounded")
    return total([outside, *(piece[3] for piece in heap)])
