"""Classical integrals over (0, 1) and (0, infinity), and the changes of variable that lead to them.

An integrand is recognised by the normal form of its logarithm, which is an identity, so nothing here is a guess.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from math import factorial
from typing import NamedTuple

from flint import fmpq

from ....tree import INFINITY, ONE, PI, ZERO, Node, call, substitute
from ...kernel.build import HALF, add, div, eq, is_infinite, lt, mul, neg, power, right_side, sub
from ...kernel.factors import cancel, is_zero, reciprocal
from ...kernel.goal import Goal
from ...kernel.lemma import Lemma, apply
from ...kernel.normal_form import Monomial, Poly, atom_of, read
from ...kernel.rules import NoProof
from .. import lemmas
from ..expressions import (
    ZERO_POLY,
    by_powers,
    exponent_of,
    fresh_real,
    kinds_with,
    lone_atom,
    parts_with,
    terms_of,
    without,
)
from ..intervals import Interval
from ..limits.growth_rates import sign
from .logarithms import by_an_exponent
from .standard_forms import fourier_coefficients

UNIT_INTERVAL = Interval(ZERO, ONE)
HALF_LINE = Interval(ZERO, INFINITY)
LINE = Interval()
# Of the variable in Planck's integral; physics stops at 5.
HIGHEST_POWER = 20


class Change(NamedTuple):
    """A change of variable from x to t."""

    x: Node
    jacobian: Node  # the absolute value of dx/dt
    interval: Interval  # of t


class Factored(NamedTuple):
    """scale t^(s - 1) exp(rest), where the rest is listed by its terms in t."""

    scale: Node
    s: Poly
    rest: dict[Monomial, Poly]


class Binomial(NamedTuple):
    """scale p t^(p z - 1) (1 + b t^p)^r for some p > 0. With u for t^p, that is scale u^(z - 1) (1 + b u)^r du."""

    scale: Node
    z: Node
    b: Node
    r: Node


def classical_integral(goal: Goal, body: Node, x: Node, interval: Interval) -> Node:
    """The integral over an open interval, not empty, inside which the body is defined."""
    t = fresh_real(goal, x, x, body, interval.low, interval.high)
    for changes in _coverings(goal, body, x, t, interval):
        if (found := goal.attempt(_after_changes, goal, body, x, t, changes)) is not None:
            return found
    raise NoProof("no classical integral")


def _after_changes(goal: Goal, body: Node, x: Node, t: Node, changes: list[Change]) -> Node:
    parts = []
    for change in changes:
        inner = goal.assuming(change.interval.contains(t))
        integrand = inner.poly(mul(substitute(body, {x.symbol: change.x}), change.jacobian))
        if change.interval == LINE:  # which the next change takes to the half-line
            parts.append(classical_integral(goal, integrand.node, t, LINE))
            continue
        for monomial, coefficient in terms_of(integrand, t).items():
            parts.append(mul(coefficient.node, look_up(inner, monomial, t, change.interval)))
    return goal.normal(add(*parts))


def look_up(goal: Goal, monomial: Monomial, t: Node, interval: Interval) -> Node:
    """The integral of one product over the unit interval or the half-line."""
    for form in _FORMS[interval]:
        if (value := goal.attempt(form, goal, monomial, t)) is not None:
            return value
    if value := by_an_exponent(goal, monomial, t, lambda inner, product: look_up(inner, product, t, interval)):
        return value
    raise NoProof("no classical integral")


def _coverings(goal: Goal, body: Node, x: Node, t: Node, interval: Interval) -> Iterator[list[Change]]:
    """Ways to cover the interval, each by maps that are smooth and one to one."""
    low, high = interval.low, interval.high
    kinds = kinds_with(body, x)
    if interval == LINE:
        centre = _centre(body, x)
        yield [Change(add(centre, t), ONE, HALF_LINE), Change(sub(centre, t), ONE, HALF_LINE)]
        yield [Change(call("ln", t), div(1, t), HALF_LINE)]
    elif not interval.is_bounded:
        end, direction = (low, 1) if is_infinite(high) else (high, -1)
        yield [Change(add(end, mul(direction, t)), ONE, HALF_LINE)]
        if "ln" in kinds:
            distance = call("exp", t)
            yield [Change(add(end, mul(direction, distance)), distance, LINE)]
    else:
        width = sub(high, low)
        yield [Change(add(low, mul(width, t)), width, UNIT_INTERVAL)]
        if "ln" in kinds:
            distance = mul(width, call("exp", neg(t)))
            yield [Change(add(low, distance), distance, HALF_LINE)]
        if kinds & {"sin", "cos"} and goal.plainly(eq(low, 0)):
            angle = call("arcsin", t)
            jacobian = power(sub(1, power(t, 2)), -HALF)
            first_quadrant = Change(angle, jacobian, UNIT_INTERVAL)
            if goal.plainly(eq(high, div(PI, 2))):
                yield [first_quadrant]
            if goal.plainly(eq(high, PI)):
                yield [first_quadrant, Change(sub(PI, angle), jacobian, UNIT_INTERVAL)]


def _centre(body: Node, x: Node) -> Node:
    """The vertex of a quadratic in the exponent or in a factor. Any point would be valid."""
    exponents = [exponent_of(monomial) for monomial in terms_of(read(body), x)]
    sums = [read(part) for part in parts_with(body, x) if part.op == "add" and part != body]
    for candidate in exponents + sums:
        coefficients = by_powers(candidate, x)
        if coefficients and max(coefficients) == 2:
            a, b = coefficients[2], coefficients.get(1, ZERO_POLY)
            return cancel(b * reciprocal(a) * -HALF).node
    return ZERO


def _factored(goal: Goal, monomial: Monomial, t: Node) -> Factored:
    product = Poly.term(monomial)
    if not (direction := sign(goal, product)):
        raise NoProof("the integrand changes sign")
    logarithm = goal.poly(call("ln", (product * direction).node))
    terms = terms_of(logarithm, t)
    constant = terms.pop((), ZERO_POLY)
    degree = terms.pop(((atom_of(call("ln", t)), 1),), ZERO_POLY)
    return Factored(mul(direction, call("exp", constant.node)), degree + 1, terms)


def degree_of(goal: Goal, monomial: Monomial, t: Node) -> Node:
    """p, where the product is t^p."""
    scale, s, rest = _factored(goal, monomial, t)
    goal.require(eq(scale, 1))
    if rest:
        raise NoProof("not a power")
    return (s - 1).node


def as_binomial(goal: Goal, monomial: Monomial, t: Node) -> Binomial:
    """The product as a power of t times a power of a + b t^p, which the normal form may have split into factors."""
    scale, s, rest = _factored(goal, monomial, t)
    exponents = set(rest.values())
    logarithms = [atom for atom in map(lone_atom, rest) if atom and atom.kind == "ln"]
    if len(exponents) != 1 or len(logarithms) != len(rest):
        raise NoProof("not a power of a binomial")
    r = exponents.pop().node
    terms = terms_of(Poly.product(atom.argument for atom in logarithms), t)
    a = terms.pop((), ZERO_POLY).node
    if len(terms) != 1:
        raise NoProof("not a binomial")
    ((power_of_t, b),) = terms.items()
    p = degree_of(goal, power_of_t, t)
    goal.require(lt(0, a), lt(0, p))
    return Binomial(scale=div(mul(scale, power(a, r)), p), z=div(s.node, p), b=div(b.node, a), r=r)


def _value(goal: Goal, lemma: Lemma, **values: Node) -> Node:
    return right_side(apply(goal, lemma, values))


def _power(goal: Goal, monomial: Monomial, t: Node) -> Node:
    """t^(s - 1)"""
    return _value(goal, lemmas.POWER_INTEGRAL, s=add(degree_of(goal, monomial, t), 1))


def _gamma(goal: Goal, monomial: Monomial, t: Node) -> Node | None:
    """t^(s - 1) exp(-b t^p)"""
    scale, s, rest = _factored(goal, monomial, t)
    if len(rest) != 1:
        return None
    ((power_of_t, coefficient),) = rest.items()
    p = degree_of(goal, power_of_t, t)
    return mul(scale, _value(goal, lemmas.GAMMA_INTEGRAL, s=s.node, b=(-coefficient).node, p=p))


def _beta(goal: Goal, monomial: Monomial, t: Node) -> Node:
    """t^(s - 1) (1 - t^p)^r"""
    scale, z, b, r = as_binomial(goal, monomial, t)
    goal.require(eq(b, -1))
    return mul(scale, _beta_function(goal, lemmas.BETA_INTEGRAL, z, add(r, 1)))


def _beta_to_infinity(goal: Goal, monomial: Monomial, t: Node) -> Node:
    """t^(s - 1) (1 + b t^p)^r"""
    scale, z, b, r = as_binomial(goal, monomial, t)
    goal.require(lt(0, b))
    beta = _beta_function(goal, lemmas.BETA_INTEGRAL_TO_INFINITY, z, neg(add(r, z)))
    return mul(scale, power(b, neg(z)), beta)


def _beta_function(goal: Goal, lemma: Lemma, a: Node, b: Node) -> Node:
    """The value of one of the Beta integrals."""
    value = _value(goal, lemma, a=a, b=b)
    if goal.plainly(eq(add(a, b), 1)):
        return _value(goal, lemmas.REFLECTION, a=a)
    return value


def _fourier(goal: Goal, monomial: Monomial, t: Node) -> Node | None:
    """One sine or cosine of w t, damped by a power, by 1 + b t^2 or by a Gaussian."""
    sinusoids = [(atom, k) for atom, k in monomial if atom.kind in ("sin", "cos")]
    if len(sinusoids) != 1:
        return None
    ((sinusoid, exponent),) = sinusoids
    if (line := sinusoid.argument.linear(t)) is None:
        return None
    frequency, phase = line
    if phase:
        return None
    w = frequency.node
    damping = tuple(factor for factor in monomial if factor not in sinusoids)
    scale, s, rest = _factored(goal, damping, t)
    square = ((atom_of(t), 2),)
    is_gaussian = list(rest) == [square]
    match sinusoid.kind, exponent, (s - 1).constant:
        case "sin", 1, -1 if not rest:
            return mul(scale, _value(goal, lemmas.DIRICHLET_INTEGRAL, w=w))
        case "sin", 2, -2 if not rest:
            goal.note("calculus", "Integrate {} by parts.", Poly.term(monomial).node)
            dirichlet = _value(goal, lemmas.DIRICHLET_INTEGRAL, w=mul(2, w))
            return mul(scale, w, dirichlet)
        case "sin", 1, 1 if is_gaussian:
            return mul(scale, _value(goal, lemmas.GAUSSIAN_SINE_INTEGRAL, a=(-rest[square]).node, w=w))
        case "cos", 1, 0 if is_gaussian:
            return mul(scale, _value(goal, lemmas.GAUSSIAN_COSINE_INTEGRAL, a=(-rest[square]).node, w=w))
        case "cos", 1, 0 if any(atom.is_compound for atom, _ in damping):
            scale, z, b, r = as_binomial(goal, damping, t)
            goal.require(eq(z, HALF), eq(r, -1))  # so p is 2, and the damping is 2 scale / (1 + b t^2)
            return mul(2, scale, _value(goal, lemmas.LAPLACE_INTEGRAL, b=b, w=w))
    return None


def _by_harmonics(goal: Goal, monomial: Monomial, t: Node) -> Node | None:
    """A product of sines and cosines is a sum of single ones. So is cos 2wt, which the normal form has expanded."""
    sinusoids = {atom: k for atom, k in monomial if atom.kind in ("sin", "cos")}
    if sum(sinusoids.values()) < 2 or not (spectrum := fourier_coefficients(sinusoids, t)):
        return None
    damping = tuple(factor for factor in monomial if factor[0] not in sinusoids)
    waves = [
        (weight.node, atom_of(call(name, (w * Poly.atom(t)).node)))
        for w, (real, imaginary) in spectrum.items()
        for name, weight in (("cos", real), ("sin", -imaginary))
        if weight
    ]
    goal.require(eq(Poly.term(sinusoids.items()).node, add(*(mul(weight, wave.node) for weight, wave in waves))))
    parts = []
    for weight, wave in waves:
        value = _fourier(goal, (*damping, (wave, 1)), t)
        if value is None:
            return None
        parts.append(mul(weight, value))
    return add(*parts)


def zeta(s: int) -> Node:
    """Riemann's zeta function at a positive even number, from the Bernoulli number."""
    bernoulli = abs(fmpq.bernoulli(s))
    coefficient = Fraction(int(bernoulli.p), int(bernoulli.q)) / (2 * factorial(s))
    return mul(coefficient, power(mul(2, PI), s))


