"""Probabilities. An event is written with thresholds on quantities of known law, by inclusion and exclusion."""

from collections import Counter
from functools import partial, reduce
from itertools import combinations, product
from typing import NamedTuple

from ...tree import ONE, TRUE, TWO, E, Node, call, make
from ..kernel.build import add, at, both, div, either, eq, le, lt, mul, ne, neg, negation, power, sub
from ..kernel.goal import Goal
from ..kernel.normal_form import Poly
from ..kernel.rules import NoProof
from ..sums.extremes import limits_of
from .distributions import identify
from .laws import Distribution
from .ranks import OrderStatistic
from .space import VALUE, Space, index_of

MOST_TERMS = 256


class Threshold(NamedTuple):
    """The event quantity < bound, or quantity <= bound; or an event about each index, kept whole."""

    quantity: Node
    op: str
    bound: Node


# An indicator, as a combination of products of the indicators of thresholds.
Indicator = Counter[frozenset[Threshold]]


def probability(goal: Goal, node: Node) -> Node:
    """The mean of the event's indicator, term by term."""
    space = Space.of(goal, node)
    (event,) = node.args
    terms = _indicator(event, space)
    goal.note("moments", "{} is read off the distribution function.", node)
    return add(*(mul(times, _joint_chance(sorted(part, key=repr), space)) for part, times in terms.items()))


def without_formula(goal: Goal, node: Node) -> Poly | None:
    """An event that is always defined has some probability."""
    (event,) = node.args
    space = Space.of(goal, node)
    return goal.atom(node) if space.goal.holds(either(event, negation(event))) else None


def certain(goal: Goal, claim: Node) -> bool:
    """What holds throughout the support has probability 1."""
    match claim.args:
        case Node("prob", (event,)), value if value == ONE:
            goal.note("moments", "{} holds for every value of its variables.", event)
            return Space.of(goal, claim).goal.plainly(event)
    return False


def _indicator(event: Node, space: Space) -> Indicator:
    match event.op, event.args:
        case "and", parts:
            return reduce(_times, (_indicator(part, space) for part in parts), _all_of())
        case "each", _:
            return _all_of(Threshold(event, "each", TRUE))
        case "not", (part,):
            return _complement(_indicator(part, space))
        case "or" | "ne" | "implies", _:
            return _complement(_indicator(negation(event), space))
        case "eq", (a, b) if not a.shape:
            return _indicator(both(le(a, b), le(b, a)), space)
        case "lt" | "le", (a, b):
            return _comparison(event.op, sub(a, b), space)
    for unfold in space.goal.table.unfoldings.of(event):
        if plainer := unfold(space.goal, event):
            return _indicator(plainer, space)
    raise NoProof("an event that is not made of comparisons")


def _all_of(*thresholds: Threshold) -> Indicator:
    return Counter({frozenset(thresholds): 1})


def _times(left: Indicator, right: Indicator) -> Indicator:
    if len(left) * len(right) > MOST_TERMS:
        raise NoProof("the event has too many parts")
    result: Indicator = Counter()
    for (a, m), (b, n) in product(left.items(), right.items()):
        result[a | b] += m * n
    return result


def _complement(indicator: Indicator) -> Indicator:
    result = _all_of()
    result.subtract(indicator)
    return result


def _comparison(op: str, difference: Node, space: Space) -> Indicator:
    """The indicator of difference < 0, or <= 0."""
    goal, core = space.goal, space.core(difference)
    slope, intercept = space.slope_and_intercept(difference)
    bound = goal.normal(div(neg(intercept), slope))
    if goal.plainly(lt(slope, 0)):
        opposite = "lt" if op == "le" else "le"
        return _complement(_below(Threshold(core, opposite, bound), space))
    goal.require(lt(0, slope))
    return _below(Threshold(core, op, bound), space)


def _below(threshold: Threshold, space: Space) -> Indicator:
    plainer = _inverted(threshold, space)
    return _all_of(threshold) if plainer is None else _indicator(plainer, space)


