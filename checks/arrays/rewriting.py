"""Equal forms of a tree that are quicker to evaluate."""

from functools import lru_cache
from itertools import count

from ..core.sorts import Sort
from ..tree import BINDERS, ONE, Node, Symbol, make, substitute, var

_INDEX_NAMES = "ijklmn"


@lru_cache(maxsize=4096)
def canonical(node: Node) -> Node:
    """With standard names for its indices, so that sums which differ only in those become one term.

    >>> from ..tree import TWO
    >>> a, b = (var(Symbol(name, sort=Sort.WHOLE)) for name in "ab")
    >>> canonical(make("sum", a, a, ONE, TWO)) == canonical(make("sum", b, b, ONE, TWO))
    True
    """
    if node.op in BINDERS and node.args[0].symbol.is_whole and not node.args[0].shape:
        old, *rest = node.args
        new = spare_index(node.free)
        inside = [substitute(arg, {old.symbol: new}) for arg in rest[: BINDERS[node.op]]]
        node = Node(node.op, (new, *inside, *rest[len(inside) :]), node.data, node.shape)
    return node.map(canonical)


def spare_index(taken: frozenset[Symbol]) -> Node:
    """The first standard index that is not taken. No page's letter has a negative serial."""
    symbols = (Symbol(name, serial, Sort.WHOLE) for serial in count(-1, -1) for name in _INDEX_NAMES)
    return var(next(symbol for symbol in symbols if symbol not in taken))


def product(factors: list[Node]) -> Node:
    if len(factors) > 1:
        return make("mul", *factors)
    return factors[0] if factors else ONE


def total(column: Node) -> Node:
    """The sum of a column's entries."""
    rows, _ = column.shape
    index = spare_index(column.free)
    return make("sum", index, make("entry", column, index), ONE, rows)


@lru_cache(maxsize=4096)
def with_constants_outside(node: Node) -> Node:
    """A sum whose range is not empty, with the factors that do not depend on its index taken out."""
    index, body, low, high = node.args
    if index.symbol not in body.free:
        return make("mul", make("add", high, make("neg", low), ONE), body)
    if body.op == "div" and index.symbol not in body.args[1].free:
        top, bottom = body.args
        return canonical(make("div", make("sum", index, top, low, high), bottom))
    factors = body.args if body.op == "mul" else (body,)
    constant = [factor for factor in factors if index.symbol not in factor.free]
    if not constant:
        return node
    varying = product([factor for factor in factors if index.symbol in factor.free])
    return canonical(make("mul", *constant, make("sum", index, varying, low, high)))
