"""The falsifier alone: it refutes the false claims, and tests each true one on enough cases."""

import pytest
from support import corpus, statements

from stepcheck.checks.falsify import falsify

CLAIMS = corpus("claims") + corpus("falsify")
# A true claim costs a hundred cases, so only a share of the main corpus is run here.
TRUE_CLAIMS = [claim for claim in corpus("claims")[::3] + corpus("falsify") if "true" in claim]


def trials(given, claim):
    return [falsify(statement) for statement in statements(given, claim)]


@pytest.mark.parametrize("claim", CLAIMS, ids=lambda claim: claim["id"])
def test_a_false_claim_is_refuted(claim):
    assert any(trial.witness for trial in trials(claim["given"], claim["false"]))


@pytest.mark.parametrize("claim", TRUE_CLAIMS, ids=lambda claim: claim["id"])
def test_a_true_claim_stands_on_enough_cases(claim):
    for trial in trials(claim["given"], claim["true"]):
        assert trial.witness is None
        assert trial.instance
        assert trial.cases >= 100 or trial.exhaustive


REAL = [r"x \in \mathbb{R}"]
NORMAL_SAMPLE = [r"n \in \mathbb{N}", r"i = 1, \dots, n", r"X_i \overset{\text{iid}}{\sim} \mathcal{N}(0, 1)"]
DESIGN = [r"n, p \in \mathbb{N}", r"X \in \mathbb{R}^{n \times p}", r"y, v \in \mathbb{R}^n"]
COLLISION = ["m > 0", "M > 0", r"u, v, w \in \mathbb{R}", "mu = mv + Mw", "mu^2 = mv^2 + Mw^2", r"w \neq 0"]


@pytest.mark.parametrize(
    ("given", "claim"),
    [
        (REAL, r"\frac{x^2 - 2}{x^2 - 2} = 1"),
        (REAL, "e^x > e x"),
        (REAL, r"\cos x > -1"),
        (["x > 0"], r"\ln x < x / e"),
        (["x > 0"], r"\Gamma(x) \ge 0.886"),
        ([], r"\lim_{x \to \infty} x \left( \frac{\pi}{2} - \arctan x \right) = 0"),
        ([], r"\prod_{k=2}^\infty (1 - 1/k^2) = 1"),
        (NORMAL_SAMPLE, r"\operatorname{E}[\sum_i |X_i|] = \sqrt{2n/\pi}"),
        (NORMAL_SAMPLE, r"\operatorname{E}[\sqrt{\sum_i X_i^2}] = \sqrt{2n/\pi}"),
        ([r"S \sim \operatorname{Exponential}(1)", r"T \sim \operatorname{Exponential}(2)"], r"\Pr(S < T) = 2/3"),
        (["x > 0", "y > 0"], r"\max_{x, y : x + y = 2} x^2 y = 2"),
        ([r"f : \mathbb{R} \to \mathbb{R}", "f(0) = 0"], r"\lim_{h \to 0} f(h) / h = 0"),
        ([], r"\lim_{x \to \infty} (1 + \cos x) = 1"),
        ([], r"\lim_{x \to \infty} (x - \lfloor x \rfloor) = 0"),
        ([], r"\int_0^\infty \cos x \, dx = 0"),
        ([], r"\int_2^\infty \frac{dx}{x \ln x} < \infty"),
        ([r"a \neq 0"], r"\int_0^\infty \frac{\sin(a x)}{x} \, dx = \frac{\pi}{2}"),
        (["a > 0"], r"\frac{d}{da} \int_0^\infty e^{-a x} \, dx = \frac{1}{a^2}"),
        ([], r"\int_0^{2\pi} \sqrt{1 + \cos t} \, dt = 0"),
        ([], r"\sum_{n=2}^\infty \frac{\ln n}{n^2} \approx 0.93"),
        (COLLISION, r"w = \frac{mu}{m + M}"),
        (["a > 0", r"b, c, x \in \mathbb{R}"], r"(\forall x : ax^2 + bx + c \ge 0) \iff b^2 < 4ac"),
        ([r"n \in \mathbb{N}", r"i = 1, \dots, n", r"y_i \in \{0, 1\}"], r"\sum_i y_i^2 = (\sum_i y_i)^2"),
    ],
)
def test_a_claim_that_random_values_would_not_break_is_refuted(given, claim):
    assert any(trial.witness for trial in trials(given, claim))


@pytest.mark.parametrize(
    ("given", "claim"),
    [
        (REAL, r"\tanh x < 1"),
        (REAL, r"\frac{d}{dx} |x|^3 = 3x|x|"),
        (REAL, r"x \neq 0 \implies x / x = 1"),
        ([r"x \ge 0"], r"\frac{d}{dx} x^{3/2} = \frac32 \sqrt{x}"),
        ([], r"\lim_{x \to 0} x \ln x = 0"),
        ([], r"\int_{-1}^1 \frac{\sin x}{x} \, dx \approx 1.892"),
        ([], r"\int_0^\infty \frac{\sin x}{x} \, dx = \frac{\pi}{2}"),
        ([], r"\sum_{k=1}^\infty \frac1k = \infty"),
        ([r"k \in \mathbb{Z}"], r"\arg\min_k (2k - 1)^2 = \{0, 1\}"),
        ([], r"\int_0^\infty (2 + \sin x) \sin x \, dx = \infty"),
        ([], r"\lim_{x \to \infty} x (2 + \sin x) = \infty"),
        ([r"n \in \mathbb{N}"], r"\lim_{n \to \infty} \int_0^n \sin(2 \pi x) \, dx = 0"),
        ([], r"\lim_{n \to \infty} (-1)^n / n = 0"),
        (DESIGN, r"\min_{v \in \operatorname{col}(X)} \|y - v\|^2 = \|y - X X^+ y\|^2"),
        (REAL, r"\max_x \cos x < \infty"),
        ([r"k \in \mathbb{Z}"], r"\exists k : k \ge 3 \land k \le \log_2 8"),
        ([], r"\{x \in \mathbb{R} : \ln x > 0\} = (1, \infty)"),
        (REAL, r"\frac{d}{dx} \int_0^x \frac{\sin t}{t} \, dt \le 1"),
    ],
)
def test_a_true_claim_that_is_easily_misjudged_is_not_refuted(given, claim):
    assert not any(trial.witness for trial in trials(given, claim))


@pytest.mark.parametrize(
    ("given", "claim"),
    [
        ([r"n \in \mathbb{N}"], r"\int_{-\pi}^\pi x \sin(n x) \, dx = \frac{2 \pi (-1)^{n+1}}{n}"),
        ([r"n \in \mathbb{N}"], r"\det(I_n - \frac1n \mathbf{1}\mathbf{1}^T) = 0"),
        ([r"n \in \mathbb{N}", r"i = 1, \dots, n", r"y_i \in \{0, 1\}"], r"\sum_i y_i^2 = \sum_i y_i"),
        ([r"k \in \mathbb{N}", r"T \sim \operatorname{Exponential}(1)"], r"\operatorname{E}[T^k] = k!"),
    ],
)
def test_a_claim_with_few_cheap_cases_still_gets_a_hundred(given, claim):
    (trial,) = trials(given, claim)
    assert trial.witness is None
    assert trial.cases >= 100
