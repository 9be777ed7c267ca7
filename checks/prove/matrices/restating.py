"""Proofs by change of notation: sums as products, products as sums, and a symmetric matrix as its eigenvalues."""

from __future__ import annotations

import itertools
from collections.abc import Callable
from functools import partial

from ...tree import ONE, ZERO, Node, Symbol, make, substitute, var
from ..build import eq, ne
from ..defined import require_defined
from ..goal import Goal
from ..rules import NoProof, method
from ..signs import gap, is_comparison
from .alphabet import product, transpose
from .definite import Level, level
from .indices import written_out
from .scalars import of_form
from .translate import SEALED, has_matrices, lifted, matrix_of, ring_of

# Putting nested sums in order takes a time that grows with the factorial of their depth.
DEEPEST_SUM = 3
# Work for one change of notation: the sums that come of one either close quickly or not at all.
ALLOWANCE = 15_000
RESTATED = "restated"
RELATIONS = ("eq", "ne", "le", "lt")


def _once(goal: Goal, ask: Callable[[Node], bool], p: Node) -> bool:
    """One change of notation would undo another, so they do not nest."""
    with goal.nested(RESTATED, 1):
        return goal.within(ALLOWANCE, ask, p)


def _bears(hypothesis: Node, p: Node) -> bool:
    return any(not symbol.integer for symbol in hypothesis.free & p.free)


def _is_mixed(goal: Goal, p: Node, *ops: str) -> bool:
    """Whether the claim and what bears on it use both matrices and these operations."""
    stated = [p, *(h for h in goal.hypotheses if _bears(h, p))]
    return any(map(has_matrices, stated)) and any(node.op in ops for h in stated for node in h.walk())


def _restated(goal: Goal, p: Node, change: Callable[[Node], Node], plainly: bool = False) -> bool:
    require_defined(goal, p)
    claim = change(p)
    if _nesting(claim) > DEEPEST_SUM:
        return False
    changed = (goal.attempt(change, h) for h in goal.hypotheses if _bears(h, p))
    inner = goal.assuming(*(h for h in changed if h and _nesting(h) <= DEEPEST_SUM))
    return (inner is not goal or claim != p) and _once(goal, inner.plainly if plainly else inner.holds, claim)


def _nesting(node: Node) -> int:
    return (node.op == "sum") + max(map(_nesting, node.args), default=0)


@method(*RELATIONS, cost=61)
def _by_later_rules(goal: Goal, p: Node) -> bool:
    """A hypothesis is read without those after it, which may make it say more."""
    if not is_comparison(p) or not has_matrices(p):
        return False
    stale = ((home, h) for home, h in goal.links() if is_comparison(h) and has_matrices(h))
    gaps = ((h.op, home.attempt(gap, home, h), goal.attempt(gap, goal, h)) for home, h in stale)
    known = [make(op, ZERO, new.node) for op, old, new in gaps if new and new != old and new.constant is None]
    return bool(known) and goal.assuming(*known).plainly(p)


@method(*RELATIONS, cost=61)
def _by_inner_products(goal: Goal, p: Node) -> bool:
    """What equations such as A x = c x say of their scalars."""
    if not is_comparison(p) or not any(h.op == "eq" and h.args[0].shape and _bears(h, p) for h in goal.hypotheses):
        return False
    ring = ring_of(goal)
    zeros = [ring.alphabet.matrix(word).like(terms.items()) for terms in ring.rules.stuck if (word := max(terms))]
    known = [eq(ring.trace(zero.T @ zero).node, 0) for zero in zeros]
    for (matrix, _), x in itertools.product(ring.definite, ring.ruled):
        if x.columns == ONE and x.rows == matrix.rows:
            known += of_form(ring, ring.trace(x.T @ matrix @ x).node, matrix, x)
    goal.note("matrices", "Inner products turn the equations between vectors into equations between scalars.")
    return bool(known) and goal.assuming(*known).plainly(p)


