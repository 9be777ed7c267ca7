"""Optima over a few named letters, taken one letter at a time."""

from collections.abc import Callable, Iterator
from itertools import permutations

from ...tree import ONE, Node, Symbol, make, num, substitute, var
from ..calculus.derivatives.derivative import differential
from ..calculus.roots import zeros
from ..kernel.build import both, conjuncts, le, mul, ne, replace, sub
from ..kernel.defined import require_defined
from ..kernel.factors import reciprocal
from ..kernel.goal import Goal
from ..kernel.rules import NoProof
from .problem import Problem

# Every order of elimination may be tried.
MOST_LETTERS = 3


def best_column(problem: Problem, solve: Callable[[Problem], Node]) -> Node:
    """If `solve` gives the only minimiser in one letter then this is the only one; if just some, then just some."""
    letters, cost, conditions = _lettered(problem)
    for order in permutations(letters):
        if (values := problem.goal.attempt(_eliminated, problem.goal, order, cost, conditions, solve)) is not None:
            return Node("matrix", tuple(values[letter.symbol] for letter in letters), shape=problem.x.shape)
    raise NoProof("no order of elimination works")


def on_boundary(problem: Problem) -> Node:
    """Some minimiser in two letters: Lagrange's condition proposes points on a boundary, and one is proved best."""
    goal = problem.goal
    letters, cost, conditions = _lettered(problem)
    for edge in [sub(*p.args) for p in conditions if p.op in ("eq", "le") and len(letters) == 2]:
        (a, b), (c, d) = ([differential(f, letter)[0] for letter in letters] for f in (cost, edge))
        x, y = letters
        for first in zeros(goal, sub(mul(a, d), mul(b, c)), x):
            for second in zeros(goal, substitute(edge, {x.symbol: first}), y):
                point = substitute(Node("matrix", (first, y), shape=problem.x.shape), {y.symbol: second})
                values = dict(zip((x.symbol, y.symbol), point.args))
                best = le(substitute(cost, values), cost)
                if goal.plainly(substitute(both(*conditions), values)) and goal.assuming(*conditions).plainly(best):
                    return point
    raise NoProof("no minimiser on the boundary")


def _lettered(problem: Problem) -> tuple[list[Node], Node, list[Node]]:
    """A letter for each component, then the cost and the conditions in those letters."""
    goal, x = problem.goal, problem.x
    rows, columns = x.shape
    if rows.op != "num" or columns != ONE or rows.value > MOST_LETTERS or x.symbol.is_whole:
        raise NoProof("not a few letters")
    letters: list[Node] = []
    cost, extent = problem.varying.node, problem.extent
    for j in range(1, int(rows.value) + 1):
        letters.append(goal.fresh(var(Symbol(f"u_{j}")), cost, extent))
        cost, extent = (replace(part, make("entry", x, num(j)), letters[-1]) for part in (cost, extent))
    if x.symbol in cost.free | extent.free:
        raise NoProof("the column is used whole")
    return letters, cost, conjuncts(extent)


def _eliminated(
    goal: Goal, letters: tuple[Node, ...], cost: Node, conditions: list[Node], solve: Callable[[Problem], Node]
) -> dict[Symbol, Node]:
    if not letters:
        goal.require(*conditions)
        return {}
    x, rest = letters[0], letters[1:]
    others = [p for p in conditions if x.symbol not in p.free]
    require_defined(goal, both(*others))
    outer = goal.assuming(*others)
    if point := next(_forced(outer, x, conditions), None):
        others = [substitute(p, {x.symbol: point}) for p in conditions]
    else:
        point = solve(Problem(outer, x, cost, both(*(p for p in conditions if p not in others))).stripped())
    others = [p for p in others if not (p.op == "eq" and goal.plainly(p))]
    values = _eliminated(goal, rest, substitute(cost, {x.symbol: point}), others, solve)
    return {**values, x.symbol: substitute(point, values)}


def _forced(goal: Goal, x: Node, conditions: list[Node]) -> Iterator[Node]:
    """The value that a linear equation leaves for x."""
    for p in conditions:
        line = goal.poly(sub(*p.args)).linear(x) if p.op == "eq" and x.symbol in p.free else None
        if line and goal.plainly(ne(line[0].node, 0)):
            yield (-line[1] * reciprocal(line[0])).node
