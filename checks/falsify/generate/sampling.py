"""Sample values for a search that has no claim to test, such as that for a member of a set."""

from collections.abc import Iterator, Sequence
from itertools import cycle

from ..evaluate.scope import Scope
from .draws import Styles
from .plans import DRAWS, Plan


def drawn(plans: Sequence[Plan], styles: Styles, start: Scope, draws: int = DRAWS) -> Iterator[Scope | None]:
    """Cases from each plan in turn, without end, with None for a try that found none."""
    from .engine import examples  # plain arithmetic never needs Hypothesis, which is slow to import
    from .strategies import Meeting

    return map(next, cycle([examples(Meeting(plan, styles, start, draws)) for plan in plans]))
