"""Rules for numbers, letters, elementary functions and matrices."""

from dataclasses import replace
from fractions import Fraction
from functools import partial, reduce
from typing import Any

import sympy

from ... import tree
from ...core.sorts import Sort
from ...tree import ONE, Node, make
from ..functions import SYMPY_FUNCTIONS
from ..letters import Unsupported, offset_of, plus
from ..table import CONSTANTS, FILLED
from .decoder import Decoder, Rule, alike, as_number

_MINUS_ONE = tree.num(-1)
_HIGHEST_MATRIX_POWER = 64
# Each as a quotient of two functions, in which None is 1.
_QUOTIENTS = {"sec": (None, "cos"), "csc": (None, "sin"), "cot": ("cos", "sin")}
_QUOTIENTS |= {"sech": (None, "cosh"), "csch": (None, "sinh"), "coth": ("cosh", "sinh")}


def _sum(decoder: Decoder, total: Any) -> Node:
    terms = alike(list(map(decoder.node, total.args)))
    return terms[0] if len(terms) == 1 else make("add", *terms)


def _product(decoder: Decoder, product: Any) -> Node:
    """A leading -1 is a minus sign, and a final power of -1 is a divisor."""
    *factors, last = product.args
    if factors and last.is_Pow and last.exp is sympy.S.NegativeOne:
        return make("div", _multiplied(list(map(decoder.node, factors))), decoder.scalar(last.base))
    return _multiplied(list(map(decoder.node, product.args)))


def _multiplied(factors: list[Node]) -> Node:
    if len(factors) > 1 and factors[0] == _MINUS_ONE:
        return make("neg", _multiplied(factors[1:]))
    matrices = [factor for factor in factors if factor.shape]
    if len(matrices) > 1:
        factors = [*(factor for factor in factors if not factor.shape), reduce(_matrix_product, matrices)]
    return factors[0] if len(factors) == 1 else make("mul", *factors)


def _matrix_product(left: Node, right: Node) -> Node:
    if not (left.shape and right.shape):
        return make("mul", left, right)
    if left.shape[1] != right.shape[0]:
        raise Unsupported("the shapes in a product of matrices do not fit")
    return make("matmul", left, right)


def _power(decoder: Decoder, power: Any) -> Node:
    base, exponent = decoder.scalar(power.base), decoder.scalar(power.exp)
    if exponent == _MINUS_ONE:
        return make("div", ONE, base)
    if power.exp in (sympy.S.Half, -sympy.S.Half):
        root = tree.call("sqrt", base)
        return root if power.exp > 0 else make("div", ONE, root)
    return make("pow", base, exponent)


def _polygamma(decoder: Decoder, call: Any) -> Node:
    order, argument = call.args
    if order not in (0, 1):
        raise Unsupported(f"{call} is neither the digamma nor the trigamma function")
    return tree.call("trigamma" if order else "digamma", decoder.scalar(argument))


def _call(name: str, decoder: Decoder, call: Any) -> Node:
    first, *others = map(decoder.scalar, call.args)
    if name == "ln" and others:  # the second is the base
        return make("div", tree.call(name, first), tree.call(name, *others))
    if name in ("min", "max"):
        return reduce(partial(tree.call, name), others, first)
    return tree.call(name, first, *others)


def _quotient(decoder: Decoder, call: Any) -> Node:
    x = decoder.scalar(call.args[0])
    return make("div", *(tree.call(name, x) if name else ONE for name in _QUOTIENTS[type(call).__name__]))


def _applied(decoder: Decoder, application: Any) -> Node:
    arguments = list(map(decoder.node, application.args))
    if (definition := decoder.definitions.get(application.func)) is None:
        return make("apply", *arguments, data=decoder.letters.function(application.func))
    if len(arguments) != len(definition.lhs.args):
        raise Unsupported(f"{application.func} is used with different numbers of arguments")
    others = {function: other for function, other in decoder.definitions.items() if other is not definition}
    decoder, values = replace(decoder, definitions=others, bound={}), {}
    for letter, argument in zip(definition.lhs.args, arguments):
        variable = decoder.fresh(letter)
        decoder = decoder.under(letter, variable)
        values[variable.symbol] = argument
    return tree.substitute(decoder.node(definition.rhs), values)


def _member(decoder: Decoder, member: Any) -> Node:
    base, indices = member.base, list(map(decoder.scalar, member.indices))
    if len(indices) > 2:
        raise Unsupported(f"{member} has more than two indices")
    if base not in decoder.letters.variables:
        sizes = list(map(decoder.size, base.shape)) if base.shape else [None] * len(indices)
        decoder.letters.declare_family(base, list(map(partial(_span, decoder), indices, sizes)))
    return decoder.letters.member(base, indices)


