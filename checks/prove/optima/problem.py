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
        x = x or goal.fresh(node.args[0], node)
        body, extent = at(node, x)
        require_defined(goal, extent)
        problem = Problem(goal, x, neg(body) if node.op.endswith("max") else body, extent)
        problem.inside.poly(body)
        return problem

    @property
    def inside(self) -> Goal:
        return self.goal.assuming(self.extent)

    def cost_at(self, point: Node) -> Node:
        return self._at(point)[0]

    def allows(self, point: Node) -> Node:
        typed = [whole(point)] * self.x.symbol.is_whole
        return both(*typed, self._at(point)[1])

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
            inner = problem._peeled() if problem.varying else None
            if inner is None:
                break
            problem = replace(problem, cost=inner)
        problem = replace(problem, cost=problem.varying.node)
        self.goal.note("optima", "Constants and increasing maps move no optimum: minimise {}.", problem.cost)
        return problem

    def _peeled(self) -> Node | None:
        goal = self.inside
        coefficient, factors = factor(self.varying)
        core = [(atom, k) for atom, k in factors if self.moves(atom)]
        direction = sign(goal, Poly.term([part for part in factors if part not in core], coefficient))
        inner = self._argument(*core[0]) if len(core) == 1 else None
        if inner is None and any(atom.kind in ("exp", "prod") for atom, _ in core):
            product = Poly.term(core).node
            inner = call("ln", product) if goal.plainly(lt(0, product)) else None
        return None if inner is None or not direction else inner if direction > 0 else neg(inner)

    def _argument(self, atom: Atom, k: Rational) -> Node | None:
        """What a power of an atom increases with, if that is simpler."""
        if k == 1 and atom.kind == "abs":
            return power(atom.node.args[0], 2)
        if k == 1:
            return atom.node.args[0] if atom.kind in _INCREASING else None
        if not self.inside.plainly(le(0, atom.node)):
            return None
        return atom.node if k > 0 else neg(atom.node)
