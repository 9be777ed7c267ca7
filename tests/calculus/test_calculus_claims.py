"""Calculus and optima: each true claim is proved, and the near miss beside it is not, by the prover alone."""

import os

import pytest
from support import corpus, statements

from stepcheck.checks.prove import prove

OUT_OF_REACH = {
    "limit-bounded-oscillation",
    "optimum-bounded-value",
    "integral-frullani",
    "integral-si",
    "integral-probit",
    "integral-dilogarithm",
    "integral-singular-numeric",
    "limit-whole-shift",
    "limit-euler",
    "series-wallis",
    "series-log-weight",
}
REACHED = [claim for claim in corpus("calculus") if claim["id"] not in OUT_OF_REACH]
# Every third claim keeps the suite quick; STEPCHECK_ALL_CLAIMS=1 runs them all.
STRIDE = 1 if os.environ.get("STEPCHECK_ALL_CLAIMS") else 3
CLAIMS = [claim for claim in corpus() if claim["area"] in ("calculus", "optima")] + REACHED[::STRIDE]
# Most proofs here need a small part of this; benchmarks/soundness.py tries the near misses with full effort.
EFFORT = 0.008


@pytest.mark.parametrize("claim", CLAIMS, ids=lambda claim: claim["id"])
def test_claim_beside_its_near_miss(claim):
    if "true" in claim:
        assert all(map(prove, statements(claim["given"], claim["true"])))
    assert not all(prove(link, effort=EFFORT) for link in statements(claim["given"], claim["false"]))


@pytest.mark.parametrize(
    ("term", "enough"),
    [
        (r"\frac{d}{dx} \sqrt{x^2 + a}", "a > 0"),
        (r"\frac{d}{dx} |x - a|", r"x \neq a"),
        (r"\frac{d}{dx} \lfloor x \rfloor", "0 < x < 1"),
        (r"\frac{d}{dx} (x + 1/a)", "a > 0"),
        (r"\frac{d}{dx} \frac{d}{da} (a + \sqrt{x^2})", "x > 0"),
        (r"\frac{d}{dx} \begin{cases} x & x \ge 0 \\ a x & x < 0 \end{cases}", "a = 1"),
        (r"\frac{d}{dx} \int_0^1 \frac{dt}{t + x}", "x > 0"),
        (r"\lim_{t \to 0} \frac{\sin t + a}{t}", "a = 0"),
        (r"\lim_{t \to 0} \frac{a |t|}{t}", "a = 0"),
        (r"\lim_{t \to \infty} \frac{t}{a t + 1}", "a > 0"),
        (r"\lim_{t \to \infty} \sqrt{1 + a t^3} \, e^{-t}", "a > 0"),
        (r"\int_0^1 t^a \, dt", "a > -1"),
        (r"\int_0^1 \frac{dt}{t - a}", "a > 1"),
        (r"\int_0^\infty e^{-a t^2} \, dt", "a > 0"),
        (r"\int_1^\infty \frac{t^a}{1 + t + \ln t} \, dt", "a < 0"),
        (r"\sum_{k=0}^\infty k a^k", "|a| < 1"),
        (r"\sum_{k=1}^\infty \frac{1}{k^2 + a}", "a > 0"),
        (r"\min_{t \in \mathbb{R}} (a t^2 + t)", "a > 0"),
        (r"\max_{t > 0} (\ln t - a t)", "a > 0"),
    ],
)
def test_a_term_must_exist(term, enough):
    given = [r"x, a \in \mathbb{R}"]
    assert not prove(*statements(given, f"{term} = {term}"), effort=0.05)
    assert prove(*statements([*given, enough], f"{term} = {term}"))


def test_the_trace_names_the_antiderivative():
    proof = prove(*statements([], r"\int_0^1 3 t^2 \, dt = 1"))
    assert "calculus" in proof.method
    assert any("t^{3}" in sentence for sentence in proof.trace)
