"""Sums of products of sines and cosines whose angles advance by equal steps."""

from fractions import Fraction

from ....tree import PI, Node, call
from ...kernel.build import HALF, add, div, mul, ne, sub, whole
from ...kernel.normal_form import Poly
from ..ranges import Piece, Range

MOST_FACTORS = 4


def sines_and_cosines(piece: Piece) -> Poly | None:
    """Write the product as a mean of cosines, and sum each of those."""
    span = piece.range
    if not piece.monomial:
        return None
    angles = []  # of cosines
    for atom, times in piece.monomial:
        if atom.kind not in ("sin", "cos") or times not in range(MOST_FACTORS + 1):
            return None
        angle = atom.argument if atom.kind == "cos" else atom.argument - Poly.atom(PI) * HALF
        angles += [angle] * int(times)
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
    """The sum of the cosines of an angle that is linear in the index."""
    if not (line := angle.linear(span.index)):
        return None
    step, phase = (part.node for part in line)
    if span.goal.plainly(whole(div(step, mul(2, PI)))):
        return mul(span.count.node, call("cos", phase))
    scale = mul(2, call("sin", div(step, 2)))
    top, bottom = (call("sin", add(mul(step, end.node), phase)) for end in (span.high + HALF, span.low - HALF))
    return div(sub(top, bottom), scale) if span.goal.plainly(ne(scale, 0)) else None
