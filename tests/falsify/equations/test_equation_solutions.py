"""The solutions that the falsifier finds, against those that textbooks give."""

import pytest

from stepcheck.checks.falsify import falsify
from stepcheck.checks.read import read_statements

FUNCTION = r"y : \mathbb{R} \to \mathbb{R}"


def trial(claim, *given):
    (statement,) = read_statements(claim, [FUNCTION, *given])
    return falsify(statement)


@pytest.mark.parametrize(
    ("equation", "initial", "point", "value"),
    [
        ("y''(t) = -y(t)", "y(0) = 0, y'(0) = 1", "y(30)", r"\sin(30 \cdot 1)"),
        ("y'(t) = 1 + y(t)^2", "y(0) = 0", "y(1)", r"\tan 1"),
        ("y'(t) = 1 + y(t)^2", "y(0) = 0", "y''(-1/2)", r"-2 \tan(1/2) / \cos^2(1/2)"),
        (r"y'(t) = \sin(y(t))", "y(0) = 1", "y(1)", r"2 \arctan(e \tan(1/2))"),
        (r"y'(t) = \arctan t", "y(0) = 0", "y(1/2)", r"\frac12 \arctan(1/2) - \frac12 \ln(5/4)"),
        (r"y'(t) = \sqrt{y(t)}", "y(1) = 4", "y(2)", "25/4"),
        ("y(t) y'(t) = 1", "y(0) = -1", "y(1/2)", r"-\sqrt2"),
        ("y'(t) = 3 - y(t)", "y(0) = 0", r"\lim_{t \to \infty} y(t)", "3"),
    ],
)
def test_a_solution_is_enclosed_tightly(equation, initial, point, value):
    given = rf"\forall t : {equation}", initial
    right = trial(f"{point} = {value}", *given)
    assert right.cases and not right.witness
    assert trial(f"{point} = {value} + 10^{{-5}}", *given).witness


def test_no_solution_is_followed_past_its_pole():
    found = trial("y(2) = 5", r"\forall t : y'(t) = y(t)^2", "y(0) = 1")
    assert not found.witness and not found.cases


def test_an_equation_that_is_given_at_its_pole_has_no_solution():
    assert not trial("y(1) = 1", r"\forall t : y'(t) = y(t) / t").instance
    assert trial("0 = 0", r"\forall t > 0 : y'(t) = y(t) / t").instance


def test_a_linear_solution_must_meet_an_inequality_far_away():
    assert not trial("y'(0) = 0", r"\forall t : y''(t) = 0", r"\forall t : y(t) > 0").witness


def test_the_zero_solution_is_no_test():
    field = r"u : \mathbb{R}^2 \to \mathbb{R}"
    found = trial("u = 0", field, r"\Delta u = u")
    assert found.instance and not found.cases


def test_a_witness_lists_the_initial_values():
    found = trial("y(1) = y(0)", r"\forall t : y'(t) = y(t)", "y(0) > 0")
    assert found.witness.values == (("y(0)", "1"),)
