r"""`\plug`: an expression with its sums written out and each datum in its place. Nothing is calculated."""

from ..tree import ONE, ZERO, Node, make, num, substitute

MAX_TERMS = 50


def plugged(node: Node) -> Node:
    if node.op in ("sum", "prod", "tabulate") and (steps := _steps(*node.args[2:])) is not None:
        terms = [plugged(substitute(node.args[1], {node.args[0].symbol: step})) for step in steps]
        if node.op == "tabulate":
            return node if node.args[1].shape else Node("matrix", tuple(terms), shape=node.shape)
        if len(terms) < 2:
            return terms[0] if terms else ZERO if node.op == "sum" else ONE
        return make("add" if node.op == "sum" else "mul", *terms)
    node = node.map(plugged)
    return _picked(node.args[0], node.args[1:]) or node if node.op == "entry" else node


def _steps(low: Node, high: Node) -> list[Node] | None:
    if low.op != "num" or high.op != "num" or high.value - low.value >= MAX_TERMS:
        return None
    return [num(step) for step in range(int(low.value), int(high.value) + 1)]


def _picked(data: Node, indices: tuple[Node, ...]) -> Node | None:
    """An entry of explicit data, which may carry a unit or be one value for a whole family."""
    if not data.shape or data.op == "ones":
        return ONE if data.shape else data
    if data.op == "mul":
        factors = [_picked(factor, indices) for factor in data.args if factor.op != "ones"]
        known = [factor for factor in factors if factor]
        return None if known != factors else make("mul", *known) if len(known) > 1 else known[0]
    if data.op != "matrix" or any(index.op != "num" for index in indices):
        return None
    row, column = (int(index.value) for index in (*indices, ONE)[:2])
    rows, columns = (int(size.value) for size in data.shape)
    return data.args[(row - 1) * columns + column - 1] if 1 <= row <= rows and 1 <= column <= columns else None
