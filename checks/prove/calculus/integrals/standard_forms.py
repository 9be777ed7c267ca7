"""Proposed antiderivatives of products of a power, a logarithm, an exponential, sines and cosines. None is trusted."""

from __future__ import annotations

from fractions import Fraction
from typing import NamedTuple

from ....tree import PI, Node, call
from ...kernel.build import HALF, add, div, mul, power, sub
from ...kernel.factors import cancel, reciprocal
from ...kernel.goal import Goal
from ...kernel.normal_form import Atom, Monomial, Poly, Rational, atom_of, read
from ..case_split import vanishes
from ..expressions import ONE_POLY, ZERO_POLY, by_powers, exponent_of


class Complex(NamedTuple):
    real: Poly = ZERO_POLY
    imaginary: Poly = ZERO_POLY

    def plus(self, other: Complex) -> Complex:
        return Complex(self.real + other.real, self.imaginary + other.imaginary)

    def times(self, other: Complex) -> Complex:
        (a, b), (c, d) = self, other
        return Complex(a * c - b * d, a * d + b * c)

    def scaled(self, factor: Poly | Rational) -> Complex:
        return Complex(self.real * factor, self.imaginary * factor)


def of_standard_form(goal: Goal, monomial: Monomial, x: Node) -> Node | None:
    """An antiderivative of x^n exp(exponent) times other factors, for the forms in a first course's table."""
    powers = dict(monomial)
    n = powers.pop(atom_of(x), 0)
    exponent = exponent_of(monomial)
    others = {atom: k for atom, k in powers.items() if atom.kind != "exp"}

    log = atom_of(call("ln", x))
    log_degree = others.get(log, 0)
    if set(others) <= {log} and isinstance(log_degree, int) and log_degree >= 0:
        match exponent.linear(log.node):
            case (s, rest) if not rest and x.symbol not in s.free:  # x^s is written exp(s ln x)
                return _power_and_logarithm(goal, Poly.term(monomial), s + n, log_degree, x)

    if others and not exponent and (s_of_others := _symbolic_degree(others, x)) is not None:
        degree = (s_of_others + n + 1).node
        return div(power(x, degree), degree)

    coefficients = by_powers(exponent, x)
    if coefficients is None or not isinstance(n, int) or n < 0:
        return None
    exponential = Poly.term((atom, k) for atom, k in monomial if atom.kind == "exp").node
    degree_of_exponent = max(coefficients, default=0)
    rate = coefficients.get(1, ZERO_POLY)
    if degree_of_exponent == 2 and not others:
        return _gaussian(goal, n, -coefficients[2], rate, exponential, x)
    spectrum = fourier_coefficients(others, x)
    if spectrum is None or degree_of_exponent > 1:
        return None
    terms = (_power_and_exponential(goal, n, Complex(rate, w), c, x) for w, c in spectrum.items())
    return mul(exponential, add(*terms))


def _symbolic_degree(factors: dict[Atom, Rational], x: Node) -> Poly | None:
    """s, if the factors are powers of x, with constant exponents, whose product is x^s."""
    degree = ZERO_POLY
    for atom, k in factors.items():
        match atom.node:
            case Node("pow", (base, exponent)) if base == x and x.symbol not in exponent.free:
                degree += read(exponent) * k
            case _:
                return None
    return degree


def _power_and_logarithm(goal: Goal, term: Poly, s: Poly, k: int, x: Node) -> Node:
    """Of term = x^s (ln x)^k, by parts."""
    log = call("ln", call("abs", x))
    if vanishes(goal, s + 1):
        return div(power(log, k + 1), k + 1)
    monomial, _ = next(iter(term))
    power_of_x = Poly.term((atom, j) for atom, j in monomial if atom.kind != "ln")
    inverse = reciprocal(s + 1)
    coefficient = inverse
    terms = []
    for j in range(k, -1, -1):
        terms.append(_times_power(coefficient.node, log, j))
        coefficient = coefficient * inverse * -j
    return mul((power_of_x * Poly.atom(x)).node, add(*terms))


def _times_power(factor: Node, base: Node, exponent: int) -> Node:
    return mul(factor, power(base, exponent)) if exponent else factor


def _gaussian(goal: Goal, n: int, a: Poly, b: Poly, gaussian: Node, x: Node) -> Node:
    """Of x^n g, where g = exp(bx - ax^2): since g' = (b - 2ax) g, each power comes from the two below it."""
    variance = reciprocal(a) * HALF
    mean = cancel(b * variance)
    height = call("exp", (b * mean * HALF).node)
    standardised = mul(call("sqrt", a.node), sub(x, mean.node))
    scale = mul(HALF, call("sqrt", div(PI, a.node)), height)
    of_power = [mul(scale, call("erf", standardised))]
    for k in range(n):
        by_parts = sub(mul(k, of_power[k - 1]), mul(power(x, k), gaussian)) if k else mul(-1, gaussian)
        following = add(mul(mean.node, of_power[k]), mul(variance.node, by_parts))
        of_power.append(goal.normal(following))
    return of_power[n]


def fourier_coefficients(factors: dict[Atom, Rational], x: Node) -> dict[Poly, Complex] | None:
    """A product of sines and cosines of multiples of x, as the coefficient of exp(iwx) for each frequency w."""
    spectrum = {ZERO_POLY: Complex(ONE_POLY)}
    for atom, k in factors.items():
        if atom.kind not in ("sin", "cos") or not isinstance(k, int) or k < 0:
            return None
        match atom.argument.linear(x):
            case (frequency, phase) if not phase:
                for _ in range(k):
                    spectrum = _times_sinusoid(spectrum, atom.kind, frequency)
            case _:
                return None
    return {w: c for w, c in spectrum.items() if c.real or c.imaginary}


def _times_sinusoid(spectrum: dict[Poly, Complex], function: str, frequency: Poly) -> dict[Poly, Complex]:
    """Multiply by a sine or a cosine, written as two exponentials."""
    product: dict[Poly, Complex] = {}
    for direction in (1, -1):
        unit = Complex(ONE_POLY) if function == "cos" else Complex(imaginary=Poly.number(-direction))
        half = unit.scaled(HALF)
        for w, coefficient in spectrum.items():
            shifted = w + frequency * direction
            product[shifted] = product.get(shifted, Complex()).plus(coefficient.times(half))
    return product


def _power_and_exponential(goal: Goal, n: int, z: Complex, c: Complex, x: Node) -> Node:
    """The real part of an antiderivative of c x^n exp(zx), without its factor exp(x Re z)."""
    rate, frequency = z
    squared_modulus = rate**2 + frequency**2
    zero_with_z = squared_modulus if rate and frequency else rate + frequency
    if vanishes(goal, zero_with_z):
        return mul(c.real.node, power(x, n + 1), Fraction(1, n + 1))
    inverse = Complex(rate, -frequency).scaled(reciprocal(squared_modulus))
    angle = mul(frequency.node, x)
    cosine, sine = call("cos", angle), call("sin", angle)
    terms = []
    for k in range(n, -1, -1):
        c = c.times(inverse)
        real_part = sub(mul(c.real.node, cosine), mul(c.imaginary.node, sine))
        terms.append(_times_power(real_part, x, k))
        c = c.scaled(-k)
    return add(*terms)
