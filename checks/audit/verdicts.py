"""The verdict on each link of a chain."""

from collections.abc import Iterator
from contextlib import suppress
from decimal import Context, Decimal
from fractions import Fraction
from itertools import product

from ..core.report import Outcome
from .compare.rounding import Comparison
from .compare.units import SCALES, commensurable, is_coherent, is_firm, measure, usual_factors
from .compare.values import Reading, Skip
from .excuses.cues import Cues
from .excuses.mismatch import Mismatch, labels_clash
from .excuses.vetoes import doubt
from .infer.chains import Member
from .infer.interpreter import Conventions, is_closed, readings
from .infer.intervals import centre_and_margin, interval_ends

METHOD = "arithmetic"
SYMBOLIC = Outcome("unread", code="symbolic", reason="A side has letters or words in it.")
_CONFIRMED = Outcome("proved", METHOD)
_EARLIER = Outcome("proved", METHOD, "It agrees with an earlier member of its chain.")
KEPT = 4  # a member is compared with this many of the first, and of the last, before it
MOST_PAIRS = 64  # of readings


def outcomes(chain: list[Member], conventions: Conventions, cues: Cues) -> Iterator[tuple[Member, Member, Outcome]]:
    earlier: list[Member] = []  # the closed members so far that should all be equal
    for index, (left, right) in enumerate(zip(chain, chain[1:])):
        if right.relation is None or right.relation.kind != "equals":
            earlier = []
        elif not left.tokens or not right.tokens:
            continue
        elif pairs := interval_ends(left, right) or centre_and_margin(left, right):
            yield from ((*pair, _outcome(*pair, [], False, conventions, cues)) for pair in pairs)
        else:
            yield left, right, _outcome(left, right, earlier, index + 2 < len(chain), conventions, cues)
            if is_closed(left.tokens):
                earlier = [*earlier[:KEPT], *earlier[KEPT:][-KEPT:], left]


def _outcome(
    left: Member, right: Member, earlier: list[Member], runs_on: bool, conventions: Conventions, cues: Cues
) -> Outcome:
    if not (is_closed(left.tokens) and is_closed(right.tokens)):
        return SYMBOLIC
    try:
        lefts, rights = readings(left.tokens, conventions), readings(right.tokens, conventions)
        if lefts[0].lone and rights[0].lone and not earlier and not all(map(measure, lefts[0].labels)):
            raise Skip("no-calculation", "It says what a word stands for.")
        if _agree(lefts, rights, right.approximate):
            return _CONFIRMED
        for member in earlier:
            with suppress(Skip):
                if _agree(readings(member.tokens, conventions), rights, right.approximate):
                    return _EARLIER
        comparisons = [comparison for pair in product(lefts, rights) for comparison in _comparisons(*pair)]
        doubt(Mismatch(left, right, comparisons, bool(earlier), runs_on, cues, conventions))
        return _slip(comparisons[0])
    except Skip as skip:
        return Outcome("unread", code=skip.code, reason=skip.reason)


def _agree(lefts: list[Reading], rights: list[Reading], approximate: bool) -> bool:
    if len(lefts) * len(rights) > MOST_PAIRS:
        raise Skip("ambiguous", "It can be read in too many ways.")
    for left, right in product(lefts, rights):
        plain = Comparison(left, right)
        agrees = plain.agrees() and not _units_decide(left, right)
        if agrees and (approximate or not (plain.loose or labels_clash(plain))):
            return True
        if _converts(left, right) and Comparison(left, right, converted=True).agrees():
            return True
    return False


def _comparisons(left: Reading, right: Reading) -> Iterator[Comparison]:
    labels = left.labels + right.labels
    bare = len(labels) == 1 and usual_factors(labels[0])  # 180 - 110 = 80° is in degrees throughout, not in radians
    if _converts(left, right) and not bare:
        yield Comparison(left, right, converted=True)
    if not _units_decide(left, right):
        yield Comparison(left, right)


def _converts(left: Reading, right: Reading) -> bool:
    labels = {*left.labels, *right.labels}
    same = len(labels) == 1 and left.labels and right.labels and not labels & SCALES.keys()
    return bool(labels) and not same and commensurable(left, right)


def _units_decide(left: Reading, right: Reading) -> bool:
    """Whether it is no excuse that the numbers agree: the units are firm, and no bare number can be converting them."""
    for side in (left, right):
        small = sum(number.whole and number.value < 10 for number in side.numbers)
        if not side.labels or len(side.labels) < len(side.numbers) - small:
            return False
    labels = left.labels + right.labels
    if all(map(is_coherent, labels)) or any("°" in label for label in labels):
        return False
    return all(map(is_firm, labels)) and _converts(left, right)


def _slip(comparison: Comparison) -> Outcome:
    number = comparison.result.numbers[0]
    figures = min(30, max(4, number.figures + number.zeros + 1)) if comparison.result.lone else 6
    low, high = comparison.allowed()
    printed, computed, least, most = (
        _shown(x / comparison.scale, figures) for x in (comparison.printed, comparison.computed, low, high)
    )
    whole = comparison.work.whole and comparison.result.whole and comparison.computed.denominator == 1
    if comparison.exact or least == most or (whole and high - low < 2):
        allowed = "nothing here is rounded"
    else:
        allowed = f"rounding allows {least} to {most}"
    unit = " in SI units" * (comparison.converted and not comparison.result.lone)
    reason = f"Printed {printed}, computed {computed}{unit}; {allowed}."
    return Outcome("refuted", METHOD, reason, "wrong-calculation")


def _shown(number: Fraction, figures: int) -> str:
    if number.denominator == 1 and abs(number) < 10**15:
        return str(number)
    rounded = Context(figures).divide(Decimal(number.numerator), Decimal(number.denominator))
    return f"{rounded:f}" if -6 < rounded.adjusted() < 10 else f"{rounded.normalize(Context(figures)):e}"
