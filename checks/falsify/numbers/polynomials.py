"""Polynomials in a few unknowns, found by evaluating an expression with the unknowns left open."""

from collections.abc import Callable, Iterable, Iterator
from itertools import product

from flint import fmpq

from ..budget import meter
from ..errors import Unknown
from .matrices import Matrix, Solutions
from .reals import NIL, UNIT, Function, Value, is_integer, is_zero, sign
from .scalars import Elementary, Extension, absolute, exp, ln, new_level, power, signum

# A monomial is one integer that holds each unknown's exponent in this many bits, so that products are sums.
WIDTH = 8
HIGHEST_DEGREE = 250  # of any product, so that no exponent overflows into its neighbour
Signs = Callable[[dict[int, Value]], int]


class NotPolynomial(Unknown):
    def __init__(self) -> None:
        super().__init__("it is not a polynomial")


class Polynomial(Extension):
    """Coefficients by monomial.

    `degree` is an upper bound, and `highest` the degree past which it is not worth going on. `signs` tells the sign
    from the terms, where the unknowns are confined to a range.
    """

    __slots__ = ("degree", "highest", "signs", "terms")

    def __init__(self, level: int, terms: dict[int, Value], degree: int, highest: int, signs: Signs | None) -> None:
        self.level, self.terms, self.degree, self.highest, self.signs = level, terms, degree, highest, signs

    @classmethod
    def unknowns(cls, count: int, highest: int = HIGHEST_DEGREE, signs: Signs | None = None) -> list["Polynomial"]:
        """Some new unknowns, all of one level."""
        level = new_level()
        meter.charge(count + (count * count >> 6))
        return [cls(level, {_unknown(k): UNIT}, 1, highest, signs) for k in range(count)]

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
        if not is_integer(exponent) or not 0 < exponent * self.degree <= self.highest:
            raise NotPolynomial
        return self.multiplied_out(exponent)

    def apply(self, function: Elementary) -> Value:
        if function is absolute:
            return self.scaled(fmpq(self.sign()))
        if function is signum:
            return fmpq(self.sign())
        if function is exp:
            return Exponential(self.level, [(UNIT, self)])
        raise NotPolynomial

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
        (factor, exponent), *rest = self.terms
        if rest or getattr(factor, "level", 0) == self.level:
            raise NotPolynomial
        return factor, exponent

    def power(self, exponent: Value) -> Value:
        if is_integer(exponent) and 0 < exponent <= 4:
            return self.multiplied_out(exponent)
        factor, inside = self.single()
        return Exponential(self.level, [(power(factor, exponent), inside * exponent)])

    def apply(self, function: Elementary) -> Value:
        if function is not ln:
            raise NotPolynomial
        factor, inside = self.single()
        return inside + ln(factor)

    def sign(self) -> int:
        factor, _ = self.single()
        return sign(factor)


def exponential_terms(value: Value, level: int) -> list[tuple[Value, Value]]:
    """The pairs (p, q) of any value, as a sum of terms p exp(q) at this level."""
    return value.terms if isinstance(value, Exponential) and value.level == level else [(value, NIL)]


def exponents(monomial: int) -> Iterator[tuple[int, int]]:
    """Each unknown in a monomial, with its exponent."""
    while monomial:
        unknown = (monomial.bit_length() - 1) // WIDTH
        exponent = monomial >> WIDTH * unknown
        monomial -= exponent << WIDTH * unknown
        yield unknown, exponent


def _unknown(k: int) -> int:
    """The monomial that is just the kth unknown."""
    return 1 << WIDTH * k


def hessian(unknowns: list[Polynomial], value: Value) -> Matrix:
    """The second derivatives of a value of degree at most 2."""
    terms = unknowns[0].terms_of(value)

    def entry(i: int, j: int) -> Value:
        return terms.get(_unknown(i) + _unknown(j), NIL) * (2 if i == j else 1)

    return Matrix.build(len(unknowns), len(unknowns), entry)


def coefficients(function: Function, highest: int = HIGHEST_DEGREE) -> dict[int, Value]:
    """The coefficients of a polynomial in one unknown, by degree. Raises NotPolynomial for any other function.

    >>> coefficients(lambda x: x * x * 3 + 1)
    {2: 3, 0: 1}
    """
    (x,) = Polynomial.unknowns(1, highest)
    return x.terms_of(function(x))


def linear_parts(unknowns: list[Polynomial], value: Value) -> tuple[list[Value], Value]:
    """The coefficient of each unknown, and the constant, of a value of degree at most 1."""
    terms = unknowns[0].terms_of(value)
    return [terms.get(_unknown(k), NIL) for k in range(len(unknowns))], terms.get(0, NIL)


def solve_linear(unknowns: list[Polynomial], residuals: Iterable[Value]) -> Solutions | None:
    """The values of the unknowns at which some values of degree at most 1 all vanish, if there are any."""
    rows = [linear_parts(unknowns, residual) for residual in residuals]
    system = Matrix(len(rows), len(unknowns), [c for slopes, _ in rows for c in slopes])
    return system.solve([-constant for _, constant in rows])
