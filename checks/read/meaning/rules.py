"""The table of rules that turn syntax into a statement tree."""

from ...tree import Node
from ..numbers import decimals
from ..syntax.nodes import Syntax
from . import arithmetic, calculus, functions, logic, measures, names, sums
from . import quantifiers as ranging
from .reader import Reader, Rule
from .scope import Scope
from .shapes import Shapes

_OPERATORS: dict[str, Rule] = {"sum": sums.repeated, "prod": sums.repeated, "lim": calculus.limit}


def _operator(reader: Reader, syntax: Syntax) -> Node:
    return _OPERATORS.get(syntax.text, ranging.optimum)(reader, syntax)


RULES = {**names.RULES, **arithmetic.RULES, **functions.RULES, **calculus.RULES, **logic.RULES, **ranging.RULES}
RULES |= {**decimals.RULES, "big": _operator}
RULES |= {kind: measures.joining_units(RULES[kind]) for kind in ("word", "power", "slash", "times")}


def reader_in(scope: Scope) -> Reader:
    return Reader(scope, Shapes(scope.data), RULES)
