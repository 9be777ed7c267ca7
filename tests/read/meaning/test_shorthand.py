"""The shorthand of calculus: what it is written out as, and what is refused because readers would disagree."""

import pytest
import sympy

from stepcheck import verify
from stepcheck.checks.core.latex import latex
from stepcheck.checks.read import Unreadable, read_statements

X, N = r"x \in \mathbb{R}", r"n \in \mathbb{N}"
FAMILY = [N, r"x_1, \dots, x_n > 0"]


@pytest.mark.parametrize(
    ("given", "written", "meant"),
    [
        ([N], r"1 + 2 + \dots + 2^n", r"\sum_{k = 0}^{n} 2^{k}"),
        ([N], r"1 + 2 + 3 + \dots + n^2", r"\sum_{k = 1}^{n^{2}} k"),
        ([N], r"7 + 3 + 4 + \dots + n", r"7 + \sum_{k = 3}^{n} k"),
        ([N], r"n + (n - 1) + \dots + 1", r"\sum_{k = 1}^{n} k"),
        ([N], r"1 + 2 + \dots + (n - 1) + n", r"\sum_{k = 1}^{n} k"),
        ([N], r"\frac1n + \frac2n + \dots + \frac{n}{n}", r"\sum_{k = 1}^{n} \frac{k}{n}"),
        ([r"m, n \in \mathbb{N}"], r"m (m + 1) \cdots n", r"\prod_{k = m}^{n} k"),
        (FAMILY, r"x_1 x_2 + \dots + x_{n-1} x_n", r"\sum_{k = 2}^{n} x_{k - 1} x_{k}"),
        ([], r"1 + \frac12 + \frac14 + \dots", r"\sum_{k = 0}^{\infty} \frac{1}{2^{k}}"),
        ([], r"\iint_{0 \le x \le y \le 1} x \, dx \, dy", r"\int_{0}^{1} \int_{0}^{y} x \, d x \, d y"),
        ([], r"\int_{|x| < 1} x \, dx", r"\int_{-1}^{1} x \, d x"),
    ],
)
def test_a_term_is_written_out(given, written, meant):
    (statement,) = read_statements(f"{written} < 0", given)
    assert latex(statement.proposition) == f"{meant} < 0"


@pytest.mark.parametrize(
    ("given", "true", "false"),
    [
        (["C > 0", X], r"\int C \, dx = C x + K", r"\int C \, dx = x + K"),
        ([], r"\int x \, dx = \frac{x^2}{2} + C_1", r"\int x \, dx = x^2 + C_1"),
        (
            [X],
            r"2 \int x \, dx = x^2 + C \implies \int x \, dx = x^2/2 + C",
            r"2 \int x \, dx = x^2 + C \implies \int x \, dx = x^2 + C",
        ),
        ([X, "u = x^2"], r"du = 2x \, dx", r"du = x \, dx"),
        ([r"u, v \in \mathbb{R}"], r"d(uv) = u \, dv + v \, du", r"d(uv) = u \, dv - v \, du"),
        ([r"v \in \mathbb{R}^3"], "[v]_1^2 = v_1^2", "[v]_1^2 = v_2^2"),
        (["F(t) := t^2"], "[F]_1^3 = 8", "[F]_1^3 = 2"),
        ([X, "F := x^2"], r"\int_1^3 2x \, dx = [F]_1^3 = 8", r"\int_1^3 1 \, dx = [F]_1^3"),
        ([X, "u := x^2"], r"\int_{x=1}^{x=2} du = 3", r"\int_{x=1}^{x=2} du = 1"),
        (["x > 0"], "|x| = x + O(x^2)", r"|x| = x + O(x^2) \text{ as } x \to 0^-"),
        ([X], "x + O(x^3) = x + O(x^2)", "x + O(x^2) = x + O(x^3)"),
        ([X], "x + O(x^2) = x + o(x)", "x + O(x) = x + o(x)"),
        ([N], "3n^2 + n = O(n^2)", r"n \ln n = O(n)"),
        (["x = 0.1"], r"\sin x = x + O(x^3)", r"\sin x = x + O(x^4)"),
        ([X, "O = 2"], "2(x + 1) = O(x + 1)", r"\sin x = O(x + 1)"),
        ([X], r"\cos x \approx 1 \text{ to first order}", r"\cos x \approx 1 \text{ to second order}"),
        ([X], r"\cos x \approx 1 - x^2/2 \text{ for small } x", r"\cos x \approx 1 - x^2 \text{ for small } x"),
        ([X], r"\sqrt{x^2 + 2} \approx x + 1/x \quad (x \gg 1)", r"\sqrt{x^2 + 1} \approx x + 1/x \quad (x \gg 1)"),
        ([X], r"\frac{\sin x}{x} \to 1 \text{ as } x \to 0", r"\frac{\sin x}{x} \to 0 \text{ as } x \to 0"),
        (["a > 0"], r"\iint_{0 \le x \le y \le a} dA = a^2/2", r"\iint_{0 \le x \le y \le -a} dA = a^2/2"),
        ([], r"\iint_{x^2 + y^2 \le 1, x \ge y} x \, dA = \sqrt2/3", r"\iint_{x^2 + y^2 \le 1, x \le y} x \, dA > 0"),
        ([], r"\pi = 3.14\ldots", r"\pi = 3.15\ldots"),
    ],
)
def test_a_claim_means_what_a_reader_takes_it_to(given, true, false):
    assert verify(true, given).verdict == "proved"
    assert verify(false, given).verdict == "refuted"


