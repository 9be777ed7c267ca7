"""Choosing the sums to which the inequalities of Cauchy and Schwarz, Hölder and Jensen are applied."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations, combinations_with_replacement, permutations, product

from ....tree import ONE, Node, call, num
from ...kernel.build import add, div, le, mul, power, sub
from ...kernel.factors import factor, is_zero
from ...kernel.goal import Goal
from ...kernel.instantiation import Family, Indices, Value
from ...kernel.lemma import Lemma
from ...kernel.normal_form import Poly, read
from .. import lemmas
from ..convexity import curve_of
from ..relevant_sums import FiniteSum, indices_in_sight, visible
from .search import Instance, applied
from .termwise import evident, signed

HOELDER_EXPONENTS = (3, 4)


def _applied_to_three(lemma: Lemma, a: FiniteSum, b: FiniteSum, c: FiniteSum, **exponents: Node) -> list[Instance]:
    """Over an empty range both sides of these lemmas are 0, so the range may be supposed to have a member."""
    span = a.range
    goal = span.goal if span.is_occupied else span.goal.assuming(span.has_members)
    values: dict[str, Value] = {name: Family(span.index, total.body) for name, total in zip("abc", (a, b, c))}
    values["n"] = Indices(span.low.node, span.high.node)
    return applied(goal, lemma, {**values, **exponents})


def _nonnegative(group: Sequence[FiniteSum]) -> list[FiniteSum]:
    return [total for total in group if evident(total.range.inner, le(0, total.body))]


def _is_among(goal: Goal, node: Node, known: set[Node]) -> bool:
    """Whether the sum's normal form has only known sums. A lemma about any other is of no use."""
    total = goal.attempt(goal.poly, node)
    return total is not None and set(visible(total.node, "sum")) <= known


def cross_terms(group: Sequence[FiniteSum]) -> Iterator[Instance]:
    """The product of two sums of terms that are not negative contains the sum of the products."""
    for (a, b), c in product(combinations_with_replacement(_nonnegative(group), 2), group):
        if c not in (a, b) and is_zero(c.term - a.term * b.term):
            yield from _applied_to_three(lemmas.CROSS_TERMS, a, b, c)


def cauchy_schwarz(group: Sequence[FiniteSum], known: set[Node], sight: Sequence[Node]) -> Iterator[Instance]:
    """For the sums whose terms have c^2 = a b."""
    # The solver is slow to take roots by itself.
    has_roots = any(part.data == "sqrt" or part.op == "norm" for node in sight for part in node.walk())
    lemma = lemmas.CAUCHY_SCHWARZ_WITH_ROOTS if has_roots else lemmas.CAUCHY_SCHWARZ
    for a, b in combinations(_nonnegative(group), 2):
        for c in _geometric_means(a, b, group):
            if _is_among(a.range.goal, c.node, known) and (found := _applied_to_three(lemma, a, b, c)):
                yield from found
                yield from _remainder(a, b, c, sight)


def _geometric_means(a: FiniteSum, b: FiniteSum, group: Sequence[FiniteSum]) -> list[FiniteSum]:
    """The sums with c^2 = a b term by term: those of the group, or else a new one."""
    square = a.term * b.term
    if found := [c for c in group if c not in (a, b) and is_zero(c.term**2 - square)]:
        return found
    coefficient, factors = factor(square)
    if coefficient != 1 or any(exponent % 2 for _, exponent in factors):
        return []
    root = Poly.term((atom, Fraction(exponent, 2)) for atom, exponent in factors)
    return [a.alongside(root.node)]


def _remainder(a: FiniteSum, b: FiniteSum, c: FiniteSum, sight: Sequence[Node]) -> Iterator[Instance]:
    """With a = f^2, b = g^2 and c = f g, the sum of the squares (B f - C g)^2 is B (A B - C^2)."""
    square = add(mul(b.node, b.node, a.body), mul(-2, b.node, c.node, c.body), mul(c.node, c.node, b.body))
    total = mul(b.node, sub(mul(a.node, b.node), power(c.node, 2)))
    for index in indices_in_sight(a.range, *sight):
        yield "the remainder in the Cauchy–Schwarz inequality", le(a.range.at(square, index), total)


