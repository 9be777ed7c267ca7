"""Sums: each true claim is proved, and the near miss beside it is not, by the prover alone."""

import pytest
from prover_cases import cases_on, check, for_each
from support import statements

from stepcheck.checks.prove import prove

DATA = [r"n \in \mathbb{N}", r"i = 1, \dots, n", "x_i > 0", "y_i > 0"]


@for_each(cases_on("sums"))
def test_claim_beside_its_near_miss(case):
    check(case)


@pytest.mark.parametrize(
    ("given", "claim", "name"),
    [
        (DATA, r"(\sum_i x_i y_i)^2 \le (\sum_i x_i^2) \sum_i y_i^2", "Cauchy–Schwarz"),
        (DATA, r"\frac{1}{n} \sum_i \ln x_i \le \ln(\frac{1}{n} \sum_i x_i)", "Jensen"),
        (DATA, r"\sum_{k=1}^n \frac{1}{k^2} \le 2 - \frac{1}{n}", "induction"),
        (["a > 0", r"X \sim (0, 1)"], r"\Pr(|X| \ge a) \le 1/a^2", "Chebyshev"),
    ],
)
def test_the_trace_names_the_lemma(given, claim, name):
    assert name in " ".join(prove(*statements(given, claim)).trace)


@pytest.mark.parametrize("body", [r"(\sum_i X_i)^{12}", r"(\sum_i (X_i + X_1 + X_n + 1))^{12}", "X_1^{1000000}"])
def test_a_huge_moment_is_given_up(body):
    given = [*DATA[:2], r"X_i \overset{\text{iid}}{\sim} (0, 1)"]
    assert not prove(*statements(given, rf"\operatorname{{E}}[{body}] \ge 0"), effort=0.05)
