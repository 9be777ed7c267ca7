"""Evaluates a proposition at one case, with rising effort until its truth is settled or not worth more work."""

from contextlib import AbstractContextManager
from dataclasses import dataclass

from ..tree import Node
from .budget import Undefined, Unknown, meter, working
from .evaluate.compiler import Scope, compiled, cost, for_data
from .evaluate.conditions import is_estimated
from .evaluate.logic import FALSE, LIKELY, TRUE, UNKNOWN, UNLIKELY, Truth
from .numbers.exact import of_rational
from .values import ALLOWANCE

# Work, in visits of a node: for a first look at a case, for one closer look, and for all of a claim's closer looks.
GLANCE, CLOSER_LOOK, CLOSER_LOOKS = 60_000, 400_000, 700_000
EXACTLY = 3  # an effort past those of ball arithmetic


@dataclass(frozen=True)
class Failure:
    """A case at which the proposition is certainly false, or undefined, and the effort that shows it."""

    scope: Scope
    effort: int
    undefined: str = ""


class Examiner:
    def __init__(self, proposition: Node, closed: bool, counted: bool, defined_only: bool) -> None:
        """`closed` if nothing varies; `counted` if only one whole number does, which must then be let grow."""
        self.proposition, self.closed, self.counted, self.defined_only = proposition, closed, counted, defined_only
        self.efforts = (0, 1) if is_estimated(proposition) else (0, 1, 2, EXACTLY)
        self.obstacle = ""  # the last reason why a case could not be settled
        self.closer = 0  # the work spent on closer looks

    def working(self, effort: int) -> AbstractContextManager[None]:
        usual = ALLOWANCE if self.closed else CLOSER_LOOK if effort or self.counted else GLANCE
        allowance = usual + for_data(self.proposition)
        return working(1, allowance, of_rational) if effort == EXACTLY else working(effort, allowance)

    def _look(self, scope: Scope, effort: int) -> tuple[Truth | Failure, bool]:
        """What this effort shows, and whether it left work to spare."""
        with self.working(effort):
            try:
                meter.charge(cost(self.proposition))
                truth: Truth = compiled(self.proposition)(scope)
            except Undefined as error:
                self.obstacle = f"it is undefined at the values tried ({error})"
                return UNKNOWN if self.defined_only else Failure(scope, effort, str(error)), False
            except Unknown as error:
                self.obstacle = str(error)
                return UNKNOWN, meter.spent <= meter.limit
            if truth == FALSE and not (self.defined_only and meter.presumed):
                return Failure(scope, effort), False
            return max(truth, UNLIKELY), True

    def judge(self, scope: Scope) -> Truth | Failure:
        result, spare = self._look(scope, 0)
        for effort in self.efforts[1:]:
            if isinstance(result, Failure) or not spare or not self._deserves_more(result):
                break
            start = meter.spent
            closer, spare = self._look(scope, effort)
            self.closer += meter.spent - start + 100 * effort  # high precision costs time that visits do not count
            # Fewer methods work on exact forms, so a search that finds nothing with them raises no new doubt.
            result = result if closer == UNKNOWN or closer == UNLIKELY and effort == EXACTLY else closer
        return result

    def _deserves_more(self, truth: Truth) -> bool:
        """A case that seems false is worth far more work than an unclear one, and an only case is worth all."""
        if self.closed:
            return truth != TRUE
        return self.closer < {UNLIKELY: CLOSER_LOOKS, UNKNOWN: CLOSER_LOOKS // 10}.get(truth, 0)

    def fails_like(self, scope: Scope, failure: Failure) -> Failure | None:
        """The failure at another case, unless it would trade a false value for an undefined one."""
        if failure.effort and self._look(scope, 0)[0] in (LIKELY, TRUE):
            return None
        result, _ = self._look(scope, failure.effort)
        return result if isinstance(result, Failure) and bool(result.undefined) <= bool(failure.undefined) else None
