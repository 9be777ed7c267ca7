"""All that the falsifier knows of each named law. A new law is a row of NAMED_LAWS."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import combinations, pairwise
from math import comb, factorial, prod
from typing import NamedTuple

from flint import arb, fmpq

from ...core.sorts import Sort
from ...core.statement import Law
from ...tree import ONE, ZERO, Node, Symbol, fresh, make, var
from ..budget import meter
from ..errors import Unknown
from ..numbers.functions import binomial_coefficient, gamma, normal_cdf, normal_density
from ..numbers.jets import taylor
from ..numbers.polynomials import NotPolynomial
from ..numbers.reals import (
    HALF,
    NIL,
    UNIT,
    Function,
    Infinite,
    Value,
    ball,
    indices,
    integer,
    is_real,
    is_zero,
    monotone,
    sign,
    total,
    whole,
)
from ..numbers.scalars import Elementary, absolute, divide, exp, ln, no_extrema, power, sqrt

Outcomes = list[tuple[Value, Value]]  # values with their probabilities
SPECIAL_WORK = 60  # for an incomplete gamma or beta function


@dataclass
class Distribution:
    """The law of X, for given parameters. It is of one of three kinds.

    - Finite: it has `outcomes`.
    - Continuous: X is `value(Z)`, and Z has a `density` and a `cdf` between two `ends`.
    - A count: X is `value(Z)` for a Z on 0, 1, 2, ... It has no `cdf`; its `density` is the probability of each Z.
    """

    mean: Value
    variance: Value
    generating: Function  # E exp(t X); it raises Unknown for a t at which that is infinite
    central: Callable[[int], Value] | None = None  # E (X - mean)^k, where there is a quicker way than `generating`
    outcomes: Callable[[], Outcomes] | None = None
    value: Function = lambda z: z
    density: Function = lambda z: UNIT
    log_density: Function | None = None  # of X itself, where the density is too rough far out to take its logarithm
    cdf: Function | None = None
    ends: tuple[Value, Value] = (NIL, Infinite(1))
    is_normal: bool = False
    shape_and_scale: tuple[Value, Value] | None = None  # if it is a gamma law
    # The least order at which its moments are infinite. From there on, `mean` and `variance` are only a centre and 1.
    heavy_from: Value | None = None

    def require_moment(self, k: int) -> None:
        if self.heavy_from is not None and sign(self.heavy_from - k) <= 0:
            raise NotPolynomial  # the term has no mean, but the sum that it is part of may

    def moment(self, k: int, tilt: Value = NIL) -> Value:
        """E Y^k exp(tilt Y), where Y is X less its mean.

        >>> normal_law(NIL, fmpq(2)).moment(4)
        12
        """
        self.require_moment(k)
        if is_zero(tilt) and k <= 2:
            return (UNIT, NIL, self.variance)[k]
        if is_zero(tilt) and self.central is not None:
            return self.central(k)

        def centred(t: Value) -> Value:
            return self.generating(t) * exp(-self.mean * t)

        return taylor(centred, tilt, k)[k] * factorial(k) if k else centred(tilt)

    def raw_moment(self, k: int) -> Value:
        """E X^k."""
        return total([self.moment(j) * power(self.mean, fmpq(k - j)) * comb(k, j) for j in range(k + 1)])


def _finite(mean: Value, variance: Value, outcomes: Callable[[], Outcomes]) -> Distribution:
    return Distribution(
        mean,
        variance,
        generating=lambda t: total([exp(t * x) * p for x, p in outcomes()]),
        central=lambda k: total([power(x - mean, fmpq(k)) * p for x, p in outcomes()]),
        outcomes=outcomes,
    )


def point_mass(value: Value) -> Distribution:
    return _finite(value, NIL, lambda: [(value, UNIT)])


def normal_law(mean: Value, variance: Value) -> Distribution:
    if is_zero(variance):
        return point_mass(mean)
    return Distribution(
        mean,
        variance,
        generating=lambda t: exp(t * mean + t * t * variance * HALF),
        central=lambda k: NIL if k % 2 else power(variance, fmpq(k // 2)) * prod(range(1, k, 2)),
        value=lambda z: z * sqrt(variance) + mean,
        density=normal_density,
        cdf=normal_cdf,
        ends=(Infinite(-1), Infinite(1)),
        is_normal=True,
    )


def _two_valued(mean: Value, variance: Value, skew: Value) -> Distribution:
    """A stand-in for any law with this mean and variance: `skew` above the mean, or variance / skew below it."""

    def outcomes() -> Outcomes:
        share = divide(variance, variance + skew * skew)
        return [(mean + skew, share), (mean - divide(variance, skew), 1 - share)]

    return _finite(mean, variance, outcomes)


def _bernoulli(p: Value) -> Distribution:
    return _finite(p, p * (1 - p), lambda: [(UNIT, p), (NIL, 1 - p)])


def _binomial(n: Value, p: Value) -> Distribution:
    def outcomes() -> Outcomes:
        return [(k, power(p, k) * power(1 - p, n - k) * binomial_coefficient(n, k)) for k in indices(NIL, n, 12)]

    return Distribution(p * n, p * (1 - p) * n, generating=lambda t: power(exp(t) * p + 1 - p, n), outcomes=outcomes)


def _poisson(mean: Value) -> Distribution:
    if is_zero(mean):
        return point_mass(NIL)
    return Distribution(
        mean,
        mean,
        generating=lambda t: exp((exp(t) - 1) * mean),
        density=lambda k: divide(power(mean, k) * exp(-mean), gamma(k + 1)),
        log_density=lambda k: k * ln(mean) - mean - ln(gamma(k + 1)),
    )


def _failures(r: Value, p: Value) -> Distribution:
    """The number of failures before r successes."""
    q = 1 - p
    if is_zero(q):
        return point_mass(NIL)

    def generating(t: Value) -> Value:
        if sign(rest := 1 - exp(t) * q) <= 0:
            raise NotPolynomial
        return power(divide(p, rest), r)

    def chance(k: Value) -> Value:
        orders = UNIT if r == 1 else binomial_coefficient(k + r - 1, k)
        return orders * power(q, k) * power(p, r)

    return Distribution(divide(q * r, p), divide(q * r, p * p), generating, density=chance)


def _trials(p: Value) -> Distribution:
    """The number of trials up to the first success."""
    failures = _failures(UNIT, p)
    if failures.outcomes:
        return point_mass(UNIT)
    return replace(
        failures, mean=failures.mean + 1, generating=lambda t: exp(t) * failures.generating(t), value=lambda z: z + 1
    )


def _cumulative(on_ball: Function, density: Function) -> Function:
    """A distribution function that can be differentiated."""

    def value(z: Value) -> Value:
        meter.charge(SPECIAL_WORK)
        return on_ball(z)

    return Elementary("cdf", monotone(value), derivative=density, extrema=no_extrema)


def _from_raw(raw: Callable[[int], Value]) -> Callable[[int], Value]:
    """The moments about the mean, from those about zero."""
    return lambda k: total([raw(j) * power(-raw(1), fmpq(k - j)) * comb(k, j) for j in range(k + 1)])


def _no_generating_function(t: Value) -> Value:
    raise NotPolynomial


def _beta(a: Value, b: Value) -> Distribution:
    def raw(k: int) -> Value:
        return prod((divide(a + j, a + b + j) for j in range(k)), start=UNIT)

    def density(z: Value) -> Value:
        return power(z, a - 1) * power(1 - z, b - 1) * divide(gamma(a + b), gamma(a) * gamma(b))

    def generating(t: Value) -> Value:
        if not all(map(is_real, (t, a, b))):
            raise NotPolynomial
        return ball(t).hypgeom_1f1(ball(a), ball(a + b))

    def below(z: Value) -> Value:
        return ball(NIL if z <= 0 else UNIT) if z <= 0 or z >= 1 else z.beta_lower(ball(a), ball(b), regularized=1)

    central = _from_raw(raw)
    cdf = _cumulative(below, density)
    return Distribution(raw(1), central(2), generating, central, density=density, cdf=cdf, ends=(NIL, UNIT))


def _student(nu: Value) -> Distribution:
    def central(k: int) -> Value:
        return NIL if k % 2 else prod((divide(nu * j, nu - j - 1) for j in range(1, k, 2)), start=UNIT)

    def density(z: Value) -> Value:
        height = divide(gamma((nu + 1) * HALF), gamma(nu * HALF) * sqrt(nu * arb.pi()))
        return power(divide(power(z, fmpq(2)), nu) + 1, (nu + 1) * -HALF) * height

    def below(z: Value) -> Value:
        tail = (ball(nu) / (ball(nu) + z * z)).beta_lower(ball(nu) / 2, arb(HALF), regularized=1) / 2
        return (tail, arb(HALF), 1 - tail)[sign(z) + 1]

    return Distribution(
        NIL,
        central(2) if sign(nu - 2) > 0 else UNIT,
        _no_generating_function,
        central,
        density=density,
        cdf=_cumulative(below, density),
        ends=(Infinite(-1), Infinite(1)),
        heavy_from=nu,
    )


def _laplace(location: Value, scale: Value) -> Distribution:
    def generating(t: Value) -> Value:
        if sign(rest := 1 - t * t * scale * scale) <= 0:
            raise NotPolynomial
        return divide(exp(t * location), rest)

    return Distribution(
        location,
        scale * scale * 2,
        generating,
        central=lambda k: NIL if k % 2 else power(scale, fmpq(k)) * factorial(k),
        value=lambda z: z * scale + location,
        density=lambda z: exp(-absolute(z)) * HALF,
        cdf=lambda z: exp(z) * HALF if sign(z) < 0 else 1 - exp(-z) * HALF,
        ends=(Infinite(-1), Infinite(1)),
    )


def _lognormal(mean: Value, variance: Value) -> Distribution:
    logarithm = normal_law(mean, variance)
    central = _from_raw(lambda k: logarithm.generating(fmpq(k)))
    return Distribution(
        logarithm.generating(UNIT),
        central(2),
        _no_generating_function,
        central,
        value=lambda z: exp(logarithm.value(z)),
        density=normal_density,
        cdf=normal_cdf,
        ends=logarithm.ends,
    )


def gamma_law(shape: Value, scale: Value) -> Distribution:
    def generating(t: Value) -> Value:
        if sign(1 - t * scale) <= 0:
            raise NotPolynomial  # the term diverges, but the sum that it is part of may not
        return power(1 - t * scale, -shape)

    def density(z: Value) -> Value:
        return divide(power(z, shape - 1) * exp(-z), gamma(shape))

    def below(z: Value) -> Value:
        return arb(0) if z <= 0 else z.gamma_lower(ball(shape), regularized=1)

    def exponential(z: Value) -> Value:
        return 1 - exp(-z) if sign(z) > 0 else NIL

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
        density=density,
        log_density=lambda x: ln(divide(x, scale)) * (shape - 1) - divide(x, scale) - ln(gamma(shape) * scale),
        cdf=exponential if shape == 1 else _cumulative(below, density),
        shape_and_scale=(shape, scale),
    )


def weighted_sum(terms: list[tuple[Value, Distribution]]) -> Distribution | None:
    """The law of a weighted sum of normal variables, or of gamma variables that then have one scale."""
    if all(source.is_normal for _, source in terms):
        mean = total([weight * source.mean for weight, source in terms])
        variance = total([weight * weight * source.variance for weight, source in terms])
        return normal_law(mean, variance)
    shapes, scales = [], []
    for weight, source in terms:
        if source.shape_and_scale is None:
            return None
        shape, scale = source.shape_and_scale
        shapes.append(shape)
        scales.append(weight * scale)
    common, *others = scales
    return gamma_law(total(shapes), common) if all(scale == common for scale in others) else None


def multinomial_chance(counts: list[Value], n: Value, p: list[Value]) -> Value:
    """The counts are filled one after another, each from the trials that are left."""
    if any(whole(count) is None or count < 0 for count in counts) or sign(total(counts) - n):
        return NIL
    chance = UNIT
    for count, own in zip(counts, p):
        chance, n = chance * binomial_coefficient(n, count) * power(own, count), n - count
    return chance


def multinomial_law(n: Value, p: list[Value]) -> tuple[Distribution, Callable[[Value], list[Value]]]:
    """A source whose value numbers the ways to share out the trials, and the counts for each number."""
    trials = integer(n, "a number of trials")
    meter.charge(comb(trials + len(p) - 1, trials) * 8 * len(p))
    places = trials + len(p) - 1
    bars = ((-1, *chosen, places) for chosen in combinations(range(places), len(p) - 1))
    ways = [[fmpq(right - left - 1) for left, right in pairwise(chosen)] for chosen in bars]
    outcomes = [(fmpq(k), multinomial_chance(counts, n, p)) for k, counts in enumerate(ways)]
    return _finite(NIL, UNIT, lambda: outcomes), lambda k: ways[integer(k, "an outcome")]


def _uniform(low: Value, high: Value) -> Distribution:
    width = high - low
    return Distribution(
        (low + high) * HALF,
        width * width * fmpq(1, 12),
        generating=lambda t: divide(exp(t * high) - exp(t * low), t * width),
        central=lambda k: NIL if k % 2 else power(width * HALF, fmpq(k)) * fmpq(1, k + 1),
        value=lambda z: z * width + low,
        cdf=lambda z: z,
        ends=(NIL, UNIT),
    )


def _positive(x: Node) -> Node:
    return make("pd", x) if x.shape else make("lt", ZERO, x)


def _is_count(x: Node) -> list[Node]:
    return [make("whole", x), make("le", ZERO, x)]


def _successes(x: Node, n: Node, p: Node) -> list[Node]:
    return [*_is_count(x), _positive(p), make("le", x, n), make("lt", p, ONE)]


def _shares(x: Node, n: Node, p: Node) -> list[Node]:
    k = fresh(var(Symbol("k", sort=Sort.WHOLE)), x.free | n.free | p.free)
    count, (size, _) = make("entry", x, k), x.shape
    each = [make("each", k, part, ONE, size) for part in (*_is_count(count), _positive(make("entry", p, k)))]
    return [*each, make("eq", make("sum", k, count, ONE, size), n)]


def _of_a_column(*parameters: Value) -> Distribution:
    raise Unknown("a column of counts is not compared with its law")


class NamedLaw(NamedTuple):
    """`support` takes the nodes of a value and of the parameters. It gives conditions under which that value is
    certainly in the support, and may leave degenerate laws out.
    """

    distribution: Callable[..., Distribution]  # from the values of the parameters
    support: Callable[..., list[Node]]


UNSPECIFIED = "moments"  # the name of a law that is known only by its mean and variance
NAMED_LAWS: dict[str, NamedLaw] = {
    "normal": NamedLaw(normal_law, lambda x, mean, variance: [_positive(variance)]),
    UNSPECIFIED: NamedLaw(_two_valued, lambda x, mean, variance: [_positive(variance)]),
    "bernoulli": NamedLaw(_bernoulli, lambda x, p: _successes(x, ONE, p)),
    "binomial": NamedLaw(_binomial, _successes),
    "poisson": NamedLaw(_poisson, lambda x, mean: [*_is_count(x), _positive(mean)]),
    "exponential": NamedLaw(lambda rate: gamma_law(UNIT, divide(UNIT, rate)), lambda x, rate: [_positive(x)]),
    "uniform": NamedLaw(_uniform, lambda x, low, high: [make("lt", low, x), make("lt", x, high)]),
    "chi2": NamedLaw(lambda freedom: gamma_law(freedom * HALF, fmpq(2)), lambda x, freedom: [_positive(x)]),
    "gamma": NamedLaw(lambda shape, rate: gamma_law(shape, divide(UNIT, rate)), lambda x, *_: [_positive(x)]),
    "beta": NamedLaw(_beta, lambda x, a, b: [_positive(x), make("lt", x, ONE)]),
    "t": NamedLaw(_student, lambda x, freedom: []),
    "geometric": NamedLaw(_trials, lambda x, p: [make("whole", x), make("le", ONE, x), make("lt", p, ONE)]),
    "negbin": NamedLaw(_failures, lambda x, r, p: [*_is_count(x), make("lt", p, ONE)]),
    "laplace": NamedLaw(_laplace, lambda x, location, scale: []),
    "lognormal": NamedLaw(_lognormal, lambda x, mean, variance: [_positive(x)]),
    "multinomial": NamedLaw(_of_a_column, _shares),
}


def distribution(name: str, parameters: list[Value], skew: Value = UNIT) -> Distribution:
    """A named law with these parameters. `skew` chooses the stand-in for an unspecified one."""
    if name == UNSPECIFIED:
        parameters = [*parameters, skew]
    return NAMED_LAWS[name].distribution(*parameters)


def support(law: Law) -> list[Node]:
    """Conditions under which the value of a random variable is certainly in its support."""
    conditions_on = NAMED_LAWS[str(law.law.data)].support
    if law.index is None:
        return conditions_on(law.variable, *law.law.args)
    size, _ = law.variable.shape
    entry = make("entry", law.variable, law.index)
    return [make("each", law.index, condition, ONE, size) for condition in conditions_on(entry, *law.law.args)]
