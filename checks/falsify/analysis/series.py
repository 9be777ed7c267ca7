"""Rules for sums, products and tables, however long."""

from collections.abc import Callable
from contextlib import suppress
from math import prod

from flint import arb, fmpq, fmpq_poly

from ...tree import Node
from ..budget import meter
from ..errors import Exhausted, Undefined, Unknown, attempt
from ..evaluate.compiler import Code, Rule, bound, compiled, cost, filled, fitted
from ..evaluate.conditions import may_be_uncertified
from ..evaluate.scope import Scope, provenance_of
from ..numbers.asymptotic import Expansion
from ..numbers.certainty import CERTIFIED_ONLY, Provenance, Result, Uncertified
from ..numbers.jets import estimate_with_error, magnitude
from ..numbers.matrices import Matrix, entries_of, shaped_like
from ..numbers.polynomials import coefficients
from ..numbers.reals import (
    NIL,
    UNIT,
    Function,
    Infinite,
    Value,
    ball,
    compose,
    hull,
    indices,
    integer,
    is_infinite,
    is_integer,
    is_rational,
    is_zero,
    sign,
    total,
)
from ..numbers.scalars import exp, ln, power
from .closed_forms import geometric_series
from .limits import end_value
from .tails import tail

LONG = 200_000  # terms, beyond which a finite sum is enclosed block by block
LONG_ON_A_BUDGET = 5000  # the same, where there is less work left than LONG
BLOCK = 50  # a block's length is its distance from the first term divided by this
TOLERANCES = (1e-8, 1e-16, 1e-40)  # by effort
HEAD_LENGTHS = (32, 128, 512, 2048, 8192)  # the numbers of terms that are added up before the tail is bounded
ALWAYS_EVALUATED = 128  # terms, as one of the first may be undefined
EXACT_TERMS = 200  # later ones are far cheaper as balls
MOST_ESTIMATED = 400  # terms that an estimate may take


def infinite_series(term: Function, first: int, work: int) -> Result:
    """The sum of the terms from the first on. At effort 0 it may be only an estimate."""
    with attempt(), suppress(Undefined):
        return geometric_series(term, first)
    if meter.effort == 0:
        with attempt():
            return _estimate(term, first, work)
    return _enclose(term, first, work)


def _estimate(term: Function, first: int, work: int) -> Uncertified:
    """The partial sum at which four terms in a row have been negligible."""
    so_far, negligible = NIL, 0
    for k in range(first, first + MOST_ESTIMATED):
        meter.charge(work)
        value = term(fmpq(k)) * arb(1)
        so_far += value
        negligible = negligible + 1 if magnitude(value) < magnitude(so_far) * 1e-13 else 0
        if negligible > 3:
            return estimate_with_error(so_far, magnitude(so_far) * 1e-10)
    raise Unknown("a series converges slowly")


def _remainder(term: Function, start: int) -> Value:
    """The sum of the terms from an even start on: one by one or, if they alternate, in pairs."""
    depth, singly = 4 + 2 * meter.effort, None
    with attempt():
        u = Expansion.variable(fmpq(start), depth, whole=True)
        expansion = u.of(term(u))
        singly = tail(expansion, summed=True)
        if is_infinite(singly) or not (expansion.terms and expansion.leading.rough):
            return singly
    if singly is None:
        return _in_pairs(term, start, depth)
    with attempt():
        return min(singly, ball(_in_pairs(term, start, depth)), key=arb.rad)
    return singly


