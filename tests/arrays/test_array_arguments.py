"""What a definition takes, what it returns, and what it says of arguments that the notes do not allow."""

import re
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from array_support import from_course, function

from stepcheck import ArgumentError

MEAN = "weighted-mean", r"\hat\mu"
SLOPE = "line-formulae", r"\hat b"
WEIGHTED = "quadratic-expansion", r"\hat\beta"
GENERALISED = "gls-estimator", r"\hat\beta"
LINE = [[1, 0], [1, 1], [1, 2]]


class Column:
    """Like a column of a data frame: an array by conversion, whose own indices are labels."""

    def __array__(self, dtype=None, copy=None):
        return np.array([1, 2, 4])

    def __getitem__(self, label):
        raise KeyError(label)


class Quantity(np.ndarray):
    unit = "cm"


@pytest.mark.parametrize(
    "y",
    [
        [1, 2, 4],
        (1.0, Fraction(2), Decimal(4)),
        np.array([1, 2, 4], dtype=np.uint8),
        np.array([1, 2, 4], dtype=np.float32),
        np.array([[1], [2], [4]]),
        np.array([4.0, 0, 2, 0, 1])[::-2],
        np.ma.array([1, 2, 4]),
        Column(),
    ],
)
def test_a_column_can_be_of_any_kind(y):
    mean = from_course(*MEAN)({"y": y, "sigma": np.array([100, 100, 100], dtype=np.int8)})
    assert type(mean) is float and mean == pytest.approx(7 / 3, rel=1e-15)


@pytest.mark.parametrize(
    "definition, arguments, message",
    [
        (MEAN, {"y": [1, 2, 3], "sigma": [1, 0, -1]}, r"The given `\sigma_i > 0` does not hold: sigma[1] is 0."),
        (MEAN, {"y": [1, 2, 3], "sigma": [1, 2]}, "y has 3 entries, but must have N, and sigma has 2 entries."),
        (MEAN, {"y": [1, 2, 3], "sigma": [1]}, "sigma has 1 entry"),
        (MEAN, {"y": [1, 2], "sigma": 1}, "sigma must be a column of N numbers, not one number."),
        (MEAN, {"y": [[1, 2]], "sigma": [1, 1]}, "y must be a column of N numbers, not an array of shape (1, 2)."),
        (MEAN, {"y": [], "sigma": []}, "is empty"),
        (MEAN, {"y": [1, np.nan], "sigma": [1, 1]}, "y[1] is nan, but must be finite."),
        (MEAN, {"y": [1, 2], "sigma": [np.inf, 1]}, "sigma[0] is inf, but must be finite."),
        (MEAN, {"y": [np.inf, -np.inf], "sigma": [1, 1]}, "y[0] is inf"),
        (MEAN, {"y": [1, 2j], "sigma": [1, 1]}, "y must hold real numbers, not complex128."),
        (MEAN, {"y": ["1", "2"], "sigma": [1, 1]}, "y must hold real numbers"),
        (MEAN, {"y": [1, None], "sigma": [1, 1]}, "y[1] is None, but must be a real number."),
        (MEAN, {"y": [1, [2, 3]], "sigma": [1, 1]}, "y must have rows of one length."),
        (MEAN, {"y": [1, 10**400], "sigma": [1, 1]}, "too large for a float"),
        (MEAN, {"y": np.ma.array([1, 2], mask=[0, 1]), "sigma": [1, 1]}, "y[1] is masked."),
        (MEAN, {"y": np.ones(2).view(Quantity), "sigma": [1, 1]}, "y has a unit"),
        (MEAN, {"y": [1, 2], "sigma": [1e-200, 1]}, "cannot be computed for these values"),
        (SLOPE, {"x": [0.1] * 3, "y": [1, 2, 3]}, r"The given `D \ne 0` does not hold"),
        (SLOPE, {"x": [1.7e9 + 0.1] * 7, "y": range(7)}, r"The given `D \ne 0` does not hold"),
        (
            WEIGHTED,
            {"X": [[1, 0.1], [2, 0.2], [3, 0.3]], "y": [1, 2, 3], "sigma": [1, 1, 1]},
            r"The given `\operatorname{rank}(X) = p` does not hold: p is 2, and it compares 1 with 2.",
        ),
        (WEIGHTED, {"X": [[1, 2]], "y": [1], "sigma": [1]}, "rank"),
        (WEIGHTED, {"X": [1, 2], "y": [1, 2], "sigma": [1, 1]}, "X must be a matrix of N by p"),
        (WEIGHTED, {"X": [[1, 0], [np.nan, 1]], "y": [1, 2], "sigma": [1, 1]}, "X[1, 0] is nan"),
        (("line-formulae", r"\hat\beta"), {"X": [[1, 2], [2, 4], [3, 6]], "y": [1, 2, 3]}, "singular"),
        (GENERALISED, {"X": LINE, "y": [1, 2, 3], "C": np.diag([1, -1, 1])}, r"`C \succ 0` does not hold"),
        (GENERALISED, {"X": LINE, "y": [1, 2, 3], "C": np.tri(3)}, "not symmetric and positive definite"),
        (GENERALISED, {"X": LINE, "y": [1, 2, 3], "C": 0.1 * np.dot(LINE, np.transpose(LINE))}, r"C \succ 0"),
        (GENERALISED, {"X": LINE, "y": [1, 2, 3], "C": np.ones((3, 2))}, "C has 2 columns, but must have N"),
        (("fitted-mean-bias", r"\hat v"), {"Y": [1]}, r"The given `N \ge 2` does not hold: N is 1."),
        (("degrees-of-freedom", r"\nu"), {"N": 2.5, "p": 1}, "N is 2.5, but must be a whole number."),
        (("degrees-of-freedom", r"\nu"), {"N": 2, "p": 2}, "The given `N > p` does not hold: p is 2, and N is 2."),
        (("degrees-of-freedom", r"\nu"), {"N": [3], "p": 2}, "N must be one number"),
        (("fitted-mean-bias", r"\ell"), {"N": 2, "R": 1, "v": -1}, "The given `v > 0` does not hold: v is -1."),
    ],
)
def test_bad_arguments_are_refused(definition, arguments, message):
    with pytest.raises(ArgumentError, match=re.escape(message)):
        from_course(*definition)(arguments)


