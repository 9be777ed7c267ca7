"""From a statement to its proof."""

from collections.abc import Sequence

from ..statement import Fact, Proof, Statement
from .hypotheses import start
from .rules import NoProof, OutOfBudget


def prove(statement: Statement, facts: Sequence[Fact] = ()) -> Proof | None:
    try:
        goal = start(statement.context)
        if goal.holds(statement.proposition):
            return Proof(", ".join(dict.fromkeys(note.area for note in goal.work.notes)))
    except (OutOfBudget, NoProof):
        pass
    return None
