"""Partial fractions, and antiderivatives of rational functions and of roots of quadratics. All are only proposals."""

from fractions import Fraction
from typing import NamedTuple

from ....tree import ZERO, Node, call
from ...kernel.build import HALF, add, div, lt, mul, neg, power, sub
from ...kernel.factors import base, cancel, reciprocal
from ...kernel.goal import Goal
from ...kernel.normal_form import Monomial, Poly, Rational, atom_of
from ...kernel.rules import NoProof
from ...proposals.questions import proposed
from ..case_split import vanishes
from ..expressions import ZERO_POLY, by_powers, terms_of


class Quadratic(NamedTuple):
    """q = a x^2 + b x + c, with its derivative and D = 4ac - b^2."""

    q: Node
    a: Node
    slope: Node
    discriminant: Node


def _coefficients(poly: Poly, x: Node) -> dict[int, Poly]:
    """The coefficients of a polynomial in x that are not 0, in lowest terms."""
    if (coefficients := by_powers(poly, x)) is None:
        raise NoProof("not a polynomial")
    reduced = {degree: cancel(c) for degree, c in coefficients.items()}
    return {degree: c for degree, c in reduced.items() if c}


def _long_division(goal: Goal, dividend: Poly, divisor: Poly, x: Node) -> tuple[Poly, Poly]:
    """The quotient and the remainder."""
    degree, leading = max(_coefficients(divisor, x).items())
    quotient = ZERO_POLY
    while (coefficients := _coefficients(dividend, x)) and (highest := max(coefficients)) >= degree:
        goal.spend(len(dividend.terms))
        step = cancel(coefficients[highest] * reciprocal(leading)) * Poly.atom(x) ** (highest - degree)
        quotient += step
        dividend -= step * divisor
    remainder = Poly.sum(c * Poly.atom(x) ** k for k, c in coefficients.items())
    return quotient, remainder


def bezout(goal: Goal, p: Poly, q: Poly, x: Node) -> tuple[Poly, Poly]:
    """s and t with s p + t q = 1, by Euclid's algorithm."""
    if not q:
        if x.symbol in p.free or vanishes(goal, p):
            raise NoProof("a common factor")
        return reciprocal(p), ZERO_POLY
    quotient, remainder = _long_division(goal, p, q, x)
    s, t = bezout(goal, q, remainder, x)
    return t, s - t * quotient


def partial_fractions(goal: Goal, value: Poly, x: Node) -> Poly:
    """A rational function of x as a polynomial and proper fractions, each over a power of one factor."""
    parts = []
    for monomial, coefficient in terms_of(value, x).items():
        goal.spend()
        if not all(isinstance(k, int) and _coefficients(base(atom), x) for atom, k in monomial):
            raise NoProof("not a rational function")
        simpler = _simpler_fractions(goal, monomial, x)
        if simpler != Poly.term(monomial):
            simpler = partial_fractions(goal, simpler, x)
        parts.append(coefficient * simpler)
    gathered = terms_of(Poly.sum(parts), x)
    return Poly.sum(cancel(coefficient) * Poly.term(monomial) for monomial, coefficient in gathered.items())


def _simpler_fractions(goal: Goal, monomial: Monomial, x: Node) -> Poly:
    """One step towards partial fractions: part two factors of the denominator, or divide by its only one."""
    denominator = [(atom, k) for atom, k in monomial if k < 0]
    match denominator:
        case [(p, _), (q, _), *_]:
            s, t = bezout(goal, base(p), base(q), x)
            return s * Poly.term([*monomial, (p, 1)]) + t * Poly.term([*monomial, (q, 1)])
        case [(p, k)]:
            quotient, remainder = _long_division(goal, _numerator(monomial), base(p), x)
            if quotient:
                return quotient * Poly.term([(p, k + 1)]) + remainder * Poly.term([(p, k)])
    return Poly.term(monomial)


def _numerator(monomial: Monomial) -> Poly:
    return Poly.term((atom, k) for atom, k in monomial if k > 0)


def by_sympy(goal: Goal, integrand: Poly, x: Node) -> Node:
    """The antiderivative that SymPy proposes."""
    for proposal in proposed(goal, "antiderivative", [integrand], [x]):
        sentence = "SymPy proposes an antiderivative of {}, which is checked by differentiating it."
        goal.note("calculus", sentence, integrand.node)
        return proposal
    raise NoProof("no antiderivative")


