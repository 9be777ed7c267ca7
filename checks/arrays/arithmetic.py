"""Numbers, letters and the four operations, with a watch on the digits that a difference loses."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np

from ..tree import TWO, Node, call, make
from .errors import Undefined
from .frames import EPSILON, Frame, Rule, Value, as_factor
from .shifts import centred

_CONSTANTS = {"pi": math.pi, "e": math.e, "inf": math.inf}
_HIDDEN_TERMS = 1e4  # how much larger than its value the terms inside the caller's function are taken to be
_CANCELLED = 1e-2  # a sum this much smaller than its terms has lost two digits


def _number(frame: Frame, node: Node) -> Value:
    try:
        return np.float64(node.value)
    except OverflowError:
        raise FloatingPointError("overflow") from None


def _letter(frame: Frame, node: Node) -> Value:
    if node.symbol in frame.letters:
        return frame.letters[node.symbol]
    if frame.run:
        return np.arange(frame.run.start, frame.run.stop, dtype=float)
    return frame.inherited(node)


def _combined(frame: Frame, node: Node, first: Node, steps: Sequence[tuple[np.ufunc, Node]]) -> Value:
    """The first operand combined with each other in turn, in place where possible: new memory costs more than sums."""
    total, is_spare = _operand(frame, first, node)
    for operation, operand in steps:
        value, is_scratch = _operand(frame, operand, node)
        spare = total if is_spare else value if is_scratch else None
        fits = spare is not None and spare.ndim and spare.shape == np.broadcast(total, value).shape
        total, is_spare = operation(total, value, out=spare if fits else None), bool(frame.parent)
    return total


def _operand(frame: Frame, operand: Node, result: Node) -> tuple[Value, bool]:
    """Its value with the axes that the result needs, and whether that may be overwritten."""
    scratch = frame.scratch(operand)
    value = frame.value(operand) if scratch is None else scratch
    return as_factor(value) if result.shape and not operand.shape else value, scratch is not None


def temporaries(term: Node) -> frozenset[Node]:
    """The parts that arithmetic makes anew, and that only one other part uses."""
    uses = Counter(arg for part in set(term.walk()) for arg in part.args)
    once = (part for part, count in uses.items() if count == 1)
    return frozenset(part for part in once if part.op in ("add", "mul", "div", "pow") and len(part.args) > 1)


def _add(frame: Frame, node: Node) -> Value:
    return _added_up(frame, _steadiest_form(frame, node))


def _added_up(frame: Frame, node: Node) -> Value:
    first, *others = node.args
    steps = [(np.subtract, term.args[0]) if term.op == "neg" else (np.add, term) for term in others]
    return _combined(frame, node, first, steps)


def _steadiest_form(frame: Frame, node: Node) -> Node:
    """The addition itself or, if its terms cancel, the same on centred data where that makes them smaller."""
    if node.shape or frame.parent:
        return node
    largest = max(map(abs, frame.values(node)))
    if abs(_added_up(frame, node)) >= _CANCELLED * largest:
        return node
    other = centred(node)
    return other if max(map(abs, frame.values(other))) < largest else node


def _multiply(frame: Frame, node: Node) -> Value:
    first, *others = node.args
    return _combined(frame, node, first, [(np.multiply, factor) for factor in others])


def _divide(frame: Frame, node: Node) -> Value:
    top, bottom = node.args
    if is_lost(frame, bottom):
        raise Undefined(node, "it divides by zero, to within rounding")
    return _combined(frame, node, top, [(np.divide, bottom)])


def is_lost(frame: Frame, node: Node) -> bool:
    """Whether it is one difference whose terms cancel in all their digits, so that it cannot be told from zero."""
    if node.op != "add" or node.shape or not frame.indices.isdisjoint(node.free):
        return False
    root = frame.root
    largest = max(map(abs, root.values(_steadiest_form(root, node))))
    return bool(abs(root.value(node)) <= 4 * EPSILON * largest)


def _power(frame: Frame, node: Node) -> Value:
    base, exponent = node.args
    if exponent == TWO:
        value, is_scratch = _operand(frame, base, node)
        return np.square(value, out=value if is_scratch and value.ndim else None)
    return _combined(frame, node, base, [(np.power, exponent)])


def rounding_error(frame: Frame, node: Node) -> Value:
    """About how far rounding may have moved the value. A letter, an entry or a number is taken as exact."""
    return 0.0 if node.op in ("num", "var", "entry") else 8 * EPSILON * _magnitude(frame, node)


def _magnitude(frame: Frame, node: Node) -> Value:
    """What the value would be if no terms cancelled."""
    match node.op, node.args:
        case "add", _:
            return sum(_magnitude(frame, term) for term in _steadiest_form(frame, node).args)
        case "neg", (term,):
            return _magnitude(frame, term)
        case "mul", factors if not node.shape:
            return math.prod(_magnitude(frame, factor) for factor in factors)
        case "div", (top, bottom) if not node.shape:
            return _magnitude(frame, top) / np.abs(frame.value(bottom))
        case "call", (angle,) if node.data in ("sin", "cos", "tan"):  # whose zeros no float is exactly at
            return np.abs(frame.value(node)) + _magnitude(frame, angle)
        case "apply", _:
            return _HIDDEN_TERMS * (1 + np.abs(frame.value(node)))
        case "sum", (index, body, low, high) if not node.shape:
            return frame.value(make("sum", index, call("abs", body), low, high))
        case "matmul", (left, right):
            product = _magnitude(frame, left) @ _magnitude(frame, right)
            return product if node.shape else product[..., 0, 0]
    return np.abs(frame.value(node))


RULES: dict[str, Rule] = {
    "num": _number,
    "const": lambda frame, node: np.float64(_CONSTANTS[str(node.data)]),
    "var": _letter,
    "add": _add,
    "neg": lambda frame, node: -frame.value(node.args[0]),
    "mul": _multiply,
    "div": _divide,
    "pow": _power,
    "delta": lambda frame, node: np.equal(*frame.values(node)).astype(float),
}
