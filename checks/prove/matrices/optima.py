"""Optima over a vector or a matrix: quadratic costs, free or under linear equations, and ratios of quadratic forms."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from ...tree import ONE, TRUE, Node, call, make
from ..kernel.build import HALF, at, both, conjuncts, div, eq, le, lt, mul, ne, power, sub
from ..kernel.goal import Goal
from ..kernel.normal_form import atom_of
from ..kernel.rules import NoProof
from ..kernel.signs import is_comparison
from ..optima.problem import Problem
from .definite import Level, general_inverse, level, solution
from .inequalities import quadratic
from .normal_form.inverses import inverse
from .normal_form.letters import inner, product, transpose
from .normal_form.ring import Ring
from .normal_form.translate import lifted, matrix_of, ring_of
from .normal_form.words import Matrix, flip, identity
from .systems import System, system_of, zeros

OPTIMISERS = ("argmax", "argmin")


class Solved(NamedTuple):
    """The minimisers are the solutions of `matrix` x = `right`."""

    matrix: Matrix
    right: Matrix


def _problem(goal: Goal, node: Node) -> Problem:
    if node.op == "call" or not node.args[0].shape or node.args[0].symbol.is_whole:
        raise NoProof("not an optimum over a vector")
    return Problem.of(goal, node).stripped()


def _solve(problem: Problem) -> Solved:
    """The goal knows nothing of x, so the cost is read as a function of all x."""
    goal, x = problem.goal, problem.x
    ring = ring_of(goal)
    cost, letter = goal.poly(lifted(goal, problem.cost)), ring.alphabet.letter(x)
    form = quadratic(ring, cost, letter)
    if not form and problem.extent == TRUE and (turned := quadratic(ring, cost, flip(letter))):
        if level(ring, turned.middle) < Level.DEFINITE:
            raise NoProof("the cost is not strictly convex")
        return Solved(identity(x.shape[0]), ring.times(inverse(ring, turned.middle), turned.cross * -1).T)
    found = level(ring, form.middle) if form else Level.UNKNOWN
    if not form or not found:
        raise NoProof("the cost is not a convex quadratic")
    goal.note("optima", "The cost is quadratic, with the semidefinite matrix {}.", ring.alphabet.node(form.middle))
    free = Solved(form.middle, form.cross * -1)
    if problem.extent == TRUE:
        return free
    if found < Level.DEFINITE:
        raise NoProof("the cost is not strictly convex")
    return Solved(identity(x.shape[0]), _constrained(ring, problem, free))


def _constrained(ring: Ring, problem: Problem, free: Solved) -> Matrix:
    """Each equation in turn moves the minimiser to the nearest point that meets it, in the cost's own metric."""
    goal = problem.goal
    spread = inverse(ring, free.matrix)
    point = ring.times(spread, free.right)
    for part in conjuncts(problem.extent):
        if system := goal.attempt(system_of, goal, problem.x, lifted(goal, part)):
            matrix, right = (matrix_of(ring, side) for side in system)
            gain = ring.times(spread, matrix.T, general_inverse(ring, matrix @ spread @ matrix.T))
            point = ring.normal(point + gain @ (right - matrix @ point))
            spread = ring.normal(spread - gain @ matrix @ spread)
    # It is the one minimiser over a set that contains the range, so it need only lie in the range.
    goal.require(problem.allows(ring.alphabet.node(point)))
    goal.note("optima", "Lagrange's conditions suffice, since the cost is convex and the constraints are linear.")
    return point


def _as_set(goal: Goal, node: Node) -> Node:
    def solve() -> Node:
        problem = _problem(goal, node)
        ring, solved = ring_of(goal), _solve(problem)
        return make("builder", problem.x, problem.x, System(*map(ring.alphabet.node, solved)).holds_at(problem.x))

    return (goal.attempt(goal.remember, ("quadratic", node), solve) if node.op in OPTIMISERS else None) or node


def stationary_points(goal: Goal, p: Node) -> Node | None:
    solved = p.map(lambda side: _as_set(goal, side))
    return None if solved == p else solved


def quadratic_value(goal: Goal, node: Node) -> Node | None:
    if node.op == "call" or not node.args[0].shape:
        return None
    solved = _solve(_problem(goal, node))
    ring = ring_of(goal)
    point = solution(ring, *solved)
    if not ring.vanishes(solved.matrix @ point - solved.right):
        return None
    goal.note("optima", "{} is attained at {}.", node, ring.alphabet.node(point))
    return at(node, ring.alphabet.node(point))[0]


