"""Truncated Taylor series, which carry derivatives through an evaluation."""

from collections.abc import Callable

from flint import arb, fmpq

from ..budget import Unknown, meter
from .scalars import HALF, NIL, UNIT, Extension, Value, apply, ball, divide, new_level, power, sign, total


class Jet(Extension):
    """Taylor coefficients at a point. An operation succeeds only where its result is smooth around that point."""

    __slots__ = ("terms",)

    def __init__(self, level: int, terms: list[Value]) -> None:
        self.level, self.terms = level, terms
        meter.spent += len(terms)

    @classmethod
    def variable(cls, point: Value, order: int = 1) -> "Jet":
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
        if len(a) == 2 == len(b):
            return Jet(self.level, [a[0] * b[0], a[0] * b[1] + a[1] * b[0]])
        meter.spent += len(a) ** 2 // 2
        return Jet(self.level, [total([a[j] * b[k - j] for j in range(k + 1)]) for k in range(min(len(a), len(b)))])

    def shifted(self, constant: Value) -> Value:
        return Jet(self.level, [self.terms[0] + constant, *self.terms[1:]])

    def scaled(self, constant: Value) -> Value:
        return Jet(self.level, [term * constant for term in self.terms])

    def sign(self) -> int:
        if side := sign(self.terms[0]):
            return side
        raise Unknown("a function may not be smooth at the point")

    def power(self, exponent: Value) -> Value:
        if type(exponent) is fmpq and exponent == 1:
            return self
        value = power(self.terms[0], exponent)
        if not (type(exponent) is fmpq and exponent.q == 1 and exponent > 0):
            self.sign()
        return self._integrate(value, lambda x: power(x, exponent - 1) * exponent)

    def apply(self, name: str) -> Value:
        if name == "abs":
            return self.scaled(fmpq(self.sign()))
        value = apply(name, self.terms[0])
        if name in ("sign", "floor"):
            (self - value if name == "floor" else self).sign()
            return value
        if name == "sqrt":
            return self.power(HALF)
        if name == "exp":
            return self._exponential(value)
        if name in ("arcsin", "arccos"):
            (1 - self * self).sign()
        return self._integrate(value, _DERIVATIVES.get(name) or (lambda x: apply(f"psi{int(name[3:]) + 1}", x)))

    def _integrate(self, value: Value, derivative: Callable[[Value], Value]) -> Value:
        """f of this jet, from f at the point and the function f', by the chain rule."""
        a = self.terms
        if len(a) == 2:
            return Jet(self.level, [value, derivative(a[0]) * a[1]])
        slope = Jet(self.level, [a[k] * k for k in range(1, len(a))]) * derivative(Jet(self.level, a[:-1]))
        return Jet(self.level, [value, *(term * fmpq(1, k) for k, term in enumerate(slope.terms, 1))])

    def _exponential(self, value: Value) -> Value:
        a, result = self.terms, [value]
        meter.spent += len(a) ** 2 // 2
        for k in range(1, len(a)):
            result.append(total([a[j] * result[k - j] * fmpq(j, k) for j in range(1, k + 1)]))
        return Jet(self.level, result)


_DERIVATIVES: dict[str, Callable[[Value], Value]] = {
    "ln": lambda x: divide(UNIT, x),
    "sin": lambda x: apply("cos", x),
    "cos": lambda x: -apply("sin", x),
    "arcsin": lambda x: power(1 - x * x, -HALF),
    "arccos": lambda x: -power(1 - x * x, -HALF),
    "arctan": lambda x: divide(UNIT, power(x, fmpq(2)) + 1),
    "erf": lambda x: apply("exp", -power(x, fmpq(2))) * (2 / arb.pi().sqrt()),
    "Phi": lambda x: apply("exp", power(x, fmpq(2)) * -HALF) * (2 * arb.pi()).rsqrt(),
    "gamma": lambda x: apply("gamma", x) * apply("psi0", x),
}


def leaves(value: Value) -> list[Value]:
    """The balls in a number, or in a jet of any depth."""
    return [leaf for term in value.terms for leaf in leaves(term)] if isinstance(value, Jet) else [ball(value)]


def magnitude(value: Value) -> float:
    return abs(float(ball(value))) if not isinstance(value, Jet) else max(abs(float(leaf)) for leaf in leaves(value))


def blurred(value: Value, error: float) -> Value:
    """An estimate, widened by its likely error."""
    meter.estimated = True
    if isinstance(value, Jet):
        return Jet(value.level, [blurred(term, error) for term in value.terms])
    return value + arb(0, error)


def taylor(function: Callable[[Value], Value], point: Value, order: int) -> list[Value]:
    """The Taylor coefficients of a function at a point, or their ranges over a ball, up to this order."""
    x = Jet.variable(point, order)
    value = function(x)
    return [x.coefficient(value, k) for k in range(order + 1)]
