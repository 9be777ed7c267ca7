"""The kinds of function that the prover is made of, and the two ways in which one gives up."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from ...tree import Node

Function = Callable[..., Any]


class NoProof(Exception):
    """This way does not lead to a proof; another may."""


class OutOfBudget(Exception):
    """The work allowed for a statement is spent. Only `prove` catches it."""


@dataclass(frozen=True)
class Rows:
    """For each operation, the functions that serve it, in order."""

    functions: dict[str, list[Function]]

    def of(self, node: Node) -> Sequence[Function]:
        operation = str(node.data) if node.op == "call" else node.op
        return self.functions.get(operation, ())


def by_operation(*rows: tuple[Function, str]) -> Rows:
    """File each function under the operations named beside it.

    >>> by_operation((min, "lt le"), (max, "le")).of(Node("le")) == [min, max]
    True
    """
    functions: dict[str, list[Function]] = {}
    for function, operations in rows:
        for operation in operations.split():
            functions.setdefault(operation, []).append(function)
    return Rows(functions)


@dataclass(frozen=True)
class Table:
    """What a goal may try. Each function takes the goal and a node, and may raise NoProof to let the next one try."""

    # proposition -> whether it was shown to be defined and true
    quick_methods: Rows
    thorough_methods: Rows
    # term -> an equal Node or Poly, or None to pass. Where the result is defined, the term must be too.
    rules: Rows
    # atom -> propositions that are true of it, for the solver
    facts: Rows
    # hypothesis -> propositions that follow from it. The goal holds the earlier hypotheses.
    readers: Rows
    # claim or hypothesis -> an equivalent proposition, defined just where it is, or None to pass
    unfoldings: Rows
    # closed atom -> a ball that contains it, at flint's current precision, or None to pass
    enclosures: Rows
