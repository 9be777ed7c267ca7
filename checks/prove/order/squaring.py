"""Removing square roots and absolute values from an inequality, one at a time."""

from ...tree import ZERO, Node
from ..kernel.build import HALF
from ..kernel.factors import fraction
from ..kernel.goal import Goal
from ..kernel.normal_form import Atom, Poly
from ..kernel.signs import gap, is_comparison, is_nonnegative, is_positive

MOST_ROOTS = 4


def _terms_with(poly: Poly, root: Atom) -> Poly:
    """The terms in which the root does not square away."""
    return Poly({monomial: c for monomial, c in poly if dict(monomial).get(root, 0) % 2})


def by_squaring(goal: Goal, p: Node) -> bool:
    """A + B >= 0 follows from B >= 0 and B^2 >= A^2, whichever of the two holds the root."""
    if not is_comparison(p):
        return False
    numerator, denominator = fraction(gap(goal, p))
    powers = sorted({power for monomial in numerator.terms for power in monomial})
    roots = [atom for atom, k in powers if (k == HALF or (atom.kind == "abs" and k == 1)) and atom.kind != "exp"]
    if not roots or len(roots) > MOST_ROOTS or not is_positive(goal, Poly.term(denominator)):
        return False
    holding = [_terms_with(numerator, root) for root in roots]
    for larger in [numerator - part for part in holding if is_nonnegative(goal, -part)] + holding:
        smaller = numerator - larger
        if smaller and is_nonnegative(goal, larger):
            with goal.nested("squaring", MOST_ROOTS):
                goal.note("order", "Isolate a root and square both sides of {}.", p)
                return goal.holds(Node(p.op, (ZERO, (larger**2 - smaller**2).node)))
    return False
