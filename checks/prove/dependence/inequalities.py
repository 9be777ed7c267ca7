"""Inequalities between means and probabilities, for any joint law."""

from collections.abc import Iterator
from itertools import combinations, permutations

from ...core.conditioning import indicator
from ...tree import TWO, ZERO, Node, call, make
from ..kernel.build import AVERAGES, add, eq, is_infinite, le, mul, neg, power, sub
from ..kernel.goal import Goal
from ..kernel.signs import gap, is_comparison
from ..order.comparisons import by_solver_thoroughly, formula
from ..probability.space import VALUE, is_plain, mean_of
from ..sums.inequalities.search import Instance, closes, usable
from ..sums.relevant_sums import visible
from .indicators import booles_bound, cells, events_in
from .joint import Joint, sources

MOST_QUANTITIES = 6
_MEANS = ("expect", "prob", "cov", "conditional")


def _joint_of(goal: Goal, claim: Node) -> Joint:
    """The inside of the claim's outermost conditional mean, if it has one."""
    conditionals = list(visible(claim, "conditional"))
    return Joint.of(goal, sources(conditionals[0]) if conditionals else ())


def by_monotonicity(goal: Goal, claim: Node) -> bool:
    """The claim compares the means of two terms that compare so almost surely. This gives Markov's inequality."""
    if is_plain(goal, claim) or not is_comparison(claim) or not any(part.op in _MEANS for part in claim.walk()):
        return False
    gap(goal, claim)
    joint = _joint_of(goal, claim)
    pointwise = claim.map(lambda side: _integrand(joint, side))
    if pointwise == claim or not joint.knows(claim):
        return False
    goal.note("probability", "Take the mean on both sides of {}.", pointwise)
    with goal.nested("taking means", 1):
        return joint.goal.holds(pointwise)


def _integrand(joint: Joint, node: Node) -> Node:
    """A term whose mean is the node. The node is a function of what is given."""
    match node:
        case Node("conditional", (body, *given)) if Joint.of(joint.goal, given) == joint:
            return body
        case Node("expect", (body,)) if not joint.given:
            return body
        case Node("prob", (event,)) if not joint.given:
            return indicator(event)
        case Node("cov", (a, b)) if not (joint.given or a.shape or b.shape):
            return power(sub(a, mean_of(a)), 2) if a == b else mul(sub(a, mean_of(a)), sub(b, mean_of(b)))
        case Node("add" | "neg"):
            return node.map(lambda term: _integrand(joint, term))
        case Node("div", (above, below)):
            return make("div", _integrand(joint, above), below)
        case Node("sum", (index, body, *limits)) if not any(map(is_infinite, limits)):
            return make("sum", index, _integrand(joint, body), *limits)
        case Node("mul", factors):
            for at, factor in enumerate(factors):
                if (integrand := _integrand(joint, factor)) != factor:
                    return make("mul", *factors[:at], integrand, *factors[at + 1 :])
    return node


def by_booles_inequality(goal: Goal, claim: Node) -> bool:
    """Bound the chance that all of a family happen from below, so that the methods for sums can go on."""
    if is_plain(goal, claim) or not any(part.op == "each" for part in claim.walk()):
        return False
    difference = gap(goal, claim)
    for chance in (atom.node for atom in difference.atoms if atom.kind == "prob" and atom.node.args[0].op == "each"):
        slope, rest = difference.linear(chance) or (None, None)
        if slope and rest is not None and goal.plainly(le(0, slope.node)):
            bound = booles_bound(Joint.of(goal), *chance.args)
            goal.note("probability", "By Boole's inequality, {} is at least {}.", chance, bound)
            return goal.holds(make(claim.op, ZERO, add(mul(slope.node, bound), rest.node)))
    return False


