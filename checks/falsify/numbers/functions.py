"""The named functions of the tree, each a primitive of `scalars` or built from them, so that any scalar serves."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial
from math import comb

from flint import arb, fmpq

from ..budget import Undefined, Unknown, meter
from .scalars import HALF, NIL, UNIT, Value, apply, divide, integer, is_real, power, sign, total, whole

LONGEST_PRODUCT = 2000  # beyond this many factors, a binomial coefficient comes from the gamma function


def _factorial(n: Value) -> Value:
    return apply("gamma", n + 1)


def _root(x: Value, degree: Value) -> Value:
    if sign(x) >= 0:
        return power(x, divide(UNIT, degree))
    if integer(degree, "a root of a negative number with a degree") % 2 == 0:
        raise Undefined("an even root of a negative number")
    return -power(-x, divide(UNIT, degree))


def _binomial(n: Value, k: Value) -> Value:
    if is_real(k):
        factors = integer(k, "a binomial coefficient with a lower index")
        if (
            (type(n) is fmpq or type(n) is arb and n.is_exact() and 0 < n < 2**64)
            and (top := whole(n)) is not None
            and top >= 0
        ):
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


def _larger(a: Value, b: Value) -> Value:
    if is_real(a) and is_real(b) and arb in (type(a), type(b)):
        return a if a >= b else b if b >= a else arb(a).max(arb(b))
    return a if sign(a - b) >= 0 else b


_PRIMITIVES = (
    *("sqrt", "exp", "ln", "abs", "sign", "floor", "gamma", "erf", "Phi"),
    *("sin", "cos", "arcsin", "arccos", "arctan"),
)
FUNCTIONS: dict[str, Callable[..., Value]] = {
    **{name: partial(apply, name) for name in _PRIMITIVES},
    "ceil": lambda x: -apply("floor", -x),
    "factorial": _factorial,
    "sinh": lambda x: (apply("exp", x) - apply("exp", -x)) * HALF,
    "cosh": lambda x: (apply("exp", x) + apply("exp", -x)) * HALF,
    "tanh": lambda x: 1 - divide(fmpq(2), apply("exp", x * 2) + 1),
    "root": _root,
    "binom": _binomial,
    "max": _larger,
    "min": lambda a, b: -_larger(-a, -b),
}


@lru_cache(maxsize=256)
def _terms(digits: tuple[int, ...], degree: int, arity: int, component: int) -> list[tuple[int, int, list[int]]]:
    def digit(k: int, place: int) -> int:
        return digits[(7 * k + 3 * component + place) % len(digits)]

    return [
        (digit(k, 0) or 1, digit(k, 1), [digit(k, 2 + place) or 1 for place in range(arity)])
        for k in range(1, degree + 1)
    ]


@dataclass(frozen=True)
class Smooth:
    """A stand-in for an arbitrary smooth function: the sum of c_k (u_k + d_k)^k, each u_k linear in the arguments.

    `digits` are small whole numbers, used round and round, so that any number of arguments is served.
    """

    digits: tuple[int, ...]
    degree: int
    line: tuple[Value, Value] = (NIL, NIL)  # a constant and a multiple of the first argument, added to meet givens

    def __call__(self, arguments: list[Value], component: int = 0) -> Value:
        meter.charge(4 * self.degree * len(arguments))
        return arguments[0] * self.line[1] + self.line[0] + total([
            power(total([x * weight for x, weight in zip(arguments, weights)]) + shift, fmpq(k)) * factor
            for k, (factor, shift, weights) in enumerate(_terms(self.digits, self.degree, len(arguments), component), 1)
        ])  # fmt: skip

    def describe(self, arity: int) -> str:
        letters = ["t"] if arity == 1 else [f"t{place + 1}" for place in range(arity)]
        terms = [
            f"{factor}({' + '.join(f'{w}{t}' for w, t in zip(weights, letters))} + {shift})^{k}"
            for k, (factor, shift, weights) in enumerate(_terms(self.digits, self.degree, arity, 0), 1)
        ]
        terms += [f"{c}{t}" for c, t in zip(self.line, ("", letters[0])) if c]
        return f"({', '.join(letters)}) ↦ {' + '.join(terms)}".replace("+ -", "- ")
