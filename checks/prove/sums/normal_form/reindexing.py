"""Steps that change the range of a sum: towards an index that appears unshifted and runs from 1."""

from collections.abc import Iterator
from functools import partial, reduce
from typing import NamedTuple

from ....tree import TRUE, Node, make
from ...kernel.build import le, lt, sub
from ...kernel.normal_form import Poly
from ..ranges import Piece, Range, constant_term, outside, whole_part

# Limits are moved one term at a time, and only if they are this near to where they should be.
NEAR = 12
# One shift settles an index. More than a nest of sums needs would be going round in circles.
MOST_SHIFTS = 5
# Functions whose value changes its formula where their argument, or the difference of two, passes zero.
_PIECEWISE = frozenset({"abs", "sign", "max", "min", "delta", "eq", "ne", "lt", "le"})
# A shift only turns these into multiples or combinations of themselves.
_SHIFT_INVARIANT = frozenset({"exp", "pow", "sin", "cos", "sum", "prod"})


class Anchor(NamedTuple):
    """An occurrence of index + offset. The label tells which subscript of which family it is, if any."""

    label: str
    offset: Poly


class Move(NamedTuple):
    """The new index is sign * index + step."""

    sign: int
    step: Poly

    @property
    def changes_nothing(self) -> bool:
        return self.sign == 1 and not self.step


def _offset_of(span: Range, node: Node) -> Poly | None:
    form = span.inner.attempt(span.inner.poly, node)
    return span.offset(form) if form else None


def _root(span: Range, operands: tuple[Node, ...]) -> Poly | None:
    """The whole number at which two operands are equal, or a single one is zero."""
    if any(operand.shape for operand in operands):
        return None
    offset = _offset_of(span, reduce(sub, operands))
    return -offset if offset is not None and whole_part(offset) == offset else None


def at_delta(piece: Piece) -> Poly | None:
    """A Kronecker delta picks out one term."""
    span = piece.range
    deltas = [atom.node for atom, exponent in piece.monomial if atom.kind == "delta" and exponent > 0]
    for delta in deltas:
        place = _root(span, delta.args)
        if place is not None and span.holds(place.node):
            span.goal.note("sums", "A Kronecker delta keeps one term of its sum.")
            return piece.term(place)
    return None


def split_range(piece: Piece) -> Poly | None:
    """Split the range where the body changes its formula. If that may be outside it, distinguish cases first."""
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
    """The indices that may be the last before a change of formula."""
    for part in outside(piece.body):
        name = part.data if part.op == "call" else part.op
        if name in _PIECEWISE and piece.range.moves(part):
            place = _root(piece.range, part.args)
            if place is not None:
                yield from (place, place - 1)


def shift(piece: Piece) -> Poly | None:
    """Re-index so that one chosen occurrence is the bare index. The choice does not depend on how it was written."""
    span = piece.range
    anchors = _anchors(piece)
    if not anchors:
        return None
    move = min((_move_to(span, anchor) for anchor in anchors), key=partial(_untidiness, anchors))
    if move.changes_nothing:
        return None
    sign, step = move
    if sign == 1:
        span.goal.note("sums", "The index of {} is shifted.", piece.node)
        low, high = span.low + step, span.high + step
    else:
        span.goal.note("sums", "{} is summed backwards.", piece.node)
        low, high = step - span.high, step - span.low
    old_index = (Poly.atom(span.index) - step) * sign
    with span.goal.nested("shifts", MOST_SHIFTS):
        return piece.summed(span.at(piece.body, old_index), low, high)


def _move_to(span: Range, anchor: Anchor) -> Move:
    """The move that makes the anchor the bare index. It runs backwards if the anchor is negative."""
    is_bare_subscript = anchor.label and not anchor.offset
    place = Poly.atom(span.index) + anchor.offset
    sign = -1 if not is_bare_subscript and _is_negative(span, place.node) else 1
    return Move(sign, whole_part(anchor.offset * sign))


def _untidiness(anchors: list[Anchor], move: Move) -> tuple[int, list[tuple[str, str]], bool]:
    """A key that prefers the move which leaves the shortest offsets."""
    offsets = sorted((label, repr(offset * move.sign - move.step)) for label, offset in anchors)
    length = sum(len(text) for _, text in offsets)
    return length, offsets, not move.changes_nothing


def _is_negative(span: Range, place: Node) -> bool:
    return not span.inner.plainly(le(0, place)) and span.inner.plainly(le(place, 0))


def _anchors(piece: Piece) -> list[Anchor]:
    """Where index + c subscripts a family; failing that, where it is the argument of something."""
    span = piece.range
    return _anchors_among(span, _subscripts(piece)) or _anchors_among(span, _arguments(piece))


def _anchors_among(span: Range, places: Iterator[tuple[str, Node]]) -> list[Anchor]:
    offsets = [(label, _offset_of(span, place)) for label, place in places if span.moves(place) and not place.shape]
    return [Anchor(label, offset) for label, offset in offsets if offset is not None]


def _subscripts(piece: Piece) -> Iterator[tuple[str, Node]]:
    for part in outside(piece.body):
        if part.op == "entry":
            family, *indices = part.args
            yield from ((f"{family!r}{slot}", index) for slot, index in enumerate(indices))


def _arguments(piece: Piece) -> Iterator[tuple[str, Node]]:
    if any(atom.kind == "gamma" for atom, _ in piece.monomial):
        return  # the normal form of a Gamma function would undo the shift
    for atom, exponent in piece.monomial:
        is_polynomial = atom.kind == "var" and exponent > 0 and exponent.denominator == 1
        if atom.kind not in _SHIFT_INVARIANT and not is_polynomial:
            arguments = atom.node.args if atom.node.op in ("apply", "call") else [atom.node]
            yield from (("", argument) for argument in arguments)


def lower_end(piece: Piece) -> Poly | None:
    """Start from 1, or as near to it as the terms are defined."""
    span, goal = piece.range, piece.range.goal
    if span.low == 1 or not span.is_proper:
        return None
    if span.low.constant is None:
        for start in map(Poly.number, (1, 0, 2)):
            if goal.plainly(le(start.node, span.low.node)):
                longer = goal.attempt(piece.summed, None, start, span.high)
                if longer is not None:
                    return longer - piece.summed(low=start, high=span.low - 1)
    excess = constant_term(span.low) if span.low.constant is None else span.low.constant - 1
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
    excess = constant_term(span.high)
    if 0 < excess <= NEAR and span.is_occupied:
        return piece.term(span.high) + piece.summed(high=span.high - 1)
    if -NEAR <= excess < 0:
        return -piece.term(span.high + 1) + piece.summed(high=span.high + 1)
    return None
