"""The rule for each operation of the tree that has a value on arrays."""

from collections.abc import Callable

from ..core.complex_terms import mentions_complex
from ..tree import INFINITY, SETS, Node
from . import arithmetic, conditions, derivatives, functions, ranges
from .errors import Unsupported, quoted
from .frames import Rule
from .linear import matrices

RULES: dict[str, Rule] = {
    **arithmetic.RULES,
    **functions.RULES,
    **ranges.RULES,
    **conditions.RULES,
    **matrices.RULES,
    **derivatives.RULES,
}
# The operations that are evaluated as another term, where they can be.
_RESTATED: dict[str, Callable[[Node], Node]] = {
    "member": conditions.as_condition,
    **dict.fromkeys(("diff", "hessian"), derivatives.written_out),
}
_NAMES = {
    "integral": "an integral",
    "limit": "a limit",
    "expect": "an expectation",
    "cov": "a variance or covariance",
    "prob": "a probability",
    **dict.fromkeys(("argmax", "argmin"), "a set of best points"),
}


def require_rules(node: Node) -> None:
    """Raise Unsupported, with the operation's name, unless every part of the node can be evaluated."""
    if mentions_complex(node):
        raise Unsupported(f"{quoted(node)} has complex numbers in it, which are not evaluated on arrays.")
    if node.op in _RESTATED:
        require_rules(_RESTATED[node.op](node))
        return
    if node.op not in RULES:
        name = _NAMES.get(node.op, "a set" if node.op in SETS else f"the operation `{node.op}`")
        raise Unsupported(f"{quoted(node)} is {name}, which is not evaluated on arrays.")
    if node.op in ("sum", "prod", "each") and any(INFINITY in limit.walk() for limit in node.args[2:]):
        raise Unsupported(f"{quoted(node)} has an infinite range, which is not evaluated on arrays.")
    if node.op in ("max", "min", "forall", "exists", "unique"):
        ranges.as_range(node)
    for arg in node.args:
        require_rules(arg)
