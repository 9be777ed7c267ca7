"""Infinite series and products: classical power series, limits of partial sums, and convergence by comparison."""

from __future__ import annotations

from fractions import Fraction
from math import ceil

from ....tree import INFINITY, ONE, TWO, ZERO, Node, call, make, num, substitute
from ...kernel.build import MINUS_INFINITY, add, eq, is_infinite, le, lt, mul, neg, power, sub, whole
from ...kernel.factors import base, is_zero
from ...kernel.goal import Goal
from ...kernel.normal_form import Monomial, Poly, Rational
from ...kernel.rules import NoProof
from ..case_split import CaseSplit
from ..expressions import ZERO_POLY, as_numeric_power, kinds_with, parts_with, terms_of
from ..integrals.classical import zeta
from ..integrals.rational import partial_fractions
from ..intervals import FROM_BELOW, Interval
from ..limits.asymptotics import FAR
from ..limits.limits import is_integrable, one_sided
from .power_series import as_power_series


def series(goal: Goal, node: Node) -> Node | Poly | None:
    """The value of an infinite sum or product; or an atom, if it is only shown to converge."""
    _, _, low, high = node.args
    if node.shape or not (is_infinite(low) or is_infinite(high)):
        return None
    if high == MINUS_INFINITY:
        raise NoProof("the limits are the wrong way round")
    k, body, _, _ = goal.bind(node).args
    if low == MINUS_INFINITY:
        return _turned_round(node.op, k, body, high)
    goal.require(whole(low))
    low = goal.normal(low)
    term = goal.assuming(le(low, k)).poly(body)
    if node.op == "sum":
        return _summed(goal, term, k, low)
    by_logarithms = call("exp", make("sum", k, call("ln", body), low, high))
    return goal.attempt(_limit_of_partial, goal, node) or by_logarithms


def _turned_round(op: str, k: Node, body: Node, high: Node) -> Node:
    """A sum or a product from minus infinity, through ones that start at a number."""
    mirrored = substitute(body, {k.symbol: neg(k)})
    if high != INFINITY:
        return make(op, k, mirrored, neg(high), INFINITY)
    halves = make(op, k, mirrored, ZERO, INFINITY), make(op, k, body, ONE, INFINITY)
    return add(*halves) if op == "sum" else mul(*halves)


def _summed(goal: Goal, term: Poly, k: Node, low: Node) -> Poly:
    """The sum of the term from k = low to infinity."""
    if not term:
        return term
    for method in (as_power_series, _by_zeta_values, _by_partial_sums):
        if (found := goal.attempt(method, goal, term, k, low)) is not None:
            return goal.poly(found)
    term = goal.attempt(_in_partial_fractions, goal.assuming(le(low, k)), term, k) or term
    terms = terms_of(term, k)
    if len(terms) == 1:
        ((monomial, coefficient),) = terms.items()
        return coefficient * _unevaluated(goal, Poly.term(monomial).node, k, low)
    if (found := goal.attempt(_termwise, goal, terms, k, low)) is not None:
        return goal.poly(found)
    return _unevaluated(goal, term.node, k, low)


def _unevaluated(goal: Goal, term: Node, k: Node, low: Node) -> Poly:
    if not _converges(goal, term, k, low):
        raise NoProof("the series may diverge")
    return goal.atom(make("sum", k, term, low, INFINITY))


def proposed_fractions(goal: Goal, value: Poly, k: Node) -> Poly:
    try:
        return partial_fractions(goal, value, k)
    except CaseSplit:
        raise NoProof("two poles may coincide") from None


def _in_partial_fractions(goal: Goal, term: Poly, k: Node) -> Poly:
    """A power or a factorial times a rational function, with that function in partial fractions."""
    groups = term.split(lambda atom: k.symbol in atom.node.free and atom.node != k and not atom.is_compound)
    proposal = groups.pop((), ZERO_POLY)
    for monomial, rational in groups.items():
        proposal += Poly.term(monomial) * proposed_fractions(goal, rational, k)
    goal.require(eq(proposal.node, term.node))
    return proposal


def _termwise(goal: Goal, terms: dict[Monomial, Poly], k: Node, low: Node) -> Node:
    parts = (c * _summed(goal, Poly.term(monomial), k, low) for monomial, c in terms.items())
    return Poly.sum(parts).node


