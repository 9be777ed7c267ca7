"""Chains of typed numbers: which members are rounded, and what each link then claims."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache, partial
from typing import NamedTuple

from ...core.plugging import plugged
from ...tree import ONE, SETS, ZERO, Node, make, num
from ..meaning.propositions.relations import relation
from ..meaning.reader import Reader
from ..meaning.rules import reader_in
from ..meaning.scope import Scope
from ..meaning.with_data import bare, is_closed, with_data
from ..syntax.nodes import Syntax, Unreadable
from ..units import as_node, dimension, has_units, unit_of
from ..units.temperatures import scales_in
from .decimals import as_printed, is_result, marked
from .estimates import Estimate, estimate, holds, magnitude, within
from .rounding import DRIFT, Member, exact_link, result_link, unbounded_approximation, working_link

_EQUAL = ("=", r"\approx")
_ROUGH = Fraction(5, 100)  # how far `\approx 12000` may be off before a reader takes its zeros for digits


class Comparison(NamedTuple):
    """One link of a chain as it is written, and how to find what it claims."""

    left: Syntax
    sign: Syntax
    right: Syntax
    meaning: Callable[[Reader], Node]


def comparisons(scope: Scope, parts: tuple[Syntax, ...]) -> Iterator[Comparison]:
    """The links of a chain, whose `parts` are its members with the relations between them."""
    for at in range(1, len(parts) - 1, 2):
        left, sign, right = parts[at - 1 : at + 2]
        meaning = partial(relation, left=left, sign=sign, right=right)
        if _is_numerical(scope, left, sign, right):
            start, end = _run(scope, parts, at - 1)
            meaning = partial(_numerical, run=parts[start : end + 1], count=(at + 1 - start) // 2)
        elif sign.text in _EQUAL and left.text.startswith("arg") and is_result(right):
            meaning = partial(_optimiser, left=left, sign=sign, right=right)
        elif sign.text not in _EQUAL:
            exact = _exact_member(scope, parts, at - 1), _exact_member(scope, parts, at + 1)
            meaning = partial(_ordered, printed=(left, right), sign=sign, exact=exact)
        yield Comparison(left, sign, right, meaning)


def _is_numerical(scope: Scope, left: Syntax, sign: Syntax, right: Syntax) -> bool:
    if sign.text == r"\approx" and is_result(right) and not left.text.startswith("arg"):
        return True  # its letters may cancel
    return sign.text in _EQUAL and _is_number(scope, left) and _is_number(scope, right)


def _run(scope: Scope, parts: tuple[Syntax, ...], member: int) -> tuple[int, int]:
    """The first and last member of the run of equal numbers that this member is in."""
    start = end = member
    while start and _is_numerical(scope, *parts[start - 2 : start + 1]):
        start -= 2
    while end + 2 < len(parts) and _is_numerical(scope, *parts[end : end + 3]):
        end += 2
    return start, end


@lru_cache(maxsize=256)
def _is_number(scope: Scope, member: Syntax) -> bool:
    reader = reader_in(scope)
    try:
        value = reader.term(marked(member))
        return value.op not in SETS and is_closed(reader.shapes.settled(value), scope)
    except Unreadable:
        return False


def _exact_member(scope: Scope, parts: tuple[Syntax, ...], member: int) -> Syntax:
    """The member of its run that the others are roundings of."""
    start, end = _run(scope, parts, member)
    run = parts[start : end + 1 : 2]
    if all(marked(other) == other for other in run) and all(sign.text == "=" for sign in parts[start + 1 : end : 2]):
        return parts[member]
    computed = [other for other in run if not is_result(other)]
    if is_result(run[0]):
        computed.sort(key=lambda other: marked(other) != other)
    return computed[0] if computed else max(run, key=_figures)


def _figures(result: Syntax) -> int:
    digits = next(part.text for part in result.walk() if part.kind == "number")
    return len(digits.replace(".", "").strip("0"))


def _ordered(reader: Reader, printed: tuple[Syntax, Syntax], sign: Syntax, exact: tuple[Syntax, Syntax]) -> Node:
    """An inequality compares exact values. It must not look false as it is printed, either."""
    claim = relation(reader, exact[0], sign, exact[1])
    if exact != printed:
        left, right = (marked(side) for side in printed)
        seen = as_printed(relation(reader, left, sign, right))
        as_seen, in_truth = (holds(_written_out(node, reader.scope)) for node in (seen, claim))
        alike = has_units(with_data(seen.args[0], reader.scope)) == has_units(with_data(seen.args[-1], reader.scope))
        if alike and as_seen is False and in_truth is not False:
            raise Unreadable("ambiguous", "With the rounded value, this reads as false.", hint="Print more digits.")
    return claim


def _written_out(node: Node, scope: Scope) -> Node:
    return bare(plugged(with_data(node, scope)))


def _numerical(reader: Reader, run: tuple[Syntax, ...], count: int) -> Node:
    """The link to the member of a run that has `count` members before it."""
    approximate = run[2 * count - 1].text == r"\approx"
    members, unit_implied = _members(reader, run, count)
    *earlier, member = members
    if any(scales_in(other.written_out) - {"K"} for other in earlier[1:]):
        earlier = earlier[:1]  # it says whether the degrees after it are temperatures or changes
    bare_before = not has_units(with_data(reader.term(marked(run[2 * count - 2])), reader.scope))
    implied = unit_implied or (bare_before and has_units(earlier[-1].written_out))
    if earlier[1:] and not implied and _differ(earlier[-1], member, any(s.text != "=" for s in run[1::2])):
        return make("eq", earlier[-1].node, member.node)  # it may equal the first member, but that is not what it says
    computed = [at for at, other in enumerate(earlier) if not other.is_result]
    left, right = run[2 * count - 2], run[2 * count]
    if not computed and (not member.is_result or _is_coarser(left, right, approximate)):  # the result is on the left
        return _result(reader, [member], _member(reader, left, approximate, like=member.loose), left, approximate)
    earlier = earlier[computed[0] :] if computed else earlier
    if not member.decimals and all(sign.text == "=" for sign in run[1 : 2 * count : 2]):
        _refuse_made_exact(earlier, member)
    if member.is_result:
        if member.decimals and all(sign.text == "=" for sign in run[1 : 2 * count : 2]):
            _refuse_false_digits(earlier, member)
        return _result(reader, earlier, member, right, approximate)
    unmeasured = marked(right) == right and None in (earlier[-1].value, member.value)  # as in ∫ … ≈ 3/4
    if member.decimals and not unmeasured:
        claim = working_link(earlier, member, _last_place(reader, run[2 * count + 2 :: 2]), approximate)
    elif approximate and not any(part.kind == "val" for part in right.walk()):
        raise unbounded_approximation()
    else:
        claim = _unrounded(earlier, member, backwards=members[0].is_result)
    if unit_implied and holds(_written_out(claim, reader.scope)) is False:
        message = "This member has no unit, and in that of the result it is not equal to the one before."
        raise Unreadable("units", message, hint="Write each number with its unit, and check the arithmetic.")
    return claim


def _refuse_made_exact(earlier: Sequence[Member], member: Member) -> None:
    """In π = 3.14 = 157/50 and 0.96 = 1.0 = 1, a rounded result is written as if it were exact."""
    exact, previous = earlier[0], earlier[-1]
    if exact.value is None or member.value is None or not (previous.is_result and previous.decimals):
        return
    has_digits = member.is_result and (has_units(member.node) or not -10 < member.value < 10)
    if previous.value == member.value and not within(exact.value, member.value) and not has_digits:
        raise Unreadable("ambiguous", "This is exact, but equals only the rounded value.", hint=r"Write `\approx`.")


def _differ(left: Member, right: Member, approximate: bool) -> bool:
    """Whether two neighbours are further apart than any rounding would explain."""
    if left.value is None or right.value is None:
        return False
    share = 2 * _ROUGH if approximate else DRIFT if left.decimals or right.decimals else 0
    slack = 2 * (left.allowance + right.allowance) + share * magnitude(left.value) + approximate * (not right.decimals)
    return not within(left.value, right.value, slack)


def _unrounded(earlier: Sequence[Member], member: Member, backwards: bool) -> Node:
    """A member that has no decimals. In a chain that starts from its result, the exact value may come last."""
    previous = earlier[-1]
    if backwards and len(earlier) == 1 and previous.decimals and previous.rounds(member):
        return working_link([member], previous, None, approximate=False)
    return exact_link(earlier, member)


def _is_coarser(left: Syntax, right: Syntax, approximate: bool) -> bool:
    dots = [any(part.kind == "dots" for part in side.walk()) for side in (left, right)]
    return (approximate and _figures(left) < _figures(right)) or (dots[0] and marked(right) == right)


def _members(reader: Reader, run: tuple[Syntax, ...], count: int) -> tuple[list[Member], bool]:
    """The members up to the link's right side, in one shape; and whether that one was given the result's unit."""
    signs = ["=", *(sign.text for sign in run[1::2])]
    members = [_member(reader, run[2 * at], signs[at] == r"\approx") for at in range(count + 1)]
    nodes = reader.shapes.alike([member.loose for member in members], "compare")
    first, *others = (with_data(node, reader.scope) for node in nodes)
    unit = _unit_of_result(reader, run[-1]) if has_units(first) else ONE
    lacking = [False] + [unit != ONE and node != ZERO and not has_units(node) for node in others]
    nodes = [reader.shapes.multiply([node, unit]) if lacks else node for node, lacks in zip(nodes, lacking)]
    return [replace(member, loose=node) for member, node in zip(members, nodes)], lacking[-1]


def _unit_of_result(reader: Reader, last: Syntax) -> Node:
    """Working may be written in bare numbers, if they are those of the unit that the chain ends in."""
    unit = unit_of(with_data(reader.term(marked(last)), reader.scope))
    return as_node(unit) if unit and dimension(unit) else ONE


def _member(reader: Reader, syntax: Syntax, approximate: bool, like: Node | None = None) -> Member:
    result = is_result(syntax)
    loose = reader.term(marked(syntax, whole=approximate))
    if like is not None:
        loose = reader.shapes.alike([like, loose], "compare")[1]
    return Member(reader.scope, loose, result)


def _last_place(reader: Reader, later: tuple[Syntax, ...]) -> Estimate | None:
    result = next(filter(is_result, later), None)
    return None if result is None else 2 * _member(reader, result, approximate=True).allowance


def _result(reader: Reader, earlier: Sequence[Member], result: Member, written: Syntax, approximate: bool) -> Node:
    if not result.decimals:
        return _whole_result(earlier, result, _with_zeros_rounded(_member(reader, written, approximate=True), None))
    if any(decimal.data == "dots" for decimal in result.decimals):
        _refuse_rounded_before_dots(earlier[0], result)
    elif approximate:
        rough, result = _with_zeros_rounded(result, None), _with_zeros_rounded(result, _ROUGH)
        if rough != result and rough.rounds(earlier[0]) and not any(map(result.rounds, earlier)):
            hint = r"Give another digit, or write the number as in `1 \times 10^{3}`."
            raise Unreadable("ambiguous", "This is right only if none of its last zeros is a digit.", hint=hint)
    return result_link(earlier, result)


def _refuse_false_digits(earlier: Sequence[Member], result: Member) -> None:
    """Working with rounded numbers may spoil a result's last digit, but not those before it."""
    exact, previous = earlier[0], earlier[-1]
    if exact.value is None or result.value is None or previous is exact or not result.rounds(previous):
        return
    if _is_near_exact(exact, previous) and not within(exact.value, result.value, 10 * result.allowance):
        message = "The rounding in the working has spoilt more than the last digit of this result."
        raise Unreadable("ambiguous", message, hint=r"Carry more digits, print fewer, or write `\approx`.")


