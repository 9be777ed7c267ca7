"""A matrix expression as a number times a row of factors, and the factors that are diagonal."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...tree import ONE, Node, make, num
from ..errors import Undefined
from ..frames import Frame, Value, as_factor
from ..rewriting import product

Factors = tuple[Node, ...]


class Chain(NamedTuple):
    coefficient: Node
    factors: Factors


@lru_cache(maxsize=4096)
def chain(node: Node) -> Chain:
    """The factors of a matrix, or of a row times a column, with transposes moved onto each."""
    match node.op, node.args:
        case "matmul", (left, right):
            first, second = chain(left), chain(right)
            return _scaled([first.coefficient], Chain(second.coefficient, first.factors + second.factors))
        case "transpose", (matrix,):
            coefficient, factors = chain(matrix)
            return Chain(coefficient, transposed(factors))
        case "neg", (matrix,):
            return _scaled([num(-1)], chain(matrix))
        case "div", (matrix, divisor):
            return _scaled([make("div", ONE, divisor)], chain(matrix))
        case "mul", parts:
            (matrix,) = (part for part in parts if part.shape)
            return _scaled([part for part in parts if not part.shape], chain(matrix))
    return Chain(ONE, (node,))


def _scaled(numbers: list[Node], of: Chain) -> Chain:
    return Chain(product([number for number in (*numbers, of.coefficient) if number != ONE]), of.factors)


def transposed(factors: Factors) -> Factors:
    """The factors of a product's transpose."""
    return tuple(map(_transpose, reversed(factors)))


@lru_cache(maxsize=4096)
def _transpose(node: Node) -> Node:
    """The transpose, taken inside the square matrices that are applied without being formed."""
    rows, columns = node.shape
    if node.op == "transpose":
        return node.args[0]
    if node.op in ("diag", "identity"):
        return node
    if node.op == "inverse" or (node.op == "add" and rows == columns):
        return node.map(_transpose)
    return make("transpose", node)


@lru_cache(maxsize=4096)
def is_diagonal(node: Node) -> bool:
    """Whether its form makes it so."""
    if node.op in ("add", "neg", "mul", "div", "matmul", "inverse", "transpose"):
        return all(is_diagonal(arg) for arg in node.args if arg.shape)
    return node.op in ("diag", "identity")


def diagonal(frame: Frame, node: Node) -> Value:
    """The diagonal of a matrix that `is_diagonal`, as a column."""
    match node.op, node.args:
        case "identity", _:
            return np.broadcast_to(1.0, (frame.size(node.shape[0]), 1))
        case "diag", (column,):
            return frame.value(column)
        case "add", terms:
            return sum(diagonal(frame, term) for term in terms)
        case "inverse", (matrix,):
            if not (entries := diagonal(frame, matrix)).all():
                raise Undefined(node, "the matrix is singular")
            return 1 / entries
    coefficient, factors = chain(node)
    entries = as_factor(frame.value(coefficient))
    for factor in factors:
        entries = entries * diagonal(frame, factor)
    return entries
