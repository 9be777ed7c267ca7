"""Steps for the mean of a product that has indicators in it."""

from itertools import combinations

from ...core.conditioning import indicator
from ...tree import COUNTS, ONE, TRUE, ZERO, Node, call, make, substitute
from ..kernel.build import (
    add,
    both,
    conjuncts,
    implies,
    is_infinite,
    le,
    mul,
    sub,
)
from ..kernel.goal import Goal
from ..kernel.signs import gap
from ..probability.laws import Distribution
from ..probability.space import INDEX, mean_of
from .indicators import event_of, is_in_partition
from .integrability import has_all_moments
from .products import Product, outside_means


def of_partition(product: Product) -> Node | None:
    """Two events of a partition are the same or disjoint."""
    entries = [
        event.args[0] for event in product.events if event.op == "occurs" and is_in_partition(product.goal, *event.args)
    ]
    for first, second in combinations(entries, 2):
        (family, i), (other_family, j) = first.args, second.args
        if family == other_family and not product.goal.is_random(both(i, j)):
            return mul(make("delta", i, j), product.mean_with(ONE, indicator(make("occurs", second))))
    return None


def of_tied_events(product: Product) -> Node | None:
    """The events cannot happen together, or one follows from the others."""
    goal, events = product.goal, product.events
    may_be_tied = any(event.op != "occurs" for event in events) or any(map(goal.is_random, goal.hypotheses))
    if len(events) < 2 or not may_be_tied:
        return None
    if goal.plainly(make("not", both(*events))):
        return ZERO
    for event in events:
        if goal.plainly(implies(both(*(other for other in events if other != event)), event)):
            return product.mean_with(ONE, indicator(event))
    return None


def at_known_value(product: Product) -> Node | None:
    """On the event X = x, the other factors may have x for X."""
    joint = product.joint
    for event in (event for event in product.events if event.op == "eq"):
        draw, value = event.args
        if joint.law_of(draw) and not joint.goal.is_random(value):
            rest = mul(*product.without(indicator(event)) or ())
            if (changed := outside_means(joint, rest, draw, value)) != rest:
                return joint.mean(mul(indicator(event), changed))
    return None


def over_range_of_count(product: Product) -> Node | None:
    """Where an event confines the only letter, a count, the mean is a sum over the values that are left."""
    goal, joint = product.goal, product.joint
    laws = [joint.laws[letter] for letter in joint.letters(product.node)]
    cut = next((factor for factor in product.factors if factor.op == "cases" and factor.args[2:] == (ZERO, TRUE)), None)
    if joint.given or len(laws) != 1 or cut is None or len(product.events) == len(product.factors):
        return None
    (law,) = laws
    if law.index or not law.is_plain or law.law.data not in COUNTS:
        return None
    distribution, value = Distribution(law.law), goal.fresh(INDEX, product.node)
    rest = mul(cut.args[0], *product.without(cut) or ())
    term, event = (outside_means(joint, part, law.variable, value) for part in (rest, cut.args[1]))
    low, high = _range_on(goal, event, value, distribution)
    if goal.is_random(term):
        return None
    weighted = mul(term, distribution.density(value))
    if not is_infinite(high):
        return make("sum", value, weighted, low, high)
    if event_of(cut) and has_all_moments(joint, rest):
        return sub(mean_of(rest), make("sum", value, weighted, distribution.low, add(low, -1)))
    goal.assuming(le(low, value)).require(le(0, term))
    return make("sum", value, substitute(weighted, {value.symbol: add(value, low)}), ZERO, high)


def _range_on(goal: Goal, event: Node, value: Node, distribution: Distribution) -> tuple[Node, Node]:
    """The least and the greatest value in the support at which the event, a conjunction of bounds, happens."""
    low, high = distribution.low, distribution.high
    for part in conjuncts(event):
        line = gap(goal, part).linear(value) if part.op == "le" else None
        if line is None or line[0] not in (1, -1):
            goal.require(part)
        elif line[0] == 1:
            low = call("max", low, call("ceil", (-line[1]).node))
        else:
            last = call("floor", line[1].node)
            high = last if is_infinite(high) else call("min", high, last)
    return goal.normal(low), high if is_infinite(high) else goal.normal(high)
