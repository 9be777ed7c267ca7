"""Reasons not to report a link whose sides differ. Each is a way in which an honest book can print such a link."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from .chains import Member
from .cues import Cues
from .labels import GUESSED
from .measures import ZEROS, is_coherent, is_firm, is_metric, measure
from .readings import Conventions, readings
from .rounding import Comparison
from .spellings import CURRENCIES
from .values import Reading, Skip, value

DIFFER = "The sides differ"
ROUGH = Fraction(2, 100)  # what ≈ allows beyond rounding
TABLES = Fraction(2, 1000)  # powers, roots and logarithms may come from a table or a slide rule
CLOSE = Fraction(5, 4)  # no change of unit alters a number by less than this factor
# Minutes, hours, days, weeks, months, inches, feet, bytes and turns.
_FACTORS = [*map(Fraction, (60, 3600, 24, 86400, 7, 12, 52, 365, 8, 1024, 1024**2, 3.6, 6.283185, 57.29578))]


@dataclass(frozen=True)
class Mismatch:
    left: Member
    right: Member
    comparisons: list[Comparison]  # the likeliest first
    derived: bool  # the left side is itself the result of a calculation
    runs_on: bool  # the chain goes on after the right side
    cues: Cues
    conventions: Conventions

    @property
    def best(self) -> Comparison:
        return self.comparisons[0]

    @property
    def span(self) -> tuple[int, int]:
        return self.left.tokens[0].start, self.right.tokens[-1].end

    @property
    def sides(self) -> tuple[Reading, Reading]:
        return self.best.work, self.best.result

    @property
    def whole(self) -> bool:
        return all(side.whole for side in self.sides)

    @property
    def approximate(self) -> bool:
        return self.right.relation is not None and self.right.relation.text != "="

    def has(self, trait: str) -> bool:
        return any(trait in side.traits for side in self.sides)

    def within(self, factor: Fraction) -> bool:
        """Whether the sizes of the two sides differ by less than this factor."""
        computed, printed = abs(self.best.computed), abs(self.best.printed)
        return computed < printed * factor and printed < computed * factor

    def scaled_by(self, factors: list[Fraction]) -> bool:
        """Whether the result would be right if it were multiplied or divided by one of these."""
        low, high = self.best.allowed()
        slack = (high - low) / 2 / abs(self.best.computed or 1)
        if not self.best.printed or not self.best.computed:
            return False
        ratio = self.best.computed / self.best.printed
        result = self.best.result.numbers[0]
        slack = min(slack, Fraction(1, 50)) + (result.step / result.value if result.value else 0) + Fraction(1, 200)
        return any(abs(ratio * scale - 1) <= slack for factor in factors for scale in (factor, 1 / factor))


def _powers(*exponents: int) -> list[Fraction]:
    return [Fraction(10) ** exponent for exponent in exponents]


def _partial(link: Mismatch) -> bool:
    return link.left.cut or link.right.cut


def _other_mark(link: Mismatch) -> bool:
    return link.has("other-mark")


def _no_calculation(link: Mismatch) -> bool:
    """`0 = 1`, `1 cm = 5 km` and `10% = 30` say that one thing stands for another."""
    work, result = link.sides
    if not (work.lone and result.lone):
        return link.best.swapped and link.left.tokens[0].prose and link.whole and not link.derived and work.lone
    figures = min(work.numbers[0].figures, result.numbers[0].figures)
    if link.derived and (link.best.converted or not link.whole or link.has("percent")):
        return False
    if link.best.converted:
        return not (link.within(CLOSE) and figures > 1 or figures > 1 and link.scaled_by(_powers(*range(1, 25))))
    rewritten = link.has("percent") or (not link.whole and work.numbers[0].step != result.numbers[0].step)
    return not (rewritten and not link.whole and link.scaled_by(_powers(*range(1, 25))))


def _share_or_range(link: Mismatch) -> bool:
    """In prose, `1/4 = 25 pupils` is a share of something, and `18-24 = 3` is a code for a range."""
    tokens, best = link.left.tokens, link.best
    if len(tokens) != 3 or not all(token.prose for token in tokens) or tokens[1].gap or tokens[2].gap:
        return False
    if tokens[1].text == "-":
        return best.computed < 0 <= best.printed
    return tokens[1].text == "/" and best.result.whole and best.computed < 1 <= best.printed and not link.has("percent")


def _colon(link: Mismatch) -> bool:
    """A time of day, or a ratio with three terms or in other units, is no quotient."""
    colons = [[token for token in side.tokens if token.text == ":"] for side in (link.left, link.right)]
    spaced = all(not token.prose or token.gap for token in colons[0])
    clock = any(
        len(b.text) == 2 and a.text == ":" and not b.gap for a, b in zip(link.left.tokens, link.left.tokens[1:])
    )
    return link.has("colon") and (
        bool(colons[1]) or len(colons[0]) != 1 or not spaced or clock or link.best.computed < 1
    )


def _running(link: Mismatch) -> bool:
    """`2 + 3 = 5 × 4 = 20`: each sign gives the total so far."""
    tokens = link.right.tokens
    cuts = [index for index, token in enumerate(tokens) if index and token.kind == "operator"][:2]
    left = link.best.result if link.best.swapped else link.best.work
    for cut in cuts if link.runs_on else ():
        try:
            if Comparison(left, readings(tokens[:cut], link.conventions)[0]).agrees():
                return True
        except Skip:
            continue
    return False


def _brackets(link: Mismatch) -> bool:
    """Brackets round whole numbers also make cycles, ideals, classes, floors and Legendre symbols."""
    work, result = link.sides
    enclosed = [all(token.kind in ("bracket", "script") for token in side.tokens) for side in (link.left, link.right)]
    symbol = enclosed[0] and abs(link.best.printed) == 1 and link.whole
    return link.has("squared-off") or symbol or (enclosed[1] and (result.lone or enclosed[0] and link.whole))


def _names(link: Mismatch) -> bool:
    """π is also a probability or a function, and e a charge or an eccentricity."""
    tokens = [part for side in (link.left, link.right) for token in side.tokens for part in token.walk()]
    if any(
        a.text == "e" and [t.text for t in b.parts[0]] in (["2"], ["4"]) for a, b in zip(tokens, tokens[1:]) if b.parts
    ):
        return not link.within(CLOSE)
    if not link.has("pi"):
        return False
    small = all(number.whole and number.value < 10 for side in link.sides for number in side.numbers if number.step)
    alone = len(link.best.work.numbers) < 3 and not link.best.work.labels and not link.within(CLOSE)
    applied = any(a.text == r"\pi" and b.kind == "bracket" for a, b in zip(link.left.tokens[:1], link.left.tokens[1:2]))
    function = applied and (link.whole or len(link.left.tokens) == 2 or small)
    return (
        link.cues.names_pi
        or function
        or (small and not link.has("angle"))
        or (alone and abs(link.best.printed) <= 1)
        or link.best.work.lone
    )


def _quadrant(link: Mismatch) -> bool:
    return link.has("angle") and any(
        t.text == "-" for token in link.left.tokens for t in token.walk() if t.start > link.left.tokens[1].end
    )


def _currencies(link: Mismatch) -> bool:
    start, end = link.span
    return len(CURRENCIES.intersection(link.cues.text[max(0, start - 1) : end + 2])) > 1


def _temperatures(link: Mismatch) -> bool:
    """A sum of temperatures may change scale on the way. One temperature alone has been tried in both senses."""
    work, result = (set(side.labels) for side in link.sides)
    if not result & ZEROS.keys() or (link.best.work.lone and link.best.converted):
        return False
    offset = abs(abs(link.best.computed - link.best.printed) - 273) < 2
    return offset or len((work | result) & ZEROS.keys()) > 1 and work <= ZEROS.keys()


def _hidden_unit(link: Mismatch) -> bool:
    """The sides are in units that we cannot compare, and a conversion may lie between them."""
    work, result = (set(side.labels) for side in link.sides)
    labels = work | result
    if any(label.startswith(GUESSED) for label in labels):
        return True
    if not labels or (work == result and len(work) == 1):
        return False
    if link.best.converted:
        return not all(map(is_firm, labels))
    metric = all(map(is_metric, labels))
    if (work and not metric) or (link.best.work.lone and not link.derived):
        return True
    if link.within(CLOSE):
        return False
    if metric:
        tens = _powers(*range(1 + all(map(is_coherent, labels)), 31))
        return link.scaled_by([*tens, *_FACTORS, *(a * b for a in _powers(-3, 3) for b in _FACTORS[:2])])
    return any(map(measure, labels)) or link.scaled_by(_powers(*range(2, 13)) + _FACTORS)


def _markup(link: Mismatch) -> bool:
    """`80 + 25% = 100` adds a share of the first number."""
    tokens = link.left.tokens
    return len(tokens) > 3 and tokens[-1].text == "%" and tokens[-3].text in "+-" and tokens[-4].text != "%"


def _rough(link: Mismatch) -> bool:
    best = link.best
    if "power-of-ten" in best.result.traits and best.result.lone and best.computed * best.printed > 0:
        return link.within(Fraction(100 if link.approximate else 9))
    if any(comparison.agrees(generous=True) for comparison in link.comparisons):
        return True
    if link.has("tabled") and not link.whole and abs(best.computed - best.printed) < abs(best.printed) * TABLES:
        return True
    if not link.approximate:
        return False
    if not best.result.lone or (not best.printed and abs(best.computed) < 1):
        return True
    figures = best.result.numbers[0].figures
    return best.computed * best.printed > 0 and link.within(
        1 + (ROUGH if figures > 2 else 3 * ROUGH if figures > 1 else Fraction(1, 2))
    )


def _modular(link: Mismatch) -> bool:
    gap = abs(link.best.computed - link.best.printed)
    possible = gap.denominator > 1 or gap > (abs(link.best.printed) if link.best.result.lone else 1)
    return link.whole and possible and link.cues.modular(*link.span)


def _other_arithmetic(link: Mismatch) -> bool:
    """Zeros and ones may be bits or truth values wherever they stand."""
    digits = [str(number.value) for side in link.sides for number in side.numbers]
    if link.whole and set("".join(digits)) <= {"0", "1"}:
        work, result = (
            value(side, [Fraction(int(str(s.number.value), 2) if s.number else 1) for s in side.slots])
            for side in link.sides
        )
        if work == result or max(map(len, digits)) == 1:
            return True
    bits = all(
        set(token.text) <= set("01.,")
        for side in (link.left, link.right)
        for token in side.tokens
        if token.kind == "number"
    )
    return (link.whole or bits) and link.cues.other_arithmetic(*link.span)


def _machine(link: Mismatch) -> bool:
    return not link.whole and link.cues.machine(*link.span)


def _not_asserted(link: Mismatch) -> bool:
    simple = link.whole and all(
        len(side.numbers) < 4 and all(n.value < 20 for n in side.numbers) for side in link.sides
    )
    return link.cues.disowned(*link.span) or (simple and link.cues.mentioned(*link.span))


_DOUBTS: tuple[tuple[Callable[[Mismatch], bool], str, str], ...] = (
    (_partial, "partial", "one of them may be only a part of the calculation"),
    (_other_mark, "number", "a comma or a point in them may not be a decimal mark"),
    (_colon, "notation", "the colon may mean a time or a ratio"),
    (_brackets, "notation", "the brackets may have a meaning of their own"),
    (_share_or_range, "notation", "the left side may be a share or a range"),
    (_markup, "notation", "the percentage may be a share of the number before it"),
    (_names, "notation", "π or e may be a name here, and not the constant"),
    (_quadrant, "notation", "the angle may lie in another quadrant"),
    (_currencies, "units", "they are in different currencies"),
    (_temperatures, "units", "a change of temperature scale may lie between them"),
    (_hidden_unit, "units", "a change of unit may lie between them"),
    (_no_calculation, "no-calculation", "neither calculates anything"),
    (_running, "running-total", "the right side goes on from the value of the left"),
    (_rough, "rough", "by no more than a rough calculation may"),
    (_modular, "other-arithmetic", "the text speaks of modular arithmetic"),
    (_other_arithmetic, "other-arithmetic", "they may be in another base or another algebra"),
    (_machine, "other-arithmetic", "the text speaks of machine arithmetic"),
    (_not_asserted, "not-asserted", "the text may be showing a false statement on purpose"),
)


def doubt(link: Mismatch) -> None:
    """Raises Skip if there is a reason to."""
    for applies, code, reason in _DOUBTS:
        if applies(link):
            raise Skip(code, f"{DIFFER}, but {reason}.")
