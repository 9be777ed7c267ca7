"""Rules for numbers, functions and matrices: everything without a binder, a set or a law."""

from collections.abc import Callable

from flint import arb, fmpq

from ...tree import TWO, ZERO, E, Node
from ..budget import meter
from ..errors import Undefined, Unknown
from ..numbers.exact import EXACT_PI
from ..numbers.functions import FUNCTIONS
from ..numbers.intervals import Rounded
from ..numbers.matrices import Matrix, as_matrix, entries_of
from ..numbers.reals import NARROW_BITS, NIL, UNIT, Infinite, Value, integer, rational, sign, total
from ..numbers.scalars import divide, exp, power, sqrt
from .compiler import Code, Rule, arguments, compiled, dimensions, filled, fitted
from .conditions import factors
from .scope import Scope, key, tied

_CONSTANTS: dict[object, Callable[[], Value]] = {
    "pi": lambda: EXACT_PI if meter.exact else arb.pi(),
    "e": lambda: exp(UNIT),
    "inf": lambda: Infinite(1),
}


def _number(node: Node) -> Code:
    value = rational(node.value)
    return lambda _: value


def _constant(node: Node) -> Code:
    constant = _CONSTANTS[node.data]
    return lambda _: constant()


def _variable(node: Node) -> Code:
    name = key(node.symbol)

    def run(scope: Scope) -> Value:
        try:
            return scope[name]
        except KeyError:
            raise Unknown(f"${node.symbol.name}$ has no value") from None

    return run


def _about(node: Node) -> Code:
    value, allowance = arguments(node)
    return lambda scope: Rounded(value(scope) - allowance(scope), value(scope) + allowance(scope))


def _add(node: Node) -> Code:
    terms = [_fitting(node, arg) for arg in node.args]
    if len(terms) == 2:
        a, b = terms
        return lambda scope: a(scope) + b(scope)
    return lambda scope: total([term(scope) for term in terms])


def _fitting(model: Node, node: Node) -> Code:
    """Code for a node, fitted to be a scalar or a matrix as the model is."""
    code = compiled(node)
    return code if bool(model.shape) == bool(node.shape) else lambda scope: fitted(model, code(scope))


def _negate(node: Node) -> Code:
    (a,) = arguments(node)
    return lambda scope: -a(scope)


def _product(codes: list[Code]) -> Code:
    """Code for a product, as a balanced tree so that a long one does not nest deeply."""
    if len(codes) < 2:
        return codes[0] if codes else lambda _: UNIT
    half = len(codes) // 2
    a, b = _product(codes[:half]), _product(codes[half:])
    return lambda scope: a(scope) * b(scope)


def _multiply(node: Node) -> Code:
    scalar = _product([compiled(arg) for arg in node.args if not arg.shape])
    matrix = next((compiled(arg) for arg in node.args if arg.shape), None)
    return scalar if matrix is None else lambda scope: matrix(scope).scaled(scalar(scope))


def scalar_code(node: Node) -> Code:
    """Code for a scalar that data may have left as a 1 by 1 matrix."""
    return _fitting(E, node)


def _divide(node: Node) -> Code:
    top, bottom = node.args
    a, b = compiled(top), scalar_code(bottom)
    vanishing = [frozenset((factor, ZERO)) for factor in factors(bottom)]

    def run(scope: Scope) -> Value:
        numerator, denominator = a(scope), b(scope)
        if type(denominator) is arb and any(tied(pair, scope) for pair in vanishing):
            denominator = NIL  # the case was built at a root of it
        return numerator.scaled(divide(UNIT, denominator)) if node.shape else divide(numerator, denominator)

    return run


def _square(x: Value) -> Value:
    """x times x where that is quick and tight, as it is for a short rational or a narrow ball."""
    if type(x) is fmpq and x.height_bits() < 9999:
        return x * x
    if type(x) is arb and x.rel_accuracy_bits() > NARROW_BITS:
        return x * x
    return power(x, fmpq(2))


