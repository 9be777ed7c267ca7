"""Steps for the mean of a product that change what is given."""

from ...tree import ONE, ZERO, Node, make
from ..kernel.build import (
    le,
    mul,
    power,
    replace,
)
from ..probability.space import INDEX, mean_of
from . import named, regression
from .joint import Joint, sources
from .products import Product, has_moments, outside_means


def by_tower(product: Product) -> Node | None:
    """Beside a conditional mean, the rest is averaged given the same terms. A lone one gives way to its body."""
    goal, joint = product.goal, product.joint
    conditionals = [factor for factor in product.factors if factor.op == "conditional"]
    for conditional in sorted(conditionals, key=lambda factor: -len(factor.args)):
        finer = Joint(goal, sources(conditional))
        if not finer.knows_all([*joint.given, *conditionals]) or not has_moments(product):
            continue
        listed = ", ".join("{}" for _ in finer.given)
        goal.note("probability", f"By the tower property, a mean may first be taken given {listed}.", *finer.given)
        if unknown := [factor for factor in product.factors if not finer.knows(factor)]:
            return product.mean_with(finer.mean(mul(*unknown)), *unknown)
        if sum(Joint(goal, sources(other)).knows_all(finer.given) for other in conditionals) == 1:
            return product.mean_with(conditional.args[0], conditional)
    return None


def with_fewer_conditions(product: Product) -> Node | None:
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


def over_last_letter(product: Product) -> Node | None:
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
    if has_moments(product) or all(k % 2 == 0 for _, k in product.monomial) or goal.plainly(le(0, product.node)):
        return True
    halves = (factors[: len(factors) // 2], factors[len(factors) // 2 :])
    return all(goal.attempt(goal.poly, mean_of(power(mul(*half), 2))) is not None for half in halves)


def by_symmetry(product: Product) -> Node | None:
    """Given totals over a family of identically distributed entries, each entry has the same share of them."""
    goal, joint = product.goal, product.joint
    draw, *_ = entries = [part for part in joint.random_parts(product.node) if part.op == "entry"] or [ZERO]
    law = joint.law_of(draw)
    if not law or law.is_arbitrary or not law.index or law.index.symbol in law.law.free or len(set(entries)) > 1:
        return None
    (size, _), index = law.variable.shape, goal.fresh(INDEX, product.node, *joint.given)
    term = outside_means(joint, product.node, draw, make("entry", law.variable, index))
    total = make("sum", index, term, ONE, size)

    def is_symmetric(node: Node) -> bool:
        parts = [part for part in joint.random_parts(node) if part.op in ("entry", "conditional", "sum")]
        is_local = node.op == "sum" and set(parts) == {node, make("entry", law.variable, node.args[0])}
        return is_local and node.args[2:] == (ONE, size) and _is_free_of_index(node, law.variable)

    is_alone = joint.letters(product.node, *joint.given) == {law.variable.symbol}
    if is_alone and all(map(is_symmetric, joint.given)) and goal.normal(total) in joint.given and has_moments(product):
        goal.note("probability", "By symmetry, each entry of {} has the same conditional mean.", law.variable)
        return make("div", total, size)
    return None


def _is_free_of_index(total: Node, family: Node) -> bool:
    """Whether the index of a sum stands only in the family's entry."""
    index, term, *_ = total.args
    rest = replace(term, make("entry", family, index), ONE)
    return rest.free.isdisjoint((index.symbol, family.symbol))


def by_regression(product: Product) -> Node | None:
    return regression.by_regression(product.joint, product.factors)


def by_bayes_rule(product: Product) -> Node | None:
    return regression.by_bayes_rule(product.joint, product.node) if has_moments(product) else None
