"""Linear equations: kernels, column spaces, and whether there are solutions, or just one."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations
from typing import NamedTuple

from ...tree import ONE, TRUE, ZERO, Node, make, substitute
from ..kernel.build import add, both, conjuncts, div, eq, lt, ne, sub
from ..kernel.defined import require_defined
from ..kernel.factors import is_zero
from ..kernel.goal import Goal
from ..kernel.hypotheses import unfolded
from ..kernel.normal_form import Poly
from ..kernel.signs import gap
from .definite import trial_solution
from .normal_form.ring import Ring
from .normal_form.translate import difference, matrix_of, ring_of
from .normal_form.words import Matrix, Terms, flip
from .quadratics import quadratic_in, word_of
from .trees import identity_matrix, inner, is_about_matrices, product, squared_length, zeros


class System(NamedTuple):
    """The equations `matrix` x = `right`. If x is a row, the matrix is a number."""

    matrix: Node
    right: Node

    @staticmethod
    def of_kernel(matrix: Node) -> System:
        rows, _ = matrix.shape
        return System(matrix, zeros(rows))

    def holds_at(self, x: Node) -> Node:
        return eq(product(self.matrix, x), self.right)

    @property
    def is_homogeneous(self) -> bool:
        return self.right.op == "zeros" or self.right == ZERO

    @property
    def solvable(self) -> Node:
        """That there is a solution."""
        return self.holds_at(product(make("pinv", self.matrix), self.right))

    @property
    def determined(self) -> Node:
        """That there is at most one solution."""
        if not self.matrix.shape:
            return ne(self.matrix, 0)
        _, unknowns = self.matrix.shape
        return eq(make("rank", self.matrix), unknowns)

    @property
    def underdetermined(self) -> Node:
        """That the matrix has a kernel other than 0."""
        _, unknowns = self.matrix.shape
        return lt(make("rank", self.matrix), unknowns)

    @property
    def onto_kernel(self) -> Node:
        """The orthogonal projection onto the kernel of the matrix."""
        _, unknowns = self.matrix.shape
        return sub(identity_matrix(unknowns), product(make("pinv", self.matrix), self.matrix))


def system_of(goal: Goal, x: Node, equation: Node) -> System | None:
    """An equation as a system in the vector or matrix x, of which the goal knows nothing."""
    if equation.op != "eq" or not x.shape or x.symbol.is_whole:
        return None
    ring = ring_of(goal)
    excess = difference(ring, *equation.args)
    letter = ring.alphabet.letter(x)
    unknown = ring.alphabet.matrix(letter)
    if excess.columns != unknown.columns:
        return None
    terms = _as_words(ring, excess.shift, letter) if excess.is_scalar else excess.terms
    coefficients = {word[:-1]: value for word, value in terms.items() if word.endswith(letter)}
    matrix = Matrix(coefficients, excess.rows, unknown.rows)
    right = ring.normal(matrix @ unknown - excess)
    system = System(ring.alphabet.node(matrix), ring.alphabet.node(right))
    is_linear = x.symbol not in system.matrix.free | system.right.free
    return system if is_linear else None


def _as_words(ring: Ring, value: Poly, letter: str) -> Terms:
    """The inner products in which a scalar is linear, turned so as to end in the letter, with their coefficients."""
    terms = {}
    for atom in value.atoms:
        word = word_of(ring, atom)
        if word and (line := value.linear(atom.node)):
            slope, _ = line
            terms[word if word.endswith(letter) else flip(word)] = slope
    return terms


def _as_system(goal: Goal, space: Node) -> System | None:
    """The system of which the set holds the solutions."""
    match space.op, space.args:
        case "kernel", (matrix,):
            return System.of_kernel(matrix)
        case "shift", (point, rest) if system := _as_system(goal, rest):
            return System(system.matrix, add(system.right, product(system.matrix, point)))
        case "builder", (x, member, _) if x == member:
            x, _, condition = goal.bind(space).args
            return system_of(goal, x, condition)
    return None


def membership(goal: Goal, claim: Node) -> Node | None:
    """Membership of a kernel or a column space, as an equation."""
    x, space = claim.args
    match space.op, space.args:
        case "kernel", (matrix,):
            return System.of_kernel(matrix).holds_at(x)
        case "span", (matrix,):
            return System(matrix, x).solvable
        case "shift", (point, rest):
            return make("member", sub(x, point), rest)
    return None


def single_solution(goal: Goal, claim: Node) -> Node | None:
    """That a set of solutions is one point: there is at most one, and the point is one."""
    for space, other in permutations(claim.args):
        match other.op, other.args:
            case "set", (point,) if system := _as_system(goal, space):
                return both(system.determined, system.holds_at(point))
    return None


def for_all_vectors(goal: Goal, claim: Node) -> Iterator[Node]:
    """An equivalent proposition about matrices, for a linear equation or the sign of a quadratic form."""
    x, body, extent = goal.bind(claim).args
    is_real_vector = x.shape[1:] == (ONE,) and not x.symbol.is_whole
    if not is_real_vector:
        return
    if body.op == "implies":
        condition, body = body.args
        extent = both(extent, condition)
    conditions = list(_plain_conditions(goal, extent))
    if body.op == "le" and not conditions:
        equivalent = _as_definiteness(goal, x, body, "psd")
    elif body.op == "lt" and conditions == [ne(x, zeros(*x.shape))]:
        equivalent = _as_definiteness(goal, x, body, "pd")
    else:
        equivalent = _as_matrix_equations(goal, x, body, conditions)
    if equivalent:
        yield equivalent


def _as_definiteness(goal: Goal, x: Node, inequality: Node, op: str) -> Node | None:
    """That K is definite or semidefinite, if the sides differ by x^T K x."""
    ring = ring_of(goal)
    value = gap(goal, inequality)
    letter = ring.alphabet.letter(x)
    form = quadratic_in(ring, value, letter)
    vector = ring.alphabet.matrix(letter)
    if form and is_zero(value - ring.trace(vector.T @ form.middle @ vector)):
        return make(op, ring.alphabet.node(form.middle))
    return None


def _as_matrix_equations(goal: Goal, x: Node, equation: Node, conditions: list[Node]) -> Node | None:
    """A x = b holds on a subspace just when b is 0 and A annuls the projection onto that subspace."""
    claimed = system_of(goal, x, equation) if len(conditions) < 2 else None
    if not claimed:
        return None
    rows, unknowns = claimed.matrix.shape
    projection = identity_matrix(unknowns)
    if conditions:
        given = system_of(goal, x, *conditions)
        if not given or not given.is_homogeneous:
            return None
        projection = given.onto_kernel
    annuls = eq(product(claimed.matrix, projection), zeros(rows, unknowns))
    return both(annuls, eq(claimed.right, zeros(rows)))


def by_matrices(goal: Goal, claim: Node) -> bool:
    return any(map(goal.holds, for_all_vectors(goal, claim)))


def _unknown_and_conditions(goal: Goal, claim: Node) -> tuple[Node, list[Node]]:
    """What a claim of existence asks for, and of it."""
    x, body, extent = goal.bind(claim).args
    return x, list(_plain_conditions(goal, both(body, extent)))


def _plain_conditions(goal: Goal, condition: Node) -> Iterator[Node]:
    """Its parts, with memberships unfolded, and without those that only say that a variable is defined."""
    for part in conjuncts(condition):
        match part.op, part.args:
            case "member", _ if plainer := unfolded(goal, part):
                yield from _plain_conditions(goal, *plainer)
            case "eq", (left, right) if left == right and left.op == "var":
                continue
            case _:
                yield part


def _is_witness(goal: Goal, claim: Node, value: Node) -> bool:
    x, conditions = _unknown_and_conditions(goal, claim)
    return not goal.captures(claim, value) and goal.holds(substitute(both(*conditions), {x.symbol: value}))


def _seeks_matrix(claim: Node) -> bool:
    x, _, _ = claim.args
    return bool(x.shape)


def solvability(goal: Goal, claim: Node) -> Node | None:
    """That a system has a solution, just one, or one other than 0, as a proposition about its matrix."""
    if not _seeks_matrix(claim):
        return None
    x, conditions = _unknown_and_conditions(goal, claim)
    zero = zeros(*x.shape)
    equations = [part for part in conditions if part not in (ne(x, zero), ne(zero, x))]
    excludes_zero = len(equations) < len(conditions)
    system = system_of(goal, x, *equations) if len(equations) == 1 else None
    if not system:
        return None
    if not system.matrix.shape:
        return TRUE if not excludes_zero and goal.plainly(system.determined) else None
    if excludes_zero:
        return system.underdetermined if claim.op == "exists" and system.is_homogeneous else None
    if claim.op == "unique":
        return both(system.determined, system.solvable)
    return system.solvable


def by_projecting(goal: Goal, claim: Node) -> bool:
    """If t a = b has a solution in a scalar t, it is a^T b / a^T a."""
    t, conditions = _unknown_and_conditions(goal, claim)
    equations = [part for part in conditions if part.op == "eq" and is_about_matrices(part)]
    if t.shape or t.symbol.is_whole or not equations:
        return False
    excess = sub(*equations[0].args)
    target = substitute(excess, {t.symbol: ZERO})
    direction = sub(target, substitute(excess, {t.symbol: ONE}))
    witness = div(inner(direction, target), squared_length(direction))
    require_defined(goal, claim)
    goal.note("matrices", "Take {}.", eq(t, goal.normal(witness)))
    return _is_witness(goal, claim, witness)


def by_solving(goal: Goal, claim: Node) -> bool:
    """Prove that a vector or matrix exists, by solving one of the linear equations that it must meet."""
    if not _seeks_matrix(claim):
        return False
    require_defined(goal, claim)
    if any(map(goal.holds, unfolded(goal, claim))):
        goal.note("matrices", "$Ax = b$ can be solved just when $x = A^+ b$ solves it.")
        return True
    ring = ring_of(goal)
    x, conditions = _unknown_and_conditions(goal, claim)
    for condition in conditions:
        system = goal.attempt(system_of, goal, x, condition)
        if not system:
            continue
        solution = trial_solution(ring, matrix_of(ring, system.matrix), matrix_of(ring, system.right))
        witness = ring.alphabet.node(solution)
        if _is_witness(goal, claim, witness):
            goal.note("matrices", "Take {}.", eq(x, witness))
            return True
    return False
