"""`cases` inside a user's own Hypothesis test, with Hypothesis's default settings."""

from fractions import Fraction

import numpy
import pytest
import sympy
from falsify_support import FAMILY
from hypothesis import find, given, settings
from support import statements

from stepcheck.checks.falsify import cases

WEIGHTS = [*FAMILY, "w_i > 0", r"\sum_i w_i = 1"]
DESIGN = [r"n, p \in \mathbb{N}", r"X \in \mathbb{R}^{n \times p}", r"\operatorname{rank}(X) = p"]
REALS = [r"x, y \in \mathbb{R}"]


def strategy(givens, claim, **options):
    (statement,) = statements(givens, claim)
    by_symbol = cases(statement.proposition, statement.context, **options)
    return by_symbol.map(lambda case: {symbol.name: value for symbol, value in case.items()})


def drawn(givens, claim, **options):
    found = []

    @settings(database=None, derandomize=True)
    @given(strategy(givens, claim, **options))
    def collect(case):
        found.append(case)

    collect()
    return found


def test_weights_are_exact_columns_that_meet_their_givens():
    found = drawn(WEIGHTS, r"\sum_i w_i x_i = 0")
    for case in found:
        assert set(case) == {"N", "x", "w"}
        assert type(case["N"]) is int
        assert len(case["x"]) == len(case["w"]) == case["N"]
        assert all(type(weight) is Fraction and weight > 0 for (weight,) in case["w"])
        assert sum(weight for (weight,) in case["w"]) == 1
    assert len({case["N"] for case in found}) >= 4


def test_a_matrix_has_the_rank_that_is_given():
    assert all(sympy.Matrix(case["X"]).rank() == case["p"] for case in drawn(DESIGN, r"\det(X^T X) > 0"))


def test_a_letter_that_the_node_does_not_depend_on_has_no_value():
    assert all(set(case) == {"x"} for case in drawn(["x > 0", "y > 0"], "x > 1"))


def test_a_random_letter_inside_an_expectation_leaves_only_its_parameters():
    found = drawn([r"\lambda > 0", r"T \sim \operatorname{Exponential}(\lambda)"], r"\operatorname{E}[T] > 0")
    assert all(set(case) == {r"\lambda"} for case in found)


def test_many_cases_of_an_implication_meet_its_premise():
    found = drawn(REALS, r"3x + y = 17 \implies y = 17 - 3x")
    assert sum(3 * case["x"] + case["y"] == 17 for case in found) > len(found) / 4


def test_a_value_is_a_float_only_where_it_must_be():
    assert all(case["x"] ** 2 + case["y"] ** 2 == 1 for case in drawn([*REALS, "x^2 + y^2 = 1"], "x < 2"))
    assert {case["x"] for case in drawn(["x > 0", "x^2 = 2"], "x < 2")} == {2**0.5}


def test_modest_cases_have_moderate_magnitudes():
    def magnitudes(**options):
        return [abs(x) for case in drawn(FAMILY, r"\sum_i x_i = 0", **options) for (x,) in case["x"] if x]

    assert all(Fraction(1, 1000) <= x <= 1000 for x in magnitudes(modest=True))
    assert max(magnitudes()) > 1000


def test_a_function_takes_fractions_symbols_and_arrays():
    t = sympy.Symbol("t")
    for case in drawn([r"f : \mathbb{R} \to \mathbb{R}", "f(2) = 1/3"], "f(1) = 0")[::10]:
        f = case["f"]
        assert f(Fraction(2)) == Fraction(1, 3)
        assert f(t).subs(t, 2) == sympy.Rational(1, 3)
        assert numpy.allclose(f(numpy.array([2.0, 2.0])), 1 / 3)
        assert repr(f).startswith("(t) ↦ ")


def test_a_failing_case_shrinks_to_the_plainest():
    def breaks(case):
        return sum(x for (x,) in case["x"]) ** 2 > sum(x**2 for (x,) in case["x"])

    found = find(strategy(FAMILY, r"\sum_i x_i = 0"), breaks, settings=settings(database=None, derandomize=True))
    assert found == {"N": 2, "x": ((1,), (1,))}


@pytest.mark.parametrize("claim", ["x > 0", "z > 0"])
def test_givens_that_nothing_meets_are_an_error(claim):
    with pytest.raises(ValueError, match=r"No values were found that meet .*x\^2 < 0"):
        strategy([r"x, z \in \mathbb{R}", "x^2 < 0"], claim)
