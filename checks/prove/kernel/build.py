"""Short constructors of trees. They drop only what cannot matter, such as a factor 1; nothing undefined is lost."""

from fractions import Fraction
from functools import lru_cache

from ...tree import BINDERS, INFINITY, ONE, ZERO, Node, Symbol, make, num, substitute, var

Operand = Node | int | Fraction
FALSE = Node("or")
MINUS_INFINITY = make("neg", INFINITY)
HALF = Fraction(1, 2)
# These speak of laws: their own value is not random, and what is known of a random letter's value stops at them.
# A conditional mean alone is random all the same.
AVERAGES = frozenset({"expect", "cov", "prob", "follows", "drawn", "independent", "conditional"})
EVENTS = frozenset({"occurs", "eq", "ne", "lt", "le", "whole", "member", "and", "or", "not", "implies", "iff", "each"})
_number = lru_cache(maxsize=1 << 10)(num)


def lift(value: Operand) -> Node:
    return value if isinstance(value, Node) else _number(value)


def _gather(op: str, unit: Node, operands: tuple[Operand, ...]) -> Node:
    kept = [node for node in map(lift, operands) if node != unit]
    if len(kept) > 1:
        return make(op, *kept)
    return kept[0] if kept else unit


def add(*terms: Operand) -> Node:
    return _gather("add", ZERO, terms)


def mul(*factors: Operand) -> Node:
    return _gather("mul", ONE, factors)


def neg(a: Operand) -> Node:
    return make("neg", a) if isinstance(a, Node) else num(-a)


def sub(a: Operand, b: Operand) -> Node:
    return lift(a) if lift(b) == ZERO else add(a, neg(b))


def div(a: Operand, b: Operand) -> Node:
    return make("div", lift(a), lift(b))


def power(a: Operand, b: Operand) -> Node:
    return lift(a) if lift(b) == ONE else make("pow", lift(a), lift(b))


def eq(a: Operand, b: Operand) -> Node:
    return make("eq", lift(a), lift(b))


def ne(a: Operand, b: Operand) -> Node:
    return make("ne", lift(a), lift(b))


def lt(a: Operand, b: Operand) -> Node:
    return make("lt", lift(a), lift(b))


def le(a: Operand, b: Operand) -> Node:
    return make("le", lift(a), lift(b))


def right_side(relation: Node) -> Node:
    _, right = relation.args
    return right


def whole(a: Node) -> Node:
    return make("whole", a)


def both(*parts: Node) -> Node:
    return parts[0] if len(parts) == 1 else make("and", *parts)


def either(*parts: Node) -> Node:
    return parts[0] if len(parts) == 1 else make("or", *parts)


def implies(p: Node, q: Node) -> Node:
    return make("implies", p, q)


def is_infinite(node: Node) -> bool:
    return node in (INFINITY, MINUS_INFINITY)


def may_be_infinite(node: Node) -> bool:
    if node.op in ("neg", "add", "mul", "div", "cases"):
        return any(map(may_be_infinite, node.args))
    endless = node.op in ("sum", "prod") and any(map(is_infinite, node.args))
    return endless or is_infinite(node) or node.op in ("limit", "integral", "expect", "cov", "drawn")


def finite(a: Node) -> Node:
    """That a term has a value. An infinite limit equals itself too."""
    return lt(a, add(a, 1)) if may_be_infinite(a) and not a.shape else eq(a, a)


def between(low: Node, x: Node, high: Node) -> Node:
    """low <= x <= high, where an infinite limit says nothing."""
    above = [] if low == MINUS_INFINITY else [le(low, x)]
    below = [] if high == INFINITY else [le(x, high)]
    return both(*above, *below)


def negation(p: Node) -> Node:
    """The opposite of a proposition that is defined."""
    match p.op, p.args:
        case "not", (q,):
            return q
        case "eq" | "ne", sides:
            return make("ne" if p.op == "eq" else "eq", *sides)
        case "lt" | "le", (a, b):
            return make("le" if p.op == "lt" else "lt", b, a)
        case "and" | "or", parts:
            return make("or" if p.op == "and" else "and", *map(negation, parts))
        case "implies", (q, r):
            return both(q, negation(r))
        case "forall" | "exists", (x, body, extent):
            return make("exists" if p.op == "forall" else "forall", x, negation(body), extent)
        case "each", (i, body, low, high):
            return make("exists", i, negation(body), between(low, i, high))
    return make("not", p)


def conjuncts(p: Node) -> list[Node]:
    return [part for arg in p.args for part in conjuncts(arg)] if p.op == "and" else [p]


@lru_cache(maxsize=1 << 12)
def at(binder: Node, value: Node) -> tuple[Node, ...]:
    """The arguments in a binder's scope, with the value written for its variable."""
    inside = binder.args[1 : BINDERS[binder.op] + 1]
    return tuple(substitute(arg, {binder.args[0].symbol: value}) for arg in inside)


def rebind(binder: Node, x: Node) -> Node:
    """The same binder with the variable x, which must not be free in it."""
    return Node(binder.op, (x, *at(binder, x), *binder.args[BINDERS[binder.op] + 1 :]), binder.data, binder.shape)


@lru_cache(maxsize=1 << 14)
def _height(node: Node) -> int:
    """How deeply binders are nested in it."""
    inner = max(map(_height, node.args), default=0)
    return inner + 1 if node.op in BINDERS else inner


@lru_cache(maxsize=1 << 12)
def alike(node: Node) -> Node:
    """One spelling for all trees that differ only in the names of bound variables, which get negative serials."""
    height = _height(node)
    if not height:
        return node
    node = node.map(alike)
    if node.op not in BINDERS:
        return node
    old = node.args[0]
    symbol = Symbol("k" if old.symbol.is_whole else "t", -height, old.symbol.sort.of_values)
    while symbol in node.free:
        symbol = Symbol(symbol.name, symbol.serial - 1, symbol.sort)
    return rebind(node, var(symbol, old.shape))


def replace(node: Node, old: Node, new: Node) -> Node:
    """Write `new` for each occurrence of `old`, except under a binder of a letter that is free in either."""
    if node == old:
        return new
    if node.size <= old.size or (node.op in BINDERS and node.args[0].symbol in old.free | new.free):
        return node
    return node.map(lambda arg: replace(arg, old, new))
