"""Comparisons that the normal form settles."""

from ..tree import Node
from .algebra import is_zero
from .enclose import closed_sign
from .goal import Goal
from .rules import method
from .signs import ALLOWED, gap, is_comparison, signs


@method(*ALLOWED, cost=10)
def _by_normal_form(goal: Goal, p: Node) -> bool:
    if not is_comparison(p):
        return False
    difference = gap(goal, p)
    if not p.free and (constant := difference.constant) is not None:
        goal.note("arithmetic", "Exact arithmetic shows {}.", p)
        return (constant > 0) - (constant < 0) in ALLOWED[p.op]
    if is_zero(difference):
        goal.note("algebra", "Expanded and over one denominator, both sides of {} are the same.", p)
        return 0 in ALLOWED[p.op]
    if difference.atoms and not difference.free and (sign := closed_sign(goal, difference)):
        goal.note("arithmetic", "Ball arithmetic, which bounds every rounding error, shows {}.", p)
        return sign in ALLOWED[p.op]
    goal.note("order", "The signs of its terms and factors give {}.", p)
    return signs(goal, difference) <= ALLOWED[p.op]
