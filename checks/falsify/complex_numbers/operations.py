"""The falsifier's own operations on pairs, for what has no short formula in real and imaginary parts.

Each takes the parts of its arguments, and gives the part of its result that the node's data names: "re" or "im".
"""

from collections.abc import Callable
from functools import partial, reduce

from ...tree import PI, Node
from ..budget import meter
from ..errors import Undefined, attempt
from ..evaluate.compiler import Code, Rule, arguments, compiled, fitted
from ..numbers.functions import FUNCTIONS
from ..numbers.matrices import Matrix, as_matrix, entries_of
from ..numbers.reals import HALF, NIL, UNIT, Value, integer, is_zero, sign
from ..numbers.scalars import Extension, divide, power, sqrt

Parts = tuple[Value, Value]


def _real_function(name: str, x: Value) -> Value:
    function = FUNCTIONS[name].value
    if function is None:
        raise TypeError(f"{name} has no value")
    return function(x)


def _times(z: Parts, w: Parts) -> Parts:
    (a, b), (c, d) = z, w
    meter.charge(6 + sum(x.height_bits() for x in (a, b) if hasattr(x, "height_bits")) // 64)
    return a * c - b * d, a * d + b * c


def _squared_modulus(x: Value, y: Value) -> Value:
    return power(x, UNIT * 2) + power(y, UNIT * 2)


def _reciprocal(z: Parts) -> Parts:
    x, y = z
    size = _squared_modulus(x, y)
    return divide(x, size), divide(-y, size)


def _is_positive(x: Value) -> bool:
    """Whether it certainly is. To the right of the origin, the side of the real axis need not be known."""
    with attempt():
        return sign(x) > 0
    return False


def _argument(x: Value, y: Value, pi: Value) -> Value:
    if _is_positive(x):
        return _real_function("arctan", divide(y, x))
    if side := sign(y):
        return pi * HALF * side - _real_function("arctan", divide(x, y))
    if not sign(x):
        raise Undefined("the argument or the logarithm of 0")
    return pi


def _root(x: Value, y: Value) -> Parts:
    """The principal square root. The larger of its parts comes first, which avoids cancellation."""
    modulus = sqrt(_squared_modulus(x, y))
    if _is_positive(x):
        real = sqrt((modulus + x) * HALF)
        return real, divide(y * HALF, real)
    if not (side := sign(y)):
        return NIL, sqrt(-x)
    imaginary = sqrt((modulus - x) * HALF) * side
    return divide(y * HALF, imaginary), imaginary


def _whole_power(x: Value, y: Value, exponent: Value, pi: Value) -> Parts:
    if is_zero(y):
        return power(x, exponent), NIL
    if isinstance(exponent, Extension):  # the index of a series, far out
        size, angle = power(sqrt(_squared_modulus(x, y)), exponent), exponent * _argument(x, y, pi)
        return size * _real_function("cos", angle), size * _real_function("sin", angle)
    count = integer(exponent, "an exponent")
    base = (x, y) if count >= 0 else _reciprocal((x, y))
    result = UNIT, NIL
    for digit in f"{abs(count):b}":
        result = _times(result, result)
        result = _times(result, base) if digit == "1" else result
    return result


def _product(xs: Value, ys: Value) -> Parts:
    return reduce(_times, zip(entries_of(xs), entries_of(ys)))


def _determinant(x: Value, y: Value) -> Parts:
    """By elimination."""
    rows = [list(zip(*parts)) for parts in zip(as_matrix(x).tolist(), as_matrix(y).tolist())]
    result = UNIT, NIL
    while rows:
        place = next((k for k, (first, *_) in enumerate(rows) if sign(_squared_modulus(*first))), None)
        if place is None:
            return NIL, NIL
        pivot, *rest = rows.pop(place)
        result = _times(_times(result, pivot), (UNIT * (-1) ** place, NIL))
        scaled = [_times(entry, _reciprocal(pivot)) for entry in rest]
        rows = [[_less(entry, _times(first, step)) for entry, step in zip(row, scaled)] for first, *row in rows]
    return result


def _less(z: Parts, w: Parts) -> Parts:
    (a, b), (c, d) = z, w
    return a - c, b - d


def _matrix_power(x: Value, y: Value, exponent: Value) -> Parts:
    """X + iY multiplies as the real matrix with the rows (X, -Y) and (Y, X) does."""
    x, y, count = as_matrix(x), as_matrix(y), integer(exponent, "an exponent")
    n = x.rows
    real = Matrix(2 * n, 2 * n, [*x.beside(-y).entries, *y.beside(x).entries])
    base = real if count >= 0 else real.inverse()
    result = Matrix.identity(2 * n) if count == 0 else base
    for _ in range(abs(count) - 1):
        meter.charge(8 * n**3)
        result = result @ base
    return Matrix.build(n, n, lambda i, j: result[i, j]), Matrix.build(n, n, lambda i, j: result[n + i, j])


def _rule(function: Callable[..., Parts], needs_pi: bool, node: Node) -> Code:
    codes = [*arguments(node), *([compiled(PI)] if needs_pi else [])]
    place = ("re", "im").index(str(node.data))
    return lambda scope: fitted(node, function(*(code(scope) for code in codes))[place])


RULES: dict[str, Rule] = {
    "complex_argument": partial(_rule, lambda x, y, pi: (_argument(x, y, pi), NIL), True),
    "complex_root": partial(_rule, _root, False),
    "complex_power": partial(_rule, _whole_power, True),
    "complex_product": partial(_rule, _product, False),
    "complex_determinant": partial(_rule, _determinant, False),
    "complex_matrix_power": partial(_rule, _matrix_power, False),
}
