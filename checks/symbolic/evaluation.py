"""A statement at chosen values, for SymPy to evaluate. Neither engine has a part in this."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from fractions import Fraction
from typing import Any, Self

import sympy

from ..core.statement import Law, Statement
from ..tree import Node, Symbol
from .classes import Operation
from .classes.base import explicit, is_zero, simplified
from .encoding import Encoder, hidden_letters
from .table import unevaluated

_UNFINISHED = (Operation, sympy.Integral, sympy.Sum, sympy.Product, sympy.Limit)


def at(statement: Statement, values: Mapping[Symbol, Any]) -> Any:
    r"""The proposition with the values written in, unevaluated until its `doit` is called.

    A value is a number, a sequence of numbers or of rows, or a callable for an arbitrary function.

    >>> from stepcheck.checks.read import read_statements
    >>> (step,) = read_statements(r"\ln(2x) = \ln 2 + \ln x", ["x > 0"])
    >>> case = at(step, {step.context.variables[0].symbol: 3})
    >>> case, case.doit()
    (Eq(log(2*3), log(2) + log(3)), True)
    """
    names = dict(hidden_letters(statement.proposition.free))
    laws = {law.variable.symbol: law for law in statement.context.laws}
    return _Valuing(names, values, laws).term(statement.proposition)


def _as_for_base(name: str) -> property:
    """A property of relations that SymPy looks up by the exact class, so that it would fail on a subclass."""
    return property(lambda self: getattr(unevaluated(type(self).__bases__[-1], *self.args), name))


class _Simplifying:
    """SymPy's relations do not simplify their sides to decide, so that ln 6 = ln 2 + ln 3 would stay open."""

    args: tuple[Any, ...]

    negated, reversed, reversedsign = map(_as_for_base, ("negated", "reversed", "reversedsign"))
    canonical, strict, weak = map(_as_for_base, ("canonical", "strict", "weak"))

    def doit(self, **hints: Any) -> Any:
        kind = type(self).__bases__[-1]
        left, right = (side.doit(**hints) for side in self.args)
        if any(side.has(*_UNFINISHED) or any(map(_is_lawless, side.free_symbols)) for side in (left, right)):
            same = None
        elif left.is_Matrix:
            gap = explicit(left - right)
            same = None if gap is None else is_zero(gap)
        elif isinstance(left, sympy.Set):
            same = _are_same_sets(left, right)
        elif left.is_infinite or right.is_infinite:
            return kind(left, right)
        else:
            return kind(simplified(left - right), 0)
        return unevaluated(type(self), left, right) if same is None else sympy.S(same == (kind is sympy.Eq))


def _is_lawless(letter: Any) -> bool:
    return hasattr(letter, "pspace") and not letter.pspace.args


def _are_same_sets(left: Any, right: Any) -> bool | None:
    if not all(isinstance(side, sympy.FiniteSet) for side in (left, right)):
        return sympy.core.logic.fuzzy_and([left.is_subset(right), right.is_subset(left)])  # type: ignore[no-any-return]
    equal = _SUBCLASSES[sympy.Eq]
    matches = [[unevaluated(equal, x, y).doit() for y in right.args] for x in left.args]
    answer = sympy.And(*(sympy.Or(*row) for row in (*matches, *zip(*matches))))
    return bool(answer) if answer in (sympy.true, sympy.false) else None


class _Guarded:
    """The conclusion of an implication need not be defined where its premise is false."""

    args: tuple[Any, ...]

    def doit(self, **hints: Any) -> Any:
        premise = self.args[0].doit(**hints)
        return sympy.true if premise == sympy.false else sympy.Implies(premise, self.args[1].doit(**hints))


