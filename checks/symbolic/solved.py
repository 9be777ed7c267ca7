"""The forms in which SymPy's solvers give their answers."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import sympy
from sympy.core.function import AppliedUndef

from .letters import Unsupported
from .table import unevaluated

_CONSTANT_OF_INTEGRATION = re.compile(r"C\d+")


def speaks_of_function(given: Any) -> bool:
    """Whether it is an equation in an arbitrary function, which a SymPy user may mean at one point or at all."""
    return isinstance(given, sympy.Eq) and given.has(AppliedUndef)


def defines_function(given: Any) -> bool:
    """Whether it has the form of a solution from `dsolve`: f(x) equals a formula in x.

    >>> f, x = sympy.Function("f"), sympy.Symbol("x")
    >>> defines_function(sympy.Eq(f(x), 2 * x)), defines_function(sympy.Eq(f(x), 0))
    (True, False)
    """
    if not isinstance(given, sympy.Eq) or not isinstance(given.lhs, AppliedUndef):
        return False
    letters = given.lhs.args
    if len(set(letters)) < len(letters) or not all(letter.is_Symbol for letter in letters):
        return False
    formula = given.rhs
    has_constant = any(_CONSTANT_OF_INTEGRATION.fullmatch(letter.name) for letter in formula.atoms(sympy.Symbol))
    return (formula.has(*letters) or has_constant) and not formula.has(given.lhs.func)


def definitions_among(givens: Sequence[Any]) -> dict[Any, Any]:
    """The equation of each function that the givens define."""
    equations = list(filter(defines_function, givens))
    definitions = {equation.lhs.func: equation for equation in equations}
    if len(definitions) < len(set(equations)):
        raise Unsupported("a function is given two formulas. Of several solutions, give one at a time")
    return definitions


def as_proposition(answer: Any) -> Any:
    """A relation as it is; a list of them as all of them; a dict of values as equations; a list of dicts as any one.

    >>> x = sympy.Symbol("x")
    >>> as_proposition(sympy.solve(x**2 - 1, x, dict=True))
    Eq(x, -1) | Eq(x, 1)
    """
    if isinstance(answer, Mapping):
        return as_proposition([sympy.Eq(*map(_without_text, pair), evaluate=False) for pair in answer.items()])
    if isinstance(answer, list | tuple):
        if not answer:
            raise Unsupported("an empty list asserts nothing")
        parts = list(map(as_proposition, answer))
        joint = sympy.Or if all(isinstance(item, Mapping) for item in answer) else sympy.And
        return parts[0] if len(parts) == 1 else unevaluated(joint, *parts)
    if isinstance(answer, bool):
        raise Unsupported(f"this is Python's {answer}: `==` compares spellings. Write `Eq(a, b)`")
    if not isinstance(answer, sympy.logic.boolalg.Boolean) or answer.is_Symbol:
        mend = "Write a relation, such as `Eq(a, b)` or `a <= b`, or call `solve` with `dict=True`"
        raise Unsupported(f"{answer} asserts nothing. {mend}")
    return answer


def _without_text(value: Any) -> Any:
    """SymPy would run a string as code."""
    try:
        return sympy.sympify(value, strict=True)
    except sympy.SympifyError:
        raise Unsupported(f"{value!r} is not a SymPy expression") from None
