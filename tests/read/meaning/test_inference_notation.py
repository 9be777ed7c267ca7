"""Laws that move with a parameter, proportionality and special functions mean what a reader takes them to."""

import pytest
import sympy
from support import statements

from stepcheck import verify
from stepcheck.checks.read import Unreadable
from stepcheck.checks.symbolic.evaluation import at
from stepcheck.checks.verdict import judge

RATE = [r"\theta > 0", r"X \sim \operatorname{Exp}(\theta)"]
SAMPLE = [r"n \in \mathbb{N}", r"i = 1, \dots, n", r"\theta > 0"]
SAMPLE += [r"X_i \overset{\text{iid}}{\sim} \operatorname{Poisson}(\theta)"]
LEVELS = ["a > 0", r"L \sim \operatorname{Gamma}(a, 1)", r"Y \mid L \sim \operatorname{Poisson}(L)"]


def verdicts(given, claim):
    return {judge(statement).verdict for statement in statements(given, claim)}


@pytest.mark.parametrize(
    ("given", "term", "meant", "misread"),
    [
        (RATE, r"\frac{d}{d\theta} E[X]", r"-1/\theta^2", "0"),
        ([*RATE, r"m(t) := E[t X]"], "m(2)", r"2/\theta", "1"),
        ([*RATE, r"m(\theta) := E[\theta X]"], "m(2)", "1", r"2/\theta"),
        ([*RATE, r"\theta_0 > 0"], r"E_{\theta_0}[\theta X]", r"\theta/\theta_0", "1"),
        ([*RATE, r"E_\theta \in \mathbb{R}"], r"E_\theta (\theta + 1)", r"\theta E_\theta + E_\theta", r"\theta + 1"),
        (RATE, r"E_{2\theta}[X] + E[X]", r"\frac{3}{2\theta}", r"1/\theta"),
        ([*SAMPLE, r"v(n) := \operatorname{Var}(\sum_i X_i)"], "v(n + 1)", r"(n + 1) \theta", r"n \theta"),
        ([*LEVELS, "u(a) := E[L]"], "E[Y u(2a)]", "2 a^2", "a^2"),
        ([r"\psi > 0", "x > 0"], r"\psi (x + 1)", r"\psi x + \psi", r"\psi x"),
        ([r"\psi(x) := \sin x"], r"\psi'(0)", "1", r"\pi^2/6"),
        (["B(a, b) := a + b"], "B(2, 3)", "5", "1/12"),
        ([r"\sigma > 0", r"f(\sigma^2) := \sigma"], "f(4)", "2", "4"),
    ],
)
def test_a_term_has_one_meaning(given, term, meant, misread):
    assert verdicts(given, f"{term} = {meant}") == {"proved"}
    assert verdicts(given, f"{term} = {misread}") == {"refuted"}


@pytest.mark.parametrize(
    ("given", "claim", "cause"),
    [
        (RATE, r"\frac{d}{d\theta} E[(X - \theta)^2] = 0", "cannot vary"),
        ([*RATE, r"m(\theta) := E[X]"], "m(X) > 0", "random value"),
        (RATE, "E_X[X] > 0", "does not name"),
        (RATE, "E_0[X] > 0", "does not name"),
        ([*LEVELS, "r(a) := E[Y]"], "r(1) = 1", "cannot vary"),
        ([r"\mu > 0", r"W \sim (\mu, 1)", "E[W^3] = 0"], r"E_{2\mu}[W^3] = 0", "More is assumed"),
        (["m, g > 0"], r"m g \propto m", "not clear"),
        ([r"y, \theta > 0", r"p(y \mid \theta) := y \theta"], r"p(y \mid \theta) \propto \theta", "not clear"),
        (["m, g > 0", "F = m g"], r"m^3 \propto_m m^2", "ties"),
        (["x > 0"], r"x > 1 \implies |x - 1| \propto_x x - 1", "larger statement"),
        ([r"f : \mathbb{R} \to \mathbb{R}", "x > 0", r"f(x) \propto x"], "f(2) = 2 f(1)", "cannot be a given"),
        (RATE, r"2X \propto_X X", "not random"),
        ([r"i \in \{1, \dots, n\}", "x_i > 0", "s := x_i"], "s > 0", "free on the right"),
    ],
)
def test_what_readers_would_disagree_on_is_refused(given, claim, cause):
    with pytest.raises(Unreadable, match=cause):
        statements(given, claim)


def test_a_datum_does_not_keep_the_letter_of_a_proportionality_from_varying():
    given = [r"\theta > 0", r"\theta = 1"]
    assert verdicts(given, r"2 \theta \propto_\theta \theta") == {"proved"}
    assert verdicts(given, r"\theta^2 \propto_\theta \theta") == {"refuted"}


def test_the_range_of_a_proportionality_has_the_conditions_of_a_law():
    given = [r"\theta > 0", r"X \sim \operatorname{Exp}(1/\theta)"]
    assert verdicts(given, r"E[X^2] \propto_\theta \theta^2") == {"proved"}


def test_a_witness_against_a_proportionality_has_two_points():
    (statement,) = statements(["x > 0"], r"x^2 \propto_x x")
    assert [name for name, _ in judge(statement).witness.values] == ["x", "x'"]


@pytest.mark.parametrize(
    ("given", "claim"), [(RATE, r"E_{2\theta}[X] = 1/6"), (SAMPLE, r"E_{2\theta}[\sum_i X_i] = 18")]
)
def test_sympy_evaluates_a_moment_under_its_own_law(given, claim):
    (statement,) = statements(given, claim)
    numbers = [letter.symbol for letter in statement.context.variables if not letter.symbol.is_random]
    assert at(statement, dict.fromkeys(numbers, 3)).doit() == sympy.true


def test_sympy_spells_the_digamma_function_as_a_polygamma():
    x = sympy.Symbol("x", positive=True)
    slope = sympy.Derivative(sympy.loggamma(x), x)
    assert verify(sympy.Eq(slope, sympy.polygamma(0, x), evaluate=False)).verdict == "proved"
    assert verify(sympy.Eq(slope, sympy.polygamma(1, x), evaluate=False)).verdict == "refuted"
