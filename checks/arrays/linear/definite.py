"""Positive definite matrices. The factorisation that checks a given also serves to solve with the matrix."""

import numpy as np

from ...tree import Node
from ..errors import Unsupported, quoted
from ..frames import Frame
from .chains import diagonal, is_diagonal
from .factorisations import Cholesky, cholesky, is_symmetric, noise


def is_fixed(frame: Frame, *nodes: Node) -> bool:
    """Whether none of them varies with an index."""
    return all(frame.indices.isdisjoint(node.free) for node in nodes)


def cholesky_of(frame: Frame, matrix: Node) -> Cholesky | None:
    """The factorisation of a positive definite matrix; None for any other, or one that varies with an index."""
    if not is_fixed(frame, matrix):
        return None
    matrix = matrix.args[0] if matrix.op == "transpose" else matrix
    return frame.root.remembered(("cholesky", matrix), lambda: cholesky(frame.root.value(matrix)))


def is_definite(frame: Frame, matrix: Node) -> bool:
    if not is_fixed(frame, matrix):
        raise Unsupported(f"Whether {quoted(matrix)} is definite is not evaluated for each value of an index.")
    if is_diagonal(matrix):
        return bool(np.all(diagonal(frame, matrix) > 0))
    return cholesky_of(frame, matrix) is not None


def is_semidefinite(frame: Frame, matrix: Node) -> bool:
    if is_definite(frame, matrix):
        return True
    if is_diagonal(matrix):
        return bool(np.all(diagonal(frame, matrix) >= 0))
    entries = frame.value(matrix)
    eigenvalues = np.linalg.eigvalsh(entries)
    return is_symmetric(entries) and bool(eigenvalues[0] >= -noise(len(entries)) * eigenvalues[-1])