def _inverted(threshold: Threshold, space: Space) -> Node | None:
    """The same event with the quantity's outer function undone, if its inverse is known."""
    quantity, op, bound = threshold
    goal, below = space.goal, partial(make, op)
    match quantity:
        case Node("call", parts, "max"):
            return both(*(below(part, bound) for part in parts))
        case Node("call", parts, "min"):
            return either(*(below(part, bound) for part in parts))
        case Node("max" | "min") if limits := limits_of(quantity):
            return _about_each_term(threshold, limits, space)
        case Node("ranked") if (extreme := goal.attempt(goal.lower, quantity)) and isinstance(extreme, Node):
            return below(extreme, bound)
        case Node("call", (u,), "floor"):
            return lt(u, add(call("floor", bound), 1) if op == "le" else call("ceil", bound))
        case Node("call", (u,), "ceil"):
            return le(u, call("floor", bound) if op == "le" else sub(call("ceil", bound), 1))
        case Node("call", (u,), "abs"):
            return both(below(u, bound), below(neg(u), bound))
        case Node("pow", (u, exponent)) if exponent == TWO:
            return below(call("abs", u), call("sqrt", bound))
        case Node("pow", (u, exponent)) if not space.is_random(exponent) and goal.plainly(lt(0, u)):
            root = power(bound, div(1, exponent))
            goal.require(lt(0, bound))
            if goal.plainly(lt(exponent, 0)):
                return below(root, u)
            goal.require(lt(0, exponent))
            return below(u, root)
        case Node("div", (top, bottom)) if goal.plainly(lt(0, bottom)):
            return below(top, mul(bound, bottom))
        case Node("call", (u,), "sqrt"):
            goal.require(le(0, bound), le(0, u))
            return below(u, power(bound, 2))
        case Node("call", (u,), "exp"):
            return below(u, call("ln", bound))
        case Node("pow", (base, u)) if base == E:
            return below(u, call("ln", bound))
        case Node("call", (u,), "ln"):
            goal.require(eq(make("prob", le(u, 0)), 0))
            return below(u, call("exp", bound))
    return None


def _about_each_term(threshold: Threshold, limits: tuple[Node, Node], space: Space) -> Node:
    """The greatest term is below a bound if each is, and the least unless none is."""
    extreme, op, bound = threshold
    space.goal.require(le(*limits))
    letter, *_ = extreme.args
    index = space.goal.fresh(letter, extreme, bound)
    term, _ = at(extreme, index)
    is_below = make(op, term, bound)
    if extreme.op == "max":
        return make("each", index, is_below, *limits)
    return make("not", make("each", index, negation(is_below), *limits))


def _joint_chance(thresholds: list[Threshold], space: Space) -> Node:
    """The chance of all the events, whose quantities must be the same or independent."""
    by_quantity: dict[Node, list[Threshold]] = {}
    for threshold in thresholds:
        by_quantity.setdefault(threshold.quantity, []).append(threshold)
    for a, b in combinations(by_quantity, 2):
        if space.letters(a) & space.letters(b):
            if not space.is_draw(a) or not space.is_draw(b):
                raise NoProof("the events are not known to be independent")
            space.goal.require(ne(index_of(a), index_of(b)))
    return mul(*(_chance_below(quantity, own, space) for quantity, own in by_quantity.items()))


def _chance_below(quantity: Node, thresholds: list[Threshold], space: Space) -> Node:
    """The chance that one quantity is below all its thresholds."""
    if quantity.op == "each":
        return _chance_of_each(quantity, space)
    if (statistic := OrderStatistic.of(quantity, space)) and len(thresholds) == 1:
        x = space.fresh(VALUE)
        each = _chance_below(x, thresholds, space.with_variable(x, statistic.law))
        return statistic.chance(each, space.fresh())
    law, scale = identify(quantity, space)
    distribution = Distribution(law)
    bounds = [_last_value(threshold, scale, distribution) for threshold in thresholds]
    return distribution.chance_up_to(space.goal, reduce(partial(call, "min"), bounds))


def _last_value(threshold: Threshold, scale: Node, distribution: Distribution) -> Node:
    """Where a sum or an integral of the density stops."""
    bound = div(threshold.bound, scale)
    if not distribution.is_discrete:
        return bound
    return call("floor", bound) if threshold.op == "le" else sub(call("ceil", bound), 1)


def _chance_of_each(event: Node, space: Space) -> Node:
    """Events about different entries of the families are independent."""
    letter, _, low, high = event.args
    index = space.fresh(letter)
    (body,) = at(event, index)
    if not space.is_fixed_range(low, high) or not space.is_local(body, index):
        raise NoProof("the events are not known to be independent")
    return make("prod", index, make("prob", body), low, high)
