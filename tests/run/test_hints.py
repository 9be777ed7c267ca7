import pytest
from support import statements

from stepcheck.checks.run.hints import hints
from stepcheck.checks.verdict import judge
from stepcheck.formats.plain_text import sentence

REAL = [r"x, y \in \mathbb{R}"]
SAMPLE = [
    r"N \in \mathbb{N}",
    r"i = 1, \dots, N",
    r"\mu \in \mathbb{R}",
    "s > 0",
    r"Y_i \overset{\text{iid}}{\sim} \mathcal{N}(\mu, s^2)",
    r"\bar Y := \frac{1}{N} \sum_i Y_i",
]


def mends(given, claim):
    (statement,) = statements(given, claim)
    outcome = judge(statement)
    assert outcome.verdict == "refuted"
    return " ".join(map(sentence, hints(statement, outcome)))


@pytest.mark.parametrize(
    ("given", "claim", "mend"),
    [
        (REAL, "x / x = 1", "holds given x ≠ 0"),
        (REAL, r"\sqrt{x^2} = x", "holds given 0 ≤ x"),
        (REAL, r"\frac{x^2 - y^2}{x - y} = x + y", "holds given x - y ≠ 0"),
        (REAL, r"\frac{d}{dx} x^2 = 4 x", "the right side is twice the left"),
        (REAL, r"\frac{d}{dx} \cos x = \sin x", "the opposite sign"),
        (REAL, "(x + y)^2 = x^2 + x y + y^2", "2 x y"),
        (REAL, "x^2 > 0", "if equality is allowed"),
        (REAL, r"x^2 + y^2 \le 2 x y", "turned round"),
        (REAL, r"x = y \iff x^2 = y^2", "from left to right only"),
        (SAMPLE, r"\operatorname{E}[\sum_i (Y_i - \bar Y)^2] = N s^2", "(N - 1) s² for N s²"),
        (SAMPLE, r"\operatorname{E}[\sum_i (Y_i - \mu)^2] = (N - 1) s^2", "N s² for (N - 1) s²"),
        (SAMPLE, r"\operatorname{E}[\frac{1}{N - 1} \sum_i (Y_i - \bar Y)^2] = s^2", "holds given 2 ≤ N"),
        (SAMPLE, r"\sum_i (Y_i - \mu) = \sum_i Y_i - \mu", "-N μ for -μ"),
        (SAMPLE, r"\operatorname{Var}(\bar Y) = s^2", "a factor 1/N on the right"),
        (REAL, "(x - y)(x + y) = x^2 - y", "y² for"),
        ([], r"\frac{1}{\sqrt{525}} = 0.0463", "rounds to 0.0436"),
        ([r"u := 1\,\mathrm{V}"], r"u / 3 = 333.9\,\mathrm{mV}", "rounds to 333.3"),
    ],
)
def test_a_common_slip_gets_its_mend(given, claim, mend):
    assert mend in mends(given, claim)


@pytest.mark.parametrize("claim", [r"\sin(x + y) = x y + 7", "2 + 2 = 8", "x^2 + 5 < y"])
def test_no_mend_is_offered_that_does_not_hold(claim):
    assert mends(REAL, claim) == ""
