"""Five degrees of truth, and the comparisons of values that give them.

Negation is `-`, "and" is `min` and "or" is `max`. Only TRUE and FALSE are certain. LIKELY is what two narrow balls
that overlap say of an equation.
"""

from collections.abc import Callable, Iterable

from flint import arb, fmpq

from ..errors import Exhausted, Undefined, Unknown
from ..numbers.matrices import as_matrix, as_scalar, entries_of
from ..numbers.reals import Infinite, Value, ball, sign
from ..numbers.scalars import Extension

Truth = int
FALSE, UNLIKELY, UNKNOWN, LIKELY, TRUE = range(-2, 3)
AGREEMENT = 1e-6  # the relative radius below which overlapping balls count as agreeing


def certainly(fact: bool) -> Truth:
    return TRUE if fact else FALSE


def doubted(truth: Truth) -> Truth:
    """The nearest degree that is not certain."""
    return max(UNLIKELY, min(LIKELY, truth))


def compare(a: Value, b: Value) -> tuple[int, Truth]:
    """The sign of a - b and how sure that is. Only a sign of 0 can be unsure."""
    if type(a) is fmpq and type(b) is fmpq:
        if a == b:
            return 0, TRUE
        return (1 if a > b else -1), TRUE
    if type(a) is Infinite or type(b) is Infinite:
        left, right = (x.direction if type(x) is Infinite else 0 for x in (a, b))
        return sign(left - right), TRUE
    gap = a - b
    if isinstance(gap, Extension) or gap == 0 or gap > 0 or gap < 0:
        return sign(gap), TRUE
    agree = gap.rad() < AGREEMENT * ball(a).abs_lower().max(arb(1))
    return 0, LIKELY if agree else UNKNOWN


def is_below(a: Value, b: Value) -> bool:
    """Whether a is certainly less than b. Either may be infinite."""
    side, _ = compare(a, b)
    return side < 0


def differ(a: Value, b: Value) -> bool:
    """Whether two scalars are certainly different."""
    side, _ = compare(a, b)
    return side != 0


def equal(a: Value, b: Value) -> Truth:
    """Whether two scalars, or two matrices, are equal.

    >>> equal(arb(2).sqrt() ** 2, fmpq(2)) == LIKELY
    True
    """
    left, right = entries_of(a), entries_of(b)
    if len(left) != len(right):
        raise Unknown("the shapes of two matrices differ")
    truth = TRUE
    for x, y in zip(left, right):
        side, sure = compare(x, y)
        if side:
            return FALSE
        truth = min(truth, sure)
    return truth


def at_most(a: Value, b: Value) -> Truth:
    a, b = as_scalar(a), as_scalar(b)
    side, sure = compare(a, b)
    if sure != TRUE and a <= b:  # balls that only touch
        return TRUE
    return FALSE if side > 0 else sure


def less(a: Value, b: Value) -> Truth:
    return -at_most(b, a)


def is_definite(value: Value, strictly: bool) -> Truth:
    """Whether a matrix is symmetric and positive definite, or semidefinite."""
    matrix = as_matrix(value)
    mirrored = (equal(matrix[i, j], matrix[j, i]) for i in range(matrix.rows) for j in range(i))
    symmetric = min(mirrored, default=TRUE)
    if symmetric == FALSE or (factors := matrix.ldl()) is None:
        return FALSE
    _, pivots = factors
    return FALSE if strictly and not all(map(sign, pivots)) else symmetric


def every(parts: Iterable[Callable[[], Truth]]) -> Truth:
    """A conjunction. One false part makes it false even if another is undefined, whatever their order."""
    truth = TRUE
    faults: list[Exception] = []
    for part in parts:
        try:
            truth = min(truth, part())
        except Exhausted:
            raise
        except (Undefined, Unknown) as error:
            faults.append(error)
        if truth == FALSE:
            return FALSE
    if not faults:
        return truth
    if truth < TRUE:  # a part that is not certainly true may be false, and so hide the undefined one
        return min(truth, UNKNOWN)
    raise next((fault for fault in faults if isinstance(fault, Unknown)), faults[0])
