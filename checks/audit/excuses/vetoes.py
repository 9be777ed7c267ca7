"""Reasons not to report a link whose sides differ. Each is a way in which an honest book can print such a link."""

import re
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from itertools import pairwise

from ..compare.rounding import Comparison
from ..compare.units import ZEROS, cancel, is_coherent, is_firm, is_metric, is_rate, measure, usual_factors
from ..compare.values import Reading, Skip, value
from ..infer.interpreter import readings
from ..infer.labels import GUESSED
from ..infer.layout import OF
from ..infer.spellings import CURRENCIES, words
from .mismatch import CLOSE, Mismatch, labels_clash, tens
from .rereading import points_swapped

DIFFER = "The sides differ"
TABLES = Fraction(2, 1000)  # powers, roots and logarithms may come from a table or a slide rule
# What ≈ allows beyond rounding, for a result of one, two and more figures.
ROUGH = (Fraction(1, 2), Fraction(6, 100), Fraction(2, 100))
FAR = Fraction(7)  # beyond this factor there are too many conversions to list
# Minutes, hours, days, weeks, months, inches, bytes, km/h, turns and degrees.
_FACTORS = [*map(Fraction, (60, 3600, 60_000, 3_600_000, 24, 86400, 7, 12, 52, 365, 8, 1024, 2**20, 3.6, 6.283, 57.3))]
# Days in a working week, bits in a nat and in a digit, newtons in a pound.
_EVERYDAY = [*map(Fraction, (5, 1.4427, 3.3219, 4.448))]
_TIMES = [Fraction(1), *(Fraction(span) ** sign for span in (24, 60, 1440, 3600) for sign in (1, -1))]
_LOST_POWER = re.compile(r"\.\d+ ?\\times ?10-?[1-9]\d?\b")
_YEARS = re.compile(r"(?:1[5-9]|20)\d\d[-/](?:19|20)?\d\d")
_NUMBERED = words("group item question row column equation grade stage phase level type class zone tier line")
_PERIODS = {"°": 360, "h": 24, "hours": 12}
_RAISED_POINT = re.compile(r"\b0·\d|\d·\d+ [-+−×÷/] .*= \d+·\d+\Z")
_LEVEL = re.compile(r"\bdB|decibel|\bmag\b|magnitude|дБ")
_DATE = re.compile(r"\d{4}([-/])\d\d?\1\d\d?|\d\d?([-/])\d\d?\2(?:\d{4}|0\d)|0\d[-/]\d+|\d+[-/]0\d")


def _partial(link: Mismatch) -> bool:
    return link.left.cut or link.right.cut or link.has("unbracketed")


def _numbered(link: Mismatch) -> bool:
    """In prose a number can end a name: "Step 3 = 4 + 5", "Day 1 - 3 + 4 = 7"."""
    first, *rest = link.left.tokens
    if not first.prose or first.kind != "number" or link.derived or not (word := link.cues.word_before(first.start)):
        return False
    apart = bool(rest) and rest[0].gap > 0 and (rest[0].text == "-" or rest[0].kind == "number")
    named = first.text.isdigit() and (not rest or word.lower().removesuffix("s") in _NUMBERED)
    return named or (apart and word[0].isupper())


def _other_mark(link: Mismatch) -> bool:
    return link.has("other-mark") or bool(_RAISED_POINT.search(link.cues.text[slice(*link.span)]))


def _share_of_sum(link: Mismatch) -> bool:
    """Words have no brackets: `15% of 40 + 20` may be a share of the sum."""
    operators = [token for token in link.left.tokens if token.kind == "operator"]
    worded = any(link.cues.text[token.start : token.end] in OF for token in operators)
    return worded and any(token.text in ("+", "-") for token in operators)


def _references(link: Mismatch) -> bool:
    """`(4) - (5)` subtracts one numbered equation from another."""
    tokens = link.left.tokens
    numbered = [
        token.text == "()" and len(token.parts[0]) == 1 and token.parts[0][0].text.isdigit() for token in tokens
    ]
    return len(tokens) > 2 and numbered[0] and numbered[-1] and tokens[1].text in ("+", "-") and link.whole


