"""Inequalities between finite sums."""

from ..kernel.lemma import Lemma
from ..kernel.terms import Term, each, equal, exp, families, ln, sqrt, summation, wholes
from .convexity import CURVATURES, Curvature

k, n, p, q = wholes("k n p q")
a, b, c, u, w = families("a b c u w", n)


def _total(term: Term) -> Term:
    return summation(k, term, 1, n)


def _always(proposition: Term) -> Term:
    return each(k, proposition, 1, n)


def _mean(term: Term) -> Term:
    return _total(w[k] * term) / _total(w[k])


A, B, C = _total(a[k]), _total(b[k]), _total(c[k])
_WEIGHTS = (_always(w[k] >= 0), _total(w[k]) > 0)
_NONNEGATIVE = (_always(a[k] >= 0), _always(b[k] >= 0))


def _jensen(curvature: Curvature) -> Lemma:
    at_the_mean = curvature.function(_mean(u[k]))
    mean_value = _mean(curvature.function(u[k]))
    return Lemma(
        name="Jensen's inequality",
        area="sums",
        letters=(n, w, u, *curvature.parameters),
        premises=(*_WEIGHTS, *map(_always, curvature.interval(u[k])), *curvature.conditions),
        conclusion=at_the_mean <= mean_value if curvature.is_convex else mean_value <= at_the_mean,
    )


JENSEN = {name: _jensen(curvature) for name, curvature in CURVATURES.items()}
ARITHMETIC_AND_GEOMETRIC_MEANS = Lemma(
    name="the inequality of the arithmetic and geometric means",
    area="sums",
    letters=(n, w, u),
    premises=(*_WEIGHTS, _always(u[k] > 0)),
    conclusion=exp(_mean(ln(u[k]))) <= _mean(u[k]),
)


def _about_two_nonnegative_sums(name: str, of_terms: Term, conclusion: Term) -> Lemma:
    premises = (*_NONNEGATIVE, _always(of_terms))
    return Lemma(name=name, area="sums", letters=(n, a, b, c), premises=premises, conclusion=conclusion)


CROSS_TERMS = _about_two_nonnegative_sums("dropping the cross terms of a product", c[k] <= a[k] * b[k], C <= A * B)
CAUCHY_SCHWARZ = _about_two_nonnegative_sums("the Cauchy–Schwarz inequality", c[k] ** 2 <= a[k] * b[k], C**2 <= A * B)
CAUCHY_SCHWARZ_WITH_ROOTS = _about_two_nonnegative_sums(
    "the Cauchy–Schwarz inequality",
    c[k] ** 2 <= a[k] * b[k],
    (-(sqrt(A) * sqrt(B)) <= C) & (sqrt(A) * sqrt(B) >= C),
)
HOELDER = Lemma(
    name="Hölder's inequality",
    area="sums",
    letters=(n, a, b, c, p, q),
    premises=(p >= 0, equal(q, p + 1), *_NONNEGATIVE, _always(c[k] ** q <= a[k] * b[k] ** p)),
    conclusion=C**q <= A * B**p,
)

LEMMAS = (
    *JENSEN.values(),
    ARITHMETIC_AND_GEOMETRIC_MEANS,
    CROSS_TERMS,
    CAUCHY_SCHWARZ,
    CAUCHY_SCHWARZ_WITH_ROOTS,
    HOELDER,
)
