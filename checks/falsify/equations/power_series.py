"""Taylor series whose coefficients are balls. They do what jets do, but FLINT's arithmetic makes long ones cheap."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from flint import arb, arb_series, ctx, fmpq

from ..budget import meter
from ..errors import Unknown
from ..numbers.reals import HALF, Value, ball, finite_ball, is_integer, sign
from ..numbers.scalars import Elementary, Extension, absolute, exp, ln, sqrt

LONGEST = 32
_WORK = 10  # of one operation, in visits of a node


@contextmanager
def long_series() -> Iterator[None]:
    """FLINT otherwise keeps ten terms."""
    usual, ctx.cap = ctx.cap, LONGEST
    try:
        yield
    finally:
        ctx.cap = usual


class PowerSeries(Extension):
    """An operation succeeds only where its result is smooth around every point of the first coefficient's ball."""

    __slots__ = ("series",)

    def __init__(self, level: int, series: Any) -> None:
        meter.charge(_WORK)
        self.level, self.series = level, series

    @classmethod
    def of(cls, level: int, terms: list[Value]) -> "PowerSeries":
        return cls(level, arb_series(list(map(ball, terms)), prec=len(terms)))

    def coefficient(self, value: Value, k: int) -> Value:
        """The kth coefficient of a value computed from this series."""
        if isinstance(value, PowerSeries):
            return finite_ball(value.series[k])
        return arb(0) if k else ball(value)

    def plus(self, other: "PowerSeries") -> Value:
        return PowerSeries(self.level, self.series + other.series)

    def times(self, other: "PowerSeries") -> Value:
        return PowerSeries(self.level, self.series * other.series)

    def shifted(self, constant: Value) -> Value:
        return PowerSeries(self.level, self.series + ball(constant))

    def scaled(self, constant: Value) -> Value:
        return PowerSeries(self.level, self.series * ball(constant))

    def sign(self) -> int:
        if side := sign(self.series[0]):
            return side
        raise Unknown("a function may not be smooth at the point")

    def power(self, exponent: Value) -> Value:
        if is_integer(exponent) and 0 < exponent <= 8:
            return self.multiplied_out(exponent)
        side = self.sign()
        if exponent == -1:
            return PowerSeries(self.level, 1 / self.series)
        if side < 0 and not is_integer(exponent):
            raise Unknown("a power may not be defined")
        size = exp(ln(self * fmpq(side)) * exponent)
        return -size if side < 0 and exponent.p % 2 else size

    def apply(self, function: Elementary) -> Value:
        if function is absolute:
            return self * fmpq(self.sign())
        if function is sqrt:
            return self.power(HALF)
        if function.name in ("exp", "sin", "cos"):
            return PowerSeries(self.level, getattr(self.series, function.name)())
        if function.derivative is None:
            raise Unknown("a function may not be smooth at the point")
        value = function(self.series[0])
        if self.series.prec <= 1:
            function.derivative(self.series[0])  # raises where it is not smooth
            return PowerSeries.of(self.level, [value])
        shorter = PowerSeries(
            self.level, arb_series(self.series.coeffs()[: self.series.prec - 1], self.series.prec - 1)
        )
        slope = PowerSeries(self.level, self.series.derivative()) * function.derivative(shorter)
        return PowerSeries(self.level, slope.series.integral()) + value
