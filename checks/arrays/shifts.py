"""Differences of sums that do not change when a constant is added to the data.

N Σx² − (Σx)² is one. On data far from zero, such as timestamps, its terms cancel in all but their last digits. It has
the same value on the data less their mean, where they do not.
"""

from collections import Counter
from fractions import Fraction
from functools import lru_cache, reduce

from ..tree import ONE, Node, Symbol, make, num, substitute, var
from .rewriting import canonical, product, spare_index, total

Monomial = frozenset[tuple[Node, int]]  # each factor with its power, which may be negative
Polynomial = dict[Monomial, Fraction]

_SHIFT = var(Symbol("shift", serial=-1))
_MOST_TERMS = 2000  # a fourth central moment, written in raw sums, has under fifty


class _TooLong(Exception):
    pass


@lru_cache(maxsize=1024)
def centred(node: Node) -> Node:
    """The same scalar, in terms of x − mean(x) for each column x to which a constant can be added without effect."""
    letters = (part for part in node.walk() if part.op == "var" and part.symbol in node.free)
    columns = {letter for letter in letters if letter.shape[1:] == (ONE,)}
    moved = {column.symbol: _less_its_mean(column) for column in columns if is_shift_invariant(node, column)}
    return canonical(substitute(node, moved)) if moved else node


def _less_its_mean(column: Node) -> Node:
    rows, _ = column.shape
    index = spare_index(column.free)
    deviation = make("add", make("entry", column, index), make("neg", make("div", total(column), rows)))
    return make("tabulate", index, deviation, ONE, rows)


def is_shift_invariant(node: Node, column: Node) -> bool:
    """Whether the shift cancels when the node is multiplied out with `x + shift` for each entry x of the column."""
    try:
        expanded = _expanded(node, column)
    except _TooLong:
        return False
    return all(_SHIFT.symbol not in factor.free for monomial in expanded for factor, _ in monomial)


def _expanded(node: Node, column: Node) -> Polynomial:
    match node.op, node.args:
        case "num", _:
            return _added([{frozenset(): node.value}])
        case "add", terms:
            return _added([_expanded(term, column) for term in terms])
        case "neg", (term,):
            return {monomial: -factor for monomial, factor in _expanded(term, column).items()}
        case "mul", factors:
            return reduce(_multiplied, (_expanded(factor, column) for factor in factors))
        case "div", (top, bottom):
            return _multiplied(_expanded(top, column), _reciprocal(bottom, column))
        case "pow", (base, Node(op="num", value=power)) if power.denominator == 1 and 0 < abs(power) <= 8:
            once = _expanded(base, column) if power > 0 else _reciprocal(base, column)
            return reduce(_multiplied, [once] * abs(int(power)))
        case "sum", (index, body, low, high) if column.symbol not in low.free | high.free:
            terms_of_body = _expanded(body, column).items()
            return _added([_summed(term, factor, index, (low, high), column) for term, factor in terms_of_body])
        case "entry", (whole, index) if whole == column and column.symbol not in index.free:
            return _atom(node) | _atom(_SHIFT)
    return _atom(_opaque(node, column))


def _opaque(node: Node, column: Node) -> Node:
    """A factor that is not multiplied out. It is marked as holding the shift, unless its parts show that it cannot."""
    if column.symbol not in node.free:
        return node
    if node.op in ("call", "pow") and all(is_shift_invariant(arg, column) for arg in node.args):
        return node
    return Node("shifted", (node, _SHIFT))


def _reciprocal(node: Node, column: Node) -> Polynomial:
    match list(_expanded(node, column).items()):
        case [(monomial, factor)]:
            return {frozenset((part, -power) for part, power in monomial): 1 / factor}
    return _atom(_opaque(make("pow", node, num(-1)), column))


def _summed(term: Monomial, factor: Fraction, index: Node, limits: tuple[Node, Node], column: Node) -> Polynomial:
    """The sum of one monomial over the index, whose other factors stay outside."""
    inside = {(part, power) for part, power in term if index.symbol in part.free}
    low, high = limits
    if inside:
        body = product([make("pow", part, num(power)) for part, power in sorted(inside, key=repr)])
        summed = _atom(canonical(make("sum", index, body, low, high)))
    elif low == ONE and high in column.shape:
        summed = _expanded(high, column)
    else:  # the range may be empty, so its length is no polynomial
        summed = _atom(canonical(make("sum", index, ONE, low, high)))
    return _multiplied({term - inside: factor}, summed)


def _atom(node: Node) -> Polynomial:
    return {frozenset([(node, 1)]): Fraction(1)}


def _added(polynomials: list[Polynomial]) -> Polynomial:
    terms: Polynomial = {}
    for polynomial in polynomials:
        for monomial, factor in polynomial.items():
            terms[monomial] = terms.get(monomial, 0) + factor
    return {monomial: factor for monomial, factor in terms.items() if factor}


def _multiplied(left: Polynomial, right: Polynomial) -> Polynomial:
    if len(left) * len(right) > _MOST_TERMS:
        raise _TooLong
    return _added([{_joined(first, second): a * b} for first, a in left.items() for second, b in right.items()])


def _joined(first: Monomial, second: Monomial) -> Monomial:
    powers = Counter(dict(first))
    powers.update(dict(second))
    return frozenset((part, power) for part, power in powers.items() if power)
