"""Blocks, Kronecker products, powers and eigenvalues mean what a reader takes them to, or are refused."""

import pytest
import sympy
from support import statements

from stepcheck import verify
from stepcheck.checks.core.latex import latex
from stepcheck.checks.read import Unreadable

SQUARES = [r"m, n \in \mathbb{N}", r"A \in \mathbb{R}^{m \times m}", r"D \in \mathbb{R}^{n \times n}"]
B = r"B \in \mathbb{R}^{m \times n}"


def blocks(rows):
    return rf"\begin{{pmatrix}} {rows} \end{{pmatrix}}"


@pytest.mark.parametrize(
    ("given", "term", "meant", "misread"),
    [
        ([r"\lambda_1 \in \mathbb{R}"], r"\lambda_1 (A + A)", r"2 \lambda_1 A", "2 A"),
        ([r"i = 1, \dots, m", r"\lambda_i \in \mathbb{R}"], r"\lambda_i (A + A)", r"2 \lambda_i A", "2 A"),
        ([r"\lambda > 0", "A^T = A"], r"\lambda_{\max}(\lambda I_m)", r"\lambda", r"\lambda^2"),
        ([r"k \in \mathbb{N}", "A^k = 0"], "A^{k+1}", "0", "A"),
        ([r"T \in \mathbb{N}"], "(A^T)^T", "A", "A^2"),
        (["S_{11} := A", "S := " + blocks(r"S_{11} & 0 \\ 0 & D")], r"\det S", r"\det(S_{11}) \det D", r"\det D"),
        ([r"O \in \mathbb{R}^{m \times n}"], blocks("A & O") + blocks("A & O") + "^T", "A A^T + O O^T", "A A^T"),
        ([], r"A A \otimes D D", r"(A \otimes D)^2", r"A^2 \otimes D"),
        ([], r"\operatorname{vec}" + blocks(r"1 & 2 \\ 3 & 4"), "(1, 3, 2, 4)", "(1, 2, 3, 4)"),
        ([], r"\lambda_1" + blocks(r"1 & 0 \\ 0 & 2"), "2", "1"),
        ([], r"\lVert " + blocks(r"3 & 0 \\ 0 & -4") + r"\rVert_2", "4", "5"),
    ],
)
def test_a_term_has_the_value_that_a_reader_gives_it(given, term, meant, misread):
    assert verify(f"{term} = {meant}", SQUARES + given).verdict == "proved"
    assert verify(f"{term} = {misread}", SQUARES + given).verdict == "refuted"


@pytest.mark.parametrize(
    ("given", "claim", "code"),
    [
        ([B], blocks(r"A & B \\ B & D") + " = 0", "shape"),
        ([B], blocks(r"A & B \\ 1 & D") + " = 0", "shape"),
        ([], blocks("A & 0") + " = " + blocks("A & 0"), "shape"),
        ([], blocks("A & 0") + " = A", "shape"),
        ([], blocks("1 & 0") + "(1, 2, 3) = 1", "shape"),
        ([], blocks(r"1 & O \\ O & 1") + " = I", "undeclared"),
        ([], r"A \otimes D \cdot D = 0", "ambiguous"),
        ([], r"\det A \otimes D = 0", "shape"),
        ([r"T \in \mathbb{N}"], "A A^{T-1} = A^T", "ambiguous"),
        ([r"t \in \mathbb{R}"], "A^t = A", "unsupported"),
        ([B], r"\lambda_{\max}(B) = 0", "shape"),
    ],
)
def test_what_does_not_fit_or_has_two_readings_is_refused(given, claim, code):
    with pytest.raises(Unreadable) as refusal:
        statements(SQUARES + given, claim)
    assert refusal.value.code == code


@pytest.mark.parametrize(
    "term", [blocks(r"A & B \\ B^\top & D"), r"A^{n} \otimes D", r"\operatorname{vec}(B)", r"\lambda_{\min}(D)"]
)
def test_a_printed_term_is_read_as_itself(term):
    (step,) = statements([*SQUARES, B], f"{term} = {term}")
    (again,) = statements([*SQUARES, B], latex(step.proposition))
    assert again.proposition == step.proposition


def test_sympys_own_spellings_are_understood():
    m, n, k = sympy.symbols("m n k", integer=True, positive=True)
    a, d = sympy.MatrixSymbol("A", m, m), sympy.MatrixSymbol("D", n, n)
    det = sympy.Determinant
    for left, right, wrong in [
        (det(sympy.BlockDiagMatrix(a, d)), det(a) * det(d), det(a)),
        (det(sympy.KroneckerProduct(a, d)), det(a) ** n * det(d) ** m, det(a) * det(d)),
        (det(sympy.MatPow(a, k)), det(a) ** k, det(a)),
    ]:
        assert verify(sympy.Eq(left, right, evaluate=False)).verdict == "proved"
        assert verify(sympy.Eq(left, wrong, evaluate=False)).verdict == "refuted"
