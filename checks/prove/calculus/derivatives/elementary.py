"""The derivatives of the elementary functions."""

from ....elementary import ELEMENTARY, term_at
from ....tree import Node
from ...kernel.rules import NoProof
from .constructors import both


def derivative_at(name: str, argument: Node) -> tuple[Node, Node]:
    """A function's derivative at an argument, and an open condition on the argument under which that holds."""
    row = ELEMENTARY.get(name)
    if row is None or row.derivative is None or row.differentiable is None:
        raise NoProof(f"no derivative of {name}")
    return term_at(row.derivative, argument), both(*(term_at(condition, argument) for condition in row.differentiable))
