"""Settles a question about every point of an interval: with germs near its ends, and ever smaller balls between."""

from collections.abc import Callable
from contextlib import suppress

from flint import arb, fmpq

from ..budget import Undefined, Unknown, attempt, meter
from ..generate.ranges import Range
from ..numbers.asymptotic import Germ
from ..numbers.scalars import NIL, Infinite, Value, hull
from .integrals import middle
from .limits import approach

Test = Callable[[Value], bool]  # true only if something is so for all the values that its argument stands for
MOST_PIECES = 3000
NARROWEST = fmpq(1, 2**40)


def ends_of(within: Range) -> tuple[Value, Value]:
    low = Infinite(-1) if within.low is None else within.low
    ends: tuple[Value, Value] = low, Infinite(1) if within.high is None else within.high
    if Infinite not in map(type, ends) and not ends[0] < ends[1]:
        raise Unknown("a range has no length")
    return ends


def near_end(test: Test, within: Range, side: int) -> Value:
    """A point such that the test passes from it to the low end (side 1) or the high end (-1), that end left out."""
    low, high = ends_of(within)
    if type(low if side > 0 else high) is arb:
        raise Unknown("a range has an irrational end")
    x = approach(low if side > 0 else high, side)
    room = [abs(end) for end in (low, high) if type(end) is not Infinite]
    least = 4 / (high - low) if len(room) == 2 else 2 * max(room, default=NIL)
    for bits in (4, 8, 16, 32, 64):
        with attempt():
            if (start := fmpq(2**bits)) > least and test(x(Germ.variable(start, 3 + (bits > 4) * 3))):
                return x(start)
    raise Unknown("the end of a range cannot be bounded")


def doubtful(test: Test, low: Value, high: Value, work: int) -> list[tuple[Value, Value]]:
    """Narrow intervals, from left to right, outside which the test passes everywhere from low to high."""
    pending, left = [(low, high)], list[tuple[Value, Value]]()
    for _ in range(MOST_PIECES):
        if not pending:
            return left
        a, b = pending.pop()
        meter.charge(work)
        with attempt(), suppress(Undefined):
            if test(hull(a, b)):
                continue
        if b - a > NARROWEST * (abs(a) + fmpq(1, 1000)):
            pending += [(middle(a, b), b), (a, middle(a, b))]
        elif left and a - left[-1][1] <= 64 * (b - a):
            left[-1] = left[-1][0], b
        else:
            left.append((a, b))
    raise Unknown("a range cannot be searched in full")
