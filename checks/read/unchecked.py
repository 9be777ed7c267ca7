"""Numbers and statements that a page prints without a check."""

import re
from collections.abc import Iterator

from ..document import Element
from ..report import Note, Problem
from .formula import parsed
from .syntax import Unreadable

_PART = r"[0-9]*\.[0-9]+|[0-9]+\s*(?:\\?%|percent\b|per cent\b)|[¼-¾⅐-⅞]"
_FRACTION = r"[0-9]+\s*[/⁄]\s*[0-9]+|\\[td]?frac\s*(?:\{\s*-?[0-9]+\s*\}|[0-9])\s*(?:\{\s*[0-9]+\s*\}|[0-9])"
# Dates, addresses and identifiers with several dots are not quantities.
_OTHER = r"\S*://\S+|[0-9]+(?:[./][0-9]+){2,}\S*|10\.[0-9]{4,}/\S+|(?<=[^\W\d_])\.[0-9]+"
_PROSE = re.compile(rf"(?P<other>{_OTHER})|(?P<part>{_PART}|{_FRACTION})|(?<![^\W\d])[0-9]+(?:,[0-9]{{3}})*")
_SYMBOLIC = re.compile(rf"(?P<part>{_PART})")
_NUMERIC = re.compile(rf"(?P<part>{_PART}|{_FRACTION})|[0-9]+")
_LAYOUT = re.compile(r"\\(?:[td]?frac|times|cdot|left|right|pm|sqrt|(?:mathrm|text)\{[^{}]*\})")
_HINT = r"Print it with `\val`, state it in a claim, or mark it as `[…]{.mention}`."


def unchecked_numbers(element: Element, computed: list[tuple[int, int]]) -> Iterator[Problem | Note]:
    """In prose, or in a formula that asserts nothing. There a fraction beside a letter is only a coefficient."""
    text = element.text
    for start, end in computed:
        text = text[:start] + " " * (end - start) + text[end:]
    lettered = any(character.isalpha() for character in _LAYOUT.sub("", text))
    pattern = _PROSE if element.kind == "text" else _SYMBOLIC if lettered or computed else _NUMERIC
    for match in pattern.finditer(text):
        place = element.locate(match.start())
        if match.lastgroup == "part":
            yield Problem(
                place, "unchecked-number", f"Nothing checks `{match[0]}`.", _HINT, element.locate(match.end())
            )
        elif match.lastgroup is None:
            yield Note("whole-number", place, match[0])


def split_formulas(paragraph: Element) -> Iterator[Problem]:
    """A relation in prose beside a formula, or a display that carries on from another, would hide a claim."""
    parts = paragraph.children
    for at, part in enumerate(parts):
        beside = any(other.kind == "math" for other in parts[max(at - 1, 0) : at + 2])
        if (part.kind == "text" and beside and part.text.strip() in tuple("=<>≠≤≥≈")) or (
            "display" in part.attributes and part.text.lstrip().startswith(("+", r"\times", r"\cdot "))
        ):
            hint = "Put the whole statement in one formula; `aligned` breaks it into rows."
            yield Problem(part.place, "unsupported", "This statement is split across formulas.", hint)


def unchecked_attributes(element: Element) -> Iterator[Problem | Note]:
    """Attributes and front matter are typeset but have no scope, so they must not assert anything."""
    for name, text in element.attributes.items():
        if any(map(_may_assert, re.findall(r"\$([^$]+)\$", text))):
            hint = "State it in the text, where it is checked."
            yield Problem(element.place, "unsupported", f"The relation in `{name}` would go unchecked.", hint)


def _may_assert(source: str) -> bool:
    try:
        return parsed(source) is not None
    except Unreadable:
        return True