def _sign_in_words(link: Mismatch) -> bool:
    return link.best.computed < 0 and link.scaled_by([Fraction(-1)]) and link.cues.negative(link.span[1])


def _estimate(link: Mismatch) -> bool:
    best, zeros = link.best, link.best.result.numbers[0].zeros
    rounded = best.result.lone and zeros > 0 and abs(best.computed - best.printed) < 10**zeros * best.scale
    return rounded and link.cues.estimated(*link.span)


def _wraps(link: Mismatch) -> bool:
    """Bearings and hours of the day start again from zero."""
    best = link.best
    periods = [_PERIODS[label] for label in best.result.labels if label in _PERIODS]
    printed, computed = best.printed / best.scale, best.computed / best.scale
    return any(0 <= printed <= period and round(computed - printed, 6) in (period, -period) for period in periods)


def _colon(link: Mismatch) -> bool:
    """A time of day, or a ratio with three terms or in other units, is no quotient."""
    if not link.has("colon"):
        return False
    colons = [(sign, after) for sign, after in pairwise(link.left.tokens) if sign.text == ":"]
    if len(colons) != 1 or any(token.text == ":" for token in link.right.tokens):
        return True
    sign, after = colons[0]
    clock = len(after.text) == 2 and after.start == sign.end
    return clock or (sign.prose and not sign.gap) or link.best.computed < 1


def _brackets(link: Mismatch) -> bool:
    """Brackets round numbers also make cycles, ideals, classes, floors, debts and Legendre symbols."""
    left, right = (all(t.kind in ("bracket", "script") for t in side.tokens) for side in (link.left, link.right))
    if link.has("enclosed") or (right and link.best.result.lone and not link.best.swapped):
        return True
    return left and link.whole and (right or abs(link.best.printed) == 1)


def _idiom(link: Mismatch) -> bool:
    """In prose, `1/4 = 25 pupils` is a share, `18-24 = 3` a code for a range, `50/50` a split, `5/3/2020` a date."""
    tokens, best = link.left.tokens, link.best
    if not all(token.prose for token in tokens) or any(token.gap for token in tokens[1:]):
        return False
    spelled = "".join(token.text for token in tokens)
    if len(tokens) != 3 or len(best.work.numbers) != 2 or best.swapped:
        return bool(_DATE.fullmatch(spelled))
    if _YEARS.fullmatch(spelled) and not link.within(CLOSE):
        return True
    first, second = (number.value for number in best.work.numbers)
    share = best.result.whole and best.computed < 1 <= best.printed and not link.has("percent")
    if tokens[1].text == "/":
        return share or first + second == 100
    middle = best.work.whole and not best.result.whole  # no difference of whole numbers has decimals
    score = bool({"point", "points", "goals"}.intersection(best.result.labels))
    return tokens[1].text == "-" and (best.computed < 0 <= best.printed or middle or score)


def _flattened(link: Mismatch) -> bool:
    """Plain text has ranges such as `10-12`, and powers of ten that have lost their superscript."""
    tokens = link.right.tokens
    spelled = "".join(" " * token.gap + token.text for token in link.left.tokens + tokens if token.prose)
    ends = [token for token in tokens if token.text != "%"]
    tight = len(ends) > 2 and ends[1].text == "-" and ends[1].prose and not ends[1].gap + ends[2].gap
    return (tight and link.best.printed * link.best.computed < 0) or bool(_LOST_POWER.search(spelled))


def _shapes(link: Mismatch) -> bool:
    r"""`(2×3)(3×4) = 2×4` is about the shapes of matrices, and `\binom` is also a column."""
    texts = [
        [t.text for token in side.tokens for t in token.walk() if t.kind != "number"]
        for side in (link.left, link.right)
    ]
    if r"\binom" in texts[0]:
        return link.cues.vectors(*link.span)
    if texts[1][:1] == [r"\times"] and {number.value for number in link.best.result.numbers} == {link.best.computed}:
        return True  # the side of a square, given as the square's shape
    crosses = [side.count(r"\times") for side in texts]
    return link.whole and crosses[0] > 1 and crosses[1] > 0 and "()" in texts[0] and not {"+", "-", "/"} & {*texts[0]}


