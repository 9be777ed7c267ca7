"""Rules for numbers, functions and matrices: everything without a binder, a set or a law."""

from collections.abc import Callable

from flint import arb, fmpq

from ...tree import TWO, ZERO, E, Node, call, make
from ..budget import Undefined, Unknown, meter
from ..numbers import exact
from ..numbers.functions import FUNCTIONS
from ..numbers.intervals import Span
from ..numbers.matrices import Matrix, as_matrix, cells
from ..numbers.scalars import NIL, UNIT, Infinite, Value, apply, divide, integer, power, rational, sign, total
from .compiler import Code, Scope, arguments, compiled, dimensions, filled, fitted, key, rule, tied
from .conditions import factors

_CONSTANTS: dict[object, Callable[[], Value]] = {
    "pi": lambda: exact.constant(exact.PI) if meter.exact else arb.pi(),
    "e": lambda: apply("exp", UNIT),
    "inf": lambda: Infinite(1),
}


@rule("num")
def _number(node: Node) -> Code:
    value = rational(node.value)
    return lambda _: value


@rule("const")
def _constant(node: Node) -> Code:
    constant = _CONSTANTS[node.data]
    return lambda _: constant()


@rule("var")
def _variable(node: Node) -> Code:
    name = key(node.symbol)

    def run(scope: Scope) -> Value:
        try:
            return scope[name]
        except KeyError:
            raise Unknown(f"${node.symbol.name}$ has no value") from None

    return run


@rule("about")
def _about(node: Node) -> Code:
    value, allowance = arguments(node)
    return lambda scope: Span(value(scope) - allowance(scope), value(scope) + allowance(scope))


@rule("add")
def _add(node: Node) -> Code:
    terms = [_shaped_like(node, arg) for arg in node.args]
    if len(terms) == 2:
        a, b = terms
        return lambda scope: a(scope) + b(scope)
    return lambda scope: total([term(scope) for term in terms])


def _shaped_like(model: Node, node: Node) -> Code:
    code = compiled(node)
    return code if bool(model.shape) == bool(node.shape) else lambda scope: fitted(model, code(scope))


@rule("neg")
def _negate(node: Node) -> Code:
    (a,) = arguments(node)
    return lambda scope: -a(scope)


def _product(codes: list[Code]) -> Code:
    if len(codes) < 2:
        return codes[0] if codes else lambda _: UNIT
    a, b = _product(codes[: len(codes) // 2]), _product(codes[len(codes) // 2 :])
    return lambda scope: a(scope) * b(scope)


@rule("mul")
def _multiply(node: Node) -> Code:
    scalar = _product([compiled(arg) for arg in node.args if not arg.shape])
    matrix = next((compiled(arg) for arg in node.args if arg.shape), None)
    return scalar if matrix is None else lambda scope: matrix(scope).scaled(scalar(scope))


def scalar(node: Node) -> Code:
    """Code for a scalar that data may have left as a 1 by 1 matrix."""
    return _shaped_like(E, node)


@rule("div")
def _divide(node: Node) -> Code:
    a, b, zeros = compiled(node.args[0]), scalar(node.args[1]), [frozenset((f, ZERO)) for f in factors(node.args[1])]

    def run(scope: Scope) -> Value:
        numerator, denominator = a(scope), b(scope)
        if type(denominator) is arb and any(tied(pair, scope) for pair in zeros):
            denominator = NIL
        return numerator.scaled(divide(UNIT, denominator)) if node.shape else divide(numerator, denominator)

    return run


def _is_plain(x: Value) -> bool:
    """Whether x times x is a quick and tight way to its square."""
    return bool(x.height_bits() < 9999 if type(x) is fmpq else type(x) is arb and x.rel_accuracy_bits() > 20)


@rule("pow")
def _power(node: Node) -> Code:
    a, b = map(scalar, node.args)
    if node.args[0] == E:
        return lambda scope: apply("exp", b(scope))
    if node.args[1] == TWO and node.args[0].op == "norm":  # without the root, this stays exact and smooth
        inside = compiled(node.args[0].args[0])
        return lambda scope: squared_norm(as_matrix(inside(scope)))
    if node.args[1] == TWO:
        two = fmpq(2)
        return lambda scope: x * x if _is_plain(x := a(scope)) else power(x, two)
    return lambda scope: power(a(scope), b(scope))


@rule("call")
def _call(node: Node) -> Code:
    if node.data == "tan":
        return compiled(make("div", call("sin", *node.args), call("cos", *node.args)))
    function, (a, *rest) = FUNCTIONS[str(node.data)], map(scalar, node.args)
    if not rest:
        return lambda scope: function(a(scope))
    return lambda scope: function(a(scope), *(b(scope) for b in rest))


@rule("apply")
def _arbitrary(node: Node) -> Code:
    function, args = _variable(node), arguments(node)

    def run(scope: Scope) -> Value:
        f, inputs = function(scope), [entry for arg in args for entry in cells(arg(scope))]
        if not node.shape:
            return f(inputs)
        rows, columns = dimensions(node, scope)
        return Matrix.build(rows, columns, lambda i, j: f(inputs, i * columns + j))

    return run


@rule("delta")
def _delta(node: Node) -> Code:
    i, j = arguments(node)
    return lambda scope: NIL if sign(i(scope) - j(scope)) else UNIT


@rule("matrix")
def _matrix(node: Node) -> Code:
    entries = [scalar(arg) for arg in node.args]
    if not node.shape:
        return entries[0]
    return lambda scope: Matrix(*dimensions(node, scope), [entry(scope) for entry in entries])


@rule("identity")
def _identity(node: Node) -> Code:
    return lambda scope: Matrix.identity(dimensions(node, scope)[0]) if node.shape else UNIT


@rule("ones", "zeros")
def _filled(node: Node) -> Code:
    entry = UNIT if node.op == "ones" else NIL
    return lambda scope: filled(node, scope, entry)


def position(index: Value, size: int) -> int:
    """The place, from 0, that an index from 1 points to."""
    if not 0 < (place := integer(index, "an index")) <= size:
        raise Undefined("an index out of range")
    return place - 1


@rule("entry")
def _entry(node: Node) -> Code:
    source, row, *column = arguments(node)

    def run(scope: Scope) -> Value:
        matrix = as_matrix(source(scope))
        if not column:
            return matrix.entries[position(row(scope), len(matrix.entries))]
        return matrix[position(row(scope), matrix.rows), position(column[0](scope), matrix.columns)]

    return run


@rule("matmul")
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
    "norm": lambda a: apply("sqrt", squared_norm(a)),
    "diag": lambda a: Matrix.build(len(a.entries), len(a.entries), lambda i, j: a.entries[i] if i == j else NIL),
}


def squared_norm(a: Matrix) -> Value:
    return total([x * x if _is_plain(x) else power(x, fmpq(2)) for x in a.entries])


@rule(*_OF_A_MATRIX)
def _of_a_matrix(node: Node) -> Code:
    function, (a,) = _OF_A_MATRIX[node.op], arguments(node)
    return lambda scope: fitted(node, function(as_matrix(a(scope))))
