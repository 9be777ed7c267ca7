"""Definite integrals, improper ones included: each end, and each point at which the integrand breaks, is a limit."""

from __future__ import annotations

from ....tree import PI, TRUE, ZERO, Node, Symbol, call, make, substitute
from ...kernel.build import (
    add,
    at,
    between,
    conjuncts,
    div,
    either,
    eq,
    is_infinite,
    le,
    mul,
    ne,
    neg,
    negation,
    sub,
    whole,
)
from ...kernel.defined import require_defined
from ...kernel.factors import is_zero, reciprocal
from ...kernel.goal import Goal
from ...kernel.normal_form import Monomial, Poly, atom_of, read
from ...kernel.rules import NoProof
from ...kernel.signs import orientation
from ..case_split import CaseSplit
from ..derivatives.differentiability import require_continuous
from ..expressions import ZERO_POLY, fresh_real, kind, kinds_with, parts_with, terms_of, without
from ..intervals import BOTH_SIDES, Interval, below, cut
from ..limits.limits import toward
from ..roots import kinks, zeros
from .antiderivative import antiderivative
from .classical import classical_integral
from .convergence import require_integrable

# Each split doubles the work. Three cover two frequencies, or a corner that may lie on either side of an interval.
MOST_SPLITS = 3


def integral(goal: Goal, node: Node) -> Node | Poly | None:
    """The value of an integral; or an atom, if it is only shown to exist."""
    if node.shape:
        return None
    variable, _, *limits = node.args
    x = fresh_real(goal, variable, node)
    low, high = (end if is_infinite(end) else goal.normal(end) for end in limits)
    (body,) = at(node, x)
    return _by_cases(goal, body, x, low, high, MOST_SPLITS)


def _by_cases(goal: Goal, body: Node, x: Node, low: Node, high: Node, splits_left: int) -> Poly:
    """The integral, worked out twice if it turns out to depend on a condition on the other letters."""
    try:
        return _oriented(goal, body, x, low, high)
    except CaseSplit as split:
        condition = split.condition
    parameters = (body.free - x.free) | low.free | high.free
    if not splits_left or not condition.free <= parameters:
        raise NoProof("too many cases")
    require_defined(goal, condition)
    values = solved_for_a_letter(goal, condition)
    special, start, end = (substitute(part, values) for part in (body, low, high))
    if_true = _by_cases(goal.assuming(condition), special, x, start, end, splits_left - 1)
    if_false = _by_cases(goal.assuming(negation(condition)), body, x, low, high, splits_left - 1)
    return goal.poly(make("cases", if_true.node, condition, if_false.node, TRUE))


def solved_for_a_letter(goal: Goal, condition: Node) -> dict[Symbol, Node]:
    """The value that an equation gives to one of its letters. Inside an average, a random one would not have it."""
    if condition.op != "eq":
        return {}
    difference = goal.poly(sub(*condition.args))
    for atom in difference.atoms:
        letter = atom.node
        if letter.op != "var" or goal.is_random(letter):
            continue
        match difference.linear(letter):
            case (coefficient, rest) if coefficient.constant:
                solution = (-rest * reciprocal(coefficient)).node
                if not letter.symbol.is_whole or goal.plainly(whole(solution)):
                    return {letter.symbol: solution}
    return {}


def _oriented(goal: Goal, body: Node, x: Node, low: Node, high: Node) -> Poly:
    """The integral between limits that may be in either order."""
    if low == high and is_infinite(low):
        raise NoProof("an integral from infinity to itself")
    is_bounded = Interval(low, high).is_bounded
    if is_bounded and is_zero(goal.poly(sub(high, low))):
        return ZERO_POLY  # as everywhere, the integrand need only be defined strictly between the limits
    for start, end, direction in ((low, high, 1), (high, low, -1)):
        in_order = goal.plainly(le(start, end)) if is_bounded else below(goal, start, end, strictly=False)
        if in_order:
            return _ordered(goal, body, x, Interval(start, end)) * direction
    if (found := goal.attempt(_unordered, goal, body, x, low, high)) is not None:
        return found
    raise CaseSplit(le(low, high))


def _ordered(goal: Goal, body: Node, x: Node, interval: Interval) -> Poly:
    """The sum over the smooth pieces. If that fails, it may be because the interval can be empty."""
    try:
        return Poly.sum(_over(goal, body, x, piece) for piece in _pieces(goal, body, x, interval))
    except NoProof:
        is_empty = eq(interval.low, interval.high)
        if below(goal, interval.low, interval.high) or goal.plainly(is_empty):
            raise
        raise CaseSplit(is_empty) from None


