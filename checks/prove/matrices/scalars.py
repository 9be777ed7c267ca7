"""The normal forms of scalars made of matrices: inner products, traces, norms, determinants and entries."""

from __future__ import annotations

from fractions import Fraction

from ...tree import Node
from ..algebra.powers import root
from ..kernel.build import power
from ..kernel.factors import factor
from ..kernel.goal import Goal
from ..kernel.lemma import apply
from ..kernel.normal_form import Poly, atom_of
from .determinants import determinant
from .lemmas import POWER_OF_A_DETERMINANT
from .normal_form.ring import Ring
from .normal_form.translate import entry_of, matrix_of, ring_of
from .normal_form.words import Matrix, flip, identity
from .trees import is_about_matrices, squared_length


def of_scalar_product(goal: Goal, node: Node) -> Poly | None:
    return None if node.shape else of_trace(goal, node)


def of_trace(goal: Goal, node: Node) -> Poly:
    """The trace of the product of the node's arguments, of which a trace has one."""
    ring = ring_of(goal)
    factors = [matrix_of(ring, arg) for arg in node.args]
    value = ring.trace(ring.times(*factors))
    if value.node != node and len(value.terms) > 1 and as_congruence(ring, node):
        _record_source(ring, node, value)
    goal.note("matrices", "Products are multiplied out; a scalar is its own transpose, and a trace is cyclic.")
    return value


def of_norm(goal: Goal, node: Node) -> Poly:
    square = goal.poly(squared_length(*node.args))
    if len(square.terms) > 1 and _is_irreducible(square) and square.free:
        return Poly.term([(atom_of(square.node), Fraction(1, 2))])  # a sum of squares needs no proof of its sign
    return root(goal, square, Fraction(1, 2))


def _is_irreducible(value: Poly) -> bool:
    _, factors = factor(value)
    return [exponent for _, exponent in factors] == [1]


def of_squared_norm(goal: Goal, node: Node) -> Node | None:
    """An even power of a norm needs no root."""
    base, exponent = node.args
    if base.op != "norm" or exponent.op != "num" or exponent.value % 2 != 0:
        return None
    return power(squared_length(*base.args), exponent.value / 2)


def of_det(goal: Goal, node: Node) -> Poly:
    ring = ring_of(goal)
    value = determinant(ring, matrix_of(ring, *node.args))
    if value.node != node:
        _record_source(ring, node, value)
    goal.note("matrices", r"Determinants multiply, and $\det(I + AB) = \det(I + BA)$.")
    return value


def of_det_of_power(goal: Goal, node: Node) -> Node | None:
    (matrix,) = node.args
    return apply(goal, POWER_OF_A_DETERMINANT, to=node) if matrix.op == "matpow" else None


def of_entry(goal: Goal, node: Node) -> Poly | None:
    matrix, *indices = node.args
    if matrix.op in ("diff", "hessian", "tabulate"):
        return None
    if matrix.op == "var" and not _is_rewritten(goal, matrix):
        return None
    return entry_of(ring_of(goal), matrix, *indices)


def _is_rewritten(goal: Goal, variable: Node) -> bool:
    """Whether a rule speaks of the letter alone, as one of symmetry does. Else its entries are plain atoms."""
    if all(size.op == "num" for size in variable.shape):
        return False
    relations = (given for given in goal.hypotheses if given.op in ("eq", "pd", "psd") and is_about_matrices(given))
    if not any(variable.symbol in relation.free for relation in relations):
        return False
    ring = ring_of(goal)
    letter = ring.alphabet.find(variable)
    if letter is None:
        return False
    return letter in ring.rules.replacements or flip(letter) in ring.rules.replacements


def _record_source(ring: Ring, node: Node, value: Poly) -> None:
    """Multiplying out hides the sign of a term such as (a - b)^T (a - b), so its atoms recall it."""
    for atom in value.atoms:
        sources = ring.alphabet.sources.setdefault(atom, [])
        if node not in sources:
            sources.append(node)


def as_congruence(ring: Ring, node: Node) -> tuple[Matrix, Matrix] | None:
    """K and B for a product that is written as B^T K B, or for its trace."""
    factors = [matrix_of(ring, part) for arg in node.args for part in _written_factors(arg)]
    if len(factors) < 2:
        return None
    first, *middle, last = factors
    if first.rows != last.columns or first.terms != ring.normal(last.T).terms:
        return None
    return ring.times(identity(first.columns), *middle), last


def _written_factors(node: Node) -> list[Node]:
    if node.op != "matmul" or not node.shape:
        return [node]
    left, right = node.args
    return _written_factors(left) + _written_factors(right)
