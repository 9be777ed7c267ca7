"""Proofs by change of notation: sums as products, products as sums, and a symmetric matrix as its eigenvalues."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice

from ...tree import ONE, ZERO, Node, Symbol, make, substitute, var
from ..kernel.build import AVERAGES, eq, ne
from ..kernel.defined import require_defined
from ..kernel.goal import Goal
from ..kernel.rules import NoProof
from ..kernel.signs import gap, is_comparison
from .definite import Level, level
from .indices import written_out
from .normal_form.letters import product, transpose
from .normal_form.ring import Ring
from .normal_form.translate import SEALED, bears, concerns_matrices, has_matrices, lifted, matrix_of, ring_of
from .scalars import of_form

# Putting nested sums in order takes a time that grows with the factorial of their depth.
DEEPEST_SUM = 3
# Work for one change of notation: the sums that come of one either close quickly or not at all.
ALLOWANCE = 15_000
RESTATED = "restated"


def _once(goal: Goal, ask: Callable[[Node], bool], p: Node) -> bool:
    """One change of notation would undo another, so they do not nest."""
    with goal.nested(RESTATED, 1):
        return goal.within(ALLOWANCE, ask, p)


def _mixed(goal: Goal, p: Node, *ops: str) -> Iterator[Node]:
    """The claim, as written and in normal form, if it and what bears on it use matrices and these operations."""
    if goal.work.shared.get(RESTATED):
        return
    known = [h for h in goal.hypotheses if bears(h, p)]
    normal = [make(p.op, ZERO, gap(goal, p).node)] if concerns_matrices(goal, p) else []
    for claim in dict.fromkeys([p, *normal]):
        stated = [claim, *known]
        if any(map(has_matrices, stated)) and any(node.op in ops for h in stated for node in h.walk()):
            yield claim


def _restated(goal: Goal, p: Node, change: Callable[[Node], Node], plainly: bool = False) -> bool:
    require_defined(goal, p)
    claim = change(p)
    if _nesting(claim) > DEEPEST_SUM:
        return False
    changed = (goal.attempt(change, h) for h in goal.hypotheses if bears(h, p))
    inner = goal.assuming(*(h for h in changed if h and _nesting(h) <= DEEPEST_SUM))
    return (inner is not goal or claim != p) and _once(goal, inner.plainly if plainly else inner.holds, claim)


def _nesting(node: Node) -> int:
    return (node.op == "sum") + max(map(_nesting, node.args), default=0)


def by_later_rules(goal: Goal, p: Node) -> bool:
    """A hypothesis is read without those after it, which may make it say more."""
    if not concerns_matrices(goal, p):
        return False
    stale = ((home, h) for home, h in goal.links() if is_comparison(h) and has_matrices(h))
    gaps = ((h.op, home.attempt(gap, home, h), goal.attempt(gap, goal, h)) for home, h in stale)
    known = [make(op, ZERO, new.node) for op, old, new in gaps if new and new != old and new.constant is None]
    return bool(known) and goal.assuming(*known).plainly(p)


def by_inner_products(goal: Goal, p: Node) -> bool:
    """What equations such as A x = c x say of their scalars."""
    if not is_comparison(p) or not any(h.op == "eq" and h.args[0].shape and bears(h, p) for h in goal.hypotheses):
        return False
    known = list(dict.fromkeys(_inner_products(ring_of(goal))))
    goal.note("matrices", "Inner products turn the equations between vectors into equations between scalars.")
    return bool(known) and goal.assuming(*known).plainly(p)


def _inner_products(ring: Ring) -> Iterator[Node]:
    alphabet, vectors = ring.alphabet, [x for x in ring.ruled if x.columns == ONE]
    for terms in ring.rules.stuck:
        words = [alphabet.matrix(word) for word in terms if word]
        for other in (*words, *vectors) if words else ():
            if (other.rows, other.columns) == (words[0].rows, words[0].columns):
                yield eq(ring.trace(other.T @ words[0].like(terms.items())).node, 0)
    for x in vectors:
        (letter,) = x.terms
        ruled = [alphabet.matrix(left[:-1]) for left in ring.rules.rules if left[1:] and left.endswith(letter)]
        for middle in (*ruled, *(known for known, _ in ring.definite)):
            if middle.rows == middle.columns == x.rows:
                yield from of_form(ring, ring.trace(x.T @ middle @ x).node, middle, x)


def as_products(goal: Goal, p: Node) -> bool:
    goal.note("matrices", "Sums over entries are written as products of matrices.")
    return any(_restated(goal, claim, partial(lifted, goal)) for claim in islice(_mixed(goal, p, "sum"), 1))


def as_sums(goal: Goal, p: Node, plainly: bool = False) -> bool:
    goal.note("matrices", "Products of matrices are written out as sums over their entries.")
    claims = _mixed(goal, p, "entry", "diag", "matrix", "tabulate")
    return any(_restated(goal, claim, written_out, plainly) for claim in claims)


def as_sums_plainly(goal: Goal, p: Node) -> bool:
    return is_comparison(p) and as_sums(goal, p, plainly=True)


def by_eigenvalues(goal: Goal, p: Node) -> bool:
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
        if any(node.op in AVERAGES for node in claim.walk()):
            raise NoProof("the basis is chosen for one value of a random letter, not for all of them")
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
