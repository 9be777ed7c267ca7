"""Rules for expectations, covariances, probabilities and claims about a law."""

from collections.abc import Callable
from contextlib import suppress
from copy import copy
from functools import partial
from itertools import pairwise, product
from math import inf, prod

from flint import fmpq

from ...core.sorts import Sort
from ...tree import BINDERS, ZERO, Node, Symbol, make, random_among, var
from ..analysis.closed_forms import Subinterval, subintervals
from ..analysis.integrals import corners_of, integrate
from ..analysis.series import extended_sum, infinite_series
from ..budget import meter
from ..errors import Undefined, Unknown, attempt
from ..evaluate.compiler import Code, Rule, arguments, bound, compiled, dimensions, fitted
from ..evaluate.conditions import minus, switches
from ..evaluate.scope import Scope, key, provenance_of
from ..evaluate.truth import FALSE, LIKELY, TRUE, UNKNOWN, Truth, equal
from ..generate.targets import RANDOM_OPS
from ..numbers.certainty import Result
from ..numbers.matrices import Matrix, as_matrix, entries_of, entrywise
from ..numbers.reals import HALF, NIL, UNIT, Function, Value, compose, hull, is_infinite, is_zero, midpoint, total
from ..numbers.scalars import power
from .forms import independent_forms
from .laws import UNSPECIFIED, Distribution, distribution
from .ranks import in_order, with_ranks
from .separable import Factor, Separable, mean_of_products
from .subdivision import mean_by_boxes
from .transformed import chance_below, marginal
from .variables import RandomVariables

Joint = Callable[[list[Value]], Scope]  # the scope for a value of Z from each source that is not finite
OverOthers = Callable[[Joint, list[Distribution]], Value]  # a mean over those sources
MOST_OUTCOMES = 5000
MOMENTS_COMPARED = 4
LONGEST_COMPARED = 3  # the length of a vector, beyond which only two moments are compared
DENSITY_WORK = 20
LEVEL = var(Symbol("level"))
QUANTITY = var(Symbol("quantity"))  # stands in for a random term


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


def _outside_averages(node: Node, old: Node, new: Node) -> Node:
    if node == old:
        return new
    return node if node.op in RANDOM_OPS else node.map(lambda arg: _outside_averages(arg, old, new))


def _ranks_in(node: Node) -> set[Node]:
    """The outermost order statistics, but for those within averages and binders."""
    if node.op in RANDOM_OPS or node.op in BINDERS:
        return set()
    return {node} if node.op == "ranked" else set().union(*map(_ranks_in, node.args))


def _through_a_rank(node: Node, variables: RandomVariables, change: Function) -> Value:
    """The mean of a function of one order statistic, from its density."""
    ranks = [rank for rank in _ranks_in(node) if random_among(rank.free)]
    if len(ranks) != 1 or node.shape or random_among((body := _outside_averages(node, ranks[0], QUANTITY)).free):
        raise Unknown("it is not a function of one order statistic")
    law = marginal(variables.of_standard(compiled(ranks[0])), variables.sources)
    function, *bends = (bound(QUANTITY, part)(variables.scope) for part in (body, *switches(body)))
    bends += [lambda y, knot=knot: y - knot for knot in law.curves.knots]
    work = node.size * len(variables.sources)
    return variables.provenance.take(_mean_over(law.source(), compose(change, function), bends, work))


def _expectation(node: Node, scope: Scope, change: Function = lambda x: x) -> Value:
    """The mean of a function of each entry of the node: from moments if it is a polynomial, else by integration."""
    variables, code = RandomVariables(node, scope), compiled(node)
    with attempt():
        return entrywise(compose(variables.mean, change), code(variables.symbolic()))
    with attempt():
        return _through_a_rank(with_ranks(node), variables, change)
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
    if _ranks_in(with_ranks(both)) and not (a.shape or b.shape):
        with attempt():
            mean, other, of_product = (
                _through_a_rank(with_ranks(part), variables, lambda x: x) for part in (a, b, make("mul", a, b))
            )
            return as_matrix(of_product - mean * other)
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


def _as_levels(event: Node) -> tuple[Node, list[Node], Node] | None:
    """A quantity, the fixed levels that the event compares it with, and the event in terms of QUANTITY."""
    if event.op in ("lt", "le"):
        sides = [side for side in event.args if random_among(side.free)]
        if len(sides) != 1:
            return minus(*event.args), [ZERO], make(event.op, QUANTITY, ZERO)
        (level,) = (side for side in event.args if side not in sides)
        return sides[0], [level], event.map(lambda side: level if side == level else QUANTITY)
    parts = [_as_levels(part) for part in event.args] if event.op in ("and", "or", "not") else []
    found = [part for part in parts if part]
    if len(found) != len(parts) or len({quantity for quantity, _, _ in found}) != 1:
        return None
    quantities, levels, events = zip(*found)
    return quantities[0], [level for own in levels for level in own], make(event.op, *events)


