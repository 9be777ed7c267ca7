"""The verdict on each link of a chain."""

from collections.abc import Iterator
from decimal import Context, Decimal
from fractions import Fraction
from itertools import product

from ..report import Outcome
from ..statement import Witness
from .chains import Member
from .cues import Cues
from .doubts import Mismatch, doubt
from .measures import commensurable, measure
from .readings import Conventions, is_closed, readings
from .rounding import Comparison
from .values import Reading, Skip

METHOD = "arithmetic"
SYMBOLIC = Outcome("unread", code="symbolic", reason="A side has letters or words in it.")
_CONFIRMED = Outcome("proved", METHOD)
_EARLIER = Outcome("proved", METHOD, "It agrees with an earlier member of its chain.")
MOST_EARLIER = 8  # members that one is compared with: the first few and the last few
MOST_PAIRS = 64  # of readings


def outcomes(chain: list[Member], conventions: Conventions, cues: Cues) -> Iterator[tuple[Member, Member, Outcome]]:
    earlier: list[list[Reading]] = []
    for index, (left, right) in enumerate(zip(chain, chain[1:])):
        if right.relation is None or right.relation.kind != "equals":
            earlier = []
        elif left.tokens and right.tokens and not (is_closed(left.tokens) and is_closed(right.tokens)):
            yield left, right, SYMBOLIC
        elif left.tokens and right.tokens:
            try:
                lefts = readings(left.tokens, conventions)
                before, earlier = earlier, [*earlier[: MOST_EARLIER // 2], *earlier[MOST_EARLIER // 2 :][-3:], lefts]
                rights = readings(right.tokens, conventions)
                comparisons = list(_comparisons(lefts, rights))
                if any(comparison.agrees() for comparison in comparisons):
                    outcome = _CONFIRMED
                elif any(_agree(others, rights) for others in before):
                    outcome = _EARLIER
                else:
                    link = Mismatch(left, right, comparisons, bool(before), index + 2 < len(chain), cues, conventions)
                    if reason := doubt(link):
                        raise reason
                    outcome = _slip(comparisons[0])
            except Skip as skip:
                outcome = Outcome("unread", code=skip.code, reason=skip.reason)
            yield left, right, outcome


def _agree(lefts: list[Reading], rights: list[Reading]) -> bool:
    try:
        return any(comparison.agrees() for comparison in _comparisons(lefts, rights))
    except Skip:
        return False


def _comparisons(lefts: list[Reading], rights: list[Reading]) -> Iterator[Comparison]:
    """Each pair of readings, with units converted where that can be done, and by their numbers alone."""
    if len(lefts) * len(rights) > MOST_PAIRS:
        raise Skip("ambiguous", "It can be read in too many ways.")
    for left, right in product(lefts, rights):
        converted = _converts(left, right)
        if converted:
            yield Comparison(left, right, converted=True)
        if not converted or not _fully_measured(left, right):
            yield Comparison(left, right)


def _converts(left: Reading, right: Reading) -> bool:
    labels = {*left.labels, *right.labels}
    if not labels or (len(labels) == 1 and left.labels and right.labels):
        return False
    return commensurable(left, right)


def _fully_measured(left: Reading, right: Reading) -> bool:
    """Whether the units must be taken at their word: they are firm, and no bare number can be converting them."""
    for side in (left, right):
        bare = len([slot for slot in side.slots if slot.number and slot.role == "operand" and slot.number.value > 9])
        small = len(side.numbers) - bare
        if not side.labels or len(side.labels) < len(side.numbers) - (small if side.whole else 0):
            return False
    return all((found := measure(label)) and found.firm and "°" not in label for label in left.labels + right.labels)


def _slip(comparison: Comparison) -> Outcome:
    number = comparison.result.numbers[0]
    figures = min(30, max(4, number.figures + number.zeros + 1)) if comparison.result.lone else 6
    low, high = comparison.allowed()
    printed, computed, least, most = (
        _shown(x / comparison.scale, figures) for x in (comparison.printed, comparison.computed, low, high)
    )
    if comparison.exact or least == most:
        allowed = "nothing here is rounded"
    else:
        allowed = f"rounding allows {least} to {most}"
    unit = " in SI units" * (comparison.converted and not comparison.result.lone)
    reason = f"Printed {printed}, computed {computed}{unit}; {allowed}."
    sides = (printed, computed) if comparison.swapped else (computed, printed)
    return Outcome("refuted", METHOD, reason, "wrong-calculation", witness=Witness((), sides))


def _shown(number: Fraction, figures: int) -> str:
    if number.denominator == 1 and abs(number) < 10**15:
        return str(number)
    rounded = Context(figures).divide(Decimal(number.numerator), Decimal(number.denominator))
    return f"{rounded:f}" if -6 < rounded.adjusted() < 10 else f"{rounded.normalize(Context(figures)):e}"
