"""What a ring learns from a hypothesis in normal form: rules, inverses and definite matrices."""

from collections.abc import Iterator

from ...kernel.normal_form import Poly
from ..definite import definiteness
from .factoring import congruences, left_factors
from .inverses import inverse, known_inverse
from .ring import DEFINITE, Definiteness, Ring
from .words import Matrix, constant, identity


def learn_zero_matrix(ring: Ring, zero: Matrix) -> None:
    if zero.is_square:
        _learn_invertible_factors(ring, zero)
    ring.relate(*_with_definite_factors_cancelled(ring, zero), zero)


def _learn_invertible_factors(ring: Ring, zero: Matrix) -> None:
    """From A B = C with C invertible, the square matrices A and B are invertible."""
    for word in zero.words:
        term = zero.term(word)
        for start, rest in left_factors(ring, zero - term):
            if start.is_square and not rest.is_multiple_of_identity and known_inverse(ring, term):
                inverse(ring, start)


def _with_definite_factors_cancelled(ring: Ring, zero: Matrix) -> Iterator[Matrix]:
    """From B^T K B Z = 0 with K definite follows B Z = 0: multiply by Z^T."""
    for start, rest in left_factors(ring, zero):
        for middle, side in congruences(ring, start):
            if definiteness(ring, middle, depth=0) == DEFINITE:
                yield side @ rest


def learn_zero_scalar(ring: Ring, zero: Poly) -> None:
    """Use an equation that fixes one trace or inner product, such as v^T v = 1."""
    if len(zero.atoms) != 1:
        return
    (atom,) = zero.atoms
    if atom.kind == "entry" or atom not in ring.alphabet.traces:
        return
    word, is_scalar = ring.alphabet.traces[atom]
    matrix = ring.alphabet.matrix(word)
    line = zero.linear(atom.node)
    if not line:
        return
    slope, offset = line
    if slope.constant and not offset:
        ring.relate(*_zero_by_trace(ring, matrix))
    if is_scalar:
        ring.relate(matrix * slope + constant(offset))


def _zero_by_trace(ring: Ring, matrix: Matrix) -> Iterator[Matrix]:
    """With K semidefinite, B^T K B has trace 0 only if K B is 0."""
    forms = list(congruences(ring, matrix))
    if not matrix.is_scalar:
        forms.append((matrix, identity(matrix.rows)))
    for middle, side in forms:
        if definiteness(ring, middle, depth=0):
            yield middle @ side


def learn_definite(ring: Ring, matrix: Matrix, given: Definiteness) -> None:
    ring.relate(matrix - matrix.T)
    if matrix.is_sum and definiteness(ring, -matrix, depth=0):  # A >= B and B >= A make A = B
        ring.relate(matrix)
    ring.given_definite.append((ring.normal(matrix), given))
    if given == DEFINITE:
        inverse(ring, matrix)
