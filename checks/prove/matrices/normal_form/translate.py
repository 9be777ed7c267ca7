"""From trees to normal forms, which shows them defined; and from a goal's hypotheses to its ring."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import permutations, product

from ....tree import ONE, Node, make, num
from ...algebra.arithmetic import one_over
from ...kernel.build import add, alike, at, between, eq, le, lt, ne, whole
from ...kernel.defined import require_defined
from ...kernel.goal import Goal
from ...kernel.normal_form import Poly
from ...kernel.rules import NoProof
from ...kernel.signs import gap
from ..definite import definiteness, general_inverse
from ..determinants import is_invertible
from ..trees import SEALED, has_matrices, identity_matrix, is_about_matrices, mentions, transpose
from ..trees import product as product_of
from .blocks import corners, has_blocks, stacked, unit_in_blocks
from .diagonals import Summation
from .inverses import inverse
from .kronecker import kronecker, vec
from .powers import matrix_power
from .relations import learn_definite, learn_zero_matrix, learn_zero_scalar, revisit_blocks
from .ring import DEFINITE, INDEX, SEMIDEFINITE, Ring
from .words import Matrix, constant, identity, total


def ring_of(goal: Goal) -> Ring:
    """The ring that knows the goal's hypotheses. Each is read in the goal before it."""

    def build() -> Ring:
        if not goal.parent or not goal.latest:
            return Ring(goal)
        known = ring_of(goal.parent)
        if goal.latest.op in _RELATIONS and has_matrices(goal.latest):
            known = Ring(goal.parent, known)
            goal.attempt(_learn, known, goal.latest)
            goal.attempt(revisit_blocks, known)
        return Ring(goal, known)

    return goal.remember("ring", build)


def matrix_of(ring: Ring, node: Node) -> Matrix:
    """The normal form of a term of any shape, which is thereby shown to be defined; else NoProof."""
    if not node.shape:
        return constant(ring.goal.poly(node))
    translate = _TRANSLATIONS.get(node.op, _by_other_rules)
    return ring.normal(ring.remember(node, lambda: translate(ring, node)))


def difference(ring: Ring, a: Node, b: Node) -> Matrix:
    sides = {side: matrix_of(ring, side) for side in sorted((a, b), key=_fitness_for_elimination)}
    return ring.normal(sides[a] - sides[b])


def _fitness_for_elimination(side: Node) -> int:
    """New letters on the side met last are eliminated: best one that stands alone, worst one whose factor may be 0."""
    return {"mul": -1, "var": 1}.get(side.op, 0)


def entry_of(ring: Ring, node: Node, *indices: Node) -> Poly:
    """An entry, as the product of the matrix with a row and a column of the identity."""
    _, columns = node.shape
    if len(indices) == 1 and columns != ONE:
        raise NoProof("a matrix needs two indices")
    for index, size in zip(indices, node.shape):
        ring.goal.require(whole(index), between(ONE, index, size))
    matrix = matrix_of(ring, node)
    i, j, *_ = *indices, ONE
    return ring.trace(unit_in_blocks(ring, matrix, i).T @ matrix @ unit_in_blocks(ring, matrix.T, j))


def sums_as_products(goal: Goal, node: Node) -> Node:
    """The tree with its sums over the entries of vectors and matrices written as products."""
    if _is_sum_over_entries(node):
        ring = ring_of(goal)
        return goal.attempt(lambda: ring.trace(_sum(ring, node)).node) or node
    if node.op in SEALED:
        return node
    return node.map(lambda arg: sums_as_products(goal, arg))


def _is_sum_over_entries(node: Node) -> bool:
    if node.op != "sum" or node.shape:
        return False
    *_, high = node.args
    return any(high in part.shape for part in node.walk())


def _by_other_rules(ring: Ring, node: Node) -> Matrix:
    """A derivative, a mean or the like, which the rules of another subject rewrite."""
    result = ring.goal.lower(node)
    if not isinstance(result, Node):
        raise NoProof("not a matrix")
    return matrix_of(ring, result)


def _letter(ring: Ring, node: Node) -> Matrix:
    """A variable, or the value of an arbitrary function."""
    for argument in node.args:
        require_defined(ring.goal, argument)
    return ring.alphabet.matrix(ring.alphabet.letter(node))


def _added(ring: Ring, node: Node) -> Matrix:
    return total((matrix_of(ring, term) for term in node.args), *node.shape)


def _scaled(ring: Ring, node: Node) -> Matrix:
    (matrix,) = (factor for factor in node.args if factor.shape)
    scalars = (ring.goal.poly(factor) for factor in node.args if not factor.shape)
    return matrix_of(ring, matrix) * Poly.product(scalars)


def _divided(ring: Ring, node: Node) -> Matrix:
    matrix, divisor = node.args
    return matrix_of(ring, matrix) * one_over(ring.goal, divisor)


def _multiplied(ring: Ring, node: Node) -> Matrix:
    return ring.times(*(matrix_of(ring, factor) for factor in node.args))


