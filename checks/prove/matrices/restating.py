"""Proofs by change of notation: sums as products, products as sums, and equations of vectors as ones of scalars."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

from ...tree import ONE, ZERO, Node, Symbol, make, var
from ..kernel.build import eq
from ..kernel.defined import require_defined
from ..kernel.goal import Goal
from ..kernel.signs import gap, is_comparison
from .facts import of_quadratic_form
from .indices import written_out
from .normal_form.ring import Ring
from .normal_form.translate import ring_of, sums_as_products
from .normal_form.words import Matrix
from .trees import bears_on, concerns_matrices, has_matrices, is_about_matrices

# Putting nested sums in order takes a time that grows with the factorial of their depth.
DEEPEST_SUM = 3
# Work for one change of notation: the sums that come of one either close quickly or not at all.
ALLOWANCE = 15_000
_RESTATED = "restated"


def is_restated(goal: Goal) -> bool:
    """Whether the question at hand came of a change of notation. One would undo another, so they do not nest."""
    return bool(goal.work.shared.get(_RESTATED))


def ask_restated(goal: Goal, ask: Callable[[Node], bool], claim: Node) -> bool:
    """Ask with limited work, and with no further change of notation."""
    with goal.nested(_RESTATED, 1):
        return goal.within(ALLOWANCE, ask, claim)


def as_products(goal: Goal, claim: Node) -> bool:
    goal.note("matrices", "Sums over entries are written as products of matrices.")
    mixed = next(_in_mixed_notation(goal, claim, "sum"), None)
    return mixed is not None and _holds_restated(goal, mixed, partial(sums_as_products, goal))


def as_sums(goal: Goal, claim: Node, quick: bool = False) -> bool:
    goal.note("matrices", "Products of matrices are written out as sums over their entries.")
    forms = _in_mixed_notation(goal, claim, "entry", "diag", "matrix", "tabulate")
    return any(_holds_restated(goal, form, written_out, quick) for form in forms)


def as_sums_plainly(goal: Goal, claim: Node) -> bool:
    return is_comparison(claim) and as_sums(goal, claim, quick=True)


def by_quadratic_form(goal: Goal, claim: Node) -> bool:
    """A matrix that is built from its entries is definite if it is symmetric and its form, as sums, has that sign."""
    (matrix,) = claim.args
    if not any(part.op in ("diag", "tabulate", "hessian") for part in matrix.walk()):
        return False
    v = goal.fresh(var(Symbol("v"), (matrix.shape[0], ONE)), claim)
    form = make("matmul", make("matmul", make("transpose", v), matrix), v)
    with goal.nested("quadratic forms", 1):
        if not goal.holds(make("eq", make("transpose", matrix), matrix)):
            return False
        goal.note("matrices", "The matrix is symmetric, so consider its quadratic form {}.", form)
        if claim.op == "psd":
            return goal.holds(make("le", ZERO, form))
        return goal.assuming(make("ne", v, Node("zeros", shape=v.shape))).holds(make("lt", ZERO, form))


def _in_mixed_notation(goal: Goal, claim: Node, *ops: str) -> Iterator[Node]:
    """The claim, as written and in normal form, if it and what bears on it use matrices and these operations."""
    if is_restated(goal):
        return
    related = [hypothesis for hypothesis in goal.hypotheses if bears_on(hypothesis, claim)]
    forms = [claim]
    if concerns_matrices(goal, claim):
        forms.append(make(claim.op, ZERO, gap(goal, claim).node))
    for form in dict.fromkeys(forms):
        stated = [form, *related]
        parts = (part for proposition in stated for part in proposition.walk())
        if any(map(has_matrices, stated)) and any(part.op in ops for part in parts):
            yield form


def _holds_restated(goal: Goal, claim: Node, restate: Callable[[Node], Node], quick: bool = False) -> bool:
    """Restate the claim and the hypotheses that bear on it, and try again if that changed anything."""
    require_defined(goal, claim)
    restated = restate(claim)
    if _depth_of_sums(restated) > DEEPEST_SUM:
        return False
    inner = goal
    for hypothesis in goal.hypotheses:
        known = goal.attempt(restate, hypothesis) if bears_on(hypothesis, claim) else None
        if known and _depth_of_sums(known) <= DEEPEST_SUM:
            inner = inner.assuming(known)
    if inner is goal and restated == claim:
        return False
    return ask_restated(goal, inner.plainly if quick else inner.holds, restated)


def _depth_of_sums(node: Node) -> int:
    below = max(map(_depth_of_sums, node.args), default=0)
    return below + 1 if node.op == "sum" else below


def by_later_rules(goal: Goal, claim: Node) -> bool:
    """Read the comparisons again. Each was read without the hypotheses after it, which may make it say more."""
    if not concerns_matrices(goal, claim):
        return False
    known = []
    for earlier, hypothesis in goal.links():
        if not is_comparison(hypothesis) or not has_matrices(hypothesis):
            continue
        old = earlier.attempt(gap, earlier, hypothesis)
        new = goal.attempt(gap, goal, hypothesis)
        if new and new != old and new.constant is None:
            known.append(make(hypothesis.op, ZERO, new.node))
    return bool(known) and goal.assuming(*known).plainly(claim)


def by_inner_products(goal: Goal, claim: Node) -> bool:
    """Use what equations such as A x = c x say of their scalars."""
    equations = (given for given in goal.hypotheses if given.op == "eq" and is_about_matrices(given))
    if not is_comparison(claim) or not any(bears_on(equation, claim) for equation in equations):
        return False
    ring = ring_of(goal)
    vectors = [x for x in ring.constrained_variables if x.columns == ONE]
    known = [*_products_with_relations(ring, vectors), *_signs_of_forms(ring, vectors)]
    goal.note("matrices", "Inner products turn the equations between vectors into equations between scalars.")
    return bool(known) and goal.assuming(*known).plainly(claim)


def _products_with_relations(ring: Ring, vectors: list[Matrix]) -> Iterator[Node]:
    """A relation that makes no rule is still orthogonal to its own words, and to the vectors."""
    for terms in ring.rules.unoriented:
        words = [ring.alphabet.matrix(word) for word in terms if word]
        if not words:
            continue
        zero = words[0].like(terms.items())
        for other in words + vectors:
            if other.shape == zero.shape:
                yield eq(ring.trace(other.T @ zero).node, 0)


def _signs_of_forms(ring: Ring, vectors: list[Matrix]) -> Iterator[Node]:
    """The signs of x^T K x, for each K that is given as semidefinite or for which a rule rewrites K x."""
    for x in vectors:
        multipliers = [ring.alphabet.matrix(word) for word in ring.rules.left_multipliers(x.leading_word)]
        givens = [known for known, _ in ring.given_definite]
        for middle in multipliers + givens:
            if middle.shape == (x.rows, x.rows):
                value = ring.trace(x.T @ middle @ x)
                yield from of_quadratic_form(ring, value.node, middle, x)