def _is_near_exact(exact: Member, working: Member) -> bool:
    return bool(working.decimals) and not _differ(exact, working, approximate=False)


def _with_zeros_rounded(result: Member, most: Fraction | None) -> Member:
    """12000 may be rounded to thousands; but by no more than that fraction of itself."""

    def widened(decimal: Node) -> Node:
        value, allowance = (part.value for part in decimal.args)
        if allowance != Fraction(1, 2) or not value:
            return decimal
        zeros = len(str(value)) - len(str(value).rstrip("0"))
        wide = allowance * 10**zeros
        return make("about", num(value), num(wide if most is None else max(allowance, min(wide, most * value))))

    return replace(result, loose=result.having([widened(decimal) for decimal in result.decimals]))


def _whole_result(earlier: Sequence[Member], result: Member, rounded: Member) -> Node:
    """A whole number after `=` is exact. Where a measurement may have been rounded to it, readers would disagree."""
    claim = exact_link(earlier, result)
    previous = earlier[-1]
    measured = previous.decimals or has_units(previous.written_out) or _has_fractions(previous)
    if measured and rounded.rounds(previous) and holds(_written_out(claim, result.scope)) is False:
        message = "A whole number after `=` is exact, and this one is right only as a rounded value."
        raise Unreadable("ambiguous", message, hint=r"Write `\approx`, or give more digits.")
    return claim


