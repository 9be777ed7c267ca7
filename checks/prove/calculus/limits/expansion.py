"""Asymptotic expansions with a remainder. Each stands for a function that is defined for all large X."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import factorial

from ....tree import call
from ...kernel.build import ne, power
from ...kernel.factors import cancel, is_zero, reciprocal
from ...kernel.goal import Goal
from ...kernel.normal_form import Poly, Rational
from ...kernel.rules import NoProof
from .growth_rates import STEADY, Rate, level_of, rate_of, sign, trend

# The reason for a failure that more terms may mend.
IMPRECISE = "all the terms that were kept have cancelled"


@dataclass(frozen=True)
class Expansion:
    """The sum of the terms, and of something at most a constant times the sum of the errors."""

    goal: Goal
    order: int  # how many terms of each Taylor series are kept
    terms: tuple[tuple[Rate, Poly], ...] = ()
    errors: tuple[Rate, ...] = ()

    def new(self, terms: Iterable[tuple[Rate, Poly]] = (), errors: Iterable[Rate] = ()) -> Expansion:
        kept = self._greatest(errors)
        merged: dict[Rate, Poly] = {}
        for rate, coefficient in terms:
            merged[rate] = merged[rate] + coefficient if rate in merged else coefficient
        visible = ((rate, cancel(c)) for rate, c in merged.items() if not self._within(rate, kept) and not is_zero(c))
        return Expansion(self.goal, self.order, tuple(visible), kept)

    def _within(self, rate: Rate, bounds: Iterable[Rate]) -> bool:
        return any(trend(self.goal, rate / bound) in (-1, 0) for bound in bounds)

    def _greatest(self, rates: Iterable[Rate]) -> tuple[Rate, ...]:
        kept: list[Rate] = []
        for rate in dict.fromkeys(rates):
            if not self._within(rate, kept):
                kept = [other for other in kept if not self._within(other, [rate])] + [rate]
        return tuple(kept)

    def constant(self, value: Poly | Rational, rate: Rate = STEADY) -> Expansion:
        return self.new([(rate, value if isinstance(value, Poly) else Poly.number(value))])

    @property
    def size(self) -> tuple[Rate, ...]:
        """Rates that bound the whole."""
        return self._greatest([*(rate for rate, _ in self.terms), *self.errors])

    @property
    def may_grow(self) -> bool:
        """Whether some term tends to infinity, unless its coefficient happens to be 0."""
        return any(trend(self.goal, rate) == 1 and sign(self.goal, c) != 0 for rate, c in self.terms)

    @property
    def bound(self) -> Expansion:
        """Anything that is at most a constant times this."""
        return self.new(errors=self.size)

    def __add__(self, other: Expansion | Poly | Rational) -> Expansion:
        other = other if isinstance(other, Expansion) else self.constant(other)
        return self.new(self.terms + other.terms, self.errors + other.errors)

    def __sub__(self, other: Expansion | Poly | Rational) -> Expansion:
        return self + other * -1

    def __mul__(self, other: Expansion | Poly | Rational) -> Expansion:
        other = other if isinstance(other, Expansion) else self.constant(other)
        self.goal.spend(len(self.terms) * len(other.terms))
        errors = [e * r for a, b in ((self, other), (other, self)) for e in a.errors for r in b.size]
        return self.new(((r * s, c * d) for r, c in self.terms for s, d in other.terms), errors)

    def leading(self) -> tuple[Rate, Poly, Expansion]:
        """(r, c, u) where this is c r (1 + u), c is not zero and u tends to 0."""
        goal = self.goal
        for rate, c in self.terms:
            rest = Expansion(goal, self.order, tuple(term for term in self.terms if term[0] != rate), self.errors)
            if all(trend(goal, other / rate) == -1 for other in rest.size):
                if sign(goal, c) == 0:
                    return rest.leading()
                goal.require(ne(c.node, 0))
                return rate, c, rest * self.constant(reciprocal(c), rate**-1)
        raise NoProof("no leading term" if self.terms or not self.errors else IMPRECISE)

    def sign(self) -> int:
        """The sign for all large X."""
        direction = sign(self.goal, self.leading()[1]) if self.terms or self.errors else 0
        if direction is None:
            raise NoProof("the leading term may have either sign")
        return direction

    def parts(self) -> tuple[list[tuple[Rate, Poly]], Poly, Expansion]:
        """The terms that tend to infinity, the constant, and the rest, which tends to 0."""
        groups: dict[int | None, list[tuple[Rate, Poly]]] = {1: [], 0: [], -1: [], None: []}
        for term in self.terms:
            groups[trend(self.goal, term[0])].append(term)
        if groups[None]:
            raise NoProof("a term may grow or decay")
        if any(trend(self.goal, error) != -1 for error in self.errors):
            raise NoProof(IMPRECISE)
        large = [term for term in groups[1] if sign(self.goal, term[1]) != 0]
        return large, Poly.sum(c for _, c in groups[0]), self.new(groups[-1], self.errors)

    def taylor(self, coefficients: Sequence[Poly | Rational]) -> Expansion:
        """A function, smooth at 0 and with these first coefficients, of this expansion, which tends to 0."""
        if any(trend(self.goal, rate) != -1 for rate in self.size):
            raise NoProof("the argument does not tend to 0")
        result = self.new(errors=[rate ** len(coefficients) for rate in self.size])
        term = self.new([(STEADY, Poly.number(1))], result.errors)
        for coefficient in coefficients:
            result += term * coefficient
            term = term * self + self.new(errors=result.errors)
        return result

    def exp(self) -> Expansion:
        rough = STEADY in self.errors
        large, constant, small = (
            self.new(self.terms, [e for e in self.errors if e != STEADY]) if rough else self
        ).parts()
        rate = Rate.of(*((level_of(r), c) for r, c in large))
        if rough:
            return self.new(errors=[rate])
        series = small.taylor([Fraction(1, factorial(k)) for k in range(self.order)])
        return series * self.constant(self.goal.poly(call("exp", constant.node)), rate)

    def ln(self) -> Expansion:
        rate, c, small = self.leading()
        series = small.taylor([Fraction((-1) ** (k + 1), k) if k else 0 for k in range(self.order)])
        levels = self.new((rate_of(level), weight) for level, weight in rate.logarithm)
        return series + levels + self.goal.poly(call("ln", c.node))

    def __pow__(self, exponent: Poly | Rational) -> Expansion:
        p = exponent if isinstance(exponent, Poly) else Poly.number(exponent)
        if isinstance(n := p.constant, int) and n >= 0:
            half = self ** (n // 2) if n > 1 else self.constant(1)
            return half * half * self if n % 2 else half * half
        if not self.terms and not self.errors:
            return self.constant(self.goal.poly(power(0, p.node)))
        rate, c, small = self.leading()
        coefficients = [Poly.number(1)]
        for k in range(1, self.order):
            coefficients.append(coefficients[-1] * (p - (k - 1)) * Fraction(1, k))
        return small.taylor(coefficients) * self.constant(self.goal.poly(power(c.node, p.node)), rate**p)
