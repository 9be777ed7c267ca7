"""Plain numbers: exact rationals (fmpq) where possible, balls (arb) elsewhere, and the two infinities."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from flint import arb, fmpq, fmpz

from ..budget import meter
from ..errors import Undefined, Unknown

Value = Any  # fmpq, arb, an Extension, Infinite or a Matrix of scalars
Function = Callable[[Value], Value]
NIL, UNIT, HALF = fmpq(0), fmpq(1), fmpq(1, 2)
EXACT_BITS = 400_000  # a longer rational is carried as a ball
NARROW_BITS = 20  # the accuracy above which a ball's midpoint and radius give a tight result


class GeneralScalar:
    """A scalar that is neither a rational nor a ball. It is ordered through its enclosure, if it has one."""

    __slots__ = ()

    def enclosure(self) -> Value:
        raise Unknown("a plain number is needed")

    def __lt__(self, other: Value) -> bool:
        return bool(self.enclosure() < ball(other))

    def __le__(self, other: Value) -> bool:
        return bool(self.enclosure() <= ball(other))

    def __gt__(self, other: Value) -> bool:
        return bool(self.enclosure() > ball(other))

    def __ge__(self, other: Value) -> bool:
        return bool(self.enclosure() >= ball(other))

    def __abs__(self) -> Value:
        return abs(self.enclosure())

    def __float__(self) -> float:
        return float(self.enclosure())


@dataclass(frozen=True)
class Infinite(GeneralScalar):
    """Plus or minus infinity, which can be compared, shifted and scaled."""

    direction: int

    def sign(self) -> int:
        return self.direction

    def __neg__(self) -> "Infinite":
        return Infinite(-self.direction)

    def __add__(self, other: Value) -> "Infinite":
        if not is_real(other) and other != self:
            raise Unknown("it does arithmetic with infinity")
        return self

    def __mul__(self, other: Value) -> "Infinite":
        varies = isinstance(other, GeneralScalar) and not is_infinite(other)
        if varies or not sign(other):
            raise Unknown("it does arithmetic with infinity")
        return Infinite(self.direction * sign(other))

    def __sub__(self, other: Value) -> Value:
        return self + -other

    def __rsub__(self, other: Value) -> Value:
        return -self + other

    __radd__, __rmul__ = __add__, __mul__


def rational(value: Fraction | int) -> Value:
    return fmpq(value.numerator, value.denominator)


def is_real(x: Value) -> bool:
    """Whether x is a rational or a ball."""
    return type(x) is fmpq or type(x) is arb


def is_rational(x: Value) -> bool:
    """Whether x is held as an exact rational. A ball may stand for a rational too."""
    return type(x) is fmpq


def is_integer(x: Value) -> bool:
    """Whether x is held as an exact whole number."""
    return type(x) is fmpq and x.q == 1


def is_infinite(x: Value) -> bool:
    return type(x) is Infinite


def is_zero(x: Value) -> bool:
    """Whether x is plainly zero. False means only that it may not be."""
    return is_real(x) and x == 0


def ball(x: Value) -> Value:
    """A ball that holds x."""
    return x.enclosure() if isinstance(x, GeneralScalar) else arb(x)


def hull(a: Value, b: Value) -> Value:
    """A ball that holds a, b and all between."""
    return ball(a).union(ball(b))


def sign(x: Value) -> int:
    """-1, 0 or 1. Raises Unknown for a ball that holds zero and other numbers."""
    if is_real(x) or type(x) is int:
        if x > 0:
            return 1
        if x < 0:
            return -1
        if x == 0:
            return 0
        raise Unknown("a quantity is too close to zero to tell its sign")
    return int(x.sign())


def whole(x: Value) -> int | None:
    """x as an integer, or None if it certainly is not one."""
    if type(x) is fmpq:
        return int(x.p) if x.q == 1 else None
    if type(x) is arb and not x.contains_integer():
        return None
    if type(x) is arb and x.is_exact() and abs(x) < 2**64:
        return int(x.unique_fmpz())
    raise Unknown("cannot tell whether a number is whole")


def integer(x: Value, what: str) -> int:
    """x as an integer. If it is not one, then `what` it serves as is undefined."""
    if type(x) is fmpq and x.q == 1:
        return int(x.p)
    if (n := whole(x)) is None:
        raise Undefined(f"{what} that is not a whole number")
    return n


def indices(low: Value, high: Value, work: int) -> Iterable[Value]:
    """The whole numbers from low to high, paid for at this much work each."""
    if type(low) is Infinite or type(high) is Infinite:
        raise Unknown("a range is infinite")
    first, last = integer(low, "a limit"), integer(high, "a limit")
    meter.charge(max(0, last - first + 1) * work)
    return map(fmpq, range(first, last + 1))


def midpoint(x: Value) -> Value:
    """A rational in or very near x."""
    if type(x) is fmpq:
        return x
    x = ball(x)
    if not x.is_finite():
        raise Unknown("a number is too large")
    _, exponent = x.mid().man_exp()
    if exponent > EXACT_BITS:
        raise Unknown("a number is too large")
    return NIL if exponent < -EXACT_BITS else x.mid().fmpq()


def simplest_between(low: Value, high: Value) -> Value:
    """The rational with the least denominator between two rationals, by continued fractions.

    >>> simplest_between(fmpq(3141, 1000), fmpq(3143, 1000))
    22/7
    """
    if low <= 0 <= high:
        return NIL
    if high < 0:
        return -simplest_between(-high, -low)
    p, last_p = fmpz(1), fmpz(0)
    q, last_q = fmpz(0), fmpz(1)
    while low.ceil() > high:
        digit = low.floor()
        p, last_p = digit * p + last_p, p
        q, last_q = digit * q + last_q, q
        low, high = 1 / (high - digit), 1 / (low - digit)
    return fmpq(low.ceil() * p + last_p, low.ceil() * q + last_q)


def total(terms: list[Value]) -> Value:
    """The sum of scalars, or of matrices. Unlike `sum`, it does not add a zero to the first."""
    return sum(terms[1:], terms[0]) if terms else NIL


def finite_ball(x: Value) -> Value:
    """The ball itself, unless it has overflowed."""
    if not x.is_finite():
        raise Unknown("a number is too large, or too close to a singularity")
    return x


def on_ball(function: Function) -> Function:
    """A function of FLINT's balls, as one of any plain number."""
    return lambda x: finite_ball(function(arb(x)))


