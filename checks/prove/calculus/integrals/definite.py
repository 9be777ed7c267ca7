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
    may_be_infinite,
    mul,
    neg,
    negation,
    sub,
    whole,
)
from ...kernel.defined import require_defined
from ...kernel.factors import is_zero, reciprocal
from ...kernel.goal import Goal
from ...kernel.hypotheses import domain
from ...kernel.normal_form import Monomial, Poly, atom_of, read
from ...kernel.rules import NoProof
from ..derivatives.differentiability import kind, moving, real, require_continuous
from ..intervals import Span, below, cut
from ..limits.limits import is_integrable, toward
from ..roots import kinks, zeros
from .antiderivative import antiderivative
from .classical import by_kernels
from .primitives import Fork, terms_of

# Each fork doubles the work. Three cover two frequencies, or a corner that may lie on either side of an interval.
MOST_FORKS = 3


def integral(goal: Goal, node: Node) -> Node | Poly | None:
    if node.shape:
        return None
    x = real(goal, node.args[0], node)
    low, high = (end if is_infinite(end) else goal.normal(end) for end in node.args[2:])
    return _forked(goal, at(node, x)[0], x, low, high, MOST_FORKS)


def _forked(goal: Goal, body: Node, x: Node, low: Node, high: Node, forks: int) -> Poly:
    try:
        return _oriented(goal, body, x, low, high)
    except Fork as fork:
        (condition,) = fork.args
        if not forks or not condition.free <= (body.free - x.free) | low.free | high.free:
            raise NoProof("too many cases") from None
    require_defined(goal, condition)
    values = _solved(goal, condition)
    special, start, end = (substitute(part, values) for part in (body, low, high))
    yes = _forked(goal.assuming(condition), special, x, start, end, forks - 1).node
    no = _forked(goal.assuming(negation(condition)), body, x, low, high, forks - 1).node
    return goal.poly(make("cases", yes, condition, no, TRUE))


def _solved(goal: Goal, condition: Node) -> dict[Symbol, Node]:
    """The value that an equation gives to one of its letters. Inside an average, a random one would not have it."""
    value = goal.poly(sub(*condition.args))
    for atom in value.atoms if condition.op == "eq" else ():
        line = value.linear(atom.node) if atom.kind == "var" and not goal.is_random(atom.node) else None
        if line and line[0].constant:
            solution = (-line[1] * reciprocal(line[0])).node
            if not atom.node.symbol.is_whole or goal.plainly(whole(solution)):
                return {atom.node.symbol: solution}
    return {}


def _oriented(goal: Goal, body: Node, x: Node, low: Node, high: Node) -> Poly:
    if low == high and is_infinite(low):
        raise NoProof("an integral from infinity to itself")
    if not is_infinite(low) and not is_infinite(high) and is_zero(goal.poly(sub(high, low))):
        return Poly({})  # as everywhere, the integrand need only be defined strictly between the limits
    for a, b, direction in ((low, high, 1), (high, low, -1)):
        if below(goal, a, b, strictly=False) if is_infinite(a) or is_infinite(b) else goal.plainly(le(a, b)):
            return _ordered(goal, body, x, Span(a, b)) * direction
    if (found := goal.attempt(_unordered, goal, body, x, low, high)) is not None:
        return found
    raise Fork(le(low, high))


def _ordered(goal: Goal, body: Node, x: Node, span: Span) -> Poly:
    try:
        return Poly.sum(_over(goal, body, x, piece) for piece in _pieces(goal, body, x, span))
    except NoProof:
        if below(goal, span.low, span.high) or goal.plainly(eq(span.low, span.high)):
            raise
        raise Fork(eq(span.low, span.high)) from None


def _unordered(goal: Goal, body: Node, x: Node, low: Node, high: Node) -> Poly:
    """Where the integrand is continuous between the limits, their order does not matter."""
    inner = goal.assuming(either(between(low, x, high), between(high, x, low)))
    integrand = inner.poly(body)
    require_continuous(inner, integrand.node, x)
    if found := inner.attempt(antiderivative, inner, integrand, x):
        return goal.poly(sub(*(substitute(found, {x.symbol: end}) for end in (high, low))))
    if kinks(inner, body, x):
        raise NoProof("the order matters")
    return Poly.sum(c * _atom(goal, Poly.term(m), x, low, high) for m, c in terms_of(integrand, x).items())


