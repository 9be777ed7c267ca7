"""Quick estimates of integrals by the double exponential rule. They certify nothing."""

from collections.abc import Callable
from functools import cache
from itertools import count

from flint import arb, ctx

from ..budget import Undefined, Unknown, meter
from ..numbers.jets import blurred, magnitude
from ..numbers.scalars import NIL, Infinite, Value

FIRST_LEVEL, LAST_LEVEL = 2, 6  # the step is 2^-level
REACH = 6  # where the nodes are within 1e-137 of the ends
NEGLIGIBLE, SETTLED = 1e-13, 2e-5  # each level about doubles the digits, so the last change is far above the error


@cache
def _node(t: float, finite: bool) -> tuple[Value, Value]:
    """The distance from an end, the nearer one if both are finite, and the weight."""
    with ctx.workprec(64):
        x, slope = (arb(t).sinh() * arb.pi() / 2).exp(), arb(t).cosh() * arb.pi() / 2
        if not finite:
            return x.mid(), (x * slope).mid()
        return (1 / (1 + x.max(1 / x) ** 2)).mid(), (2 * slope / (x + 1 / x) ** 2).mid()


def estimate(function: Callable[[Value], Value], low: Value, high: Value, work: int) -> Value:
    """At most one end may be infinite. Values and ends may be jets."""
    finite = Infinite not in (type(low), type(high))
    width = high - low if finite else None

    def sample(t: float) -> Value:
        meter.charge(work + 8)
        distance, weight = _node(t, finite)
        if finite:
            return function(low + width * distance if t < 0 else high - width * distance) * (width * weight)
        return function(high - distance if type(low) is Infinite else low + distance) * weight

    step = 2.0**-FIRST_LEVEL
    values = {0.0: sample(0.0)}
    reach = [_outwards(sample, values, direction * step) for direction in (-1, 1)]
    result, mass = sum(values.values(), NIL) * arb(step), sum(map(magnitude, values.values())) * step
    for _ in range(FIRST_LEVEL, LAST_LEVEL):
        step /= 2
        between = (sample(reach[0] + step * k) for k in range(1, round((reach[1] - reach[0]) / step), 2))
        previous, result = result, result * arb(0.5) + sum(between, NIL) * arb(step)
        if (change := magnitude(result - previous)) <= SETTLED * mass:
            return blurred(result, change / 50 + 1e-9 * mass)
    raise Unknown("an integral cannot be estimated")


def _outwards(sample: Callable[[float], Value], values: dict[float, Value], step: float) -> float:
    """Sample towards one end until the terms are negligible, and say how far that was."""
    largest = max(map(magnitude, values.values()))
    for t in count(step, step):
        if abs(t) > REACH:
            break
        try:
            values[t] = sample(t)
        except (Undefined, Unknown):
            if meter.spent > meter.limit or not magnitude(values[t - step]) < 1e-8 * largest:
                raise Unknown("an integral cannot be estimated") from None
            return t - step
        largest = max(largest, size := magnitude(values[t]))
        if size <= NEGLIGIBLE * largest < float("inf") and abs(t) >= 2:
            return t
    raise Unknown("an integral may diverge")
