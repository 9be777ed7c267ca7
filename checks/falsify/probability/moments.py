"""Rules for expectations, covariances, probabilities and claims about a law."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import product
from math import prod

from flint import fmpq

from ...tree import Node
from ..analysis.closed_forms import Subinterval, subintervals
from ..analysis.integrals import corners_of, integrate
from ..analysis.series import extended_sum, infinite_series
from ..budget import meter
from ..errors import Undefined, Unknown, attempt
from ..evaluate.compiler import Code, Rule, arguments, compiled, dimensions, fitted
from ..evaluate.conditions import switches
from ..evaluate.scope import Scope
from ..evaluate.truth import FALSE, LIKELY, TRUE, Truth, equal
from ..numbers.certainty import Result
from ..numbers.matrices import Matrix, as_matrix, entries_of, entrywise
from ..numbers.reals import NIL, UNIT, Function, Value, compose, hull, is_infinite, is_zero, total
from ..numbers.scalars import power
from .laws import UNSPECIFIED, Distribution, distribution
from .separable import Factor, Separable, mean_of_products
from .subdivision import mean_by_boxes
from .variables import RandomVariables

Joint = Callable[[list[Value]], Scope]  # the scope for a value of Z from each source that is not finite
OverOthers = Callable[[Joint, list[Distribution]], Value]  # a mean over those sources
MOST_OUTCOMES = 5000
MOMENTS_COMPARED = 4
LONGEST_COMPARED = 3  # the length of a vector, beyond which only two moments are compared
DENSITY_WORK = 20


def _bends(node: Node) -> list[Code]:
    """Code for each scalar at whose zeros the node may have a corner or a jump."""
    return [compiled(switch) for switch in dict.fromkeys(switches(node)) if not switch.shape]


def _of_one_source(code: Code, joint: Joint) -> Function:
    return lambda z: code(joint([z]))


def _total_expectation(variables: RandomVariables, outcome: Code, over_others: OverOthers, work: int) -> Value:
    """The mean, over the outcomes of the finite sources, of the mean over the others."""
    tables = {k: source.outcomes() for k, source in enumerate(variables.sources) if source.outcomes is not None}
    others = {k: source for k, source in enumerate(variables.sources) if k not in tables}
    if prod(map(len, tables.values())) > MOST_OUTCOMES:
        raise Unknown("there are too many outcomes to list")

    def given(chosen: dict[int, Value]) -> Value:
        def joint(zs: list[Value]) -> Scope:
            values = chosen | {k: source.value(z) for (k, source), z in zip(others.items(), zs)}
            return variables.at([values[k] for k in range(len(values))])

        meter.charge(work)
        return over_others(joint, list(others.values())) if others else outcome(joint([]))

    possible = ([(x, p) for x, p in table if not is_zero(p)] for table in tables.values())
    parts = []
    for choice in product(*possible):
        conditional = given({k: x for k, (x, _) in zip(tables, choice)})
        parts.append(conditional * prod((p for _, p in choice), start=UNIT))
    return extended_sum(parts, "an expectation")


def _mean_over(source: Distribution, function: Function, bends: list[Function], work: int) -> Result:
    """The mean of a function of the Z of a source that is not finite."""

    def weighted(z: Value) -> Value:
        return function(z) * source.density(z)

    if source.cdf is None:
        return infinite_series(weighted, 0, work + DENSITY_WORK)
    low, high = source.ends
    return integrate(weighted, low, high, work + DENSITY_WORK, corners_of([lambda z: z, *bends]))


def _separated_mean(variables: RandomVariables, outcome: Code, work: int) -> Value:
    """The mean of a sum of products of functions of one source each."""

    def of_factor(k: int, factor: Factor) -> Value:
        source = variables.sources[k]
        if source.outcomes is not None:
            return total([factor.function(x) * p for x, p in source.outcomes() if not is_zero(p)])
        bends = [compose(switch, source.value) for switch in factor.switches]
        value = variables.provenance.take(_mean_over(source, compose(factor.function, source.value), bends, work))
        if is_infinite(value):
            raise Unknown("a part of an expectation is infinite")
        return value

    unknowns = Separable.sources(len(variables.sources))
    value = outcome(variables.at(list(unknowns)))
    return mean_of_products(unknowns[0].terms_of(value), of_factor)


def _mean(variables: RandomVariables, outcome: Code, node: Node) -> Value:
    """The mean of a scalar that is no polynomial, and is computed from the node."""

    def over_others(joint: Joint, sources: list[Distribution]) -> Value:
        if len(sources) > 1:
            return mean_by_boxes(compose(outcome, joint), sources, None, node.size)
        bends = [_of_one_source(bend, joint) for bend in _bends(node)]
        return variables.provenance.take(_mean_over(sources[0], _of_one_source(outcome, joint), bends, node.size))

    varying = [source for source in variables.sources if not is_zero(source.variance)]
    if len(varying) > 1:
        with attempt(), suppress(Undefined):  # a part may have no mean although the whole has one
            return _separated_mean(variables, outcome, node.size // 2)
    return _total_expectation(variables, outcome, over_others, node.size)


def _expectation(node: Node, scope: Scope, change: Function = lambda x: x) -> Value:
    """The mean of a function of each entry of the node: from moments if it is a polynomial, else by integration."""
    variables, code = RandomVariables(node, scope), compiled(node)
    with attempt():
        return entrywise(compose(variables.mean, change), code(variables.symbolic()))
    variables.simplify_for(node)
    if not node.shape:
        return _mean(variables, compose(change, code), node)
    rows, columns = dimensions(node, scope)
    return Matrix.build(rows, columns, lambda i, j: _mean(variables, lambda inner: change(code(inner)[i, j]), node))


def _covariance(a: Node, b: Node, scope: Scope) -> Matrix:
    """The covariance of each entry of a with each of b."""
    left, right = compiled(a), compiled(b)
    both = Node("and", (a, b))
    variables = RandomVariables(both, scope)
    with attempt():
        symbolic = variables.symbolic()
        xs = entries_of(left(symbolic))
        ys = xs if a == b else entries_of(right(symbolic))
        return Matrix.build(len(xs), len(ys), lambda i, j: variables.covariance(xs[i], ys[j]))
    variables.simplify_for(a, b)
    left_means, right_means = entries_of(_expectation(a, scope)), entries_of(_expectation(b, scope))

    def entry(i: int, j: int) -> Value:
        def centred_product(inner: Scope) -> Value:
            return (entries_of(left(inner))[i] - left_means[i]) * (entries_of(right(inner))[j] - right_means[j])

        return _mean(variables, centred_product, both)

    return Matrix.build(len(left_means), len(right_means), entry)


def _expect(node: Node) -> Code:
    (subject,) = node.args
    return partial(_expectation, subject)


def _cov(node: Node) -> Code:
    a, b = node.args
    return lambda scope: fitted(node, _covariance(a, b, scope))


def _mass(cdf: Function, piece: Subinterval) -> Value:
    """The probability that Z lies in an interval."""
    below = NIL if is_infinite(piece.low) else cdf(piece.low)
    up_to = UNIT if is_infinite(piece.high) else cdf(piece.high)
    return up_to - below


def _probability(node: Node) -> Code:
    (event,) = node.args
    happens, bends = compiled(event), _bends(event)

    def indicator(scope: Scope) -> Value:
        return {TRUE: UNIT, FALSE: NIL}.get(happens(scope), hull(NIL, UNIT))

    def over_others(joint: Joint, sources: list[Distribution]) -> Value:
        source, *others = sources
        if not others and source.cdf is not None:
            with attempt(), suppress(Undefined):
                corners = corners_of([_of_one_source(bend, joint) for bend in bends])
                pieces = subintervals(*source.ends, corners)
                return total([_mass(source.cdf, piece) * indicator(joint([piece.unknown()])) for piece in pieces])
        return mean_by_boxes(compose(indicator, joint), sources, hull(NIL, UNIT), node.size)

    def run(scope: Scope) -> Value:
        variables = RandomVariables(node, scope)
        variables.simplify_for(event)
        return _total_expectation(variables, indicator, over_others, node.size)

    return run


def _marginal(parameter: Value, k: int) -> Value:
    """The parameter of the kth entry of a vector: that of its mean, or of the diagonal of its covariance."""
    matrix = as_matrix(parameter)
    return matrix[k % matrix.rows, k % matrix.columns]


def _moments_agree(subject: Node, k: int, marginals: list[Distribution], scope: Scope) -> Truth:
    """Whether each entry of the subject has the kth moment of its law."""
    found = entries_of(_expectation(subject, scope, lambda x: power(x, fmpq(k))))
    return min(equal(moment, law.raw_moment(k)) for moment, law in zip(found, marginals))


def _follows(node: Node) -> Code:
    """Moments that differ refute it; moments that agree only make it likely."""
    subject, law = node.args
    name, parameters = str(law.data), arguments(law)
    *_, last_parameter = law.args
    has_covariance = subject.shape and last_parameter.shape

    def run(scope: Scope) -> Truth:
        values = [parameter(scope) for parameter in parameters]
        if name == "t":
            distribution(name, values).require_moment(MOMENTS_COMPARED)
        means = entries_of(_expectation(subject, scope))
        marginals = [distribution(name, [_marginal(value, k) for value in values]) for k in range(len(means))]
        truth = min(LIKELY, equal(Matrix.column(means), Matrix.column([marginal.mean for marginal in marginals])))
        if has_covariance:
            truth = min(truth, equal(_covariance(subject, subject, scope), values[-1]))
        highest = 2 if name == UNSPECIFIED or len(means) > LONGEST_COMPARED else MOMENTS_COMPARED
        for k in range(2, highest + 1):
            if truth < LIKELY:
                break
            with attempt():
                truth = min(truth, _moments_agree(subject, k, marginals, scope))
        return truth

    return run


RULES: dict[str, Rule] = {"expect": _expect, "cov": _cov, "prob": _probability, "follows": _follows}
