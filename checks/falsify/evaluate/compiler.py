"""Turns a tree into nested closures, once, so that each of many cases costs only its arithmetic."""

from collections.abc import Callable
from functools import cache
from operator import is_
from typing import Any

from flint import ctx

from ...tree import SETS, Node, Symbol
from ..budget import Unknown, meter
from ..numbers.matrices import Matrix
from ..numbers.scalars import Value, integer
from .conditions import is_estimated

Scope = dict[str, Any]  # the value of each variable, by its `key`
Code = Callable[[Scope], Any]
Rule = Callable[[Node], Code]
RULES: dict[str, Rule] = {}
# Keys of a scope that are not variables: the laws in force, and the parameter of `laws.two_point`.
LAWS, SKEW = "laws", "skew"
TIES = "ties"  # for each pair of nodes that were built to be equal, the values of the variables at which they are
FINITE = "finite"  # a limit that is claimed to equal a finite number, so that it is as wrong if it is infinite
LARGEST_SIZE, MOST_COMPILED = 1_000_000, 100_000
_COSTLY = frozenset({"sum", "prod", "matmul", "trace", "det", "rank", "norm", "diff"})


def key(symbol: Symbol) -> str:
    """Strings hash several times faster than symbols do."""
    return f"{symbol.name}#{symbol.serial}{'Z' if symbol.is_whole else ''}"


def rule(*ops: str) -> Callable[[Rule], Rule]:
    def register(function: Rule) -> Rule:
        RULES.update(dict.fromkeys(ops, function))
        return function

    return register


@cache
def compiled(node: Node) -> Code:
    """Code whose result is a Matrix exactly when the node has a shape, if the node is an expression."""
    if node.op in RULES:
        code = RULES[node.op](node)
        return _remembering(node, code) if _is_remembered(node) else code

    def refuse(_: Scope) -> Value:
        raise Unknown(f"{node.op} cannot be evaluated")

    return refuse


def tidy_up() -> None:
    """Forget compiled code if there is much. Never during an evaluation, whose work would then depend on history."""
    if compiled.cache_info().currsize > MOST_COMPILED:
        compiled.cache_clear()
        cost.cache_clear()


def _is_remembered(node: Node) -> bool:
    costly = node.op in _COSTLY or bool(node.shape) and node.op != "var" and node.op not in SETS
    return costly and not is_estimated(node)


@cache
def cost(node: Node) -> int:
    """The visits that evaluating a node takes, leaving out the remembered parts, which pay for themselves."""
    return 1 + sum(2 if _is_remembered(arg) else cost(arg) for arg in node.args)


def for_data(node: Node) -> int:
    """The work allowed beyond the usual, so that a long table of data can be gone through several times."""
    return 10 * min(node.size, LARGEST_SIZE)


def _remembering(node: Node, code: Code) -> Code:
    """Definitions are written out wherever they are used, so a mean inside a sum would be found once for each term."""
    names, work = sorted(map(key, node.free)), cost(node)

    def run(scope: Scope) -> Value:
        inputs = list(map(scope.get, names))
        last = meter.memory.get(code)
        if last is not None and last[1] == ctx.prec and all(map(is_, last[0], inputs)):
            return last[2]
        meter.charge(work)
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


def _size(node: Node, scope: Scope) -> int:
    """Most sizes are plain numbers or letters, which are quicker read than compiled."""
    if node.op == "num" and node.value.denominator == 1:
        return node.value.numerator
    value = scope.get(key(node.symbol)) if node.op == "var" else None
    return integer(compiled(node)(scope) if value is None else value, "a size")


def dimensions(node: Node, scope: Scope) -> tuple[int, int]:
    height, width = node.shape
    rows, columns = _size(height, scope), _size(width, scope)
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
