"""Sums of products of sines and cosines whose angles advance by equal steps."""

from fractions import Fraction

from ...tree import PI, Node, call
from ..kernel.build import HALF, add, div, mul, ne, sub, whole
from ..kernel.normal_form import Poly
from .ranges import Piece, Range

MOST_FACTORS = 4


def waves(piece: Piece) -> Poly | None:
    span = piece.range
    if not piece.monomial or not all(
        a.kind in ("sin", "cos") and k in range(MOST_FACTORS + 1) for a, k in piece.monomial
    ):
        return None
    quarter = Poly.atom(PI) * HALF
    angles = [atom.argument - quarter * (atom.kind == "sin") for atom, k in piece.monomial for _ in range(int(k))]
    if len(angles) > MOST_FACTORS or not span.is_proper:
        return None
    combined = angles[:1]
    for angle in angles[1:]:  # cos a cos b is the mean of cos(a + b) and cos(a - b)
        combined = [other + angle * sign for other in combined for sign in (1, -1)]
    sums = [_cosines(span, angle) for angle in combined]
    if not all(sums):
        return None
    span.goal.note("sums", "Multiplied by the sine of half their step, the terms of {} telescope.", piece.node)
    return span.goal.poly(add(*filter(None, sums))) * Fraction(1, len(sums))


def _cosines(span: Range, angle: Poly) -> Node | None:
    if not (line := angle.linear(span.index)):
        return None
    step, phase = line[0].node, line[1].node
    if span.goal.plainly(whole(div(step, mul(2, PI)))):
        return mul(span.count.node, call("cos", phase))
    scale = mul(2, call("sin", div(step, 2)))
    top, bottom = (call("sin", add(mul(step, end.node), phase)) for end in (span.high + HALF, span.low - HALF))
    return div(sub(top, bottom), scale) if span.goal.plainly(ne(scale, 0)) else None
