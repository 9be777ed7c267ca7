"""The powers of a matrix with written-out entries and distinct eigenvalues, by Sylvester's formula."""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce

from ...tree import Node, Symbol, call, make, var
from ..algebra import concrete, dense
from ..kernel.build import eq, lt, ne
from ..kernel.factors import base, factor, reciprocal
from ..kernel.goal import Goal
from ..kernel.normal_form import Poly
from ..kernel.rules import NoProof


def of_entry(goal: Goal, atom: Node) -> Iterator[Node]:
    """A^n is the sum of the λ^n P, where P is the product of the (A - μ I) / (λ - μ) over the other eigenvalues μ."""
    match atom.args:
        case Node("matpow", (Node("matrix") as matrix, exponent)), Node("num") as i, Node("num") as j:
            entries = concrete.grid(goal, matrix)
        case _:
            return
    roots = _eigenvalues(goal, entries, atom)
    terms = []
    for place, root in enumerate(roots):
        factors = []
        for other in roots[:place] + roots[place + 1 :]:
            goal.require_plainly(ne(root.node, other.node))
            factors.append(dense.scaled(_shifted(entries, other), reciprocal(root - other)))
        projection = reduce(dense.product, factors, dense.power(entries, 0))
        terms.append(projection[int(i.value) - 1][int(j.value) - 1] * goal.poly(make("pow", root.node, exponent)))
    yield eq(atom, Poly.sum(terms).node)


def _shifted(entries: dense.Grid, value: Poly) -> dense.Grid:
    return dense.summed([entries, dense.diagonal([-value] * len(entries))])


def _eigenvalues(goal: Goal, entries: dense.Grid, beside: Node) -> list[Poly]:
    """All of them, if the characteristic polynomial splits into linear factors, or has degree 2 and real roots."""
    t = goal.fresh(var(Symbol("t")), beside)
    _, factors = factor(dense.determinant(_shifted(entries, goal.poly(t))))
    lines = [base(atom).linear(t) for atom, _ in factors if t.symbol in atom.node.free]
    roots = [-line[1] * reciprocal(line[0]) for line in lines if line and line[0].constant]
    if len(roots) == len(entries):
        return roots
    if len(entries) != 2:
        raise NoProof("the eigenvalues are not known")
    trace = dense.trace(entries)
    discriminant = trace**2 - dense.determinant(entries) * 4
    goal.require_plainly(lt(0, discriminant.node))
    spread = goal.poly(call("sqrt", discriminant.node))
    return [(trace + spread * sign) * reciprocal(Poly.number(2)) for sign in (1, -1)]