def _by_levels(event: Node, scope: Scope, joint: Joint, sources: list[Distribution]) -> Value:
    """The probability of an event about one quantity, from its distribution function."""
    if not (found := _as_levels(event)):
        raise Unknown("the event is not about one quantity")
    quantity, levels, about_level = found
    value, happens = compose(compiled(with_ranks(quantity)), joint), bound(QUANTITY, about_level)(scope)
    cuts = in_order([compiled(level)(scope) for level in dict.fromkeys(levels)])
    below = [NIL, *(provenance_of(scope).take(chance_below(value, sources, cut)) for cut in cuts), UNIT]
    within = [cuts[0] - 1, *((low + high) * HALF for low, high in pairwise(cuts)), cuts[-1] + 1]
    shares = [{TRUE: UNIT, FALSE: NIL}.get(happens(point), hull(NIL, UNIT)) for point in within]
    return total([(high - low) * share for (low, high), share in zip(pairwise(below), shares)])


def _by_forms(event: Node, variables: RandomVariables) -> Value:
    """The probability of an event about a function of independent forms in normal variables."""
    forms = independent_forms(event, variables)
    letters = [Symbol("form", k, Sort.RANDOM) for k in range(len(forms))]
    for form, letter in sorted(zip(forms, letters), key=lambda pair: -pair[0].node.size):
        event = _outside_averages(event, form.node, var(letter))

    def joint(zs: list[Value]) -> Scope:
        return variables.scope | {key(letter): form.law.value(z) for letter, form, z in zip(letters, forms, zs)}

    return _by_levels(event, variables.scope, joint, [form.law for form in forms])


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
            return _by_levels(event, scope, joint, sources)
        return mean_by_boxes(compose(indicator, joint), sources, hull(NIL, UNIT), node.size)

    def run(scope: Scope) -> Value:
        variables = RandomVariables(node, scope)
        original = copy(variables)
        variables.simplify_for(event)
        if sum(not is_zero(source.variance) for source in variables.sources) > 1:
            with attempt(), suppress(Undefined):
                return _by_forms(event, original)
        return _total_expectation(variables, indicator, partial(over_others, scope), node.size)

    return run


def _marginal(parameter: Value, k: int) -> Value:
    """The parameter of the kth entry of a vector: that of its mean, or of the diagonal of its covariance."""
    matrix = as_matrix(parameter)
    return matrix[k % matrix.rows, k % matrix.columns]


def _moments_agree(subject: Node, k: int, marginals: list[Distribution], scope: Scope) -> Truth:
    """Whether each entry of the subject has the kth moment of its law."""
    found = entries_of(_expectation(subject, scope, lambda x: power(x, fmpq(k))))
    return min(equal(moment, law.raw_moment(k)) for moment, law in zip(found, marginals))


def _telling_points(law: Distribution) -> list[Value]:
    """A few values within the bulk of the law."""
    low, high = law.ends
    if law.cdf is None:
        middle = fmpq(midpoint(law.mean).floor())
        return [middle, middle + 1]
    typical = law.shape_and_scale[0] if law.shape_and_scale else UNIT
    shares = fmpq(-4 if is_infinite(low) else 2, 7), fmpq(9 if is_infinite(high) else 5, 7)
    return [law.value(share * typical) for share in shares]


def _chances_agree(claim: Node, law: Distribution, scope: Scope) -> Truth:
    """Whether the subject has the law's distribution function at a few points."""
    subject, stated = claim.args
    found, expected = compiled(make("prob", make("le", subject, LEVEL))), compiled(make("cumulative", stated, LEVEL))
    truth = LIKELY
    for point in _telling_points(law):
        if truth != FALSE:
            there = scope | {key(LEVEL.symbol): point}
            truth = min(truth, equal(found(there), expected(there)))
    return truth


def _is_polynomial(subject: Node, scope: Scope) -> bool:
    variables = RandomVariables(subject, scope)
    with attempt():
        return variables.degree(compiled(subject)(variables.symbolic())) < inf
    return False


def _follows(node: Node) -> Code:
    """Moments or probabilities that differ refute it; those that agree only make it likely."""
    subject, law = node.args
    name, parameters = str(law.data), arguments(law)
    *_, last_parameter = law.args
    has_covariance = subject.shape and last_parameter.shape

    def run(scope: Scope) -> Truth:
        values = [parameter(scope) for parameter in parameters]
        if not subject.shape and name != UNSPECIFIED:
            stated = distribution(name, values)
            if stated.heavy_from is not None:
                return _chances_agree(node, stated, scope)
            if not _is_polynomial(subject, scope):
                with attempt():
                    if (truth := _chances_agree(node, stated, scope)) != UNKNOWN:
                        return truth
        means = entries_of(_expectation(subject, scope))
        marginals = [distribution(name, [_marginal(value, k) for value in values]) for k in range(len(means))]
        truth = min(LIKELY, equal(Matrix.column(means), Matrix.column([own.mean for own in marginals])))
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
