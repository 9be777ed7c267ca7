"""Claims about some index: the greatest and the least term of a finite family, and the existence of a term."""

from collections.abc import Iterator

from ...tree import ZERO, Node, make
from ..kernel.build import between, conjuncts, eq, le, negation, sub
from ..kernel.defined import require_defined
from ..kernel.goal import Goal
from ..kernel.normal_form import Poly
from ..kernel.signs import is_comparison
from .comparison import by_lemmas
from .ranges import Range, opened
from .relevant_sums import places, visible

MOST_EXTREMES = 3


def limits_of(binder: Node) -> tuple[Node, Node] | None:
    """(low, high) if the binder's whole variable is limited by just low <= x <= high."""
    if binder.op == "call":
        return None
    x, _, extent = binder.args
    match conjuncts(extent):
        case [Node("le", (low, a)), Node("le", (b, high))] if a == b == x and x.symbol.is_whole and not x.shape:
            return None if x.symbol in low.free | high.free else (low, high)
    return None


def _family(goal: Goal, node: Node) -> tuple[Range, Node] | None:
    limits = limits_of(node)
    parts = opened(goal, make("sum", *node.args[:2], *limits)) if limits else None
    return parts if parts and parts[0].is_occupied else None


def finite_extreme(goal: Goal, node: Node) -> Poly | None:
    """Finitely many numbers have a greatest and a least."""
    if not (parts := _family(goal, node)):
        return None
    span, body = parts
    return goal.atom(
        make(node.op, span.index, span.inner.normal(body), between(span.low.node, span.index, span.high.node))
    )


def bounds_the_terms(goal: Goal, node: Node) -> Iterator[Node]:
    if parts := _family(goal, node):
        span, body = parts
        for place in places(span):
            yield le(*(span.at(body, place), node)[:: 1 if node.op == "max" else -1])


def where_attained(goal: Goal, claim: Node) -> bool:
    for node in visible(claim, "max", "min"):
        is_named = any(p.op == "eq" and p.args[0] == node for p in goal.hypotheses)
        if not is_named and (parts := _family(goal, node)):
            span, body = parts
            goal.poly(node)
            place = goal.fresh(span.index, claim)
            attained = eq(node, span.at(body, place))
            goal.note("sums", "Take an index at which {}.", attained)
            with goal.nested("extremes", MOST_EXTREMES):
                return goal.assuming(between(span.low.node, place, span.high.node), attained).holds(claim)
    return False


def by_averaging(goal: Goal, claim: Node) -> bool:
    """Some term is at least the mean."""
    limits, body = limits_of(claim), claim.args[1]
    if not limits or not is_comparison(body) or body.op == "eq":
        return False
    total = make("sum", claim.args[0], sub(*body.args[::-1]), *limits)
    goal.note("sums", "If {} failed for every index, it would fail for the sum {}.", body, total)
    return goal.holds(le(*limits)) and goal.holds(make(body.op, ZERO, total))


def by_contradiction(goal: Goal, claim: Node) -> bool:
    """If no index would do, then some hypothesis about a sum would be false."""
    stated = [p for p in goal.hypotheses if is_comparison(p) and any(visible(p, "sum"))]
    if not stated or not limits_of(claim):
        return False
    require_defined(goal, claim)
    denied = goal.assuming(_for_none(claim))
    goal.note("sums", "Suppose instead that {}.", _for_none(claim))
    return any(denied.plainly(negation(p)) or by_lemmas(denied, negation(p)) for p in stated)


def _for_none(claim: Node) -> Node:
    if claim.op == "exists" and (limits := limits_of(claim)):
        return make("each", claim.args[0], _for_none(claim.args[1]), *limits)
    return negation(claim)
