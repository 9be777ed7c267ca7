"""From products to indices: matrix terms written out as sums over their entries. The terms must be defined."""

from __future__ import annotations

from collections.abc import Callable

from ...core.sorts import Sort
from ...tree import ONE, ZERO, Node, Symbol, call, make, var
from ..kernel.build import AVERAGES, at, div, eq, le, lt, mul, power

# These make diagonal matrices from diagonal matrices and scalars.
_KEEP_DIAGONAL = ("add", "neg", "mul", "div", "matmul", "transpose", "inverse")


def written_out(node: Node) -> Node:
    """A scalar or a proposition, with as few matrices in it as can be."""
    if node.shape or not node.args or node.op in AVERAGES:
        return node
    match node.op, node.args:
        case "entry", (a, i) if a.op != "var":
            return _entry(a, i, ONE)
        case "entry", (a, i, j) if a.op != "var":
            return _entry(a, i, j)
        case "matmul", (a, b):
            return _entry_of_product(a, b, ONE, ONE)
        case "trace", (a,) if a.shape:
            return _over_rows("sum", a, lambda i: _entry(a, i, i), node)
        case "norm", (a,) if a.shape:
            squares = _over_entries("sum", a, lambda i, j: power(_entry(a, i, j), 2), node)
            return call("sqrt", squares)
        case "det", (a,) if _is_diagonal(a):
            return _over_rows("prod", a, lambda i: _entry(a, i, i), node)
        case "pd", (a,) if _is_diagonal(a):
            return _over_rows("each", a, lambda i: lt(0, _entry(a, i, i)), node)
        case "psd", (a,) if _is_diagonal(a):
            return _over_rows("each", a, lambda i: le(0, _entry(a, i, i)), node)
        case "eq", (a, b) if _is_diagonal(a) and _is_diagonal(b):
            return _over_rows("each", a, lambda i: eq(_entry(a, i, i), _entry(b, i, i)), node)
        case "eq", (a, b) if a.shape:
            return _over_entries("each", a, lambda i, j: eq(_entry(a, i, j), _entry(b, i, j)), node)
    return node.map(written_out)


def _new_index(*beside: Node) -> Node:
    """An index that occurs in none of the trees, bound or free."""
    serials = [part.data.serial for node in beside for part in node.walk() if isinstance(part.data, Symbol)]
    return var(Symbol("j", max([0, *serials]) + 1, Sort.WHOLE))


def _over(op: str, size: Node, body: Callable[[Node], Node], *beside: Node) -> Node:
    """A sum, product or conjunction from 1 to the size, over an index that is not in the trees `beside`."""
    if size == ONE:
        return body(ONE)
    index = _new_index(size, *beside)
    return make(op, index, body(index), ONE, size)


def _over_rows(op: str, matrix: Node, body: Callable[[Node], Node], beside: Node) -> Node:
    rows, _ = matrix.shape
    return _over(op, rows, body, beside)


def _over_entries(op: str, matrix: Node, body: Callable[[Node, Node], Node], beside: Node) -> Node:
    rows, columns = matrix.shape

    def over_row(i: Node) -> Node:
        return _over(op, columns, lambda j: body(i, j), beside, i)

    return _over(op, rows, over_row, beside)


def _is_diagonal(node: Node) -> bool:
    if not node.shape:
        return False
    if node.op in _KEEP_DIAGONAL:
        return all(_is_diagonal(arg) for arg in node.args if arg.shape)
    rows, columns = node.shape
    return node.op in ("diag", "identity", "zeros") and rows == columns


def _entry_of_product(a: Node, b: Node, i: Node, j: Node) -> Node:
    def term(k: Node) -> Node:
        return mul(_entry(a, i, k), _entry(b, k, j))

    if _is_diagonal(a):
        return term(i)
    if _is_diagonal(b):
        return term(j)
    _, shared = a.shape
    return _over("sum", shared, term, a, b, i, j)


def _entry(node: Node, i: Node, j: Node) -> Node:
    """The entry in row i and column j. A scalar is its own entry."""
    if not node.shape:
        return written_out(node)
    delta = ONE if i == j else make("delta", i, j)
    match node.op, node.args:
        case "add" | "neg" | "mul" | "div", parts:
            return make(node.op, *(_entry(part, i, j) for part in parts))
        case "transpose", (a,):
            return _entry(a, j, i)
        case "matmul", (a, b):
            return _entry_of_product(a, b, i, j)
        case "identity", _:
            return delta
        case "ones", _:
            return ONE
        case "zeros", _:
            return ZERO
        case "diag", (a,):
            return mul(delta, _entry(a, i, ONE))
        case "inverse", (a,) if _is_diagonal(a):
            return div(delta, _entry(a, i, i))
        case "tabulate", _:
            (row,) = at(node, i)
            return _entry(row, j, ONE)
        case "sum", (_, _, low, high):
            k = _new_index(node, i, j)
            (term,) = at(node, k)
            return make("sum", k, _entry(term, i, j), low, high)
    _, columns = node.shape
    return make("entry", node, i) if columns == ONE else make("entry", node, i, j)
