"""Spellings that must mean the same, and formulas that must be refused."""

import pytest

from stepcheck.checks.core.latex import latex
from stepcheck.checks.read import Unreadable, read_statements

GIVEN = [
    r"a, b, c, x \in \mathbb{R}",
    r"n, p \in \mathbb{N}",
    r"i, j = 1, \dots, n",
    r"y_i \in \mathbb{R}",
    r"\sigma > 0",
    r"X \in \mathbb{R}^{n \times p}",
    r"\beta, d \in \mathbb{R}^p",
    r"f(x) := x^2",
    r"J(\beta) := \beta^T \beta",
    r"Z \sim \mathcal{N}(a, 1)",
]


def meaning(claim):
    return [latex(statement.proposition) for statement in read_statements(claim, GIVEN)]


@pytest.mark.parametrize(
    "written, plain",
    [
        (r"\frac12 a = 0", r"\frac{1}{2} a = 0"),
        ("a − b ≤ σ²", r"a - b \le \sigma^2"),
        (r"a \geqslant b", r"b \le a"),
        (r"\left( a + b \right)\!c = 0.", "(a + b) c = 0"),
        (r"\sin 2x \cos x = 0", r"\sin(2x) \cdot \cos(x) = 0"),
        (r"\sin^2 x = 0", r"(\sin(x))^2 = 0"),
        (r"||a| - |b|| = 0", r"\lvert \lvert a \rvert - \lvert b \rvert \rvert = 0"),
        (r"||y||^2 = 0", r"\lVert y \rVert_2^2 = 0"),
        (r"\sum y_i + 1 = 0", r"\left( \sum_{i=1}^{n} y_i \right) + 1 = 0"),
        (r"\sum_{i<j} y_i y_j = 0", r"\sum_{j=1}^n \sum_{i=1}^{j-1} y_i y_j = 0"),
        (r"\sum_{i,j} y_i y_j = 0", r"\sum_i \sum_j y_i y_j = 0"),
        (r"a(b + c) = f(b + c)", r"a \cdot (b + c) = (b + c)^2"),
        (r"X'y = 0", r"X^\top y = \mathbf{0}"),
        (r"\int_0^1 \frac{dx}{1 + x} + 1 = 0", r"\left( \int_0^1 \frac{1}{1 + x} \,\mathrm{d}x \right) + 1 = 0"),
        (r"\lim_{x \downarrow 0} x = 0", r"\lim_{x \to 0^+} x = 0"),
        (r"\ddot f + \dot f(a) = 0", "f''(x) + f'(a) = 0"),
        (r"\left[ x^2 \right]_0^1 = \ln a / \ln 2", r"1^2 - 0^2 = \log_2 a"),
        (r"\begin{gather} a = b \\ -c = x \end{gather}", "a = b, -c = x"),
        (r"y_j > 0, \quad j = 1, \dots, n", "y_j > 0"),
        (r"2\,\mathrm{min} = 120\,\mathrm{s}", r"2 \cdot 60 = 120"),
        (r"\frac{\partial f/\partial x}{\partial f/\partial x} = 1", "f'/f' = 1"),
        (r"df/dx = f'", r"\frac{d}{dx} f(x) = f'(x)"),
        (r"\nabla_\beta J(d) = 0", r"\nabla J(d) = 0"),
        (r"\underset{x}{\operatorname{argmin}}\ x^2 = 0", r"\arg\min_x x^2 = \{0\}"),
        (r"E[Z] = \mathbb{E}(Z)", r"\operatorname{E}[Z] = \mathrm{E}[Z]"),
        (r"a^2 = 1 \iff a = \pm 1", r"a^2 = 1 \iff a = 1 \text{ or } a = -1"),
        (r"\begin{aligned} a &= b && \text{by symmetry} \\ &= c \\ -a &= x \end{aligned}", "a = b = c, -a = x"),
        (r"\begin{split} a &= b \\ &\quad - c \end{split}", "a = b - c"),
        (r"a, b \in (0, 1]", r"a \in (0, 1], b \in (0, 1]"),
        (r"s_k := 1/k, s_{n + 1} > 0", r"\frac{1}{n + 1} > 0"),
        (r"\exists c : y_i = c", r"\exists c : \forall i : y_i = c"),
        (r"1\,000 a = 0", "1000 a = 0"),
    ],
)
def test_two_spellings_mean_the_same(written, plain):
    assert meaning(written) == meaning(plain)


@pytest.mark.parametrize(
    "claim, code",
    [
        ("a/bc = 1", "ambiguous"),
        (r"\sin a/2 = 1", "ambiguous"),
        (r"\ln(1 + a)^2 = 1", "ambiguous"),
        (r"\ln a (1 + b) = 1", "ambiguous"),
        (r"2\frac12 = a", "ambiguous"),
        ("10^23 = a", "ambiguous"),
        (r"\frac{d}{dx} f(2) = 0", "ambiguous"),
        (r"\frac{d}{da} \operatorname{E}[(Z - a)^2] = 0", "ambiguous"),
        (r"f^{-1}(a) = 1", "ambiguous"),
        ("a != 0", "ambiguous"),
        ("n!! = 1", "ambiguous"),
        ("y_10 = 0", "ambiguous"),
        (r"\sqrt 25 = 5", "ambiguous"),
        ("(1 + a)^T = 1 + a", "undeclared"),
        ("a^{(1)} = a", "undeclared"),
        ("1e-3 < 0", "ambiguous"),
        ("a^2 = 6,25", "ambiguous"),
        ("a(x) = a x", "ambiguous"),
        (r"1 + 1 \text{ = } 3", "unsupported"),
        (r"6.28\,\mathrm{rad/s} \approx 6.28\,\mathrm{Hz}", "units"),
        (r"x \cdot 1\,\mathrm{m} = x \cdot 1\,\mathrm{s}", "units"),
        ("q = 1", "undeclared"),
        ("X y = 0", "shape"),
        ("X + 1 = X", "shape"),
        (r"\beta_0 = 1", "shape"),
        (r"\mathbf{1}^T \mathbf{1} = n", "shape"),
        (r"\sum_{k=1}^{a} k = 1", "not-whole"),
        (r"\foo{a} = 1", "unknown-latex"),
        (r"a \propto b", "ambiguous"),
        (r"a \approx b", "unsupported"),
        (r"\pi \approx 10/3", "unsupported"),
        (r"1 + 3 + \dots + n = 3", "ambiguous"),
        (r"\lim_{n \to \infty} \sum_i y_i = 0", "unsupported"),
        (r"1\,\mathrm{m} = 1\,\mathrm{s}", "units"),
        ("a = (b", "syntax"),
        ("= 3", "syntax"),
        ("a = " + "(" * 10_000 + "1" + ")" * 10_000, "too-large"),
    ],
    ids=lambda value: value[:40],
)
def test_a_formula_is_refused_with_its_cause(claim, code):
    with pytest.raises(Unreadable) as caught:
        meaning(claim)
    assert caught.value.code == code
    assert 0 <= caught.value.start < caught.value.end <= len(claim)
