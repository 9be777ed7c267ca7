"""Rules for sums, products and tables, however long."""

from collections.abc import Callable
from contextlib import suppress
from math import prod

from flint import arb, fmpq, fmpq_poly

from ...tree import Node
from ..budget import Exhausted, Undefined, Unknown, attempt, meter
from ..evaluate.compiler import Code, Scope, bound, compiled, cost, filled, fitted, rule
from ..evaluate.logic import indices
from ..numbers.asymptotic import Germ
from ..numbers.jets import blurred, magnitude
from ..numbers.matrices import Matrix, cells, like
from ..numbers.polynomials import coefficients
from ..numbers.scalars import NIL, UNIT, Infinite, Value, apply, ball, hull, integer, is_zero, power, sign, total, whole
from .closed_forms import geometric
from .limits import end_value
from .tails import tail

Function = Callable[[Value], Value]
LONG = 200_000  # terms, beyond which a finite sum is enclosed block by block
LONG_AT_A_GLANCE = 5000
BLOCK = 50  # a block's length is its distance from the first term divided by this
TOLERANCES = (1e-8, 1e-16, 1e-40)  # by effort
STARTS = (32, 128, 512, 2048, 8192)
EXACT_TERMS = 200  # later ones are far cheaper as balls
GLANCE = 400  # terms that an estimate may take


def series(term: Function, first: int, work: int) -> Value:
    """The sum of the terms from the first on."""
    with attempt(), suppress(Undefined):
        return geometric(term, first)
    if meter.effort == 0:
        with attempt():
            return _estimate(term, first, work)
    return _enclose(term, first, work)


def _estimate(term: Function, first: int, work: int) -> Value:
    partial, quiet = NIL, 0
    for k in range(first, first + GLANCE):
        meter.charge(work)
        partial += (value := term(fmpq(k)) * arb(1))
        quiet = quiet + 1 if magnitude(value) < magnitude(partial) * 1e-13 else 0
        if quiet > 3:
            return blurred(partial, magnitude(partial) * 1e-10)
    raise Unknown("a series converges slowly")


def _rest(term: Function, start: int) -> Value:
    """The sum of the terms from an even start on: one by one or, if they alternate, in pairs."""
    depth, singly = 4 + 2 * meter.effort, None
    with attempt():
        u = Germ.variable(fmpq(start), depth, whole=True)
        singly = tail(germ := u.of(term(u)), summed=True)
        if type(singly) is Infinite or not (germ.terms and germ.terms[0].rough):
            return singly
    if singly is None:
        return _in_pairs(term, start, depth)
    with attempt():
        return min(singly, ball(_in_pairs(term, start, depth)), key=arb.rad)
    return singly


