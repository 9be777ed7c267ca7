"""Asymptotic expansions as u goes to infinity, whose remainders are bounded for every u past a start."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from flint import arb, fmpq

from ..budget import Undefined, Unknown, meter
from . import growth as rates
from .growth import LOGARITHM, POWER, Growth
from .jets import taylor
from .scalars import HALF, NIL, UNIT, Extension, Value, apply, ball, divide, hull, is_real, is_zero, new_level, power
from .scalars import sign as sign_of


class Term(NamedTuple):
    coefficient: Value
    growth: Growth
    rough: bool = False  # the coefficient is no constant: it varies with u, within its ball


def _faster(term: Term, other: Term) -> int | None:
    meter.charge(5)
    return rates.direction(rates.ratio(term.growth, other.growth))


@dataclass
class Phase:
    """Confines u to those values at which one quantity is this share of a period past a whole number of periods.

    That is the first exact germ, tending to infinity, of which a periodic function is taken. It is continuous, so there
    are such u however far out one goes.
    """

    share: Value
    anchor: tuple[bool, list[Term]] | None = None  # whether the period is 1 rather than 2 pi, and the quantity

    def fixes(self, unit: bool, terms: list[Term]) -> bool:
        if self.anchor is None and not terms[-1].rough:
            self.anchor = unit, terms
        return self.anchor == (unit, terms)  # balls compare equal only if they are exact, or the very same ball


@dataclass(frozen=True)
class Frame:
    start: Value  # a ball, at least 16
    depth: int  # how many terms are kept
    whole: bool  # u takes only whole values
    phase: Phase | None = None


class Germ(Extension):
    """A sum of terms, the fastest first. Only the last can be rough. No terms at all is exactly zero."""

    __slots__ = ("frame", "terms")

    def __init__(self, level: int, frame: Frame, terms: list[Term]) -> None:
        self.level, self.frame, self.terms = level, frame, terms

    @classmethod
    def variable(cls, start: Value, depth: int, whole: bool = False, phase: Phase | None = None) -> "Germ":
        return cls(new_level(), Frame(arb(start), depth, whole, phase), [Term(UNIT, rates.of_power(UNIT))])

    def of(self, value: Value) -> "Germ":
        """A value computed from this variable, as a germ even if it is constant."""
        if isinstance(value, Germ) and value.level == self.level:
            return value
        if not is_real(value := fmpq(value) if type(value) is int else value):
            raise Unknown("a limit or a tail depends on another varying quantity")
        return Germ(self.level, self.frame, [] if is_zero(value) else [Term(value, ())])

    def _sum(self, terms: Iterable[Term]) -> "Germ":
        ordered: list[Term] = []
        for term in terms:
            self._insert(ordered, term)
        kept = next((k + 1 for k, term in enumerate(ordered) if term.rough), len(ordered))
        if (kept := min(kept, self.frame.depth)) < len(ordered):
            ordered[kept - 1 :] = [self._lumped(ordered[kept - 1 :])]
        return Germ(self.level, self.frame, ordered)

    def _insert(self, ordered: list[Term], term: Term) -> None:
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
            self._insert(ordered, Term(c, rates.ceiling(term.growth, other.growth), True))
        elif not is_zero(c := other.coefficient + term.coefficient):
            ordered.insert(place - 1, Term(c, other.growth, other.rough or term.rough))

    def _lumped(self, terms: list[Term]) -> Term:
        """Several terms as one with the growth of the first."""
        first, *rest = terms
        meter.charge(12 * len(rest))
        parts = (t.coefficient * rates.bound(rates.ratio(t.growth, first.growth), self.frame.start) for t in rest)
        return Term(sum(parts, first.coefficient), first.growth, first.rough or bool(rest))

    def _single(self, coefficient: Value, growth: Growth, rough: bool = False) -> "Germ":
        return Germ(self.level, self.frame, [Term(coefficient, growth, rough)])

    def plus(self, other: "Germ") -> Value:
        return self._sum(self.terms + other.terms)

    def times(self, other: "Germ") -> Value:
        return self._sum(
            Term(a.coefficient * b.coefficient, rates.product(a.growth, b.growth), a.rough or b.rough)
            for a in self.terms
            for b in other.terms
        )

    def shifted(self, constant: Value) -> Value:
        return self.plus(self.of(constant))

    def scaled(self, constant: Value) -> Value:
        factors = [term.coefficient for term in self.of(constant).terms]
        return Germ(
            self.level, self.frame, [t._replace(coefficient=t.coefficient * c) for c in factors for t in self.terms]
        )

    def sign(self) -> int:
        return sign_of(self._lumped(self.terms).coefficient) if self.terms else 0

    def trend(self) -> int:
        """1 if its leading growth rises, 0 if that is constant, and -1 if the germ tends to zero."""
        if (trend := rates.direction(self.terms[0].growth) if self.terms else -1) is None:
            raise Unknown("a rate of growth cannot be told")
        return trend

    def range(self) -> Value:
        """A ball that holds all its values, if it is bounded."""
        return sum((t.coefficient * rates.bound(t.growth, self.frame.start) for t in self.terms), arb(0))

    def _factored(self) -> tuple[Growth, "Germ"]:
        """Its leading growth, and the bounded germ that multiplies it."""
        lead = self.terms[0].growth
        return lead, Germ(self.level, self.frame, [t._replace(growth=rates.ratio(t.growth, lead)) for t in self.terms])

    def _composed(self, function: Callable[[Value], Value]) -> Value:
        """A smooth function of a bounded germ, by Taylor's theorem with Lagrange's remainder."""
        if not self.terms:
            return function(NIL)
        first = self.terms[0]
        if first.rough and not first.growth:
            return self._single(function(ball(first.coefficient)), (), True)
        centre = NIL if first.growth else first.coefficient
        small = Germ(self.level, self.frame, self.terms[not first.growth :])
        if not small.terms:
            return function(centre)
        depth = self.frame.depth
        result = self._single(ball(taylor(function, hull(centre, self.range()), depth)[depth]), (), True)
        for coefficient in taylor(function, centre, depth - 1)[depth - 1 :: -1]:
            result = result.times(small).shifted(coefficient)
        return result

    def power(self, exponent: Value) -> Value:
        if not self.terms:
            return power(NIL, exponent)
        if not is_real(exponent):
            raise Unknown("a limit or a tail depends on another varying quantity")
        if type(exponent) is fmpq and exponent.q == 1 and 0 < exponent <= 4:
            return self if exponent == 1 else self.times(self.power(exponent - 1))
        power(fmpq(self.sign()), exponent)  # undefined for a fractional power of a negative germ
        lead, rest = self._factored()
        return self._single(UNIT, rates.raised(lead, exponent)) * rest._composed(lambda x: power(x, exponent))

    def raising(self, base: Value) -> Value:
        steps = {rates.power_of(t.growth): t.coefficient for t in self.terms}
        whole = steps.keys() <= {NIL, UNIT} and all(type(c) is fmpq and c.q == 1 for c in steps.values())
        if not (self.frame.whole and whole and sign_of(base) < 0):
            return NIL if is_zero(base) and self.sign() > 0 else super().raising(base)
        steady = steps.get(UNIT, NIL).p % 2 == 0
        factor = power(-UNIT, steps.get(NIL, NIL)) if steady else self._single(arb(0, 1), (), True)
        return super().raising(-base) * factor

    def apply(self, name: str) -> Value:
        if name in ("abs", "sign"):
            return self.scaled(fmpq(self.sign())) if name == "abs" else fmpq(self.sign())
        if name == "sqrt":
            if self.sign() < 0:
                raise Undefined("the square root of a negative number")
            return self.power(HALF)
        if name in ("exp", "ln"):
            return self._exponential() if name == "exp" else self._logarithm()
        if self.trend() > 0:
            return self._at_infinity(name)
        if name == "floor":
            level = apply("floor", self.terms[0].coefficient) if self.trend() == 0 else NIL
            if not abs(self.range() - level) < 1:
                raise Unknown("a floor cannot be told")
            return level - 1 if self.of(self - level).sign() < 0 else level
        if name in ("arcsin", "arccos") and self.trend() == 0 and abs(self.terms[0].coefficient) == 1:
            return self._arc_at_edge(name)
        if name == "gamma" and self.trend() < 0:
            return divide(apply("gamma", self + 1), self)
        return self._composed(lambda x: apply(name, x))

    def _arc_at_edge(self, name: str) -> Value:
        """By the half angle, as there is no Taylor series at 1 or -1."""
        side = fmpq(self.sign())
        angle = apply("arctan", apply("sqrt", divide(1 - self * side, 1 + self * side))) * 2
        if name == "arcsin":
            return (arb.pi() / 2 - angle) * side
        return angle if side > 0 else arb.pi() - angle

    def _exponential(self) -> Value:
        large, factor = [], self.of(UNIT)
        for k, term in enumerate(self.terms):
            if (trend := rates.direction(term.growth)) is not None and trend <= 0:
                factor = self.of(Germ(self.level, self.frame, self.terms[k:])._composed(lambda x: apply("exp", x)))
                break
            parts = dict(term.growth)
            b, j = parts.pop(POWER, NIL), parts.pop(LOGARITHM, NIL)
            if parts or type(b) is not fmpq or type(j) is not fmpq or j.q != 1:
                return self._vanishing()
            large.append(((b, int(j.p)), term.coefficient))
        if large and self.terms[len(large) - 1].rough:  # a varying rate must not pass for a constant one
            return self._single(arb(1), tuple(large), True)
        return self._single(UNIT, tuple(large)) * factor

    def _vanishing(self) -> Value:
        """exp of something that falls faster than any power of u is at most exp(c u), for some c below zero."""
        lump = self._lumped(self.terms)
        least = 1 / rates.bound(rates.ratio(rates.of_power(UNIT), lump.growth), self.frame.start).upper()
        if not lump.coefficient < 0:
            raise Unknown("a rate of growth is out of reach")
        return self._single(hull(NIL, UNIT), (((UNIT, 0), (lump.coefficient * least).upper()),), True)

    def _logarithm(self) -> Value:
        if self.sign() <= 0:
            raise Undefined("the logarithm of a number that is not positive")
        lead, rest = self._factored()
        if any(scale == LOGARITHM for scale, _ in lead):
            raise Unknown("a rate of growth is out of reach")
        large = [
            Term(c, rates.product(rates.of_power(b), ((LOGARITHM, fmpq(j)),) if j else ()), type(c) is arb and rough)
            for rough in [self.terms[0].rough]
            for (b, j), c in lead
        ]
        return self._sum(large) + rest._composed(lambda x: apply("ln", x))

    def _at_infinity(self, name: str) -> Value:
        phase = self.frame.phase
        if name in ("sin", "cos", "floor") and phase and self.sign() and phase.fixes(name == "floor", self.terms):
            return self - phase.share if name == "floor" else apply(name, 2 * arb.pi() * phase.share)
        if name in ("sin", "cos"):
            return self._single(arb(0, 1), (), True)
        share = self._single(hull(NIL, UNIT), (), True)
        if name == "floor":
            return self - share
        side, size = self.sign(), self.apply("abs")
        if name == "arctan":
            return (arb.pi() / 2 - apply("arctan", divide(UNIT, size))) * side
        if name == "Phi":  # Mills: the tail of the normal law past z is less than exp(-z^2 / 2) / z
            tail = divide(apply("exp", size * size * -HALF), size) * share
            return 1 - tail if side > 0 else tail
        if name == "erf":
            return (1 - divide(apply("exp", -size * size), size) * share) * side
        if name == "gamma" and side > 0:  # Stirling, whose remainder lies between 0 and 1 / (12 z)
            rest = divide(share, self * 12) + (2 * arb.pi()).log() / 2
            return apply("exp", (self - HALF) * apply("ln", self) - self + rest)
        if name in ("arcsin", "arccos") and self.of(size - 1).sign() > 0:
            raise Undefined("an inverse sine or cosine outside [-1, 1]")
        raise Unknown(f"{name} cannot be followed to infinity")
