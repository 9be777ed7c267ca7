"""Closed forms for integrals and series of terms p(x) exp(q(x)), with polynomials p and q, q at most quadratic."""

from collections.abc import Callable
from math import comb
from typing import NamedTuple

from flint import arb, fmpq

from ..budget import Unknown, meter
from ..evaluate.logic import compare
from ..numbers.polynomials import Polynomial, exponential_terms
from ..numbers.scalars import HALF, NIL, UNIT, Infinite, Value, apply, divide, is_real, is_zero, power, sign, total
from .roots import real_roots

Terms = dict[int, Value]  # coefficients by degree
ACCURATE_BITS = 50  # a result that cancellation has left with fewer is better found numerically


class Stretch(NamedTuple):
    """An open interval."""

    low: Value
    high: Value

    def sign(self, terms: Terms) -> int:
        """That which a polynomial has throughout, as it does between two corners of an integrand."""
        finite = [end for end in self if type(end) is not Infinite]
        if not all(type(x) is fmpq for x in (*terms.values(), *finite)) or not any(terms.values()):
            raise Unknown("the sign of a polynomial cannot be told")
        for root in real_roots(terms):
            if not (self.low in finite and root <= self.low or self.high in finite and root >= self.high):
                raise Unknown("a polynomial changes sign")
        inside = total(finite) / 2 if len(finite) == 2 else total(finite) + (1 if self.low in finite else -1)
        return sign(_at(terms, inside))

    def unknown(self) -> Polynomial:
        return Polynomial.unknowns(1, signs=self.sign)[0]

    def across(self, function: Callable[[Value], Value]) -> Value:
        """The rise of a function that vanishes at an infinite end."""
        low, high = (NIL if type(end) is Infinite else function(end) for end in self)
        return high - low


def stretches(low: Value, high: Value, corners: list[Value]) -> list[Stretch]:
    """The range, cut at those of the corners that are inside it."""
    inside = {str(x): x for x in corners if compare(low, x)[0] < 0 < compare(high, x)[0]}
    ends = [low, *sorted(inside.values(), key=float), high]
    return list(map(Stretch, ends, ends[1:]))


def _at(terms: Terms, x: Value) -> Value:
    return total([power(x, fmpq(k)) * c for k, c in terms.items()])


def in_closed_form(function: Callable[[Value], Value], stretch: Stretch) -> Value:
    """Raises Unknown unless the function is of this kind, and each of its terms has a finite integral."""
    x = stretch.unknown()
    return accurate(total([_of_term(p, q, stretch) for p, q in _parts(function, x)]))


def geometric(term: Callable[[Value], Value], first: int) -> Value:
    """The series from the first term on, if q is linear and falls.

    Shifting k by one shows that the sums S_j of k^j r^k meet (1 - r) S_j = first^j r^first + r sum C(j, i) S_i, i < j.
    """
    parts = []
    for p, q in _parts(term, Polynomial.unknowns(1)[0]):
        if max(q) != 1 or sign(q[1]) >= 0:
            raise Unknown("a series is not geometric")
        ratio, lead, sums = apply("exp", q[1]), apply("exp", _at(q, fmpq(first))), list[Value]()
        meter.charge(10 * (max(p) + 1) ** 2)
        for j in range(max(p) + 1):
            sums.append(
                divide(lead * first**j + ratio * total([s * comb(j, i) for i, s in enumerate(sums)]), 1 - ratio)
            )
        parts += [sums[j] * coefficient for j, coefficient in p.items()]
    return accurate(total(parts))


def _parts(function: Callable[[Value], Value], x: Polynomial) -> list[tuple[Terms, Terms]]:
    parts = [(x.terms_of(p), x.terms_of(q)) for p, q in exponential_terms(function(x), x.level)]
    if any(type(c) is Infinite for part in parts for terms in part for c in terms.values()):
        raise Unknown("it does arithmetic with infinity")
    return parts


def accurate(result: Value) -> Value:
    if type(result) is arb and not result.rad() < abs(result.mid()).max(arb(1)) / 2**ACCURATE_BITS:
        raise Unknown("a closed form is known too roughly")
    return result


def _of_term(p: Terms, q: Terms, stretch: Stretch) -> Value:
    """By parts: x^k exp(q) has the derivative (k x^(k-1) + b x^k + 2a x^(k+1)) exp(q), for q = a x^2 + b x + c."""
    if all(map(is_zero, p.values())):
        return NIL
    degree = max((k for k, c in q.items() if not is_zero(c)), default=0)
    infinite = [end.direction for end in stretch if type(end) is Infinite]
    lead = sign(q[degree]) if degree else 0  # which also shows that it is never zero, if it varies
    if degree > 2 or degree == 2 and lead > 0 or any(lead * side**degree >= 0 for side in infinite):
        raise Unknown("an integrand does not fall away")
    a, b, c = (q.get(k, NIL) for k in (2, 1, 0))
    meter.charge(20 * (max(p) + 1))

    def rise(k: int) -> Value:
        return stretch.across(lambda x: power(x, fmpq(k)) * apply("exp", _at(q, x)))

    moments = [NIL] if degree < 2 else [NIL, _gaussian(a, b, c, stretch)]  # those of x^-1, which is not used, x^0, ...
    for k in range(max(p) + (degree < 2)):
        if degree == 2:
            moments.append(divide(rise(k) - moments[-2] * k - moments[-1] * b, a * 2))
        else:
            moments.append(divide(rise(k) - moments[-1] * k, b) if degree else rise(k + 1) * fmpq(1, k + 1))
    return total([moments[k + 1] * coefficient for k, coefficient in p.items()])


def _gaussian(a: Value, b: Value, c: Value, stretch: Stretch) -> Value:
    centre, scale = divide(b, a * -2), apply("sqrt", a * -2)
    # Far to the right both values of Phi are nearly 1, so the mirror image is taken.
    side = -1 if is_real(stretch.low) and is_real(centre) and stretch.low > centre else 1

    def below(end: Value) -> Value:
        if type(end) is Infinite:
            return UNIT if end.direction == side else NIL
        return apply("Phi", (end - centre) * scale * side)

    height = apply("exp", c + b * centre * HALF) * (2 * arb.pi()).sqrt()
    return divide((below(stretch.high) - below(stretch.low)) * side * height, scale)
