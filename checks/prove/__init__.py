"""The prover: normal forms and decision procedures. It never samples, and shows a claim defined as well as true."""

from typing import Any

from ..tree import Node
from .exact_value import NoValue, value
from .kernel.attempt import prove

__all__ = ["NoValue", "prove", "sympy_text", "to_sympy", "value"]


def to_sympy(node: Node) -> Any:
    """The unevaluated SymPy object. SymPy is imported only here, for most proofs do without it."""
    from ..symbolic import encoding

    return encoding.to_sympy(node)


def sympy_text(node: Node) -> str:
    from ..symbolic import encoding

    return encoding.text(encoding.to_sympy(node))
