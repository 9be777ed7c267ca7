"""Replacing equals by equals in a claim, by hypotheses and by facts."""

from collections.abc import Iterator, Sequence

from ...core.statement import Statement
from ...tree import BINDERS, Node, make
from ..kernel.build import AVERAGES, alike, conjuncts
from ..kernel.goal import Goal
from ..kernel.matching import match
from ..kernel.normal_form import Poly
from .earlier_results import instance_at

EQUIVALENCES = ("eq", "iff", "same")
MOST_REWRITTEN = 12


def defined_by_hypothesis(goal: Goal, node: Node) -> Poly | None:
    """A term that no rule can open is an atom, if a hypothesis says that it has a value."""
    plain = alike(node)
    return goal.atom(node) if not node.shape and make("eq", plain, plain) in goal.hypotheses else None


def _classes(goal: Goal) -> dict[Node, list[Node]]:
    """For each side of an equivalence among the hypotheses, all that chains of them make equal to it."""
    classes: dict[Node, list[Node]] = {}
    for hypothesis in goal.hypotheses:
        if hypothesis.op in EQUIVALENCES:
            a, b = map(alike, hypothesis.args)
            joined = list(dict.fromkeys(classes.get(a, [a]) + classes.get(b, [b])))
            classes |= dict.fromkeys(joined, joined)
    return classes


def _equals(goal: Goal, node: Node) -> list[Node]:
    return goal.remember("classes", lambda: _classes(goal)).get(alike(node), [alike(node)])


def by_hypothesis(goal: Goal, p: Node) -> bool:
    """The claim is a hypothesis, or follows from a chain of equivalences among them."""
    known = goal.remember("alike", lambda: frozenset(map(alike, goal.hypotheses)))
    if alike(p) in known or not known.isdisjoint(_equals(goal, p)):
        return True
    return p.op in EQUIVALENCES and len(chain := _equals(goal, p.args[0])) > 1 and alike(p.args[1]) in chain


def _replacements(goal: Goal, node: Node, facts: Sequence[Statement]) -> Iterator[Node]:
    """Terms equal to the node, which is defined if there are any."""
    if node.args:
        yield from (other for other in _equals(goal, node) if other != alike(node))
    for fact in facts:
        for part in conjuncts(fact.proposition):
            if part.op in EQUIVALENCES:
                yield from _other_sides(goal, node, Statement(part, fact.context))


def _other_sides(goal: Goal, node: Node, equation: Statement) -> Iterator[Node]:
    """Where one side of a fact has the node as an instance, the same instance of its other side."""
    letters = frozenset(x.symbol for x in equation.context.variables)
    for side, pattern in enumerate(equation.proposition.args):
        values = match(pattern, node, letters, {}) if pattern.size > 2 else None
        if values is None:
            continue
        instance = goal.attempt(instance_at, goal, equation, values)
        if instance and alike(instance.args[side]) == alike(node):
            yield instance.args[1 - side]


def rewritten(goal: Goal, node: Node, facts: Sequence[Statement]) -> Iterator[Node]:
    """The node with one part replaced by an equal. It is defined and true if one of these is."""
    goal.spend()
    yield from _replacements(goal, node, facts)
    if node.op in AVERAGES:
        goal = goal.without(goal.random)
    if node.op in BINDERS:
        node = goal.bind(node)
    for k, arg in enumerate(node.args):
        if arg.args and not (node.op in BINDERS and k == 0):
            for new in rewritten(_inside(goal, node, k), arg, facts):
                yield Node(node.op, (*node.args[:k], new, *node.args[k + 1 :]), node.data, node.shape)


def _inside(goal: Goal, node: Node, k: int) -> Goal:
    """What may be assumed in an argument. Should that be undefined, so is the rewritten claim, and it fails."""
    if k == 1 and node.op in ("sum", "prod", "each", "tabulate"):
        return goal.under(node)[0]
    if k == 1 and node.op == "implies":
        return goal.assuming(node.args[0])
    if k == 1 and BINDERS.get(node.op) == 2:
        return goal.assuming(node.args[2])
    if node.op in BINDERS:  # no letter made further in may take this one's name
        return goal.assuming(make("eq", node.args[0], node.args[0]))
    return goal


def by_rewriting(goal: Goal, p: Node, facts: Sequence[Statement]) -> Iterator[Node]:
    """Claims that would establish p, breadth first: after one replacement, after two, and so on."""
    seen, queue = {alike(p)}, [p]
    for claim in queue:
        for new in rewritten(goal, claim, facts):
            if alike(new) not in seen:
                seen.add(alike(new))
                queue.append(new)
                yield new
                if len(queue) > MOST_REWRITTEN:
                    return