def test_keywords_must_be_exactly_the_arguments():
    with pytest.raises(TypeError, match=r"\(sigma, y\): sigma is missing, sgima is not one of them"):
        from_course(*MEAN)({"y": [1], "sgima": [1]})


SHARES = r"N \in \mathbb{N}; i = 1, \dots, N; q_i \ge 0; \sum_i q_i = 1"
COUNTS = r"N \in \mathbb{N}; i = 1, \dots, N; m > 0; K_i \overset{\text{iid}}{\sim} \operatorname{Poisson}(m)"


@pytest.mark.parametrize(
    "givens, definition, allowed, refused, message",
    [
        (SHARES, r"F := \sum_i q_i^2", {"q": [0.1] * 10}, {"q": [0.5, 0.5000001]}, "compares 1.0000001 with 1"),
        (COUNTS, r"F := \sum_i K_i", {"K": [0, 3]}, {"K": [1, 0.5]}, r"Poisson}(m)` does not hold: K[1] is 0.5"),
        (r"t \in [0, 1)", "F := t", {"t": 0}, {"t": 1}, "t is 1"),
        (r"t \in \{2, 5\}", "F := t", {"t": 5}, {"t": 3}, "t is 3"),
        (r"t \ne 0", "F := t", {"t": 1e-300}, {"t": 0}, "t is 0"),
        (r"t > 0", "F(t) := t", {"t": 1}, {"t": -1}, "`t > 0`"),
        (r"t \in \mathbb{R}; \ln t < 1", "F := t", {"t": 1}, {"t": -1}, "undefined"),
        (r"n \in \mathbb{N}; i = 0, \dots, n; c_i > 0", "F := n c_0", {"c": [1, 2]}, {"c": [1, -2]}, "c[1] is -2"),
        (r"n \in \mathbb{N}; v \in \mathbb{R}^{2n}", "F := v_n", {"v": [1, 2]}, {"v": [1, 2, 3]}, "must have 2 n"),
        (r"A \in \mathbb{R}^{2 \times 2}; A^T = A", "F := A", {"A": np.eye(2)}, {"A": np.tri(2)}, "`A^T = A`"),
        (r"A \in \mathbb{R}^{2 \times 2}; A \succeq 0", "F := A", {"A": np.ones((2, 2))}, {"A": -np.eye(2)}, "semi"),
        (r"t > 0", r"a_n := t/n", {"t": 1, "n": 2}, {"t": 1, "n": 0}, "n is 0"),
    ],
)
def test_a_given_allows_one_value_and_refuses_its_near_miss(givens, definition, allowed, refused, message):
    compiled = function(givens, definition)
    assert np.isfinite(compiled(allowed)).all()
    with pytest.raises(ArgumentError, match=re.escape(message)):
        compiled(refused)


def test_a_given_that_needs_another_letter_is_listed_as_unchecked():
    assert [given.latex for given in from_course("arithmetic-mean", r"\hat\mu").checks.unchecked] == [r"\sigma_i = s"]
    assert from_course(*MEAN).checks.unchecked == []


def test_arguments_are_never_changed_or_shared_with_the_result():
    x = np.array([1.0, 2.0])
    for definition in "F_i := x_i", "F_i := (x_i + 1)^2 / x_i", "F := x":
        result = function(r"N \in \mathbb{N}; i = 1, \dots, N; x_i > 0", definition)({"x": x})
        result[:] = 0
        assert list(x) == [1, 2] and x.flags.writeable


def test_data_are_written_in_and_stand_for_a_parameter_that_is_left_out():
    mean = from_course("voltage-mean", r"\hat\mu")
    assert mean({}) == pytest.approx(np.average([5.1, 5.3, 5.0], weights=[100, 25, 400]))
    assert mean({"y": [2, 2, 2]}) == pytest.approx(2)
    assert from_course("voltage-mean", "w_i")({}) == pytest.approx([100, 25, 400])


def test_quantities_are_in_base_units():
    assert function(r"d = 30\,\mathrm{cm}; t > 0", "v := d/t")({"t": 2}) == pytest.approx(0.15)


def test_a_product_too_small_for_a_float_is_an_error_and_not_zero():
    geometric_mean = function(r"N \in \mathbb{N}; i = 1, \dots, N; x_i > 0", r"g := \left( \prod_i x_i \right)^{1/N}")
    assert geometric_mean({"x": [0.1] * 300}) == pytest.approx(0.1)
    with pytest.raises(ArgumentError, match="too small"):
        geometric_mean({"x": [0.1] * 400})
