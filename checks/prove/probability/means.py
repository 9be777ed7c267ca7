"""The rules for `expect` and `cov`, and what is known of a random letter outside them."""

from fractions import Fraction

from ...tree import Node, call, make
from ..kernel.build import add, le, mul, power, sub
from ..kernel.goal import Goal
from ..kernel.normal_form import Poly
from .distributions import identify
from .expectation import expectation
from .laws import support
from .one_variable import average
from .randomness import VALUE, World


def by_linearity(goal: Goal, node: Node) -> Node | Poly:
    """Where nothing splits, this comes back to the same node, which fails as circular: the next rules take over."""
    world = World.of(goal, node)
    value = expectation(node.args[0], world)
    goal.note("moments", "The expectation is taken term by term, from the moments of each law.")
    return value if value.shape else goal.poly(value)


def by_law(goal: Goal, node: Node) -> Node | None:
    """The body is a function of one quantity, whose law can be found."""
    world = World.of(goal, node)
    body = node.args[0]
    for carrier in [] if body.shape else world.carriers(body)[:2]:
        if carrier != body and (found := goal.attempt(identify, carrier, world)):
            law, scale = found
            x = world.fresh(VALUE)
            return average(x, law, world.swap(body, carrier, mul(scale, x)), world.drawing(x, law))
    return None


def by_normal_form(goal: Goal, node: Node) -> Poly | None:
    """A derivative, or the logarithm of a product, may become something that splits."""
    (body,) = node.args
    return None if body.shape else goal.poly(make("expect", World.of(goal, node).goal.poly(body).node))


def by_domination(goal: Goal, node: Node) -> Poly | None:
    """A mean without a formula exists if the body is bounded by something that has a mean."""
    world = World.of(goal, node)
    body = node.args[0]
    if body.shape or not world.is_random(body) or body.op not in ("call", "pow", "div", "cases", "norm"):
        return None
    inner = [arg for arg in body.args if world.is_random(arg) and not arg.shape and body.op != "cases"]
    for bound in [*(add(1, u) for u in inner), *(add(1, power(u, 2)) for u in inner)]:
        if world.goal.plainly(le(call("abs", body), bound)) and _exists(goal, bound):
            return goal.atom(node)
    if body.data == "ln":  # |ln u| is at most 4 (u^(1/4) + u^(-1/4))
        return goal.atom(node) if all(_exists(goal, power(inner[0], Fraction(k, 4))) for k in (1, -1)) else None
    is_root = body.op == "norm" or (body.op == "call" and body.data in ("sqrt", "abs"))
    return goal.atom(node) if is_root and _exists(goal, power(body, 2)) else None


def _exists(goal: Goal, body: Node) -> bool:
    return goal.attempt(goal.poly, make("expect", body)) is not None


def covariance(goal: Goal, node: Node) -> Node:
    def outer(u: Node, v: Node) -> Node:
        v = make("transpose", v) if v.shape else v
        return make("matmul" if u.shape and v.shape else "mul", u, v)

    a, b = node.args
    product = power(a, 2) if a == b and not a.shape else outer(a, b)
    return sub(make("expect", product), outer(make("expect", a), make("expect", b)))


def in_support(goal: Goal, node: Node) -> list[Node]:
    if node.free.isdisjoint(goal.random):
        return []
    world = World.of(goal, node)
    return [support(node, world.law(node))] if world.is_site(node) else []
