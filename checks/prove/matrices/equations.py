"""Equations between matrices, and claims of definiteness."""

from __future__ import annotations

from ...tree import ZERO, Node, make
from ..kernel.build import eq, le, lt
from ..kernel.goal import Goal
from .definite import Level, level, metrics
from .determinants import is_invertible
from .normal_form.inverses import inverted_by
from .normal_form.letters import product
from .normal_form.ring import Ring
from .normal_form.translate import difference, matrix_of, ring_of
from .normal_form.words import Matrix
from .scalars import folded, squared_distance

# The inverse of a sum of two inverses needs three multiplications.
MULTIPLICATIONS = 3
# The length of a difference with more letters is a polynomial that the solver would only labour over.
MOST_SQUARED = 10


def by_normal_form(goal: Goal, p: Node) -> bool:
    if not p.args[0].shape:
        return False
    ring = ring_of(goal)
    if not ring.vanishes(difference(ring, *p.args)):
        return False
    if p.args[0] != p.args[1]:
        goal.note("matrices", "Multiplied out and reduced by the hypotheses, both sides of {} are the same.", p)
    return True


def before_entries(goal: Goal, p: Node) -> bool:
    """Letters of a known small size are still quicker taken whole."""
    nodes = list(p.walk()) if p.args[0].shape else []
    lettered = any(node.op == "var" and node.shape for node in nodes)
    return lettered and all(node.op != "matrix" for node in nodes) and by_normal_form(goal, p)


def by_multiplying_out(goal: Goal, p: Node) -> bool:
    if not p.args[0].shape:
        return False
    for side, other in (p.args, p.args[::-1]):
        # A square matrix with an inverse on one side is invertible, and has no other.
        if side.op == "inverse" and goal.holds(eq(product(side.args[0], other), Node("identity", shape=side.shape))):
            goal.note("matrices", "The product of {} and {} is the identity.", side.args[0], other)
            return True
    ring = ring_of(goal)
    goal.note("matrices", "Multiplying by invertible matrices clears the inverses from {}.", p)
    return _clears(ring, difference(ring, *p.args), MULTIPLICATIONS)


def _clears(ring: Ring, gap: Matrix, steps: int) -> bool:
    if ring.vanishes(gap.like(ring.rules.unstick(gap.terms).items())):
        return True
    for side in (gap, ring.normal(gap.T)) if steps else ():
        starts = sorted({word[0] for word in side.terms if word}, reverse=True)
        for factor in list(filter(None, (inverted_by(ring, letter) for letter in starts)))[:2]:
            if _clears(ring, ring.times(factor, side), steps - 1):
                return True
    return False


def by_length(goal: Goal, p: Node) -> bool:
    """Real matrices only: D^T K D has trace 0 for a definite K just when D is 0."""
    if not p.args[0].shape:
        return False
    ring = ring_of(goal)
    gap = difference(ring, *p.args)
    letters = "".join(gap.terms)
    # The solver would be told an inverse of known size entry by entry, and the square of that is huge.
    spelled_out = any(inverted_by(ring, letter) and ring.alphabet.rows(letter).op == "num" for letter in letters)
    if len(letters) > MOST_SQUARED or spelled_out:
        return False
    goal.note("matrices", "The difference of the sides of {} has length zero.", p)
    return any(goal.plainly(le(ring.trace(gap.T @ metric @ gap).node, 0)) for metric in metrics(ring, gap))


def by_distance(goal: Goal, p: Node) -> bool:
    return bool(p.args[0].shape) and goal.holds(lt(0, squared_distance(*p.args)))


def by_certificate(goal: Goal, p: Node) -> bool:
    (node,) = p.args
    if not node.shape:
        return goal.holds(make("lt" if p.op == "pd" else "le", ZERO, node))
    ring = ring_of(goal)
    matrix = matrix_of(ring, node)
    found = max(level(ring, matrix, strictly=p.op == "pd"), _as_written(ring, node))
    goal.note("matrices", "The rules of definiteness give {}.", p)
    return bool(found) and (p.op == "psd" or found == Level.DEFINITE or is_invertible(ring, matrix))


def _as_written(ring: Ring, node: Node) -> Level:
    """The author's own sum of congruences, which multiplying out would hide."""
    if node.op == "add":
        terms = [max(level(ring, matrix_of(ring, term), 0), _as_written(ring, term)) for term in node.args]
        return max(terms) if all(terms) else Level.UNKNOWN
    if node.op == "matmul" and (parts := folded(ring, node)):
        return min(level(ring, parts[0], 1), Level.SEMIDEFINITE)
    return Level.UNKNOWN