def _in_pairs(term: Function, start: int, depth: int) -> Value:
    """The sum from an even start on of each term and the next, which is the series' if the terms tend to zero."""
    u = Expansion.variable(fmpq(start // 2), depth, whole=True)
    even, odd = u.of(term(u * 2)), u.of(term(u * 2 + 1))
    end = end_value(even)
    if is_zero(end):
        return tail(even.plus(odd), summed=True)
    if even.sign() * odd.sign() < 0 and (is_infinite(end) or not ball(end).contains(0)):
        raise Undefined("a series whose terms do not tend to zero")
    raise Unknown("cannot tell whether a series converges")


def _enclose(term: Function, first: int, work: int) -> Value:
    """Ever more terms plus a bound on the remainder, until that is narrow enough."""
    so_far, done, best = NIL, first, None
    for length in HEAD_LENGTHS:
        start = max(first + first % 2, 0) + length
        remainder = None
        with attempt():
            remainder = _remainder(term, start)
        if remainder is None and length > ALWAYS_EVALUATED:
            continue
        places = indices(fmpq(done), fmpq(start - 1), work)
        so_far += total([ball(term(k if k < EXACT_TERMS else arb(k))) for k in places])
        done = start
        if is_infinite(remainder):
            return remainder
        if remainder is not None:
            best = so_far + remainder
            if best.rad() <= TOLERANCES[meter.effort] * abs(best):
                break
    if best is None:
        raise Unknown("the tail of a series cannot be bounded")
    return best


def extended_sum(parts: list[Value], what: str) -> Value:
    """The sum of parts of which some may be infinite. `what` they are parts of is undefined if both infinities are."""
    infinite = set(filter(is_infinite, parts))
    if len(infinite) > 1:
        raise Undefined(f"{what} that diverges")
    return infinite.pop() if infinite else total(parts)


def _infinite_sum(term: Function, low: Value, high: Value, work: int, provenance: Provenance) -> Value:
    if low == Infinite(1) or high == Infinite(-1):
        raise Unknown("a range is infinite")

    def upwards(first: int) -> Value:
        return provenance.take(infinite_series(term, first, work))

    def downwards(last: int) -> Value:
        return provenance.take(infinite_series(lambda k: term(-k), -last, work))

    if not is_infinite(low):
        return upwards(integer(low, "a limit"))
    if not is_infinite(high):
        return downwards(integer(high, "a limit"))
    return extended_sum([upwards(0), downwards(-1)], "a series")


def _infinite_product(factor: Function, low: Value, high: Value, work: int, provenance: Provenance) -> Value:
    """The first factors, which may have any sign, times the exponential of a series."""
    if is_infinite(low) or high != Infinite(1):
        raise Unknown("a range is infinite")
    split = max(integer(low, "a limit"), 0) + HEAD_LENGTHS[0]
    head = prod(map(factor, indices(low, fmpq(split - 1), work)), start=UNIT)
    try:
        logarithm = provenance.take(infinite_series(compose(ln, factor), split, work))
    except Undefined as error:
        raise Unknown("an infinite product has factors that are not positive") from error
    return NIL if logarithm == Infinite(-1) else head * exp(logarithm)


def _is_long(low: Value, high: Value) -> bool:
    """Whether a sum has too many terms to add one by one, or ever more of them."""
    if type(low) is fmpq and type(high) is fmpq:
        return bool(high - low > (LONG if meter.left > LONG else LONG_ON_A_BUDGET))
    return isinstance(high, Expansion) and high.frame.whole and sign(high - low) > 0


def _sum_of_powers(degree: int, low: Value, high: Value) -> Value:
    """The sum of k^degree from low to high, by Faulhaber's formula.

    >>> _sum_of_powers(2, fmpq(1), fmpq(10))
    385
    """
    bernoulli = fmpq_poly.bernoulli_poly(degree + 1).coeffs()

    def below(end: Value) -> Value:
        return total([power(end, fmpq(j)) * (c / (degree + 1)) for j, c in enumerate(bernoulli)])

    return below(high + 1) - below(low)


def _long_sum(term: Function, low: Value, high: Value, work: int) -> Value:
    """Exactly for a polynomial. Otherwise each block of terms lies within the term's range over a ball."""
    if any(is_rational(end) and not is_integer(end) for end in (low, high)):
        raise Undefined("a limit that is not a whole number")
    with attempt():
        return total([_sum_of_powers(degree, low, high) * c for degree, c in coefficients(term).items()])
    first, last = integer(low, "a limit"), integer(high, "a limit")
    result, k = arb(0), first
    while k <= last:
        meter.charge(2 * work)
        end = min(last, k + (k - first) // BLOCK)
        block = fmpq(k) if end == k else hull(fmpq(k), fmpq(end))
        try:
            result += ball(term(block)) * (end - k + 1)
        except Unknown as error:
            raise Exhausted("a sum has too many terms") from error
        k = end + 1
    return result


def each_entry(operation: Callable[[Function], Value], function: Function, model: Value) -> Value:
    """An operation on scalar functions, done to each entry of a function whose values are shaped like the model."""
    if type(model) is not Matrix:
        return operation(function)

    def component(k: int) -> Function:
        return lambda x: function(x).entries[k]

    return shaped_like(model, [operation(component(k)) for k in range(len(model.entries))])


def _sum_or_product(node: Node) -> Code:
    index, body, lower, upper = node.args
    close, work = bound(index, body), cost(body)
    start, stop = compiled(lower), compiled(upper)
    endless = _infinite_product if node.op == "prod" else _infinite_sum

    def run(scope: Scope) -> Value:
        term, low, high = close(scope), start(scope), stop(scope)
        if type(low) is Infinite or type(high) is Infinite:
            # A limit that is infinite only through the value of a variable was not foreseen by the compiler.
            provenance = provenance_of(scope) if may_be_uncertified(node) else CERTIFIED_ONLY
            model = filled(node, scope, NIL)
            return each_entry(lambda entry: endless(entry, low, high, work, provenance), term, model)
        if node.op == "sum" and not node.shape and _is_long(low, high):
            return _long_sum(term, low, high, work)
        terms = list(map(term, indices(low, high, work)))
        if node.op == "prod":
            return prod(terms, start=UNIT)
        return total(terms) if terms else filled(node, scope, NIL)

    return run


def _tabulate(node: Node) -> Code:
    index, body, lower, upper = node.args
    close, work = bound(index, body), cost(body)
    start, stop = compiled(lower), compiled(upper)

    def run(scope: Scope) -> Value:
        row_at = close(scope)
        rows = [entries_of(row_at(i)) for i in indices(start(scope), stop(scope), work)]
        width = len(rows[0]) if rows else 1
        return fitted(node, Matrix(len(rows), width, [entry for row in rows for entry in row]))

    return run


RULES: dict[str, Rule] = {"sum": _sum_or_product, "prod": _sum_or_product, "tabulate": _tabulate}
