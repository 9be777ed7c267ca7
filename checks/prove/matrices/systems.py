"""Linear equations: kernels, column spaces, and whether there are solutions, or just one."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ...tree import ONE, TRUE, ZERO, Node, make, substitute
from ..kernel.build import add, both, conjuncts, div, eq, lt, ne, sub
from ..kernel.defined import require_defined
from ..kernel.factors import is_zero
from ..kernel.goal import Goal
from ..kernel.hypotheses import unfolded
from ..kernel.normal_form import Poly
from ..kernel.signs import gap
from .definite import solution
from .inequalities import quadratic, word_of
from .normal_form.letters import inner, product
from .normal_form.translate import difference, matrix_of, ring_of
from .normal_form.words import Matrix, flip


class System(NamedTuple):
    """The equations `matrix` x = `right`. If x is a row, the matrix is a number."""

    matrix: Node
    right: Node

    def holds_at(self, x: Node) -> Node:
        return eq(product(self.matrix, x), self.right)

    @property
    def solvable(self) -> Node:
        return self.holds_at(product(make("pinv", self.matrix), self.right))

    @property
    def determined(self) -> Node:
        return eq(make("rank", self.matrix), self.matrix.shape[1]) if self.matrix.shape else ne(self.matrix, 0)


def zeros(rows: Node, columns: Node = ONE) -> Node:
    return add() if rows == columns == ONE else Node("zeros", shape=(rows, columns))


def system_of(goal: Goal, x: Node, equation: Node) -> System | None:
    """An equation as a system in the vector x, of which the goal knows nothing."""
    if equation.op != "eq" or not x.shape or x.symbol.is_whole:
        return None
    ring = ring_of(goal)
    excess, letter = difference(ring, *equation.args), ring.alphabet.letter(x)
    if excess.columns != x.shape[1]:
        return None
    if excess.is_scalar:
        row = excess.terms.get("", Poly.number(0))
        words = [(word, row.linear(atom.node)) for atom in row.atoms if (word := word_of(ring, atom))]
        linear = [(word if word[-1] == letter else flip(word), line[0]) for word, line in words if line]
    else:
        linear = list(excess.terms.items())
    matrix = Matrix({word[:-1]: value for word, value in linear if word.endswith(letter)}, excess.rows, x.shape[0])
    right = ring.normal(matrix @ ring.alphabet.matrix(letter) - excess)
    system = System(ring.alphabet.node(matrix), ring.alphabet.node(right))
    return None if x.symbol in system.matrix.free | system.right.free else system


def affine(goal: Goal, space: Node) -> System | None:
    """The set as that of the solutions of a system."""
    match space.op, space.args:
        case "kernel", (matrix,):
            return System(matrix, zeros(matrix.shape[0]))
        case "shift", (point, rest) if system := affine(goal, rest):
            return System(system.matrix, add(system.right, product(system.matrix, point)))
        case "builder", (x, member, _) if x == member:
            x, _, condition = goal.bind(space).args
            return system_of(goal, x, condition)
    return None


def membership(goal: Goal, p: Node) -> Node | None:
    x, space = p.args
    match space.op, space.args:
        case "kernel", (matrix,):
            return System(matrix, zeros(matrix.shape[0])).holds_at(x)
        case "span", (matrix,):
            return System(matrix, x).solvable
        case "shift", (point, rest):
            return make("member", sub(x, point), rest)
    return None


def single_solution(goal: Goal, p: Node) -> Node | None:
    for space, other in (p.args, p.args[::-1]):
        if other.op == "set" and len(other.args) == 1 and (system := affine(goal, space)):
            return both(system.determined, system.holds_at(other.args[0]))
    return None


def for_all_vectors(goal: Goal, p: Node) -> Iterator[Node]:
    """An equivalent proposition about matrices, for a linear equation or the sign of a quadratic form."""
    x, body, extent = goal.bind(p).args
    if not x.shape or x.symbol.is_whole or x.shape[1] != ONE:
        return
    if body.op == "implies":
        extent, body = both(extent, body.args[0]), body.args[1]
    conditions, ring = list(_plain(goal, extent)), ring_of(goal)
    if body.op in ("le", "lt") and conditions == [ne(x, zeros(x.shape[0]))] * (body.op == "lt"):
        value, letter = gap(goal, body), ring.alphabet.letter(x)
        form, column = quadratic(ring, value, letter), ring.alphabet.matrix(letter)
        if form and is_zero(value - ring.trace(column.T @ form.middle @ column)):
            yield make("pd" if body.op == "lt" else "psd", ring.alphabet.node(form.middle))
    elif len(conditions) < 2 and (claimed := system_of(goal, x, body)):
        reach = unit = Node("identity", shape=(x.shape[0], x.shape[0]))
        for given in (system_of(goal, x, condition) for condition in conditions):
            if not given or given.right != zeros(given.matrix.shape[0]):
                return
            reach = sub(unit, product(make("pinv", given.matrix), given.matrix))  # its columns span the kernel
        rows = claimed.matrix.shape[0]
        yield both(eq(product(claimed.matrix, reach), zeros(rows, x.shape[0])), eq(claimed.right, zeros(rows)))


def by_matrices(goal: Goal, p: Node) -> bool:
    return any(map(goal.holds, for_all_vectors(goal, p)))


def _posed(goal: Goal, p: Node) -> tuple[Node, list[Node]]:
    x, body, extent = goal.bind(p).args
    return x, list(_plain(goal, both(body, extent)))


def _plain(goal: Goal, condition: Node) -> Iterator[Node]:
    """Its parts, with memberships unfolded, and without those that only say that a letter is defined."""
    for part in conjuncts(condition):
        if part.op == "member" and (plainer := unfolded(goal, part)):
            yield from _plain(goal, *plainer)
        elif part.op != "eq" or part.args[0] != part.args[1] or part.args[0].op != "var":
            yield part


def _is_witness(goal: Goal, p: Node, value: Node) -> bool:
    x, conditions = _posed(goal, p)
    return not goal.captures(p, value) and goal.holds(substitute(both(*conditions), {x.symbol: value}))


def solvability(goal: Goal, p: Node) -> Node | None:
    if not p.args[0].shape:
        return None
    x, conditions = _posed(goal, p)
    equations = [part for part in conditions if part not in (ne(x, zeros(*x.shape)), ne(zeros(*x.shape), x))]
    if len(equations) != 1 or not (system := system_of(goal, x, equations[0])):
        return None
    if not system.matrix.shape:
        return TRUE if len(conditions) == 1 and goal.plainly(system.determined) else None
    if len(conditions) > 1:
        homogeneous = p.op == "exists" and system.right == zeros(system.matrix.shape[0], x.shape[1])
        return lt(*system.determined.args) if homogeneous else None
    return both(system.determined, system.solvable) if p.op == "unique" else system.solvable


def by_projecting(goal: Goal, p: Node) -> bool:
    """If t a = b has a solution in a scalar t, it is a^T b / a^T a."""
    t, conditions = _posed(goal, p)
    for equation in (part for part in conditions if part.op == "eq" and part.args[0].shape and not t.shape):
        start, end = (substitute(sub(*equation.args), {t.symbol: value}) for value in (ZERO, ONE))
        step = sub(start, end)
        witness = div(inner(step, start), inner(step, step))
        require_defined(goal, p)
        goal.note("matrices", "Take {}.", eq(t, goal.normal(witness)))
        return not t.symbol.is_whole and _is_witness(goal, p, witness)
    return False


def by_solving(goal: Goal, p: Node) -> bool:
    if not p.args[0].shape:
        return False
    require_defined(goal, p)
    if any(map(goal.holds, unfolded(goal, p))):
        goal.note("matrices", "$Ax = b$ can be solved just when $x = A^+ b$ solves it.")
        return True
    ring = ring_of(goal)
    x, conditions = _posed(goal, p)
    for system in filter(None, (goal.attempt(system_of, goal, x, part) for part in conditions)):
        witness = ring.alphabet.node(solution(ring, *(matrix_of(ring, side) for side in system)))
        if _is_witness(goal, p, witness):
            goal.note("matrices", "Take {}.", eq(x, witness))
            return True
    return False
