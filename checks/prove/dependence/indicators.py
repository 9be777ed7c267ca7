"""The algebra of events. An indicator becomes a polynomial in those of named events and of single comparisons."""

from collections.abc import Iterator
from itertools import product

from ...core.conditioning import indicator
from ...tree import ONE, TRUE, ZERO, Node, make, num
from ..kernel.build import at, between, both, eq, le, mul, ne, negation, sub, whole
from ..kernel.defined import require_defined, require_whole_limits
from ..kernel.goal import Goal
from ..kernel.hypotheses import unfolded
from ..kernel.normal_form import Poly
from ..kernel.rules import NoProof
from ..kernel.signs import gap, is_comparison
from .joint import Joint, sources

MOST_EVENTS = 5  # that are cut into all their 2^n cells
MOST_WRITTEN_OUT = 6


def event_of(node: Node) -> Node | None:
    """The event of an indicator."""
    return node.args[1] if node.op == "cases" and node == indicator(node.args[1]) else None


def of_cases(goal: Goal, node: Node) -> Poly | None:
    """A value on a random event, and another elsewhere, where both are defined everywhere."""
    match node.args:
        case value, event, otherwise, last if last == TRUE and not node.shape and goal.is_random(event):
            if otherwise == ZERO or any(law.is_arbitrary for law in Joint(goal).laws.values()):
                happens = polynomial(goal, event)
                return goal.poly(value) * happens + goal.poly(otherwise) * (1 - happens)
    return None


def polynomial(goal: Goal, event: Node) -> Poly:
    """The indicator of the event, which is thereby shown to be defined."""
    match event.op, event.args:
        case "and", parts:
            return Poly.product(polynomial(goal, part) for part in parts)
        case "or", parts:
            return 1 - Poly.product(1 - polynomial(goal, part) for part in parts)
        case "not", (part,):
            return 1 - polynomial(goal, part)
        case "implies", (first, second):
            return 1 - polynomial(goal, first) * (1 - polynomial(goal, second))
        case "iff", (first, second):
            return 1 - (polynomial(goal, first) - polynomial(goal, second)) ** 2
        case "occurs", (letter,):
            return _of_named_event(goal, goal.normal(letter))
        case "each", _:
            return _of_each(goal, event)
        case "whole", _:
            require_defined(goal, event)
            return _settled(goal, event)
    if is_comparison(event):
        return _of_comparison(goal, event)
    for plainer in unfolded(goal, event):
        return polynomial(goal, plainer)
    raise NoProof("an event that is not made of comparisons")


def _settled(goal: Goal, event: Node) -> Poly:
    """0 or 1 if the hypotheses decide the event, and else an atom."""
    if goal.plainly(event):
        return Poly.number(1)
    return Poly({}) if goal.plainly(negation(event)) else goal.atom(indicator(event))


def _of_named_event(goal: Goal, letter: Node) -> Poly:
    """The last event of a short partition is written as the complement of the others."""
    if is_in_partition(goal, letter):
        family, index = letter.args
        if index == family.shape[0] and index.op == "num" and index.value <= 2 * MOST_WRITTEN_OUT:
            others = (make("entry", family, num(k)) for k in range(1, int(index.value)))
            return 1 - Poly.sum(goal.atom(indicator(make("occurs", other))) for other in others)
    event = make("occurs", letter)
    return _settled(goal, event) if any(map(goal.is_random, goal.hypotheses)) else goal.atom(indicator(event))


def is_in_partition(goal: Goal, letter: Node) -> bool:
    law = Joint(goal).law_of(letter)
    return law is not None and law.law.data == "partition"


def _of_comparison(goal: Goal, event: Node) -> Poly:
    """Only `≤` and `=` are kept, with the random part on one side."""
    left, right = event.args
    if event.op in ("lt", "ne"):
        return 1 - polynomial(goal, negation(event))
    match left, right:
        case Node("call", parts, "max"), bound if event.op == "le":
            return polynomial(goal, both(*(le(part, bound) for part in parts)))
        case bound, Node("call", parts, "min") if event.op == "le":
            return polynomial(goal, both(*(le(bound, part) for part in parts)))
        case (Node("call", parts, "min"), bound) | (bound, Node("call", parts, "max")) if event.op == "le":
            is_low = bound == right
            return polynomial(goal, make("or", *(le(part, bound) if is_low else le(bound, part) for part in parts)))
    difference = gap(goal, event)
    random = Poly({m: c for m, c in difference if any(goal.is_random(atom.node) for atom, _ in m)})
    if not random:
        return _settled(goal, event)
    _, lead = max(random)
    quantity, bound = (random * (ONE.value / lead)).node, ((random - difference) * (ONE.value / lead)).node
    if event.op == "eq":
        return _settled(goal, eq(quantity, bound))
    return _settled(goal, le(bound, quantity) if lead > 0 else le(quantity, bound))


