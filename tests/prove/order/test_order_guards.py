"""Conditions of the methods for inequalities that no claim on a page isolates, tested on the methods themselves."""

from fractions import Fraction

import pytest
from flint import arb
from support import statements

from stepcheck.checks.core.statement import Context
from stepcheck.checks.prove.kernel.attempt import start
from stepcheck.checks.prove.kernel.rules import NoProof
from stepcheck.checks.prove.kernel.terms import Term, function, matrices, operation, reals
from stepcheck.checks.prove.order import comparisons, enclosures, refinement, rounding
from stepcheck.checks.prove.order.solver import Constraint, Script, zero
from stepcheck.checks.tree import TRUE, TWO

x, y = reals("x y")
ALWAYS = Term(TRUE)


@pytest.fixture
def goal():
    return start(Context(variables=(x.node,)))


def test_the_solver_quantifies_over_no_matrix(goal):
    [A] = matrices("A", Term(TWO), Term(TWO))
    assert comparisons.formula(goal, operation("exists", y, x > 0, ALWAYS).node)
    with pytest.raises(NoProof):
        comparisons.formula(goal, operation("exists", A, x > 0, ALWAYS).node)


def test_the_solver_quantifies_over_nothing_beside_a_random_letter():
    [statement] = statements([r"X \sim \mathcal{N}(0, 1)"], "X = 0")
    X = Term(statement.proposition.args[0])
    with pytest.raises(NoProof):
        comparisons.formula(start(statement.context), operation("exists", y, y > X, ALWAYS).node)


def test_a_denominator_does_not_reach_the_solver(goal):
    reciprocal = zero(goal.assuming((x > 0).node).poly((1 / x).node))
    with pytest.raises(NoProof):
        Script([Constraint("circle", (reciprocal, reciprocal))])


def test_a_ball_that_is_not_finite_has_no_ends():
    assert enclosures.ends(arb(2)) == (2, 2)
    with pytest.raises(NoProof):
        enclosures.ends(arb(-1).log())


@pytest.mark.parametrize("point, is_refined", [(Fraction(1), True), (Fraction(2), False)])
def test_bounds_are_refined_only_in_the_domain(goal, point, is_refined):
    goal = goal.assuming((x >= -1).node, (x <= 1).node)
    use = "arcsin", goal.poly(x.node), goal.poly(function("arcsin")(x).node)
    assert refinement._refine(goal, Script([]), [use], [(point, Fraction(0))], 8) == is_refined


@pytest.mark.parametrize("printed, is_right", [(Fraction(33, 100), True), (Fraction(34, 100), False)])
def test_one_reading_of_a_rounded_number_must_be_right(goal, printed, is_right):
    def rounds_to(value):
        return operation("rounds", Fraction(1, 3), operation("about", value, Fraction(1, 200)))

    assert rounding.some_reading(goal, (rounds_to(33) | rounds_to(printed)).node) == is_right


def test_a_function_that_jumps_does_not_take_the_values_between(goal):
    one = operation("about", 1, Fraction(1, 2))
    assert rounding.by_rounding(goal, operation("rounds", Fraction(3, 4), function("abs")(one)).node)
    with pytest.raises(NoProof):
        rounding.by_rounding(goal, operation("rounds", Fraction(3, 4), function("floor")(one)).node)
