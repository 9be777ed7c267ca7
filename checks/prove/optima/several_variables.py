"""Optima over a few named letters, taken one letter at a time."""

from collections.abc import Callable, Iterator, Sequence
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
    letters, cost, conditions = in_letters(problem)
    for order in permutations(letters):
        values = problem.goal.attempt(_eliminated, problem.goal, order, cost, conditions, solve)
        if values is not None:
            return Node("matrix", tuple(values[letter.symbol] for letter in letters), shape=problem.x.shape)
    raise NoProof("no order of elimination works")


def on_boundary(problem: Problem) -> Node:
    """Some minimiser in two letters: Lagrange's condition proposes points on a boundary, and one is proved best."""
    goal = problem.goal
    letters, cost, conditions = in_letters(problem)
    for values in _lagrange_points(goal, letters, cost, conditions):
        is_allowed = substitute(both(*conditions), values)
        is_best = le(substitute(cost, values), cost)
        if goal.plainly(is_allowed) and goal.assuming(*conditions).plainly(is_best):
            return Node("matrix", tuple(values.values()), shape=problem.x.shape)
    raise NoProof("no minimiser on the boundary")


def _lagrange_points(
    goal: Goal, letters: list[Node], cost: Node, conditions: list[Node]
) -> Iterator[dict[Symbol, Node]]:
    """Guesses at the points of a boundary where its gradient and the cost's are parallel."""
    if len(letters) != 2:
        return
    x, y = letters
    for edge in (sub(*condition.args) for condition in conditions if condition.op in ("eq", "le")):
        cost_x, cost_y = _gradient(cost, letters)
        edge_x, edge_y = _gradient(edge, letters)
        determinant = sub(mul(cost_x, edge_y), mul(cost_y, edge_x))
        for first in zeros(goal, determinant, x):
            for second in zeros(goal, substitute(edge, {x.symbol: first}), y):
                yield {x.symbol: substitute(first, {y.symbol: second}), y.symbol: second}


def _gradient(function: Node, letters: list[Node]) -> list[Node]:
    return [derivative for derivative, _ in (differential(function, letter) for letter in letters)]


def in_letters(problem: Problem) -> tuple[list[Node], Node, list[Node]]:
    """A letter for each component, then the cost and the conditions in those letters."""
    goal, x = problem.goal, problem.x
    rows, columns = x.shape
    if rows.op != "num" or columns != ONE or rows.value > MOST_LETTERS or x.symbol.is_whole:
        raise NoProof("not a few letters")
    letters: list[Node] = []
    cost, extent = problem.varying.node, problem.extent
    for j in range(1, int(rows.value) + 1):
        letter = goal.fresh(var(Symbol(f"u_{j}")), cost, extent)
        entry = make("entry", x, num(j))
        cost, extent = replace(cost, entry, letter), replace(extent, entry, letter)
        letters.append(letter)
    if x.symbol in cost.free | extent.free:
        raise NoProof("the column is used whole")
    return letters, cost, conjuncts(extent)


def _eliminated(
    goal: Goal, letters: Sequence[Node], cost: Node, conditions: list[Node], solve: Callable[[Problem], Node]
) -> dict[Symbol, Node]:
    """The best value of each letter: the first in terms of the rest, and then those in turn."""
    if not letters:
        goal.require(*conditions)
        return {}
    x, *rest = letters
    on_x = [condition for condition in conditions if x.symbol in condition.free]
    remaining = [condition for condition in conditions if condition not in on_x]
    require_defined(goal, both(*remaining))
    outer = goal.assuming(*remaining)
    if point := _forced_value(outer, x, on_x):
        remaining = [substitute(condition, {x.symbol: point}) for condition in conditions]
    else:
        point = solve(Problem(outer, x, cost, both(*on_x)).stripped())
    unsettled = [condition for condition in remaining if not (condition.op == "eq" and goal.plainly(condition))]
    values = _eliminated(goal, rest, substitute(cost, {x.symbol: point}), unsettled, solve)
    return {**values, x.symbol: substitute(point, values)}


def _forced_value(goal: Goal, x: Node, conditions: list[Node]) -> Node | None:
    """The value that a linear equation leaves for x."""
    for equation in (condition for condition in conditions if condition.op == "eq"):
        match goal.poly(sub(*equation.args)).linear(x):
            case (slope, intercept) if goal.plainly(ne(slope.node, 0)):
                return (-intercept * reciprocal(slope)).node
    return None
