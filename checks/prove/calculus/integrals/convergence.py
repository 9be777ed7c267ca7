"""Showing that an integral exists, when its value is not known."""

from ....tree import Node
from ...kernel.build import at, conjuncts, eq, le, may_be_infinite
from ...kernel.goal import Goal
from ...kernel.hypotheses import domain
from ...kernel.rules import NoProof
from ..intervals import BOTH_SIDES, Interval
from ..limits.limits import is_integrable


def require_integrable(goal: Goal, body: Node, x: Node, interval: Interval) -> None:
    """Show that the integral converges at both ends, for a body that is continuous inside the interval."""
    if _is_given_finite(goal, body, x, interval):
        return
    if not all(is_integrable(goal, body, x, interval, side) for side in BOTH_SIDES):
        raise NoProof("the integral may diverge")


def _is_given_finite(goal: Goal, body: Node, x: Node, interval: Interval) -> bool:
    """Whether a given makes this very integral finite. A side of a relation can be defined and yet infinite."""
    inner = goal.assuming(interval.contains(x))
    givens = [part for given in goal.context.givens for part in conjuncts(given.condition)]
    finite = _finite_terms(givens)
    for term in finite + _terms_below_infinity(givens):
        match term:
            case Node("integral", (_, _, low, high)) if Interval(low, high) == interval.interior:
                (integrand,) = at(term, x)
                is_the_same = inner.plainly(eq(integrand, body))
                if is_the_same and (term in finite or inner.plainly(le(0, body))):
                    return True
    return False


def _finite_terms(givens: list[Node]) -> list[Node]:
    """The terms that must have a value for the givens to make sense."""
    equations = [condition.args for given in givens for condition in domain(given) if condition.op == "eq"]
    return [term for term, _ in equations]


def _terms_below_infinity(givens: list[Node]) -> list[Node]:
    terms = []
    for given in givens:
        match given:
            case Node("lt", (term, _)):
                terms.append(term)
            case Node("le", (term, bound)) if not may_be_infinite(bound):
                terms.append(term)
    return terms
