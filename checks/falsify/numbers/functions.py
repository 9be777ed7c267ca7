"""All that the falsifier knows of each named function of the tree. A new function is a row of FUNCTIONS."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from math import comb

from flint import acb, arb, fmpq, fmpz

from ...tree import Node, call, make
from ..budget import meter
from ..errors import Undefined, Unknown
from .asymptotic import Expansion
from .exact import ATOM_E, EXACT_PI, Atom, atom_power, multiple_of_pi
from .reals import (
    HALF,
    NIL,
    UNIT,
    Value,
    finite_ball,
    hull,
    integer,
    is_integer,
    is_rational,
    is_real,
    monotone,
    on_ball,
    sign,
    whole,
)
from .scalars import Domain, Elementary, absolute, divide, exp, floor, ln, no_extrema, power, signum, sqrt

EXACT_FACTORIAL = 25_000  # the last whose length is within EXACT_BITS, roughly
LONGEST_PRODUCT = 2000  # beyond this many factors, a binomial coefficient comes from the gamma function


@dataclass(frozen=True)
class Named:
    """How to evaluate a function, and where a claim about it is likely to fail.

    It has a `value`, which is an `Elementary` or a formula in other functions, or else a `definition` as a tree.
    """

    value: Callable[..., Value] | None = None
    definition: Callable[..., Node] | None = None
    corner: bool = False  # it bends or jumps where its argument is 0, or where its two arguments are equal
    changes_at_zero: bool = False  # it bends, jumps or stops being defined where its first argument is 0
    same_zeros: bool = False  # it vanishes just where its argument does
    never_zero: bool = False
    special_points: tuple[Value, ...] = ()  # exact irrational numbers, at which a strict inequality may be an equation


def _square(x: Value) -> Value:
    return power(x, fmpq(2))


# Sine and cosine


def _periodic_at_infinity(function: Elementary, x: Expansion) -> Value:
    share = x.fixed_phase(unit_period=False)
    return x.varying_within(arb(0, 1)) if share is None else function(2 * arb.pi() * share)


def _sinusoid_extrema(x: Value, peak: float) -> list[Value]:
    """Those of 1 and -1 that are taken in the ball, by a sinusoid whose maximum is at `peak` times pi."""
    turns = (x / arb.pi() - peak) / 2
    return [value for value, at in ((UNIT, turns), (-UNIT, turns + 0.5)) if at.contains_integer()]


_SQUARED_SINES = {NIL: NIL, fmpq(1, 6): fmpq(1, 4), fmpq(1, 4): HALF, fmpq(1, 3): fmpq(3, 4), HALF: UNIT}


def _exact_sine(x: Value, lead: Value = NIL) -> Value | None:
    """sin(x + lead * pi), if x is a rational multiple of pi."""
    if (multiple := multiple_of_pi(x)) is None:
        return None
    multiple += lead
    half_turns = multiple.floor()
    acute = min(multiple - half_turns, 1 + half_turns - multiple)
    if acute not in _SQUARED_SINES:
        return arb.sin_pi_fmpq(multiple)
    size = power(_SQUARED_SINES[acute], HALF)
    return -size if half_turns % 2 else size


sin: Elementary = Elementary(
    "sin",
    on_ball(arb.sin),
    derivative=lambda x: cos(x),
    rational_values=((NIL, NIL),),
    exact=_exact_sine,
    extrema=partial(_sinusoid_extrema, peak=0.5),
    at_infinity=lambda x: _periodic_at_infinity(sin, x),
)
cos: Elementary = Elementary(
    "cos",
    on_ball(arb.cos),
    derivative=lambda x: -sin(x),
    rational_values=((NIL, UNIT),),
    exact=partial(_exact_sine, lead=HALF),
    extrema=partial(_sinusoid_extrema, peak=0),
    at_infinity=lambda x: _periodic_at_infinity(cos, x),
)


# Their inverses


def _times_pi(multiples: dict[Value, Value]) -> Callable[[Value], Value | None]:
    """Exact values that are these multiples of pi at these rationals."""
    return lambda x: EXACT_PI * multiples[x] if is_rational(x) and x in multiples else None


def _angle_from_edge(x: Expansion) -> tuple[Value, Value] | None:
    """If x tends to 1 or -1, then which, and arccos |x|: by the half angle, as there is no Taylor series there."""
    if not (x.trend() == 0 and abs(x.leading.coefficient) == 1):
        return None
    side = fmpq(x.sign())
    return side, arctan(sqrt(divide(1 - x * side, 1 + x * side))) * 2


def _arcsin_at_edge(x: Expansion) -> Value | None:
    if (found := _angle_from_edge(x)) is None:
        return None
    side, angle = found
    return (arb.pi() / 2 - angle) * side


def _arccos_at_edge(x: Expansion) -> Value | None:
    if (found := _angle_from_edge(x)) is None:
        return None
    side, angle = found
    return angle if side > 0 else arb.pi() - angle


def _arctan_at_infinity(x: Expansion) -> Value:
    side = x.sign()
    return (arb.pi() / 2 - arctan(divide(UNIT, absolute(x)))) * side


_UNIT_INTERVAL = Domain(lambda x: sign(x - 1) > 0 or sign(x + 1) < 0, "an inverse sine or cosine outside [-1, 1]")
arcsin = Elementary(
    "arcsin",
    monotone(arb.asin),
    derivative=lambda x: power(1 - x * x, -HALF),
    domain=_UNIT_INTERVAL,
    rational_values=((NIL, NIL),),
    exact=_times_pi({UNIT: HALF, HALF: fmpq(1, 6)}),
    extrema=no_extrema,
    at_singularity=_arcsin_at_edge,
)
arccos = Elementary(
    "arccos",
    monotone(arb.acos),
    derivative=lambda x: -power(1 - x * x, -HALF),
    domain=_UNIT_INTERVAL,
    rational_values=((UNIT, NIL),),
    exact=_times_pi({NIL: HALF, HALF: fmpq(1, 3)}),
    extrema=no_extrema,
    at_singularity=_arccos_at_edge,
)
arctan: Elementary = Elementary(
    "arctan",
    monotone(arb.atan),
    derivative=lambda x: divide(UNIT, _square(x) + 1),
    rational_values=((NIL, NIL),),
    exact=_times_pi({UNIT: fmpq(1, 4)}),
    extrema=no_extrema,
    at_infinity=_arctan_at_infinity,
)


# The error function and the normal distribution function


def _mills_tail(x: Expansion, rate: Value) -> Value:
    """Something between 0 and exp(-rate x^2) / |x|, as the tails of both are, by Mills's inequality."""
    size = absolute(x)
    return divide(exp(size * size * -rate), size) * x.varying_within(hull(NIL, UNIT))


