"""Sums of complex powers and exponentials, which the parts would hide among sines and cosines.

A sum is multiplied out, with its own index innermost. Where the result is defined, so is the sum, and they are equal.
"""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass
from itertools import product

from ...core.complex_terms import is_complex, mentions_complex, operation
from ...tree import BINDERS, INFINITY, ONE, PI, TRUE, TWO, ZERO, I, Node, call, fresh, make, num, substitute
from ..kernel.build import HALF, add, at, between, both, div, is_infinite, le, lt, mul, ne, neg, sub, whole
from ..kernel.rules import NoProof
from .lowering import Lowering

MOST_TERMS = 16

Range = tuple[Node, Node, Node]  # an index with its limits


@dataclass(frozen=True)
class Product:
    """The sum, over some ranges, of a product of factors and of the exponential of a sum."""

    ranges: tuple[Range, ...] = ()
    factors: tuple[Node, ...] = ()
    exponents: tuple[Node, ...] = ()

    def times(self, other: Product) -> Product:
        return Product(self.ranges + other.ranges, self.factors + other.factors, self.exponents + other.exponents)

    @property
    def conjugate(self) -> Product:
        factors, exponents = (tuple(map(_conjugate, parts)) for parts in (self.factors, self.exponents))
        return Product(self.ranges, factors, exponents)

    @property
    def term(self) -> Node:
        return mul(*self.factors, *([call("exp", add(*self.exponents))] if self.exponents else []))


def _conjugate(node: Node) -> Node:
    return make("conj", node) if is_complex(node) else node


def summed(lowering: Lowering, node: Node) -> Node:
    """The claim, with the sums in it that are geometric worked out."""
    if not mentions_complex(node):
        return node
    if node.op == "sum" and not node.shape and _are_plain(*(end for end in node.args[2:] if end != INFINITY)):
        with suppress(NoProof):
            return _like(node, _worked_out(lowering, node))
    if node.op not in BINDERS:
        return node.map(lambda arg: summed(lowering, arg))
    if node.op not in ("sum", "each"):
        return node
    inner, node = lowering.opened(node)
    index, body, *limits = node.args
    return Node(node.op, (index, summed(inner, body), *limits), node.data, node.shape)


def _are_plain(*limits: Node) -> bool:
    return not any(is_infinite(end) or mentions_complex(end) for end in limits)


def _like(old: Node, new: Node) -> Node:
    """The new term, complex or real as the equal old one is."""
    if is_complex(old) == is_complex(new):
        return new
    return make("complex" if is_complex(old) else "re", new)


def _worked_out(lowering: Lowering, node: Node) -> Node:
    inner, node = lowering.opened(node)
    index, body, low, high = node.args
    if high == INFINITY and not is_infinite(low):
        lowering.goal.require_plainly(whole(low))
    else:
        lowering.goal.require_plainly(both(whole(low), whole(high), le(low, add(high, 1))))
    products = _Expansion(inner, index, node).of(body)
    terms = []
    for part in products:
        goal = lowering.goal.assuming(*(between(start, k, stop) for k, start, stop in part.ranges))
        term = _geometric(Lowering(goal, lowering.outermost, lowering.with_angles), part, (index, low, high))
        for k, start, stop in reversed(part.ranges):
            term = make("sum", k, term, start, stop)
        terms.append(term)
    return add(*terms)


