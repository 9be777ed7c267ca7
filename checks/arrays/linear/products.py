"""Products of matrices. Diagonal matrices, inverses and sums such as I − P are applied, and never formed."""

import numpy as np

from ...tree import ONE, Node
from ..errors import Undefined
from ..frames import Frame, Value, as_factor
from .chains import Factors, chain, diagonal, is_diagonal, transposed
from .definite import cholesky_of, is_fixed
from .factorisations import condition_number, noise, solve_cholesky, solve_lower, solve_upper, triangle
from .gram import GramTerm, gram_terms, is_positive, whitened


def multiplied(frame: Frame, node: Node) -> Value:
    """The value of a `matmul`."""
    coefficient, factors = chain(node)
    left, right = halves(frame, factors)
    product = left if right is None else right if left is None else left @ right
    product = _scaled(frame, coefficient, product)
    return product if node.shape else product[..., 0, 0][()]


def halves(frame: Frame, factors: Factors) -> tuple[Value | None, Value | None]:
    """The products on either side of the narrowest place, each built outwards from it. None stands for no factors."""
    widths = [frame.size(factors[0].shape[0]), *(frame.size(factor.shape[1]) for factor in factors)]
    cut = len(factors) if widths[-1] == min(widths) else widths.index(min(widths))
    outwards = cut
    while outwards < len(factors) - 1 and factors[outwards].op == "inverse":  # to be solved with, last
        outwards += 1
    right = applied(frame, transposed(factors[outwards:]), None)
    if right is not None:
        right = applied(frame, factors[cut:outwards], right.swapaxes(-2, -1))
    return applied(frame, factors[:cut], None), right


def applied(frame: Frame, factors: Factors, block: Value | None) -> Value:
    """The product of the factors and the block, from right to left. None stands for the identity."""
    if not factors:
        return block
    if block is not None:
        return _applied(frame, factors, block)
    home = frame.root if is_fixed(frame, *factors) else frame
    return home.remembered(factors, lambda: _applied(home, factors, None))


def _applied(frame: Frame, factors: Factors, block: Value | None) -> Value:
    first, rest = factors[0], factors[1:]
    if first.op == "inverse" and is_fixed(frame, *factors) and (block is None or block.ndim == 2):
        terms = _positive_terms(frame.root, first)
        for term in terms:
            left, beyond = rest[: len(term.left)], rest[len(term.left) :]
            if term.design and left == term.left and (beyond or block is not None) and frame.value(term.coefficient):
                return _least_squares(frame.root, first, term, applied(frame, beyond, block))
    tail = applied(frame, rest, block)
    return frame.value(first) if tail is None else _times(frame, first, tail)


def _times(frame: Frame, factor: Node, block: Value) -> Value:
    rows, columns = factor.shape
    if is_diagonal(factor):
        return diagonal(frame, factor) * block
    if factor.op == "inverse":
        return solved(frame, factor, block)
    if factor.op == "pinv" and (solution := _full_rank_solution(frame.value(factor.args[0]), block, frame)) is not None:
        return solution
    if factor.op == "add" and rows == columns and all(term.shape for term in factor.args):
        chains = map(chain, factor.args)
        return sum(_scaled(frame, coefficient, applied(frame, factors, block)) for coefficient, factors in chains)
    return frame.value(factor) @ block


def _scaled(frame: Frame, coefficient: Node, matrix: Value) -> Value:
    return matrix if coefficient == ONE else as_factor(frame.value(coefficient)) * matrix


def solved(frame: Frame, inverse: Node, block: Value) -> Value:
    """An inverse times the block, by the most accurate factorisation that its matrix allows."""
    (matrix,) = inverse.args
    if is_fixed(frame, matrix) and _positive_terms(frame.root, inverse):
        upper = frame.root.remembered(("triangle", inverse), lambda: _gram_triangle(frame.root, inverse, None, None))
        return solve_upper(upper, solve_lower(upper.T, block))
    if found := cholesky_of(frame, matrix):
        frame.root.conditioning.append(found.condition)
        return solve_cholesky(found.lower, block)
    entries = frame.value(matrix)
    scales = np.abs(entries).max(axis=-1, keepdims=True)
    scales[scales == 0] = 1
    _require_regular(frame, inverse, entries / scales, entries.shape[-1])
    return np.linalg.solve(entries / scales, block / scales)


def _require_regular(frame: Frame, inverse: Node, square: Value, size: int) -> None:
    condition = condition_number(square)
    if condition * noise(size) >= 1:
        raise Undefined(inverse, "the matrix is singular, to within rounding")
    frame.root.conditioning.append(condition)


def _positive_terms(frame: Frame, inverse: Node) -> tuple[GramTerm, ...]:
    """The terms of the inverted matrix, if it is a sum of terms Aᵀ K A that all have roots."""
    terms = gram_terms(inverse.args[0])
    return terms if all(is_positive(frame, term) for term in terms) else ()


def _least_squares(frame: Frame, inverse: Node, term: GramTerm, block: Value) -> Value:
    """The inverse times Aᵀ K times the block, where Aᵀ K A is this term of the inverted matrix."""
    size = frame.size(inverse.shape[0])
    upper = _gram_triangle(frame, inverse, term, block)
    return solve_upper(upper[:size, :size], upper[:size, size:]) / frame.value(term.coefficient)


def _gram_triangle(frame: Frame, inverse: Node, chosen: GramTerm | None, block: Value | None) -> Value:
    """The triangular factor of the inverted matrix's root, with the block beside the rows of the chosen term."""
    size = frame.size(inverse.shape[0])
    width = size if block is None else size + block.shape[1]
    pieces, rows = [], 0
    for term in gram_terms(inverse.args[0]):
        design = applied(frame, term.design, None) if term.design else np.eye(size)
        beside = [design, block] if term is chosen else [design]
        upper = triangle(*(whitened(frame, term.weight, part) for part in beside))
        piece = np.zeros((len(upper), width))
        piece[:, : len(upper)] = np.sqrt(frame.value(term.coefficient)) * upper
        pieces.append(piece)
        rows += len(design)
    upper = triangle(np.concatenate(pieces)) if len(pieces) > 1 else pieces[0]
    _require_regular(frame, inverse, upper[:size, :size], rows)
    return upper


def _full_rank_solution(design: Value, block: Value, frame: Frame) -> Value | None:
    """The pseudoinverse times the block, if the columns are independent and the block is narrow."""
    if design.ndim > 2 or block.ndim > 2 or block.shape[1] > design.shape[1]:
        return None
    rows, size = design.shape
    upper = triangle(design, block)
    if (condition := condition_number(upper[:size, :size])) * noise(rows) >= 1:
        return None
    frame.root.conditioning.append(condition)
    return solve_upper(upper[:size, :size], upper[:size, size:])
