"""Concrete stand-ins for the arbitrary smooth functions that a claim speaks of."""

from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

from flint import fmpq

from ..budget import meter
from ..numbers.reals import NIL, Value, total
from ..numbers.scalars import power


class _Term(NamedTuple):
    """factor * (weights . arguments + shift)^degree."""

    degree: int
    factor: int
    shift: int
    weights: list[int]

    def at(self, arguments: list[Value]) -> Value:
        linear = total([x * weight for x, weight in zip(arguments, self.weights)])
        return power(linear + self.shift, fmpq(self.degree)) * self.factor

    def describe(self, letters: list[str]) -> str:
        linear = " + ".join(f"{weight}{letter}" for weight, letter in zip(self.weights, letters))
        return f"{self.factor}({linear} + {self.shift})^{self.degree}"


@lru_cache(maxsize=256)
def _terms(digits: tuple[int, ...], degree: int, arity: int, component: int) -> list[_Term]:
    def term(k: int) -> _Term:
        factor, shift, *weights = (digits[(7 * k + 3 * component + place) % len(digits)] for place in range(2 + arity))
        return _Term(k, factor or 1, shift, [weight or 1 for weight in weights])

    return [term(k) for k in range(1, degree + 1)]


def _coefficient(c: Value, argument: Any) -> int | Fraction | float:
    """A rational in a form that suits an argument: a Fraction would turn an array of floats into one of objects."""
    if c.q == 1:
        return int(c.p)
    exact = Fraction(int(c.p), int(c.q))
    return float(exact) if getattr(argument, "dtype", "O") != "O" else exact


@dataclass(frozen=True)
class ArbitraryFunction:
    """The polynomial sum of c_k (u_k + d_k)^k, where each u_k is linear in the arguments.

    `digits` are small whole numbers, used round and round, so that any number of arguments is served.
    """

    digits: tuple[int, ...]
    degree: int
    line: tuple[Value, Value] = (NIL, NIL)  # a constant and a multiple of the first argument, added to meet givens

    def __call__(self, arguments: list[Value], component: int = 0) -> Value:
        meter.charge(4 * self.degree * len(arguments))
        constant, slope = self.line
        terms = _terms(self.digits, self.degree, len(arguments), component)
        return arguments[0] * slope + constant + total([term.at(arguments) for term in terms])

    def on_any_numbers(self, arguments: list[Any], component: int = 0) -> Any:
        """Its value by +, * and ** alone, as for Fractions, SymPy's expressions or NumPy's arrays."""
        first = arguments[0]
        constant, slope = (_coefficient(c, first) for c in self.line)
        value = first * slope + constant
        for term in _terms(self.digits, self.degree, len(arguments), component):
            linear = sum(x * weight for x, weight in zip(arguments, term.weights))
            value = value + (linear + term.shift) ** term.degree * term.factor
        return value

    def describe(self, arity: int) -> str:
        letters = ["t"] if arity == 1 else [f"t{place + 1}" for place in range(arity)]
        terms = [term.describe(letters) for term in _terms(self.digits, self.degree, arity, 0)]
        terms += [f"{c}{letter}" for c, letter in zip(self.line, ("", letters[0])) if c]
        return f"({', '.join(letters)}) ↦ {' + '.join(terms)}".replace("+ -", "- ")
