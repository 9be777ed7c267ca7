"""Chains of typed numbers: which links compare numbers that may be rounded, and which are ordinary relations."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache, partial
from typing import NamedTuple

from ...core.antiderivatives import has_antiderivative
from ...tree import SETS, Node, make, num
from ..meaning.propositions.relations import relation
from ..meaning.reader import Reader
from ..meaning.rules import reader_in
from ..meaning.scope import Scope
from ..meaning.with_data import is_closed, with_data
from ..syntax.nodes import Syntax, Unreadable
from ..units import has_units
from .decimals import as_printed, is_result, marked, significant_figures
from .equalities import Run, equality
from .estimates import estimate
from .members import member_of, seems_true

_EQUAL = ("=", r"\approx")
_Link = tuple[Syntax, Syntax, Syntax]


class Comparison(NamedTuple):
    """One link of a chain as it is written, and how to find what it claims."""

    left: Syntax
    sign: Syntax
    right: Syntax
    meaning: Callable[[Reader], Node]


def comparisons(scope: Scope, parts: tuple[Syntax, ...]) -> Iterator[Comparison]:
    """The links of a chain, whose `parts` are its members with the relations between them."""
    links = Syntax("chain", parts).links
    for at, (left, sign, right) in enumerate(links):
        meaning = partial(relation, left=left, sign=sign, right=right)
        if _is_numerical(scope, left, sign, right):
            run, before = _run(scope, links, at)
            meaning = partial(equality, run=run, link=before)
        elif sign.text in _EQUAL and left.text.startswith("arg") and is_result(right):
            meaning = partial(_optimiser, left=left, sign=sign, right=right)
        elif sign.text not in _EQUAL and not sign.args:
            exact = _exact_member(scope, links, at), _exact_member(scope, links, at + 1)
            meaning = partial(_ordered, printed=(left, right), sign=sign, exact=exact)
        yield Comparison(left, sign, right, meaning)


def _run(scope: Scope, links: Sequence[_Link], position: int) -> tuple[Run, int]:
    """The run of equal numbers round the chain's member at this position, and how many of them are before it."""
    start = end = position
    while start and _is_numerical(scope, *links[start - 1]):
        start -= 1
    while end < len(links) and _is_numerical(scope, *links[end]):
        end += 1
    first, _, _ = links[0]
    members = [first, *(right for _, _, right in links)]
    signs = [sign.text for _, sign, _ in links]
    return Run(members[start : end + 1], signs[start:end]), position - start


def _is_numerical(scope: Scope, left: Syntax, sign: Syntax, right: Syntax) -> bool:
    r"""Whether the link is an `=` or `\approx` between numbers."""
    if any(qualifier.kind != "extent" for qualifier in sign.args):
        return False
    if sign.text == r"\approx" and is_result(right) and not left.text.startswith("arg"):
        return True  # its letters may cancel
    return sign.text in _EQUAL and _is_number(scope, left) and _is_number(scope, right)


@lru_cache(maxsize=256)
def _is_number(scope: Scope, member: Syntax) -> bool:
    """Whether the data leave this member one value."""
    reader = reader_in(scope)
    try:
        value = reader.term(marked(member))
        return value.op not in SETS and not has_antiderivative(value) and is_closed(reader.shapes.settled(value), scope)
    except Unreadable:
        return False


def _exact_member(scope: Scope, links: Sequence[_Link], position: int) -> Syntax:
    """The member that the others in the run round this position are roundings of."""
    (members, signs), before = _run(scope, links, position)
    if all(marked(member) == member for member in members) and r"\approx" not in signs:
        return members[before]
    computed = [member for member in members if not is_result(member)]
    if is_result(members[0]):
        computed.sort(key=lambda member: marked(member) != member)
    return computed[0] if computed else max(members, key=significant_figures)


def _ordered(reader: Reader, printed: tuple[Syntax, Syntax], sign: Syntax, exact: tuple[Syntax, Syntax]) -> Node:
    """An inequality compares exact values. It must not look false as it is printed, either."""
    exact_left, exact_right = exact
    claim = relation(reader, exact_left, sign, exact_right)
    if exact != printed:
        left, right = (marked(side) for side in printed)
        seen = as_printed(relation(reader, left, sign, right))
        as_seen, in_truth = (seems_true(node, reader.scope) for node in (seen, claim))
        first, last = (with_data(side, reader.scope) for side in (seen.args[0], seen.args[-1]))
        alike = has_units(first) == has_units(last)
        if alike and as_seen is False and in_truth is not False:
            raise Unreadable("ambiguous", "With the rounded value, this reads as false.", hint="Print more digits.")
    return claim


def _optimiser(reader: Reader, left: Syntax, sign: Syntax, right: Syntax) -> Node:
    """There is one optimiser, and it rounds to the printed number."""
    optimisers, printed = reader.term(left), member_of(reader, right, approximate=sign.text != "=")
    value, allowance = estimate(printed.node), printed.allowance
    plain = isinstance(value, Fraction) and allowance and not optimisers.shape
    if value is None or not plain or with_data(optimisers, reader.scope).free:
        return relation(reader, left, sign, right)
    low, high = (num(Fraction(value + offset)) for offset in (-allowance, allowance))
    _, best = reader.scope.fresh("t")
    near = make("and", make("le", low, best), make("le", best, high))
    return make("exists", best, make("same", optimisers, make("set", best)), near)
