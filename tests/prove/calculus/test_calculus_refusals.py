"""The steps of a calculation refuse what lies outside their conditions, even where no page leads them there."""

from dataclasses import replace

import pytest
from support import statements

from stepcheck.checks.core.sorts import Sort
from stepcheck.checks.elementary import ELEMENTARY
from stepcheck.checks.prove import prove
from stepcheck.checks.prove.calculus.case_split import CaseSplit, vanishes
from stepcheck.checks.prove.calculus.derivatives.derivative import differential
from stepcheck.checks.prove.calculus.derivatives.differentiability import closer, require_continuous, slope
from stepcheck.checks.prove.calculus.expressions import plainly_defined
from stepcheck.checks.prove.calculus.integrals import antiderivative, classical, definite, numerical, rational
from stepcheck.checks.prove.calculus.intervals import FROM_ABOVE, Interval, cut
from stepcheck.checks.prove.calculus.lemmas import EXPONENTIAL_SERIES, GEOMETRIC_SERIES
from stepcheck.checks.prove.calculus.limits.asymptotics import Approach
from stepcheck.checks.prove.calculus.limits.limits import extended_limit
from stepcheck.checks.prove.calculus.series import power_series, summation
from stepcheck.checks.prove.kernel.attempt import start
from stepcheck.checks.prove.kernel.build import div, eq, lt, mul, power
from stepcheck.checks.prove.kernel.normal_form import atom_of
from stepcheck.checks.prove.kernel.rules import NoProof
from stepcheck.checks.tree import INFINITY, ONE, TWO, ZERO, Symbol, call, make, substitute, var

LETTERS = [r"a, b, x \in \mathbb{R}", r"k \in \mathbb{Z}"]


def read(givens, *terms):
    """A goal with these givens, followed by the tree of each term."""
    links = [link for term in terms for link in statements([*LETTERS, *givens], f"{term} = 0")]
    sides = [link.proposition.args for link in links]
    context = statements([*LETTERS, *givens], " + ".join(terms) + " = 0")[0].context
    return start(context), *(left for left, _ in sides)


def is_proved(claim):
    return all(prove(link, effort=0.05) for link in statements([], claim))


def test_a_proposed_antiderivative_is_differentiated_back(monkeypatch):
    monkeypatch.setattr(antiderivative, "of_standard_form", lambda goal, monomial, x: div(power(x, 3), 3))
    assert is_proved(r"\int_1^2 t^2 \, dt = \frac{7}{3}")
    assert not is_proved(r"\int_1^2 t^3 \, dt = \frac{7}{3}")


def test_a_proposed_antiderivative_may_not_jump(monkeypatch):
    def with_a_jump(goal, monomial, x):
        return make("add", x, call("sign", x))

    monkeypatch.setattr(antiderivative, "of_standard_form", with_a_jump)
    assert is_proved(r"\int_1^3 1 \, dt = 2")
    assert not is_proved(r"\int_{-1}^1 1 \, dt = 4")


@pytest.mark.parametrize(
    "true, doubled",
    [
        (r"\sum_{k=1}^\infty \frac{1}{k^2} = \frac{\pi^2}{6}", r"\sum_{k=1}^\infty \frac{1}{k^2} = \frac{\pi^2}{3}"),
        (
            r"\sum_{k=1}^\infty \frac{2^{-k}}{k (k + 1)} = 1 - \ln 2",
            r"\sum_{k=1}^\infty \frac{2^{-k}}{k (k + 1)} = 2 - 2 \ln 2",
        ),
    ],
)
def test_proposed_partial_fractions_are_checked(monkeypatch, true, doubled):
    assert is_proved(true)
    monkeypatch.setattr(summation, "partial_fractions", lambda *arguments: rational.partial_fractions(*arguments) * 2)
    assert not is_proved(doubled)


@pytest.mark.parametrize("check", [slope, require_continuous])
@pytest.mark.parametrize("function", [r"\operatorname{sign}(x)", "0^x"])
def test_a_jump_has_no_slope_and_is_not_continuous(check, function):
    goal, body, x = read([r"x \ge 0"], function, "x")
    check(goal, power(x, 2), x)
    with pytest.raises(NoProof):
        check(goal, body, x)


def test_a_function_of_two_numbers_has_no_row_of_derivatives():
    _, binomial, x = read([], r"\binom{x}{k}", "x")
    with pytest.raises(NoProof):
        differential(binomial, x)


@pytest.mark.parametrize("entry", ["derivative", "differentiable"])
def test_a_function_whose_row_lacks_an_entry_has_no_derivative(monkeypatch, entry):
    _, sine, x = read([], r"\sin x", "x")
    assert differential(sine, x) == (call("cos", x), [])
    monkeypatch.setitem(ELEMENTARY, "sin", replace(ELEMENTARY["sin"], **{entry: None}))
    with pytest.raises(NoProof):
        differential(sine, x)


