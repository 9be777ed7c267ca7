"""Conditions of the logical methods that no claim on a page isolates, tested on the methods themselves."""

import pytest

from stepcheck.checks.core.statement import Context, Statement
from stepcheck.checks.prove.kernel.attempt import start
from stepcheck.checks.prove.kernel.terms import exp, reals, summation, wholes
from stepcheck.checks.prove.logic.cases import by_cases
from stepcheck.checks.prove.logic.earlier_results import FACTS, informed, where_more_is_known

x, t = reals("x t")
k, n = wholes("k n")
FACT = Statement((exp(t) > t).node, Context(variables=(t.node,)))


@pytest.fixture
def goal():
    return start(Context(variables=(x.node, n.node)))


@pytest.mark.parametrize("last, is_used", [(n, True), (x, False)])
def test_a_fact_serves_at_each_term_only_between_whole_limits(goal, last, is_used):
    hypotheses = informed(goal, (summation(k, exp(k), 1, last) > 0).node, [FACT]).hypotheses
    assert any(hypothesis.op == "each" for hypothesis in hypotheses) == is_used


@pytest.mark.parametrize("claim, is_true", [(exp(x) > x, True), (exp(x) < x, False)])
def test_a_claim_must_still_be_proved_once_a_fact_applies(goal, claim, is_true):
    goal.work.shared[FACTS] = [FACT]
    goal.work.depth = 2
    assert where_more_is_known(goal, claim.node) == is_true


def test_a_disjunction_among_the_hypotheses_gives_the_cases(goal):
    goal = goal.assuming(((x < -1) | (x > 1)).node)
    assert by_cases(goal, (x**2 > 1).node)
    assert not by_cases(goal, (x > 1).node)
