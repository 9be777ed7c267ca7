"""Quadratic forms in a normal vector that follow a chi-squared law (Cochran's criterion)."""

from dataclasses import replace

from ...tree import ONE, Node, make
from ..kernel.build import HALF, add, both, eq, mul
from .laws import mean_and_covariance
from .randomness import World
from .terms import COLUMN, ROW, Term, degree_in_normals, expand
from .vectors import assemble


def is_chi_squared(quantity: Node, law: Node, world: World) -> bool:
    """Let A be the matrix of the quadratic part, and C the covariance.

    If A C A = A, the quantity is a sum of tr(A C) squares of independent standard normals, plus a linear part. That
    part would add to the variance, and a constant to the mean.
    """
    letters = world.letters(quantity)
    if law.data != "chi2" or len(letters) != 1 or not (own := world.laws[min(letters)]).variable.shape:
        return False
    terms = expand(quantity, world)
    degrees = [degree_in_normals(term, world) for term in terms]
    if not set(degrees) <= {0, 1, 2} or 2 not in degrees:
        return False
    squares = [term for term, degree in zip(terms, degrees) if degree == 2]
    freedom = law.args[0]
    moments = eq(make("expect", quantity), freedom), eq(make("cov", quantity, quantity), mul(2, freedom))
    idempotent = _by_matrices if any(term.strands for term in terms) else _by_entries
    world.goal.note("moments", "The matrix of the quadratic form {} is a projection (Cochran).", quantity)
    return idempotent(squares, own.variable, freedom, world) and world.goal.holds(both(*moments))


def _summed(term: Term, value: Node) -> Node:
    for index, low, high in reversed(term.ranges):
        value = make("sum", index, value, low, high)
    return value


def _by_matrices(terms: list[Term], variable: Node, freedom: Node, world: World) -> bool:
    size = variable.shape[0]
    if any(term.factors for term in terms):
        return False
    opened = [term.relabel(dict(zip(term.sockets, (ROW, COLUMN)))) for term in terms]
    identity = Node("identity", shape=(size, size))
    filled = [replace(t, strands=tuple(replace(s, matrix=s.matrix or identity) for s in t.strands)) for t in opened]
    half = mul(HALF, add(*(_summed(term, assemble(term, (size, size), world)) for term in filled)))
    form = add(half, make("transpose", half))
    product = make("matmul", form, mean_and_covariance(world.goal, world.laws[variable.symbol])[1])
    return world.goal.holds(both(eq(make("matmul", product, form), form), eq(make("trace", product), freedom)))


def _by_entries(terms: list[Term], variable: Node, freedom: Node, world: World) -> bool:
    size = variable.shape[0]
    i, j, k = (world.fresh() for _ in range(3))

    def half(a: Node, b: Node) -> Node:
        def picked(term: Term) -> Node:
            return mul(*term.constants, *(make("delta", x.args[1], c) for x, c in zip(term.factors, (a, b))))

        return mul(HALF, add(*(_summed(term, picked(term)) for term in terms)))

    def form(a: Node, b: Node) -> Node:
        return add(half(a, b), half(b, a))

    variance = world.law(make("entry", variable, k)).args[1]
    square = make("sum", k, mul(form(i, k), variance, form(k, j)), ONE, size)
    trace = make("sum", k, mul(form(k, k), variance), ONE, size)
    inner = world.within((i, ONE, size), (j, ONE, size))
    return inner.goal.holds(eq(square, form(i, j))) and world.goal.holds(eq(trace, freedom))
