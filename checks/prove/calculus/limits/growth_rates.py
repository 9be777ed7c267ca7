"""Rates of growth as a variable X tends to infinity: X^a, (ln X)^b, e^(cX), e^(X ln X) and their products.

A rate is kept as its logarithm, a combination of levels. A level tends to infinity, and is either the k-fold logarithm
of X, written as the whole number k, or another rate.
"""

from __future__ import annotations

from dataclasses import dataclass

from ...kernel.build import eq, lt
from ...kernel.factors import cancel, is_zero
from ...kernel.goal import Goal
from ...kernel.normal_form import Poly, Rational
from ...kernel.signs import signs


@dataclass(frozen=True)
class Rate:
    logarithm: tuple[tuple[Level, Poly], ...] = ()

    @staticmethod
    def of(*parts: tuple[Level, Poly]) -> Rate:
        merged: dict[Level, Poly] = {}
        for level, weight in parts:
            merged[level] = cancel(merged[level] + weight) if level in merged else weight
        return Rate(tuple(sorted((part for part in merged.items() if part[1]), key=lambda part: repr(part[0]))))

    def __mul__(self, other: Rate) -> Rate:
        return Rate.of(*self.logarithm, *other.logarithm)

    def __truediv__(self, other: Rate) -> Rate:
        return self * other**-1

    def __pow__(self, exponent: Poly | Rational) -> Rate:
        return Rate.of(*((level, weight * exponent) for level, weight in self.logarithm))


Level = int | Rate
STEADY = Rate()


def rate_of(level: Level) -> Rate:
    return level if isinstance(level, Rate) else Rate(((level + 1, Poly.number(1)),))


def level_of(rate: Rate) -> Level:
    """A rate that tends to infinity, in its one spelling as a level."""
    match rate.logarithm:
        case ((int(k), weight),) if k > 0 and weight == 1:
            return k - 1
    return rate


X = rate_of(0)
# Stands for "tends to 0" where the true rate cannot be written. That it is slower is always checked.
SLOWEST = rate_of(9) ** -1


def sign(goal: Goal, value: Poly) -> int | None:
    """1, 0 or -1, if it is the same wherever the hypotheses hold."""
    if (constant := value.constant) is not None:
        return (constant > 0) - (constant < 0)
    if is_zero(value):
        return 0
    possible, node = signs(goal, value), value.node
    tests = ((1, lt(0, node)), (-1, lt(node, 0)), (0, eq(node, 0)))
    return next((answer for answer, test in tests if answer in possible and goal.plainly(test)), None)


def trend(goal: Goal, rate: Rate) -> int | None:
    """1 if the rate tends to infinity, -1 if to zero, 0 if it is 1."""
    goal.spend()
    parts = list(rate.logarithm)
    while parts:
        top = next((part for part in parts if all(o is part or _outgrows(goal, part[0], o[0]) for o in parts)), None)
        direction = None if top is None else sign(goal, top[1])
        if direction != 0:
            return direction
        parts = [part for part in parts if part is not top]
    return 0


def _outgrows(goal: Goal, a: Level, b: Level) -> bool:
    return a < b if isinstance(a, int) and isinstance(b, int) else trend(goal, rate_of(a) / rate_of(b)) == 1
