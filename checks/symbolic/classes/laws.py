"""Densities, distribution functions, divergences and order statistics."""

from typing import Any

import sympy

from .base import MatrixValued, Number, Operation, explicit, over_range


def _checked(distribution: Any) -> Any:
    """The distribution as its own constructor builds it."""
    return type(distribution)(*(parameter.doit() for parameter in distribution.args))


def variable_of(name: str, distribution: Any) -> Any:
    """A random number of `sympy.stats` with this distribution."""
    from sympy import stats

    distribution = _checked(distribution)
    if isinstance(distribution, stats.crv.SingleContinuousDistribution):
        return stats.crv.SingleContinuousPSpace(name, distribution).value
    if isinstance(distribution, stats.drv.SingleDiscreteDistribution):
        return stats.drv.SingleDiscretePSpace(name, distribution).value
    return stats.frv.SingleFinitePSpace(name, distribution).value


class _Drawn(Operation):
    def evaluate(self, letter: Any, moment: Any, stated: Any, condition: Any) -> Any:
        members = over_range(*stated.args) if stated.op == "each" else [stated]
        laws = [member.args[1] for member in members or ()]
        if not laws or any(isinstance(law, Operation) or law.args[0].is_Matrix for law in laws):
            return None
        if condition.doit() == sympy.false:
            return sympy.nan
        variables = [variable_of(sympy.Dummy().name, law) for law in laws]
        return moment.xreplace({letter: sympy.ImmutableMatrix(variables) if letter.is_Matrix else variables[0]}).doit()


class Drawn(_Drawn, Number):
    """`Drawn(x, moment, Follows(x, distribution), condition)`: the moment, if x had that distribution."""

    op = "drawn"


class MatrixDrawn(_Drawn, MatrixValued):
    """As `Drawn`, for the mean of a matrix or the covariance of columns."""

    op = "drawn"

    @property
    def shape(self) -> Any:
        return self.args[1].shape


class Multinomial(Operation):
    """`Multinomial(n, p)`, for a column p of any length."""

    op, data = "law", "multinomial"


class DensityAt(Number):
    """`DensityAt(distribution, x)`. For a law of counts it is the probability of x."""

    op = "density"

    def doit(self, **hints: Any) -> Any:
        distribution, x = self.args[0], self.args[1].doit(**hints)
        if isinstance(distribution, Operation):
            return self
        distribution = _checked(distribution)
        if hasattr(distribution, "pmf"):
            return distribution.pmf(x)
        return sympy.Piecewise((distribution.pdf(x), distribution.set.contains(x)), (0, True))


class CumulativeAt(Number):
    """`CumulativeAt(distribution, x)`: the probability of not exceeding x."""

    op = "cumulative"

    def doit(self, **hints: Any) -> Any:
        distribution = _checked(self.args[0])
        return distribution.cdf(self.args[1].doit(**hints)) if hasattr(distribution, "cdf") else self


class DensityFrom(Number):
    """`DensityFrom(u, Probability(Y <= u), y)`: the density of Y at y."""

    op = "pdf"

    def evaluate(self, level: Any, chance: Any, point: Any) -> Any:
        return chance.doit().diff(level).subs(level, point)


class Divergence(Number):
    """`Divergence(p, q)`: that of Kullback and Leibler, between two distributions."""

    op = "divergence"

    def doit(self, **hints: Any) -> Any:
        if not all(getattr(law, "is_Continuous", False) and not law.args[0].is_Matrix for law in self.args):
            return self
        (p, q), x = map(_checked, self.args), sympy.Dummy(real=True)
        return sympy.integrate(p.pdf(x) * sympy.expand_log(sympy.log(p.pdf(x) / q.pdf(x))), (x, p.set.inf, p.set.sup))


class Ranked(Number):
    """`Ranked(column, k)`: its kth smallest entry."""

    op = "ranked"

    def evaluate(self, column: Any, rank: Any) -> Any:
        entries = explicit(column)
        if entries is None or not rank.is_Integer or not all(entry.is_number for entry in entries):
            return None
        return sorted(entries)[rank - 1] if 1 <= rank <= len(entries) else sympy.nan
