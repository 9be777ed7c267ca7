"""Infinite series and products: classical power series, limits of partial sums, and convergence by comparison."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import product
from math import ceil

from ....tree import INFINITY, ONE, ZERO, Node, call, make, num, substitute
from ...kernel.build import MINUS_INFINITY, add, at, eq, is_infinite, le, lt, mul, neg, power, sub, whole
from ...kernel.factors import base, is_zero
from ...kernel.goal import Goal
from ...kernel.normal_form import Monomial, Poly, Rational
from ...kernel.rules import NoProof
from ...kernel.signs import gap, is_comparison
from ..derivatives.differentiability import moving
from ..integrals.classical import zeta
from ..integrals.primitives import Fork, terms_of
from ..integrals.rational import partial_fractions
from ..intervals import Span
from .asymptotics import FAR
from .limits import is_integrable, one_sided
from .power_series import by_family


def series(goal: Goal, node: Node) -> Node | Poly | None:
    low, high = node.args[2:]
    if node.shape or not (is_infinite(low) or is_infinite(high)):
        return None
    if low == INFINITY or high == MINUS_INFINITY:
        raise NoProof("the limits are the wrong way round")
    k, body = goal.bind(node).args[:2]
    if low == MINUS_INFINITY:
        last = ZERO if high == INFINITY else high
        halves = [make(node.op, k, substitute(body, {k.symbol: neg(k)}), neg(last), INFINITY)]
        halves += [make(node.op, k, body, ONE, INFINITY)] * (high == INFINITY)
        return (add if node.op == "sum" else mul)(*halves)
    goal.require(whole(low))
    low = goal.normal(low)
    inner = goal.assuming(le(low, k))
    term = inner.poly(body)
    if node.op == "prod":
        return goal.attempt(_by_partial, goal, node) or call("exp", make("sum", k, call("ln", body), low, high))
    return _summed(goal, term, k, low)


def _summed(goal: Goal, term: Poly, k: Node, low: Node) -> Poly:
    if not term:
        return term
    for way in (by_family, _by_poles, _by_partial_sums):
        if (found := goal.attempt(way, goal, term, k, low)) is not None:
            return goal.poly(found)
    term = goal.attempt(_apart, goal.assuming(le(low, k)), term, k) or term
    (monomial, c), *others = terms = terms_of(term, k).items()
    if others and (found := goal.attempt(_linearly, goal, list(terms), k, low)) is not None:
        return goal.poly(found)
    kept, c = (term, Poly.number(1)) if others else (Poly.term(monomial), c)
    if not _converges(goal, kept.node, k, low):
        raise NoProof("the series may diverge")
    return c * goal.atom(make("sum", k, kept.node, low, INFINITY))


def _fractions(goal: Goal, value: Poly, k: Node) -> Poly:
    try:
        return partial_fractions(goal, value, k)
    except Fork:
        raise NoProof("two poles may coincide") from None


def _apart(goal: Goal, term: Poly, k: Node) -> Poly:
    """A power or a factorial times a rational function, with that function in partial fractions."""
    groups = term.split(lambda atom: k.symbol in atom.node.free and atom.node != k and not atom.is_compound)
    parts = Poly.sum(Poly.term(m) * (_fractions(goal, c, k) if m else c) for m, c in groups.items())
    goal.require(eq(parts.node, term.node))
    return parts


def _linearly(goal: Goal, terms: list[tuple[Monomial, Poly]], k: Node, low: Node) -> Node:
    return Poly.sum(c * _summed(goal, Poly.term(monomial), k, low) for monomial, c in terms).node


def _by_partial(goal: Goal, node: Node) -> Node | None:
    k, body, low, _ = node.args
    n = goal.fresh(k, node, k)
    partial_value = goal.assuming(lt(low, n)).normal(make(node.op, k, body, low, n))
    if any(part.op == node.op for part in moving(partial_value, n)):
        return None
    value = one_sided(goal, partial_value, n, INFINITY, -1)
    goal.note("calculus", "Up to {} it is {}, which tends to {}.", n, partial_value, value)
    return None if is_infinite(value) else value


def _by_partial_sums(goal: Goal, term: Poly, k: Node, low: Node) -> Node | None:
    return _by_partial(goal, make("sum", k, term.node, low, INFINITY))


def _converges(goal: Goal, term: Node, k: Node, low: Node) -> bool:
    """By comparison, or because the terms tend to 0 and converge when taken in pairs."""
    if is_integrable(goal, term, k, Span(low), -1):
        return True
    paired = _paired(goal, term, k, low)
    return paired is not None and is_integrable(goal, paired.node, k, Span(ZERO), -1)


def _paired(goal: Goal, term: Node, k: Node, low: Node) -> Poly | None:
    """For alternating terms that tend to 0: the sum of two neighbours, numbered from 0."""
    if not is_alternating(term, k) or one_sided(goal, term, k, INFINITY, -1) != ZERO:
        return None
    pair = (substitute(term, {k.symbol: add(low, mul(2, k), j)}) for j in (0, 1))
    return goal.assuming(le(0, k)).poly(add(*pair))


def is_alternating(term: Node, k: Node) -> bool:
    return any(part.op == "pow" and part.args[0] == num(-1) for part in moving(term, k))


def _by_poles(goal: Goal, term: Poly, k: Node, low: Node) -> Node | None:
    """A rational function with poles at whole and half numbers, through the zeta function and its kin."""
    if low.op != "num" or any(part.op not in ("var", "add", "mul", "pow") for part in moving(term.node, k)):
        return None
    if low == ONE and term.node.op == "pow" and term.node.args[0] == k and term.node.args[1].value % 2:
        return None  # zeta at an odd number has no other name
    inner = goal.assuming(le(0, k))
    shifted = _paired(goal, term.node, k, low) or inner.poly(substitute(term.node, {k.symbol: add(k, low)}))
    parts = _fractions(inner, shifted, k)
    inner.require(eq(parts.node, shifted.node))
    values, residue = [], Poly({})
    for monomial, c in terms_of(parts, k).items():
        line = base(monomial[0][0]).linear(k) if len(monomial) == 1 else None
        if line is None or line[0] != 1 or (a := line[1].constant) is None or not isinstance(n := -monomial[0][1], int):
            return None
        if n < 1 or a.denominator > 2 or not 0 < a < FAR:
            return None
        residue += c * (n == 1)
        values.append(mul(c.node, _hurwitz(k, n, a)))
    goal.note("calculus", "In partial fractions the terms are {}, whose sums are classical.", parts.node)
    return add(*values) if is_zero(residue) else None


def _hurwitz(k: Node, n: int, a: Rational) -> Node:
    """The sum over j >= 0 of 1/(j + a)^n. For n = 1 it is less a constant that is infinite, but the same for all a."""
    start = a - ceil(a) + 1
    head = sum(Fraction(1) / (start + j) ** n for j in range(ceil(a) - 1))
    if n == 1:
        return sub(ZERO if start == 1 else mul(2, call("ln", num(2))), head)
    value = zeta(n) if n % 2 == 0 else make("sum", k, power(k, -n), ONE, INFINITY)
    return sub(mul(1 if start == 1 else 2**n - 1, value), head)


def signs(goal: Goal, node: Node) -> Iterator[Node]:
    """A series of terms of one sign is beyond its first term."""
    if node.args[3] == INFINITY:
        inner, _, term = goal.under(node)
        for side in (1, -1):
            if inner.plainly(le(0, mul(side, term))):
                yield le(mul(side, *at(node, node.args[2])), mul(side, node))


def shifted_series(goal: Goal, claim: Node) -> bool:
    """Start all series at one index, and gather them."""
    if not is_comparison(claim) or INFINITY not in claim.walk():
        return False
    terms = gap(goal, claim).split(lambda atom: atom.kind == "sum" and atom.node.args[3] == INFINITY)
    rest = terms.pop((), Poly({}))
    if not terms or any(len(m) > 1 or m[0][1] != 1 for m in terms):
        return False
    found = [(m[0][0].node, c.node) for m, c in terms.items()]
    k = goal.fresh(found[0][0].args[0], claim)
    for starts in product(range(3), repeat=len(found)) if len(found) <= 3 else ():
        heads = [mul(c, *at(s, add(s.args[2], j))) for (s, c), start in zip(found, starts) for j in range(start)]
        tails = [mul(c, *at(s, add(s.args[2], start, k))) for (s, c), start in zip(found, starts)]
        if is_zero(goal.assuming(le(0, k)).poly(add(*tails))) and is_zero(rest + goal.poly(add(*heads))):
            goal.note("calculus", "After a shift of the index the series agree term by term.")
            return True
    return False
