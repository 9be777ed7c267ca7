"""Which parts of a tree are random, and by which laws.

A *draw* is a random scalar with a law of its own: a random letter, or an entry of a family of independent ones.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from ...core.sorts import Sort
from ...core.statement import Law
from ...tree import BINDERS, ONE, ZERO, Node, Symbol, make, substitute, var
from ..kernel.build import AVERAGES, between, eq, is_infinite
from ..kernel.goal import Goal
from ..kernel.rules import NoProof
from .laws import Distribution

INDEX = var(Symbol("j", sort=Sort.WHOLE))
VALUE = var(Symbol("u"))


class IndexRange(NamedTuple):
    letter: Node
    low: Node
    high: Node


@dataclass(frozen=True)
class Space:
    """The probability space inside a mean. Its goal knows nothing of the random letters but their supports."""

    goal: Goal
    laws: dict[Symbol, Law]
    taken: list[Node]  # trees and letters whose names are in use; shared with the spaces made from this one

    @staticmethod
    def of(goal: Goal, node: Node) -> Space:
        """For a node whose letters are independent, each with a named law. Any other is NoProof."""
        if not is_plain(goal, node):
            raise NoProof("the letters may depend on each other")
        return Space.of_any_law(goal, node)

    @staticmethod
    def of_any_law(goal: Goal, node: Node) -> Space:
        """For a method that looks at no law, and assumes no independence."""
        laws = {law.variable.symbol: law for law in goal.context.laws}
        bound = [part.args[0] for part in node.walk() if part.op in BINDERS]
        inner = goal.without(goal.random) if is_plain(goal, node) else laws_only(goal)
        return Space(inner, laws, [node, *bound, *goal.hypotheses])

    def within(self, *ranges: IndexRange) -> Space:
        """With each index known to lie in its range."""
        extents = (between(low, index, high) for index, low, high in ranges)
        return replace(self, goal=self.goal.assuming(*extents))

    def with_variable(self, x: Node, law: Node) -> Space:
        return replace(self, laws={**self.laws, x.symbol: Law(x, law, None, "")})

    def fresh(self, like: Node = INDEX) -> Node:
        letter = self.goal.fresh(like, *self.taken)
        self.taken.append(letter)
        return letter

    def require_defined(self, node: Node) -> None:
        if not node.shape:
            self.goal.poly(node)
        elif node.op != "var":
            self.goal.require(eq(node, node))

    def occurrences(self, node: Node) -> Iterator[Node]:
        """The draws and the random vectors in a tree, outside its means."""
        if (node.op in AVERAGES and node.op != "conditional") or node.free.isdisjoint(self.laws):
            return
        if node.op in ("var", "conditional") or self.is_draw(node):
            yield node
        else:
            for arg in node.args:
                yield from self.occurrences(arg)

    def is_random(self, node: Node) -> bool:
        return any(self.occurrences(node))

    def letters(self, node: Node) -> frozenset[Symbol]:
        """The random letters on which the tree depends."""
        return frozenset(letter_of(part).symbol for part in self.occurrences(node))

    def is_draw(self, node: Node) -> bool:
        match node:
            case Node("var"):
                return node.symbol in self.laws and not node.shape
            case Node("entry", (Node("var") as family, index)):
                law = self.laws.get(family.symbol)
                return bool(law and law.index) and not self.is_random(index)
        return False

    def only_draw(self, node: Node) -> Node | None:
        """The one draw that a random tree is a function of, if there is just one."""
        first = next(self.occurrences(node))
        return first if self.is_draw(first) and self._is_function_of(node, first) else None

    def _is_function_of(self, node: Node, quantity: Node) -> bool:
        return not self.is_random(self.swap(node, quantity, ONE))

    def is_fixed_range(self, low: Node, high: Node) -> bool:
        """Whether the limits are finite and not random."""
        return not any(self.is_random(limit) or is_infinite(limit) for limit in (low, high))

    def is_local(self, node: Node, index: Node) -> bool:
        """Whether all that is random in the tree is the families' entries at that index."""
        return all(part.op == "entry" and index_of(part) == index for part in self.occurrences(node))

    def law(self, draw: Node) -> Node:
        declared = self.laws[letter_of(draw).symbol]
        if not declared.index:
            return declared.law
        return substitute(declared.law, {declared.index.symbol: index_of(draw)})

    def swap(self, node: Node, old: Node, new: Node) -> Node:
        """Write `new` for the random quantity `old`, but not where a binder gives its letters another meaning."""
        if node == old:
            return new
        if not self.is_random(node):
            return node
        if node.op in BINDERS and node.args[0].symbol in old.free | new.free:
            return node
        return node.map(lambda arg: self.swap(arg, old, new))

    def inner_quantities(self, node: Node) -> list[Node]:
        """The scalar parts through which alone the tree is random, the smallest first."""
        scalars = dict.fromkeys(part for part in node.walk() if not part.shape and part.free <= node.free)
        found = [part for part in scalars if self.is_random(part) and self._is_function_of(node, part)]
        return sorted(found, key=lambda part: part.size)

    def core(self, node: Node) -> Node:
        """What is left when constant terms and factors are taken off."""
        match node:
            case Node("div", (_, denominator)) if self.is_random(denominator):
                return node
            case Node("add" | "neg" | "mul" | "div", operands):
                random = [operand for operand in operands if self.is_random(operand)]
                if len(random) == 1:
                    return self.core(random[0])
        return node

    def slope_and_intercept(self, node: Node) -> tuple[Node, Node]:
        """(a, b) such that the node is a times its core plus b."""
        core = self.core(node)
        at_zero, at_one = (self.goal.poly(self.swap(node, core, value)) for value in (ZERO, ONE))
        return (at_one - at_zero).node, at_zero.node


def is_plain(goal: Goal, node: Node) -> bool:
    """Whether its random letters have named laws with fixed parameters, and nothing in it is given a variable."""
    laws = [law for law in goal.context.laws if law.variable.symbol in node.free]
    return not laws or (all(law.is_plain for law in laws) and all(part.op != "conditional" for part in node.walk()))


def laws_only(goal: Goal) -> Goal:
    """The goal without what it knows of the present values of random letters. What holds almost surely comes back."""
    root = goal
    while root.parent:
        root = root.parent
    return root.assuming(*(hypothesis for hypothesis in goal.hypotheses if not goal.is_random(hypothesis)))


def letter_of(occurrence: Node) -> Node:
    """The random letter, or the family of an entry."""
    return occurrence.args[0] if occurrence.op == "entry" else occurrence


def index_of(entry: Node) -> Node:
    _, index = entry.args
    return index


def letter_like(distribution: Distribution) -> Node:
    """A letter of the sort that the law's values have."""
    return INDEX if distribution.is_discrete else VALUE


def mean_of(body: Node) -> Node:
    return make("expect", body)


def variance_of(body: Node) -> Node:
    return make("cov", body, body)
