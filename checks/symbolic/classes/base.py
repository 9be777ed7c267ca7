"""What the classes have in common: their arguments are those of the tree's operation, in the same order."""

from typing import Any, ClassVar

import sympy
from sympy.logic.boolalg import Boolean

from ...tree import BINDERS

# Each class by its operation, the operation's data, and whether its value is a matrix.
OWN: dict[tuple[str, str | None, bool], type["Operation"]] = {}


class Operation(sympy.Basic):
    """A class that names an `op` is entered in OWN, which is all that encoding and decoding need."""

    op: ClassVar[str] = ""
    data: ClassVar[str | None] = None

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if cls.op:
            OWN[cls.op, cls.data, cls.is_Matrix] = cls

    def __new__(cls, *args: Any) -> Any:
        return sympy.Basic.__new__(cls, *(sympy.sympify(arg, strict=True) for arg in args))

    @property
    def _reach(self) -> int:
        """How many arguments, from the first, the bound letter is bound in."""
        return BINDERS.get(self.op, -1) + 1

    @property
    def bound_symbols(self) -> list[Any]:
        return [self.args[0]] if self._reach else []

    @property
    def free_symbols(self) -> set[Any]:
        inside, outside = self.args[: self._reach], self.args[self._reach :]
        free = set().union(*(arg.free_symbols for arg in inside)) - set(self.bound_symbols)
        return free.union(*(arg.free_symbols for arg in outside))

    def _eval_subs(self, old: Any, new: Any) -> Any:
        """A bound letter is not replaced, and is renamed where it would capture a letter of `new`."""
        if not self._reach:
            return None
        letter = self.args[0]
        inside, outside = self.args[: self._reach], self.args[self._reach :]
        if letter in old.free_symbols:
            return self.func(*inside, *(arg._subs(old, new) for arg in outside))
        if letter in new.free_symbols:
            renamed = {letter: _anonymous(letter)}
            return self.func(*(arg.xreplace(renamed) for arg in inside), *outside)._subs(old, new)
        return None

    def doit(self, **hints: Any) -> Any:
        inside, outside = self.args[: self._reach], self.args[self._reach :]
        args = [*inside, *(arg.doit(**hints) for arg in outside)]
        value = self.evaluate(*args)
        return self.func(*args) if value is None else value

    def evaluate(self, *args: Any) -> Any:
        """The value, or None if it is not found. The arguments in which no letter is bound have been evaluated."""
        return None


class Number(Operation, sympy.Expr):
    is_commutative = True
    is_real = True


class MatrixValued(Operation, sympy.MatrixExpr):
    def _entry(self, i: Any, j: Any, **_: Any) -> Any:
        return sympy.matrices.expressions.matexpr.MatrixElement(self, i, j)


class Proposition(Operation, Boolean):
    pass


class SetValued(Operation, sympy.Set):
    def _contains(self, member: Any) -> Any:
        return None


def _anonymous(letter: Any) -> Any:
    dummy = sympy.Dummy(**letter.assumptions0)
    return sympy.MatrixSymbol(dummy.name, *letter.shape) if letter.is_Matrix else dummy


def explicit(matrix: Any) -> Any:
    """The matrix with its entries written out, or None if its size is not a number."""
    if isinstance(matrix, sympy.MatrixBase):
        return matrix.as_immutable()
    return matrix.as_explicit().doit() if all(size.is_Integer for size in map(sympy.S, matrix.shape)) else None


def in_entries(letter: Any, *terms: Any) -> tuple[Any, ...] | None:
    """The letter as a new symbol or a matrix of new symbols, and then the terms evaluated at that."""
    if not letter.is_Matrix:
        unknown = sympy.Dummy(integer=True) if letter.is_integer else sympy.Dummy(real=True)
    elif all(size.is_Integer for size in letter.shape):
        unknown = sympy.ImmutableMatrix(*letter.shape, lambda *_: sympy.Dummy(real=True))
    else:
        return None
    return unknown, *(term.subs(letter, unknown).doit() for term in terms)


def over_range(index: Any, body: Any, low: Any, high: Any) -> list[Any] | None:
    """The body's value at each index, or None if the limits are not numbers."""
    if not (low.is_Integer and high.is_Integer):
        return None
    return [body.subs(index, k).doit() for k in range(low, high + 1)]


def is_zero(value: Any) -> bool | None:
    """Whether a number or an explicit matrix is zero, by `simplify`. None if that does not tell."""
    entries = list(value) if value.is_Matrix else [value]
    return sympy.core.logic.fuzzy_and(simplified(entry).is_zero for entry in entries)  # type: ignore[no-any-return]


def simplified(number: Any) -> Any:
    if number.is_Rational:
        return number
    expanded = sympy.expand(sympy.expand_log(sympy.expand(number), factor=True))
    return expanded if expanded.is_Rational or expanded.is_zero is False else sympy.simplify(expanded)