erf = Elementary(
    "erf",
    monotone(arb.erf),
    derivative=lambda x: exp(-_square(x)) * (2 / arb.pi().sqrt()),
    rational_values=((NIL, NIL),),
    extrema=no_extrema,
    at_infinity=lambda x: (1 - _mills_tail(x, UNIT)) * x.sign(),
)


def normal_density(x: Value) -> Value:
    return exp(_square(x) * -HALF) * (2 * arb.pi()).rsqrt()


normal_cdf = Elementary(
    "Phi",
    monotone(lambda x: (-x / arb(2).sqrt()).erfc() / 2),
    derivative=normal_density,
    rational_values=((NIL, HALF),),
    extrema=no_extrema,
    at_infinity=lambda x: 1 - _mills_tail(x, HALF) if x.sign() > 0 else _mills_tail(x, HALF),
)


# The gamma function, factorials and binomial coefficients


def _gamma_of_number(x: Value) -> Value:
    if is_integer(x) and x <= EXACT_FACTORIAL:
        meter.charge(int(x.p) >> 3)
        return fmpq(fmpz.fac_ui(int(x.p) - 1))
    return finite_ball(arb(x).gamma())


def _gamma_extrema(x: Value) -> list[Value]:
    sign(_polygamma(0)(x))  # raises Unknown unless the function is monotone here
    return []


def _stirling(x: Expansion) -> Value:
    """Stirling's formula, whose remainder lies between 0 and 1 / (12 x)."""
    if x.sign() <= 0:
        raise Unknown("gamma cannot be followed to infinity")
    rest = divide(x.varying_within(hull(NIL, UNIT)), x * 12) + (2 * arb.pi()).log() / 2
    return exp((x - HALF) * ln(x) - x + rest)


def _is_pole(x: Value) -> bool:
    return is_integer(x) and x <= 0


def _polygamma_at_infinity(order: int, x: Expansion) -> Value:
    """The asymptotic series, whose remainder is a part of the first term that is left out."""
    if x.sign() <= 0 or order > 1:
        raise Unknown("the digamma function cannot be followed to infinity")
    u, share = divide(UNIT, x), x.varying_within(hull(NIL, UNIT))
    if order == 0:
        return ln(x) - u * HALF - u * u * share * fmpq(1, 12)
    return u + u * u * HALF + u * u * u * share * fmpq(1, 6)


@cache
def _polygamma(order: int) -> Elementary:
    """A derivative of the digamma function."""
    return Elementary(
        f"psi{order}",
        on_ball(lambda x: acb(x).polygamma(order).real),
        derivative=lambda x: _polygamma(order + 1)(x),
        domain=Domain(_is_pole, "the digamma function, or a derivative of it, at a pole"),
        at_infinity=partial(_polygamma_at_infinity, order),
    )


