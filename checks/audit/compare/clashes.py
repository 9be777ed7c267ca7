"""Whether two sides agree only because a written unit or percent sign was overlooked. Such a link is not confirmed."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations
from math import prod

from .. import languages
from ..infer.expressions import Expression
from ..infer.interpreter import COINS, DEGREES, RADIANS
from ..infer.labels import GUESSED
from .rounding import CLOSE, Comparison
from .units import SCALES, ZEROS, adds_unlike, commensurable, is_firm, measure
from .values import value

MOST_PAIRED = 12  # numbers, among which two may together convert a unit
_PERCENT = languages.words("percent")


def labels_clash(comparison: Comparison) -> bool:
    """Whether this way of comparing the sides goes against what is written on them: 1/4 = 0.25%, 25 °C = 25 K."""
    if _drops_percent(comparison) or _mistakes_angle(comparison):
        return True
    if comparison.converted:
        return _drops_zero(comparison)
    work, result = comparison.work, comparison.result
    return adds_unlike(work) or adds_unlike(result) or _drops_scale(work, result) or _drops_unit(comparison)


def _drops_percent(comparison: Comparison) -> bool:
    """A percent sign is a mere label only on a result that is worked in hundredths already: 3/4 × 100, 45 + 30."""
    work, result = comparison.work, comparison.result
    if "percent-as-label" in work.traits:
        return True
    as_word = not comparison.converted and _PERCENT.intersection(result.labels) - set(work.labels)
    if "percent-as-label" not in result.traits and not as_word:
        return False
    if "percent" in work.traits:
        return True
    may_be_share = "quotient" in work.traits or 0 < abs(comparison.computed) < 1
    return may_be_share and not _grows_with_hundred(work)


def _grows_with_hundred(side: Expression) -> bool:
    """Whether it multiplies by 100, or takes something from 100."""
    values = [slot.number.value if slot.number else Fraction(1) for slot in side.slots]
    hundreds = (index for index, number in enumerate(values) if number == 100)
    raised = ([*values[:index], Fraction(101), *values[index + 1 :]] for index in hundreds)
    return any(abs(value(side, changed)) > abs(value(side, values)) for changed in raised)


def _mistakes_angle(comparison: Comparison) -> bool:
    """Whether an angle that was computed in degrees is called radians, or the reverse."""
    work = comparison.work
    labels = {*work.labels, *comparison.result.labels}
    if {"angle", "in-degrees"} <= work.traits:
        return bool(labels & RADIANS or (labels & DEGREES and comparison.converted))
    if comparison.converted or work.traits.isdisjoint(("angle", "pi")) or labels.isdisjoint(DEGREES):
        return False
    if "angle" not in work.traits and work.labels:  # a share of an angle, or the length of an arc
        return False
    factors = (57, 180, 360) if "pi" in work.traits or "quotient" in work.traits else (57,)
    return all(round(number.value) not in factors for number in work.numbers)


def _drops_zero(comparison: Comparison) -> bool:
    """Whether a temperature changes its scale without a change of zero, as only a difference may."""
    work = comparison.work
    scales = {*work.labels, *comparison.result.labels}
    is_difference = "-" in work.form and not work.lone
    return len(scales) > 1 and scales <= ZEROS.keys() and not comparison.offset and not is_difference


def _drops_scale(work: Expression, result: Expression) -> bool:
    """Whether a word such as "million" or "cents" is lost on the way to the result, or dollars become cents."""
    if "currency" in work.traits and not COINS.isdisjoint(result.labels):
        return True
    return any(label in SCALES for label in work.labels) and all(label not in SCALES for label in result.labels)


def _drops_unit(comparison: Comparison) -> bool:
    """Whether both sides have units that disagree, and no bare number is there to convert them."""
    work, result = comparison.work, comparison.result
    labels = work.labels + result.labels
    if not work.labels or not result.labels:
        return False
    if not commensurable(work, result):
        labelled = all(len(side.labels) == len(side.numbers) for side in (work, result))
        return labelled and all(is_firm(label) or (measure(label) and GUESSED not in label) for label in labels)
    if len(set(labels)) == 1 and labels[0] not in SCALES:
        return False
    converted = Comparison(work, result, converted=True)
    if converted.agrees() and not _drops_zero(converted):
        return False
    if not converted.computed or not converted.printed:
        return True
    missing = abs(converted.computed / converted.printed)
    return all(abs(missing * factor - 1) > CLOSE for factor in _conversions(work))


def _conversions(side: Expression) -> Iterator[Fraction]:
    """The factors by which one or two of its numbers may change a unit, if some of them have no label."""
    numbers = [number.value for number in side.numbers if number.value not in (0, 1)]
    if len(side.labels) < len(side.numbers):
        for chosen in (*combinations(numbers, 1), *combinations(numbers[:MOST_PAIRED], 2)):
            factor = prod(chosen, start=Fraction(1))
            yield from (factor, 1 / factor)
