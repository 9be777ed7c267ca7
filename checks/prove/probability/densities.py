"""The rules for the density and the distribution function of a named law, and for the divergence of two."""

from collections.abc import Iterator

from ...core.sorts import Sort
from ...tree import ONE, TRUE, ZERO, Node, Symbol, call, make, var
from ..kernel.build import HALF, add, eq, is_infinite, le, mul, sub
from ..kernel.goal import Goal
from ..kernel.normal_form import Poly
from ..kernel.rules import NoProof
from . import multinomial
from .expectation import expectation
from .laws import Distribution
from .one_variable import average_of_function
from .space import Space, letter_like


def _valid(goal: Goal, law: Node) -> Distribution:
    """The law, once its parameters are shown to be defined and to meet its conditions."""
    distribution = Distribution(law)
    for parameter in law.args:
        goal.poly(parameter)
    goal.require(distribution.conditions)
    return distribution


def of_density(goal: Goal, node: Node) -> Node | Poly:
    """The formula within the support, and 0 outside. At an end where the formula fails, the value is left open."""
    law, point = node.args
    if law.data == "multinomial":
        return multinomial.mass(goal, law, point)
    distribution, x = _valid(goal, law), goal.normal(point)
    formula, inside = distribution.density(x), distribution.interior(x)
    goal.note("moments", "The density of {} is written out.", law)
    if goal.plainly(inside):
        return formula
    closed = distribution.support(x)
    if distribution.is_discrete or goal.attempt(goal.assuming(closed).poly, formula) is not None:
        return make("cases", formula, closed, ZERO, TRUE)
    ends = [goal.normal(end) for end in (distribution.low, distribution.high) if not is_infinite(end)]
    if x in ends:
        return goal.atom(make("density", law.map(goal.normal), x))
    at_ends = (part for end in ends for part in (make("density", law, end), eq(x, end)))
    return make("cases", formula, inside, *at_ends, ZERO, TRUE)


def is_not_negative(goal: Goal, node: Node) -> Iterator[Node]:
    yield le(0, node)


def of_cumulative(goal: Goal, node: Node) -> Node:
    law, point = node.args
    distribution, x = _valid(goal, law), goal.normal(point)
    if distribution.is_discrete:
        return distribution.chance_up_to(goal, call("floor", x))
    if goal.plainly(distribution.interior(x)):
        return distribution.chance_up_to(goal, x)
    below = () if is_infinite(distribution.low) else (ZERO, le(x, distribution.low))
    above = () if is_infinite(distribution.high) else (ONE, le(distribution.high, x))
    inside = distribution.chance_up_to(goal.assuming(distribution.interior(x)), x)
    return make("cases", *below, *above, inside, TRUE)


def of_divergence(goal: Goal, node: Node) -> Node | Poly:
    """The mean, under the first law, of the difference of the logarithms of the densities."""
    p, q = node.args
    goal.note("moments", "{} is the mean, under the first law, of the logarithm of the ratio of the densities.", node)
    if p.args[0].shape:
        return _between_normal_vectors(goal, node)
    own, other = _valid(goal, p), _valid(goal, q)
    if own.is_discrete != other.is_discrete:
        raise NoProof("one law has a density, and the other has none")
    x = goal.fresh(letter_like(own), node)
    logarithms = (call("ln", make("density", law, x)) for law in (p, q))
    return average_of_function(goal, x, p, sub(*logarithms))


def _between_normal_vectors(goal: Goal, node: Node) -> Node:
    p, q = node.args
    if not p.data == q.data == "normal" or goal.is_random(node):
        raise NoProof("not two fixed normal laws")
    space = Space.of(goal, node)
    x = space.fresh(var(Symbol("x", sort=Sort.RANDOM), p.args[0].shape))

    def log_density(mean: Node, covariance: Node) -> Node:
        """Less the constant that both have."""
        goal.require(make("pd", covariance))
        gap = sub(x, mean)
        form = make("matmul", make("matmul", make("transpose", gap), make("inverse", covariance)), gap)
        return mul(-HALF, add(form, call("ln", make("det", covariance))))

    return expectation(sub(log_density(*p.args), log_density(*q.args)), space.with_variable(x, p))
