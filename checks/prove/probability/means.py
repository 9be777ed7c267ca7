"""The rules for `expect` and `cov`, and what is known of a random letter outside them."""

from fractions import Fraction

from ...tree import Node, call, make
from ..kernel.build import add, le, lt, mul, neg, power, sub
from ..kernel.goal import Goal
from ..kernel.normal_form import Poly
from .distributions import identify
from .expectation import expectation
from .laws import Distribution
from .one_variable import average
from .space import VALUE, Space, mean_of

# How many of a body's inner quantities are examined for a known law.
MOST_QUANTITIES = 2


def by_linearity(goal: Goal, node: Node) -> Node | Poly:
    """Where nothing splits, this comes back to the same node, which fails as circular: the next rules take over."""
    (body,) = node.args
    value = expectation(body, Space.of(goal, node))
    goal.note("moments", "The expectation is taken term by term, from the moments of each law.")
    return value if value.shape else goal.poly(value)


def by_law(goal: Goal, node: Node) -> Node | None:
    """The body is a function of one quantity, whose law can be found."""
    (body,) = node.args
    if body.shape:
        return None
    space = Space.of(goal, node)
    for quantity in space.inner_quantities(body)[:MOST_QUANTITIES]:
        if quantity != body and (found := goal.attempt(_identify_up_to_sign, quantity, space)):
            law, scale = found
            x = space.fresh(VALUE)
            function = space.swap(body, quantity, mul(scale, x))
            return average(x, law, function, space.with_variable(x, law))
    return None


def _identify_up_to_sign(quantity: Node, space: Space) -> tuple[Node, Node]:
    """A law and a scale, which is negative for a quantity such as a sum of logarithms of proportions."""
    if found := space.goal.attempt(identify, quantity, space):
        return found
    space.goal.require_plainly(lt(mean_of(quantity), 0))
    law, scale = identify(neg(quantity), space)
    return law, neg(scale)


def by_normal_form(goal: Goal, node: Node) -> Poly | None:
    """A derivative, or the logarithm of a product, may become something that splits."""
    (body,) = node.args
    if body.shape:
        return None
    simplified = Space.of(goal, node).goal.poly(body)
    return goal.poly(mean_of(simplified.node))


def by_domination(goal: Goal, node: Node) -> Poly | None:
    """A mean without a formula exists if the body is bounded by something that has a mean."""
    space = Space.of(goal, node)
    (body,) = node.args
    if body.shape or not space.is_random(body) or body.op not in ("call", "pow", "div", "cases", "norm"):
        return None
    return goal.atom(node) if _is_dominated(goal, body, space) else None


def _is_dominated(goal: Goal, body: Node, space: Space) -> bool:
    arguments = () if body.op == "cases" else body.args
    random = [argument for argument in arguments if space.is_random(argument) and not argument.shape]
    bounds = [add(1, power(argument, degree)) for degree in (1, 2) for argument in random]
    for bound in bounds:
        if space.goal.plainly(le(call("abs", body), bound)) and _has_mean(goal, bound):
            return True
    match body:
        case Node("call", (u,), "ln"):  # |ln u| is at most 4 (u^(1/4) + u^(-1/4))
            return all(_has_mean(goal, power(u, Fraction(sign, 4))) for sign in (1, -1))
        case Node("norm") | Node("call", _, "sqrt" | "abs"):
            return _has_mean(goal, power(body, 2))
    return False


def _has_mean(goal: Goal, body: Node) -> bool:
    return goal.attempt(goal.poly, mean_of(body)) is not None


def covariance(goal: Goal, node: Node) -> Node:
    """The mean of the product, less the product of the means."""
    a, b = node.args
    product = power(a, 2) if a == b and not a.shape else _outer_product(a, b)
    return sub(mean_of(product), _outer_product(mean_of(a), mean_of(b)))


def _outer_product(u: Node, v: Node) -> Node:
    if not v.shape:
        return make("mul", u, v)
    return make("matmul" if u.shape else "mul", u, make("transpose", v))


def in_support(goal: Goal, node: Node) -> list[Node]:
    """Outside a mean, a draw is any value in its support, less the ends of a continuous one, which it never takes."""
    if node.free.isdisjoint(goal.random):
        return []
    space = Space.of(goal, node)
    return [Distribution(space.law(node)).interior(node)] if space.is_draw(node) else []
