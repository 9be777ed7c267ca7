"""The cases of one proposition: a strategy for those that meet its givens, or a list of them all where they are few."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from ... import tree
from ...core.statement import Context
from ...tree import Node, make
from ..budget import working
from ..errors import Undefined, Unknown
from ..evaluate.compiler import for_data
from ..evaluate.scope import SKEW, Scope, key
from .constraints import Constraints
from .draws import Styles
from .plans import DRAWS, SKEWS, Plan, met
from .smt import models
from .targets import ANYWHERE, Target, premises

if TYPE_CHECKING:
    from .strategies import Meeting

# Work, in visits of a node.
BUILDING = 60_000  # one case
LISTING = 300_000  # all the cases that there are


def _premise(node: Node) -> Node:
    """What must be true of a case for the claim to say anything of it."""
    match node:
        case Node("implies", (premise, _)):
            return premise
        case Node("each", (index, body, low, high)) if (inner := _premise(body)) != tree.TRUE:
            return make("not", make("each", index, make("not", inner), low, high))
    return tree.TRUE


class Cases:
    """Values that certainly meet the givens that a proposition depends on."""

    def __init__(self, proposition: Node, context: Context) -> None:
        self.proposition = proposition
        self.premise = _premise(proposition)
        self.constraints = Constraints(proposition, context)
        self.core = self.constraints.core
        self.names = [key(v.symbol) for v in self.core.variables]  # the keys of all that varies
        if self.constraints.unspecified:
            self.names.append(SKEW)
        self.taken = proposition.free | {v.symbol for v in self.core.variables}
        self.is_counted = len(self.core.variables) == 1 and all(map(is_whole_scalar, self.core.variables))
        self._givens = Plan(self.core.variables, self.core.conditions, self.core.sizes)
        self._for_data = sum(map(for_data, self.core.conditions))

    def strategy(self, plan: Plan, styles: Styles, draws: int = DRAWS, allowance: int = BUILDING) -> "Meeting":
        """The Hypothesis strategy that builds cases by a plan."""
        from .strategies import meeting  # plain arithmetic never needs Hypothesis, which is slow to import

        skewed = bool(self.constraints.unspecified)
        return meeting(plan, styles, self.constraints.laws, draws, allowance + self._for_data, skewed)

    def plans(self, targets: Iterable[Target]) -> list[Plan]:
        """Ways to build cases that meet the givens and one of the targets."""
        distinct = dict.fromkeys(targets)
        return [plan for target in distinct for plan in self.core.plans(target.conditions, target.variables)]

    def premise_plans(self, hints: Sequence[Node] = ()) -> list[Plan]:
        """Ways to build cases that meet a hint, or a premise of the proposition."""
        hinted = [target for hint in hints if hint.free <= self.taken for target in ANYWHERE.meeting(hint)]
        return self.plans([*hinted, *premises(self.proposition, self.taken)])

    def admits(self, scope: Scope) -> bool:
        """Whether values that were found in some other way certainly meet the givens."""
        with suppress(Unknown), working(0, BUILDING + self._for_data):
            return self._givens.admits(scope) and self.constraints.unmet(scope) is None
        return False

    def meets_premise(self, scope: Scope) -> bool:
        return self._givens.admits(scope) and met(self.premise, scope)

    def everything(self) -> list[Scope] | None:
        """All the cases that there are, if they are few."""
        if not self.constraints.unspecified:
            with suppress(Unknown, Undefined), working(0, LISTING + self._for_data):
                return self._givens.everything(self.constraints.start)
        return None

    def from_z3(self, goal: Node) -> Iterable[Scope]:
        """A case that z3 proposes for a goal, if it has one that meets the givens."""
        start = {**self.constraints.start, SKEW: SKEWS[0]}
        return filter(self.admits, models(self.core.variables, [*self.core.conditions, goal], start))


def is_whole_scalar(variable: Node) -> bool:
    return variable.op == "var" and variable.symbol.is_whole and not variable.shape
