"""The normal form of a mean, conditional or not, when the letters in it may depend on each other.

The body is multiplied out, and what is given is taken out of each term. The product that remains goes through `STEPS`,
and is an atom if none of them applies.
"""

from collections.abc import Callable, Iterator
from itertools import combinations, permutations
from typing import NamedTuple

from ...core.conditioning import indicator
from ...tree import BINDERS, COUNTS, ONE, TRUE, ZERO, Node, call, make, substitute
from ..kernel.build import (
    EVENTS,
    add,
    alike,
    at,
    both,
    conjuncts,
    implies,
    is_infinite,
    le,
    mul,
    ne,
    power,
    replace,
    sub,
)
from ..kernel.factors import reciprocal
from ..kernel.goal import Goal
from ..kernel.hypotheses import instances
from ..kernel.normal_form import Monomial, Poly, read
from ..kernel.rules import NoProof
from ..kernel.signs import gap, is_comparison
from ..probability.laws import Distribution
from ..probability.space import INDEX, is_plain, mean_of
from . import named, regression
from .indicators import event_of, is_in_partition
from .integrability import has_all_moments
from .joint import Joint, members, sources


class Product(NamedTuple):
    """A product of random atoms, none of which is given."""

    joint: Joint
    monomial: Monomial

    @property
    def goal(self) -> Goal:
        return self.joint.goal

    @property
    def node(self) -> Node:
        return Poly.term(self.monomial).node

    @property
    def factors(self) -> list[Node]:
        """A whole power counts as so many factors."""
        return _factors(self.monomial)

    @property
    def events(self) -> list[Node]:
        return list(filter(None, map(event_of, self.factors)))

    def without(self, *removed: Node) -> list[Node] | None:
        """The other factors, if it has these."""
        rest = self.factors
        for factor in removed:
            if factor not in rest:
                return None
            rest.remove(factor)
        return rest

    def mean_with(self, new: Node, *old: Node) -> Node:
        """The mean of the product with `new` in place of some of its factors."""
        return self.joint.mean(mul(new, *self.without(*old) or ()))


def _factors(monomial: Monomial) -> list[Node]:
    powers = ([atom.node] * int(k) if k in range(1, 13) else [power(atom.node, k)] for atom, k in monomial)
    return [factor for repeated in powers for factor in repeated]


def of_mean(goal: Goal, node: Node) -> Node | Poly | None:
    """The rule for `expect`, `prob` and `conditional`. It leaves alone what the rules for independent laws can do."""
    body, *given = node.args
    if is_plain(goal, node) and not _has_joint_events(goal, node):
        return None
    joint = Joint.of(goal, given)
    body = indicator(body) if node.op == "prob" else body
    if body.shape:
        return _of_matrix(joint, body)
    if joint.knows(body):
        joint.goal.poly(body)
        return goal.poly(body)
    terms = joint.goal.poly(body).split(lambda atom: not joint.knows(atom.node))
    goal.note("probability", "A mean is linear, and what is given is taken out of it.")
    means = (factor * _of_product(Product(joint, monomial)) for monomial, factor in terms.items())
    return Poly.sum(means)


def _has_joint_events(goal: Goal, node: Node) -> bool:
    """Whether it is the mean of a term with an indicator, or the chance of a value together with another event."""
    (body,) = node.args
    if node.op == "prob":
        return body.op == "and" and any(part.op == "eq" for part in body.walk())
    parts = Joint(goal).random_parts(body)
    return not body.shape and any(part.op == "cases" and part.args[2:3] == (ZERO,) for part in parts)


def _of_product(product: Product) -> Poly:
    if not product.monomial:
        return Poly.number(1)
    return product.goal.remember(("mean", product.joint.given, product.monomial), lambda: _by_steps(product))


def _by_steps(product: Product) -> Poly:
    goal = product.goal

    def result(step: Callable[[Product], Node | None]) -> Poly | None:
        value = step(product)
        return None if value is None else goal.poly(value)

    for step in STEPS:
        if (found := goal.attempt(result, step)) is not None:
            return found
    if not _has_moments(product) and not _is_said_to_exist(product):
        raise NoProof("the mean is not known to exist")
    if not product.joint.given and len(product.events) == len(product.factors):
        return goal.atom(make("prob", both(*product.events)))
    return goal.atom(product.joint.mean(product.node))


