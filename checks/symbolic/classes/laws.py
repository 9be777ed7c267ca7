"""Densities, distribution functions, divergences and order statistics."""

from typing import Any

import sympy

from .base import Number, Operation, explicit


def _checked(distribution: Any) -> Any:
    """The distribution as its own constructor builds it."""
    return type(distribution)(*(parameter.doit() for parameter in distribution.args))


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
