"""Induction along a recurrence, with as many base cases as it has steps."""

from ...tree import BINDERS, Node, num, substitute, var
from ..kernel.build import add, le
from ..kernel.goal import Goal
from ..kernel.hypotheses import with_domain
from ..kernel.signs import gap
from ..sums.induction import COUNTER, STARTS
from .reduction import reducer_for

MOST_BASE_CASES = 4
MOST_LETTERS = 2


def along_recurrence(goal: Goal, claim: Node) -> bool:
    """Show the claim for every value, from the least, of one of its whole letters."""
    letters = [
        x for x in claim.walk() if x.op == "var" and x.symbol.is_whole and not x.shape and x.symbol in claim.free
    ]
    sizes = {symbol for part in claim.walk() for size in part.shape for symbol in size.free}
    letters = [n for n in dict.fromkeys(letters) if n.symbol not in sizes and not claim.free & goal.random]
    return any(goal.attempt(_induct, goal, claim, n) for n in letters[:MOST_LETTERS])


def _induct(goal: Goal, claim: Node, n: Node) -> bool:
    start = next((k for k in STARTS if goal.plainly(le(k, n))), None)
    if start is None:
        return False
    m = goal.fresh(var(COUNTER), claim, *(node.args[0] for node in claim.walk() if node.op in BINDERS))

    def claim_at(value: Node) -> Node:
        return substitute(claim, {n.symbol: value})

    for thoroughly in (False, True):
        for count in range(1, (2 if thoroughly else MOST_BASE_CASES) + 1):
            if not _follows(goal, [], claim_at(num(start + count - 1)), thoroughly=True):
                break
            earlier = [claim_at(add(m, k)) for k in range(count)]
            if goal.attempt(_follows, goal.assuming(le(start, m)), earlier, claim_at(add(m, count)), thoroughly):
                goal.note("induction", "By induction from {}, with the recurrence: {}.", num(start), claim)
                return True
    return False


def _follows(goal: Goal, earlier: list[Node], claim: Node, thoroughly: bool) -> bool:
    """Whether the claim follows from its earlier cases, all being reduced by the recurrence."""
    goal = goal.assuming(*(part for case in earlier for part in with_domain(case)))
    reducer = reducer_for(goal, [gap(goal, case).node for case in (claim, *earlier)])
    for case in earlier:
        if case.op != "eq":  # an equation is among the reducer's rules already
            reducer.unsolved.append(Node(case.op, (num(0), reducer.reduced(gap(goal, case)).node)))
    return reducer.proves(claim, thoroughly=thoroughly)
