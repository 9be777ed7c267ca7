"""Induction on a whole number that limits a sum, or is an exponent or a subscript."""

from collections.abc import Iterator

from ...tree import BINDERS, Node, Symbol, num, substitute, var
from ..build import add, le, lt
from ..goal import Goal
from ..rules import method

COUNTER = Symbol("m", integer=True)
LATEST_START = 6
# Side conditions deep within another method are not worth an induction.
DEEPEST = 4
_UNDER_WAY = "an induction is under way"


@method("eq", "le", "lt", cost=95)
def by_induction(goal: Goal, claim: Node) -> bool:
    """The claim is shown for each m from a start up to n. The hypotheses and the sizes of families stay those of n."""
    if goal.work.shared.get(_UNDER_WAY) or goal.work.depth > DEEPEST:
        return False
    goal.work.shared[_UNDER_WAY] = True
    try:
        letters = [n for n in dict.fromkeys(_candidates(claim)) if n.symbol in claim.free]
        return any(goal.attempt(_induct, goal, claim, n) for n in letters[:2])
    finally:
        goal.work.shared[_UNDER_WAY] = False


def _candidates(claim: Node) -> Iterator[Node]:
    for node in claim.walk():
        if node.op in ("sum", "prod", "pow", "entry") or node.data in ("factorial", "binom"):
            for place in node.args[{"sum": 2, "prod": 2, "call": 0}.get(node.op, 1) :][::-1]:
                yield from (
                    part for part in place.walk() if part.op == "var" and part.symbol.integer and not part.shape
                )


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
