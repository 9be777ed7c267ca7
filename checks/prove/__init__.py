"""The prover: normal forms and decision procedures. It never samples, and shows a claim defined as well as true."""

from typing import Any

from ..tree import Node

# Each of these files its rules in the tables as it is imported.
from . import (  # noqa: F401
    arithmetic,
    calculus,
    concrete,
    equality,
    equations,
    existence,
    gamma,
    integers,
    logic,
    matrices,
    moments,
    optima,
    order,
    powers,
    refinement,
    rewriting,
    rounding,
    sets,
    splits,
    squaring,
    sums,
    trigonometry,
)
from .attempt import prove
from .exact import NoValue, value

__all__ = ["NoValue", "prove", "sympy_text", "to_sympy", "value"]


def to_sympy(node: Node) -> Any:
    """The unevaluated SymPy object. SymPy is imported only here, for most proofs do without it."""
    from . import display

    return display.to_sympy(node)


def sympy_text(node: Node) -> str:
    from . import display

    return display.text(display.to_sympy(node))
