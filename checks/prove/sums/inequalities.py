"""General facts about finite sums. Each function yields the instances, for some sums, whose conditions it can show."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import combinations, combinations_with_replacement, permutations, product

from ...tree import ONE, ZERO, E, Node, call
from ..kernel.build import add, between, div, eq, implies, le, lt, mul, ne, neg, power, replace, sub
from ..kernel.factors import factor, is_zero
from ..kernel.goal import Goal
from ..kernel.hypotheses import instances
from ..kernel.instantiation import Family, Indices, Value
from ..kernel.lemma import apply
from ..kernel.normal_form import Poly
from ..kernel.rules import NoProof
from ..kernel.signs import ALLOWED, gap, signs
from .convexity import Curve, curve_of
from .lemmas import ARITHMETIC_AND_GEOMETRIC_MEANS, JENSEN
from .ranges import Range
from .relevant_sums import Series, gathered, places, visible
from .search import Instance, usable

# Hölder's inequality is tried with the exponents p/q and 1 - p/q for these (p, q).
_SPLITS = ((1, 3), (2, 3), (1, 4), (3, 4))


def evident(goal: Goal, claim: Node) -> bool:
    """Whether 0 <= a or 0 < a follows from the way a is written, or from the signs of its factors."""
    a = claim.args[1]
    if signs(goal, gap(goal, claim)) <= ALLOWED[claim.op]:
        return True
    if claim.op == "lt":
        return False
    if a.op == "sum":
        return any(evident(series.range.inner, le(0, series.body)) for series in gathered(goal, [a]))
    if a.op in ("add", "mul", "div"):
        return all(evident(goal, le(0, part)) for part in a.args)
    return a.op == "pow" and a.args[1].op == "num" and a.args[1].value % 2 == 0


def informed(span: Range) -> Goal:
    """The goal inside the range, told that the term there is part of each sum that the hypotheses speak of."""
    inner = span.inner
    stated = gathered(inner, (node for p in span.goal.hypotheses for node in visible(p, "sum")))
    return inner.assuming(*usable(inner, (lemma for series in stated for lemma in signed(series, evident, []))))


def signed(series: Series, show: Callable[[Goal, Node], bool], sight: Sequence[Node] | None) -> Iterator[Instance]:
    """A sum of terms of one sign has that sign, and is at least as large as those at the places in sight."""
    span = series.range
    for body, total in ((series.body, series.node), (neg(series.body), neg(series.node))):
        if not show(span.inner, le(0, body)):
            continue
        yield "the signs of its terms", le(0, total)
        is_strict = show(span.inner, lt(0, body))
        if is_strict:
            yield "the signs of its terms", _when(le(span.low.node, span.high.node), lt(0, total), series)
        chosen = [] if sight is None else places(span, *sight)
        for place in chosen:
            yield "dropping terms of one sign", le(span.at(body, place), total)
            if is_strict:
                yield "dropping terms of one sign", implies(lt(1, span.count.node), lt(span.at(body, place), total))
        for i, j in combinations(chosen, 2):
            yield "dropping terms of one sign", implies(ne(i, j), le(add(span.at(body, i), span.at(body, j)), total))


def _when(condition: Node, conclusion: Node, series: Series) -> Node:
    return conclusion if series.range.goal.plainly(condition) else implies(condition, conclusion)


def compared(group: Sequence[Series]) -> Iterator[Instance]:
    """Termwise comparison, which includes the triangle inequality."""
    for a, b in permutations(group, 2):
        inner = informed(a.range)
        if inner.plainly(le(a.body, b.body)):
            yield "comparing term by term", le(a.node, b.node)
            if inner.plainly(le(neg(a.body), b.body)):
                yield "the triangle inequality", le(neg(a.node), b.node)


def spread(group: Sequence[Series]) -> Iterator[Instance]:
    """The product of two sums of terms that are not negative contains the sum of the products."""
    for a, b in combinations_with_replacement(_unsigned(group), 2):
        for c in group:
            if c not in (a, b) and is_zero(c.term - a.term * b.term):
                yield "dropping the cross terms of a product", le(c.node, mul(a.node, b.node))


def constant(group: Sequence[Series]) -> Iterator[Instance]:
    for series in group:
        span = series.range
        first = span.at(series.body, span.low)
        if span.is_occupied and first != series.body and span.inner.plainly(eq(series.body, first)):
            yield "all terms being equal", eq(series.node, mul(span.count.node, first))


def cauchy_schwarz(group: Sequence[Series], known: set[Node], sight: Sequence[Node]) -> Iterator[Instance]:
    """If a, b >= 0 and c^2 = a b term by term, the same is an inequality for the sums. c may bring no new sum."""
    span = group[0].range
    for a, b in combinations(_unsigned(group), 2):
        coefficient, factors = factor(a.term * b.term)
        root = Poly.term((atom, Fraction(k, 2)) for atom, k in factors)
        proposed = [a.alongside(root.node)] if coefficient == 1 and all(k % 2 == 0 for _, k in factors) else []
        for c in [c for c in group if c not in (a, b) and is_zero(c.term**2 - a.term * b.term)] or proposed:
            if _is_among(span.goal, c.node, known):
                yield "the Cauchy–Schwarz inequality", _cauchy_schwarz(a.node, b.node, c.node, sight)
                yield from _remainder(a, b, c, sight)


def _cauchy_schwarz(a: Node, b: Node, c: Node, sight: Sequence[Node]) -> Node:
    """The solver is slow to take roots by itself."""
    if not any(part.data == "sqrt" or part.op == "norm" for node in sight for part in node.walk()):
        return le(power(c, 2), mul(a, b))
    bound = mul(call("sqrt", a), call("sqrt", b))
    return between(neg(bound), c, bound)


def _is_among(goal: Goal, node: Node, known: set[Node]) -> bool:
    """A lemma about a sum that nothing else mentions is of no use."""
    total = goal.attempt(goal.poly, node)
    return total is not None and set(visible(total.node, "sum")) <= known


def hoelder(group: Sequence[Series]) -> Iterator[Instance]:
    """If a, b >= 0 and c^q = a^p b^(q - p) term by term, then for the sums the left side is at most the right."""
    simple = [series for series in group if len(series.term.terms) == 1]
    for (a, b), c, (p, q) in product(combinations(_unsigned(simple), 2), simple, _SPLITS):
        if c not in (a, b) and is_zero(c.term**q - a.term**p * b.term ** (q - p)):
            yield "Hölder's inequality", le(power(c.node, q), mul(power(a.node, p), power(b.node, q - p)))


def _unsigned(group: Sequence[Series]) -> list[Series]:
    return [series for series in group if evident(series.range.inner, le(0, series.body))]


def _remainder(a: Series, b: Series, c: Series, sight: Sequence[Node]) -> Iterator[Instance]:
    """With a = f^2, b = g^2 and c = f g, the sum of the squares (B f - C g)^2 is B (A B - C^2)."""
    square = add(mul(b.node, b.node, a.body), mul(-2, b.node, c.node, c.body), mul(c.node, c.node, b.body))
    total = mul(b.node, sub(mul(a.node, b.node), power(c.node, 2)))
    for place in places(a.range, *sight):
        yield "the remainder in the Cauchy–Schwarz inequality", le(a.range.at(square, place), total)


def jensen(series: Series, known: set[Node]) -> Iterator[Instance]:
    """For each way to read a part of the body as w f(u), with w >= 0 and f convex or concave."""
    span = series.range
    for weight, value in _readings(series):
        curve = curve_of(value, lambda node: span.index.symbol in node.free)
        if not curve or not _is_among(span.goal, span.over(mul(weight, curve.argument)), known):
            continue
        key, values = _convexity(curve)
        values["n"] = Indices(span.low.node, span.high.node)
        values["w"] = Family(span.index, weight)
        values["u"] = Family(span.index, curve.argument)
        for lemma in [JENSEN[key], ARITHMETIC_AND_GEOMETRIC_MEANS] if key == "ln" else [JENSEN[key]]:
            with suppress(NoProof):
                yield lemma.name, apply(span.goal, lemma, values, quick=True, noted=False)


def _convexity(curve: Curve) -> tuple[str, dict[str, Value]]:
    """Which of Jensen's inequalities is about the curve, and the values of its parameters."""
    node = curve.node
    if node.op == "call":
        constants = [arg for arg in node.args if arg != curve.argument]
        return str(node.data), dict(zip(["c"], constants))
    if node.op == "div":
        return "reciprocal", {}
    base, exponent = node.args
    if base == E:
        return "exp", {}
    if exponent.value < 0:
        return "negative power", {"p": exponent}
    if exponent.value < 1:
        return "low power", {"p": exponent}
    return "high power" if exponent.value % 2 else "even power", {"p": exponent}