def by_general_inequalities(goal: Goal, claim: Node) -> bool:
    """Give the solver what holds for every law, of the events and the quantities in the claim and in the givens."""
    if is_plain(goal, claim) or not any(part.op in _MEANS for part in claim.walk()):
        return False
    formula(goal, claim)
    joint = _joint_of(goal, claim)
    stated = [
        claim,
        *(p for p in goal.hypotheses if is_comparison(p) and not goal.is_random(p) and p.free & claim.free),
    ]
    laws = (joint.laws[letter].law for p in stated for letter in p.free & goal.random)
    is_of_events = all(law.data == "event" for law in laws)  # then the signs of the cells say all that there is
    found: list[Instance] = []
    with goal.nested("general inequalities", 1):
        for source in (_about_events, *(() if is_of_events else (_about_signs, _about_squares, _about_products))):
            new = list(source(joint, stated))
            found += new
            if new and closes(goal, "probability", found, lambda known: _suffice(goal, claim, known)):
                return True
        return bool(found) and closes(goal, "probability", found, lambda known: _suffice(goal, claim, known, True))


def _suffice(goal: Goal, claim: Node, known: list[Node], thoroughly: bool = False) -> bool:
    """With each mean taken as a mere number, and then multiplied out."""
    letters: dict[Node, Node] = {}
    for mean in dict.fromkeys(mean for p in (claim, *known) for mean in visible(p, *_MEANS) if not mean.shape):
        letters[mean] = goal.fresh(VALUE, claim, *known, *letters.values())

    def in_letters(node: Node) -> Node:
        if node in letters or node.op in AVERAGES:
            return letters.get(node, node)
        return node if node.op in ("sum", "prod", "each") else node.map(in_letters)

    general = usable(goal, (("", in_letters(p)) for p in (*goal.hypotheses, *known) if is_comparison(p)))
    for inner, p in ((goal.assuming(*general), in_letters(claim)), (goal.assuming(*known), claim)):
        if inner.attempt(by_solver_thoroughly, inner, p) if thoroughly else inner.plainly(p):
            return True
    return False


def _atoms(joint: Joint, stated: list[Node]) -> list[Node]:
    """The means in the normal forms of the comparisons, which are given the same terms as the joint."""
    goal = joint.goal
    forms = [goal.attempt(gap, goal, p) for whole in stated for p in visible(whole, "eq", "ne", "lt", "le")]
    means = (mean for form in forms if form for mean in visible(form.node, *_MEANS))
    return [mean for mean in dict.fromkeys(means) if sources(mean) == joint.given]


def _about_events(joint: Joint, stated: list[Node]) -> Iterator[Instance]:
    events = list(dict.fromkeys(event for atom in _atoms(joint, stated) for event in events_in(atom)))
    if events:
        yield from (("the sign of a probability", fact) for fact in cells(joint, events))


def _bodies(stated: list[Node]) -> list[Node]:
    """What the means in the comparisons are taken of, as it is written."""
    means = (part for p in stated for part in p.walk() if part.op in _MEANS and part.free <= p.free)
    bodies = [indicator(*mean.args) if mean.op == "prob" else mean.args[0] for mean in means]
    return [body for body in dict.fromkeys(bodies) if not body.shape]


def _about_signs(joint: Joint, stated: list[Node]) -> Iterator[Instance]:
    """Means are in the order of their terms, and a term has a known sign on the event that compares it."""
    goal, bodies = joint.goal, _bodies(stated)[:MOST_QUANTITIES]
    bounds = [side for p in goal.hypotheses if p.op in ("lt", "le") and goal.is_random(p) for side in p.args]
    fixed = [bound for bound in dict.fromkeys([ZERO, *bounds]) if not goal.is_random(bound)]
    for small, large in permutations([*bodies, *fixed], 2):
        for low in (small, neg(small)) if large.data == "abs" else (small,):
            if goal.is_random(add(low, large)) and goal.plainly(le(low, large)):
                yield "monotonicity", le(joint.mean(low), joint.mean(large))
    lows, highs = ([p for p in goal.hypotheses if p.op in ("lt", "le") and goal.is_random(p.args[k])] for k in (1, 0))
    for (low, term), (other, high) in ((p.args, q.args) for p in lows for q in highs):
        if term == other:
            yield "monotonicity", le(0, joint.mean(mul(sub(term, low), sub(high, term))))
    for event in _comparisons(bodies):
        excess = sub(*reversed(event.args))
        yield "the sign of a term on an event", le(0, joint.mean(mul(excess, indicator(event))))
        yield "the sign of a term on an event", le(joint.mean(mul(excess, indicator(make("not", event)))), 0)


