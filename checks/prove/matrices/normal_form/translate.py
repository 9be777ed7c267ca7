"""From trees to normal forms, which shows them defined; and from hypotheses to what is known of the letters."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import product

from ....tree import BINDERS, ONE, ZERO, Node, make, num
from ...algebra.arithmetic import one_over
from ...kernel.build import AVERAGES, at, between, eq, le, lt, ne, whole
from ...kernel.defined import require_defined
from ...kernel.goal import Goal
from ...kernel.normal_form import Poly
from ...kernel.rules import NoProof
from ...kernel.signs import gap, is_comparison
from ..definite import Level, general_inverse, level
from ..determinants import is_invertible
from ..diagonals import Summation
from .inverses import inverse, known_inverse, sandwiches, splittings
from .ring import INDEX, Ring
from .words import Matrix, constant, identity, total

# Inside these, a letter does not mean what the hypotheses say of it, or a term need not be defined.
SEALED = frozenset({*BINDERS, *AVERAGES, "cases", "implies"})


def ring_of(goal: Goal) -> Ring:
    def build() -> Ring:
        if not goal.parent or not goal.latest:
            return Ring(goal)
        draft = ring_of(goal.parent)
        if goal.latest.op in _LESSONS and has_matrices(goal.latest):
            draft = Ring(goal.parent, draft)
            goal.attempt(_LESSONS[goal.latest.op], draft, goal.latest)
        return Ring(goal, draft)

    return goal.remember("ring", build)


def has_matrices(node: Node) -> bool:
    """Whether a matrix occurs other than as a family of which an entry is taken."""
    if node.op == "entry" and node.args[0].op == "var":
        return False
    return bool(node.shape) or any(map(has_matrices, node.args))


def bears(hypothesis: Node, p: Node) -> bool:
    return any(not symbol.is_whole for symbol in hypothesis.free & p.free)


def concerns_matrices(goal: Goal, p: Node) -> bool:
    """Whether it is a comparison in which matrices occur, or letters of which a hypothesis on matrices speaks."""
    return is_comparison(p) and (has_matrices(p) or any(bears(h, p) and has_matrices(h) for h in goal.hypotheses))


def matrix_of(ring: Ring, node: Node) -> Matrix:
    if not node.shape:
        return constant(ring.goal.poly(node))
    return ring.normal(ring.remember(node, lambda: _TERMS.get(node.op, _lowered)(ring, node)))


def difference(ring: Ring, a: Node, b: Node) -> Matrix:
    # New letters on the side met last are eliminated: best one that stands alone, worst one whose factor may be 0.
    sides = {
        side: matrix_of(ring, side) for side in sorted((a, b), key=lambda side: (side.op == "var") - (side.op == "mul"))
    }
    return ring.normal(sides[a] - sides[b])


def entry_of(ring: Ring, matrix: Node, *indices: Node) -> Poly:
    if len(indices) == 1 and matrix.shape[1] != ONE:
        raise NoProof("a matrix needs two indices")
    for index, size in zip(indices, matrix.shape):
        ring.goal.require(whole(index), between(ONE, index, size))
    whole_matrix = matrix_of(ring, matrix)
    row, column = map(ring.unit, (*indices, ONE), matrix.shape)
    return ring.trace(row.T @ whole_matrix @ column)


def lifted(goal: Goal, node: Node) -> Node:
    """The tree with its sums over the entries of vectors and matrices written as products."""
    if node.op == "sum" and not node.shape and any(node.args[3] in part.shape for part in node.walk()):
        ring = ring_of(goal)
        return goal.attempt(lambda: ring.trace(_sum(ring, node)).node) or node
    return node if node.op in SEALED else node.map(lambda arg: lifted(goal, arg))


def _lowered(ring: Ring, node: Node) -> Matrix:
    result = ring.goal.lower(node)
    if not isinstance(result, Node):
        raise NoProof("not a matrix")
    return matrix_of(ring, result)


def _letter(ring: Ring, node: Node) -> Matrix:
    if node.op == "apply":
        for argument in node.args:
            require_defined(ring.goal, argument)
    return ring.alphabet.matrix(ring.alphabet.letter(node))


def _scaled(ring: Ring, node: Node) -> Matrix:
    (matrix,) = (factor for factor in node.args if factor.shape)
    return matrix_of(ring, matrix) * Poly.product(ring.goal.poly(factor) for factor in node.args if not factor.shape)


def _inverse(ring: Ring, node: Node) -> Matrix:
    matrix = matrix_of(ring, node.args[0])
    if not is_invertible(ring, matrix):
        raise NoProof("cannot show", ne(make("det", node.args[0]), 0))
    return inverse(ring, matrix)


def _explicit(ring: Ring, node: Node) -> Matrix:
    rows, columns = ([ring.unit(num(k + 1), size) for k in range(int(size.value))] for size in node.shape)
    cells = zip(product(rows, columns), node.args)
    return total((row @ column.T * ring.goal.poly(entry) for (row, column), entry in cells), *node.shape)


def _opened(ring: Ring, binder: Node) -> tuple[Summation, Matrix]:
    low, high = binder.args[2:]
    if high == ONE:
        raise NoProof("a single row has no index")
    ring.goal.require(eq(low, ONE), whole(high), le(ONE, high))
    inner, index, body = ring.goal.under(binder)
    inside = ring_of(inner)
    matrix = matrix_of(inside, body)

    def opened(value: Poly) -> Poly:
        tied = any(part.op == "sum" and index.symbol in part.free for part in value.node.walk())
        return inner.poly(lifted(inner, value.node)) if tied else value

    matrix = matrix.like((word, opened(value)) for word, value in matrix.terms.items())
    return Summation(ring, inside, index, high), matrix


def _settled(ring: Ring, node: Node, result: Matrix) -> Matrix:
    """Read the result anew, since the rules for its letters were made under the binder."""
    spelled = ring.alphabet.node(result)
    return result if spelled == node else matrix_of(ring, spelled)


def _sum(ring: Ring, node: Node) -> Matrix:
    low, high = node.args[2:]
    if low.op == high.op == "num" and low.value.denominator == high.value.denominator == 1 and node.shape:
        ring.goal.spend(max(0, int(high.value - low.value)))
        terms = (at(node, num(k))[0] for k in range(int(low.value), int(high.value) + 1))
        return total((matrix_of(ring, term) for term in terms), *node.shape)
    summation, body = _opened(ring, node)
    return _settled(ring, node, summation.of(body))


def _table(ring: Ring, node: Node) -> Matrix:
    summation, body = _opened(ring, node)
    return _settled(ring, node, summation.of(summation.inside.unit(summation.index, summation.size) @ body.T))


def _diag(ring: Ring, node: Node) -> Matrix:
    i = ring.goal.fresh(INDEX, node)
    summation, body = _opened(ring, make("tabulate", i, make("entry", node.args[0], i), ONE, node.shape[0]))
    return summation.diagonal(summation.inside.trace(body))


_TERMS: dict[str, Callable[[Ring, Node], Matrix]] = {
    "var": _letter,
    "apply": _letter,
    "add": lambda ring, node: total((matrix_of(ring, term) for term in node.args), *node.shape),
    "neg": lambda ring, node: matrix_of(ring, node.args[0]) * -1,
    "mul": _scaled,
    "div": lambda ring, node: matrix_of(ring, node.args[0]) * one_over(ring.goal, node.args[1]),
    "matmul": lambda ring, node: ring.times(*(matrix_of(ring, factor) for factor in node.args)),
    "transpose": lambda ring, node: matrix_of(ring, node.args[0]).T,
    "identity": lambda ring, node: identity(node.shape[0]),
    "zeros": lambda ring, node: Matrix({}, *node.shape),
    "ones": lambda ring, node: ring.ones(node.shape[0]) @ ring.ones(node.shape[1]).T,
    "inverse": _inverse,
    "pinv": lambda ring, node: general_inverse(ring, matrix_of(ring, node.args[0])),
    "matrix": _explicit,
    "sum": _sum,
    "tabulate": _table,
    "diag": _diag,
}


def _learn_equation(ring: Ring, hypothesis: Node) -> None:
    a, b = hypothesis.args
    if a.shape:
        relation = difference(ring, a, b)
        _learn_one_sided(ring, relation)
        ring.relate(*_cancelled(ring, relation), relation)
        return
    _learn_regularity(ring, hypothesis)
    value = gap(ring.goal, hypothesis)
    if len(value.atoms) != 1 or value.atoms[0].kind == "entry" or value.atoms[0] not in ring.alphabet.cycles:
        return
    word, closed = ring.alphabet.cycles[value.atoms[0]]
    matrix = ring.alphabet.matrix(word)
    if line := value.linear(value.atoms[0].node):
        if line[0].constant and not line[1]:
            ring.relate(*_null(ring, matrix))
        if closed:  # such as v^T v = 1
            ring.relate(matrix * line[0] + constant(line[1]))


def _null(ring: Ring, matrix: Matrix) -> Iterator[Matrix]:
    """With K semidefinite, B^T K B has trace 0 only if K B is 0."""
    for middle, side in [*sandwiches(ring, matrix), *[(matrix, identity(matrix.rows))] * (not matrix.is_scalar)]:
        if level(ring, middle, 0):
            yield middle @ side


def _learn_one_sided(ring: Ring, relation: Matrix) -> None:
    """From A B = C with C invertible, the square matrices A and B are invertible."""
    for word in relation.words if relation.is_square else ():
        term = relation.like([(word, relation.terms[word])])
        for start, other in splittings(ring, relation - term):
            if start.is_square and list(other.terms) != [""] and known_inverse(ring, term):
                inverse(ring, start)


def _cancelled(ring: Ring, relation: Matrix) -> Iterator[Matrix]:
    """From B^T K B Z = 0 with K definite follows B Z = 0: multiply by Z^T."""
    for start, rest in splittings(ring, relation):
        for middle, side in sandwiches(ring, start):
            if level(ring, middle, 0) == Level.DEFINITE:
                yield side @ rest


def _learn_definiteness(ring: Ring, hypothesis: Node) -> None:
    matrix = matrix_of(ring, hypothesis.args[0])
    if hypothesis.args[0].shape:
        ring.relate(matrix - matrix.T)
        if len(matrix.terms) > 1 and level(ring, matrix * -1, 0):
            ring.relate(matrix)
        ring.definite.append((ring.normal(matrix), hypothesis.op == "pd"))
        if hypothesis.op == "pd":
            inverse(ring, matrix)


def _learn_regularity(ring: Ring, hypothesis: Node) -> None:
    for matrix in _invertible(ring, hypothesis):
        inverse(ring, matrix)


def _invertible(ring: Ring, comparison: Node) -> Iterator[Matrix]:
    """The matrices that a comparison of a determinant or a rank shows invertible."""
    goal, op = ring.goal, comparison.op
    for right, (side, other) in enumerate((comparison.args, comparison.args[::-1])):
        if side.op == "det":
            apart = {"eq": ne(other, 0), "ne": eq(other, ZERO)}.get(op) or (
                (le if op == "lt" else lt)(*((ZERO, other) if right else (other, ZERO)))
            )
            if goal.plainly(apart):
                yield matrix_of(ring, side.args[0])
        if side.op == "rank" and (op == "eq" or (op == "le" and right)):
            matrix = matrix_of(ring, side.args[0])
            for tall in (matrix,) if matrix.is_square else (matrix, matrix.T):
                if other == tall.columns or goal.plainly(le(tall.columns, other)):
                    yield tall if tall.is_square else tall.T @ tall


_LESSONS: dict[str, Callable[[Ring, Node], None]] = {
    "eq": _learn_equation,
    **dict.fromkeys(("pd", "psd"), _learn_definiteness),
    **dict.fromkeys(("ne", "lt", "le"), _learn_regularity),
}
