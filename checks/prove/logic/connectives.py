"""Connectives and universal claims."""

from ...tree import Node
from ..kernel.build import FALSE, implies, negation
from ..kernel.defined import require_defined, require_whole_limits
from ..kernel.goal import Goal
from ..kernel.hypotheses import unfolded


def each_part_plainly(goal: Goal, p: Node) -> bool:
    return all(map(goal.plainly, p.args))


def each_part(goal: Goal, p: Node) -> bool:
    return all(map(goal.holds, p.args))


def suppose(goal: Goal, p: Node) -> bool:
    """Prove an implication by assuming its condition."""
    left, right = p.args
    require_defined(goal, left)
    goal.note("logic", "Suppose that {}.", left)
    return goal.assuming(left).holds(right)


def both_ways(goal: Goal, p: Node) -> bool:
    left, right = p.args
    return goal.holds(implies(left, right)) and goal.holds(implies(right, left))


def one_unless_the_others(goal: Goal, p: Node) -> bool:
    """Prove a disjunction by showing one part where all the others fail."""
    require_defined(goal, p)
    others = ([negation(q) for q in p.args if q is not part] for part in p.args)
    return any(goal.assuming(*denied).holds(part) for part, denied in zip(p.args, others))


def push_negation(goal: Goal, p: Node) -> Node | None:
    """Move a negation inwards, if it can go there."""
    [inner] = p.args
    opposite = negation(next(iter(unfolded(goal, inner)), inner))
    return None if opposite.op == "not" else opposite


def in_plainer_terms(goal: Goal, p: Node) -> bool:
    """Prove what a claim unfolds to."""
    return any(map(goal.holds, unfolded(goal, p)))


def absurd(goal: Goal, p: Node) -> bool:
    """Prove a negation by deriving a contradiction."""
    require_defined(goal, p)
    return goal.assuming(p.args[0]).holds(FALSE)


def any_index(goal: Goal, p: Node) -> bool:
    """Prove a claim for an arbitrary index of its range."""
    require_whole_limits(goal, p)
    inner, _, body = goal.under(p)
    return inner.holds(body)


def any_value(goal: Goal, p: Node) -> bool:
    """Prove a universal claim for an arbitrary value."""
    _, body, extent = goal.bind(p).args
    require_defined(goal, extent)
    return goal.assuming(extent).holds(body)
