"""Quick estimates of closed arithmetic. They choose what a link claims, or refuse it; only the engines confirm it."""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache

from ...tree import Node, make, num

Estimate = Fraction | float

_NOISE = 1e-11  # what floating point may lose in a formula of ordinary length
_MOST_BITS = 4_000  # of an exact power; a larger one is estimated in floating point
_LARGEST = 1e150  # the ratio of any two estimates must be a floating-point number too
_CONSTANTS = {"pi": math.pi, "e": math.e}


@lru_cache(maxsize=16_384)
def estimate(node: Node) -> Estimate | None:
    """The value, exact if it is plainly rational. None for a matrix, a letter, an integral, a moment and the like.

    >>> estimate(make("div", num(1), num(3))), estimate(make("div", num(1), num(0)))
    (Fraction(1, 3), None)
    """
    if node.op == "num":
        return _ordinary(node.value)
    if node.op == "const":
        return _CONSTANTS.get(str(node.data))
    operation = _OPERATIONS.get(str(node.data) if node.op == "call" else node.op)
    if operation is None or node.shape or None in (values := [estimate(arg) for arg in node.args]):
        return None
    try:
        return _ordinary(operation(*values))
    except (ArithmeticError, ValueError, TypeError):  # undefined, complex, or beyond floating point
        return None


def _ordinary(value: Estimate) -> Estimate | None:
    """The value, unless it is too large or too small to be divided by another."""
    return value if not value or 1 / _LARGEST < magnitude(value) < _LARGEST else None


def magnitude(value: Estimate) -> Estimate:
    return -value if value < 0 else value


def within(first: Estimate, second: Estimate, allowance: Estimate = Fraction(0)) -> bool:
    """Whether they differ by at most the allowance, but for the noise of floating point."""
    gap = magnitude(first - second)
    return gap <= allowance + (_NOISE * max(magnitude(first), magnitude(second)) if isinstance(gap, float) else 0)


def holds(proposition: Node) -> bool | None:
    """Whether a comparison of numbers seems to hold. None if that cannot be estimated."""
    if proposition.op in ("and", "or", "not"):
        parts = [holds(part) for part in proposition.args]
        return None if None in parts else {"and": all(parts), "or": any(parts), "not": not any(parts)}[proposition.op]
    if proposition.op == "rounds":
        exact, printed = proposition.args
        value, low, high = map(estimate, (exact, _moved(printed, -1), _moved(printed, 1)))
        if value is None or low is None or high is None:
            return None
        return within(value, (low + high) / 2, magnitude(high - low) / 2)
    if proposition.op not in ("eq", "ne", "lt", "le"):
        return None
    left, right = map(estimate, proposition.args)
    if left is None or right is None:
        return None
    equal = within(left, right)
    return {"eq": equal, "ne": not equal, "lt": left < right and not equal, "le": left < right or equal}[proposition.op]


def _moved(node: Node, direction: int) -> Node:
    """With each rounded number at one end of its range."""
    if node.op == "about":
        value, allowance = node.args
        return make("add", value, make("mul", num(direction), allowance))
    return node.map(lambda arg: _moved(arg, direction))


def _power(base: Estimate, exponent: Estimate) -> Estimate:
    if isinstance(base, Fraction) and isinstance(exponent, Fraction) and exponent.denominator == 1:
        bits = max(base.numerator.bit_length(), base.denominator.bit_length())
        if bits * abs(exponent) <= _MOST_BITS:
            return base**exponent.numerator
    return math.pow(base, exponent)


def _factorial(count: Estimate) -> Estimate:
    size = math.gamma(count + 1)  # overflows before the exact product grows costly
    return Fraction(math.factorial(int(count))) if count == int(count) else size


_OPERATIONS: dict[str, Callable[..., Estimate]] = {
    **{name: getattr(math, name) for name in ("sqrt", "exp", "sin", "cos", "tan", "sinh", "cosh", "tanh", "erf")},
    "add": lambda *terms: sum(terms),
    "neg": lambda value: -value,
    "mul": lambda *factors: math.prod(factors),
    "div": lambda top, bottom: top / bottom,
    "pow": _power,
    "about": lambda value, _: value,
    "abs": abs,
    "max": max,
    "min": min,
    "ln": math.log,
    "arcsin": math.asin,
    "arccos": math.acos,
    "arctan": math.atan,
    "gamma": math.gamma,
    "Phi": lambda z: math.erfc(-z / math.sqrt(2)) / 2,
    "root": lambda value, degree: math.pow(value, 1 / degree),
    "factorial": _factorial,
    "binom": lambda n, k: _factorial(n) / _factorial(k) / _factorial(n - k),
}
