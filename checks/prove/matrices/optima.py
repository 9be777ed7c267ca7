"""Optima over a vector or a matrix: quadratic costs, free or under linear equations, and ratios of quadratic forms."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import permutations
from typing import NamedTuple

from ...tree import ONE, TRUE, Node, call, make
from ..kernel.build import HALF, at, both, conjuncts, div, eq, le, lt, mul, ne, power, sub
from ..kernel.goal import Goal
from ..kernel.normal_form import Poly, atom_of
from ..kernel.rules import NoProof
from ..kernel.signs import is_comparison
from ..optima.problem import Problem
from .definite import definiteness, general_inverse, trial_solution
from .normal_form.inverses import inverse
from .normal_form.ring import DEFINITE, Ring
from .normal_form.translate import matrix_of, ring_of, sums_as_products
from .normal_form.words import Matrix, flip, identity
from .quadratics import Quadratic, quadratic_in
from .systems import System, system_of
from .trees import product, squared_length, transpose, zeros


class Minimisers(NamedTuple):
    """The solutions of `matrix` x = `right`."""

    matrix: Matrix
    right: Matrix


def _only(point: Matrix) -> Minimisers:
    return Minimisers(identity(point.rows), point)


def _is_over_matrices(node: Node, *ops: str) -> bool:
    """Whether the node is one of these binders, and its variable is a vector or a matrix."""
    if node.op not in ops:
        return False
    x, _, _ = node.args
    return bool(x.shape)


def _body_at(optimum: Node, point: Node) -> Node:
    body, _ = at(optimum, point)
    return body


def _minimisers(problem: Problem) -> Minimisers:
    """For a convex quadratic cost. The goal knows nothing of x, so the cost is read as a function of all x."""
    if problem.x.symbol.is_whole:
        raise NoProof("a stationary point need not be whole")
    goal = problem.goal
    ring = ring_of(goal)
    cost = goal.poly(sums_as_products(goal, problem.cost))
    letter = ring.alphabet.letter(problem.x)
    form = quadratic_in(ring, cost, letter)
    if not form and problem.extent == TRUE and (in_transpose := quadratic_in(ring, cost, flip(letter))):
        return _only(_unique_minimiser(ring, in_transpose).T)
    if not form or not definiteness(ring, form.middle):
        raise NoProof("the cost is not a convex quadratic")
    goal.note("optima", "The cost is quadratic, with the semidefinite matrix {}.", ring.alphabet.node(form.middle))
    if problem.extent == TRUE:
        return Minimisers(form.middle, -form.cross)
    return _only(_constrained_minimiser(ring, problem, form))


def _unique_minimiser(ring: Ring, form: Quadratic) -> Matrix:
    if definiteness(ring, form.middle) < DEFINITE:
        raise NoProof("the cost is not strictly convex")
    return ring.times(inverse(ring, form.middle), -form.cross)


def _constrained_minimiser(ring: Ring, problem: Problem, form: Quadratic) -> Matrix:
    """Each equation in turn moves the minimiser to the nearest point that meets it, in the cost's own metric.

    These are the steps of a Kalman filter with exact measurements.
    """
    goal = problem.goal
    point = _unique_minimiser(ring, form)
    covariance = inverse(ring, form.middle)
    for condition in conjuncts(problem.extent):
        system = goal.attempt(system_of, goal, problem.x, sums_as_products(goal, condition))
        if not system:
            continue
        matrix = matrix_of(ring, system.matrix)
        right = matrix_of(ring, system.right)
        gain = ring.times(covariance, matrix.T, general_inverse(ring, matrix @ covariance @ matrix.T))
        point = ring.normal(point + gain @ (right - matrix @ point))
        covariance = ring.normal(covariance - gain @ matrix @ covariance)
    # It is the one minimiser over a set that contains the range, so it need only lie in the range.
    goal.require(problem.allows(ring.alphabet.node(point)))
    goal.note("optima", "Lagrange's conditions suffice, since the cost is convex and the constraints are linear.")
    return point


def stationary_points(goal: Goal, claim: Node) -> Node | None:
    """The claim about sets, with each arg min or arg max of a quadratic written as the solutions of a system."""
    solved = claim.map(lambda side: _as_solution_set(goal, side))
    return None if solved == claim else solved


def _as_solution_set(goal: Goal, node: Node) -> Node:
    if not _is_over_matrices(node, "argmax", "argmin"):
        return node

    def solve() -> Node:
        problem = Problem.of(goal, node).stripped()
        system = System(*map(ring_of(goal).alphabet.node, _minimisers(problem)))
        return make("builder", problem.x, problem.x, system.holds_at(problem.x))

    return goal.attempt(goal.remember, ("quadratic", node), solve) or node


def quadratic_value(goal: Goal, node: Node) -> Node | None:
    """The optimum of a quadratic, as its value at one stationary point."""
    if not _is_over_matrices(node, "max", "min"):
        return None
    matrix, right = _minimisers(Problem.of(goal, node).stripped())
    ring = ring_of(goal)
    solution = trial_solution(ring, matrix, right)
    if not ring.vanishes(matrix @ solution - right):
        return None
    point = ring.alphabet.node(solution)
    goal.note("optima", "{} is attained at {}.", node, point)
    return _body_at(node, point)


def attained_bound(goal: Goal, node: Node) -> Node | None:
    """The optimum as the value at a guessed point: a vector of the hypotheses, or one that meets Cauchy-Schwarz."""
    if not _is_over_matrices(node, "max", "min"):
        return None
    problem = Problem.of(goal, node)
    ring = ring_of(goal)
    for variable in ring.constrained_variables:
        point = ring.alphabet.node(variable)
        if point.shape == problem.x.shape and _is_minimiser(problem, point):
            goal.note("optima", "{} is attained at {}.", node, point)
            return _body_at(node, point)
    for direction, point in _aligned_points(problem):
        generic = goal.assuming(ne(direction, zeros(*direction.shape)))
        if not _is_minimiser(replace(problem, goal=generic), point):
            continue
        value = generic.normal(_body_at(node, point))
        if goal.plainly(lt(0, squared_length(direction))) or _is_constant_without(direction, problem, node, value):
            goal.note("optima", "{} is attained at {}.", node, point)
            return value
    return None


def _is_minimiser(problem: Problem, point: Node) -> bool:
    is_least = le(problem.cost_at(point), problem.cost)
    return problem.goal.holds(problem.allows(point)) and problem.inside.holds(is_least)


def _is_constant_without(direction: Node, problem: Problem, optimum: Node, value: Node) -> bool:
    """Whether, where the direction is zero, the range has a member and the body takes the value all over it."""
    degenerate = replace(problem, goal=problem.goal.assuming(eq(direction, zeros(*direction.shape))))
    ones = Node("ones", shape=problem.x.shape)
    guesses = (ones, div(ones, make("norm", ones)))
    has_member = any(degenerate.goal.holds(degenerate.allows(guess)) for guess in guesses)
    return has_member and degenerate.inside.holds(eq(_body_at(optimum, problem.x), value))


def _aligned_points(problem: Problem) -> Iterator[tuple[Node, Node]]:
    """For the forms a^T x and x^T K x of the problem: a, and the multiples of K^-1 a that may lie on the boundary."""
    ring = ring_of(problem.goal)
    alphabet = ring.alphabet
    letter = alphabet.letter(problem.x)
    size = alphabet.rows(letter)
    sides = [side for part in conjuncts(problem.extent) if is_comparison(part) for side in part.args]
    words = _words_before(ring, letter, _normal_forms(problem, sides))
    forms = [alphabet.matrix(word[1:], size) for word in words if word.startswith(flip(letter))]
    rows = [alphabet.matrix(word) for word in words if word and flip(letter) not in word]
    bounds = [side for side in sides if problem.x.symbol not in side.free]
    radii = [radius for bound in bounds for radius in (bound, call("sqrt", bound))]
    for form in forms:
        if definiteness(ring, form, depth=1) < DEFINITE:
            continue
        for row in rows:
            point = ring.times(inverse(ring, form), row.T)
            length = call("sqrt", ring.trace(row @ point).node)
            scales = dict.fromkeys([ONE, *(div(radius, length) for radius in radii)])
            for scale in scales:
                for sign in (1, -1):
                    yield alphabet.node(row.T), mul(sign, scale, alphabet.node(point))


def _normal_forms(problem: Problem, sides: list[Node]) -> list[Poly]:
    """Those of the cost, and of the sides that are defined outside the range too."""
    goal = problem.goal
    cost = problem.inside.poly(problem.cost)
    return [cost, *filter(None, (goal.attempt(goal.poly, side) for side in sides))]


def _words_before(ring: Ring, letter: str, values: list[Poly]) -> list[str]:
    """The words w for which the trace of w times the letter occurs in the values."""
    traces = ring.alphabet.traces
    atoms = (atom_of(part) for value in values for part in value.node.walk())
    words = [traces[atom].word for atom in atoms if atom in traces]
    variants = (variant for word in words for variant in (word, flip(word)))
    return list(dict.fromkeys(word[:-1] for word in variants if word.endswith(letter)))


def extreme_eigenvalue(goal: Goal, equation: Node) -> bool:
    """For forms a and b, with b definite, c is the greatest a / b just when c b - a is semidefinite and singular."""
    for optimum, value in permutations(equation.args):
        if _is_over_matrices(optimum, "max", "min"):
            return _is_rayleigh_bound(goal, optimum, value)
    return False


def _is_rayleigh_bound(goal: Goal, optimum: Node, value: Node) -> bool:
    bound_variable, _, _ = optimum.args
    x = goal.fresh(bound_variable, optimum, value)
    if x.symbol.is_whole:
        return False
    quotient = _as_quotient(x, *at(optimum, x))
    if not quotient:
        return False
    numerator, denominator = quotient
    sign = 1 if optimum.op == "max" else -1
    excess = _matrix_of_form(goal, x, mul(sign, sub(mul(value, denominator), numerator)))
    goal.note("optima", "{} is semidefinite and singular, so the bound holds and is attained.", excess)
    metric = _matrix_of_form(goal, x, denominator)
    return goal.holds(both(make("pd", metric), make("psd", excess), eq(make("det", excess), 0)))


def _as_quotient(x: Node, body: Node, extent: Node) -> tuple[Node, ...] | None:
    """The numerator and denominator of a quotient over all x but 0, or a body and the form that is fixed at 1."""
    if body.op == "div" and extent == ne(x, zeros(*x.shape)):
        return body.args
    match extent.op, extent.args:
        case "eq", (fixed, level) if level == ONE:
            return body, power(fixed, 2) if fixed.op == "norm" else fixed
    return None


def _matrix_of_form(goal: Goal, x: Node, form: Node) -> Node:
    """The symmetric K for which the form is x^T K x; NoProof if there is none."""
    _, columns = x.shape
    if columns != ONE:
        raise NoProof("not a vector")
    matrix = mul(HALF, make("hessian", x, form, zeros(*x.shape)))
    goal.require(eq(form, product(transpose(x), matrix, x)))
    return matrix
