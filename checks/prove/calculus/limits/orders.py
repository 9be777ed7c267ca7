"""That a term stays bounded near a point, which is what an O-term claims."""

from ....tree import INFINITY, Node
from ...kernel.build import is_infinite
from ...kernel.goal import Goal
from ...kernel.rules import NoProof
from ..intervals import FROM_ABOVE, FROM_BELOW
from .asymptotics import Approach
from .expansion import IMPRECISE, Expansion
from .growth_rates import sign, trend
from .limits import ORDERS, SIDES


def bounded(goal: Goal, claim: Node) -> bool:
    """On each side of the point, no term of the expansion grows, and nor does its remainder."""
    x, body, point = goal.bind(claim).args
    if is_infinite(point):
        sides: tuple[int, ...] = (FROM_BELOW if point == INFINITY else FROM_ABOVE,)
    elif x.symbol.is_whole:
        return False
    else:
        goal.poly(point)
        sides = SIDES[str(claim.data or "")]
    goal.note("calculus", "An expansion with a bounded remainder shows that {}.", claim)
    return all(_is_bounded(goal, body, x, point, side) for side in sides)


def _is_bounded(goal: Goal, body: Node, x: Node, point: Node, side: int) -> bool:
    for order in ORDERS:
        try:
            expansion = Approach(goal, x, point, side, order)(body)
        except NoProof as failure:
            if failure.args != (IMPRECISE,):
                raise
            continue
        if _has_growing_term(expansion):
            return False
        if all(trend(goal, rate) in (-1, 0) for rate in expansion.errors):
            return True
    return False


def _has_growing_term(expansion: Expansion) -> bool:
    """Whether some term is not shown to be bounded, or to vanish."""
    goal = expansion.goal
    return any(trend(goal, rate) not in (-1, 0) and sign(goal, c) != 0 for rate, c in expansion.terms)
