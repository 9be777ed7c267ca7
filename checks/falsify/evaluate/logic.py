"""Rules for relations and connectives, over five degrees of truth."""

from collections.abc import Callable, Iterable
from functools import partial

from flint import arb, fmpq

from ...tree import Node
from ..budget import Exhausted, Undefined, Unknown, meter
from ..numbers.intervals import ends
from ..numbers.matrices import as_matrix, cells
from ..numbers.scalars import NIL, Extension, Infinite, Value, ball, integer, sign, whole
from .compiler import FINITE, Code, Scope, arguments, bound, compiled, cost, rule, tied
from .conditions import is_estimated

# Only TRUE and FALSE are certified. LIKELY is what two narrow balls that overlap say of an equation.
Truth = int
FALSE, UNLIKELY, UNKNOWN, LIKELY, TRUE = range(-2, 3)
AGREEMENT = 1e-6  # the relative radius below which overlapping balls count as agreeing


def certainly(fact: bool) -> Truth:
    return TRUE if fact else FALSE


def doubted(truth: Truth) -> Truth:
    return max(UNLIKELY, min(LIKELY, truth))


def compare(a: Value, b: Value) -> tuple[int, Truth]:
    """The sign of a - b and how sure that is."""
    if type(a) is fmpq and type(b) is fmpq:
        return (0 if a == b else 1 if a > b else -1), TRUE
    if type(a) is Infinite or type(b) is Infinite:
        left, right = (x.direction if type(x) is Infinite else 0 for x in (a, b))
        return sign(left - right), TRUE
    gap = a - b
    if isinstance(gap, Extension) or gap == 0 or gap > 0 or gap < 0:
        return sign(gap), TRUE
    return 0, LIKELY if gap.rad() < AGREEMENT * ball(a).abs_lower().max(arb(1)) else UNKNOWN


def equal(a: Value, b: Value) -> Truth:
    left, right = cells(a), cells(b)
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
    a, b = cells(a)[0], cells(b)[0]
    side, sure = compare(a, b)
    if sure != TRUE and a <= b:  # balls that only touch
        return TRUE
    return FALSE if side > 0 else sure


def _definite(value: Value, strictly: bool) -> Truth:
    matrix = as_matrix(value)
    symmetric = min(
        (equal(matrix[i, j], matrix[j, i]) for i in range(matrix.rows) for j in range(i)),
        default=TRUE,
    )
    if symmetric == FALSE or (factors := matrix.ldl()) is None:
        return FALSE
    return FALSE if strictly and not all(map(sign, factors[1])) else symmetric


def _rounds(exact: Value, printed: Value) -> Truth:
    pairs = zip(cells(exact), map(ends, cells(printed)))
    return min(min(at_most(low, value), at_most(value, high)) for value, (low, high) in pairs)


def _whole(value: Value) -> Truth:
    if type(value) is arb and value.contains_integer() and not value.is_exact():
        return LIKELY if value.rad() < AGREEMENT else UNKNOWN
    return certainly(whole(value) is not None)


RELATIONS: dict[str, Callable[..., Truth]] = {
    "eq": equal,
    "ne": lambda a, b: -equal(a, b),
    "le": at_most,
    "lt": lambda a, b: -at_most(b, a),
    "pd": partial(_definite, strictly=True),
    "psd": partial(_definite, strictly=False),
    "whole": _whole,
    "rounds": _rounds,
}


def atomic(decide: Code) -> Code:
    """Code for a relation, which is never certain when it rests on an estimate."""

    def run(scope: Scope) -> Truth:
        before, meter.estimated = meter.estimated, False
        try:
            truth: Truth = decide(scope)
            return doubted(truth) if meter.estimated else truth
        except Undefined as error:
            if meter.estimated:
                raise Unknown(f"it may involve {error}") from error
            raise
        finally:
            meter.estimated = before

    return run


@rule(*RELATIONS)
def _relation(node: Node) -> Code:
    relation, args = RELATIONS[node.op], arguments(node)
    if len(args) == 1:
        return atomic(lambda scope: relation(args[0](scope)))
    (a, b), pair = args, frozenset(node.args)

    limits = [side for side in node.args if is_estimated(side)]
    finite = {FINITE: limits[0]} if node.op == "eq" and [side.op for side in limits] == ["limit"] else None

    def decide(scope: Scope) -> Truth:
        scope = scope | finite if finite else scope
        truth = relation(a(scope), b(scope))
        return relation(NIL, NIL) if FALSE < truth < TRUE and tied(pair, scope) else truth

    return atomic(decide)


def every(parts: Iterable[Callable[[], Truth]]) -> Truth:
    """A conjunction. One false part makes it false even if another is undefined, whatever their order."""
    truth, faults = TRUE, list[Exception]()
    for part in parts:
        try:
            if (truth := min(truth, part())) == FALSE:
                return FALSE
        except Exhausted:
            raise
        except (Undefined, Unknown) as error:
            faults.append(error)
    if not faults:
        return truth
    if truth < TRUE:  # a part that is not certainly true may be false, and so hide the undefined one
        return min(truth, UNKNOWN)
    raise next((fault for fault in faults if isinstance(fault, Unknown)), faults[0])


def _negated(part: Code, scope: Scope) -> Truth:
    return -int(part(scope))


@rule("and")
def _and(node: Node) -> Code:
    parts = arguments(node)
    if len(parts) == 1:
        return parts[0]
    return lambda scope: every(partial(part, scope) for part in parts)


@rule("or")
def _or(node: Node) -> Code:
    parts = arguments(node)
    return lambda scope: -every(partial(_negated, part, scope) for part in parts)


@rule("not")
def _not(node: Node) -> Code:
    return partial(_negated, compiled(node.args[0]))


@rule("implies")
def _implies(node: Node) -> Code:
    premise, conclusion = arguments(node)

    def run(scope: Scope) -> Truth:
        if (assumed := int(premise(scope))) == FALSE:
            return TRUE
        try:
            return max(-assumed, int(conclusion(scope)))
        except Undefined:
            if assumed == TRUE:
                raise
            return max(-assumed, UNKNOWN)

    return run


@rule("iff")
def _iff(node: Node) -> Code:
    left, right = arguments(node)

    def run(scope: Scope) -> Truth:
        p, q = int(left(scope)), int(right(scope))
        return min(max(-p, q), max(p, -q))

    return run


def indices(low: Value, high: Value, work: int) -> Iterable[Value]:
    """The whole numbers of a range, paid for at this much work each."""
    if type(low) is Infinite or type(high) is Infinite:
        raise Unknown("a range is infinite")
    first, last = integer(low, "a limit"), integer(high, "a limit")
    meter.charge(max(0, last - first + 1) * work)
    return map(fmpq, range(first, last + 1))


@rule("each")
def _each(node: Node) -> Code:
    close, (low, high), work = bound(*node.args[:2]), map(compiled, node.args[2:]), cost(node.args[1])

    def run(scope: Scope) -> Truth:
        body = close(scope)
        return every(partial(body, i) for i in indices(low(scope), high(scope), work))

    return run


@rule("cases")
def _cases(node: Node) -> Code:
    args = arguments(node)

    def run(scope: Scope) -> Value:
        for value, condition in zip(args[::2], args[1::2]):
            if (truth := condition(scope)) == TRUE:
                return value(scope)
            if truth != FALSE:
                raise Unknown("cannot tell which case applies")
        raise Undefined("a definition by cases of which none applies")

    return run
