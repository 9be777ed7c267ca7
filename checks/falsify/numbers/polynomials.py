"""Polynomials in a few unknowns, found by evaluating an expression with the unknowns left open."""

from collections.abc import Callable, Iterator
from itertools import product
from math import prod

from flint import fmpq

from ..budget import Unknown, meter
from .matrices import Matrix
from .scalars import NIL, UNIT, Extension, Value, apply, is_zero, new_level, power, sign

# A monomial is one integer that holds each unknown's exponent in this many bits, so that products are sums.
WIDTH = 8
HIGHEST_DEGREE = 250  # of any product, so that no exponent overflows into its neighbour
Signs = Callable[[dict[int, Value]], int]


class NotPolynomial(Unknown):
    def __init__(self) -> None:
        super().__init__("it is not a polynomial")


class Polynomial(Extension):
    """`degree` is an upper bound, and `highest` the degree past which it is not worth going on.

    `signs` tells the sign from the terms, where the unknowns are confined to a range.
    """

    __slots__ = ("degree", "highest", "signs", "terms")

    def __init__(self, level: int, terms: dict[int, Value], degree: int, highest: int, signs: Signs | None) -> None:
        self.level, self.terms, self.degree, self.highest, self.signs = level, terms, degree, highest, signs

    @classmethod
    def unknowns(cls, count: int, highest: int = HIGHEST_DEGREE, signs: Signs | None = None) -> list["Polynomial"]:
        level = new_level()
        meter.charge(count + (count * count >> 6))
        return [cls(level, {1 << WIDTH * k: UNIT}, 1, highest, signs) for k in range(count)]

    def _with(self, terms: dict[int, Value], degree: int) -> "Polynomial":
        return Polynomial(self.level, terms, degree, self.highest, self.signs)

    def terms_of(self, value: Value) -> dict[int, Value]:
        """The terms of a value computed from these unknowns."""
        if getattr(value, "level", 0) != self.level:
            return {0: value}
        if not isinstance(value, Polynomial):
            raise NotPolynomial
        return value.terms

    def plus(self, other: "Polynomial") -> Value:
        if not isinstance(other, Polynomial):
            return other.plus(self)
        terms = self.terms.copy()
        meter.spent += 1 + (len(other.terms) >> 1)
        for monomial, c in other.terms.items():
            terms[monomial] = terms[monomial] + c if monomial in terms else c
        return self._with(terms, max(self.degree, other.degree))

    def times(self, other: "Polynomial") -> Value:
        if not isinstance(other, Polynomial):
            return other.times(self)
        if self.degree + other.degree > self.highest:
            raise NotPolynomial
        meter.charge(2 + len(self.terms) * len(other.terms))
        terms: dict[int, Value] = {}
        for m, a in self.terms.items():
            for n, b in other.terms.items():
                terms[m + n] = terms[m + n] + a * b if m + n in terms else a * b
        return self._with(terms, self.degree + other.degree)

    def shifted(self, constant: Value) -> Value:
        return self._with({**self.terms, 0: self.terms.get(0, NIL) + constant}, self.degree)

    def scaled(self, constant: Value) -> Value:
        if is_zero(constant):
            return NIL
        meter.spent += 1 + (len(self.terms) >> 1)
        return self._with({monomial: c * constant for monomial, c in self.terms.items()}, self.degree)

    def power(self, exponent: Value) -> Value:
        if type(exponent) is not fmpq or exponent.q != 1 or not 0 < exponent * self.degree <= self.highest:
            raise NotPolynomial
        result = self
        for _ in range(int(exponent.p) - 1):
            result = result.times(self)
        return result

    def apply(self, name: str) -> Value:
        if name in ("abs", "sign"):
            return self.scaled(fmpq(self.sign())) if name == "abs" else fmpq(self.sign())
        if name != "exp":
            raise NotPolynomial
        return Exponential(self.level, [(UNIT, self)])

    def sign(self) -> int:
        if self.signs is None:
            raise NotPolynomial
        return self.signs(self.terms)


class Exponential(Extension):
    """A sum of terms p exp(q), where p and q are polynomials of one level, or constants."""

    __slots__ = ("terms",)

    def __init__(self, level: int, terms: list[tuple[Value, Value]]) -> None:
        meter.charge(len(terms))
        self.level, self.terms = level, terms

    def plus(self, other: Value) -> Value:
        return Exponential(self.level, self.terms + exponential_terms(other, self.level))

    def times(self, other: Value) -> Value:
        pairs = product(self.terms, exponential_terms(other, self.level))
        return Exponential(self.level, [(p * r, q + s) for (p, q), (r, s) in pairs])

    def shifted(self, constant: Value) -> Value:
        return self.plus(constant)

    def scaled(self, constant: Value) -> Value:
        return self.times(constant)

    def single(self) -> tuple[Value, Value]:
        """The constant c and the polynomial q, if this is c exp(q)."""
        if len(self.terms) > 1 or getattr(self.terms[0][0], "level", 0) == self.level:
            raise NotPolynomial
        return self.terms[0]

    def power(self, exponent: Value) -> Value:
        if type(exponent) is fmpq and exponent.q == 1 and 0 < exponent <= 4:
            return prod([self] * (int(exponent.p) - 1), start=self)
        factor, inside = self.single()
        return Exponential(self.level, [(power(factor, exponent), inside * exponent)])

    def apply(self, name: str) -> Value:
        if name != "ln":
            raise NotPolynomial
        factor, inside = self.single()
        return inside + apply("ln", factor)

    def sign(self) -> int:
        return sign(self.single()[0])


def exponential_terms(value: Value, level: int) -> list[tuple[Value, Value]]:
    return value.terms if isinstance(value, Exponential) and value.level == level else [(value, NIL)]


def exponents(monomial: int) -> Iterator[tuple[int, int]]:
    """Each unknown in a monomial, with its exponent."""
    while monomial:
        unknown = (monomial.bit_length() - 1) // WIDTH
        exponent = monomial >> WIDTH * unknown
        monomial -= exponent << WIDTH * unknown
        yield unknown, exponent


def hessian(unknowns: list[Polynomial], value: Value) -> Matrix:
    """The second derivatives of a value of degree at most 2."""
    terms, n = unknowns[0].terms_of(value), len(unknowns)
    return Matrix.build(n, n, lambda i, j: terms.get((1 << WIDTH * i) + (1 << WIDTH * j), NIL) * (1 + (i == j)))


def coefficients(function: Callable[[Value], Value], highest: int = HIGHEST_DEGREE) -> dict[int, Value]:
    """Those of a polynomial in one unknown, by degree."""
    (x,) = Polynomial.unknowns(1, highest)
    return x.terms_of(function(x))


def linear_parts(unknowns: list[Polynomial], value: Value) -> tuple[list[Value], Value]:
    """The coefficient of each unknown, and the constant, of a value of degree at most 1."""
    terms = unknowns[0].terms_of(value)
    return [terms.get(1 << WIDTH * k, NIL) for k in range(len(unknowns))], terms.get(0, NIL)