def _pieces(goal: Goal, body: Node, x: Node, span: Span) -> list[Span]:
    """The interval cut at the corners and jumps of the integrand, at which it must still be defined."""
    inner = goal.assuming(span.contains(x))
    integrand = inner.normal(body)
    corners = [point for point in kinks(inner, integrand, x) if goal.attempt(goal.normal, point)]
    for point in corners if any(kind(part) in ("abs", "sign", "cases") for part in moving(integrand, x)) else ():
        for test in conjuncts(span.contains(point)):
            if not goal.plainly(negation(test)) and not goal.plainly(le(*test.args)):
                raise Fork(test)
    return cut(goal, span, corners, loosely=True)


def _over(goal: Goal, body: Node, x: Node, span: Span) -> Poly:
    """Over an interval whose ends are in order, and may be equal."""
    inner = goal.assuming(span.contains(x))
    if not (integrand := inner.poly(body)):
        return integrand
    require_continuous(inner, integrand.node, x)
    ways = [_by_antiderivative, _by_kernels]
    if (
        is_infinite(span.low)
        or is_infinite(span.high)
        or any(atom.kind == "exp" and "ln" in map(kind, moving(atom.node, x)) for atom in integrand.atoms)
    ):
        ways.reverse()
    for way in (_by_exchange, *ways, _by_reflection, _by_quadrants, _by_half_angles):
        if (found := goal.attempt(way, goal, integrand, x, span)) is not None:
            return goal.poly(found)
    terms = terms_of(integrand, x)
    if len(terms) > 1 and (found := goal.attempt(_linearly, goal, terms, x, span)) is not None:
        return goal.poly(found)
    (monomial, c), *others = terms.items()
    kept, c = (integrand, Poly.number(1)) if others else (Poly.term(monomial), c)
    _require_integrable(goal, kept.node, x, span)
    return goal.poly(c.node) * _atom(goal, kept, x, span.low, span.high)


def _linearly(goal: Goal, terms: dict[Monomial, Poly], x: Node, span: Span) -> Node:
    return Poly.sum(c * _over(goal, Poly.term(monomial).node, x, span) for monomial, c in terms.items()).node


def _by_antiderivative(goal: Goal, integrand: Poly, x: Node, span: Span) -> Node:
    found = antiderivative(goal.assuming(span.contains(x)), integrand, x)
    start, end = (toward(goal, found, x, span, side) for side in (1, -1))
    if is_infinite(start) or is_infinite(end):
        raise NoProof("the integral diverges")
    if not below(goal, span.low, span.high):
        goal.assuming(eq(span.low, span.high)).require(eq(start, end))  # over a single point the integral is 0
    goal.note("calculus", "{} has the derivative {} on the whole interval; take it at the ends.", found, integrand.node)
    return sub(end, start)


def _by_kernels(goal: Goal, integrand: Poly, x: Node, span: Span) -> Node | None:
    return by_kernels(goal, integrand.node, x, span) if below(goal, span.low, span.high) else None


def _by_exchange(goal: Goal, integrand: Poly, x: Node, span: Span) -> Node | None:
    """A sum of finitely many terms is integrated term by term."""
    for monomial, c in terms_of(integrand, x).items():
        for atom, exponent in monomial:
            node = atom.node
            if (
                atom.kind == "sum"
                and exponent == 1
                and not any(is_infinite(e) or x.symbol in e.free for e in node.args[2:])
            ):
                k = goal.fresh(node.args[0], integrand.node, span.low, span.high)
                beside = Poly.term(part for part in monomial if part[0] != atom) * c
                term = make("integral", x, mul(beside.node, *at(node, k)), span.low, span.high)
                rest = make("integral", x, (integrand - c * Poly.term(monomial)).node, span.low, span.high)
                return goal.normal(add(make("sum", k, term, *node.args[2:]), rest))
    return None


