"""What one link of a chain of numbers claims, given that its decimals may be rounded.

A decimal is exact unless it is the rounding of a value that the chain has named, and a member computed as printed must
give the next one, to within 1% or one unit of its last place. Estimates find which value each decimal stands for. The
link then claims those roundings, and the exact equation with the values put back.
"""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations, islice, product
from operator import itemgetter
from typing import NamedTuple

from ...tree import ONE, PI, E, Node, call, make, num
from ..meaning.with_data import bare, with_data
from ..syntax.nodes import Unreadable
from ..units import has_units, sizes_in
from .decimals import as_printed
from .estimates import Estimate, estimate, magnitude, within
from .members import Member

DRIFT = Fraction(1, 100)
ROUGH = Fraction(5, 100)  # the share of its value by which a reader lets `\approx` move a number
_DEGREE = make("div", PI, num(180))
_THREE_PLACES = Fraction(1, 2000)  # the allowance of a decimal such as 0.025
_MOST_TRIES = 512  # ways to put values back; the first is nearly always the one
_MOST_OPERANDS = 6  # of a sum or product whose every part is a value; in a longer one, only its beginnings are


def result_link(earlier: Sequence[Member], result: Member) -> Node:
    """A result is the rounding of the exact value, which comes first, or of a later member as it is printed."""
    exact, previous = earlier[0], earlier[-1]
    computed = [member for member in earlier if member is exact or member.decimals or member is previous]
    if len(computed) == 1 or not any(member.decimals for member in earlier[1:]):
        return _rounds(exact, result)
    if result.rounds(previous) and not _changes_digits(earlier, result):
        return _rounds(previous, result)
    sources = [member for member in computed if member is exact or not member.is_result]
    found = next((member for member in sources if result.rounds(member)), None)
    if not previous.is_result and _strays(previous, result, 2 * result.allowance, agreed=found is not None):
        return _rounds(previous, result)
    if found or all(member.value is not None for member in computed):
        if not found and result.rounds(previous):
            message = "This follows only from the rounded value before it."
            raise Unreadable("ambiguous", message, hint="Round the exact value once.")
        return _rounds(found or exact, result)
    unknown = [member for member in (*sources, previous) if member.value is None]
    return _either([_rounds(member, result) for member in unknown])


def _changes_digits(earlier: Sequence[Member], result: Member) -> bool:
    """As in 0.145 = 0.15 or 0.3 = 0.300. A change of unit is a calculation, and no second rounding."""
    previous = earlier[-1]
    if not previous.is_result or not previous.allowance or result.allowance in (0, previous.allowance):
        return False
    places = math.log10(result.allowance / previous.allowance)
    return math.isclose(places, round(places))


def _rounds(exact: Member, printed: Member) -> Node:
    """The claim that `printed` is the rounding of `exact`, or equals it if it has no decimals."""
    return make("rounds" if printed.decimals else "eq", exact.node, printed.loose)


def _either(claims: Sequence[Node]) -> Node:
    distinct = list(dict.fromkeys(claims))
    return make("or", *distinct) if len(distinct) > 1 else distinct[0]


def _is_near(first: Estimate, second: Estimate, last_place: Estimate) -> bool:
    """Whether they differ by at most 1%, or by one unit of the last place."""
    return within(first, second, max(DRIFT * max(magnitude(first), magnitude(second)), last_place))


def _strays(previous: Member, member: Member, last_place: Estimate, agreed: bool) -> bool:
    """Whether working, as printed, misses the next member. Refused if that is `agreed` and rounding may be to blame."""
    if previous.value is None or member.value is None or _is_near(previous.value, member.value, last_place):
        return False
    if agreed and within(previous.value, member.value, 2 * previous.allowance + last_place):
        raise _drifting(previous.value, member.value)
    return True


def _drifting(left: Estimate, right: Estimate) -> Unreadable:
    message = f"As printed, one side is {float(left):.6g} and the other {float(right):.6g}: over 1% apart."
    return Unreadable("ambiguous", message, hint="Check each decimal, and carry more digits in those that are rounded.")


