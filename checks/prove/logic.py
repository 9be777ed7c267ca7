"""Connectives and universal claims."""

from ..tree import Node
from .build import FALSE, implies, negation
from .defined import require_defined, require_whole_limits
from .goal import Goal
from .hypotheses import unfolded
from .rules import method, unfold


@method("and", cost=5)
def _all_plainly(goal: Goal, p: Node) -> bool:
    return all(map(goal.plainly, p.args))


@method("and", cost=55)
def _all(goal: Goal, p: Node) -> bool:
    return all(map(goal.holds, p.args))


@method("implies", cost=55)
def _suppose(goal: Goal, p: Node) -> bool:
    left, right = p.args
    require_defined(goal, left)
    goal.note("logic", "Suppose that {}.", left)
    return goal.assuming(left).holds(right)


@method("iff", cost=55)
def _both_ways(goal: Goal, p: Node) -> bool:
    left, right = p.args
    return goal.holds(implies(left, right)) and goal.holds(implies(right, left))


@method("or", cost=55)
def _one_unless_the_others(goal: Goal, p: Node) -> bool:
    require_defined(goal, p)
    others = ([negation(q) for q in p.args if q is not part] for part in p.args)
    return any(goal.assuming(*denied).holds(part) for part, denied in zip(p.args, others))


@unfold("not")
def _push_negation(goal: Goal, p: Node) -> Node | None:
    [inner] = p.args
    opposite = negation(next(iter(unfolded(goal, inner)), inner))
    return None if opposite.op == "not" else opposite


@method("not", "member", "subset", "same", "unique", cost=55)
def _in_plainer_terms(goal: Goal, p: Node) -> bool:
    return any(map(goal.holds, unfolded(goal, p)))


@method("not", cost=75)
def _absurd(goal: Goal, p: Node) -> bool:
    require_defined(goal, p)
    return goal.assuming(p.args[0]).holds(FALSE)


@method("each", cost=55)
def _any_index(goal: Goal, p: Node) -> bool:
    require_whole_limits(goal, p)
    inner, _, body = goal.under(p)
    return inner.holds(body)


@method("forall", cost=55)
def _any_value(goal: Goal, p: Node) -> bool:
    _, body, extent = goal.bind(p).args
    require_defined(goal, extent)
    return goal.assuming(extent).holds(body)
