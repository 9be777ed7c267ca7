"""Sample values for a search that has no claim to test, such as that for a member of a set."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import cycle

from ..evaluate.scope import Scope
from .draws import Draw, Styles
from .plans import DRAWS, Plan


def drawn(plans: Sequence[Plan], styles: Iterable[Styles], start: Scope, draws: int = DRAWS) -> Iterator[Scope | None]:
    """A case in each of the styles, from each plan in turn, with None for a try that found none."""
    from .engine import source  # plain arithmetic never needs Hypothesis, which is slow to import

    choices = source()
    return (plan.build(start, Draw(choices, own), draws) for plan, own in zip(cycle(plans), styles))
