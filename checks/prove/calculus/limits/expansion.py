"""Asymptotic expansions with a remainder. Each stands for a function that is defined for all large X."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from math import factorial
from typing import NamedTuple

from ....tree import call
from ...kernel.build import ne, power
from ...kernel.factors import cancel, is_zero, reciprocal
from ...kernel.goal import Goal
from ...kernel.normal_form import Poly, Rational
from ...kernel.rules import NoProof
from .growth_rates import CONSTANT, Rate, level_of, rate_of, sign, trend

# The reason for a failure that more terms may mend.
IMPRECISE = "all the terms that were kept have cancelled"
# A rate and its coefficient.
Term = tuple[Rate, Poly]


class Leading(NamedTuple):
    """The function is coefficient * rate * (1 + correction). The coefficient is not 0; the correction tends to 0."""

    rate: Rate
    coefficient: Poly
    correction: Expansion


class Parts(NamedTuple):
    """The terms that tend to infinity, the constant, and the rest, which tends to 0."""

    large: list[Term]
    constant: Poly
    small: Expansion


@dataclass(frozen=True)
class Expansion:
    """The sum of the terms, and of something at most a constant times the sum of the errors."""

    goal: Goal
    order: int  # how many terms of each Taylor series are kept
    terms: tuple[Term, ...] = ()
    errors: tuple[Rate, ...] = ()

    def new(self, terms: Iterable[Term] = (), errors: Iterable[Rate] = ()) -> Expansion:
        """An expansion in the same goal, with like terms gathered and those that the errors swamp left out."""
        greatest_errors = self._greatest(errors)
        gathered: dict[Rate, Poly] = {}
        for rate, coefficient in terms:
            gathered[rate] = gathered[rate] + coefficient if rate in gathered else coefficient
        visible = tuple(
            (rate, cancel(coefficient))
            for rate, coefficient in gathered.items()
            if not self._within(rate, greatest_errors) and not is_zero(coefficient)
        )
        return Expansion(self.goal, self.order, visible, greatest_errors)

    def _within(self, rate: Rate, bounds: Iterable[Rate]) -> bool:
        """Whether the rate is at most that of one of the bounds."""
        return any(trend(self.goal, rate / bound) in (-1, 0) for bound in bounds)

    def _greatest(self, rates: Iterable[Rate]) -> tuple[Rate, ...]:
        """The rates that are not known to be within another."""
        kept: list[Rate] = []
        for rate in dict.fromkeys(rates):
            if not self._within(rate, kept):
                kept = [other for other in kept if not self._within(other, [rate])]
                kept.append(rate)
        return tuple(kept)

    def single_term(self, value: Poly | Rational, rate: Rate = CONSTANT) -> Expansion:
        coefficient = value if isinstance(value, Poly) else Poly.number(value)
        return self.new([(rate, coefficient)])

    @property
    def is_zero(self) -> bool:
        return not self.terms and not self.errors

    @property
    def size(self) -> tuple[Rate, ...]:
        """Rates that bound the whole."""
        rates = [rate for rate, _ in self.terms]
        return self._greatest([*rates, *self.errors])

    @property
    def may_grow(self) -> bool:
        """Whether some term tends to infinity, unless its coefficient happens to be 0."""
        return any(trend(self.goal, rate) == 1 and sign(self.goal, c) != 0 for rate, c in self.terms)

    @property
    def bound(self) -> Expansion:
        """Anything that is at most a constant times this."""
        return self.new(errors=self.size)

    def __add__(self, other: Expansion | Poly | Rational) -> Expansion:
        other = other if isinstance(other, Expansion) else self.single_term(other)
        return self.new(self.terms + other.terms, self.errors + other.errors)

    def __sub__(self, other: Expansion | Poly | Rational) -> Expansion:
        return self + other * -1

    def __mul__(self, other: Expansion | Poly | Rational) -> Expansion:
        other = other if isinstance(other, Expansion) else self.single_term(other)
        self.goal.spend(len(self.terms) * len(other.terms))
        errors = [error * rate for error in self.errors for rate in other.size]
        errors += [error * rate for error in other.errors for rate in self.size]
        terms = ((r * s, c * d) for r, c in self.terms for s, d in other.terms)
        return self.new(terms, errors)

    def leading(self) -> Leading:
        """The term that outgrows all the rest."""
        goal = self.goal
        for rate, coefficient in self.terms:
            rest = replace(self, terms=tuple((other, c) for other, c in self.terms if other != rate))
            if not all(trend(goal, other / rate) == -1 for other in rest.size):
                continue
            if sign(goal, coefficient) == 0:
                return rest.leading()
            goal.require(ne(coefficient.node, 0))
            return Leading(rate, coefficient, rest * self.single_term(reciprocal(coefficient), rate**-1))
        raise NoProof(IMPRECISE if self.errors and not self.terms else "no leading term")

    def sign(self) -> int:
        """The sign for all large X."""
        if self.is_zero:
            return 0
        direction = sign(self.goal, self.leading().coefficient)
        if direction is None:
            raise NoProof("the leading term may have either sign")
        return direction

    def parts(self) -> Parts:
        by_trend: dict[int | None, list[Term]] = {1: [], 0: [], -1: [], None: []}
        for rate, coefficient in self.terms:
            by_trend[trend(self.goal, rate)].append((rate, coefficient))
        if by_trend[None]:
            raise NoProof("a term may grow or decay")
        if any(trend(self.goal, error) != -1 for error in self.errors):
            raise NoProof(IMPRECISE)
        return Parts(
            large=[(rate, c) for rate, c in by_trend[1] if sign(self.goal, c) != 0],
            constant=Poly.sum(c for _, c in by_trend[0]),
            small=self.new(by_trend[-1], self.errors),
        )

    def taylor(self, coefficients: Sequence[Poly | Rational]) -> Expansion:
        """A function, smooth at 0 and with these first coefficients, of this expansion, which tends to 0."""
        if any(trend(self.goal, rate) != -1 for rate in self.size):
            raise NoProof("the argument does not tend to 0")
        total = self.new(errors=[rate ** len(coefficients) for rate in self.size])
        power_of_self = self.new([(CONSTANT, Poly.number(1))], total.errors)
        for coefficient in coefficients:
            total += power_of_self * coefficient
            power_of_self = power_of_self * self + self.new(errors=total.errors)
        return total

    def exp(self) -> Expansion:
        """The exponential. An error that is only bounded leaves no more than its rate."""
        if CONSTANT in self.errors:
            other_errors = [error for error in self.errors if error != CONSTANT]
            large = self.new(self.terms, other_errors).parts().large
            return self.new(errors=[_exponential_rate(large)])
        large, constant, small = self.parts()
        series = small.taylor([Fraction(1, factorial(k)) for k in range(self.order)])
        coefficient = self.goal.poly(call("exp", constant.node))
        return series * self.single_term(coefficient, _exponential_rate(large))

    def ln(self) -> Expansion:
        rate, coefficient, correction = self.leading()
        mercator = [Fraction((-1) ** (k + 1), k) for k in range(1, self.order)]
        series = correction.taylor([0, *mercator])
        of_rate = self.new((rate_of(level), weight) for level, weight in rate.logarithm)
        return series + of_rate + self.goal.poly(call("ln", coefficient.node))

    def __pow__(self, exponent: Poly | Rational) -> Expansion:
        """By repeated squaring, or else by the binomial series."""
        p = exponent if isinstance(exponent, Poly) else Poly.number(exponent)
        if isinstance(n := p.constant, int) and n >= 0:
            root = self ** (n // 2) if n > 1 else self.single_term(1)
            return root * root * self if n % 2 else root * root
        if self.is_zero:
            return self.single_term(self.goal.poly(power(0, p.node)))
        rate, coefficient, correction = self.leading()
        binomials = [Poly.number(1)]
        for k in range(1, self.order):
            binomials.append(binomials[-1] * (p - (k - 1)) * Fraction(1, k))
        series = correction.taylor(binomials)
        return series * self.single_term(self.goal.poly(power(coefficient.node, p.node)), rate**p)


def _exponential_rate(large: list[Term]) -> Rate:
    return Rate.of(*((level_of(rate), coefficient) for rate, coefficient in large))
