"""Turns simultaneous equations into a triangular system, which can be solved one variable at a time."""

from collections.abc import Sequence

from ...tree import ONE, ZERO, Node, Symbol, make, substitute
from ..evaluate.conditions import minus

MOST_EQUATIONS = 4  # each elimination may treble the size of the remaining ones


def _seems_linear(node: Node, x: Symbol) -> bool:
    """Whether a node is linear in x. It is only a guess, as the original equations are checked on every case."""
    with_x = [arg for arg in node.args if x in arg.free]
    match node:
        case Node("mul" | "matmul") if len(with_x) > 1:
            return False
        case Node("div", (_, denominator)) if x in denominator.free:
            return False
        case Node("eq" | "var" | "add" | "neg" | "sum" | "mul" | "matmul" | "div" | "entry" | "matrix"):
            return all(_seems_linear(arg, x) for arg in with_x)
    return node.op == "diff"


def _solved(equation: Node, x: Symbol) -> Node:
    """Where the line through the residuals at 0 and at 1 crosses zero."""
    at_zero, at_one = (substitute(minus(*equation.args), {x: at}) for at in (ZERO, ONE))
    return make("div", at_zero, minus(at_zero, at_one))


def _pivot(equations: list[Node], variables: Sequence[Node]) -> tuple[Node, Node] | None:
    """An equation, and a scalar that it can be solved for and that another equation has too."""
    for v in variables:
        with_v = [equation for equation in equations if v.symbol in equation.free]
        if not v.shape and len(with_v) > 1:
            for equation in with_v:
                if _seems_linear(equation, v.symbol):
                    return equation, v
    return None


def _is_scalar_equation(condition: Node) -> bool:
    match condition:
        case Node("eq", (Node(shape=()), _)):
            return bool(condition.free)
    return False


def triangular_form(conditions: Sequence[Node], variables: Sequence[Node]) -> tuple[list[Node], list[Node]]:
    """Equations that follow from the scalar ones, and the variables that they give, in the order to choose them."""
    pending = list(filter(_is_scalar_equation, conditions))[-MOST_EQUATIONS:]
    derived: list[Node] = []
    solved: list[Node] = []
    while (pivot := _pivot(pending, variables)) is not None:
        equation, v = pivot
        value = _solved(equation, v.symbol)
        pending = [substitute(other, {v.symbol: value}) for other in pending if other is not equation]
        derived.append(make("eq", v, value))
        solved.insert(0, v)
    return derived + pending, solved
