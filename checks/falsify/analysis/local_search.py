"""Numerical searches for local minima. What they find are candidates: only the values there are certified.

Heights are balls, not floats, so that they can still be told apart very near a minimum.
"""

from collections.abc import Callable
from contextlib import suppress
from math import isfinite
from typing import Any, NamedTuple

from ..errors import Undefined, attempt
from ..generate.ranges import Range
from ..numbers.reals import Value, ball

Objective = Callable[[list[float]], Value | None]  # None outside the range, or where the function is undefined
_OFFSETS = (1e-9, 1e-4, 0.03, 0.3, 1.0, 2.5, 8.0, 60.0, 1e4, 1e9)
_SHARES = (1e-9, 1e-4, 0.02, 0.15, 0.3, 0.5, 0.7, 0.85, 0.98, 1 - 1e-4, 1 - 1e-9)
ACCURACY = 2e-8  # relative, of a point
GOLDEN = 0.381966
MOST_STEPS = 80
MOST_BACKTRACKS = 25


class _Point(NamedTuple):
    x: float
    height: Value


def grid(within: Range) -> list[float]:
    """Rising points of a range, at many scales."""
    low, high = (None if end is None else float(end) for end in (within.low, within.high))
    if low is not None and high is not None:
        return [low, *(low + (high - low) * share for share in _SHARES), high]
    if low is not None:
        return [low, *(low + offset for offset in _OFFSETS)]
    if high is not None:
        return [*(high - offset for offset in reversed(_OFFSETS)), high]
    return sorted([0.0, *(side * offset for offset in _OFFSETS[3:] for side in (1, -1))])


def local_minima(objective: Objective, points: list[float]) -> list[tuple[float, bool]]:
    """The first two and last two local minima on a grid, refined, and whether each is an outermost point of it."""
    known = [_Point(x, y) for x in points if (y := objective([x])) is not None]
    found = []
    for k, point in enumerate(known):
        neighbours = known[max(0, k - 1) : k] + known[k + 1 : k + 2]
        if any(other.height < point.height for other in neighbours):
            continue
        is_outermost = len(neighbours) < 2
        found.append((point.x if is_outermost else _brent(objective, point, *neighbours), is_outermost))
    return found[:2] + found[2:][-2:]


def _brent(objective: Objective, best: _Point, left: _Point, right: _Point) -> float:
    """Brent's method: parabolas through the three lowest points, or golden sections if those make little progress."""
    a, b = left.x, right.x
    second, third = left, right
    last_step = step_before = b - a
    for _ in range(MOST_STEPS):
        x = best.x
        tolerance = ACCURACY * (abs(x) + 1e-6) / 2
        if max(x - a, b - x) <= 2 * tolerance:
            break
        step = _to_vertex(best, second, third)
        to_far_end = b - x if b - x > x - a else a - x
        if not (isfinite(step) and a < x + step < b and abs(step) < abs(step_before) / 2):
            step = GOLDEN * to_far_end
        if abs(step) < tolerance:
            step = tolerance if to_far_end > 0 else -tolerance
        step_before, last_step = last_step, step
        new = _Point(x + step, objective([x + step]))
        if new.height is not None and new.height < best.height:
            a, b = (x, b) if step > 0 else (a, x)
            best, second, third = new, best, second
        else:
            a, b = (a, new.x) if step > 0 else (new.x, b)
            if new.height is not None:
                second, third, _highest = sorted([second, third, new], key=lambda point: point.height.mid())
    return best.x


def _to_vertex(best: _Point, second: _Point, third: _Point) -> float:
    """The step from the best point to the vertex of the parabola through all three."""
    (x, fx), (w, fw), (v, fv) = best, second, third
    r, q = (fx - fv) * (x - w), (fx - fw) * (x - v)
    return float(((r * (x - w) - q * (x - v)) / (2 * (q - r))).mid())


def bfgs(
    objective: Objective, slope: Callable[[list[float]], list[Value]], start: list[float]
) -> tuple[list[float], bool]:
    """Where the BFGS method ends, and whether it settled there."""
    import numpy

    def gradient_at(point: Any) -> Any:
        return numpy.array([float(ball(g)) for g in slope(point.tolist())])

    x, y = numpy.array(start), objective(start)
    inverse = None  # of the Hessian, once it has been estimated
    with attempt(), suppress(Undefined), numpy.errstate(all="ignore"):
        gradient = gradient_at(x)
        for _ in range(MOST_STEPS):
            if not gradient.any():
                return x.tolist(), True
            if inverse is None:
                step = -gradient / abs(gradient).max()
            else:
                step = -inverse @ gradient
                is_short = abs(step).max() < ACCURACY * (abs(x).max() + 1e-6) / 10
                if is_short or 0 <= -gradient @ step < 1e-18 * abs(float(ball(y))):
                    return x.tolist(), True
            if (found := _backtrack(objective, x, y, step)) is None:
                break
            step, y = found
            x = x + step
            previous, gradient = gradient, gradient_at(x)
            inverse = _updated(inverse, step, gradient - previous)
    return x.tolist(), False


def _backtrack(objective: Objective, x: Any, y: Value, step: Any) -> tuple[Any, Value] | None:
    """The step, cut by thirds until it leads below y, and the height there."""
    for _ in range(MOST_BACKTRACKS):
        if all(map(isfinite, step)) and (lower := objective((x + step).tolist())) is not None and lower < y:
            return step, lower
        step = step / 3
    return None


def _updated(inverse: Any, step: Any, change: Any) -> Any:
    """The estimate of the inverse Hessian, after a step that changed the gradient by so much."""
    import numpy

    curvature = change @ step
    if not curvature > 0:
        return None if inverse is None else inverse * 4
    identity = numpy.eye(len(step))
    if inverse is None:
        inverse = identity * curvature / (change @ change)
    turn = identity - numpy.outer(step, change) / curvature
    return turn @ inverse @ turn.T + numpy.outer(step, step) / curvature