def hoelder(group: Sequence[FiniteSum]) -> Iterator[Instance]:
    """For the sums whose terms have c^q = a b^(q - 1)."""
    monomials = [total for total in group if len(total.term.terms) == 1]
    pairs = permutations(_nonnegative(monomials), 2)
    for (a, b), c, q in product(pairs, monomials, HOELDER_EXPONENTS):
        if c not in (a, b) and is_zero(c.term**q - a.term * b.term ** (q - 1)):
            yield from _applied_to_three(lemmas.HOELDER, a, b, c, p=num(q - 1), q=num(q))


def jensen(total: FiniteSum, known: set[Node]) -> Iterator[Instance]:
    """For each way to read a part of the body as w f(u), with f convex or concave."""
    span = total.range
    for weight, value in _weighted_parts(total):
        curve = curve_of(value, span.moves)
        if not curve or not _is_among(span.goal, span.over(mul(weight, curve.argument)), known):
            continue
        values: dict[str, Value] = {
            **curve.parameters,
            "n": Indices(span.low.node, span.high.node),
            "w": Family(span.index, weight),
            "u": Family(span.index, curve.argument),
        }
        yield from applied(span.goal, lemmas.JENSEN[curve.name], values)
        if curve.name == "ln":
            yield from applied(span.goal, lemmas.ARITHMETIC_AND_GEOMETRIC_MEANS, values)


def tangents(total: FiniteSum, known: set[Node], sight: Sequence[Node]) -> Iterator[Instance]:
    """The logarithm is below its tangent at 1. Unlike Jensen's inequality, this tells when equality holds."""
    for weight, value in _weighted_parts(total):
        if value.data != "ln":
            continue
        (argument,) = value.args
        tangent = sub(argument, 1)
        excess = total.alongside(mul(weight, sub(tangent, value)))
        if _is_among(total.range.goal, excess.node, known):
            for _, instance in signed(excess, Goal.plainly, sight):
                yield "the tangent to the logarithm", instance


def _weighted_parts(total: FiniteSum) -> Iterator[tuple[Node, Node]]:
    """Guesses at (w, f(u)) such that w f(u) is a part of the body. Logarithms with one weight are also joined."""
    in_logarithms: dict[Node, list[Node]] = {}
    for monomial, coefficient in total.term.split(total.range.varies).items():
        exponentials = [(atom, k) for atom, k in monomial if atom.kind == "exp"]
        if exponentials:
            exponent = Poly.sum(atom.argument * k for atom, k in exponentials)
            yield Poly.term(part for part in monomial if part not in exponentials).node, call("exp", exponent.node)
        for atom, k in monomial:
            weight = Poly.term(part for part in monomial if part != (atom, k)).node
            if atom.kind == "ln" and k == 1:
                (argument,) = atom.node.args
                in_logarithms.setdefault(weight, []).append(power(argument, _first_sign(coefficient)))
            if atom.kind != "exp":
                yield weight, power(atom.node, k)
    for weight, factors in in_logarithms.items():
        joined = mul(*factors)
        yield weight, call("ln", joined)
        yield weight, call("ln", div(ONE, joined))
    for weight in in_logarithms:
        yield from _with_plain_terms(total, weight)


def _with_plain_terms(total: FiniteSum, weight: Node) -> Iterator[tuple[Node, Node]]:
    """The guess that w z - w ln q is w ln(e^z / q): every multiple of the weight goes under one logarithm."""
    factors = {factor for monomial, _ in read(weight) for factor in monomial}
    shares = [
        Poly.term(part for part in monomial if part not in factors) * coefficient
        for monomial, coefficient in total.term.split(total.range.varies).items()
        if factors and factors < set(monomial)
    ]
    exponent = Poly.sum(shares)
    if any(atom.kind != "ln" for atom in exponent.atoms):
        for sign in (1, -1):
            yield weight, call("ln", call("exp", (exponent * sign).node))


def _first_sign(poly: Poly) -> int:
    _, coefficient = next(iter(poly))
    return 1 if coefficient > 0 else -1
