"""Ranks, kernels, column spaces and the solutions of linear equations."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ...tree import ONE, Node, make, substitute
from ..algebra import reciprocal
from ..build import add, both, conjuncts, eq, implies, le, lt, ne, sub, whole
from ..defined import require_defined
from ..goal import Goal
from ..hypotheses import unfolded
from ..poly import Poly
from ..rules import facts, method, rule, unfold
from .alphabet import inner, product
from .definite import Level, level, solution
from .inequalities import word_of
from .inverses import is_injective, is_lesser_transposed, sandwiches, splittings
from .ring import Ring
from .scalars import COST, annihilated
from .translate import difference, matrix_of, ring_of
from .words import Matrix, flip


@rule("rank", cost=COST)
def _rank(goal: Goal, node: Node) -> Poly:
    ring = ring_of(goal)
    value = rank(ring, matrix_of(ring, node.args[0]))
    goal.note("matrices", r"Invertible factors keep the rank, and $B^T B$ has the kernel of $B$.")
    return value


def rank(ring: Ring, matrix: Matrix) -> Poly:
    matrix = ring.normal(matrix)
    if not matrix.terms:
        return Poly.number(0)
    sides = (matrix, ring.normal(matrix.T))
    for side in sides:
        if is_injective(ring, side) or level(ring, side, 1) == Level.DEFINITE:
            return ring.goal.poly(side.columns)
    if matrix.is_square and (scale := ring.ratio(ring.times(matrix, matrix), matrix)) and ring.nonzero(scale):
        return ring.trace(matrix) * reciprocal(scale)  # the eigenvalues of an idempotent are 0 and 1
    if simpler := next(_of_equal_rank(ring, *sides), None):
        return rank(ring, simpler)
    return ring.goal.atom(make("rank", ring.alphabet.node(matrix)))


def _of_equal_rank(ring: Ring, matrix: Matrix, transposed: Matrix) -> Iterator[Matrix]:
    lead = matrix.terms[matrix.words[0]]
    if lead != 1 and ring.nonzero(lead):
        yield matrix * reciprocal(lead)
    yield from (side for middle, side in sandwiches(ring, matrix) if level(ring, middle, 1) == Level.DEFINITE)
    for side in (matrix, transposed):
        yield from (rest for start, rest in splittings(ring, side) if is_injective(ring, start))
    if len(matrix.terms) == 1 and len(word := matrix.words[0]) == 1 and ring.alphabet.base(word).op == "pinv":
        yield matrix_of(ring, ring.alphabet.base(word).args[0])
    if is_lesser_transposed(ring, matrix):
        yield transposed


@facts("rank")
def _of_rank(goal: Goal, atom: Node) -> Iterator[Node]:
    ring = ring_of(goal)
    matrix = matrix_of(ring, atom.args[0])
    yield from (whole(atom), le(0, atom), le(atom, matrix.rows), le(atom, matrix.columns))
    if ONE in (matrix.rows, matrix.columns):
        yield make("iff", lt(0, atom), lt(0, inner(atom.args[0], atom.args[0])))
    if len(matrix.terms) > 1:
        parts = [rank(ring, matrix.like([term])).node for term in matrix.terms.items()]
        yield le(atom, add(*parts))
        yield from (le(add(part, part), add(atom, *parts)) for part in parts)
    for side in (matrix, ring.normal(matrix.T))[: len(matrix.terms)]:
        for start, rest in splittings(ring, side):
            if list(rest.terms) != [""]:
                a, b = rank(ring, start).node, rank(ring, rest).node
                yield from (le(atom, a), le(atom, b), le(add(a, b), add(atom, rest.rows)))  # the last is Sylvester's
    yield from (implies(lt(0, length), lt(atom, matrix.columns)) for length in annihilated(ring, matrix))
    if ring.alphabet.find(pinv := make("pinv", atom.args[0])):
        yield eq(atom, make("trace", product(pinv, atom.args[0])))


class System(NamedTuple):
    """The equations `matrix` x = `right`."""

    matrix: Node
    right: Node

    def holds_at(self, x: Node) -> Node:
        return eq(product(self.matrix, x), self.right)

    @property
    def solvable(self) -> Node:
        return self.holds_at(product(make("pinv", self.matrix), self.right))

    @property
    def determined(self) -> Node:
        return eq(make("rank", self.matrix), self.matrix.shape[1])


def zeros(rows: Node, columns: Node = ONE) -> Node:
    return add() if rows == columns == ONE else Node("zeros", shape=(rows, columns))


def system_of(goal: Goal, x: Node, equation: Node) -> System | None:
    """An equation as a system in the vector x, of which the goal knows nothing."""
    if equation.op != "eq" or not x.shape or x.symbol.integer:
        return None
    ring = ring_of(goal)
    gap, letter = difference(ring, *equation.args), ring.alphabet.letter(x)
    if gap.columns != x.shape[1]:
        return None
    if gap.is_scalar:
        row = gap.terms.get("", Poly.number(0))
        words = [(word, row.linear(atom.node)) for atom in row.atoms if (word := word_of(ring, atom))]
        linear = [(word if word[-1] == letter else flip(word), line[0]) for word, line in words if line]
    else:
        linear = list(gap.terms.items())
    matrix = Matrix({word[:-1]: value for word, value in linear if word.endswith(letter)}, gap.rows, x.shape[0])
    right = ring.normal(matrix @ ring.alphabet.matrix(letter) - gap)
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


@unfold("member")
def _membership(goal: Goal, p: Node) -> Node | None:
    x, space = p.args
    match space.op, space.args:
        case "kernel", (matrix,):
            return System(matrix, zeros(matrix.shape[0])).holds_at(x)
        case "span", (matrix,):
            return System(matrix, x).solvable
        case "shift", (point, rest):
            return make("member", sub(x, point), rest)
    return None


@unfold("same", cost=40)
def _single_solution(goal: Goal, p: Node) -> Node | None:
    for space, other in (p.args, p.args[::-1]):
        if other.op == "set" and len(other.args) == 1 and (system := affine(goal, space)):
            return both(system.determined, system.holds_at(other.args[0]))
    return None


def _posed(goal: Goal, p: Node) -> tuple[Node, list[Node]]:
    x, body, extent = goal.bind(p).args
    conditions = conjuncts(both(body, extent))
    plainer = (unfolded(goal, part) if part.op == "member" else [] for part in conditions)
    return x, [part for old, new in zip(conditions, plainer) for part in conjuncts(both(*new or [old]))]


@unfold("unique", "exists", cost=40)
def _solvability(goal: Goal, p: Node) -> Node | None:
    if not p.args[0].shape:
        return None
    x, conditions = _posed(goal, p)
    equations = [part for part in conditions if part not in (ne(x, zeros(*x.shape)), ne(zeros(*x.shape), x))]
    if len(equations) != 1 or not (system := system_of(goal, x, equations[0])):
        return None
    if len(conditions) > 1:
        homogeneous = p.op == "exists" and system.right == zeros(system.matrix.shape[0], x.shape[1])
        return lt(*system.determined.args) if homogeneous else None
    return both(system.determined, system.solvable) if p.op == "unique" else system.solvable


@method("exists", cost=56)
def _by_solving(goal: Goal, p: Node) -> bool:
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
        if goal.holds(substitute(both(*conditions), {x.symbol: witness})):
            goal.note("matrices", "Take {}.", eq(x, witness))
            return True
    return False