def of_rational(goal: Goal, integrand: Poly, x: Node) -> Node:
    """An antiderivative of a rational function. Factors of the denominator above the second degree go to SymPy."""
    parts = []
    for monomial, coefficient in terms_of(partial_fractions(goal, integrand, x), x).items():
        denominators = ((atom, -k) for atom, k in monomial if k < 0)
        atom, n = next(denominators, (atom_of(x), 0))
        parts.append(mul(coefficient.node, _over_power(goal, _numerator(monomial), base(atom), n, x)))
    return add(*parts)


def of_radical(goal: Goal, integrand: Poly, x: Node) -> Node:
    """An antiderivative of polynomials times odd powers of the root of a polynomial of degree 1 or 2."""
    parts = []
    for monomial, coefficient in terms_of(integrand, x).items():
        roots = {atom: k for atom, k in monomial if k.denominator == 2}
        if not roots:
            raise NoProof("no root")
        n = -min(roots.values())
        numerator = Poly.term([*monomial, *((atom, n) for atom in roots)])
        radicand = Poly.product(map(base, roots))
        parts.append(mul(coefficient.node, _over_power(goal, numerator, radicand, n, x)))
    return add(*parts)


def _over_power(goal: Goal, numerator: Poly, q: Poly, n: Rational, x: Node) -> Node:
    """An antiderivative of a polynomial over q^n."""
    coefficients = _coefficients(q, x)
    if max(coefficients) > 2:
        return by_sympy(goal, numerator * Poly.term([(atom_of(q.node), -n)]), x)
    c, b, a = (coefficients.get(k, ZERO_POLY) for k in range(3))
    quotient, remainder = _long_division(goal, numerator, q, x)
    constant, linear = (_coefficients(remainder, x).get(k, ZERO_POLY) for k in range(2))
    parts = [_over_power(goal, quotient, q, n - 1, x)] if quotient else []
    # An antiderivative of q'/q^n.
    of_slope = call("ln", call("abs", q.node)) if n == 1 else div(power(q.node, 1 - n), 1 - n)
    if not a:
        return add(*parts, div(mul(constant.node, of_slope), b.node))

    # The remainder is a multiple of q', and a constant.
    multiple = linear * reciprocal(a) * HALF
    if leftover := cancel(constant - multiple * b):
        slope = add(mul(2, a.node, x), b.node)
        discriminant = sub(mul(4, a.node, c.node), power(b.node, 2))
        quadratic = Quadratic(q.node, a.node, slope, discriminant)
        parts.append(mul(leftover.node, _reciprocal_power(goal, quadratic, n)))
    return add(*parts, mul(multiple.node, of_slope))


def _reciprocal_power(goal: Goal, quadratic: Quadratic, n: Rational) -> Node:
    """I(n), an antiderivative of 1/q^n, by the reduction formula n D I(n + 1) = q'/q^n + (4n - 2) a I(n)."""
    q, a, slope, discriminant = quadratic
    if n > 1:
        lower = ZERO if n == Fraction(3, 2) else mul(4 * n - 6, a, _reciprocal_power(goal, quadratic, n - 1))
        return div(add(div(slope, power(q, n - 1)), lower), mul(n - 1, discriminant))
    if n <= 0:
        higher = ZERO if n == 0 else mul(n, discriminant, _reciprocal_power(goal, quadratic, n + 1))
        return div(sub(higher, mul(slope, power(q, -n))), mul(4 * n - 2, a))
    return _reciprocal_root(goal, quadratic) if n == HALF else _reciprocal(goal, quadratic)


def _reciprocal_root(goal: Goal, quadratic: Quadratic) -> Node:
    """An antiderivative of 1/sqrt(q)."""
    q, a, slope, discriminant = quadratic
    if goal.plainly(lt(a, 0)):
        angle = call("arcsin", div(slope, call("sqrt", neg(discriminant))))
        return neg(div(angle, call("sqrt", neg(a))))
    argument = add(slope, mul(2, call("sqrt", mul(a, q))))
    return div(call("ln", call("abs", argument)), call("sqrt", a))


def _reciprocal(goal: Goal, quadratic: Quadratic) -> Node:
    """An antiderivative of 1/q."""
    _, _, slope, discriminant = quadratic
    if goal.plainly(lt(0, discriminant)):
        root = call("sqrt", discriminant)
        return div(mul(2, call("arctan", div(slope, root))), root)
    root = call("sqrt", neg(discriminant))
    ratio = div(sub(slope, root), add(slope, root))
    return div(call("ln", call("abs", ratio)), root)
