"""Sums of products of functions of one random source each, whose mean needs only one source at a time."""

from collections.abc import Callable
from itertools import product
from math import prod
from typing import NamedTuple

from flint import fmpq

from ..budget import Unknown, meter
from ..numbers.scalars import NIL, UNIT, Extension, Value, apply, new_level, power, total

Function = Callable[[Value], Value]
MOST_TERMS = 200


class Factor(NamedTuple):
    function: Function
    switches: tuple[Function, ...] = ()  # it may have a corner where one of these vanishes

    def times(self, other: "Factor") -> "Factor":
        return Factor(lambda x: self.function(x) * other.function(x), self.switches + other.switches)


Term = tuple[Value, dict[int, Factor]]  # a coefficient, and a factor for each source that it depends on


class Separable(Extension):
    __slots__ = ("terms",)

    def __init__(self, level: int, terms: list[Term]) -> None:
        meter.charge(3 * len(terms))
        if len(terms) > MOST_TERMS:
            raise Unknown("it has too many terms")
        self.level, self.terms = level, terms

    @classmethod
    def sources(cls, count: int) -> list["Separable"]:
        level = new_level()
        return [cls(level, [(UNIT, {k: Factor(lambda x: x)})]) for k in range(count)]

    def terms_of(self, value: Value) -> list[Term]:
        return value.terms if isinstance(value, Separable) and value.level == self.level else [(value, {})]

    def plus(self, other: "Separable") -> Value:
        return Separable(self.level, self.terms + other.terms)

    def times(self, other: "Separable") -> Value:
        pairs = product(self.terms, other.terms)
        return Separable(
            self.level, [(a * b, f | g | {k: f[k].times(g[k]) for k in f if k in g}) for (a, f), (b, g) in pairs]
        )

    def shifted(self, constant: Value) -> Value:
        return Separable(self.level, [*self.terms, (constant, {})])

    def scaled(self, constant: Value) -> Value:
        return Separable(self.level, [(c * constant, factors) for c, factors in self.terms])

    def _composed(self, outer: Function, bends: bool = False) -> Value:
        sources = {k for _, factors in self.terms for k in factors}
        if len(sources) != 1:
            raise Unknown("it needs an integral or a sum over several random variables")
        (k,) = sources

        def inner(x: Value) -> Value:
            return total([c * factors[k].function(x) if factors else c for c, factors in self.terms])

        switches = [switch for _, factors in self.terms for factor in factors.values() for switch in factor.switches]
        return Separable(self.level, [(UNIT, {k: Factor(lambda x: outer(inner(x)), (*switches, *[inner] * bends))})])

    def _is_joint(self) -> bool:
        return len({k for _, factors in self.terms for k in factors}) > 1

    def power(self, exponent: Value) -> Value:
        if self._is_joint() and type(exponent) is fmpq and exponent.q == 1 and 0 < exponent <= 4:
            return prod([self] * (int(exponent.p) - 1), start=self)
        return self._composed(lambda x: power(x, exponent))

    def apply(self, name: str) -> Value:
        if name == "exp" and self._is_joint():
            parts = (Separable(self.level, [term]) if term[1] else term[0] for term in self.terms)
            return prod((part._composed(lambda x: apply(name, x)) if isinstance(part, Separable) else
                         apply(name, part) for part in parts), start=UNIT)  # fmt: skip
        return self._composed(lambda x: apply(name, x), bends=name in ("abs", "sign"))


def mean(terms: list[Term], single: Callable[[int, Factor], Value]) -> Value:
    """The sources are independent, so the mean of a product is the product of the means, if those are finite."""
    return total([NIL, *(prod((single(k, f) for k, f in factors.items()), start=c) for c, factors in terms)])
