"""Each row of the table of laws agrees with the falsifier's own knowledge of that law, and one row is enough."""

from fractions import Fraction

import pytest
from support import statements

from stepcheck.checks import tree
from stepcheck.checks.core.statement import Context, Law, Statement
from stepcheck.checks.falsify import falsify
from stepcheck.checks.prove import prove
from stepcheck.checks.prove.kernel.attempt import start
from stepcheck.checks.prove.kernel.build import eq, le
from stepcheck.checks.prove.kernel.rules import NoProof
from stepcheck.checks.prove.kernel.terms import INFINITY, equal, exp, operation, random_variable, reals
from stepcheck.checks.prove.probability.laws import LAWS, Distribution, Moment, Row
from stepcheck.checks.tree import make, num

# The first of these that meet a law's conditions are its parameters.
PARAMETERS = [(3, Fraction(1, 4), 2), (Fraction(1, 4), 3, 2), (2, 3, 5)]
HALF = Fraction(1, 2)


def _example(name):
    """A variable with the law, its context, and its row."""
    for values in PARAMETERS:
        variable = random_variable("X", name, *values[: len(tree.LAWS[name])])
        context = Context((variable.node,), (), (Law(variable.node, variable.law, None, ""),))
        distribution = Distribution(variable.law)
        if start(context).holds(distribution.conditions):
            return variable, context, distribution
    pytest.fail(f"add parameters that suit the law {name}")


def _is_confirmed(claim, context):
    trial = falsify(Statement(claim, context))
    return trial.witness is None and trial.cases > 0


def test_every_law_of_the_tree_has_a_row():
    assert LAWS.keys() == tree.LAWS.keys()


@pytest.mark.parametrize("name", [name for name, row in LAWS.items() if row.density])
def test_the_density_and_the_distribution_function_give_the_probabilities(name):
    variable, context, distribution = _example(name)
    point = num(1 if distribution.is_discrete else Fraction(3, 4))
    chance = make("prob", le(variable.node, point))
    [x] = reals("x")
    if distribution.is_discrete:
        assert _is_confirmed(eq(make("prob", eq(variable.node, point)), distribution.density(point)), context)
    else:
        integral = make("integral", x.node, distribution.density(x.node), distribution.low, point)
        assert _is_confirmed(eq(chance, integral), context)
    if formula := distribution.distribution_function(start(context), point):
        assert _is_confirmed(eq(chance, formula), context)


@pytest.mark.parametrize("name", [name for name, row in LAWS.items() if row.moment])
def test_each_formula_for_a_moment_is_right(name):
    variable, context, distribution = _example(name)
    goal, checked = start(context), 0
    for degree, linear in [(1, 0), (2, 0), (3, 0), (0, -HALF), (1, -HALF)]:
        if formula := goal.attempt(distribution.moment, goal, Moment(degree=num(degree), linear=num(linear))):
            body = variable**degree * exp(linear * variable) if linear else variable**degree
            assert _is_confirmed(eq(operation("expect", body).node, formula), context)
            checked += 1
    assert checked


@pytest.mark.parametrize(
    "name, moment",
    [
        ("moments", Moment(degree=num(3))),
        ("normal", Moment(quadratic=num(2))),
        ("exponential", Moment(linear=num(3))),
        ("exponential", Moment(degree=num(-1))),
    ],
)
def test_a_moment_that_need_not_exist_has_no_formula(name, moment):
    _, context, distribution = _example(name)
    with pytest.raises(NoProof):
        distribution.moment(start(context), moment)


def test_a_row_with_only_a_density_gives_means_and_probabilities(monkeypatch):
    pareto = Row(conditions=lambda a: a > 0, support=lambda a: (1, INFINITY), density=lambda x, a: a * x ** (-a - 1))
    monkeypatch.setitem(LAWS, "pareto", pareto)
    variable = random_variable("X", "pareto", 2)
    context = Context((variable.node,), (), (Law(variable.node, variable.law, None, ""),))

    def is_proved(claim):
        return bool(prove(Statement(claim.node, context), effort=0.05))

    assert is_proved(variable >= 1)
    assert is_proved(equal(operation("expect", variable), 2))
    assert is_proved(equal(operation("prob", variable > 2), Fraction(1, 4)))
    assert not is_proved(operation("expect", variable**2) < operation("expect", variable**2) + 1)


def test_a_law_with_the_wrong_mean_is_refused_before_the_dearer_tests():
    [statement] = statements([r"U \sim \operatorname{Uniform}(0, 1)"], r"U^2 \sim \operatorname{Exponential}(1)")
    goal = start(statement.context)
    budget = goal.work.left
    assert not goal.holds(statement.proposition)
    assert budget - goal.work.left < 100
