"""The operations on matrices. An entry or a trace is found without the rest of a large product."""

import numpy as np

from ...tree import ONE, Node
from ..errors import Undefined
from ..frames import Frame, Rule, Value, dot, varies
from .chains import chain, diagonal, is_diagonal
from .definite import is_fixed
from .factorisations import noise, rank_of_data
from .products import halves, multiplied, solved


def _matrix(frame: Frame, node: Node) -> Value:
    entries = np.stack(np.broadcast_arrays(*frame.values(node)), axis=-1)
    return entries.reshape(*entries.shape[:-1], *frame.shape(node))


def _identity(frame: Frame, node: Node) -> Value:
    return np.eye(frame.size(node.shape[0]))


def _diagonal_matrix(frame: Frame, node: Node) -> Value:
    return diagonal(frame, node) * _identity(frame, node)


def _inverse(frame: Frame, node: Node) -> Value:
    return _diagonal_matrix(frame, node) if is_diagonal(node) else solved(frame, node, _identity(frame, node))


def _entry(frame: Frame, node: Node) -> Value:
    matrix, *indices = node.args
    sizes = frame.shape(matrix)
    run = frame.run
    if run and is_fixed(frame, matrix) and _is_index(indices) and sizes[1] == 1 and 1 <= run[0] <= run[-1] <= sizes[0]:
        return frame.value(matrix)[run.start - 1 : run.stop - 1, 0]
    places = []
    for index, size in zip((*indices, ONE), sizes):
        place = frame.value(index)
        if place.min() < 1 or place.max() > size:
            raise Undefined(node, f"an index is outside the range from 1 to {size}")
        places.append(place.astype(np.intp) - 1)
    return _entries(frame, matrix, *places)


def _is_index(indices: list[Node]) -> bool:
    return [index.op for index in indices] == ["var"]


def _entries(frame: Frame, matrix: Node, rows: Value, columns: Value) -> Value:
    """The entries at these places, which count from 0."""
    if is_fixed(frame, matrix) and matrix.shape[1] != ONE:
        if is_diagonal(matrix):
            return diagonal(frame.root, matrix)[rows, 0] * (rows == columns)
        if matrix.op == "add" and all(term.shape for term in matrix.args):
            return sum(_entries(frame, term, rows, columns) for term in matrix.args)
        coefficient, factors = chain(matrix)
        left, right = halves(frame.root, factors)
        if left is not None and right is not None:
            return frame.value(coefficient) * dot(left[rows], right.T[columns])
    value = frame.value(matrix)
    return value[np.arange(frame.count), rows, columns] if varies(value, matrix) else value[rows, columns]


def _trace(frame: Frame, node: Node) -> Value:
    (matrix,) = node.args
    if not is_fixed(frame, matrix):
        return np.trace(frame.value(matrix), axis1=-2, axis2=-1)
    places = np.arange(frame.size(matrix.shape[0]))
    return _entries(frame, matrix, places, places).sum()


def _determinant(frame: Frame, node: Node) -> Value:
    (matrix,) = node.args
    entries = diagonal(frame, matrix) if is_diagonal(matrix) else frame.value(matrix)
    with np.errstate(under="raise"):
        return entries.prod(axis=(-2, -1)) if is_diagonal(matrix) else np.linalg.det(entries)


def _rank(frame: Frame, node: Node) -> Value:
    """A computed matrix may have a column of mere rounding errors, so only data are scaled column by column."""
    (matrix,) = node.args
    if is_diagonal(matrix):
        return np.sum(diagonal(frame, matrix) != 0, axis=(-2, -1), dtype=float)
    if matrix.op == "var":
        return np.float64(rank_of_data(frame.value(matrix)))
    values = np.linalg.svd(frame.value(matrix), compute_uv=False)
    terms = matrix.args if matrix.op == "add" else ()
    scale = np.max([values[..., 0].max(), *(np.abs(frame.value(term)).max() for term in terms)])
    return np.sum(values > noise(max(frame.shape(matrix))) * scale, axis=-1, dtype=float)


def _pseudoinverse(frame: Frame, node: Node) -> Value:
    return np.linalg.pinv(frame.value(node.args[0]), noise(max(frame.shape(node))))


def _norm(frame: Frame, node: Node) -> Value:
    (matrix,) = frame.values(node)
    entries = matrix.reshape(*matrix.shape[:-2], -1)
    return np.sqrt(dot(entries, entries))


RULES: dict[str, Rule] = {
    "matrix": _matrix,
    "identity": _identity,
    "ones": lambda frame, node: np.ones(frame.shape(node)),
    "zeros": lambda frame, node: np.zeros(frame.shape(node)),
    "diag": _diagonal_matrix,
    "entry": _entry,
    "matmul": multiplied,
    "transpose": lambda frame, node: frame.value(node.args[0]).swapaxes(-2, -1),
    "inverse": _inverse,
    "pinv": _pseudoinverse,
    "trace": _trace,
    "det": _determinant,
    "rank": _rank,
    "norm": _norm,
}
