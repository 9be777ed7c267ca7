"""The normal form of an eigenvalue, and what the solver is told of one."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import combinations

from flint import arb, fmpq_mat

from ....tree import ONE, Node, call, make, num
from ...algebra import concrete, dense
from ...kernel.build import HALF, add, between, div, eq, le, lt, mul, power, sub, whole
from ...kernel.factors import reciprocal
from ...kernel.goal import Goal
from ...kernel.lemma import apply
from ...kernel.normal_form import Poly
from ...kernel.signs import orientation
from ..definite import definiteness
from ..lemmas import ORDER_OF_EIGENVALUES, TRACE_BETWEEN_EIGENVALUES
from ..normal_form.blocks import corners
from ..normal_form.diagonals import as_diagonal
from ..normal_form.factoring import left_factors
from ..normal_form.inverses import inverted_by
from ..normal_form.kronecker import as_kronecker_of_squares
from ..normal_form.powers import is_simpler
from ..normal_form.ring import DEFINITE, Ring
from ..normal_form.translate import matrix_of, ring_of
from ..normal_form.words import Matrix, identity
from ..trees import mentions, transpose

# Up to this size, the solver is given the coefficients of the characteristic polynomial.
LARGEST_EXPLICIT = 4


def of_eigenvalue(goal: Goal, node: Node) -> Node | Poly:
    square, index = node.args
    size, _ = square.shape
    goal.require(whole(index), between(ONE, index, size), eq(transpose(square), square))
    goal.note("matrices", "Eigenvalues move with shifts and multiples of a matrix, and similar matrices share them.")
    if size.op == "num" and mentions(square, "matrix"):
        return _of_entries(goal, concrete.grid(goal, square), goal.normal(index))
    ring = ring_of(goal)
    return _eigenvalue(ring, matrix_of(ring, square), goal.poly(index))


def _of_entries(goal: Goal, entries: dense.Grid, index: Node) -> Node | Poly:
    match entries:
        case [[only]]:
            return only
        case [[a, b], [_, d]]:
            spread = call("sqrt", add(power((a - d).node, 2), power((b * 2).node, 2)))
            return mul(HALF, add((a + d).node, mul(sub(3, mul(2, index)), spread)))
    numbers = dense.rational(entries)
    if numbers is not None and index.op == "num":
        balls = _enclosures(numbers)
        for root, times in numbers.charpoly().roots():
            places = [place for place, ball in enumerate(balls, 1) if ball.overlaps(arb(root))]
            if len(places) == times and index.value in places:
                return dense.number(root)
    return goal.atom(make("eigenvalue", concrete.as_tree(entries), index))


def _enclosures(numbers: fmpq_mat) -> list[arb]:
    """The eigenvalues of a symmetric matrix, the largest first. FLINT keeps the balls of distinct roots apart."""
    roots = [root.real for root, times in numbers.charpoly().complex_roots() for _ in range(times)]
    return sorted(roots, key=arb.mid, reverse=True)


def enclosure(goal: Goal, atom: Node) -> arb | None:
    square, index = atom.args
    numbers = dense.rational(concrete.grid(goal, square))
    return _enclosures(numbers)[int(index.value) - 1] if numbers is not None and index.op == "num" else None


def _eigenvalue(ring: Ring, matrix: Matrix, index: Poly) -> Poly:
    """Of a symmetric matrix, at an index in range."""
    matrix = ring.normal(matrix)
    if matrix.is_zero or matrix.is_multiple_of_identity:
        return matrix.shift
    if matrix.shift:
        return matrix.shift + _eigenvalue(ring, matrix - identity(matrix.rows) * matrix.shift, index)
    for rule in _RULES:
        if (value := rule(ring, matrix, index)) is not None:
            return value
    return ring.goal.atom(make("eigenvalue", ring.alphabet.node(matrix), index.node))


def _from_the_end(ring: Ring, matrix: Matrix, index: Poly) -> Poly:
    return ring.goal.poly(matrix.rows) + 1 - index


def _extreme(ring: Ring, matrix: Matrix, index: Poly) -> str | None:
    """Whether the index is that of the largest eigenvalue or of the smallest."""
    if index == 1:
        return "max"
    return "min" if _from_the_end(ring, matrix, index) == 1 else None


def _of_diagonal(ring: Ring, matrix: Matrix, index: Poly) -> Poly | None:
    if not (extreme := _extreme(ring, matrix, index)) or not (diagonal := as_diagonal(ring, matrix)):
        return None
    i = diagonal.summation.index
    return ring.goal.poly(make(extreme, i, diagonal.entry.node, between(ONE, i, matrix.rows)))


def _of_diagonal_blocks(ring: Ring, matrix: Matrix, index: Poly) -> Poly | None:
    view = next((view for view in corners(ring, matrix) if view.is_triangular), None)
    if not view or not (extreme := _extreme(ring, matrix, index)):
        return None
    return ring.goal.poly(call(extreme, *(_end(ring, block, extreme).node for block in (view.a, view.d))))


def _end(ring: Ring, matrix: Matrix, extreme: str) -> Poly:
    return _eigenvalue(ring, matrix, ring.goal.poly(ONE if extreme == "max" else matrix.rows))


def _of_multiple(ring: Ring, matrix: Matrix, index: Poly) -> Poly | None:
    """A negative factor reverses the order."""
    scale = matrix.leading_coefficient
    if scale == 1 or not (sign := orientation(ring.goal, scale)):
        return None
    if ring.nonzero(scale):
        plain = matrix * reciprocal(scale)
    elif not (matrix.is_monomial and ring.is_symmetric(plain := ring.alphabet.matrix(matrix.leading_word))):
        return None
    return scale * _eigenvalue(ring, plain, index if sign > 0 else _from_the_end(ring, matrix, index))


def _word(matrix: Matrix) -> str:
    """The word that the matrix is, if it is one."""
    return matrix.leading_word if matrix.is_monomial and matrix.leading_coefficient == 1 else ""


def _of_increasing_power(ring: Ring, matrix: Matrix, index: Poly) -> Poly | None:
    """An odd power keeps the order, and so does any power of a semidefinite matrix that is not negative."""
    word = _word(matrix)
    if word in ring.alphabet.powers:
        base, exponent = ring.alphabet.powers[word]
    elif len(word) > 1 and len(set(word)) == 1:
        base, exponent = ring.alphabet.matrix(word[0]), Poly.number(len(word))
    else:
        return None
    is_odd = (exponent.constant or 0) % 2 == 1 and ring.is_symmetric(base)
    if not ring.positive(exponent, strictly=False) or not (is_odd or definiteness(ring, base, depth=1)):
        return None
    return ring.goal.poly(power(_eigenvalue(ring, base, index).node, exponent.node))


def _of_inverse(ring: Ring, matrix: Matrix, index: Poly) -> Poly | None:
    original = inverted_by(ring, word) if len(word := _word(matrix)) == 1 else None
    if not original or not definiteness(ring, original, depth=1):
        return None
    return ring.goal.poly(div(1, _eigenvalue(ring, original, _from_the_end(ring, matrix, index)).node))


def _of_kronecker_product(ring: Ring, matrix: Matrix, index: Poly) -> Poly | None:
    """The ends of the spectrum are products of the ends, if both factors are semidefinite or one is I."""
    factors = as_kronecker_of_squares(ring, matrix)
    if not factors or not (extreme := _extreme(ring, matrix, index)):
        return None
    others = [factor for factor in factors if not factor.is_identity]
    if len(others) > 1 and not all(definiteness(ring, factor, depth=1) for factor in others):
        return None
    return Poly.product(_end(ring, factor, extreme) for factor in others)


def _by_rotating(ring: Ring, matrix: Matrix, index: Poly) -> Poly | None:
    """U V and V U have the same eigenvalues, but for zeros, which in a semidefinite matrix come last."""
    for start, rest in left_factors(ring, matrix):
        rotated = ring.times(rest, start)
        if not (is_simpler(rotated, matrix) or rotated.is_scalar) or not ring.is_symmetric(rotated):
            continue
        in_range = ring.positive(_from_the_end(ring, rotated, index))
        if start.is_square or (in_range and definiteness(ring, matrix, depth=1)):
            return _eigenvalue(ring, rotated, index)
    return None


_RULES = (
    _of_diagonal,
    _of_diagonal_blocks,
    _of_multiple,
    _of_increasing_power,
    _of_inverse,
    _of_kronecker_product,
    _by_rotating,
)


def facts(goal: Goal, atom: Node) -> Iterator[Node]:
    """Its place between the extreme ones, its sign, and the equations that it meets."""
    square, index = atom.args
    size, _ = square.shape
    quietly = partial(apply, quick=True, noted=False)
    for i, j in ((ONE, index), (index, size)):
        yield quietly(goal, ORDER_OF_EIGENVALUES, {"A": square, "i": i, "j": j})
    yield quietly(goal, TRACE_BETWEEN_EIGENVALUES, {"A": square})
    if size.op == "num" and size.value <= LARGEST_EXPLICIT:
        yield from _by_vieta(goal, square)
    if square.op != "matrix":
        yield from _by_normal_form(ring_of(goal), atom)


def _by_normal_form(ring: Ring, atom: Node) -> Iterator[Node]:
    square, _ = atom.args
    matrix = matrix_of(ring, square)
    for sign in (1, -1):
        if found := definiteness(ring, matrix * sign, depth=2):
            yield (lt if found == DEFINITE else le)(0, mul(sign, atom))
    squared = ring.times(matrix, matrix)
    rest = squared - identity(matrix.rows) * squared.shift
    if (scale := Poly({}) if rest.is_zero else ring.ratio(rest, matrix)) is not None:  # A^2 = a A + b I
        yield eq(power(atom, 2), add(mul(scale.node, atom), squared.shift.node))


def _by_vieta(goal: Goal, square: Node) -> Iterator[Node]:
    """The symmetric polynomials of the eigenvalues are the sums of the principal minors."""
    entries = concrete.grid(goal, square)
    values = [make("eigenvalue", square, num(k + 1)) for k in range(len(entries))]
    yield from map(le, values[1:], values)
    for count, (minors, _) in enumerate(dense.leverrier(entries), 1):
        yield eq(add(*(mul(*chosen) for chosen in combinations(values, count))), minors.node)
