"""Polynomial identities carry over from numbers to matrices that commute."""

from __future__ import annotations

from itertools import combinations

from ...tree import ONE, ZERO, Node, Symbol, make, var
from ..kernel.build import eq, is_infinite
from ..kernel.defined import require_defined
from ..kernel.goal import Goal
from ..kernel.rules import NoProof
from .trees import is_about_matrices, mentions, product

_FOR_NUMBERS = {"add": "add", "neg": "neg", "mul": "mul", "div": "div", "matmul": "mul", "matpow": "pow"}


def as_for_numbers(goal: Goal, equation: Node) -> bool:
    """Put a new number for each matrix. What holds for all real values is an identity of rational functions."""
    if not is_about_matrices(equation) or not mentions(equation, "matpow"):
        return False
    numbers: dict[Node, Node] = {}
    taken = [part for part in equation.walk() if part.op == "var"]

    def for_numbers(node: Node) -> Node:
        match node.op, node.args:
            case _ if not node.shape:
                return node
            case _ if node.shape != equation.args[0].shape or len(set(node.shape)) > 1:
                raise NoProof("not a square matrix of the equation's size")
            case "identity" | "zeros", _:
                return ONE if node.op == "identity" else ZERO
            case "sum", (index, body, low, high) if not (is_infinite(low) or is_infinite(high)):
                return make("sum", index, for_numbers(body), low, high)
            case op, parts if op in _FOR_NUMBERS:
                return make(_FOR_NUMBERS[op], *map(for_numbers, parts))
        if not node.free <= equation.free - bound:
            raise NoProof("a matrix depends on the index")
        if node not in numbers:
            numbers[node] = goal.fresh(var(Symbol("x")), *taken, *numbers.values())
        return numbers[node]

    bound = {part.args[0].symbol for part in equation.walk() if part.op == "sum"}
    for_all_numbers = eq(*map(for_numbers, equation.args))
    require_defined(goal, equation)  # I + A^2 need not be invertible, though 1 + x^2 is
    for a, b in combinations(numbers, 2):
        goal.require_plainly(eq(product(a, b), product(b, a)))
    goal.note("matrices", "The matrices commute, so it is enough that {} for all numbers.", for_all_numbers)
    return goal.holds(for_all_numbers)
