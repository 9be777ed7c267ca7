"""Optima of a sum with one term for each component, free or under one linear constraint: Lagrange's method.

If each x_k minimises f_k(t) + m a_k t, and the a_k x_k add up as they must, then x minimises the sum of the f_k among
all the points at which they do so. Nothing need be convex, and it does not matter how m was found.
"""

from collections.abc import Callable, Iterator

from ...core.sorts import Sort
from ...tree import ONE, ZERO, Node, Symbol, make, substitute, var
from ..calculus.derivatives.differentiability import slope
from ..calculus.expressions import terms_of
from ..calculus.intervals import bounds
from ..calculus.roots import zeros
from ..kernel.build import add, at, between, both, conjuncts, lt, mul, replace, sub
from ..kernel.rules import NoProof
from .problem import Problem


def best_family(problem: Problem, solve: Callable[[Problem], Node]) -> Node:
    """If `solve` gives the only minimiser of each term then this is the only one; if just some, then just some."""
    goal, x = problem.goal, problem.x
    size = x.shape[0]
    conditions = conjuncts(problem.extent)
    equations = [p for p in conditions if p.op == "eq"]
    limits = [p for p in conditions if p.op == "each" and p.args[2:] == (ONE, size)]
    if x.shape[1] != ONE or x.symbol.is_whole or len(equations) > 1 or len(equations + limits) < len(conditions):
        raise NoProof("not separable")
    k, t, m = (
        goal.fresh(var(Symbol(name, sort=Sort.WHOLE if name == "k" else Sort.REAL)), problem.cost, problem.extent)
        for name in ("k", "t", "m")
    )
    component = goal.assuming(between(ONE, k, size))
    cost = _term(problem, problem.cost, k, t)
    extent = both(*(replace(at(p, k)[0], make("entry", x, k), t) for p in limits))
    used = _term(problem, sub(*equations[0].args), k, t) if equations else ZERO
    if x.symbol in cost.free | extent.free | used.free:
        raise NoProof("not separable")

    def column(value: Node) -> Node:
        return make("tabulate", k, value, ONE, size)

    lagrangian = Problem(component, t, add(cost, mul(m, used)), extent)
    for price in _prices(problem, lagrangian, m, column, equations[0]) if equations else [ZERO]:
        priced = Problem(component, t, add(cost, mul(price, used)), extent)
        best = component.attempt(solve, priced.stripped()) if k.symbol not in price.free else None
        if best is not None and goal.holds(problem.allows(column(best))):
            goal.note("optima", "With the multiplier {}, each term is least at {}.", price, best)
            return column(best)
    raise NoProof("no multiplier found")


def _term(problem: Problem, total: Node, k: Node, t: Node) -> Node:
    """f(t), where the total is a constant plus the sum of f(x_k)."""
    x, parts = problem.x, []
    for monomial, c in terms_of(problem.inside.poly(total), x).items():
        if monomial and (len(monomial) > 1 or monomial[0][1] != 1 or monomial[0][0].kind != "sum"):
            raise NoProof("not separable")
        for node in (atom.node for atom, _ in monomial):
            if node.args[2:] != (ONE, x.shape[0]):
                raise NoProof("not separable")
            parts.append(mul(c.node, replace(at(node, k)[0], make("entry", x, k), t)))
    return add(*parts)


def _prices(
    problem: Problem, lagrangian: Problem, m: Node, column: Callable[[Node], Node], equation: Node
) -> Iterator[Node]:
    """Proposals for the multiplier: the stationary point is solved for, and put into the constraint."""
    t = lagrangian.x
    for side in (lt(0, m), lt(m, 0)):
        inner = lagrangian.goal.assuming(side, bounds(lagrangian.goal, t, [lagrangian.extent]).interior.contains(t))
        for point in zeros(inner, slope(inner, lagrangian.cost, t), t):
            slack = substitute(sub(*equation.args), {problem.x.symbol: column(point)})
            yield from zeros(problem.goal.assuming(side), slack, m)
