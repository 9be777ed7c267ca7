"""The sign of a function on an interval, from its factors or from the sign of its derivative."""

from typing import NamedTuple

from ....tree import ONE, ZERO, Node, substitute
from ...kernel.build import le, neg
from ...kernel.factors import cancel, factor, is_zero, reciprocal
from ...kernel.goal import Goal
from ...kernel.normal_form import Poly
from ...kernel.rules import NoProof
from ...kernel.signs import signs
from ..expressions import plainly_defined
from ..intervals import FROM_ABOVE, FROM_BELOW, Interval, below, cut
from ..limits.growth_rates import sign
from ..limits.limits import toward
from ..roots import kinks, zeros
from .differentiability import require_continuous, slope

# How often to differentiate. Bounds by Taylor polynomials in notes go up to about this degree.
DEPTH = 5
# These vanish on differentiating, once what multiplies them is divided out.
_LOGARITHMIC = ("ln", "erf", "arctan", "arcsin", "integral")


class Sign(NamedTuple):
    """1, 0 or -1. If it is not strict, the value may also be 0."""

    direction: int
    strict: bool = True


Profile = list[tuple[Interval, Sign]]


def monotony(goal: Goal, body: Node, x: Node, interval: Interval, depth: int = DEPTH) -> Profile:
    """Open pieces of an interval, which is not empty, on which the derivative exists and has one sign."""
    found: Profile = []
    for piece in smooth_pieces(goal, body, x, interval):
        inner = goal.assuming(piece.contains(x))
        derivative = slope(inner, inner.normal(body), x)
        found += profile(goal, derivative, x, piece, depth - 1)
    return found


def smooth_pieces(goal: Goal, body: Node, x: Node, interval: Interval) -> list[Interval]:
    """The interval cut wherever the body seems to have a corner, a jump or a pole."""
    inner = goal.assuming(interval.interior.contains(x))
    return cut(goal, interval, kinks(inner, body, x))


def profile(goal: Goal, body: Node, x: Node, interval: Interval, depth: int = DEPTH) -> Profile:
    """Open pieces of an open interval on which the body has one sign."""
    inner = goal.assuming(interval.contains(x))
    value = inner.poly(body)
    if len(possible := signs(inner, value)) == 1:
        (direction,) = possible
        return [(interval, Sign(direction))]
    letters = [atom.node for atom in value.atoms if atom.kind in ("var", "entry") and atom.node != x]
    evident_zeros = [point for point in (ZERO, ONE, *letters) if _vanishes_at(goal, body, x, point)]
    pieces = cut(goal, interval, zeros(inner, body, x) + evident_zeros)
    return [(piece, _sign_on(goal, body, x, piece, depth)) for piece in pieces]


def _vanishes_at(goal: Goal, body: Node, x: Node, point: Node) -> bool:
    value = substitute(body, {x.symbol: point})
    poly = goal.attempt(goal.poly, value) if plainly_defined(goal, value) else None
    return poly is not None and is_zero(poly)


def _sign_on(goal: Goal, body: Node, x: Node, interval: Interval, depth: int) -> Sign:
    inner = goal.assuming(interval.contains(x))
    value = inner.poly(body)
    if is_zero(value):
        return Sign(0)
    if direction := sign(inner, value):
        return Sign(direction)
    if depth and x.symbol in value.free and (found := goal.attempt(_by_calculus, goal, value, x, interval, depth)):
        return found
    for direction, test in ((1, le(0, body)), (-1, le(body, 0))):
        if inner.plainly(test):
            return Sign(direction, strict=False)
    raise NoProof("no sign for", body)


def _by_calculus(goal: Goal, value: Poly, x: Node, interval: Interval, depth: int) -> Sign:
    """Differentiate the value, its quotient by the weight of a logarithm, or each of its factors."""
    terms = value.split(lambda atom: atom.kind in _LOGARITHMIC and x.symbol in atom.node.free)
    weights = [weight for logarithms, weight in terms.items() if logarithms]
    has_varying_weight = any(x.symbol in weight.free for weight in weights)
    if len(weights) == 1 and has_varying_weight:
        (weight,) = weights
        of_weight = _sign_on(goal, weight.node, x, interval, depth=0)
        if of_weight.direction and of_weight.strict:
            quotient = Poly.sum(Poly.term(m) * cancel(c * reciprocal(weight)) for m, c in terms.items())
            of_quotient = _by_slope(goal, quotient.node, x, interval, depth)
            return Sign(of_weight.direction * of_quotient.direction, of_quotient.strict)

    coefficient, factors = factor(value)
    is_irreducible = [k for _, k in factors] == [1]
    if is_irreducible or (weights and not has_varying_weight):
        return _by_slope(goal, value.node, x, interval, depth)
    direction = 1 if coefficient > 0 else -1
    strict = True
    for atom, k in factors:
        of_factor = _sign_on(goal, atom.node, x, interval, depth)
        direction *= of_factor.direction if k % 2 == 1 else abs(of_factor.direction)
        strict = strict and (of_factor.strict or k < 0)
    return Sign(direction, strict)


def _by_slope(goal: Goal, body: Node, x: Node, interval: Interval, depth: int) -> Sign:
    require_continuous(goal.assuming(interval.contains(x)), body, x)
    pieces = monotony(goal, body, x, interval, depth)
    for direction in (1, -1):
        if found := goal.attempt(_keeps_sign, goal, body, x, interval, pieces, direction):
            goal.note("calculus", "The derivative of {} and its values at the turning points give its sign.", body)
            return found
    raise NoProof("no sign for", body)


def _keeps_sign(goal: Goal, body: Node, x: Node, interval: Interval, pieces: Profile, direction: int) -> Sign:
    """Show that the body has this sign or is 0. On a monotone piece it is bounded by its limit at one end."""
    signed = body if direction > 0 else neg(body)
    strict = True
    for piece, rise in pieces:
        side = FROM_ABOVE if rise.direction * direction >= 0 else FROM_BELOW
        least = toward(goal, signed, x, piece, side)
        if not below(goal, ZERO, least, strictly=False):
            raise NoProof("it may be negative")
        is_never_reached = piece.end(side) == interval.end(side) and rise.direction and rise.strict
        if not is_never_reached and not below(goal, ZERO, least):
            strict = False
    return Sign(direction, strict)
