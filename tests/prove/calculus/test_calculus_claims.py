"""Calculus: each true claim is proved, and the near miss beside it is not, by the prover alone."""

from prover_cases import cases_on, check, for_each
from support import statements

from stepcheck.checks.prove import prove


@for_each(cases_on("calculus"))
def test_claim_beside_its_near_miss(case):
    check(case)


def test_the_trace_names_the_antiderivative():
    proof = prove(*statements([], r"\int_0^1 3 t^2 \, dt = 1"))
    assert "calculus" in proof.method
    assert any("t^{3}" in sentence for sentence in proof.trace)
