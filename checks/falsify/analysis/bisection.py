"""Settles a question about every point of an interval: by expansions near its ends, and by bisection between."""

from collections.abc import Callable
from contextlib import suppress

from flint import arb, fmpq

from ..budget import meter
from ..errors import Undefined, Unknown, attempt
from ..generate.ranges import Range
from ..numbers.asymptotic import Expansion
from ..numbers.reals import NIL, Infinite, Value, ball, hull, is_infinite
from .closed_forms import Subinterval
from .limits import approach

Test = Callable[[Value], bool]  # true only if something is so for all the values that its argument stands for
MOST_PIECES = 3000
NARROWEST = fmpq(1, 2**40)
_LN_4 = 1.3863
_STARTS_AND_DEPTHS = [(fmpq(2**4), 3), *((fmpq(2**bits), 6) for bits in (8, 16, 32, 64))]


def ends_of(within: Range) -> tuple[Value, Value]:
    """The two ends of a range that has some length. They may be infinite."""
    low = Infinite(-1) if within.low is None else within.low
    high = Infinite(1) if within.high is None else within.high
    if not (is_infinite(low) or is_infinite(high) or low < high):
        raise Unknown("a range has no length")
    return low, high


def split_point(a: Value, b: Value) -> Value:
    """The middle of two rationals, or roughly their geometric mean if they are orders of magnitude apart.

    >>> split_point(fmpq(1), fmpq(2)), split_point(fmpq(1), fmpq(2000))
    (3/2, 32)
    """
    if a * b > 0 and not fmpq(1, 16) < a / b < 16:
        return a * fmpq(2) ** int(float(ball(b / a).log()) / _LN_4)
    return (a + b) / 2


def near_end(test: Test, within: Range, side: int) -> Value:
    """A point such that the test passes from it to the low end (side 1) or the high end (-1), that end left out."""
    low, high = ends_of(within)
    end = low if side > 0 else high
    if type(end) is arb:
        raise Unknown("a range has an irrational end")
    x = approach(end, side)
    sizes = [abs(end) for end in (low, high) if not is_infinite(end)]
    least_start = 4 / (high - low) if len(sizes) == 2 else 2 * max(sizes, default=NIL)
    for start, depth in _STARTS_AND_DEPTHS:
        with attempt():
            if start > least_start and test(x(Expansion.variable(start, depth))):
                return x(start)
    raise Unknown("the end of a range cannot be bounded")


def undecided_parts(test: Test, low: Value, high: Value, work: int) -> list[Subinterval]:
    """Narrow intervals, from left to right, outside which the test passes everywhere from low to high."""
    pending = [(low, high)]
    undecided: list[Subinterval] = []
    for _ in range(MOST_PIECES):
        if not pending:
            return undecided
        a, b = pending.pop()
        meter.charge(work)
        with attempt(), suppress(Undefined):
            if test(hull(a, b)):
                continue
        if b - a > NARROWEST * (abs(a) + fmpq(1, 1000)):
            middle = split_point(a, b)
            pending += [(middle, b), (a, middle)]
        elif undecided and a - undecided[-1].high <= 64 * (b - a):
            undecided[-1] = undecided[-1]._replace(high=b)
        else:
            undecided.append(Subinterval(a, b))
    raise Unknown("a range cannot be searched in full")
