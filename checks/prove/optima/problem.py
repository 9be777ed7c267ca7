"""An optimum as something to minimise, and what can be stripped from it without moving the minimisers."""

from __future__ import annotations

from dataclasses import dataclass, replace

from ...elementary import ELEMENTARY
from ...tree import Node, call, make
from ..calculus.limits.growth_rates import sign
from ..kernel.build import at, both, le, lt, neg, power, whole
from ..kernel.defined import require_defined
from ..kernel.factors import factor
from ..kernel.goal import Goal
from ..kernel.normal_form import Atom, Poly, Rational
from ..kernel.rules import NoProof

_INCREASING = {row.name for row in ELEMENTARY.values() if row.increasing}
# Each round undoes one function or one factor.
MOST_ROUNDS = 8


@dataclass(frozen=True)
class Problem:
    """To minimise `cost` over the x that meet `extent`. The goal knows nothing of x."""

    goal: Goal
    x: Node
    cost: Node
    extent: Node

    @staticmethod
    def of(goal: Goal, node: Node, x: Node | None = None) -> Problem:
        """From a max, min, argmax or argmin, whose body is shown to be defined on the whole range."""
        if goal.captures(node, node):
            raise NoProof("the optimum is at a random point, for a letter that stands in an average")
        letter, *_ = node.args
        x = x or goal.fresh(letter, node)
        body, extent = at(node, x)
        require_defined(goal, extent)
        cost = neg(body) if node.op in ("max", "argmax") else body
        problem = Problem(goal, x, cost, extent)
        problem.inside.poly(body)
        return problem

    @property
    def inside(self) -> Goal:
        """The goal in which x is any point of the range."""
        return self.goal.assuming(self.extent)

    def cost_at(self, point: Node) -> Node:
        cost, _ = self._at(point)
        return cost

    def allows(self, point: Node) -> Node:
        """The proposition that the point is in the range."""
        _, extent = self._at(point)
        return both(whole(point), extent) if self.x.symbol.is_whole else extent

    def _at(self, point: Node) -> tuple[Node, ...]:
        optimum = make("min", self.x, self.cost, self.extent)
        if self.goal.captures(optimum, point):
            raise NoProof("a random point for a letter that stands in an average")
        return at(optimum, point)

    def moves(self, atom: Atom) -> bool:
        return self.x.symbol in atom.node.free

    @property
    def varying(self) -> Poly:
        """The cost without its constant terms."""
        cost = self.inside.poly(self.cost)
        return cost - cost.split(self.moves).get((), Poly({}))

    def stripped(self) -> Problem:
        """A problem with a plainer cost that ranks all points alike."""
        problem = self
        for _ in range(MOST_ROUNDS):
            inner = problem._inner_cost() if problem.varying else None
            if inner is None:
                break
            problem = replace(problem, cost=inner)
        problem = replace(problem, cost=problem.varying.node)
        self.goal.note("optima", "Constants and increasing maps move no optimum: minimise {}.", problem.cost)
        return problem

    def _inner_cost(self) -> Node | None:
        """The cost with one factor of known sign and one increasing map taken off."""
        goal = self.inside
        coefficient, factors = factor(self.varying)
        moving = [(atom, exponent) for atom, exponent in factors if self.moves(atom)]
        constant = Poly.term([part for part in factors if part not in moving], coefficient)
        direction = sign(goal, constant)
        inner = self._argument(*moving[0]) if len(moving) == 1 else None
        if inner is None and any(atom.kind in ("exp", "prod") for atom, _ in moving):
            product = Poly.term(moving).node
            inner = call("ln", product) if goal.plainly(lt(0, product)) else None
        if inner is None or not direction:
            return None
        return inner if direction > 0 else neg(inner)

    def _argument(self, atom: Atom, exponent: Rational) -> Node | None:
        """What a power of an atom increases with, if that is simpler."""
        if exponent == 1:
            match atom.node:
                case Node("call", (argument,), "abs"):
                    return power(argument, 2)
                case Node("call", (argument,), name) if name in _INCREASING:
                    return argument
            return None
        if not self.inside.plainly(le(0, atom.node)):
            return None
        return atom.node if exponent > 0 else neg(atom.node)
