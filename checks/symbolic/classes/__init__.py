"""A SymPy class for each operation of the tree that SymPy lacks. Each `doit` evaluates by SymPy's own means."""

from . import analysis, complex_numbers, laws, logic, matrices, probability, sets
from .base import OWN, Operation

CLASSES = (
    *OWN.values(),
    matrices.WholeMatrixSymbol,
    complex_numbers.ComplexMatrixSymbol,
    logic.AtOnePoint,
    logic.EarlierResult,
)

__all__ = ["CLASSES", "OWN", "Operation", "analysis", "laws", "logic", "matrices", "probability", "sets"]