gamma: Elementary = Elementary(
    "gamma",
    _gamma_of_number,
    derivative=lambda x: gamma(x) * _polygamma(0)(x),
    domain=Domain(_is_pole, "the factorial or gamma function at a pole"),
    extrema=_gamma_extrema,
    at_infinity=_stirling,
    at_singularity=lambda x: divide(gamma(x + 1), x) if x.trend() < 0 else None,
)


def _factorial(n: Value) -> Value:
    return gamma(n + 1)


def _as_count(n: Value) -> int | None:
    """n, if it is plainly one of 0, 1, 2, ..."""
    is_plain = is_rational(n) or (type(n) is arb and n.is_exact() and 0 < n < 2**64)
    return whole(n) if is_plain and n >= 0 else None


def binomial_coefficient(n: Value, k: Value) -> Value:
    """n choose k, for any n and a whole k.

    >>> binomial_coefficient(HALF, fmpq(2))
    -1/8
    """
    if is_real(k):
        factors = integer(k, "a binomial coefficient with a lower index")
        if (top := _as_count(n)) is not None:
            factors = min(factors, top - factors)
            if 0 <= factors <= LONGEST_PRODUCT:
                meter.charge(4 + (factors * top.bit_length() >> 6))
                return fmpq(comb(top, factors))
        if factors < 0:
            return NIL
        if factors <= LONGEST_PRODUCT:
            meter.charge(2 * factors)
            result = UNIT
            for step in range(factors):
                result = result * (n - step) * fmpq(1, step + 1)
            return result
    if sign(k + 1) <= 0 or sign(n - k + 1) <= 0:
        raise Unknown("a binomial coefficient is out of reach")
    return divide(_factorial(n), _factorial(k) * _factorial(n - k))


# Roots, maxima and minima


def _root(x: Value, degree: Value) -> Value:
    if sign(x) >= 0:
        return power(x, divide(UNIT, degree))
    if integer(degree, "a root of a negative number with a degree") % 2 == 0:
        raise Undefined("an even root of a negative number")
    return -power(-x, divide(UNIT, degree))


def larger(a: Value, b: Value) -> Value:
    """The greater of two scalars, or a ball that holds it if they overlap."""
    if not (is_real(a) and is_real(b) and arb in (type(a), type(b))):
        return a if sign(a - b) >= 0 else b
    if a >= b:
        return a
    return b if b >= a else arb(a).max(arb(b))


def smaller(a: Value, b: Value) -> Value:
    return -larger(-a, -b)


_ANGLES = tuple(EXACT_PI * fmpq(k, 12) for k in (6, 12, 3, 4, 2, -6, 24))
_NEAR_E = (atom_power(ATOM_E, UNIT), atom_power(ATOM_E, -UNIT), atom_power(Atom("ln", 2), UNIT))

FUNCTIONS: dict[str, Named] = {
    "sqrt": Named(sqrt, changes_at_zero=True, same_zeros=True),
    "root": Named(_root, changes_at_zero=True),
    "exp": Named(exp, never_zero=True, special_points=_NEAR_E),
    "ln": Named(ln, changes_at_zero=True, special_points=_NEAR_E),
    "abs": Named(absolute, corner=True, changes_at_zero=True, same_zeros=True),
    "sign": Named(signum, corner=True, changes_at_zero=True),
    "floor": Named(floor),
    "ceil": Named(lambda x: -floor(-x)),
    "max": Named(larger, corner=True),
    "min": Named(smaller, corner=True),
    "sin": Named(sin, special_points=_ANGLES),
    "cos": Named(cos, special_points=_ANGLES),
    "tan": Named(definition=lambda x: make("div", call("sin", x), call("cos", x)), special_points=_ANGLES),
    "arcsin": Named(arcsin),
    "arccos": Named(arccos),
    "arctan": Named(arctan),
    "sinh": Named(lambda x: (exp(x) - exp(-x)) * HALF),
    "cosh": Named(lambda x: (exp(x) + exp(-x)) * HALF, never_zero=True),
    "tanh": Named(lambda x: 1 - divide(fmpq(2), exp(x * 2) + 1)),
    "erf": Named(erf),
    "Phi": Named(normal_cdf),
    "gamma": Named(gamma),
    "digamma": Named(_polygamma(0)),
    "trigamma": Named(_polygamma(1)),
    "factorial": Named(_factorial),
    "binom": Named(binomial_coefficient),
}
_NOT_A_CALL = Named()


def called(node: Node) -> Named:
    """The row of the function that a node calls. For any other node, a row that says nothing."""
    return FUNCTIONS.get(str(node.data), _NOT_A_CALL) if node.op == "call" else _NOT_A_CALL
