"""Equations with O-terms and o-terms."""

from functools import partial, reduce
from itertools import product as choices
from math import prod

from ....tree import ONE, ZERO, Node, call, make, num
from ...syntax.nodes import Syntax, fault, joined
from ...syntax.qualifiers import ORDERS
from ..lists import conjoined
from ..reader import Reader, Rule
from .approaches import Approach, by_default, stated, towards
from .linear import Combination, combination, difference, product, total

MOST_TERMS = 32  # of a product that is multiplied out
_EXPONENTS = tuple(map(num, range(2, 6)))


def marked(reader: Reader, syntax: Syntax) -> Syntax:
    """With each undeclared `O` or `o` joined to the bracket after it."""
    parts: list[Syntax] = []
    for part in syntax.args:
        head = parts[-1] if parts and syntax.kind == "product" else None
        if head and head.key in ORDERS and part.kind == "group" and part.text == "()" and not reader.name(head):
            parts[-1] = Syntax("order", (part.content,), ORDERS[head.key], head.start, part.end)
        else:
            parts.append(marked(reader, part))
    return syntax.with_args(*parts)


def equation(reader: Reader, left: Syntax, sign: Syntax, right: Syntax) -> Node:
    """Whatever the left side's O-terms stand for, the sides differ by no more than the right side's allow."""
    sizes = [part.content for part in right.walk() if part.kind == "order"]
    if not sizes:
        message = "An equation with an O-term is read from left to right."
        raise fault("ambiguous", joined("", left, right), message, "Keep an O-term on the right side.")
    claim = partial(_within, left=left, right=right)
    limit = stated(sign.args)
    return towards(reader, limit, claim) if limit else by_default(reader, sizes, claim)


def _within(approach: Approach, left: Syntax, right: Syntax) -> Node:
    known, claimed = (_expansion(approach.read(side), side) for side in (left, right))
    kinds = {order.data for _, order in claimed.terms}
    if len(kinds) > 1:
        raise fault("unsupported", right, "This side has both `O` and `o`.", "Keep the larger one.")
    sizes = [_size(term) for term in claimed.terms]
    size = sizes[0] if len(sizes) == 1 else total([call("abs", part) for part in sizes])

    def compared(error: Node, is_negligible: bool = False) -> Node:
        ratio = make("div", error, size)
        if kinds == {"O"} or is_negligible:
            return approach.of("bounded", ratio)
        return make("eq", approach.of("limit", ratio), ZERO)

    inherited = [compared(_size((coefficient, order)), order.data == "o") for coefficient, order in known.terms]
    return conjoined([compared(difference(known.rest, claimed.rest)), *inherited])


def _expansion(side: Node, at: Syntax) -> Combination:
    found = combination(_multiplied_out(side), _is_order)
    if found is None or any(part.op == "order" for _, order in found.terms for part in order.args[0].walk()):
        message = "An O-term is read only in sums, products, whole powers and numerators."
        raise fault("unsupported", at, message, "Expand the function round it.")
    return found


def _is_order(node: Node) -> bool:
    return node.op == "order"


def _multiplied_out(node: Node) -> Node:
    """With each product of expansions written as one."""
    if not any(map(_is_order, node.walk())):
        return node
    node = node.map(_multiplied_out)
    factors = list(node.args) if node.op == "mul" else []
    if node.op == "pow" and node.args[1] in _EXPONENTS:
        base, exponent = node.args
        factors = [base] * int(exponent.value)
    expansions = [found for factor in factors if (found := combination(factor, _is_order))]
    if not factors or len(expansions) < len(factors) or sum(bool(found.terms) for found in expansions) < 2:
        return node
    if prod(len(found.terms) + 1 for found in expansions) > MOST_TERMS:
        return node
    rest, terms = reduce(_times, expansions)
    return total([rest, *(product(list(term)) for term in terms)])


def _times(first: Combination, second: Combination) -> Combination:
    terms = []
    for one, other in ((first, second), (second, first)):
        terms += [(product([other.rest, c]), order) for c, order in one.terms if other.rest != ZERO]
    for one_term, other_term in choices(first.terms, second.terms):
        kind = max(str(order.data) for _, order in (one_term, other_term))  # "o", if either is
        terms.append((ONE, make("order", product([_size(one_term), _size(other_term)]), data=kind)))
    return Combination(product([first.rest, second.rest]), terms)


def _size(term: tuple[Node, Node]) -> Node:
    coefficient, order = term
    return product([coefficient, *order.args])


def _order(reader: Reader, syntax: Syntax) -> Node:
    """This operation lasts only until its equation has been written out."""
    return make("order", reader.scalar(syntax.content), data=syntax.text)


RULES: dict[str, Rule] = {"order": _order}
