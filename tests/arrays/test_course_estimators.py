"""The course's estimators agree with NumPy's own, on drawn cases, on awkward data and on many readings."""

import tracemalloc

import numpy as np
import pytest
from array_support import from_course
from hypothesis import given, settings

from stepcheck.checks.arrays.sampling import cases


def fit(X, y):
    return np.linalg.lstsq(X, y, rcond=None)[0]


def line(x, y):
    return fit(np.column_stack([np.ones(len(x)), x]), y)


def generalised(X, y, C):
    lower = np.linalg.cholesky(C)
    return fit(np.linalg.solve(lower, X), np.linalg.solve(lower, y))


def ridge(X, y, lambda_):
    count = X.shape[1]
    return fit(np.vstack([X, np.sqrt(lambda_) * np.eye(count)]), np.concatenate([y, np.zeros(count)]))


ESTIMATORS = {
    ("weighted-mean", r"\hat\mu"): lambda y, sigma: np.average(y, weights=sigma**-2),
    ("arithmetic-mean", r"\bar y"): lambda y: np.average(y),
    ("line-formulae", r"\hat a"): lambda x, y: line(x, y)[0],
    ("line-formulae", r"\hat b"): lambda x, y: line(x, y)[1],
    ("fitted-values-unique", r"\hat\beta"): fit,
    ("quadratic-expansion", r"\hat\beta"): lambda X, y, sigma: fit(X / sigma[:, None], y / sigma),
    ("gls-estimator", r"\hat\beta"): generalised,
    ("ridge-as-readings", r"\hat\beta"): ridge,
    ("known-mean-bias", r"\tilde v"): lambda Y, mu: np.average((Y - mu) ** 2),
    ("fitted-mean-bias", r"\hat v"): lambda Y: np.var(Y),
    ("unbiased", "v"): lambda X, y: np.sum((y - X @ fit(X, y)) ** 2) / (len(y) - X.shape[1]),
}


@pytest.mark.parametrize("estimator", ESTIMATORS, ids=" ".join)
def test_an_estimator_agrees_with_numpy_on_its_cases(estimator):
    function = from_course(*estimator)

    @settings(deadline=None, database=None)
    @given(cases(function))
    def agrees(case):
        assert ESTIMATORS[estimator](**case) == pytest.approx(function(case))

    agrees()


def readings(function, count):
    random = np.random.default_rng(1)
    x = random.uniform(0, 10, count)
    y = 1 + 2 * x + random.normal(size=count)
    values = {"x": x, "y": y, "Y": y, "X": np.column_stack([x**0, x, x**2]), "mu": 3, "lambda_": 4e4}
    values["sigma"] = random.uniform(1, 2, count)
    values["beta"] = [1, 2, 0]
    if "C" in function.signature.names.values():
        values["C"] = np.eye(count) + np.exp(-np.abs(x[:, None] - x))
    return {name: values[name] for name in function.signature.names.values()}


@pytest.mark.parametrize("estimator", ESTIMATORS, ids=" ".join)
def test_an_estimator_agrees_with_numpy_on_many_readings(estimator):
    function = from_course(*estimator)
    arguments = readings(function, 300 if estimator[0] == "gls-estimator" else 100_000)
    assert function(arguments) == pytest.approx(ESTIMATORS[estimator](**arguments), rel=1e-8)


@pytest.mark.parametrize(
    "definition",
    [
        ("quadratic-expansion", r"\chi^2"),
        ("quadratic-expansion", "H"),
        ("unbiased", "v"),
        ("unbiased", "h"),
        ("unbiased", "t"),
    ],
)
def test_no_matrix_with_a_row_and_a_column_for_each_reading_is_formed(definition):
    function = from_course(*definition)
    arguments = readings(function, 3000)
    tracemalloc.start()
    try:
        function(arguments)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 3000**2


def test_a_line_through_timestamps_keeps_its_digits():
    seconds = np.arange(100.0)
    y = 5 + 0.25 * seconds + np.sin(seconds)
    _, slope = line(seconds, y)
    times = 1.7e9 + seconds
    design = np.column_stack([times**0, times])
    assert from_course("line-formulae", r"\hat b")({"x": times, "y": y}) == pytest.approx(slope, rel=1e-13)
    weighted = from_course("quadratic-expansion", r"\hat\beta")({"X": design, "y": y, "sigma": np.full(100, 3)})
    assert weighted[1] == pytest.approx(slope, rel=1e-7)


def test_a_polynomial_fit_does_not_square_its_condition_number():
    design = np.vander(np.linspace(0, 1, 200), 12)  # whose condition number is 10⁸
    fitted = from_course("fitted-values-unique", r"\hat\beta")({"X": design, "y": design @ np.ones(12)})
    assert fitted == pytest.approx(np.ones(12), rel=1e-6)


def test_the_log_likelihood_of_many_readings_does_not_underflow():
    zeros, ones = np.zeros(10_000), np.ones(10_000)
    arguments = {"x": zeros, "y": ones, "sigma": ones, "theta": [0], "f": lambda x, theta: theta[0] * x}
    assert from_course("log-likelihood", r"\ell")(arguments) == pytest.approx(-5000 * (1 + np.log(2 * np.pi)))