def _comparisons(bodies: list[Node]) -> list[Node]:
    conditions = (body.args[1] for body in bodies if body.op == "cases")
    return [condition for condition in dict.fromkeys(conditions) if condition.op in ("lt", "le")]


def _quantities(joint: Joint, stated: list[Node]) -> list[Node]:
    """The terms that are squared, or multiplied by another, inside a mean; and then the bodies themselves."""
    covariances = (part for p in stated for part in p.walk() if part.op == "cov" and part.free <= p.free)
    found = [term for covariance in covariances for term in covariance.args]
    bodies = _bodies(stated)
    for body in bodies:
        inside = body.args[0] if body.data == "abs" else body
        if inside.op == "pow" and inside.args[1].op == "num" and inside.args[1].value % 2 == 0:
            found.append(power(inside.args[0], inside.args[1].value / 2))
        elif inside.op == "mul" and len(inside.args) == 2:
            found += inside.args if inside == body else [call("abs", factor) for factor in inside.args]
    found += [side for event in _comparisons(bodies) for side in event.args]
    found += [body for body in bodies if body.op not in ("mul", "pow")]
    return [term for term in dict.fromkeys(found) if not term.shape and not joint.knows(term)][:MOST_QUANTITIES]


def _about_squares(joint: Joint, stated: list[Node]) -> Iterator[Instance]:
    """A square has no negative mean: that of a quantity, a sum, a difference, or a step from one mean to the next."""
    quantities = _quantities(joint, stated)
    conditionals = (part for p in stated for part in p.walk() if part.op == "conditional" and part.free <= p.free)
    levels = [Joint(joint.goal, given) for given in dict.fromkeys([joint.given, *map(sources, conditionals)])]
    roots = [combine(u, v) for u, v in combinations(quantities, 2) for combine in (add, sub)]
    for u in quantities:
        roots += [sub(a, b) for a, b in combinations([ZERO, u, *(level.mean(u) for level in levels)], 2)]
    for root in roots:
        yield "the sign of the mean of a square", le(0, joint.mean(power(root, TWO)))


def _about_products(joint: Joint, stated: list[Node]) -> Iterator[Instance]:
    def covariance(u: Node, v: Node) -> Node:
        return sub(joint.mean(mul(u, v)), mul(joint.mean(u), joint.mean(v))) if joint.given else make("cov", u, v)

    quantities = _quantities(joint, stated)
    yield from (("the sign of a variance", le(0, covariance(u, u))) for u in quantities)
    for u, v in combinations(quantities[:4], 2):
        squares = mul(joint.mean(power(u, 2)), joint.mean(power(v, 2)))
        yield "the Cauchy–Schwarz inequality", le(power(joint.mean(mul(u, v)), 2), squares)
        yield "the Cauchy–Schwarz inequality", le(power(covariance(u, v), 2), mul(covariance(u, u), covariance(v, v)))


def by_zero_mean_square(goal: Goal, claim: Node) -> bool:
    """Two terms are equal almost surely if the square of their difference has the mean 0."""
    match claim.args:
        case Node("prob", (Node("eq") as equation,)), chance if chance == add(1):
            claim = equation
    if is_plain(goal, claim) or not is_comparison(claim) or not goal.is_random(claim):
        return False
    goal.note("probability", "The square of the difference of the sides of {} has the mean 0.", claim)
    return goal.plainly(eq(mean_of(power(sub(*claim.args), 2)), 0))
