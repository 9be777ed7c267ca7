"""Turns a tree into nested closures, once, so that each of many cases costs only its arithmetic."""

from collections.abc import Callable
from functools import lru_cache
from operator import is_
from typing import Any

from flint import ctx

from ..tree import Node, Symbol
from .conditions import is_estimated
from .matrices import Matrix
from .scalars import Value, integer
from .work import Unknown, meter

Scope = dict[str, Any]  # the value of each variable, by its `key`
Code = Callable[[Scope], Any]
Rule = Callable[[Node], Code]
RULES: dict[str, Rule] = {}
# Keys of a scope that are not variables: the laws in force, and the parameter of `laws.two_point`.
LAWS, SKEW = "laws", "skew"
TIES = "ties"  # for each pair of nodes that were built to be equal, the values of the variables at which they are
FINITE = "finite"  # a limit that is claimed to equal a finite number, so that it is as wrong if it is infinite
LARGEST_SIZE = 100_000
_COSTLY = frozenset({"sum", "prod", "tabulate", "matmul", "inverse", "pinv", "det", "diff", "hessian"})


def key(symbol: Symbol) -> str:
    """Strings hash several times faster than symbols do."""
    return f"{symbol.name}#{symbol.serial}{'Z' if symbol.integer else ''}"


def rule(*ops: str) -> Callable[[Rule], Rule]:
    def register(function: Rule) -> Rule:
        RULES.update(dict.fromkeys(ops, function))
        return function

    return register


@lru_cache(maxsize=20_000)
def compiled(node: Node) -> Code:
    """Code whose result is a Matrix exactly when the node has a shape, if the node is an expression."""
    if node.op in RULES:
        code = RULES[node.op](node)
        return _remembering(node, code) if node.op in _COSTLY and not is_estimated(node) else code

    def refuse(_: Scope) -> Value:
        raise Unknown(f"{node.op} cannot be evaluated")

    return refuse


def _remembering(node: Node, code: Code) -> Code:
    """Definitions are written out wherever they are used, so a mean inside a sum would be found once for each term."""
    names = sorted(map(key, node.free))

    def run(scope: Scope) -> Value:
        inputs = list(map(scope.get, names))
        last = meter.memory.get(code)
        if last is not None and last[1] == ctx.prec and all(map(is_, last[0], inputs)):
            return last[2]
        value = code(scope)
        if not (meter.estimated or meter.presumed):
            meter.memory[code] = inputs, ctx.prec, value
        return value

    return run


def arguments(node: Node) -> list[Code]:
    return [compiled(arg) for arg in node.args]


def bound(variable: Node, body: Node) -> Callable[[Scope], Callable[[Value], Any]]:
    """The body as a function of a bound variable, in a given scope."""
    name, code = key(variable.symbol), compiled(body)

    def close(scope: Scope) -> Callable[[Value], Any]:
        inner = scope.copy()

        def function(value: Value) -> Any:
            inner[name] = value
            return code(inner)

        return function

    return close


def tie(scope: Scope, equations: list[Node]) -> None:
    """Record that equations hold exactly for the numbers that the balls now in the scope stand for."""
    scope[TIES] = scope.get(TIES, {}) | {
        frozenset(equation.args): {name: scope[name] for name in map(key, equation.free) if name in scope}
        for equation in equations
    }


def tied(pair: frozenset[Node], scope: Scope) -> bool:
    values = scope.get(TIES, {}).get(pair)
    return values is not None and all(scope.get(name) is value for name, value in values.items())


def dimensions(node: Node, scope: Scope) -> tuple[int, int]:
    rows, columns = (integer(compiled(size)(scope), "a size") for size in node.shape)
    if not (0 < rows <= LARGEST_SIZE and 0 < columns <= LARGEST_SIZE):
        raise Unknown("a size is out of range")
    return rows, columns


def filled(node: Node, scope: Scope, entry: Value) -> Value:
    """A value of the node's shape with every entry the same."""
    return Matrix.build(*dimensions(node, scope), lambda i, j: entry) if node.shape else entry


def fitted(node: Node, value: Value) -> Value:
    """A 1 by 1 result as the scalar or the matrix that the node's shape promises."""
    if type(value) is Matrix:
        return value if node.shape else value.entries[0]
    return Matrix(1, 1, [value]) if node.shape else value
