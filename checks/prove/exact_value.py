"""The exact value of a closed term."""

from typing import Any

from ..core.complex_terms import context_mentions_complex, mentions_complex
from ..core.statement import Context
from ..tree import Node
from .algebra.concrete import grid
from .complex_numbers.reductions import real_term
from .kernel.attempt import allowance, start
from .kernel.factors import cancel
from .kernel.rules import NoProof, OutOfBudget


class NoValue(ValueError):
    """The term is undefined, or no closed form for it was found."""


def value(node: Node, context: Context) -> Any:
    """A SymPy number, or a matrix of them."""
    import sympy

    from .kernel.sympy_bridge import Bridge

    try:
        if mentions_complex(node) or context_mentions_complex(context):
            node, context = real_term(node, context, start)
        goal = start(context, allowance(node))
        bridge = Bridge(goal)
        rows = [[bridge.expr(cancel(entry)) for entry in row] for row in grid(goal, node)]
    except NoProof:
        raise NoValue("it is undefined, or beyond what can be computed exactly") from None
    except (OutOfBudget, RecursionError):
        raise NoValue("it takes too much work to compute exactly") from None
    matrix = sympy.Matrix(rows)
    if matrix.free_symbols:
        raise NoValue("it has no closed form that could be found, or depends on a letter that has no value")
    return matrix if node.shape else matrix[0]
