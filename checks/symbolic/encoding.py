"""A statement as unevaluated SymPy objects, from which `decoding` gets it back.

SymPy counts entries from 0, so the tree's `x_i` is `x[i - 1, 0]` of a `MatrixSymbol`.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Self

import sympy
from sympy.functions.elementary.piecewise import ExprCondPair
from sympy.matrices.expressions.matexpr import MatrixElement

from ..core.complex_terms import is_complex
from ..core.statement import Fact, Statement
from ..tree import BINDERS, SETS, ZERO, Node, Symbol, block_rows, random_among
from .classes import OWN
from .classes.complex_numbers import ComplexMatrixSymbol
from .classes.logic import AtOnePoint, EarlierResult
from .classes.matrices import WholeMatrixSymbol
from .functions import SYMPY_FUNCTIONS
from .letters import plus, sympy_name
from .solved import speaks_of_function
from .table import CONSTANTS, FILLED, SAME_ARGUMENTS, WITH_LIMITS, unevaluated

_MINUS_ONE = sympy.S.NegativeOne


@dataclass(frozen=True)
class Encoded:
    """A claim and what it rests on. `labels` has each given as the author wrote it, or an earlier result's id."""

    statement: Any
    givens: list[Any]
    labels: tuple[str, ...] = ()


def encode(statement: Statement, facts: Sequence[Fact] = ()) -> Encoded:
    r"""The proposition, with the givens and laws that bear on it, and then the facts.

    >>> from stepcheck.checks.read import read_statements
    >>> encode(*read_statements("x/x = 1", [r"x > 0", "y > 0"]))
    Encoded(statement=Eq(x/x, 1), givens=[0 < x], labels=('x > 0',))
    """
    context = statement.context if facts else statement.within_reach().context
    letters = statement.proposition.free.union(*(given.condition.free for given in context.givens))
    letters = letters.union(*(law.free for law in context.laws))
    encoder = _encoder(hidden_letters(letters))
    givens = [_given(encoder.term(given.condition)) for given in context.givens]
    givens += [encoder.term(law.proposition) for law in context.laws]
    givens += [_earlier(fact.statement) for fact in facts]
    labels = (*context.as_written, *(fact.id for fact in facts))
    return Encoded(encoder.term(statement.proposition), givens, labels)


@lru_cache(maxsize=256)
def _earlier(statement: Statement) -> Any:
    encoded = encode(statement)
    return EarlierResult(encoded.statement, *encoded.givens)


def expression(node: Node) -> Any:
    """One term or proposition."""
    return _encoder(hidden_letters(node.free)).term(node)


def hidden_letters(letters: frozenset[Symbol]) -> tuple[tuple[Symbol, str], ...]:
    """A primed name for each letter that a later one of the same spelling hides."""
    taken: set[str] = set()
    renamed = []
    for symbol in sorted(letters, key=lambda symbol: (-symbol.serial, symbol)):
        name = _unused(sympy_name(symbol.name), taken)
        taken.add(name)
        if name != sympy_name(symbol.name):
            renamed.append((symbol, name))
    return tuple(renamed)


def _unused(name: str, taken: set[str]) -> str:
    while name in taken:
        name += "'"
    return name


@lru_cache(maxsize=64)  # the steps of a derivation share their definitions and givens
def _encoder(renamed: tuple[tuple[Symbol, str], ...]) -> Encoder:
    return Encoder(dict(renamed))


def _given(condition: Any) -> Any:
    return AtOnePoint(condition) if speaks_of_function(condition) else condition


