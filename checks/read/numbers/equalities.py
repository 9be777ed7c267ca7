r"""What each `=` or `\approx` in a run of numbers claims, and which of them readers would dispute."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import dropwhile
from typing import NamedTuple

from ...tree import ONE, ZERO, Node, make, num
from ..meaning.reader import Reader
from ..meaning.with_data import with_data
from ..syntax.nodes import Syntax, Unreadable
from ..units import as_node, dimension, has_units, unit_of
from ..units.temperatures import scales_in
from .decimals import is_result, marked, significant_figures
from .estimates import Estimate, magnitude, within
from .members import Member, member_of, seems_true
from .rounding import DRIFT, ROUGH, exact_link, result_link, unbounded_approximation, working_link


class Run(NamedTuple):
    r"""Members of a chain that are all numbers, and the `=` or `\approx` between each two."""

    members: Sequence[Syntax]
    signs: Sequence[str]


def equality(reader: Reader, run: Run, link: int) -> Node:
    """The claim of one link of a run, counted from 0."""
    left, right = run.members[link : link + 2]
    approximate = run.signs[link] == r"\approx"
    members, unit_implied = _members(reader, run, link)
    *earlier, member = members
    if any(scales_in(other.written_out) - {"K"} for other in earlier[1:]):
        earlier = earlier[:1]  # it says whether the degrees after it are temperatures or changes
    previous = earlier[-1]
    left_is_bare = not has_units(with_data(reader.term(marked(left)), reader.scope))
    implied = unit_implied or (left_is_bare and has_units(previous.written_out))
    if len(earlier) > 1 and not implied and _differ(previous, member, approximate=r"\approx" in run.signs):
        return make("eq", previous.node, member.node)  # it may equal the first member, but that is not what it says
    _refuse_bare_hundred(left, right, previous, member)
    from_first_computed = list(dropwhile(lambda other: other.is_result, earlier))
    if not from_first_computed and (not member.is_result or _is_coarser(left, right, approximate)):
        result_on_left = member_of(reader, left, approximate, like=member.loose)
        return _result(reader, [member], result_on_left, left, approximate)
    earlier = from_first_computed or earlier
    if r"\approx" not in run.signs[: link + 1]:
        if not member.decimals:
            _refuse_made_exact(earlier, member)
        elif member.is_result:
            _refuse_false_digits(earlier, member)
    if member.is_result:
        return _result(reader, earlier, member, right, approximate)
    unmeasured = marked(right) == right and None in (previous.value, member.value)  # as in ∫ … ≈ 3/4
    if member.decimals and not unmeasured:
        claim = working_link(earlier, member, _last_place(reader, run.members[link + 2 :]), approximate)
    elif approximate and not right.contains("val"):
        raise unbounded_approximation()
    else:
        claim = _unrounded(earlier, member, backwards=members[0].is_result)
    if unit_implied and seems_true(claim, reader.scope) is False:
        message = "This member has no unit, and in that of the result it is not equal to the one before."
        raise Unreadable("units", message, hint="Write each number with its unit, and check the arithmetic.")
    return claim


def _members(reader: Reader, run: Run, link: int) -> tuple[list[Member], bool]:
    """The members up to the link's right side, in one shape; and whether that one was given the result's unit."""
    written = zip(["=", *run.signs], run.members[: link + 2])
    members = [member_of(reader, syntax, approximate=sign == r"\approx") for sign, syntax in written]
    nodes = reader.shapes.alike([member.loose for member in members], "compare")
    first, *others = (with_data(node, reader.scope) for node in nodes)
    unit = _unit_of_result(reader, run.members[-1]) if has_units(first) else ONE
    lacking = [False] + [unit != ONE and node != ZERO and not has_units(node) for node in others]
    nodes = [reader.shapes.multiply([node, unit]) if lacks else node for node, lacks in zip(nodes, lacking)]
    return [replace(member, loose=node) for member, node in zip(members, nodes)], lacking[-1]


def _unit_of_result(reader: Reader, last: Syntax) -> Node:
    """Working may be written in bare numbers, if they are those of the unit that the chain ends in."""
    unit = unit_of(with_data(reader.term(marked(last)), reader.scope))
    return as_node(unit) if unit and dimension(unit) else ONE


def _differ(left: Member, right: Member, approximate: bool) -> bool:
    """Whether two neighbours are further apart than any rounding would explain."""
    if left.value is None or right.value is None:
        return False
    slack = 2 * (left.allowance + right.allowance)
    if approximate:
        slack += 2 * ROUGH * magnitude(left.value)
        if not right.decimals:  # it may be rounded to a whole number
            slack += 1
    elif left.decimals or right.decimals:
        slack += DRIFT * magnitude(left.value)
    return not within(left.value, right.value, slack)


def _refuse_bare_hundred(left: Syntax, right: Syntax, working: Member, result: Member) -> None:
    r"""`\frac34 \times 100 = 75\%` is false as it stands, yet is how many books make a percentage."""
    if right.kind != "percent" or left.contains("percent") or working.value is None or result.value is None:
        return
    has_hundred = any(part.kind == "number" and part.text == "100" for part in left.walk())
    if has_hundred and working.value and within(working.value / 100, result.value, result.allowance):
        message = "This holds only if the percent sign is left out, or is put on the 100 too."
        raise Unreadable("ambiguous", message, hint=r"Write `\times 100\%`.")


def _is_coarser(left: Syntax, right: Syntax, approximate: bool) -> bool:
    """Whether, of two printed numbers, the left one is the rounding of the right one."""
    if approximate and significant_figures(left) < significant_figures(right):
        return True
    return left.contains("dots") and marked(right) == right


def _refuse_made_exact(earlier: Sequence[Member], member: Member) -> None:
    """In π = 3.14 = 157/50 and 0.96 = 1.0 = 1, a rounded result is written as if it were exact."""
    exact, previous = earlier[0], earlier[-1]
    if exact.value is None or member.value is None or not (previous.is_result and previous.decimals):
        return
    has_digits = member.is_result and (has_units(member.node) or not -10 < member.value < 10)
    if previous.value == member.value and not within(exact.value, member.value) and not has_digits:
        raise Unreadable("ambiguous", "This is exact, but equals only the rounded value.", hint=r"Write `\approx`.")


def _unrounded(earlier: Sequence[Member], member: Member, backwards: bool) -> Node:
    """A member that has no decimals. In a chain that starts from its result, the exact value may come last."""
    previous = earlier[-1]
    if backwards and len(earlier) == 1 and previous.decimals and previous.rounds(member):
        return working_link([member], previous, None, approximate=False)
    return exact_link(earlier, member)


def _last_place(reader: Reader, later: Sequence[Syntax]) -> Estimate | None:
    """One unit in the last place of the first result among these members, if there is one."""
    result = next(filter(is_result, later), None)
    return None if result is None else 2 * member_of(reader, result, approximate=True).allowance


def _result(reader: Reader, earlier: Sequence[Member], result: Member, written: Syntax, approximate: bool) -> Node:
    """The claim that a printed result is the rounding of what came before it."""
    if not result.decimals:
        rounded = _with_zeros_rounded(member_of(reader, written, approximate=True), most=None)
        return _whole_result(earlier, result, rounded)
    if any(decimal.data == "dots" for decimal in result.decimals):
        _refuse_rounded_before_dots(earlier[0], result)
    elif approximate:
        rough, result = _with_zeros_rounded(result, most=None), _with_zeros_rounded(result, most=ROUGH)
        if rough != result and rough.rounds(earlier[0]) and not any(map(result.rounds, earlier)):
            hint = r"Give another digit, or write the number as in `1 \times 10^{3}`."
            raise Unreadable("ambiguous", "This is right only if none of its last zeros is a digit.", hint=hint)
    return result_link(earlier, result)


def _refuse_false_digits(earlier: Sequence[Member], result: Member) -> None:
    """Working with rounded numbers may spoil a result's last digit, but not those before it."""
    exact, previous = earlier[0], earlier[-1]
    if exact.value is None or result.value is None or previous is exact or not result.rounds(previous):
        return
    last_digit = min(10 * result.allowance, max(result.allowance, 2 * ROUGH * magnitude(exact.value)))
    if _is_near_exact(exact, previous) and not within(exact.value, result.value, last_digit):
        message = "The rounding in the working has spoilt this result by a tenth, or in more than its last digit."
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
    if measured and rounded.rounds(previous) and seems_true(claim, result.scope) is False:
        message = "A whole number after `=` is exact, and this one is right only as a rounded value."
        raise Unreadable("ambiguous", message, hint=r"Write `\approx`, or give more digits.")
    return claim


def _has_fractions(member: Member) -> bool:
    """Whether its data have decimals, or its value is irrational."""
    numbers = (part.value for part in member.written_out.walk() if part.op == "num")
    return isinstance(member.value, float) or any(number.denominator > 1 for number in numbers)


def _refuse_rounded_before_dots(exact: Member, result: Member) -> None:
    r"""In `\pi = 3.142\ldots`, the digits before the dots are rounded, and not cut off."""
    ranges = (decimal.args for decimal in result.decimals)
    digits = result.value_with([make("add", middle, make("neg", half)) for middle, half in ranges])
    if exact.value is None or digits is None or result.rounds(exact):
        return
    if within(exact.value, digits, result.allowance):
        message = "Dots say that the digits go on, but the last of these is rounded up."
        raise Unreadable("ambiguous", message, hint="Drop the dots, or give the digit as it is.")