def exact_link(earlier: Sequence[Member], member: Member) -> Node:
    """A member without decimals is the exact value, or what the rounded member before it gives."""
    exact, previous = earlier[0], earlier[-1]
    if previous is exact or not previous.decimals:
        carried = any(other.decimals for other in earlier[1:]) and _are_equal(previous, member)
        return make("eq", (previous if carried else exact).node, member.node)
    if _are_equal(previous, member):
        return make("eq", previous.node, member.node)
    if previous.value is None or member.value is None:
        return _either([make("eq", other.node, member.node) for other in (exact, previous)])
    last_place = Fraction(1 if member.is_result else 0)
    if not previous.is_result and _strays(previous, member, last_place, agreed=_are_equal(exact, member)):
        return make("eq", previous.node, member.node)
    return make("eq", exact.node, member.node)


def _are_equal(first: Member, second: Member) -> bool:
    return first.value is not None and second.value is not None and within(first.value, second.value)


def working_link(earlier: Sequence[Member], member: Member, last_place: Estimate | None, approximate: bool) -> Node:
    """A member that computes with decimals. `last_place` is that of the result which the chain goes on to."""
    previous, shown_place = earlier[-1], last_place or Fraction(0)
    if last_place is None:
        last_place = member.allowance if _is_sum_of_decimals(member) else Fraction(0)
    values = [value for other in earlier for value in _values(other.written_out)]
    named = list(dict.fromkeys([*values, PI, E]))
    choices = [_meanings(decimal, named, member) for decimal in member.decimals]
    if previous.value is None or member.value is None:
        return _unestimated(earlier, member, choices, last_place, approximate)
    sources = [other for other in earlier[::-1] if other.value is not None]
    source = next((other for other in sources if _are_equal(other, member)), None)
    claim = make("eq", source.node, member.node) if source else _restored(sources, member, choices)
    if not claim and not approximate:
        claim = _solved(sources, member, choices)
    near = previous.is_result or _is_near(previous.value, member.value, last_place)
    if claim and near:
        return claim
    if claim:
        raise _drifting(previous.value, member.value)
    near = previous.is_result or _is_near(previous.value, member.value, shown_place)
    if approximate and near and member.rounds(previous):
        return _rounds(previous, member)
    if approximate:
        raise unbounded_approximation()
    if near and within(previous.value, member.value, member.allowance + previous.allowance):
        message = "The sides differ as printed, and the decimals are not roundings of values that the chain has named."
        hint = r"Check each decimal. Write the exact value in a member before its rounding, or use `\approx`."
        raise Unreadable("ambiguous", message, hint=hint)
    return make("eq", previous.node, member.node)


def _is_sum_of_decimals(member: Member) -> bool:
    """Only then has a member that is still to be computed a last place of its own."""
    return all(part.op in ("add", "neg", "about", "num") for part in member.loose.walk())


def unbounded_approximation() -> Unreadable:
    r"""The error for an `\approx` with no digits after it."""
    hint = "Write a decimal on the right, whose digits say how close it is."
    return Unreadable("unsupported", "Nothing says how close this approximation is.", hint=hint)


def _values(node: Node) -> Iterator[Node]:
    """Each part of a member, and the partial sums and products that a reader would work out."""
    for part in dict.fromkeys(node.walk()):
        yield part
        if part.op in ("add", "mul") and not part.shape:
            counts = range(2, len(part.args))
            if len(part.args) <= _MOST_OPERANDS:
                yield from (make(part.op, *some) for count in counts for some in combinations(part.args, count))
            else:
                yield from (make(part.op, *part.args[:count]) for count in counts)


class _Rank(NamedTuple):
    """How unlikely it is that a decimal stands for a value: the least is the likeliest."""

    scaled: bool  # by a unit or a power of ten
    inexact: bool


def _meanings(decimal: Node, named: Sequence[Node], member: Member) -> list[Node]:
    """The named values that round to this decimal, whatever their sign, unit and power of ten; the likeliest first."""
    printed, allowance = (part.value for part in decimal.args)
    own_units = sizes_in(member.written_out)
    if not estimate(decimal):
        return []
    is_coarse = 20 * allowance > printed  # one figure would match some multiple of any value
    found: dict[str, tuple[_Rank, Node]] = {}
    for value in named:
        units = [*own_units, *sizes_in(value)] if has_units(value) else []
        for scale in (ONE, _DEGREE, *units):
            measured = bare(value) if scale == ONE else make("div", bare(value), scale)
            if not (size := estimate(measured)):
                continue
            shift = Fraction(10) ** round(math.log10(printed) - math.log10(magnitude(size)))
            is_scaled = shift != 1 or scale != ONE
            if not within(magnitude(size) * shift, printed, allowance) or (is_scaled and is_coarse):
                continue
            factor = shift if size > 0 else -shift
            restored = measured if factor == 1 else make("mul", num(factor), measured)
            rank = _Rank(is_scaled, inexact=not within(size * factor, printed))
            digits = f"{float(size * factor):.11g}"  # equal values count once
            if digits not in found or rank < found[digits][0]:
                found[digits] = rank, restored
    return [restored for _, restored in sorted(found.values(), key=itemgetter(0))]


