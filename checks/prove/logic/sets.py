"""Membership, inclusion and equality of sets, in terms of logic."""

from ...tree import TRUE, Node, Symbol, make, var
from ..kernel.build import at, both, either, eq, finite, is_infinite, le, lt, may_be_infinite, whole
from ..kernel.defined import require_defined
from ..kernel.goal import Goal


def of_member(goal: Goal, p: Node) -> Node | None:
    a, collection = p.args
    if collection.op == "set":
        if not collection.args:
            require_defined(goal, a)
        return either(*(eq(a, member) for member in collection.args))
    if collection.op == "interval":
        low, high = collection.args
        left, right = (le if bracket in "[]" else lt for bracket in str(collection.data))
        ends = [left(low, a)] * (low.op != "neg" or not is_infinite(low)) + [right(a, high)] * (high.data != "inf")
        return both(*ends, finite(a)) if not ends or (len(ends) == 1 and may_be_infinite(a)) else both(*ends)
    if collection.op == "builder":
        require_defined(goal, both(collection, a))
        x = goal.fresh(collection.args[0], p)
        member, condition = at(collection, x)
        if member == x and not goal.captures(collection, a):
            return both(*[whole(a)] * x.symbol.is_whole, at(collection, a)[1], eq(a, a))
        return make("exists", x, eq(member, a), condition)
    return None


def of_subset(goal: Goal, p: Node) -> Node:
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
    return both(make("subset", *p.args), make("subset", *p.args[::-1]))
