"""Steps that change the range of a sum: towards an index that appears unshifted and runs from 1."""

from collections.abc import Iterator

from ...tree import TRUE, Node, make
from ..kernel.build import le, lt, sub
from ..kernel.normal_form import Poly
from .ranges import Piece, Range, outside, whole_part

# Limits are moved one term at a time, and only if they are this near to where they should be.
NEAR = 12
# One shift settles an index. More than a nest of sums needs would be going round in circles.
MOST_SHIFTS = 5
# Functions whose value changes its formula where their argument, or the difference of two, passes zero.
_PIECEWISE = frozenset({"abs", "sign", "max", "min", "delta", "eq", "ne", "lt", "le"})
# A shift only turns these into multiples or combinations of themselves.
_UNANCHORED = frozenset({"exp", "pow", "sin", "cos", "sum", "prod"})


def _root(span: Range, parts: tuple[Node, ...]) -> Poly | None:
    """The whole number at which the first part equals the second, or zero."""
    if any(part.shape for part in parts):
        return None
    form = span.inner.attempt(span.inner.poly, sub(*parts) if len(parts) == 2 else parts[0])
    offset = span.offset(form) if form else None
    return -offset if offset is not None and whole_part(offset) == offset else None


def sift(piece: Piece) -> Poly | None:
    """A Kronecker delta picks out one term."""
    for atom, exponent in piece.monomial:
        place = _root(piece.range, atom.node.args) if atom.kind == "delta" and exponent > 0 else None
        if place is not None and piece.range.holds(place.node):
            piece.range.goal.note("sums", "A Kronecker delta keeps one term of its sum.")
            return piece.term(place)
    return None


def cut(piece: Piece) -> Poly | None:
    """Split the range where the body changes its formula."""
    span, goal = piece.range, piece.range.goal
    for last in _breaks(piece):
        before, after = lt(last.node, span.low.node), le(span.high.node, last.node)
        if goal.plainly(before) or goal.plainly(after):
            continue
        if not goal.plainly(le(last.node, span.high.node)):
            return goal.poly(make("cases", piece.node, after, piece.node, TRUE))
        if not goal.plainly(le(span.low.node, (last + 1).node)):
            return goal.poly(make("cases", piece.node, before, piece.node, TRUE))
        goal.note("sums", "The range of {} is split where its terms change their formula.", piece.node)
        return piece.summed(high=last) + piece.summed(low=last + 1)
    return None


def _breaks(piece: Piece) -> Iterator[Poly]:
    for part in outside(piece.body):
        switches = (part.data if part.op == "call" else part.op) in _PIECEWISE
        if switches and piece.range.index.symbol in part.free and (place := _root(piece.range, part.args)) is not None:
            yield from (place, place - 1)


def shift(piece: Piece) -> Poly | None:
    """Re-index so that one chosen occurrence is the bare index. The choice does not depend on how it was written."""
    span = piece.range
    anchors = _anchors(piece)

    def spelling(move: tuple[int, Poly]) -> tuple[object, ...]:
        sign, step = move
        offsets = sorted((label, repr(offset * sign - step)) for label, offset in anchors)
        return sum(len(text) for _, text in offsets), offsets, sign != 1 or bool(step)

    moves = []
    for label, offset in anchors:
        place = (Poly.atom(span.index) + offset).node
        sign = -1 if (offset or not label) and _is_negative(span, place) else 1
        moves.append((sign, whole_part(offset * sign)))
    sign, step = min(moves, key=spelling, default=(1, Poly({})))
    if sign == 1 and not step:
        return None
    span.goal.note("sums", "The index of {} is shifted." if sign == 1 else "{} is summed backwards.", piece.node)
    low, high = (span.low + step, span.high + step) if sign == 1 else (step - span.high, step - span.low)
    with span.goal.nested("shifts", MOST_SHIFTS):
        return piece.summed(span.at(piece.body, (Poly.atom(span.index) - step) * sign), low, high)


def _is_negative(span: Range, place: Node) -> bool:
    return not span.inner.plainly(le(0, place)) and span.inner.plainly(le(place, 0))


def _anchors(piece: Piece) -> list[tuple[str, Poly]]:
    """Each c for which index + c subscripts a family; failing that, for which it is the argument of something."""
    span = piece.range
    entries = [part for part in outside(piece.body) if part.op == "entry"]
    subscripts = [(f"{entry.args[0]!r}{slot}", i) for entry in entries for slot, i in enumerate(entry.args[1:])]
    arguments = [
        ("", argument)
        for atom, exponent in piece.monomial
        if atom.kind not in _UNANCHORED and (atom.kind != "var" or exponent < 0 or exponent.denominator > 1)
        for argument in (atom.node.args if atom.node.op in ("apply", "call") else [atom.node])
    ]
    if any(atom.kind == "gamma" for atom, _ in piece.monomial):
        arguments = []  # the normal form of a Gamma function would undo the shift
    for places in (subscripts, arguments):
        varying = [(label, place) for label, place in places if span.index.symbol in place.free and not place.shape]
        forms = [(label, span.inner.attempt(span.inner.poly, place)) for label, place in varying]
        offsets = [(label, span.offset(form)) for label, form in forms if form]
        if found := [(label, offset) for label, offset in offsets if offset is not None]:
            return found
    return []


def lower_end(piece: Piece) -> Poly | None:
    """Start from 1, or as near to it as the terms are defined."""
    span, goal = piece.range, piece.range.goal
    if span.low == 1 or not span.is_proper:
        return None
    if span.low.constant is None:
        for start in (Poly.number(1), Poly.number(0), Poly.number(2)):
            if goal.plainly(le(start.node, span.low.node)):
                upto = goal.attempt(piece.summed, None, start, span.high)
                if upto is not None:
                    return upto - piece.summed(low=start, high=span.low - 1)
    excess = span.low.terms.get((), 0) - (span.low.constant is not None)
    if 0 < excess <= NEAR:
        return -piece.term(span.low - 1) + piece.summed(low=span.low - 1)
    if -NEAR <= excess < 0 and span.is_occupied:
        return piece.term(span.low) + piece.summed(low=span.low + 1)
    return None


def upper_end(piece: Piece) -> Poly | None:
    """Stop at n rather than n + 1 or n - 1, if the terms are defined."""
    span = piece.range
    if span.high.constant is not None or not span.is_proper:
        return None
    excess = span.high.terms.get((), 0)
    if 0 < excess <= NEAR and span.is_occupied:
        return piece.term(span.high) + piece.summed(high=span.high - 1)
    if -NEAR <= excess < 0:
        return -piece.term(span.high + 1) + piece.summed(high=span.high + 1)
    return None
