"""Certified roots of a function of one number: exact where they are rational, else a ball that holds one."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import pairwise

from flint import arb, fmpq, fmpq_poly

from ..budget import meter
from ..errors import Undefined, attempt
from ..numbers.jets import taylor
from ..numbers.polynomials import coefficients
from ..numbers.reals import NIL, Function, Value, ball, is_rational, is_real, is_zero, midpoint, sign, simplest_between

HIGHEST_DEGREE = 24
STEPS = 60  # enough for the Illinois method, which gains about half as many digits again at each
TOLERANCE = fmpq(1, 2**80)
_GRID = [fmpq(1, 1000), fmpq(1, 7), fmpq(3, 4), fmpq(5, 2), fmpq(12), fmpq(1000), fmpq(10**7)]


def roots(function: Function, near: Iterable[Value]) -> Iterator[Value]:
    """All real roots of a rational polynomial; of anything else, those that a change of sign gives away."""
    if (found := all_roots(function)) is not None:
        return iter(found)
    return _bracketed_roots(function, sorted({*near, NIL, *_GRID, *(-x for x in _GRID)}))


def all_roots(function: Function) -> list[Value] | None:
    """All the real roots, if the function is a rational polynomial other than zero.

    >>> all_roots(lambda x: x * x * x * 8 - 1)
    [1/2]
    """
    with attempt(), suppress(Undefined):
        terms = coefficients(function, HIGHEST_DEGREE)
        if all(map(is_rational, terms.values())) and any(terms.values()):
            return list(real_roots(terms))
    return None


def real_roots(terms: dict[int, Value]) -> Iterator[Value]:
    """The real roots of the polynomial with these rational coefficients."""
    polynomial = fmpq_poly([terms.get(k, NIL) for k in range(max(terms) + 1)])
    meter.charge(20 * polynomial.length())
    _, irreducibles = polynomial.factor()
    for factor, _ in irreducibles:
        if factor.degree() == 1:
            yield -factor[0] / factor[1]
        else:  # FLINT gives a root that it has shown to be real an imaginary part of exactly zero
            yield from (root.real for root, _ in factor.complex_roots() if root.imag == 0)


def value_at(function: Function, x: Value) -> Value | None:
    """The value, if it is a number that can be found."""
    with attempt(), suppress(Undefined):
        return y if is_real(y := function(x)) else None
    return None


def _bracketed_roots(function: Function, grid: list[Value]) -> Iterator[Value]:
    """The roots at the points of a grid, and one between any two of them at which the signs differ."""
    samples = [(x, y) for x in grid if (y := value_at(function, x)) is not None]
    yield from (x for x, y in samples if is_zero(y))
    for (a, left), (b, right) in pairwise(samples):
        if left * right < 0:
            with attempt(), suppress(Undefined):
                yield from _certify(function, _narrow(function, a, left, b, right))


def _narrow(function: Function, a: Value, left: Value, b: Value, right: Value) -> Value:
    """A point very near the change of sign: by halving while the ends are unlike, then by the Illinois method."""
    a, left, b, right = (ball(x).mid() for x in (a, left, b, right))
    for step in range(STEPS):
        bisecting = step < 4 or (step < 20 and not 1e-3 < abs(left / right) < 1e3)
        x = (a + b) / 2 if bisecting else (a * right - b * left) / (right - left)
        x = x.mid()
        y = ball(function(x))
        if y.contains(0) or abs(x - b) < abs(x) * TOLERANCE / 1024:
            break
        if y * right < 0:
            a, left = b, right
        elif step >= 4:
            left /= 2
        b, right = x, y.mid()
    return midpoint(x)


def _certify(function: Function, x: Value) -> Iterator[Value]:
    """The root very near x, if one can be shown to be there."""
    margin = (abs(x) + TOLERANCE) * TOLERANCE
    guess = simplest_between(x - margin - TOLERANCE**2, x + margin)
    if is_zero(value_at(function, guess)):
        yield guess
    elif sign(function(x - margin)) * sign(function(x + margin)) < 0:
        around = arb(x - margin).union(arb(x + margin))
        taylor(function, around, 1)  # it is smooth there, so it takes the value between
        yield around
