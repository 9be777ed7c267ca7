"""What the falsifier knows of each named distribution."""

from collections.abc import Callable
from dataclasses import dataclass
from math import factorial, prod

from flint import arb, fmpq

from ..evaluate.logic import indices
from ..numbers.functions import FUNCTIONS
from ..numbers.jets import taylor
from ..numbers.polynomials import NotPolynomial
from ..numbers.scalars import HALF, NIL, UNIT, Infinite, Value, apply, ball, divide, is_zero, power, sign, total

Function = Callable[[Value], Value]


@dataclass
class Distribution:
    """The law of X. It has finitely many `outcomes`, or else X is `value(Z)` and Z has a `density` between two
    `ends`; without a `cdf`, that is a mass on each whole number from 0.
    """

    mean: Value
    variance: Value
    generating: Function  # E exp(t X)
    central: Callable[[int], Value] | None = None  # E (X - mean)^k, where there is a quicker way than `generating`
    outcomes: Callable[[], list[tuple[Value, Value]]] | None = None  # values of X with their probabilities
    value: Function = lambda z: z  # X as a function of Z
    density: Function = lambda z: UNIT
    cdf: Function | None = None
    ends: tuple[Value, Value] = (NIL, Infinite(1))
    normal: bool = False
    gamma: tuple[Value, Value] | None = None  # the shape and the scale, if it is a gamma law

    def moment(self, k: int, tilt: Value = NIL) -> Value:
        """E Y^k exp(tilt Y), where Y is X less its mean."""
        if is_zero(tilt) and k <= 2:
            return (UNIT, NIL, self.variance)[k]
        if is_zero(tilt) and self.central is not None:
            return self.central(k)

        def centred(t: Value) -> Value:
            return self.generating(t) * apply("exp", -self.mean * t)

        return taylor(centred, tilt, k)[k] * factorial(k) if k else centred(tilt)


def normal(mean: Value, variance: Value) -> Distribution:
    if is_zero(variance):
        return _finite(mean, variance, lambda: [(mean, UNIT)])
    return Distribution(
        mean,
        variance,
        lambda t: apply("exp", t * mean + t * t * variance * HALF),
        lambda k: NIL if k % 2 else power(variance, fmpq(k // 2)) * prod(range(1, k, 2)),
        value=lambda z: z * apply("sqrt", variance) + mean,
        density=lambda z: apply("exp", power(z, fmpq(2)) * -HALF) * (2 * arb.pi()).rsqrt(),
        cdf=lambda z: apply("Phi", z),
        ends=(Infinite(-1), Infinite(1)),
        normal=True,
    )


def _finite(mean: Value, variance: Value, outcomes: Callable[[], list[tuple[Value, Value]]]) -> Distribution:
    return Distribution(
        mean,
        variance,
        lambda t: total([apply("exp", t * x) * p for x, p in outcomes()]),
        lambda k: total([power(x - mean, fmpq(k)) * p for x, p in outcomes()]),
        outcomes,
    )


def two_point(mean: Value, variance: Value, skew: Value) -> Distribution:
    """A stand-in for any law with this mean and variance: `skew` above the mean, or variance / skew below it."""

    def outcomes() -> list[tuple[Value, Value]]:
        share = divide(variance, variance + skew * skew)
        return [(mean + skew, share), (mean - divide(variance, skew), 1 - share)]

    return _finite(mean, variance, outcomes)


def _binomial(n: Value, p: Value) -> Distribution:
    def outcomes() -> list[tuple[Value, Value]]:
        return [(k, power(p, k) * power(1 - p, n - k) * FUNCTIONS["binom"](n, k)) for k in indices(NIL, n, 12)]

    return Distribution(p * n, p * (1 - p) * n, lambda t: power(apply("exp", t) * p + 1 - p, n), outcomes=outcomes)


def _poisson(mean: Value) -> Distribution:
    if is_zero(mean):
        return normal(NIL, NIL)
    return Distribution(
        mean,
        mean,
        lambda t: apply("exp", (apply("exp", t) - 1) * mean),
        density=lambda k: divide(power(mean, k) * apply("exp", -mean), apply("gamma", k + 1)),
    )


def gamma(shape: Value, scale: Value) -> Distribution:
    def generating(t: Value) -> Value:
        if sign(1 - t * scale) <= 0:
            raise NotPolynomial  # the term diverges, but the sum that it is part of may not
        return power(1 - t * scale, -shape)

    moments = [UNIT, NIL]

    def central(k: int) -> Value:
        """By Stein's identity for this law, E (X - mean) f(X) = scale E X f'(X)."""
        for j in range(len(moments) - 1, k):
            moments.append((moments[j] + moments[j - 1] * shape * scale) * scale * j)
        return moments[k]

    return Distribution(
        scale * shape,
        scale * scale * shape,
        generating,
        central,
        value=lambda z: z * scale,
        density=lambda z: divide(power(z, shape - 1) * apply("exp", -z), apply("gamma", shape)),
        cdf=lambda z: ball(z).gamma_lower(ball(shape), regularized=1) if z > 0 else NIL,
        gamma=(shape, scale),
    )


def _uniform(low: Value, high: Value) -> Distribution:
    width = high - low
    return Distribution(
        (low + high) * HALF,
        width * width * fmpq(1, 12),
        lambda t: divide(apply("exp", t * high) - apply("exp", t * low), t * width),
        lambda k: NIL if k % 2 else power(width * HALF, fmpq(k)) * fmpq(1, k + 1),
        value=lambda z: z * width + low,
        cdf=lambda z: z,
        ends=(NIL, UNIT),
    )


LAWS: dict[str, Callable[..., Distribution]] = {
    "normal": normal,
    "moments": two_point,
    "bernoulli": lambda p: _finite(p, p * (1 - p), lambda: [(UNIT, p), (NIL, 1 - p)]),
    "binomial": _binomial,
    "poisson": _poisson,
    "exponential": lambda rate: gamma(UNIT, divide(UNIT, rate)),
    "uniform": _uniform,
    "chi2": lambda freedom: gamma(freedom * HALF, fmpq(2)),
}
