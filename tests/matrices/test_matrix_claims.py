"""Matrices: each true claim is proved, and the near miss beside it is not, by the prover alone."""

import pytest
from support import corpus, statements

from stepcheck.checks.prove import prove

CLAIMS = [claim for name in ("claims", "matrices") for claim in corpus(name) if claim["area"] == "matrices"]
OUT_OF_REACH = {"matrices-posterior-definite", "matrices-second-derivative", "matrices-weak-duality"}
DECLARED = [r"n, p \in \mathbb{N}", r"A \in \mathbb{R}^{n \times n}", r"X \in \mathbb{R}^{n \times p}"]
DECLARED += [r"u, v \in \mathbb{R}^n", r"t \in \mathbb{R}", r"k \in \mathbb{N}"]


@pytest.mark.parametrize("claim", CLAIMS, ids=lambda claim: claim["id"])
def test_claim_beside_its_near_miss(claim):
    if "true" in claim and claim["id"] not in OUT_OF_REACH:
        assert all(map(prove, statements(claim["given"], claim["true"])))
    assert not all(prove(link, effort=0.005) for link in statements(claim["given"], claim["false"]))


@pytest.mark.parametrize(
    ("claim", "enough"),
    [
        ("0 A^{-1} = 0", r"\det A \neq 0"),
        ("(X^T X)^{-1} X^T X = I", r"\operatorname{rank}(X) = p"),
        ("(t I_n)^{-1} t = I", r"t \neq 0"),
        (r"\operatorname{diag}(u)^{-1} u = \mathbf{1}", r"\operatorname{diag}(u) \succ 0"),
        ("(I + u v^T)^{-1} u = (I + u v^T)^{-1} u", "v^T u > 0"),
        (r"\det(u v^T) = 0", r"n \ge 2"),
        (r"\operatorname{rank}(t A) = \operatorname{rank}(A)", "t > 0"),
        ("(A u)_k = (A u)_k", r"k \le n"),
        (r"\ln\det(A^T A) = \ln\det(A A^T)", r"\det A \neq 0"),
        (r"\det(t I_n + X X^T) = \det(t I_p + X^T X)", "t = 1"),
        (r"\min_u (t u^T u) = 0", r"t \ge 0"),
        (r"t u = 0 \implies u = 0", "t < 0"),
    ],
)
def test_a_degenerate_case_must_be_ruled_out(claim, enough):
    assert not prove(*statements(DECLARED, claim), effort=0.1)
    assert prove(*statements([*DECLARED, enough], claim))
