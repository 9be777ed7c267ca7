"""What a ring learns from a hypothesis in normal form: rules, inverses and definite matrices."""

from collections.abc import Iterator

from ...kernel.normal_form import Poly
from ..definite import definiteness
from .blocks import blocks_of, corners, has_blocks, schur_complement
from .factoring import congruences, left_factors
from .inverses import inverse, known_inverse
from .ring import DEFINITE, Definiteness, Ring
from .words import Matrix, constant, identity


def learn_zero_matrix(ring: Ring, zero: Matrix) -> None:
    if has_blocks(ring, zero):
        for block in blocks_of(ring, zero):
            learn_zero_matrix(ring, ring.normal(block))
        return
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
    ring.relate(*blocks_of(ring, matrix - matrix.T))
    if matrix.is_sum and definiteness(ring, -matrix, depth=0):  # A >= B and B >= A make A = B
        ring.relate(matrix)
    ring.given_definite.append((ring.normal(matrix), given))
    _learn_definite_blocks(ring, ring.normal(matrix), given)
    if given == DEFINITE:
        inverse(ring, matrix)


def _learn_definite_blocks(ring: Ring, matrix: Matrix, given: Definiteness) -> None:
    """Each diagonal block is as definite as the whole, and so is its Schur complement if it has one."""
    for view in corners(ring, matrix):
        _learn_once(ring, view.a, given)
        if pivot := known_inverse(ring, view.a):
            _learn_once(ring, schur_complement(ring, view, pivot), given)


def _learn_once(ring: Ring, matrix: Matrix, given: Definiteness) -> None:
    if not matrix.is_zero and (ring.normal(matrix), given) not in ring.given_definite:
        ring.goal.attempt(learn_definite, ring, matrix, given)


def revisit_blocks(ring: Ring) -> None:
    """A block that has since become invertible lets earlier hypotheses on the whole matrix say more."""
    if not ring.alphabet.injections:
        return
    for matrix, given in list(ring.given_definite):
        _learn_definite_blocks(ring, ring.normal(matrix), given)
    for matrix, _ in list(ring.invertible):
        if has_blocks(ring, matrix):
            inverse(ring, matrix)
