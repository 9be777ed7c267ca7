"""Propositions, and the cases that they choose between. Computed values are equal if they agree to within rounding."""

from functools import partial

import numpy as np

from ..tree import ZERO, Node, make, substitute
from .arithmetic import is_lost, rounding_error
from .errors import Undefined, Unsupported, quoted
from .frames import Frame, Rule, Value
from .linear.definite import is_definite, is_semidefinite


def _cases(frame: Frame, node: Node) -> Value:
    results = np.empty((frame.count, *frame.shape(node)))
    open_points = np.arange(frame.count)
    for value, condition in zip(node.args[::2], node.args[1::2]):
        holds = frame.only(open_points).spread(condition)
        if holds.any():
            results[open_points[holds]] = frame.only(open_points[holds]).spread(value)
        if holds.all():
            return frame.packed(results)
        open_points = open_points[~holds]
    raise Undefined(node, "none of its cases applies")


def _connective(decisive: bool, frame: Frame, node: Node) -> Value:
    """`and` or `or`. Each part is evaluated only where the earlier ones leave the answer open."""
    results = np.full(frame.count, not decisive)
    for part in node.args:
        if len(open_points := np.flatnonzero(results != decisive)):
            results[open_points] = frame.only(open_points).spread(part)
    return frame.packed(results)


def _equal(frame: Frame, node: Node) -> Value:
    left, right = node.args
    gap = np.abs(frame.value(left) - frame.value(right))
    same = gap == 0
    if not same.all():
        same = gap <= rounding_error(frame, left) + rounding_error(frame, right)
    return same.all(axis=(-2, -1)) if left.shape or right.shape else same


def _at_most(frame: Frame, node: Node) -> Value:
    holds = np.less_equal(*frame.values(node))
    return holds if holds.all() else holds | _equal(frame, node)


def _less(frame: Frame, node: Node) -> Value:
    low, high = node.args
    if (low == ZERO and is_lost(frame, high)) or (high == ZERO and is_lost(frame, low)):
        return np.False_
    return np.less(*frame.values(node))


def _member(frame: Frame, node: Node) -> Value:
    return frame.value(as_condition(node))


def as_condition(membership: Node) -> Node:
    """What it takes to be a member of a set, without the set."""
    member, of = membership.args
    match of.op, of.args:
        case "set", items:
            return make("or", *(make("eq", member, item) for item in items))
        case "interval", (low, high):
            above, below = ("le" if bracket in "[]" else "lt" for bracket in str(of.data))
            return make("and", make(above, low, member), make(below, member, high))
        case "kernel", (matrix,):
            image = make("matmul", matrix, member)
            return make("eq", image, Node("zeros", shape=image.shape) if image.shape else ZERO)
        case "span", (matrix,):
            return make("eq", make("matmul", matrix, make("matmul", make("pinv", matrix), member)), member)
        case "shift", (offset, inner):
            return as_condition(make("member", make("add", member, make("neg", offset)), inner))
        case "builder", (variable, item, condition) if item == variable:
            whole = [make("whole", member)] if variable.symbol.is_whole else []
            return make("and", *whole, substitute(condition, {variable.symbol: member}))
    raise Unsupported(f"Membership of {quoted(of)} is not evaluated on arrays.")


RULES: dict[str, Rule] = {
    "cases": _cases,
    "and": partial(_connective, False),
    "or": partial(_connective, True),
    "not": lambda frame, node: ~frame.value(node.args[0]),
    "implies": lambda frame, node: frame.value(make("or", make("not", node.args[0]), node.args[1])),
    "iff": lambda frame, node: np.equal(*frame.values(node)),
    "eq": _equal,
    "ne": lambda frame, node: ~_equal(frame, node),
    "le": _at_most,
    "lt": _less,
    "whole": lambda frame, node: frame.value(node.args[0]) % 1 == 0,
    "member": _member,
    "pd": lambda frame, node: np.bool_(is_definite(frame, node.args[0])),
    "psd": lambda frame, node: np.bool_(is_semidefinite(frame, node.args[0])),
}