def _scale(link: Mismatch) -> bool:
    """The figures may be in thousands or in percent, with the text saying so once."""
    if "percent" in link.best.work.traits - link.best.result.traits and link.scaled_by(tens(2, 2)):
        return True
    return link.scaled_by(link.cues.scales(*link.span))


def _markup(link: Mismatch) -> bool:
    """`80 + 25% = 100` adds a share of the first number."""
    tokens = link.left.tokens
    return len(tokens) > 3 and tokens[-1].text == "%" and tokens[-3].text in "+-" and tokens[-4].text != "%"


def _e_as_name(link: Mismatch) -> bool:
    """The square of e is more often that of a charge or an eccentricity."""
    tokens = [part for token in link.left.tokens + link.right.tokens for part in token.walk()]
    squared = any(a.text == "e" and c.text in ("2", "4") for a, c in zip(tokens, tokens[2:]))
    logarithm = any(token.text in (r"\ln", r"\log") for token in tokens)
    return squared and not logarithm and not link.within(CLOSE)


def _pi_as_name(link: Mismatch) -> bool:
    """π is also a probability, a permutation and the function that counts primes."""
    work, tokens = link.best.work, link.left.tokens
    if link.has("trigonometry") and not link.cues.names_pi:
        return False
    if not link.has("pi") or (link.near(CLOSE - 1) and len(work.numbers) > 1 and not link.whole):
        return False
    applied = len(tokens) > 1 and tokens[0].text == r"\pi" and tokens[1].kind == "bracket"
    small = all(number.value < 10 for side in link.sides for number in side.numbers) and link.whole
    probability = len(work.numbers) < 3 and not work.labels and abs(link.best.printed) <= 1
    lone = len(tokens) == 1 and tokens[0].text == r"\pi"
    return link.cues.names_pi or lone or small or probability or (applied and (link.whole or len(tokens) == 2))


def _quadrant(link: Mismatch) -> bool:
    arguments = [part for token in link.left.tokens if token.kind != "script" for part in token.walk()]
    return link.has("angle") and any(part.text == "-" for part in arguments)


def _currencies(link: Mismatch) -> bool:
    start, end = link.span
    return len(CURRENCIES.intersection(link.cues.text[max(0, start - 1) : end + 2])) > 1 + link.left.tokens[0].edge


def _temperatures(link: Mismatch) -> bool:
    """A sum of temperatures may change scale on the way."""
    work, result = (set(side.labels) for side in link.sides)
    if not result & ZEROS.keys() or (link.best.work.lone and link.best.converted):
        return False
    offset = abs(abs(link.best.computed - link.best.printed) - 273) < 2
    return offset or (work <= ZEROS.keys() and len((work | result) & ZEROS.keys()) > 1)


def _reaction(link: Mismatch) -> bool:
    """Moles and volumes of different substances do not add: `1 mol N2 + 3 mol H2 = 2 mol NH3`."""
    labels = [token for token in link.left.tokens + link.right.tokens if token.kind == "label"]
    spelled = {link.cues.text[token.start : token.end] for token in labels}
    return len(spelled) > 2 and {token.text for token in labels} in ({"mol"}, {"L"}, {"mL"})


def _levels(link: Mismatch) -> bool:
    """Two sounds of 60 dB make one of 63 dB."""
    return (
        sum(bool(_LEVEL.search(label)) for label in link.best.work.labels) > 1
        and link.best.printed < link.best.computed
    )


def _unwritten_factors(link: Mismatch) -> list[Fraction]:
    """What may lie between a calculation in bare numbers and its result in a common unit that is not metric."""
    work, result = link.sides
    if work.labels or work.lone or len(result.labels) != 1 or is_metric(result.labels[0]) or link.has("angle"):
        return []
    return usual_factors(result.labels[0])


