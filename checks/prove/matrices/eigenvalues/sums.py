"""Sums and products over all the eigenvalues. For a rational f, the eigenvalues of f(A) are the f(λ_i)."""

from __future__ import annotations

from ....tree import ONE, Node, call, make
from ...kernel.build import add, div, eq, mul, neg, whole
from ...kernel.defined import require_defined
from ...kernel.goal import Goal
from ...kernel.rules import NoProof
from ..trees import identity_matrix, mentions, product


def over_the_spectrum(goal: Goal, node: Node) -> Node | None:
    """A sum is the trace of f(A), a product its determinant, and a sum of logarithms the logarithm of that."""
    if node.shape or not mentions(node, "eigenvalue"):
        return None
    inner, index, body = goal.under(node)
    _, _, low, high = node.args
    match list({part for part in body.walk() if part.op == "eigenvalue" and index.symbol in part.free}):
        case [Node(args=(square, place)) as eigenvalue] if place == index and index.symbol not in square.free:
            size, _ = square.shape
        case _:
            return None
    goal.require(eq(low, ONE), eq(high, size))
    require_defined(inner, body)
    goal.note("matrices", "The trace is the sum of the eigenvalues, and the determinant is their product.")
    return _summed(goal, body, eigenvalue) if node.op == "sum" else make("det", _at_matrix(goal, body, eigenvalue))


def _summed(goal: Goal, body: Node, eigenvalue: Node) -> Node:
    if not any(part.data == "ln" and eigenvalue in part.walk() for part in body.walk()):
        return make("trace", _at_matrix(goal, body, eigenvalue))
    _, index = eigenvalue.args
    match body:
        case Node("add", terms):
            return add(*(_summed(goal, term, eigenvalue) for term in terms))
        case Node("neg", (term,)):
            return neg(_summed(goal, term, eigenvalue))
        case Node("div", (term, divisor)) if index.symbol not in divisor.free:
            return div(_summed(goal, term, eigenvalue), divisor)
        case Node("mul", (*factors, term)) if index.symbol not in mul(*factors).free:
            return mul(*factors, _summed(goal, term, eigenvalue))
        case Node("call", (argument,), "ln"):
            return call("ln", make("det", _at_matrix(goal, argument, eigenvalue)))
    raise NoProof("not a rational function of the eigenvalue")


def _at_matrix(goal: Goal, term: Node, eigenvalue: Node) -> Node:
    """A rational function of the eigenvalue, with the matrix in its place."""
    square, index = eigenvalue.args
    size, _ = square.shape
    if term == eigenvalue:
        return square
    if index.symbol not in term.free:
        return mul(term, identity_matrix(size))
    match term.op, term.args:
        case "add" | "neg", parts:
            return make(term.op, *(_at_matrix(goal, part, eigenvalue) for part in parts))
        case "mul", parts:
            return product(*(_at_matrix(goal, part, eigenvalue) for part in parts))
        case "div", (above, below) if index.symbol not in below.free:
            return div(_at_matrix(goal, above, eigenvalue), below)
        case "div", (above, below):
            return product(_at_matrix(goal, above, eigenvalue), make("inverse", _at_matrix(goal, below, eigenvalue)))
        case "pow", (base, exponent) if index.symbol not in exponent.free and goal.plainly(whole(exponent)):
            return make("matpow", _at_matrix(goal, base, eigenvalue), exponent)
    raise NoProof("not a rational function of the eigenvalue")
