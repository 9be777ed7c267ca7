"""Claims that terms are independent, and that one has a named law."""

from itertools import permutations

from ...tree import Node, call, make
from ..kernel.build import both, eq, lt, mul
from ..kernel.defined import require_defined
from ..kernel.goal import Goal
from ..probability.laws import Distribution, Moment
from ..probability.space import VALUE, is_plain, mean_of, variance_of
from .joint import Joint, members
from .regression import is_normal


def independent(goal: Goal, claim: Node) -> bool:
    """They are functions of independent terms, or drawn apart from what is given, or normal and uncorrelated."""
    first, second, *given = claim.args
    joint = Joint.of(goal, given)
    for term in (first, second):
        require_defined(joint.goal, term)
    left, right = (Joint.of(goal, (term,)).given for term in (first, second))
    for hypothesis in joint.goal.hypotheses:
        if hypothesis.op == "independent" and Joint.of(goal, hypothesis.args[2:]) == joint:
            for one, other in permutations(Joint.of(goal, (side, *given)) for side in hypothesis.args[:2]):
                if one.knows_all(left) and other.knows_all(right):
                    goal.note("probability", "Functions of independent variables are independent.")
                    return True
    if _are_drawn_apart(joint, first, second) or _are_drawn_apart(joint, second, first):
        goal.note("probability", "The two sides are made of letters that are drawn independently.")
        return True
    if given or not (is_normal(joint, first) and is_normal(joint, second)):
        return False
    goal.note("probability", "Jointly normal variables are independent if they are uncorrelated.")
    covariances = [make("cov", a, b) for a in members(first) for b in members(second)]
    return all(goal.holds(eq(c, Node("zeros", shape=c.shape) if c.shape else 0)) for c in covariances)


def _are_drawn_apart(joint: Joint, first: Node, second: Node) -> bool:
    """Whether the first is made of letters drawn from the conditions alone, on which nothing else depends."""
    own = {letter for letter in joint.letters(first) if not joint.knows(joint.laws[letter].variable)}
    before = joint.ancestors(joint.letters(second, *joint.given))
    if not joint.given:
        return before.isdisjoint(joint.ancestors(own))
    laws = [joint.laws[letter] for letter in own]
    return before.isdisjoint(own) and all(not law.is_arbitrary and joint.knows(law.law) for law in laws)


def follows(goal: Goal, claim: Node) -> bool:
    """The marginal law of a term in letters that depend on each other."""
    quantity, law = claim.args
    if is_plain(goal, claim) or not law.args or goal.is_random(law):
        return False
    joint = Joint.of(goal)
    inner, distribution = joint.goal, Distribution(law)
    inner.require(distribution.conditions)
    if law.data == "moments" or (law.data == "normal" and is_normal(joint, quantity)):
        mean, variance = law.args
        goal.note("moments", "The mean and the variance of {} are computed.", quantity)
        return inner.holds(both(eq(mean_of(quantity), mean), eq(variance_of(quantity), variance)))
    if quantity.shape:
        return False
    if distribution.is_indicator:
        is_zero_or_one = make("or", eq(quantity, 0), eq(quantity, 1))
        return inner.holds(is_zero_or_one) and inner.holds(eq(mean_of(quantity), *law.args))
    t = inner.fresh(VALUE, claim)
    inner = inner.assuming(lt(t, 0))
    goal.note("moments", "{} has the moment generating function of its stated law.", quantity)
    return inner.holds(eq(mean_of(call("exp", mul(t, quantity))), distribution.moment(inner, Moment(linear=t))))
