"""Matrices of any scalars. Rational ones go through FLINT; the rest through plain elimination."""

from __future__ import annotations

from collections.abc import Callable
from operator import mul

from flint import fmpq, fmpq_mat

from ..budget import Undefined, Unknown, attempt, meter
from .scalars import NIL, UNIT, Value, divide, is_zero, sign, total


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
        return self.entries[at[0] * self.columns + at[1]]

    def tolist(self) -> list[list[Value]]:
        return [self.entries[i * self.columns : (i + 1) * self.columns] for i in range(self.rows)]

    def map(self, change: Callable[[Value], Value]) -> Matrix:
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
        return fmpq_mat(self.rows, self.columns, self.entries) if set(map(type, self.entries)) <= {fmpq} else None

    def transpose(self) -> Matrix:
        step = self.columns
        return Matrix(self.columns, self.rows, [entry for j in range(step) for entry in self.entries[j::step]])

    def trace(self) -> Value:
        return total(self.entries[:: self.columns + 1])

    def beside(self, other: Matrix) -> Matrix:
        entries = [entry for left, right in zip(self.tolist(), other.tolist()) for entry in left + right]
        return Matrix(self.rows, self.columns + other.columns, entries)

    def reduced(self) -> tuple[Matrix, list[int]]:
        """The reduced row echelon form and its pivot columns."""
        exact = self.exact()
        meter.charge(8 + len(self.entries) * (1 + min(self.rows, self.columns) // (1 if exact is None else 16)))
        if exact is not None:
            form, rank = exact.rref()
            result = Matrix(self.rows, self.columns, form.entries())
            return result, [next(j for j, entry in enumerate(row) if entry) for row in result.tolist()[:rank]]
        rows, pivots = self.tolist(), list[int]()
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
        return len(self.reduced()[1])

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

    def solve(self, target: list[Value]) -> tuple[list[Value], list[list[Value]]] | None:
        """One solution of A x = target and a basis of the kernel, or None if there is no solution."""
        form, pivots = self.beside(Matrix.column(target)).reduced()
        if self.columns in pivots:
            return None
        row = {j: i for i, j in enumerate(pivots)}
        places = range(self.columns)
        basis = [[-form[row[j], k] if j in row else fmpq(int(j == k)) for j in places] for k in places if k not in row]
        return [form[row[j], self.columns] if j in row else NIL for j in places], basis

    def ldl(self) -> tuple[Matrix, list[Value]] | None:
        """A symmetric matrix as L diag(d) L' with no d negative, or None if it is not positive semidefinite."""
        n, rows = self.rows, self.tolist()
        meter.charge(4 + n**3 // 2)
        lower, diagonal = Matrix.identity(n).tolist(), []
        for j in range(n):
            side = sign(rows[j][j])
            if side < 0 or side == 0 and any(sign(rows[i][j]) for i in range(j + 1, n)):
                return None
            diagonal.append(rows[j][j])
            for i in range(j + 1, n if side else 0):
                lower[i][j] = factor = divide(rows[i][j], rows[j][j])
                if not is_zero(factor):
                    rows[i][j + 1 : i + 1] = [rows[i][k] - rows[k][j] * factor for k in range(j + 1, i + 1)]
        return Matrix(n, n, [entry for row in lower for entry in row]), diagonal


def _pivot(rows: list[list[Value]], top: int, column: int) -> int | None:
    candidates = [i for i in range(top, len(rows)) if not is_zero(rows[i][column])]
    for i in candidates:
        with attempt():
            if sign(rows[i][column]):
                return i
    if candidates:
        raise Unknown("a matrix is too close to singular to tell its rank")
    return None


def cells(value: Value) -> list[Value]:
    return value.entries if type(value) is Matrix else [value]


def like(model: Value, entries: list[Value]) -> Value:
    """The entries in the shape of the model, which may be a scalar."""
    return Matrix(model.rows, model.columns, entries) if type(model) is Matrix else entries[0]


def entrywise(change: Callable[[Value], Value], value: Value) -> Value:
    return value.map(change) if type(value) is Matrix else change(value)


def as_matrix(value: Value) -> Matrix:
    return value if type(value) is Matrix else Matrix(1, 1, [value])
