"""The spectral theorem: a claim about a symmetric matrix becomes one about its eigenvalues."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from itertools import permutations

from ...tree import ONE, ZERO, Node, Symbol, make, substitute, var
from ..kernel.build import AVERAGES, eq, ne
from ..kernel.defined import require_defined
from ..kernel.goal import Goal
from ..kernel.rules import NoProof
from ..kernel.signs import gap, is_comparison
from .definite import definiteness
from .indices import written_out
from .normal_form.ring import DEFINITE
from .normal_form.translate import matrix_of, ring_of
from .restating import ask_restated, is_restated
from .trees import SEALED, identity_matrix, mentions, product, transpose

# A claim with any of these is not the same in every basis, or hides its matrices under a binder.
_TIED_TO_A_BASIS = SEALED | {"entry", "diag", "ones"}


@dataclass(frozen=True)
class Eigenbasis:
    """An invertible matrix T, and what the claim's variables are in terms of it."""

    basis: Node
    values: dict[Symbol, Node]

    def restate(self, goal: Goal, proposition: Node) -> Node:
        """An equivalent proposition about the eigenvalues and the new coordinates; else NoProof."""
        if any(part.op in AVERAGES for part in proposition.walk()):
            raise NoProof("the basis is chosen for one value of a random letter, not for all of them")
        changed = substitute(proposition, self.values)
        if is_comparison(changed):
            reduced = make(changed.op, ZERO, gap(goal, changed).node)
        elif changed.op in ("pd", "psd"):
            reduced = make(changed.op, self._congruent(goal, *changed.args))
        else:
            raise NoProof("it has no plainer form in the basis")
        if any(part.op == "matmul" and self.basis.symbol in part.free for part in reduced.walk()):
            raise NoProof("the claim depends on the basis")
        return written_out(reduced)

    def _congruent(self, goal: Goal, matrix: Node) -> Node:
        """T^-1 M T^-T or T^T M T, whichever is free of T. Each is as definite as M."""
        if matrix.shape != self.basis.shape:
            raise NoProof("a matrix of another size")
        ring = ring_of(goal)
        sides = make("inverse", self.basis), transpose(self.basis)
        forms = (ring.alphabet.node(matrix_of(ring, product(side, matrix, transpose(side)))) for side in sides)
        return min(forms, key=lambda form: self.basis.symbol in form.free)


def by_eigenvalues(goal: Goal, claim: Node) -> bool:
    """A symmetric A is T D T^T, with D diagonal and T orthogonal; or else with T T^T a given definite B."""
    squares = [variable for variable in _matrix_variables(claim) if len(set(variable.shape)) == 1]
    shapes = {square.shape for square in squares}
    if is_restated(goal) or len(squares) > 2 or len(shapes) != 1:
        return False
    if any(part.op in _TIED_TO_A_BASIS for part in claim.walk()):
        return False
    require_defined(goal, claim)
    ring = ring_of(goal)
    if not all(ring.is_symmetric(matrix_of(ring, square)) for square in squares):
        return False
    for square, *others in permutations(squares):
        metric = others[0] if others else None
        if not metric or definiteness(ring, matrix_of(ring, metric), depth=0) == DEFINITE:
            goal.note("matrices", "By the spectral theorem, {} is diagonal in a suitable basis.", square)
            return ask_restated(goal, partial(_holds_diagonalised, goal, square, metric), claim)
    return False


def for_extreme_eigenvalues(goal: Goal, equation: Node) -> bool:
    return mentions(equation, "eigenvalue") and by_eigenvalues(goal, equation)


def _holds_diagonalised(goal: Goal, square: Node, metric: Node | None, claim: Node) -> bool:
    inner, eigenbasis = diagonalise(goal, square, metric, claim)
    for hypothesis in goal.hypotheses:
        if hypothesis.free.isdisjoint(eigenbasis.values):
            continue
        if known := inner.attempt(eigenbasis.restate, inner, hypothesis):
            inner = inner.assuming(known)
    return inner.holds(eigenbasis.restate(inner, claim))


def diagonalise(goal: Goal, square: Node, metric: Node | None, claim: Node) -> tuple[Goal, Eigenbasis]:
    """A new basis in which a symmetric variable is diagonal, and the goal that knows the basis to be one."""
    size, _ = square.shape
    basis = goal.fresh(var(Symbol("T"), square.shape), claim)
    eigenvalues = goal.fresh(var(Symbol(r"\lambda"), (size, ONE)), claim)
    values = {square.symbol: product(basis, make("diag", eigenvalues), transpose(basis))}
    if metric:
        values[metric.symbol] = product(basis, transpose(basis))
        inner = goal.assuming(ne(make("det", basis), 0))
    else:
        inner = goal.assuming(eq(product(transpose(basis), basis), identity_matrix(size)))
    for vector in _matrix_variables(claim):
        if vector.shape == (size, ONE):
            real = var(Symbol(vector.symbol.name), vector.shape)  # a whole vector need not have whole coordinates
            coordinates = goal.fresh(real, claim, *values.values())
            values[vector.symbol] = product(basis, coordinates)
    return inner, Eigenbasis(basis, values)


def _matrix_variables(node: Node) -> list[Node]:
    return list(dict.fromkeys(part for part in node.walk() if part.op == "var" and part.shape))
