"""Closed forms for integrals and series of terms p(x) exp(q(x)), with polynomials p and q, q at most quadratic."""

from math import comb
from typing import NamedTuple

from flint import arb, fmpq

from ..budget import meter
from ..errors import Unknown
from ..evaluate.truth import is_below
from ..numbers.functions import normal_cdf
from ..numbers.polynomials import Polynomial, exponential_terms
from ..numbers.reals import (
    HALF,
    NIL,
    UNIT,
    Function,
    Infinite,
    Value,
    is_infinite,
    is_rational,
    is_real,
    is_zero,
    sign,
    total,
)
from ..numbers.scalars import divide, exp, power, sqrt
from .roots import real_roots

Terms = dict[int, Value]  # coefficients by degree
ACCURATE_BITS = 50  # a result that cancellation has left with fewer is better found numerically


class Subinterval(NamedTuple):
    """An open interval."""

    low: Value
    high: Value

    def sign(self, terms: Terms) -> int:
        """The sign that a polynomial has throughout, as it does between two corners of an integrand."""
        has_low, has_high = not is_infinite(self.low), not is_infinite(self.high)
        finite = [end for end in self if not is_infinite(end)]
        if not all(map(is_rational, (*terms.values(), *finite))) or not any(terms.values()):
            raise Unknown("the sign of a polynomial cannot be told")
        for root in real_roots(terms):
            if not ((has_low and root <= self.low) or (has_high and root >= self.high)):
                raise Unknown("a polynomial changes sign")
        if has_low and has_high:
            return sign(_at(terms, (self.low + self.high) / 2))
        return sign(_at(terms, self.low + 1 if has_low else total(finite) - 1))

    def unknown(self) -> Polynomial:
        """An unknown that is confined to this interval."""
        return Polynomial.unknowns(1, signs=self.sign)[0]

    def across(self, function: Function) -> Value:
        """The rise of a function that vanishes at an infinite end."""
        low, high = (NIL if type(end) is Infinite else function(end) for end in self)
        return high - low


def subintervals(low: Value, high: Value, corners: list[Value]) -> list[Subinterval]:
    """The range, cut at those of the corners that are inside it."""
    inside = {str(x): x for x in corners if is_below(low, x) and is_below(x, high)}
    ends = [low, *sorted(inside.values(), key=float), high]
    return list(map(Subinterval, ends, ends[1:]))


def _at(terms: Terms, x: Value) -> Value:
    return total([power(x, fmpq(k)) * c for k, c in terms.items()])


def in_closed_form(function: Function, interval: Subinterval) -> Value:
    """The integral. Raises Unknown unless the function is of this kind, and each term has a finite integral."""
    x = interval.unknown()
    return accurate(total([_of_term(p, q, interval) for p, q in _parts(function, x)]))


def geometric_series(term: Function, first: int) -> Value:
    """The series from the first term on, if q is linear and falls.

    Shifting k by one shows that the sums S_j of k^j r^k meet (1 - r) S_j = first^j r^first + r sum C(j, i) S_i, i < j.
    """
    (k,) = Polynomial.unknowns(1)
    parts = []
    for p, q in _parts(term, k):
        if max(q) != 1 or sign(q[1]) >= 0:
            raise Unknown("a series is not geometric")
        ratio, lead = exp(q[1]), exp(_at(q, fmpq(first)))
        meter.charge(10 * (max(p) + 1) ** 2)
        sums: list[Value] = []
        for j in range(max(p) + 1):
            earlier = total([s * comb(j, i) for i, s in enumerate(sums)])
            sums.append(divide(lead * first**j + ratio * earlier, 1 - ratio))
        parts += [sums[j] * coefficient for j, coefficient in p.items()]
    return accurate(total(parts))


def _parts(function: Function, x: Polynomial) -> list[tuple[Terms, Terms]]:
    """The coefficients of p and of q, for each term p(x) exp(q(x)) of the function."""
    parts = [(x.terms_of(p), x.terms_of(q)) for p, q in exponential_terms(function(x), x.level)]
    if any(type(c) is Infinite for part in parts for terms in part for c in terms.values()):
        raise Unknown("it does arithmetic with infinity")
    return parts


def accurate(result: Value) -> Value:
    """The result, unless cancellation has cost it too many bits."""
    if type(result) is arb and not result.rad() < abs(result.mid()).max(arb(1)) / 2**ACCURATE_BITS:
        raise Unknown("a closed form is known too roughly")
    return result


def _of_term(p: Terms, q: Terms, interval: Subinterval) -> Value:
    """By parts: x^k exp(q) has the derivative (k x^(k-1) + b x^k + 2a x^(k+1)) exp(q), for q = a x^2 + b x + c."""
    if all(map(is_zero, p.values())):
        return NIL
    degree = max((k for k, c in q.items() if not is_zero(c)), default=0)
    infinite = [end.direction for end in interval if type(end) is Infinite]
    lead = sign(q[degree]) if degree else 0  # which also shows that it is never zero, if it varies
    if degree > 2 or (degree == 2 and lead > 0) or any(lead * side**degree >= 0 for side in infinite):
        raise Unknown("an integrand does not fall away")
    a, b, c = (q.get(k, NIL) for k in (2, 1, 0))
    meter.charge(20 * (max(p) + 1))

    def rise(k: int) -> Value:
        return interval.across(lambda x: power(x, fmpq(k)) * exp(_at(q, x)))

    moments = {-1: NIL}  # the integral of x^k exp(q), by k; that for -1 is only ever multiplied by 0
    for k in range(max(p) + 1):
        if degree == 0:
            moments[k] = rise(k + 1) * fmpq(1, k + 1)
        elif degree == 1:
            moments[k] = divide(rise(k) - moments[k - 1] * k, b)
        elif k == 0:
            moments[k] = _gaussian(a, b, c, interval)
        else:
            moments[k] = divide(rise(k - 1) - moments[k - 2] * (k - 1) - moments[k - 1] * b, a * 2)
    return total([moments[k] * coefficient for k, coefficient in p.items()])


def _gaussian(a: Value, b: Value, c: Value, interval: Subinterval) -> Value:
    """The integral of exp(a x^2 + b x + c), for a negative a."""
    centre, scale = divide(b, a * -2), sqrt(a * -2)
    # Far to the right both values of Phi are nearly 1, so the mirror image is taken.
    side = -1 if is_real(interval.low) and is_real(centre) and interval.low > centre else 1

    def below(end: Value) -> Value:
        if type(end) is Infinite:
            return UNIT if end.direction == side else NIL
        return normal_cdf((end - centre) * scale * side)

    height = exp(c + b * centre * HALF) * (2 * arb.pi()).sqrt()
    return divide((below(interval.high) - below(interval.low)) * side * height, scale)
