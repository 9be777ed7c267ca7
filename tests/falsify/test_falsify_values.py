"""Values are exact or certified, and what cannot be certified is refused."""

from fractions import Fraction

import pytest
from flint import arb, ctx, fmpq
from support import statements

from stepcheck.checks.falsify import Infinite, Undefined, Unknown, enclose, evaluate
from stepcheck.checks.tree import Symbol, call, make, num, var


def value(latex, given=()):
    (statement,) = statements(list(given), rf"{latex} \le 0")
    return evaluate(statement.proposition.args[0], statement.context)


def about(text, allowance="0.005"):
    return make("about", num(Fraction(text)), num(Fraction(allowance)))


@pytest.mark.parametrize(
    ("latex", "exact"),
    [
        (r"\sqrt{9/4} + 27^{2/3}", fmpq(21, 2)),
        (r"\binom{120}{2} - 5!", fmpq(7020)),
        (r"\det \begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix}", fmpq(-2)),
        (r"\int_0^1 x^2 \, dx", fmpq(1, 3)),
        (r"\sum_{k=1}^{1000000000} k", fmpq(10**9 * (10**9 + 1), 2)),
        (r"\lim_{h \to 0} \frac{\tan h - \sin h}{h^3}", fmpq(1, 2)),
        (r"\min_t (t^4 - 4t)", fmpq(-3)),
        (r"\sum_{k=1}^\infty \frac1k", Infinite(1)),
    ],
)
def test_a_value_is_exact_where_it_can_be(latex, exact):
    assert value(latex) == exact


@pytest.mark.parametrize(
    ("latex", "closed_form"),
    [
        (r"\int_0^1 \ln x \, dx", lambda: arb(-1)),
        (r"\int_0^1 \frac{1}{\sqrt{x (1 - x)}} \, dx", arb.pi),
        (r"\int_{-\infty}^\infty e^{-(x - 50)^2} \, dx", lambda: arb.pi().sqrt()),
        (r"\int_0^\infty \frac{x}{e^x - 1} \, dx", lambda: arb.pi() ** 2 / 6),
        (r"\int_0^\pi |\cos x| \, dx", lambda: arb(2)),
        (r"\int_3^2 \frac{1}{x} \, dx", lambda: (arb(2) / 3).log()),
        (r"\sum_{k=1}^\infty \frac{1}{k^3}", lambda: arb(3).zeta()),
        (r"\sum_{k=0}^\infty \frac{(-1)^k}{2k + 1}", lambda: arb.pi() / 4),
        (r"\sum_{k=0}^\infty \frac{k \, 3^k}{k!}", lambda: 3 * arb(3).exp()),
        (r"\lim_{x \to \infty} (1 + 2/x)^x", lambda: arb(2).exp()),
        (r"\lim_{x \to \infty} x \, e^{x^2/2} (1 - \Phi(x)) e^{-x}", lambda: arb(0)),
        (r"\int_0^\infty \frac{\sin x}{x} \, dx", lambda: arb.pi() / 2),
        (r"\int_{-\infty}^\infty \frac{x \sin(x + 1)}{1 + x^2} \, dx", lambda: arb.pi() * arb(1).cos() / arb(1).exp()),
        (r"\int_{-1}^1 |x| \cos(99 \pi x) \, dx", lambda: -4 / (99 * arb.pi()) ** 2),
        (r"\int_1^\infty x^2 e^{-x^2} \, dx", lambda: arb(-1).exp() / 2 + arb.pi().sqrt() * arb(1).erfc() / 4),
        (r"\int_{-1}^\infty |x| e^{-x} \, dx", lambda: arb(2)),
        (r"\sum_{k=-1}^\infty k^2 2^{-k}", lambda: arb(8)),
        (r"\int_0^1 \sqrt{1 - x^2} \, dx", lambda: arb.pi() / 4),
        (r"\int_0^1 \arcsin x \, dx", lambda: arb.pi() / 2 - 1),
        (r"\int_2^\infty \frac{dx}{x \ln^2 x}", lambda: 1 / arb(2).log()),
        (r"\int_1^\infty \frac{\ln^2 x}{x^3} \, dx", lambda: arb(1) / 4),
        (r"\max_t (t e^{-t^2})", lambda: (2 * arb.const_e()).rsqrt()),
    ],
)
def test_a_ball_is_narrow_and_holds_the_value(latex, closed_form):
    found = arb(value(latex))
    with ctx.workprec(8192):
        assert found.overlaps(closed_form())
    assert found.rad() < 1e-7


def test_an_expectation_uses_the_laws_of_the_context():
    assert value(r"\operatorname{E}[K^3]", [r"K \sim \operatorname{Poisson}(2)"]) == 22


def test_a_mean_and_a_variance_fix_moments_up_to_the_second_only():
    given = [r"a \sim (0, 1)", r"b \sim (0, 4)"]
    assert value(r"\operatorname{Var}((a + b) / 2)", given) == fmpq(5, 4)
    assert value(r"\operatorname{E}[a^2 (b + 1)^2]", given) == 5
    for open_moment in ("a^3", "a b^3", "|a|", "e^a"):
        with pytest.raises(Unknown):
            value(rf"\operatorname{{E}}[{open_moment}]", given)


def test_values_are_written_in_for_letters():
    x = Symbol("x")
    assert evaluate(make("pow", var(x), num(2)), values={x: Fraction(2, 3)}) == fmpq(4, 9)


@pytest.mark.parametrize(
    "latex", ["1/0", r"\ln 0", r"\sqrt{-1}", "(-8)^{1/3}", r"\int_{-1}^1 \frac1x \, dx", r"\max_t \arctan t"]
)
def test_what_has_no_value_is_undefined(latex):
    with pytest.raises(Undefined):
        value(latex)


@pytest.mark.parametrize("latex", ["9^{9^{9^9}}", "9^{9^9}", "1000000!", r"\sum_{k=1}^\infty \frac{\sin k}{k}"])
def test_what_is_out_of_reach_is_refused(latex):
    with pytest.raises(Unknown):
        value(latex)


def test_rounded_numbers_give_the_exact_range():
    quotient = make("div", about("180.83"), about("17.36"))
    assert enclose(quotient) == (fmpq(180825, 17365), fmpq(180835, 17355))
    assert enclose(make("pow", about("0.00"), num(2))) == (0, fmpq(1, 40000))


def test_a_range_holds_the_peak_of_a_sine():
    low, high = enclose(call("sin", about("1.6", "0.05")))
    assert high == 1
    assert 0.996 < low < 0.997
