"""The operations of the tree for which SymPy has a class with the same arguments, and building without evaluation."""

from typing import Any

import sympy

from ..tree import INFINITY, PI, E, I, make

CONSTANTS = {PI: sympy.pi, E: sympy.E, I: sympy.I, INFINITY: sympy.oo, make("neg", INFINITY): -sympy.oo}
# By the operation, and whether its value is a matrix.
SAME_ARGUMENTS = {
    ("add", False): sympy.Add,
    ("add", True): sympy.MatAdd,
    ("pow", False): sympy.Pow,
    ("delta", False): sympy.KroneckerDelta,
    ("trace", False): sympy.Trace,
    ("det", False): sympy.Determinant,
    ("transpose", True): sympy.Transpose,
    ("adjoint", True): sympy.Adjoint,
    ("conj", False): sympy.conjugate,
    ("re", False): sympy.re,
    ("im", False): sympy.im,
    ("arg", False): sympy.arg,
    ("kronecker", True): sympy.KroneckerProduct,
    ("matpow", True): sympy.MatPow,
    ("eq", False): sympy.Eq,
    ("ne", False): sympy.Ne,
    ("lt", False): sympy.Lt,
    ("le", False): sympy.Le,
    ("and", False): sympy.And,
    ("or", False): sympy.Or,
    ("not", False): sympy.Not,
    ("implies", False): sympy.Implies,
    ("member", False): sympy.Contains,
    ("set", False): sympy.FiniteSet,
}
# Those that take a body and `(letter, low, high)`.
WITH_LIMITS = {"sum": sympy.Sum, "prod": sympy.Product, "integral": sympy.Integral}
# Those that take sizes alone.
FILLED = {"ones": sympy.OneMatrix, "zeros": sympy.ZeroMatrix}

_WITH_SET_OF_ARGUMENTS = (sympy.And, sympy.Or, sympy.Min, sympy.Max)
_WITH_COMMUTATIVE_SLOT = (sympy.Add, sympy.Mul, sympy.Pow, sympy.concrete.expr_with_limits.ExprWithLimits)


def unevaluated(kind: Any, *args: Any, **attributes: Any) -> Any:
    """An object of a SymPy class, made without its constructor, which may simplify, reorder or refuse it.

    >>> x = sympy.Symbol("x")
    >>> unevaluated(sympy.Mul, x, unevaluated(sympy.Pow, x, sympy.S.NegativeOne))
    x/x
    """
    made = sympy.Basic.__new__(kind, *args)
    if issubclass(kind, _WITH_COMMUTATIVE_SLOT):
        made.is_commutative = not kind.is_Matrix
    elif issubclass(kind, _WITH_SET_OF_ARGUMENTS):
        made._argset = frozenset(args)
    elif kind is sympy.FiniteSet:
        made._args_set = set(args)
    for name, value in attributes.items():
        setattr(made, name, value)
    return made
