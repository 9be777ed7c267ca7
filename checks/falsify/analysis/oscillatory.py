"""Integrals of a sine or cosine of a linear function, times an amplitude that is a polynomial or falls like a power."""

from collections.abc import Callable

from flint import acb, acb_poly, arb, fmpq

from ...tree import ONE, Node
from ..budget import Undefined, Unknown, meter
from ..numbers import growth as rates
from ..numbers.asymptotic import Germ
from ..numbers.polynomials import coefficients
from ..numbers.scalars import NIL, Value, ball, is_real, sign
from .closed_forms import Stretch, accurate
from .tails import tail

Function = Callable[[Value], Value]
DEPTH = 8


def split(body: Node, x: Node) -> tuple[Node, Node] | None:
    """A factor that is a sine or cosine depending on x, and the body without it."""
    if body.op == "call" and body.data in ("sin", "cos") and x.symbol in body.free:
        return body, ONE
    for k, arg in enumerate(body.args if body.op in ("mul", "neg") else body.args[:1] if body.op == "div" else ()):
        if not body.shape and (found := split(arg, x)):
            return found[0], Node(body.op, (*body.args[:k], found[1], *body.args[k + 1 :]))
    return None


def _steady(angle: Function) -> tuple[Value, Value]:
    """w and exp(ic), if the angle is wx + c."""
    line = coefficients(angle, 1)
    if not all(map(is_real, line.values())) or not sign(line.get(1, NIL)):
        raise Unknown("an integrand does not oscillate steadily")
    return ball(line[1]), acb(0, ball(line.get(0, NIL))).exp()


def wave_tail(name: str, angle: Function, amplitude: Function, start: Value, side: int) -> Value:
    """The integral over the x for which side * x is past the start.

    From T on, that of u^-p exp(iwu) is T^(1-p) E_p(-iwT), where E_p is the exponential integral.
    """
    frequency, turn = _steady(lambda u: angle(u * side))
    u = Germ.variable(start, DEPTH)
    germ = u.of(amplitude(u * side))
    if not germ.terms or rates.power_of(germ.terms[0].growth) is None:
        raise Unknown("an amplitude does not fall like a power")
    result = arb(0)
    for term in germ.terms:
        if term.rough or (exponent := rates.power_of(term.growth)) is None:
            size = Germ(u.level, u.frame, [term._replace(coefficient=fmpq(1))])
            result += ball(tail(size, summed=False)) * term.coefficient * arb(0, 1)
        elif exponent < 0:
            part = acb(0, -frequency * start).expint(-ball(exponent)) * turn * ball(start) ** ball(1 + exponent)
            result += (part.imag if name == "sin" else part.real) * term.coefficient
    if germ.trend() >= 0 and germ.sign():  # by parts, the powers that do not fall swing about a finite centre
        raise Undefined("an integral that oscillates without end")
    return result


def wave_by_parts(name: str, angle: Function, amplitude: Function, stretch: Stretch) -> Value:
    """The integral over a finite range, if the amplitude is a polynomial."""
    x, (frequency, turn) = stretch.unknown(), _steady(angle)
    terms = x.terms_of(amplitude(x))
    if not all(map(is_real, (*terms.values(), *stretch))):
        raise Unknown("an integrand depends on another varying quantity")
    rate = acb(0, frequency)
    meter.charge(20 * (max(terms) + 1))
    primitive = [acb(0)]  # the coefficients, from the highest, of the q with q' + iwq = amplitude
    for k in range(max(terms), -1, -1):
        primitive.append((ball(terms.get(k, NIL)) - primitive[-1] * (k + 1)) / rate)
    rise = stretch.across(lambda end: acb_poly(primitive[::-1])(ball(end)) * (rate * ball(end)).exp()) * turn
    return accurate(rise.imag if name == "sin" else rise.real)
