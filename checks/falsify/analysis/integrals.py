"""Integrals, enclosed by Taylor's theorem piece by piece, with germs at infinite ends and at singularities."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from heapq import heappop, heappush
from itertools import islice

from flint import arb, ctx, fmpq

from ...tree import BINDERS, Node, make
from ..budget import Undefined, Unknown, attempt, grazing, meter
from ..evaluate.compiler import Code, Scope, bound, compiled, cost, filled, rule
from ..evaluate.logic import compare
from ..numbers.asymptotic import Germ
from ..numbers.jets import leaves, magnitude, taylor
from ..numbers.polynomials import coefficients
from ..numbers.scalars import (
    NIL,
    UNIT,
    Extension,
    Infinite,
    Value,
    apply,
    ball,
    divide,
    hull,
    midpoint,
    power,
    simplest,
    total,
)
from . import quadrature
from .closed_forms import Stretch, in_closed_form, stretches
from .limits import approach
from .oscillatory import split, wave_by_parts, wave_tail
from .roots import roots
from .series import added, each_entry
from .tails import tail

Function = Callable[[Value], Value]
ORDER = 8  # even, so that the remainder's weight has one sign
TOLERANCES = (1e-7, 1e-9, 1e-14)  # relative, by effort
MOST_PIECES = (100, 300, 1200)
MOST_SINGULARITIES = 6
WAVE_START = 16  # the least start that a germ may have
NARROWEST = fmpq(1, 2**34)


class _Singularity(Exception):
    def __init__(self, point: Value) -> None:
        self.point = point


def integrate(
    function: Function, low: Value, high: Value, work: int, corners: list[Value], rooted: bool = False
) -> Value:
    """The improper integral. `corners` are points at which the function may not be smooth.

    A `rooted` function has square roots, which in the last resort are presumed to be defined where they graze zero.
    """
    varying = isinstance(low, Extension) or isinstance(high, Extension)
    if Infinite not in (type(low), type(high)):
        with attempt(), suppress(Undefined):
            return _of_polynomial(function, low, high)
    if not varying and compare(low, high)[0] > 0:
        return -integrate(function, high, low, work, corners)
    if not varying and low == high:
        return NIL
    pieces = stretches(low, high, [] if varying else corners)
    with attempt(), suppress(Undefined):
        return total([in_closed_form(function, piece) for piece in pieces])
    if len(pieces) == 1 and type(low) is type(high) is Infinite:
        pieces = stretches(low, high, [NIL])
    if meter.effort:
        with attempt(), ctx.workprec(192):
            return added([_enclose(function, a, b, work, 0) for a, b in pieces], "an integral")
        # Jets pass through an integral over a finite range on which the integrand is smooth.
        with attempt(), suppress(_Singularity, Undefined), ctx.workprec(192):
            if Infinite not in (type(low), type(high)):
                return _adaptive(lambda s: function(low + (high - low) * s), NIL, UNIT, work) * (high - low)
        with attempt(), grazing(), ctx.workprec(192):
            if rooted:
                return added([_enclose(function, a, b, work, 0) for a, b in pieces], "an integral")
    try:
        return total([quadrature.estimate(function, a, b, work) for a, b in pieces])
    except Undefined as error:  # perhaps at one point only
        raise Unknown(f"an integrand involves {error}") from error


def _of_polynomial(function: Function, low: Value, high: Value) -> Value:
    terms = ((fmpq(degree + 1), c) for degree, c in coefficients(function).items())
    return total([(power(high, k) - power(low, k)) * (1 / k) * c for k, c in terms])


def _enclose(function: Function, low: Value, high: Value, work: int, splits: int) -> Value:
    finite = [midpoint(end) for end in (low, high) if type(end) is not Infinite]
    room = (finite[1] - finite[0]) / 4 if len(finite) == 2 else abs(finite[0]) + 1
    (a, before), (b, after) = _end(function, low, 1, room), _end(function, high, -1, room)
    try:
        return added([before, _adaptive(function, a, b, work), after], "an integral")
    except _Singularity as found:
        if splits > MOST_SINGULARITIES:
            raise Unknown("an integrand has many singularities") from found
        halves = ((low, found.point), (found.point, high))
        return added([_enclose(function, a, b, work, splits + 1) for a, b in halves], "an integral")


def _end(function: Function, end: Value, side: int, room: Value) -> tuple[Value, Value]:
    """A rational point near an end, and the integral between the two."""
    if type(end) is not Infinite:
        with attempt(), suppress(Undefined):
            point = midpoint(end)
            return point, (point - end) * side * ball(function(hull(end, point + room * NARROWEST * side)))
    x, best = approach(end, side), None
    for bits in (4, 5, 6, 8, 12, 16, 24, 32, 48, 64, 96):
        start = fmpq(2**bits)
        if start < room if type(end) is Infinite else 1 / start > room:
            continue
        with attempt():
            u = Germ.variable(start, 6)
            value = function(x(u)) if type(end) is Infinite else function(x(u)) * power(u, fmpq(-2))
            best = midpoint(x(start)), tail(u.of(value), summed=False)
            if type(end) is arb:
                best = best[0], best[1] + (best[0] - x(start)) * side * ball(function(hull(best[0], x(start))))
            if type(best[1]) is Infinite or best[1].rad() < TOLERANCES[meter.effort] / 100:
                break
    if best is None:
        raise Unknown("an integral cannot be bounded near an end")
    return best


def _piece(function: Function, a: Value, b: Value, work: int) -> tuple[float, Value, Value, Value]:
    """The integral from a to b, after the negative of its error, so that a heap gives the worst piece first."""
    meter.charge(3 * work)
    whole, radius, value = hull(a, b), (b - a) / 2, None
    error = float("inf")
    with attempt():
        value = function(whole) * (b - a)
        error = _error(value)
    with attempt():
        if 1e-40 < error < float("inf"):
            terms = [*taylor(function, arb(a + radius), ORDER - 2)[::2], taylor(function, whole, ORDER)[ORDER]]
            smooth = total([c * (2 * radius ** (2 * k + 1) / (2 * k + 1)) for k, c in enumerate(terms)])
            value, error = (smooth, _error(smooth)) if _error(smooth) < error else (value, error)
    if error < float("inf"):
        return -error, a, b, value
    _seek_singularity(function, a, b)
    return -error, a, b, None


def _error(value: Value) -> float:
    return max(min(float(leaf.rad()), 1e300) if leaf.is_finite() else float("inf") for leaf in leaves(value))


def _seek_singularity(function: Function, a: Value, b: Value) -> None:
    point = simplest(a, b)
    try:
        with attempt():
            function(point)
    except Undefined:
        raise _Singularity(point) from None
    if b - a < NARROWEST * (abs(point) + NARROWEST):
        raise _Singularity(point)


def middle(a: Value, b: Value) -> Value:
    """Geometric across many orders of magnitude."""
    if a * b > 0 and not fmpq(1, 16) < a / b < 16:
        return a * fmpq(2) ** (int(float((ball(b / a)).log()) / 1.3863))
    return (a + b) / 2


def _adaptive(function: Function, a: Value, b: Value, work: int) -> Value:
    pieces = [_piece(function, a, b, work)]
    stop = meter.spent + (meter.limit - meter.spent) // 3  # a wider ball is better than none
    while len(pieces) < MOST_PIECES[meter.effort] and (meter.spent < stop or pieces[0][3] is None):
        if pieces[0][3] is not None:
            mass = sum(magnitude(piece[3]) for piece in pieces)
            if -sum(piece[0] for piece in pieces) <= TOLERANCES[meter.effort] * mass:
                break
        _, low, high, _ = heappop(pieces)
        for ends in ((low, middle(low, high)), (middle(low, high), high)):
            heappush(pieces, _piece(function, *ends, work))
    if pieces[0][3] is None:
        raise Unknown("an integrand cannot be bounded")
    return total([piece[3] for piece in pieces])


def switches(body: Node) -> Iterator[Node]:
    """Quantities at whose zeros the body may have a corner or a jump."""
    if body.op == "call" and body.data in ("abs", "sign"):
        yield body.args[0]
    if body.op in ("lt", "le") or body.op == "call" and body.data in ("max", "min"):
        yield make("add", body.args[0], make("neg", body.args[1]))
    if body.op not in BINDERS:
        for arg in body.args:
            yield from switches(arg)


def corners_of(functions: list[Function]) -> list[Value]:
    return [root for function in functions for root in islice(roots(function, [UNIT]), 8)]


def _peaks(exponent: Function) -> list[Value]:
    """Where a Gaussian factor has its mass, which nodes spread around the origin could miss."""
    with attempt(), suppress(Undefined):
        terms = coefficients(exponent, 2)
        return [midpoint(divide(terms.get(1, NIL), terms.get(2, NIL) * -2))]
    return []


def _oscillating(name: str, angle: Function, amplitude: Function, ends: Stretch, work: int, cuts: list[Value]) -> Value:
    """In closed form over a finite range; else a tail at each infinite end, and the part between."""
    if Infinite not in map(type, ends):
        if not ends.low < ends.high:
            raise Unknown("a range may be reversed")
        return total([wave_by_parts(name, angle, amplitude, piece) for piece in stretches(*ends, cuts)])
    start = fmpq(max([WAVE_START, *(2 * abs(midpoint(end)).ceil() for end in ends if type(end) is not Infinite)]))
    tails = [
        wave_tail(name, angle, amplitude, start, end.direction) * (end.direction * side)
        for end, side in zip(ends, (-1, 1))
        if type(end) is Infinite
    ]
    low, high = (start * end.direction if type(end) is Infinite else end for end in ends)
    cuts = cuts + [fmpq(k) for k in (-4, 0, 4)]  # an amplitude changes fastest near the origin
    return total([*tails, integrate(lambda x: apply(name, angle(x)) * amplitude(x), low, high, work, cuts)])


@rule("integral")
def _integral(node: Node) -> Code:
    x, body = node.args[:2]
    close, (low, high) = bound(x, body), map(compiled, node.args[2:])
    bends = [bound(x, switch) for switch in dict.fromkeys(switches(body)) if x.symbol in switch.free]
    exponents = [bound(x, part.args[0]) for part in body.walk() if part.data == "exp" and x.symbol in part.free]

    wave, parts = split(body, x), list(body.walk())
    rooted = any(p.op == "call" and p.data == "sqrt" for p in parts) and all(p.op not in BINDERS for p in parts)

    def run(scope: Scope) -> Value:
        a, b, corners = low(scope), high(scope), corners_of([bend(scope) for bend in bends])
        if wave and a != b and not any(isinstance(end, Extension) for end in (a, b)):
            with attempt():
                trig, angle, amplitude = str(wave[0].data), bound(x, wave[0].args[0]), bound(x, wave[1])
                return _oscillating(trig, angle(scope), amplitude(scope), Stretch(a, b), cost(body), corners)
        if Infinite in (type(a), type(b)):
            corners += [peak for exponent in exponents for peak in _peaks(exponent(scope)) if peak not in corners][:1]
        model = filled(node, scope, NIL)
        return each_entry(lambda f: integrate(f, a, b, cost(body), corners, rooted), close(scope), model)

    return run