def attained_bound(goal: Goal, node: Node) -> Node | None:
    """Try the vectors of the hypotheses; then K^-1 a, where Cauchy-Schwarz is tight for forms x^T K x and a^T x."""
    if node.op == "call" or not node.args[0].shape:
        return None
    problem = Problem.of(goal, node)
    for vector in (x for x in ring_of(goal).ruled if (x.rows, x.columns) == problem.x.shape):
        if _is_least(problem, named := ring_of(goal).alphabet.node(vector)):
            goal.note("optima", "{} is attained at {}.", node, named)
            return at(node, named)[0]
    for direction, point in _aligned(problem):
        general = goal.assuming(ne(direction, zeros(*direction.shape)))
        if _is_least(replace(problem, goal=general), point):
            value = general.normal(at(node, point)[0])
            if goal.plainly(lt(0, inner(direction, direction))) or _is_flat(problem, node, direction, value):
                goal.note("optima", "{} is attained at {}.", node, point)
                return value
    return None


def _is_least(problem: Problem, point: Node) -> bool:
    bound = le(problem.cost_at(point), problem.cost)
    return problem.goal.holds(problem.allows(point)) and problem.inside.holds(bound)


def _is_flat(problem: Problem, node: Node, direction: Node, value: Node) -> bool:
    """Where there is no direction to follow, the body takes the value on the whole range, which has a member."""
    flat = replace(problem, goal=problem.goal.assuming(eq(direction, zeros(*direction.shape))))
    ones = Node("ones", shape=problem.x.shape)
    members = (ones, div(ones, make("norm", ones)))
    inhabited = any(flat.goal.holds(flat.allows(member)) for member in members)
    return inhabited and flat.inside.holds(eq(at(node, problem.x)[0], value))


def _aligned(problem: Problem) -> Iterator[tuple[Node, Node]]:
    goal, ring = problem.goal, ring_of(problem.goal)
    letter = ring.alphabet.letter(problem.x)
    sides = [side for p in conjuncts(problem.extent) if is_comparison(p) for side in p.args]
    values = [problem.inside.poly(problem.cost), *filter(None, (goal.attempt(goal.poly, side) for side in sides))]
    cycles = ring.alphabet.cycles
    words = [cycles[atom].word for value in values for atom in map(atom_of, value.node.walk()) if atom in cycles]
    ends = dict.fromkeys(word[:-1] for found in words for word in (found, flip(found)) if word.endswith(letter))
    size = problem.x.shape[0]
    radii = [r for side in sides if problem.x.symbol not in side.free for r in (side, call("sqrt", side))]
    forms = [ring.alphabet.matrix(word[1:], size) for word in ends if word.startswith(flip(letter))]
    rows = [ring.alphabet.matrix(word) for word in ends if word and flip(letter) not in word]
    for form in (form for form in forms if level(ring, form, 1) == Level.DEFINITE):
        for row in rows:
            point = ring.times(inverse(ring, form), row.T)
            node, length = ring.alphabet.node(point), call("sqrt", ring.trace(row @ point).node)
            for scale in dict.fromkeys([ONE, *(div(radius, length) for radius in radii)]):
                yield from ((ring.alphabet.node(row.T), mul(sign, scale, node)) for sign in (1, -1))


def extreme_eigenvalue(goal: Goal, p: Node) -> bool:
    """For forms a and b, with b definite, c is the greatest a / b just when c b - a is semidefinite and singular."""
    optimum, value = sorted(p.args, key=lambda side: side.op not in ("max", "min"))
    if optimum.op not in ("max", "min") or not optimum.args[0].shape or optimum.args[0].symbol.is_whole:
        return False
    x = goal.fresh(optimum.args[0], p)
    body, extent = at(optimum, x)
    if extent == ne(x, zeros(*x.shape)) and body.op == "div":
        above, below = body.args
    elif extent.op == "eq" and extent.args[1] == ONE:
        above, below = body, power(extent.args[0], 2 if extent.args[0].op == "norm" else 1)
    else:
        return False
    excess = mul(1 if optimum.op == "max" else -1, sub(mul(value, below), above))
    matrix = _matrix_of_form(goal, x, excess)
    goal.note("optima", "{} is semidefinite and singular, so the bound holds and is attained.", matrix)
    return goal.holds(
        both(make("pd", _matrix_of_form(goal, x, below)), make("psd", matrix), eq(make("det", matrix), 0))
    )


def _matrix_of_form(goal: Goal, x: Node, form: Node) -> Node:
    if x.shape[1] != ONE:
        raise NoProof("not a vector")
    matrix = mul(HALF, make("hessian", x, form, zeros(*x.shape)))
    goal.require(eq(form, product(transpose(x), matrix, x)))
    return matrix
