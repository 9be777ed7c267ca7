"""Rules for block matrices, Kronecker products, powers of a matrix and eigenvalues."""

from collections.abc import Callable
from functools import reduce

from flint import fmpq, fmpq_poly

from ...tree import Node
from ..budget import meter
from ..errors import Undefined, Unknown
from ..numbers.matrices import Matrix, as_matrix, as_scalar
from ..numbers.reals import Value, integer, is_rational, midpoint
from .compiler import Code, Rule, arguments, fitted
from .truth import FALSE, equal

# The entries of a power grow about as long as its exponent times those of the base.
MOST_BITS = 20_000


def _beside(*blocks: Matrix) -> Matrix:
    if len({block.rows for block in blocks}) > 1:
        raise Unknown("the shapes of two matrices differ")
    meter.charge(sum(len(block.entries) for block in blocks))
    return reduce(Matrix.beside, blocks)


def _above(*blocks: Matrix) -> Matrix:
    return _beside(*map(Matrix.transpose, blocks)).transpose()


def _kronecker(a: Matrix, b: Matrix) -> Matrix:
    """Block (i, j) is a_ij B."""

    def entry(i: int, j: int) -> Value:
        return a[i // b.rows, j // b.columns] * b[i % b.rows, j % b.columns]

    return Matrix.build(a.rows * b.rows, a.columns * b.columns, entry)


def _power(base: Matrix, exponent: Matrix) -> Matrix:
    """By repeated squaring."""
    count = integer(as_scalar(exponent), "a power of a matrix")
    if count < 0:
        base, count = base.inverse(), -count
    result = Matrix.identity(base.rows)
    for digit in f"{count:b}":
        bits = max((x.height_bits() for x in result.entries if is_rational(x)), default=0)
        if bits > MOST_BITS:
            raise Unknown("a power of a matrix is too large")
        meter.charge(base.rows**3 * bits // 1000)
        result @= result
        if digit == "1":
            result @= base
    return result


def eigenvalues(matrix: Matrix) -> list[Value]:
    """Those of a symmetric matrix of rationals, the largest first. Each is exact if it is rational.

    >>> eigenvalues(Matrix(2, 2, [fmpq(2), fmpq(1), fmpq(1), fmpq(2)]))
    [3, 1]
    """
    if equal(matrix, matrix.transpose()) == FALSE:
        raise Undefined("an eigenvalue of a matrix that is not symmetric")
    if (exact := matrix.exact()) is None:
        raise Unknown("eigenvalues are found only for a matrix of rationals")
    meter.charge(20 + 2 * matrix.rows**3)
    _, factors = exact.charpoly().factor()
    roots = sorted(((root, count) for factor, count in factors for root in _roots(factor)), key=_descending)
    if not all(larger > smaller for (larger, _), (smaller, _) in zip(roots, roots[1:])):
        raise Unknown("two eigenvalues are too close to order")
    return [root for root, count in roots for _ in range(count)]


def _descending(counted: tuple[Value, int]) -> Value:
    root, _ = counted
    return -midpoint(root)


def _roots(irreducible: fmpq_poly) -> list[Value]:
    """Of a polynomial whose roots are all real."""
    if irreducible.degree() == 1:
        return [-fmpq(irreducible[0]) / irreducible[1]]
    return [root.real for root, _ in irreducible.complex_roots()]


def _eigenvalue(matrix: Matrix, index: Matrix) -> Value:
    place = integer(as_scalar(index), "an index")
    if not 0 < place <= matrix.rows:
        raise Undefined("an index out of range")
    return eigenvalues(matrix)[place - 1]


_OPERATIONS: dict[str, Callable[..., Value]] = {
    "beside": _beside,
    "above": _above,
    "kronecker": _kronecker,
    "vec": lambda a: Matrix.column(a.transpose().entries),
    "matpow": _power,
    "eigenvalue": _eigenvalue,
}


def _operation(node: Node) -> Code:
    function, operands = _OPERATIONS[node.op], arguments(node)
    return lambda scope: fitted(node, function(*(as_matrix(operand(scope)) for operand in operands)))


RULES: dict[str, Rule] = dict.fromkeys(_OPERATIONS, _operation)
