"""Comparisons that hold term by term, or by a general lemma about sums."""

from collections.abc import Iterable, Iterator
from itertools import groupby, product

from ...tree import ONE, ZERO, Node, make, substitute
from ..algebra import fraction
from ..build import add, lt
from ..goal import Goal
from ..order import PROPOSITIONS, formula
from ..poly import Poly
from ..rules import facts, method
from ..signs import ALLOWED, gap, is_comparison, is_positive
from . import lemmas
from .given import stated_instances
from .normal import sources
from .piece import Range
from .search import Lemma, closes, depth, during
from .series import Series, gathered, merged, visible

DEEPEST_NESTING = 4
_SOURCES = "asking the sums that were split"


@facts("sum")
def by_its_terms(goal: Goal, node: Node) -> Iterator[Node]:
    for series in gathered(goal, [node]):
        yield from (lemma for _, lemma in lemmas.signed(series, lemmas.evident, []))
    yield from (instance for _, instance in stated_instances(goal, node))


@method("lt", "le", "ne", cost=45)
def by_source(goal: Goal, claim: Node) -> bool:
    """Expanding hides the sign of a sum of squares, so the sums that an expansion came from are asked."""
    if depth(goal, _SOURCES) or not is_comparison(claim):
        return False
    atoms = set(visible(gap(goal, claim).node, "sum"))
    fitting = [node for node, parts in sources(goal).items() if parts and parts <= atoms]
    with during(goal, _SOURCES):
        written = gathered(goal, [node for node in fitting if node.free <= goal.symbols | claim.free])
        return _closes(goal, claim, [lemma for s in written for lemma in lemmas.signed(s, lemmas.evident, None)])


@method(*ALLOWED, cost=60)
def termwise(goal: Goal, claim: Node) -> bool:
    """Both sides are written as one sum, and its terms are compared."""
    if depth(goal) or not is_comparison(claim):
        return False
    difference = gap(goal, claim)
    numerator, denominator = fraction(difference)
    forms = [difference]
    if any(atom.kind == "sum" for atom, _ in denominator) and is_positive(goal, Poly.term(denominator)):
        forms.insert(0, numerator)
    sums = gathered(goal, (atom.node for atom in difference.atoms if atom.kind == "sum"), claim)
    for span, form in product(dict.fromkeys(series.range for series in sums), forms):
        if (series := merged(span, form)) and _every_term(series, claim):
            goal.note("sums", "{} holds term by term.", claim)
            return True
    return False


def _every_term(series: Series, claim: Node) -> bool:
    span, body = series.range, series.body
    if claim.op in ("lt", "ne") and not span.is_occupied:
        return False
    options = [lt(0, body), lt(body, 0)] if claim.op == "ne" else [make(claim.op, ZERO, body)]
    is_nested = any(span.index.symbol in inner.free for inner in visible(body, "sum"))
    if is_nested and claim.op in ("eq", "le") and span.goal.attempt(_in_pairs, series, claim.op):
        return True
    with during(span.goal, weight=not is_nested or span.goal.work.depth > DEEPEST_NESTING):
        return any(map(lemmas.informed(span).holds, options))


def _in_pairs(series: Series, op: str) -> bool:
    """A double sum over a square is half the sum of each term and its mirror image."""
    span = series.range
    second = Range(span.inner, span.inner.fresh(span.index, series.body), span.low, span.high)
    if not (double := merged(second, series.term)):
        return False
    mirrored = substitute(double.body, {span.index.symbol: second.index, second.index.symbol: span.index})
    span.goal.note("sums", "Each term of the double sum is taken with the one that has its indices exchanged.")
    return second.inner.plainly(make(op, ZERO, add(double.body, mirrored)))


@method(*PROPOSITIONS, cost=78)
def by_lemmas(goal: Goal, claim: Node) -> bool:
    stated = [claim, *(p for p in reversed(goal.hypotheses) if _has_sum(p) and _bears(p, claim))]
    if depth(goal) or not any(map(_has_sum, stated)) or claim.op in ("and", "implies", "iff", "whole"):
        return False
    found: list[Lemma] = []
    with during(goal):
        for tier in _tiers(goal, stated):
            new = list(tier)
            found += new
            if new and _closes(goal, claim, found):
                return True
    return False


def _has_sum(node: Node) -> bool:
    return any(visible(node, "sum", "prod"))


def _tiers(goal: Goal, stated: list[Node]) -> Iterator[Iterable[Lemma]]:
    """From the lemmas that are cheap to find and to use to the dear ones. The claim is stated first."""
    claim = stated[0]
    formula(goal, claim)  # a claim that is not defined is not worth the search
    forms = [leaf for p in stated if (known := goal.attempt(formula, goal, p)) for leaf in known.leaves()]
    written = [node for p in stated for node in visible(p, "sum")]
    sums = gathered(goal, [*written, *(node for form in forms for node in visible(form.node, "sum"))], claim)
    groups = [list(group) for _, group in groupby(sums, lambda series: series.range)]
    wholes = [s for group in groups for form in forms[:2] if (s := goal.attempt(merged, group[0].range, form))]
    known = {node for form in forms for node in visible(form.node, "sum")}
    counted = [[*group, group[0].alongside(ONE)] for group in groups]
    yield (lemma for s in sums + wholes for lemma in lemmas.signed(s, Goal.plainly, [claim]))
    if claim.op == "eq" and len(stated) == 1:  # inequalities give an equation only with a hypothesis to squeeze it
        yield (lemma for group in groups for lemma in lemmas.constant(group))
        return
    yield (
        lemma for group in counted for lemma in (*lemmas.cauchy_schwarz(group, known, [claim]), *lemmas.hoelder(group))
    )
    yield (lemma for series in wholes + sums for lemma in lemmas.jensen(series))
    yield (
        lemma
        for group in counted
        for lemma in (*lemmas.compared(group), *lemmas.constant(group), *lemmas.spread(group))
    )


def _bears(hypothesis: Node, claim: Node) -> bool:
    return not claim.free or any(not symbol.integer for symbol in hypothesis.free & claim.free)


def _closes(goal: Goal, claim: Node, found: Iterable[Lemma]) -> bool:
    return closes(goal, "sums", found, lambda known: goal.assuming(*known).plainly(claim))
