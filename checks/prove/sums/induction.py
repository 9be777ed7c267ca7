"""Induction on a whole number that limits a sum, or is an exponent or a subscript."""

from collections.abc import Iterator

from ...core.sorts import Sort
from ...tree import BINDERS, Node, Symbol, num, substitute, var
from ..kernel.build import add, le, lt
from ..kernel.goal import Goal
from ..kernel.signs import gap, is_comparison
from .relevant_sums import visible
from .search import SEARCH

COUNTER = Symbol("m", sort=Sort.WHOLE)
LATEST_START = 6
# Side conditions deep within another method are not worth an induction.
DEEPEST = 4


def by_induction(goal: Goal, claim: Node) -> bool:
    """The claim is shown for each m from a start up to n. The hypotheses and the sizes of families stay those of n."""
    if goal.work.depth > DEEPEST or not is_comparison(claim):
        return False
    with goal.nested(SEARCH, 1):
        letters = [n for n in dict.fromkeys(_candidates(goal, claim)) if n.symbol in claim.free]
        return any(goal.attempt(_induct, goal, claim, n) for n in letters[:2])


def _candidates(goal: Goal, claim: Node) -> Iterator[Node]:
    """The letters on which the normal form still depends in a way that one step can unfold."""
    parts = list(visible(gap(goal, claim).node, "sum", "prod", "pow", "call", "entry"))
    recurs = any(p.op == "each" and any(map(_is_shifted, p.walk())) for p in goal.hypotheses)
    kinds = {part.op for part in parts}
    # The normal form already says all there is about sums of arbitrary data, unless they run at different paces.
    sums = [part for part in parts if part.op == "sum"]
    is_aligned = not any(part.args[3].op == "mul" for part in sums)
    if is_aligned and any(n.op == "entry" for part in sums for n in part.walk()) and not (recurs or "prod" in kinds):
        return
    for part in parts:
        if part.op in ("sum", "prod"):
            places = part.args[:1:-1]
        elif part.op == "pow" or (part.op == "entry" and recurs):
            places = part.args[1:]
        else:
            places = part.args if part.data in ("exp", "gamma", "binom") else ()
        yield from (n for place in places for n in place.walk() if n.op == "var" and n.symbol.is_whole and not n.shape)


def _is_shifted(node: Node) -> bool:
    return node.op == "entry" and any(index.op == "add" for index in node.args[1:])


def _induct(goal: Goal, claim: Node, n: Node) -> bool:
    start = next((num(k) for k in range(LATEST_START, -2, -1) if goal.plainly(le(k, n))), None)
    m = goal.fresh(var(COUNTER), claim, *(node.args[0] for node in claim.walk() if node.op in BINDERS))
    general = _generalised(claim, n, m)
    if start is None or substitute(general, {m.symbol: n}) != claim:
        return False
    if not goal.holds(substitute(general, {m.symbol: start})):
        return False
    step = goal.assuming(le(start, m), lt(m, n), general)
    goal.note("induction", "By induction from {}: if {}, the same holds one step on.", start, general)
    return step.holds(substitute(general, {m.symbol: add(m, 1)}))


def _generalised(node: Node, n: Node, m: Node) -> Node:
    """With m for n, except in matrices, whose sizes have to fit."""
    if node == n:
        return m
    return node if node.shape or n.symbol not in node.free else node.map(lambda arg: _generalised(arg, n, m))
