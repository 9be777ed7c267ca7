"""Means of products of random columns, by Isserlis' rule: each takes its mean, or pairs with another."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from ...core.statement import Law
from ...tree import ONE, TWO, ZERO, Node, make, substitute
from ..kernel.build import between, mul, power, sub
from ..kernel.goal import Goal
from ..kernel.rules import NoProof
from .expansion import COLUMN, JOINT, ROW, End, Product, Socket, Strand, multiplied
from .laws import Distribution, Moment
from .space import Space, index_of, letter_of

MOST_SOCKETS = 8  # 764 ways to pair


def mean_and_covariance(goal: Goal, declared: Law) -> tuple[Node, Node]:
    """Of a random column, be it a vector or a family of independent entries."""
    index = declared.index
    if declared.law.data == "multinomial":
        n, p = declared.law.args
        outer = make("matmul", p, make("transpose", p))
        if not outer.shape:
            raise NoProof("a multinomial law with one category")
        return mul(n, p), mul(n, sub(make("diag", p), outer))
    if not index:
        mean, covariance = declared.law.args
        return mean, covariance
    size, _ = declared.variable.shape
    mean, variance = _of_an_entry(goal, declared, index)
    if index.symbol in variance.free:
        covariance = make("diag", _column(variance, index, size))
    else:
        covariance = mul(variance, Node("identity", shape=(size, size)))
    return _column(mean, index, size), covariance


def _of_an_entry(goal: Goal, family: Law, index: Node) -> tuple[Node, ...]:
    """The mean and the variance of a family's entry at its own index."""
    if family.law.data in ("normal", "moments"):
        return family.law.args
    size, _ = family.variable.shape
    k = goal.fresh(index, family.variable)
    inner = goal.assuming(between(ONE, k, size))
    distribution = Distribution(substitute(family.law, {index.symbol: k}))
    mean = distribution.moment(inner, Moment(degree=ONE))
    variance = sub(distribution.moment(inner, Moment(degree=TWO)), power(mean, 2))
    return tuple(substitute(value, {k.symbol: index}) for value in (mean, variance))


def _column(value: Node, index: Node, size: Node) -> Node:
    if index.symbol in value.free:
        return make("tabulate", index, value, ONE, size)
    if value == ZERO:
        return Node("zeros", shape=(size, ONE))
    return mul(value, Node("ones", shape=(size, ONE)))


def entries_as_strands(term: Product, space: Space) -> Product:
    """Where a family occurs as a column, its single entries become strands too."""
    columns = {socket.variable.symbol for socket in term.sockets}
    entries = [factor for factor in term.factors if space.letters(factor) & columns]
    if not all(map(space.is_draw, entries)):
        raise NoProof("the expectation of a function of a random vector")
    strands = [Strand(index_of(entry), None, Socket(letter_of(entry), -k)) for k, entry in enumerate(entries, 1)]
    others = tuple(factor for factor in term.factors if factor not in entries)
    return replace(term, factors=others, strands=(*term.strands, *strands))


def contract(term: Product, space: Space) -> list[Product]:
    """Terms without sockets, whose sum is the mean of the term's strands.

    Up to two occurrences of a variable, the rule holds for any law.
    """
    sockets = term.sockets
    if len(sockets) > MOST_SOCKETS:
        raise NoProof("a moment of too high an order")
    for variable, times in Counter(socket.variable for socket in sockets).items():
        if times > 2 and space.laws[variable.symbol].law.data != "normal":
            raise NoProof("third and higher moments of a random vector that is not normal")
    return list(_pairings(Product(strands=term.strands), sockets, space))


def _pairings(term: Product, sockets: list[Socket], space: Space) -> Iterator[Product]:
    if not sockets:
        yield term
        return
    first, *rest = sockets
    mean, covariance = mean_and_covariance(space.goal, space.laws[first.variable.symbol])
    opened = term.relabel({first: JOINT})
    if mean.op != "zeros":
        yield from _pairings(opened.extended(mean, None), rest, space)
    for other in rest:
        if other.variable == first.variable:
            paired = opened.extended(covariance, other).relabel({other: JOINT}).join()
            yield from _pairings(paired, [socket for socket in rest if socket != other], space)


def assemble(term: Product, shape: tuple[Node, ...], space: Space) -> Node:
    """The tree of a term that has no sockets left."""
    scalars = list(term.constants)
    left_factor = right_factor = None
    for strand in map(_oriented, term.strands):
        matrix = strand.matrix
        if matrix is None:
            raise NoProof("a product of matrices whose shapes are not understood")
        if strand.left == ROW:
            _, columns = matrix.shape
            left_factor = multiplied(matrix, _unit_vector(strand.right, columns, space))
        elif strand.right == COLUMN:
            rows, _ = matrix.shape
            unit = _unit_vector(strand.left, rows, space)
            right_factor = multiplied(unit and make("transpose", unit), matrix)
        elif matrix.shape:
            indices = [end for end in (strand.left, strand.right) if isinstance(end, Node)]
            scalars.append(make("entry", matrix, *(indices or (ONE, ONE))))
        else:
            scalars.append(matrix)
    value = mul(*scalars, multiplied(left_factor, right_factor) or ONE)
    if value.shape != shape:
        raise NoProof("a product of matrices whose shapes are not understood")
    return value


def _oriented(strand: Strand) -> Strand:
    """With the result's row on the left and its column on the right. Any other vector becomes a column."""
    is_backwards = strand.left == COLUMN or strand.right == ROW
    is_row_vector = strand.left is None and strand.right != COLUMN
    return strand.reverse() if is_backwards or is_row_vector else strand


def _unit_vector(end: End, size: Node, space: Space) -> Node | None:
    """The vector that picks out the end's index, if it is one."""
    if not isinstance(end, Node):
        return None
    index = space.fresh()
    return make("tabulate", index, make("delta", index, end), ONE, size)
