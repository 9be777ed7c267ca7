"""The methods for comparisons between sums: term by term, or by general lemmas."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import groupby, product
from typing import NamedTuple

from ....tree import ONE, ZERO, Node, make, substitute
from ...kernel.build import add, lt
from ...kernel.factors import fraction
from ...kernel.goal import Goal
from ...kernel.normal_form import Poly
from ...kernel.signs import gap, is_comparison, is_positive
from ...order.comparisons import THOROUGH, Query, formula
from ..normal_form.finite_sums import sources
from ..normal_form.givens import stated_instances
from ..ranges import Range
from ..relevant_sums import FiniteSum, as_one_sum, gap_as_written, gathered, visible
from .classical import cauchy_schwarz, cross_terms, hoelder, jensen, tangents
from .search import SEARCH, Instance, closes, quietly
from .termwise import bounded, compared, constant, evident, informed, signed

# A lemma that is lost among the others is tried alone, with more work for the solver.
MOST_ALONE = 4


class Round(NamedTuple):
    """Some more instances of lemmas, and whether one of them alone may be enough."""

    instances: Iterable[Instance]
    one_may_suffice: bool = False


def by_its_terms(goal: Goal, node: Node) -> Iterator[Node]:
    """What the solver is told of a sum: its evident sign, and what the hypotheses say of it."""
    for total in gathered(goal, [node]):
        yield from (instance for _, instance in signed(total, evident, []))
    yield from (instance for _, instance in stated_instances(goal, node))


def by_source(goal: Goal, claim: Node) -> bool:
    """Expanding hides the sign of a sum of squares, so the sums that an expansion came from are asked."""
    if not is_comparison(claim):
        return False
    in_claim = set(visible(gap(goal, claim).node, "sum"))
    fitting = [node for node, parts in sources(goal).items() if parts and parts <= in_claim]
    with goal.nested("asking the sources", 1):
        written = gathered(goal, [node for node in fitting if node.free <= goal.symbols | claim.free])
        found = (instance for total in written for instance in signed(total, evident, None))
        return _closes(goal, claim, found)


def termwise(goal: Goal, claim: Node) -> bool:
    """Both sides are written as one sum, and its terms are compared."""
    with goal.nested(SEARCH, 1):
        return is_comparison(claim) and _termwise(goal, claim)


def _termwise(goal: Goal, claim: Node) -> bool:
    forms = _forms_of_gap(goal, claim)
    sums = gathered(goal, (atom.node for form in forms for atom in form.atoms if atom.kind == "sum"), claim)
    ranges = dict.fromkeys(total.range for total in sums)
    for span, form in product(ranges, forms):
        total = as_one_sum(span, form)
        if total and _every_term(total, claim.op):
            goal.note("sums", "{} holds term by term.", claim)
            return True
    return False


def _forms_of_gap(goal: Goal, claim: Node) -> list[Poly]:
    """Terms that have the sign of the right side less the left."""
    difference = gap(goal, claim)
    numerator, denominator = fraction(difference)
    forms = [difference]
    if any(atom.kind == "sum" for atom, _ in denominator) and is_positive(goal, Poly.term(denominator)):
        forms.insert(0, numerator)
    if (written := goal.attempt(gap_as_written, goal, claim)) is not None:
        forms.append(written)
    return forms


def _every_term(total: FiniteSum, op: str) -> bool:
    """Whether 0 stands in that relation to the sum, because of its terms."""
    span, body = total.range, total.body
    if op in ("lt", "ne") and not span.is_occupied:
        return False
    options = [lt(0, body), lt(body, 0)] if op == "ne" else [make(op, ZERO, body)]
    inner = informed(span)
    inner_sums = list(visible(body, "sum"))
    if not inner_sums:
        return any(map(inner.holds, options))
    if any(map(inner.plainly, options)):
        return True
    if not any(map(span.moves, inner_sums)):
        return False
    if op in ("eq", "le") and inner.attempt(_in_pairs, total, op):
        return True
    return any(inner.attempt(way, inner, option) for way in (_termwise, _by_lemmas) for option in options)


def _in_pairs(total: FiniteSum, op: str) -> bool:
    """A double sum over a square is half the sum of each term and its mirror image."""
    first = total.range
    second = Range(first.inner, first.inner.fresh(first.index, total.body), first.low, first.high)
    double = as_one_sum(second, total.term)
    if not double:
        return False
    mirrored = substitute(double.body, {first.index.symbol: second.index, second.index.symbol: first.index})
    first.goal.note("sums", "Each term of the double sum is taken with the one that has its indices exchanged.")
    return second.inner.plainly(make(op, ZERO, add(double.body, mirrored)))


def by_lemmas(goal: Goal, claim: Node) -> bool:
    """The solver is given more and more instances of lemmas about the sums in sight."""
    with goal.nested(SEARCH, 1):
        return _by_lemmas(goal, claim)


def _by_lemmas(goal: Goal, claim: Node) -> bool:
    found: list[Instance] = []
    for instances, one_may_suffice in _rounds(goal, claim):
        with quietly(goal):
            new = list(instances)
        found += new
        if new and _closes(goal, claim, found):
            return True
        if one_may_suffice:
            alone = list(dict.fromkeys(new))[:MOST_ALONE]
            if any(closes(goal, "sums", [instance], partial(_thoroughly, goal, claim)) for instance in alone):
                return True
    return False


def _thoroughly(goal: Goal, claim: Node, known: list[Node]) -> bool:
    query = Query(goal.assuming(*known), claim, wide=False)
    return query.refutes(query.script(0), THOROUGH // MOST_ALONE)


def _rounds(goal: Goal, claim: Node) -> Iterator[Round]:
    """From the lemmas that are cheap to find and to use, to the dear ones."""
    givens = [given for given in reversed(goal.hypotheses) if _bears_on(given, claim)]
    forms = _normal_forms(goal, claim, givens)
    in_forms = dict.fromkeys(node for form in forms for node in visible(form.node, "sum"))
    written = [node for proposition in (claim, *givens) for node in visible(proposition, "sum")]
    sums = gathered(goal, [*written, *in_forms], claim)
    by_range = {span: list(group) for span, group in groupby(sums, lambda total: total.range)}
    attempts = (goal.attempt(as_one_sum, span, form) for span in by_range for form in forms[:2])
    joined = list(filter(None, attempts))
    # A sum of ones lets a lemma speak of the number of terms.
    groups = [[*group, FiniteSum(span, ONE)] for span, group in by_range.items()]
    known, sight = set(in_forms), [claim]

    yield Round(found for total in sums + joined for found in signed(total, Goal.plainly, sight))
    yield Round(found for group in by_range.values() for found in constant(group))
    if claim.op == "eq" and not givens:
        return  # inequalities give an equation only with a hypothesis to squeeze it
    yield Round((found for group in groups for found in cauchy_schwarz(group, known, sight)), one_may_suffice=True)
    yield Round((found for group in groups for found in (*hoelder(group), *cross_terms(group))), one_may_suffice=True)
    yield Round((found for total in joined + sums for found in jensen(total, known)), one_may_suffice=True)
    yield Round(found for total in joined + sums for found in tangents(total, known, sight))
    yield Round((found for total in sums for found in bounded(total, sight)), one_may_suffice=True)
    yield Round(found for group in groups for found in compared(group))


def _normal_forms(goal: Goal, claim: Node, givens: list[Node]) -> list[Poly]:
    """What the solver compares with zero, in the claim and then in the givens."""
    forms = list(formula(goal, claim).leaves())
    for given in givens:
        if read := goal.attempt(formula, goal, given):
            forms += read.leaves()
    return forms


def _bears_on(hypothesis: Node, claim: Node) -> bool:
    """Whether it speaks of a sum or a product, and shares more than sizes and indices with the claim."""
    if not any(visible(hypothesis, "sum", "prod")):
        return False
    return not claim.free or any(not symbol.is_whole for symbol in hypothesis.free & claim.free)


def _closes(goal: Goal, claim: Node, found: Iterable[Instance]) -> bool:
    return closes(goal, "sums", found, lambda known: goal.assuming(*known).plainly(claim))
