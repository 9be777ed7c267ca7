r"""Derivatives of arbitrary smooth functions, as further arbitrary functions.

The derivative of `f` in its argument number j is named `\partial_{j} f`. If that argument is a vector or a matrix, the
component's indices follow the arguments. Slots are kept sorted, and the derivatives that differ only in the order of
their indices are averaged, so that mixed partials commute without any rule saying so.
"""

import re
from dataclasses import replace
from itertools import permutations

from ....tree import ONE, Node, num
from .constructors import add, div

_PREFIX = re.compile(r"\\partial_\{(\d+)\} ")


def arguments(node: Node) -> tuple[Node, ...]:
    """The arguments of an `apply` node, without the indices of its derivatives."""
    return node.args[: len(node.args) - sum(len(indices) for _, indices in _taken(node))]


def partial(node: Node, slot: int, indices: tuple[Node, ...] = ()) -> Node:
    """The derivative of an `apply` node in one argument, or in the component of it that `indices` name."""
    taken = sorted([*_taken(node), (slot, indices)], key=lambda step: step[0])
    slots = [j for j, _ in taken]
    name = "".join(rf"\partial_{{{j + 1}}} " for j in slots) + _PREFIX.sub("", node.symbol.name)
    symbol = replace(node.symbol, name=name)
    indexed = [step for step in taken if step[1]]
    orders = [order for order in permutations(indexed) if [j for j, _ in order] == [j for j, _ in indexed]]
    terms = [Node("apply", arguments(node) + sum((k for _, k in order), ()), symbol) for order in orders]
    return div(add(*terms), num(len(terms)))


def _taken(node: Node) -> list[tuple[int, tuple[Node, ...]]]:
    """The derivatives already taken: each one's slot and component."""
    end = len(node.args)
    steps = []
    for slot in reversed([int(j) - 1 for j in _PREFIX.findall(node.symbol.name)]):
        start = end - rank_of(node.args[slot])
        steps.append((slot, node.args[start:end]))
        end = start
    return steps[::-1]


def rank_of(node: Node) -> int:
    """How many indices name a component."""
    return 0 if not node.shape else 1 if node.shape[1] == ONE else 2


def integrated(node: Node) -> Node | None:
    """For a derivative of a function of one number: the function or derivative before it."""
    name = _PREFIX.sub("", node.symbol.name, count=1)
    if len(node.args) > 1 or name == node.symbol.name:
        return None
    return Node("apply", node.args, replace(node.symbol, name=name))
