"""Lays out the coordinates that the checker computed. Positions are percentages, so a plot fits any width."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import groupby
from typing import NamedTuple

from .data import Element, Series

TICKS = 5  # about as many as fit on a phone
MARGIN = 0.06  # of the range, kept clear around points
STYLES = 5  # colours in the style sheet, each with its own dash and marker


class Point(NamedTuple):
    x: float
    y: float
    error: float


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    whole: bool = False  # every point stands at a whole number, so the ticks should be

    def position(self, value: float) -> float:
        """In percent of the axis, and never so far off it that a browser would fail to draw the line there."""
        percent = 100 * ((value - self.low) / (self.high - self.low))
        return round(max(-1e4, min(1e4, percent)), 2)

    @property
    def ticks(self) -> list[tuple[float, str]]:
        """Each tick's position and label. They are 1, 2 or 5 times a power of ten apart.

        >>> Axis(-0.5, 2).ticks[:3]
        [(0.0, '−0.5'), (20.0, '0'), (40.0, '0.5')]
        """
        rough = (self.high - self.low) / (TICKS + 1.5)
        power = Decimal(10) ** math.floor(math.log10(rough))
        step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough).normalize()
        if self.whole:
            step = max(step, Decimal(1))
        first = math.ceil(self.low / float(step) - 1e-9)
        last = math.floor(self.high / float(step) + 1e-9)
        style = "f" if -6 < step.adjusted() < 6 else "g"
        values = [step * count for count in range(first, last + 1)]
        labels = [format(value, style).replace("-", "−") if value else "0" for value in values]
        return [(self.position(float(value)), label) for value, label in zip(values, labels)]


@dataclass(frozen=True)
class Layer:
    kind: str
    style: int
    dashed: bool
    label: str
    path: str  # of a curve
    points: tuple[tuple[float, float, float, float], ...]  # x, y, and the two ends of the error bar


@dataclass(frozen=True)
class Plot:
    x: Axis
    y: Axis
    layers: tuple[Layer, ...]


def plot(block: Element, drawn: Sequence[tuple[Element, Series]]) -> Plot | None:
    """The axes of a figure, and a layer for each span with its series. None if no point can be drawn."""
    points = [(series.kind, point) for _, series in drawn for point in _points(series) if _finite(point)]
    if not points:
        return None
    across = [(point.x, kind == "points") for kind, point in points]
    upward = [(end, True) for _, point in points for end in (point.y - point.error, point.y + point.error)]
    x = _axis(across, block.attributes.get("xlim", ""))
    y = _axis(upward, block.attributes.get("ylim", ""))
    return Plot(x, y, tuple(_layer(span, series, index, x, y) for index, (span, series) in enumerate(drawn)))


def _points(series: Series) -> list[Point]:
    return list(map(Point, series.x, series.y, series.error or [0.0] * len(series.x)))


def _finite(point: Sequence[float]) -> bool:
    return all(abs(coordinate) < 1e300 for coordinate in point)  # false of nan; and a range of these cannot overflow


def _axis(values: Sequence[tuple[float, bool]], limits: str) -> Axis:
    """`values` says of each whether it needs a margin. `limits` is the author's "low, high", if any."""
    chosen = [float(number) for number in re.findall(r"-?\d*\.?\d+(?:e-?\d+)?", limits.replace("−", "-"))]
    if len(chosen) == 2 and _finite(chosen) and _apart(*chosen):
        return Axis(low=chosen[0], high=chosen[1])
    low, high = min(values)[0], max(values)[0]
    if not _apart(low, high):
        half = abs(low) / 10 if abs(low) > 1e-290 else 1
        return Axis(low - half, high + half)
    margin = MARGIN * (high - low)
    padded = [value for value, needs_margin in values if needs_margin]
    low = min([low, *(value - margin for value in padded)])
    high = max([high, *(value + margin for value in padded)])
    return Axis(low, high, whole=high - low >= 2 and all(float(value).is_integer() for value in padded))


def _apart(low: float, high: float) -> bool:
    """Whether floating-point numbers can tell enough values between them apart."""
    return high - low > max(1e-12 * abs(low), 1e-290)


def _layer(span: Element, series: Series, index: int, x: Axis, y: Axis) -> Layer:
    """A curve as an SVG path, with gaps where it is undefined, or points with their error bars."""

    def down(value: float) -> float:
        return round(100 - y.position(value), 2)

    runs = [list(run) for defined, run in groupby(_points(series), _finite) if defined]
    path, points = "", []
    if series.kind == "curve":
        path = "".join("M" + " ".join(f"{x.position(a):g},{down(b):g}" for a, b, _ in run) for run in runs)
    else:
        points = [(x.position(a), down(b), down(b - error), down(b + error)) for run in runs for a, b, error in run]
    label = span.attributes.get("label", "")
    return Layer(series.kind, index % STYLES, "dashed" in span.classes, label, path, tuple(points))
