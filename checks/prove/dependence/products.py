"""A product of random atoms inside a mean, on which the steps of `means` work."""

from typing import NamedTuple

from ...tree import BINDERS, Node
from ..kernel.build import (
    mul,
    power,
)
from ..kernel.goal import Goal
from ..kernel.normal_form import Monomial, Poly
from .indicators import event_of
from .integrability import has_all_moments
from .joint import Joint


class Product(NamedTuple):
    """A product of random atoms, none of which is given."""

    joint: Joint
    monomial: Monomial

    @property
    def goal(self) -> Goal:
        return self.joint.goal

    @property
    def node(self) -> Node:
        return Poly.term(self.monomial).node

    @property
    def factors(self) -> list[Node]:
        """A whole power counts as so many factors."""
        return factors_of(self.monomial)

    @property
    def events(self) -> list[Node]:
        return list(filter(None, map(event_of, self.factors)))

    def without(self, *removed: Node) -> list[Node] | None:
        """The other factors, if it has these."""
        rest = self.factors
        for factor in removed:
            if factor not in rest:
                return None
            rest.remove(factor)
        return rest

    def mean_with(self, new: Node, *old: Node) -> Node:
        """The mean of the product with `new` in place of some of its factors."""
        return self.joint.mean(mul(new, *self.without(*old) or ()))


def factors_of(monomial: Monomial) -> list[Node]:
    powers = ([atom.node] * int(k) if k in range(1, 13) else [power(atom.node, k)] for atom, k in monomial)
    return [factor for repeated in powers for factor in repeated]


def has_moments(product: Product) -> bool:
    return has_all_moments(product.joint, product.node)


def outside_means(joint: Joint, node: Node, old: Node, new: Node) -> Node:
    """Write `new` for `old` where that is not averaged over, nor given, nor under a binder of one of their letters."""
    if node == old:
        return new
    is_captured = node.op in BINDERS and node.args[0].symbol in old.free | new.free
    if is_captured or node.op == "conditional" or not joint.goal.is_random(node):
        return node
    return node.map(lambda arg: outside_means(joint, arg, old, new))
