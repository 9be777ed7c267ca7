"""Inequalities for means and probabilities that have no formula: Jensen, Markov, Chebyshev and Chernoff."""

from collections.abc import Callable, Iterator
from functools import partial, reduce
from itertools import chain, permutations

from ...tree import Node, call, make
from ..kernel.build import implies, le, lt, mul, power, replace, sub
from ..kernel.goal import Goal
from ..order.comparisons import formula
from ..sums.convexity import curve_of
from ..sums.relevant_sums import visible
from ..sums.search import Instance, closes, usable
from .randomness import VALUE, World

MOST_AVERAGES = 6


def by_inequalities(goal: Goal, claim: Node) -> bool:
    averages = list(dict.fromkeys(visible(claim, "expect", "prob")))
    if not 0 < len(averages) <= MOST_AVERAGES or any(average.shape for average in averages):
        return False
    world = World.of(goal, claim)
    found = chain(*(_about(average, claim, world) for average in averages), _ordered(averages, world))
    # A formula for a mean, with Gamma functions say, can only hinder the solver: so it is tried as a letter too.
    letters = [(average, world.fresh(VALUE)) for average in averages]

    def suffice(known: list[Node]) -> bool:
        *general, wanted = (reduce(lambda node, pair: replace(node, *pair), letters, p) for p in (*known, claim))
        defined = usable(goal, (("", p) for p in general))
        return goal.assuming(*defined).plainly(wanted) or goal.assuming(*known).plainly(claim)

    formula(goal, claim)
    return closes(goal, "moments", found, suffice)


def _mean(body: Node) -> Node:
    return make("expect", body)


def _about(average: Node, claim: Node, world: World) -> Iterator[Instance]:
    if average.op == "prob":
        yield from (("the range of a probability", lemma) for lemma in (le(0, average), le(average, 1)))
        yield from _tails(average, claim, world)
        return
    body = world.core(average.args[0])
    yield "the sign of a variance", le(power(_mean(body), 2), _mean(power(body, 2)))
    if world.goal.plainly(le(0, body)):
        yield "the mean of what is never negative", le(0, _mean(body))
    curve = curve_of(body, world.is_random)
    if curve and (not curve.needs_sign or world.goal.plainly(le(0, curve.argument))):
        u = curve.argument
        sides = (curve.at(_mean(u)), _mean(body))[:: 1 if curve.is_convex else -1]
        yield "Jensen's inequality", le(*sides)
        if curve.is_strict and world.goal.plainly(lt(0, make("cov", u, u))):
            yield "Jensen's inequality, strict as the variance is not zero", lt(*sides)


def _ordered(averages: list[Node], world: World) -> Iterator[Instance]:
    for a, b in permutations(averages, 2):
        if a.op == b.op and world.goal.plainly((le if a.op == "expect" else implies)(a.args[0], b.args[0])):
            yield "monotonicity", le(a, b)


def _tails(chance: Node, claim: Node, world: World) -> Iterator[Instance]:
    """If g >= 0 always and g >= c on an event, then c times its chance is at most the mean of g."""
    (event,) = chance.args
    if event.op not in ("lt", "le") or all(map(world.is_random, event.args)):
        return
    is_upper = world.is_random(event.args[1])
    bound, u = event.args[:: 1 if is_upper else -1]
    centre = _mean(u)
    shapes: list[tuple[str, Callable[[Node], Node]]] = [
        ("Markov's inequality", lambda x: x),
        ("Chebyshev's inequality", lambda x: power(x, 2)),
        ("Chebyshev's inequality", lambda x: power(sub(x, centre), 2)),
    ]
    exponents = (part for node in visible(claim, "call") if node.data == "exp" for part in visible(node, "var"))
    rates = [t for t in dict.fromkeys(exponents) if not t.shape and not world.is_random(t)]
    shapes += [("Chernoff's bound", partial(_exponential, t)) for t in rates]
    for name, g in shapes:
        for share, happens in ((chance, event), (sub(1, chance), le(*event.args[::-1]))):
            if world.goal.plainly(le(0, g(u))) and world.goal.plainly(implies(happens, le(g(bound), g(u)))):
                yield name, le(mul(g(bound), share), _mean(g(u)))


def _exponential(rate: Node, x: Node) -> Node:
    return call("exp", mul(rate, x))