def _has_moments(product: Product) -> bool:
    return has_all_moments(product.joint, product.node)


def _is_said_to_exist(product: Product) -> bool:
    goal = product.goal
    said = (p.args[0] for p in goal.hypotheses if p.op == "eq" and p.args[0] == p.args[1])
    return any(goal.attempt(goal.normal, *mean.args) == product.node for mean in said if mean.op == "expect")


def _term_by_term(product: Product) -> Node | None:
    """A sum over a fixed range goes outside."""
    goal = product.goal
    for factor in product.factors:
        if factor.op == "sum" and not any(goal.is_random(end) or is_infinite(end) for end in factor.args[2:]):
            letter, _, low, high = factor.args
            index = goal.fresh(letter, product.node, *product.joint.given)
            return make("sum", index, product.mean_with(*at(factor, index), factor), low, high)
    return None


def _of_partition(product: Product) -> Node | None:
    """Two events of a partition are the same or disjoint."""
    entries = [
        event.args[0] for event in product.events if event.op == "occurs" and is_in_partition(product.goal, *event.args)
    ]
    for first, second in combinations(entries, 2):
        (family, i), (other_family, j) = first.args, second.args
        if family == other_family and not product.goal.is_random(both(i, j)):
            return mul(make("delta", i, j), product.mean_with(ONE, indicator(make("occurs", second))))
    return None


def _of_tied_events(product: Product) -> Node | None:
    """The events cannot happen together, or one follows from the others."""
    goal, events = product.goal, product.events
    may_be_tied = any(event.op != "occurs" for event in events) or any(map(goal.is_random, goal.hypotheses))
    if len(events) < 2 or not may_be_tied:
        return None
    if goal.plainly(make("not", both(*events))):
        return ZERO
    for event in events:
        if goal.plainly(implies(both(*(other for other in events if other != event)), event)):
            return product.mean_with(ONE, indicator(event))
    return None


def _at_known_value(product: Product) -> Node | None:
    """On the event X = x, the other factors may have x for X."""
    joint = product.joint
    for event in (event for event in product.events if event.op == "eq"):
        draw, value = event.args
        if joint.law_of(draw) and not joint.goal.is_random(value):
            rest = mul(*product.without(indicator(event)) or ())
            if (changed := _outside_means(joint, rest, draw, value)) != rest:
                return joint.mean(mul(indicator(event), changed))
    return None


def _outside_means(joint: Joint, node: Node, old: Node, new: Node) -> Node:
    """Write `new` for `old` where that is not averaged over, nor given, nor under a binder of one of their letters."""
    if node == old:
        return new
    is_captured = node.op in BINDERS and node.args[0].symbol in old.free | new.free
    if is_captured or node.op == "conditional" or not joint.goal.is_random(node):
        return node
    return node.map(lambda arg: _outside_means(joint, arg, old, new))


def _solved_equations(goal: Goal, near: list[Node]) -> Iterator[tuple[Node, Node]]:
    """Each equation that holds almost surely, solved for its largest conditional mean or else for its last letter."""
    order = list(Joint(goal).laws)
    for home, hypothesis in [*goal.links(), *instances(goal, near)]:
        if hypothesis.op != "eq" or not is_comparison(hypothesis) or not goal.is_random(hypothesis):
            continue
        before = home
        while any(hypothesis in source.walk() for source in before.hypotheses) and before.parent:
            before = before.parent  # the hypothesis that it has probability 1 would bring it back
        known = before.attempt(gap, before, hypothesis) or home.attempt(gap, home, hypothesis) or Poly({})
        atoms = [atom.node for atom in known.atoms]
        conditionals = sorted((atom for atom in atoms if atom.op == "conditional"), key=lambda atom: -atom.size)
        letters = [atom for atom in atoms if (law := Joint(goal).law_of(atom)) and law.is_arbitrary]
        letters.sort(key=lambda atom: (atom != hypothesis.args[0], -max(map(order.index, Joint(goal).letters(atom)))))
        for atom in conditionals or letters:
            slope, rest = known.linear(atom) or (Poly({}), known)
            if slope.constant:
                yield atom, (-rest * reciprocal(slope)).node
                break


