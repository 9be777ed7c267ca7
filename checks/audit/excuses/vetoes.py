"""The table of vetoes. Each gives an excuse for a link whose sides differ, or None. A link with none is a slip."""

import re
from collections.abc import Callable
from fractions import Fraction

from ...core.report import Outcome
from .. import languages
from ..infer.labels import SMALL_WORDS
from .context import Reach
from .conversions import unwritten_conversion
from .cues import cue_word
from .mismatch import CLOSE, Excuse, Mismatch, tens
from .notation import other_meaning
from .rereading import other_reading

DIFFER = "The sides differ"
TABLES = Fraction(2, 1000)  # powers, roots and logarithms may come from a table or a slide rule
# What ≈ allows beyond rounding, by the figures of the result.
ROUGH = {1: Fraction(1, 2), 2: Fraction(6, 100)}
ROUGH_WITH_MORE_FIGURES = Fraction(2, 100)
_LAST_WORD = re.compile(r"([^\W\d_]+)\.?[ ~]#?\Z")
_LEADING = SMALL_WORDS | languages.words("leading")
_NUMBERED = languages.words("numbered")


def excuse(link: Mismatch) -> Outcome | None:
    """The skip that the first veto to apply gives this link."""
    for veto in VETOES:
        if found := veto(link):
            return Outcome("unread", code=found.code, reason=f"{DIFFER}, but {found.reason}.")
    return None


def doubtful_extent(link: Mismatch) -> Excuse | None:
    """A side may hold less than the author meant, or more."""
    if link.left.cut or link.right.cut or link.has("unbracketed"):
        return Excuse("partial", "one of them may be only a part of the calculation")
    if _starts_in_name(link):
        return Excuse("partial", "the first number may be part of a name")
    return None


def _starts_in_name(link: Mismatch) -> bool:
    """Whether the first number may end a name in prose: "Step 3 = 4 + 5", "Day 1 - 3 + 4 = 7"."""
    first, *rest = link.left.tokens
    if not first.prose or first.kind != "number" or link.derived:
        return False
    before = _LAST_WORD.search(link.context.around(link.span, Reach(30, 0, "start")))
    word = before[1] if before else ""
    if not word or word.lower() in _LEADING:
        return False
    if first.text.isdigit() and (not rest or word.lower().removesuffix("s") in _NUMBERED):
        return True
    stands_apart = any(second.gap and (second.text == "-" or second.kind == "number") for second in rest[:1])
    return stands_apart and word[0].isupper()


def no_calculation(link: Mismatch) -> Excuse | None:
    """`0 = 1`, `1 cm = 5 km` and `10% = 30` say that one thing stands for another."""
    if link.best.work.lone and not _restates(link):
        return Excuse("no-calculation", "one may be a name or a code for the other")
    return None


def _restates(link: Mismatch) -> bool:
    """Whether a lone number is evidently meant to be the one before it, rounded or in another form."""
    if link.derived and (link.best.converted or not link.whole or link.has("percent")):
        return True
    first, second = (side.numbers[0] for side in link.sides)
    if link.best.converted:
        return min(first.figures, second.figures) > 1 and (link.within(CLOSE) or link.scaled_by(tens(1, 24)))
    rewritten = not link.whole and (link.has("percent") or first.step != second.step)
    return rewritten and link.scaled_by(tens(1, 24))


def rough_calculation(link: Mismatch) -> Excuse | None:
    """An order of magnitude, an `≈`, a table or a rounded measurement allows more than the rule for rounding."""
    return Excuse("rough", "by no more than a rough calculation may") if _is_rough(link) else None


def _is_rough(link: Mismatch) -> bool:
    result, approximate = link.best.result, link.right.approximate
    if "power-of-ten" in result.traits and result.lone:
        return link.near(Fraction(99 if approximate else 8))
    if any(comparison.agrees(generous=True) for comparison in link.comparisons):
        return True
    if not approximate:
        return link.has("tabled") and not link.whole and not link.best.closed_form and link.near(TABLES)
    if not result.lone or not link.best.printed:
        return True
    return link.near(ROUGH.get(result.numbers[0].figures, ROUGH_WITH_MORE_FIGURES))


VETOES: tuple[Callable[[Mismatch], Excuse | None], ...] = (
    doubtful_extent,
    other_meaning,
    unwritten_conversion,
    no_calculation,
    other_reading,
    rough_calculation,
    cue_word,
)
