"""Derivatives, gradients and Hessians."""

from functools import partial

from flint import arb, fmpq

from ...tree import Node
from ..budget import meter
from ..errors import Undefined, Unknown
from ..evaluate.compiler import Code, Rule, bound, compiled, cost, fitted
from ..evaluate.scope import Scope, provenance_of
from ..numbers.certainty import Provenance
from ..numbers.jets import Jet
from ..numbers.matrices import Matrix, as_scalar, entries_of, entrywise, shaped_like, with_entry
from ..numbers.reals import Function, Value, is_infinite, is_rational
from ..numbers.scalars import divide
from .limits import Limit


def _derivative(function: Function, point: Value, provenance: Provenance) -> Value:
    """By a jet. Where a part is not smooth the whole may still be, so then by the limit of the difference quotient."""
    x = Jet.variable(point)
    try:
        return entrywise(lambda y: x.coefficient(y, 1), function(x))
    except Unknown:
        is_exact = is_rational(point) or (type(point) is arb and point.is_exact())
        if not is_exact or meter.left < 0:
            raise
    here = function(point)

    def quotient(side: int, u: Value) -> Value:
        rise = function(divide(fmpq(side), u) + point) - here
        return entrywise(lambda y: y * u * side, rise)

    slope = Limit(provenance, "a derivative").along([partial(quotient, 1), partial(quotient, -1)])
    if any(map(is_infinite, entries_of(slope))):
        raise Undefined("an infinite derivative")
    return slope


def _gradient(function: Function, point: Value, provenance: Provenance) -> list[Value]:
    """The derivative by each entry of the point."""

    def moving(k: int) -> Function:
        return lambda t: function(with_entry(point, k, t))

    return [_derivative(moving(k), x, provenance) for k, x in enumerate(entries_of(point))]


def _differentiate(node: Node) -> Code:
    variable, body, at = node.args
    close, where = bound(variable, body), compiled(at)
    work = 2 * cost(node)

    def run(scope: Scope) -> Value:
        function, provenance = close(scope), provenance_of(scope)
        point = fitted(variable, where(scope))
        if not variable.shape:
            meter.charge(work)
            return _derivative(function, point, provenance)

        def scalar(x: Value) -> Value:
            meter.charge(work)
            return as_scalar(function(x))

        if node.op == "diff":
            return shaped_like(point, _gradient(scalar, point, provenance))
        rows = _gradient(lambda x: Matrix.column(_gradient(scalar, x, provenance)), point, provenance)
        return Matrix(len(rows), len(rows), [entry for row in rows for entry in row.entries])

    return run


RULES: dict[str, Rule] = {"diff": _differentiate, "hessian": _differentiate}
