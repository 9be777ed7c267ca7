"""Rules for expectations, covariances, probabilities and claims about a law."""

from collections.abc import Callable
from math import comb, prod

from flint import fmpq

from ..tree import Node
from .chance import Chance, distribution
from .compiler import SKEW, Code, Scope, arguments, compiled, dimensions, fitted, rule
from .integrals import corners_of, integrate, switches
from .laws import Distribution
from .logic import FALSE, LIKELY, TRUE, Truth, atomic, equal, indices
from .matrices import Matrix, as_matrix, cells, entrywise
from .scalars import NIL, UNIT, Infinite, Value, ball, hull, is_zero, midpoint, power, total
from .series import added, series
from .work import Unknown, attempt, meter

Outcome = Callable[[Scope], Value]
Average = Callable[[Callable[[Value], Scope], Distribution], Value]
MOST_OUTCOMES = 5000
NEGLIGIBLE = (1e-8, 1e-14, 1e-30)  # the probability, by effort, of a piece that is left undecided
MOMENTS_COMPARED = 4


def _averaged(chance: Chance, outcome: Outcome, innermost: Average, work: int) -> Value:
    """Over the outcomes of the finite sources, and by `innermost` over the one other source that there may be."""
    tables = {k: source.outcomes() for k, source in enumerate(chance.sources) if source.outcomes is not None}
    others = [k for k in range(len(chance.sources)) if k not in tables]
    if len(others) > 1 or prod(map(len, tables.values())) > MOST_OUTCOMES:
        raise Unknown("it needs an integral or a sum over several random variables")

    def average(values: list[Value], pending: list[int]) -> Value:
        def choosing(k: int, x: Value) -> list[Value]:
            return [*values[:k], x, *values[k + 1 :]]

        if pending:
            possible = [(x, p) for x, p in tables[pending[0]] if not is_zero(p)]
            parts = [(average(choosing(pending[0], x), pending[1:]), p) for x, p in possible]
            return added([y if type(y) is Infinite else y * p for y, p in parts], "an expectation")
        meter.charge(work)
        if not others:
            return outcome(chance.at(values))
        source = chance.sources[others[0]]
        return innermost(lambda z: chance.at(choosing(others[0], source.value(z))), source)

    return average([NIL] * len(chance.sources), list(tables))


def _mean(chance: Chance, outcome: Outcome, node: Node) -> Value:
    """Of a scalar that is no polynomial."""
    bends = [compiled(switch) for switch in dict.fromkeys(switches(node)) if not switch.shape]

    def integral(scope_at: Callable[[Value], Scope], source: Distribution) -> Value:
        def weighted(z: Value) -> Value:
            return outcome(scope_at(z)) * source.density(z)  # type: ignore[misc]

        if source.cdf is None:
            return series(weighted, 0, node.size + 20)
        corners = corners_of([lambda z, bend=bend: bend(scope_at(z)) for bend in bends])  # type: ignore[misc]
        return integrate(weighted, *source.ends, node.size + 20, [NIL, *(x for x in corners if x != 0)])

    return _averaged(chance, outcome, integral, node.size)


def expectation(node: Node, scope: Scope, change: Callable[[Value], Value] = lambda x: x) -> Value:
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


@rule("prob")
def _probability(node: Node) -> Code:
    (event,) = arguments(node)

    def indicator(scope: Scope) -> Value:
        return {TRUE: UNIT, FALSE: NIL}.get(event(scope), hull(NIL, UNIT))

    def measure(scope_at: Callable[[Value], Scope], source: Distribution) -> Value:
        def inside(z: Value) -> Value:
            meter.charge(node.size + 20)
            with attempt():
                return indicator(scope_at(z))
            return hull(NIL, UNIT)

        return _counted(inside, source) if source.cdf is None else _measured(inside, source.cdf, source)

    def run(scope: Scope) -> Value:
        chance = Chance(node, scope)
        chance.reduce([node.args[0]])
        return _averaged(chance, indicator, measure, node.size)

    return run


def _far(source: Distribution) -> Value:
    """A value of Z past which no probability that matters is left."""
    if source.normal:
        return fmpq(16)
    mean = ball(source.mean) if source.cdf is None else ball(source.mean) ** 2 / ball(source.variance)
    return fmpq(midpoint(mean + 15 * mean.sqrt() + 80).ceil())


def _counted(inside: Callable[[Value], Value], source: Distribution) -> Value:
    masses = [(ball(source.density(k)), k) for k in indices(NIL, _far(source), 10)]  # type: ignore[misc]
    return total([mass * inside(k) for mass, k in masses]) + hull(NIL, 1 - total([mass for mass, _ in masses]))


def _measured(inside: Callable[[Value], Value], cdf: Callable[[Value], Value], source: Distribution) -> Value:
    """Halve each piece of Z's range until the event holds, or fails, on all of it."""
    low, high = (_far(source) * end.direction if type(end) is Infinite else end for end in source.ends)
    pieces = [(low, ball(cdf(low)), high, ball(cdf(high)))]
    result = hull(NIL, 1 - pieces[0][3] + pieces[0][1])
    while pieces:
        a, below, b, above = pieces.pop()
        if type(share := inside(hull(a, b))) is fmpq or above - below < NEGLIGIBLE[meter.effort]:
            result += (above - below) * share
        else:
            middle = ball(cdf((a + b) / 2))
            pieces += [(a, below, (a + b) / 2, middle), ((a + b) / 2, middle, b, above)]
    return result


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
