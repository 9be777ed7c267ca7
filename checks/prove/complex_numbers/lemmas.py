"""Inequalities for complex numbers a + ib and c + id, stated in those real parts."""

from ...core.terms import operation
from ..kernel.lemma import Lemma
from ..kernel.terms import Term, families, sqrt, summation, wholes

n, k = wholes("n k")
a, b, c, d = families("a b c d", n)


def _sum(term: Term) -> Term:
    return summation(k, term, 1, n)


def _squared_norm(x: Term, y: Term) -> Term:
    return operation("norm", x) ** 2 + operation("norm", y) ** 2


TRIANGLE = Lemma(
    name="the triangle inequality",
    area="complex numbers",
    letters=(n, a, b),
    conclusion=sqrt(_sum(a[k]) ** 2 + _sum(b[k]) ** 2) <= _sum(sqrt(a[k] ** 2 + b[k] ** 2)),
)
CAUCHY_SCHWARZ = Lemma(
    name="the Cauchy–Schwarz inequality",
    area="complex numbers",
    letters=(n, a, b, c, d),
    conclusion=_sum(a[k] * c[k] - b[k] * d[k]) ** 2 + _sum(a[k] * d[k] + b[k] * c[k]) ** 2
    <= _sum(a[k] ** 2 + b[k] ** 2) * _sum(c[k] ** 2 + d[k] ** 2),
)
CAUCHY_SCHWARZ_FOR_VECTORS = Lemma(
    name="the Cauchy–Schwarz inequality",
    area="complex numbers",
    letters=(n, a, b, c, d),
    conclusion=(a.T @ c - b.T @ d) ** 2 + (a.T @ d + b.T @ c) ** 2 <= _squared_norm(a, b) * _squared_norm(c, d),
)

LEMMAS = (TRIANGLE, CAUCHY_SCHWARZ, CAUCHY_SCHWARZ_FOR_VECTORS)
