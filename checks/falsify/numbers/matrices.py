"""Matrices of any scalars. Rational ones go through FLINT; the rest through plain elimination."""

from __future__ import annotations

from collections.abc import Callable
from operator import mul
from typing import NamedTuple

from flint import fmpq, fmpq_mat

from ..budget import meter
from ..errors import Undefined, Unknown, attempt
from .reals import NIL, UNIT, Function, Value, is_zero, sign, total
from .scalars import divide


class Solutions(NamedTuple):
    """All the solutions of a linear system."""

    particular: list[Value]
    kernel: list[list[Value]]  # a basis


class Matrix:
    """Entries row by row. Never changed once made. A scalar multiplies it by `scaled`, not by an operator."""

    __slots__ = ("columns", "entries", "rows")

    def __init__(self, rows: int, columns: int, entries: list[Value]) -> None:
        self.rows, self.columns, self.entries = rows, columns, entries

    @classmethod
    def build(cls, rows: int, columns: int, entry: Callable[[int, int], Value]) -> Matrix:
        meter.charge(rows * columns)
        return cls(rows, columns, [entry(i, j) for i in range(rows) for j in range(columns)])

    @classmethod
    def identity(cls, size: int) -> Matrix:
        return cls.build(size, size, lambda i, j: UNIT if i == j else NIL)

    @classmethod
    def column(cls, entries: list[Value]) -> Matrix:
        return cls(len(entries), 1, entries)

    def __repr__(self) -> str:
        return f"Matrix({self.tolist()})"

    def __getitem__(self, at: tuple[int, int]) -> Value:
        row, column = at
        return self.entries[row * self.columns + column]

    def tolist(self) -> list[list[Value]]:
        return [self.entries[i * self.columns : (i + 1) * self.columns] for i in range(self.rows)]

    def map(self, change: Function) -> Matrix:
        return Matrix(self.rows, self.columns, [change(entry) for entry in self.entries])

    def scaled(self, factor: Value) -> Matrix:
        return Matrix(self.rows, self.columns, [entry * factor for entry in self.entries])

    def __add__(self, other: Matrix) -> Matrix:
        if (self.rows, self.columns) != (other.rows, other.columns):
            raise Unknown("the shapes of two matrices differ")
        meter.spent += len(self.entries) >> 1
        return Matrix(self.rows, self.columns, [a + b for a, b in zip(self.entries, other.entries)])

    def __neg__(self) -> Matrix:
        return Matrix(self.rows, self.columns, [-entry for entry in self.entries])

    def __sub__(self, other: Matrix) -> Matrix:
        return self + -other

    def __matmul__(self, other: Matrix) -> Matrix:
        if self.columns != other.rows:
            raise Unknown("the shapes of two matrices differ")
        work = len(self.entries) * other.columns
        if work > 18 and (a := self.exact()) is not None and (b := other.exact()) is not None:
            meter.charge(8 + len(self.entries) + len(other.entries) + (work >> 5))
            return Matrix(self.rows, other.columns, (a * b).entries())
        meter.charge(4 + work)
        columns = [other.entries[j :: other.columns] for j in range(other.columns)]
        products = [total(list(map(mul, row, column))) for row in self.tolist() for column in columns]
        return Matrix(self.rows, other.columns, products)

    def exact(self) -> fmpq_mat | None:
        """This as FLINT's matrix, if every entry is rational."""
        return fmpq_mat(self.rows, self.columns, self.entries) if set(map(type, self.entries)) <= {fmpq} else None

    def transpose(self) -> Matrix:
        step = self.columns
        return Matrix(self.columns, self.rows, [entry for j in range(step) for entry in self.entries[j::step]])

    def trace(self) -> Value:
        return total(self.entries[:: self.columns + 1])

    def beside(self, other: Matrix) -> Matrix:
        """This with the columns of the other added on the right."""
        entries = [entry for left, right in zip(self.tolist(), other.tolist()) for entry in left + right]
        return Matrix(self.rows, self.columns + other.columns, entries)

    def reduced(self) -> tuple[Matrix, list[int]]:
        """The reduced row echelon form and its pivot columns."""
        exact = self.exact()
        sweeps = min(self.rows, self.columns)
        if exact is None:
            meter.charge(8 + len(self.entries) * (1 + sweeps))
            return self._gauss_jordan()
        meter.charge(8 + len(self.entries) * (1 + sweeps // 16))
        form, rank = exact.rref()
        result = Matrix(self.rows, self.columns, form.entries())
        return result, [next(j for j, entry in enumerate(row) if entry) for row in result.tolist()[:rank]]

    def _gauss_jordan(self) -> tuple[Matrix, list[int]]:
        rows = self.tolist()
        pivots: list[int] = []
        for j in range(self.columns):
            top = len(pivots)
            if (found := _pivot(rows, top, j)) is None:
                continue
            rows[top], rows[found] = rows[found], rows[top]
            factor = divide(UNIT, rows[top][j])
            rows[top] = lead = [UNIT if k == j else entry * factor for k, entry in enumerate(rows[top])]
            for i, row in enumerate(rows):
                if i != top and not is_zero(row[j]):
                    rows[i] = [NIL if k == j else a - b * row[j] for k, (a, b) in enumerate(zip(row, lead))]
            pivots.append(j)
        return Matrix(self.rows, self.columns, [entry for row in rows for entry in row]), pivots

    def rank(self) -> int:
        _, pivots = self.reduced()
        return len(pivots)

    def det(self) -> Value:
        if (exact := self.exact()) is not None:
            meter.charge(8 + self.rows**3 // 4)
            return exact.det()
        # Faddeev and LeVerrier's recurrence needs no pivot, so it serves singular and symbolic matrices too.
        product, coefficient = self, -self.trace()
        for k in range(2, self.rows + 1):
            product = self @ (product + Matrix.identity(self.rows).scaled(coefficient))
            coefficient = product.trace() * fmpq(-1, k)
        return -coefficient if self.rows % 2 else coefficient

    def inverse(self) -> Matrix:
        n = self.rows
        if (exact := self.exact()) is not None:
            meter.charge(8 + n**3)
            if exact.det():
                return Matrix(n, n, exact.inv().entries())
        else:
            form, pivots = self.beside(Matrix.identity(n)).reduced()
            if pivots == list(range(n)):
                return Matrix.build(n, n, lambda i, j: form[i, n + j])
        raise Undefined("the inverse of a singular matrix")

    def pinv(self) -> Matrix:
        """From the factors of full rank, A = C R: the pseudo-inverse is R' (C' A R')^-1 C'."""
        form, pivots = self.reduced()
        if not pivots:
            return self.transpose()
        left = Matrix.build(len(pivots), self.rows, lambda k, i: self[i, pivots[k]])
        right = Matrix.build(self.columns, len(pivots), lambda j, k: form[k, j])
        return right @ (left @ self @ right).inverse() @ left

    def solve(self, target: list[Value]) -> Solutions | None:
        """The solutions of A x = target, if it has any.

        >>> Matrix(1, 2, [UNIT, UNIT * 2]).solve([UNIT * 3])
        Solutions(particular=[3, 0], kernel=[[-2, 1]])
        """
        form, pivots = self.beside(Matrix.column(target)).reduced()
        if self.columns in pivots:
            return None
        particular = [NIL] * self.columns
        kernel = {
            k: [NIL] * k + [UNIT] + [NIL] * (self.columns - k - 1) for k in range(self.columns) if k not in pivots
        }
        for i, j in enumerate(pivots):
            particular[j] = form[i, self.columns]
            for k, vector in kernel.items():
                vector[j] = -form[i, k]
        return Solutions(particular, list(kernel.values()))

    def ldl(self) -> tuple[Matrix, list[Value]] | None:
        """A symmetric matrix as L diag(d) L' with no d negative, or None if it is not positive semidefinite."""
        n, rows = self.rows, self.tolist()
        meter.charge(4 + n**3 // 2)
        lower, diagonal = Matrix.identity(n).tolist(), []
        for j in range(n):
            side = sign(rows[j][j])
            if side < 0 or (side == 0 and any(sign(rows[i][j]) for i in range(j + 1, n))):
                return None
            diagonal.append(rows[j][j])
            if side == 0:
                continue
            for i in range(j + 1, n):
                lower[i][j] = factor = divide(rows[i][j], rows[j][j])
                if not is_zero(factor):
                    rows[i][j + 1 : i + 1] = [rows[i][k] - rows[k][j] * factor for k in range(j + 1, i + 1)]
        return Matrix(n, n, [entry for row in lower for entry in row]), diagonal


def _pivot(rows: list[list[Value]], top: int, column: int) -> int | None:
    """The first row from the top one down whose entry in the column is certainly not zero."""
    candidates = [i for i in range(top, len(rows)) if not is_zero(rows[i][column])]
    for i in candidates:
        with attempt():
            if sign(rows[i][column]):
                return i
    if candidates:
        raise Unknown("a matrix is too close to singular to tell its rank")
    return None


def entries_of(value: Value) -> list[Value]:
    """The entries of a matrix, row by row, or a scalar alone."""
    return value.entries if type(value) is Matrix else [value]


def shaped_like(model: Value, entries: list[Value]) -> Value:
    """The entries in the shape of the model, which may be a scalar."""
    return Matrix(model.rows, model.columns, entries) if type(model) is Matrix else entries[0]


def entrywise(change: Function, value: Value) -> Value:
    """A matrix with each entry changed, or a scalar changed."""
    return value.map(change) if type(value) is Matrix else change(value)


def as_matrix(value: Value) -> Matrix:
    return value if type(value) is Matrix else Matrix(1, 1, [value])


def as_scalar(value: Value) -> Value:
    """A scalar that may be held as a 1 by 1 matrix."""
    return value.entries[0] if type(value) is Matrix else value


def with_entry(value: Value, k: int, entry: Value) -> Value:
    """The value with its kth entry replaced."""
    entries = entries_of(value)
    return shaped_like(value, [*entries[:k], entry, *entries[k + 1 :]])


def differences(a: Value, b: Value) -> list[Value]:
    """a - b, entry by entry."""
    return [x - y for x, y in zip(entries_of(a), entries_of(b))]
