"""Each operation on arrays, against the falsifier's exact evaluation of the same tree."""

import math
from fractions import Fraction

import numpy as np
import pytest
from array_support import function

from stepcheck import ArgumentError
from stepcheck.checks import falsify, tree
from stepcheck.checks.arrays import functions, ranges
from stepcheck.checks.arrays.errors import Unsupported
from stepcheck.checks.falsify.numbers.matrices import entries_of

GIVENS = r"""N, p, n \in \mathbb{N}; i = 1, \dots, N; j = 1, \dots, N; x_i \in \mathbb{R}; s_i > 0; t \in \mathbb{R};
y \in \mathbb{R}^N; b \in \mathbb{R}^p; X \in \mathbb{R}^{N \times p}; A \in \mathbb{R}^{N \times N};
C \in \mathbb{R}^{N \times N}; C \succ 0"""
VALUES = {
    "n": 5,
    "t": 0.75,
    "x": [1.5, -2, 0, 4],
    "s": [0.5, 2, 1, 3],
    "y": [2, 1, -1, 7],
    "b": [3, -0.5],
    "X": [[1, 2], [1, -1], [1, 0.5], [2, 3]],
    "A": [[1, 2, 0, 1], [0, -1, 3, 1], [2, 2, 1, 0], [5, 0, 1, 1]],
    "C": [[4, 1, 0, 1], [1, 3, 1, 0], [0, 1, 2, 0.5], [1, 0, 0.5, 5]],
}
FORMULAS = r"""
F := \sum_i x_i^2 / s_i - \frac{1}{N} \sum_i (x_i - t)^3
F := \sum_i \frac{2 t x_i}{N} + \sum_i t
F := \prod_i (s_i + t) \cdot \prod_{k=1}^{n} k^k
F := \sum_{k=n}^{2} \frac{1}{t - t} + \prod_{k=n}^{2} k
F := \sum_i \sum_j \lvert x_i - x_j \rvert A_{ij}
F := \sum_i \sum_j x_i s_j
F := \sum_{k=2}^{N} (x_k - x_{k-1})^2
F := \sum_{k=1}^{N} \sum_{l=k+1}^{N} \frac{x_l}{(l - k)(N - k)}
F := \sum_{k=1}^{N} \sum_{l=1}^{k} \sum_{m=l}^{k} x_m s_l
F := \sum_{k=0}^{n} \binom{n}{k} t^k (1 - t)^{n - k} k! + \binom{t}{3}
F_i := \sum_{k=2}^{i} x_k
F_i := \prod_{k=1}^{i} s_k
F_i := \prod_{k=i}^{N} (s_k + i)
F_i := i
F_i := t
F_{ij} := x_i s_j + \delta_{ij}
F_i := s_i b
F := \sum_i x_i^2 s_i b
F_i := \begin{cases} \frac{\sin x_i}{x_i} & x_i \ne 0 \\ 1 & \text{otherwise} \end{cases}
F_i := \begin{cases} \ln x_i & x_i > 0 \land \ln x_i < 1 \\ \sum_j x_j x_i & x_i \le 0 \\ 7 & x_i > 2 \end{cases}
F := \begin{cases} 1 & t \in (0, 1] \\ \ln(-t) & \text{otherwise} \end{cases}
F := \max_i x_i - \min_i s_i x_i
F := \max(t, 1) + \min(t, 1) + \lfloor t \rfloor + \lceil t \rceil + \operatorname{sign}(t) + \sqrt[3]{-t} + \pi^t
F := \sin t + 2 \cos t + 3 \tan t + 4 \arcsin t + 5 \arccos t + 6 \arctan t + 7 \sinh t + 8 \cosh t + 9 \tanh t
F := \Gamma(t) + 2 \operatorname{erf}(t) + 3 \Phi(t) + e^t + \sqrt{t}
F := \ln \prod_i \frac{e^{-x_i} t^i}{i!} + \ln\left( (-t)^n \prod_{k=1}^{1} (-s_k) \right) + \ln \det C
F := A^{-1} y + 2 A^T y - C^{-1} A x
F := A^{-1} - (A C)^{-T}
F := y^T A^{-1} X
F := y y^T / t
F := \det A + \operatorname{tr}(A C) + \operatorname{rank}(X) + \operatorname{rank}(y y^T) + \lVert X \rVert_F
F := X^+ y
F := X^+
F := (y x^T)^+ y
F := (X^T X)^{-1}
F := (X^T X)^{-1} X^T
F := I - X (X^T X)^{-1} X^T
F := y^T (I - X (X^T X)^{-1} X^T) y
F := y^T X (3 X^T C X)^{-1}
F := (X^T C^{-1} X)^{-1} X^T C^{-1} y
F := (t X^T \operatorname{diag}(s) X + 2 I)^{-1} X^T \operatorname{diag}(s) y
F := (X^T \operatorname{diag}(x) X)^{-1} X^T \operatorname{diag}(x) y
F := (X^T A X)^{-1} X^T A y
F := (X^T X - t I)^{-1} X^T y
F := (\operatorname{diag}(s) + t I)^{-1} A \operatorname{diag}(x)
F := \det(t \operatorname{diag}(s)) + \operatorname{rank}(\operatorname{diag}(x)) + \mathbf{1}^T y
F_i := (I - X (X^T X)^{-1} X^T)_{ii} + (X b)_i + (A^T)_{i1}
F_i := y^T (C + s_i I)^{-1} y + \det(A + x_i I) + (s_i A)_{i2}
F_i := \begin{pmatrix} s_i & 2 \\ t & x_i \end{pmatrix}^{-1} \begin{pmatrix} 1 \\ i \end{pmatrix}
F := \frac{d}{dt} \sum_i \frac{\sin(t x_i) + e^{t}}{\sqrt{s_i + t^2}}
F := \frac{d^2}{dt^2} \left( t^t + \prod_i (s_i + t) + \ln \prod_i (s_i t) \right)
F := \frac{d}{dt} \left( \cos t + 2 \tan t + 3 \arcsin t + 5 \arccos t + 7 \arctan t + \lvert t - 1 \rvert \right)
F := \frac{d}{dt} \left( \sinh t + 2 \cosh t + 3 \tanh t + 5 \operatorname{erf}(t) + 7 \Phi(t) \right)
F := \frac{d}{dt} \left( \det(A + t I) \, (C + t A)^{-1} y \right)
F := \nabla_b \left( \lVert y - X b \rVert^2 + \lVert b \rVert \right)
F := \nabla_b^2 \left( (y - X b)^T \operatorname{diag}(s) (y - X b) + b_1^3 b_2 \right)
F := \nabla_b \left( b^T \nabla_b (b_1^3 b_2) \right)
F := \sum_i \left. \frac{d}{du} \sum_{k=0}^{n} u^k \right|_{u = x_i} + \ln \det \operatorname{diag}(s)
F := \nabla_X \left( y^T X b + \operatorname{tr}(X^T X) \right)
""".strip().splitlines()