class _Expansion:
    """Multiplies out whatever depends on one index."""

    def __init__(self, lowering: Lowering, index: Node, beside: Node) -> None:
        self.lowering, self.index = lowering, index
        self.taken = lowering.goal.symbols.union(*(part.free for part in beside.walk()))

    def of(self, node: Node) -> list[Product]:
        if self.index.symbol not in node.free:
            return [Product(factors=(node,))]
        if any(arg.shape for arg in node.args):
            raise NoProof("not a geometric term")
        match operation(node), node.args:
            case "add", terms:
                return [part for term in terms for part in self.of(term)]
            case "neg", (inside,):
                return self._multiplied(num(-1), inside)
            case "mul", factors:
                return self._multiplied(*factors)
            case "div", (above, below) if self.index.symbol not in below.free:
                return self._multiplied(above, div(1, below))
            case "div", (above, below) if operation(below) in ("exp", "pow"):
                return self._multiplied(above, make("pow", below, num(-1)))
            case "conj", (inside,):
                return [part.conjugate for part in self.of(inside)]
            case "exp", (exponent,):
                return [Product(exponents=(exponent,))]
            case "cos" | "sin" as name, (angle,):
                weights = (num(HALF),) * 2 if name == "cos" else (mul(-HALF, I), mul(HALF, I))
                return [Product((), (c,), (mul(sign, I, angle),)) for c, sign in zip(weights, (1, -1))]
            case "pow", (base, exponent):
                return self._power(base, exponent)
            case "sum", (k, _, low, high) if self._is_fixed_range(low, high):
                k = fresh(k, self.taken)
                self.taken |= k.free
                return [Product(((k, low, high),)).times(part) for part in self.of(*at(node, k))]
        raise NoProof("not a geometric term")

    def _is_fixed_range(self, low: Node, high: Node) -> bool:
        """Whether it has terms, so that no factor is lost by moving into it, and does not move with an index."""
        is_fixed = low.free | high.free <= self.lowering.goal.symbols - {self.index.symbol}
        return _are_plain(low, high) and is_fixed and self.lowering.goal.plainly(le(low, high))

    def _multiplied(self, *factors: Node) -> list[Product]:
        products = [Product()]
        for factor in factors:
            products = [a.times(b) for a, b in product(products, self.of(factor))]
            if len(products) > MOST_TERMS:
                raise NoProof("too many terms")
        return products

    def _power(self, base: Node, exponent: Node) -> list[Product]:
        if exponent == TWO and operation(base) == "abs":
            (inside,) = base.args
            return self._multiplied(inside, _conjugate(inside))
        if mentions_complex(exponent):
            raise NoProof("not a geometric term")
        self.lowering.goal.require_plainly(whole(exponent))
        if (logarithm := _logarithm(self.lowering, base)) is not None:
            return [Product(exponents=(mul(exponent, logarithm),))]
        if exponent == TWO:
            return self._multiplied(base, base)
        if self.index.symbol in base.free:
            raise NoProof("not a geometric term")
        return [Product(factors=(make("pow", base, exponent),))]


def _logarithm(lowering: Lowering, base: Node) -> Node | None:
    """One of the logarithms of a number that is written as an exponential."""
    match operation(base), base.args:
        case "exp", (exponent,):
            return exponent
        case "conj", (inside,):
            found = _logarithm(lowering, inside)
            return found and _conjugate(found)
        case "pow", (inside, n) if not mentions_complex(n) and lowering.goal.plainly(whole(n)):
            found = _logarithm(lowering, inside)
            return found and mul(n, found)
    return None


def _slope(lowering: Lowering, real: Node, span: Range) -> Node:
    index, low, high = span
    line = lowering.goal.assuming(between(low, index, high)).poly(real).linear(index)
    if line is None:
        raise NoProof("an exponent is not linear in the index")
    slope, _ = line
    return slope.node


def _geometric(lowering: Lowering, part: Product, span: Range) -> Node:
    """The sum of one product over the span, if each term is the one before times a fixed ratio."""
    index, low, high = span
    goal = lowering.goal
    growth, step = (_slope(lowering, real, span) for real in lowering.parts(add(*part.exponents)))
    powers = [_ratio(lowering, factor, span) for factor in part.factors if index.symbol in factor.free]
    first, beyond = (substitute(part.term, {index.symbol: end}) for end in (low, add(high, 1)))
    count = add(sub(high, low), 1)
    ratio = mul(*powers, *([call("exp", add(growth, mul(I, step)))] if part.exponents else []))
    if high == INFINITY:
        goal.require_plainly(lowering.real(lt(call("abs", ratio), 1)))
        return div(first, sub(1, ratio))
    if not powers and growth == ZERO:
        goal.require_plainly(le(1, count))
        turns = goal.normal(div(step, mul(2, PI)))
        if goal.plainly(whole(turns)):
            return mul(count, first)
        if goal.plainly(whole(in_all := goal.normal(mul(turns, count)))):  # so the ratio is a root of unity
            is_short = goal.plainly(both(lt(neg(count), in_all), lt(in_all, count)))
            is_one = make("delta", in_all, ZERO) if is_short else make("cases", ONE, whole(turns), ZERO, TRUE)
            return mul(count, is_one, first)
    goal.require_plainly(lowering.real(ne(ratio, 1)))
    return div(sub(beyond, first), sub(ratio, 1))


def _ratio(lowering: Lowering, factor: Node, span: Range) -> Node:
    """Of a whole power of a fixed base, or of its conjugate."""
    if factor.op == "conj":
        return _conjugate(_ratio(lowering, factor.args[0], span))
    base, exponent = factor.args
    step = _slope(lowering, exponent, span)
    lowering.goal.require_plainly(whole(step))
    return base if step == ONE else make("pow", base, step)
