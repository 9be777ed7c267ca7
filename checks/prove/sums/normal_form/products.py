"""Finite products. A product of positive factors is the exponential of a sum, and so shares its normal form."""

from collections.abc import Iterator

from ....tree import ONE, Node, call, num
from ...kernel.build import le, lt, mul, ne, power
from ...kernel.factors import factor
from ...kernel.goal import Goal
from ...kernel.normal_form import Atom, Poly, Rational
from ..ranges import Range, constant_term, opened
from .reindexing import NEAR


def finite_product(goal: Goal, node: Node) -> Node | Poly | None:
    """Take a product over a range factor by factor."""
    if not (parts := opened(goal, node)):
        return None
    span, body = parts
    if (terms := span.written_out(body)) is not None:
        return mul(*terms)
    if span.is_empty:
        return ONE
    if not span.is_proper:
        return span.unless_empty(node, ONE)
    coefficient, factors = factor(span.inner.poly(body))
    goal.note("sums", "A product is taken factor by factor; one of positive factors is the exponential of a sum.")
    constant = goal.poly(power(num(coefficient), span.count.node))
    return constant * Poly.product(_of_power(span, atom, exponent) for atom, exponent in factors)


def _of_power(span: Range, atom: Atom, exponent: Rational) -> Poly:
    """The product over the range of a power of one atom."""
    goal, base = span.goal, atom.node
    if not span.varies(atom):
        return goal.poly(power(power(base, exponent), span.count.node))
    if span.inner.plainly(lt(0, base)):
        return goal.poly(call("exp", span.over(mul(exponent, call("ln", base)))))
    if span.inner.plainly(lt(base, 0)):
        size = call("exp", span.over(mul(exponent, call("ln", mul(-1, base)))))
        return goal.poly(mul(power(-1, mul(exponent, span.count.node)), size))
    match base:
        case Node("pow", (constant, varying)) if not span.moves(constant):
            # Exponents add: a power of zero has one that is not negative, and a power of a negative number a whole one.
            return goal.poly(power(power(constant, span.over(varying)), exponent))
    if exponent != 1:
        return goal.poly(power(span.over(base, "prod"), exponent))
    if span.is_occupied and span.high.constant is None and 0 < constant_term(span.high) <= NEAR:
        shorter = Range(goal, span.index, span.low, span.high - 1)
        return goal.poly(mul(shorter.over(base, "prod"), span.at(base, span.high)))
    return goal.atom(span.over(base, "prod"))


def product_signs(goal: Goal, node: Node) -> Iterator[Node]:
    """A product is not negative, not zero, or between 0 and 1, if each factor is."""
    if not (parts := opened(goal, node)):
        return
    span, body = parts
    is_nonnegative = span.inner.plainly(le(0, body))
    if is_nonnegative:
        yield le(0, node)
    if span.inner.plainly(ne(0, body)):
        yield ne(0, node)
    if is_nonnegative and span.inner.plainly(le(body, 1)):
        yield le(node, 1)
