"""Conditioning on what comes later: Bayes' rule for a count, and regression among jointly normal variables."""

from ...core.conditioning import indicator
from ...core.sorts import Sort
from ...tree import COUNTS, Node, Symbol, make, substitute, var
from ..kernel.build import AVERAGES, add, div, eq, is_infinite, le, mul, sub, whole
from ..kernel.rules import NoProof
from ..probability.laws import Distribution
from ..probability.space import mean_of
from .joint import Joint


def is_normal(joint: Joint, node: Node) -> bool:
    """Whether it is affine in normal letters, whose means are such terms too and whose variances are fixed."""
    goal = joint.goal
    if not goal.is_random(node):
        return True
    random = [arg for arg in node.args if goal.is_random(arg)]
    match node.op, node.args:
        case "var", _:
            law = joint.laws[node.symbol].law
            return law.data == "normal" and is_normal(joint, law.args[0]) and not goal.is_random(law.args[1])
        case "add" | "neg" | "transpose" | "matrix", parts:
            return all(is_normal(joint, part) for part in parts)
        case "mul" | "matmul", _:
            return len(random) == 1 and is_normal(joint, *random)
        case "div" | "entry", (first, *_):
            return random == [first] and is_normal(joint, first)
        case "sum", (_, body, *limits):
            return random == [body] and not any(map(is_infinite, limits)) and is_normal(joint, body)
    return False


def by_regression(joint: Joint, factors: list[Node]) -> Node | None:
    """Each factor is its least-squares projection on the conditions, plus a residual that is independent of them."""
    goal = joint.goal
    if not joint.given or len(factors) > 2 or not all(is_normal(joint, term) for term in (*factors, *joint.given)):
        return None
    if any(term.shape for term in (*factors, *joint.given)):
        return _on_a_vector(joint, factors)
    basis: list[Node] = []  # by Gram and Schmidt

    def explained(term: Node) -> Node:
        slopes = (goal.normal(div(make("cov", term, axis), make("cov", axis, axis))) for axis in basis)
        return add(goal.normal(mean_of(term)), *map(mul, slopes, basis))

    for condition in joint.given:
        basis.append(goal.normal(sub(condition, explained(condition))))
    goal.note("probability", "Jointly normal variables have a linear regression, whose residual is independent.")
    fits = list(map(explained, factors))
    return fits[0] if len(fits) == 1 else add(mul(*fits), make("cov", *map(sub, factors, fits)))


def _on_a_vector(joint: Joint, factors: list[Node]) -> Node | None:
    match factors, joint.given:
        case [term], [condition] if term.shape and condition.shape:
            gain = make("matmul", make("cov", term, condition), make("inverse", make("cov", condition, condition)))
            return add(mean_of(term), make("matmul", gain, sub(condition, mean_of(condition))))
    return None


def by_bayes_rule(joint: Joint, body: Node) -> Node | None:
    """Given a count, the mean is the elementary one on the event that the count has its value."""
    goal = joint.goal
    if len(joint.given) != 1 or joint.given[0].shape:
        return None
    (count,) = joint.given
    laws = [joint.laws[letter].law for letter in joint.letters(count)]
    if not all(law.data in COUNTS for law in laws) or not goal.plainly(whole(count)):
        return None
    value = goal.fresh(var(Symbol("k", sort=Sort.WHOLE)), body, count)
    ends = [Distribution(law) for law in laws if count.op == "var"]
    bounds = [le(0, count), *(le(law.low, count) for law in ends), *(le(count, law.high) for law in ends)]
    fixed = [make(bound.op, *(value if side == count else side for side in bound.args)) for bound in bounds]
    possible = [
        own
        for own, bound in zip(fixed, bounds)
        if not goal.is_random(own) and not any(map(is_infinite, own.args)) and goal.plainly(bound)
    ]
    seen = eq(count, value)
    quotient = goal.assuming(*possible).normal(div(mean_of(mul(body, indicator(seen))), make("prob", seen)))
    if any(part.op in AVERAGES and value.symbol in part.free for part in quotient.walk()):
        raise NoProof("the mean has no formula")
    goal.note("probability", "Bayes' rule gives the mean for each value of {}.", count)
    return substitute(quotient, {value.symbol: count})
