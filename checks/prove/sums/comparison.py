"""Comparisons that hold term by term, or by a general lemma about sums."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from ...tree import ONE, ZERO, Node, make
from ..build import lt
from ..goal import Goal
from ..order import PROPOSITIONS, formula
from ..rules import facts, method
from ..signs import ALLOWED, gap, is_comparison, signs
from . import lemmas
from .given import stated_instances
from .lemmas import Lemma
from .normal import sources
from .series import gathered, merged, visible

_LEMMAS_IN_USE = "lemmas about sums in use"


@facts("sum")
def by_its_terms(goal: Goal, node: Node) -> Iterator[Node]:
    for series in gathered(goal, [node]):

        def show(claim: Node, inner: Goal = series.range.inner) -> bool:
            return signs(inner, gap(inner, claim)) <= ALLOWED[claim.op]

        yield from (lemma for _, lemma in lemmas.signed(series, show, []))
    yield from (instance for _, instance in stated_instances(goal, node))


@method("lt", "le", "ne", cost=45)
def by_source(goal: Goal, claim: Node) -> bool:
    """Expanding hides the sign of a sum of squares, so the sums that an expansion came from are asked."""
    if not is_comparison(claim):
        return False
    atoms = set(visible(gap(goal, claim).node, "sum"))
    written = gathered(goal, (node for node, parts in sources(goal).items() if parts and parts <= atoms))
    return _closes(goal, claim, (lemma for s in written for lemma in lemmas.signed(s, s.range.inner.plainly, None)))


@method(*ALLOWED, cost=60)
def termwise(goal: Goal, claim: Node) -> bool:
    """Both sides are written as one sum, and its terms are compared."""
    if not is_comparison(claim):
        return False
    difference = gap(goal, claim)
    sums = gathered(goal, (atom.node for atom in difference.atoms if atom.kind == "sum"))
    for span in dict.fromkeys(series.range for series in sums):
        series = merged(span, difference)
        if not series or (claim.op in ("lt", "ne") and not span.is_occupied):
            continue
        options = [lt(0, series.body), lt(series.body, 0)] if claim.op == "ne" else [make(claim.op, ZERO, series.body)]
        if any(map(span.inner.holds, options)):
            goal.note("sums", "{} holds term by term.", claim)
            return True
    return False


@method(*PROPOSITIONS, cost=78)
def by_lemmas(goal: Goal, claim: Node) -> bool:
    if goal.work.shared.get(_LEMMAS_IN_USE) or not any(
        any(visible(p, "sum", "prod")) for p in (claim, *goal.hypotheses)
    ):
        return False
    goal.work.shared[_LEMMAS_IN_USE] = True  # their own conditions are not worth a search for further lemmas
    try:
        found: list[Lemma] = []
        for tier in _tiers(goal, claim):
            new = list(tier)
            found += new
            if new and _closes(goal, claim, found):
                return True
        return False
    finally:
        goal.work.shared[_LEMMAS_IN_USE] = False


def _tiers(goal: Goal, claim: Node) -> Iterator[Iterable[Lemma]]:
    """From the lemmas that are cheap to find and to use to the dear ones."""
    formula(goal, claim)  # a claim that is not defined is not worth the search
    stated = [claim, *(p for p in reversed(goal.hypotheses) if any(visible(p, "sum", "prod")) and _bears(p, claim))]
    forms = [leaf for p in stated if (known := goal.attempt(formula, goal, p)) for leaf in known.leaves()]
    written = [node for p in stated for node in visible(p, "sum")]
    sums = gathered(goal, [*written, *(node for form in forms for node in visible(form.node, "sum"))])
    groups = [list(group) for _, group in groupby(sums, lambda series: series.range)]
    wholes = [s for group in groups for form in forms[:2] if (s := goal.attempt(merged, group[0].range, form))]
    counted = [[*group, group[0].alongside(ONE)] for group in groups]
    yield (lemma for s in sums + wholes for lemma in lemmas.signed(s, s.range.inner.plainly, [claim]))
    yield (lemma for group in counted for lemma in lemmas.hoelder(group, [claim]))
    yield (lemma for series in wholes + sums for lemma in lemmas.jensen(series))
    yield (lemma for group in counted for lemma in (*lemmas.compared(group), *lemmas.constant(group)))


def _bears(hypothesis: Node, claim: Node) -> bool:
    return not claim.free or any(not symbol.integer for symbol in hypothesis.free & claim.free)


def _closes(goal: Goal, claim: Node, found: Iterable[Lemma]) -> bool:
    """Whether the claim follows from those of the lemmas that are defined. The trace names only the ones needed."""
    names = {p: name for name, p in found if p not in goal.hypotheses and _is_defined(goal, p)}
    if not names or not follows_from(goal, claim, list(names)):
        return False
    for name in dict.fromkeys(names.values()):
        others = {p: other for p, other in names.items() if other != name}
        if others and follows_from(goal, claim, list(others)):
            names = others
    for lemma, name in names.items():
        goal.note("sums", f"By {name}, {{}}.", lemma)
    return True


def _is_defined(goal: Goal, proposition: Node) -> bool:
    return goal.attempt(formula, goal, proposition) is not None


def follows_from(goal: Goal, claim: Node, known: list[Node]) -> bool:
    return goal.assuming(*known).plainly(claim)
