"""The law of a function of random variables."""

from collections.abc import Iterator

from ...core.terms import as_node
from ...tree import ONE, Node, call, make
from ..kernel.build import both, div, either, eq, le, lt, mul
from ..kernel.goal import Goal
from ..kernel.rules import NoProof
from ..kernel.terms import Term
from .expansion import degree_in_normals, expand
from .laws import LAWS, Distribution, Moment
from .lemmas import ANY_LAW_WITH_A_MEAN
from .quadratic_forms import is_chi_squared
from .space import VALUE, Space, mean_of, variance_of

# Proposing a law and proving it by its generating function each call the other: once is enough.
_SEARCH = "a search for a law", 2


def identify(quantity: Node, space: Space) -> tuple[Node, Node]:
    """A law and a positive scale: the quantity is that multiple of a variable with that law."""
    if space.is_draw(quantity):
        space.require_defined(quantity)
        return space.law(quantity), ONE
    goal = space.goal
    mean = goal.normal(mean_of(quantity))
    variance = goal.normal(variance_of(quantity))
    if _is_normal(quantity, space):
        return make("law", mean, variance, data="normal"), ONE
    with goal.nested(*_SEARCH):
        for law, scale in _fitted_laws(goal, mean, variance):
            if goal.plainly(lt(0, scale)) and goal.holds(make("follows", div(quantity, scale), law)):
                return law, scale
    raise NoProof("the law is not one that has a name here")


def _fitted_laws(goal: Goal, mean: Node, variance: Node) -> Iterator[tuple[Node, Node]]:
    """Guesses at a law and a scale that have this mean and variance."""
    for name, row in LAWS.items():
        guess = row.fit(Term(mean), Term(variance)) if row.fit else None
        if guess is None:
            continue
        values = [goal.attempt(goal.normal, as_node(value)) for value in guess]
        if all(values):
            scale, *parameters = filter(None, values)
            yield make("law", *parameters, data=name), scale


def _is_normal(quantity: Node, space: Space) -> bool:
    """Whether it is affine in normal variables: as written, or once the others have cancelled."""
    if _is_affine_in_normals(quantity, space):
        return True
    if quantity.shape:
        return False
    simplified = space.goal.attempt(space.goal.normal, quantity)
    return simplified is not None and _is_affine_in_normals(simplified, space)


def _is_affine_in_normals(quantity: Node, space: Space) -> bool:
    terms = space.goal.attempt(expand, quantity, space)
    return terms is not None and all(degree_in_normals(term, space) in (0, 1) for term in terms)


def follows(goal: Goal, claim: Node) -> bool:
    """Prove that a quantity has a stated law."""
    quantity, law = claim.args
    space = Space.of(goal, claim)
    if law == ANY_LAW_WITH_A_MEAN:
        space.require_defined(mean_of(quantity))
        return True
    if any(map(space.is_random, law.args)) or not space.goal.holds(Distribution(law).conditions):
        return False
    if law.data == "moments":
        return _has_mean_and_variance(quantity, law, space)
    if law.data == "normal":
        goal.note("moments", "A linear function of normal variables is normal.")
        return _is_normal(quantity, space) and _has_mean_and_variance(quantity, law, space)
    if quantity.shape or goal.attempt(_mean_differs, quantity, law, space) is True:
        return False
    ways = (_by_values, is_chi_squared, _by_generating_function, _by_distribution_function)
    return any(goal.attempt(way, quantity, law, space) for way in ways)


def _has_mean_and_variance(quantity: Node, law: Node, space: Space) -> bool:
    mean, variance = law.args
    space.goal.note("moments", "The mean and the variance of {} are computed.", quantity)
    return space.goal.holds(both(eq(mean_of(quantity), mean), eq(variance_of(quantity), variance)))


def _mean_differs(quantity: Node, law: Node, space: Space) -> bool:
    """A quick way out, before the dearer tests."""
    goal = space.goal
    expected = Distribution(law).moment(goal, Moment(degree=ONE))
    return not goal.holds(eq(goal.normal(mean_of(quantity)), expected))


def _by_values(quantity: Node, law: Node, space: Space) -> bool:
    """The law of a quantity that is 0 or 1 is determined by its mean."""
    goal, distribution = space.goal, Distribution(law)
    if not distribution.is_indicator:
        return False
    is_zero_or_one = either(eq(quantity, 0), eq(quantity, 1))
    has_the_mean = eq(mean_of(quantity), distribution.density(ONE))
    return all(map(goal.holds, (is_zero_or_one, has_the_mean)))


def _by_generating_function(quantity: Node, law: Node, space: Space) -> bool:
    """A moment generating function on an interval determines the law."""
    t = space.fresh(VALUE)
    goal = space.goal.assuming(lt(t, 0))
    expected = Distribution(law).moment(goal, Moment(linear=t))
    goal.note("moments", "{} has the moment generating function of its stated law.", quantity)
    with goal.nested(*_SEARCH):
        return goal.plainly(eq(mean_of(call("exp", mul(t, quantity))), expected))


def _by_distribution_function(quantity: Node, law: Node, space: Space) -> bool:
    distribution = Distribution(law)
    x = space.fresh(VALUE)
    goal = space.goal.assuming(distribution.interior(x))
    expected = distribution.distribution_function(goal, x)
    goal.note("moments", "{} has the distribution function of its stated law.", quantity)
    return expected is not None and goal.holds(eq(make("prob", le(quantity, x)), expected))