def _unordered(goal: Goal, body: Node, x: Node, low: Node, high: Node) -> Poly:
    """Where the integrand is continuous between the limits, their order does not matter."""
    inner = goal.assuming(either(between(low, x, high), between(high, x, low)))
    integrand = inner.poly(body)
    require_continuous(inner, integrand.node, x)
    if found := inner.attempt(antiderivative, inner, integrand, x):
        at_high, at_low = (substitute(found, {x.symbol: end}) for end in (high, low))
        return goal.poly(sub(at_high, at_low))
    if kinks(inner, body, x):
        raise NoProof("the order matters")
    terms = terms_of(integrand, x)
    return Poly.sum(c * _unevaluated(goal, Poly.term(monomial), x, low, high) for monomial, c in terms.items())


def _pieces(goal: Goal, body: Node, x: Node, interval: Interval) -> list[Interval]:
    """The interval cut at the corners and jumps of the integrand, at which it must still be defined."""
    inner = goal.assuming(interval.contains(x))
    integrand = inner.normal(body)
    corners = [point for point in kinks(inner, integrand, x) if goal.attempt(goal.normal, point)]
    if kinds_with(integrand, x) & {"abs", "sign", "cases"}:
        for corner in corners:
            _locate(goal, corner, interval)
    return cut(goal, interval, corners, loosely=True)


def _locate(goal: Goal, point: Node, interval: Interval) -> None:
    """Ask for a case split unless the point is known to lie on one side of each end."""
    for inequality in conjuncts(interval.contains(point)):
        if not goal.plainly(negation(inequality)) and not goal.plainly(le(*inequality.args)):
            raise CaseSplit(inequality)


def _over(goal: Goal, body: Node, x: Node, interval: Interval) -> Poly:
    """The integral over an interval whose ends are in order, and may be equal."""
    inner = goal.assuming(interval.contains(x))
    if not (integrand := inner.poly(body)):
        return integrand
    require_continuous(inner, integrand.node, x)

    usual = [_by_antiderivative, _as_classical]
    has_symbolic_power = any(atom.kind == "exp" and "ln" in kinds_with(atom.node, x) for atom in integrand.atoms)
    if has_symbolic_power or not interval.is_bounded:
        usual.reverse()
    for method in (_under_a_sum, *usual, _by_reflection, _by_quadrants, _by_half_angles, _by_transform):
        if (found := goal.attempt(method, goal, integrand, x, interval)) is not None:
            return goal.poly(found)

    terms = terms_of(integrand, x)
    if len(terms) == 1:
        ((monomial, coefficient),) = terms.items()
        essential = Poly.term(monomial)
        require_integrable(goal, essential.node, x, interval)
        return goal.poly(coefficient.node) * _unevaluated(goal, essential, x, interval.low, interval.high)
    if (found := goal.attempt(_termwise, goal, terms, x, interval)) is not None:
        return goal.poly(found)
    require_integrable(goal, integrand.node, x, interval)
    return _unevaluated(goal, integrand, x, interval.low, interval.high)


def _termwise(goal: Goal, terms: dict[Monomial, Poly], x: Node, interval: Interval) -> Node:
    parts = (c * _over(goal, Poly.term(monomial).node, x, interval) for monomial, c in terms.items())
    return Poly.sum(parts).node


def _by_antiderivative(goal: Goal, integrand: Poly, x: Node, interval: Interval) -> Node:
    """The fundamental theorem of calculus, with a limit at each end."""
    found = antiderivative(goal.assuming(interval.contains(x)), integrand, x)
    start, end = (toward(goal, found, x, interval, side) for side in BOTH_SIDES)
    change = sub(end, start)
    goal.poly(change)  # an infinite limit has no normal form, so a divergent integral stops here
    if not below(goal, interval.low, interval.high):
        if_empty = goal.assuming(eq(interval.low, interval.high))
        if_empty.require(eq(start, end))  # over a single point the integral is 0
    goal.note("calculus", "{} has the derivative {} on the whole interval; take it at the ends.", found, integrand.node)
    return change


def _as_classical(goal: Goal, integrand: Poly, x: Node, interval: Interval) -> Node | None:
    if not below(goal, interval.low, interval.high):
        return None
    return classical_integral(goal, integrand.node, x, interval)


def _under_a_sum(goal: Goal, integrand: Poly, x: Node, interval: Interval) -> Node | None:
    """A sum of finitely many terms is integrated term by term."""
    low, high = interval.low, interval.high
    for monomial, coefficient in terms_of(integrand, x).items():
        for atom, exponent in monomial:
            if atom.kind != "sum" or exponent != 1:
                continue
            index, _, *limits = atom.node.args
            if any(is_infinite(end) or x.symbol in end.free for end in limits):
                continue
            k = goal.fresh(index, integrand.node, low, high)
            cofactor = without(monomial, atom) * coefficient
            term = make("integral", x, mul(cofactor.node, *at(atom.node, k)), low, high)
            others = integrand - coefficient * Poly.term(monomial)
            rest = make("integral", x, others.node, low, high)
            return goal.normal(add(make("sum", k, term, *limits), rest))
    return None


