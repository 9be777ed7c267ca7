"""Double integrals as single ones, where the inner integral has no closed form by which to enclose them."""

from fractions import Fraction
from math import prod

from ...tree import INFINITY, ONE, PI, TWO, ZERO, Node, make, num, substitute

_CONTINUOUS = frozenset({"num", "const", "var", "add", "neg", "mul", "div", "pow", "sqrt", "exp", "ln", "sin", "cos"})


def as_single(node: Node) -> Node | None:
    """An equal term without nested integrals, provided that the double integral exists."""
    if node.shape or node.args[1].op != "integral" or INFINITY in node.walk():
        return None
    return _by_rings(node) or _by_parts(node)


def _by_rings(node: Node) -> Node | None:
    """A function of x² + y² alone, over a disc about the origin, its half or its quarter."""
    x, inner, left, radius = node.args
    y, body, bottom, top = inner.args
    match top:
        case Node("call", (Node("add", (square, Node("neg", (subtracted,)))),), "sqrt") if subtracted == _squared(x):
            halves = [_halves(low, high) for low, high in ((left, radius), (bottom, top))]
        case _:
            return None
    if not all(halves) or x.free <= square.free | radius.free or not _is_radial(body, x, y) or not _is_continuous(body):
        return None
    on_axis = substitute(body, {y.symbol: ZERO})
    rings = make("integral", x, make("mul", on_axis, make("call", x, data="abs")), ZERO, radius)
    angle = make("mul", PI, num(Fraction(prod(halves), 2)))
    return make("cases", make("mul", angle, rings), make("eq", square, _squared(radius)))


def _squared(term: Node) -> Node:
    return make("pow", term, TWO)


def _halves(low: Node, high: Node) -> int:
    """How many halves of the interval from -high to high it has: 0 if it is neither one nor both."""
    is_symmetric = low == make("neg", high) or (low.op == high.op == "num" and low.value == -high.value)
    return 2 if is_symmetric else int(low == ZERO)


def _is_radial(term: Node, x: Node, y: Node) -> bool:
    """Whether x and y stand only in sums that have x² + y², or its negative."""
    if term.op == "add":
        for pair in ([_squared(x), _squared(y)], [make("neg", _squared(x)), make("neg", _squared(y))]):
            if all(term.args.count(part) == 1 for part in pair):
                return all(_is_radial(arg, x, y) for arg in term.args if arg not in pair)
    return term not in (x, y) and all(_is_radial(arg, x, y) for arg in term.args)


def _by_parts(node: Node) -> Node | None:
    """With J(y) the inner integral of q, and P(y) that of p from a: the integral of p J is P(b) J(b) less that of P J'.

    P J tends to 0 at a, or p J would not be integrable. So the two are equal if the double integral exists.
    """
    y, inner, a, b = node.args
    x, body, low, high = inner.args
    if y.free.isdisjoint(low.free | high.free) or x == y or not all(map(_is_continuous, (body, low, high))):
        return None
    factors = _factors(body)
    of_x = [factor for factor in factors if x.free <= factor.free]
    q, p = make("mul", ONE, *of_x), make("mul", ONE, ONE, *(factor for factor in factors if factor not in of_x))
    if y.free <= q.free or not _is_polynomial(p, y) or not _is_hard(q, x) or y.free <= a.free | b.free:
        return None

    def weight(end: Node) -> Node:
        return make("integral", y, p, a, end)

    def flux(edge: Node) -> list[Node]:
        moves = y.free <= edge.free
        return [make("mul", substitute(q, {x.symbol: edge}), make("diff", y, edge, y))] if moves else []

    slope = make("add", *flux(high), *(make("neg", term) for term in flux(low)))
    at_b = make("integral", x, q, *(substitute(edge, {y.symbol: b}) for edge in (low, high)))
    rest = make("integral", y, make("mul", weight(y), slope), a, b)
    return make("add", make("mul", weight(b), at_b), make("neg", rest))


def _is_continuous(term: Node) -> bool:
    """Whether it is continuous wherever it is defined."""
    return all((part.data if part.op == "call" else part.op) in _CONTINUOUS for part in term.walk())


def _factors(term: Node) -> list[Node]:
    if term.op == "div":
        numerator, denominator = term.args
        return [*_factors(numerator), make("div", ONE, denominator)]
    return [factor for arg in term.args for factor in _factors(arg)] if term.op == "mul" else [term]


def _is_polynomial(term: Node, x: Node) -> bool:
    match term:
        case _ if x.free.isdisjoint(term.free) or term == x:
            return True
        case Node("pow", (base, Node("num") as exponent)):
            return exponent.value.denominator == 1 and exponent.value >= 0 and _is_polynomial(base, x)
        case Node("div", (numerator, denominator)):
            return x.free.isdisjoint(denominator.free) and _is_polynomial(numerator, x)
    return term.op in ("add", "neg", "mul") and all(_is_polynomial(arg, x) for arg in term.args)


def _is_hard(term: Node, x: Node) -> bool:
    """Whether it divides by something with x, or takes a function of a power of x."""
    for part in (part for part in term.walk() if x.free <= part.free):
        if part.op == "div" and x.free <= part.args[1].free:
            return True
        if part.op == "call" and any(inner.op == "pow" and x.free <= inner.free for inner in part.walk()):
            return True
    return False
