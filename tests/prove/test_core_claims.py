"""Algebra, order and numbers: each true claim is proved, and the near miss beside it is not, by the prover alone."""

import pytest
import sympy
from support import corpus, statements

from stepcheck.checks.prove import NoValue, prove, to_sympy, value

AREAS = ("algebra", "order", "numbers")
CLAIMS = [claim for name in ("claims", "core") for claim in corpus(name) if claim["area"] in AREAS]
OUT_OF_REACH = {"algebra-hermite-floor", "algebra-pentagon"}
# These take seconds; benchmarks/soundness.py has their near misses.
SLOW = {
    "order-young",
    "order-weighted-am-gm",
    "order-compound-below-e",
    "order-power-subadditive",
    "algebra-weibull-quantile",
}


@pytest.mark.parametrize("claim", [c for c in CLAIMS if c["id"] not in SLOW], ids=lambda claim: claim["id"])
def test_claim_beside_its_near_miss(claim):
    assert all(map(prove, statements(claim["given"], claim["true"]))) != (claim["id"] in OUT_OF_REACH)
    assert not all(prove(link, effort=0.01) for link in statements(claim["given"], claim["false"]))


@pytest.mark.parametrize(
    ("claim", "enough"),
    [
        ("x/x = 1", r"x \neq 0"),
        (r"0 \cdot \ln x = 0", "x > 0"),
        (r"(\sqrt{x})^2 = x", r"x \ge 0"),
        (r"x^{1/2} x^{-1/2} = 1", "x > 0"),
        (r"e^{\ln x} = x", "x > 0"),
        (r"\tan x \cos x = \sin x", "0 < x < 1"),
        (r"\sin(\arcsin x) = x", r"x^2 \le 1"),
        (r"x^x = x^x", r"x \ge 0"),
        (r"\Gamma(x + 1) = x \Gamma(x)", "x > 0"),
        (r"\frac{1}{1/x} = x", "x < 0"),
        (r"x = 0 \text{ or } 1/x^2 > 0", "x > 1"),
        (r"\begin{cases} 1 & x > 0 \\ 1 & x < 0 \end{cases} = 1", r"x \neq 0"),
        (r"\operatorname{rank} \begin{pmatrix} x & 1 \\ 1 & x \end{pmatrix} = 2", "x > 1"),
        (r"x \det \begin{pmatrix} x & 0 \\ 0 & 1 \end{pmatrix}^{-1} = 1", "x > 0"),
    ],
)
def test_a_claim_must_be_defined(claim, enough):
    assert not prove(*statements([r"x \in \mathbb{R}"], claim))
    assert prove(*statements([r"x \in \mathbb{R}", enough], claim))


@pytest.mark.parametrize("claim", ["9^{9^{9^9}} > 1", "1000000! > 1", "(x + y + 1)^{100000} = 0"])
def test_huge_terms_are_given_up(claim):
    assert not prove(*statements([r"x, y \in \mathbb{R}"], claim))


def test_the_proof_names_the_givens_in_reach():
    proof = prove(*statements(["a > 0", "b > 0"], r"\sqrt{a^2} = a"))
    assert proof.givens == ("a > 0",)
    assert proof.trace


def left(given, term):
    [statement] = statements(given, f"{term} = {term}")
    return statement.proposition.args[0], statement.context


def test_values_are_exact():
    assert value(*left([], r"\frac{1}{\sqrt{525}}")) == sympy.sqrt(21) / 105
    inverse = value(*left([], r"\begin{pmatrix} 1 & 1 \\ 0 & 2 \end{pmatrix}^{-1}"))
    assert inverse == sympy.Matrix([[2, -1], [0, 1]]) / 2


@pytest.mark.parametrize("term", ["1/0", r"\ln(-1)", "x + 1"])
def test_no_value(term):
    with pytest.raises(NoValue):
        value(*left(["x > 0"], term))


def test_the_sympy_object_is_unevaluated():
    assert str(to_sympy(statements(["x > 0"], "x/x = 1")[0].proposition)) == "Eq(x/x, 1)"


def test_claims_of_every_area_have_a_sympy_object():
    claims = corpus()[::3] + [claim for claim in corpus("matrices") if "gradient" in claim["id"]]
    links = [link for claim in claims for link in statements(claim["given"], claim["false"])]
    objects = [to_sympy(link.proposition) for link in links]
    assert all(isinstance(each, sympy.Basic) and str(each) for each in objects)
