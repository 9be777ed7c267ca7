"""The entries of each row of the table of elementary functions, as the falsifier and SymPy find them."""

from fractions import Fraction

import numpy as np
import pytest
import sympy
from flint import arb

from stepcheck.checks.core.statement import Context, Given, Statement
from stepcheck.checks.core.terms import Term, equal, function, operation
from stepcheck.checks.elementary import ELEMENTARY, term_at, x
from stepcheck.checks.falsify import falsify
from stepcheck.checks.prove.kernel.terms import reals
from stepcheck.checks.tree import FUNCTIONS

[y] = reals("y")


def _claims(row):
    """Each entry's name, premises and conclusion."""
    f = function(row.name)
    domain = row.domain or ()
    both = (*domain, *(Term(term_at(condition, y.node)) for condition in domain))
    if row.domain is not None:
        yield "domain", domain, equal(f(x), row.definition if row.definition is not None else f(x))
    for point, value in row.values:
        yield "value", (), equal(f(point), value)
    if row.parity:
        yield "parity", domain, equal(f(-x), -f(x) if row.parity == "odd" else f(x))
    if row.increasing:
        yield "increasing", (*both, x < y), f(x) < f(y)
    if row.curvature:
        above = f(x) + f(y) - 2 * f((x + y) / 2)
        yield "curvature", both, above >= 0 if row.curvature.endswith("convex") else above <= 0
    if row.derivative is not None:
        yield "derivative", row.differentiable, equal(operation("diff", y, f(y), x), row.derivative)


CLAIMS = [
    pytest.param(premises, conclusion, id=f"{row.name}: {entry}")
    for row in ELEMENTARY.values()
    for entry, premises, conclusion in _claims(row)
]


def test_each_function_of_one_number_has_a_row():
    assert set(ELEMENTARY) == {name for name, arity in FUNCTIONS.items() if arity == 1}


@pytest.mark.parametrize("premises, conclusion", CLAIMS)
def test_an_entry_withstands_the_falsifier(premises, conclusion):
    context = Context(variables=(x.node, y.node), givens=tuple(Given(premise.node, "") for premise in premises))
    trial = falsify(Statement(conclusion.node, context))
    assert trial.witness is None
    assert trial.cases


@pytest.mark.parametrize("name", [row.name for row in ELEMENTARY.values() if row.ball and row.floats and row.sympy])
def test_balls_floats_and_sympy_agree(name):
    row = ELEMENTARY[name]
    value = float(getattr(sympy, row.sympy)(Fraction(3, 8)))
    assert float(row.ball(arb(0.375))) == pytest.approx(value)
    assert row.floats(np.array([0.375])) == pytest.approx([value])
