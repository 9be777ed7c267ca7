"""Rigorous numerical bounds for closed integrals and series that have no closed form."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import partial

from flint import acb, arb

from ....tree import INFINITY, ZERO, Node, num, substitute
from ...kernel.build import add, between, div, is_infinite, le, lt, mul, neg, power
from ...kernel.goal import Goal
from ...kernel.normal_form import Atom, Poly, Rational, read
from ...kernel.rules import NoProof
from ...order.enclosures import ball, ends, exactly, precision
from ..expressions import fresh_real
from ..intervals import FROM_BELOW
from ..limits.asymptotics import Approach
from ..limits.growth_rates import X, trend
from ..limits.limits import one_sided
from ..series.summation import is_alternating

# Numerical integration gets no more precise than this, whatever is asked: it bounds the work.
BITS = 96
MOST_EVALUATIONS = 20_000
# Terms added up before the rest is bounded: for a geometric decay, and for a power.
FEW_TERMS, MANY_TERMS = 200, 4000
# Where an infinite range of integration is cut off: for an exponential decay, and for a power.
NEAR, DISTANT = 64, 2**20
# What falls faster than this power of 1/x counts as an exponential decay.
FAST_DECAY = 12
_ENTIRE = ("exp", "sin", "cos", "erf", "gamma")  # or with poles, around which a ball is not finite

# A function of a complex ball. If asked to be analytic, it is not finite on a ball that meets a branch cut.
Function = Callable[[acb, bool], acb]


def _compiled(goal: Goal, poly: Poly, x: Node) -> Function:
    terms = []
    for monomial, coefficient in poly:
        factors = [(_compiled_atom(goal, atom, x), k) for atom, k in monomial]
        terms.append((exactly(coefficient), factors))

    def value(z: acb, analytic: bool) -> acb:
        total = acb(0)
        for coefficient, factors in terms:
            term = acb(coefficient)
            for function, k in factors:
                term *= _power(function(z, analytic), k, analytic)
            total += term
        return total

    return value


def _power(base: acb, k: Rational, analytic: bool) -> acb:
    if isinstance(k, int):
        return base**k
    if k.denominator == 2:
        return base.sqrt(analytic) ** k.numerator
    return base.pow(exactly(k), analytic)


def _compiled_atom(goal: Goal, atom: Atom, x: Node) -> Function:
    if x.symbol not in atom.node.free:
        constant = acb(ball(goal, Poly.term([(atom, 1)])))
        return lambda z, analytic: constant
    if atom.node == x:
        return lambda z, analytic: z
    match atom.node:
        case Node("pow", (base, exponent)) if base == num(-1):
            half_turns = _compiled(goal, read(exponent), x)
            return lambda z, analytic: half_turns(z, analytic).cos_pi()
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
    """Through logarithms, which know their branch cuts."""
    iz = z * acb(0, 1)
    return ((1 + iz).log(analytic) - (1 - iz).log(analytic)) / acb(0, 2)


def _value_at(goal: Goal, body: Node, x: Node, point: int) -> arb:
    function = _compiled(goal, read(body), x)
    return function(acb(point), False).real


def _decay(goal: Goal, body: Node, x: Node) -> Fraction | None:
    """p > 1, if the body seems to fall like 1/x^p; None if it falls faster than any power that matters."""
    rates = Approach(goal, x, INFINITY, FROM_BELOW, order=4)(body).size
    if all(trend(goal, rate * X**FAST_DECAY) == -1 for rate in rates):
        return None
    match rates[0].logarithm:
        case ((1, degree), *_) if degree.constant is not None and degree.constant < -1:
            return Fraction(-degree.constant)
    raise NoProof("no bound for the tail")


def envelope(goal: Goal, body: Node, x: Node, start: int, p: Fraction) -> arb:
    """A ball that holds x^p times the body for all x from `start` on. Two samples propose it; then it is proved."""

    def sample(point: int) -> Fraction:
        value = _value_at(goal, body, x, point) * arb(point) ** exactly(p)
        lower_end, _ = ends(value if abs(value) > 2**-BITS else arb(0))
        return lower_end

    t = fresh_real(goal, x, body)
    scaled = mul(power(t, p), substitute(body, {x.symbol: t}))
    first, far = sample(start), sample(start * 2**40)
    wide = 4 * max(abs(first), Fraction(1))
    for least, most in ((min(first, far), max(first, far)), (-wide, wide)):
        slack = (most - least) / 8 + Fraction(1, 2 ** (BITS // 2))
        low, high = _rounded(least - slack), _rounded(most + slack)
        if goal.assuming(le(start, t)).holds(between(num(low), scaled, num(high))):
            return exactly(low).union(exactly(high))
    raise NoProof("no bound for the tail")


def _rounded(value: Fraction) -> Fraction:
    return Fraction(round(value * 2**BITS), 2**BITS)


def _once(goal: Goal, enclose: Callable[[Goal, Node], arb], node: Node) -> arb:
    """A closed term needs no hypothesis, so its bounds are worked out in the first goal and kept there."""
    first = goal
    while first.parent:
        first = first.parent
    with precision(BITS):
        return first.remember(("ball", node), partial(enclose, first, goal.bind(node)))


def of_integral(goal: Goal, node: Node) -> arb:
    """A ball that holds an integral without letters."""
    return _once(goal, _integral, node)


def _integral(goal: Goal, node: Node) -> arb:
    """Rigorous quadrature between finite stops, and a bound for each tail beyond them."""
    x, body, *limits = node.args
    tails, stops = arb(0), []
    for end in limits:
        if end == INFINITY:
            start, tail = _integral_tail(goal, body, x)
            stop = arb(start)
        elif is_infinite(end):
            start, tail = _integral_tail(goal, substitute(body, {x.symbol: neg(x)}), x)
            stop = arb(-start)
        else:
            stop, tail = ball(goal, read(end)), arb(0)
        stops.append(stop)
        tails += tail
    low, high = stops
    if not low < high and any(map(is_infinite, limits)):
        raise NoProof("the finite limit lies in the tail")
    function = _compiled(goal, read(body), x)
    return tails + acb.integral(function, low, high, eval_limit=MOST_EVALUATIONS).real


def _integral_tail(goal: Goal, body: Node, x: Node) -> tuple[int, arb]:
    """A large number, and a ball that holds the integral from there to infinity."""
    body = goal.assuming(lt(NEAR, x)).normal(body)
    p = _decay(goal, body, x)
    start = NEAR if p is None else DISTANT
    p = p or Fraction(2)
    integral_of_power = arb(start) ** exactly(1 - p) / exactly(p - 1)
    return start, envelope(goal, body, x, start, p) * integral_of_power


def of_series(goal: Goal, node: Node) -> arb | None:
    """A ball that holds a convergent series without letters."""
    _, _, low, high = node.args
    if high != INFINITY or low.op != "num":
        return None
    return _once(goal, _series, node)


def _series(goal: Goal, node: Node) -> arb:
    """The first terms added up, and a bound for the rest."""
    k, body, low, _ = node.args
    first = int(low.value)
    term = _compiled(goal, read(body), k)
    start = max(first, 0) + FEW_TERMS
    tail = goal.attempt(_geometric_tail, goal, body, k, start)
    if tail is None:
        start = max(first, 0) + MANY_TERMS
        slow_tail = _alternating_tail if is_alternating(body, k) else _power_tail
        tail = slow_tail(goal, body, k, start)
    goal.spend(start - first)
    return sum((term(acb(j), False).real for j in range(first, start)), tail)


def _ratio_of_terms(body: Node, k: Node) -> Node:
    return div(substitute(body, {k.symbol: add(k, 1)}), body)


def _geometric_tail(goal: Goal, body: Node, k: Node, start: int) -> arb:
    """The ratio test: each term from `start` on is at most q < 1 times the one before."""
    inner = goal.assuming(le(start, k))
    ratio = inner.normal(_ratio_of_terms(body, k))
    limit = one_sided(goal, ratio, k, INFINITY, FROM_BELOW)
    size_of_limit = max(map(abs, ends(ball(goal, goal.poly(limit)))))
    q = (1 + size_of_limit) / 2
    if q >= 1:
        raise NoProof("the ratio does not stay below 1")
    inner.require(between(num(-q), ratio, num(q)))
    return _value_at(goal, body, k, start) * arb(0, 1) / exactly(1 - q)


def _alternating_tail(goal: Goal, body: Node, k: Node, start: int) -> arb:
    """Leibniz's bound: the series converges, so if its terms shrink the tail lies between 0 and its first term."""
    inner = goal.assuming(le(start, k))
    inner.require(between(num(-1), _ratio_of_terms(body, k), ZERO))
    return _value_at(goal, body, k, start).union(arb(0))


def _power_tail(goal: Goal, body: Node, k: Node, start: int) -> arb:
    """By comparison with the tail of the zeta function's series."""
    p = _decay(goal, body, k) or Fraction(2)
    return envelope(goal, body, k, start, p) * exactly(p).zeta(arb(start))
