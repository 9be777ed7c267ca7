"""Arithmetic on any scalar, plain or not, and the six functions that the kinds of scalar are themselves built from."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from math import prod
from typing import Any, NamedTuple

from flint import arb, fmpq

from ..budget import meter
from ..errors import Undefined, Unknown
from .reals import (
    HALF,
    NIL,
    UNIT,
    Function,
    GeneralScalar,
    Infinite,
    Value,
    is_real,
    is_zero,
    monotone,
    real_power,
    sign,
    whole_power,
)

new_level = count(1).__next__
_TOO_ROUGH = "a quantity is known too roughly to compute with"


class Extension(GeneralScalar):
    """A scalar that depends on a bound variable: a jet, a polynomial or an asymptotic expansion, say.

    Extensions nest. That of the innermost binder has the highest `level`, and treats the others as constants.
    A subclass defines those of the operations that it can do.
    """

    __slots__ = ("level",)
    level: int

    def plus(self, other: Any) -> Value:
        """The sum with one of the same level."""
        raise Unknown(_TOO_ROUGH)

    def times(self, other: Any) -> Value:
        """The product with one of the same level."""
        raise Unknown(_TOO_ROUGH)

    def shifted(self, constant: Value) -> Value:
        """The sum with a scalar of a lower level."""
        raise Unknown(_TOO_ROUGH)

    def scaled(self, constant: Value) -> Value:
        """The product with a scalar of a lower level."""
        raise Unknown(_TOO_ROUGH)

    def power(self, exponent: Value) -> Value:
        """This to a constant power other than 0."""
        raise Unknown(_TOO_ROUGH)

    def apply(self, function: "Elementary") -> Value:
        """The function of this."""
        raise Unknown(_TOO_ROUGH)

    def sign(self) -> int:
        """The sign that this has for every value of the bound variable under consideration."""
        raise Unknown(_TOO_ROUGH)

    def as_exponent_of(self, base: Value) -> Value:
        """The base to this power."""
        if sign(base) <= 0:
            raise Unknown("a varying power of a number that is not positive")
        return exp(self * ln(base))

    def multiplied_out(self, exponent: Value) -> Value:
        """This to a positive whole power, by repeated products."""
        return prod([self] * (int(exponent.p) - 1), start=self)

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


def divide(a: Value, b: Value) -> Value:
    """The quotient of any two scalars."""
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
    """Any scalar to the power of any other. 0^0 is 1."""
    if type(exponent) is fmpq and exponent.q == 1 and exponent and is_real(base):
        return whole_power(base, int(exponent.p))
    if type(base) is Infinite or type(exponent) is Infinite:
        raise Unknown("it does arithmetic with infinity")
    if isinstance(exponent, Extension) and exponent.level >= getattr(base, "level", -1):
        return exponent.as_exponent_of(base)
    if is_zero(exponent):
        return UNIT
    if isinstance(base, Extension):
        return base.power(exponent)
    return real_power(base, exponent)


class Domain(NamedTuple):
    """Where a function is undefined, and what to call that in a message."""

    excludes: Callable[[Value], bool]
    fault: str


@dataclass(frozen=True, eq=False, slots=True)
class Elementary:
    """A function of one real number, with all that any kind of scalar needs to know of it. Call it on any scalar.

    The first three fields are enough for a function that is smooth wherever it is defined, with its `domain` if that
    is not the whole line. Each of the others lets more claims be settled.
    """

    name: str
    value: Function  # at a rational or a ball in its domain: see `on_ball` and `monotone`
    derivative: Function | None  # as a formula that serves for any scalar; None only for the six functions below
    domain: Domain | None = None
    rational_values: tuple[tuple[Value, Value], ...] = ()  # points, each with the rational value there
    exact: Callable[[Any], Value | None] | None = None  # an exact irrational value, at a rational or an `Exact`
    extrema: Callable[[Value], list[Value]] | None = None  # its values where it turns within a ball
    at_infinity: Callable[[Any], Value] | None = None  # of an `Expansion` that tends to plus or minus infinity
    at_singularity: Callable[[Any], Value | None] | None = None  # of one that tends to a point with no Taylor series

    def __call__(self, x: Value) -> Value:
        if isinstance(x, Extension):
            return x.apply(self)
        if type(x) is Infinite:
            raise Unknown("it does arithmetic with infinity")
        meter.spent += 3
        if self.domain is not None:
            self.require_defined(x)
        if meter.exact and type(x) is fmpq and (form := meter.exact.of_function(self, x)) is not None:
            return form
        for point, value in self.rational_values:
            if x == point:
                return value
        return self.value(x)

    def require_defined(self, x: Value) -> None:
        """Raise Undefined if x is outside the domain."""
        if self.domain is not None and self.domain.excludes(x):
            raise Undefined(self.domain.fault)


def no_extrema(_: Value) -> list[Value]:
    """The `extrema` of a monotone function."""
    return []


def _floor(x: Value) -> Value:
    if type(x) is fmpq:
        return fmpq(x.floor())
    if not abs(x) < 2**4096 or (n := x.floor().unique_fmpz()) is None:
        raise Unknown("a number is too close to a whole number to round it")
    return fmpq(n)


def _absolute(x: Value) -> Value:
    if type(x) is fmpq or not x.contains(0):
        return abs(x)
    return x.abs_upper().union(arb(0)).nonnegative_part()


# Each kind of scalar has its own way with these six. Every other function is a row of `functions.py`.
exp = Elementary("exp", monotone(arb.exp), None, rational_values=((NIL, UNIT),), extrema=no_extrema)
ln = Elementary(
    "ln",
    monotone(arb.log),
    derivative=lambda x: divide(UNIT, x),
    domain=Domain(lambda x: sign(x) <= 0, "the logarithm of a number that is not positive"),
    rational_values=((UNIT, NIL),),
    extrema=no_extrema,
)
sqrt = Elementary(
    "sqrt",
    lambda x: real_power(x, HALF),
    derivative=None,
    domain=Domain(lambda x: sign(x) < 0, "the square root of a negative number"),
    extrema=no_extrema,
)
absolute = Elementary("abs", _absolute, None)
signum = Elementary("sign", lambda x: fmpq(sign(x)), None, extrema=no_extrema)
floor = Elementary("floor", _floor, None, extrema=no_extrema)
