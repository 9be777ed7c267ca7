"""Optima of a sum with one term for each component, free or under one linear constraint: Lagrange's method.

If each x_k minimises f_k(t) + m a_k t, and the a_k x_k add up as they must, then x minimises the sum of the f_k among
all the points at which they do so. Nothing need be convex, and it does not matter how m was found. Any further
constraint is set aside, and then shown to hold at that x.
"""

from collections.abc import Callable, Iterator

from ...core.sorts import Sort
from ...tree import ONE, ZERO, Node, Symbol, make, substitute, var
from ..calculus.derivatives.differentiability import slope
from ..calculus.intervals import bounds
from ..calculus.roots import zeros
from ..kernel.build import add, at, between, both, conjuncts, lt, mul, replace, sub
from ..kernel.rules import NoProof
from ..kernel.signs import is_comparison
from .problem import Problem

_LETTERS = var(Symbol("k", sort=Sort.WHOLE)), var(Symbol("t")), var(Symbol("m"))


class Components:
    """A problem about a column x, read one component at a time: the letter t stands for x_k."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.size, columns = problem.x.shape
        if columns != ONE:
            raise NoProof("not a column")
        self.k, self.t, self.multiplier = (problem.goal.fresh(x, problem.cost, problem.extent) for x in _LETTERS)
        self.goal = problem.goal.assuming(between(ONE, self.k, self.size))

    def covers(self, binder: Node) -> bool:
        """Whether the binder's index runs through the components."""
        _, _, low, high = binder.args
        return (low, high) == (ONE, self.size)

    def body_of(self, binder: Node) -> Node:
        """The binder's body at k, which may speak of x only through x_k."""
        x = self.problem.x
        (body,) = at(binder, self.k)
        body = replace(body, make("entry", x, self.k), self.t)
        if x.symbol in body.free:
            raise NoProof("not separable")
        return body

    def summand(self, total: Node) -> Node:
        """f(t), where the total is a constant plus the sum of f(x_k)."""
        coefficients = self.problem.inside.poly(total).split(self.problem.moves)
        coefficients.pop((), None)
        parts = []
        for ((atom, exponent), *others), coefficient in coefficients.items():
            if others or exponent != 1 or atom.kind != "sum" or not self.covers(atom.node):
                raise NoProof("not separable")
            parts.append(mul(coefficient.node, self.body_of(atom.node)))
        return add(*parts)

    def column(self, value: Node) -> Node:
        return make("tabulate", self.k, value, ONE, self.size)


def best_family(problem: Problem, solve: Callable[[Problem], Node]) -> Node:
    """If `solve` gives the only minimiser of each term then this is the only one; if just some, then just some."""
    components = Components(problem)
    conditions = conjuncts(problem.extent)
    on_each = [condition for condition in conditions if condition.op == "each" and components.covers(condition)]
    equations = [condition for condition in conditions if condition.op == "eq" and is_comparison(condition)]
    constraint = sub(*equations[0].args) if equations else ZERO

    cost, share = components.summand(problem.cost), components.summand(constraint)
    extent = both(*map(components.body_of, on_each))

    def lagrangian(multiplier: Node) -> Problem:
        return Problem(components.goal, components.t, add(cost, mul(multiplier, share)), extent)

    multipliers = _multipliers(components, lagrangian(components.multiplier), constraint) if equations else [ZERO]
    for multiplier in multipliers:
        if components.k.symbol in multiplier.free:
            continue
        best = components.goal.attempt(solve, lagrangian(multiplier).stripped())
        if best is not None and problem.goal.holds(problem.allows(components.column(best))):
            problem.goal.note("optima", "With the multiplier {}, each term is least at {}.", multiplier, best)
            return components.column(best)
    raise NoProof("no multiplier found")


def _multipliers(components: Components, lagrangian: Problem, constraint: Node) -> Iterator[Node]:
    """Guesses at the multiplier: the stationary point is solved for, and put into the constraint."""
    problem, t, m = components.problem, components.t, components.multiplier
    interior = bounds(lagrangian.goal, t, [lagrangian.extent]).interior
    for sign in (lt(0, m), lt(m, 0)):
        inner = lagrangian.goal.assuming(sign, interior.contains(t))
        for point in zeros(inner, slope(inner, lagrangian.cost, t), t):
            slack = substitute(constraint, {problem.x.symbol: components.column(point)})
            yield from zeros(problem.goal.assuming(sign), slack, m)
