"""Rules for expectations, covariances and probabilities."""

from collections.abc import Callable
from contextlib import suppress
from copy import copy
from functools import partial
from itertools import product
from math import prod

from ...tree import Node, make
from ..analysis.closed_forms import Subinterval, subintervals
from ..analysis.integrals import corners_of
from ..analysis.series import extended_sum
from ..budget import meter
from ..errors import Undefined, Unknown, attempt
from ..evaluate.compiler import Code, Rule, compiled, dimensions, fitted
from ..evaluate.conditions import switches
from ..evaluate.scope import Scope
from ..evaluate.truth import FALSE, TRUE
from ..numbers.matrices import Matrix, as_matrix, entries_of, entrywise
from ..numbers.reals import NIL, UNIT, Function, Value, compose, hull, is_infinite, is_zero, total
from .laws import Distribution
from .one_quantity import Joint, by_forms, by_levels, mean_over, ranks_in, through_a_rank
from .ranks import with_ranks
from .separable import Factor, Separable, mean_of_products
from .subdivision import mean_by_boxes
from .variables import RandomVariables

OverOthers = Callable[[Joint, list[Distribution]], Value]  # a mean over those sources
MOST_OUTCOMES = 5000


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


def _separated_mean(variables: RandomVariables, outcome: Code, work: int) -> Value:
    """The mean of a sum of products of functions of one source each."""

    def of_factor(k: int, factor: Factor) -> Value:
        source = variables.sources[k]
        if source.outcomes is not None:
            return total([factor.function(x) * p for x, p in source.outcomes() if not is_zero(p)])
        bends = [compose(switch, source.value) for switch in factor.switches]
        value = variables.provenance.take(mean_over(source, compose(factor.function, source.value), bends, work))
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
        return variables.provenance.take(mean_over(sources[0], _of_one_source(outcome, joint), bends, node.size))

    varying = [source for source in variables.sources if not is_zero(source.variance)]
    if len(varying) > 1:
        with attempt(), suppress(Undefined):  # a part may have no mean although the whole has one
            return _separated_mean(variables, outcome, node.size // 2)
    return _total_expectation(variables, outcome, over_others, node.size)


def expectation(node: Node, scope: Scope, change: Function = lambda x: x) -> Value:
    """The mean of a function of each entry of the node: from moments if it is a polynomial, else by integration."""
    variables, code = RandomVariables(node, scope), compiled(node)
    with attempt():
        return entrywise(compose(variables.mean, change), code(variables.symbolic()))
    with attempt():
        return through_a_rank(with_ranks(node), variables, change)
    variables.simplify_for(node)
    if not node.shape:
        return _mean(variables, compose(change, code), node)
    rows, columns = dimensions(node, scope)
    return Matrix.build(rows, columns, lambda i, j: _mean(variables, lambda inner: change(code(inner)[i, j]), node))


def covariance(a: Node, b: Node, scope: Scope) -> Matrix:
    """The covariance of each entry of a with each of b."""
    left, right = compiled(a), compiled(b)
    both = Node("and", (a, b))
    variables = RandomVariables(both, scope)
    with attempt():
        symbolic = variables.symbolic()
        xs = entries_of(left(symbolic))
        ys = xs if a == b else entries_of(right(symbolic))
        return Matrix.build(len(xs), len(ys), lambda i, j: variables.covariance(xs[i], ys[j]))
    if ranks_in(with_ranks(both)) and not (a.shape or b.shape):
        with attempt():
            mean, other, of_product = (
                through_a_rank(with_ranks(part), variables, lambda x: x) for part in (a, b, make("mul", a, b))
            )
            return as_matrix(of_product - mean * other)
    variables.simplify_for(a, b)
    left_means, right_means = entries_of(expectation(a, scope)), entries_of(expectation(b, scope))

    def entry(i: int, j: int) -> Value:
        def centred_product(inner: Scope) -> Value:
            return (entries_of(left(inner))[i] - left_means[i]) * (entries_of(right(inner))[j] - right_means[j])

        return _mean(variables, centred_product, both)

    return Matrix.build(len(left_means), len(right_means), entry)


def _expect(node: Node) -> Code:
    (subject,) = node.args
    return partial(expectation, subject)


def _cov(node: Node) -> Code:
    a, b = node.args
    return lambda scope: fitted(node, covariance(a, b, scope))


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

    def over_others(scope: Scope, joint: Joint, sources: list[Distribution]) -> Value:
        source, *others = sources
        if not others and source.cdf is not None:
            with attempt(), suppress(Undefined):
                corners = corners_of([_of_one_source(bend, joint) for bend in bends])
                pieces = subintervals(*source.ends, corners)
                return total([_mass(source.cdf, piece) * indicator(joint([piece.unknown()])) for piece in pieces])
        with attempt(), suppress(Undefined):
            return by_levels(event, scope, joint, sources)
        return mean_by_boxes(compose(indicator, joint), sources, hull(NIL, UNIT), node.size)

    def run(scope: Scope) -> Value:
        variables = RandomVariables(node, scope)
        original = copy(variables)
        variables.simplify_for(event)
        if sum(not is_zero(source.variance) for source in variables.sources) > 1:
            with attempt(), suppress(Undefined):
                return by_forms(event, original)
        return _total_expectation(variables, indicator, partial(over_others, scope), node.size)

    return run


RULES: dict[str, Rule] = {"expect": _expect, "cov": _cov, "prob": _probability}
