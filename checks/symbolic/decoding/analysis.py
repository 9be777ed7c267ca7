"""Rules for sums, products, integrals, limits and derivatives."""

from collections.abc import Sequence
from functools import partial, reduce
from typing import Any

import sympy

from ... import tree
from ...tree import ONE, ZERO, Node, make
from ..letters import Unsupported, plus
from ..table import WITH_LIMITS
from .decoder import Decoder, Rule


def under_limits(op: str, decoder: Decoder, body: Any, limits: Sequence[Any]) -> Node:
    """The body under one `op` for each of SymPy's limits, of which the last is the outermost."""
    if not limits:
        return decoder.node(body)
    *inner_limits, (letter, *ends) = limits
    if op == "integral" and not ends:
        return make("antiderivative", under_limits(op, decoder, body, inner_limits), decoder.scalar(letter))
    if len(ends) != 2:
        raise Unsupported("an integral needs both its limits, or neither")
    low, high = map(decoder.scalar, ends)
    counts = op != "integral"
    variable = value = decoder.fresh(letter, whole=counts)
    if counts and low == ZERO and body.has(sympy.Indexed):  # shifting the whole sum keeps x[i] a plain entry
        low, high, value = ONE, plus(high, 1), plus(variable, -1)
    inner = decoder.under(letter, variable, value, (low, high))
    return make(op, variable, under_limits(op, inner, body, inner_limits), low, high)


def _with_limits(op: str, decoder: Decoder, expression: Any) -> Node:
    return under_limits(op, decoder, expression.function, expression.limits)


def _limit(decoder: Decoder, limit: Any) -> Node:
    body, letter, point, side = limit.args
    variable = decoder.fresh(letter, bool(letter.is_integer))
    direction = "" if point in (sympy.oo, -sympy.oo) or str(side) == "+-" else str(side)
    return make("limit", variable, decoder.under(letter, variable).scalar(body), decoder.scalar(point), data=direction)


def _derivative(decoder: Decoder, derivative: Any) -> Node:
    if not all(count.is_Integer for _, count in derivative.variable_count):
        raise Unsupported("the order of a derivative must be a number")
    return reduce(partial(_differentiated, decoder), derivative.variables, decoder.node(derivative.expr))


def _differentiated(decoder: Decoder, body: Node, letter: Any) -> Node:
    point = decoder.node(letter)
    whole, *indices = point.args if point.op == "entry" else (point,)
    if whole.op != "var" or whole.symbol.is_random or (whole.shape and body.shape):
        raise Unsupported(f"cannot differentiate this by {letter}")
    if any(law.variable.symbol in body.free and whole.symbol in law.law.free for law in decoder.laws.values()):
        raise Unsupported(f"cannot differentiate by {letter}, on which the law of a random variable depends")
    serial = 1 + sum(outer.symbol.name == whole.symbol.name for outer in decoder.enclosing)
    variable = tree.var(tree.Symbol(whole.symbol.name, serial), whole.shape)
    result = make("diff", variable, tree.substitute(body, {whole.symbol: variable}), whole)
    return make("entry", result, *indices) if indices else result


def _substituted(decoder: Decoder, evaluation: Any) -> Node:
    body, letters, points = evaluation.args
    inner, values = decoder, {}
    for letter, point in zip(letters, points):
        variable = inner.fresh(letter)
        inner = inner.under(letter, variable)
        values[variable.symbol] = decoder.scalar(point)
    return tree.substitute(inner.node(body), values)


RULES: dict[str, Rule] = {
    **{kind.__name__: partial(_with_limits, op) for op, kind in WITH_LIMITS.items()},
    "Limit": _limit,
    "Derivative": _derivative,
    "Subs": _substituted,
}