def _hidden_unit(link: Mismatch) -> bool:
    """The sides are in units that we cannot compare, and a conversion may lie between them."""
    work, result = (set(side.labels) for side in link.sides)
    labels = work | result
    if any(label.startswith(GUESSED) for label in labels):  # letters are units if three of them fit as units
        return not (link.best.converted and len(labels) > 2 and all(is_firm(name.lstrip(GUESSED)) for name in labels))
    if not labels or (work == result and len(work) == 1):
        return False
    if len(work) == 1 and result == {f"/ {label.removesuffix('s')}" for label in work}:  # 42 ÷ 7 years = 6 per year
        return False
    if usual := _unwritten_factors(link):
        return not link.within(CLOSE) and (not link.within(FAR) or link.scaled_by(_FACTORS + _EVERYDAY + usual))
    if work and (result or any(label.startswith("/") for label in work)) and cancel(*link.sides):
        return False
    if link.best.converted:
        return not all(map(is_firm, labels))
    if result and result < work and not any(map(measure, labels)):  # 7 boxes × 12 eggs = 84 eggs
        return not link.within(CLOSE) or any(token.text in ("+", "-") for token in link.left.tokens)
    metric = all(map(is_metric, labels))
    if (work and not metric) or (link.best.work.lone and not link.derived):
        return True
    if link.within(CLOSE):
        return False
    if metric:
        return link.scaled_by(tens(1 + all(map(is_coherent, labels)), 30) + _FACTORS)
    if all(map(is_rate, labels)):
        return link.scaled_by(ten * time for ten in [Fraction(1), *tens(1, 6)] for time in _TIMES)
    return any(map(measure, labels)) or link.scaled_by(tens(2, 12) + _FACTORS)


def _labels_clash(link: Mismatch) -> bool:
    return any(labels_clash(comparison) and comparison.agrees() for comparison in link.comparisons)


def _no_calculation(link: Mismatch) -> bool:
    """`0 = 1`, `1 cm = 5 km` and `10% = 30` say that one thing stands for another."""
    work, result = link.sides
    if not work.lone:
        return False
    if link.derived and (link.best.converted or not link.whole or link.has("percent")):
        return False
    first, second = work.numbers[0], result.numbers[0]
    if link.best.converted:
        return min(first.figures, second.figures) < 2 or not (link.within(CLOSE) or link.scaled_by(tens(1, 24)))
    rewritten = not link.whole and (link.has("percent") or first.step != second.step)
    return not (rewritten and link.scaled_by(tens(1, 24)))


def _running(link: Mismatch) -> bool:
    """`2 + 3 = 5 × 4 = 20`: each sign gives the total so far."""
    tokens = link.right.tokens
    cuts = [index for index, token in enumerate(tokens) if index and token.kind == "operator"][:2]
    left = link.best.result if link.best.swapped else link.best.work
    for cut in cuts if link.runs_on else ():
        with suppress(Skip):
            if Comparison(left, readings(tokens[:cut], link.conventions)[0]).agrees():
                return True
    return False


def _rough(link: Mismatch) -> bool:
    result = link.best.result
    if "power-of-ten" in result.traits and result.lone:
        return link.near(Fraction(99 if link.approximate else 8))
    if any(comparison.agrees(generous=True) for comparison in link.comparisons):
        return True
    if not link.approximate:
        return link.has("tabled") and not link.whole and not link.best.closed_form and link.near(TABLES)
    if not result.lone or not link.best.printed:
        return True
    return link.near(ROUGH[min(result.numbers[0].figures, 3) - 1])


def _modular(link: Mismatch) -> bool:
    """Sides that are congruent differ by a multiple of the modulus, which is larger than a residue."""
    gap = abs(link.best.computed - link.best.printed)
    possible = gap.denominator > 1 or gap > (abs(link.best.printed) if link.best.result.lone else 1)
    return link.whole and possible and link.cues.modular(*link.span)


def _bits(link: Mismatch) -> bool:
    """Zeros and ones may be binary digits or truth values wherever they stand."""
    digits = [str(number.value) for side in link.sides for number in side.numbers]
    if not link.whole or not set("".join(digits)) <= {"0", "1"} or link.has("function") or link.has("e"):
        return False
    return max(map(len, digits)) == 1 or _in_binary(link.best.work) == _in_binary(link.best.result)


