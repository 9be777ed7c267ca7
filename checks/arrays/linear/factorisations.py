"""Linear algebra on plain arrays. Whether a matrix is singular never depends on the units of its columns."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..frames import EPSILON, Value

_BAND_ROWS, _BANDS_AT_ONCE = 1024, 16  # so that a tall matrix is factorised within the processor's cache
_SMALL_TRIANGLE = 64


class Cholesky(NamedTuple):
    lower: Value
    condition: float  # an estimate, for the matrix scaled to a unit diagonal


def noise(size: int) -> float:
    """The fraction of a matrix's largest singular value below which another cannot be told from zero."""
    return 4 * EPSILON * min(size, 4 * _BAND_ROWS)


def triangle(*blocks: Value) -> Value:
    """The R in the QR factorisation of these matrices side by side, as a square matrix."""
    rows, width = len(blocks[0]), sum(block.shape[1] for block in blocks)
    height = max(_BAND_ROWS, 8 * width)
    in_bands = rows - rows % height
    remainder = np.concatenate([block[in_bands:] for block in blocks], axis=1)
    if in_bands:  # each band of rows is replaced by its own triangle, which leaves R as it is
        ends = pairwise([*range(0, in_bands, height * _BANDS_AT_ONCE), in_bands])
        triangles = [_band_triangles([block[start:end] for block in blocks], height) for start, end in ends]
        return triangle(np.concatenate([*triangles, remainder]))
    upper = np.linalg.qr(remainder, mode="r")
    return upper if len(upper) == width else np.concatenate([upper, np.zeros((width - len(upper), width))])


def _band_triangles(blocks: list[Value], height: int) -> Value:
    """The triangles of all the bands of this height, one below the other."""
    bands = [block.reshape(-1, height, block.shape[1]).swapaxes(1, 2) for block in blocks]
    width = sum(block.shape[1] for block in blocks)
    by_columns = np.concatenate(bands, axis=1, out=np.empty((len(bands[0]), width, height)))
    triangles: Value = np.linalg.qr(by_columns.swapaxes(1, 2), mode="r")
    return triangles.reshape(-1, width)


def scaled_singular_values(matrix: Value) -> Value:
    """Those of the matrix with each column divided by its largest entry."""
    scales = np.abs(matrix).max(axis=-2, keepdims=True)
    return np.linalg.svd(matrix / np.where(scales > 0, scales, 1), compute_uv=False)


def rank_of_data(matrix: Value) -> int:
    """The rank of a matrix whose entries are exact, so that a small column counts as much as a large one."""
    rows, columns = matrix.shape
    if rows > max(_BAND_ROWS, 4 * columns) and rank_of_data(matrix[:: 1 + rows // _BAND_ROWS]) == columns:
        return int(columns)  # columns that are independent in some rows are independent
    values = scaled_singular_values(triangle(matrix) if rows > columns else matrix)
    return int(np.count_nonzero(values > noise(max(rows, columns)) * values[0]))


def condition_number(matrix: Value) -> float:
    """That of a square matrix with scaled columns; the largest, for a stack of them."""
    values = scaled_singular_values(matrix)
    with np.errstate(all="ignore"):
        return float(np.max(values[..., 0] / values[..., -1])) if values.all() else np.inf


def is_symmetric(matrix: Value) -> bool:
    """To within rounding, which leaves a computed covariance matrix slightly uneven."""
    if np.array_equal(matrix, matrix.T):
        return True
    scales = np.sqrt(np.abs(np.diagonal(matrix)))
    return bool(np.all(np.abs(matrix - matrix.T) <= 1e-10 * np.outer(scales, scales)))


def cholesky(matrix: Value) -> Cholesky | None:
    """The L with L Lᵀ equal to the matrix, unless it is not symmetric and positive definite to working precision."""
    if not is_symmetric(matrix):
        return None
    try:
        lower = np.linalg.cholesky(matrix)
    except np.linalg.LinAlgError:
        return None
    # Inverse iteration finds the least eigenvalue's size, which rounding can leave above zero in a singular matrix.
    scales = np.sqrt(np.diagonal(matrix))[:, np.newaxis]
    probe = np.random.default_rng(0).standard_normal((len(matrix), 1))
    for _ in range(2):
        probe = scales * solve_cholesky(lower, scales * probe / np.linalg.norm(probe))
    condition = float(np.linalg.norm(probe))
    return Cholesky(lower, condition) if condition * noise(len(matrix)) < 1 else None


def solve_cholesky(lower: Value, block: Value) -> Value:
    """The x with L Lᵀ x = block."""
    return solve_upper(lower.T, solve_lower(lower, block))


def solve_lower(lower: Value, block: Value) -> Value:
    """Forward substitution by halves, since NumPy's `solve` would take cubic time over a triangle."""
    if len(lower) <= _SMALL_TRIANGLE:
        return np.linalg.solve(lower[::-1, ::-1], block[..., ::-1, :])[..., ::-1, :]  # reversed, it needs no pivoting
    half = len(lower) // 2
    first = solve_lower(lower[:half, :half], block[..., :half, :])
    last = solve_lower(lower[half:, half:], block[..., half:, :] - lower[half:, :half] @ first)
    return np.concatenate([first, last], axis=-2)


def solve_upper(upper: Value, block: Value) -> Value:
    """Back substitution, likewise."""
    if len(upper) <= _SMALL_TRIANGLE:
        return np.linalg.solve(upper, block)
    half = len(upper) // 2
    last = solve_upper(upper[half:, half:], block[..., half:, :])
    first = solve_upper(upper[:half, :half], block[..., :half, :] - upper[:half, half:] @ last)
    return np.concatenate([first, last], axis=-2)


def log_determinant(matrix: Value) -> Value:
    signs, logarithms = np.linalg.slogdet(matrix)
    return np.log(signs) + logarithms  # the first term is zero, or else refuses a determinant that is not positive
