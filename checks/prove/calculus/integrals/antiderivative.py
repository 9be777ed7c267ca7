"""Antiderivatives: proposed by the rules of a first course or by SymPy, and accepted only once differentiated back."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from ....tree import ZERO, Node, call, make, substitute
from ...kernel.build import HALF, add, div, eq, lt, mul, ne, power, replace, sub
from ...kernel.factors import cancel, reciprocal
from ...kernel.goal import Goal
from ...kernel.normal_form import Atom, Poly, Rational, read
from ...kernel.rules import NoProof
from ...kernel.signs import signs
from ..derivatives.differentiability import slope
from ..derivatives.partials import integrated
from ..expressions import (
    ZERO_POLY,
    as_numeric_power,
    exponent_of,
    fresh_real,
    kind,
    kinds_with,
    parts_with,
    terms_of,
    without,
)
from .rational import by_sympy, of_radical, of_rational
from .standard_forms import of_standard_form

# Substitutions and integrations by parts within one another.
DEPTH = 3
# These get simpler when differentiated.
_BY_PARTS = ("ln", "arctan", "arcsin", "erf")


class Substitution(NamedTuple):
    """u = inner. `inverse` gives x in terms of u, where that helps."""

    inner: Node
    inverse: Callable[[Node], Node] | None = None


def antiderivative(goal: Goal, integrand: Poly, x: Node) -> Node:
    """A function whose derivative is the integrand wherever the hypotheses allow x."""
    found = goal.attempt(_by_own_rules, goal, integrand, x)
    return found or _differentiated_back(goal, by_sympy(goal, integrand, x), integrand, x)


def _by_own_rules(goal: Goal, integrand: Poly, x: Node) -> Node:
    return _differentiated_back(goal, _propose(goal, integrand, x, DEPTH), integrand, x)


def _differentiated_back(goal: Goal, proposal: Node, integrand: Poly, x: Node) -> Node:
    """The normal form of a proposal that is shown to have the integrand as its derivative, so no pole and no jump."""
    found = goal.normal(proposal)
    # The normal form is quicker to differentiate, but writes x^(n + 1) as x x^n, whose second factor may be 0^0.
    derivative = goal.attempt(slope, goal, found, x) or slope(goal, proposal, x)
    goal.require(eq(derivative, integrand.node))
    return found


def _propose(goal: Goal, integrand: Poly, x: Node, depth: int) -> Node:
    """A likely antiderivative: of the standard terms one by one, and of the others together."""
    known, rest = [], ZERO_POLY
    for monomial, coefficient in terms_of(integrand, x).items():
        if (found := goal.attempt(of_standard_form, goal, monomial, x)) is not None:
            known.append(mul(coefficient.node, found))
        else:
            rest += coefficient * Poly.term(monomial)
    if not rest:
        return add(*known)
    found = goal.attempt(of_rational, goal, rest, x) or goal.attempt(of_radical, goal, rest, x)
    if depth:
        for technique in (_as_power_of_product, _by_substitution, _by_parts, _by_tangent, _termwise):
            found = found or goal.attempt(technique, goal, rest, x, depth - 1)
    if found is None:
        raise NoProof("no antiderivative")
    return add(*known, found)


def _termwise(goal: Goal, integrand: Poly, x: Node, depth: int) -> Node | None:
    """Each term by itself, which does not count towards the depth."""
    terms = terms_of(integrand, x)
    if len(terms) == 1:
        return None
    parts = []
    for monomial, coefficient in terms.items():
        found = _propose(goal, Poly.term(monomial), x, depth + 1)
        parts.append(mul(coefficient.node, found))
    return add(*parts)


def _as_power_of_product(goal: Goal, integrand: Poly, x: Node, depth: int) -> Node | None:
    """The integral of u' u^p, where the normal form has split the root of u over the factors of u."""
    monomial, *_ = terms_of(integrand, x)
    roots = [(atom, k) for atom, k in monomial if k.denominator > 1]
    if len(roots) < 2 or len({k % 1 for _, k in roots}) > 1:
        return None
    for whole_part in (1, 0, -1, 2):
        guess = mul(*(power(atom.node, k % 1 + whole_part) for atom, k in roots))
        derivative = goal.poly(slope(goal, guess, x))
        ratio = cancel(integrand * reciprocal(derivative)).node
        if x.symbol not in ratio.free:
            return mul(ratio, guess)
    return None