def _ones(ring: Ring, node: Node) -> Matrix:
    rows, columns = node.shape
    return ring.ones(rows) @ ring.ones(columns).T


def _inverse(ring: Ring, node: Node) -> Matrix:
    (square,) = node.args
    matrix = matrix_of(ring, square)
    if not is_invertible(ring, matrix):
        raise NoProof("cannot show", ne(make("det", square), 0))
    for view in corners(ring, matrix):
        if is_invertible(ring, view.a):
            ring.goal.attempt(inverse, ring, view.a)
    return inverse(ring, matrix)


def _above(ring: Ring, node: Node) -> Matrix:
    return stacked(ring, [matrix_of(ring, block) for block in node.args])


def _beside(ring: Ring, node: Node) -> Matrix:
    return stacked(ring, [matrix_of(ring, block).T for block in node.args]).T


def _kronecker(ring: Ring, node: Node) -> Matrix:
    ring.goal.note("matrices", "Kronecker products are multiplied, transposed and inverted factor by factor.")
    return kronecker(ring, *(matrix_of(ring, factor) for factor in node.args))


def _vec(ring: Ring, node: Node) -> Matrix:
    ring.goal.note("matrices", r"vec is linear, and turns $B X A^T$ into $(A \otimes B) \operatorname{vec} X$.")
    return vec(ring, matrix_of(ring, *node.args))


def _power(ring: Ring, node: Node) -> Matrix:
    base, exponent = node.args
    ring.goal.require(whole(exponent))
    if not ring.goal.plainly(le(0, exponent)):
        matrix_of(ring, make("inverse", base))
    return matrix_power(ring, matrix_of(ring, base), ring.goal.poly(exponent))


def _explicit(ring: Ring, node: Node) -> Matrix:
    """A matrix of written-out entries is the sum of the a_ij e_i e_j^T."""
    rows, columns = (_standard_basis(ring, size) for size in node.shape)
    cells = zip(product(rows, columns), node.args)
    terms = (row @ column.T * ring.goal.poly(entry) for (row, column), entry in cells)
    return total(terms, *node.shape)


def _standard_basis(ring: Ring, size: Node) -> list[Matrix]:
    return [ring.unit(num(index), size) for index in range(1, int(size.value) + 1)]


def _sum(ring: Ring, node: Node) -> Matrix:
    _, _, low, high = node.args
    if node.shape and _is_whole_number(low) and _is_whole_number(high):
        first, last = int(low.value), int(high.value)
        ring.goal.spend(max(0, last - first))
        terms = (matrix_of(ring, *at(node, num(index))) for index in range(first, last + 1))
        return total(terms, *node.shape)
    if node.shape and mentions(node, "matpow"):
        return _sum_of_powers(ring, node)
    summation, body = _under_index(ring, node)
    return _read_again(ring, node, summation.of(body))


def _sum_of_powers(ring: Ring, node: Node) -> Matrix:
    """A letter. If each term is L times the one before times R, then S - L S R telescopes."""
    index, body, *limits = node.args
    low, high = map(ring.goal.normal, limits)
    spelled = make("sum", index, body, low, high)
    if _is_whole_number(low) and _is_whole_number(high):
        return _sum(ring, spelled)
    ring.goal.require(whole(low), whole(high))
    inner, _, term = ring.goal.under(spelled)
    matrix_of(ring_of(inner), term)
    ratios = ring.goal.attempt(_telescoped, ring, spelled) or []
    return ring.introduce(alike(spelled), lambda s: [s - left @ s @ right - ends for left, right, ends in ratios])


def _telescoped(ring: Ring, series: Node) -> list[tuple[Matrix, Matrix, Matrix]]:
    """Each L and R among the bases of its powers that make the sum geometric, with the terms that do not cancel."""
    _, body, low, high = series.args
    ring.goal.require_plainly(le(low, add(high, 1)))
    inner, index, term = ring.goal.under(series)
    (following,) = at(series, add(index, 1))
    ends = difference(ring, *at(series, low), *at(series, add(high, 1)))
    bases = [part.args[0] for part in body.walk() if part.op == "matpow"]
    bases = [base for base in dict.fromkeys(bases) if series.args[0].symbol not in base.free]
    lefts, rights = ([identity_matrix(size), *bases, *map(transpose, bases)] for size in series.shape)
    return [
        (matrix_of(ring, left), matrix_of(ring, right), ends)
        for left, right in product(lefts, rights)
        if (left.shape[:1] or (ONE,), right.shape[:1] or (ONE,)) == (series.shape[:1], series.shape[1:])
        if difference(ring_of(inner), following, product_of(left, term, right)).is_zero
    ]


def _is_whole_number(node: Node) -> bool:
    return node.op == "num" and node.value.denominator == 1


def _table(ring: Ring, node: Node) -> Matrix:
    """The matrix with rows r_i is the sum of the e_i r_i."""
    summation, body = _under_index(ring, node)
    return _read_again(ring, node, summation.of(summation.unit() @ body.T))


