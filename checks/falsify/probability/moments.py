"""Rules for expectations, covariances, probabilities and claims about a law."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import product
from math import comb, prod

from flint import fmpq

from ...tree import Node
from ..analysis.closed_forms import Stretch, stretches
from ..analysis.integrals import corners_of, integrate, switches
from ..analysis.series import added, series
from ..budget import Undefined, Unknown, attempt, meter
from ..evaluate.compiler import SKEW, Code, Scope, arguments, compiled, dimensions, fitted, rule
from ..evaluate.logic import FALSE, LIKELY, TRUE, Truth, atomic, equal
from ..numbers.matrices import Matrix, as_matrix, cells, entrywise
from ..numbers.scalars import NIL, UNIT, Infinite, Value, hull, is_zero, power, total
from .laws import Distribution
from .separable import Factor, Separable, mean
from .subdivision import boxed
from .variables import Chance, distribution

Function = Callable[[Value], Value]
Outcome = Callable[[Scope], Value]
Joint = Callable[[list[Value]], Scope]  # the scope for a value of Z from each source that is not finite
MOST_OUTCOMES = 5000
MOMENTS_COMPARED = 4
OVERHEAD = 20  # the work of a density


def _averaged(chance: Chance, outcome: Outcome, rest: Callable[[Joint, list[Distribution]], Value], work: int) -> Value:
    """Over the outcomes of the finite sources, and by `rest` over the others."""
    tables = {k: source.outcomes() for k, source in enumerate(chance.sources) if source.outcomes is not None}
    others = {k: source for k, source in enumerate(chance.sources) if k not in tables}
    if prod(map(len, tables.values())) > MOST_OUTCOMES:
        raise Unknown("there are too many outcomes to list")

    def given(chosen: dict[int, Value]) -> Value:
        def joint(zs: list[Value]) -> Scope:
            values = chosen | {k: source.value(z) for (k, source), z in zip(others.items(), zs)}
            return chance.at([values[k] for k in range(len(values))])

        meter.charge(work)
        return rest(joint, list(others.values())) if others else outcome(joint([]))

    possible = ([pair for pair in table if not is_zero(pair[1])] for table in tables.values())
    parts = [
        given({k: x for k, (x, _) in zip(tables, choice)}) * prod((p for _, p in choice), start=UNIT)
        for choice in product(*possible)
    ]
    return added(parts, "an expectation")


def _over(source: Distribution, function: Function, bends: Iterable[Function], work: int) -> Value:
    """The mean of a function of Z."""

    def weighted(z: Value) -> Value:
        return function(z) * source.density(z)

    if source.cdf is None:
        return series(weighted, 0, work + OVERHEAD)
    return integrate(weighted, *source.ends, work + OVERHEAD, corners_of([lambda z: z, *bends]))


def _separated(chance: Chance, outcome: Outcome, work: int) -> Value:
    def single(k: int, factor: Factor) -> Value:
        source = chance.sources[k]
        if source.outcomes is not None:
            return total([factor.function(x) * p for x, p in source.outcomes() if not is_zero(p)])
        of_z = [lambda z, f=f: f(source.value(z)) for f in (factor.function, *factor.switches)]
        if type(value := _over(source, of_z[0], of_z[1:], work)) is Infinite:
            raise Unknown("a part of an expectation is infinite")
        return value

    unknowns = Separable.sources(len(chance.sources))
    return mean(unknowns[0].terms_of(outcome(chance.at(list(unknowns)))), single)


def _mean(chance: Chance, outcome: Outcome, node: Node) -> Value:
    """Of a scalar that is no polynomial."""
    bends = [compiled(switch) for switch in dict.fromkeys(switches(node)) if not switch.shape]

    def rest(joint: Joint, sources: list[Distribution]) -> Value:
        if len(sources) > 1:
            return boxed(lambda zs: outcome(joint(zs)), sources, None, node.size)
        of_z = [lambda z, code=code: code(joint([z])) for code in (outcome, *bends)]
        return _over(sources[0], of_z[0], of_z[1:], node.size)

    if sum(not is_zero(source.variance) for source in chance.sources) > 1:
        with attempt(), suppress(Undefined):  # a part may have no mean although the whole has one
            return _separated(chance, outcome, node.size // 2)
    return _averaged(chance, outcome, rest, node.size)


def expectation(node: Node, scope: Scope, change: Function = lambda x: x) -> Value:
    """Of each entry of the node, changed."""
    chance, code = Chance(node, scope), compiled(node)
    with attempt():
        return entrywise(lambda x: chance.mean(change(x)), code(chance.symbolic()))
    chance.reduce([node])
    if not node.shape:
        return _mean(chance, lambda inner: change(code(inner)), node)
    rows, columns = dimensions(node, scope)
    return Matrix.build(rows, columns, lambda i, j: _mean(chance, lambda inner: change(code(inner)[i, j]), node))


@rule("expect")
def _expect(node: Node) -> Code:
    return lambda scope: expectation(node.args[0], scope)


def covariance(a: Node, b: Node, scope: Scope) -> Matrix:
    both, left, right = Node("and", (a, b)), compiled(a), compiled(b)
    chance = Chance(both, scope)
    with attempt():
        symbolic = chance.symbolic()
        xs = cells(left(symbolic))
        ys = xs if a == b else cells(right(symbolic))
        return Matrix.build(len(xs), len(ys), lambda i, j: chance.covariance(xs[i], ys[j]))
    chance.reduce([a, b])
    xs, ys = cells(expectation(a, scope)), cells(expectation(b, scope))

    def entry(i: int, j: int) -> Value:
        return _mean(chance, lambda inner: (cells(left(inner))[i] - xs[i]) * (cells(right(inner))[j] - ys[j]), both)

    return Matrix.build(len(xs), len(ys), entry)


@rule("cov")
def _covariance(node: Node) -> Code:
    return lambda scope: fitted(node, covariance(node.args[0], node.args[1], scope))


def _mass(cdf: Function, piece: Stretch) -> Value:
    return piece.across(cdf) + (type(piece.high) is Infinite) * UNIT


@rule("prob")
def _probability(node: Node) -> Code:
    (event,) = arguments(node)
    bends = [compiled(switch) for switch in dict.fromkeys(switches(node)) if not switch.shape]

    def indicator(scope: Scope) -> Value:
        return {TRUE: UNIT, FALSE: NIL}.get(event(scope), hull(NIL, UNIT))

    def rest(joint: Joint, sources: list[Distribution]) -> Value:
        if len(sources) == 1 and (cdf := sources[0].cdf) is not None:
            with attempt(), suppress(Undefined):
                corners = corners_of([lambda z, bend=bend: bend(joint([z])) for bend in bends])  # type: ignore[misc]
                pieces = stretches(*sources[0].ends, corners)
                return total([_mass(cdf, piece) * indicator(joint([piece.unknown()])) for piece in pieces])
        return boxed(lambda zs: indicator(joint(zs)), sources, hull(NIL, UNIT), node.size)

    def run(scope: Scope) -> Value:
        chance = Chance(node, scope)
        chance.reduce([node.args[0]])
        return _averaged(chance, indicator, rest, node.size)

    return run


@rule("follows")
def _follows(node: Node) -> Code:
    """Moments that differ refute it; moments that agree only make it likely."""
    subject, law = node.args
    name, parameters = str(law.data), arguments(law)

    def decide(scope: Scope) -> Truth:
        values = [parameter(scope) for parameter in parameters]
        means = cells(expectation(subject, scope))
        targets = [distribution(name, [_marginal(v, k) for v in values], {SKEW: UNIT}) for k in range(len(means))]
        truth = min(LIKELY, equal(Matrix.column(means), Matrix.column([target.mean for target in targets])))
        if subject.shape and law.args[-1].shape:
            truth = min(truth, equal(covariance(subject, subject, scope), values[-1]))
        for k in range(2, 1 + (2 if name == "moments" else MOMENTS_COMPARED)):
            if truth < LIKELY or k > 2 and len(means) > 3:
                break
            with attempt():
                raw = cells(expectation(subject, scope, lambda x: power(x, fmpq(k))))  # noqa: B023
                truth = min(truth, *(equal(found, _raw_moment(t, k)) for found, t in zip(raw, targets)))
        return truth

    return atomic(decide)


def _marginal(parameter: Value, k: int) -> Value:
    matrix = as_matrix(parameter)
    return matrix[k % matrix.rows, k % matrix.columns]


def _raw_moment(law: Distribution, k: int) -> Value:
    return total([law.moment(j) * power(law.mean, fmpq(k - j)) * comb(k, j) for j in range(k + 1)])
