"""Certified bounds for closed terms, by ball arithmetic."""

from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction

from flint import arb, ctx, fmpq

from ...elementary import ELEMENTARY
from ...tree import PI, Node
from ..kernel.goal import Goal
from ..kernel.normal_form import Atom, Poly, Rational, read
from ..kernel.rules import NoProof

# Bits, tried in turn. The last tells apart numbers that agree to a thousand digits.
PRECISIONS = (64, 256, 4096)
# A bound beyond 2 to this power, or nearer to zero than its reciprocal, is too long to write as a fraction.
WIDEST_EXPONENT = 100_000
BALL_FUNCTIONS = {row.name: row.ball for row in ELEMENTARY.values() if row.ball}


@contextmanager
def precision(bits: int) -> Iterator[None]:
    """Work with balls of so many bits."""
    before, ctx.prec = ctx.prec, bits
    try:
        yield
    finally:
        ctx.prec = before


def exactly(value: Rational) -> arb:
    return arb(fmpq(value.numerator, value.denominator))


def ball(goal: Goal, poly: Poly) -> arb:
    """A ball that contains a closed normal form, at the current precision."""
    total = arb(0)
    for monomial, coefficient in poly:
        term = exactly(coefficient)
        for atom, exponent in monomial:
            value = _of_atom(goal, atom)
            term *= _raised(value, exponent)
        total += term
    return total


def _raised(value: arb, exponent: Rational) -> arb:
    if exponent == 1:
        return value
    return value * value if exponent == 2 else value ** exactly(exponent)


def _of_atom(goal: Goal, atom: Atom) -> arb:
    if atom.is_compound:
        return ball(goal, atom.argument)
    return goal.remember(("ball", atom, ctx.prec), lambda: _by_table(goal, atom))


def _by_table(goal: Goal, atom: Atom) -> arb:
    for enclosure in goal.table.enclosures.of(atom.node):
        if (found := goal.attempt(enclosure, goal, atom.node)) is not None:
            return found
    raise NoProof("no enclosure")


def of_constant(goal: Goal, node: Node) -> arb:
    return arb.pi() if node == PI else arb.const_e()


def of_function(goal: Goal, node: Node) -> arb:
    return BALL_FUNCTIONS[str(node.data)](ball(goal, read(node.args[0])))


def ends(value: arb) -> tuple[Fraction, Fraction]:
    """The least and greatest points of a ball."""
    if not value.is_finite():
        raise NoProof("no finite enclosure")
    middle, radius = _dyadic(value.mid()), _dyadic(value.rad())
    return middle - radius, middle + radius


def _dyadic(value: arb) -> Fraction:
    mantissa, exponent = map(int, value.man_exp())
    if abs(exponent) > WIDEST_EXPONENT:
        raise NoProof("too large or too small")
    return mantissa * Fraction(2) ** exponent


def bounds(goal: Goal, poly: Poly, bits: int) -> tuple[Fraction, Fraction]:
    """Rational numbers between which a closed normal form lies."""
    if (constant := poly.constant) is not None:
        return Fraction(constant), Fraction(constant)
    with precision(bits):
        return ends(ball(goal, poly))


def closed_sign(goal: Goal, poly: Poly) -> int:
    """1 or -1 if the sign is certain, else 0."""
    for bits in PRECISIONS:
        with precision(bits):
            value = goal.attempt(ball, goal, poly)
            if value is None:
                return 0
            if value > 0:
                return 1
            if value < 0:
                return -1
    return 0