def _power(node: Node) -> Code:
    base, exponent = node.args
    a, b = scalar_code(base), scalar_code(exponent)
    if base == E:
        return lambda scope: exp(b(scope))
    if exponent == TWO and base.op == "norm":  # without the root, this stays exact and smooth
        (inside,) = arguments(base)
        return lambda scope: _squared_norm(as_matrix(inside(scope)))
    if exponent == TWO:
        return lambda scope: _square(a(scope))
    return lambda scope: power(a(scope), b(scope))


def _call(node: Node) -> Code:
    row = FUNCTIONS[str(node.data)]
    if row.definition is not None:
        return compiled(row.definition(*node.args))
    if (function := row.value) is None:
        raise TypeError(f"{node.data} has neither a value nor a definition")
    first, *rest = map(scalar_code, node.args)
    if not rest:
        return lambda scope: function(first(scope))
    return lambda scope: function(first(scope), *(code(scope) for code in rest))


def _arbitrary(node: Node) -> Code:
    function, args = _variable(node), arguments(node)

    def run(scope: Scope) -> Value:
        f = function(scope)
        inputs = [entry for arg in args for entry in entries_of(arg(scope))]
        if not node.shape:
            return f(inputs)
        rows, columns = dimensions(node, scope)
        return Matrix.build(rows, columns, lambda i, j: f(inputs, i * columns + j))

    return run


def _delta(node: Node) -> Code:
    i, j = arguments(node)
    return lambda scope: NIL if sign(i(scope) - j(scope)) else UNIT


def _matrix(node: Node) -> Code:
    entries = [scalar_code(arg) for arg in node.args]
    if not node.shape:
        return entries[0]
    return lambda scope: Matrix(*dimensions(node, scope), [entry(scope) for entry in entries])


def _identity(node: Node) -> Code:
    def run(scope: Scope) -> Value:
        size, _ = dimensions(node, scope)
        return Matrix.identity(size)

    return run if node.shape else lambda _: UNIT


def _filled(node: Node) -> Code:
    entry = UNIT if node.op == "ones" else NIL
    return lambda scope: filled(node, scope, entry)


def _position(index: Value, size: int) -> int:
    """The place, from 0, that an index from 1 points to."""
    if not 0 < (place := integer(index, "an index")) <= size:
        raise Undefined("an index out of range")
    return place - 1


def _entry(node: Node) -> Code:
    source, *place = arguments(node)
    row, column = place[0], place[-1]

    def of_column(scope: Scope) -> Value:
        entries = entries_of(source(scope))
        return entries[_position(row(scope), len(entries))]

    def of_matrix(scope: Scope) -> Value:
        matrix = as_matrix(source(scope))
        return matrix[_position(row(scope), matrix.rows), _position(column(scope), matrix.columns)]

    return of_column if len(place) == 1 else of_matrix


def _matmul(node: Node) -> Code:
    a, b = arguments(node)
    return lambda scope: fitted(node, as_matrix(a(scope)) @ as_matrix(b(scope)))


_OF_A_MATRIX: dict[str, Callable[[Matrix], Value]] = {
    "transpose": Matrix.transpose,
    "inverse": Matrix.inverse,
    "pinv": Matrix.pinv,
    "trace": Matrix.trace,
    "det": Matrix.det,
    "rank": lambda a: fmpq(a.rank()),
    "norm": lambda a: sqrt(_squared_norm(a)),
    "diag": lambda a: Matrix.build(len(a.entries), len(a.entries), lambda i, j: a.entries[i] if i == j else NIL),
}


def _squared_norm(a: Matrix) -> Value:
    return total([_square(x) for x in a.entries])


def _of_a_matrix(node: Node) -> Code:
    function = _OF_A_MATRIX[node.op]
    (a,) = arguments(node)
    return lambda scope: fitted(node, function(as_matrix(a(scope))))


RULES: dict[str, Rule] = {
    "num": _number,
    "const": _constant,
    "var": _variable,
    "about": _about,
    "add": _add,
    "neg": _negate,
    "mul": _multiply,
    "div": _divide,
    "pow": _power,
    "call": _call,
    "apply": _arbitrary,
    "delta": _delta,
    "matrix": _matrix,
    "identity": _identity,
    "ones": _filled,
    "zeros": _filled,
    "entry": _entry,
    "matmul": _matmul,
    **dict.fromkeys(_OF_A_MATRIX, _of_a_matrix),
}
