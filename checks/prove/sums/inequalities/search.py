"""What the methods that search for lemmas share."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress

from ....tree import Node
from ...kernel.goal import Goal
from ...kernel.instantiation import Value
from ...kernel.lemma import Lemma, apply
from ...kernel.rules import NoProof
from ...order.comparisons import formula

Instance = tuple[str, Node]  # the name of a general result, and an instance of it
# The dear methods do not call one another: each would search again for every side condition.
SEARCH = "a search about sums"
# A longer instance would not help a reader.
LONGEST_NOTED = 50


def applied(goal: Goal, lemma: Lemma, values: Mapping[str, Value]) -> list[Instance]:
    """The lemma's instance, or nothing if the quick methods do not show its premises."""
    with suppress(NoProof):
        return [(lemma.name, apply(goal, lemma, values, quick=True, noted=False))]
    return []


def usable(goal: Goal, lemmas: Iterable[Instance]) -> dict[Node, str]:
    """Those that are new and defined, with their names."""
    by_formula = {}
    for name, instance in lemmas:
        if instance not in goal.hypotheses and (read := goal.attempt(formula, goal, instance)):
            by_formula[read] = instance, name
    return dict(by_formula.values())


def closes(goal: Goal, area: str, lemmas: Iterable[Instance], suffice: Callable[[list[Node]], bool]) -> bool:
    """Whether the lemmas suffice. The trace names only the kinds that are needed."""
    with quietly(goal):
        names = usable(goal, lemmas)
        if not names or not suffice(list(names)):
            return False
        for name in reversed(dict.fromkeys(names.values())):
            others = {instance: other for instance, other in names.items() if other != name}
            if others and suffice(list(others)):
                names = others
    for name in dict.fromkeys(names.values()):
        _note(goal, area, name, [instance for instance in names if names[instance] == name])
    return True


def _note(goal: Goal, area: str, name: str, instances: list[Node]) -> None:
    match instances:
        case [only] if only.size <= LONGEST_NOTED:
            goal.note(area, f"By {name}, {{}}.", only)
        case _:
            goal.note(area, f"The result follows by {name}.")


@contextmanager
def quietly(goal: Goal) -> Iterator[None]:
    """What was shown only in looking for lemmas does not belong in the trace."""
    start = len(goal.work.notes)
    yield
    del goal.work.notes[start:]
