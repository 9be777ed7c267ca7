r"""The functions that `\psi'`, `B(a, b)` and their like name before a bracket, unless the letter is declared."""

from ....tree import Node, call, fresh, make, substitute
from ...syntax.nodes import NOTHING, Syntax, joined
from ..reader import Reader

# Each letter's function, and then those of its derivatives that have names of their own.
_WITH_PRIMES = {r"\psi": ("digamma", "trigamma"), r"\Gamma": ("gamma",), r"\Phi": ("Phi",)}
_BETA = (r"\mathrm{B}", "B")


def special_function(reader: Reader, syntax: Syntax) -> tuple[tuple[Node, ...], Node] | None:
    """The parameter and the body of such a letter with primes."""
    letter, order = syntax, 0
    while letter.kind == "prime" and not reader.name(letter):
        letter, order = letter.base, order + 1
    if not order or letter.key not in _WITH_PRIMES or reader.name(letter):
        return None
    names = _WITH_PRIMES[letter.key][: order + 1]
    _, x = reader.scope.fresh("x")
    body = call(names[-1], x)
    for _ in range(order + 1 - len(names)):
        moving = fresh(x, body.free)
        body = make("diff", moving, substitute(body, {x.symbol: moving}), x)
    return (x,), body


def beta_function(reader: Reader, head: Syntax, tail: Syntax) -> Syntax | None:
    """`B(a, b)` as a quotient of Gamma functions."""
    items = tail.content.items if tail.kind == "group" and tail.text == "()" else ()
    if head.key not in _BETA or len(items) != 2 or reader.name(head):
        return None

    def gamma(argument: Syntax) -> Syntax:
        return Syntax("function", (tail.with_args(argument), NOTHING, NOTHING), "gamma", head.start, tail.end)

    product = joined("product", *map(gamma, items))
    return Syntax("frac", (product, gamma(joined("add", *items))), "", head.start, tail.end)
