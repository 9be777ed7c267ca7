"""The tables through which every part of the prover plugs in. Each is keyed by op, or by a function's name."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from ..tree import Node


class NoProof(Exception):
    """This way does not lead to a proof; another may."""


class OutOfBudget(Exception):
    """The work allowed for a statement is spent. Only `prove` catches it."""


Function = TypeVar("Function", bound=Callable[..., Any])


class Row(NamedTuple):
    cost: int
    name: str
    function: Callable[..., Any]


class Table:
    """A decorator that files a function under some ops. Rows are tried by cost, then by name, never by import order."""

    def __init__(self) -> None:
        self.rows: defaultdict[str, list[Row]] = defaultdict(list)

    def __call__(self, *ops: str, cost: int = 70) -> Callable[[Function], Function]:
        def register(function: Function) -> Function:
            for op in ops:
                self.rows[op].append(Row(cost, f"{function.__module__}.{function.__name__}", function))
                self.rows[op].sort(key=lambda row: row[:2])
            return function

        return register

    def of(self, node: Node) -> list[Row]:
        return self.rows.get(str(node.data) if node.op == "call" else node.op, [])


# (goal, term) -> an equal Node or Poly, or None to pass. Where the result is defined, the term must be too.
rule = Table()
# (goal, proposition) -> whether it was shown to be defined and true.
method = Table()
# (goal, atom) -> propositions that are true of it, for the solver.
facts = Table()
# (goal, hypothesis) -> propositions that follow from it. The goal holds the earlier hypotheses.
reader = Table()
# (goal, proposition) -> an equivalent one, defined just where it is, or None to pass. Serves claims and hypotheses.
unfold = Table()

# Methods up to this cost (normal forms, signs, the solver) are cheap enough to ask in passing.
PLAIN = 50
