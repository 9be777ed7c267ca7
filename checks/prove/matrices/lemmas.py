"""Textbook facts about matrices."""

from functools import partial

from ..kernel.lemma import Lemma
from ..kernel.terms import Term, equal, families, matrices, operation, wholes
from .trees import identity_matrix

i, j, m, n, p = wholes("i j m n p")
x, y = families("x y", n)
X, Y = matrices("X Y", n, p)
[Z] = matrices("Z", p, m)
A, B, K = matrices("A B K", n, n)
trace, det, rank, norm, inverse, semidefinite = (
    partial(operation, name) for name in ("trace", "det", "rank", "norm", "inverse", "psd")
)


def _lemma(name: str, letters: tuple[Term, ...], conclusion: Term, *premises: Term) -> Lemma:
    return Lemma(name=name, area="matrices", letters=letters, premises=premises, conclusion=conclusion)


CAUCHY_SCHWARZ = _lemma(
    "the Cauchy-Schwarz inequality",
    (n, x, y),
    (x.T @ y) ** 2 <= (x.T @ x) * (y.T @ y),
)
WEIGHTED_CAUCHY_SCHWARZ = _lemma(
    "the Cauchy-Schwarz inequality for a semidefinite form",
    (n, x, y, K),
    (x.T @ K @ y) ** 2 <= (x.T @ K @ x) * (y.T @ K @ y),
    semidefinite(K),
)
CAUCHY_SCHWARZ_FOR_TRACES = _lemma(
    "the Cauchy-Schwarz inequality for traces",
    (n, p, X, Y),
    trace(X.T @ Y) ** 2 <= trace(X.T @ X) * trace(Y.T @ Y),
)
WEIGHTED_CAUCHY_SCHWARZ_FOR_TRACES = _lemma(
    "the Cauchy-Schwarz inequality for traces of a semidefinite form",
    (n, p, X, Y, K),
    trace(X.T @ K @ Y) ** 2 <= trace(X.T @ K @ X) * trace(Y.T @ K @ Y),
    semidefinite(K),
)
TRIANGLE_INEQUALITIES = (
    _lemma("the triangle inequality", (n, p, X, Y), norm(X + Y) <= norm(X) + norm(Y)),
    _lemma("the triangle inequality for a difference", (n, p, X, Y), norm(X - Y) <= norm(X) + norm(Y)),
)
RANK_OF_A_PRODUCT = (
    _lemma("the rank of a left factor", (n, p, m, X, Z), rank(X @ Z) <= rank(X)),
    _lemma("the rank of a right factor", (n, p, m, X, Z), rank(X @ Z) <= rank(Z)),
    _lemma("Sylvester's rank inequality", (n, p, m, X, Z), rank(X) + rank(Z) <= rank(X @ Z) + p),
)
MONOTONE_DETERMINANT = _lemma(
    "the monotony of the determinant",
    (n, A, B),
    det(A) <= det(A + B),
    semidefinite(A),
    semidefinite(B),
)
RIGHT_INVERSE = _lemma(
    "the uniqueness of a right inverse",
    (n, A, B),
    equal(inverse(A), B),
    equal(A @ B, Term(identity_matrix(n.node))),
)
HADAMARD = _lemma(
    "Hadamard's inequality",
    (n, A),
    det(A) <= operation("prod", i, A[i, i], 1, n),
    semidefinite(A),
)
POWER_OF_A_DETERMINANT = _lemma(
    "the determinant of a power",
    (n, m, A),
    equal(det(operation("matpow", A, m)), det(A) ** m),
    m >= 0,
)

eigenvalue = partial(operation, "eigenvalue")
_I = Term(identity_matrix(n.node))
_largest, _smallest = eigenvalue(A, 1), eigenvalue(A, n)
_is_symmetric = equal(A.T, A)
_is_an_index = (i >= 1, i <= n)

ORDER_OF_EIGENVALUES = _lemma(
    "the order of the eigenvalues",
    (n, A, i, j),
    eigenvalue(A, j) <= eigenvalue(A, i),
    _is_symmetric,
    i >= 1,
    i <= j,
    j <= n,
)
RAYLEIGH = _lemma(
    "Rayleigh's bounds",
    (n, A),
    semidefinite(_largest * _I - A) & semidefinite(A - _smallest * _I),
    _is_symmetric,
)
CHARACTERISTIC_EQUATION = _lemma(
    "the characteristic equation",
    (n, A, i),
    equal(det(eigenvalue(A, i) * _I - A), 0) & equal(det(A - eigenvalue(A, i) * _I), 0),
    _is_symmetric,
    *_is_an_index,
)
TRACE_BETWEEN_EIGENVALUES = _lemma(
    "the trace as the sum of the eigenvalues",
    (n, A),
    (_largest + (n - 1) * _smallest <= trace(A)) & (trace(A) <= (n - 1) * _largest + _smallest),
    _is_symmetric,
)
WEYL = _lemma(
    "Weyl's inequalities",
    (n, A, B, i),
    (eigenvalue(B - A, n) <= eigenvalue(B, i) - eigenvalue(A, i))
    & (eigenvalue(B, i) - eigenvalue(A, i) <= eigenvalue(B - A, 1)),
    _is_symmetric,
    equal(B.T, B),
    *_is_an_index,
)
TRACE_OF_A_PRODUCT = _lemma(
    "the bounds on the trace of a product",
    (n, A, K),
    (_smallest * trace(K) <= trace(A @ K)) & (trace(A @ K) <= _largest * trace(K)),
    _is_symmetric,
    semidefinite(K),
)

LEMMAS = (
    CAUCHY_SCHWARZ,
    WEIGHTED_CAUCHY_SCHWARZ,
    CAUCHY_SCHWARZ_FOR_TRACES,
    WEIGHTED_CAUCHY_SCHWARZ_FOR_TRACES,
    *TRIANGLE_INEQUALITIES,
    *RANK_OF_A_PRODUCT,
    MONOTONE_DETERMINANT,
    RIGHT_INVERSE,
    HADAMARD,
    POWER_OF_A_DETERMINANT,
    ORDER_OF_EIGENVALUES,
    RAYLEIGH,
    CHARACTERISTIC_EQUATION,
    TRACE_BETWEEN_EIGENVALUES,
    WEYL,
    TRACE_OF_A_PRODUCT,
)
