"""Averaging over one letter with a named law, while the letters that come before it are held fixed."""

from collections.abc import Iterator
from dataclasses import replace

from ...core.sorts import Sort
from ...core.statement import Law
from ...tree import BINDERS, COUNTS, INFINITY, ONE, TRUE, ZERO, Node, Symbol, make, substitute, var
from ..kernel.build import AVERAGES, at, between, both, conjuncts, le, ne
from ..kernel.goal import Goal
from ..kernel.rules import NoProof
from ..probability import events, means
from ..probability.laws import Distribution
from ..probability.space import INDEX, Space
from .indicators import event_of
from .joint import Joint


def last_letters(joint: Joint, factors: list[Node]) -> Iterator[Law]:
    """The named laws in a product on whose letters nothing else in it, and nothing given, may depend."""
    letters, given = joint.letters(*factors), joint.letters(*joint.given)
    parts = [part for factor in factors for part in joint.random_parts(factor)]
    sealed = joint.letters(*(part for part in parts if part.op == "conditional"))
    counting = joint.letters(*(limit for part in parts if part.op in ("sum", "prod") for limit in part.args[2:]))
    latest_first = list(reversed(joint.laws.items()))
    for symbol, law in sorted(latest_first, key=lambda item: item[0] in counting):
        if (
            symbol not in letters
            or law.is_arbitrary
            or symbol in sealed | joint.ancestors((letters | given) - {symbol})
        ):
            continue
        if symbol not in given or _are_other_entries(joint, law, factors):
            yield law


def _are_other_entries(joint: Joint, law: Law, factors: list[Node]) -> bool:
    """Whether the given terms speak of other entries of the family than the factors do."""
    own = [place for factor in factors for place in _entries(joint.goal, law.variable, factor)]
    if not law.index or any(place is None or inner is not joint.goal for inner, place in own):
        return False
    given = (place for term in joint.given for place in _entries(joint.goal, law.variable, term, *factors))
    return all(i and j and inner.plainly(ne(i, j)) for inner, j in given for _, i in own)


def _entries(goal: Goal, family: Node, node: Node, *beside: Node) -> Iterator[tuple[Goal, Node | None]]:
    """The index of each entry of the family, after a goal that knows its range. None stands for any other use."""
    if family.symbol not in node.free or not goal.is_random(node):
        return
    if node.op == "entry" and node.args[0] == family and not goal.is_random(node.args[1]):
        yield goal, node.args[1]
    elif node.op == "sum" and not goal.is_random(both(*node.args[2:])):
        letter, _, low, high = node.args
        index = goal.fresh(letter, node, *beside)
        yield from _entries(goal.assuming(between(low, index, high)), family, *at(node, index), *beside)
    elif node.op in ("var", "conditional", *BINDERS):
        yield goal, None
    else:
        yield from (place for arg in node.args for place in _entries(goal, family, arg, *beside))


def averaged(joint: Joint, law: Law, body: Node) -> Node:
    """The mean of the body given every random letter in it but that of the law, and given the law's parameters."""
    goal, letter = joint.goal, law.variable
    if any(part.op == "conditional" for node in (body, law.law) for part in joint.random_parts(node)):
        raise NoProof("a conditional mean is not held fixed")
    others = [joint.laws[symbol] for symbol in sorted(joint.letters(body, law.law) - {letter.symbol})]
    if law.is_plain and not others:
        return _by_plain_rules(goal, body)

    taken = [body, law.law, *goal.hypotheses, *(own.variable for own in joint.laws.values())]

    def fresh(like: Node, sort: Sort) -> Node:
        taken.append(goal.fresh(var(replace(like.symbol, sort=sort), like.shape), *taken))
        return taken[-1]

    fixed = {own.variable.symbol: fresh(own.variable, Sort(own.law.data in COUNTS)) for own in others}
    copy, long_enough = fresh(letter, Sort.RANDOM), []
    if INFINITY in letter.shape:
        length = fresh(INDEX, Sort.WHOLE)
        copy = var(copy.symbol, (length, ONE))
        long_enough = [le(place, length) for place in (ONE, *_places(body, letter))]

    def frozen(node: Node) -> Node:
        return _outside_means(node, {**fixed, letter.symbol: copy})

    held = [frozen(known) for known in (*_known_of(joint, others), *long_enough)]
    own = replace(law, variable=copy, law=frozen(law.law))
    context = replace(goal.context, laws=(*goal.context.laws, own), variables=(*goal.context.variables, copy))
    inner = Goal(context, goal.work).assuming(*(p for p in goal.hypotheses if not goal.is_random(p)), *held)
    if others and not own.index:
        inner.require(Distribution(own.law).conditions)
    value = _by_plain_rules(inner, frozen(body))
    stand_ins = {stand_in.symbol: joint.laws[symbol].variable for symbol, stand_in in fixed.items()}
    is_unfinished = any(part.op in AVERAGES and part.free & stand_ins.keys() for part in value.walk())
    if is_unfinished or value.free & (copy.free - letter.free):
        raise NoProof("the mean has no formula")
    return substitute(value, stand_ins)


