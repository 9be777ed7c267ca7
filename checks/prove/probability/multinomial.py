"""The multinomial law, whose variable is a column of counts that depend on each other."""

from collections.abc import Iterator

from ...core.statement import Law
from ...tree import ONE, TRUE, ZERO, Node, call, make, substitute
from ..kernel.build import AVERAGES, both, div, either, eq, le, mul, power, sub, whole
from ..kernel.goal import Goal
from .expansion import expand
from .space import INDEX, IndexRange, Space


def _declared(space: Space, quantity: Node) -> Law | None:
    """The multinomial law of the one random letter in the quantity."""
    laws = [space.laws[letter] for letter in space.letters(quantity)]
    return laws[0] if len(laws) == 1 and laws[0].law.data == "multinomial" else None


def mass(goal: Goal, law: Node, counts: Node) -> Node:
    """The chance of a column of counts."""
    n, p = law.args
    size, _ = p.shape
    k = goal.fresh(INDEX, law, counts)
    count, chance = make("entry", counts, k), make("entry", p, k)

    def over(op: str, body: Node) -> Node:
        return make(op, k, body, ONE, size)

    goal.require(whole(n), le(0, n), over("each", le(0, chance)), eq(over("sum", chance), 1))
    goal.require(over("each", both(whole(count), le(0, count))))
    orders = div(call("factorial", n), over("prod", call("factorial", count)))
    formula = mul(orders, over("prod", power(chance, count)))
    return make("cases", formula, eq(over("sum", count), n), ZERO, TRUE)


def of_counts(goal: Goal, node: Node) -> Node | None:
    """The probability that the whole column has a given value."""
    space = Space.of(goal, node)
    match node.args:
        case (Node("eq", (left, right)),) if left.op == "var" and not space.is_random(right):
            if declared := _declared(space, left):
                return make("density", declared.law, right)
    return None


def _is_linear(quantity: Node, space: Space) -> bool:
    """Whether it is a sum of multiples of the counts, with no mean among the multipliers."""
    if quantity.shape or any(part.op in AVERAGES for part in quantity.walk()):
        return False
    return all(not term.factors and len(term.sockets) == 1 for term in expand(quantity, space))


def _for_one_trial(quantity: Node, declared: Law, k: Node, space: Space) -> Node:
    """What a trial that falls in category k adds to a linear function of the counts."""
    j, (size, _) = space.fresh(), declared.variable.shape
    return substitute(quantity, {declared.variable.symbol: make("tabulate", j, make("delta", j, k), ONE, size)})


def generating_function(goal: Goal, node: Node) -> Node | None:
    """The trials are independent, so the mean of the exponential of a linear function is a power of that for one."""
    (body,) = node.args
    space = Space.of(goal, node)
    if body.shape or not (declared := _declared(space, body)):
        return None
    exponent = body.args[0] if body.data == "exp" else space.goal.normal(call("ln", body))
    if not _is_linear(exponent, space):
        return None
    (n, p), k = declared.law.args, space.fresh()
    term = mul(make("entry", p, k), call("exp", _for_one_trial(exponent, declared, k, space)))
    goal.note("moments", "{} is a product over independent trials.", body)
    return power(make("sum", k, term, ONE, p.shape[0]), n)


def pooled_law(quantity: Node, space: Space) -> Node | None:
    """The total of some of the counts is binomial: each trial adds 0 or 1 to it."""
    declared = _declared(space, quantity)
    if not declared or not _is_linear(quantity, space):
        return None
    n, p = declared.law.args
    size, _ = p.shape
    k = space.fresh()
    weight = _for_one_trial(quantity, declared, k, space)
    if not space.within(IndexRange(k, ONE, size)).goal.holds(either(eq(weight, 0), eq(weight, 1))):
        return None
    space.goal.note("moments", "Each trial adds 0 or 1 to {}, which is therefore binomial.", quantity)
    chance = substitute(quantity, {declared.variable.symbol: p})
    return make("law", n, space.goal.normal(chance), data="binomial")


def in_support(goal: Goal, node: Node) -> Iterator[Node]:
    """Outside a mean, the counts are any whole numbers that add up to the number of trials."""
    if node.free.isdisjoint(goal.random):
        return
    for declared in goal.context.laws:
        if declared.law.data == "multinomial" and declared.variable.symbol in node.free:
            n, p = declared.law.args
            k = goal.fresh(INDEX, node, declared.law)
            yield eq(make("sum", k, make("entry", declared.variable, k), ONE, p.shape[0]), n)
            if node.op == "entry" and node.args[0] == declared.variable:
                yield both(whole(node), le(0, node), le(0, sub(n, node)))