def _diag(ring: Ring, node: Node) -> Matrix:
    (column,) = node.args
    size, _ = node.shape
    i = ring.goal.fresh(INDEX, node)
    summation, entry = _under_index(ring, make("tabulate", i, make("entry", column, i), ONE, size))
    return summation.diagonal(summation.inside.trace(entry))


def _under_index(ring: Ring, binder: Node) -> tuple[Summation, Matrix]:
    """The index of a sum or a table, which must run from 1 to a size, and the normal form of the body."""
    _, _, low, high = binder.args
    if high == ONE:
        raise NoProof("a single row has no index")
    ring.goal.require(eq(low, ONE), whole(high), le(ONE, high))
    inner, index, body = ring.goal.under(binder)
    inside = ring_of(inner)
    matrix = matrix_of(inside, body)

    def without_inner_sums(value: Poly) -> Poly:
        if any(part.op == "sum" and index.symbol in part.free for part in value.node.walk()):
            return inner.poly(sums_as_products(inner, value.node))
        return value

    matrix = matrix.like((word, without_inner_sums(value)) for word, value in matrix.terms.items())
    return Summation(ring, inside, index, high), matrix


def _read_again(ring: Ring, node: Node, result: Matrix) -> Matrix:
    """Translate the result anew, since the rules for its letters were made under the binder."""
    spelled = ring.alphabet.node(result)
    return result if spelled == node else matrix_of(ring, spelled)


_TRANSLATIONS: dict[str, Callable[[Ring, Node], Matrix]] = {
    "var": _letter,
    "apply": _letter,
    "add": _added,
    "neg": lambda ring, node: -matrix_of(ring, *node.args),
    "mul": _scaled,
    "div": _divided,
    "matmul": _multiplied,
    "transpose": lambda ring, node: matrix_of(ring, *node.args).T,
    "identity": lambda ring, node: identity(node.shape[0]),
    "zeros": lambda ring, node: Matrix({}, *node.shape),
    "ones": _ones,
    "inverse": _inverse,
    "pinv": lambda ring, node: general_inverse(ring, matrix_of(ring, *node.args)),
    "matrix": _explicit,
    "sum": _sum,
    "tabulate": _table,
    "diag": _diag,
    "above": _above,
    "beside": _beside,
    "kronecker": _kronecker,
    "vec": _vec,
    "matpow": _power,
}
_RELATIONS = ("eq", "ne", "lt", "le", "pd", "psd")


def _learn(ring: Ring, hypothesis: Node) -> None:
    """Add to the ring what a relation says of its letters."""
    if hypothesis.op in ("pd", "psd"):
        matrix = matrix_of(ring, *hypothesis.args)
        if is_about_matrices(hypothesis):
            learn_definite(ring, matrix, DEFINITE if hypothesis.op == "pd" else SEMIDEFINITE)
    elif hypothesis.op == "eq" and is_about_matrices(hypothesis):
        learn_zero_matrix(ring, difference(ring, *hypothesis.args))
    else:
        for matrix in _shown_invertible(ring, hypothesis):
            if has_blocks(ring, matrix) and definiteness(ring, matrix):
                learn_definite(ring, matrix, DEFINITE)
            inverse(ring, matrix)
        if hypothesis.op == "eq":
            learn_zero_scalar(ring, gap(ring.goal, hypothesis))


def _shown_invertible(ring: Ring, comparison: Node) -> Iterator[Matrix]:
    """The matrices that a comparison of a determinant or a rank shows invertible."""
    for (side, bound), is_greater in zip(permutations(comparison.args), (False, True)):
        if side.op == "det" and ring.goal.plainly(_excludes_zero(comparison.op, bound, is_greater)):
            yield matrix_of(ring, *side.args)
        is_at_least = comparison.op == "eq" or (comparison.op == "le" and is_greater)
        if side.op == "rank" and is_at_least:
            yield from _of_full_rank(ring, matrix_of(ring, *side.args), bound)


def _excludes_zero(relation: str, bound: Node, is_greater: bool) -> Node:
    """What a bound must meet for a number in that relation to it not to be zero."""
    if relation == "eq":
        return ne(bound, 0)
    if relation == "ne":
        return eq(bound, 0)
    compare = le if relation == "lt" else lt
    return compare(0, bound) if is_greater else compare(bound, 0)


def _of_full_rank(ring: Ring, matrix: Matrix, least_rank: Node) -> Iterator[Matrix]:
    """The matrix, or if it is not square its Gram matrices, as far as that rank makes them invertible."""
    for tall in [matrix] if matrix.is_square else [matrix, matrix.T]:
        if least_rank == tall.columns or ring.goal.plainly(le(tall.columns, least_rank)):
            square = tall if tall.is_square else ring.times(tall.T, tall)
            if not tall.is_square and has_blocks(ring, square):
                learn_definite(ring, square, DEFINITE)
            yield square
