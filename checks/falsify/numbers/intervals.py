"""Intervals with exact ends, for numbers that were rounded before they were printed."""

from flint import arb, fmpq

from ..budget import Undefined, Unknown
from .functions import FUNCTIONS
from .scalars import NIL, UNIT, Extension, Value, apply, ball, power, sign

_MONOTONE = frozenset({"sqrt", "exp", "ln", "sign", "floor", "erf", "Phi", "arcsin", "arccos", "arctan"})


class Span(Extension):
    """All values from `low` to `high`. It is the exact range when each rounded number is used once."""

    __slots__ = ("high", "low")

    def __init__(self, *values: Value) -> None:
        self.level = 0
        self.low = self.high = values[0]
        for value in values[1:]:
            self.low, self.high = FUNCTIONS["min"](self.low, value), FUNCTIONS["max"](self.high, value)

    def plus(self, other: "Span") -> Value:
        return Span(self.low + other.low, self.high + other.high)

    def times(self, other: "Span") -> Value:
        return Span(*(a * b for a in (self.low, self.high) for b in (other.low, other.high)))

    def shifted(self, constant: Value) -> Value:
        return Span(self.low + constant, self.high + constant)

    def scaled(self, constant: Value) -> Value:
        return Span(self.low * constant, self.high * constant)

    def sign(self) -> int:
        if sign(self.low) != sign(self.high):
            raise Unknown("a rounded number may be zero")
        return sign(self.low)

    def power(self, exponent: Value) -> Value:
        if sign(exponent) < 0 or (type(exponent) is not fmpq or exponent.q != 1) and sign(self.low) < 0:
            self.sign()
        inside = [NIL] if sign(self.low) < 0 < sign(self.high) else []
        return Span(*(power(x, exponent) for x in (self.low, self.high, *inside)))

    def apply(self, name: str) -> Value:
        if name == "abs":
            inside = [NIL] if sign(self.low) < 0 < sign(self.high) else []
            return Span(apply(name, self.low), apply(name, self.high), *inside)
        try:
            ends = [apply(name, self.low), apply(name, self.high)]
        except Undefined as error:
            apply(name, ball(self.low).union(ball(self.high)))
            raise Unknown(f"within its rounding, a number may give {error}") from error
        return Span(*ends, *self._turning_values(name))

    def _turning_values(self, name: str) -> list[Value]:
        if name in _MONOTONE:
            return []
        whole_range = ball(self.low).union(ball(self.high))
        if name == "gamma":
            sign(apply("psi0", whole_range))
            return []
        turns = (whole_range / arb.pi() - (0.5 if name == "sin" else 0)) / 2
        return [value for value, at in ((UNIT, turns), (-UNIT, turns + 0.5)) if at.contains_integer()]


def ends(value: Value) -> tuple[Value, Value]:
    return (value.low, value.high) if isinstance(value, Span) else (value, value)
