"""Finite products. A product of positive factors is the exponential of a sum, and so shares its normal form."""

from ...tree import ONE, Node, call, num
from ..kernel.build import le, lt, mul, ne, power
from ..kernel.factors import factor
from ..kernel.goal import Goal
from ..kernel.normal_form import Atom, Poly, Rational
from .normal_form import SHORT
from .ranges import Range, opened
from .reindexing import NEAR


def finite_product(goal: Goal, node: Node) -> Node | Poly | None:
    if not (parts := opened(goal, node)):
        return None
    span, body = parts
    if (count := span.count.constant) is not None and count <= SHORT:
        return mul(*(span.at(body, span.low + step) for step in range(int(count))))
    if span.is_empty:
        return ONE
    if not span.is_proper:
        return span.unless_empty(node, ONE)
    coefficient, factors = factor(span.inner.poly(body))
    goal.note("sums", "A product is taken factor by factor; one of positive factors is the exponential of a sum.")
    constant = goal.poly(power(num(coefficient), span.count.node))
    return constant * Poly.product(_of_power(span, atom, exponent) for atom, exponent in factors)


def _of_power(span: Range, atom: Atom, exponent: Rational) -> Poly:
    goal, base = span.goal, atom.node
    if not span.varies(atom):
        return goal.poly(power(power(base, exponent), span.count.node))
    if span.inner.plainly(lt(0, base)):
        return goal.poly(call("exp", span.over(mul(exponent, call("ln", base)))))
    if span.inner.plainly(lt(base, 0)):
        size = call("exp", span.over(mul(exponent, call("ln", mul(-1, base)))))
        return goal.poly(mul(power(-1, mul(exponent, span.count.node)), size))
    if atom.kind == "pow" and span.index.symbol not in base.args[0].free:
        # Exponents add: a power of zero has one that is not negative, and a power of a negative number a whole one.
        return goal.poly(power(power(base.args[0], span.over(base.args[1])), exponent))
    if exponent != 1:
        return goal.poly(power(span.over(base, "prod"), exponent))
    if span.is_occupied and span.high.constant is None and 0 < span.high.terms.get((), 0) <= NEAR:
        shorter = Range(goal, span.index, span.low, span.high - 1)
        return goal.poly(mul(shorter.over(base, "prod"), span.at(base, span.high)))
    return goal.atom(span.over(base, "prod"))


def product_signs(goal: Goal, node: Node) -> list[Node]:
    if not (parts := opened(goal, node)):
        return []
    span, body = parts
    found = [relation(0, node) for relation in (le, ne) if span.inner.plainly(relation(0, body))]
    return found + [le(node, 1)] * (le(0, node) in found and span.inner.plainly(le(body, 1)))
