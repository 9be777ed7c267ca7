"""Exact arithmetic on numbers that are rational combinations of roots of unity."""

from fractions import Fraction
from functools import reduce
from math import lcm

from flint import fmpq, fmpq_poly, fmpz_poly

from ...core.complex_terms import operation
from ...core.plugging import plugged
from ...tree import PI, TWO, I, Node, call, make
from ..kernel.build import HALF, add, div, mul, neg, sub
from ..kernel.goal import Goal
from ..kernel.rules import NoProof
from .lowering import Lowering

HIGHEST_ORDER = 720
HIGHEST_POWER = 1000


def are_equal(goal: Goal, equation: Node) -> bool:
    """Whether the two sides of an equation without letters are defined and equal, in a cyclotomic field."""
    if equation.op != "eq" or equation.free or any(side.shape for side in equation.args):
        return False
    difference = _in_exponentials(plugged(sub(*equation.args)))
    lowering = Lowering(goal, goal, frozenset())
    turns = {part: _turns(lowering, *part.args) for part in difference.walk() if operation(part) == "exp"}
    order = lcm(4, *(share.denominator for share in turns.values()))
    return order <= HIGHEST_ORDER and _Field(goal, order, {I: Fraction(1, 4), **turns}).value(difference) == 0


def _in_exponentials(node: Node) -> Node:
    match operation(node), node.args:
        case "exp", _:
            return node
        case "pow", (base, exponent) if exponent == TWO and operation(base) == "abs":
            inside = _in_exponentials(*base.args)
            return mul(inside, make("conj", inside))
        case "cos" | "sin" as name, (angle,):
            return make("re" if name == "cos" else "im", call("exp", mul(I, angle)))
    return node.map(_in_exponentials)


def _turns(lowering: Lowering, exponent: Node) -> Fraction:
    """The r of an exponent 2 pi i r."""
    growth, angle = lowering.parts(exponent)
    share = lowering.goal.poly(div(angle, mul(2, PI))).constant
    if share is None or lowering.goal.poly(growth):
        raise NoProof("not a root of unity")
    return Fraction(share)


class _Field:
    """Polynomials in a primitive root of unity, modulo the cyclotomic polynomial of its order."""

    def __init__(self, goal: Goal, order: int, turns: dict[Node, Fraction]) -> None:
        self.goal, self.order, self.turns = goal, order, turns
        self.modulus = fmpq_poly(fmpz_poly.cyclotomic(order))

    def value(self, node: Node, bar: bool = False) -> fmpq_poly:
        """That of the term, or of its conjugate."""
        self.goal.spend(1 + self.order // 16)
        if node in self.turns:
            return self._root(-self.turns[node] if bar else self.turns[node])
        match node.op, node.args:
            case "num", _:
                return fmpq_poly([fmpq(node.value.numerator, node.value.denominator)])
            case "add", terms:
                return sum((self.value(term, bar) for term in terms), fmpq_poly())
            case "neg", (inside,):
                return -self.value(inside, bar)
            case "mul", factors:
                return reduce(self._times, (self.value(factor, bar) for factor in factors))
            case "div", (above, below):
                return self._times(self.value(above, bar), self._reciprocal(self.value(below, bar)))
            case "pow", (base, exponent):
                return self._power(self.value(base, bar), self.value(exponent))
            case "conj" | "complex", (inside,):
                return self.value(inside, bar != (node.op == "conj"))
            case "re", (inside,):
                return self.value(mul(HALF, add(inside, make("conj", inside))))
            case "im", (inside,):
                return self.value(make("re", mul(neg(I), inside)))
        raise NoProof("not a combination of roots of unity")

    def _root(self, share: Fraction) -> fmpq_poly:
        return fmpq_poly([0, 1]) ** (int(share * self.order) % self.order) % self.modulus

    def _times(self, a: fmpq_poly, b: fmpq_poly) -> fmpq_poly:
        self.goal.spend(a.numer().height_bits() * self.order // 256)
        return a * b % self.modulus

    def _reciprocal(self, a: fmpq_poly) -> fmpq_poly:
        """The modulus is irreducible, so Euclid's algorithm ends at 1."""
        if a == 0:
            raise NoProof("division by zero")
        _, inverse, _ = a.xgcd(self.modulus)
        return inverse

    def _power(self, base: fmpq_poly, exponent: fmpq_poly) -> fmpq_poly:
        if exponent.degree() > 0 or exponent.denom() != 1 or abs(count := int(exponent[0].p)) > HIGHEST_POWER:
            raise NoProof("not a small whole power")
        return reduce(self._times, [base if count >= 0 else self._reciprocal(base)] * abs(count), fmpq_poly([1]))
