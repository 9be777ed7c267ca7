"""The classical integrals and power series, each with the conditions under which it converges."""

from ..kernel.lemma import Lemma
from ..kernel.terms import (
    INFINITY,
    PI,
    Term,
    absolute,
    cos,
    equal,
    exp,
    function,
    gamma,
    integral,
    ln,
    reals,
    sin,
    sqrt,
    summation,
    wholes,
)

sign, factorial, arctan, sinh, cosh = map(function, ("sign", "factorial", "arctan", "sinh", "cosh"))
a, b, p, r, s, t, w, z = reals("a b p r s t w z")
[j] = wholes("j")
_BETA_FUNCTION = gamma(a) * gamma(b) / gamma(a + b)

POWER_INTEGRAL = Lemma(
    name="the integral of a power",
    area="calculus",
    letters=(s,),
    premises=(s > 0,),
    conclusion=equal(integral(t, t ** (s - 1), 0, 1), 1 / s),
)
GAMMA_INTEGRAL = Lemma(
    name="Euler's Gamma integral",
    area="calculus",
    letters=(s, b, p),
    premises=(b > 0, s / p > 0),
    conclusion=equal(
        integral(t, t ** (s - 1) * exp(-b * t**p), 0, INFINITY),
        gamma(s / p) / (absolute(p) * b ** (s / p)),
    ),
)
BETA_INTEGRAL = Lemma(
    name="Euler's Beta integral",
    area="calculus",
    letters=(a, b),
    premises=(a > 0, b > 0),
    conclusion=equal(integral(t, t ** (a - 1) * (1 - t) ** (b - 1), 0, 1), _BETA_FUNCTION),
)
BETA_INTEGRAL_TO_INFINITY = Lemma(
    name="Euler's Beta integral",
    area="calculus",
    letters=(a, b),
    premises=(a > 0, b > 0),
    conclusion=equal(integral(t, t ** (a - 1) / (1 + t) ** (a + b), 0, INFINITY), _BETA_FUNCTION),
)
REFLECTION = Lemma(
    name="Euler's reflection formula",
    area="calculus",
    letters=(a,),
    premises=(a > 0, a < 1),
    conclusion=equal(gamma(a) * gamma(1 - a), PI / sin(PI * a)),
)
DIRICHLET_INTEGRAL = Lemma(
    name="Dirichlet's integral",
    area="calculus",
    letters=(w,),
    conclusion=equal(integral(t, sin(w * t) / t, 0, INFINITY), PI * sign(w) / 2),
)
LAPLACE_INTEGRAL = Lemma(
    name="Laplace's integral",
    area="calculus",
    letters=(b, w),
    premises=(b > 0,),
    conclusion=equal(
        integral(t, cos(w * t) / (1 + b * t**2), 0, INFINITY),
        PI * exp(-absolute(w) / sqrt(b)) / (2 * sqrt(b)),
    ),
)
_GAUSSIAN_TRANSFORM = sqrt(PI / a) * exp(-(w**2) / (4 * a)) / 2
GAUSSIAN_COSINE_INTEGRAL = Lemma(
    name="the Fourier transform of a Gaussian",
    area="calculus",
    letters=(a, w),
    premises=(a > 0,),
    conclusion=equal(integral(t, exp(-a * t**2) * cos(w * t), 0, INFINITY), _GAUSSIAN_TRANSFORM),
)
GAUSSIAN_SINE_INTEGRAL = Lemma(
    name="the Fourier transform of a Gaussian",
    area="calculus",
    letters=(a, w),
    premises=(a > 0,),
    conclusion=equal(integral(t, t * exp(-a * t**2) * sin(w * t), 0, INFINITY), _GAUSSIAN_TRANSFORM * w / (2 * a)),
)


def _power_series(
    name: str,
    weight: Term | None,
    power: Term,
    value: Term,
    premises: tuple[Term, ...] = (),
    first: int = 0,
    parameters: tuple[Term, ...] = (),
) -> Lemma:
    """The sum over j of the weight, if any, times a power of z. If it has premises, its radius must be 1."""
    total = summation(j, power if weight is None else weight * power, first, INFINITY)
    return Lemma(
        name=name, area="calculus", letters=(*parameters, z), premises=premises, conclusion=equal(total, value)
    )


_INSIDE = ((z > -1) & (z < 1),)
_EVEN, _ODD = 2 * j, 2 * j + 1
_SQUARED_DISTANCE = 1 - 2 * z * cos(w) + z**2

GEOMETRIC_SERIES = _power_series("the geometric series", None, z**j, 1 / (1 - z), _INSIDE)
LOGARITHMIC_SERIES = _power_series("the logarithmic series", 1 / j, z**j, -ln(1 - z), (z >= -1, z < 1), first=1)
EXPONENTIAL_SERIES = _power_series("the exponential series", 1 / factorial(j), z**j, exp(z))
COSH_SERIES = _power_series("the series of the hyperbolic cosine", 1 / factorial(_EVEN), z**_EVEN, cosh(z))
SINH_SERIES = _power_series("the series of the hyperbolic sine", 1 / factorial(_ODD), z**_ODD, sinh(z))
COSINE_SERIES = _power_series("the cosine series", (-1) ** j / factorial(_EVEN), z**_EVEN, cos(z))
SINE_SERIES = _power_series("the sine series", (-1) ** j / factorial(_ODD), z**_ODD, sin(z))
ARTANH_SERIES = _power_series("the logarithmic series", 1 / _ODD, z**_ODD, ln((1 + z) / (1 - z)) / 2, _INSIDE)
ARCTAN_SERIES = _power_series("the arctangent series", (-1) ** j / _ODD, z**_ODD, arctan(z), (z >= -1, z <= 1))
GEOMETRIC_COSINE_SERIES = _power_series(
    "the real part of a geometric series",
    weight=cos(j * w),
    power=z**j,
    value=(1 - z * cos(w)) / _SQUARED_DISTANCE,
    premises=_INSIDE,
    parameters=(w,),
)
GEOMETRIC_SINE_SERIES = _power_series(
    "the imaginary part of a geometric series",
    weight=sin(j * w),
    power=z**j,
    value=z * sin(w) / _SQUARED_DISTANCE,
    premises=_INSIDE,
    parameters=(w,),
)
BINOMIAL_SERIES = _power_series(
    "the binomial series",
    weight=gamma(j + r) / (gamma(r) * factorial(j)),
    power=z**j,
    value=(1 - z) ** -r,
    premises=(*_INSIDE, r > 0),
    parameters=(r,),
)

LEMMAS = (
    POWER_INTEGRAL,
    GAMMA_INTEGRAL,
    BETA_INTEGRAL,
    BETA_INTEGRAL_TO_INFINITY,
    REFLECTION,
    DIRICHLET_INTEGRAL,
    LAPLACE_INTEGRAL,
    GAUSSIAN_COSINE_INTEGRAL,
    GAUSSIAN_SINE_INTEGRAL,
    GEOMETRIC_SERIES,
    LOGARITHMIC_SERIES,
    EXPONENTIAL_SERIES,
    COSH_SERIES,
    SINH_SERIES,
    COSINE_SERIES,
    SINE_SERIES,
    ARTANH_SERIES,
    ARCTAN_SERIES,
    GEOMETRIC_COSINE_SERIES,
    GEOMETRIC_SINE_SERIES,
    BINOMIAL_SERIES,
)
