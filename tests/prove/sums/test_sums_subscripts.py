"""Limits and subscripts that no page can spell, but a substitution might make, are refused."""

from fractions import Fraction

import pytest

from stepcheck.checks.core.statement import Context
from stepcheck.checks.prove.kernel.attempt import start
from stepcheck.checks.prove.kernel.rules import NoProof
from stepcheck.checks.prove.kernel.terms import operation, summation, wholes
from stepcheck.checks.prove.sums.extremes import by_averaging
from stepcheck.checks.prove.sums.normal_form.finite_sums import finite_sum, tabulated

[k] = wholes("k")
SQUARES = operation("tabulate", k, k**2, 1, 5)


@pytest.mark.parametrize("subscripts", [3, (3, 1)])
def test_an_entry_is_the_formula_at_its_subscript(subscripts):
    goal = start(Context())
    assert goal.poly(tabulated(goal, SQUARES[subscripts].node)) == 9


@pytest.mark.parametrize("subscripts", [6, Fraction(3, 2), (3, 2)])
def test_there_is_no_other_entry(subscripts):
    with pytest.raises(NoProof):
        tabulated(start(Context()), SQUARES[subscripts].node)


@pytest.mark.parametrize("last, is_proved", [(3, True), (0, False)])
def test_some_term_is_at_least_the_mean_only_if_there_is_a_term(last, is_proved):
    claim = operation("exists", k, k >= 2, (k >= 1) & (k <= last))
    assert by_averaging(start(Context()), claim.node) == is_proved


def test_the_limits_of_a_sum_are_whole():
    with pytest.raises(NoProof):
        finite_sum(start(Context()), summation(k, k, 1, Fraction(5, 2)).node)
