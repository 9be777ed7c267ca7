"""Numerical searches for low points. What they find are candidates: only the values there are certified."""

from collections.abc import Callable
from contextlib import suppress
from math import isfinite

from flint import arb

from ..budget import Undefined, attempt
from ..generate.ranges import Range
from ..numbers.scalars import Value, ball

Height = Callable[[list[float]], Value | None]  # None outside the range, or where the function is undefined
_OFFSETS = (1e-9, 1e-4, 0.03, 0.3, 1.0, 2.5, 8.0, 60.0, 1e4, 1e9)
_SHARES = (1e-9, 1e-4, 0.02, 0.15, 0.3, 0.5, 0.7, 0.85, 0.98, 1 - 1e-4, 1 - 1e-9)
ACCURACY = 2e-8  # relative, of a point
GOLDEN = 0.381966
MOST_STEPS = 80


def grid(within: Range) -> list[float]:
    low, high = (None if end is None else float(end) for end in (within.low, within.high))
    if low is not None and high is not None:
        return [low, *(low + (high - low) * share for share in _SHARES), high]
    if low is not None or high is not None:
        return sorted((low or high or 0.0) + step * (1 if high is None else -1) for step in (0.0, *_OFFSETS))
    return sorted([0.0, *(side * step for step in _OFFSETS[3:] for side in (1, -1))])


def on_a_line(height: Height, points: list[float]) -> list[tuple[float, bool]]:
    """Each dip among the points, refined, and whether it is one of the outermost."""
    known = [(x, y) for x in points if (y := height([x])) is not None]
    found = []
    for k, (x, y) in enumerate(known):
        neighbours = known[max(0, k - 1) : k] + known[k + 1 : k + 2]
        if not any(other < y for _, other in neighbours):
            inner = len(neighbours) == 2
            found.append((_refined(height, neighbours[0], (x, y), neighbours[1]) if inner else x, not inner))
    return found[:2] + found[2:][-2:]


Point = tuple[float, Value]


def _refined(height: Height, left: Point, best: Point, right: Point) -> float:
    """Parabolas through the three lowest points seen, with golden sections whenever they make too little progress."""
    (a, _), (b, _) = left, right
    lowest, moves = [best, left, right], [b - a, b - a]
    for _ in range(MOST_STEPS):
        (x, fx), (w, fw), (v, fv) = lowest
        tolerance = ACCURACY * (abs(x) + 1e-6) / 2
        if max(x - a, b - x) <= 2 * tolerance:
            break
        r, q = (fx - fv) * (x - w), (fx - fw) * (x - v)
        step = float(((r * (x - w) - q * (x - v)) / (2 * (q - r))).mid())
        wide = b - x if b - x > x - a else a - x
        if not (isfinite(step) and a < x + step < b and abs(step) < abs(moves[-2]) / 2):
            step = GOLDEN * wide
        if abs(step) < tolerance:
            step = tolerance if wide > 0 else -tolerance
        moves.append(step)
        y = height([x + step])
        if y is not None and y < fx:
            a, b = (x, b) if step > 0 else (a, x)
            lowest = [(x + step, y), *lowest[:2]]
        else:
            a, b = (a, x + step) if step > 0 else (x + step, b)
            if y is not None:
                lowest = [lowest[0], *sorted([*lowest[1:], (x + step, y)], key=lambda p: p[1].mid())[:2]]
    return lowest[0][0]


def in_space(
    height: Height, slope: Callable[[list[float]], list[Value]], start: list[float]
) -> tuple[list[float], bool]:
    """Where the BFGS method ends, and whether it settled there."""
    import numpy

    x, y, inverse = numpy.array(start), height(start), None
    with attempt(), suppress(Undefined), numpy.errstate(all="ignore"):
        gradient = numpy.array([float(ball(g)) for g in slope(start)])
        for _ in range(MOST_STEPS if y is not None else 0):
            if not gradient.any():
                return x.tolist(), True
            step = -gradient / numpy.abs(gradient).max() if inverse is None else -inverse @ gradient
            if inverse is not None and numpy.abs(step).max() < ACCURACY * (numpy.abs(x).max() + 1e-6) / 10:
                return x.tolist(), True
            if inverse is not None and 0 <= -gradient @ step < 1e-18 * abs(float(ball(y))):
                return x.tolist(), True
            for _ in range(25):
                if numpy.isfinite(step).all() and (lower := height((x + step).tolist())) is not None and lower < y:
                    break
                step = step / 3
            else:
                break
            x, y, previous = x + step, lower, gradient
            gradient = numpy.array([float(ball(g)) for g in slope(x.tolist())])
            change = gradient - previous
            if (curvature := change @ step) > 0:
                inverse = numpy.eye(len(x)) * curvature / (change @ change) if inverse is None else inverse
                turn = numpy.eye(len(x)) - numpy.outer(step, change) / curvature
                inverse = turn @ inverse @ turn.T + numpy.outer(step, step) / curvature
            elif inverse is not None:
                inverse = inverse * 4
    return x.tolist(), False


def blurred(x: float) -> Value:
    return arb(x, 5 * ACCURACY * (abs(x) + 1e-3))
