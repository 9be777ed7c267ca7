"""Steps for the mean of a product that use what the givens say of the joint law."""

from collections.abc import Iterator
from itertools import combinations, permutations

from ...core.conditioning import indicator
from ...tree import Node, make
from ..kernel.build import (
    EVENTS,
    add,
    alike,
    both,
    mul,
    ne,
    sub,
)
from ..kernel.factors import reciprocal
from ..kernel.goal import Goal
from ..kernel.hypotheses import instances
from ..kernel.normal_form import Poly, read
from ..kernel.signs import gap, is_comparison
from ..probability.space import mean_of
from .joint import Joint, members
from .products import Product, factors_of, has_moments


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


def by_equation(product: Product) -> Node | None:
    """A given says what a letter is, or what the mean of some of the factors is given the rest."""
    goal, joint = product.goal, product.joint
    for atom, value in _solved_equations(goal, [product.node]):
        if atom.op != "conditional":
            if atom in product.factors:
                return product.mean_with(value, atom)
            continue
        body, *given = atom.args
        (monomial,) = read(body).terms
        rest, finer = product.without(*factors_of(monomial)), Joint(goal, tuple(given))
        is_circular = joint.mean(product.node) in value.walk()
        if rest is not None and finer.knows_all([*rest, *joint.given]) and has_moments(product) and not is_circular:
            goal.note("probability", "By the tower property, {} may stand for {}.", value, body)
            return joint.mean(mul(value, *rest))
    return None


def by_stated_moment(product: Product) -> Node | None:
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


def by_independence(product: Product) -> Node | None:
    """If A and B are independent given C, then given B and C a function of A and C has its mean given C alone."""
    goal, joint = product.goal, product.joint
    for _, hypothesis in [*goal.links(), *instances(goal, [product.node])]:
        if hypothesis.op != "independent" or not has_moments(product):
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


def by_coincidence(product: Product) -> Node | None:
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
