"""Turns a tree into nested closures, once, so that each of many cases costs only its arithmetic."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from operator import is_
from typing import Any

from flint import ctx

from ...tree import SETS, Node
from ..budget import meter
from ..errors import Undefined, Unknown
from ..numbers.certainty import Doubt, Provenance, Result, Uncertified, marked
from ..numbers.matrices import Matrix, as_matrix, as_scalar
from ..numbers.reals import Function, Value, indices, integer
from .conditions import PROPOSITIONS, is_estimated, may_be_uncertified
from .scope import PROVENANCE, Scope, key, provenance_of
from .truth import doubted

Code = Callable[[Scope], Any]
Rule = Callable[[Node], Code]
LARGEST_SIZE = 1_000_000
MOST_COMPILED = 100_000
_COSTLY = frozenset({"sum", "prod", "matmul", "trace", "det", "rank", "norm", "eigenvalue", "diff"})
_rules: dict[str, Rule] = {}


def use_rules(rules: Mapping[str, Rule]) -> None:
    """Set the rule for each operation."""
    _rules.update(rules)


@dataclass(frozen=True, slots=True)
class _Doubtful:
    """Code whose result may be `Uncertified`. Called, it gives the bare value and records the doubt in the scope."""

    result: Code

    def __call__(self, scope: Scope) -> Value:
        return provenance_of(scope).take(self.result(scope))


def result_of(node: Node, scope: Scope) -> Result:
    """The value or the truth of a node, as an `Uncertified` unless it is certified."""
    code = compiled(node)
    return code.result(scope) if type(code) is _Doubtful else code(scope)


@cache
def compiled(node: Node) -> Code:
    """Code for a part of another node. It gives a bare value, and passes any doubt on to that node's result.

    The value of an expression is a Matrix exactly when it has a shape.
    """
    code = _rules.get(node.op, _refusing)(node)
    # A set is searched only when it is asked something, so its doubts belong to the relation that asks.
    is_marked = bool(node.args) and node.op not in SETS and may_be_uncertified(node)
    if is_marked:
        code = _marking(code, is_truth=node.op in PROPOSITIONS)
    if _is_remembered(node):
        code = _remembering(node, code)
    return _Doubtful(code) if is_marked else code


def _refusing(node: Node) -> Code:
    def run(_: Scope) -> Value:
        raise Unknown(f"{node.op} cannot be evaluated")

    return run


def _marking(code: Code, is_truth: bool) -> Code:
    """Code whose result bears the doubt of every value that went into it.

    What rests on an estimate is never certainly true, false or undefined. The degree of a truth then says so itself.
    """

    def run(scope: Scope) -> Result:
        provenance = Provenance()
        try:
            result = provenance.mark(code({**scope, PROVENANCE: provenance}))
        except Undefined as error:
            if provenance.has_estimate:
                raise Unknown(f"it may involve {error}") from error
            raise
        if is_truth and type(result) is Uncertified and provenance.has_estimate:
            return marked(doubted(result.value), result.doubt & ~Doubt.ESTIMATED)
        return result

    return run


def _is_remembered(node: Node) -> bool:
    is_matrix = bool(node.shape) and node.op != "var" and node.op not in SETS
    return (is_matrix or node.op in _COSTLY) and not is_estimated(node)


def _remembering(node: Node, code: Code) -> Code:
    """Code that gives its last result again while its variables keep their values.

    Definitions are written out wherever they are used, so a mean inside a sum would be found once for each term.
    """
    names = sorted(map(key, node.free))
    work = cost(node)

    def run(scope: Scope) -> Result:
        inputs = list(map(scope.get, names))
        if (last := meter.memory.get(code)) is not None:
            last_inputs, precision, result = last
            if precision == ctx.prec and all(map(is_, last_inputs, inputs)):
                return result
        meter.charge(work)
        result = code(scope)
        meter.memory[code] = inputs, ctx.prec, result
        return result

    return run


def tidy_up() -> None:
    """Forget compiled code if there is much. Never during an evaluation, whose work would then depend on history."""
    if compiled.cache_info().currsize > MOST_COMPILED:
        compiled.cache_clear()
        cost.cache_clear()


@cache
def cost(node: Node) -> int:
    """The visits that evaluating a node takes, leaving out the remembered parts, which pay for themselves."""
    return 1 + sum(2 if _is_remembered(arg) else cost(arg) for arg in node.args)


def for_data(node: Node) -> int:
    """The work allowed beyond the usual, so that a long table of data can be gone through several times."""
    return 10 * min(node.size, LARGEST_SIZE)


def arguments(node: Node) -> list[Code]:
    """Code for each argument of a node."""
    return [compiled(arg) for arg in node.args]


def bound(variable: Node, body: Node) -> Callable[[Scope], Function]:
    """Code that gives the body as a function of a bound variable."""
    name, code = key(variable.symbol), compiled(body)

    def close(scope: Scope) -> Function:
        inner = scope.copy()

        def function(value: Value) -> Value:
            inner[name] = value
            return code(inner)

        return function

    return close


def instances(each: Node, scope: Scope) -> Iterator[Scope]:
    """The scope for each value of the index of an `each`."""
    index, _, low, high = each.args
    name = key(index.symbol)
    return ({**scope, name: i} for i in indices(compiled(low)(scope), compiled(high)(scope), 1))


def _size(node: Node, scope: Scope) -> int:
    """The value of a size. Most are plain numbers or variables, which are quicker read than compiled."""
    if node.op == "num" and node.value.denominator == 1:
        return node.value.numerator
    value = scope.get(key(node.symbol)) if node.op == "var" else None
    return integer(compiled(node)(scope) if value is None else value, "a size")


def dimensions(node: Node, scope: Scope) -> tuple[int, int]:
    """The numbers of rows and of columns of a node that has a shape."""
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
    return as_matrix(value) if node.shape else as_scalar(value)
