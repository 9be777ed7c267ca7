"""The law of a function of continuous sources, found by evaluating that function on their laws."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from flint import arb, fmpq

from ..budget import meter
from ..errors import Undefined, Unknown, attempt
from ..numbers.functions import arcsin, arctan, cos, sin
from ..numbers.polynomials import Exponential, NotPolynomial
from ..numbers.reals import (
    HALF,
    NIL,
    UNIT,
    Function,
    Value,
    hull,
    is_infinite,
    is_integer,
    is_real,
    is_zero,
    midpoint,
    sign,
    total,
)
from ..numbers.scalars import Elementary, Extension, absolute, divide, exp, ln, new_level, power, sqrt
from .laws import Distribution, gamma_law, normal_law, weighted_sum

_NO_LAW = "the law of a function of random variables cannot be found"
STEP_WORK = 8
WIDEST_ANGLE = 20


class Curves(NamedTuple):
    """A distribution function and its density, which raises Unknown where it may jump."""

    cdf: Function
    pdf: Function
    knots: list[Value]  # where the density may not be smooth; nothing is wrong if some are missing


class Marginal(Extension):
    """A random number with a density. Two of them are independent if they share no source."""

    __slots__ = ("applied", "curves", "family", "line", "over", "sources")

    def __init__(self, level: int, sources: frozenset[int], curves: Curves) -> None:
        meter.charge(STEP_WORK)
        self.level, self.sources, self.curves = level, sources, curves
        self.family: Distribution | None = None  # its law, if that is normal or gamma
        self.line: tuple[Marginal, Value, Value] = (self, UNIT, NIL)  # it is a multiple of the first, plus the last
        self.over: Marginal | None = None  # what it is the reciprocal of
        self.applied: tuple[Elementary, Marginal] | None = None  # if it is a sine or a cosine, which, and of what

    @classmethod
    def of_sources(cls, sources: list[Distribution]) -> list["Marginal"]:
        """The Z of each continuous source."""
        level = new_level()
        return [cls._standard(level, frozenset([k]), source) for k, source in enumerate(sources)]

    @classmethod
    def _standard(cls, level: int, sources: frozenset[int], law: Distribution) -> "Marginal":
        z = cls(level, sources, _standard_curves(law))
        if law.is_normal:
            z.family = normal_law(NIL, UNIT)
        elif law.shape_and_scale:
            z.family = gamma_law(law.shape_and_scale[0], UNIT)
        return z

    def cdf(self, y: Value) -> Value:
        """The chance of not exceeding y. Over a ball that crosses a knot, it lies between its values at the ends."""
        meter.charge(STEP_WORK)
        if type(y) is not arb or y.is_exact():
            return self.curves.cdf(y)
        with attempt():
            return self.curves.cdf(y)
        return hull(self.curves.cdf(y.lower()), self.curves.cdf(y.upper()))

    def pdf(self, y: Value) -> Value:
        meter.charge(STEP_WORK)
        return self.curves.pdf(y)

    def _mapped(self, forward: Function, cdf: Function, pdf: Function, *knots: Value) -> "Marginal":
        """A function of this, with its curves and any further knots."""
        images = list(knots)
        for knot in self.curves.knots:
            with attempt(), suppress(Undefined):
                images.append(forward(knot))
        return Marginal(self.level, self.sources, Curves(cdf, pdf, images))

    def _positive(self, forward: Function, cdf: Function, pdf: Function) -> "Marginal":
        """The same, for a function whose values are positive. The curves need only be right for those."""
        return self._mapped(
            forward, lambda y: cdf(y) if sign(y) > 0 else NIL, lambda y: pdf(y) if _side(y) > 0 else NIL, NIL
        )

    def _with_law(self, law: Distribution, sources: frozenset[int]) -> Value:
        return law.value(self._standard(self.level, sources, law))

    def shifted(self, constant: Value) -> Value:
        result = self._mapped(
            lambda x: x + constant, lambda y: self.cdf(y - constant), lambda y: self.pdf(y - constant)
        )
        base, slope, intercept = self.line
        result.line = base, slope, intercept + constant
        if self.family and self.family.is_normal:
            result.family = normal_law(self.family.mean + constant, self.family.variance)
        return result

    def scaled(self, constant: Value) -> Value:
        if not (side := sign(constant)):
            return NIL

        def cdf(y: Value) -> Value:
            below = self.cdf(divide(y, constant))
            return below if side > 0 else 1 - below

        result = self._mapped(
            lambda x: x * constant, cdf, lambda y: divide(self.pdf(divide(y, constant)), constant * side)
        )
        base, slope, intercept = self.line
        result.line = base, slope * constant, intercept * constant
        if self.family and (side > 0 or self.family.is_normal):
            result.family = weighted_sum([(constant, self.family)])
        return result

    def plus(self, other: "Marginal") -> Value:
        (base, a, b), (other_base, c, d) = self.line, other.line
        if base is other_base:
            return base * (a + c) + (b + d)
        if not (is_zero(b) and is_zero(d)):
            return base * a + other_base * c + (b + d)
        law = self.family and other.family and weighted_sum([(UNIT, self.family), (UNIT, other.family)])
        if not law or self.sources & other.sources:
            raise Unknown(_NO_LAW)
        return self._with_law(law, self.sources | other.sources)

    def times(self, other: "Marginal") -> Value:
        """Only a quotient of linear functions of one number, which is a constant plus a reciprocal; or a tangent."""
        if self.applied and other.over and self.applied[0] is sin and other.over.applied == (cos, self.applied[1]):
            return self.applied[1]._tangent()
        for top, bottom in ((self, other), (other, self)):
            (base, a, b), (reciprocal, scale, shift) = top.line, bottom.line
            if reciprocal.over is not None and is_zero(shift) and reciprocal.over.line[0] is base:
                _, c, d = reciprocal.over.line
                return bottom * (b - divide(a * d, c)) + divide(a * scale, c)
        raise Unknown(_NO_LAW)

    def power(self, exponent: Value) -> Value:
        if is_integer(exponent) and exponent in (1, -1):
            return self if exponent == 1 else self._reciprocal()
        if sign(exponent) < 0:
            return self._reciprocal().power(-exponent)
        if is_zero(exponent - 2) and self.family and self.family.is_normal and is_zero(self.family.mean):
            return self._with_law(gamma_law(HALF, self.family.variance * 2), self.sources)
        inverse = divide(UNIT, exponent)
        if is_integer(exponent) and exponent.p % 2:
            return self._mapped(
                lambda x: power(x, exponent),
                lambda y: self.cdf(power(absolute(y), inverse) * sign(y)),
                lambda y: self.pdf(power(absolute(y), inverse) * _side(y)) * power(absolute(y), inverse - 1) * inverse,
                NIL,
            )
        size = self._size() if is_integer(exponent) else self
        size.require_positive()
        return size._positive(
            lambda x: power(x, exponent),
            lambda y: size.cdf(power(y, inverse)),
            lambda y: size.pdf(power(y, inverse)) * power(y, inverse - 1) * inverse,
        )

    def require_positive(self) -> None:
        if not is_zero(self.cdf(NIL)):
            raise Unknown(_NO_LAW)

    def _reciprocal(self) -> "Marginal":
        def cdf(y: Value) -> Value:
            negative, side = self.cdf(NIL), sign(y)
            if not side or (side < 0 and is_zero(negative)):
                return negative
            return negative - self.cdf(divide(UNIT, y)) + (UNIT if side > 0 else NIL)

        def pdf(y: Value) -> Value:
            _side(y)
            return divide(self.pdf(divide(UNIT, y)), power(y, fmpq(2)))

        result = self._mapped(lambda x: divide(UNIT, x), cdf, pdf, NIL)
        result.over = self
        return result

    def _size(self) -> "Marginal":
        return self._positive(absolute, lambda y: self.cdf(y) - self.cdf(-y), lambda y: self.pdf(y) + self.pdf(-y))

    def apply(self, function: Elementary) -> Value:
        if function is absolute:
            return self._size()
        if function is sqrt:
            return self.power(HALF)
        if function is exp:
            return self._positive(exp, lambda y: self.cdf(ln(y)), lambda y: divide(self.pdf(ln(y)), y))
        if function is ln:
            self.require_positive()
            return self._mapped(ln, lambda y: self.cdf(exp(y)), lambda y: self.pdf(exp(y)) * exp(y))
        if function is sin or function is cos:
            result = (self if function is sin else self + arb.pi() / 2)._sine()
            result.applied = function, self
            return result
        raise Unknown(_NO_LAW)

    def _periods(self, period: Value) -> list[Value]:
        """The multiples of a period that come within two of the support, which must be bounded."""
        reach = fmpq(max((int(abs(midpoint(knot)).ceil()) for knot in self.curves.knots), default=0) + 1)
        if reach > WIDEST_ANGLE or not (is_zero(self.cdf(-reach)) and is_zero(1 - self.cdf(reach))):
            raise Unknown(_NO_LAW)
        count = int(midpoint(reach / period).ceil()) + 2
        return [period * k for k in range(-count, count + 1)]

    def _sine(self) -> "Marginal":
        """In each turn, it is at most y from -pi - arcsin y to arcsin y."""
        turns = self._periods(arb.pi() * 2)

        def cdf(y: Value) -> Value:
            if sign(absolute(y) - 1) >= 0:
                return UNIT if sign(y) > 0 else NIL
            angle = arcsin(y)
            return total([self.cdf(turn + angle) - self.cdf(turn - arb.pi() - angle) for turn in turns])

        def pdf(y: Value) -> Value:
            if _side(absolute(y) - 1) > 0:
                return NIL
            angle = arcsin(y)
            heights = [self.pdf(turn + angle) + self.pdf(turn - arb.pi() - angle) for turn in turns]
            return divide(total(heights), sqrt(1 - y * y))

        return self._mapped(sin, cdf, pdf, -UNIT, UNIT)

    def _tangent(self) -> "Marginal":
        turns = self._periods(arb.pi())
        return self._mapped(
            lambda x: divide(sin(x), cos(x)),
            lambda y: total([self.cdf(turn + arctan(y)) - self.cdf(turn - arb.pi() / 2) for turn in turns]),
            lambda y: divide(total([self.pdf(turn + arctan(y)) for turn in turns]), y * y + 1),
        )

    def source(self) -> Distribution:
        """This as a source of its own, of which only the curves are known."""
        knots = sorted(filter(is_real, self.curves.knots), key=float)
        low, high = normal_law(NIL, UNIT).ends
        for knot in knots:
            below = self.cdf(knot)
            low = knot if is_zero(below) else low
            high = knot if is_infinite(high) and is_zero(1 - below) else high
        return Distribution(NIL, UNIT, exp, density=self.pdf, cdf=self.cdf, ends=(low, high), heavy_from=NIL)


def _side(gap: Value) -> int:
    """The sign of the distance from a point at which a density may jump."""
    if not (side := sign(gap)):
        raise Unknown("a density is taken where it may jump")
    return side


def _standard_curves(law: Distribution) -> Curves:
    """Those of the law's Z, on the whole line."""
    if (within := law.cdf) is None:
        raise Unknown(_NO_LAW)
    low, high = law.ends

    def position(z: Value, side: Callable[[Value], int]) -> int:
        if not is_infinite(low) and side(z - low) <= 0:
            return -1
        return int(not is_infinite(high) and side(z - high) >= 0)

    def cdf(z: Value) -> Value:
        return (UNIT if place > 0 else NIL) if (place := position(z, sign)) else within(z)

    ends = [end for end in law.ends if not is_infinite(end)]
    return Curves(cdf, lambda z: NIL if position(z, _side) else law.density(z), ends or [NIL])


