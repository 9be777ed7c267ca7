"""Equations between matrices, and claims of definiteness."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations

from ...tree import Node
from ..kernel.build import le, lt
from ..kernel.goal import Goal
from ..kernel.lemma import apply
from .definite import definiteness, metrics, of_sum
from .determinants import is_invertible
from .lemmas import RIGHT_INVERSE
from .normal_form.inverses import inverted_by
from .normal_form.ring import DEFINITE, SEMIDEFINITE, UNKNOWN, Definiteness, Ring
from .normal_form.translate import difference, matrix_of, ring_of
from .normal_form.words import Matrix
from .scalars import as_congruence
from .trees import is_about_matrices, squared_distance

# The inverse of a sum of two inverses needs three multiplications.
MULTIPLICATIONS = 3
# The length of a difference with more letters is a polynomial that the solver would only labour over.
MOST_SQUARED = 10


def by_normal_form(goal: Goal, equation: Node) -> bool:
    if not is_about_matrices(equation):
        return False
    left, right = equation.args
    ring = ring_of(goal)
    if not ring.vanishes(difference(ring, left, right)):
        return False
    if left != right:
        goal.note("matrices", "Multiplied out and reduced by the hypotheses, both sides of {} are the same.", equation)
    return True


def before_entries(goal: Goal, equation: Node) -> bool:
    """The normal form, ahead of computing entries: variables of a known small size are still quicker taken whole."""
    if not is_about_matrices(equation):
        return False
    has_variables = any(node.op == "var" and node.shape for node in equation.walk())
    has_entries = any(node.op == "matrix" for node in equation.walk())
    return has_variables and not has_entries and by_normal_form(goal, equation)


def by_multiplying_out(goal: Goal, equation: Node) -> bool:
    """Prove an equation with inverses in it by multiplying them away."""
    if not is_about_matrices(equation):
        return False
    for side, other in permutations(equation.args):
        match side.op, side.args:
            case "inverse", (square,) if goal.attempt(apply, goal, RIGHT_INVERSE, {"A": square, "B": other}):
                return True
    ring = ring_of(goal)
    goal.note("matrices", "Multiplying by invertible matrices clears the inverses from {}.", equation)
    return _vanishes_when_cleared(ring, difference(ring, *equation.args), MULTIPLICATIONS)


def _vanishes_when_cleared(ring: Ring, matrix: Matrix, steps: int) -> bool:
    reduced = ring.rules.reduce_by_unoriented(matrix.terms)
    if ring.vanishes(matrix.like(reduced.items())):
        return True
    if not steps:
        return False
    for side in (matrix, ring.normal(matrix.T)):
        first_letters = sorted({word[0] for word in side.terms if word}, reverse=True)
        factors = [factor for letter in first_letters if (factor := inverted_by(ring, letter))]
        for factor in factors[:2]:
            if _vanishes_when_cleared(ring, ring.times(factor, side), steps - 1):
                return True
    return False


def by_length(goal: Goal, equation: Node) -> bool:
    """Real matrices only: D^T K D has trace 0 for a definite K just when D is 0."""
    if not is_about_matrices(equation):
        return False
    ring = ring_of(goal)
    gap = difference(ring, *equation.args)
    letters = "".join(gap.terms)
    # The solver would be told an inverse of known size entry by entry, and the square of that is huge.
    spelled_out = any(inverted_by(ring, letter) and ring.alphabet.rows(letter).op == "num" for letter in letters)
    if len(letters) > MOST_SQUARED or spelled_out:
        return False
    goal.note("matrices", "The difference of the sides of {} has length zero.", equation)
    lengths = (ring.trace(gap.T @ metric @ gap) for metric in metrics(ring, gap.rows))
    return any(goal.plainly(le(length.node, 0)) for length in lengths)


def by_distance(goal: Goal, inequation: Node) -> bool:
    """Matrices differ if their distance is positive."""
    return is_about_matrices(inequation) and goal.holds(lt(0, squared_distance(*inequation.args)))


def positive_distance(goal: Goal, inequation: Node) -> Iterator[Node]:
    """Matrices that differ have a positive distance."""
    if is_about_matrices(inequation):
        yield lt(0, squared_distance(*inequation.args))


def by_certificate(goal: Goal, claim: Node) -> bool:
    """Prove that a matrix is positive definite or semidefinite."""
    (node,) = claim.args
    strictly = claim.op == "pd"
    if not node.shape:
        return goal.holds(lt(0, node) if strictly else le(0, node))
    ring = ring_of(goal)
    matrix = matrix_of(ring, node)
    found = max(definiteness(ring, matrix, strictly=strictly), _as_written(ring, node))
    goal.note("matrices", "The rules of definiteness give {}.", claim)
    if strictly and found == SEMIDEFINITE:
        return is_invertible(ring, matrix)
    return found in (SEMIDEFINITE, DEFINITE)


def _as_written(ring: Ring, node: Node) -> Definiteness:
    """The definiteness of the author's own sum of congruences, which multiplying out would hide."""
    if node.op == "add":
        return of_sum(*(_of_written_term(ring, term) for term in node.args))
    if node.op == "matmul" and (congruence := as_congruence(ring, node)):
        middle, _ = congruence
        return min(definiteness(ring, middle, depth=1), SEMIDEFINITE)
    return UNKNOWN


def _of_written_term(ring: Ring, term: Node) -> Definiteness:
    multiplied_out = definiteness(ring, matrix_of(ring, term), depth=0)
    return max(multiplied_out, _as_written(ring, term))
