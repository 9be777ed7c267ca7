"""Means and probabilities of what is random through one quantity alone, whose law can be found."""

from collections.abc import Callable
from itertools import pairwise
from math import factorial

from flint import fmpq

from ...core.sorts import Sort
from ...tree import BINDERS, ZERO, Node, Symbol, make, random_among, var
from ..analysis.integrals import corners_of, integrate
from ..analysis.series import infinite_series
from ..errors import Unknown
from ..evaluate.compiler import bound, compiled
from ..evaluate.conditions import minus, switches
from ..evaluate.scope import LAWS, Scope, key, provenance_of
from ..evaluate.truth import FALSE, TRUE
from ..generate.targets import RANDOM_OPS
from ..numbers.certainty import Result
from ..numbers.reals import HALF, NIL, UNIT, Function, Value, compose, hull, integer, is_infinite, total
from ..numbers.scalars import power
from .forms import independent_forms
from .laws import Distribution
from .ranks import in_order, with_ranks
from .transformed import chance_below, marginal
from .variables import RandomVariables

Joint = Callable[[list[Value]], Scope]  # the scope for a value of Z from each source that is not finite
DENSITY_WORK = 20
QUANTITY = var(Symbol("quantity"))  # stands in for a random term
SECOND = var(Symbol("second quantity"))


def mean_over(source: Distribution, function: Function, bends: list[Function], work: int) -> Result:
    """The mean of a function of the Z of a source that is not finite."""

    def weighted(z: Value) -> Value:
        return function(z) * source.density(z)

    if source.cdf is None:
        return infinite_series(weighted, 0, work + DENSITY_WORK)
    low, high = source.ends
    return integrate(weighted, low, high, work + DENSITY_WORK, corners_of([lambda z: z, *bends]))


def outside_averages(node: Node, old: Node, new: Node) -> Node:
    if node == old:
        return new
    return node if node.op in RANDOM_OPS else node.map(lambda arg: outside_averages(arg, old, new))


def ranks_in(node: Node) -> set[Node]:
    """The outermost order statistics, but for those within averages and binders."""
    if node.op in RANDOM_OPS or node.op in BINDERS:
        return set()
    return {node} if node.op == "ranked" else set().union(*map(ranks_in, node.args))


def _through_two_ranks(node: Node, ranks: list[Node], variables: RandomVariables, change: Function) -> Value:
    """For a bounded sample from one law: the double integral against the joint density."""
    scope, source, n = variables.scope, variables.sources[0], len(variables.sources)
    samples = [law for law in scope[LAWS] if law.index and law.index.symbol not in law.law.free]
    is_sample = any(all(rank.args[0] == law.variable for rank in ranks) for law in samples)
    if not is_sample or (cdf := source.cdf) is None or any(map(is_infinite, source.ends)):
        raise Unknown("it is not a function of a bounded sample")
    places = {rank: integer(compiled(rank.args[1])(scope), "a rank") for rank in ranks}
    lower, upper = sorted(ranks, key=places.__getitem__)
    j, k = places[lower], places[upper]
    if j == k:
        return through_a_rank(outside_averages(node, upper, lower), variables, change)
    body = outside_averages(outside_averages(node, lower, QUANTITY), upper, SECOND)
    if random_among(body.free) or not 0 < j < k <= n:
        raise Unknown("it is not a function of two order statistics")
    close, (low, high) = bound(QUANTITY, body), source.ends

    def given(v: Value) -> Value:
        function = close(scope | {key(SECOND.symbol): source.value(v)})

        def weighted(u: Value) -> Value:
            chance = power(cdf(u), fmpq(j - 1)) * power(cdf(v) - cdf(u), fmpq(k - j - 1)) * source.density(u)
            return change(function(source.value(u))) * chance

        below = variables.provenance.take(integrate(weighted, low, v, node.size + DENSITY_WORK, []))
        return below * power(1 - cdf(v), fmpq(n - k)) * source.density(v)

    orders = fmpq(factorial(n), factorial(j - 1) * factorial(k - j - 1) * factorial(n - k))
    return variables.provenance.take(integrate(given, low, high, DENSITY_WORK, [])) * orders


def through_a_rank(node: Node, variables: RandomVariables, change: Function) -> Value:
    """The mean of a function of one order statistic, or of two, from their density."""
    ranks = sorted((rank for rank in ranks_in(node) if random_among(rank.free)), key=repr)
    if len(ranks) == 2 and not node.shape:
        return _through_two_ranks(node, ranks, variables, change)
    if len(ranks) != 1 or node.shape or random_among((body := outside_averages(node, ranks[0], QUANTITY)).free):
        raise Unknown("it is not a function of one order statistic")
    law = marginal(variables.of_standard(compiled(ranks[0])), variables.sources)
    function, *bends = (bound(QUANTITY, part)(variables.scope) for part in (body, *switches(body)))
    bends += [lambda y, knot=knot: y - knot for knot in law.curves.knots]
    work = node.size * len(variables.sources)
    return variables.provenance.take(mean_over(law.source(), compose(change, function), bends, work))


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


def by_levels(event: Node, scope: Scope, joint: Joint, sources: list[Distribution]) -> Value:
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


def by_forms(event: Node, variables: RandomVariables) -> Value:
    """The probability of an event about a function of independent forms in normal variables."""
    forms = independent_forms(event, variables)
    letters = [Symbol("form", k, Sort.RANDOM) for k in range(len(forms))]
    for form, letter in sorted(zip(forms, letters), key=lambda pair: -pair[0].node.size):
        event = outside_averages(event, form.node, var(letter))

    def joint(zs: list[Value]) -> Scope:
        return variables.scope | {key(letter): form.law.value(z) for letter, form, z in zip(letters, forms, zs)}

    return by_levels(event, variables.scope, joint, [form.law for form in forms])
