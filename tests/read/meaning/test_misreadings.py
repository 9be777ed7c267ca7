"""Claims that both engines would accept if they were misread, each beside what a reader means."""

import pytest

from stepcheck import verify

X, Y = r"x \in \mathbb{R}", "y := x^2"
F = r"f : \mathbb{R} \to \mathbb{R}"
FAMILY = [r"i = 1, \dots, N", r"x_i \in \mathbb{R}"]
PAIRS = [r"i, j = 1, \dots, N"]


@pytest.mark.parametrize(
    ("given", "term", "meant", "misread"),
    [
        ([X, Y], r"\int_0^1 \frac{dy}{dx} dx", "1", "0"),
        ([X, Y], r"\left. \frac{dy}{dx} \right|_{x=1}", "2", "0"),
        ([X, Y, r"g(x) := \frac{dy}{dx}"], "g(1)", "2", "0"),
        ([X, Y], r"\int_0^1 \int_0^x y \, dx \, dx", r"\frac{1}{12}", r"\frac14"),
        ([r"a \in \mathbb{R}", F, "f(x) = a x"], r"\int_0^1 f(1) \, da", r"\frac12", "a"),
        ([r"n \in \mathbb{N}", r"g(n) := \min_n n^2"], "g(1)", "1", "0"),
        ([r"\beta = (\beta_0, \beta_1)"], r"\sum_{k=1}^1 \beta_k", r"\beta_1", r"\beta_0"),
        (PAIRS, r"\sum_{i<j} 2", "N(N - 1)", "N - 1"),
        ([], r"1\,\mathrm{turn}", r"360^\circ", r"1^\circ"),
        ([], r"60\,\mathrm{arcmin}", r"\frac{\pi}{180}", r"2^\circ"),
        ([], "5.1", r"2.55 \cdot 2.0", r"2.5 \cdot 2.0"),
    ],
)
def test_a_term_has_the_value_that_a_reader_gives_it(given, term, meant, misread):
    assert verify(f"{term} = {meant}", given).verdict == "proved"
    assert verify(f"{term} = {misread}", given).verdict == "refuted"


@pytest.mark.parametrize(
    ("given", "claim"),
    [
        ([r"a \in \mathbb{R}", F, "f(a) = 0"], "f(1) = 0"),
        ([r"n \in \mathbb{N}", F, "f(n) = n"], "f(1/2) = 1/2"),
        ([X, F, "f(x) = x^2", "f(x) = x^3"], "f(2) = 9"),
        ([*FAMILY, r"N \ge 3", r"j = 1, \dots, 2", "x_j = 0"], r"\sum_i x_i = 0"),
        ([*FAMILY, "x = (1, 2, 3)"], r"\sum_i x_i = 3 \text{ for } N = 2"),
        ([X, "g(t) := 1"], r"g(\ln x) = 1"),
        ([X], r"1/x \notin \emptyset"),
        ([], r"1 \in (0, -\infty)"),
        (PAIRS, r"\sum_{i<j} 1 \le N"),
    ],
)
def test_a_given_says_no_more_than_it_says(given, claim):
    assert verify(claim, given).verdict == "refuted"


def test_a_model_does_not_keep_its_parameter_from_varying():
    given = [r"i = 1, \dots, N", r"m, u_i \in \mathbb{R}", "y_i = m + u_i"]
    assert verify(r"\arg\min_m \sum_i (y_i - m)^2 = \frac1N \sum_i y_i", given)


def test_data_that_follow_from_other_data_are_not_kept_when_those_change():
    assert verify("y = 4", ["x = 2", "y = 2x"])
    assert not verify(r"y = 4 \text{ for } x = 3", ["x = 2", "y = 2x"])


@pytest.mark.parametrize(
    ("given", "claim", "reason"),
    [
        ([X, Y, X], r"\frac{dy}{dx} = 0", "earlier `x`"),
        ([*FAMILY, r"S := \sum_i x_i"], r"\lim_{x \to 0} S = S", "earlier `x`"),
        (["t > 0", "x := 2t", Y], r"\int_0^1 y \, dx = y", "cannot vary inside"),
        (["x = 2", "y = 2x"], r"\frac{dy}{dx} = 0", "is a condition"),
        ([X, "y = x^2", "z = 2y"], r"\frac{dz}{dx} = 0", "is a condition"),
        (["x^2 + y^2 = 1"], r"\frac{dy}{dx} = 0", "is a condition"),
        ([X, "y > 0"], r"y = x^2 \implies \frac{dy}{dx} = 0", "is a condition"),
        (["Y = 2X", r"X \sim \mathcal{N}(0, 1)"], r"\operatorname{Var}(X + Y) = 1", "before its law"),
        (["X > 0", "Y := 2X", r"X \sim (0, 1)"], r"\operatorname{Var}(X + Y) = 1", "before its law"),
        ([*FAMILY, "x_1 := 5"], "x_1 = 5", "already has"),
        ([X, "f(x) := x^2", "f'(x) := 3x"], "f'(1) = 3", "already has"),
        ([X], r"\begin{aligned} x &= x && 1 < 2 \\ &= 2 \end{aligned}", "two statements"),
        ([], r"2 = 2 \quad \text{zillion}", ""),
        ([X, "a > 0"], r"\max_{a \le x} x = x", "which letter"),
        ([X], r"\begin{aligned} 2x &= x - \\ & - x \end{aligned}", "minus sign"),
        ([r"x = \infty"], "x > 1", "infinite"),
        ([], r"\lfloor 150\,\mathrm{cm} \rfloor = 1", "units"),
        ([], r"(1\,\mathrm{m}, 1\,\mathrm{s}) = (1\,\mathrm{s}, 1\,\mathrm{m})", "units"),
    ],
)
def test_what_readers_would_disagree_on_is_refused(given, claim, reason):
    result = verify(claim, given)
    assert result.verdict == "unread" and reason in result.reason
