"""Encloses the sum or the integral of an expansion from its start to infinity."""

from flint import arb, fmpq

from ..errors import Unknown, attempt
from ..numbers import growth as rates
from ..numbers.asymptotic import Expansion, Term
from ..numbers.reals import NIL, UNIT, Infinite, Value, hull, is_rational

_DIVERGENT = ((rates.POWER, -UNIT), (rates.LOGARITHM, -UNIT))  # 1 / (u ln u)


def tail(expansion: Expansion, summed: bool) -> Value:
    """The sum or the integral: Infinite if it diverges, and else a ball, when the convergence is absolute."""
    if expansion.terms and rates.direction(rates.ratio(expansion.leading.growth, _DIVERGENT)) in (0, 1):
        return Infinite(expansion.sign())
    return sum((_of_term(term, expansion.frame.start, summed) for term in expansion.terms), arb(0))


def _of_power(exponent: Value, start: Value, summed: bool) -> Value:
    """The tail of u^-exponent. Its sum is the Hurwitz zeta function."""
    return arb(exponent).zeta(start) if summed else start ** arb(1 - exponent) / (exponent - 1)


def _with_logarithm(p: Value, j: Value, start: Value, summed: bool) -> Value:
    """The tail of u^-p (ln u)^j. If that falls, its sum exceeds its integral by less than its first term."""
    level = start.log()
    converges = is_rational(p) and is_rational(j) and (p > 1 or (p == 1 and j < -1))
    if not (converges and j < p * level):
        raise Unknown("cannot tell whether a tail converges")
    if p == 1:
        integral = level ** arb(j + 1) / -(j + 1)
    else:
        integral = (level * (p - 1)).gamma_upper(arb(j + 1)) / arb(p - 1) ** arb(j + 1)
    return integral + (hull(NIL, start ** arb(-p) * level ** arb(j)) if summed else NIL)


def _of_term(term: Term, start: Value, summed: bool) -> Value:
    """Closely for powers of u and ln u; anything else is bounded by a power that falls more slowly than it does."""
    if (exponent := rates.power_of(term.growth)) is not None and exponent < -1:
        return term.coefficient * _of_power(-exponent, start, summed)
    if [scale for scale, _ in term.growth] == [rates.POWER, rates.LOGARITHM]:
        (_, exponent), (_, logarithms) = term.growth
        with attempt():
            return term.coefficient * _with_logarithm(-exponent, logarithms, start, summed)
    scale, lead = term.growth[0] if term.growth else (rates.LOGARITHM, NIL)
    if scale < rates.POWER or not lead < (-1 if scale == rates.POWER else 0):
        raise Unknown("cannot tell whether a tail converges")
    slower = (1 - 7 * arb(lead).upper().fmpq()) / 8 if scale == rates.POWER else fmpq(2)
    height = rates.bound(rates.product(term.growth, rates.of_power(slower)), start)
    return term.coefficient * hull(NIL, height * _of_power(slower, start, summed))
