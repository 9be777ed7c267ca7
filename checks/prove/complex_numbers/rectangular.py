"""Arithmetic on x + iy, where x and y are real trees of one shape.

A term is defined just where both its parts are, so a part that drops out leaves a multiple of 0 behind.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from ...core.sorts import Sort
from ...tree import ONE, ZERO, Node, call, make, var
from ..kernel.build import add, div, mul, neg, power


class Rectangular(NamedTuple):
    real: Node
    imaginary: Node

    def map(self, change: Callable[[Node], Node]) -> "Rectangular":
        """After a linear map."""
        x, y = (None if is_nought(part) else change(part) for part in self)
        if x is None and y is None:
            x = change(self.real)
        return Rectangular(x or nought_like(y or ZERO), y or nought_like(x or ZERO))

    @property
    def conjugate(self) -> "Rectangular":
        return self if is_nought(self.imaginary) else Rectangular(self.real, neg(self.imaginary))

    @property
    def squared_modulus(self) -> Node:
        return add(*(power(make("norm", part) if part.shape else part, 2) for part in self if not is_nought(part)))


def is_nought(part: Node) -> bool:
    return part == ZERO or part.op == "zeros"


def nought_like(part: Node) -> Node:
    return Node("zeros", shape=part.shape) if part.shape else ZERO


def of_real(x: Node) -> Rectangular:
    return Rectangular(x, nought_like(x))


def real_letter(letter: Node, name: str) -> Node:
    """A real letter that belongs to a complex one, whose own name takes the place of `{}`."""
    spelling = name.replace("{}", letter.symbol.name)
    return var(replace(letter.symbol, name=spelling, sort=Sort.REAL), letter.shape)


def of_letter(letter: Node) -> Rectangular:
    return Rectangular(real_letter(letter, r"{\operatorname{Re} {}}"), real_letter(letter, r"{\operatorname{Im} {}}"))


def needing(value: Node, *others: Node) -> Node:
    """The value, defined only where some other scalars are too."""
    partial = [other for other in others if not _is_total(other)]
    return add(value, make("mul", ZERO, *partial)) if partial else value


def _is_total(node: Node) -> bool:
    is_safe = node.op in ("num", "var", "add", "neg", "mul", "matmul", "transpose") or node.data in ("pi", "sin", "cos")
    return (is_safe or node.data == "exp") and all(map(_is_total, node.args))


def plus(*terms: Rectangular) -> Rectangular:
    sums = ([part for part in parts if not is_nought(part)] or parts[:1] for parts in zip(*terms))
    return Rectangular(*(add(*parts) for parts in sums))


def times(z: Rectangular, w: Rectangular, op: str = "mul") -> Rectangular:
    """The product of numbers, or by a number, or of matrices if `op` says so."""

    def by(a: Node, b: Node) -> Node:
        return mul(a, b) if op == "mul" else make(op, a, b)

    def scaled(a: Node) -> Rectangular:
        return w.map(lambda b: by(a, b))

    a, b = z
    if is_nought(b):
        return scaled(a)
    c, d = scaled(b)
    turned = Rectangular(d if is_nought(d) else neg(d), c)
    return turned if is_nought(a) else plus(scaled(a), turned)


def over(z: Rectangular, w: Rectangular) -> Rectangular:
    c, d = w
    if is_nought(d):
        return z.map(lambda part: div(part, c))
    if is_nought(c):
        return times(z, Rectangular(ZERO, div(-1, d)))
    return times(z, w.conjugate).map(lambda part: div(part, w.squared_modulus))


def at_angle(length: Node, angle: Node) -> Rectangular:
    """Euler's formula."""
    if angle == ZERO:
        return of_real(length)
    return Rectangular(mul(length, call("cos", angle)), mul(length, call("sin", angle)))


def exponential(z: Rectangular) -> Rectangular:
    x, y = z
    return at_angle(ONE if x == ZERO else call("exp", x), y)


def sinh(z: Rectangular) -> Rectangular:
    x, y = z
    return Rectangular(mul(call("sinh", x), call("cos", y)), mul(call("cosh", x), call("sin", y)))


def cosh(z: Rectangular) -> Rectangular:
    x, y = z
    return Rectangular(mul(call("cosh", x), call("cos", y)), mul(call("sinh", x), call("sin", y)))


def cos(z: Rectangular) -> Rectangular:
    """cosh(iz)"""
    x, y = z
    return cosh(Rectangular(neg(y), x))


def sin(z: Rectangular) -> Rectangular:
    """sinh(iz)/i"""
    x, y = z
    u, v = sinh(Rectangular(neg(y), x))
    return Rectangular(v, neg(u))


FUNCTIONS: dict[str, Callable[[Rectangular], Rectangular]] = {
    "exp": exponential,
    "sin": sin,
    "cos": cos,
    "sinh": sinh,
    "cosh": cosh,
    "tan": lambda z: over(sin(z), cos(z)),
    "tanh": lambda z: over(sinh(z), cosh(z)),
}