def monotone(function: Function) -> Function:
    """Like `on_ball`, for a monotone function: on a wide ball, its values at the ends give a much tighter result."""

    def enclose(x: Value) -> Value:
        x = arb(x)
        if x.rel_accuracy_bits() > NARROW_BITS:
            return finite_ball(function(x))
        return finite_ball(function(x.lower()).union(function(x.upper())))

    return enclose


def whole_power(base: Value, n: int) -> Value:
    """A plain number to a whole power other than 0."""
    if n < 0 and sign(base) == 0:
        raise Undefined("division by zero")
    if type(base) is fmpq:
        if base.q == 1 and abs(base) <= 1:  # n may be too large for FLINT
            return base if n % 2 else abs(base)
        if (bits := base.height_bits() * abs(n)) <= EXACT_BITS:
            meter.charge(bits >> 7)
            return base**n
    if n.bit_length() > 4096:
        raise Unknown("a number is too large")
    x = arb(base)
    if x.rel_accuracy_bits() > NARROW_BITS:
        return finite_ball(x**n)
    low, high = (x.lower(), x.upper()) if n % 2 else (x.abs_lower(), x.abs_upper())
    return finite_ball((low**n).union(high**n))


def real_power(base: Value, exponent: Value) -> Value:
    """A plain number to a plain power other than 0.

    >>> real_power(fmpq(27, 8), fmpq(2, 3))
    9/4
    """
    side = sign(base)
    if side == 0:
        if sign(exponent) < 0:
            raise Undefined("division by zero")
        return NIL
    if side < 0:
        if (n := whole(exponent)) is None:
            raise Undefined("a fractional power of a negative number")
        return whole_power(base, n)
    if type(base) is fmpq and (exact := _exact_power(base, exponent)) is not None:
        return exact
    return monotone(lambda x: x ** arb(exponent))(base)


def _exact_power(base: Value, exponent: Value) -> Value | None:
    """A power of a positive rational, if it is rational or has an exact form that is wanted."""
    if base == 1:
        return UNIT
    if type(exponent) is fmpq and exponent.q <= base.height_bits():
        degree = int(exponent.q)
        root = fmpq(base.p.root(degree), base.q.root(degree))
        if root**degree == base:
            return whole_power(root, int(exponent.p))
    return meter.exact.of_power(base, exponent) if meter.exact else None


def compose(outer: Function, inner: Function) -> Function:
    return lambda x: outer(inner(x))
