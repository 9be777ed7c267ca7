"""Induction on a whole number that limits a sum, or is an exponent or a subscript."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import permutations

from ...core.sorts import Sort
from ...tree import BINDERS, Node, Symbol, make, num, substitute, var
from ..kernel.build import add, at, div, eq, le, lt, mul, sub
from ..kernel.goal import BUDGET, Goal
from ..kernel.signs import gap, is_comparison
from .inequalities.search import SEARCH
from .relevant_sums import subscripts, visible

COUNTER = Symbol("m", sort=Sort.WHOLE)
# The latest of these that the givens allow is the base case.
STARTS = range(6, -2, -1)
MOST_LETTERS = 2
# Side conditions deep within another method are not worth an induction.
DEEPEST = 4


def by_induction(goal: Goal, claim: Node) -> bool:
    """The claim is shown for each m from a start up to n. The hypotheses and the sizes of families stay those of n."""
    if goal.work.depth > DEEPEST or not is_comparison(claim):
        return False
    with goal.nested(SEARCH, 1):
        letters = [n for n in dict.fromkeys(_candidates(goal, claim)) if n.symbol in claim.free]
        return any(goal.attempt(_induct, goal, claim, n) for n in letters[:MOST_LETTERS])


def from_lower_limit(goal: Goal, claim: Node) -> bool:
    """A sum from r to n is inducted on early, as the lemmas about its terms would use up the work."""
    ends = [part.args[-1] for part in visible(claim, "sum")]
    has_start = any(n.op == "var" and _lower_limit(goal, claim, n) for n in ends)
    return has_start and goal.within(BUDGET // 4, partial(by_induction, goal), claim)


def _candidates(goal: Goal, claim: Node) -> Iterator[Node]:
    """The letters on which the normal form still depends in a way that one step can unfold."""
    parts = list(visible(gap(goal, claim).node, "sum", "prod", "pow", "call", "entry"))
    has_recurrence = any(given.op == "each" and any(map(_is_shifted, given.walk())) for given in goal.hypotheses)
    if not has_recurrence and _is_about_plain_data(parts):
        return
    for part in parts:
        for count in _counts_in(part, has_recurrence):
            yield from (n for n in count.walk() if n.op == "var" and n.symbol.is_whole and not n.shape)


def _is_about_plain_data(parts: list[Node]) -> bool:
    """The normal form already says all there is about sums of arbitrary data, unless they run at different paces."""
    if any(part.op == "prod" for part in parts):
        return False
    sums = [part for part in parts if part.op == "sum"]
    upper_limits = [high for *_, high in (total.args for total in sums)]
    has_data = any(node.op == "entry" for total in sums for node in total.walk())
    return has_data and not any(high.op == "mul" for high in upper_limits)


def _counts_in(part: Node, has_recurrence: bool) -> Sequence[Node]:
    """The operands of which one more can be unfolded."""
    match part:
        case Node("sum" | "prod", (_, _, low, high)):
            return high, low
        case Node("pow", (_, exponent)):
            return (exponent,)
        case Node("entry") if has_recurrence:
            return subscripts(part)
        case Node("call", arguments, "exp" | "gamma" | "binom"):
            return arguments
    return ()


def _is_shifted(node: Node) -> bool:
    return node.op == "entry" and any(index.op == "add" for index in subscripts(node))


def _induct(goal: Goal, claim: Node, n: Node) -> bool:
    start = _lower_limit(goal, claim, n) or _start(goal, n)
    m = _counter(goal, claim)
    general = _generalised(claim, n, m)

    def claim_at(value: Node) -> Node:
        return substitute(general, {m.symbol: value})

    if start is None or claim_at(n) != claim or not goal.holds(claim_at(start)):
        return False
    step = goal.assuming(le(start, m), lt(m, n), general)
    goal.note("induction", "By induction from {}: if {}, the same holds one step on.", start, general)
    following = claim_at(add(m, 1))
    in_range = goal.assuming(le(start, m), lt(m, n))
    return bool(goal.attempt(_by_one_more_factor, in_range, general, following)) or step.holds(following)


def _lower_limit(goal: Goal, claim: Node, n: Node) -> Node | None:
    """The letter r of a sum or product from r to n, if n is at least that."""
    limits = (part.args[2:] for part in visible(claim, "sum", "prod"))
    letters = (low for low, high in limits if high == n != low and low.op == "var" and low.free <= claim.free)
    return next((low for low in letters if low.symbol.is_whole and goal.plainly(le(low, n))), None)


def _by_one_more_factor(goal: Goal, known: Node, following: Node) -> bool:
    """A product has a known value, which its next factor turns into the next value."""
    if known.op != "eq":
        return False
    for (product, value), (longer, next_value) in zip(permutations(known.args), permutations(following.args)):
        if product.op == longer.op == "prod":
            *_, high = longer.args
            (factor,) = at(longer, high)
            return goal.plainly(eq(longer, mul(product, factor))) and goal.holds(eq(mul(value, factor), next_value))
    return False


def by_recurrence(goal: Goal, claim: Node) -> bool:
    """Wilf and Zeilberger's induction, for a finite sum whose terms depend on its upper limit."""
    if goal.work.depth > DEEPEST or not is_comparison(claim):
        return False
    for total, value in (claim.args, claim.args[::-1]):
        if total.op != "sum" or any(visible(value, "sum")):
            continue
        _, term, low, high = total.args
        n = next((part for part in high.walk() if part.op == "var" and part.symbol in term.free - low.free), None)
        if n is not None and n.symbol.is_whole and not any(part.shape or goal.is_random(part) for part in claim.walk()):
            with goal.nested(SEARCH, 1):
                return _recur(goal, eq(total, value), n)
    return False


def _recur(goal: Goal, claim: Node, n: Node) -> bool:
    """The sides agree at the start, and from each m to m + 1 the sum grows by the same factor as its value."""
    start = _start(goal, n)
    m = _counter(goal, claim)
    now, following = (substitute(claim, {n.symbol: place}) for place in (m, add(m, 1)))
    (total, value), (next_total, next_value) = now.args, following.args
    if start is None or not goal.holds(substitute(claim, {n.symbol: start})):
        return False

    step = goal.assuming(le(start, m), lt(m, n))
    k, term, low, high = step.bind(total).args
    *_, next_high = next_total.args
    (next_term,) = at(next_total, k)
    step.require(le(low, high), le(high, next_high))
    growth = step.normal(div(next_value, value))
    in_common = make("sum", k, sub(next_term, mul(growth, term)), low, high)
    added = make("sum", k, next_term, add(high, 1), next_high)
    goal.note("induction", "By induction from {}: at each step {} grows by the factor {}.", start, total, growth)
    return step.holds(eq(add(in_common, added), 0))


def _start(goal: Goal, n: Node) -> Node | None:
    return next((num(k) for k in STARTS if goal.plainly(le(k, n))), None)


def _counter(goal: Goal, claim: Node) -> Node:
    """A whole letter that is neither free nor bound in the claim."""
    bound_letters = [node.args[0] for node in claim.walk() if node.op in BINDERS]
    return goal.fresh(var(COUNTER), claim, *bound_letters)


def _generalised(node: Node, n: Node, m: Node) -> Node:
    """With m for n, except in matrices, whose sizes have to fit."""
    if node == n:
        return m
    if node.shape or n.symbol not in node.free:
        return node
    return node.map(lambda arg: _generalised(arg, n, m))
