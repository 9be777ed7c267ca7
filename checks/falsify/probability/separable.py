"""Sums of products of functions of one random source each, whose mean needs only one source at a time."""

from collections.abc import Callable
from itertools import product
from math import prod
from typing import NamedTuple

from ..budget import meter
from ..errors import Unknown
from ..numbers.reals import NIL, UNIT, Function, Value, compose, is_integer, total
from ..numbers.scalars import Elementary, Extension, absolute, exp, new_level, power, signum

MOST_TERMS = 200


class Factor(NamedTuple):
    function: Function
    switches: tuple[Function, ...] = ()  # it may have a corner where one of these vanishes

    def times(self, other: "Factor") -> "Factor":
        return Factor(lambda x: self.function(x) * other.function(x), self.switches + other.switches)


class Product(NamedTuple):
    coefficient: Value
    factors: dict[int, Factor]  # one for each source that it depends on

    def times(self, other: "Product") -> "Product":
        shared = {k: factor.times(other.factors[k]) for k, factor in self.factors.items() if k in other.factors}
        return Product(self.coefficient * other.coefficient, self.factors | other.factors | shared)


class Separable(Extension):
    __slots__ = ("terms",)

    def __init__(self, level: int, terms: list[Product]) -> None:
        meter.charge(3 * len(terms))
        if len(terms) > MOST_TERMS:
            raise Unknown("it has too many terms")
        self.level = level
        self.terms = terms

    @classmethod
    def sources(cls, count: int) -> list["Separable"]:
        """Some new sources, all of one level."""
        level = new_level()
        return [cls(level, [Product(UNIT, {k: Factor(lambda x: x)})]) for k in range(count)]

    def terms_of(self, value: Value) -> list[Product]:
        """The terms of a value computed from these sources."""
        return value.terms if isinstance(value, Separable) and value.level == self.level else [Product(value, {})]

    def plus(self, other: "Separable") -> Value:
        return Separable(self.level, self.terms + other.terms)

    def times(self, other: "Separable") -> Value:
        return Separable(self.level, [a.times(b) for a, b in product(self.terms, other.terms)])

    def shifted(self, constant: Value) -> Value:
        return Separable(self.level, [*self.terms, Product(constant, {})])

    def scaled(self, constant: Value) -> Value:
        return Separable(self.level, [Product(c * constant, factors) for c, factors in self.terms])

    def _used(self) -> set[int]:
        """The sources that it depends on."""
        return {k for term in self.terms for k in term.factors}

    def _composed(self, outer: Function, has_corner: bool = False) -> Value:
        """A function of this, which must depend on one source only. It `has_corner` if it bends or jumps at zero."""
        if len(used := self._used()) != 1:
            raise Unknown("it needs an integral or a sum over several random variables")
        (k,) = used

        def inner(x: Value) -> Value:
            return total([c * factors[k].function(x) if factors else c for c, factors in self.terms])

        bends = [switch for term in self.terms for factor in term.factors.values() for switch in factor.switches]
        if has_corner:
            bends.append(inner)
        return Separable(self.level, [Product(UNIT, {k: Factor(compose(outer, inner), tuple(bends))})])

    def power(self, exponent: Value) -> Value:
        if len(self._used()) > 1 and is_integer(exponent) and 0 < exponent <= 4:
            return self.multiplied_out(exponent)
        return self._composed(lambda x: power(x, exponent))

    def apply(self, function: Elementary) -> Value:
        if function is exp and len(self._used()) > 1:
            return prod(map(self._exponential_of, self.terms), start=UNIT)
        return self._composed(function, has_corner=function is absolute or function is signum)

    def _exponential_of(self, term: Product) -> Value:
        return Separable(self.level, [term])._composed(exp) if term.factors else exp(term.coefficient)


def mean_of_products(terms: list[Product], of_factor: Callable[[int, Factor], Value]) -> Value:
    """The mean of a sum of products, from that of each factor, which must be finite. The sources are independent."""
    means = [prod((of_factor(k, factor) for k, factor in factors.items()), start=c) for c, factors in terms]
    return total([NIL, *means])
