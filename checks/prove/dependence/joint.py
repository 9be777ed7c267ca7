"""What is known of the joint law inside a mean: which terms determine which, and which letters come before which."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...core.statement import Law
from ...tree import BINDERS, ONE, ZERO, Node, Symbol, make, random_among
from ..kernel.build import AVERAGES, ne, negation
from ..kernel.goal import Goal
from ..kernel.hypotheses import with_domain
from ..probability.space import laws_only

Terms = tuple[Node, ...]


class Joint(NamedTuple):
    """The inside of a mean that is given some terms, or none. Its goal knows only what holds almost surely."""

    goal: Goal
    given: Terms = ()

    @staticmethod
    def of(goal: Goal, given: Sequence[Node] = ()) -> "Joint":
        """With the conditions in normal form, and without any that the others determine."""
        inner = laws_only(goal)
        terms = (part for term in given for part in members(term))
        kept = sorted({term if term.shape else _unscaled(inner, term) for term in terms}, key=repr)
        for term in sorted(kept, key=lambda term: -term.size):
            if Joint(inner, tuple(other for other in kept if other != term)).knows(term):
                kept.remove(term)
        return Joint(inner, tuple(kept))

    @property
    def laws(self) -> dict[Symbol, Law]:
        """In the order of their declaration."""
        return {law.variable.symbol: law for law in self.goal.context.laws}

    def mean(self, body: Node) -> Node:
        return make("conditional", body, *self.given) if self.given else make("expect", body)

    def knows(self, node: Node) -> bool:
        """Whether it is a function of the given terms."""
        if node in self.given or not self.goal.is_random(node):
            return True
        inside = self
        if node.op in BINDERS:
            inside = Joint(self.goal, tuple(term for term in self.given if node.args[0].symbol not in term.free))
        return node.op != "var" and all(map(inside.knows, sources(node)))

    def knows_all(self, nodes: Sequence[Node]) -> bool:
        return all(map(self.knows, nodes))

    def letters(self, *nodes: Node) -> set[Symbol]:
        """The random letters of which the nodes are functions."""
        return {part.symbol for node in nodes for part in self.random_parts(node) if part.op == "var"}

    def random_parts(self, node: Node) -> Iterator[Node]:
        if self.goal.is_random(node):
            yield node
            for part in sources(node):
                yield from self.random_parts(part)

    def ancestors(self, letters: set[Symbol]) -> set[Symbol]:
        """The letters with all that they may depend on. An arbitrary one may depend on every earlier letter."""
        found, laws = set(letters), list(self.laws.values())
        for at, law in reversed(list(enumerate(laws))):
            if law.variable.symbol in found:
                earlier = {other.variable.symbol for other in laws[:at]}
                found |= earlier if law.is_arbitrary else random_among(law.law.free)
        return found

    def law_of(self, draw: Node) -> Law | None:
        """That of a random letter, or of the family of an entry."""
        letter = draw.args[0] if draw.op == "entry" else draw
        return self.laws.get(letter.symbol) if letter.op == "var" else None


def _unscaled(goal: Goal, term: Node) -> Node:
    """The normal form; or its one random atom, if it is an invertible linear function of that."""
    normal = goal.normal(term)
    random = [atom.node for atom in goal.poly(normal).atoms if goal.is_random(atom.node)]
    line = goal.poly(normal).linear(*random) if len(random) == 1 else None
    return random[0] if line and goal.plainly(ne(line[0].node, 0)) else normal


def sources(node: Node) -> Terms:
    """What the node is a function of. For a conditional mean, those are its conditions."""
    if node.op == "conditional":
        return node.args[1:]
    return () if node.op in AVERAGES else node.args


def members(term: Node) -> Terms:
    """The terms of a tuple, or else the term itself."""
    return term.args if term.op == "matrix" else (term,)


def almost_surely(goal: Goal, hypothesis: Node) -> Iterator[Node]:
    """What has probability 1 may be assumed, since claims about arbitrary letters need hold only almost surely."""
    if not any(not law.is_plain and law.variable.symbol in hypothesis.free for law in goal.context.laws):
        return
    match hypothesis:
        case Node("eq", (Node("prob", (event,)), chance)) if chance in (ZERO, ONE):
            yield from with_domain(event if chance == ONE else negation(event))
        case Node("each", (index, body, low, high)):
            yield from (make("each", index, sure, low, high) for sure in almost_surely(goal, body))
        case Node("implies", (condition, body)) if not goal.is_random(condition):
            yield from (make("implies", condition, sure) for sure in almost_surely(goal, body))