def _claiming(member: Member, values: Sequence[Node], equation: Node) -> Node:
    """The equation, and that each value which was put back rounds to its decimal."""
    pairs = dict.fromkeys(zip(values, member.decimals))
    roundings = [
        make("rounds", value, decimal) for value, decimal in pairs if value not in (decimal, as_printed(decimal))
    ]
    return make("and", equation, *roundings) if roundings else equation


def _restored(sources: Sequence[Member], member: Member, choices: Sequence[list[Node]]) -> Node | None:
    """The member is exactly an earlier one, once named values are put back for some of its decimals."""
    options = [dict.fromkeys([*named, as_printed(decimal)]) for named, decimal in zip(choices, member.decimals)]
    for values in islice(product(*options), _MOST_TRIES):
        value = member.value_with(values)
        for source in sources:
            if value is not None and source.value is not None and within(source.value, value):
                return _claiming(member, values, make("eq", source.node, member.having(values)))
    return None


def _solved(sources: Sequence[Member], member: Member, choices: Sequence[list[Node]]) -> Node | None:
    r"""In `\sqrt{8} = 2 \cdot 1.414`, the equation itself names the value that its one new decimal must round."""
    new = [decimal for named, decimal in zip(choices, member.decimals) if not named]
    if len(new) != 1 or not _has_figures(new[0], 2):
        return None
    values = [named[0] if named else new[0] for named in choices]
    solved = Member(member.scope, member.having(values), is_result=False)
    source = next((source for source in sources if solved.rounds(source)), None)
    return _claiming(member, values, _rounds(source, solved)) if source else None


def _has_figures(decimal: Node, figures: int) -> bool:
    """Whether the decimal has at least this many significant figures."""
    printed, allowance = (part.value for part in decimal.args)
    return bool(printed >= 2 * allowance * 10 ** (figures - 1))


def _unestimated(
    earlier: Sequence[Member], member: Member, choices: Sequence[list[Node]], last_place: Estimate, approximate: bool
) -> Node:
    """Beside an integral, a probability or a matrix, the engines choose between the readings.

    Such a member names values that it does not show, as a table of Φ gives them. So a new decimal may be rounded if it
    is the only one, is an entry of a matrix, or has the digits of a table.
    """
    exact, previous = earlier[0], earlier[-1]
    new = [decimal for named, decimal in zip(choices, member.decimals) if not named]
    matrices = [part for part in member.loose.walk() if part.op == "matrix"]
    entries = {entry.args[0] if entry.op == "neg" else entry for matrix in matrices for entry in matrix.args}

    def meaning(named: list[Node], decimal: Node) -> Node:
        if named:
            return named[0]
        _, allowance = decimal.args
        tabulated = _has_figures(decimal, 4) or allowance.value <= _THREE_PLACES
        alone = (len(new) == 1 or decimal in entries) and _has_figures(decimal, 2)
        return decimal if tabulated or alone or approximate else as_printed(decimal)

    values = [meaning(named, decimal) for named, decimal in zip(choices, member.decimals)]
    restored = Member(member.scope, member.having(values), is_result=False)
    claims = [make("eq", previous.node, member.node)]
    if restored.loose != member.node:
        sources = dict.fromkeys((previous, exact))
        near = _near(previous, member, last_place)
        claims += [make("and", _claiming(member, values, _rounds(source, restored)), near) for source in sources]
    elif previous.is_result:
        claims.append(make("eq", exact.node, member.node))
    return _either(claims)


def _near(previous: Member, member: Member, last_place: Estimate) -> Node:
    """They differ by at most 1%, or one unit of the last place in each entry."""

    def size(node: Node) -> Node:
        return make("norm", node) if node.shape else call("abs", node)

    left, right = (bare(with_data(side.node, side.scope)) for side in (previous, member))
    gap = size(make("add", left, make("neg", right)))
    absolute = num(Fraction(last_place))
    if left.shape:
        absolute = make("mul", absolute, call("sqrt", make("mul", *left.shape)))
    return make("or", make("le", gap, make("mul", num(DRIFT), size(left))), make("le", gap, absolute))
