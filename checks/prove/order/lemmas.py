"""Bounds on functions of one number. The solver is told these of every such function in sight."""

from fractions import Fraction

from ..kernel.lemma import Lemma
from ..kernel.terms import Term, equal, exp, function, gamma, reals

[x] = reals("x")
erf, floor, sign = map(function, ("erf", "floor", "sign"))


def _bound(name: str, conclusion: Term, *premises: Term) -> Lemma:
    return Lemma(name=name, area="order", letters=(x,), premises=premises, conclusion=conclusion)


# By the function's name. Each compares sums of x, numbers and the function's value at x, or the signs of two such sums.
OF_FUNCTION = {
    "exp": (_bound("the sign of the exponential", exp(x) > 0),),
    "gamma": (
        _bound("the least value of the Gamma function", gamma(x) > Fraction(22, 25), x > 0),
        _bound("the growth of the Gamma function", gamma(x) >= 1, x >= 2),
    ),
    "floor": (
        _bound("the definition of the floor", floor(x) <= x),
        _bound("the definition of the floor", x < floor(x) + 1),
    ),
    "erf": (
        _bound("the sign of the error function", equal(sign(erf(x)), sign(x))),
        _bound("the range of the error function", erf(x) < 1),
        _bound("the range of the error function", erf(x) > -1),
    ),
}

LEMMAS = tuple(lemma for lemmas in OF_FUNCTION.values() for lemma in lemmas)
