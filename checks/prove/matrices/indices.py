"""From products to indices: matrix terms written out as sums over their entries. The terms must be defined."""

from __future__ import annotations

from collections.abc import Callable

from ...core.sorts import Sort
from ...tree import ONE, ZERO, Node, Symbol, call, make, var
from ..kernel.build import AVERAGES, at, div, eq, le, lt, mul, power


def _index(*beside: Node) -> Node:
    """An index that occurs in none of the trees, bound or free."""
    taken = [part.data.serial for node in beside for part in node.walk() if isinstance(part.data, Symbol)]
    return var(Symbol("j", max([0, *taken]) + 1, Sort.WHOLE))


def _over(op: str, size: Node, body: Callable[[Node], Node], *beside: Node) -> Node:
    if size == ONE:
        return body(ONE)
    k = _index(size, *beside)
    return make(op, k, body(k), ONE, size)


def _twice(op: str, node: Node, shape: tuple[Node, ...], body: Callable[[Node, Node], Node]) -> Node:
    return _over(op, shape[0], lambda i: _over(op, shape[1], lambda j: body(i, j), node, i), node)


def written_out(node: Node) -> Node:
    """A scalar or a proposition, with as few matrices in it as can be."""
    if node.shape or not node.args or node.op in AVERAGES:
        return node
    a = node.args[0]
    match node.op:
        case "entry" if a.op != "var":
            return _entry(a, *(*node.args[1:], ONE)[:2])
        case "matmul":
            return _product(a, node.args[1], ONE, ONE)
        case "trace" if a.shape:
            return _over("sum", a.shape[0], lambda i: _entry(a, i, i), node)
        case "norm" if a.shape:
            return call("sqrt", _twice("sum", node, a.shape, lambda i, j: power(_entry(a, i, j), 2)))
        case "det" if _is_diagonal(a):
            return _over("prod", a.shape[0], lambda i: _entry(a, i, i), node)
        case "pd" | "psd" if _is_diagonal(a):
            return _over("each", a.shape[0], lambda i: (lt if node.op == "pd" else le)(0, _entry(a, i, i)), node)
        case "eq" if _is_diagonal(a) and _is_diagonal(node.args[1]):
            return _over("each", a.shape[0], lambda i: eq(*(_entry(side, i, i) for side in node.args)), node)
        case "eq" if a.shape:
            return _twice("each", node, a.shape, lambda i, j: eq(*(_entry(side, i, j) for side in node.args)))
    return node.map(written_out)


def _is_diagonal(node: Node) -> bool:
    if node.op in ("add", "neg", "mul", "div", "matmul", "transpose", "inverse") and node.shape:
        return all(_is_diagonal(arg) for arg in node.args if arg.shape)
    return node.op in ("diag", "identity") or (node.op == "zeros" and node.shape[0] == node.shape[1])


def _product(a: Node, b: Node, i: Node, j: Node) -> Node:
    def term(k: Node) -> Node:
        return mul(_entry(a, i, k), _entry(b, k, j))

    if _is_diagonal(a) or _is_diagonal(b):
        return term(i if _is_diagonal(a) else j)
    return _over("sum", a.shape[1], term, a, b, i, j)


def _entry(node: Node, i: Node, j: Node) -> Node:
    if not node.shape:
        return written_out(node)
    delta = ONE if i == j else make("delta", i, j)
    match node.op, node.args:
        case "add" | "neg" | "mul" | "div", parts:
            return make(node.op, *(_entry(part, i, j) for part in parts))
        case "transpose", (a,):
            return _entry(a, j, i)
        case "matmul", (a, b):
            return _product(a, b, i, j)
        case "identity" | "ones" | "zeros", _:
            return {"identity": delta, "ones": ONE, "zeros": ZERO}[node.op]
        case "diag", (a,):
            return mul(delta, _entry(a, i, ONE))
        case "inverse", (a,) if _is_diagonal(a):
            return div(delta, _entry(a, i, i))
        case "tabulate", _:
            return _entry(at(node, i)[0], j, ONE)
        case "sum", (_, _, low, high):
            k = _index(node, i, j)
            return make("sum", k, _entry(at(node, k)[0], i, j), low, high)
    return make("entry", node, i) if node.shape[1] == ONE else make("entry", node, i, j)
