"""What the methods that search for lemmas share."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from ...tree import Node
from ..kernel.goal import Goal
from ..order.comparisons import formula

Instance = tuple[str, Node]  # the name of a general result, and an instance of it
# The dear methods do not call one another: each would search again for every side condition.
SEARCH = "a search about sums"
# A longer instance would not help a reader.
LONGEST_NOTED = 50


def usable(goal: Goal, lemmas: Iterable[Instance]) -> dict[Node, str]:
    """Those that are new and defined, with their names."""
    read = ((goal.attempt(formula, goal, p), p, name) for name, p in lemmas if p not in goal.hypotheses)
    return dict({known: (p, name) for known, p, name in read if known}.values())


def closes(goal: Goal, area: str, lemmas: Iterable[Instance], suffice: Callable[[list[Node]], bool]) -> bool:
    """Whether the lemmas suffice. The trace names only the kinds that are needed."""
    with quietly(goal):
        names = usable(goal, lemmas)
        if not names or not suffice(list(names)):
            return False
        for name in reversed(dict.fromkeys(names.values())):
            others = {p: other for p, other in names.items() if other != name}
            if others and suffice(list(others)):
                names = others
    for name, times in Counter(names.values()).items():
        shown = [lemma for lemma in names if names[lemma] == name and times == 1 and lemma.size <= LONGEST_NOTED]
        goal.note(area, f"By {name}, {{}}." if shown else f"The result follows by {name}.", *shown)
    return True


@contextmanager
def quietly(goal: Goal) -> Iterator[None]:
    """What was shown only in looking for lemmas does not belong in the trace."""
    start = len(goal.work.notes)
    yield
    del goal.work.notes[start:]
