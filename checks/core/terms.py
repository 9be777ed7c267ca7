"""Statement trees written with Python's operators. Nothing is simplified."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from ..tree import Node, make, num


@dataclass(frozen=True)
class Term:
    """A term or a proposition. A random letter carries its law. Write `equal(a, b)` for an equation."""

    node: Node
    law: Node | None = None

    def __add__(self, other: Operand) -> Term:
        return operation("add", self, other)

    def __radd__(self, other: Operand) -> Term:
        return operation("add", other, self)

    def __neg__(self) -> Term:
        return operation("neg", self)

    def __sub__(self, other: Operand) -> Term:
        return self + -other

    def __rsub__(self, other: Operand) -> Term:
        return other + -self

    def __mul__(self, other: Operand) -> Term:
        return operation("mul", self, other)

    def __rmul__(self, other: Operand) -> Term:
        return operation("mul", other, self)

    def __truediv__(self, other: Operand) -> Term:
        return operation("div", self, other)

    def __rtruediv__(self, other: Operand) -> Term:
        return operation("div", other, self)

    def __pow__(self, other: Operand) -> Term:
        return operation("pow", self, other)

    def __rpow__(self, other: Operand) -> Term:
        return operation("pow", other, self)

    def __matmul__(self, other: Term) -> Term:
        return operation("matmul", self, other)

    def __lt__(self, other: Operand) -> Term:
        return operation("lt", self, other)

    def __le__(self, other: Operand) -> Term:
        return operation("le", self, other)

    def __gt__(self, other: Operand) -> Term:
        return operation("lt", other, self)

    def __ge__(self, other: Operand) -> Term:
        return operation("le", other, self)

    def __and__(self, other: Term) -> Term:
        return operation("and", self, other)

    def __or__(self, other: Term) -> Term:
        return operation("or", self, other)

    def __getitem__(self, index: Operand | tuple[Operand, Operand]) -> Term:
        indices = index if isinstance(index, tuple) else (index,)
        return operation("entry", self, *indices)

    def __bool__(self) -> bool:
        raise TypeError("a term is neither true nor false: write (a < b) & (b < c), not a < b < c")

    @property
    def T(self) -> Term:
        return operation("transpose", self)


Operand = Term | int | Fraction


def as_node(operand: Operand) -> Node:
    return operand.node if isinstance(operand, Term) else num(operand)


def operation(op: str, *operands: Operand, data: str | None = None) -> Term:
    """Any operation of the tree, with its arguments in the tree's order."""
    return Term(make(op, *map(as_node, operands), data=data))


def function(name: str) -> Callable[..., Term]:
    """One of the tree's FUNCTIONS."""
    return lambda *arguments: operation("call", *arguments, data=name)


def equal(left: Operand, right: Operand) -> Term:
    return operation("eq", left, right)


def unequal(left: Operand, right: Operand) -> Term:
    return operation("ne", left, right)
