"""Means and probabilities of what is random through one quantity alone, whose law can be found."""

from collections.abc import Callable
from itertools import pairwise

from ...core.sorts import Sort
from ...tree import BINDERS, ZERO, Node, Symbol, make, random_among, var
from ..analysis.integrals import corners_of, integrate
from ..analysis.series import infinite_series
from ..errors import Unknown
from ..evaluate.compiler import bound, compiled
from ..evaluate.conditions import minus, switches
from ..evaluate.scope import Scope, key, provenance_of
from ..evaluate.truth import FALSE, TRUE
from ..generate.targets import RANDOM_OPS
from ..numbers.certainty import Result
from ..numbers.reals import HALF, NIL, UNIT, Function, Value, compose, hull, total
from .forms import independent_forms
from .laws import Distribution
from .ranks import in_order, with_ranks
from .transformed import chance_below, marginal
from .variables import RandomVariables

Joint = Callable[[list[Value]], Scope]  # the scope for a value of Z from each source that is not finite
DENSITY_WORK = 20
QUANTITY = var(Symbol("quantity"))  # stands in for a random term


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


def through_a_rank(node: Node, variables: RandomVariables, change: Function) -> Value:
    """The mean of a function of one order statistic, from its density."""
    ranks = [rank for rank in ranks_in(node) if random_among(rank.free)]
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
