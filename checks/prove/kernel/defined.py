"""Showing that a term, a set or a proposition is defined, whatever its value."""

from ...tree import SETS, Node, make
from .build import EVENTS, is_infinite, lt, whole
from .goal import Goal
from .rules import NoProof

# Defined whenever their arguments are.
_TOTAL = frozenset(
    {"eq", "ne", "lt", "le", "pd", "psd", "whole", "member", "subset", "same", "and", "or", "not", "iff"}
    | {"occurs", "set", "interval", "kernel", "span", "shift"}
)
_TOTAL_ON_MATRICES = frozenset(
    {"var", "add", "neg", "mul", "matmul", "transpose", "pinv", "matrix", "identity", "ones", "zeros", "diag"}
    | {"beside", "above", "kronecker", "vec"}
)


def require_defined(goal: Goal, node: Node) -> None:
    goal.remember(("defined", node), lambda: _check(goal, node))


def is_defined(goal: Goal, node: Node) -> bool:
    try:
        require_defined(goal, node)
    except NoProof:
        return False
    return True


def require_whole_limits(goal: Goal, binder: Node) -> None:
    _, _, low, high = binder.args
    goal.require(*(whole(limit) for limit in (low, high) if not is_infinite(limit)))


def _check(goal: Goal, node: Node) -> None:
    if node.op in _TOTAL or (node.shape and node.op in _TOTAL_ON_MATRICES):
        for arg in node.args:
            if not (is_infinite(arg) and node.op in ("interval", "lt", "le")):
                require_defined(goal, arg)
    elif node.op == "implies":
        condition, consequence = node.args
        require_defined(goal, condition)
        require_defined(goal.assuming(condition), consequence)
    elif node.op == "independent":
        for term in node.args:
            require_defined(goal.without(goal.random), term)
        goal.require(*(lt(0, make("prob", event)) for event in node.args[2:] if event.op in EVENTS))
    elif node.op in ("each", "tabulate"):
        require_whole_limits(goal, node)
        inner, _, body = goal.under(node)
        require_defined(inner, body)
    elif node.op in ("forall", "exists", "unique") or node.op in SETS:
        _, body, extent = goal.bind(node).args
        require_defined(goal, extent)
        require_defined(goal.assuming(extent), body)
    elif node.shape:
        goal.require(make("eq", node, node))  # whoever proves equations of matrices shows their sides defined
    else:
        goal.poly(node)
