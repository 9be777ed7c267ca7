"""Intervals with exact ends, for numbers that were rounded before they were printed."""

from ..errors import Undefined, Unknown
from .functions import larger, smaller
from .jets import taylor
from .reals import NIL, Value, hull, is_integer, sign
from .scalars import Elementary, Extension, absolute, power


class Rounded(Extension):
    """All values from `low` to `high`. It is the exact range when each rounded number is used once.

    >>> from flint import fmpq
    >>> range_of(power(Rounded(fmpq(-1), fmpq(2)), fmpq(2)))
    (0, 4)
    """

    __slots__ = ("high", "low")

    def __init__(self, first: Value, *others: Value) -> None:
        self.level = 0
        self.low = self.high = first
        for value in others:
            self.low = smaller(self.low, value)
            self.high = larger(self.high, value)

    def plus(self, other: "Rounded") -> Value:
        return Rounded(self.low + other.low, self.high + other.high)

    def times(self, other: "Rounded") -> Value:
        return Rounded(*(a * b for a in (self.low, self.high) for b in (other.low, other.high)))

    def shifted(self, constant: Value) -> Value:
        return Rounded(self.low + constant, self.high + constant)

    def scaled(self, constant: Value) -> Value:
        return Rounded(self.low * constant, self.high * constant)

    def sign(self) -> int:
        if sign(self.low) != sign(self.high):
            raise Unknown("a rounded number may be zero")
        return sign(self.low)

    def power(self, exponent: Value) -> Value:
        if sign(exponent) < 0 or (not is_integer(exponent) and sign(self.low) < 0):
            self.sign()  # raises Unknown if the power is undefined for only some of the values
        return Rounded(*(power(x, exponent) for x in self._ends_and_zero()))

    def apply(self, function: Elementary) -> Value:
        if function is absolute:
            return Rounded(*map(absolute, self._ends_and_zero()))
        whole_range = hull(self.low, self.high)
        try:
            at_ends = function(self.low), function(self.high)
        except Undefined as error:
            function(whole_range)  # raises Undefined if it is so throughout
            raise Unknown(f"within its rounding, a number may give {error}") from error
        return Rounded(*at_ends, *_extrema(function, whole_range))

    def _ends_and_zero(self) -> list[Value]:
        """The ends, and zero if it lies between them."""
        if sign(self.low) < 0 < sign(self.high):
            return [self.low, self.high, NIL]
        return [self.low, self.high]


def _extrema(function: Elementary, x: Value) -> list[Value]:
    """The function's values where it turns within a ball. If its row does not say, it must be shown not to turn."""
    if function.extrema is not None:
        return function.extrema(x)
    _, slope = taylor(function, x, 1)
    sign(slope)  # raises Unknown if the slope may change sign
    return []


def range_of(value: Value) -> tuple[Value, Value]:
    """The least and the greatest value of a scalar that may be rounded."""
    return (value.low, value.high) if isinstance(value, Rounded) else (value, value)
