"""Letters and operators for stating lemmas.

>>> x, y = reals("x y")
>>> (exp(x) >= 1 + x).node
le(add(1, x), call[exp](x))
"""

from __future__ import annotations

from ... import tree
from ...core.sorts import Sort
from ...core.terms import Operand as Operand
from ...core.terms import Term as Term
from ...core.terms import equal as equal
from ...core.terms import function as function
from ...core.terms import operation as operation
from ...tree import ONE, Symbol, var


def reals(names: str) -> list[Term]:
    return [Term(var(Symbol(name))) for name in names.split()]


def wholes(names: str) -> list[Term]:
    return [Term(var(Symbol(name, sort=Sort.WHOLE))) for name in names.split()]


def families(names: str, size: Term) -> list[Term]:
    """Columns of real numbers, with indices from 1 to the size."""
    return matrices(names, size, Term(ONE))


def matrices(names: str, rows: Term, columns: Term) -> list[Term]:
    return [Term(var(Symbol(name), (rows.node, columns.node))) for name in names.split()]


def random_variable(name: str, law: str, *parameters: Operand) -> Term:
    """A random number with one of the tree's LAWS, independent of the lemma's other random letters."""
    return Term(var(Symbol(name, sort=Sort.RANDOM)), operation("law", *parameters, data=law).node)


def each(index: Term, proposition: Term, low: Operand, high: Operand) -> Term:
    return operation("each", index, proposition, low, high)


def summation(index: Term, body: Operand, low: Operand, high: Operand) -> Term:
    return operation("sum", index, body, low, high)


def integral(variable: Term, body: Operand, low: Operand, high: Operand) -> Term:
    return operation("integral", variable, body, low, high)


PI, INFINITY = Term(tree.PI), Term(tree.INFINITY)
exp, ln, sqrt, sin, cos, gamma, absolute = map(function, ("exp", "ln", "sqrt", "sin", "cos", "gamma", "abs"))
