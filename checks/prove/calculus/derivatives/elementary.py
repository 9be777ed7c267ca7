"""The derivatives of the elementary functions."""

from collections.abc import Callable

from ....tree import ONE, PI, TRUE, TWO, ZERO, Node, call
from ...kernel.build import lt, ne
from .constructors import add, div, mul, neg, power, sub


def _cosine(u: Node) -> Node:
    return call("sqrt", sub(ONE, power(u, 2)))


# name -> u -> (the derivative at u, an open condition on u)
DERIVATIVES: dict[object, Callable[[Node], tuple[Node, Node]]] = {
    "sqrt": lambda u: (div(ONE, mul(TWO, call("sqrt", u))), lt(ZERO, u)),
    "exp": lambda u: (call("exp", u), TRUE),
    "ln": lambda u: (div(ONE, u), lt(ZERO, u)),
    "abs": lambda u: (div(u, call("abs", u)), ne(u, ZERO)),
    "sign": lambda u: (ZERO, ne(u, ZERO)),
    "floor": lambda u: (ZERO, lt(call("floor", u), u)),
    "ceil": lambda u: (ZERO, lt(u, call("ceil", u))),
    "erf": lambda u: (div(mul(TWO, call("exp", neg(power(u, 2)))), call("sqrt", PI)), TRUE),
    "Phi": lambda u: (div(call("exp", neg(div(power(u, 2), TWO))), call("sqrt", mul(TWO, PI))), TRUE),
    "sin": lambda u: (call("cos", u), TRUE),
    "cos": lambda u: (neg(call("sin", u)), TRUE),
    "tan": lambda u: (div(ONE, power(call("cos", u), 2)), ne(call("cos", u), ZERO)),
    "arcsin": lambda u: (div(ONE, _cosine(u)), lt(power(u, 2), ONE)),
    "arccos": lambda u: (neg(div(ONE, _cosine(u))), lt(power(u, 2), ONE)),
    "arctan": lambda u: (div(ONE, add(ONE, power(u, 2))), TRUE),
    "sinh": lambda u: (call("cosh", u), TRUE),
    "cosh": lambda u: (call("sinh", u), TRUE),
    "tanh": lambda u: (sub(ONE, power(call("tanh", u), 2)), TRUE),
}