def exactly(compiled, arguments):
    """The falsifier's value of the same term, as a flat list."""
    frame = compiled.signature.bind(arguments)
    written = {}
    for symbol, value in frame.letters.items():
        numbers = tuple(tree.num(Fraction(entry)) for entry in value.flat)
        shape = tuple(map(tree.num, value.shape))
        written[symbol] = tree.Node("matrix", numbers, shape=shape) if shape else numbers[0]
    return list(map(float, entries_of(falsify.evaluate(tree.substitute(compiled.defined.term, written)))))


def call(givens, definition, **values):
    compiled = function(givens, definition)
    return compiled({name: (VALUES | values)[name] for name in compiled.signature.names.values()})


@pytest.mark.parametrize("most_points", [2**22, 3], ids=["at once", "in batches"])
@pytest.mark.parametrize("definition", FORMULAS)
def test_a_formula_has_its_exact_value(definition, most_points, monkeypatch):
    monkeypatch.setattr(ranges, "_MOST_POINTS", most_points)
    compiled = function(GIVENS, definition)
    arguments = {name: (VALUES | {"N": 4})[name] for name in compiled.signature.names.values()}
    assert list(np.ravel(compiled(arguments))) == pytest.approx(exactly(compiled, arguments), rel=1e-11)


def test_every_named_function_has_a_rule():
    assert functions.FUNCTIONS.keys() == tree.FUNCTIONS.keys()