def _in_pairs(term: Function, start: int, depth: int) -> Value:
    u = Germ.variable(fmpq(start // 2), depth, whole=True)
    even, odd = u.of(term(u * 2)), u.of(term(u * 2 + 1))
    if not is_zero(end := end_value(even)):
        if even.sign() * odd.sign() < 0 and (type(end) is Infinite or not ball(end).contains(0)):
            raise Undefined("a series whose terms do not tend to zero")
        raise Unknown("cannot tell whether a series converges")
    return tail(even.plus(odd), summed=True)


def _enclose(term: Function, first: int, work: int) -> Value:
    partial, done, best = NIL, first, None
    for length in STARTS:
        start, rest = max(first + first % 2, 0) + length, None
        with attempt():
            rest = _rest(term, start)
        if rest is None and length > STARTS[1]:  # the first terms are always evaluated, as one may be undefined
            continue
        partial += total(
            [ball(term(k if k < EXACT_TERMS else arb(k))) for k in indices(fmpq(done), fmpq(start - 1), work)]
        )
        done = start
        if type(rest) is Infinite:
            return rest
        if rest is not None and (best := partial + rest).rad() <= TOLERANCES[meter.effort] * abs(best):
            break
    if best is None:
        raise Unknown("the tail of a series cannot be bounded")
    return best


def added(parts: list[Value], what: str) -> Value:
    """The sum of parts of which some may be infinite."""
    infinite = {part for part in parts if type(part) is Infinite}
    if len(infinite) > 1:
        raise Undefined(f"{what} that diverges")
    return infinite.pop() if infinite else total(parts)


def _infinite_sum(term: Function, low: Value, high: Value, work: int) -> Value:
    if low == Infinite(1) or high == Infinite(-1):
        raise Unknown("a range is infinite")
    if type(low) is not Infinite:
        return series(term, integer(low, "a limit"), work)
    top = -1 if type(high) is Infinite else integer(high, "a limit")
    upper = [series(term, 0, work)] if type(high) is Infinite else []
    return added([*upper, series(lambda k: term(-k), -top, work)], "a series")


def _infinite_product(factor: Function, low: Value, high: Value, work: int) -> Value:
    """The first factors, which may have any sign, times the exponential of a series."""
    if type(low) is Infinite or high != Infinite(1):
        raise Unknown("a range is infinite")
    split = max(integer(low, "a limit"), 0) + STARTS[0]
    head = prod(map(factor, indices(low, fmpq(split - 1), work)), start=UNIT)
    try:
        logarithm = series(lambda k: apply("ln", factor(k)), split, work)
    except Undefined as error:
        raise Unknown("an infinite product has factors that are not positive") from error
    return NIL if logarithm == Infinite(-1) else head * apply("exp", logarithm)


def _is_long(low: Value, high: Value) -> bool:
    if type(low) is fmpq and type(high) is fmpq:
        return bool(high - low > (LONG if meter.limit - meter.spent > LONG else LONG_AT_A_GLANCE))
    return isinstance(high, Germ) and high.frame.whole and sign(high - low) > 0


def _of_powers(degree: int, end: Value) -> Value:
    """The sum of k^degree over whole k below the end, up to a constant: Bernoulli's polynomial over its degree."""
    bernoulli = fmpq_poly.bernoulli_poly(degree + 1).coeffs()
    return total([power(end, fmpq(j)) * (c / (degree + 1)) for j, c in enumerate(bernoulli)])


def _long_sum(term: Function, low: Value, high: Value, work: int) -> Value:
    """Exactly for a polynomial. Otherwise each block of terms lies within the term's range over a ball."""
    if any(whole(end) is None for end in (low, high) if type(end) is fmpq):
        raise Undefined("a limit that is not a whole number")
    with attempt():
        return total([(_of_powers(d, high + 1) - _of_powers(d, low)) * c for d, c in coefficients(term).items()])
    first, last = integer(low, "a limit"), integer(high, "a limit")
    result, k = arb(0), first
    while k <= last:
        meter.charge(2 * work)
        end = min(last, k + (k - first) // BLOCK)
        try:
            result += ball(term(fmpq(k) if end == k else hull(fmpq(k), fmpq(end)))) * (end - k + 1)
        except Unknown as error:
            raise Exhausted("a sum has too many terms") from error
        k = end + 1
    return result


@rule("sum", "prod")
def _series(node: Node) -> Code:
    close, (start, stop), work = bound(*node.args[:2]), map(compiled, node.args[2:]), cost(node.args[1])

    def run(scope: Scope) -> Value:
        term, low, high = close(scope), start(scope), stop(scope)
        if type(low) is Infinite or type(high) is Infinite:
            endless = _infinite_product if node.op == "prod" else _infinite_sum
            return each_entry(lambda entry: endless(entry, low, high, work), term, filled(node, scope, NIL))
        if node.op == "sum" and not node.shape and _is_long(low, high):
            return _long_sum(term, low, high, work)
        terms = list(map(term, indices(low, high, work)))
        if node.op == "prod":
            return prod(terms, start=UNIT)
        return total(terms) if terms else filled(node, scope, NIL)

    return run


def each_entry(operation: Callable[[Function], Value], function: Function, model: Value) -> Value:
    """An operation on scalar functions, done to each entry of a function whose values are shaped like the model."""
    if type(model) is not Matrix:
        return operation(function)
    return like(model, [operation(lambda x: function(x).entries[k]) for k in range(len(model.entries))])  # noqa: B023


@rule("tabulate")
def _tabulate(node: Node) -> Code:
    close, (low, high), work = bound(*node.args[:2]), map(compiled, node.args[2:]), cost(node.args[1])

    def run(scope: Scope) -> Value:
        rows = [cells(row) for row in map(close(scope), indices(low(scope), high(scope), work))]
        return fitted(node, Matrix(len(rows), len(rows[0]) if rows else 1, [entry for row in rows for entry in row]))

    return run
