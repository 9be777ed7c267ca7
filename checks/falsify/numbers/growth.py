"""Rates of growth as u goes to infinity, with bounds that hold for every u past a stated start.

A growth is exp(sum of c * scale), as pairs (scale, c), largest scale first. The scale (b, j) is u^b (ln u)^j,
except that (0, 0) is ln ln u. So u^a is ((POWER, a),). A coefficient may be a ball, and may vary with u within it;
two coefficients are the same number only if they are equal rationals or the very same ball.
"""

from flint import arb

from ..errors import Unknown
from .reals import NIL, Value, is_rational, is_zero

Scale = tuple[Value, int]
Growth = tuple[tuple[Scale, Value], ...]
POWER: Scale = (NIL, 1)
LOGARITHM: Scale = (NIL, 0)


def of_power(exponent: Value) -> Growth:
    """The growth of u to this power."""
    return () if is_zero(exponent) else ((POWER, exponent),)


def power_of(growth: Growth) -> Value | None:
    """The exponent, if the growth is a rational power of u.

    >>> from flint import fmpq
    >>> power_of(ratio(of_power(fmpq(2)), of_power(fmpq(5))))
    -3
    """
    if not growth:
        return NIL
    (scale, c), *rest = growth
    return c if not rest and scale == POWER and is_rational(c) else None


def _paired(a: Growth, b: Growth) -> list[tuple[Scale, Value, Value]]:
    """Each scale of either growth, with its coefficient in both."""
    if len(a) == 1 == len(b):  # by far the commonest case
        ((scale, x),), ((other, y),) = a, b
        if scale == other:
            return [(scale, x, y)]
    left, right = dict(a), dict(b)
    scales = sorted({*left, *right}, reverse=True)
    return [(scale, left.get(scale, NIL), right.get(scale, NIL)) for scale in scales]


def _added(x: Value, y: Value) -> Value:
    """x + y. A ball to which nothing is added stays the very same ball."""
    if y is NIL:
        return x
    return y if x is NIL else x + y


def product(a: Growth, b: Growth) -> Growth:
    if not a or not b:
        return a or b
    return tuple((scale, c) for scale, x, y in _paired(a, b) if not is_zero(c := _added(x, y)))


def ratio(a: Growth, b: Growth) -> Growth:
    return tuple((scale, x - y) for scale, x, y in _paired(a, b) if not (x is y or x == y))


def raised(growth: Growth, exponent: Value) -> Growth:
    return tuple((scale, c * exponent) for scale, c in growth)


def ceiling(a: Growth, b: Growth) -> Growth:
    """A growth at least as large as either, for every u."""
    return tuple((scale, x if x is y else arb(x).max(arb(y)).upper()) for scale, x, y in _paired(a, b))


def direction(growth: Growth) -> int | None:
    """Whether it tends to infinity (1), is constant (0) or tends to zero (-1); None if that cannot be told."""
    if not growth:
        return 0
    _, lead = growth[0]
    if lead > 0:
        return 1
    return -1 if lead < 0 else None


def _at(scale: Scale, u: Value) -> Value:
    b, j = scale
    return u.log().log() if scale == LOGARITHM else u ** arb(b) * u.log() ** j


def _largest_ratio(small: Scale, large: Scale, start: Value) -> Value:
    """A bound on the ratio of two scales, for every u from the start on."""
    if small == LOGARITHM:  # ln ln u / ln u falls from u = e^e on, and the start is past that
        lead = _at(small, start) / start.log()
        return lead if large == POWER else lead * _largest_ratio(POWER, large, start)
    b, j = (x - y for x, y in zip(small, large))
    if j > 0 and not start.log() > j / -b:  # u^b (ln u)^j has its peak where ln u = j / -b
        return (arb(j / -b) / arb.const_e()) ** j
    return start ** arb(b) * start.log() ** j


def bound(growth: Growth, start: Value) -> Value:
    """A ball that holds a growth that does not rise, for every u from the start on."""
    if not growth:
        return arb(1)
    (scale, lead), *rest = growth
    _, logarithms = scale
    if logarithms < 0:
        raise Unknown("a rate of growth is out of reach")
    slope = arb(lead)
    for lesser, c in rest:
        slope += (c * _largest_ratio(lesser, scale, start)).max(arb(0))
    if not slope <= 0:
        raise Unknown("a term cannot be bounded")
    exponent = (slope.upper() * _at(scale, start)).max(arb(-(10**6)))
    return exponent.exp().upper().union(arb(0))