def _by_equation(product: Product) -> Node | None:
    """A given says what a letter is, or what the mean of some of the factors is given the rest."""
    goal, joint = product.goal, product.joint
    for atom, value in _solved_equations(goal, [product.node]):
        if atom.op != "conditional":
            if atom in product.factors:
                return product.mean_with(value, atom)
            continue
        body, *given = atom.args
        (monomial,) = read(body).terms
        rest, finer = product.without(*_factors(monomial)), Joint(goal, tuple(given))
        is_circular = joint.mean(product.node) in value.walk()
        if rest is not None and finer.knows_all([*rest, *joint.given]) and _has_moments(product) and not is_circular:
            goal.note("probability", "By the tower property, {} may stand for {}.", value, body)
            return joint.mean(mul(value, *rest))
    return None


def _by_tower(product: Product) -> Node | None:
    """Beside a conditional mean, the rest is averaged given the same terms. A lone one gives way to its body."""
    goal, joint = product.goal, product.joint
    conditionals = [factor for factor in product.factors if factor.op == "conditional"]
    for conditional in sorted(conditionals, key=lambda factor: -len(factor.args)):
        finer = Joint(goal, sources(conditional))
        if not finer.knows_all([*joint.given, *conditionals]) or not _has_moments(product):
            continue
        listed = ", ".join("{}" for _ in finer.given)
        goal.note("probability", f"By the tower property, a mean may first be taken given {listed}.", *finer.given)
        if unknown := [factor for factor in product.factors if not finer.knows(factor)]:
            return product.mean_with(finer.mean(mul(*unknown)), *unknown)
        if sum(Joint(goal, sources(other)).knows_all(finer.given) for other in conditionals) == 1:
            return product.mean_with(conditional.args[0], conditional)
    return None


def _by_independence(product: Product) -> Node | None:
    """If A and B are independent given C, then given B and C a function of A and C has its mean given C alone."""
    goal, joint = product.goal, product.joint
    for _, hypothesis in [*goal.links(), *instances(goal, [product.node])]:
        if hypothesis.op != "independent" or not _has_moments(product):
            continue
        sides, given = hypothesis.args[:2], hypothesis.args[2:]
        if any(condition.op in EVENTS for condition in given):
            if found := _independent_on_event(product, *hypothesis.args):
                return found
            continue
        shared = Joint.of(goal, given)
        for first, second in permutations(Joint.of(goal, (side, *given)) for side in sides):
            own = [factor for factor in product.factors if first.knows(factor) and not shared.knows(factor)]
            others = [*(product.without(*own) or ()), *joint.given]
            if own and second.knows_all(others) and not shared.knows_all(others):
                goal.note("probability", "Use that {}.", hypothesis)
                return product.mean_with(shared.mean(mul(*own)), *own)
    return None


def _independent_on_event(product: Product, first: Node, second: Node, event: Node) -> Node | None:
    """Given an event, the mean of a product is the product of the means."""
    goal = product.goal
    within = goal.poly(indicator(event))
    rest = product.without(within.node)
    if product.joint.given or rest is None:
        return None
    left = [factor for factor in rest if Joint.of(goal, members(first)).knows(factor)]
    right = product.without(within.node, *left) or []
    if not (left and right and Joint.of(goal, members(second)).knows_all(right)):
        return None
    return make("div", mul(*(mean_of(mul(within.node, *side)) for side in (left, right))), make("prob", event))


def _over_range_of_count(product: Product) -> Node | None:
    """Where an event confines the only letter, a count, the mean is a sum over the values that are left."""
    goal, joint = product.goal, product.joint
    laws = [joint.laws[letter] for letter in joint.letters(product.node)]
    cut = next((factor for factor in product.factors if factor.op == "cases" and factor.args[2:] == (ZERO, TRUE)), None)
    if joint.given or len(laws) != 1 or cut is None or len(product.events) == len(product.factors):
        return None
    (law,) = laws
    if law.index or not law.is_plain or law.law.data not in COUNTS:
        return None
    distribution, value = Distribution(law.law), goal.fresh(INDEX, product.node)
    rest = mul(cut.args[0], *product.without(cut) or ())
    term, event = (_outside_means(joint, part, law.variable, value) for part in (rest, cut.args[1]))
    low, high = _range_on(goal, event, value, distribution)
    if goal.is_random(term):
        return None
    weighted = mul(term, distribution.density(value))
    if not is_infinite(high):
        return make("sum", value, weighted, low, high)
    if event_of(cut) and has_all_moments(joint, rest):
        return sub(mean_of(rest), make("sum", value, weighted, distribution.low, add(low, -1)))
    goal.assuming(le(low, value)).require(le(0, term))
    return make("sum", value, substitute(weighted, {value.symbol: add(value, low)}), ZERO, high)


