"""Matrices of the kinds that hypotheses ask for and that careless claims forget."""

from collections.abc import Callable, Iterable

from ...tree import Node, make
from ..numbers.matrices import Matrix
from ..numbers.scalars import NIL, UNIT
from .draws import Draw

Kind = Callable[[Draw, int, int], Matrix]


def general(draw: Draw, rows: int, columns: int) -> Matrix:
    return Matrix(rows, columns, [draw.real() for _ in range(rows * columns)])


def _digits(draw: Draw, rows: int, columns: int) -> Matrix:
    return Matrix(rows, columns, [draw.digit() for _ in range(rows * columns)])


def of_rank(draw: Draw, rows: int, columns: int, rank: int) -> Matrix:
    """Of that rank at most, and usually exactly."""
    return _digits(draw, rows, rank) @ general(draw, rank, columns) if rank > 0 else _zero(draw, rows, columns)


def _deficient(draw: Draw, rows: int, columns: int) -> Matrix:
    return of_rank(draw, rows, columns, min(rows, columns) - 1 - draw.below(2) * draw.below(min(rows, columns)))


def _zero(_: Draw, rows: int, columns: int) -> Matrix:
    return Matrix(rows, columns, [NIL] * (rows * columns))


def _constant(draw: Draw, rows: int, columns: int) -> Matrix:
    return Matrix(rows, columns, [draw.real()] * (rows * columns))


def _diagonal(draw: Draw, rows: int, columns: int) -> Matrix:
    return Matrix.build(rows, columns, lambda i, j: draw.real() if i == j else NIL)


def _symmetric(draw: Draw, n: int, _: int) -> Matrix:
    a = general(draw, n, n)
    return Matrix.build(n, n, lambda i, j: a[min(i, j), max(i, j)])


def _skew(draw: Draw, n: int, _: int) -> Matrix:
    a = _digits(draw, n, n)
    return a - a.transpose()


def _nilpotent(draw: Draw, n: int, _: int) -> Matrix:
    """Strictly upper triangular, or so far so that its square is zero."""
    corner = draw.below(2)
    return Matrix.build(n, n, lambda i, j: draw.real() if i < j and (not corner or 2 * i < n - 1 <= 2 * j) else NIL)


def semidefinite(draw: Draw, n: int, _: int) -> Matrix:
    factor = general(draw, n, 1 + draw.below(n))
    return factor @ factor.transpose()


def definite(draw: Draw, n: int, _: int) -> Matrix:
    """L D L' with L unit triangular and D positive, which is every positive definite matrix."""
    lower = Matrix.build(n, n, lambda i, j: draw.digit() if i > j else UNIT if i == j else NIL)
    pivots = [abs(draw.real()) or UNIT for _ in range(n)]
    return Matrix.build(n, n, lambda i, j: lower[i, j] * pivots[j]) @ lower.transpose()


def _orthogonal(draw: Draw, rows: int, columns: int) -> Matrix:
    """Part of Cayley's rational rotation, perhaps reflected."""
    n = max(rows, columns)
    skew, one = _skew(draw, n, n), Matrix.identity(n)
    rotation, flip = (one - skew) @ (one + skew).inverse(), draw.pick((1, -1))
    return Matrix.build(rows, columns, lambda i, j: rotation[i, j] * (1 if j else flip))


def _projection(draw: Draw, n: int, _: int) -> Matrix:
    a = _digits(draw, n, 1 + draw.below(n)) if draw.below(8) else _zero(draw, n, 1)
    return a @ a.pinv()


def _oblique(draw: Draw, n: int, _: int) -> Matrix:
    """P + P A (I - P) is idempotent when P is."""
    p = _projection(draw, n, n)
    return p + p @ _digits(draw, n, n) @ (Matrix.identity(n) - p)


def _involution(draw: Draw, n: int, _: int) -> Matrix:
    p = (_oblique if draw.below(2) else _projection)(draw, n, n)
    return Matrix.identity(n) - p - p


def _identity(_: Draw, rows: int, columns: int) -> Matrix:
    return Matrix.build(rows, columns, lambda i, j: UNIT if i == j else NIL)


# Each kind with what it always is. The first that fits the givens is drawn most of the time.
_KINDS: tuple[tuple[Kind, set[str]], ...] = (
    (general, set()),
    (_deficient, set()),
    (_deficient, set()),
    (_constant, set()),
    (_symmetric, {"square", "symmetric"}),
    (semidefinite, {"square", "symmetric", "psd"}),
    (definite, {"square", "symmetric", "psd", "pd"}),
    (_oblique, {"square", "idempotent"}),
    (_projection, {"square", "symmetric", "psd", "idempotent"}),
    (_orthogonal, {"orthogonal"}),
    (_diagonal, {"symmetric"}),
    (_skew, {"square"}),
    (_nilpotent, {"square"}),
    (_involution, {"square"}),
    (_identity, {"symmetric", "psd", "pd", "idempotent", "orthogonal"}),
    (_zero, {"symmetric", "psd", "idempotent"}),
)


def _demand(x: Node, condition: Node) -> str:
    if condition.op in ("pd", "psd") and condition.args == (x,):
        return condition.op
    sides, turned = set(condition.args) if condition.op == "eq" else set(), make("transpose", x)
    if sides == {x, turned}:
        return "symmetric"
    if sides == {x, make("matmul", x, x)}:
        return "idempotent"
    products = {make("matmul", turned, x), make("matmul", x, turned)}
    return "orthogonal" if sides & products and any(side.op == "identity" for side in sides) else ""


def kinds(x: Node, conditions: Iterable[Node]) -> dict[bool, list[Kind]]:
    """The kinds that meet what the conditions plainly demand of x, by whether it is square."""
    demands = {_demand(x, condition) for condition in conditions} - {""}
    return {
        square: [kind for kind, traits in _KINDS if demands <= traits and (square or "square" not in traits)]
        or [general]
        for square in (False, True)
    }
