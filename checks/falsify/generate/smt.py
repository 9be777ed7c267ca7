"""Asks z3 for candidates. They are only suggestions: each is evaluated like any other case."""

import operator
from collections.abc import Iterator, Sequence
from functools import reduce
from math import inf
from typing import Any

from flint import fmpq

from ...tree import Node
from ..evaluate.scope import Scope, key
from ..numbers.reals import simplest_between

RESOURCES = 30_000  # z3's own count of work, which is the same on every run
# z3's count does not bound its time on large nonlinear problems, so it is shown only small ones.
MOST_VARIABLES, MOST_NODES, HIGHEST_POWER, HIGHEST_DEGREE = 6, 150, 6, 8
_PLAIN = frozenset({"num", "add", "neg", "eq", "ne", "lt", "le", "and", "or", "not", "implies", "iff"})
_ALGEBRAIC_FUNCTIONS = ("abs", "max", "min", "sqrt")


def _degree(node: Node) -> float:
    """Roughly the degree of a formula that z3 can read; infinite for any other."""
    match node:
        case Node("pow", (base, Node("num") as exponent)) if exponent.value in range(1, HIGHEST_POWER + 1):
            return _degree(base) * int(exponent.value)
        case Node("var", shape=()):
            return 1
        case Node("mul" | "div", parts, shape=()):
            return sum(map(_degree, parts))
        case Node(op, parts, data, ()) if op in _PLAIN or (op == "call" and data in _ALGEBRAIC_FUNCTIONS):
            return max(map(_degree, parts), default=0)
    return inf


def is_readable(node: Node) -> bool:
    """Whether a formula is algebraic, and small enough to show to z3."""
    return node.size <= MOST_NODES and _degree(node) <= HIGHEST_DEGREE


def models(variables: Sequence[Node], conditions: Sequence[Node], start: Scope) -> Iterator[Scope]:
    """Rational values that meet, or nearly meet, those of the conditions that are algebraic."""
    if not 0 < len(variables) <= MOST_VARIABLES or any(v.shape or v.op != "var" for v in variables):
        return
    import z3

    context = z3.Context()
    if any(v.symbol.is_whole for v in variables):
        solver = z3.SimpleSolver(ctx=context)
    else:
        solver = z3.Tactic("qfnra-nlsat", context).solver()
    solver.set(rlimit=RESOURCES, ctrl_c=False)  # no clock or signal may decide which cases are tried
    unknowns = {key(v.symbol): (z3.Int if v.symbol.is_whole else z3.Real)(key(v.symbol), context) for v in variables}
    terms = {name: z3.RealVal(str(value), context) for name, value in start.items() if type(value) is fmpq}
    terms |= {name: z3.ToReal(x) if x.is_int() else x for name, x in unknowns.items()}
    translator = _Translator(z3, solver, terms)
    solver.add([translator(c) for c in conditions if is_readable(c) and all(key(s) in terms for s in c.free)])
    result = solver.check()
    if result == z3.unknown and "memory" in solver.reason_unknown():
        raise MemoryError
    if result == z3.sat:
        model = solver.model()
        yield start | {name: _rational(z3, model.eval(x, model_completion=True)) for name, x in unknowns.items()}


def _rational(z3: Any, value: Any) -> Any:
    """One of z3's numbers as a rational, or a simple one very near it."""
    if z3.is_algebraic_value(value):
        near = fmpq(value.approx(20).as_string())
        return simplest_between(near - fmpq(1, 10**15), near + fmpq(1, 10**15))
    return fmpq(value.as_string())


class _Translator:
    """Writes formulas as z3's terms, and tells the solver what it takes for them to be defined."""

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
            _, denominator = args
            self.solver.add(denominator != 0)
        if node.op == "pow":
            base, _ = args
            _, exponent = node.args
            return reduce(operator.mul, [base] * int(exponent.value))
        if node.data == "sqrt":
            (square,) = args
            root = self.roots.setdefault(node, z3.Real(f"root{len(self.roots)}", context))
            self.solver.add(root >= 0, root * root == square)
            return root
        operations: dict[object, Any] = {
            "add": lambda *terms: reduce(operator.add, terms),
            "mul": lambda *factors: reduce(operator.mul, factors),
            "neg": operator.neg,
            "div": operator.truediv,
            "abs": lambda a: z3.If(a >= 0, a, -a),
            "max": lambda a, b: z3.If(a >= b, a, b),
            "min": lambda a, b: z3.If(a <= b, a, b),
            "eq": operator.eq,
            "iff": operator.eq,
            "ne": operator.ne,
            "lt": operator.lt,
            "le": operator.le,
            "and": lambda *parts: z3.And(*parts, context),
            "or": lambda *parts: z3.Or(*parts, context),
            "not": z3.Not,
            "implies": z3.Implies,
        }
        return operations[node.data if node.op == "call" else node.op](*args)
