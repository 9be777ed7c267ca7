"""Proof by cases: on what the claim's own terms distinguish, and on the hypotheses' alternatives."""

from collections.abc import Iterator

from ...tree import ZERO, Node, num
from ..kernel.build import both, eq, le, lt, negation
from ..kernel.defined import require_defined
from ..kernel.factors import factor
from ..kernel.goal import Goal
from ..kernel.matching import subterms
from ..kernel.signs import gap, is_comparison

# Each level doubles the work on a claim that is false.
MOST_NESTED = 4
FEW_VALUES = 12


def _distinctions(node: Node) -> Iterator[Node]:
    """Conditions under which a term simplifies."""
    match node.data if node.op == "call" else node.op, node.args:
        case "cases", parts:
            yield from parts[1::2]
        case "delta", (i, j):
            yield eq(i, j)
        case "abs", (a,):
            yield le(ZERO, a)
        case "sign" | "root", (a, *_):
            yield from (lt(ZERO, a), lt(a, ZERO))
        case "max" | "min", (a, b):
            yield le(a, b)
        case "binom", (n, k):
            yield from (le(ZERO, k), le(k, n))
        case "pow", (a, b) if b.free and not a.shape:
            yield from (eq(a, ZERO), lt(ZERO, a))


def _is_open(goal: Goal, condition: Node) -> bool:
    """Whether a condition is defined, and neither plainly true nor plainly false."""
    require_defined(goal, condition)
    return not goal.plainly(condition) and not goal.plainly(negation(condition))


def _few_values(goal: Goal, x: Node) -> list[Node]:
    """Every value of a whole letter that stands between two numbers."""
    bounds = [hypothesis.args for hypothesis in goal.hypotheses if hypothesis.op in ("lt", "le")]
    lows = [left.value for left, right in bounds if left.op == "num" and right == x]
    highs = [right.value for left, right in bounds if left == x and right.op == "num"]
    if not lows or not highs or min(highs) - max(lows) > FEW_VALUES:
        return []
    values = [eq(x, num(k)) for k in range(int(max(lows)) - 1, int(min(highs)) + 2)]
    return [] if any(value in goal.hypotheses for value in values) else values


def _options(hypothesis: Node) -> list[Node]:
    """The ways in which a hypothesis can be true, if it leaves a choice."""
    match hypothesis:
        case Node("or", parts):
            return list(parts)
        case Node("implies", (p, q)):
            return [negation(p), both(p, q)]
        case Node("iff", (p, q)):
            return [both(p, q), both(negation(p), negation(q))]
    return []


def _alternatives(goal: Goal, p: Node) -> Iterator[list[Node]]:
    """Lists of conditions of which one must hold."""
    for options in map(_options, reversed(goal.hypotheses)):
        if options and not any(map(goal.plainly, options)):
            yield options
    terms = list(dict.fromkeys(subterms(p)))
    for condition in (condition for term in terms[::-1] for condition in _distinctions(term)):
        if condition.free and not condition.free & goal.random and goal.attempt(_is_open, goal, condition):
            yield [condition, negation(condition)]
    for x in terms:
        if x.op == "var" and x.symbol.is_whole and not x.shape and (values := _few_values(goal, x)):
            yield values


def by_cases(goal: Goal, p: Node) -> bool:
    """Prove the claim in each case of the first distinction that is still open."""
    with goal.nested("cases", MOST_NESTED):
        options = next(_alternatives(goal, p), None)
        if options is None:
            return False
        goal.note("logic", "Take in turn the cases " + ", ".join(["{}"] * len(options)) + ".", *options)
        return _in_each_case(goal, p, options)


def by_factors(goal: Goal, p: Node) -> bool:
    """Where a hypothesis makes a product 0, prove the claim for each factor that may be the one that is 0."""
    for home, hypothesis in goal.links():
        if hypothesis.op != "eq" or not is_comparison(hypothesis) or hypothesis.free & goal.random:
            continue
        _, factors = factor(gap(home, hypothesis))
        options = [eq(atom.node, ZERO) for atom, exponent in factors if exponent > 0]
        if len(options) > 1 and hypothesis.free & p.free:
            goal.note("algebra", "Factor {}, and take each factor that can be zero in turn.", hypothesis)
            with goal.nested("factors", 1):
                return _in_each_case(goal, p, options)
    return False


def _in_each_case(goal: Goal, p: Node, options: list[Node]) -> bool:
    return all(goal.plainly(negation(option)) or goal.assuming(option).holds(p) for option in options)