def _range_on(goal: Goal, event: Node, value: Node, distribution: Distribution) -> tuple[Node, Node]:
    """The least and the greatest value in the support at which the event, a conjunction of bounds, happens."""
    low, high = distribution.low, distribution.high
    for part in conjuncts(event):
        line = gap(goal, part).linear(value) if part.op == "le" else None
        if line is None or line[0] not in (1, -1):
            goal.require(part)
        elif line[0] == 1:
            low = call("max", low, call("ceil", (-line[1]).node))
        else:
            last = call("floor", line[1].node)
            high = last if is_infinite(high) else call("min", high, last)
    return goal.normal(low), high if is_infinite(high) else goal.normal(high)


def _by_coincidence(product: Product) -> Node | None:
    """Two entries of a family are one or are not, and more may be known of each case than of the whole."""
    goal, joint = product.goal, product.joint
    own, given = (
        [part for part in terms if part.op == "entry" and joint.law_of(part)]
        for terms in (product.factors, joint.given)
    )
    for first, second in combinations(dict.fromkeys([*own, *given]), 2):
        (family, i), (other_family, j) = first.args, second.args
        if family != other_family or first not in own or goal.is_random(both(i, j)) or goal.plainly(ne(i, j)):
            continue
        apart = goal.assuming(ne(i, j)).normal(joint.mean(product.node))
        if alike(joint.mean(product.node)) not in apart.walk() and not product.events:
            together = joint.mean(mul(*(second if factor == first else factor for factor in product.factors)))
            return add(apart, mul(make("delta", i, j), sub(together, apart)))
    return None


def _by_stated_moment(product: Product) -> Node | None:
    """A given about every member of a family says what this mean is, in terms of smaller ones."""
    goal, mean = product.goal, product.joint.mean(product.node)
    for home, instance in instances(goal, [product.node]):
        if instance.op == "implies" and goal.plainly(instance.args[0]):
            home, instance = home.assuming(instance.args[0]), instance.args[1]
        if instance.op != "eq" or not is_comparison(instance) or goal.is_random(instance):
            continue
        slope, rest = (home.attempt(gap, home, instance) or Poly({})).linear(mean) or (Poly({}), Poly({}))
        if slope.constant and all(atom.node.size < mean.size for atom in rest.atoms if goal.random & atom.node.free):
            return (-rest * reciprocal(slope)).node
    return None


def _by_symmetry(product: Product) -> Node | None:
    """Given totals over a family of identically distributed entries, each entry has the same share of them."""
    goal, joint = product.goal, product.joint
    draw, *_ = entries = [part for part in joint.random_parts(product.node) if part.op == "entry"] or [ZERO]
    law = joint.law_of(draw)
    if not law or law.is_arbitrary or not law.index or law.index.symbol in law.law.free or len(set(entries)) > 1:
        return None
    (size, _), index = law.variable.shape, goal.fresh(INDEX, product.node, *joint.given)
    term = _outside_means(joint, product.node, draw, make("entry", law.variable, index))
    total = make("sum", index, term, ONE, size)

    def is_symmetric(node: Node) -> bool:
        parts = [part for part in joint.random_parts(node) if part.op in ("entry", "conditional", "sum")]
        is_local = node.op == "sum" and set(parts) == {node, make("entry", law.variable, node.args[0])}
        return is_local and node.args[2:] == (ONE, size) and _is_free_of_index(node, law.variable)

    is_alone = joint.letters(product.node, *joint.given) == {law.variable.symbol}
    if is_alone and all(map(is_symmetric, joint.given)) and goal.normal(total) in joint.given and _has_moments(product):
        goal.note("probability", "By symmetry, each entry of {} has the same conditional mean.", law.variable)
        return make("div", total, size)
    return None