def _has_fractions(member: Member) -> bool:
    """Whether its data have decimals, or its value is irrational."""
    numbers = (part.value for part in member.written_out.walk() if part.op == "num")
    return isinstance(member.value, float) or any(number.denominator > 1 for number in numbers)


def _refuse_rounded_before_dots(exact: Member, result: Member) -> None:
    digits = result.value_with([make("add", part.args[0], make("neg", part.args[1])) for part in result.decimals])
    if exact.value is None or digits is None or result.rounds(exact):
        return
    if within(exact.value, digits, result.allowance):
        message = "Dots say that the digits go on, but the last of these is rounded up."
        raise Unreadable("ambiguous", message, hint="Drop the dots, or give the digit as it is.")


def _optimiser(reader: Reader, left: Syntax, sign: Syntax, right: Syntax) -> Node:
    """There is one optimiser, and it rounds to the printed number."""
    optimisers, printed = reader.term(left), _member(reader, right, sign.text != "=")
    value, allowance = estimate(printed.node), printed.allowance
    plain = isinstance(value, Fraction) and allowance and not optimisers.shape
    if value is None or not plain or with_data(optimisers, reader.scope).free:
        return relation(reader, left, sign, right)
    low, high = (num(Fraction(value + offset)) for offset in (-allowance, allowance))
    best = reader.scope.fresh("t")[1]
    near = make("and", make("le", low, best), make("le", best, high))
    return make("exists", best, make("same", optimisers, make("set", best)), near)