def _span(decoder: Decoder, index: Node, size: Node | None) -> tuple[int, Node]:
    """A family's first index and length: those of its first sum, or else 0 and its shape."""
    letter, offset = offset_of(index)
    low, high = decoder.ranges.get(letter, (None, tree.INFINITY))
    is_fixed = high != tree.INFINITY and not any(bound.symbol in high.free for bound in decoder.enclosing)
    if low == ONE and is_fixed and size in (None, high):
        return 1 + offset, high
    if size is None:
        raise Unsupported("cannot tell the size of a family: give it one, as in `IndexedBase('x', shape=(n,))`")
    return 0, size


def _entry(decoder: Decoder, element: Any) -> Node:
    places = zip((element.i, element.j), element.parent.shape)
    from_start = (size + index if index.is_Integer and index < 0 else index for index, size in places)
    row, column = (plus(decoder.scalar(index), 1) for index in from_start)
    if not decoder.node(element.parent).shape and row == column == ONE:
        return decoder.node(element.parent)
    matrix = decoder.matrix(element.parent)
    _, columns = matrix.shape
    return make("entry", matrix, row) if columns == column == ONE else make("entry", matrix, row, column)


def _explicit(decoder: Decoder, matrix: Any) -> Node:
    if 0 in matrix.shape:
        raise Unsupported("a matrix needs a row and a column")
    return Node("matrix", tuple(map(decoder.scalar, matrix.flat())), shape=decoder.shape(matrix))


def _blocks(decoder: Decoder, matrix: Any) -> Node:
    rows = [list(map(decoder.node, row)) for row in matrix.blocks.tolist()]
    return tree.block_matrix([[as_number(x) if x.op == "matrix" else x for x in row] for row in rows])


def _kronecker_product(decoder: Decoder, product: Any) -> Node:
    return reduce(partial(make, "kronecker"), map(decoder.matrix, product.args))


def _filled(op: str, decoder: Decoder, matrix: Any) -> Node:
    return Node(op, shape=decoder.shape(matrix))


def _of_matrix(op: str, decoder: Decoder, expression: Any) -> Node:
    return make(op, decoder.matrix(expression.args[0]))


def _diagonal(decoder: Decoder, matrix: Any) -> Node:
    vector = decoder.matrix(matrix.args[0])
    return make("diag", vector if vector.shape[1] == ONE else make("transpose", vector))


def _matrix_power(decoder: Decoder, power: Any) -> Node:
    base, exponent = decoder.matrix(power.base), power.exp
    if base.shape == (ONE, ONE) and exponent != -1:
        return make("pow", as_number(base), decoder.scalar(exponent))
    if not exponent.is_Integer or not 0 < abs(exponent) <= _HIGHEST_MATRIX_POWER:
        return make("matpow", base, decoder.scalar(exponent))
    return reduce(_matrix_product, [base if exponent > 0 else make("inverse", base)] * abs(int(exponent)))


def _cases(decoder: Decoder, cases: Any) -> Node:
    return make("cases", *(decoder.node(part) for case in cases.args for part in case.args))


RULES: dict[str, Rule] = {
    **{type(constant).__name__: partial(lambda node, *_: node, node) for node, constant in CONSTANTS.items()},
    **{function.__name__: partial(_call, name) for name, function in SYMPY_FUNCTIONS.items()},
    **dict.fromkeys(_QUOTIENTS, _quotient),
    **{kind.__name__: partial(_filled, op) for op, kind in FILLED.items()},
    "Symbol": lambda decoder, letter: decoder.letters.declare(letter),
    "Idx": lambda decoder, index: decoder.letters.declare(index, sort=Sort.WHOLE),
    "MatrixSymbol": lambda decoder, letter: decoder.letters.declare(letter, decoder.shape(letter)),
    "Rational": lambda _, number: tree.num(Fraction(number.p, number.q)),
    "Float": lambda _, number: tree.num(Fraction(str(number))),  # the decimal that was typed, not its binary neighbour
    "Add": _sum,
    "Mul": _product,
    "Pow": _power,
    "erfc": lambda decoder, call: make("add", ONE, make("neg", _call("erf", decoder, call))),
    "polygamma": _polygamma,
    "loggamma": lambda decoder, call: tree.call("ln", _call("gamma", decoder, call)),
    "EulerGamma": lambda *_: make("neg", tree.call("digamma", ONE)),
    "KroneckerDelta": lambda decoder, delta: make("delta", *map(decoder.scalar, delta.args[:2])),
    "Piecewise": _cases,
    "AppliedUndef": _applied,
    "Indexed": _member,
    "MatrixElement": _entry,
    "MatrixBase": _explicit,
    "Identity": partial(_filled, "identity"),
    "Transpose": partial(_of_matrix, "transpose"),
    "Trace": partial(_of_matrix, "trace"),
    "Determinant": partial(_of_matrix, "det"),
    "DiagMatrix": _diagonal,
    "BlockMatrix": _blocks,
    "KroneckerProduct": _kronecker_product,
    "MatPow": _matrix_power,
}