def _by_reflection(goal: Goal, integrand: Poly, x: Node, span: Span) -> Node | None:
    """An integrand and its mirror image have the same integral, so half that of their sum."""
    if is_infinite(span.low) != is_infinite(span.high):
        return None
    mirror = neg(x) if is_infinite(span.low) else sub(add(span.low, span.high), x)
    total = goal.assuming(span.contains(x)).normal(add(integrand.node, substitute(integrand.node, {x.symbol: mirror})))
    # It helps if the sum is constant, or has lost a factor x.
    simpler = atom_of(x) in integrand.atoms and atom_of(x) not in read(total).atoms
    if (x.symbol in total.free and not simpler) or (is_infinite(span.low) and total != ZERO):
        return None
    _require_integrable(goal, integrand.node, x, span)
    goal.note("calculus", "{} and its mirror image add up to {}.", integrand.node, total)
    return goal.normal(make("integral", x, div(total, 2), span.low, span.high))


def _by_quadrants(goal: Goal, integrand: Poly, x: Node, span: Span) -> Node | None:
    """An antiderivative in the tangent of an angle, or of half of it, jumps where that tangent does."""
    below_the_line = [part for atom in integrand.atoms if atom.is_compound for part in moving(atom.node, x)]
    angles = [part.args[0] for part in below_the_line if kind(part) in ("sin", "cos")]
    inner = goal.assuming(span.contains(x))
    turns = [point for angle in angles[:1] for c in (0, 1) for point in zeros(inner, add(c, call("cos", angle)), x)]
    pieces = cut(goal, span, turns)
    if len(pieces) == 1:
        return None
    return add(*(_by_antiderivative(goal, integrand, x, piece) for piece in pieces))


def _by_half_angles(goal: Goal, integrand: Poly, x: Node, span: Span) -> Node | None:
    """The root of 1 + cos x, and its like, comes out once x is written 2u or 2u + pi."""
    roots = [atom.node for monomial, _ in integrand for atom, k in monomial if k.denominator == 2]
    if is_infinite(span.low) or is_infinite(span.high) or all(kind(p) != "cos" for r in roots for p in moving(r, x)):
        return None
    with goal.nested("half angles", 1):
        for shift in (ZERO, PI):
            body = mul(2, substitute(integrand.node, {x.symbol: add(mul(2, x), shift)}))
            limits = (div(sub(end, shift), 2) for end in (span.low, span.high))
            value = goal.attempt(goal.normal, make("integral", x, body, *limits))
            if value and all(part.op != "integral" for part in value.walk()):
                return value
    return None


def _require_integrable(goal: Goal, body: Node, x: Node, span: Span) -> None:
    """For a body that is continuous inside the interval."""
    if not _is_given(goal, body, x, span) and not all(is_integrable(goal, body, x, span, side) for side in (1, -1)):
        raise NoProof("the integral may diverge")


def _is_given(goal: Goal, body: Node, x: Node, span: Span) -> bool:
    """Whether a given makes this very integral finite. A side of a relation can be defined and yet infinite."""
    inner = goal.assuming(span.contains(x))
    givens = [p for given in goal.context.givens for p in conjuncts(given.condition)]
    known = [p.args[0] for given in givens for p in domain(given) if p.op == "eq"]
    capped = [p.args[0] for p in givens if p.op == "lt" or (p.op == "le" and not may_be_infinite(p.args[1]))]
    return any(
        inner.plainly(eq(at(side, x)[0], body)) and (side in known or inner.plainly(le(0, body)))
        for side in known + capped
        if side.op == "integral" and side.args[2:] == (span.low, span.high)
    )


def _atom(goal: Goal, integrand: Poly, x: Node, low: Node, high: Node) -> Poly:
    """An integral that is known to exist. Of the two orders of its limits, one is the spelling."""
    if low == high:
        return Poly({})
    flipped = not is_infinite(low) and not is_infinite(high) and (low.size, repr(low)) > (high.size, repr(high))
    atom = goal.atom(make("integral", x, integrand.node, *((high, low) if flipped else (low, high))))
    return -atom if flipped else atom
