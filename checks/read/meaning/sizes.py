"""Whole-number expressions: sizes, limits and indices."""

from collections import Counter
from fractions import Fraction

from ...tree import INFINITY, ONE, ZERO, Node, make, num


def tidy(node: Node) -> Node:
    """A sum with its like terms collected, so that equal sizes are equal trees."""
    if node.op in ("num", "var"):
        return node
    terms = sorted(((term, count) for term, count in _terms(node).items() if count), key=lambda pair: repr(pair[0]))
    terms.sort(key=lambda pair: pair[0] == ONE)
    parts = [
        num(count) if term == ONE else term if count == 1 else make("mul", num(count), term) for term, count in terms
    ]
    return make("add", *parts) if len(parts) > 1 else parts[0] if parts else ZERO


def _terms(node: Node) -> dict[Node, Fraction]:
    if node.op == "num":
        return {ONE: node.value}
    if node.op == "neg":
        return {term: -count for term, count in _terms(node.args[0]).items()}
    if node.op == "add":
        total: Counter[Node] = Counter()
        for arg in node.args:
            total.update(_terms(arg))
        return {term: Fraction(count) for term, count in total.items()}
    if node.op == "mul" and len(node.args) == 2 and (factor := tidy(node.args[0])).op == "num":
        return {term: factor.value * count for term, count in _terms(node.args[1]).items()}
    return {node: Fraction(1)}


def position(index: Node, low: Node) -> Node:
    """Where an index stands in a range that starts at `low`, counting from 1."""
    return index if low == ONE else tidy(make("add", index, make("neg", low), ONE))


def is_infinite(node: Node) -> bool:
    return node in (INFINITY, make("neg", INFINITY))


def is_whole(node: Node) -> bool:
    """Whether its form alone makes it an integer."""
    if node.op == "num":
        return node.value.denominator == 1
    if node.op == "var":
        return node.symbol.is_whole
    if node.op == "entry":
        return is_whole(node.args[0])
    if node.op == "pow":
        return all(map(is_whole, node.args)) and node.args[1].op in ("num", "var")
    if node.op == "call":
        return node.data in ("floor", "ceil") or (node.data in ("max", "min", "abs") and all(map(is_whole, node.args)))
    return node.op == "rank" or (node.op in ("add", "neg", "mul", "matrix") and all(map(is_whole, node.args)))


def counts_with(body: Node, variable: Node) -> bool:
    """Whether the body needs the variable to be whole: as a size, a limit of a sum, or an index."""
    for node in body.walk():
        counted = node.args[2:] if node.op in ("sum", "prod", "each") else node.args[1:] if node.op == "entry" else ()
        if any(variable.symbol in part.free for part in counted + node.shape):
            return True
    return False


def least(size: Node, conditions: list[Node]) -> Fraction | None:
    """A lower bound that can be read off the conditions."""
    bounds = [size.value] if size.op == "num" else []
    for condition in conditions:
        if condition.op in ("le", "lt") and all(map(is_whole, condition.args)):
            excess = tidy(make("add", size, condition.args[0], make("neg", condition.args[1])))
            if excess.op == "num":
                bounds.append(excess.value + (condition.op == "lt"))
    if size.op in ("add", "mul"):
        parts = [bound for arg in size.args if (bound := least(arg, conditions)) is not None]
        if len(parts) == len(size.args) and (size.op == "add" or min(parts) >= 1):
            bounds.append(sum(parts, Fraction(0)) if size.op == "add" else min(parts))
    return max(bounds, default=None)
