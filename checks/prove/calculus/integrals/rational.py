"""Partial fractions, and antiderivatives of rational functions and of roots of quadratics. All are only proposals."""

from fractions import Fraction

from ....tree import Node, call
from ...kernel.build import HALF, add, div, lt, mul, neg, power, sub
from ...kernel.factors import base, cancel, reciprocal
from ...kernel.goal import Goal
from ...kernel.normal_form import Poly, Rational, atom_of
from ...kernel.rules import NoProof
from .primitives import NOUGHT, by_powers, terms_of, vanishes


def _coefficients(poly: Poly, x: Node) -> dict[int, Poly]:
    if (found := by_powers(poly, x)) is None:
        raise NoProof("not a polynomial")
    return {k: c for k, c in ((k, cancel(c)) for k, c in found.items()) if c}


def _divided(goal: Goal, top: Poly, bottom: Poly, x: Node) -> tuple[Poly, Poly]:
    """The quotient and the remainder."""
    degree, lead = max(_coefficients(bottom, x).items())
    quotient = NOUGHT
    while (terms := _coefficients(top, x)) and max(terms) >= degree:
        goal.spend(len(top.terms))
        step = cancel(terms[max(terms)] * reciprocal(lead)) * Poly.atom(x) ** (max(terms) - degree)
        quotient, top = quotient + step, top - step * bottom
    return quotient, Poly.sum(c * Poly.atom(x) ** k for k, c in terms.items())


def _bezout(goal: Goal, p: Poly, q: Poly, x: Node) -> tuple[Poly, Poly]:
    """s and t with s p + t q = 1."""
    if not q:
        if x.symbol in p.free or vanishes(goal, p):
            raise NoProof("a common factor")
        return reciprocal(p), NOUGHT
    quotient, remainder = _divided(goal, p, q, x)
    s, t = _bezout(goal, q, remainder, x)
    return t, s - t * quotient


def partial_fractions(goal: Goal, value: Poly, x: Node) -> Poly:
    parts = []
    for monomial, c in terms_of(value, x).items():
        goal.spend()
        if not all(isinstance(k, int) and _coefficients(base(atom), x) for atom, k in monomial):
            raise NoProof("not a rational function")
        below, term = [atom for atom, k in monomial if k < 0], Poly.term(monomial)
        if len(below) > 1:
            s, t = _bezout(goal, base(below[0]), base(below[1]), x)
            term = s * Poly.term([*monomial, (below[0], 1)]) + t * Poly.term([*monomial, (below[1], 1)])
        elif below:
            above = Poly.term(part for part in monomial if part[1] > 0)
            quotient, remainder = _divided(goal, above, base(below[0]), x)
            bottom = [part for part in monomial if part[1] < 0]
            term = quotient * Poly.term([*bottom, (below[0], 1)]) + remainder * Poly.term(bottom) if quotient else term
        parts.append(c * (term if term == Poly.term(monomial) else partial_fractions(goal, term, x)))
    return Poly.sum(cancel(c) * Poly.term(monomial) for monomial, c in terms_of(Poly.sum(parts), x).items())


def of_rational(goal: Goal, integrand: Poly, x: Node) -> Node:
    found = []
    for monomial, c in terms_of(partial_fractions(goal, integrand, x), x).items():
        bottom, k = next((part for part in monomial if part[1] < 0), (atom_of(x), 0))
        above = Poly.term(part for part in monomial if part[1] > 0)
        found.append(mul(c.node, _over_power(goal, above, base(bottom), -k, x)))
    return add(*found)


def of_radical(goal: Goal, integrand: Poly, x: Node) -> Node:
    """Of polynomials times odd powers of the root of a polynomial of degree 1 or 2."""
    found = []
    for monomial, c in terms_of(integrand, x).items():
        roots = [(atom, k) for atom, k in monomial if k.denominator == 2]
        if not roots:
            raise NoProof("no root")
        least = min(k for _, k in roots)
        above = Poly.term([*monomial, *((atom, -least) for atom, _ in roots)])
        found.append(mul(c.node, _over_power(goal, above, Poly.product(base(atom) for atom, _ in roots), -least, x)))
    return add(*found)


def _over_power(goal: Goal, above: Poly, q: Poly, n: Rational, x: Node) -> Node:
    """Of the polynomial `above` over q^n."""
    coefficients = _coefficients(q, x)
    if max(coefficients) > 2:
        raise NoProof("the factor is not quadratic")
    quotient, remainder = _divided(goal, above, q, x)
    c, b, a = (coefficients.get(k, NOUGHT).node for k in range(3))
    constant, linear = (_coefficients(remainder, x).get(k, NOUGHT) for k in range(2))
    of_slope = call("ln", call("abs", q.node)) if n == 1 else div(power(q.node, 1 - n), 1 - n)  # of q'/q^n
    parts = [_over_power(goal, quotient, q, n - 1, x)] if quotient else []
    if 2 not in coefficients:
        return add(*parts, div(mul(constant.node, of_slope), b))
    share = linear * reciprocal(coefficients[2]) * HALF
    if left := cancel(constant - share * coefficients.get(1, NOUGHT)):
        parts.append(mul(left.node, _reciprocal_power(goal, q.node, (a, b, c), n, x)))
    return add(*parts, mul(share.node, of_slope))


def _reciprocal_power(goal: Goal, q: Node, coefficients: tuple[Node, Node, Node], n: Rational, x: Node) -> Node:
    """I(n), of 1/q^n, by the reduction formula n D I(n + 1) = q'/q^n + (4n - 2) a I(n), where D = 4ac - b^2."""
    a, b, c = coefficients
    rate, discriminant = add(mul(2, a, x), b), sub(mul(4, a, c), power(b, 2))
    if n > 1:
        before = [mul(4 * n - 6, a, _reciprocal_power(goal, q, coefficients, n - 1, x))] if n != Fraction(3, 2) else []
        return div(add(div(rate, power(q, n - 1)), *before), mul(n - 1, discriminant))
    if n <= 0:
        after = [mul(n, discriminant, _reciprocal_power(goal, q, coefficients, n + 1, x))] if n else []
        return div(sub(add(*after), mul(rate, power(q, -n))), mul(4 * n - 2, a))
    if n == HALF and goal.plainly(lt(a, 0)):
        return neg(div(call("arcsin", div(rate, call("sqrt", neg(discriminant)))), call("sqrt", neg(a))))
    if n == HALF:
        return div(call("ln", call("abs", add(rate, mul(2, call("sqrt", mul(a, q)))))), call("sqrt", a))
    if goal.plainly(lt(0, discriminant)):
        root = call("sqrt", discriminant)
        return div(mul(2, call("arctan", div(rate, root))), root)
    root = call("sqrt", neg(discriminant))
    return div(call("ln", call("abs", div(sub(rate, root), add(rate, root)))), root)