def marginal_of(law: Distribution) -> Marginal:
    """A number with this continuous law."""
    (z,) = Marginal.of_sources([law])
    return as_marginal(law.value(z), z)


def as_marginal(value: Value, source: Marginal) -> Marginal:
    """A value that was computed from this source and others of its level, unless it is constant."""
    if not isinstance(value, Marginal) or value.level != source.level:
        raise Unknown(_NO_LAW)
    return value


def order_statistic(members: list[Marginal], k: int) -> Marginal:
    """The kth smallest of independent numbers, which is at most y if k or more of them are."""
    sources = frozenset[int]().union(*(member.sources for member in members))
    if len(sources) != sum(len(member.sources) for member in members):
        raise Unknown(_NO_LAW)

    def fewer(y: Value, slope_of: Callable[[Marginal], Value]) -> tuple[Value, Value]:
        """The chance that fewer than k are at most y, and its derivative. Each list goes by how many are."""
        chances, slopes = [UNIT] + [NIL] * (k - 1), [NIL] * k
        for member in members:
            meter.charge(4 * k)
            p, slope = member.cdf(y), slope_of(member)
            if len(members) > 3 and isinstance(p, Exponential):
                raise NotPolynomial  # the terms would multiply
            steps = [before - own for before, own in zip([NIL, *chances], chances)]
            slopes = [
                own * (1 - p) + before * p + step * slope for before, own, step in zip([NIL, *slopes], slopes, steps)
            ]
            chances = [own * (1 - p) + before * p for before, own in zip([NIL, *chances], chances)]
        return sum(chances, NIL), sum(slopes, NIL)

    curves = Curves(
        cdf=lambda y: 1 - fewer(y, lambda member: NIL)[0],
        pdf=lambda y: -fewer(y, lambda member: member.pdf(y))[1],
        knots=list({str(knot): knot for member in members for knot in member.curves.knots}.values()),
    )
    return Marginal(members[0].level, sources, curves)
