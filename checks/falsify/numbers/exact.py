"""Exact sums of products of rationals, pi, e, and the logarithms and roots of primes.

Balls can never show two such numbers equal, so they cannot refute `ln x < x / e`. This is the last resort for that.
Whatever leaves this family goes on as a ball.
"""

from itertools import product
from math import prod
from typing import NamedTuple

from flint import arb, fmpq

from .reals import HALF, NIL, UNIT, Value, is_integer, is_rational, sign, total
from .scalars import Elementary, Extension, absolute, exp, ln, power, sqrt

LARGEST_BITS = 64  # of a rational that is factored
MOST_TERMS = 200
LARGEST_EXPONENT = 1000


class Atom(NamedTuple):
    """pi, e, the logarithm of a prime, or a prime whose exponent will lie strictly between 0 and 1."""

    kind: str  # "pi", "e", "ln" or "root"
    prime: int = 0

    def enclosure(self) -> Value:
        match self.kind:
            case "pi":
                return arb.pi()
            case "e":
                return arb.const_e()
            case "ln":
                return arb(self.prime).log()
        return arb(self.prime)


Monomial = tuple[tuple[Atom, Value], ...]  # atoms in order, each with its rational exponent
ATOM_PI, ATOM_E = Atom("pi"), Atom("e")


class Exact(Extension):
    """A sum of monomials with rational coefficients. One that is rational is never held in this form.

    >>> root = atom_power(Atom("root", 2), HALF)
    >>> (root + 1) * (root - 1)
    1
    """

    __slots__ = ("terms",)

    def __init__(self, terms: dict[Monomial, Value]) -> None:
        self.level = -1
        self.terms = terms

    def enclosure(self) -> Value:
        return total([_enclosure(monomial, c) for monomial, c in self.terms.items()])

    def plus(self, other: "Exact") -> Value:
        return _collected([*self.terms.items(), *other.terms.items()])

    def times(self, other: "Exact") -> Value:
        if len(self.terms) * len(other.terms) > MOST_TERMS:
            return self.enclosure() * other.enclosure()
        pairs = product(self.terms.items(), other.terms.items())
        return _collected([_term(a * b, m + n) for (m, a), (n, b) in pairs])

    def shifted(self, constant: Value) -> Value:
        if type(constant) in (int, fmpq):
            return self.plus(Exact({(): constant}))
        return self.enclosure() + constant

    def scaled(self, constant: Value) -> Value:
        if type(constant) in (int, fmpq):
            return self.times(Exact({(): constant}))
        return self.enclosure() * constant

    def sign(self) -> int:
        return sign(self.enclosure())

    def power(self, exponent: Value) -> Value:
        if len(self.terms) == 1 and _is_modest(exponent):
            ((monomial, c),) = self.terms.items()
            if c > 0 or is_integer(exponent):
                raised = tuple((atom, k * exponent) for atom, k in monomial)
                return _collected([_term(UNIT, raised)]) * power(c, exponent)
        if is_integer(exponent) and 0 < exponent <= 8:
            return self.multiplied_out(exponent)
        return power(self.enclosure(), exponent)

    def apply(self, function: Elementary) -> Value:
        if function is absolute:
            return self * self.sign()
        if function is sqrt and self.sign() > 0:
            return self.power(HALF)
        if function is exp:
            return prod((_exponential(monomial, c) for monomial, c in self.terms.items()), start=UNIT)
        if function is ln and (form := self._logarithm()) is not None:
            return form
        if function.exact and (form := function.exact(self)) is not None:
            return form
        return function(self.enclosure())

    def _logarithm(self) -> Value | None:
        """The exact logarithm of a positive product of powers of e and of primes."""
        (monomial, c), *rest = self.terms.items()
        if rest or c <= 0 or any(atom.kind not in ("e", "root") for atom, _ in monomial):
            return None
        return total([ln(c), *(k if atom == ATOM_E else ln(fmpq(atom.prime)) * k for atom, k in monomial)])


def _is_modest(exponent: Value) -> bool:
    return is_rational(exponent) and abs(exponent) < LARGEST_EXPONENT


def _enclosure(monomial: Monomial, c: Value) -> Value:
    return prod((atom.enclosure() ** arb(k) for atom, k in monomial), start=arb(c))


def _term(c: Value, factors: Monomial) -> tuple[Monomial, Value]:
    """c times the factors, with like atoms gathered and whole powers of primes moved into the coefficient."""
    exponents: dict[Atom, Value] = {}
    for atom, k in factors:
        exponents[atom] = exponents.get(atom, NIL) + k
    for atom, k in exponents.items():
        if atom.kind == "root":
            c *= fmpq(atom.prime) ** int(k.floor())
            exponents[atom] = k - k.floor()
    return tuple(sorted((atom, k) for atom, k in exponents.items() if k)), c


def _collected(terms: list[tuple[Monomial, Value]]) -> Value:
    """The sum of terms: a rational if no atom is left."""
    sums: dict[Monomial, Value] = {}
    for monomial, c in terms:
        sums[monomial] = sums.get(monomial, NIL) + c
    sums = {monomial: c for monomial, c in sums.items() if c}
    return Exact(sums) if any(sums) else sums.get((), NIL)


def atom_power(atom: Atom, exponent: Value) -> Value:
    return _collected([_term(UNIT, ((atom, exponent),))])


EXACT_PI = atom_power(ATOM_PI, UNIT)


def multiple_of_pi(x: Value) -> Value | None:
    """The rational c other than 0, if x is exactly c times pi."""
    if type(x) is Exact and len(x.terms) == 1:
        return x.terms.get(((ATOM_PI, UNIT),))
    return None


def _exponential(monomial: Monomial, c: Value) -> Value:
    """exp(c * monomial)."""
    match monomial:
        case ():
            return atom_power(ATOM_E, c)
        case ((Atom("ln", prime), 1),) if _is_modest(c):
            return atom_power(Atom("root", prime), c)
    return exp(_enclosure(monomial, c))


def _factorised(x: Value) -> list[tuple[int, int]] | None:
    """The primes of a positive rational with their exponents, unless it is too long to factor."""
    if x.height_bits() > LARGEST_BITS:
        return None
    return [(int(p), k) for p, k in x.p.factor()] + [(int(p), -k) for p, k in x.q.factor()]


class ExactForms:
    """Given to `working`, it turns the irrational values of functions at rationals into exact forms, where it can."""

    def of_function(self, function: Elementary, x: Value) -> Value | None:
        if function is exp:
            return atom_power(ATOM_E, x)
        if function is ln and (primes := _factorised(x)) is not None:
            return total([atom_power(Atom("ln", p), UNIT) * k for p, k in primes])
        return function.exact(x) if function.exact else None

    def of_power(self, base: Value, exponent: Value) -> Value | None:
        if not _is_modest(exponent) or (primes := _factorised(base)) is None:
            return None
        return prod((atom_power(Atom("root", p), exponent * k) for p, k in primes), start=UNIT)