@pytest.mark.parametrize(
    "definition, cause",
    [
        (r"F := \sum_i 1/x_i", "divides by zero"),
        (r"F := \sum_i \ln x_i", "ln"),
        (r"F := \ln \prod_i (x_i + 1)", "undefined"),
        (r"F := \sqrt{-t}", "undefined"),
        (r"F := (-t)^t", "undefined"),
        (r"F := \Gamma(1 - n)", "undefined"),
        (r"F := e^{1000 n}", "too large"),
        (r"F := \sum_i x_{i+1}", "outside the range from 1 to 4"),
        (r"F := \sum_i x_{i-1}", "outside the range from 1 to 4"),
        (r"F := \begin{cases} 1 & t > 1 \end{cases}", "none of its cases"),
        (r"F := (y y^T)^{-1} y", "singular"),
        (r"F := (X X^T)^{-1} y", "singular"),
        (r"F := (A y x^T)^{-1} y", "singular"),
        (r"F := \operatorname{diag}(x)^{-1} y", "singular"),
        (r"F := \frac{1}{0.1 n + 0.2 n - 0.3 n + 0.1 + 0.2 - 0.3}", "divides by zero"),
        (r"F := \frac{d}{dt} \ln(-t)", "undefined"),
        (r"F := \frac{d}{dt} \lvert 4t - 3 \rvert", "undefined"),
    ],
)
def test_an_undefined_value_is_an_error(definition, cause):
    with pytest.raises(ArgumentError, match=cause):
        call(GIVENS, definition)


@pytest.mark.parametrize(
    "givens, definition, named",
    [
        (r"t > 0", r"F := \int_0^t e^{-u^2} \, du", "an integral"),
        (r"t > 0", r"F := \sum_{k=0}^{\infty} t^k / k!", "an infinite range"),
        (r"t > 0", r"F := \lim_{u \to 0} \frac{\sin(t u)}{u}", "a limit"),
        (r"t > 0", r"F := \min_u (u - t)^2", "finite range of indices"),
        (r"t > 0; Z \sim \mathcal{N}(0, t)", r"F := \operatorname{E}[Z^2]", "an expectation"),
        (r"f : \mathbb{R} \to \mathbb{R}; t > 0", r"F := f'(t)", "The derivative of `f"),
    ],
)
def test_an_operation_without_a_rule_is_named(givens, definition, named):
    with pytest.raises(Unsupported, match=named):
        function(givens, definition)


MODEL = GIVENS + r"; f : \mathbb{R} \times \mathbb{R}^p \to \mathbb{R}"


@pytest.mark.parametrize(
    "model",
    [
        lambda x, b: b[0] + b[1] * x,
        lambda x, b: b[0] * math.exp(x),
        lambda x, b: b[0] if x > 0 else b[1],
        lambda x, b: np.sum(b * x),
        lambda x, b: x * np.max(x),
        lambda x, b: 2,
    ],
)
def test_a_model_is_applied_to_each_point_whether_or_not_it_takes_arrays(model):
    expected = [model(x, np.array(VALUES["b"])) for x in VALUES["x"]]
    assert call(MODEL, "F_i := f(x_i, b)", f=model) == pytest.approx(expected)


@pytest.mark.parametrize(
    "model, fault",
    [
        (3, "f must be a function"),
        (lambda x, b: np.log(x), "not finite"),
        (lambda x, b: None, "must return a real number"),
        (lambda x, b: 1j * x, "must return a real number"),
        (lambda x, b: b, "one number for each point"),
    ],
)
def test_a_model_must_give_real_numbers(model, fault):
    with pytest.raises(ArgumentError, match=fault):
        call(MODEL, "F_i := f(x_i, b)", f=model)


@pytest.mark.parametrize(
    "definition, expected",
    [
        (r"F := N \sum_i x_i^2 - (\sum_i x_i)^2", 4 * 19.1875),
        (r"F := \frac{1}{N} \sum_i x_i^2 - \left( \frac{1}{N} \sum_i x_i \right)^2", 19.1875 / 4),
        (r"F := \sum_i s_i x_i^2 - \frac{(\sum_i s_i x_i)^2}{\sum_i s_i}", 57.125 - 8.75**2 / 6.5),
        (r"F := \sum_i x_i y_i - \frac{1}{N} (\sum_i x_i) (\sum_i y_i)", 29 - 3.5 * 9 / 4),
    ],
)
def test_a_difference_of_sums_keeps_its_digits_far_from_zero(definition, expected):
    assert call(GIVENS, definition, x=np.add(VALUES["x"], 1.7e9)) == pytest.approx(expected, rel=1e-12)


@pytest.mark.parametrize(
    "definition",
    [
        r"F := (N + 0.001) \sum_i x_i^2 - (\sum_i x_i)^2",
        r"F := N \sum_i x_i^2 - \sum_i x_i \cdot \sum_i \lvert x_i \rvert",
        r"F := N \sum_{k=2}^{N} x_k^2 - (N - 1) (\sum_i x_i)^2 / N",
    ],
)
def test_data_are_not_centred_where_that_would_change_the_value(definition):
    compiled, arguments = function(GIVENS, definition), {"x": np.add(VALUES["x"], 1000)}
    assert [compiled(arguments)] == pytest.approx(exactly(compiled, arguments), rel=1e-8)