def test_an_index_is_not_a_variable_of_differentiation():
    _, component, k, x = read([r"v \in \mathbb{R}^3"], "x v_k", "k", "x")
    assert differential(component, x)
    with pytest.raises(NoProof):
        differential(component, k)


def test_a_random_letter_is_not_a_variable_of_differentiation():
    goal, mean, x, random = read([r"X \sim \mathcal{N}(0, 1)"], r"\mathbb{E}[x X^2]", "x", "X")
    assert closer(goal, make("diff", x, mean, ONE))(mean, x, ())
    with pytest.raises(NoProof):
        closer(goal, make("diff", random, mean, ONE))(mean, random, ())


def test_a_mean_is_not_differentiated_at_a_parameter_of_its_law():
    goal, mean, a, b, x = read([r"X \sim \mathcal{N}(a, 1)"], r"\mathbb{E}[x X]", "a", "b", "x")
    assert goal.normal(make("diff", x, mean, b)) == a
    with pytest.raises(NoProof):
        goal.normal(make("diff", x, mean, a))


def test_an_improper_integral_without_a_closed_form_is_not_differentiated():
    goal, closed, other, x = read(
        [], r"\int_0^\infty e^{x - t} dt", r"\int_0^\infty \frac{e^{-t}}{1 + x^2 + t} dt", "x"
    )
    assert slope(goal, closed, x) == call("exp", x)
    with pytest.raises(NoProof):
        slope(goal, other, x)


@pytest.mark.parametrize("guess", [r"\ln x", r"\sqrt{x - 1/2}", "1/x", r"\arcsin(2 - 2x)"])
def test_a_guess_is_plainly_defined_only_in_its_domain(guess):
    assert plainly_defined(*read(["1/2 < x < 1"], guess))
    assert not plainly_defined(*read([r"0 \le x < 1"], guess))


def test_an_interval_is_cut_only_at_points_of_known_order():
    goal, a, b = read([], "a", "b")
    assert cut(goal.assuming(lt(b, a)), Interval(), [a, b])[1] == Interval(b, a)
    with pytest.raises(NoProof):
        cut(goal, Interval(), [a, b])


def test_a_case_split_is_on_the_factor_that_may_vanish():
    goal, a, b = read(["a > 0"], "a", "b")
    with pytest.raises(CaseSplit) as asked:
        vanishes(goal, goal.poly(mul(a, b)))
    assert asked.value.condition == eq(b, 0)


def test_case_splits_are_limited(monkeypatch):
    goal, integral = read([], r"\int_0^1 e^{a t} dt")
    assert definite.integral(goal, integral)
    monkeypatch.setattr(definite, "MOST_SPLITS", 0)
    with pytest.raises(NoProof):
        definite.integral(goal, integral)


def test_a_case_split_is_never_on_the_variable_of_integration(monkeypatch):
    def split_on_x(goal, monomial, x):
        if not {lt(0, x), make("le", x, ZERO)} & set(goal.hypotheses):
            raise CaseSplit(lt(0, x))
        return x

    monkeypatch.setattr(antiderivative, "of_standard_form", split_on_x)
    with pytest.raises(NoProof):
        definite.integral(*read([], r"\int_{-1}^1 1 \, dt"))


def test_a_whole_letter_is_solved_for_only_a_whole_value():
    goal, k, x = read([], "k", "x")
    assert definite.solved_for_a_letter(goal, eq(k, 2)) == {k.symbol: TWO}
    assert definite.solved_for_a_letter(goal, eq(k, x)) == {x.symbol: k}


def test_an_integral_from_infinity_to_itself_has_no_value():
    goal, x = read([], "x")
    assert not goal.poly(make("integral", x, ZERO, ONE, INFINITY))
    with pytest.raises(NoProof):
        goal.poly(make("integral", x, ZERO, INFINITY, INFINITY))


def test_quadrature_does_not_run_down_from_infinity():
    goal, x = read([], "x")
    body = goal.normal(call("exp", mul(-1, x)))
    assert numerical.of_integral(goal, make("integral", x, body, ZERO, INFINITY)).contains(1)
    with pytest.raises(NoProof):
        numerical.of_integral(goal, make("integral", x, body, INFINITY, ZERO))


def test_the_envelope_of_a_tail_holds_between_its_samples():
    goal, falling, with_a_bump, x = read([], r"\frac{1}{1 + x^2}", r"\frac{1}{1 + (x - 70)^2}", "x")
    assert numerical.envelope(goal, goal.normal(falling), x, start=1, p=2).contains(1)
    with pytest.raises(NoProof):
        numerical.envelope(goal, goal.normal(with_a_bump), x, start=1, p=2)


def test_the_beta_integral_to_infinity_passes_no_pole():
    goal, converges, has_a_pole, x = read(["0 < x < 1"], "(1 + x)^{-3}", "(1 - x)^{-3}", "x")
    [(good, _)], [(bad, _)] = goal.poly(converges), goal.poly(has_a_pole)
    assert goal.poly(classical.look_up(goal, good, x, classical.HALF_LINE)) * 2 == 1
    with pytest.raises(NoProof):
        classical.look_up(goal, bad, x, classical.HALF_LINE)


