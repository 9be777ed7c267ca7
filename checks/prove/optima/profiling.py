"""An inequality that bounds one side over letters which the other side lacks, as a likelihood's maximum does."""

from ...tree import Node, make, substitute
from ..calculus.intervals import bounds
from ..kernel.build import AVERAGES
from ..kernel.goal import Goal

MOST_LETTERS = 3


def by_profiling(goal: Goal, claim: Node) -> bool:
    """The smaller side is at most its maximum over one such letter; the greater at least its minimum."""
    parts = list(claim.walk())
    if any(part.op in AVERAGES for part in parts) or not any(part.data in ("ln", "exp") for part in parts):
        return False
    smaller, greater = claim.args
    numbers = [x for x in goal.context.variables if not (x.shape or x.symbol.is_whole or x.symbol.is_random)]
    for op, side, other in (("max", smaller, greater), ("min", greater, smaller)):
        letters = [x for x in numbers if x.symbol in side.free - other.free]
        if not other.free or len(letters) > MOST_LETTERS:
            continue
        for x in letters:
            with goal.nested("profiling", MOST_LETTERS):
                if (best := goal.attempt(_optimum, goal, op, side, x)) is None:
                    continue
                goal.poly(side)
                goal.note("optima", "Over {}, the extreme value of {} is {}.", x, side, best)
                return goal.holds(make(claim.op, best, greater) if op == "max" else make(claim.op, smaller, best))
    return False


def _optimum(goal: Goal, op: str, side: Node, x: Node) -> Node:
    """The maximum or minimum over an interval in which the hypotheses put the letter."""
    interval = bounds(goal, x, goal.hypotheses)
    goal.require(interval.contains(x))
    t = goal.fresh(x, side)
    return goal.normal(make(op, t, substitute(side, {x.symbol: t}), interval.contains(t)))
