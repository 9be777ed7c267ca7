"""Asymptotic expansions as u goes to infinity, whose remainders are bounded for every u past a start."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import takewhile
from typing import NamedTuple

from flint import arb, fmpq

from ..budget import meter
from ..errors import Unknown
from . import growth as rates
from .growth import LOGARITHM, POWER, Growth
from .jets import taylor
from .reals import HALF, NIL, UNIT, Function, Value, ball, hull, is_integer, is_rational, is_real, is_zero, sign
from .scalars import Elementary, Extension, absolute, exp, floor, ln, new_level, power, signum, sqrt


class Term(NamedTuple):
    coefficient: Value
    growth: Growth
    rough: bool = False  # the coefficient is no constant: it varies with u, within its ball


def _faster(term: Term, other: Term) -> int | None:
    """1, 0 or -1 as the term grows faster than the other, as fast, or slower; None if that cannot be told."""
    meter.charge(5)
    return rates.direction(rates.ratio(term.growth, other.growth))


@dataclass
class Phase:
    """Confines u to those values at which one quantity is this share of a period past a whole number of periods.

    That quantity is the first exact expansion, tending to infinity, of which a periodic function is taken. It is
    continuous, so there are such u however far out one goes.
    """

    share: Value
    anchor: tuple[bool, list[Term]] | None = None  # whether the period is 1 rather than 2 pi, and the quantity

    def fixes(self, unit_period: bool, terms: list[Term]) -> bool:
        """Whether these terms are the quantity whose phase is fixed. The first that can be becomes so."""
        if self.anchor is None and not terms[-1].rough:
            self.anchor = unit_period, terms
        return self.anchor == (unit_period, terms)  # balls compare equal only if they are exact, or the very same ball


@dataclass(frozen=True)
class Frame:
    """What all the expansions in one variable u have in common."""

    start: Value  # a ball, at least 16
    depth: int  # how many terms are kept
    whole: bool  # u takes only whole values
    phase: Phase | None = None


class Expansion(Extension):
    """A sum of terms, the fastest first. Only the last can be rough. No terms at all is exactly zero.

    >>> u = Expansion.variable(fmpq(1000), depth=3)
    >>> (ln(1 + power(u, -UNIT)) * u).leading.coefficient
    1
    """

    __slots__ = ("frame", "terms")

    def __init__(self, level: int, frame: Frame, terms: list[Term]) -> None:
        self.level, self.frame, self.terms = level, frame, terms

    @classmethod
    def variable(cls, start: Value, depth: int, whole: bool = False, phase: Phase | None = None) -> "Expansion":
        """A new variable u."""
        return cls(new_level(), Frame(arb(start), depth, whole, phase), [Term(UNIT, rates.of_power(UNIT))])

    def of(self, value: Value) -> "Expansion":
        """A value computed from this variable, as an expansion even if it is constant."""
        if isinstance(value, Expansion) and value.level == self.level:
            return value
        if type(value) is int:
            value = fmpq(value)
        if not is_real(value):
            raise Unknown("a limit or a tail depends on another varying quantity")
        return self._with([] if is_zero(value) else [Term(value, ())])

    @property
    def leading(self) -> Term:
        return self.terms[0]

    def varying_within(self, values: Value) -> "Expansion":
        """A quantity of which nothing is known but that it stays in this ball."""
        return self._single(values, (), rough=True)

    def fixed_phase(self, unit_period: bool) -> Value | None:
        """The share of a period (1, or else 2 pi) by which this is past a whole number of them, if u is so confined."""
        phase = self.frame.phase
        if phase and self.sign() and phase.fixes(unit_period, self.terms):
            return phase.share
        return None

    def _with(self, terms: list[Term]) -> "Expansion":
        return Expansion(self.level, self.frame, terms)

    def _sum(self, terms: Iterable[Term]) -> "Expansion":
        """Terms in any order, as an expansion. It ends at its first rough term, or at the frame's depth."""
        ordered: list[Term] = []
        for term in terms:
            self._insert(ordered, term)
        up_to_rough = next((k + 1 for k, term in enumerate(ordered) if term.rough), len(ordered))
        kept = min(up_to_rough, self.frame.depth)
        if kept < len(ordered):
            ordered[kept - 1 :] = [self._lumped(ordered[kept - 1 :])]
        return self._with(ordered)

    def _insert(self, ordered: list[Term], term: Term) -> None:
        """Put a term in its place, or merge it with one that is neither faster nor slower."""
        place = len(ordered)
        faster: int | None = 1
        while place and (faster := _faster(term, ordered[place - 1])) == 1:
            place -= 1
        if faster in (1, -1):
            ordered.insert(place, term)
            return
        other = ordered.pop(place - 1)
        if faster is None:
            c = hull(other.coefficient, NIL) + hull(term.coefficient, NIL)
            self._insert(ordered, Term(c, rates.ceiling(term.growth, other.growth), rough=True))
        elif not is_zero(c := other.coefficient + term.coefficient):
            ordered.insert(place - 1, Term(c, other.growth, other.rough or term.rough))

    def _lumped(self, terms: list[Term]) -> Term:
        """Several terms as one with the growth of the first."""
        first, *rest = terms
        meter.charge(12 * len(rest))
        coefficient = first.coefficient
        for term in rest:
            relative = rates.ratio(term.growth, first.growth)
            coefficient += term.coefficient * rates.bound(relative, self.frame.start)
        return Term(coefficient, first.growth, first.rough or bool(rest))

    def _single(self, coefficient: Value, growth: Growth, rough: bool = False) -> "Expansion":
        return self._with([Term(coefficient, growth, rough)])

    def plus(self, other: "Expansion") -> Value:
        return self._sum(self.terms + other.terms)

    def times(self, other: "Expansion") -> Value:
        return self._sum(
            Term(a.coefficient * b.coefficient, rates.product(a.growth, b.growth), a.rough or b.rough)
            for a in self.terms
            for b in other.terms
        )

    def shifted(self, constant: Value) -> Value:
        return self.plus(self.of(constant))

    def scaled(self, constant: Value) -> Value:
        factor = self.of(constant)
        if not factor.terms:
            return factor
        c = factor.leading.coefficient
        return self._with([Term(term.coefficient * c, term.growth, term.rough) for term in self.terms])

    def sign(self) -> int:
        return sign(self._lumped(self.terms).coefficient) if self.terms else 0

    def trend(self) -> int:
        """1 if its leading growth rises, 0 if that is constant, and -1 if the expansion tends to zero."""
        if not self.terms:
            return -1
        if (trend := rates.direction(self.leading.growth)) is None:
            raise Unknown("a rate of growth cannot be told")
        return trend

    def range(self) -> Value:
        """A ball that holds all its values, if it is bounded."""
        return sum((t.coefficient * rates.bound(t.growth, self.frame.start) for t in self.terms), arb(0))

    def _factored(self) -> tuple[Growth, "Expansion"]:
        """Its leading growth, and the bounded expansion that multiplies it."""
        lead = self.leading.growth
        return lead, self._with([t._replace(growth=rates.ratio(t.growth, lead)) for t in self.terms])

    def _composed(self, function: Function) -> Value:
        """A smooth function of a bounded expansion, by Taylor's theorem with Lagrange's remainder."""
        if not self.terms:
            return function(NIL)
        first, *rest = self.terms
        if first.growth:
            centre, small = NIL, self
        elif first.rough:
            return self.varying_within(function(ball(first.coefficient)))
        else:
            centre, small = first.coefficient, self._with(rest)
        if not small.terms:
            return function(centre)
        depth = self.frame.depth
        remainder = taylor(function, hull(centre, self.range()), depth)[depth]
        result = self.varying_within(ball(remainder))
        for coefficient in reversed(taylor(function, centre, depth - 1)):
            result = result.times(small).shifted(coefficient)
        return result

    def power(self, exponent: Value) -> Value:
        if not self.terms:
            return power(NIL, exponent)
        if not is_real(exponent):
            raise Unknown("a limit or a tail depends on another varying quantity")
        if is_integer(exponent) and 0 < exponent <= 4:
            return self if exponent == 1 else self.times(self.power(exponent - 1))
        power(fmpq(self.sign()), exponent)  # undefined for a fractional power of a negative expansion
        lead, rest = self._factored()
        return self._single(UNIT, rates.raised(lead, exponent)) * rest._composed(lambda x: power(x, exponent))

    def as_exponent_of(self, base: Value) -> Value:
        """A negative base is allowed if this is a u + b, with a, b and u all whole."""
        by_degree = {rates.power_of(term.growth): term.coefficient for term in self.terms}
        is_whole = self.frame.whole and by_degree.keys() <= {NIL, UNIT} and all(map(is_integer, by_degree.values()))
        if is_whole and sign(base) < 0:
            a, b = by_degree.get(UNIT, NIL), by_degree.get(NIL, NIL)
            signs = self.varying_within(arb(0, 1)) if a.p % 2 else power(-UNIT, b)
            return super().as_exponent_of(-base) * signs
        if is_zero(base) and self.sign() > 0:
            return NIL
        return super().as_exponent_of(base)

    def apply(self, function: Elementary) -> Value:
        if function is absolute:
            return self.scaled(fmpq(self.sign()))
        if function is signum:
            return fmpq(self.sign())
        if function is sqrt:
            sqrt.require_defined(self)
            return self.power(HALF)
        if function is exp:
            return self._exponential()
        if function is ln:
            return self._logarithm()
        if function is floor:
            return self._floor()
        if self.trend() > 0:
            function.require_defined(self)
            if function.at_infinity is None:
                raise Unknown(f"{function.name} cannot be followed to infinity")
            return function.at_infinity(self)
        if function.at_singularity and (value := function.at_singularity(self)) is not None:
            return value
        return self._composed(function)

    def _floor(self) -> Value:
        if self.trend() > 0:
            share = self.fixed_phase(unit_period=True)
            return self - (self.varying_within(hull(NIL, UNIT)) if share is None else share)
        level = floor(self.leading.coefficient) if self.trend() == 0 else NIL
        if not abs(self.range() - level) < 1:
            raise Unknown("a floor cannot be told")
        return level - 1 if self.of(self - level).sign() < 0 else level

    def _exponential(self) -> Value:
        """The terms that rise become a growth, and the exponential of the bounded rest multiplies it."""
        rising = list(takewhile(lambda term: rates.direction(term.growth) in (1, None), self.terms))
        growth = []
        for term in rising:
            scales = dict(term.growth)
            b, j = scales.pop(POWER, NIL), scales.pop(LOGARITHM, NIL)
            if scales or not is_rational(b) or not is_integer(j):
                return self._vanishing()
            growth.append(((b, int(j.p)), term.coefficient))
        if rising and rising[-1].rough:  # a varying rate must not pass for a constant one
            return self._single(arb(1), tuple(growth), rough=True)
        bounded = self._with(self.terms[len(rising) :])
        factor = bounded._composed(exp) if bounded.terms else UNIT
        return self._single(UNIT, tuple(growth)) * self.of(factor)

    def _vanishing(self) -> Value:
        """exp of something that falls faster than any power of u is at most exp(c u), for some c below zero."""
        lump = self._lumped(self.terms)
        least = 1 / rates.bound(rates.ratio(rates.of_power(UNIT), lump.growth), self.frame.start).upper()
        if not lump.coefficient < 0:
            raise Unknown("a rate of growth is out of reach")
        return self._single(hull(NIL, UNIT), (((UNIT, 0), (lump.coefficient * least).upper()),), rough=True)

    def _logarithm(self) -> Value:
        """The logarithm of the leading growth is a sum of its scales, and that of the bounded rest is added."""
        ln.require_defined(self)
        lead, rest = self._factored()
        rising = []
        for (b, j), c in lead:
            if (b, j) == LOGARITHM:
                raise Unknown("a rate of growth is out of reach")
            growth = rates.product(rates.of_power(b), ((LOGARITHM, fmpq(j)),) if j else ())
            rising.append(Term(c, growth, rough=type(c) is arb and self.leading.rough))
        return self._sum(rising) + rest._composed(ln)
