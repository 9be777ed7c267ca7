"""Comparisons that the normal form settles."""

from ...tree import Node
from ..kernel.factors import cancel, is_zero
from ..kernel.goal import Goal
from ..kernel.normal_form import Atom, Poly
from ..kernel.signs import ALLOWED, gap, is_comparison, signs
from ..order.enclosures import closed_sign
from ..order.function_facts import exponent_of
from .powers import exponential

EVIDENT = "As numbers, {}."  # left out of a trace that has more to say


def by_normal_form(goal: Goal, p: Node) -> bool:
    """Compare the difference of the two sides with zero, by its normal form and the rule of signs."""
    if not is_comparison(p):
        return False
    difference = gap(goal, p)
    if not p.free and difference.constant is not None:
        _explain_arithmetic(goal, p)
        return signs(goal, difference) <= ALLOWED[p.op]
    if is_zero(difference):
        goal.explain("algebra", "Expanded and over one denominator, both sides of {} are the same.", p)
        return 0 in ALLOWED[p.op]
    goal.explain("order", "The signs of its terms and factors give {}.", p)
    return signs(goal, difference) <= ALLOWED[p.op]


def _explain_arithmetic(goal: Goal, p: Node) -> None:
    """The sentence quotes its comparison, which may be a side condition, or the step with its sides swapped."""
    reduced = p.map(lambda side: goal.poly(side).node)
    if reduced == p:
        goal.explain("arithmetic", EVIDENT, p)
    elif p.op == "eq":
        goal.explain("arithmetic", "Exact arithmetic gives both sides of {} the value {}.", p, reduced.args[0])
    else:
        goal.explain("arithmetic", "Exact arithmetic reduces {} to {}.", p, reduced)


def by_enclosure(goal: Goal, p: Node) -> bool:
    """Decide a comparison without letters by ball arithmetic."""
    if not is_comparison(p) or (difference := gap(goal, p)).free:
        return False
    goal.explain("arithmetic", "Ball arithmetic, which bounds every rounding error, shows {}.", p)
    return closed_sign(goal, difference) in ALLOWED[p.op] - {0}


def by_collecting_exponents(goal: Goal, p: Node) -> bool:
    """Exponentials are split over terms, which hides that two exponents are equal as fractions. So join them again."""
    if not is_comparison(p):
        return False
    groups = gap(goal, p).split(lambda atom: exponent_of(atom) is not None)
    if not any(_has_fraction_in_exponent(atom) for monomial in groups for atom, _ in monomial):
        return False
    classes: list[tuple[Poly, list[Poly]]] = []
    for monomial, coefficient in groups.items():
        exponent = Poly.sum((exponent_of(atom) or Poly({})) * k for atom, k in monomial)
        for first, members in classes:
            goal.spend(len(exponent.terms))
            ratio = exponential(cancel(exponent - first))
            if all(atom.kind != "exp" for atom in ratio.atoms):
                members.append(coefficient * ratio)
                break
        else:
            classes.append((exponent, [coefficient]))
    goal.note("algebra", "Collect the exponents in {}, each over one denominator.", p)
    return all(is_zero(Poly.sum(members)) for _, members in classes)


def _has_fraction_in_exponent(atom: Atom) -> bool:
    if atom.kind != "exp":
        return False
    return any(k < 0 and inner.relation for monomial in atom.argument.terms for inner, k in monomial)
