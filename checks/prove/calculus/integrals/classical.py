"""Classical integrals over (0, 1) and (0, infinity), and the changes of variable that lead to them.

A kernel is recognised by the normal form of its logarithm, which is an identity, so nothing here is a guess.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from math import factorial

from flint import fmpq

from ....tree import INFINITY, ONE, PI, ZERO, Node, call, substitute
from ...kernel.build import HALF, add, div, eq, is_infinite, lt, mul, neg, power, right_side, sub
from ...kernel.factors import cancel, is_zero, reciprocal
from ...kernel.goal import Goal
from ...kernel.lemma import Lemma, apply
from ...kernel.normal_form import Monomial, Poly, atom_of, read
from ...kernel.rules import NoProof
from .. import lemmas
from ..derivatives.differentiability import kind, moving, real
from ..intervals import Span
from ..limits.growth_rates import sign
from .primitives import NOUGHT, by_powers, exponent_of, terms_of

UNIT_INTERVAL, HALF_LINE, LINE = Span(ZERO, ONE), Span(ZERO, INFINITY), Span()
# Of the variable in Planck's integral; physics stops at 5.
HIGHEST_POWER = 20
# A change of variable: x as a function of t, the size of its slope, and the interval of t.
Change = tuple[Node, Node, Span]


def by_kernels(goal: Goal, body: Node, x: Node, span: Span, depth: int = 2) -> Node:
    """The integral over an open interval, not empty, inside which the body is defined."""
    t = real(goal, x, x, body, span.low, span.high)
    for changes in _changes(goal, body, x, t, span):
        if (found := goal.attempt(_changed, goal, body, x, t, changes, depth)) is not None:
            return found
    raise NoProof("no classical integral")


def _changed(goal: Goal, body: Node, x: Node, t: Node, changes: list[Change], depth: int) -> Node:
    parts = []
    for value, stretch, span in changes:
        inner = goal.assuming(span.contains(t))
        integrand = inner.poly(mul(substitute(body, {x.symbol: value}), stretch))
        if span not in _KERNELS:
            if not depth:
                raise NoProof("too many changes of variable")
            parts.append(by_kernels(goal, integrand.node, t, span, depth - 1))
            continue
        for monomial, c in terms_of(integrand, t).items():
            values = (inner.attempt(kernel, inner, monomial, t) for kernel in _KERNELS[span])
            if (found := next(filter(None, values), None)) is None:
                raise NoProof("no classical integral")
            parts.append(mul(c.node, found))
    return goal.normal(add(*parts))


def _changes(goal: Goal, body: Node, x: Node, t: Node, span: Span) -> Iterator[list[Change]]:
    """Ways to cover the interval, each by maps that are smooth and one to one."""
    low, high = span.low, span.high
    kinds = {kind(part) for part in moving(body, x)}
    if span == LINE:
        centre = _centre(body, x)
        yield [(add(centre, t), ONE, HALF_LINE), (sub(centre, t), ONE, HALF_LINE)]
        yield [(call("ln", t), div(1, t), HALF_LINE)]
    elif is_infinite(high) or is_infinite(low):
        end, side = (low, 1) if is_infinite(high) else (high, -1)
        yield [(add(end, mul(side, t)), ONE, HALF_LINE)]
        if "ln" in kinds:
            yield [(add(end, mul(side, call("exp", t))), call("exp", t), LINE)]
    else:
        width = sub(high, low)
        yield [(add(low, mul(width, t)), width, UNIT_INTERVAL)]
        if "ln" in kinds:
            yield [(add(low, mul(width, call("exp", neg(t)))), mul(width, call("exp", neg(t))), HALF_LINE)]
        if kinds & {"sin", "cos"} and goal.plainly(eq(low, 0)):
            rising = (call("arcsin", t), power(sub(1, power(t, 2)), -HALF), UNIT_INTERVAL)
            if goal.plainly(eq(high, div(PI, 2))):
                yield [rising]
            if goal.plainly(eq(high, PI)):
                yield [rising, (sub(PI, rising[0]), *rising[1:])]


def _centre(body: Node, x: Node) -> Node:
    """The vertex of a quadratic in the exponent or in a factor. Any point would be valid."""
    terms = terms_of(read(body), x)
    quadratics = [
        *map(exponent_of, terms),
        *(read(part) for part in moving(body, x) if part.op == "add" and part != body),
    ]
    for coefficients in filter(None, (by_powers(quadratic, x) for quadratic in quadratics)):
        if max(coefficients) == 2:
            return cancel(coefficients.get(1, NOUGHT) * reciprocal(coefficients[2]) * -HALF).node
    return ZERO


def _logarithm(goal: Goal, monomial: Monomial, t: Node) -> tuple[Node, Poly, dict[Monomial, Poly]]:
    """The product as c t^(s - 1) exp(the rest): c, s, and the terms of the rest."""
    product = Poly.term(monomial)
    if not (direction := sign(goal, product)):
        raise NoProof("the kernel changes sign")
    terms = terms_of(goal.poly(call("ln", (product * direction).node)), t)
    scale = mul(direction, call("exp", terms.pop((), NOUGHT).node))
    return scale, terms.pop(((atom_of(call("ln", t)), 1),), NOUGHT) + 1, terms


def _degree(goal: Goal, monomial: Monomial, t: Node) -> Node:
    """p, where the product is t^p."""
    scale, s, rest = _logarithm(goal, monomial, t)
    goal.require(eq(scale, 1))
    if rest:
        raise NoProof("not a power")
    return (s - 1).node


def _gamma(goal: Goal, monomial: Monomial, t: Node) -> Node | None:
    """t^(s - 1) exp(-b t^p)"""
    scale, s, rest = _logarithm(goal, monomial, t)
    if len(rest) != 1:
        return None
    ((inner, c),) = rest.items()
    equation = apply(goal, lemmas.GAMMA_INTEGRAL, {"s": s.node, "b": (-c).node, "p": _degree(goal, inner, t)})
    return mul(scale, right_side(equation))


def _binomial(goal: Goal, monomial: Monomial, t: Node) -> tuple[Node, Node, Node, Node]:
    """The product as c p t^(p z - 1) (1 + b t^p)^r with p > 0: c, z, b and r."""
    scale, s, rest = _logarithm(goal, monomial, t)
    if len(set(rest.values())) != 1 or any(len(m) > 1 or m[0][0].kind != "ln" or m[0][1] != 1 for m in rest):
        raise NoProof("not a power of a binomial")
    r = next(iter(rest.values())).node
    terms = terms_of(Poly.product(m[0][0].argument for m in rest), t)
    a = terms.pop((), NOUGHT).node
    if len(terms) != 1:
        raise NoProof("not a binomial")
    ((inner, b),) = terms.items()
    p = _degree(goal, inner, t)
    goal.require(lt(0, a), lt(0, p))
    return div(mul(scale, power(a, r)), p), div(s.node, p), div(b.node, a), r


def _beta_function(goal: Goal, lemma: Lemma, a: Node, b: Node) -> Node:
    """The value of one of the Beta integrals."""
    value = right_side(apply(goal, lemma, {"a": a, "b": b}))
    if goal.plainly(eq(add(a, b), 1)):
        return right_side(apply(goal, lemmas.REFLECTION, {"a": a}))
    return value


def _beta(goal: Goal, monomial: Monomial, t: Node) -> Node:
    c, z, b, r = _binomial(goal, monomial, t)
    goal.require(eq(b, -1))
    return mul(c, _beta_function(goal, lemmas.BETA_INTEGRAL, z, add(r, 1)))


def _beta_prime(goal: Goal, monomial: Monomial, t: Node) -> Node:
    c, z, b, r = _binomial(goal, monomial, t)
    goal.require(lt(0, b))
    return mul(c, power(b, neg(z)), _beta_function(goal, lemmas.BETA_INTEGRAL_TO_INFINITY, z, neg(add(r, z))))


def _power(goal: Goal, monomial: Monomial, t: Node) -> Node:
    s = add(_degree(goal, monomial, t), 1)
    return right_side(apply(goal, lemmas.POWER_INTEGRAL, {"s": s}))


def _wave(goal: Goal, monomial: Monomial, t: Node) -> Node | None:
    """One wave, damped by a power, by 1 + b t^2 or by a Gaussian: the integrals of Dirichlet and Laplace."""
    waves = [(atom, k) for atom, k in monomial if atom.kind in ("sin", "cos")]
    line = waves[0][0].argument.linear(t) if len(waves) == 1 else None
    if line is None or line[1]:
        return None
    w, shape = line[0].node, (waves[0][0].kind, waves[0][1])
    scale, s, rest = _logarithm(goal, tuple(part for part in monomial if part not in waves), t)
    goal.note("calculus", "The integral of {} is a classical Fourier integral.", Poly.term(monomial).node)
    if not rest and (shape, s.constant) in ((("sin", 1), 0), (("sin", 2), -1)):
        return mul(scale, HALF, PI, call("sign" if s == 0 else "abs", w))
    if (shape, s.constant) == (("cos", 1), 1) and any(atom.is_compound for atom, _ in monomial):
        c, z, b, r = _binomial(goal, tuple(part for part in monomial if part not in waves), t)
        goal.require(eq(z, HALF), eq(r, -1), lt(0, b))  # so it is 2c / (1 + b t^2)
        return div(mul(c, PI, call("exp", neg(div(call("abs", w), call("sqrt", b))))), call("sqrt", b))
    a = (-rest.pop(((atom_of(t), 2),), NOUGHT)).node
    if rest or (shape, s.constant) not in ((("cos", 1), 1), (("sin", 1), 2)):
        return None
    goal.require(lt(0, a))
    value = mul(scale, HALF, call("sqrt", div(PI, a)), call("exp", div(power(w, 2), mul(-4, a))))
    return value if s == 1 else mul(value, div(w, mul(2, a)))


def zeta(s: int) -> Node:
    """Riemann's, at a positive even number."""
    bernoulli = abs(fmpq.bernoulli(s))
    return mul(Fraction(int(bernoulli.p), int(bernoulli.q) * 2 * factorial(s)), power(mul(2, PI), s))


