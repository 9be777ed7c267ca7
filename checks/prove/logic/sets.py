"""Membership, inclusion and equality of sets, in terms of logic."""

from ...tree import INFINITY, TRUE, Node, Symbol, make, var
from ..kernel.build import MINUS_INFINITY, at, both, either, eq, finite, le, lt, may_be_infinite, whole
from ..kernel.defined import require_defined
from ..kernel.goal import Goal


def of_member(goal: Goal, p: Node) -> Node | None:
    """Membership of a listed set, an interval or a set given by a condition."""
    a, collection = p.args
    if collection.op == "set":
        if not collection.args:
            require_defined(goal, a)
        return either(*(eq(a, member) for member in collection.args))
    if collection.op == "interval":
        return _in_interval(a, collection)
    if collection.op == "builder":
        require_defined(goal, both(collection, a))
        x = goal.fresh(collection.args[0], p)
        member, condition = at(collection, x)
        if member != x or goal.captures(collection, a):
            return make("exists", x, eq(member, a), condition)
        sort = [whole(a)] if x.symbol.is_whole else []
        _, condition_on_a = at(collection, a)
        return both(*sort, condition_on_a, eq(a, a))
    return None


def _in_interval(a: Node, interval: Node) -> Node:
    """An infinite end says only that the member is finite."""
    low, high = interval.args
    left, right = (le if bracket in "[]" else lt for bracket in str(interval.data))
    conditions = []
    if low != MINUS_INFINITY:
        conditions.append(left(low, a))
    if high != INFINITY:
        conditions.append(right(a, high))
    if not conditions or (len(conditions) == 1 and may_be_infinite(a)):
        conditions.append(finite(a))
    return both(*conditions)


def of_subset(goal: Goal, p: Node) -> Node:
    """Each member of the first set is a member of the second."""
    small, large = p.args
    require_defined(goal, p)
    if small.op == "set":
        return both(*(make("member", member, large) for member in small.args))
    if small.op == "builder":
        x = goal.fresh(small.args[0], p)
        member, condition = at(small, x)
        return make("forall", x, make("member", member, large), condition)
    x = goal.fresh(var(Symbol("u"), small.shape), p)
    return make("forall", x, make("implies", make("member", x, small), make("member", x, large)), TRUE)


def of_same(goal: Goal, p: Node) -> Node:
    """Each set includes the other."""
    left, right = p.args
    return both(make("subset", left, right), make("subset", right, left))
