"""Asking for a case distinction in the middle of a calculation."""

from ...tree import Node
from ..kernel.build import eq, ne
from ..kernel.factors import factor
from ..kernel.goal import Goal
from ..kernel.normal_form import Poly
from .limits.growth_rates import sign


class CaseSplit(Exception):
    """The answer depends on whether a proposition about the other letters holds."""

    def __init__(self, condition: Node) -> None:
        super().__init__(condition)
        self.condition = condition


def vanishes(goal: Goal, value: Poly) -> bool:
    """Whether the value is 0. If the hypotheses leave that open, ask for a split on a factor that may be 0."""
    if sign(goal, value) == 0:
        return True
    if value.constant is not None or goal.plainly(ne(value.node, 0)):
        return False
    _, factors = factor(value)
    doubtful = [atom.node for atom, _ in factors if not goal.plainly(ne(atom.node, 0))]
    raise CaseSplit(eq(doubtful[0] if doubtful else value.node, 0))
