"""Integrals of a sine or cosine of a linear function, times an amplitude that is a polynomial or falls like a power."""

from collections.abc import Callable
from dataclasses import dataclass

from flint import acb, acb_poly, arb

from ...tree import ONE, Node
from ..budget import meter
from ..errors import Undefined, Unknown
from ..evaluate.compiler import bound
from ..evaluate.scope import Scope
from ..numbers import growth as rates
from ..numbers.asymptotic import Expansion
from ..numbers.functions import cos, sin
from ..numbers.polynomials import coefficients
from ..numbers.reals import NIL, UNIT, Function, Value, ball, is_real, sign
from ..numbers.scalars import Elementary
from .closed_forms import Subinterval, accurate
from .tails import tail

DEPTH = 8


@dataclass(frozen=True)
class Oscillation:
    """The function sinusoid(angle(x)) * amplitude(x)."""

    sinusoid: Function  # sin or cos
    angle: Function
    amplitude: Function

    def __call__(self, x: Value) -> Value:
        return self.sinusoid(self.angle(x)) * self.amplitude(x)

    def _part_of(self, z: Value) -> Value:
        """The integral wanted, from that with exp(i angle) in place of the sinusoid."""
        return z.imag if self.sinusoid is sin else z.real

    def tail(self, start: Value, side: int) -> Value:
        """The integral over the x for which side * x is past the start.

        From T on, that of u^-p exp(iwu) is T^(1-p) E_p(-iwT), where E_p is the exponential integral.
        """
        frequency, phase = _frequency_and_phase(lambda u: self.angle(u * side))
        u = Expansion.variable(start, DEPTH)
        amplitude = u.of(self.amplitude(u * side))
        if not amplitude.terms or rates.power_of(amplitude.leading.growth) is None:
            raise Unknown("an amplitude does not fall like a power")
        result = arb(0)
        for term in amplitude.terms:
            if term.rough or (exponent := rates.power_of(term.growth)) is None:
                size = Expansion(u.level, u.frame, [term._replace(coefficient=UNIT)])
                result += ball(tail(size, summed=False)) * term.coefficient * arb(0, 1)
            elif exponent < 0:
                exponential_integral = acb(0, -frequency * start).expint(-ball(exponent))
                integral = exponential_integral * phase * ball(start) ** ball(1 + exponent)
                result += self._part_of(integral) * term.coefficient
        if amplitude.trend() >= 0 and amplitude.sign():  # by parts, powers that do not fall swing about a finite centre
            raise Undefined("an integral that oscillates without end")
        return result

    def by_parts(self, interval: Subinterval) -> Value:
        """The integral over a finite range, if the amplitude is a polynomial."""
        x = interval.unknown()
        frequency, phase = _frequency_and_phase(self.angle)
        terms = x.terms_of(self.amplitude(x))
        if not all(map(is_real, (*terms.values(), *interval))):
            raise Unknown("an integrand depends on another varying quantity")
        rate, degree = acb(0, frequency), max(terms)
        meter.charge(20 * (degree + 1))
        q = [acb(0)] * (degree + 2)  # the coefficients of the polynomial with q' + iwq = amplitude
        for k in range(degree, -1, -1):
            q[k] = (ball(terms.get(k, NIL)) - q[k + 1] * (k + 1)) / rate
        rise = interval.across(lambda end: acb_poly(q)(ball(end)) * (rate * ball(end)).exp())
        return accurate(self._part_of(rise * phase))


def _frequency_and_phase(angle: Function) -> tuple[Value, Value]:
    """w and exp(ic), if the angle is wx + c."""
    line = coefficients(angle, 1)
    w, c = line.get(1, NIL), line.get(0, NIL)
    if not (is_real(w) and is_real(c) and sign(w)):
        raise Unknown("an integrand does not oscillate steadily")
    return ball(w), acb(0, ball(c)).exp()


def _factored(body: Node, x: Node) -> tuple[Node, Node] | None:
    """A factor that is a sine or cosine depending on x, and the body without it."""
    if body.shape or x.symbol not in body.free:
        return None
    if body.op == "call" and body.data in ("sin", "cos"):
        return body, ONE
    multiplied = {"mul": body.args, "neg": body.args, "div": body.args[:1]}.get(body.op, ())
    for k, arg in enumerate(multiplied):
        if found := _factored(arg, x):
            sinusoid, rest = found
            return sinusoid, Node(body.op, (*body.args[:k], rest, *body.args[k + 1 :]))
    return None


def oscillation_in(body: Node, x: Node) -> Callable[[Scope], Oscillation] | None:
    """Code that gives the body as an oscillation in x, if it has such a factor."""
    if (found := _factored(body, x)) is None:
        return None
    factor, rest = found
    sinusoid: Elementary = sin if factor.data == "sin" else cos
    angle, amplitude = bound(x, *factor.args), bound(x, rest)
    return lambda scope: Oscillation(sinusoid, angle(scope), amplitude(scope))
