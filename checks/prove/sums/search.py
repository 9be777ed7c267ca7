"""What the methods that search for lemmas share."""

from collections.abc import Callable, Iterable

from ...tree import Node
from ..goal import Goal
from ..order import formula

Lemma = tuple[str, Node]  # the name of a general result, and an instance of it
# The dear methods do not call one another: each would search again for every side condition.
SEARCH = "a search about sums"


def usable(goal: Goal, lemmas: Iterable[Lemma]) -> dict[Node, str]:
    """Those that are new and defined, with their names."""
    read = ((goal.attempt(formula, goal, p), p, name) for name, p in lemmas if p not in goal.hypotheses)
    return dict({known: (p, name) for known, p, name in read if known}.values())


def closes(goal: Goal, area: str, lemmas: Iterable[Lemma], suffice: Callable[[list[Node]], bool]) -> bool:
    """Whether the lemmas suffice. The trace names only the kinds that are needed."""
    names = usable(goal, lemmas)
    if not names or not suffice(list(names)):
        return False
    for name in dict.fromkeys(names.values()):
        others = {p: other for p, other in names.items() if other != name}
        if others and suffice(list(others)):
            names = others
    for lemma, name in names.items():
        goal.note(area, f"By {name}, {{}}.", lemma)
    return True
