"""A tree as an unevaluated SymPy object, for the reader and for the API. No proof depends on it."""

from collections.abc import Callable
from typing import Any

import sympy
from sympy.printing.precedence import PRECEDENCE

from ..tree import Node, Symbol
from .functions import SYMPY_FUNCTIONS

_CONSTANTS = {"pi": sympy.pi, "e": sympy.E, "inf": sympy.oo}


class Statement(sympy.logic.boolalg.BooleanFunction):  # type: ignore[misc]
    """A proposition that SymPy has no class for. Its arguments need not be propositions."""

    def __new__(cls, *args: Any) -> Any:
        return sympy.Basic.__new__(cls, *args)


class MatMul(sympy.MatMul):  # type: ignore[misc]
    """To choose its brackets SymPy's printer would negate the product, which evaluates every inverse in it."""

    precedence = PRECEDENCE["Mul"]


def _kind(name: str, parent: type = sympy.Expr) -> Callable[..., Any]:
    """A class for what SymPy lacks. It prints as a call, and never evaluates."""
    return type(name, (parent,), {"is_commutative": True, "__module__": __name__})


def _raw(kind: type) -> Callable[..., Any]:
    """Make an object without its constructor, which would simplify it or reject a matrix."""
    return lambda *args: sympy.Basic.__new__(kind, *args)


def _binder(kind: type) -> Callable[..., Any]:
    def make(x: Any, body: Any, *limits: Any) -> Any:
        try:
            return kind(body, (x, *limits))
        except (TypeError, ValueError):
            return _raw(kind)(body, sympy.Tuple(x, *limits))

    return make


def _unevaluated(kind: Any) -> Callable[..., Any]:
    return lambda *args: kind(*args, evaluate=False)


_OWN_PROPOSITIONS = {
    "pd": "PositiveDefinite",
    "psd": "PositiveSemidefinite",
    "subset": "Subset",
    "follows": "Follows",
    "rounds": "RoundsTo",
    "each": "ForEach",
    "forall": "ForAll",
    "exists": "Exists",
    "unique": "ExistsUnique",
}
_OWN_TERMS = {
    "max": "Maximum",
    "min": "Minimum",
    "argmax": "ArgMax",
    "argmin": "ArgMin",
    "builder": "SetOf",
    "kernel": "Kernel",
    "span": "Span",
    "shift": "Shifted",
    "about": "About",
}
_SCALAR_OPS: dict[str, Callable[..., Any]] = {
    "add": _unevaluated(sympy.Add),
    "mul": _unevaluated(sympy.Mul),
    "pow": _unevaluated(sympy.Pow),
    "neg": lambda a: -a if a.is_Number else sympy.Mul(-1, a, evaluate=False),
    "div": lambda a, b: sympy.Mul(*[a] * (a != 1), sympy.Pow(b, -1, evaluate=False), evaluate=False),
    "delta": _unevaluated(sympy.KroneckerDelta),
    "matmul": lambda a, b: sympy.matrices.expressions.matexpr.MatrixElement(MatMul(a, b), 0, 0),
    "trace": sympy.Trace,
    "det": sympy.Determinant,
    "eq": _raw(sympy.Eq),
    "same": _raw(sympy.Eq),
    "ne": _raw(sympy.Ne),
    "lt": _raw(sympy.Lt),
    "le": _raw(sympy.Le),
    "member": _raw(sympy.Contains),
    "whole": lambda a: _raw(sympy.Contains)(a, sympy.S.Integers),
    "and": lambda *parts: sympy.And(*parts, evaluate=False) if parts else sympy.true,
    "or": lambda *parts: sympy.Or(*parts, evaluate=False) if parts else sympy.false,
    "not": _raw(sympy.Not),
    "implies": _raw(sympy.Implies),
    "iff": _unevaluated(sympy.Equivalent),
    **{op: _kind(name, Statement) for op, name in _OWN_PROPOSITIONS.items()},
}
_MATRIX_OPS: dict[str, Callable[..., Any]] = {
    "add": sympy.MatAdd,
    "mul": MatMul,
    "matmul": MatMul,
    "neg": lambda a: MatMul(-1, a),
    "div": lambda a, b: MatMul(sympy.Pow(b, -1, evaluate=False), a),
    "transpose": sympy.Transpose,
    "inverse": sympy.Inverse,
}
_ANY_SHAPE: dict[str, Callable[..., Any]] = {
    "set": lambda *members: sympy.FiniteSet(*members, evaluate=False),
    **{op: _kind(name) for op, name in _OWN_TERMS.items()},
}
_NAMES = {"expect": "E", "cov": "Cov", "prob": "Pr", "diff": "gradient", "cases": "piecewise"}
_BINDERS = {"sum": _binder(sympy.Sum), "prod": _binder(sympy.Product), "integral": _binder(sympy.Integral)}