def _planck(goal: Goal, monomial: Monomial, t: Node) -> Node | None:
    """t^(s - 1) / (exp(bt) -+ 1) for even s, by summing the geometric series; and, by parts, t^s times its slope."""
    n = dict(monomial).get(atom_of(t), 0)
    fraction = Poly.term(part for part in monomial if part[0].node != t).node
    exponents = [exponent_of(m) for atom, _ in monomial if atom.is_compound for m, _ in atom.argument]
    rate = goal.normal(div(Poly.sum(exponents).node, t))
    if n not in range(1, HIGHEST_POWER) or t.symbol in rate.free or not goal.plainly(lt(0, rate)):
        return None
    s, growth = int(n) + int(n) % 2, call("exp", mul(rate, t))
    for offset, weight in ((-1, 1), (1, 1 - Fraction(2, 2**s))):
        below = add(growth, offset)
        if is_zero(goal.poly(sub(fraction, div(1, below) if n % 2 else div(growth, power(below, 2))))):
            goal.note("calculus", "The integral of {} is a value of the zeta function.", Poly.term(monomial).node)
            return mul(weight, factorial(int(n)), zeta(s), power(rate, -n - 1))
    return None


_KERNELS: dict[Span, tuple[Callable[[Goal, Monomial, Node], Node | None], ...]] = {
    UNIT_INTERVAL: (_power, _beta),
    HALF_LINE: (_wave, _gamma, _beta_prime, _planck),
}
