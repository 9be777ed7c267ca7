"""The law of a function of random variables."""

from collections.abc import Iterator
from dataclasses import replace

from ...core.terms import as_node
from ...tree import ONE, ZERO, Node, call, make
from ..kernel.build import both, div, either, eq, le, lt, mul, ne, power
from ..kernel.goal import Goal
from ..kernel.rules import NoProof
from ..kernel.terms import Term
from .expansion import degree_in_normals, expand
from .laws import LAWS, STANDARD_NORMAL, Distribution, Moment
from .lemmas import ANY_LAW_WITH_A_MEAN
from .multinomial import pooled_law
from .quadratic_forms import is_chi_squared
from .ranks import OrderStatistic
from .space import VALUE, Space, letter_like, mean_of, variance_of
from .transformations import density_of

# Proposing a law and proving it by its generating function each call the other: once is enough.
_SEARCH = "a search for a law", 2


def identify(quantity: Node, space: Space) -> tuple[Node, Node]:
    """A law and a positive scale: the quantity is that multiple of a variable with that law."""
    if space.is_draw(quantity):
        space.require_defined(quantity)
        return space.law(quantity), ONE
    goal = space.goal
    if law := pooled_law(quantity, space) or _of_own_distribution_function(quantity, space):
        return law, ONE
    mean = goal.normal(mean_of(quantity))
    variance = goal.normal(variance_of(quantity))
    if _is_normal(quantity, space):
        return make("law", mean, variance, data="normal"), ONE
    with goal.nested(*_SEARCH):
        for law, scale in _fitted_laws(goal, mean, variance):
            if goal.plainly(lt(0, scale)) and goal.holds(make("follows", div(quantity, scale), law)):
                return law, scale
    raise NoProof("the law is not one that has a name here")


def _of_own_distribution_function(quantity: Node, space: Space) -> Node | None:
    """A continuous variable, put into its own distribution function, is uniform."""
    match quantity:
        case Node("cumulative", (law, inner)):
            pass
        case Node("call", (inner,), "Phi"):
            law = STANDARD_NORMAL.node
        case _:
            return None
    if not Distribution(law).has_density(space.goal) or not space.goal.holds(make("follows", inner, law)):
        return None
    space.goal.note("moments", "A continuous variable in its own distribution function is uniform: so is {}.", quantity)
    return make("law", ZERO, ONE, data="uniform")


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
    if law == ANY_LAW_WITH_A_MEAN:
        Space.of_any_law(goal, claim).require_defined(mean_of(quantity))
        return True
    space = Space.of(goal, claim)
    if any(map(space.is_random, law.args)) or not space.goal.holds(Distribution(law).conditions):
        return False
    if law.data == "moments":
        return _has_mean_and_variance(quantity, law, space)
    if law.data == "normal" and _is_normal(quantity, space):
        goal.note("moments", "A linear function of normal variables is normal.")
        return _has_mean_and_variance(quantity, law, space)
    if quantity.shape or law.data == "multinomial":
        return False
    if goal.attempt(_is_declared_so, quantity, law, space):
        return True
    if _is_polynomial(quantity, space) and goal.attempt(_mean_differs, quantity, law, space) is True:
        return False
    by_moments = (_by_values, is_chi_squared, _by_generating_function)
    by_density = (_by_density, _by_distribution_function)
    first, second = (by_moments, by_density) if _is_polynomial(quantity, space) else (by_density, by_moments)
    return any(goal.attempt(way, quantity, law, space) for way in (*first, *second, _by_powers))


def _is_polynomial(quantity: Node, space: Space) -> bool:
    terms = space.goal.attempt(expand, quantity, space)
    return terms is not None and all(space.is_draw(factor) for term in terms for factor in term.factors)


def _is_declared_so(quantity: Node, law: Node, space: Space) -> bool:
    """Whether its law is known without any work, and has the stated name and parameters."""
    if space.is_draw(quantity):
        space.require_defined(quantity)
        known: Node | None = space.law(quantity)
    else:
        known = pooled_law(quantity, space) or _of_own_distribution_function(quantity, space)
    return known is not None and known.data == law.data and space.goal.holds(both(*map(eq, known.args, law.args)))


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
    goal = space.goal.assuming(lt(t, 0), *([lt(-1, mul(t, law.args[1]))] if law.data == "laplace" else []))
    expected = Distribution(law).moment(goal, Moment(linear=t))
    goal.note("moments", "{} has the moment generating function of its stated law.", quantity)
    with goal.nested(*_SEARCH):
        return goal.plainly(eq(mean_of(call("exp", mul(t, quantity))), expected))


def _by_powers(quantity: Node, law: Node, space: Space) -> bool:
    """The means of the powers of a positive quantity are the generating function of its logarithm."""
    distribution, t = Distribution(law), space.fresh(VALUE)
    if distribution.is_discrete or distribution.low != ZERO or not space.goal.plainly(lt(0, quantity)):
        return False
    goal = space.goal.assuming(lt(0, t))
    expected = distribution.moment(goal, Moment(degree=t))
    goal.note("moments", "Each power of {} has the mean that its stated law gives it.", quantity)
    with goal.nested(*_SEARCH):
        return goal.plainly(eq(mean_of(power(quantity, t)), expected))


def _by_density(quantity: Node, law: Node, space: Space) -> bool:
    """With the stated density on the stated support, it has no probability left to be anywhere else."""
    distribution, y = Distribution(law), space.fresh(VALUE)
    if not distribution.has_density(space.goal):
        return False
    inner = replace(space, goal=space.goal.assuming(distribution.interior(y)))
    with inner.goal.nested("a search for a density", 1):
        found = density_of(quantity, y, inner, identify)
    inner.goal.note("moments", "{} has the density of its stated law.", quantity)
    return inner.goal.assuming(ne(y, 0)).holds(eq(found, distribution.density(y)))


def _is_count_from(quantity: Node, low: Node, space: Space) -> bool:
    """Whether it is the least or the greatest of some counts, none of which is below a number."""
    if not (statistic := OrderStatistic.of(quantity, space)):
        return False
    own = Distribution(statistic.law)
    return own.is_discrete and space.goal.plainly(le(low, own.low))


def _by_distribution_function(quantity: Node, law: Node, space: Space) -> bool:
    """Or, for a law of counts, by the probability of each."""
    distribution = Distribution(law)
    x = space.fresh(letter_like(distribution))
    goal = space.goal.assuming(distribution.interior(x))
    formula = distribution.distribution_function(goal, x)
    if formula and (not distribution.is_discrete or _is_count_from(quantity, distribution.low, space)):
        event, expected = le(quantity, x), formula
    elif distribution.is_discrete:
        event, expected = eq(quantity, x), distribution.density(x)
    else:
        return False
    goal.note("moments", "{} has the distribution function of its stated law.", quantity)
    with goal.nested(*_SEARCH):
        return goal.holds(eq(make("prob", event), expected))
