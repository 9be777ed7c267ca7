"""What follows for sums from the signs and the order of their terms.

Each function yields the instances, for some sums, whose conditions it can show.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, permutations

from ....tree import ZERO, Node
from ...kernel.build import add, eq, implies, le, lt, mul, ne, neg, replace, right_side
from ...kernel.goal import Goal
from ...kernel.hypotheses import instances
from ...kernel.signs import ALLOWED, gap, signs
from ..ranges import Range
from ..relevant_sums import FiniteSum, gathered, indices_in_sight, visible
from .search import Instance, usable

_SIGNS = "the signs of its terms"
_DROPPING = "dropping terms of one sign"


def evident(goal: Goal, claim: Node) -> bool:
    """Whether 0 <= a or 0 < a follows from the way a is written, or from the signs of its factors."""
    if signs(goal, gap(goal, claim)) <= ALLOWED[claim.op]:
        return True
    if claim.op == "lt":
        return False
    match right_side(claim):
        case Node("sum") as node:
            return any(evident(total.range.inner, le(0, total.body)) for total in gathered(goal, [node]))
        case Node("add" | "mul" | "div", parts):
            return all(evident(goal, le(0, part)) for part in parts)
        case Node("pow", (_, Node("num") as exponent)):
            return exponent.value % 2 == 0
    return False


def informed(span: Range) -> Goal:
    """The goal inside the range, told that the term there is part of each sum that the hypotheses speak of."""
    inner = span.inner
    stated = gathered(inner, (node for hypothesis in span.goal.hypotheses for node in visible(hypothesis, "sum")))
    found = (instance for total in stated for instance in signed(total, evident, []))
    return inner.assuming(*usable(inner, found))


def signed(total: FiniteSum, show: Callable[[Goal, Node], bool], sight: Sequence[Node] | None) -> Iterator[Instance]:
    """A sum of terms of one sign has that sign, and is at least as large as its terms at the indices in sight."""
    span = total.range
    for body, value in ((total.body, total.node), (neg(total.body), neg(total.node))):
        if not show(span.inner, le(0, body)):
            continue
        yield _SIGNS, le(0, value)
        is_strict = show(span.inner, lt(0, body))
        if is_strict:
            yield _SIGNS, _if_occupied(span, lt(0, value))
        indices = [] if sight is None else indices_in_sight(span, *sight)
        for index in indices:
            term = span.at(body, index)
            yield _DROPPING, le(term, value)
            if is_strict:
                yield _DROPPING, implies(lt(1, span.count.node), lt(term, value))
        for i, j in combinations(indices, 2):
            two_terms = add(span.at(body, i), span.at(body, j))
            yield _DROPPING, implies(ne(i, j), le(two_terms, value))


def _if_occupied(span: Range, conclusion: Node) -> Node:
    return conclusion if span.is_occupied else implies(span.has_members, conclusion)


def compared(group: Sequence[FiniteSum]) -> Iterator[Instance]:
    """Smaller terms have a smaller sum. This includes the triangle inequality."""
    for a, b in permutations(group, 2):
        inner = informed(a.range)
        if inner.plainly(le(a.body, b.body)):
            yield "comparing term by term", le(a.node, b.node)
            if inner.plainly(le(neg(a.body), b.body)):
                yield "the triangle inequality", le(neg(a.node), b.node)


def constant(group: Sequence[FiniteSum]) -> Iterator[Instance]:
    """A sum of equal terms is a multiple of the first."""
    for total in group:
        span = total.range
        first = span.at(total.body, span.low)
        if span.is_occupied and first != total.body and span.inner.plainly(eq(total.body, first)):
            yield "all terms being equal", eq(total.node, mul(span.count.node, first))


def bounded(total: FiniteSum, sight: Sequence[Node]) -> Iterator[Instance]:
    """An entry is replaced by a bound on it, where that moves every term the same way."""
    span, body = total.range, total.term.node
    extremes = [node for part in sight for node in visible(part, "max", "min") if node.op != "call"]
    stated = [given.args for _, given in instances(span.inner, [body]) if given.op in ("le", "lt")]
    for entry in dict.fromkeys(filter(span.moves, visible(body, "entry"))):
        stated_bounds = [side for sides in stated if entry in sides for side in sides]
        for bound in dict.fromkeys(extremes + stated_bounds):
            if bound == ZERO or span.moves(bound):
                continue
            for small, large in permutations((body, replace(body, entry, bound))):
                if span.inner.plainly(le(small, large)):
                    yield "bounding each term", le(span.over(small), span.over(large))