def _by_substitution(goal: Goal, integrand: Poly, x: Node, depth: int) -> Node | None:
    tried = set()
    for substitution in _substitutions(integrand, x):
        inner, inverse = substitution
        key = inner, inverse and inverse(ZERO)
        if inner == x or key in tried or not x.free <= inner.free <= integrand.free:
            continue
        tried.add(key)
        if (found := goal.attempt(_substituted, goal, integrand, x, substitution, depth)) is not None:
            return found
    return None


def _substitutions(integrand: Poly, x: Node) -> Iterator[Substitution]:
    """What may be worth a name: functions of x and their arguments, denominators, radicands and exponents."""
    for part in parts_with(integrand.node, x):
        yield from _suggested_by(part, x)
    for atom in integrand.atoms:
        if atom.is_compound and (inverse := _linear_inverse(atom.argument, x)):
            yield Substitution(atom.node, inverse)
        elif atom.is_compound or atom.kind == "exp":
            yield Substitution(atom.argument.node)
    for monomial in terms_of(integrand, x):
        yield Substitution(exponent_of(monomial).node)


def _suggested_by(part: Node, x: Node) -> Iterator[Substitution]:
    match kind(part), part.args:
        case "ln", (argument,) if argument == x:
            yield Substitution(part, partial(call, "exp"))
        case "pow", (base, exponent) if exponent.op != "num":
            if inverse := _linear_inverse(read(base), x):
                yield Substitution(base, inverse)
        case "pow", (base, exponent) if (n := exponent.value.denominator) > 1:
            if inverse := _linear_inverse(read(base), x, n):
                yield Substitution(power(base, Fraction(1, n)), inverse)
        case "pow", (base, exponent) if base == x:
            yield Substitution(part) if exponent.value > 1 else Substitution(div(1, x), partial(div, 1))
        case "exp", _:
            yield Substitution(part)
        case "ln" | "sin" | "cos" | "arctan" | "arcsin" | "erf" | "apply" as name, (argument, *_):
            yield Substitution(part)
            if not argument.shape:
                yield Substitution(argument)
            if name == "apply" and (lower_derivative := integrated(part)):
                yield Substitution(lower_derivative)
            if name == "sin":
                yield Substitution(call("cos", argument))


def _linear_inverse(value: Poly, x: Node, n: int = 1) -> Callable[[Node], Node] | None:
    """x in terms of u, if the value is a x + b and equals u^n."""
    match value.linear(x):
        case (a, b) if a:
            return lambda u: div(sub(power(u, n), b.node), a.node)
    return None


def _substituted(goal: Goal, integrand: Poly, x: Node, substitution: Substitution, depth: int) -> Node:
    """Divide by the inner function's derivative, and integrate what is left as a function of u."""
    inner, inverse = substitution
    u = fresh_real(goal, x, x, integrand.node)
    derivative = goal.poly(slope(goal, inner, x))
    quotient = cancel(integrand * reciprocal(derivative)).node
    if kind(inner) == "cos":  # the normal form prefers the sine
        quotient = _in_cosines(quotient, call("sin", *inner.args), inner)
    body = replace(quotient, inner, u)
    if inverse:
        body = substitute(body, {x.symbol: inverse(u)})
    if x.symbol in body.free:
        raise NoProof("x is left over")
    is_positive = signs(goal, goal.poly(inner)) == {1}
    supposed = _supposing_defined(goal.assuming(lt(0, u)) if is_positive else goal, body, u)
    if (found := supposed.attempt(_propose, supposed, supposed.poly(body), u, depth)) is not None:
        return substitute(found, {u.symbol: inner})
    if "apply" not in kinds_with(body, u):
        raise NoProof("no antiderivative")
    return make("integral", u, body, ZERO, inner)  # an arbitrary function has no other antiderivative


