"""Series of rational terms as digamma and trigamma functions, for the claims that speak of those."""

from ....tree import INFINITY, Node
from ...algebra.polygamma import DIGAMMA_SERIES, TRIGAMMA_SERIES
from ...kernel.build import add, eq, le, mul, replace, right_side, whole
from ...kernel.factors import reciprocal
from ...kernel.goal import Goal
from ...kernel.lemma import apply
from ...kernel.matching import subterms
from ...kernel.normal_form import Poly
from ...kernel.rules import NoProof
from ..expressions import terms_of
from .summation import proposed_fractions

_SERIES = {-1: DIGAMMA_SERIES, -2: TRIGAMMA_SERIES}


def by_partial_fractions(goal: Goal, claim: Node) -> bool:
    """Prove the claim with each series replaced by its value."""
    if not any(part.data in ("digamma", "trigamma") for part in claim.walk()):
        return False
    restated = claim
    for part in dict.fromkeys(subterms(claim)):
        if part.op == "sum" and part.args[-1] == INFINITY and not part.shape:
            restated = replace(restated, part, _value(goal, part))
    return restated != claim and goal.holds(restated)


def _value(goal: Goal, series: Node) -> Node:
    """Each 1/(k + a) converges once 1/(k + 1) is taken from it, which changes nothing if their weights add up to 0."""
    inner, k, body = goal.under(series)
    _, _, low, _ = series.args
    goal.require(whole(low))
    term = inner.poly(body)
    fractions = proposed_fractions(inner, term, k)
    inner.require(eq(fractions.node, term.node))
    values, residues = [], []
    for monomial, coefficient in terms_of(fractions, k).items():
        if len(monomial) != 1:
            raise NoProof("not a partial fraction")
        ((atom, order),) = monomial
        line = (atom.argument if atom.is_compound else Poly.atom(atom.node)).linear(k)
        if line is None or order not in _SERIES:
            raise NoProof("not a partial fraction")
        slope, intercept = line
        goal.require(le(1, slope.node))
        weight = coefficient * reciprocal(slope) ** int(-order)
        start = add((intercept * reciprocal(slope)).node, low)
        values.append(mul(weight.node, right_side(apply(goal, _SERIES[int(order)], {"x": start}))))
        residues += [weight.node] if order == -1 else []
    goal.require(eq(add(*residues), 0))
    return add(*values)