def _by_partial_sums(goal: Goal, term: Poly, k: Node, low: Node) -> Node | None:
    return _limit_of_partial(goal, make("sum", k, term.node, low, INFINITY))


def _limit_of_partial(goal: Goal, node: Node) -> Node | None:
    """The limit of the partial sums or products, where they have a closed form."""
    k, body, low, _ = node.args
    n = goal.fresh(k, node, k)
    closed_form = goal.assuming(lt(low, n)).normal(make(node.op, k, body, low, n))
    if node.op in kinds_with(closed_form, n):
        return None
    value = one_sided(goal, closed_form, n, INFINITY, FROM_BELOW)
    goal.note("calculus", "Up to {} it is {}, which tends to {}.", n, closed_form, value)
    return None if is_infinite(value) else value


def _converges(goal: Goal, term: Node, k: Node, low: Node) -> bool:
    """By comparison, or because the terms tend to 0 and converge when taken in pairs."""
    if is_integrable(goal, term, k, Interval(low), FROM_BELOW):
        return True
    paired = _paired(goal, term, k, low)
    return paired is not None and is_integrable(goal, paired.node, k, Interval(ZERO), FROM_BELOW)


def _paired(goal: Goal, term: Node, k: Node, low: Node) -> Poly | None:
    """For alternating terms that tend to 0: the sum of two neighbours, numbered from 0."""
    if not is_alternating(term, k) or one_sided(goal, term, k, INFINITY, FROM_BELOW) != ZERO:
        return None
    even, odd = (substitute(term, {k.symbol: add(low, mul(2, k), j)}) for j in (0, 1))
    return goal.assuming(le(0, k)).poly(add(even, odd))


def is_alternating(term: Node, k: Node) -> bool:
    """Whether it has a power of -1 that depends on k."""
    powers = (part.args for part in parts_with(term, k) if part.op == "pow")
    return any(raised == num(-1) for raised, _ in powers)


def _by_zeta_values(goal: Goal, term: Poly, k: Node, low: Node) -> Node | None:
    """A rational function with poles at whole and half numbers, through the zeta function and its kin."""
    if low.op != "num" or not kinds_with(term.node, k) <= {"var", "add", "mul", "pow"}:
        return None
    match as_numeric_power(term.node):
        case (raised, exponent) if low == ONE and raised == k and exponent % 2:
            return None  # zeta at an odd number has no other name
    inner = goal.assuming(le(0, k))
    from_zero = _paired(goal, term.node, k, low) or inner.poly(substitute(term.node, {k.symbol: add(k, low)}))
    fractions = proposed_fractions(inner, from_zero, k)
    inner.require(eq(fractions.node, from_zero.node))
    values, residues = [], ZERO_POLY
    for monomial, coefficient in terms_of(fractions, k).items():
        if (pole := _classical_pole(monomial, k)) is None:
            return None
        a, n = pole
        if n == 1:
            residues += coefficient
        values.append(mul(coefficient.node, _hurwitz_zeta(k, n, a)))
    goal.note("calculus", "In partial fractions the terms are {}, whose sums are classical.", fractions.node)
    return add(*values) if is_zero(residues) else None


def _classical_pole(monomial: Monomial, k: Node) -> tuple[Rational, int] | None:
    """a and n, if it is 1/(k + a)^n for a positive whole or half number a."""
    if len(monomial) != 1:
        return None
    ((atom, exponent),) = monomial
    a = (base(atom) - Poly.atom(k)).constant
    if a is None or a.denominator > 2 or not 0 < a < FAR:
        return None
    return (a, -exponent) if isinstance(exponent, int) and exponent < 0 else None


def _hurwitz_zeta(k: Node, n: int, a: Rational) -> Node:
    """The sum over j >= 0 of 1/(j + a)^n. For n = 1 it is less a constant that is infinite, but the same for all a."""
    skipped = ceil(a) - 1
    start = a - skipped  # 1 or 1/2
    head = sum(Fraction(1) / (start + j) ** n for j in range(skipped))
    if n == 1:
        from_start = ZERO if start == 1 else mul(2, call("ln", TWO))
    else:
        riemann = zeta(n) if n % 2 == 0 else make("sum", k, power(k, -n), ONE, INFINITY)
        from_start = riemann if start == 1 else mul(2**n - 1, riemann)
    return sub(from_start, head)
