"""Encloses integrals by Taylor's theorem piece by piece, with asymptotic expansions at infinity and singularities."""

from contextlib import suppress
from heapq import heappop, heappush
from itertools import pairwise
from math import inf
from typing import NamedTuple

from flint import arb, fmpq

from ..budget import meter
from ..errors import Undefined, Unknown, attempt
from ..numbers.asymptotic import Expansion
from ..numbers.jets import balls_in, magnitude, taylor
from ..numbers.reals import NIL, UNIT, Function, Value, ball, hull, is_infinite, midpoint, simplest_between, total
from ..numbers.scalars import power
from .bisection import split_point
from .closed_forms import Subinterval
from .limits import approach
from .series import extended_sum
from .tails import tail

ORDER = 8  # even, so that the remainder's weight has one sign
TOLERANCES = (1e-7, 1e-9, 1e-14)  # relative, by effort
MOST_PIECES = (100, 300, 1200)  # by effort
MOST_SINGULARITIES = 6
NARROWEST = fmpq(1, 2**34)
_STARTS = [fmpq(2**bits) for bits in (4, 5, 6, 8, 12, 16, 24, 32, 48, 64, 96)]


class _Singularity(Exception):
    def __init__(self, point: Value) -> None:
        self.point = point


class _Piece(NamedTuple):
    """Part of an integral. In a heap, that with the largest error comes first."""

    minus_error: float
    low: Value
    high: Value
    integral: Value | None  # None if it could not be bounded


def enclose_improper(function: Function, pieces: list[Subinterval], work: int) -> Value:
    """The integral over some intervals, none of which is infinite at both ends."""
    return extended_sum([_enclose(function, low, high, work, 0) for low, high in pieces], "an integral")


def enclose_smooth(function: Function, low: Value, high: Value, work: int) -> Value:
    """The integral over a finite range on which the function is smooth. Values and ends may be jets."""
    width = high - low
    try:
        return _adaptive(lambda s: function(low + width * s), NIL, UNIT, work) * width
    except _Singularity as found:
        raise Unknown("an integrand is not smooth") from found


def _enclose(function: Function, low: Value, high: Value, work: int, splits: int) -> Value:
    """The parts near the two ends and the part between, which is split again at any singularity that is met."""
    finite = [midpoint(end) for end in (low, high) if not is_infinite(end)]
    room = (finite[1] - finite[0]) / 4 if len(finite) == 2 else abs(finite[0]) + 1
    a, before = _end(function, low, 1, room)
    b, after = _end(function, high, -1, room)
    try:
        parts = [before, _adaptive(function, a, b, work), after]
    except _Singularity as found:
        if splits > MOST_SINGULARITIES:
            raise Unknown("an integrand has many singularities") from found
        parts = [_enclose(function, a, b, work, splits + 1) for a, b in pairwise((low, found.point, high))]
    return extended_sum(parts, "an integral")


def _end(function: Function, end: Value, side: int, room: Value) -> tuple[Value, Value]:
    """A rational point near an end, and the integral between the two."""
    if not is_infinite(end):
        with attempt(), suppress(Undefined):
            point = midpoint(end)
            values = ball(function(hull(end, point + room * NARROWEST * side)))
            return point, (point - end) * side * values
    best = None
    for start in _STARTS:
        if (start >= room) if is_infinite(end) else (1 / start <= room):
            with attempt():
                best = _, integral = _singular_end(function, end, side, start)
                if is_infinite(integral) or integral.rad() < TOLERANCES[meter.effort] / 100:
                    break
    if best is None:
        raise Unknown("an integral cannot be bounded near an end")
    return best


def _singular_end(function: Function, end: Value, side: int, start: Value) -> tuple[Value, Value]:
    """As `_end`, by a substitution that sends the end to infinity, and the tail from this start."""
    x, u = approach(end, side), Expansion.variable(start, 6)
    integrand = function(x(u))
    if not is_infinite(end):
        integrand = integrand * power(u, fmpq(-2))
    point = midpoint(x(start))
    integral = tail(u.of(integrand), summed=False)
    if type(end) is arb:  # the tail starts at a ball, and not quite at the rational point
        integral += (point - x(start)) * side * ball(function(hull(point, x(start))))
    return point, integral


def _piece(function: Function, a: Value, b: Value, work: int) -> _Piece:
    """The better of two enclosures: by the function's range, and by Taylor's theorem."""
    meter.charge(3 * work)
    integral, error = None, inf
    with attempt():
        integral = function(hull(a, b)) * (b - a)
        error = _error(integral)
    if error == inf:
        _seek_singularity(function, a, b)
        return _Piece(-inf, a, b, None)
    if error > 1e-40:
        with attempt():
            integral = min(integral, _by_taylor(function, a, b), key=_error)
    return _Piece(-_error(integral), a, b, integral)


def _by_taylor(function: Function, a: Value, b: Value) -> Value:
    """The integral of the Taylor polynomial about the centre, whose odd terms cancel, and of Lagrange's remainder."""
    radius = (b - a) / 2
    even_terms = taylor(function, arb(a + radius), ORDER - 2)[::2]
    remainder = taylor(function, hull(a, b), ORDER)[ORDER]
    return total([c * (2 * radius ** (2 * k + 1) / (2 * k + 1)) for k, c in enumerate([*even_terms, remainder])])


def _error(value: Value) -> float:
    return max(min(float(part.rad()), 1e300) if part.is_finite() else inf for part in balls_in(value))


def _seek_singularity(function: Function, a: Value, b: Value) -> None:
    """Raise _Singularity if the function is undefined at the simplest point of a piece, or the piece is very narrow."""
    point = simplest_between(a, b)
    try:
        with attempt():
            function(point)
    except Undefined:
        raise _Singularity(point) from None
    if b - a < NARROWEST * (abs(point) + NARROWEST):
        raise _Singularity(point)


def _adaptive(function: Function, a: Value, b: Value, work: int) -> Value:
    """The integral between two rationals, by halving the worst piece again and again."""
    pieces = [_piece(function, a, b, work)]
    stop = meter.spent + meter.left // 3  # a wider ball is better than none
    while len(pieces) < MOST_PIECES[meter.effort]:
        if pieces[0].integral is not None and (meter.spent >= stop or _is_accurate(pieces)):
            break
        worst = heappop(pieces)
        for low, high in pairwise((worst.low, split_point(worst.low, worst.high), worst.high)):
            heappush(pieces, _piece(function, low, high, work))
    if pieces[0].integral is None:
        raise Unknown("an integrand cannot be bounded")
    return total([piece.integral for piece in pieces])


def _is_accurate(pieces: list[_Piece]) -> bool:
    error = -sum(piece.minus_error for piece in pieces)
    mass = sum(magnitude(piece.integral) for piece in pieces)
    return error <= TOLERANCES[meter.effort] * mass
