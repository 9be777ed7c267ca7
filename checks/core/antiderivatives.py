"""An equation with indefinite integrals says that its sides have the same derivative."""

from collections.abc import Callable
from functools import lru_cache

from ..tree import INFINITY, ZERO, Node, make


class NotUpToAConstant(Exception):
    """An indefinite integral stands where its constant would matter."""


@lru_cache(maxsize=4096)
def has_antiderivative(node: Node) -> bool:
    return node.op == "antiderivative" or any(map(has_antiderivative, node.args))


def derivative_of(side: Node, x: Node, slope: Callable[[Node], Node]) -> Node:
    """The derivative by x, with each indefinite integral undone. `slope` differentiates a term that has none.

    >>> from ..tree import TWO, Symbol, var
    >>> x = var(Symbol("x"))
    >>> side = make("add", x, make("mul", TWO, make("antiderivative", x, x)))
    >>> derivative_of(side, x, lambda term: make("diff", x, term, x))
    add(diff(x, x, x), mul(2, x))
    """
    if not has_antiderivative(side):
        return slope(side)
    plain = [arg for arg in side.args if not has_antiderivative(arg)]
    indefinite = [arg for arg in side.args if has_antiderivative(arg)]
    if side.op == "antiderivative" and not indefinite:
        integrand, variable = side.args
        return integrand if variable == x or integrand == ZERO else make("mul", integrand, slope(variable))
    if side.op == "add":
        terms = [slope(_total(plain))] if plain else []
        terms += [derivative_of(term, x, slope) for term in indefinite]
        return _total([term for term in terms if term != ZERO] or [ZERO])
    if len(indefinite) == 1 and _is_linear(side) and not any(x.symbol in arg.free for arg in plain):
        return side.map(lambda arg: derivative_of(arg, x, slope) if has_antiderivative(arg) else arg)
    raise NotUpToAConstant("An indefinite integral can only be added, or multiplied by a constant.")


def _total(terms: list[Node]) -> Node:
    return make("add", *terms) if len(terms) > 1 else terms[0]


def _is_linear(node: Node) -> bool:
    """Whether it is linear in its one argument that has an indefinite integral."""
    match node:
        case Node("div", (numerator, _)):
            return has_antiderivative(numerator)
        case Node("sum", (_, term, *limits)):
            return has_antiderivative(term) and not any(INFINITY in limit.walk() for limit in limits)
    return node.op in ("neg", "mul")