class Encoder:
    """Encodes terms. `names` has the letters that do not go by their own spelling."""

    def __init__(self, names: Mapping[Symbol, str]) -> None:
        self.names = names
        self.term: Callable[[Node], Any] = lru_cache(maxsize=2**14)(self._term)

    def _term(self, node: Node) -> Any:
        if node.size <= 2 and node in CONSTANTS:
            return CONSTANTS[node]
        encoded = getattr(self, f"_{node.op}", self._by_table)(node)
        return unevaluated(MatrixElement, encoded, *[sympy.S.Zero] * 2) if _is_stray(encoded, node) else encoded

    def make(self, kind: Any, *args: Any, **attributes: Any) -> Any:
        return unevaluated(kind, *args, **attributes)

    def name(self, symbol: Symbol) -> str:
        return self.names.get(symbol) or sympy_name(symbol.name)

    def binding(self, symbol: Symbol, name: str) -> Self:
        """The encoder for a body in which this letter is bound, and has this name."""
        return self if name == self.name(symbol) else type(self)({**self.names, symbol: name})

    def _args(self, node: Node) -> list[Any]:
        """The arguments. A bound letter is primed if it would capture another."""
        reach = BINDERS.get(node.op, -1) + 1
        if not reach:
            return list(map(self.term, node.args))
        letter = node.args[0].symbol
        inner = self.binding(letter, _unused(sympy_name(letter.name), set(map(self.name, node.free))))
        return [*map(inner.term, node.args[:reach]), *map(self.term, node.args[reach:])]

    def _by_table(self, node: Node) -> Any:
        is_matrix = bool(node.shape) and node.op not in SETS
        args = self._args(node)
        if node.op in ("add", "eq", "ne") and any(arg.is_Matrix for arg in args):
            args = list(map(_as_matrix, args))
        if node.op in ("and", "or") and len(args) < 2:
            return args[0] if args else sympy.S(node.op == "and")
        if node.op == "set" and not args:
            return sympy.EmptySet
        if kind := SAME_ARGUMENTS.get((node.op, is_matrix)):
            return self.make(kind, *args)
        if node.op in WITH_LIMITS and not is_matrix:
            letter, body, low, high = args
            return self.make(WITH_LIMITS[node.op], body, sympy.Tuple(letter, low, high, sympify=False))
        if node.op in FILLED:
            return FILLED[node.op](*map(self.term, node.shape))
        return self.make(OWN[node.op, None if node.data is None else str(node.data), is_matrix], *args)

    def _num(self, node: Node) -> Any:
        return sympy.Rational(node.value.numerator, node.value.denominator)

    def _var(self, node: Node) -> Any:
        name, shape = self.name(node.symbol), list(map(self.term, node.shape))
        if node.symbol.is_random:
            from sympy.stats.rv import RandomMatrixSymbol, RandomSymbol

            letter = sympy.Symbol(name, real=True)
            return RandomMatrixSymbol(letter, *shape) if shape else RandomSymbol(letter)
        if is_complex(node) and shape:
            return unevaluated(ComplexMatrixSymbol, sympy.core.symbol.Str(name), *shape)
        if is_complex(node):
            return sympy.Symbol(name, complex=True)
        if shape:
            kind = WholeMatrixSymbol if node.symbol.is_whole else sympy.MatrixSymbol
            return unevaluated(kind, sympy.core.symbol.Str(name), *shape)
        return sympy.Symbol(name, integer=True) if node.symbol.is_whole else sympy.Symbol(name, real=True)

    def _apply(self, node: Node) -> Any:
        return unevaluated(sympy.Function(self.name(node.symbol), real=True), *self._args(node))

    def _product(self, *factors: Any) -> Any:
        return self.make(sympy.MatMul if any(factor.is_Matrix for factor in factors) else sympy.Mul, *factors)

    def _mul(self, node: Node) -> Any:
        return self._product(*self._args(node))

    _matmul = _mul

    def _neg(self, node: Node) -> Any:
        (term,) = self._args(node)
        return -term if term.is_Rational else self._product(_MINUS_ONE, term)

    def _div(self, node: Node) -> Any:
        above, below = self._args(node)
        return self._product(above, self.make(sympy.Pow, below, _MINUS_ONE))

    def _call(self, node: Node) -> Any:
        if node.data == "sqrt":
            return self.make(sympy.Pow, *self._args(node), sympy.S.Half)
        kind = SYMPY_FUNCTIONS.get(str(node.data))
        return self.make(kind, *self._args(node)) if kind else self._by_table(node)

    def _cases(self, node: Node) -> Any:
        if node.shape:
            return self._by_table(node)
        args = self._args(node)
        return self.make(sympy.Piecewise, *(unevaluated(ExprCondPair, *case) for case in zip(args[::2], args[1::2])))

    def _limit(self, node: Node) -> Any:
        if node.shape:
            return self._by_table(node)
        letter, body, point = self._args(node)
        from_infinity = {sympy.oo: "-", -sympy.oo: "+"}.get(point)
        return self.make(sympy.Limit, body, letter, point, sympy.Symbol(from_infinity or str(node.data) or "+-"))

    def _diff(self, node: Node) -> Any:
        """SymPy's `Derivative` is by a letter and at that same letter."""
        letter, body, point = node.args
        at = self.term(point)
        is_plain = type(at) is sympy.Symbol and not at.is_integer and not letter.symbol.is_whole
        if node.shape or not is_plain or random_among(body.free) or (point != letter and point.symbol in body.free):
            return self._by_table(node)
        inner = self.binding(letter.symbol, at.name).term(body)
        if type(inner) is sympy.Derivative and inner.variables[-1] == at:
            *earlier, (_, order) = inner.args
            return self.make(sympy.Derivative, *earlier, sympy.Tuple(at, order + 1))
        return self.make(sympy.Derivative, inner, sympy.Tuple(at, 1))

    def _matrix(self, node: Node) -> Any:
        return sympy.ImmutableMatrix(*map(self.term, node.shape), self._args(node))

    def _beside(self, node: Node) -> Any:
        rows = [[_as_matrix(self.term(block)) for block in row] for row in block_rows(node)]
        return self.make(sympy.BlockMatrix, sympy.ImmutableMatrix(rows, evaluate=False))

    _above = _beside

    def _identity(self, node: Node) -> Any:
        return sympy.Identity(self.term(node.shape[0]))

    def _diag(self, node: Node) -> Any:
        return sympy.DiagMatrix(*self._args(node))

    def _conj(self, node: Node) -> Any:
        if not node.shape:
            return self._by_table(node)
        return self.make(sympy.Adjoint, self.make(sympy.Transpose, *self._args(node)))

    def _inverse(self, node: Node) -> Any:
        return self.make(sympy.Inverse, *self._args(node), _MINUS_ONE)

    def _entry(self, node: Node) -> Any:
        matrix, *indices = node.args
        row, column = (*(plus(index, -1) for index in indices), ZERO)[:2]
        return self.make(MatrixElement, _as_matrix(self.term(matrix)), self._place(row), self._place(column))

    def _place(self, index: Node) -> Any:
        """To SymPy a negative number counts from the end, so one that is out of range is written as a sum."""
        place = self.term(index)
        return unevaluated(sympy.Add, place + 1, _MINUS_ONE) if place.is_Integer and place < 0 else place

    def _whole(self, node: Node) -> Any:
        return self.make(sympy.Contains, *self._args(node), sympy.Integers)

    def _same(self, node: Node) -> Any:
        return self.make(sympy.Eq, *self._args(node))

    def _interval(self, node: Node) -> Any:
        return self.make(sympy.Interval, *self._args(node), *(sympy.S(end in "()") for end in str(node.data)))

    def _law(self, node: Node) -> Any:
        from .laws import BY_LAW

        parameters = self._args(node)
        family = BY_LAW.get((str(node.data), any(parameter.is_Matrix for parameter in parameters)))
        return unevaluated(family.kind, *family.arguments(*parameters)) if family else self._by_table(node)

    def _expect(self, node: Node) -> Any:
        from sympy import stats

        (term,) = self._args(node)
        if node.shape:
            return self.make(stats.ExpectationMatrix, term, _condition=None, _shape=term.shape)
        return self.make(stats.Expectation, term, _condition=None)

    def _cov(self, node: Node) -> Any:
        from sympy import stats

        terms = self._args(node)
        are_same = node.args[0] == node.args[1]
        if not any(term.is_Matrix for term in terms):
            kind = stats.Variance if are_same else stats.Covariance
            return self.make(kind, *(terms[:1] if are_same else terms), _condition=None)
        left, right = map(_as_matrix, terms)
        return stats.VarianceMatrix(left) if are_same else stats.CrossCovarianceMatrix(left, right)

    def _prob(self, node: Node) -> Any:
        from sympy import stats

        return stats.Probability(*self._args(node))


def _is_stray(encoded: Any, node: Node) -> bool:
    """Whether SymPy has a 1 by 1 matrix where the tree has a number, as for a row times a column."""
    return encoded.is_Matrix and not node.shape


def _as_matrix(term: Any) -> Any:
    return term if term.is_Matrix else sympy.ImmutableMatrix([term])
