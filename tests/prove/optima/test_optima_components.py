"""A problem is taken one component at a time only if it is made of its components."""

import pytest
from support import statements

from stepcheck.checks.prove.kernel.attempt import start
from stepcheck.checks.prove.kernel.rules import NoProof
from stepcheck.checks.prove.optima.problem import Problem
from stepcheck.checks.prove.optima.separable import Components
from stepcheck.checks.prove.optima.several_variables import in_letters

GIVEN = [
    r"n, m \in \mathbb{N}",
    r"m \le n",
    r"i = 1, \dots, n",
    "x_i > 0",
    r"v \in \mathbb{R}^2",
    r"A \in \mathbb{R}^{2 \times 2}",
    r"f : \mathbb{R} \times \mathbb{R}^2 \to \mathbb{R}",
]


def _problem(optimum):
    [statement] = statements(GIVEN, f"{optimum} = 0")
    node, _ = statement.proposition.args
    return Problem.of(start(statement.context), node)


def test_a_separable_cost_has_a_summand():
    problem = _problem(r"\min_x \left( 1 + \sum_i x_i \right)")
    components = Components(problem)
    assert components.summand(problem.cost) == components.t


@pytest.mark.parametrize(
    "cost",
    [
        r"(\sum_i x_i) \sum_i x_i^2",
        r"(\sum_i x_i)^2",
        r"\ln \sum_i x_i",
        r"\sum_{k=1}^m x_k",
        r"\sum_i |x_i - x_1|",
    ],
)
def test_any_other_cost_has_none(cost):
    problem = _problem(rf"\min_x \left( {cost} \right)")
    with pytest.raises(NoProof):
        Components(problem).summand(problem.cost)


@pytest.mark.parametrize("split", [Components, in_letters])
def test_a_matrix_is_not_taken_for_a_column(split):
    problem = _problem(r"\min_A 1")
    with pytest.raises(NoProof):
        split(problem)


def test_a_column_that_is_used_whole_has_no_letters():
    problem = _problem(r"\min_v (v_1^2 + f(0, v))")
    with pytest.raises(NoProof):
        in_letters(problem)