@pytest.mark.parametrize(
    ("given", "claim", "code"),
    [
        ([X], r"\int 2x \, dx = x^2", "ambiguous"),
        ([X, r"C \in \mathbb{R}"], r"\int 2x \, dx = x^2 + C", "ambiguous"),
        ([X], r"\int 2x \, dx = x^2 + C x", "ambiguous"),
        ([X], r"x \int 1 \, dx = x^2 + C", "ambiguous"),
        ([], r"\int x \, dx = \int y \, dy", "ambiguous"),
        ([X, "y = x^2"], r"\int y \, dx = x y + C", "ambiguous"),
        (["x = 2"], r"\int x \, dx = 2x + C", "degenerate"),
        ([X], r"x = 1 \implies \int x \, dx = x + C", "degenerate"),
        ([X], r"\exists x : \int x \, dx = x + C", "unsupported"),
        ([X], r"\int x \, dx \ne x + C", "unsupported"),
        ([X], r"\int x \, dx > 0", "unsupported"),
        ([X, "a > 0"], r"\int a x \, dx = x^2 + C \implies a = 2", "unsupported"),
        ([r"x, u \in \mathbb{R}"], r"du = 2x \, dx", "ambiguous"),
        ([r"x, y \in \mathbb{R}", "f := x y"], r"df = y \, dx", "ambiguous"),
        ([X, "u := x^2"], "du = 2x", "unsupported"),
        (["x > 0"], r"\sqrt{x^2 + 1} = x + 5/x + O(1/x^3)", "ambiguous"),
        (["x > 0"], r"\tanh x = 7 + O(e^{-x})", "ambiguous"),
        ([r"x \ge 1"], "x^2 = O(x)", "ambiguous"),
        (["a > 0", "x > a"], r"\sqrt{x - a} = O(x)", "ambiguous"),
        ([X], r"x + O(x^3) = \sin x", "ambiguous"),
        ([X], r"\ln(1 + O(x)) = O(x)", "unsupported"),
        ([X], r"\sin x \approx x", "unsupported"),
        ([X], r"e^x \approx \frac{1}{1 - 2x} \text{ as } x \to 0", "ambiguous"),
        ([r"x, y \in \mathbb{R}"], r"\sin(x y) \approx x y \text{ to first order}", "ambiguous"),
        ([N], r"1 + 3 + 5 + \dots + n = n", "ambiguous"),
        ([N], r"1 - 2 + 3 - \dots + n = n", "ambiguous"),
        ([N], r"n + \dots + n = n", "ambiguous"),
        ([], r"2 + 4 + \dots + 64 = 126", "ambiguous"),
        (FAMILY, r"x_1 + x_3 + \dots + x_n > 0", "ambiguous"),
        ([r"n \in \mathbb{R}"], r"1 + 2 + \dots + n > 0", "not-whole"),
        ([X], r"\sin x = x - \frac{x^3}{6} + \dots", "ambiguous"),
        ([X], r"e^{\sin x} = 1 + x + \frac{x^2}{2} + \dots", "ambiguous"),
        ([X], r"\tan x = x + \frac{x^3}{3} + \frac{2x^5}{15} + \dots", "ambiguous"),
        (["r > 0"], r"\iint_{r \le 1} dA = \pi", "ambiguous"),
        ([], r"\iint_{x^2 + y^2 = 1} dA = 0", "unsupported"),
        ([], r"\iint_{\sin x \le \sin y} dA = 0", "unsupported"),
    ],
)
def test_what_readers_would_disagree_on_is_refused(given, claim, code):
    with pytest.raises(Unreadable) as refusal:
        read_statements(claim, given)
    assert refusal.value.code == code


@pytest.mark.parametrize(
    "claim",
    [
        r"\int \frac1x \, dx = \ln|x| + C",
        r"e^x \approx 1 - x \text{ for } |x| < 0.001",
        r"\sin x \approx x \text{ for } |x| < 0.4",
    ],
)
def test_a_claim_that_holds_in_one_reading_only_gets_no_verdict(claim):
    assert verify(claim).verdict == "unread"


def test_sympy_s_own_spellings_are_checked():
    x = sympy.Symbol("x", real=True)
    integral = sympy.Integral(x * sympy.exp(x), x)
    claims = {
        "proved": [(integral, (x - 1) * sympy.exp(x)), (sympy.sin(x), x + sympy.O(x**3))],
        "refuted": [(integral, x * sympy.exp(x)), (sympy.sin(x), x + sympy.O(x**4))],
    }
    for verdict, equations in claims.items():
        assert [verify(sympy.Eq(*sides, evaluate=False)).verdict for sides in equations] == [verdict] * 2