def _supposing_defined(goal: Goal, body: Node, u: Node) -> Goal:
    """A goal in which to work on a proposal. It takes on trust what the body needs to be defined."""
    conditions = []
    for part in reversed(parts_with(body, u)):
        if kind(part) == "ln":
            conditions.append(lt(0, *part.args))
        elif part.op == "div":
            _, denominator = part.args
            conditions.append(ne(denominator, 0))
        elif numeric_power := as_numeric_power(part):
            base, exponent = numeric_power
            if exponent.denominator > 1:
                conditions.append(lt(0, base))
            elif exponent < 0:
                conditions.append(ne(base, 0))
    return goal.assuming(*conditions)


def _in_cosines(node: Node, sine: Node, cosine: Node) -> Node:
    """Write the even powers of the sine through the cosine."""
    match as_numeric_power(node):
        case (base, exponent) if base == sine and exponent % 2 == 0:
            return power(sub(1, power(cosine, 2)), exponent // 2)
    return node.map(lambda arg: _in_cosines(arg, sine, cosine))


def _by_tangent(goal: Goal, integrand: Poly, x: Node, depth: int) -> Node | None:
    """A rational function of a sine and a cosine is one of the tangent of the angle, or else of half of it."""
    sinusoids = [part for part in parts_with(integrand.node, x) if kind(part) in ("sin", "cos")]
    angles = {angle for part in sinusoids for angle in part.args}
    if len(angles) != 1:
        return None
    (angle,) = angles
    if (line := read(angle).linear(x)) is None:
        return None
    frequency, _ = line
    sine, cosine = call("sin", angle), call("cos", angle)
    t = fresh_real(goal, x, x, integrand.node)
    secant_squared = add(1, power(t, 2))
    # t is the tangent of the angle over the divisor. Each row has the divisor, t, and the sine and cosine through t.
    substitutions = (
        (1, div(sine, cosine), mul(t, power(secant_squared, -HALF)), power(secant_squared, -HALF)),
        (2, div(sine, add(1, cosine)), div(mul(2, t), secant_squared), div(sub(2, secant_squared), secant_squared)),
    )
    for divisor, tangent, new_sine, new_cosine in substitutions:
        body = replace(replace(integrand.node, sine, new_sine), cosine, new_cosine)
        if x.symbol in body.free:
            return None
        supposed = _supposing_defined(goal, body, t)
        rational = cancel(supposed.poly(div(mul(divisor, body), secant_squared)))
        if found := supposed.attempt(of_rational, supposed, rational, t):
            return div(substitute(found, {t.symbol: tangent}), frequency.node)
    return None


def _by_parts(goal: Goal, integrand: Poly, x: Node, depth: int) -> Node | None:
    """Guess the product that some terms come from, and integrate what its derivative leaves over."""
    terms = terms_of(integrand, x)
    factors = [(atom, k) for monomial in terms for atom, k in monomial if k > 0 and k.denominator == 1]
    derivatives = [(atom, k) for atom, k in factors if atom.kind == "apply" and integrated(atom.node)]
    simplifying = [(atom, k) for atom, k in factors if atom.kind in _BY_PARTS]
    if not derivatives and not simplifying:
        return None
    atom, k = max(derivatives or simplifying, key=_highest_derivative_and_power)
    cofactor = Poly.sum(c * without(monomial, atom) for monomial, c in terms.items() if (atom, k) in monomial)
    if derivatives and (lower_derivative := integrated(atom.node)):
        (argument,) = atom.node.args
        guess = div(mul(cofactor.node, lower_derivative), slope(goal, argument, x))
    else:
        guess = mul(power(atom.node, k), _propose(goal, cofactor, x, depth))
    leftover = integrand - goal.poly(slope(goal, goal.normal(guess), x))
    return add(guess, _propose(goal, cancel(leftover), x, depth))


def _highest_derivative_and_power(factor: tuple[Atom, Rational]) -> tuple[int, Rational, Atom]:
    """A key for sorting. The name of an arbitrary function grows with each derivative that is taken."""
    atom, k = factor
    order = len(atom.node.symbol.name) if atom.kind == "apply" else 0
    return order, k, atom
