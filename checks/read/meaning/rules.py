"""The table of rules that turn syntax into a statement tree."""

from ...tree import Node
from ..numbers import decimals
from ..syntax.nodes import Syntax
from . import uncertainty
from .fields import expressions as fields
from .probability import events
from .propositions import connectives, quantifiers, relations, sets
from .reader import Reader, Rule
from .scope import Scope
from .shapes import Shapes
from .shorthand import antiderivatives, differentials, orders
from .shorthand.dots.reading import with_dots
from .shorthand.regions import reading as regions
from .terms import (
    arithmetic,
    calculus,
    complex_numbers,
    law_functions,
    letters,
    matrices,
    measures,
    named_functions,
    products,
    sums,
)

_BIG_OPERATORS: dict[str, Rule] = {
    **dict.fromkeys(("sum", "prod", "bigcap", "bigcup"), sums.repeated),
    **dict.fromkeys(("max", "min", "argmax", "argmin"), quantifiers.optimum),
    "lim": calculus.limit,
}


def _big_operator(reader: Reader, syntax: Syntax) -> Node:
    return _BIG_OPERATORS[syntax.text](reader, syntax)


RULES: dict[str, Rule] = {
    **letters.RULES,
    **arithmetic.RULES,
    **decimals.RULES,
    **products.RULES,
    **matrices.RULES,
    **named_functions.RULES,
    **calculus.RULES,
    **law_functions.RULES,
    **antiderivatives.RULES,
    **differentials.RULES,
    **orders.RULES,
    **regions.RULES,
    **complex_numbers.RULES,
    **fields.RULES,
    "big": _big_operator,
    **relations.RULES,
    **sets.RULES,
    **events.RULES,
    **connectives.RULES,
    **quantifiers.RULES,
    **uncertainty.RULES,
}
RULES |= {kind: with_dots(RULES[kind]) for kind in ("add", "times", "product")}
RULES |= {kind: measures.joining_units(RULES[kind]) for kind in ("word", "power", "slash", "times")}


def reader_in(scope: Scope) -> Reader:
    """A reader for one formula in this scope."""
    return Reader(scope, Shapes(scope.data), RULES)
