"""Rewriting a term by the equations that hold everywhere: high derivatives in lower ones, late terms in earlier."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from ...tree import ZERO, Node, Symbol, make
from ..kernel.build import eq, ne, replace, sub
from ..kernel.factors import cancel, fraction, is_zero, reciprocal
from ..kernel.goal import Goal
from ..kernel.normal_form import Poly, Rational, read
from ..kernel.signs import gap, is_comparison, signs
from .universal import Equation, equations, function_of, has_function, orders_of, values_in

MOST_INSTANCES = 150
MOST_SHIFTS = 6  # a recurrence is followed back no further than a(n - 5)


@dataclass
class Reducer:
    """The equations at the points of some terms, each solved for its leading value if it can be."""

    goal: Goal
    rules: list[tuple[Node, Node]] = field(default_factory=list)
    unsolved: list[Node] = field(default_factory=list)

    def reduced(self, term: Poly) -> Poly:
        """An equal term without leading values. The value of a rule has only those of later rules."""
        for leader, value in self.rules:
            if leader.symbol in term.free and (changed := replace(term.node, leader, value)) != term.node:
                self.goal.spend(len(term.terms))
                term = self.goal.poly(changed)
        return term

    def add(self, zero: Poly) -> None:
        """Take an equation, which the hypotheses imply."""
        rest = self.goal.attempt(self.reduced, zero)
        numerator, _ = fraction(zero if rest is None else rest)
        if not numerator:
            return
        values = sorted(values_in(numerator.node), key=rank, reverse=True)
        for leader in (value for value in values if rank(value)[0] == rank(values[0])[0] and rest is not None):
            match numerator.linear(leader):
                case (slope, intercept) if slope and self._is_never_zero(slope):
                    self.goal = self.goal.assuming(*([] if slope.constant else [ne(slope.node, ZERO)]))
                    self.rules.append((leader, cancel(-intercept * reciprocal(slope)).node))
                    return
        self.unsolved.append(eq(numerator.node, ZERO))

    def _is_never_zero(self, term: Poly) -> bool:
        return 0 not in signs(self.goal, term) or self.goal.plainly(ne(term.node, ZERO))

    def proves(self, claim: Node, *, thoroughly: bool) -> bool:
        """Whether a comparison holds once it is reduced, and the equations are assumed."""
        rest = self.reduced(gap(self.goal, claim))
        self.goal.note("the equations given", "By the equations given, {} becomes {}.", claim, _compared(claim, rest))
        if is_zero(rest):
            return claim.op in ("eq", "le")
        inner = self.goal.assuming(*self.unsolved)
        if inner.plainly(_compared(claim, rest)):
            return True
        if claim.op == "eq" and not thoroughly:
            return False
        inner = inner.assuming(*(eq(leader, value) for leader, value in self.rules))
        return (inner.holds if thoroughly else inner.plainly)(_compared(claim, rest))


def _compared(claim: Node, difference: Poly) -> Node:
    return make(claim.op, ZERO, difference.node)


def rank(value: Node) -> tuple[tuple[int, Rational], str]:
    """Higher derivatives lead, and then later terms."""
    return (orders_of(value).total(), _offset(value)), repr(value)


def _offset(value: Node) -> Rational:
    """The number in the first argument: 2 for a(n + 2)."""
    return read(value.args[0]).terms.get((), 0)


def reducer_for(goal: Goal, terms: list[Node], slack: int = 0) -> Reducer:
    """With the instances that bear on some normal forms. They may be `slack` orders higher than those are."""
    ground = [gap(goal, p) for p in goal.hypotheses if _is_initial_value(goal, p)]
    values = values_in(*terms, *(zero.node for zero in ground))
    highest = max((orders_of(value).total() for value in values), default=0) + slack
    zeros: dict[Poly, None] = {}
    reducer = Reducer(goal)
    for value in values:
        for equation, point in _bearing(goal, value, highest):
            if len(zeros) < MOST_INSTANCES and (instance := goal.attempt(equation.at, goal, point)):
                *defined, term = instance
                reducer.goal = inner = reducer.goal.assuming(*defined)
                zero = inner.attempt(inner.poly, term) or Poly({})
                zeros[zero] = None
                values += [new for new in values_in(zero.node) if new not in values and _offset(new) > -MOST_SHIFTS]
    for zero in sorted(filter(None, [*ground, *zeros]), key=_leading_rank):
        reducer.add(zero)
    return reducer


def _is_initial_value(goal: Goal, p: Node) -> bool:
    """Whether it is an equation, between numbers, about some values of functions."""
    if p.op != "eq" or not is_comparison(p) or not has_function(p) or len(set(p.args)) == 1:
        return False
    return not goal.is_random(p) and goal.attempt(gap, goal, p) is not None


def _leading_rank(zero: Poly) -> tuple[tuple[int, Rational], str]:
    return max(map(rank, values_in(zero.node)), default=((0, 0), ""))


def _bearing(goal: Goal, value: Node, highest: int) -> Iterator[tuple[Equation, dict[Symbol, Node]]]:
    """The equations and their derivatives that have this value at some point, each with that point."""
    for equation in equations(goal):
        patterns = values_in(equation.zero)
        order = max((orders_of(pattern).total() for pattern in patterns), default=0)
        for pattern in patterns:
            if function_of(pattern) != function_of(value) or not orders_of(pattern) <= orders_of(value):
                continue
            if equation.is_recurrence and any(_is_later(other, pattern) for other in patterns):
                continue
            extra = orders_of(value) - orders_of(pattern)
            if order + extra.total() > highest or (point := _matched(goal, equation, pattern, value)) is None:
                continue
            derived: Equation | None = equation
            for slot in sorted(extra.elements()):
                variable = next((x for x in equation.variables if x.symbol in pattern.args[slot].free), None)
                derived = goal.attempt(derived.derivative, goal, variable) if derived and variable else None
            if derived:
                yield derived, point


def _is_later(value: Node, other: Node) -> bool:
    return function_of(value) == function_of(other) and bool(value.args[0].free) and _offset(value) > _offset(other)


def _matched(goal: Goal, equation: Equation, pattern: Node, value: Node) -> dict[Symbol, Node] | None:
    """The point at which the pattern is likely to be the value."""
    point: dict[Symbol, Node] = {}
    for slot, argument in zip(pattern.args, value.args):
        for x in equation.variables:
            match read(slot).linear(x):
                case (slope, rest) if slope.constant and not any(y.symbol in rest.free for y in equation.variables):
                    point.setdefault(x.symbol, (goal.poly(sub(argument, rest.node)) * reciprocal(slope)).node)
    return point if len(point) == len(equation.variables) else None
