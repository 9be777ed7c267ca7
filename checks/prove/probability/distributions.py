"""The law of a function of random variables."""

from ...tree import ONE, Node, call, make
from ..kernel.build import both, div, either, eq, lt, mul, sub
from ..kernel.goal import Goal
from ..kernel.rules import NoProof
from .laws import Tilt, interior, kind_of
from .quadratic_forms import is_chi_squared
from .randomness import VALUE, World
from .terms import degree_in_normals, expand

# Proposing a law and proving it by its transform each call the other: once is enough.
_SEARCH = "a search for a law", 2


def identify(quantity: Node, world: World) -> tuple[Node, Node]:
    """A law and a positive scale: the quantity is that multiple of a variable with that law.

    The mean and variance propose a law, which then has to be proved.
    """
    if world.is_site(quantity):
        world.require_defined(quantity)
        return world.law(quantity), ONE
    goal = world.goal
    mean, variance = goal.normal(make("expect", quantity)), goal.normal(make("cov", quantity, quantity))
    if _is_gaussian(quantity, world):
        return make("law", mean, variance, data="normal"), ONE
    with goal.nested(*_SEARCH):
        return _matching(goal, quantity, mean, variance)


def _matching(goal: Goal, quantity: Node, mean: Node, variance: Node) -> tuple[Node, Node]:
    chance = sub(1, div(variance, mean))
    for name, parameters, scale in (
        ("poisson", [mean], ONE),
        ("binomial", [div(mean, chance), chance], ONE),
        ("chi2", [div(mul(2, mean, mean), variance)], div(variance, mul(2, mean))),
    ):
        values = [goal.attempt(goal.normal, value) for value in (scale, *parameters)]
        if all(values) and (name != "poisson" or goal.plainly(eq(mean, variance))):
            scale, *parameters = filter(None, values)
            law = make("law", *parameters, data=name)
            if goal.plainly(lt(0, scale)) and goal.holds(make("follows", div(quantity, scale), law)):
                return law, scale
    raise NoProof("the law is not one that has a name here")


def _is_gaussian(quantity: Node, world: World) -> bool:
    """Affine in normal variables as written, or once the others have cancelled."""

    def is_affine(node: Node | None) -> bool:
        terms = world.goal.attempt(expand, node, world) if node else None
        return terms is not None and all(degree_in_normals(term, world) in (0, 1) for term in terms)

    return is_affine(quantity) or (not quantity.shape and is_affine(world.goal.attempt(world.goal.normal, quantity)))


def follows(goal: Goal, claim: Node) -> bool:
    quantity, law = claim.args
    world = World.of(goal, claim)
    if any(map(world.is_random, law.args)) or not world.goal.holds(kind_of(law).valid(*law.args)):
        return False
    if law.data in ("normal", "moments"):
        if law.data == "normal" and not _is_gaussian(quantity, world):
            return False
        goal.note("moments", "A linear function of normal variables is normal; its mean and variance are computed.")
        moments = make("expect", quantity), make("cov", quantity, quantity)
        return world.goal.holds(both(*map(eq, moments, law.args)))
    if quantity.shape or goal.attempt(_mean_differs, quantity, law, world) is True:
        return False
    tests = (_by_values, is_chi_squared, _by_transform, _by_distribution_function)
    return any(goal.attempt(test, quantity, law, world) for test in tests)


def _mean_differs(quantity: Node, law: Node, world: World) -> bool:
    """A quick way out, before the dearer tests."""
    expected = kind_of(law).moment(world.goal, Tilt(ONE), *law.args)
    return not world.goal.holds(eq(world.goal.normal(make("expect", quantity)), expected))


def _by_values(quantity: Node, law: Node, world: World) -> bool:
    claims = either(eq(quantity, 0), eq(quantity, 1)), eq(make("expect", quantity), law.args[0])
    return law.data == "bernoulli" and all(map(world.goal.holds, claims))


def _by_transform(quantity: Node, law: Node, world: World) -> bool:
    """A moment generating function on an interval determines the law."""
    t = world.fresh(VALUE)
    goal = world.goal.assuming(lt(t, 0))
    expected = kind_of(law).moment(goal, Tilt(slope=t), *law.args)
    goal.note("moments", "{} has the moment generating function of its stated law.", quantity)
    with goal.nested(*_SEARCH):
        return goal.plainly(eq(make("expect", call("exp", mul(t, quantity))), expected))


def _by_distribution_function(quantity: Node, law: Node, world: World) -> bool:
    x, below = world.fresh(VALUE), kind_of(law).below
    goal = world.goal.assuming(interior(x, law))
    expected = below and below(goal, x, *law.args)
    goal.note("moments", "{} has the distribution function of its stated law.", quantity)
    return expected is not None and goal.holds(eq(make("prob", make("le", quantity, x)), expected))