def _of_each(goal: Goal, event: Node) -> Poly:
    """A short range is written out. Where at most one member can fail, the failures add up."""
    require_whole_limits(goal, event)
    _, _, low, high = event.args
    if low.op == high.op == "num" and high.value - low.value < MOST_WRITTEN_OUT:
        places = map(num, range(int(low.value), int(high.value) + 1))
        return Poly.product(polynomial(goal, *at(event, place)) for place in places)
    inner, index, body = goal.under(event)
    polynomial(inner, body)
    other = inner.fresh(index, event)
    apart = inner.assuming(between(low, other, high), ne(index, other))
    both_fail = both(make("not", body), make("not", *at(event, other)))
    if not goal.is_random(both(low, high)) and apart.plainly(eq(make("prob", both_fail), 0)):
        return 1 - goal.poly(make("sum", index, indicator(make("not", body)), low, high))
    return goal.atom(indicator(event))


def as_equation(goal: Goal, event: Node) -> Node:
    """For the solver, a named event is a condition on its letter that nothing else decides."""
    return eq(event.args[0], 1)


def over_partition(goal: Goal, node: Node) -> Poly | None:
    """The law of total probability: the indicators of a partition add up to 1, inside a mean too."""
    joint = Joint(goal)
    families = [law.variable for law in joint.laws.values() if law.law.data == "partition"]
    _, _, low, high = node.args
    families = [family for family in families if family.symbol in node.free and (low, high) == (ONE, family.shape[0])]
    if node.shape or not families:
        return None
    inner, index, body = goal.under(node)
    events = [make("occurs", make("entry", family, index)) for family in families]
    summed, others = Poly({}), Poly({})
    for monomial, factor in inner.poly(body).split(lambda atom: index.symbol in atom.node.free).items():
        term = Poly.term(monomial)
        rests = [rest for event in events if index.symbol not in (rest := _without(term.node, event)).free]
        if monomial and rests:
            summed += goal.poly(mul(factor.node, rests[0]))
        else:
            others += factor * term
    if others == inner.poly(body):
        return None
    goal.note("probability", "Exactly one event of the partition happens.")
    return summed + goal.poly(make("sum", index, others.node, low, high))


def _without(atom: Node, event: Node) -> Node:
    """An indicator, or the mean of a product, without the event's indicator as a factor."""
    match atom:
        case Node("prob", (happens,)):
            parts = happens.args if happens.op == "and" else (happens,)
            return make("prob", both(*(part for part in parts if part != event)))
        case Node("expect" | "conditional", (body, *given)):
            factors = body.args if body.op == "mul" else (body,)
            return make(atom.op, mul(*(factor for factor in factors if event_of(factor) != event)), *given)
    return ONE if event_of(atom) == event else atom


def events_in(node: Node) -> Iterator[Node]:
    """The basic events of an atom that is a probability, or a mean of indicators."""
    body, *_ = node.args
    if node.op == "prob":
        yield from body.args if body.op == "and" else (body,)
    else:
        yield from filter(None, map(event_of, body.args if body.op == "mul" else (body,)))


def cells(joint: Joint, events: list[Node]) -> Iterator[Node]:
    """No way for the events to happen or fail has a negative probability, and an impossible one has none."""
    if len(events) > MOST_EVENTS:
        return
    may_be_tied = sum(event.op != "occurs" for event in events) > 1 or any(
        map(joint.goal.is_random, joint.goal.hypotheses)
    )
    for cell in product(*((event, make("not", event)) for event in events)):
        chance = joint.mean(indicator(both(*cell)))
        yield eq(0, chance) if may_be_tied and joint.goal.plainly(make("not", both(*cell))) else le(0, chance)


def about_probability(goal: Goal, node: Node) -> Iterator[Node]:
    """What the solver is told of a probability, or of a conditional one."""
    joint = Joint.of(goal, sources(node))
    events = list(events_in(node))
    if node.op != "prob" and len(events) != len(node.args[0].args if node.args[0].op == "mul" else node.args[:1]):
        return
    yield from cells(joint, events)
    if len(events) == 1 and events[0].op == "each" and not goal.is_random(both(*events[0].args[2:])):
        yield from _about_each(joint, events[0])


def booles_bound(joint: Joint, event: Node) -> Node:
    """1 less the sum of the members' chances of failing."""
    index, body, low, high = joint.goal.bind(event).args
    if joint.goal.is_random(both(low, high)):
        raise NoProof("a random range")
    return sub(1, make("sum", index, joint.mean(indicator(make("not", body))), low, high))


def _about_each(joint: Joint, event: Node) -> Iterator[Node]:
    """Boole's inequality; and all the members together are no likelier than any one."""
    goal, chance = joint.goal, joint.mean(indicator(event))
    _, _, low, high = event.args
    yield le(booles_bound(joint, event), chance)
    letters = (Node("var", data=symbol) for symbol in sorted(goal.symbols) if symbol.is_whole)
    scalars = [letter for letter in letters if any(letter in hypothesis.args for hypothesis in goal.hypotheses)]
    for place in dict.fromkeys([low, high, *scalars]):
        if goal.plainly(both(whole(place), between(low, place, high))):
            yield le(chance, joint.mean(indicator(*at(event, place))))
