"""Intervals of the real line whose ends are trees."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from ...tree import INFINITY, Node, make
from ..kernel.build import MINUS_INFINITY, both, conjuncts, eq, is_infinite, le, lt, sub
from ..kernel.factors import reciprocal
from ..kernel.goal import Goal
from ..kernel.rules import NoProof
from .limits.growth_rates import sign

# The sides from which a point is approached. So the lower end of an interval goes with FROM_ABOVE.
FROM_ABOVE, FROM_BELOW = BOTH_SIDES = (1, -1)


@dataclass(frozen=True)
class Interval:
    """By default the whole line, and open."""

    low: Node = MINUS_INFINITY
    high: Node = INFINITY
    has_low: bool = False
    has_high: bool = False

    def contains(self, x: Node) -> Node:
        """The proposition that x lies in it."""
        conditions = []
        if self.low != MINUS_INFINITY:
            conditions.append(le(self.low, x) if self.has_low else lt(self.low, x))
        if self.high != INFINITY:
            conditions.append(le(x, self.high) if self.has_high else lt(x, self.high))
        return both(*conditions)

    def end(self, side: int) -> Node:
        """The end that its points approach from this side."""
        return self.low if side == FROM_ABOVE else self.high

    @property
    def is_bounded(self) -> bool:
        return not is_infinite(self.low) and not is_infinite(self.high)

    @property
    def interior(self) -> Interval:
        return Interval(self.low, self.high)

    @property
    def node(self) -> Node:
        opening = "[" if self.has_low else "("
        closing = "]" if self.has_high else ")"
        return make("interval", self.low, self.high, data=opening + closing)


def below(goal: Goal, a: Node, b: Node, *, strictly: bool = True) -> bool:
    """Whether a is shown to be less than b; either may be infinite."""
    if not is_infinite(a) and not is_infinite(b):
        return goal.holds(lt(a, b) if strictly else le(a, b))
    if a == b:
        return not strictly
    return a == MINUS_INFINITY or b == INFINITY


def bounds(goal: Goal, x: Node, propositions: Iterable[Node]) -> Interval:
    """An interval that holds every x that meets the propositions. Those that are not linear in x are passed over."""
    interval = Interval()
    for inequality in _inequalities(propositions, x):
        smaller, greater = inequality.args
        gap = goal.attempt(goal.poly, sub(greater, smaller))
        line = gap.linear(x) if gap else None
        if line is None:
            continue
        slope, intercept = line
        if not (direction := sign(goal, slope)):
            continue
        end = goal.normal((-intercept * reciprocal(slope)).node)
        is_closed = inequality.op == "le"
        if direction > 0 and below(goal, interval.low, end, strictly=is_closed):
            interval = Interval(end, interval.high, is_closed, interval.has_high)
        elif direction < 0 and below(goal, end, interval.high, strictly=is_closed):
            interval = Interval(interval.low, end, interval.has_low, is_closed)
    return interval


def _inequalities(propositions: Iterable[Node], x: Node) -> Iterator[Node]:
    """The inequalities about x among the propositions, and those that membership of an interval stands for."""
    for proposition in conjuncts(both(*propositions)):
        match proposition:
            case Node("member", (member, Node("interval", (low, high), str(brackets)))):
                interval = Interval(low, high, brackets.startswith("["), brackets.endswith("]"))
                yield from conjuncts(interval.contains(member))
            case Node("lt" | "le" as op, (Node("call", (inside,), "abs"), radius)) if not is_infinite(radius):
                yield from _inequalities([make(op, inside, radius), make(op, make("neg", radius), inside)], x)
            case Node("lt" | "le", sides) if x.free <= proposition.free and not any(map(is_infinite, sides)):
                yield proposition


def cut(goal: Goal, interval: Interval, points: Iterable[Node], *, loosely: bool = False) -> list[Interval]:
    """The open pieces, from left to right, between those of the points that are plainly inside.

    If cut `loosely`, a piece may be empty for some values of the letters.
    """
    precedes = le if loosely else lt
    room = Interval(interval.low, interval.high, loosely, loosely)
    ends = [end for end in (interval.low, interval.high) if loosely and not is_infinite(end)]
    cuts: list[Node] = []
    for point in dict.fromkeys(points):
        if not goal.plainly(room.contains(point)):
            continue
        is_new = not any(goal.plainly(eq(point, other)) for other in cuts + ends)
        if is_new:
            before = [other for other in cuts if goal.plainly(precedes(other, point))]
            after = [other for other in cuts if other not in before]
            if after and not goal.plainly(precedes(point, after[0])):
                raise NoProof("the order of the points is not known")
            cuts = [*before, point, *after]
    return [Interval(low, high) for low, high in pairwise([interval.low, *cuts, interval.high])]
