"""Rigorous numerical bounds for closed integrals and series that have no closed form."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import partial

from flint import acb, arb

from ....tree import INFINITY, Node, num, substitute
from ...kernel.build import MINUS_INFINITY, add, between, div, is_infinite, le, lt, mul, neg, power
from ...kernel.goal import Goal
from ...kernel.normal_form import Atom, Poly, read
from ...kernel.rules import NoProof
from ...order.enclosures import ball, ends, exactly, precision
from ..derivatives.differentiability import real
from ..limits.asymptotics import Approach
from ..limits.growth_rates import X, trend
from ..limits.limits import one_sided
from ..limits.series import is_alternating

# Numerical integration gets no more precise than this, whatever is asked: it bounds the work.
BITS = 96
MOST_EVALUATIONS = 20_000
# Terms added up before the rest is bounded: for a geometric decay, and for a power.
FEW_TERMS, MANY_TERMS = 200, 4000
# Where an infinite range of integration is cut off: for an exponential decay, and for a power.
NEAR, DISTANT = 64, 2**20
_ENTIRE = ("exp", "sin", "cos", "erf", "gamma")  # or with poles, around which a ball is not finite

Function = Callable[[acb, bool], acb]


def _compiled(goal: Goal, poly: Poly, x: Node) -> Function:
    """The function of a complex ball. If asked to be analytic, it is not finite on a ball that meets a branch cut."""
    terms = [(exactly(c), [(_of_atom(goal, atom, x), k) for atom, k in monomial]) for monomial, c in poly]

    def value(z: acb, analytic: bool) -> acb:
        total = acb(0)
        for c, factors in terms:
            term = acb(c)
            for function, k in factors:
                base = function(z, analytic)
                term *= base**k if isinstance(k, int) else _root(base, k, analytic)
            total += term
        return total

    return value


def _root(base: acb, k: Fraction, analytic: bool) -> acb:
    return base.sqrt(analytic) ** k.numerator if k.denominator == 2 else base.pow(exactly(k), analytic)


def _of_atom(goal: Goal, atom: Atom, x: Node) -> Function:
    if x.symbol not in atom.node.free:
        constant = acb(ball(goal, Poly.term([(atom, 1)])))
        return lambda z, analytic: constant
    if atom.node == x:
        return lambda z, analytic: z
    if atom.kind == "pow" and atom.node.args[0] == num(-1):
        exponent = _compiled(goal, read(atom.node.args[1]), x)
        return lambda z, analytic: exponent(z, analytic).cos_pi()
    if not (atom.is_compound or atom.kind in (*_ENTIRE, "ln", "arctan")):
        raise NoProof("no enclosure of", atom.node)
    inner = _compiled(goal, atom.argument, x)
    if atom.is_compound:
        return inner
    if atom.kind == "ln":
        return lambda z, analytic: inner(z, analytic).log(analytic)
    if atom.kind == "arctan":
        return lambda z, analytic: _arctan(inner(z, analytic), analytic)
    return lambda z, analytic: getattr(inner(z, analytic), atom.kind)()


def _arctan(z: acb, analytic: bool) -> acb:
    turned = z * acb(0, 1)
    return ((1 + turned).log(analytic) - (1 - turned).log(analytic)) / acb(0, 2)


def _decay(goal: Goal, body: Node, x: Node) -> Fraction | None:
    """p, if the body falls like 1/x^p; None if it falls faster than any power that matters."""
    expansion = Approach(goal, x, INFINITY, -1, 4)(body)
    if all(trend(goal, rate * X**12) == -1 for rate in expansion.size):
        return None
    for level, weight in expansion.size[0].logarithm[:1]:
        if level == 1 and weight.constant is not None and weight.constant < -1:
            return Fraction(-weight.constant)
    raise NoProof("no bound for the tail")


def _envelope(goal: Goal, body: Node, x: Node, start: int, p: Fraction) -> arb:
    """A ball that holds x^p times the body for all x from `start` on. Numbers propose it; then it is proved."""
    t = real(goal, x, body)
    scaled = mul(power(t, p), substitute(body, {x.symbol: t}))
    samples = [_compiled(goal, read(body), x)(acb(z), False).real * arb(z) ** exactly(p) for z in (start, start << 40)]
    first, last = (ends(sample if abs(sample) > 2**-BITS else arb(0))[0] for sample in samples)
    wide = 4 * max(abs(first), Fraction(1))
    for low, high in ((min(first, last), max(first, last)), (-wide, wide)):
        slack = (high - low) / 8 + Fraction(1, 2 ** (BITS // 2))
        low, high = (Fraction(round(end * 2**BITS), 2**BITS) for end in (low - slack, high + slack))
        if goal.assuming(le(start, t)).holds(between(num(low), scaled, num(high))):
            return exactly(low).union(exactly(high))
    raise NoProof("no bound for the tail")


def of_integral(goal: Goal, node: Node) -> arb:
    with precision(BITS):
        return _rooted(goal).remember(("ball", node), partial(_integral, _rooted(goal), goal.bind(node)))


def _rooted(goal: Goal) -> Goal:
    """A closed term needs no hypothesis, so its bounds are worked out once."""
    return _rooted(goal.parent) if goal.parent else goal


def _integral(goal: Goal, node: Node) -> arb:
    x, body, *limits = node.args
    total, stops = arb(0), []
    for end in limits:
        if is_infinite(end):
            outward = body if end == INFINITY else substitute(body, {x.symbol: neg(x)})
            outward = goal.assuming(lt(NEAR, x)).normal(outward)
            p = _decay(goal, outward, x)
            start, p = (NEAR, Fraction(2)) if p is None else (DISTANT, p)
            total += _envelope(goal, outward, x, start, p) * arb(start) ** exactly(1 - p) / exactly(p - 1)
            stops.append(arb(-start if end == MINUS_INFINITY else start))
        else:
            stops.append(ball(goal, read(end)))
    if not stops[0] < stops[1] and any(map(is_infinite, limits)):
        raise NoProof("the finite limit lies in the tail")
    return total + acb.integral(_compiled(goal, read(body), x), *stops, eval_limit=MOST_EVALUATIONS).real


def of_series(goal: Goal, node: Node) -> arb | None:
    if node.args[3] != INFINITY or node.args[2].op != "num":
        return None
    with precision(BITS):
        return _rooted(goal).remember(("ball", node), partial(_series, _rooted(goal), goal.bind(node)))


def _series(goal: Goal, node: Node) -> arb:
    k, body, low, _ = node.args
    first = int(low.value)
    term = _compiled(goal, read(body), k)
    tail = goal.attempt(_geometric_tail, goal, body, k, start := max(first, 0) + FEW_TERMS)
    if tail is None:
        tail = _power_tail(goal, body, k, start := max(first, 0) + MANY_TERMS)
    goal.spend(start - first)
    return sum((term(acb(j), False).real for j in range(first, start)), tail)


def _geometric_tail(goal: Goal, body: Node, k: Node, start: int) -> arb:
    """The ratio test; or, for terms that alternate and shrink, Leibniz's."""
    inner = goal.assuming(le(start, k))
    ratio = inner.normal(div(substitute(body, {k.symbol: add(k, 1)}), body))
    limit = one_sided(goal, ratio, k, INFINITY, -1)
    q = (1 + max(map(abs, ends(ball(goal, goal.poly(limit)))))) / 2
    if q >= 1:
        raise NoProof("the ratio does not stay below 1")
    inner.require(between(num(-q), ratio, num(q)))
    return _compiled(goal, read(body), k)(acb(start), False).real * arb(0, 1) / exactly(1 - q)


def _power_tail(goal: Goal, body: Node, k: Node, start: int) -> arb:
    if is_alternating(body, k):  # the series converges, so the tail lies between 0 and its first term
        inner = goal.assuming(le(start, k))
        inner.require(between(num(-1), div(substitute(body, {k.symbol: add(k, 1)}), body), num(0)))
        return _compiled(goal, read(body), k)(acb(start), False).real.union(arb(0))
    p = _decay(goal, body, k) or Fraction(2)
    return _envelope(goal, body, k, start, p) * exactly(p).zeta(arb(start))
