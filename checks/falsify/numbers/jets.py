"""Truncated Taylor series (jets), which carry derivatives through an evaluation."""

from flint import arb, fmpq

from ..budget import meter
from ..errors import Undefined, Unknown
from .certainty import Uncertified, estimated
from .reals import HALF, NIL, UNIT, Function, Value, ball, is_integer, sign, total
from .scalars import Elementary, Extension, absolute, exp, floor, new_level, power, signum, sqrt

_NOT_SMOOTH = "a function may not be smooth at the point"


class Jet(Extension):
    """Taylor coefficients at a point. An operation succeeds only where its result is smooth around that point."""

    __slots__ = ("terms",)

    def __init__(self, level: int, terms: list[Value]) -> None:
        self.level = level
        self.terms = terms
        meter.spent += len(terms)

    @classmethod
    def variable(cls, point: Value, order: int = 1) -> "Jet":
        """A new variable at a point, which carries derivatives up to this order."""
        return cls(new_level(), [point, UNIT, *[NIL] * (order - 1)])

    def coefficient(self, value: Value, k: int) -> Value:
        """The kth Taylor coefficient of a value computed from this variable."""
        if isinstance(value, Jet) and value.level == self.level:
            return value.terms[k]
        return NIL if k else value

    def plus(self, other: "Jet") -> Value:
        return Jet(self.level, [a + b for a, b in zip(self.terms, other.terms)])

    def times(self, other: "Jet") -> Value:
        a, b = self.terms, other.terms
        if len(a) == 2 == len(b):  # by far the commonest case
            return Jet(self.level, [a[0] * b[0], a[0] * b[1] + a[1] * b[0]])
        meter.spent += len(a) ** 2 // 2
        length = min(len(a), len(b))
        return Jet(self.level, [total([a[j] * b[k - j] for j in range(k + 1)]) for k in range(length)])

    def shifted(self, constant: Value) -> Value:
        return Jet(self.level, [self.terms[0] + constant, *self.terms[1:]])

    def scaled(self, constant: Value) -> Value:
        return Jet(self.level, [term * constant for term in self.terms])

    def sign(self) -> int:
        if side := sign(self.terms[0]):
            return side
        raise Unknown(_NOT_SMOOTH)

    def power(self, exponent: Value) -> Value:
        if type(exponent) is fmpq and exponent == 1:
            return self
        value = power(self.terms[0], exponent)
        if not (is_integer(exponent) and exponent > 0):
            self.sign()  # raises Unknown at 0
        return self._chain_rule(value, lambda x: power(x, exponent - 1) * exponent)

    def apply(self, function: Elementary) -> Value:
        if function is absolute:
            return self.scaled(fmpq(self.sign()))
        value = function(self.terms[0])
        if function is exp:
            return self._exponential(value)
        if function is signum or function is floor:
            from_jump = self - value if function is floor else self
            from_jump.sign()  # raises Unknown at the jump
            return value
        if function is sqrt:
            return self.power(HALF)
        if function.derivative is None:
            raise Unknown(_NOT_SMOOTH)
        try:
            return self._chain_rule(value, function.derivative)
        except Undefined as error:  # the function has a value here but no derivative, as arcsin has at 1
            raise Unknown(_NOT_SMOOTH) from error

    def _chain_rule(self, value: Value, derivative: Function) -> Value:
        """f of this jet, from the value of f at the point and the function f'."""
        a = self.terms
        if len(a) == 2:
            return Jet(self.level, [value, derivative(a[0]) * a[1]])
        inner_slope = Jet(self.level, [a[k] * k for k in range(1, len(a))])
        slope = inner_slope * derivative(Jet(self.level, a[:-1]))
        return Jet(self.level, [value, *(term * fmpq(1, k) for k, term in enumerate(slope.terms, 1))])

    def _exponential(self, value: Value) -> Value:
        """By the recurrence that y' = x' y gives for y = exp x."""
        a, result = self.terms, [value]
        meter.spent += len(a) ** 2 // 2
        for k in range(1, len(a)):
            result.append(total([a[j] * result[k - j] * fmpq(j, k) for j in range(1, k + 1)]))
        return Jet(self.level, result)


def taylor(function: Function, point: Value, order: int) -> list[Value]:
    """The Taylor coefficients of a function at a point, or their ranges over a ball, up to this order.

    >>> taylor(exp, NIL, 3)
    [1, 1, 1/2, 1/6]
    """
    x = Jet.variable(point, order)
    value = function(x)
    return [x.coefficient(value, k) for k in range(order + 1)]


def balls_in(value: Value) -> list[Value]:
    """The balls in a number, or in a jet of any depth."""
    if isinstance(value, Jet):
        return [part for term in value.terms for part in balls_in(term)]
    return [ball(value)]


def magnitude(value: Value) -> float:
    """Roughly the size of a number, or of the largest coefficient of a jet."""
    if isinstance(value, Jet):
        return max(abs(float(part)) for part in balls_in(value))
    return abs(float(ball(value)))


def _widened(value: Value, error: float) -> Value:
    if isinstance(value, Jet):
        return Jet(value.level, [_widened(term, error) for term in value.terms])
    return value + arb(0, error)


def estimate_with_error(value: Value, error: float) -> Uncertified:
    """A number, or each coefficient of a jet, as an estimate that is widened by its likely error."""
    return estimated(_widened(value, error))
