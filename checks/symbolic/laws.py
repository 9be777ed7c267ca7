"""The laws of the tree as distributions of `sympy.stats`, which is imported only where something is random."""

from collections.abc import Callable
from typing import Any, NamedTuple

import sympy
from sympy.stats import crv_types, drv_types, frv_types, joint_rv_types

from .table import unevaluated


def _as_they_are(*parameters: Any) -> tuple[Any, ...]:
    return parameters


class Family(NamedTuple):
    """A distribution, with the change from the tree's parameters to its arguments, and back."""

    law: str
    kind: Any
    arguments: Callable[..., tuple[Any, ...]] = _as_they_are
    parameters: Callable[..., tuple[Any, ...] | None] = _as_they_are  # None, if the tree has no such law
    of_vectors: bool = False


def _deviation(mean: Any, variance: Any) -> tuple[Any, ...]:
    return mean, unevaluated(sympy.Pow, variance, sympy.S.Half)


def _variance(mean: Any, deviation: Any) -> tuple[Any, ...]:
    is_root = deviation.is_Pow and deviation.exp == sympy.S.Half
    return mean, deviation.base if is_root else unevaluated(sympy.Pow, deviation, sympy.Integer(2))


def _inverted_second(shape: Any, second: Any) -> tuple[Any, ...]:
    """A rate as a scale, or a scale as a rate."""
    is_reciprocal = second.is_Pow and second.exp == sympy.S.NegativeOne
    return shape, second.base if is_reciprocal else unevaluated(sympy.Pow, second, sympy.S.NegativeOne)


def _with_outcomes(*parameters: Any) -> tuple[Any, ...]:
    return *parameters, sympy.S.One, sympy.S.Zero


def _without_outcomes(*arguments: Any) -> tuple[Any, ...] | None:
    return arguments[:-2] if arguments[-2:] == (1, 0) else None


FAMILIES = [
    Family("normal", crv_types.NormalDistribution, _deviation, _variance),
    Family("normal", joint_rv_types.MultivariateNormalDistribution, of_vectors=True),
    Family("bernoulli", frv_types.BernoulliDistribution, _with_outcomes, _without_outcomes),
    Family("binomial", frv_types.BinomialDistribution, _with_outcomes, _without_outcomes),
    Family("poisson", drv_types.PoissonDistribution),
    Family("exponential", crv_types.ExponentialDistribution),
    Family("uniform", crv_types.UniformDistribution),
    Family("chi2", crv_types.ChiSquaredDistribution),
    Family("gamma", crv_types.GammaDistribution, _inverted_second, _inverted_second),
    Family("beta", crv_types.BetaDistribution),
    Family("t", crv_types.StudentTDistribution),
    Family("geometric", drv_types.GeometricDistribution),
    Family("negbin", drv_types.NegativeBinomialDistribution),
    Family("laplace", crv_types.LaplaceDistribution),
    Family("lognormal", crv_types.LogNormalDistribution, _deviation, _variance),
]
BY_LAW = {(family.law, family.of_vectors): family for family in FAMILIES}
BY_KIND = {family.kind: family for family in FAMILIES}
