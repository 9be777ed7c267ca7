"""Which parts of a tree are random, and by which laws."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from ...core.sorts import Sort
from ...core.statement import Law
from ...tree import BINDERS, ONE, Node, Symbol, substitute, var
from ..kernel.build import AVERAGES, between, eq
from ..kernel.goal import Goal
from ..kernel.rules import NoProof

Range = tuple[Node, Node, Node]  # index, low, high
INDEX, VALUE = var(Symbol("j", sort=Sort.WHOLE)), var(Symbol("u"))


@dataclass(frozen=True)
class World:
    """The inside of an expectation. Its goal knows nothing of the random letters but their supports."""

    goal: Goal
    laws: dict[Symbol, Law]
    taken: list[Node]  # trees and letters whose names are in use; shared by the worlds within

    @staticmethod
    def of(goal: Goal, node: Node) -> World:
        laws = {law.variable.symbol: law for law in goal.context.laws}
        bound = [part.args[0] for part in node.walk() if part.op in BINDERS]
        return World(goal.without(goal.random), laws, [node, *bound, *goal.hypotheses])

    def within(self, *ranges: Range) -> World:
        return replace(self, goal=self.goal.assuming(*(between(low, index, high) for index, low, high in ranges)))

    def drawing(self, x: Node, law: Node) -> World:
        """With one more random variable."""
        return replace(self, laws={**self.laws, x.symbol: Law(x, law, None, "")})

    def fresh(self, like: Node = INDEX) -> Node:
        self.taken.append(self.goal.fresh(like, *self.taken))
        return self.taken[-1]

    def require_defined(self, node: Node) -> None:
        if node.shape:
            self.goal.require(*[eq(node, node)] * (node.op != "var"))
        else:
            self.goal.poly(node)

    def occurrences(self, node: Node) -> Iterator[Node]:
        """The random variables in a tree, and the entries of independent families."""
        if node.op in AVERAGES or node.free.isdisjoint(self.laws):
            return
        if node.op == "var" or self.is_site(node):
            yield node
        else:
            for arg in node.args:
                yield from self.occurrences(arg)

    def is_random(self, node: Node) -> bool:
        return any(self.occurrences(node))

    def letters(self, node: Node) -> frozenset[Symbol]:
        return frozenset(letter(part).symbol for part in self.occurrences(node))

    def is_site(self, node: Node) -> bool:
        """Whether this is a scalar with a law of its own."""
        if node.op == "var":
            return node.symbol in self.laws and not node.shape
        if node.op != "entry" or node.args[0].op != "var" or len(node.args) != 2:
            return False
        law = self.laws.get(node.args[0].symbol)
        return bool(law and law.index) and not self.is_random(node.args[1])

    def only_site(self, node: Node) -> Node | None:
        """The one random scalar that the tree is a function of."""
        first = next(self.occurrences(node))
        return first if self.is_site(first) and not self.is_random(self.swap(node, first, ONE)) else None

    def is_local(self, node: Node, index: Node) -> bool:
        """Whether all that is random in the tree is the families' entries at that index."""
        return all(part.op == "entry" and part.args[1] == index for part in self.occurrences(node))

    def law(self, site: Node) -> Node:
        law = self.laws[letter(site).symbol]
        return substitute(law.law, {law.index.symbol: site.args[1]}) if law.index else law.law

    def swap(self, node: Node, old: Node, new: Node) -> Node:
        """Write `new` for the random quantity `old`, but not where a binder gives its letters another meaning."""
        if node == old:
            return new
        if not self.is_random(node) or (node.op in BINDERS and node.args[0].symbol in old.free | new.free):
            return node
        return node.map(lambda arg: self.swap(arg, old, new))

    def carriers(self, node: Node) -> list[Node]:
        """The scalar parts through which alone the tree is random, the smallest first."""
        parts = dict.fromkeys(p for p in node.walk() if not p.shape and p.free <= node.free and self.is_random(p))
        return sorted((p for p in parts if not self.is_random(self.swap(node, p, ONE))), key=lambda p: p.size)

    def core(self, node: Node) -> Node:
        """What is left when constant terms and factors are taken off."""
        random = [arg for arg in node.args if self.is_random(arg)]
        linear = node.op in ("add", "neg", "mul") or (node.op == "div" and not self.is_random(node.args[1]))
        return self.core(random[0]) if linear and len(random) == 1 else node

    def line(self, node: Node, core: Node) -> tuple[Node, Node]:
        """(a, b) such that the node is a core + b."""
        x = self.fresh(VALUE)
        general = self.swap(node, core, x)
        if self.is_random(general) or not (line := self.goal.poly(general).linear(x)):
            raise NoProof("not linear in one random quantity")
        return line[0].node, line[1].node


def letter(occurrence: Node) -> Node:
    return occurrence.args[0] if occurrence.op == "entry" else occurrence
