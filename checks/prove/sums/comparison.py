"""Comparisons that hold term by term, or by a general lemma about sums."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import groupby, product

from ...tree import ONE, ZERO, Node, make, substitute
from ..kernel.build import add, lt
from ..kernel.factors import fraction
from ..kernel.goal import Goal
from ..kernel.normal_form import Poly
from ..kernel.signs import gap, is_comparison, is_positive
from ..order.comparisons import THOROUGH, Query, formula
from . import inequalities
from .hypotheses import stated_instances
from .normal_form import sources
from .ranges import Range
from .relevant_sums import Series, as_written, gathered, merged, visible
from .search import SEARCH, Instance, closes, quietly

# A lemma that is lost among the others is tried alone, with more work for the solver.
MOST_ALONE = 4


def by_its_terms(goal: Goal, node: Node) -> Iterator[Node]:
    for series in gathered(goal, [node]):
        yield from (lemma for _, lemma in inequalities.signed(series, inequalities.evident, []))
    yield from (instance for _, instance in stated_instances(goal, node))


def by_source(goal: Goal, claim: Node) -> bool:
    """Expanding hides the sign of a sum of squares, so the sums that an expansion came from are asked."""
    if not is_comparison(claim):
        return False
    atoms = set(visible(gap(goal, claim).node, "sum"))
    fitting = [node for node, parts in sources(goal).items() if parts and parts <= atoms]
    with goal.nested("asking the sources", 1):
        written = gathered(goal, [node for node in fitting if node.free <= goal.symbols | claim.free])
        signed = (lemma for s in written for lemma in inequalities.signed(s, inequalities.evident, None))
        return _closes(goal, claim, signed)


def termwise(goal: Goal, claim: Node) -> bool:
    """Both sides are written as one sum, and its terms are compared."""
    with goal.nested(SEARCH, 1):
        return is_comparison(claim) and _termwise(goal, claim)


def _termwise(goal: Goal, claim: Node) -> bool:
    difference = gap(goal, claim)
    numerator, denominator = fraction(difference)
    forms = [difference]
    if any(atom.kind == "sum" for atom, _ in denominator) and is_positive(goal, Poly.term(denominator)):
        forms.insert(0, numerator)
    if (written := goal.attempt(as_written, goal, claim)) is not None:
        forms.append(written)
    sums = gathered(goal, (atom.node for form in forms for atom in form.atoms if atom.kind == "sum"), claim)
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
    inner, sums = inequalities.informed(span), list(visible(body, "sum"))
    if any(map(inner.plainly if sums else inner.holds, options)):
        return True
    if not any(span.index.symbol in nested.free for nested in sums):
        return False
    if claim.op in ("eq", "le") and inner.attempt(_in_pairs, series, claim.op):
        return True
    return any(inner.attempt(way, inner, option) for way in (_termwise, _by_lemmas) for option in options)


def _in_pairs(series: Series, op: str) -> bool:
    """A double sum over a square is half the sum of each term and its mirror image."""
    span = series.range
    second = Range(span.inner, span.inner.fresh(span.index, series.body), span.low, span.high)
    if not (double := merged(second, series.term)):
        return False
    mirrored = substitute(double.body, {span.index.symbol: second.index, second.index.symbol: span.index})
    span.goal.note("sums", "Each term of the double sum is taken with the one that has its indices exchanged.")
    return second.inner.plainly(make(op, ZERO, add(double.body, mirrored)))


def by_lemmas(goal: Goal, claim: Node) -> bool:
    with goal.nested(SEARCH, 1):
        return _by_lemmas(goal, claim)


def _by_lemmas(goal: Goal, claim: Node) -> bool:
    found: list[Instance] = []
    for tier, is_strong in _tiers(goal, claim):
        with quietly(goal):
            new = list(tier)
        found += new
        if new and _closes(goal, claim, found):
            return True
        for lemma in list(dict.fromkeys(new))[: MOST_ALONE * is_strong]:
            if closes(goal, "sums", [lemma], partial(_thoroughly, goal, claim)):
                return True
    return False


def _thoroughly(goal: Goal, claim: Node, known: list[Node]) -> bool:
    query = Query(goal.assuming(*known), claim, wide=False)
    return query.refutes(query.script(0), THOROUGH // MOST_ALONE)


def _tiers(goal: Goal, claim: Node) -> Iterator[tuple[Iterable[Instance], bool]]:
    """From the lemmas that are cheap to find and to use to the dear ones, and whether one alone may be enough."""
    stated = [claim, *(p for p in reversed(goal.hypotheses) if any(visible(p, "sum", "prod")) and _bears(p, claim))]
    forms = list(formula(goal, claim).leaves())
    forms += (leaf for p in stated[1:] if (read := goal.attempt(formula, goal, p)) for leaf in read.leaves())
    known = dict.fromkeys(node for form in forms for node in visible(form.node, "sum"))
    sums = gathered(goal, [*(node for p in stated for node in visible(p, "sum")), *known], claim)
    groups = [list(group) for _, group in groupby(sums, lambda series: series.range)]
    wholes = [s for group in groups for form in forms[:2] if (s := goal.attempt(merged, group[0].range, form))]
    counted = [[*group, group[0].alongside(ONE)] for group in groups]
    yield (lemma for s in sums + wholes for lemma in inequalities.signed(s, Goal.plainly, [claim])), False
    yield (lemma for group in groups for lemma in inequalities.constant(group)), False
    if claim.op == "eq" and len(stated) == 1:
        return  # inequalities give an equation only with a hypothesis to squeeze it
    yield (lemma for group in counted for lemma in inequalities.cauchy_schwarz(group, set(known), [claim])), True
    yield (lemma for group in counted for lemma in (*inequalities.hoelder(group), *inequalities.spread(group))), True
    yield (lemma for series in wholes + sums for lemma in inequalities.jensen(series, set(known))), True
    yield (lemma for series in wholes + sums for lemma in inequalities.tangents(series, set(known), [claim])), False
    yield (lemma for series in sums for lemma in inequalities.bounded(series, [claim])), True
    yield (lemma for group in counted for lemma in inequalities.compared(group)), False


def _bears(hypothesis: Node, claim: Node) -> bool:
    return not claim.free or any(not symbol.is_whole for symbol in hypothesis.free & claim.free)


def _closes(goal: Goal, claim: Node, found: Iterable[Instance]) -> bool:
    return closes(goal, "sums", found, lambda known: goal.assuming(*known).plainly(claim))
