"""Rates of growth as u goes to infinity, with bounds that hold for every u past a stated start.

A growth is exp(sum of c * scale), as pairs (scale, c), largest scale first. The scale (b, j) is u^b (ln u)^j,
except that (0, 0) is ln ln u. So u^a is ((POWER, a),). A coefficient may be a ball, and may vary with u within it;
two coefficients are the same number only if they are equal rationals or the very same ball.
"""

from flint import arb, fmpq

from ..budget import Unknown
from .scalars import NIL, Value, is_zero

Scale = tuple[Value, int]
Growth = tuple[tuple[Scale, Value], ...]
POWER: Scale = (NIL, 1)
LOGARITHM: Scale = (NIL, 0)


def of_power(exponent: Value) -> Growth:
    return () if is_zero(exponent) else ((POWER, exponent),)


def power_of(growth: Growth) -> Value | None:
    """The exponent, if the growth is a rational power of u."""
    if not growth:
        return NIL
    return growth[0][1] if len(growth) == 1 and growth[0][0] == POWER and type(growth[0][1]) is fmpq else None


def _paired(a: Growth, b: Growth) -> list[tuple[Scale, Value, Value]]:
    if len(a) == 1 == len(b) and a[0][0] == b[0][0]:
        return [(a[0][0], a[0][1], b[0][1])]
    left, right = dict(a), dict(b)
    return [(scale, left.get(scale, NIL), right.get(scale, NIL)) for scale in sorted({*left, *right}, reverse=True)]


def product(a: Growth, b: Growth) -> Growth:
    if not a or not b:
        return a or b
    sums = ((scale, x if y is NIL else y if x is NIL else x + y) for scale, x, y in _paired(a, b))
    return tuple(pair for pair in sums if not is_zero(pair[1]))


def ratio(a: Growth, b: Growth) -> Growth:
    return tuple((scale, x - y) for scale, x, y in _paired(a, b) if x is not y and not x == y)  # noqa: SIM201


def raised(growth: Growth, exponent: Value) -> Growth:
    return tuple((scale, c * exponent) for scale, c in growth)


def ceiling(a: Growth, b: Growth) -> Growth:
    """A growth at least as large as either, for every u."""
    return tuple((scale, x if x is y else arb(x).max(arb(y)).upper()) for scale, x, y in _paired(a, b))


def direction(growth: Growth) -> int | None:
    """Whether it tends to infinity (1), is constant (0) or tends to zero (-1); None if that cannot be told."""
    if not growth:
        return 0
    return 1 if growth[0][1] > 0 else -1 if growth[0][1] < 0 else None


def _at(scale: Scale, u: Value) -> Value:
    return u.log().log() if scale == LOGARITHM else u ** arb(scale[0]) * u.log() ** scale[1]


def _largest_ratio(small: Scale, large: Scale, start: Value) -> Value:
    if small == LOGARITHM:  # ln ln u / ln u falls from u = e^e on, and the start is past that
        lead = _at(small, start) / start.log()
        return lead if large == POWER else lead * _largest_ratio(POWER, large, start)
    b, j = small[0] - large[0], small[1] - large[1]
    if j > 0 and not start.log() > j / -b:  # u^b (ln u)^j has its peak where ln u = j / -b
        return (arb(j / -b) / arb.const_e()) ** j
    return start ** arb(b) * start.log() ** j


def bound(growth: Growth, start: Value) -> Value:
    """A ball that holds a growth that does not rise, for every u from the start on."""
    if not growth:
        return arb(1)
    (scale, lead), *rest = growth
    if scale[1] < 0:
        raise Unknown("a rate of growth is out of reach")
    slope = arb(lead)
    for smaller, c in rest:
        slope += (c * _largest_ratio(smaller, scale, start)).max(arb(0))
    if not slope <= 0:
        raise Unknown("a term cannot be bounded")
    exponent = (slope.upper() * _at(scale, start)).max(arb(-(10**6)))
    return exponent.exp().upper().union(arb(0))