def _planck(goal: Goal, monomial: Monomial, t: Node) -> Node | None:
    """t^n / (exp(bt) -+ 1) for odd n, by a geometric series; t^n exp(bt) / (exp(bt) -+ 1)^2 for even n, by parts."""
    degree = dict(monomial).get(atom_of(t), 0)
    denominators = [atom.argument for atom, _ in monomial if atom.is_compound]
    exponent = Poly.sum(exponent_of(term) for denominator in denominators for term, _ in denominator)
    rate = goal.normal(div(exponent.node, t))
    if degree not in range(1, HIGHEST_POWER) or t.symbol in rate.free or not goal.plainly(lt(0, rate)):
        return None
    n = int(degree)
    is_odd = n % 2 == 1
    s = n + 1 if is_odd else n
    growth = call("exp", mul(rate, t))
    fraction = without(monomial, atom_of(t)).node
    for offset, weight in ((-1, 1), (1, 1 - Fraction(2, 2**s))):
        denominator = add(growth, offset)
        expected = div(1, denominator) if is_odd else div(growth, power(denominator, 2))
        if is_zero(goal.poly(sub(fraction, expected))):
            goal.note("calculus", "The integral of {} is a value of the zeta function.", Poly.term(monomial).node)
            return mul(weight, factorial(n), zeta(s), power(rate, -n - 1))
    return None


_FORMS: dict[Interval, tuple[Callable[[Goal, Monomial, Node], Node | None], ...]] = {
    UNIT_INTERVAL: (_power, _beta),
    HALF_LINE: (_fourier, _by_harmonics, _gamma, _beta_to_infinity, _planck),
}
