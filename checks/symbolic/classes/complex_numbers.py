"""Complex matrices, and real numbers that are taken as complex."""

from typing import Any

import sympy

from .base import MatrixValued, Operation


class ComplexMatrixSymbol(sympy.MatrixSymbol):
    """A matrix of complex numbers. The entries of a plain `MatrixSymbol` are real."""


class AsComplex(Operation, sympy.Expr):
    """Its argument, whose root and logarithm are then the principal complex ones."""

    op = "complex"
    is_commutative = True

    def evaluate(self, *args: Any) -> Any:
        return args[0]


class AsComplexMatrix(MatrixValued):
    """Its argument, as a matrix of complex numbers."""

    op = "complex"

    @property
    def shape(self) -> Any:
        return self.args[0].shape

    def evaluate(self, *args: Any) -> Any:
        return args[0]
