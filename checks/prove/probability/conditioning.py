"""Means that no linear rule reaches: one variable at a time, or through the chance of exceeding each level."""

from ...tree import Node, make
from ..kernel.build import MINUS_INFINITY, add, le, lt, mul, ne, power
from ..kernel.goal import Goal
from ..kernel.normal_form import Poly
from .laws import Distribution
from .one_variable import average_of_function, grows_polynomially
from .space import VALUE, Space, index_of, letter_like, letter_of

MOST_VARIABLES = 3


def by_conditioning(goal: Goal, node: Node) -> Poly | None:
    """Fix one variable, average over the others, then over it."""
    space = Space.of(goal, node)
    (body,) = node.args
    draws = list(dict.fromkeys(space.occurrences(body)))
    if node.shape or not 1 < len(draws) <= MOST_VARIABLES:
        return None
    if not all(space.is_draw(draw) and draw.free <= body.free for draw in draws):
        return None
    distributions = {draw: Distribution(space.law(draw)) for draw in draws}
    if not all(distribution.row.density for distribution in distributions.values()):
        return None

    first, *others = sorted(draws, key=lambda draw: not distributions[draw].is_indicator)
    space.require_defined(first)
    same_family = [draw for draw in others if letter_of(draw) == letter_of(first)]
    space.goal.require(*(ne(index_of(first), index_of(draw)) for draw in same_family))
    if node.op == "expect" and not _fubini_applies(body, list(distributions.values()), space):
        return None

    x = space.fresh(letter_like(distributions[first]))
    rest = space.swap(body, first, x)
    if first in space.occurrences(rest):
        return None
    goal.note("moments", "{} is found for each value of {}, and then averaged.", node, first)
    return average_of_function(space.goal, x, space.law(first), make(node.op, rest))


def _fubini_applies(body: Node, distributions: list[Distribution], space: Space) -> bool:
    """Whether the body has a mean as soon as the repeated one exists."""
    have_all_moments = all(distribution.row.has_all_moments for distribution in distributions)
    if have_all_moments and grows_polynomially(body, space.is_random):
        return True
    return space.goal.plainly(le(0, body))


def by_tail(goal: Goal, node: Node) -> Node | None:
    """If M >= a is a family's extreme entry, then M^k has the mean a^k + the integral of k x^(k - 1) Pr(M > x)."""
    space = Space.of(goal, node)
    (body,) = node.args
    factors = body.args if body.op == "mul" else (body,)
    extreme = factors[0]
    if extreme.op not in ("max", "min") or len(set(factors)) > 1:
        return None
    index, draw, _ = extreme.args
    if not space.is_draw(draw):
        return None
    distribution = Distribution(space.law(draw))
    if distribution.is_discrete or distribution.low == MINUS_INFINITY:
        return None
    if index.symbol in distribution.low.free | distribution.high.free:
        return None
    x, k = space.fresh(VALUE), len(factors)
    integrand = mul(k, power(x, k - 1), make("prob", lt(x, extreme)))
    tail = make("integral", x, integrand, distribution.low, distribution.high)
    return add(power(distribution.low, k), tail)