def _is_free_of_index(total: Node, family: Node) -> bool:
    """Whether the index of a sum stands only in the family's entry."""
    index, term, *_ = total.args
    rest = replace(term, make("entry", family, index), ONE)
    return rest.free.isdisjoint((index.symbol, family.symbol))


def _with_fewer_conditions(product: Product) -> Node | None:
    """A condition adds nothing if it is independent of all the rest, or drawn last from the other conditions."""
    joint = product.joint
    for condition in joint.given:
        coarser = Joint(joint.goal, tuple(other for other in joint.given if other != condition))
        before = joint.ancestors(joint.letters(product.node, *coarser.given))
        own = joint.letters(condition)
        laws = [joint.laws[letter] for letter in own]
        are_drawn_last = all(not law.is_arbitrary and coarser.knows(law.law) for law in laws) and before.isdisjoint(own)
        if are_drawn_last or before.isdisjoint(joint.ancestors(own)):
            return coarser.mean(product.node)
    return None


def _over_last_letter(product: Product) -> Node | None:
    """Average over a letter that nothing else depends on, with the others held fixed."""
    goal, joint = product.goal, product.joint
    for law in named.last_letters(joint, product.factors):
        own = [factor for factor in product.factors if law.variable.symbol in joint.letters(factor)]
        is_independent = joint.letters(*own, law.law) == {law.variable.symbol}
        value = goal.attempt(named.averaged, joint, law, mul(*own))
        if value and (is_independent or _converges_absolutely(product)):
            if not is_independent:
                goal.note("probability", "By the tower property, average over {} first.", law.variable)
            rest = joint.mean(mul(*product.without(*own) or ()))
            return mul(value, rest) if is_independent else product.mean_with(value, *own)
    return None


def _converges_absolutely(product: Product) -> bool:
    """Whether the mean exists as soon as the repeated one does, by Tonelli's theorem or by |fg| ≤ f² + g²."""
    goal, factors = product.goal, product.factors
    if _has_moments(product) or all(k % 2 == 0 for _, k in product.monomial) or goal.plainly(le(0, product.node)):
        return True
    halves = (factors[: len(factors) // 2], factors[len(factors) // 2 :])
    return all(goal.attempt(goal.poly, mean_of(power(mul(*half), 2))) is not None for half in halves)


def _by_regression(product: Product) -> Node | None:
    return regression.by_regression(product.joint, product.factors)


def _by_bayes_rule(product: Product) -> Node | None:
    return regression.by_bayes_rule(product.joint, product.node) if _has_moments(product) else None


# Each gives a term equal to the product's mean, which exists if that term is defined. The first such term is taken.
STEPS: tuple[Callable[[Product], Node | None], ...] = (
    _term_by_term,
    _of_partition,
    _of_tied_events,
    _at_known_value,
    _over_range_of_count,
    _by_equation,
    _by_stated_moment,
    _by_tower,
    _by_independence,
    _over_last_letter,
    _with_fewer_conditions,
    _by_regression,
    _by_symmetry,
    _by_coincidence,
    _by_bayes_rule,
)


def _of_matrix(joint: Joint, body: Node) -> Node | None:
    """A random vector or matrix is averaged as a whole, one letter at a time."""
    if joint.knows(body):
        return body
    if body.op == "matrix":
        return body.map(joint.mean)
    if not has_all_moments(joint, body):
        return None
    if body.op == "conditional" and Joint.of(joint.goal, sources(body)).knows_all(joint.given):
        return joint.mean(body.args[0])
    for law in named.last_letters(joint, [body]):
        return joint.mean(named.averaged(joint, law, body))
    return regression.by_regression(joint, [body])


def about_mean(goal: Goal, node: Node) -> Iterator[Node]:
    """What the solver is told of a mean that is an atom: its sign, and that of a variance."""
    if is_plain(goal, node) or node.shape:
        return
    joint = Joint.of(goal, sources(node))
    body, *_ = node.args
    if joint.goal.plainly(le(0, body)):
        yield le(0, node)
    if body.op == "pow" and body.args[1] == add(2):
        yield le(power(joint.mean(body.args[0]), 2), node)
