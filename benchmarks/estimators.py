"""The course's estimators as NumPy functions, beside NumPy's own routines.

    uv run python benchmarks/estimators.py

Each time is the least of several calls. Ours includes checking the arguments against the givens.
"""

import math
import shutil
import tempfile
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

import stepcheck

COURSE = Path(__file__).resolve().parents[1] / "derivations"
# The course states this estimator, and gives it no name.
NAMED = r"""
::: {#unbiased continues=degrees-of-freedom}
$v := \lVert M y \rVert^2 / \nu$
:::
"""
ROUNDS = 5
MOST_CORRELATED = 2000  # readings. The covariance matrix of a million would take 8 TB


def fit(X, y):
    return np.linalg.lstsq(X, y, rcond=None)[0]


def line(x, y):
    return fit(np.column_stack([np.ones(len(x)), x]), y)


def generalised(X, y, C):
    whitened = np.linalg.solve(np.linalg.cholesky(C), np.column_stack([X, y]))
    return fit(whitened[:, :-1], whitened[:, -1])


def ridge(X, y, lambda_):
    return fit(np.vstack([X, np.sqrt(lambda_) * np.eye(3)]), np.concatenate([y, np.zeros(3)]))


def residual_variance(X, y):
    return np.linalg.lstsq(X, y, rcond=None)[1][0] / (len(y) - 3)


ESTIMATORS = {
    "weighted mean": ("weighted-mean", r"\hat\mu", lambda y, sigma: np.average(y, weights=1 / sigma**2)),
    "plain mean": ("arithmetic-mean", r"\bar y", lambda y: np.average(y)),
    "line's intercept": ("line-formulae", r"\hat a", lambda x, y: line(x, y)[0]),
    "line's slope": ("line-formulae", r"\hat b", lambda x, y: line(x, y)[1]),
    "ordinary least squares": ("fitted-values-unique", r"\hat\beta", fit),
    "weighted least squares": (
        "quadratic-expansion",
        r"\hat\beta",
        lambda X, y, sigma: fit(X / sigma[:, None], y / sigma),
    ),
    "generalised least squares": ("gls-estimator", r"\hat\beta", generalised),
    "ridge": ("ridge-as-readings", r"\hat\beta", ridge),
    "variance, known mean": ("known-mean-bias", r"\tilde v", lambda Y, mu: np.average((Y - mu) ** 2)),
    "variance, fitted mean": ("fitted-mean-bias", r"\hat v", lambda Y: np.var(Y)),
    "variance of residuals": ("unbiased", "v", residual_variance),
}


def readings(names: tuple[str, ...], count: int) -> dict[str, object]:
    random = np.random.default_rng(0)
    x = random.uniform(0, 10, count)
    y = 1 + 2 * x + random.normal(size=count)
    values = {"x": x, "y": y, "Y": y, "X": np.column_stack([x**0, x, x**2]), "mu": 3.0, "lambda_": 400.0}
    values["sigma"] = random.uniform(1, 2, count)
    if "C" in names:
        values["C"] = np.eye(count) + np.exp(-np.abs(x[:, None] - x))
    return {name: values[name] for name in names}


def least_times(functions: list[Callable[..., object]], arguments: dict[str, object]) -> list[float]:
    """In milliseconds. The functions take turns, so that a busy spell slows them alike."""
    least = [math.inf] * len(functions)
    for _ in range(ROUNDS):
        for at, function in enumerate(functions):
            least[at] = min(least[at], *timeit.repeat(partial(function, **arguments), number=1, repeat=3))
    return [1000 * seconds for seconds in least]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(COURSE, folder, dirs_exist_ok=True)
        Path(folder, "named.md").write_text(NAMED, encoding="utf-8")
        notes = stepcheck.load(folder, cache=False)
    print(f"{'estimator':27}{'readings':>10}{'ours / ms':>11}{'NumPy / ms':>12}{'ratio':>7}{'difference':>12}")
    for count in 10**6, 1000, 10:
        for title, (block, name, theirs) in ESTIMATORS.items():
            ours = notes.definition(block, name)
            size = min(count, MOST_CORRELATED) if "C" in ours.arguments else count
            arguments = readings(ours.arguments, size)
            difference = np.max(np.abs(ours(**arguments) / theirs(**arguments) - 1))
            our_time, their_time = least_times([ours, theirs], arguments)
            ratio = our_time / their_time
            print(f"{title:27}{size:10}{our_time:11.2f}{their_time:12.2f}{ratio:7.2f}{difference:12.0e}")


if __name__ == "__main__":
    main()
