"""Differential equations whose solution reaches infinity before the end of the range for which they are given."""

from collections.abc import Iterator

from ..core.statement import Context, Given, Statement
from ..prove import prove
from ..tree import INFINITY, TRUE, TWO, ZERO, Node, Symbol, fresh, make, substitute, var


def blowing_up(context: Context) -> Given | None:
    """A given y' = f(y) for all later times, whose f drives the solution outward and grows at least like y².

    A pole before the start is let be: notes write "for all t" of y' = -y², and mean from the start on.
    """
    for given in context.givens:
        if any(all(prove(Statement(part, context)) for part in signs) for signs in _signs(given.condition, context)):
            return given
    return None


def _signs(condition: Node, context: Context) -> Iterator[list[Node]]:
    """Lists of claims, each of which shows that the solution of this equation ends at a pole."""
    match condition:
        case Node("forall", (t, Node("eq", (Node("diff", (x, Node("apply", (at,)) as y, point)), rate)), extent)):
            if at != x or point != t:
                return
        case _:
            return
    match extent:
        case Node("lt" | "le", (low, high)) if high == t and t.symbol not in low.free:
            later = make("le", low, t)
        case _ if extent == TRUE:
            later = make("le", t, t)
        case _:
            return
    u = fresh(var(Symbol("u")), rate.free | {letter.symbol for letter in context.variables})
    f = _replaced(rate, substitute(y, {x.symbol: t}), u)
    if not f.free.isdisjoint({t.symbol, y.symbol}) or u.symbol not in f.free:
        return
    for start in _starts(y, context):
        value = substitute(y, {x.symbol: start})
        for end, beyond, outward in (
            (INFINITY, make("le", value, u), make("lt", ZERO, f)),
            (make("neg", INFINITY), make("le", u, value), make("lt", f, ZERO)),
        ):
            is_fast = make("bounded", u, make("div", make("pow", u, TWO), f), end, data="")
            yield [is_fast, substitute(later, {t.symbol: start}), make("forall", u, outward, beyond)]


def _replaced(node: Node, old: Node, new: Node) -> Node:
    return new if node == old else node.map(lambda arg: _replaced(arg, old, new))


def _starts(y: Node, context: Context) -> set[Node]:
    """The points at which a given compares the function with something."""
    sides = (side for it in context.givens if it.condition.op in ("eq", "lt", "le") for side in it.condition.args)
    return {side.args[0] for side in sides if side.op == "apply" and side.symbol == y.symbol}