def _in_binary(side: Reading) -> Fraction:
    return value(side, [Fraction(int(str(slot.number.value), 2) if slot.number else 1) for slot in side.slots])


def _other_arithmetic(link: Mismatch) -> bool:
    numbers = [token.text for token in link.left.tokens + link.right.tokens if token.kind == "number"]
    return (link.whole or set("".join(numbers)) <= set("01.,")) and link.cues.other_arithmetic(*link.span)


def _own_operation(link: Mismatch) -> bool:
    return link.cues.own_operation(*link.span)


def _carried(link: Mismatch) -> bool:
    return link.whole and link.cues.carried(link.span[1])


def _machine(link: Mismatch) -> bool:
    return not link.whole and link.cues.machine(*link.span)


def _not_asserted(link: Mismatch) -> bool:
    numbers = [number.value for side in link.sides for number in side.numbers]
    simple = link.whole and len(numbers) < 6 and max(numbers) < 20
    return link.cues.disowned(*link.span) or (simple and link.cues.mentioned(*link.span))


_DOUBTS: tuple[tuple[Callable[[Mismatch], bool], str, str], ...] = (
    (_partial, "partial", "one of them may be only a part of the calculation"),
    (_numbered, "partial", "the first number may be part of a name"),
    (_share_of_sum, "ambiguous", "the share may be one of the whole sum"),
    (_references, "notation", "the numbers in brackets may be those of equations"),
    (_sign_in_words, "notation", "only in a sign that the words give"),
    (_other_mark, "number", "a comma or a point in them may not be a decimal mark"),
    (points_swapped, "number", "a point in them may be a product, or a product a decimal point"),
    (_colon, "notation", "the colon may mean a time or a ratio"),
    (_brackets, "notation", "the brackets may have a meaning of their own"),
    (_idiom, "notation", "the left side may be a share, a range or a date"),
    (_flattened, "notation", "one may hold a range, or a power that has lost its superscript"),
    (_shapes, "notation", "they may be vectors or the shapes of matrices"),
    (_markup, "notation", "the percentage may be a share of the number before it"),
    (_e_as_name, "notation", "e may be a name here, and not the constant"),
    (_pi_as_name, "notation", "π may be a name here, and not the constant"),
    (_quadrant, "notation", "the angle may lie in another quadrant"),
    (_scale, "units", "by just the factor that the text counts in"),
    (_currencies, "units", "they are in different currencies"),
    (_temperatures, "units", "a change of temperature scale may lie between them"),
    (_reaction, "units", "they may be amounts of different substances"),
    (_levels, "units", "levels on a logarithmic scale do not add as numbers"),
    (_labels_clash, "units", "only in a unit or a percent sign"),
    (_hidden_unit, "units", "a change of unit may lie between them"),
    (_no_calculation, "no-calculation", "one may be a name or a code for the other"),
    (_running, "running-total", "the right side goes on from the value of the left"),
    (_rough, "rough", "by no more than a rough calculation may"),
    (_estimate, "rough", "the text says that the result is rounded"),
    (_wraps, "other-arithmetic", "by a full turn of the compass or the clock"),
    (_modular, "other-arithmetic", "the text speaks of modular arithmetic"),
    (_bits, "other-arithmetic", "they may be binary numbers or truth values"),
    (_other_arithmetic, "other-arithmetic", "the text speaks of another base or another algebra"),
    (_own_operation, "other-arithmetic", "the text defines the star as an operation"),
    (_carried, "partial", "a digit is carried"),
    (_machine, "other-arithmetic", "the text speaks of machine arithmetic"),
    (_not_asserted, "not-asserted", "the text may be showing a false statement on purpose"),
)


def doubt(link: Mismatch) -> None:
    """Raises Skip if there is a reason to."""
    for applies, code, reason in _DOUBTS:
        if applies(link):
            raise Skip(code, f"{DIFFER}, but {reason}.")