def _by_reflection(goal: Goal, integrand: Poly, x: Node, interval: Interval) -> Node | None:
    """An integrand and its mirror image have the same integral, so half that of their sum."""
    low, high = interval.low, interval.high
    if is_infinite(low) != is_infinite(high):
        return None
    mirrored = sub(add(low, high), x) if interval.is_bounded else neg(x)
    image = substitute(integrand.node, {x.symbol: mirrored})
    total = goal.assuming(interval.contains(x)).normal(add(integrand.node, image))
    if interval.is_bounded:
        lost_a_factor_x = atom_of(x) in integrand.atoms and atom_of(x) not in read(total).atoms
        is_simpler = x.symbol not in total.free or lost_a_factor_x
    else:
        is_simpler = total == ZERO
    if not is_simpler:
        return None
    require_integrable(goal, integrand.node, x, interval)
    goal.note("calculus", "{} and its mirror image add up to {}.", integrand.node, total)
    return goal.normal(make("integral", x, div(total, 2), low, high))


def _by_quadrants(goal: Goal, integrand: Poly, x: Node, interval: Interval) -> Node | None:
    """An antiderivative in the tangent of an angle, or of half of it, jumps where that tangent does."""
    in_compounds = [part for atom in integrand.atoms if atom.is_compound for part in parts_with(atom.node, x)]
    sinusoid = next((part for part in in_compounds if kind(part) in ("sin", "cos")), None)
    if sinusoid is None:
        return None
    cosine = call("cos", *sinusoid.args)
    inner = goal.assuming(interval.contains(x))
    jumps = zeros(inner, cosine, x) + zeros(inner, add(1, cosine), x)
    pieces = cut(goal, interval, jumps)
    if len(pieces) == 1:
        return None
    return add(*(_by_antiderivative(goal, integrand, x, piece) for piece in pieces))


def _by_half_angles(goal: Goal, integrand: Poly, x: Node, interval: Interval) -> Node | None:
    """The root of 1 + cos x, and its like, comes out once x is written 2u or 2u + pi."""
    radicands = [atom.node for monomial, _ in integrand for atom, k in monomial if k.denominator == 2]
    if not interval.is_bounded or not any("cos" in kinds_with(radicand, x) for radicand in radicands):
        return None
    with goal.nested("half angles", 1):
        for shift in (ZERO, PI):
            body = mul(2, substitute(integrand.node, {x.symbol: add(mul(2, x), shift)}))
            limits = (div(sub(end, shift), 2) for end in (interval.low, interval.high))
            value = goal.attempt(goal.normal, make("integral", x, body, *limits))
            if value and all(part.op != "integral" for part in value.walk()):
                return value
    return None


def _by_transform(goal: Goal, integrand: Poly, x: Node, interval: Interval) -> Node | None:
    """Over the half-line, the integral of g(x) / x is that of the Laplace transform of g, if it converges."""
    powers = {dict(monomial).get(atom_of(x), 0) for monomial in terms_of(integrand, x)}
    if interval != Interval(ZERO) or min(powers) != -1 or not kinds_with(integrand.node, x) & {"exp", "cos"}:
        return None
    with goal.nested("transforms", 1):
        require_integrable(goal, integrand.node, x, interval)
        lines = (atom.argument.linear(x) for atom in integrand.atoms if atom.kind == "sin")
        for frequency, _ in filter(None, lines):
            if not orientation(goal, frequency):
                raise CaseSplit(le(ZERO, frequency.node))
            if not goal.plainly(ne(frequency.node, ZERO)):
                raise CaseSplit(eq(frequency.node, ZERO))
        s = fresh_real(goal, x, x, integrand.node)
        damped = mul(call("exp", neg(mul(s, x))), (integrand * Poly.atom(x)).node)
        transform = goal.assuming(interval.contains(s)).normal(make("integral", x, damped, ZERO, interval.high))
        if "integral" in kinds_with(transform, s):
            return None
        goal.note("calculus", "Integrate the Laplace transform {} of {}.", transform, (integrand * Poly.atom(x)).node)
        return goal.normal(make("integral", s, transform, ZERO, interval.high))


def _unevaluated(goal: Goal, integrand: Poly, x: Node, low: Node, high: Node) -> Poly:
    """An integral that is known to exist, as an atom. Of the two orders of its limits, one is the spelling."""
    if low == high:
        return ZERO_POLY
    if Interval(low, high).is_bounded and (low.size, repr(low)) > (high.size, repr(high)):
        return -goal.atom(make("integral", x, integrand.node, high, low))
    return goal.atom(make("integral", x, integrand.node, low, high))
