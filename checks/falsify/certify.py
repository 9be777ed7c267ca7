"""Evaluates a proposition at one case, with rising effort until its truth is settled or not worth more work."""

from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import NamedTuple

from ..tree import Node
from .budget import meter, working
from .errors import Undefined, Unknown
from .evaluate.compiler import cost, for_data, result_of
from .evaluate.conditions import is_estimated
from .evaluate.scope import Scope
from .evaluate.truth import FALSE, LIKELY, TRUE, UNKNOWN, UNLIKELY, Truth
from .numbers.certainty import Doubt, unwrapped
from .numbers.exact import ExactForms
from .values import ALLOWANCE

# Work, in visits of a node.
FIRST_LOOK = 60_000  # at one case
CLOSER_LOOK = 400_000  # at one case
CLOSER_LOOKS = 700_000  # at all of a claim's cases
EXACTLY = 3  # an effort past those of ball arithmetic


@dataclass(frozen=True)
class Failure:
    """A case at which the proposition is certainly false, or undefined, and the effort that shows it."""

    scope: Scope
    effort: int
    undefined: str = ""


class _Look(NamedTuple):
    """What one effort shows of a case."""

    finding: Truth | Failure
    may_improve: bool = False  # more effort could show more


class Examiner:
    """Judges the cases of one proposition. It alone makes a `Failure`."""

    def __init__(self, proposition: Node, *, closed: bool, counted: bool, defined_only: bool) -> None:
        self.proposition = proposition
        self.closed = closed  # nothing varies
        self.counted = counted  # only one whole number varies, which must then be let grow
        self.defined_only = defined_only  # a case at which it is undefined is no failure
        self.closer_efforts = (1,) if is_estimated(proposition) else (1, 2, EXACTLY)
        self.obstacle = ""  # the last reason why a case could not be settled
        self.spent_closer = 0  # the work spent on closer looks

    def working(self, effort: int) -> AbstractContextManager[None]:
        """The settings for one look at a case."""
        if self.closed:
            usual = ALLOWANCE
        elif effort or self.counted:
            usual = CLOSER_LOOK
        else:
            usual = FIRST_LOOK
        allowance = usual + for_data(self.proposition)
        return working(1, allowance, ExactForms()) if effort == EXACTLY else working(effort, allowance)

    def _look(self, scope: Scope, effort: int) -> _Look:
        with self.working(effort):
            try:
                meter.charge(cost(self.proposition))
                truth, doubt = unwrapped(result_of(self.proposition, scope))
            except Undefined as error:
                self.obstacle = f"it is undefined at the values tried ({error})"
                return _Look(UNKNOWN if self.defined_only else Failure(scope, effort, str(error)))
            except Unknown as error:
                self.obstacle = str(error)
                return _Look(UNKNOWN, may_improve=meter.left >= 0)
        if truth == FALSE and self._fails_despite(doubt):
            return _Look(Failure(scope, effort))
        return _Look(max(truth, UNLIKELY), may_improve=True)

    def _fails_despite(self, doubt: Doubt) -> bool:
        """Whether FALSE with this doubt is a failure. What is false if it is defined is false or undefined."""
        return doubt is Doubt.NONE if self.defined_only else Doubt.ESTIMATED not in doubt

    def judge(self, scope: Scope) -> Truth | Failure:
        """The failure at a case, or else how true the proposition seems there, which is never FALSE."""
        finding, may_improve = self._look(scope, 0)
        for effort in self.closer_efforts:
            if isinstance(finding, Failure) or not may_improve or not self._deserves_more(finding):
                break
            start = meter.spent
            closer, may_improve = self._look(scope, effort)
            self.spent_closer += meter.spent - start + 100 * effort  # precision costs time that visits do not count
            # Fewer methods work on exact forms, so a search that finds nothing with them raises no new doubt.
            if closer != UNKNOWN and not (closer == UNLIKELY and effort == EXACTLY):
                finding = closer
        return finding

    def _deserves_more(self, truth: Truth) -> bool:
        """Whether to look closer. A case that seems false is worth far more work than an unclear one."""
        if self.closed:
            return truth != TRUE
        return self.spent_closer < {UNLIKELY: CLOSER_LOOKS, UNKNOWN: CLOSER_LOOKS // 10}.get(truth, 0)

    def fails_like(self, scope: Scope, failure: Failure) -> Failure | None:
        """The failure at another case, unless it would trade a false value for an undefined one."""
        if failure.effort and self._look(scope, 0).finding in (LIKELY, TRUE):
            return None
        finding = self._look(scope, failure.effort).finding
        if isinstance(finding, Failure) and (failure.undefined or not finding.undefined):
            return finding
        return None
