"""Proofs by change of notation: sums as products, products as sums, and a symmetric matrix as its eigenvalues."""

from __future__ import annotations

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
from .translate import SEALED, has_matrices, lifted, matrix_of, ring_of

RELATIONS = ("eq", "ne", "le", "lt")


def _once(goal: Goal, search: Callable[[], bool]) -> bool:
    """One change of notation would undo another, so they do not nest."""
    if goal.work.shared.get(_once):
        return False
    goal.work.shared[_once] = True
    try:
        return search()
    finally:
        goal.work.shared[_once] = False


def _is_mixed(goal: Goal, p: Node, *ops: str) -> bool:
    """Whether the claim and what bears on it use both matrices and these operations."""
    stated = [p, *(h for h in goal.hypotheses if any(not symbol.integer for symbol in h.free & p.free))]
    return any(map(has_matrices, stated)) and any(node.op in ops for h in stated for node in h.walk())


def _restated(goal: Goal, p: Node, change: Callable[[Node], Node]) -> bool:
    require_defined(goal, p)
    known = (goal.attempt(change, h) for h in goal.hypotheses if not h.free.isdisjoint(p.free))
    inner, claim = goal.assuming(*filter(None, known)), change(p)
    return (inner is not goal or claim != p) and _once(goal, lambda: inner.holds(claim))


@method(*RELATIONS, cost=61)
def _by_later_rules(goal: Goal, p: Node) -> bool:
    """A hypothesis is read without those after it, which may make it say more."""
    if not is_comparison(p) or not has_matrices(p):
        return False
    stale = ((home, h) for home, h in goal.links() if is_comparison(h) and has_matrices(h))
    gaps = ((h.op, home.attempt(gap, home, h), goal.attempt(gap, goal, h)) for home, h in stale)
    known = [make(op, ZERO, new.node) for op, old, new in gaps if new and new != old and new.constant is None]
    return bool(known) and goal.assuming(*known).plainly(p)


@method(*RELATIONS, "pd", "psd", cost=66)
def _as_products(goal: Goal, p: Node) -> bool:
    if goal.work.shared.get(_once) or not _is_mixed(goal, p, "sum"):
        return False
    goal.note("matrices", "Sums over entries are written as products of matrices.")
    return _restated(goal, p, lambda node: lifted(goal, node))


@method(*RELATIONS, cost=68)
def _as_sums(goal: Goal, p: Node) -> bool:
    if goal.work.shared.get(_once) or not _is_mixed(goal, p, "entry", "diag", "matrix", "tabulate", "diff"):
        return False
    goal.note("matrices", "Products of matrices are written out as sums over their entries.")
    return _restated(goal, p, written_out)


@method("le", "lt", "pd", "psd", cost=69)
def _by_eigenvalues(goal: Goal, p: Node) -> bool:
    """The spectral theorem. A symmetric A is T D T^T, with T orthogonal; or else with T T^T a given definite B."""
    squares = [x for x in _letters(p) if x.shape[0] == x.shape[1]]
    if goal.work.shared.get(_once) or len(squares) not in (1, 2) or len({x.shape for x in squares}) > 1:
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
            return _once(goal, partial(_diagonalised, goal, p, square, *other))
    return False


def _diagonalised(goal: Goal, p: Node, square: Node, metric: Node | None = None) -> bool:
    column = (square.shape[0], ONE)
    basis = goal.fresh(var(Symbol("T"), square.shape), p)
    values = goal.fresh(var(Symbol(r"\lambda"), column), p)
    changed = {square.symbol: product(basis, make("diag", values), transpose(basis))}
    inner = goal.assuming(ne(make("det", basis), 0))
    if metric:
        changed[metric.symbol] = product(basis, transpose(basis))
    else:
        inner = goal.assuming(eq(product(transpose(basis), basis), Node("identity", shape=square.shape)))
    for x in (x for x in _letters(p) if x.shape == column):
        changed[x.symbol] = product(basis, goal.fresh(x, p, *changed.values()))

    def in_basis(claim: Node) -> Node:
        claim = substitute(claim, changed)
        if is_comparison(claim):
            return written_out(make(claim.op, ZERO, gap(inner, claim).node))
        if claim.op not in ("pd", "psd") or claim.args[0].shape != square.shape:
            raise NoProof("it has no plainer form in the basis")
        ring, back = ring_of(inner), make("inverse", basis)
        congruent = matrix_of(ring, product(back, claim.args[0], transpose(back)))
        return written_out(make(claim.op, ring.alphabet.node(congruent)))

    for hypothesis in goal.hypotheses:
        if not hypothesis.free.isdisjoint(changed) and (known := inner.attempt(in_basis, hypothesis)):
            inner = inner.assuming(known)
    return inner.holds(in_basis(p))


def _letters(node: Node) -> list[Node]:
    return list(dict.fromkeys(part for part in node.walk() if part.op == "var" and part.shape))
