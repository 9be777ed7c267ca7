"""Claims about series that have no closed form: their signs, and shifts of the index."""

from collections.abc import Iterator
from itertools import product

from ....tree import INFINITY, Node
from ...kernel.build import add, at, le, mul
from ...kernel.factors import is_zero
from ...kernel.goal import Goal
from ...kernel.signs import gap, is_comparison
from ..expressions import linear_combination

# How many first terms may be taken out of a series. Every combination is tried, so the series must be few.
SHIFTS = range(3)
MOST_SERIES = 3


def signs(goal: Goal, node: Node) -> Iterator[Node]:
    """A series of terms of one sign is beyond its first term."""
    if not _is_series(node):
        return
    inner, _, term = goal.under(node)
    for direction in (1, -1):
        if inner.plainly(le(0, mul(direction, term))):
            yield le(mul(direction, _term(node, 0)), mul(direction, node))


def shifted_series(goal: Goal, claim: Node) -> bool:
    """Take some first terms out of each series, so that the remaining ones cancel."""
    if not is_comparison(claim) or INFINITY not in claim.walk():
        return False
    difference = gap(goal, claim)
    atoms = [atom for atom in difference.atoms if _is_series(atom.node)]
    if not 0 < len(atoms) <= MOST_SERIES or (combination := linear_combination(difference, atoms)) is None:
        return False
    weighted, rest = combination
    index, *_ = atoms[0].node.args
    k = goal.fresh(index, claim)
    for shifts in product(SHIFTS, repeat=len(weighted)):
        heads, tails = [], []
        for (series, weight), shift in zip(weighted, shifts):
            heads += [mul(weight, _term(series, j)) for j in range(shift)]
            tails.append(mul(weight, _term(series, shift, k)))
        tails_cancel = is_zero(goal.assuming(le(0, k)).poly(add(*tails)))
        if tails_cancel and is_zero(rest + goal.poly(add(*heads))):
            goal.note("calculus", "After a shift of the index the series agree term by term.")
            return True
    return False


def _is_series(node: Node) -> bool:
    match node:
        case Node("sum", (_, _, _, high)):
            return high == INFINITY
    return False


def _term(series: Node, *steps: Node | int) -> Node:
    """The term that comes so many steps after the first."""
    _, _, low, _ = series.args
    (term,) = at(series, add(low, *steps))
    return term
