"""Rules for relations, connectives and definitions by cases."""

from collections.abc import Callable
from functools import partial

from flint import arb

from ...tree import INFINITY, Node
from ..errors import Undefined, Unknown
from ..numbers.certainty import Doubt
from ..numbers.intervals import range_of
from ..numbers.matrices import entries_of
from ..numbers.reals import NIL, Value, indices, is_infinite, whole
from .compiler import Code, Rule, arguments, bound, compiled, cost
from .conditions import BOTH_PARTS, is_estimated
from .scope import FINITE, Scope, provenance_of, tied
from .truth import AGREEMENT, FALSE, LIKELY, TRUE, UNKNOWN, Truth, at_most, certainly, equal, every, is_definite, less


def _rounds(exact: Value, printed: Value) -> Truth:
    pairs = zip(entries_of(exact), map(range_of, entries_of(printed)))
    return min(min(at_most(low, value), at_most(value, high)) for value, (low, high) in pairs)


def _whole(value: Value) -> Truth:
    if type(value) is arb and value.contains_integer() and not value.is_exact():
        return LIKELY if value.rad() < AGREEMENT else UNKNOWN
    return certainly(whole(value) is not None)


_PROPERTIES: dict[str, Callable[[Value], Truth]] = {
    "pd": partial(is_definite, strictly=True),
    "psd": partial(is_definite, strictly=False),
    "whole": _whole,
}
_RELATIONS: dict[str, Callable[[Value, Value], Truth]] = {
    "eq": equal,
    "ne": lambda a, b: -equal(a, b),
    "le": at_most,
    "lt": less,
    "rounds": _rounds,
}


def _property(node: Node) -> Code:
    test = _PROPERTIES[node.op]
    (subject,) = arguments(node)
    return lambda scope: test(subject(scope))


def _relation(node: Node) -> Code:
    relation = _RELATIONS[node.op]
    left, right = (_side(node, side) for side in node.args)
    pair = frozenset(node.args)

    def run(scope: Scope) -> Truth:
        truth = relation(left(scope), right(scope))
        if FALSE < truth < TRUE and tied(pair, scope):
            return relation(NIL, NIL)
        return truth

    match [side for side in node.args if is_estimated(side)]:
        case [Node("limit") as side] if node.op == "eq":
            return _presuming_finite(side, run)
    return run


def _side(relation: Node, side: Node) -> Code:
    """A mean that diverges has no value to set against a number, though it may be compared with infinity."""
    code = compiled(side)
    if relation.op == "eq" or side.op not in ("expect", "cov") or any(INFINITY in (s, *s.args) for s in relation.args):
        return code

    def run(scope: Scope) -> Value:
        if is_infinite(value := code(scope)):
            raise Undefined("a mean that is infinite")
        return value

    return run


def _presuming_finite(side: Node, equation: Code) -> Code:
    """An equation between a limit and a finite number. Presuming the limit finite can show it false, but not true."""

    def run(scope: Scope) -> Truth:
        truth: Truth = equation(scope | {FINITE: side})
        return min(truth, LIKELY) if Doubt.IF_FINITE in provenance_of(scope).doubt else truth

    return run


def _negated(part: Code, scope: Scope) -> Truth:
    return -int(part(scope))


def _and(node: Node) -> Code:
    parts = arguments(node)
    if len(parts) == 1:
        return parts[0]
    if node.data == BOTH_PARTS:  # one equation, which is undefined if either part is
        return lambda scope: min([part(scope) for part in parts])
    return lambda scope: every(partial(part, scope) for part in parts)


def _or(node: Node) -> Code:
    parts = arguments(node)
    return lambda scope: -every(partial(_negated, part, scope) for part in parts)


def _not(node: Node) -> Code:
    (part,) = arguments(node)
    return partial(_negated, part)


def _implies(node: Node) -> Code:
    premise, conclusion = arguments(node)

    def run(scope: Scope) -> Truth:
        assumed: Truth = premise(scope)
        if assumed == FALSE:
            return TRUE
        try:
            return max(-assumed, int(conclusion(scope)))
        except Undefined:
            if assumed == TRUE:
                raise
            return max(-assumed, UNKNOWN)

    return run


def _iff(node: Node) -> Code:
    left, right = arguments(node)

    def run(scope: Scope) -> Truth:
        p, q = int(left(scope)), int(right(scope))
        return min(max(-p, q), max(p, -q))

    return run


def _each(node: Node) -> Code:
    index, body, low, high = node.args
    close, work = bound(index, body), cost(body)
    first, last = compiled(low), compiled(high)

    def run(scope: Scope) -> Truth:
        holds = close(scope)
        return every(partial(holds, i) for i in indices(first(scope), last(scope), work))

    return run


def _cases(node: Node) -> Code:
    args = arguments(node)
    values, conditions = args[::2], args[1::2]

    def run(scope: Scope) -> Value:
        for value, condition in zip(values, conditions):
            truth = condition(scope)
            if truth == TRUE:
                return value(scope)
            if truth != FALSE:
                raise Unknown("cannot tell which case applies")
        raise Undefined("a definition by cases of which none applies")

    return run


RULES: dict[str, Rule] = {
    **dict.fromkeys(_PROPERTIES, _property),
    **dict.fromkeys(_RELATIONS, _relation),
    "and": _and,
    "or": _or,
    "not": _not,
    "implies": _implies,
    "iff": _iff,
    "each": _each,
    "cases": _cases,
}
