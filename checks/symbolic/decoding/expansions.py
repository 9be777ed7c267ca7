"""Equations with SymPy's integrals without limits, and with its O-terms."""

from typing import Any

import sympy

from ... import tree
from ...core.antiderivatives import NotUpToAConstant, derivative_of
from ...tree import Node, make
from ..letters import Unsupported
from .decoder import Decoder


def up_to_a_constant(sides: list[Node]) -> Node:
    """The sides have the same derivative. As in SymPy, no constant need be written."""
    x, *others = {part.args[1] for side in sides for part in side.walk() if part.op == "antiderivative"}
    if others or x.op != "var" or x.symbol.sort or any(side.shape for side in sides):
        raise Unsupported("the integrals without limits in an equation must all be by one real symbol")

    def slope(term: Node) -> Node:
        moving = tree.fresh(x, term.free)
        return make("diff", moving, tree.substitute(term, {x.symbol: moving}), x)

    try:
        return make("eq", *(derivative_of(side, x, slope) for side in sides))
    except NotUpToAConstant as error:
        raise Unsupported("an integral without limits can only be added, or multiplied by a constant") from error


def has_order_term(side: Any) -> bool:
    return any(term.is_Order for term in (side.args if side.is_Add else [side]))


def to_order(decoder: Decoder, left: Any, right: Any) -> Node:
    """`Eq(a, b + O(g))`. A symbol whose sign is assumed tends to 0 from that side."""
    terms = sympy.Add.make_args(right)
    order, *others = (term for term in terms if term.is_Order)
    if others or len(order.variables) != 1:
        raise Unsupported("an equation may have one O-term, in one symbol, on its right side")
    (letter,), (point,) = order.variables, order.point
    variable = decoder.fresh(letter, whole=bool(letter.is_integer))
    inner = decoder.under(letter, variable)
    subtracted = [make("neg", inner.scalar(term)) for term in terms if not term.is_Order]
    error = make("add", inner.scalar(left), *subtracted) if subtracted else inner.scalar(left)
    side = "" if point != 0 else "+" if letter.is_nonnegative else "-" if letter.is_nonpositive else ""
    return make("bounded", variable, make("div", error, inner.scalar(order.expr)), decoder.scalar(point), data=side)
