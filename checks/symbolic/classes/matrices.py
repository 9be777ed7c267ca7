"""Operations on matrices, and matrices that are sums, tables or cases."""

from typing import Any

import sympy

from .base import MatrixValued, Number, Proposition, explicit, is_zero, over_range


class WholeMatrixSymbol(sympy.MatrixSymbol):
    """A matrix of whole numbers, for which `MatrixSymbol` has no assumption."""


class Rank(Number):
    op = "rank"
    is_integer = True

    def evaluate(self, matrix: Any) -> Any:
        entries = explicit(matrix)
        return None if entries is None or entries.free_symbols else sympy.Integer(entries.rank(is_zero))


class Norm(Number):
    """The root of the sum of the squares of the entries."""

    op = "norm"
    is_nonnegative = True

    def evaluate(self, matrix: Any) -> Any:
        entries = explicit(matrix)
        return None if entries is None else sympy.sqrt(sympy.Add(*(entry**2 for entry in entries)))


class Eigenvalue(Number):
    """`Eigenvalue(A, i)` is the i-th largest of a symmetric matrix, counted from 1 and with multiplicity."""

    op = "eigenvalue"

    def evaluate(self, matrix: Any, index: Any) -> Any:
        entries = explicit(matrix)
        if entries is None or not index.is_Integer or not all(entry.is_Rational for entry in entries):
            return None
        if not entries.is_symmetric() or not 1 <= index <= entries.rows:
            return None
        return entries.charpoly().real_roots()[-index]


class Vec(MatrixValued):
    """The columns of a matrix, one above another."""

    op = "vec"

    @property
    def shape(self) -> Any:
        rows, columns = self.args[0].shape
        return rows * columns, sympy.S.One

    def evaluate(self, matrix: Any) -> Any:
        entries = explicit(matrix)
        return None if entries is None else entries.vec()


class PseudoInverse(MatrixValued):
    op = "pinv"

    @property
    def shape(self) -> Any:
        return self.args[0].shape[::-1]

    def evaluate(self, matrix: Any) -> Any:
        entries = explicit(matrix)
        return None if entries is None or entries.free_symbols else entries.pinv()


class Tabulate(MatrixValued):
    """`Tabulate(i, body, 1, n)` is the column of the body's values or, of columns, the matrix with those rows."""

    op = "tabulate"

    @property
    def shape(self) -> Any:
        _, body, _, rows = self.args
        return rows, body.rows if body.is_Matrix else sympy.S.One

    def evaluate(self, index: Any, body: Any, low: Any, high: Any) -> Any:
        rows = over_range(index, body, low, high)
        if rows and body.is_Matrix:
            columns = list(map(explicit, rows))
            return None if None in columns else sympy.ImmutableMatrix.hstack(*columns).T
        return sympy.ImmutableMatrix(rows) if rows else None


class MatrixSum(MatrixValued):
    """`MatrixSum(k, body, low, high)`. SymPy's `Sum` of matrices is not itself a matrix."""

    op = "sum"

    @property
    def shape(self) -> Any:
        return self.args[1].shape

    def evaluate(self, index: Any, body: Any, low: Any, high: Any) -> Any:
        terms = over_range(index, body, low, high)
        return None if terms is None else sympy.MatAdd(sympy.ZeroMatrix(*self.shape), *terms).doit()


class MatrixCases(MatrixValued):
    """`MatrixCases(value, condition, …)` is the first value whose condition holds."""

    op = "cases"

    @property
    def shape(self) -> Any:
        return self.args[0].shape

    def evaluate(self, *args: Any) -> Any:
        possible = [(value, condition) for value, condition in zip(args[::2], args[1::2]) if condition != sympy.false]
        return possible[0][0] if possible and possible[0][1] == sympy.true else None


class PositiveDefinite(Proposition):
    """Symmetric and positive definite."""

    op = "pd"

    def evaluate(self, matrix: Any) -> Any:
        return _symmetric_and(matrix, "is_positive_definite")


class PositiveSemidefinite(Proposition):
    op = "psd"

    def evaluate(self, matrix: Any) -> Any:
        return _symmetric_and(matrix, "is_positive_semidefinite")


def _symmetric_and(matrix: Any, quality: str) -> Any:
    entries = explicit(matrix)
    if entries is None or entries.free_symbols:
        return None
    holds = is_zero(entries - entries.T) and getattr(entries, quality)
    return None if holds is None else sympy.S(holds)
