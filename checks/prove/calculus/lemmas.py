"""The classical integrals, each with the conditions under which it converges."""

from ..kernel.lemma import Lemma
from ..kernel.terms import INFINITY, PI, absolute, equal, exp, gamma, integral, reals, sin

a, b, p, s, t = reals("a b p s t")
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

LEMMAS = (POWER_INTEGRAL, GAMMA_INTEGRAL, BETA_INTEGRAL, BETA_INTEGRAL_TO_INFINITY, REFLECTION)
