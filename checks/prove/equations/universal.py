"""The hypotheses that give an equation for every value of some variables, and their derivatives."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from ...core.sorts import Sort
from ...tree import BINDERS, Node, Symbol, substitute
from ..calculus.derivatives.differentiability import slope
from ..calculus.derivatives.partials import differentiations
from ..kernel.build import both, conjuncts, finite, lt, whole
from ..kernel.factors import fraction
from ..kernel.goal import Goal
from ..kernel.hypotheses import domain, unfolded
from ..kernel.rules import NoProof
from ..kernel.signs import gap, is_comparison


@dataclass(frozen=True)
class Equation:
    """The term `zero` is defined and 0 wherever the variables meet the extent. The hypotheses do not speak of them."""

    variables: tuple[Node, ...]
    extent: Node
    zero: Node
    defined: tuple[Node, ...]  # what its being defined says of the variables

    @property
    def is_recurrence(self) -> bool:
        return all(variable.symbol.is_whole for variable in self.variables)

    def derivative(self, goal: Goal, variable: Node) -> Equation:
        """A differentiable term that is 0 on an interval has the derivative 0 there, at its ends too."""

        def compute() -> Equation:
            if variable.symbol.is_whole or not _is_on_an_interval(goal, self.extent, variable):
                raise NoProof("the equation may hold at single points")
            return replace(self, zero=slope(goal.assuming(self.extent, *self.defined), self.zero, variable))

        return goal.remember((self, variable), compute)

    def at(self, goal: Goal, values: dict[Symbol, Node]) -> tuple[Node, ...]:
        """What its being defined says at a point, and then the term that is 0 there."""
        for variable in self.variables:
            value = values[variable.symbol]
            if goal.is_random(value):
                raise NoProof("a random point")
            goal.require_plainly(whole(value) if variable.symbol.is_whole else finite(value))
        goal.require_plainly(substitute(self.extent, values))
        return tuple(substitute(part, values) for part in (*self.defined, self.zero))


def _is_on_an_interval(goal: Goal, extent: Node, x: Node) -> bool:
    """Whether each point of the extent is on a segment, along x, that lies in it."""
    lows, highs = [], []  # the ends that belong to it
    for part in (part for part in conjuncts(extent) if x.symbol in part.free):
        match part:
            case Node("member", (member, Node("interval", (low, high), str(ends)) as span)) if (
                member == x and x.symbol not in span.free
            ):
                lows += [low] * ends.startswith("[")
                highs += [high] * ends.endswith("]")
            case Node("lt" | "le" | "ne", (low, high)) if x in part.args and x.symbol not in low.free & high.free:
                lows += [low] * (part.op == "le" and high == x)
                highs += [high] * (part.op == "le" and low == x)
            case _:
                return False
    return all(goal.plainly(lt(low, high)) for low in lows for high in highs)


def has_function(node: Node) -> bool:
    return any(symbol.sort is Sort.FUNCTION for symbol in node.free)


def equations(goal: Goal) -> list[Equation]:
    """Each scalar equation about arbitrary functions that a hypothesis gives for all values."""
    universal = [part for part in goal.hypotheses if part.op == "forall" and part.free.isdisjoint(goal.random)]
    given = [part for part in universal if has_function(part)]
    if not given:
        return []
    return goal.remember("equations", lambda: [found for part in given for found in _read(goal, part, (), both())])


def _read(goal: Goal, p: Node, variables: tuple[Node, ...], extent: Node) -> Iterator[Equation]:
    if p.op == "forall":
        x = goal.fresh(p.args[0], p, extent, *variables)
        body, own = (substitute(part, {p.args[0].symbol: x}) for part in p.args[1:])
        for part in conjuncts(body) if not x.shape else ():
            yield from _read(goal, part, (*variables, x), both(*conjuncts(extent), *conjuncts(own)))
    elif p.op == "eq":
        defined = tuple(part for part in domain(p) if part.op != "eq")
        inner = goal.assuming(extent, *defined)
        scalars = [p] if is_comparison(p) else [part for found in unfolded(inner, p) for part in conjuncts(found)]
        for scalar in filter(is_comparison, scalars):
            if difference := inner.attempt(gap, inner, scalar):
                yield Equation(variables, extent, fraction(difference)[0].node, defined)


def everywhere_defined(goal: Goal) -> Goal:
    """The goal, with what follows at every point from the equations' being defined there."""
    conditions = []
    for equation in equations(goal):
        first, *others = reversed(equation.variables)
        for condition in equation.defined:
            condition = Node("forall", (first, condition, equation.extent))
            for variable in others:
                condition = Node("forall", (variable, condition, both()))
            conditions.append(condition)
    return goal.assuming(*conditions)


def values_in(*nodes: Node) -> list[Node]:
    """The values of arbitrary functions of numbers, and of their derivatives, that have no bound letter."""
    return list(dict.fromkeys(value for node in nodes for value in _values(node)))


def _values(node: Node) -> Iterator[Node]:
    if node.op == "apply" and not any(arg.shape for arg in node.args):
        yield node
    bound = node.args[0].symbol if node.op in BINDERS else None
    for arg in node.args:
        yield from (value for value in _values(arg) if bound not in value.free)


def function_of(value: Node) -> Symbol:
    function, _ = differentiations(value)
    return function


def orders_of(value: Node) -> Counter[int]:
    """How often the function was differentiated in each argument."""
    _, slots = differentiations(value)
    return Counter(slots)
