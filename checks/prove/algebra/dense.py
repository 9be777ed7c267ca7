"""Linear algebra on explicit matrices of normal forms. Nothing here divides by anything but a number."""

from fractions import Fraction
from typing import Any

from flint import fmpq, fmpq_mat

from ..kernel.normal_form import Poly
from ..kernel.rules import NoProof

Grid = list[list[Poly]]
# The characteristic polynomial of a matrix of letters has n! terms.
LARGEST_SYMBOLIC = 6


def transposed(a: Grid) -> Grid:
    return [list(column) for column in zip(*a)]


def scaled(a: Grid, factor: Poly) -> Grid:
    return [[entry * factor for entry in row] for row in a]


def summed(grids: list[Grid]) -> Grid:
    return [[Poly.sum(entries) for entries in zip(*rows, strict=True)] for rows in zip(*grids, strict=True)]


def diagonal(entries: list[Poly]) -> Grid:
    nothing = Poly({})
    return [[entry if i == j else nothing for j in range(len(entries))] for i, entry in enumerate(entries)]


def product(a: Grid, b: Grid) -> Grid:
    if (left := rational(a)) is not None and (right := rational(b)) is not None:
        return of_rational(left * right)
    return [[Poly.sum(x * y for x, y in zip(row, column, strict=True)) for column in zip(*b)] for row in a]


def beside(blocks: list[Grid]) -> Grid:
    return [[entry for row in rows for entry in row] for rows in zip(*blocks, strict=True)]


def kronecker(a: Grid, b: Grid) -> Grid:
    return [[x * y for x in of_a for y in of_b] for of_a in a for of_b in b]


def power(a: Grid, count: int) -> Grid:
    """By repeated squaring."""
    if count < 2:
        return a if count else diagonal([Poly.number(1)] * len(a))
    root = power(a, count // 2)
    square = product(root, root)
    return product(square, a) if count % 2 else square


def trace(a: Grid) -> Poly:
    return Poly.sum(row[i] for i, row in enumerate(a))


def rational(a: Grid) -> Any:
    """flint's matrix, if every entry is a rational number."""
    values = [entry.constant for row in a for entry in row]
    numbers = [fmpq(value.numerator, value.denominator) for value in values if value is not None]
    return fmpq_mat(len(a), len(a[0]), numbers) if len(numbers) == len(values) else None


def number(value: Any) -> Poly:
    return Poly.number(Fraction(int(value.p), int(value.q)))


def of_rational(a: Any) -> Grid:
    return [list(map(number, row)) for row in a.tolist()]


def leverrier(a: Grid) -> list[tuple[Poly, Grid]]:
    """For k = 1, ..., n: the sum e_k of the principal minors of order k, and M_k, where M_(k+1) = e_k I - A M_k.

    So e_n is the determinant and M_n the adjugate.
    """
    if len(a) > LARGEST_SYMBOLIC and rational(a) is None:
        raise NoProof("the matrix is too large to expand")
    steps = []
    m = diagonal([Poly.number(1)] * len(a))
    for k in range(1, len(a) + 1):
        image = product(a, m)
        minors = trace(image) * Fraction(1, k)
        steps.append((minors, m))
        m = summed([diagonal([minors] * len(a)), scaled(image, Poly.number(-1))])
    return steps


def determinant(a: Grid) -> Poly:
    if (numbers := rational(a)) is not None:
        return number(numbers.det())
    minors, _ = leverrier(a)[-1]
    return minors
