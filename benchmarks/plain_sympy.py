"""The peer for `check`: plain SymPy on each claim that it can state, with the signs that the givens allow."""

import signal
import time
from contextlib import suppress
from typing import Any

import sympy
from sympy.matrices.expressions.matexpr import MatrixElement

from stepcheck.checks.core.statement import Statement
from stepcheck.checks.symbolic import expression
from stepcheck.checks.tree import ONE, ZERO, Node

LIMIT = 10  # seconds a claim
STATED = {"num", "const", "var", "add", "neg", "mul", "div", "pow", "call", "sum", "prod", "integral", "limit", "diff"}
STATED |= {"entry", "matrix", "identity", "ones", "zeros", "matmul", "transpose", "inverse", "trace", "det"}
RELATIONS = {"eq": sympy.Q.zero, "le": sympy.Q.nonnegative, "lt": sympy.Q.positive}


class OutOfTime(BaseException):
    pass


def can_state(statement: Statement) -> bool:
    """SymPy has no laws for families, optima, gradients or rounding, and nowhere to put a hypothesis on matrices."""
    proposition = statement.proposition
    parts = [node for side in proposition.args for node in side.walk()]
    foreign = any(n.op == "diff" and n.args[0].shape or n.op == "entry" and n.args[0].op != "var" for n in parts)
    return proposition.op in RELATIONS and not foreign and all(node.op in STATED for node in parts)


def _signed(statement: Statement) -> dict[Any, Any]:
    signed = {}
    for given in statement.context.givens:
        condition: Node = given.condition
        if condition.op in ("lt", "le") and condition.args[0] in (ZERO, ONE) and condition.args[1].op == "var":
            symbol = expression(condition.args[1])
            sign = "nonnegative" if (condition.op, condition.args[0]) == ("le", ZERO) else "positive"
            signed[symbol] = sympy.Symbol(symbol.name, integer=symbol.is_integer, **{sign: True})
    return signed


def _as_typed(side: Node, signed: dict[Any, Any]) -> Any:
    """The side as one would type it: with signs on its letters, and a family as an IndexedBase."""
    term = expression(side)
    members = {}
    for entry in term.atoms(MatrixElement):
        if isinstance(entry.parent, sympy.MatrixSymbol):
            indices = (entry.i + 1,) if entry.parent.cols == 1 else (entry.i + 1, entry.j + 1)
            members[entry] = sympy.IndexedBase(entry.parent.name, real=True)[indices]
    return term.xreplace(members).xreplace(signed)


def _decide(statement: Statement) -> bool:
    left, right = (_as_typed(side, _signed(statement)) for side in statement.proposition.args)
    gap = sympy.simplify((right - left).doit())
    if statement.proposition.op == "eq":
        return bool(gap == 0 or getattr(gap, "is_ZeroMatrix", False) or gap.equals(0 * gap))
    return bool(sympy.ask(RELATIONS[statement.proposition.op](gap)))


def _give_up(*_: object) -> None:
    raise OutOfTime


def seconds(statements: tuple[Statement, ...]) -> float:
    """CPU time to an answer, an error or the limit."""
    signal.signal(signal.SIGPROF, _give_up)
    start = time.process_time()
    signal.setitimer(signal.ITIMER_PROF, LIMIT)
    with suppress(Exception, OutOfTime):
        for statement in statements:
            _decide(statement)
    signal.setitimer(signal.ITIMER_PROF, 0)
    return time.process_time() - start
