"""The functions of one number that a page may name, and what each means.

Those of `tree.FUNCTIONS` are read by their own names. Any other is one row here, written in terms of those.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from ..tree import FUNCTIONS, ONE, TWO, Node, call, make, num


class Function(NamedTuple):
    meaning: Callable[[Node], Node]
    spellings: str = ""  # its other names, as in \operatorname{asinh}
    inverse: str = ""  # what an exponent of −1 after its name makes of it


def _over(top: Node, bottom: Node) -> Node:
    return make("div", top, bottom)


def _plus(first: Node, second: Node) -> Node:
    return make("add", first, second)


def _minus(first: Node, second: Node) -> Node:
    return make("add", first, make("neg", second))


def _square(x: Node) -> Node:
    return make("pow", x, TWO)


_ln, _sqrt, _sin, _cos, _sinh, _cosh = (partial(call, name) for name in ("ln", "sqrt", "sin", "cos", "sinh", "cosh"))
# These have signs of their own, such as √x, |x|, n! and Γ(x), and no name.
_WITH_SIGNS = ("sqrt", "abs", "floor", "ceil", "factorial", "gamma", "Phi")

OF_SIGNS = {name: Function(partial(call, name)) for name in _WITH_SIGNS}
NAMED = {
    **{name: Function(partial(call, name)) for name, count in FUNCTIONS.items() if count == 1 and name not in OF_SIGNS},
    "sign": Function(partial(call, "sign"), spellings="sgn"),
    "sin": Function(_sin, inverse="arcsin"),
    "cos": Function(_cos, inverse="arccos"),
    "tan": Function(partial(call, "tan"), inverse="arctan"),
    "sinh": Function(_sinh, inverse="arsinh"),
    "cosh": Function(_cosh, inverse="arcosh"),
    "tanh": Function(partial(call, "tanh"), inverse="artanh"),
    "log": Function(_ln),
    "lg": Function(lambda x: _over(_ln(x), _ln(num(10)))),
    "cot": Function(lambda x: _over(_cos(x), _sin(x))),
    "sec": Function(lambda x: _over(ONE, _cos(x))),
    "csc": Function(lambda x: _over(ONE, _sin(x))),
    "coth": Function(lambda x: _over(_cosh(x), _sinh(x))),
    "sech": Function(lambda x: _over(ONE, _cosh(x))),
    "arsinh": Function(lambda x: _ln(_plus(x, _sqrt(_plus(_square(x), ONE)))), spellings="arcsinh asinh"),
    "arcosh": Function(lambda x: _ln(_plus(x, _sqrt(_minus(_square(x), ONE)))), spellings="arccosh acosh"),
    "artanh": Function(lambda x: _over(_ln(_over(_plus(ONE, x), _minus(ONE, x))), TWO), spellings="arctanh atanh"),
    "erfc": Function(lambda x: _minus(ONE, call("erf", x))),
    "logit": Function(lambda x: _ln(_over(x, _minus(ONE, x)))),
}