def _by_plain_rules(goal: Goal, body: Node) -> Node:
    """The mean of a function of one letter whose law has fixed parameters."""
    happening = list(map(event_of, body.args if body.op == "mul" else (body,)))
    if event_of(body):  # with the other letters fixed, its normal form has this one alone on its side
        happening = [event_of(goal.normal(body)) or event_of(body)]
    if body.shape:
        value = means.by_linearity(goal, make("expect", body))
        return value if isinstance(value, Node) else value.node
    match happening:
        case [Node("eq", (count, value))] if (own := Joint(goal).law_of(count)) and own.law.data in COUNTS:
            distribution = Distribution(Space.of(goal, body).law(count))
            goal.poly(count)
            if not goal.is_random(value):
                doubts = [part for part in conjuncts(distribution.support(value)) if not goal.plainly(part)]
                if all(part.op == "le" for part in doubts):
                    mass = distribution.density(value)
                    return make("cases", mass, both(*doubts), ZERO, TRUE) if doubts else goal.normal(mass)
    if all(happening):
        return goal.normal(events.probability(goal, make("prob", both(*filter(None, happening)))))
    return goal.normal(make("expect", body))


def _outside_means(node: Node, letters: dict[Symbol, Node]) -> Node:
    """Write other letters for the random ones, except where those are averaged over."""
    if node.op in AVERAGES or node.free.isdisjoint(letters):
        return node
    if node.op == "var":
        return letters.get(node.symbol, node)
    return node.map(lambda arg: _outside_means(arg, letters))


def _places(body: Node, sequence: Node) -> list[Node]:
    """The upper limits of sums and the indices of entries, which say how much of a sequence is used."""
    parts = [part for part in body.walk() if sequence.symbol in part.free]
    places = [part.args[-1] for part in parts if part.op in ("sum", "prod", "each", "entry")]
    return [
        place for place in places if place.free <= body.free and place != INFINITY and sequence.symbol not in place.free
    ]


def _known_of(joint: Joint, laws: list[Law]) -> Iterator[Node]:
    """What holds almost surely of these letters alone."""
    goal, letters = joint.goal, {law.variable.symbol for law in laws}
    for hypothesis in filter(goal.is_random, goal.hypotheses):
        if joint.letters(hypothesis) <= letters and all(part.op != "conditional" for part in hypothesis.walk()):
            yield hypothesis
    for law in laws:
        if law.index:
            known = support(goal, make("entry", law.variable, law.index), law.law)
            yield from (make("each", law.index, part, ONE, law.variable.shape[0]) for part in known)
        elif not law.variable.shape:
            yield from support(goal, law.variable, law.law)


def support(goal: Goal, draw: Node, law: Node) -> list[Node]:
    """What a law says of a value. Of a binomial count that includes `≤ n`, for a random n too."""
    return [Distribution(law).interior(draw)] if law.args else []


def is_count(goal: Goal, claim: Node) -> bool:
    """A draw from a law on 0, 1, 2, ... is whole."""
    (draw,) = claim.args
    law = Joint(goal).law_of(draw) if goal.random else None
    return law is not None and law.law.data in COUNTS and not draw.shape and bool(goal.poly(draw))


def in_support(goal: Goal, node: Node) -> list[Node]:
    """Outside a mean, a letter whose law has random parameters lies in the support that they give it."""
    law = Joint(goal).law_of(node) if goal.random else None
    if not law or law.is_plain or node.shape or (node.op == "entry" and not law.index):
        return []
    return support(goal, node, substitute(law.law, {law.index.symbol: node.args[1]}) if law.index else law.law)
