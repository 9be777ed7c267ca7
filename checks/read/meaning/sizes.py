"""Whole-number expressions: sizes, limits and indices."""

from collections import Counter
from fractions import Fraction

from ...tree import INFINITY, ONE, ZERO, Node, make, num


def tidy(node: Node) -> Node:
    """A sum with its like terms collected, so that equal sizes are equal trees.

    >>> tidy(make("add", num(3), make("neg", ONE))) == num(2)
    True
    """
    if node.op in ("num", "var"):
        return node
    counts = {term: count for term, count in _terms(node).items() if count}
    constant_last = sorted(counts, key=lambda term: (term == ONE, repr(term)))
    parts = [_multiple(counts[term], term) for term in constant_last] or [ZERO]
    return make("add", *parts) if len(parts) > 1 else parts[0]


def _multiple(count: Fraction, term: Node) -> Node:
    if term == ONE:
        return num(count)
    return term if count == 1 else make("mul", num(count), term)


def _terms(node: Node) -> dict[Node, Fraction]:
    """The coefficient of each term of a sum. That of ONE is the constant."""
    if node.op == "num":
        return {ONE: node.value}
    if node.op == "neg":
        (operand,) = node.args
        return {term: -count for term, count in _terms(operand).items()}
    if node.op == "add":
        total: Counter[Node] = Counter()
        for arg in node.args:
            total.update(_terms(arg))
        return {term: Fraction(count) for term, count in total.items()}
    if node.op == "mul" and len(node.args) == 2:
        first, second = node.args
        if (factor := tidy(first)).op == "num":
            return {term: factor.value * count for term, count in _terms(second).items()}
    return {node: Fraction(1)}


def position(index: Node, low: Node) -> Node:
    """Where an index stands in a range that starts at `low`, counting from 1."""
    return index if low == ONE else tidy(make("add", index, make("neg", low), ONE))


def partition(matrix: Node, axis: int) -> tuple[Node, ...]:
    """The sizes of the blocks, or Kronecker factors, in which its rows (axis 0) or columns (axis 1) are written."""
    match matrix.op, matrix.args:
        case op, parts if op in ("kronecker", ("above", "beside")[axis]):
            return tuple(part.shape[axis] if part.shape else ONE for part in parts)
        case "transpose" | "inverse" | "pinv", (inside,):
            return partition(inside, 1 - axis)
        case "matmul", factors:
            return partition(factors[axis], axis)
        case "above" | "beside" | "add" | "neg" | "mul" | "div" | "matpow", parts:
            return next(filter(None, (partition(part, axis) for part in parts if part.shape)), ())
    return ()


def is_infinite(node: Node) -> bool:
    return node in (INFINITY, make("neg", INFINITY))


def is_whole(node: Node) -> bool:
    """Whether its form alone makes it an integer."""
    if node.op == "num":
        return node.value.denominator == 1
    if node.op == "var":
        return node.symbol.is_whole
    if node.op == "entry":
        matrix, *_ = node.args
        return is_whole(matrix)
    if node.op == "pow":
        base, exponent = node.args
        return is_whole(base) and is_whole(exponent) and exponent.op in ("num", "var")
    if node.op == "call":
        return node.data in ("floor", "ceil") or (node.data in ("max", "min", "abs") and all(map(is_whole, node.args)))
    return node.op == "rank" or (node.op in ("add", "neg", "mul", "matrix") and all(map(is_whole, node.args)))


def counts_with(body: Node, variable: Node) -> bool:
    """Whether the body needs the variable to be whole: as a size, a limit of a sum, or an index."""
    counts = (count for node in body.walk() for count in (*_counts(node), *node.shape))
    return any(variable.symbol in count.free for count in counts)


def _counts(node: Node) -> list[Node]:
    """The limits of a sum or its like, or the indices of an entry."""
    if node.op in ("sum", "prod", "each"):
        _, _, low, high = node.args
        return [low, high]
    if node.op == "entry":
        _, *indices = node.args
        return indices
    return []


def least(size: Node, conditions: list[Node]) -> Fraction | None:
    """A lower bound that can be read off the conditions."""
    bounds = [size.value] if size.op == "num" else []
    for condition in conditions:
        if condition.op in ("le", "lt") and all(map(is_whole, condition.args)):
            small, large = condition.args
            excess = tidy(make("add", size, small, make("neg", large)))
            if excess.op == "num":
                bounds.append(excess.value + 1 if condition.op == "lt" else excess.value)
    if size.op in ("add", "mul"):
        parts = [bound for arg in size.args if (bound := least(arg, conditions)) is not None]
        if len(parts) == len(size.args) and (size.op == "add" or min(parts) >= 1):
            bounds.append(sum(parts, Fraction(0)) if size.op == "add" else min(parts))
    return max(bounds, default=None)
