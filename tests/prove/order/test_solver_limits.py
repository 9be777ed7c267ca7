"""z3 does not count the length of its numbers, so the size of a query bounds the work that it gets."""

import pytest
from support import statements

from stepcheck.checks.prove import prove
from stepcheck.checks.prove.kernel.normal_form import Poly
from stepcheck.checks.prove.order import solver
from stepcheck.checks.prove.order.comparisons import QUICK, THOROUGH
from stepcheck.checks.prove.order.solver import Script, affordable_work, positive
from stepcheck.checks.tree import Symbol, var

x = Poly.atom(var(Symbol("x")))
HUGE = 10**3000


def test_only_a_long_query_gets_less_work():
    assertion = "(assert (> (* x x) 0.0))"
    assert affordable_work(assertion * 100, THOROUGH) == THOROUGH
    assert QUICK < affordable_work(assertion * 1000, THOROUGH) < THOROUGH / 5


def test_a_huge_coefficient_stops_no_linear_query():
    assert Script([positive(x - HUGE), positive(1 - x)]).ask(QUICK, integers=True).contradictory


def test_a_query_that_is_cut_short_is_charged_in_full():
    answer = Script([positive(x * x * x - HUGE), positive(1 - x * x)]).ask(QUICK)
    assert (answer.contradictory, answer.work) == (False, QUICK)


def test_a_nonlinear_query_with_large_coefficients_is_still_answered():
    assert Script([positive(x * x * x - 10**100), positive(1 - x * x)]).ask(QUICK).contradictory


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        (r"\int_0^\infty e^{-(t-70)^2}/(1+t) \, dt < 1/100", []),
        (
            r"\operatorname{E}\left[ e^{t \sum_i (2 B_i - 1)} \right] = n \cosh t",
            [
                r"n \in \mathbb{N}",
                r"i = 1, \dots, n",
                r"t \in \mathbb{R}",
                r"B_i \overset{\text{iid}}{\sim} \operatorname{Bernoulli}(1/2)",
            ],
        ),
    ],
)
def test_false_claims_whose_queries_swell_get_little_work(claim, given, monkeypatch):
    limits = []
    solve = solver.solve

    def noting(text, polynomial, limit, model):
        limits.append((limit, len(text)))
        return solve(text, polynomial, limit, model)

    monkeypatch.setattr(solver, "solve", noting)
    [statement] = statements(given, claim)
    assert prove(statement) is None
    assert max(limit * length for limit, length in limits) <= solver.MOST_CHARACTER_WORK
