"""Means that no linear rule reaches: one variable at a time, or through the chance of exceeding each level."""

from ...tree import Node, make
from ..kernel.build import add, le, lt, mul, ne, power
from ..kernel.goal import Goal
from ..kernel.normal_form import Poly
from .laws import kind_of
from .one_variable import average_of_function, is_tame
from .randomness import INDEX, VALUE, World, letter

MOST_VARIABLES = 3


def by_conditioning(goal: Goal, node: Node) -> Poly | None:
    """Fix one variable, average over the others, then over it. Fubini's theorem asks for absolute convergence."""
    world, (body,) = World.of(goal, node), node.args
    sites = list(dict.fromkeys(world.occurrences(body)))
    if node.shape or not 1 < len(sites) <= MOST_VARIABLES or not all(map(world.is_site, sites)):
        return None
    if not all(site.free <= body.free and kind_of(world.law(site)).density for site in sites):
        return None
    first, *others = sorted(sites, key=lambda site: world.law(site).data != "bernoulli")
    world.goal.poly(first)
    world.goal.require(*(ne(first.args[1], site.args[1]) for site in others if letter(site) == letter(first)))
    if node.op == "expect" and not (is_tame(body, world.is_random) or world.goal.plainly(le(0, body))):
        return None
    law = world.law(first)
    x = world.fresh(INDEX if kind_of(law).is_discrete else VALUE)
    rest = make(node.op, world.swap(body, first, x))
    if first in world.occurrences(rest.args[0]):
        return None
    goal.note("moments", "{} is found for each value of {}, and then averaged.", node, first)
    return average_of_function(world.goal, x, law, rest)


def by_tail(goal: Goal, node: Node) -> Node | None:
    """For the greatest or least entry M >= 0 of a family, the mean of M^k is the integral of k x^(k - 1) Pr(M > x)."""
    world, (body,) = World.of(goal, node), node.args
    factors = body.args if body.op == "mul" else (body,)
    extreme = factors[0]
    if extreme.op not in ("max", "min") or len(set(factors)) > 1 or not world.is_site(site := extreme.args[1]):
        return None
    law = world.law(site)
    low, high = kind_of(law).ends(*law.args)
    if kind_of(law).is_discrete or extreme.args[0].symbol in law.free or not world.goal.plainly(le(0, low)):
        return None
    x, k = world.fresh(VALUE), len(factors)
    tail = make("integral", x, mul(k, power(x, k - 1), make("prob", lt(x, extreme))), low, high)
    return add(power(low, k), tail)
