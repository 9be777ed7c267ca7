"""Means of products of random columns, by Isserlis' rule: each takes its mean, or pairs with another."""

from collections.abc import Iterator
from dataclasses import replace

from ...tree import ONE, Node, make
from ..kernel.build import mul
from ..kernel.rules import NoProof
from .laws import mean_and_covariance
from .randomness import World
from .terms import COLUMN, JOINT, ROW, Socket, Strand, Term, chain

MOST_SOCKETS = 8  # 764 ways to pair


def plug_entries(term: Term, world: World) -> Term:
    """Where a family occurs as a column, its single entries become strands too."""
    plugged = {socket.variable.symbol for socket in term.sockets}
    entries = [factor for factor in term.factors if world.letters(factor) & plugged]
    if not all(map(world.is_site, entries)):
        raise NoProof("the expectation of a function of a random vector")
    strands = (Strand(entry.args[1], None, Socket(entry.args[0], -1 - k)) for k, entry in enumerate(entries))
    return replace(term, factors=tuple(f for f in term.factors if f not in entries), strands=(*term.strands, *strands))


def contract(term: Term, world: World) -> list[Term]:
    """Terms without sockets. Up to two occurrences of a variable, the rule holds for any law."""
    bare = Term(strands=term.strands)
    sockets = bare.sockets
    if len(sockets) > MOST_SOCKETS:
        raise NoProof("a moment of too high an order")
    for variable in {socket.variable for socket in sockets}:
        if sum(s.variable == variable for s in sockets) > 2 and world.laws[variable.symbol].law.data != "normal":
            raise NoProof("third and higher moments of a random vector that is not normal")
    return list(_pairings(bare, sockets, world))


def _pairings(term: Term, sockets: list[Socket], world: World) -> Iterator[Term]:
    if not sockets:
        yield term
        return
    first, *rest = sockets
    mean, spread = mean_and_covariance(world.goal, world.laws[first.variable.symbol])
    opened = term.relabel({first: JOINT})
    if mean.op != "zeros":
        yield from _pairings((opened * Term(strands=(Strand(JOINT, mean, None),))).join(), rest, world)
    for other in rest:
        if other.variable == first.variable:
            joined = (opened * Term(strands=(Strand(JOINT, spread, other),))).join().relabel({other: JOINT}).join()
            yield from _pairings(joined, [socket for socket in rest if socket != other], world)


def assemble(term: Term, shape: tuple[Node, ...], world: World) -> Node:
    """The tree of a term that has no sockets left."""
    scalars, outer = list(term.constants), {}
    for strand in term.strands:
        if strand.left == COLUMN or strand.right == ROW or (strand.left is None and strand.right != COLUMN):
            strand = strand.reverse()
        matrix = strand.matrix
        if matrix is None:
            raise NoProof("a product of matrices whose shapes are not understood")
        if strand.left == ROW:
            outer[0] = chain(matrix, _unit(strand.right, matrix.shape[1], world))
        elif strand.right == COLUMN:
            unit = _unit(strand.left, matrix.shape[0], world)
            outer[1] = chain(unit and make("transpose", unit), matrix)
        else:
            indices = [end for end in (strand.left, strand.right) if isinstance(end, Node)]
            scalars.append(make("entry", matrix, *(indices or (ONE, ONE))) if matrix.shape else matrix)
    value = mul(*scalars, chain(outer.get(0), outer.get(1)) or ONE)
    if value.shape != shape:
        raise NoProof("a product of matrices whose shapes are not understood")
    return value


def _unit(end: object, size: Node, world: World) -> Node | None:
    if not isinstance(end, Node):
        return None
    index = world.fresh()
    return make("tabulate", index, make("delta", index, end), ONE, size)