class MatrixTerm(sympy.MatrixExpr):  # type: ignore[misc]
    """A matrix that SymPy has no class for: a call, and its numbers of rows and columns."""

    @property
    def shape(self) -> tuple[Any, ...]:
        return tuple(self.args[1:])

    def _entry(self, i: Any, j: Any, **_: Any) -> Any:
        return _named("entry", self.args[0], i + 1, j + 1)

    def _sympystr(self, printer: Any) -> str:
        return str(printer._print(self.args[0]))

    _latex = _sympystr


def _name(symbol: Symbol) -> str:
    plain = symbol.name.removeprefix("\\")
    return plain if plain.replace("_", "").isalnum() else symbol.name


def _named(name: str, *args: Any) -> Any:
    return sympy.Basic.__new__(sympy.Function(name, commutative=True), *args)


def to_sympy(node: Node) -> Any:
    """Families are `IndexedBase`s, counted from 1. What SymPy has no class for is a function named for it."""
    try:
        converted = _converted(node)
        if any(part.shape and part.op != "var" for part in node.walk()):
            text(converted)  # some matrix expressions are refused only when they are printed
    except (NotImplementedError, TypeError, ValueError, AttributeError, IndexError):
        return _as_calls(node)
    return converted


def text(converted: Any) -> str:
    """In the author's order. SymPy's own would evaluate every term, nested sums too, to sort them."""
    return str(sympy.sstr(converted, order="none"))


def _as_calls(node: Node) -> Any:
    """For a tree that SymPy's own classes refuse."""
    if not node.args:
        return _converted(node)
    name = _name(node.symbol) if node.op == "apply" else node.data if node.op in ("call", "law") else node.op
    return _named(str(name), *map(_as_calls, node.args))


def _converted(node: Node) -> Any:
    if node.op in _SPECIAL:
        return _SPECIAL[node.op](node)
    args = [_converted(arg) for arg in node.args]
    table = _MATRIX_OPS if node.shape else _SCALAR_OPS | _BINDERS
    if maker := _ANY_SHAPE.get(node.op) or table.get(node.op):
        return maker(*args)
    return _shaped(node, _named(_NAMES.get(node.op, node.op), *args))


def _size(node: Node) -> list[Any]:
    return list(map(_converted, node.shape))


def _shaped(node: Node, call: Any) -> Any:
    return _raw(MatrixTerm)(call, *_size(node)) if node.shape else call


def _variable(node: Node) -> Any:
    if node.shape:
        return sympy.MatrixSymbol(_name(node.symbol), *_size(node))
    return sympy.Symbol(_name(node.symbol), **{"integer" if node.symbol.is_whole else "real": True})


def _entry(node: Node) -> Any:
    family, *places = node.args
    indices = list(map(_converted, places))
    if family.op == "var":
        return sympy.IndexedBase(_name(family.symbol), real=True)[tuple(indices)]
    return _named("entry", _converted(family), *indices)


def _call(node: Node) -> Any:
    args = list(map(_converted, node.args))
    if node.data == "sqrt":
        return sympy.Pow(args[0], sympy.S.Half, evaluate=False)
    if node.data in ("max", "min") or node.data not in SYMPY_FUNCTIONS:
        return _named(str(node.data), *args)
    return SYMPY_FUNCTIONS[str(node.data)](*args, evaluate=False)


def _derivative(node: Node) -> Any:
    x, body, point = map(_converted, node.args)
    if node.shape:
        return _shaped(node, _named("gradient" if node.args[0].shape else "derivative", x, body, point))
    derivative = sympy.Expr.__new__(sympy.Derivative, body, sympy.Tuple(x, 1))
    return derivative if x == point else sympy.Subs(derivative, x, point)


def _limit(node: Node) -> Any:
    x, body, point = map(_converted, node.args)
    limit = sympy.Expr.__new__(sympy.Limit, body, x, point, sympy.Symbol(str(node.data) or "+-"))
    return _shaped(node, limit)


def _cases(node: Node) -> Any:
    args = list(map(_converted, node.args))
    pair = _raw(sympy.functions.elementary.piecewise.ExprCondPair)
    return _shaped(node, _raw(sympy.Piecewise)(*map(pair, args[::2], args[1::2])))


def _interval(node: Node) -> Any:
    open_ends = (sympy.true if bracket in "()" else sympy.false for bracket in str(node.data))
    return _raw(sympy.Interval)(*map(_converted, node.args), *open_ends)


_SPECIAL: dict[str, Callable[[Node], Any]] = {
    "num": lambda node: sympy.Rational(node.value.numerator, node.value.denominator),
    "const": lambda node: _CONSTANTS[str(node.data)],
    "var": _variable,
    "entry": _entry,
    "call": _call,
    "diff": _derivative,
    "limit": _limit,
    "cases": _cases,
    "interval": _interval,
    "apply": lambda node: _named(_name(node.symbol), *map(_converted, node.args)),
    "law": lambda node: _named(str(node.data).capitalize(), *map(_converted, node.args)),
    "matrix": lambda node: sympy.ImmutableMatrix(*_size(node), list(map(_converted, node.args))),
    "identity": lambda node: sympy.Identity(_size(node)[0]),
    "ones": lambda node: sympy.OneMatrix(*_size(node)),
    "zeros": lambda node: sympy.ZeroMatrix(*_size(node)),
}
