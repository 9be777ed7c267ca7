"""Turns simultaneous equations into a triangle that can be solved one variable at a time."""

from collections.abc import Sequence

from ...tree import ONE, ZERO, Node, Symbol, make, substitute

MOST_EQUATIONS = 4  # each elimination may treble the size of the remaining ones


def _seems_linear(node: Node, x: Symbol) -> bool:
    """Only a guess, as the original equations are checked on every case."""
    holders = [arg for arg in node.args if x in arg.free]
    if node.op in ("mul", "matmul") and len(holders) > 1 or node.op == "div" and x in node.args[1].free:
        return False
    if node.op not in ("eq", "var", "add", "neg", "sum", "mul", "matmul", "div", "entry", "matrix"):
        return node.op == "diff"
    return all(_seems_linear(arg, x) for arg in holders)


def _solved(equation: Node, x: Symbol) -> Node:
    """Where the line through the values at 0 and at 1 crosses zero."""
    gap = make("add", equation.args[0], make("neg", equation.args[1]))
    start, end = (substitute(gap, {x: at}) for at in (ZERO, ONE))
    return make("div", start, make("add", start, make("neg", end)))


def triangle(conditions: Sequence[Node], variables: Sequence[Node]) -> tuple[list[Node], list[Node]]:
    """Equations that follow from the scalar ones, and the variables that they give, in the order to choose them."""
    pending = [c for c in conditions if c.op == "eq" and not c.args[0].shape and c.free][-MOST_EQUATIONS:]
    derived, solved = list[Node](), list[Node]()
    for _ in range(len(pending) - 1):
        pairs = (
            (equation, v)
            for v in variables
            for equation in pending
            if not v.shape and v.symbol in equation.free and sum(v.symbol in e.free for e in pending) > 1
        )
        if (pair := next(((e, v) for e, v in pairs if _seems_linear(e, v.symbol)), None)) is None:
            break
        (equation, v), value = pair, _solved(pair[0], pair[1].symbol)
        pending = [substitute(other, {v.symbol: value}) for other in pending if other is not equation]
        derived.append(make("eq", v, value))
        solved.insert(0, v)
    return derived + pending, solved
