"""Claims about some index: the greatest and the least term of a finite family, and the existence of a term."""

from collections.abc import Iterator

from ...tree import ZERO, Node, make
from ..kernel.build import between, conjuncts, eq, le, negation, sub
from ..kernel.defined import require_defined
from ..kernel.goal import Goal
from ..kernel.normal_form import Poly, read
from ..kernel.signs import is_comparison
from .inequalities.comparison import by_lemmas
from .ranges import Range, opened
from .relevant_sums import indices_in_sight, visible

MOST_EXTREMES = 3


def limits_of(binder: Node) -> tuple[Node, Node] | None:
    """(low, high) if the binder's whole variable is limited by just low <= x <= high."""
    if binder.op == "call":
        return None
    x, _, extent = binder.args
    if x.shape or not x.symbol.is_whole:
        return None
    match conjuncts(extent):
        case [Node("le", (low, a)), Node("le", (b, high))] if a == b == x and x.symbol not in low.free | high.free:
            return low, high
    return None


def _family(goal: Goal, extreme: Node) -> tuple[Range, Node] | None:
    """The range and the term of a maximum or minimum over finitely many indices, of which there is at least one."""
    limits = limits_of(extreme)
    if not limits:
        return None
    index, term, _ = extreme.args
    parts = opened(goal, make("sum", index, term, *limits))
    if not parts:
        return None
    span, _ = parts
    return parts if span.is_occupied else None


def finite_extreme(goal: Goal, node: Node) -> Poly | None:
    """Finitely many numbers have a greatest and a least. A term that they have in common is taken out."""
    if not (parts := _family(goal, node)):
        return None
    span, body = parts
    extent = between(span.low.node, span.index, span.high.node)
    term = read(span.inner.normal(body))
    shift = term.split(span.varies).get((), Poly({}))
    if not shift or shift == term or goal.attempt(goal.poly, shift.node) is None:
        return goal.atom(make(node.op, span.index, term.node, extent))
    return shift + goal.atom(make(node.op, span.index, (term - shift).node, extent))


def bounds_the_terms(goal: Goal, node: Node) -> Iterator[Node]:
    """No term is above the maximum, or below the minimum."""
    if parts := _family(goal, node):
        span, body = parts
        for index in indices_in_sight(span) or [span.low.node]:
            term = span.at(body, index)
            yield le(term, node) if node.op == "max" else le(node, term)


def where_attained(goal: Goal, claim: Node) -> bool:
    """Prove the claim with a name for an index at which its maximum or minimum is attained."""
    named = {given.args[0] for given in goal.hypotheses if given.op == "eq"}
    for node in visible(claim, "max", "min"):
        if node not in named and (parts := _family(goal, node)):
            span, body = parts
            goal.poly(node)
            index = goal.fresh(span.index, claim)
            attained = eq(node, span.at(body, index))
            goal.note("sums", "Take an index at which {}.", attained)
            with goal.nested("extremes", MOST_EXTREMES):
                return goal.assuming(between(span.low.node, index, span.high.node), attained).holds(claim)
    return False


def by_averaging(goal: Goal, claim: Node) -> bool:
    """Some term is at least the mean."""
    index, body, _ = claim.args
    limits = limits_of(claim)
    if not limits or not is_comparison(body) or body.op == "eq":
        return False
    left, right = body.args
    total = make("sum", index, sub(right, left), *limits)
    goal.note("sums", "If {} failed for every index, it would fail for the sum {}.", body, total)
    return goal.holds(le(*limits)) and goal.holds(make(body.op, ZERO, total))


def by_contradiction(goal: Goal, claim: Node) -> bool:
    """If no index would do, then some hypothesis about a sum would be false."""
    about_sums = [given for given in goal.hypotheses if is_comparison(given) and any(visible(given, "sum"))]
    if not about_sums or not limits_of(claim):
        return False
    require_defined(goal, claim)
    denial = _for_no_index(claim)
    denied = goal.assuming(denial)
    goal.note("sums", "Suppose instead that {}.", denial)
    return any(denied.plainly(opposite) or by_lemmas(denied, opposite) for opposite in map(negation, about_sums))


def _for_no_index(claim: Node) -> Node:
    """The negation, with `each` for every `exists` over a range of indices."""
    if claim.op == "exists" and (limits := limits_of(claim)):
        index, body, _ = claim.args
        return make("each", index, _for_no_index(body), *limits)
    return negation(claim)