@method(*RELATIONS, "pd", "psd", cost=56)
def _as_products(goal: Goal, p: Node) -> bool:
    if goal.work.shared.get(RESTATED) or not _is_mixed(goal, p, "sum"):
        return False
    goal.note("matrices", "Sums over entries are written as products of matrices.")
    return _restated(goal, p, lambda node: lifted(goal, node))


@method(*RELATIONS, cost=79)
def _as_sums(goal: Goal, p: Node, plainly: bool = False) -> bool:
    if goal.work.shared.get(RESTATED) or not _is_mixed(goal, p, "entry", "diag", "matrix", "tabulate"):
        return False
    goal.note("matrices", "Products of matrices are written out as sums over their entries.")
    return _restated(goal, p, written_out, plainly)


@method(*RELATIONS, cost=54)
def _as_sums_plainly(goal: Goal, p: Node) -> bool:
    return is_comparison(p) and _as_sums(goal, p, plainly=True)


@method("le", "lt", "pd", "psd", cost=69)
def _by_eigenvalues(goal: Goal, p: Node) -> bool:
    """The spectral theorem. A symmetric A is T D T^T, with T orthogonal; or else with T T^T a given definite B."""
    squares = [x for x in _letters(p) if x.shape[0] == x.shape[1]]
    if goal.work.shared.get(RESTATED) or len(squares) not in (1, 2) or len({x.shape for x in squares}) > 1:
        return False
    if any(node.op in SEALED or node.op in ("entry", "diag", "ones") for node in p.walk()):
        return False
    require_defined(goal, p)
    ring = ring_of(goal)
    if not all(ring.is_symmetric(matrix_of(ring, x)) for x in squares):
        return False
    for square, *other in (squares, squares[::-1])[: len(squares)]:
        if all(level(ring, matrix_of(ring, x), 0) == Level.DEFINITE for x in other):
            goal.note("matrices", "By the spectral theorem, {} is diagonal in a suitable basis.", square)
            return _once(goal, partial(_diagonalised, goal, square, other), p)
    return False


def _diagonalised(goal: Goal, square: Node, metrics: list[Node], p: Node) -> bool:
    column = (square.shape[0], ONE)
    basis = goal.fresh(var(Symbol("T"), square.shape), p)
    values = goal.fresh(var(Symbol(r"\lambda"), column), p)
    changed = {square.symbol: product(basis, make("diag", values), transpose(basis))}
    inner = goal.assuming(ne(make("det", basis), 0))
    if metrics:
        changed[metrics[0].symbol] = product(basis, transpose(basis))
    else:
        inner = goal.assuming(eq(product(transpose(basis), basis), Node("identity", shape=square.shape)))
    for x in (x for x in _letters(p) if x.shape == column):
        changed[x.symbol] = product(basis, goal.fresh(x, p, *changed.values()))

    def plain(claim: Node) -> Node:
        if any(node.op == "matmul" and basis.symbol in node.free for node in claim.walk()):
            raise NoProof("the claim depends on the basis")
        return written_out(claim)

    def in_basis(claim: Node) -> Node:
        claim = substitute(claim, changed)
        if is_comparison(claim):
            return plain(make(claim.op, ZERO, gap(inner, claim).node))
        if claim.op not in ("pd", "psd") or claim.args[0].shape != square.shape:
            raise NoProof("it has no plainer form in the basis")
        ring, back = ring_of(inner), make("inverse", basis)
        congruent = matrix_of(ring, product(back, claim.args[0], transpose(back)))
        return plain(make(claim.op, ring.alphabet.node(congruent)))

    for hypothesis in goal.hypotheses:
        if not hypothesis.free.isdisjoint(changed) and (known := inner.attempt(in_basis, hypothesis)):
            inner = inner.assuming(known)
    return inner.holds(in_basis(p))


def _letters(node: Node) -> list[Node]:
    return list(dict.fromkeys(part for part in node.walk() if part.op == "var" and part.shape))
