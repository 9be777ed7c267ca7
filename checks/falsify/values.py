"""The value of an expression, for the rest of stepcheck."""

from collections.abc import Mapping
from fractions import Fraction
from types import MappingProxyType

from flint import arb

from ..core.statement import Context
from ..tree import Node, Symbol
from .analysis import optima
from .budget import Exhausted, Unknown, meter, working
from .evaluate import algebra
from .evaluate.compiler import LAWS, Scope, compiled, for_data, key, tidy_up
from .numbers.intervals import ends
from .numbers.matrices import cells, entrywise
from .numbers.scalars import EXACT_BITS, Value, rational
from .probability import moments

__all__ = ["algebra", "enclose", "evaluate", "moments", "optima"]  # importing a module of rules registers them

ALLOWANCE = 3_000_000  # visits of a node: a few seconds
ACCURATE_BITS = 100
_LARGEST = arb(2) ** EXACT_BITS


def evaluate(
    node: Node,
    context: Context = Context(),  # noqa: B008
    values: Mapping[Symbol, Value] = MappingProxyType({}),
) -> Value:
    """An fmpq if the value is plainly rational, else an arb that holds it; or a Matrix of those, or Infinite.

    `values` may be ints, Fractions, or results of this function. Raises Undefined or Unknown.
    """
    scope = {key(symbol): entrywise(_number, value) for symbol, value in values.items()}
    return _certified(node, {**scope, LAWS: context.laws})


def enclose(node: Node) -> tuple[Value, Value]:
    """The least and greatest value of a closed expression as its `about` nodes vary, entry by entry."""
    value = _certified(node, {})
    return entrywise(lambda x: ends(x)[0], value), entrywise(lambda x: ends(x)[1], value)


def _number(value: Value) -> Value:
    return rational(value) if isinstance(value, int | Fraction) else value


def _certified(node: Node, scope: Scope) -> Value:
    tidy_up()
    try:
        value = _at_effort(node, scope, 1)
    except Exhausted:
        raise
    except Unknown:
        return _at_effort(node, scope, 2)
    if all(type(x) is not arb or x.rel_accuracy_bits() >= ACCURATE_BITS for x in _numbers(value)):
        return value
    try:
        return _at_effort(node, scope, 2)
    except Unknown:
        return value


def _numbers(value: Value) -> list[Value]:
    return [end for entry in cells(value) for end in ends(entry)]


def _at_effort(node: Node, scope: Scope, effort: int) -> Value:
    with working(effort, ALLOWANCE + for_data(node)):
        value = compiled(node)(scope)
        if meter.estimated or meter.presumed:
            raise Unknown("its value could be estimated, but not certified")
    for x in _numbers(value):
        if type(x) is arb and (not x.abs_upper() < _LARGEST or 0 < x.abs_upper() * _LARGEST < 1):
            raise Exhausted("a number has more than 120,000 digits")
    return value
