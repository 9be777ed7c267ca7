"""Probabilities. An event is written with thresholds on quantities of known law, by inclusion and exclusion."""

from collections import Counter
from functools import reduce
from itertools import combinations, product
from typing import NamedTuple

from ...tree import INFINITY, TRUE, Node, call, make, num, substitute
from ..kernel.build import (
    MINUS_INFINITY,
    add,
    both,
    div,
    either,
    eq,
    is_infinite,
    le,
    lt,
    mul,
    ne,
    neg,
    negation,
    power,
    sub,
)
from ..kernel.goal import Goal
from ..kernel.normal_form import Poly
from ..kernel.rules import NoProof
from ..sums.extremes import limits_of
from .distributions import identify
from .laws import kind_of
from .randomness import INDEX, VALUE, World

MOST_TERMS = 256


class Threshold(NamedTuple):
    """The event quantity < bound, or quantity <= bound; or an event about each index, kept whole."""

    quantity: Node
    op: str
    bound: Node


# An indicator, as a combination of products of the indicators of thresholds.
Indicator = Counter[frozenset[Threshold]]


def probability(goal: Goal, node: Node) -> Node:
    world = World.of(goal, node)
    (event,) = node.args
    terms = _indicator(event, world)
    goal.note("moments", "{} is read off the distribution function.", node)
    return add(*(mul(times, _joint(sorted(part, key=repr), world)) for part, times in terms.items()))


def without_formula(goal: Goal, node: Node) -> Poly | None:
    """An event that is always defined has some probability."""
    (event,) = node.args
    return goal.atom(node) if World.of(goal, node).goal.holds(either(event, negation(event))) else None


def _indicator(event: Node, world: World) -> Indicator:
    match event.op, event.args:
        case "and", parts:
            return reduce(_times, (_indicator(part, world) for part in parts), Counter({frozenset(): 1}))
        case "each", _:
            return Counter({frozenset({Threshold(event, "each", TRUE)}): 1})
        case "not", (part,):
            return _complement(_indicator(part, world))
        case "or" | "ne" | "implies", _:
            return _complement(_indicator(negation(event), world))
        case "eq", (a, b) if not a.shape:
            return _indicator(both(le(a, b), le(b, a)), world)
        case "lt" | "le", (a, b):
            return _comparison(event.op, sub(a, b), world)
    for unfold in world.goal.table.unfoldings.of(event):
        if plainer := unfold(world.goal, event):
            return _indicator(plainer, world)
    raise NoProof("an event that is not made of comparisons")


def _times(left: Indicator, right: Indicator) -> Indicator:
    if len(left) * len(right) > MOST_TERMS:
        raise NoProof("the event has too many parts")
    result: Indicator = Counter()
    for (a, m), (b, n) in product(left.items(), right.items()):
        result[a | b] += m * n
    return result


def _complement(indicator: Indicator) -> Indicator:
    result: Indicator = Counter({frozenset(): 1})
    result.subtract(indicator)
    return result


def _comparison(op: str, difference: Node, world: World) -> Indicator:
    """The indicator of difference < 0, or <= 0."""
    goal, core = world.goal, world.core(difference)
    if not world.is_random(core):
        raise NoProof("a comparison that is not random")
    slope, rest = world.line(difference, core)
    bound = goal.normal(div(neg(rest), slope))
    if goal.plainly(lt(slope, 0)):
        return _complement(_below(Threshold(core, "lt" if op == "le" else "le", bound), world))
    goal.require(lt(0, slope))
    return _below(Threshold(core, op, bound), world)


def _below(threshold: Threshold, world: World) -> Indicator:
    """Undo an outer function whose inverse is known."""
    quantity, op, bound = threshold
    name = quantity.data if quantity.op == "call" else quantity.op
    u = quantity.args[0] if quantity.args else quantity
    goal = world.goal
    if name in ("max", "min") and quantity.op == "call":
        return _indicator((both if name == "max" else either)(*(make(op, a, bound) for a in quantity.args)), world)
    if name in ("max", "min") and (limits := limits_of(quantity)):
        index, term = quantity.args[0], make(op, quantity.args[1], bound)
        goal.require(le(*limits))
        if index.symbol in bound.free:
            raise NoProof("the bound would be captured")
        every = _indicator(make("each", index, term if name == "max" else negation(term), *limits), world)
        return every if name == "max" else _complement(every)
    if name == "abs":
        return _indicator(both(make(op, u, bound), make(op, neg(u), bound)), world)
    if name == "pow" and quantity.args[1] == num(2):
        goal.require(le(0, bound))
        return _indicator(make(op, call("abs", u), call("sqrt", bound)), world)
    if name == "sqrt":
        goal.require(le(0, bound), le(0, u))
        return _indicator(make(op, u, power(bound, 2)), world)
    if name == "exp" or (name == "pow" and u.data == "e"):
        return _indicator(make(op, quantity.args[-1], call("ln", bound)), world)
    if name == "ln":
        goal.require(eq(make("prob", le(u, 0)), 0))
        return _indicator(make(op, u, call("exp", bound)), world)
    return Counter({frozenset({threshold}): 1})


def _joint(thresholds: list[Threshold], world: World) -> Node:
    quantities = list(dict.fromkeys(threshold.quantity for threshold in thresholds))
    for a, b in combinations(quantities, 2):
        if world.letters(a) & world.letters(b):
            if not (world.is_site(a) and world.is_site(b)):
                raise NoProof("the events are not known to be independent")
            world.goal.require(ne(a.args[1], b.args[1]))
    return mul(*(_distribution([t for t in thresholds if t.quantity == q], world) for q in quantities))


def _distribution(thresholds: list[Threshold], world: World) -> Node:
    """The chance that one quantity is below them all."""
    goal, quantity = world.goal, thresholds[0].quantity
    if quantity.op == "each":
        return _for_all(quantity, world)
    goal.poly(make("expect", quantity))  # so an entry's index is in range
    law, scale = identify(quantity, world)
    kind = kind_of(law)
    if not kind.density:
        raise NoProof("the law is known only by two moments")
    low, high = kind.ends(*law.args)
    bounds = [div(bound, scale) for _, _, bound in thresholds]
    if kind.is_discrete:
        bounds = [call("floor", c) if t.op == "le" else sub(call("ceil", c), 1) for t, c in zip(thresholds, bounds)]
    least = reduce(lambda a, b: call("min", a, b), bounds + [high] * (high != INFINITY))
    x = world.fresh(INDEX if kind.is_discrete else VALUE)
    if kind.is_discrete:
        return make("sum", x, kind.density(x, *law.args), low, goal.normal(least))
    least = goal.normal(least if low == MINUS_INFINITY else call("max", low, least))
    formula = kind.below and kind.below(goal, least, *law.args)
    return formula or make("integral", x, kind.density(x, *law.args), low, least)


def _for_all(event: Node, world: World) -> Node:
    index, low, high = world.fresh(event.args[0]), *event.args[2:]
    body = substitute(event.args[1], {event.args[0].symbol: index})
    if any(world.is_random(limit) or is_infinite(limit) for limit in (low, high)) or not world.is_local(body, index):
        raise NoProof("the events are not known to be independent")
    return make("prod", index, make("prob", body), low, high)
