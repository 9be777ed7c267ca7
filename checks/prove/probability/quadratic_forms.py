"""Quadratic forms in a normal vector that follow a chi-squared law (Cochran's criterion)."""

from dataclasses import replace

from ...tree import ONE, Node, make
from ..kernel.build import HALF, add, both, eq, mul
from .expansion import COLUMN, ROW, Product, degree_in_normals, expand
from .space import IndexRange, Space, index_of, mean_of, variance_of
from .vectors import assemble, mean_and_covariance


def is_chi_squared(quantity: Node, law: Node, space: Space) -> bool:
    """Let A be the matrix of the quadratic part, and C the covariance.

    If A C A = A, the quantity is a sum of tr(A C) squares of independent standard normals, plus a linear part. That
    part would add to the variance, and a constant to the mean.
    """
    letters = space.letters(quantity)
    if law.data != "chi2" or len(letters) != 1:
        return False
    (letter,) = letters
    vector = space.laws[letter].variable
    if not vector.shape:
        return False
    terms = expand(quantity, space)
    degrees = [degree_in_normals(term, space) for term in terms]
    if not set(degrees) <= {0, 1, 2} or 2 not in degrees:
        return False

    (freedom,) = law.args
    quadratic = [term for term, degree in zip(terms, degrees) if degree == 2]
    is_projection = _by_matrices if any(term.strands for term in terms) else _by_entries
    space.goal.note("moments", "The matrix of the quadratic form {} is a projection (Cochran).", quantity)
    if not is_projection(quadratic, vector, freedom, space):
        return False
    return space.goal.holds(both(eq(mean_of(quantity), freedom), eq(variance_of(quantity), mul(2, freedom))))


def _by_matrices(terms: list[Product], vector: Node, freedom: Node, space: Space) -> bool:
    """Whether A C A = A and tr(A C) is the degrees of freedom, for a form written with matrices."""
    if any(term.factors for term in terms):
        return False
    size, _ = vector.shape
    half = mul(HALF, add(*(_matrix_of(term, size, space) for term in terms)))
    form = add(half, make("transpose", half))
    _, covariance = mean_and_covariance(space.goal, space.laws[vector.symbol])
    product = make("matmul", form, covariance)
    is_idempotent = eq(make("matmul", product, form), form)
    return space.goal.holds(both(is_idempotent, eq(make("trace", product), freedom)))


def _matrix_of(term: Product, size: Node, space: Space) -> Node:
    """M, where the term is x' M x."""
    opened = term.relabel(dict(zip(term.sockets, (ROW, COLUMN))))
    identity = Node("identity", shape=(size, size))
    strands = tuple(replace(strand, matrix=strand.matrix or identity) for strand in opened.strands)
    return term.summed(assemble(replace(opened, strands=strands), (size, size), space))


def _by_entries(terms: list[Product], vector: Node, freedom: Node, space: Space) -> bool:
    """The same, for a form written with sums over the entries of a family."""
    size, _ = vector.shape
    i, j, k = (space.fresh() for _ in range(3))

    def half(row: Node, column: Node) -> Node:
        return mul(HALF, add(*(_coefficient(term, row, column) for term in terms)))

    def form(row: Node, column: Node) -> Node:
        return add(half(row, column), half(column, row))

    _, variance = space.law(make("entry", vector, k)).args
    square = make("sum", k, mul(form(i, k), variance, form(k, j)), ONE, size)
    trace = make("sum", k, mul(form(k, k), variance), ONE, size)
    inner = space.within(IndexRange(i, ONE, size), IndexRange(j, ONE, size))
    return inner.goal.holds(eq(square, form(i, j))) and space.goal.holds(eq(trace, freedom))


def _coefficient(term: Product, row: Node, column: Node) -> Node:
    """The coefficient of x_row x_column in a term of degree two."""
    first, second = term.factors
    deltas = make("delta", index_of(first), row), make("delta", index_of(second), column)
    return term.summed(mul(*term.constants, *deltas))
