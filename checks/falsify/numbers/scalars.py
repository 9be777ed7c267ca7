"""Real numbers: exact rationals (fmpq) where possible and balls (arb) elsewhere, and the base of richer scalars."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from itertools import count
from typing import Any

from flint import acb, arb, fmpq, fmpz

from ..budget import Undefined, Unknown, meter

Value = Any  # fmpq, arb, an Extension, Infinite or a Matrix of scalars
NIL, UNIT, HALF = fmpq(0), fmpq(1), fmpq(1, 2)
EXACT_BITS = 400_000  # a longer rational is carried as a ball
EXACT_FACTORIAL = 25_000  # the last whose length is within EXACT_BITS, roughly
GRAZE = 1e-2  # the widest ball around zero whose root is taken
_BEYOND = "a quantity is known too roughly to compute with"
new_level = count(1).__next__


class Unusual:
    """A scalar that is no plain number. It is ordered through a ball that stands in for it, where there is one."""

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


class Extension(Unusual):
    """A scalar that depends on a bound variable: a jet, a polynomial, a germ or a span.

    Extensions nest. That of the innermost binder has the highest `level`, and treats the others as constants.
    """

    __slots__ = ("level",)
    level: int

    def plus(self, other: Any) -> Value:
        """The sum with one of the same level."""
        raise Unknown(_BEYOND)

    def times(self, other: Any) -> Value:
        raise Unknown(_BEYOND)

    def shifted(self, constant: Value) -> Value:
        raise Unknown(_BEYOND)

    def scaled(self, constant: Value) -> Value:
        raise Unknown(_BEYOND)

    def power(self, exponent: Value) -> Value:
        """This to a constant power other than 0."""
        raise Unknown(_BEYOND)

    def apply(self, name: str) -> Value:
        raise Unknown(_BEYOND)

    def sign(self) -> int:
        """The sign that this has for every value of the bound variable under consideration."""
        raise Unknown(_BEYOND)

    def raising(self, base: Value) -> Value:
        """The base to this power."""
        if sign(base) <= 0:
            raise Unknown("a varying power of a number that is not positive")
        return apply("exp", self * apply("ln", base))

    def __add__(self, other: Value) -> Value:
        if not isinstance(other, Extension) or other.level < self.level:
            return self.shifted(other)
        return self.plus(other) if other.level == self.level else other.shifted(self)

    def __mul__(self, other: Value) -> Value:
        if not isinstance(other, Extension) or other.level < self.level:
            return self.scaled(other)
        return self.times(other) if other.level == self.level else other.scaled(self)

    def __radd__(self, other: Value) -> Value:
        return self.shifted(other)

    def __rmul__(self, other: Value) -> Value:
        return self.scaled(other)

    def __neg__(self) -> Value:
        return self.scaled(-UNIT)

    def __sub__(self, other: Value) -> Value:
        return self + -other

    def __rsub__(self, other: Value) -> Value:
        return -self + other


@dataclass(frozen=True)
class Infinite(Unusual):
    """Plus or minus infinity, which can be compared, shifted and scaled."""

    direction: int

    def __neg__(self) -> "Infinite":
        return Infinite(-self.direction)

    def __add__(self, other: Value) -> "Infinite":
        if not is_real(other) and other != self:
            raise Unknown("it does arithmetic with infinity")
        return self

    def __mul__(self, other: Value) -> "Infinite":
        if isinstance(other, Extension) or not sign(other):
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
    return type(x) is fmpq or type(x) is arb


def is_zero(x: Value) -> bool:
    """Whether x is plainly zero. False means only that it may not be."""
    return is_real(x) and x == 0


def ball(x: Value) -> Value:
    return x.enclosure() if isinstance(x, Unusual) else arb(x)


def sign(x: Value) -> int:
    if is_real(x) or type(x) is int:
        if x > 0:
            return 1
        if x < 0:
            return -1
        if x == 0:
            return 0
        raise Unknown("a quantity is too close to zero to tell its sign")
    return int(x.direction if type(x) is Infinite else x.sign())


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
    if type(x) is fmpq and x.q == 1:
        return int(x.p)
    if (n := whole(x)) is None:
        raise Undefined(f"{what} that is not a whole number")
    return n


def midpoint(x: Value) -> Value:
    """A rational in or very near x."""
    if type(x) is fmpq:
        return x
    if not (x := ball(x)).is_finite() or x.mid().man_exp()[1] > EXACT_BITS:
        raise Unknown("a number is too large")
    return NIL if x.mid().man_exp()[1] < -EXACT_BITS else x.mid().fmpq()


def hull(a: Value, b: Value) -> Value:
    return ball(a).union(ball(b))


def simplest(low: Value, high: Value) -> Value:
    """The rational with the least denominator between two rationals, by continued fractions."""
    if low <= 0 <= high:
        return NIL
    if high < 0:
        return -simplest(-high, -low)
    p, q, last_p, last_q = fmpz(1), fmpz(0), fmpz(0), fmpz(1)
    while low.ceil() > high:
        digit = low.floor()
        p, q, last_p, last_q = digit * p + last_p, digit * q + last_q, p, q
        low, high = 1 / (high - digit), 1 / (low - digit)
    return fmpq(low.ceil() * p + last_p, low.ceil() * q + last_q)


def divide(a: Value, b: Value) -> Value:
    if type(a) is fmpq and type(b) is fmpq and b:
        return a / b
    if type(b) is arb and b != 0 and is_real(a):  # a ball is unequal to 0 only if it certainly is
        return a / b
    if not is_real(b):
        return a * power(b, -UNIT)
    if sign(b) == 0:
        raise Undefined("division by zero")
    return a * (1 / b)


def power(base: Value, exponent: Value) -> Value:
    if type(exponent) is fmpq and exponent.q == 1 and exponent and is_real(base):
        return _whole_power(base, int(exponent.p))
    if type(base) is Infinite or type(exponent) is Infinite:
        raise Unknown("it does arithmetic with infinity")
    if isinstance(exponent, Extension) and exponent.level >= getattr(base, "level", -1):
        return exponent.raising(base)
    if is_zero(exponent):
        return UNIT
    if isinstance(base, Extension):
        return base.power(exponent)
    return _real_power(base, exponent)


def _whole_power(base: Value, n: int) -> Value:
    if n < 0 and sign(base) == 0:
        raise Undefined("division by zero")
    if type(base) is fmpq:
        if base.q == 1 and abs(base) <= 1:
            return base ** (2 - n % 2)
        if (bits := base.height_bits() * abs(n)) <= EXACT_BITS:
            meter.charge(bits >> 7)
            return base**n
    if n.bit_length() > 4096:
        raise Unknown("a number is too large")
    x = arb(base)
    if x.rel_accuracy_bits() > 20:
        return _finite(x**n)
    # A wide ball: the ends give a much tighter result than its midpoint and radius would.
    ends = (x.abs_lower(), x.abs_upper()) if n % 2 == 0 else (x.lower(), x.upper())
    return _finite((ends[0] ** n).union(ends[1] ** n))


def _real_power(base: Value, exponent: Value) -> Value:
    side = sign(base)
    if side == 0:
        if sign(exponent) < 0:
            raise Undefined("division by zero")
        return NIL
    if side < 0:
        if (n := whole(exponent)) is None:
            raise Undefined("a fractional power of a negative number")
        return _whole_power(base, n)
    if type(base) is fmpq and base == 1:
        return UNIT
    if type(base) is type(exponent) is fmpq and exponent.q <= base.height_bits():
        root = fmpq(base.p.root(int(exponent.q)), base.q.root(int(exponent.q)))
        if root ** int(exponent.q) == base:
            return _whole_power(root, int(exponent.p))
    if meter.exact and type(base) is fmpq and (form := meter.exact("pow", base, exponent)) is not None:
        return form
    return _monotone(lambda x: x ** arb(exponent), arb(base))


def _finite(x: Value) -> Value:
    if not x.is_finite():
        raise Unknown("a number is too large, or too close to a singularity")
    return x


def _monotone(function: Callable[[Value], Value], x: Value) -> Value:
    if x.rel_accuracy_bits() > 20:
        return _finite(function(x))
    return _finite(function(x.lower()).union(function(x.upper())))


def _increasing(function: Callable[[Value], Value], at: int, value: Value) -> Callable[[Value], Value]:
    """A monotone function, with the one rational point at which its value is rational."""
    return lambda x: value if x == at else _monotone(function, arb(x))


def _sqrt(x: Value) -> Value:
    if meter.grazing and type(x) is arb and x.contains(0) and 0 < x.rad() < GRAZE:
        meter.presumed = True
        return hull(NIL, x.upper().sqrt())
    if sign(x) < 0:
        raise Undefined("the square root of a negative number")
    return _real_power(x, HALF)


def _ln(x: Value) -> Value:
    if sign(x) <= 0:
        raise Undefined("the logarithm of a number that is not positive")
    return NIL if x == 1 else _monotone(arb.log, arb(x))


def _arc(function: Callable[[Value], Value], zero: int) -> Callable[[Value], Value]:
    def evaluate(x: Value) -> Value:
        if sign(abs(x) - 1) > 0:
            raise Undefined("an inverse sine or cosine outside [-1, 1]")
        return NIL if x == zero else _monotone(function, arb(x))

    return evaluate


def _floor(x: Value) -> Value:
    if type(x) is fmpq:
        return fmpq(x.floor())
    if not abs(x) < 2**4096 or (n := x.floor().unique_fmpz()) is None:
        raise Unknown("a number is too close to a whole number to round it")
    return fmpq(n)


def _gamma(x: Value) -> Value:
    if type(x) is fmpq and x.q == 1:
        if x <= 0:
            raise Undefined("the factorial or gamma function at a pole")
        if x <= EXACT_FACTORIAL:
            meter.charge(int(x.p) >> 3)
            return fmpq(fmpz.fac_ui(int(x.p) - 1))
    return _finite(arb(x).gamma())


def _abs(x: Value) -> Value:
    return abs(x) if type(x) is fmpq or not x.contains(0) else x.abs_upper().union(arb(0)).nonnegative_part()


_FUNCTIONS: dict[str, Callable[[Value], Value]] = {
    "sqrt": _sqrt,
    "exp": _increasing(arb.exp, 0, UNIT),
    "ln": _ln,
    "abs": _abs,
    "sign": lambda x: fmpq(sign(x)),
    "floor": _floor,
    "gamma": _gamma,
    "erf": _increasing(arb.erf, 0, NIL),
    "Phi": _increasing(lambda x: (-x / arb(2).sqrt()).erfc() / 2, 0, HALF),
    "sin": lambda x: NIL if x == 0 else _finite(arb(x).sin()),
    "cos": lambda x: UNIT if x == 0 else _finite(arb(x).cos()),
    "arcsin": _arc(arb.asin, 0),
    "arccos": _arc(arb.acos, 1),
    "arctan": _increasing(arb.atan, 0, NIL),
}


def apply(name: str, x: Value) -> Value:
    """One of the primitive functions, or `psiN`, the Nth derivative of the digamma function."""
    if isinstance(x, Extension):
        return x.apply(name)
    if type(x) is Infinite:
        raise Unknown("it does arithmetic with infinity")
    meter.spent += 3
    if meter.exact and type(x) is fmpq and (form := meter.exact(name, x)) is not None:
        return form
    if name in _FUNCTIONS:
        return _FUNCTIONS[name](x)
    return _finite(acb(arb(x)).polygamma(int(name.removeprefix("psi"))).real)


def total(terms: list[Value]) -> Value:
    return sum(terms[1:], terms[0]) if terms else NIL
