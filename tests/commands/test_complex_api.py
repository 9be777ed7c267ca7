"""SymPy's own spelling of complex numbers, and how a complex witness is shown."""

import pytest
import sympy as sp

from stepcheck import verify
from stepcheck.symbolic import ComplexMatrixSymbol

x = sp.Symbol("x")
z = sp.Symbol("z", complex=True)
A = ComplexMatrixSymbol("A", 2, 2)
B = sp.MatrixSymbol("B", 2, 2)


def equal(left, right):
    return sp.Eq(left, right, evaluate=False)


@pytest.mark.parametrize(
    ("claim", "given", "verdict"),
    [
        (equal(sp.exp(sp.I * x), sp.cos(x) + sp.I * sp.sin(x)), [], "proved"),
        (equal(sp.conjugate(x), x), [], "proved"),
        (equal(sp.conjugate(z), z), [], "refuted"),
        (equal(sp.Abs(z) ** 2, sp.re(z) ** 2 + sp.im(z) ** 2), [], "proved"),
        (equal(sp.log(z), sp.log(sp.Abs(z)) + sp.I * sp.arg(z)), [sp.Ne(z, 0)], "proved"),
        (equal(sp.sqrt(z**2), z), [sp.re(z) > 0], "proved"),
        (equal(sp.sqrt(z**2), z), [], "refuted"),
        (sp.Contains(z, sp.Reals, evaluate=False), [], "refuted"),
        (equal(sp.Adjoint(B), B.T), [], "proved"),
        (equal(sp.Adjoint(A), A.T), [], "refuted"),
    ],
    ids=str,
)
def test_a_letter_is_complex_only_if_it_says_so(claim, given, verdict):
    assert verify(claim, given).verdict == verdict


def test_a_witness_joins_the_parts_of_a_number():
    assert verify("z^2 = |z|^2", [r"z \in \mathbb{C}"]).outcome.witness.values == (("z", "i"),)
