r"""Derivatives of arbitrary smooth functions, as further arbitrary functions.

The derivative of `f` in its argument number j is named `\partial_{j} f`. If that argument is a vector or a matrix, the
component's indices follow the arguments. Slots are kept sorted, and the derivatives that differ only in the order of
their indices are averaged, so that mixed partials commute without any rule saying so.
"""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import permutations
from typing import NamedTuple

from ....tree import Node, Symbol, num
from .components import index_count
from .constructors import add, div

_PREFIX = re.compile(r"\\partial_\{(\d+)\} ")


class Step(NamedTuple):
    """One differentiation: in which argument, counted from 0, and in which of its components."""

    slot: int
    indices: tuple[Node, ...]


def arguments(node: Node) -> tuple[Node, ...]:
    """The arguments of an `apply` node, without the indices of its derivatives."""
    count = len(node.args) - len(_indices(_steps_taken(node)))
    return node.args[:count]


def partial(node: Node, slot: int, indices: tuple[Node, ...] = ()) -> Node:
    """The derivative of an `apply` node in one argument, or in the component of it that `indices` name."""
    steps = sorted([*_steps_taken(node), Step(slot, indices)], key=lambda step: step.slot)
    prefix = "".join(rf"\partial_{{{step.slot + 1}}} " for step in steps)
    symbol = replace(node.symbol, name=prefix + _PREFIX.sub("", node.symbol.name))
    indexed = [step for step in steps if step.indices]
    orders = [order for order in permutations(indexed) if _slots(order) == _slots(indexed)]
    terms = [Node("apply", arguments(node) + _indices(order), symbol) for order in orders]
    return div(add(*terms), num(len(terms)))


def integrated(node: Node) -> Node | None:
    """For a derivative of a function of one number: the function or derivative before it."""
    name = _PREFIX.sub("", node.symbol.name, count=1)
    if len(node.args) > 1 or name == node.symbol.name:
        return None
    return Node("apply", node.args, replace(node.symbol, name=name))


def differentiations(node: Node) -> tuple[Symbol, list[int]]:
    """The function of which an `apply` node is a derivative, and the argument, from 0, of each differentiation."""
    return replace(node.symbol, name=_PREFIX.sub("", node.symbol.name)), [step.slot for step in _steps_taken(node)]


def _steps_taken(node: Node) -> list[Step]:
    """The differentiations that the name of an `apply` node records."""
    slots = [int(number) - 1 for number in _PREFIX.findall(node.symbol.name)]
    end = len(node.args)
    steps: list[Step] = []
    for slot in reversed(slots):
        start = end - index_count(node.args[slot])
        steps.insert(0, Step(slot, node.args[start:end]))
        end = start
    return steps


def _slots(steps: Iterable[Step]) -> list[int]:
    return [step.slot for step in steps]


def _indices(steps: Iterable[Step]) -> tuple[Node, ...]:
    return tuple(index for step in steps for index in step.indices)
