"""Asks z3 for candidates. They are only suggestions: each is evaluated like any other case."""

from collections.abc import Iterator, Sequence
from functools import reduce
from typing import Any

from flint import fmpq

from ...tree import Node
from ..evaluate.compiler import Scope, key
from ..numbers.scalars import simplest

RESOURCES = 30_000  # z3's own count of work, which is the same on every run
# z3's count does not bound its time on large nonlinear problems, so it is shown only small ones.
MOST_VARIABLES, MOST_NODES, HIGHEST_POWER, HIGHEST_DEGREE = 6, 150, 6, 8
_PLAIN = frozenset(
    {"num", "var", "add", "neg", "mul", "div", "eq", "ne", "lt", "le", "and", "or", "not", "implies", "iff"}
)


def _degree(node: Node) -> int:
    """Roughly the degree of a formula that z3 can read; more than HIGHEST_DEGREE for any other."""
    degrees = [_degree(arg) for arg in node.args]
    if node.op == "pow" and node.args[1].op == "num" and node.args[1].value in range(1, HIGHEST_POWER + 1):
        return degrees[0] * int(node.args[1].value)
    if node.shape or node.op not in _PLAIN and not (node.op == "call" and node.data in ("abs", "max", "min", "sqrt")):
        return 1000
    return sum(degrees) if node.op in ("mul", "div") else max(degrees, default=int(node.op == "var"))


def readable(node: Node) -> bool:
    return node.size <= MOST_NODES and _degree(node) <= HIGHEST_DEGREE


def models(variables: Sequence[Node], conditions: Sequence[Node], start: Scope) -> Iterator[Scope]:
    """Rational values that meet, or nearly meet, those of the conditions that are algebraic."""
    if not 0 < len(variables) <= MOST_VARIABLES or any(v.shape or v.op != "var" for v in variables):
        return
    import z3

    context = z3.Context()
    solver = z3.SimpleSolver(ctx=context) if any(v.symbol.is_whole for v in variables) else (
        z3.Tactic("qfnra-nlsat", context).solver())  # fmt: skip
    solver.set(rlimit=RESOURCES, ctrl_c=False)  # no clock or signal may decide which cases are tried
    unknowns = {key(v.symbol): (z3.Int if v.symbol.is_whole else z3.Real)(key(v.symbol), context) for v in variables}
    terms = {name: z3.RealVal(str(value), context) for name, value in start.items() if type(value) is fmpq}
    terms |= {name: z3.ToReal(x) if x.is_int() else x for name, x in unknowns.items()}
    translator = _Translator(z3, solver, terms)
    solver.add([translator(c) for c in conditions if readable(c) and all(key(s) in terms for s in c.free)])
    result = solver.check()
    if result == z3.unknown and "memory" in solver.reason_unknown():
        raise MemoryError
    if result == z3.sat:
        model = solver.model()
        yield start | {name: _rational(z3, model.eval(x, model_completion=True)) for name, x in unknowns.items()}


def _rational(z3: Any, value: Any) -> Any:
    if z3.is_algebraic_value(value):
        near = fmpq(value.approx(20).as_string())
        return simplest(near - fmpq(1, 10**15), near + fmpq(1, 10**15))
    return fmpq(value.as_string())


class _Translator:
    def __init__(self, z3: Any, solver: Any, terms: dict[str, Any]) -> None:
        self.z3, self.solver, self.terms = z3, solver, terms
        self.roots: dict[Node, Any] = {}

    def __call__(self, node: Node) -> Any:
        z3, context = self.z3, self.solver.ctx
        if node.op == "num":
            return z3.RealVal(str(node.value), context)
        if node.op == "var":
            return self.terms[key(node.symbol)]
        args = [self(arg) for arg in node.args]
        if node.op == "div":
            self.solver.add(args[1] != 0)
        if node.data == "sqrt":
            root = self.roots.setdefault(node, z3.Real(f"root{len(self.roots)}", context))
            self.solver.add(root >= 0, root * root == args[0])
            return root
        operations: dict[object, Any] = {
            "add": lambda *terms: reduce(lambda a, b: a + b, terms),
            "mul": lambda *factors: reduce(lambda a, b: a * b, factors),
            "pow": lambda a, _: reduce(lambda x, y: x * y, [a] * int(node.args[1].value)),
            "neg": lambda a: -a,
            "div": lambda a, b: a / b,
            "abs": lambda a: z3.If(a >= 0, a, -a),
            "max": lambda a, b: z3.If(a >= b, a, b),
            "min": lambda a, b: z3.If(a <= b, a, b),
            "eq": lambda a, b: a == b,
            "iff": lambda a, b: a == b,
            "ne": lambda a, b: a != b,
            "lt": lambda a, b: a < b,
            "le": lambda a, b: a <= b,
            "and": lambda *parts: z3.And(*parts, context),
            "or": lambda *parts: z3.Or(*parts, context),
            "not": z3.Not,
            "implies": z3.Implies,
        }
        return operations[node.data or node.op](*args)
