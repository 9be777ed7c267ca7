"""Families of matrices that hypotheses ask for and that careless claims forget."""

from collections.abc import Callable, Iterable

from flint import fmpq

from ...tree import Node, make
from ..numbers.matrices import Matrix, with_entry
from ..numbers.reals import NIL, UNIT, Value
from .draws import Draw

Family = Callable[[Draw, int, int], Matrix]


def general(draw: Draw, rows: int, columns: int) -> Matrix:
    return Matrix(rows, columns, draw.reals(rows * columns))


def _digits(draw: Draw, rows: int, columns: int) -> Matrix:
    return Matrix(rows, columns, draw.digits(rows * columns))


def of_rank(draw: Draw, rows: int, columns: int, rank: int) -> Matrix:
    """Of that rank at most, and usually exactly."""
    return _digits(draw, rows, rank) @ general(draw, rank, columns) if rank > 0 else _zero(draw, rows, columns)


def _deficient(draw: Draw, rows: int, columns: int) -> Matrix:
    full = min(rows, columns)
    return of_rank(draw, rows, columns, full - 1 - draw.below(2) * draw.below(full))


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
    """Strictly upper triangular, and half the time within the top right corner, so that its square is zero."""
    in_corner = draw.below(2)

    def entry(i: int, j: int) -> Value:
        may_be_nonzero = 2 * i < n - 1 <= 2 * j if in_corner else i < j
        return draw.real() if may_be_nonzero else NIL

    return Matrix.build(n, n, entry)


def semidefinite(draw: Draw, n: int, _: int) -> Matrix:
    factor = general(draw, n, 1 + draw.below(n))
    return factor @ factor.transpose()


def definite(draw: Draw, n: int, _: int) -> Matrix:
    """L D L' with L unit triangular and D positive, which is every positive definite matrix."""
    lower = Matrix.build(n, n, lambda i, j: draw.digit() if i > j else fmpq(int(i == j)))
    pivots = [abs(draw.real()) or UNIT for _ in range(n)]
    return Matrix.build(n, n, lambda i, j: lower[i, j] * pivots[j]) @ lower.transpose()


def _orthogonal(draw: Draw, rows: int, columns: int) -> Matrix:
    """Part of Cayley's rational rotation, perhaps reflected."""
    n = max(rows, columns)
    skew, one = _skew(draw, n, n), Matrix.identity(n)
    rotation = (one - skew) @ (one + skew).inverse()
    flip = draw.pick((1, -1))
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


# Each family with what it always is. The first that fits the givens is drawn most of the time.
_FAMILIES: tuple[tuple[Family, set[str]], ...] = (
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
    (_skew, {"square", "skew"}),
    (_nilpotent, {"square", "nilpotent"}),
    (_involution, {"square"}),
    (_identity, {"symmetric", "psd", "pd", "idempotent", "orthogonal"}),
    (_zero, {"symmetric", "skew", "psd", "idempotent", "nilpotent"}),
)


def _is_power(node: Node, x: Node) -> bool:
    if node.op == "matpow":
        return x in node.args
    return node == x or (node.op == "matmul" and all(_is_power(factor, x) for factor in node.args))


def _demand(x: Node, condition: Node) -> str | None:
    """The trait that a condition plainly asks of x."""
    if condition.op in ("pd", "psd") and condition.args == (x,):
        return condition.op
    if condition.op != "eq":
        return None
    sides, turned = set(condition.args), make("transpose", x)
    if sides == {x, turned}:
        return "symmetric"
    if sides in ({x, make("neg", turned)}, {turned, make("neg", x)}):
        return "skew"
    if sides == {x, make("matmul", x, x)}:
        return "idempotent"
    if any(side.op == "zeros" for side in sides) and any(side != x and _is_power(side, x) for side in sides):
        return "nilpotent"
    grams = {make("matmul", turned, x), make("matmul", x, turned)}
    return "orthogonal" if sides & grams and any(side.op == "identity" for side in sides) else None


class MatrixFamilies:
    """The families that meet what some conditions plainly demand of a matrix."""

    def __init__(self, x: Node, conditions: Iterable[Node]) -> None:
        self.demands = {demand for condition in conditions if (demand := _demand(x, condition))}
        fitting = [(family, traits) for family, traits in _FAMILIES if self.demands <= traits]
        self._square = [family for family, _ in fitting] or [general]
        self._oblong = [family for family, traits in fitting if "square" not in traits] or [general]

    def draw(self, draw: Draw, rows: int, columns: int, again: bool) -> Matrix:
        """Usually one of the first family; less often so `again`, after one has failed."""
        families = self._square if rows == columns else self._oblong
        family: Family = draw.pick(families[:1] * len(families) * (1 if again else 4) + families)
        return family(draw, rows, columns)


def with_mirrored_entry(value: Value, k: int, entry: Value) -> Value:
    """The value with one entry changed, and its mirror image too if the value is a symmetric matrix."""
    if type(value) is Matrix and value.rows == value.columns and value.transpose().entries == value.entries:
        row, column = divmod(k, value.columns)
        value = with_entry(value, column * value.columns + row, entry)
    return with_entry(value, k, entry)
