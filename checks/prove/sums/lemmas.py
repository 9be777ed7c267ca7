"""Inequalities between finite sums."""

from collections.abc import Callable

from ..kernel.lemma import Lemma
from ..kernel.terms import Term, absolute, each, exp, families, function, ln, operation, reals, sqrt, summation, wholes

k, n = wholes("k n")
c, p = reals("c p")
w, u = families("w u", n)

_WEIGHTS = (each(k, w[k] >= 0, 1, n), summation(k, w[k], 1, n) > 0)
_POSITIVE = each(k, u[k] > 0, 1, n)
_NONNEGATIVE = each(k, u[k] >= 0, 1, n)


def _mean(term: Term) -> Term:
    return summation(k, w[k] * term, 1, n) / summation(k, w[k], 1, n)


def _jensen(f: Callable[[Term], Term], *premises: Term, convex: bool, parameters: tuple[Term, ...] = ()) -> Lemma:
    at_the_mean, mean_value = f(_mean(u[k])), _mean(f(u[k]))
    return Lemma(
        name="Jensen's inequality",
        area="sums",
        letters=(n, w, u, *parameters),
        premises=(*_WEIGHTS, *premises),
        conclusion=at_the_mean <= mean_value if convex else mean_value <= at_the_mean,
    )


# By the function to which it is applied.
JENSEN = {
    "exp": _jensen(exp, convex=True),
    "cosh": _jensen(function("cosh"), convex=True),
    "abs": _jensen(absolute, convex=True),
    "max": _jensen(lambda x: function("max")(x, c), convex=True, parameters=(c,)),
    "min": _jensen(lambda x: function("min")(x, c), convex=False, parameters=(c,)),
    "ln": _jensen(ln, _POSITIVE, convex=False),
    "sqrt": _jensen(sqrt, _NONNEGATIVE, convex=False),
    "reciprocal": _jensen(lambda x: 1 / x, _POSITIVE, convex=True),
    "even power": _jensen(lambda x: x**p, operation("whole", p / 2), p > 0, convex=True, parameters=(p,)),
    "high power": _jensen(lambda x: x**p, _NONNEGATIVE, p >= 1, convex=True, parameters=(p,)),
    "low power": _jensen(lambda x: x**p, _NONNEGATIVE, p > 0, p <= 1, convex=False, parameters=(p,)),
    "negative power": _jensen(lambda x: x**p, _POSITIVE, p < 0, convex=True, parameters=(p,)),
}
ARITHMETIC_AND_GEOMETRIC_MEANS = Lemma(
    name="the inequality of the arithmetic and geometric means",
    area="sums",
    letters=(n, w, u),
    premises=(*_WEIGHTS, _POSITIVE),
    conclusion=exp(_mean(ln(u[k]))) <= _mean(u[k]),
)

LEMMAS = (*JENSEN.values(), ARITHMETIC_AND_GEOMETRIC_MEANS)
