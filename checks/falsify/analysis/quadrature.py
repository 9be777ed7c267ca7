"""Quick estimates of integrals by the double exponential rule. They certify nothing."""

from collections.abc import Callable
from functools import cache
from itertools import count
from math import inf

from flint import arb, ctx

from ..budget import meter
from ..errors import Undefined, Unknown
from ..numbers.certainty import Uncertified
from ..numbers.jets import estimate_with_error, magnitude
from ..numbers.reals import NIL, Function, Value, is_infinite

FIRST_LEVEL, LAST_LEVEL = 2, 6  # the step is 2^-level
REACH = 6  # where the nodes are within 1e-137 of the ends
NEGLIGIBLE, SETTLED = 1e-13, 2e-5  # each level about doubles the digits, so the last change is far above the error


@cache
def _node(t: float, finite: bool) -> tuple[Value, Value]:
    """The distance from an end, the nearer one if both are finite, and the weight."""
    with ctx.workprec(64):
        x = (arb(t).sinh() * arb.pi() / 2).exp()
        slope = arb(t).cosh() * arb.pi() / 2
        if not finite:
            return x.mid(), (x * slope).mid()
        distance = 1 / (1 + x.max(1 / x) ** 2)
        weight = 2 * slope / (x + 1 / x) ** 2
        return distance.mid(), weight.mid()


def estimate_integral(function: Function, low: Value, high: Value, work: int) -> Uncertified:
    """The integral over a range of which at most one end is infinite. Values and ends may be jets."""
    finite = not (is_infinite(low) or is_infinite(high))
    width = high - low if finite else None

    def sample(t: float) -> Value:
        meter.charge(work + 8)
        distance, weight = _node(t, finite)
        if finite:
            x = low + width * distance if t < 0 else high - width * distance
            return function(x) * (width * weight)
        x = high - distance if is_infinite(low) else low + distance
        return function(x) * weight

    step = 2.0**-FIRST_LEVEL
    values = {0.0: sample(0.0)}
    left = _outwards(sample, values, -step)
    right = _outwards(sample, values, step)
    result = sum(values.values(), NIL) * arb(step)
    mass = sum(map(magnitude, values.values())) * step
    for _ in range(FIRST_LEVEL, LAST_LEVEL):
        step /= 2
        between = (sample(left + step * k) for k in range(1, round((right - left) / step), 2))
        previous, result = result, result * arb(0.5) + sum(between, NIL) * arb(step)
        if (change := magnitude(result - previous)) <= SETTLED * mass:
            return estimate_with_error(result, change / 50 + 1e-9 * mass)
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
            if meter.left < 0 or not magnitude(values[t - step]) < 1e-8 * largest:
                raise Unknown("an integral cannot be estimated") from None
            return t - step
        size = magnitude(values[t])
        largest = max(largest, size)
        if size <= NEGLIGIBLE * largest < inf and abs(t) >= 2:
            return t
    raise Unknown("an integral may diverge")
