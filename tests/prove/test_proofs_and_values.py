"""What the prover hands back: proofs, exact values and SymPy objects."""

import pytest
import sympy
from support import statements

from stepcheck.checks.prove import NoValue, prove, value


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
