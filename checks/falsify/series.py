"""Rules for sums, products and tables."""

from math import prod

from ..tree import Node
from .compiler import Code, Scope, bound, compiled, filled, fitted, rule
from .logic import indices
from .matrices import Matrix, cells
from .scalars import NIL, UNIT, Value, total


@rule("sum", "prod")
def _series(node: Node) -> Code:
    close, (low, high), work = bound(*node.args[:2]), map(compiled, node.args[2:]), node.args[1].size

    def run(scope: Scope) -> Value:
        terms = list(map(close(scope), indices(low(scope), high(scope), work)))
        if node.op == "prod":
            return prod(terms, start=UNIT)
        return total(terms) if terms else filled(node, scope, NIL)

    return run


@rule("tabulate")
def _tabulate(node: Node) -> Code:
    close, (low, high), work = bound(*node.args[:2]), map(compiled, node.args[2:]), node.args[1].size

    def run(scope: Scope) -> Value:
        rows = [cells(row) for row in map(close(scope), indices(low(scope), high(scope), work))]
        return fitted(node, Matrix(len(rows), len(rows[0]) if rows else 1, [entry for row in rows for entry in row]))

    return run
