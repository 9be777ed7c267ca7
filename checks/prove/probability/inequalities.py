"""Inequalities for means and probabilities that have no formula: Jensen, Markov, Chebyshev and Chernoff."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, permutations

from ...tree import Node, call
from ..kernel.build import implies, le, mul, power, replace, sub
from ..kernel.goal import Goal
from ..order.comparisons import formula
from ..sums.convexity import curve_of
from ..sums.inequalities.search import Instance, applied, closes, usable
from ..sums.relevant_sums import visible
from .lemmas import JENSEN, NONNEGATIVE_MEAN, STRICT_JENSEN
from .space import VALUE, Space, mean_of

MOST_AVERAGES = 6


def by_inequalities(goal: Goal, claim: Node) -> bool:
    """Give the solver the general inequalities about each mean and probability in the claim."""
    averages = list(dict.fromkeys(visible(claim, "expect", "prob")))
    if not 0 < len(averages) <= MOST_AVERAGES or any(average.shape for average in averages):
        return False
    space = Space.of_any_law(goal, claim)
    found = chain(*(_about(average, claim, space) for average in averages), _ordered(averages, space))
    # A formula for a mean, with Gamma functions say, can only hinder the solver: so it is tried as a letter too.
    letters = {average: space.fresh(VALUE) for average in averages}

    def in_letters(proposition: Node) -> Node:
        for average, letter in letters.items():
            proposition = replace(proposition, average, letter)
        return proposition

    def suffice(known: list[Node]) -> bool:
        general = usable(goal, (("", in_letters(instance)) for instance in known))
        return goal.assuming(*general).plainly(in_letters(claim)) or goal.assuming(*known).plainly(claim)

    formula(goal, claim)  # shows that the averages exist, which their letters would hide
    return closes(goal, "moments", found, suffice)


def _about(average: Node, claim: Node, space: Space) -> Iterator[Instance]:
    (operand,) = average.args
    if average.op == "expect":
        yield from _about_mean(space.core(operand), space)
        return
    yield "the range of a probability", le(0, average)
    yield "the range of a probability", le(average, 1)
    yield from _tail_bounds(average, claim, space)


def _about_mean(body: Node, space: Space) -> Iterator[Instance]:
    yield "the sign of a variance", le(power(mean_of(body), 2), mean_of(power(body, 2)))
    yield from applied(space.goal, NONNEGATIVE_MEAN, {"U": body})
    if curve := curve_of(body, space.is_random):
        values = curve.parameters | {"U": curve.argument, "y": mean_of(body)}
        for lemmas in (JENSEN, STRICT_JENSEN):
            if curve.name in lemmas:
                yield from applied(space.goal, lemmas[curve.name], values)


def _ordered(averages: list[Node], space: Space) -> Iterator[Instance]:
    """A smaller quantity has a smaller mean, and a smaller event a smaller probability."""
    for a, b in permutations(averages, 2):
        is_smaller = le if a.op == "expect" else implies
        if a.op == b.op and space.goal.plainly(is_smaller(*a.args, *b.args)):
            yield "monotonicity", le(a, b)


def _tail_bounds(chance: Node, claim: Node, space: Space) -> Iterator[Instance]:
    """If g >= 0 always and g >= c on an event, then c times its chance is at most the mean of g."""
    (event,) = chance.args
    if event.op not in ("lt", "le") or all(map(space.is_random, event.args)):
        return
    left, right = event.args
    bound, quantity = (left, right) if space.is_random(right) else (right, left)
    # The complement of the event lies within the reversed comparison.
    events = ((chance, event), (sub(1, chance), le(right, left)))
    for name, g in _bounding_functions(quantity, claim, space):
        if not space.goal.plainly(le(0, g(quantity))):
            continue
        for share, happens in events:
            if space.goal.plainly(implies(happens, le(g(bound), g(quantity)))):
                yield name, le(mul(g(bound), share), mean_of(g(quantity)))


def _bounding_functions(quantity: Node, claim: Node, space: Space) -> Iterator[tuple[str, Callable[[Node], Node]]]:
    """Choices of g, each with the name of its inequality. Chernoff's rate is a letter in an exponent of the claim."""
    yield "Markov's inequality", lambda x: x
    yield "Chebyshev's inequality", lambda x: power(x, 2)
    yield "Chebyshev's inequality", lambda x: power(sub(x, mean_of(quantity)), 2)
    exponentials = (node for node in visible(claim, "call") if node.data == "exp")
    for letter in dict.fromkeys(letter for node in exponentials for letter in visible(node, "var")):
        if not letter.shape and not space.is_random(letter):
            yield "Chernoff's bound", partial(_exponential, letter)


def _exponential(rate: Node, x: Node) -> Node:
    return call("exp", mul(rate, x))
