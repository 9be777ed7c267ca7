"""The tree's named functions, and the arbitrary ones that the caller supplies."""

import math
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import numpy as np
from flint import acb

from ..core.defined import ArgumentError
from ..core.identifiers import identifier
from ..tree import ONE, Node, call, make
from .errors import Undefined
from .frames import Frame, Rule, Value, varies
from .linear.chains import diagonal, is_diagonal
from .linear.factorisations import log_determinant


def _entrywise(function: Callable[..., float]) -> Callable[..., Value]:
    """A function of floats that NumPy lacks, as one of arrays that fails as NumPy's do."""
    on_arrays = np.vectorize(function, otypes=[float])

    def apply(*arguments: Value) -> Value:
        try:
            return on_arrays(*arguments)[()]
        except ValueError:
            raise FloatingPointError("invalid") from None
        except OverflowError:
            raise FloatingPointError("overflow") from None

    return apply


def _binomial(n: float, k: float) -> float:
    """n choose k, for any n and a whole k.

    >>> _binomial(5.0, 2.0), _binomial(0.5, 2.0), _binomial(5.0, -1.0)
    (10.0, -0.125, 0.0)
    """
    if k != int(k):
        raise ValueError
    if k < 0:
        return 0.0
    if n == int(n) and n >= 0:
        return float(math.comb(int(n), int(k)))
    return math.prod((n - j) / (j + 1) for j in range(int(k)))


def _polygamma(order: int, x: float) -> float:
    if x <= 0 and x == int(x):
        raise ValueError
    return float(acb(x).polygamma(order).real)


def _root(x: Value, degree: Value) -> Value:
    signs = np.where((x < 0) & (degree % 2 == 1), -1.0, 1.0)
    return signs * np.power(signs * x, 1 / degree)


_gamma = _entrywise(math.gamma)
_log_gamma = _entrywise(math.lgamma)
FUNCTIONS: dict[str, Callable[..., Value]] = {
    **{name: getattr(np, name) for name in ("sqrt", "exp", "abs", "sign", "floor", "ceil", "sinh", "cosh", "tanh")},
    **{name: getattr(np, name) for name in ("sin", "cos", "tan", "arcsin", "arccos", "arctan")},
    "ln": np.log,
    "max": np.maximum,
    "min": np.minimum,
    "root": _root,
    "gamma": _gamma,
    "digamma": _entrywise(partial(_polygamma, 0)),
    "trigamma": _entrywise(partial(_polygamma, 1)),
    "factorial": lambda n: _gamma(n + 1),
    "binom": _entrywise(_binomial),
    "erf": _entrywise(math.erf),
    "Phi": _entrywise(lambda x: math.erfc(-x / math.sqrt(2)) / 2),
}


def _call(frame: Frame, node: Node) -> Value:
    if node.data == "ln":
        with suppress(Undefined, FloatingPointError):  # as where two negative factors make a positive product
            return _logarithm(frame, node.args[0])
    return FUNCTIONS[str(node.data)](*frame.values(node))


def _logarithm(frame: Frame, node: Node) -> Value:
    """The logarithm of a product of positive factors as the sum of theirs, since a likelihood is too small to hold."""
    match node.op, node.data, node.args:
        case "prod", _, (index, body, low, high):
            return frame.value(make("sum", index, call("ln", body), low, high))
        case "call", "exp", (exponent,):
            return frame.value(exponent)
        case "call", "sqrt", (square,):
            return _logarithm(frame, square) / 2
        case "call", "factorial" | "gamma", (argument,) if np.all(frame.value(argument) > 0):
            return _log_gamma(frame.value(argument) + (node.data == "factorial"))
        case "pow", _, (base, exponent):
            return frame.value(exponent) * _logarithm(frame, base)
        case "mul", _, factors if _may_leave_range(node):
            return sum(_logarithm(frame, factor) for factor in factors)
        case "div", _, (top, bottom) if _may_leave_range(node):
            return _logarithm(frame, top) - _logarithm(frame, bottom)
        case "det", _, (matrix,) if is_diagonal(matrix):
            return np.log(diagonal(frame, matrix)).sum(axis=(-2, -1))
        case "det", _, (matrix,):
            return log_determinant(frame.value(matrix))
    return np.log(frame.value(node))


def _may_leave_range(node: Node) -> bool:
    """Whether it has a part that grows exponentially. Otherwise ln(a/b) is more accurate than ln a − ln b."""
    return any(
        part.op in ("prod", "det")
        or part.data in ("exp", "factorial", "gamma")
        or (part.op == "pow" and part.args[1].free)
        for part in node.walk()
    )


def _apply(frame: Frame, node: Node) -> Value:
    """The caller's function gets floats and flat vectors. Arrays of floats are tried first, as they are quicker."""
    function = frame.root.letters[node.symbol]
    values = [_as_argument(arg, frame.value(arg)) for arg in node.args]
    moving = [varies(frame.value(arg), arg) for arg in node.args]

    def at(points: int | slice) -> Value:
        with np.errstate(all="ignore"):
            result = function(*(value[points] if moves else value for value, moves in zip(values, moving)))
        return _as_result(node, result)

    def at_one(point: int) -> Value:
        if (result := at(point)).size != 1:
            raise ArgumentError(f"{identifier(node.symbol.name)} must return one number for each point.")
        return result.reshape(())[()]

    if not any(moving):
        return at_one(0)
    if not any(moves and arg.shape for arg, moves in zip(node.args, moving)):
        with suppress(Exception):  # it is then called point by point, where a fault of its own shows again
            if _acts_entrywise(together := at(slice(None)), at, frame.count):
                return together
    return np.array([at_one(point) for point in range(frame.count)])


def _as_argument(node: Node, value: Value) -> Value:
    """Read-only, since other terms share it."""
    if not value.ndim:
        return value
    view = value[..., 0] if node.shape[1:] == (ONE,) else value.view()
    view.flags.writeable = False
    return view


def _as_result(node: Node, result: object) -> Value:
    numbers = np.asarray(result)
    if result is None or numbers.dtype.kind not in "biufO":
        raise ArgumentError(f"{identifier(node.symbol.name)} must return a real number, not {result!r}.")
    numbers = numbers.astype(float)
    if not np.isfinite(numbers).all():
        raise Undefined(node, f"{identifier(node.symbol.name)} returned a value that is not finite")
    return numbers


def _acts_entrywise(together: Value, at: Callable[[slice], Value], count: int) -> bool:
    """Whether the results for all points at once are those for some points alone. A sum or a mean inside would show."""
    if together.shape != (count,):
        return False
    points = {0, count // 2, count - 1}
    return all(math.isclose(together[point], at(slice(point, point + 1)).item(), rel_tol=1e-12) for point in points)


RULES: dict[str, Rule] = {"call": _call, "apply": _apply}
