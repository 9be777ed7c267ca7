"""Intervals of the real line whose ends are trees."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

from ...tree import INFINITY, Node, make
from ..kernel.build import MINUS_INFINITY, both, conjuncts, eq, is_infinite, le, lt, sub
from ..kernel.factors import reciprocal
from ..kernel.goal import Goal
from ..kernel.rules import NoProof
from .limits.growth_rates import sign


@dataclass(frozen=True)
class Span:
    low: Node = MINUS_INFINITY
    high: Node = INFINITY
    has_low: bool = False
    has_high: bool = False

    def contains(self, x: Node) -> Node:
        above = [(le if self.has_low else lt)(self.low, x)] * (self.low != MINUS_INFINITY)
        below = [(le if self.has_high else lt)(x, self.high)] * (self.high != INFINITY)
        return both(*above, *below)

    @property
    def interior(self) -> Span:
        return Span(self.low, self.high)

    @property
    def node(self) -> Node:
        return make("interval", self.low, self.high, data="(["[self.has_low] + ")]"[self.has_high])


def below(goal: Goal, a: Node, b: Node, *, strictly: bool = True) -> bool:
    """Whether a is shown to be less than b; either may be infinite."""
    if is_infinite(a) or is_infinite(b):
        return not strictly if a == b else a == MINUS_INFINITY or b == INFINITY
    return goal.holds(lt(a, b) if strictly else le(a, b))


def bounds(goal: Goal, x: Node, propositions: Iterable[Node]) -> Span:
    """An interval that holds every x that meets the propositions. Those that are not linear in x are passed over."""
    span = Span()
    for p in (part for proposition in propositions for part in _comparisons(proposition, x)):
        gap = goal.attempt(goal.poly, sub(p.args[1], p.args[0]))
        line = gap.linear(x) if gap else None
        if line is None or not (direction := sign(goal, line[0])):
            continue
        end, closed = goal.normal((-line[1] * reciprocal(line[0])).node), p.op == "le"
        if direction > 0 and below(goal, span.low, end, strictly=closed):
            span = Span(end, span.high, closed, span.has_high)
        elif direction < 0 and below(goal, end, span.high, strictly=closed):
            span = Span(span.low, end, span.has_low, closed)
    return span


def _comparisons(proposition: Node, x: Node) -> list[Node]:
    found = []
    for p in conjuncts(proposition):
        if p.op == "member" and p.args[1].op == "interval":
            brackets = str(p.args[1].data)
            found += conjuncts(
                Span(p.args[1].args[0], p.args[1].args[1], brackets[0] == "[", brackets[1] == "]").contains(p.args[0])
            )
        elif p.op in ("lt", "le") and x.free <= p.free and not any(map(is_infinite, p.args)):
            found.append(p)
    return found


def cut(goal: Goal, span: Span, points: Iterable[Node], *, loosely: bool = False) -> list[Span]:
    """The open pieces, from left to right, between those of the points that are plainly inside.

    If cut `loosely`, a piece may be empty for some values of the letters.
    """
    relation = le if loosely else lt
    room = Span(span.low, span.high, loosely, loosely)
    inside: list[Node] = []
    ends = [end for end in (span.low, span.high) if loosely and not is_infinite(end)]
    for point in dict.fromkeys(points):
        if goal.plainly(room.contains(point)) and not any(goal.plainly(eq(point, p)) for p in inside + ends):
            before = [p for p in inside if goal.plainly(relation(p, point))]
            after = [p for p in inside if p not in before]
            if after and not goal.plainly(relation(point, after[0])):
                raise NoProof("the order of the points is not known")
            inside = [*before, point, *after]
    return [Span(low, high) for low, high in pairwise([span.low, *inside, span.high])]