def tangents(series: Series, known: set[Node], sight: Sequence[Node]) -> Iterator[Instance]:
    """The logarithm is below its tangent at 1. Unlike Jensen's inequality, this tells when equality holds."""
    for weight, value in _readings(series):
        excess = series.alongside(mul(weight, sub(sub(value.args[0], 1), value))) if value.data == "ln" else None
        if excess and _is_among(series.range.goal, excess.node, known):
            yield from (("the tangent to the logarithm", p) for _, p in signed(excess, Goal.plainly, sight))


def bounded(series: Series, sight: Sequence[Node]) -> Iterator[Instance]:
    """An entry is replaced by a bound on it, where that moves every term the same way."""
    span, body = series.range, series.term.node
    extremes = [node for part in sight for node in visible(part, "max", "min") if node.op != "call"]
    stated = [p.args for _, p in instances(span.inner, [body]) if p.op in ("le", "lt")]
    for entry in dict.fromkeys(node for node in visible(body, "entry") if span.index.symbol in node.free):
        bounds = [*extremes, *(side for sides in stated if entry in sides for side in sides)]
        for bound in (
            bound for bound in dict.fromkeys(bounds) if bound != ZERO and span.index.symbol not in bound.free
        ):
            other = replace(body, entry, bound)
            for small, large in permutations((body, other)):
                if span.inner.plainly(le(small, large)):
                    yield "bounding each term", le(span.over(small), span.over(large))


def _readings(series: Series) -> Iterator[tuple[Node, Node]]:
    span = series.range
    logarithms: dict[Node, list[Node]] = {}
    for monomial, scale in series.term.split(span.varies).items():
        growing = [(atom, k) for atom, k in monomial if atom.kind == "exp"]
        if growing:
            exponent = Poly.sum(atom.argument * k for atom, k in growing)
            yield Poly.term(f for f in monomial if f not in growing).node, call("exp", exponent.node)
        for atom, k in monomial:
            weight = Poly.term(f for f in monomial if f[0] != atom).node
            if atom.kind == "ln" and k == 1:
                logarithms.setdefault(weight, []).append(power(atom.node.args[0], _relative(scale)))
                yield weight, atom.node
            elif atom.kind != "exp":
                yield weight, power(atom.node, k)
    for weight, parts in logarithms.items():
        yield from ((weight, call("ln", u)) for u in (mul(*parts), div(ONE, mul(*parts))))


def _relative(scale: Poly) -> int:
    """Only a proposal: the sign with which a logarithm enters."""
    return 1 if next(iter(scale))[1] > 0 else -1
