"""Rates of growth as a variable X tends to infinity: X^a, (ln X)^b, e^(cX), e^(X ln X) and their products.

A rate is kept as its logarithm, a combination of levels. A level tends to infinity, and is either the k-fold logarithm
of X, written as the whole number k, or another rate.

>>> X**3  # whose logarithm is 3 ln X
Rate(logarithm=((1, Poly(3)),))
"""

from __future__ import annotations

from dataclasses import dataclass

from ....tree import Symbol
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
        """The rate whose logarithm is the sum of these levels, each times its weight."""
        weights: dict[Level, Poly] = {}
        for level, weight in parts:
            weights[level] = cancel(weights[level] + weight) if level in weights else weight
        levels = sorted((level for level, weight in weights.items() if weight), key=repr)
        return Rate(tuple((level, weights[level]) for level in levels))

    def __mul__(self, other: Rate) -> Rate:
        return Rate.of(*self.logarithm, *other.logarithm)

    def __truediv__(self, other: Rate) -> Rate:
        return self * other**-1

    def __pow__(self, exponent: Poly | Rational) -> Rate:
        return Rate.of(*((level, weight * exponent) for level, weight in self.logarithm))

    def depends_on(self, letter: Symbol) -> bool:
        in_weights = any(letter in weight.free for _, weight in self.logarithm)
        return in_weights or any(level.depends_on(letter) for level, _ in self.logarithm if isinstance(level, Rate))


Level = int | Rate
CONSTANT = Rate()


def rate_of(level: Level) -> Rate:
    """A level as a rate. The logarithm of the k-fold logarithm is level k + 1."""
    if isinstance(level, Rate):
        return level
    return Rate.of((level + 1, Poly.number(1)))


def level_of(rate: Rate) -> Level:
    """A rate that tends to infinity, in its one spelling as a level."""
    match rate.logarithm:
        case ((int(k), weight),) if k > 0 and weight == 1:
            return k - 1
    return rate


X, LOG_X = rate_of(0), rate_of(1)
# Stands for "tends to 0" where the true rate cannot be written. That it is slower is always checked.
SLOWEST = rate_of(9) ** -1


def sign(goal: Goal, value: Poly) -> int | None:
    """1, 0 or -1, if it is the same wherever the hypotheses hold."""
    if constant := value.constant:
        return 1 if constant > 0 else -1
    if is_zero(value):
        return 0
    possible, node = signs(goal, value), value.node
    for answer, test in ((1, lt(0, node)), (-1, lt(node, 0)), (0, eq(node, 0))):
        if answer in possible and goal.plainly(test):
            return answer
    return None


def trend(goal: Goal, rate: Rate) -> int | None:
    """1 if the rate tends to infinity, -1 if to zero, 0 if it is 1, and None if that is not known."""
    goal.spend()
    weights = dict(rate.logarithm)
    while weights:
        fastest = _fastest(goal, list(weights))
        if fastest is None:
            return None
        if (direction := sign(goal, weights.pop(fastest))) != 0:
            return direction
    return 0


def _fastest(goal: Goal, levels: list[Level]) -> Level | None:
    for level in levels:
        if all(other is level or _outgrows(goal, level, other) for other in levels):
            return level
    return None


def _outgrows(goal: Goal, a: Level, b: Level) -> bool:
    if isinstance(a, int) and isinstance(b, int):
        return a < b
    return trend(goal, rate_of(a) / rate_of(b)) == 1
