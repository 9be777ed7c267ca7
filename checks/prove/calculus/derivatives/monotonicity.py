"""The sign of a function on an interval, from its factors or from the sign of its derivative."""

from typing import NamedTuple

from ....tree import ONE, ZERO, Node, substitute
from ...kernel.build import le, neg
from ...kernel.factors import cancel, factor, is_zero, reciprocal
from ...kernel.goal import Goal
from ...kernel.normal_form import Poly
from ...kernel.rules import NoProof
from ...kernel.signs import signs
from ..intervals import Span, below, cut
from ..limits.growth_rates import sign
from ..limits.limits import toward
from ..roots import kinks, zeros
from .differentiability import plainly_defined, require_continuous, slope

# How often to differentiate. Bounds by Taylor polynomials in notes go up to about this degree.
DEPTH = 5
_LOGARITHMIC = ("ln", "erf", "arctan", "arcsin", "integral")


class Sign(NamedTuple):
    direction: int
    strict: bool = True


Profile = list[tuple[Span, Sign]]


def monotony(goal: Goal, body: Node, x: Node, span: Span, depth: int = DEPTH) -> Profile:
    """Open pieces of an interval, which is not empty, on which the derivative exists and has one sign."""
    found: Profile = []
    for piece in smooth_pieces(goal, body, x, span):
        inner = goal.assuming(piece.contains(x))
        found += profile(goal, slope(inner, inner.normal(body), x), x, piece, depth - 1)
    return found


def smooth_pieces(goal: Goal, body: Node, x: Node, span: Span) -> list[Span]:
    return cut(goal, span, kinks(goal.assuming(span.interior.contains(x)), body, x))


def profile(goal: Goal, body: Node, x: Node, span: Span, depth: int = DEPTH) -> Profile:
    """Open pieces of an open interval on which the body has one sign."""
    inner = goal.assuming(span.contains(x))
    value = inner.poly(body)
    if len(known := signs(inner, value)) == 1:
        return [(span, Sign(min(known)))]
    letters = [atom.node for atom in value.atoms if atom.kind in ("var", "entry") and atom.node != x]
    obvious = [p for p in (ZERO, ONE, *letters) if _vanishes(goal, substitute(body, {x.symbol: p}))]
    pieces = cut(goal, span, [*zeros(inner, body, x), *obvious])
    return [(piece, sign_on(goal, body, x, piece, depth)) for piece in pieces]


def _vanishes(goal: Goal, value: Node) -> bool:
    poly = goal.attempt(goal.poly, value) if plainly_defined(goal, value) else None
    return poly is not None and is_zero(poly)


def sign_on(goal: Goal, body: Node, x: Node, span: Span, depth: int = DEPTH) -> Sign:
    inner = goal.assuming(span.contains(x))
    value = inner.poly(body)
    if is_zero(value):
        return Sign(0)
    if direction := sign(inner, value):
        return Sign(direction)
    if depth and x.symbol in value.free and (found := goal.attempt(_by_factors, goal, value, x, span, depth)):
        return found
    for direction, test in ((1, le(0, body)), (-1, le(body, 0))):
        if inner.plainly(test):
            return Sign(direction, strict=False)
    raise NoProof("no sign for", body)


def _by_factors(goal: Goal, value: Poly, x: Node, span: Span, depth: int) -> Sign:
    """A logarithm and its like vanish on differentiating, once what multiplies them is divided out."""
    groups = value.split(lambda atom: atom.kind in _LOGARITHMIC and x.symbol in atom.node.free)
    weights = [weight for monomial, weight in groups.items() if monomial]
    if len(weights) == 1 and x.symbol in weights[0].free:
        scale = sign_on(goal, weights[0].node, x, span, 0)
        if scale.direction and scale.strict:
            quotient = Poly.sum(Poly.term(m) * cancel(c * reciprocal(weights[0])) for m, c in groups.items())
            part = _by_slope(goal, quotient.node, x, span, depth)
            return Sign(scale.direction * part.direction, part.strict)
    coefficient, factors = factor(value)
    if (len(factors) == 1 and factors[0][1] == 1) or (weights and not any(x.symbol in w.free for w in weights)):
        return _by_slope(goal, value.node, x, span, depth)
    direction, strict = 1 if coefficient > 0 else -1, True
    for atom, k in factors:
        part = sign_on(goal, atom.node, x, span, depth)
        direction *= part.direction if k % 2 == 1 else abs(part.direction)
        strict = strict and (part.strict or k < 0)
    return Sign(direction, strict)


def _by_slope(goal: Goal, body: Node, x: Node, span: Span, depth: int) -> Sign:
    """On a monotone piece a function is bounded by its limit at one end."""
    require_continuous(goal.assuming(span.contains(x)), body, x)
    pieces = monotony(goal, body, x, span, depth)
    for direction in (1, -1):
        signed = body if direction > 0 else neg(body)
        if (strict := goal.attempt(_stays_positive, goal, signed, x, span, pieces, direction)) is not None:
            goal.note("calculus", "The derivative of {} and its values at the turning points give its sign.", body)
            return Sign(direction, strict == "strictly")
    raise NoProof("no sign for", body)


def _stays_positive(goal: Goal, body: Node, x: Node, span: Span, pieces: Profile, direction: int) -> str:
    answer = "strictly"
    for piece, rise in pieces:
        side = 1 if rise.direction * direction >= 0 else -1
        least = toward(goal, body, x, piece, side)
        if not below(goal, ZERO, least, strictly=False):
            raise NoProof("it may be negative")
        at_open_end = piece.low == span.low if side > 0 else piece.high == span.high
        if not (at_open_end and rise.direction and rise.strict) and not below(goal, ZERO, least):
            answer = "weakly"
    return answer