def test_a_factor_that_changes_sign_has_no_logarithm():
    goal, x = read([], "x")
    with pytest.raises(NoProof, match="changes sign"):
        classical.degree_of(goal, ((atom_of(x), 1),), x)


def test_a_multiple_of_a_power_has_no_degree():
    goal, x = read(["x > 0"], "x")
    assert classical.degree_of(goal, ((atom_of(call("abs", x)), 1),), x) == ONE
    with pytest.raises(NoProof):
        classical.degree_of(goal, ((atom_of(call("abs", mul(2, x))), 1),), x)


@pytest.mark.parametrize(
    "givens, product",
    [
        pytest.param(["x > 1"], r"\frac{1}{x - 1}", id="the constant is negative"),
        pytest.param(["x > 0", "a < 0"], r"\frac{1}{1 + x^a}", id="the exponent is negative"),
    ],
)
def test_a_binomial_has_a_positive_constant_and_a_positive_power(givens, product):
    goal, term, x = read(givens, product, "x")
    monomial, _ = next(iter(goal.poly(term)))
    with pytest.raises(NoProof):
        classical.as_binomial(goal, monomial, x)


@pytest.mark.parametrize(
    "givens, function, reason",
    [
        (["x > 0"], r"\sqrt{x}", "not a rational function"),
        (["x > 0"], r"\frac{1}{x^3 + 2}", "no antiderivative"),
        (["x > 0", "a > 0", "b > 0", r"a \le b \le a"], r"\frac{1}{(x + a)(x + b)}", "common factor"),
    ],
)
def test_partial_fractions_are_proposed_only_for_distinct_low_factors(givens, function, reason):
    goal, term, x = read(givens, function, "x")
    with pytest.raises(NoProof, match=reason):
        rational.of_rational(goal, goal.poly(term), x)


def test_polynomials_with_a_common_factor_have_no_bezout_identity():
    goal, p, q, x = read(["x > 2"], "x^2 - 1", "x - 1", "x")
    with pytest.raises(NoProof):
        rational.bezout(goal, goal.poly(p), goal.poly(q), x)


def test_taylor_series_need_a_smooth_function_and_a_small_argument():
    goal, x = read([], "x")
    expand = Approach(goal, x, ZERO, FROM_ABOVE, order=2)
    assert expand.compose(lambda t: call("sin", t), expand(x)).terms
    with pytest.raises(NoProof):
        expand.compose(lambda t: call("sign", t), expand(x))
    with pytest.raises(NoProof):
        (expand(x) + 1).taylor([1, 1])


def test_whole_numbers_do_not_approach_a_finite_point():
    goal, x = read([], "x")
    n = var(Symbol("n", sort=Sort.WHOLE))
    assert extended_limit(goal, make("limit", x, x, ONE, data="")) == ONE
    with pytest.raises(NoProof):
        extended_limit(goal, make("limit", n, n, ONE, data=""))


@pytest.mark.parametrize(
    "claim",
    [
        r"\lim_{t \to \infty} \sum_{j=k}^9 \frac{t^{-j^2 - 1}}{j^2 + 1} = 0",
        r"\lim_{t \to \infty} \sum_{j=1}^k \frac{t^{-j}}{j} = 0",
        r"\lim_{t \to 1} \sqrt[k]{t} = 1",
        r"\sum_{j=k}^\infty \frac{1}{j} = \infty",
        r"\sum_{j=k}^\infty 2^{-j} = 2^{1 - k}",
    ],
)
def test_a_claim_on_a_whole_number_is_not_proved_of_a_real_one(claim):
    givens = [r"k \ge 1", r"x \ge 1"]
    goal, k, x = read(givens, "k", "x")
    [statement] = statements([*LETTERS, *givens], claim)
    assert goal.plainly(statement.proposition)
    assert not goal.plainly(substitute(statement.proposition, {k.symbol: x}))


def test_the_binomial_series_is_tried_only_with_positive_exponents():
    goal, term, k = read([], r"\Gamma(k + 1)", "k")
    assert power_series.binomial_exponents(goal, term, k, ZERO) == [TWO, ONE]


@pytest.mark.parametrize(
    "lemma, term, reason",
    [(EXPONENTIAL_SERIES, "2^k", "weights"), (GEOMETRIC_SERIES, "e^{-k^2}", "not geometric")],
    ids=["other weights", "no constant ratio"],
)
def test_a_power_series_is_given_up_at_the_first_mismatch(lemma, term, reason):
    goal, tree, k = read([r"k \ge 0"], term, "k")
    with pytest.raises(NoProof, match=reason):
        power_series.proposed_match(goal, power_series.PowerSeries(lemma, {}), tree, k)
