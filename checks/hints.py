"""Mends for a false step. Each is checked before it is offered."""

from .report import Outcome
from .statement import Statement


def hints(statement: Statement, outcome: Outcome) -> tuple[str, ...]:
    return ()