class _TermByTerm:
    """A range that ends before it starts is empty, and what stands in it is never evaluated."""

    args: tuple[Any, ...]

    def doit(self, **hints: Any) -> Any:
        kind = type(self).__bases__[-1]
        body, (index, *limits) = self.args
        low, high = (limit.doit(**hints) for limit in limits)
        if not (low.is_Integer and high.is_Integer):
            return kind(body.doit(**hints), (index, low, high)).doit(**hints)
        terms = [body.subs(index, k).doit(**hints) for k in range(low, high + 1)]
        return sympy.Add(*terms) if kind is sympy.Sum else sympy.Mul(*terms)


class _Diagonal(sympy.DiagMatrix):
    """SymPy's own does not evaluate its column."""

    def doit(self, **hints: Any) -> Any:
        entries = explicit(self.args[0].doit(**hints))
        return self if entries is None else sympy.ImmutableMatrix.diag(*entries)


def _subclass(kind: Any, behaviour: type) -> Any:
    """It is never evaluated as it is built, where `Eq` would judge an integral by a quadrature that may be far off."""
    return type(kind.__name__, (behaviour, kind), {"__module__": __name__, "__new__": _held})


def _held(kind: Any, *args: Any, **_: Any) -> Any:
    return unevaluated(kind, *(sympy.sympify(arg, strict=True) for arg in args))


_SUBCLASSES = {
    **{kind: _subclass(kind, _Simplifying) for kind in (sympy.Eq, sympy.Ne, sympy.Lt, sympy.Le)},
    **{kind: _subclass(kind, _TermByTerm) for kind in (sympy.Sum, sympy.Product)},
    sympy.Implies: _subclass(sympy.Implies, _Guarded),
}


class _Valuing(Encoder):
    """Under an expectation, a random letter is a variable of `sympy.stats`. Elsewhere it has its value."""

    def __init__(self, names: Mapping[Symbol, str], values: Mapping[Symbol, Any], laws: Mapping[Symbol, Law]) -> None:
        super().__init__(names)
        self.values, self.laws = values, laws

    def make(self, kind: Any, *args: Any, **attributes: Any) -> Any:
        return unevaluated(_SUBCLASSES.get(kind, kind), *args, **attributes)

    def binding(self, symbol: Symbol, name: str) -> Self:
        if name == self.name(symbol) and symbol not in self.values:
            return self
        values = {other: value for other, value in self.values.items() if other != symbol}
        return type(self)({**self.names, symbol: name}, values, self.laws)

    def _var(self, node: Node) -> Any:
        if node.symbol in self.values:
            value = _exact(self.values[node.symbol])
            return sympy.ImmutableMatrix(value) if node.shape else value
        if node.symbol in self.laws and self.laws[node.symbol].is_plain:
            from .moments import random_variable

            with suppress(TypeError):  # a size has no value
                return random_variable(self.laws[node.symbol], self)
        return super()._var(node)

    def _diag(self, node: Node) -> Any:
        return _Diagonal(self.term(node.args[0]))

    def _apply(self, node: Node) -> Any:
        if node.symbol not in self.values:
            return super()._apply(node)
        arguments = [explicit(term.doit()) if term.is_Matrix else term for term in map(self.term, node.args)]
        return sympy.sympify(self.values[node.symbol](*arguments), strict=True)

    def _random(self, node: Node) -> Any:
        from .moments import moment

        if any(not self.laws[symbol].is_plain for symbol in node.free & self.laws.keys()):
            return getattr(super(), f"_{node.op}")(node)  # nothing says what the joint law is
        fixed = {symbol: value for symbol, value in self.values.items() if not symbol.is_random}
        inner = _Valuing(self.names, fixed, self.laws)
        return moment(node.op, *map(inner.term, node.args))

    _expect = _cov = _prob = _random


def _exact(value: Any) -> Any:
    """A number as a SymPy number, and a float as the decimal that it prints as. A sequence as a list of these."""
    if isinstance(value, sympy.Basic | sympy.MatrixBase):
        return value
    if isinstance(value, complex):
        return _exact(value.real) + sympy.I * _exact(value.imag)
    if hasattr(value, "__len__"):
        return list(map(_exact, value))
    return sympy.Rational(Fraction(str(value)))
