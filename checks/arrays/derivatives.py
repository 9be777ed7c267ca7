"""Derivatives, written out by the chain rule. The result is undefined wherever a rule does not apply, as at |0|."""

from collections.abc import Callable
from functools import lru_cache

from ..core.terms import Term, function, operation
from ..tree import ONE, PI, TWO, ZERO, Node, Symbol, call, fresh, make, substitute
from .errors import Unsupported, quoted
from .frames import Rule
from .rewriting import canonical, spare_index

_sqrt, _exp, _abs, _cos, _sin, _cosh, _sinh = map(function, ("sqrt", "exp", "abs", "cos", "sin", "cosh", "sinh"))
_SLOPES: dict[str, Callable[[Term], Term]] = {
    "sqrt": lambda x: 1 / (2 * _sqrt(x)),
    "exp": _exp,
    "ln": lambda x: 1 / x,
    "abs": lambda x: x / _abs(x),
    "sign": lambda x: 0 / x,
    "sin": _cos,
    "cos": lambda x: -_sin(x),
    "tan": lambda x: 1 / _cos(x) ** 2,
    "arcsin": lambda x: 1 / _sqrt(1 - x**2),
    "arccos": lambda x: -1 / _sqrt(1 - x**2),
    "arctan": lambda x: 1 / (1 + x**2),
    "sinh": _cosh,
    "cosh": _sinh,
    "tanh": lambda x: 1 / _cosh(x) ** 2,
    "gamma": lambda x: function("gamma")(x) * function("digamma")(x),
    "digamma": function("trigamma"),
    "erf": lambda x: 2 * _exp(-(x**2)) / _sqrt(Term(PI)),
    "Phi": lambda x: _exp(-(x**2) / 2) / _sqrt(2 * Term(PI)),
}
# The operations that are linear in one argument, with its position.
_LINEAR = {"neg": 0, "transpose": 0, "trace": 0, "diag": 0, "entry": 0, "sum": 1, "tabulate": 1}


@lru_cache(maxsize=256)
def written_out(node: Node) -> Node:
    """A `diff` or a `hessian` as a term that has neither."""
    variable, body, point = node.map(_without_derivatives).args
    moving = fresh(variable, node.free | body.free | {part.symbol for part in body.walk() if part.op == "var"})
    body = substitute(body, {variable.symbol: moving})
    slope = body
    places: list[tuple[Node, Node]] = []  # an index for each axis of the result, with its size
    for _ in range(2 if node.op == "hessian" else 1):
        direction, axes = _direction(moving, slope, [index for index, _ in places])
        slope = _tangent(slope, moving.symbol, direction)
        places += axes
    for index, size in reversed(places):
        slope = make("tabulate", index, slope, ONE, size)
    # ln x has no derivative at −1, though 1/x has a value there.
    nothing = make("mul", ZERO, make("norm", body) if body.shape else body)
    return canonical(substitute(make("mul", make("add", ONE, nothing), slope), {moving.symbol: point}))


def _without_derivatives(node: Node) -> Node:
    return written_out(node) if node.op in ("diff", "hessian") else node.map(_without_derivatives)


def _direction(variable: Node, body: Node, used: list[Node]) -> tuple[Node, list[tuple[Node, Node]]]:
    """The unit step in one entry of the variable, and the indices that say which, each with its size."""
    if not variable.shape:
        return ONE, []
    taken = {part.symbol for part in (*body.walk(), *used) if part.op == "var"}
    rows, columns = variable.shape
    step = ONE
    axes: list[tuple[Node, Node]] = []
    for size in (rows,) if columns == ONE else (columns, rows):
        taken |= (chosen := spare_index(frozenset(taken))).free
        taken |= (running := spare_index(frozenset(taken))).free
        step = make("tabulate", running, make("mul", make("delta", chosen, running), step), ONE, size)
        axes.insert(0, (chosen, size))
    return step, axes


def _tangent(node: Node, letter: Symbol, direction: Node) -> Node:
    """The rate at which the node changes as the letter moves in this direction."""

    def of(part: Node) -> Node:
        return _tangent(part, letter, direction)

    def with_tangent_at(position: int) -> Node:
        args = (*node.args[:position], of(node.args[position]), *node.args[position + 1 :])
        return Node(node.op, args, node.data, node.shape)

    if letter not in node.free:
        return Node("zeros", shape=node.shape) if node.shape else ZERO
    moving = [position for position, arg in enumerate(node.args) if letter in arg.free]
    this = Term(node)
    match node.op, node.args:
        case "var", _:
            return direction
        case op, _ if moving == [_LINEAR.get(op)]:
            return with_tangent_at(_LINEAR[op])
        case "add" | "matrix", _:
            return node.map(of)
        case "mul" | "matmul", _:
            return make("add", *map(with_tangent_at, moving))
        case "div", (top, bottom):
            return ((Term(of(top)) - this * Term(of(bottom))) / Term(bottom)).node
        case "pow", (Node(op="norm", args=(inside,)), exponent) if exponent == TWO:
            return (2 * _inner_product(inside, of(inside))).node
        case "pow", (base, exponent) if moving == [0]:
            lowered = Term(exponent) - 1 + operation("delta", Term(exponent), 0)  # so that x⁰ has a slope at 0
            return (Term(exponent) * Term(base) ** lowered * Term(of(base))).node
        case "pow", (base, exponent):
            return make("mul", node, of(make("mul", exponent, call("ln", base))))
        case "call", (Node(op="prod", args=(index, factor, low, high)),) if node.data == "ln":
            return make("sum", index, make("div", of(factor), factor), low, high)
        case "call", (argument,) if node.data in _SLOPES:
            return make("mul", _SLOPES[str(node.data)](Term(argument)).node, of(argument))
        case "prod", (index, factor, low, high) if moving == [1]:
            return make("mul", node, make("sum", index, make("div", of(factor), factor), low, high))
        case "norm", (inside,):
            return (_inner_product(inside, of(inside)) / this).node
        case "inverse", (matrix,):
            return (-(this @ Term(of(matrix)) @ this)).node
        case "det", (matrix,):
            return (this * operation("trace", operation("inverse", Term(matrix)) @ Term(of(matrix)))).node
    raise Unsupported(f"The derivative of {quoted(node)} is not evaluated on arrays.")


def _inner_product(first: Node, second: Node) -> Term:
    product = Term(first).T @ Term(second)
    return operation("trace", product) if product.node.shape else product


RULES: dict[str, Rule] = dict.fromkeys(("diff", "hessian"), lambda frame, node: frame.value(written_out(node)))
