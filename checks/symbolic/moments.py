"""Random variables of `sympy.stats` for a statement at chosen values, and their moments."""

from functools import lru_cache
from typing import Any

import sympy
from sympy import stats
from sympy.stats.rv import random_symbols

from ..core.statement import Law
from ..tree import Node, make, num, substitute
from .classes.base import explicit, simplified
from .classes.laws import variable_of
from .classes.sets import solutions
from .encoding import Encoder
from .table import unevaluated


def random_variable(law: Law, encoder: Encoder) -> Any:
    """A variable with this law, or a column of them. One that is known only by its mean and variance is normal."""
    name = encoder.name(law.variable.symbol)
    if not law.variable.shape:
        return _scalar(name, law.law, encoder)
    places = range(1, int(encoder.term(law.variable.shape[0]).doit()) + 1)
    if law.index:
        laws = [substitute(law.law, {law.index.symbol: num(k)}) for k in places]
        return sympy.ImmutableMatrix([_scalar(f"{name}_{k}", own, encoder) for k, own in zip(places, laws)])
    mean, covariance = (explicit(encoder.term(parameter).doit()) for parameter in law.law.args)
    return mean + _root(covariance) * sympy.ImmutableMatrix([stats.Normal(f"{name}_{k}", 0, 1) for k in places])


def _scalar(name: str, law: Node, encoder: Encoder) -> Any:
    if law.data in ("normal", "moments"):  # a multiple of the standard one may have the variance 0
        mean, variance = (encoder.term(parameter).doit() for parameter in law.args)
        return mean + sympy.sqrt(variance) * stats.Normal(name, 0, 1)
    return variable_of(name, encoder.term(make("law", *law.args, data=law.data)))


def _root(covariance: Any) -> Any:
    """A matrix R with R Rᵀ equal to a covariance that may be singular, by Cholesky's steps."""
    columns, rest = [], covariance
    for k in range(covariance.rows):
        pivot = simplified(rest[k, k])
        columns.append(0 * rest.col(k) if pivot.is_zero else rest.col(k) / sympy.sqrt(pivot))
        rest = rest - columns[-1] * columns[-1].T
    return sympy.ImmutableMatrix.hstack(*columns)


def mean_of(term: Any) -> Any:
    """`sympy.stats` integrates over all variables at once, which is slow. A polynomial needs only moments of each."""
    if term.is_Matrix:
        return explicit(term).applyfunc(mean_of)
    variables = sorted(random_symbols(term), key=str)
    plain = term.xreplace(symbols := {variable: sympy.Dummy() for variable in variables})
    if not variables or not plain.is_polynomial(*symbols.values()):
        return stats.E(term)
    monomials = sympy.Poly(sympy.expand(plain), *symbols.values(), domain="EX").terms()
    return sympy.Add(*(factor * sympy.Mul(*map(_raw_moment, variables, powers)) for powers, factor in monomials))


def _raw_moment(variable: Any, power: int) -> Any:
    space: type = type(variable.pspace)
    return _moment_in_space(space, variable.pspace.distribution, power) if power else sympy.S.One


@lru_cache(maxsize=1024)
def _moment_in_space(space: Any, distribution: Any, power: int) -> Any:
    return sympy.simplify(stats.E(space("X", distribution).value ** power))


def _covariance_of(left: Any, right: Any) -> Any:
    if left.is_Matrix:
        left, right = explicit(left), explicit(right).T
    return mean_of(left * right) - mean_of(left) * mean_of(right)


class Expectation(stats.Expectation):
    def doit(self, **hints: Any) -> Any:
        return mean_of(self.args[0].doit(**hints))

    def __new__(cls, term: Any) -> Any:
        return unevaluated(cls, term, _condition=None)


class ExpectationMatrix(Expectation, sympy.MatrixExpr):
    @property
    def shape(self) -> Any:
        return self.args[0].shape


class Covariance(stats.Covariance):
    def doit(self, **hints: Any) -> Any:
        return _covariance_of(*(term.doit(**hints) for term in self.args))

    def __new__(cls, left: Any, right: Any) -> Any:
        return unevaluated(cls, left, right, _condition=None)


class CrossCovarianceMatrix(Covariance, sympy.MatrixExpr):
    @property
    def shape(self) -> Any:
        return self.args[0].rows, self.args[1].rows


class Probability(stats.Probability):
    def doit(self, **hints: Any) -> Any:
        event = self.args[0].doit(**hints)
        chance = _chance(event)
        return self.func(event) if chance is None else chance


def _chance(event: Any) -> Any:
    """For a continuous variable `stats.P` may wrongly give 0, so its distribution function is used instead."""
    variables = random_symbols(event)
    if len(variables) > 1:
        return None
    if not variables or not variables[0].pspace.is_Continuous:
        return stats.P(event)
    (variable,), x = variables, sympy.Dummy(real=True)
    where = solutions(x, event.xreplace({variable: x}))
    if where is None:
        return None
    parts = where.args if where.is_Union else [where]
    if not all(part.is_Interval or part.is_finite_set for part in parts):
        return None
    below = stats.cdf(variable)
    ends = {sympy.oo: sympy.S.One, -sympy.oo: sympy.S.Zero}
    intervals = [(part.start, part.end) for part in parts if part.is_Interval]
    return sympy.Add(*(ends.get(high, below(high)) - ends.get(low, below(low)) for low, high in intervals))


def moment(op: str, *terms: Any) -> Any:
    """The tree's `expect`, `cov` or `prob` of terms in random variables, unevaluated."""
    if op == "prob":
        return Probability(*terms)
    if not any(term.is_Matrix for term in terms):
        return (Expectation if op == "expect" else Covariance)(*terms)
    columns = [term if term.is_Matrix else sympy.ImmutableMatrix([term]) for term in terms]
    return (ExpectationMatrix if op == "expect" else CrossCovarianceMatrix)(*columns)
