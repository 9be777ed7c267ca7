"""The normal form of a mean, conditional or not, when the letters in it may depend on each other.

The body is multiplied out, and what is given is taken out of each term. The product that remains goes through `STEPS`,
and is an atom if none of them applies.
"""

from collections.abc import Callable, Iterator

from ...core.conditioning import indicator
from ...tree import ZERO, Node, make
from ..kernel.build import (
    add,
    at,
    both,
    is_infinite,
    le,
    power,
)
from ..kernel.goal import Goal
from ..kernel.normal_form import Poly
from ..kernel.rules import NoProof
from ..probability.space import is_plain
from . import by_givens, named, on_events, regression, towers
from .integrability import has_all_moments
from .joint import Joint, sources
from .products import Product, has_moments


def of_mean(goal: Goal, node: Node) -> Node | Poly | None:
    """The rule for `expect`, `prob` and `conditional`. It leaves alone what the rules for independent laws can do."""
    body, *given = node.args
    if is_plain(goal, node) and not _has_joint_events(goal, node):
        return None
    joint = Joint.of(goal, given)
    body = indicator(body) if node.op == "prob" else body
    if body.shape:
        return _of_matrix(joint, body)
    if joint.knows(body):
        joint.goal.poly(body)
        return goal.poly(body)
    terms = joint.goal.poly(body).split(lambda atom: not joint.knows(atom.node))
    goal.note("probability", "A mean is linear, and what is given is taken out of it.")
    means = (factor * _of_product(Product(joint, monomial)) for monomial, factor in terms.items())
    return Poly.sum(means)


def _has_joint_events(goal: Goal, node: Node) -> bool:
    """Whether it is the mean of a term with an indicator, or the chance of a value together with another event."""
    (body,) = node.args
    if node.op == "prob":
        return body.op == "and" and any(part.op == "eq" for part in body.walk())
    parts = Joint(goal).random_parts(body)
    return not body.shape and any(part.op == "cases" and part.args[2:3] == (ZERO,) for part in parts)


def _of_product(product: Product) -> Poly:
    if not product.monomial:
        return Poly.number(1)
    return product.goal.remember(("mean", product.joint.given, product.monomial), lambda: _by_steps(product))


def _by_steps(product: Product) -> Poly:
    goal = product.goal

    def result(step: Callable[[Product], Node | None]) -> Poly | None:
        value = step(product)
        return None if value is None else goal.poly(value)

    for step in STEPS:
        if (found := goal.attempt(result, step)) is not None:
            return found
    if not has_moments(product) and not _is_said_to_exist(product):
        raise NoProof("the mean is not known to exist")
    if not product.joint.given and len(product.events) == len(product.factors):
        return goal.atom(make("prob", both(*product.events)))
    return goal.atom(product.joint.mean(product.node))


def _is_said_to_exist(product: Product) -> bool:
    goal = product.goal
    said = (p.args[0] for p in goal.hypotheses if p.op == "eq" and p.args[0] == p.args[1])
    return any(goal.attempt(goal.normal, *mean.args) == product.node for mean in said if mean.op == "expect")


def _term_by_term(product: Product) -> Node | None:
    """A sum over a fixed range goes outside."""
    goal = product.goal
    for factor in product.factors:
        if factor.op == "sum" and not any(goal.is_random(end) or is_infinite(end) for end in factor.args[2:]):
            letter, _, low, high = factor.args
            index = goal.fresh(letter, product.node, *product.joint.given)
            return make("sum", index, product.mean_with(*at(factor, index), factor), low, high)
    return None


# Each gives a term equal to the product's mean, which exists if that term is defined. The first such term is taken.
STEPS: tuple[Callable[[Product], Node | None], ...] = (
    _term_by_term,
    on_events.of_partition,
    on_events.of_tied_events,
    on_events.at_known_value,
    on_events.over_range_of_count,
    by_givens.by_equation,
    by_givens.by_stated_moment,
    towers.by_tower,
    by_givens.by_independence,
    towers.over_last_letter,
    towers.with_fewer_conditions,
    towers.by_regression,
    towers.by_symmetry,
    by_givens.by_coincidence,
    towers.by_bayes_rule,
)


def _of_matrix(joint: Joint, body: Node) -> Node | None:
    """A random vector or matrix is averaged as a whole, one letter at a time."""
    if joint.knows(body):
        return body
    if body.op == "matrix":
        return body.map(joint.mean)
    if not has_all_moments(joint, body):
        return None
    if body.op == "conditional" and Joint.of(joint.goal, sources(body)).knows_all(joint.given):
        return joint.mean(body.args[0])
    for law in named.last_letters(joint, [body]):
        return joint.mean(named.averaged(joint, law, body))
    return regression.by_regression(joint, [body])


def about_mean(goal: Goal, node: Node) -> Iterator[Node]:
    """What the solver is told of a mean that is an atom: its sign, and that of a variance."""
    if is_plain(goal, node) or node.shape:
        return
    joint = Joint.of(goal, sources(node))
    body, *_ = node.args
    if joint.goal.plainly(le(0, body)):
        yield le(0, node)
    if body.op == "pow" and body.args[1] == add(2):
        yield le(power(joint.mean(body.args[0]), 2), node)
