"""Prose cut into words and mathematical symbols."""

import re
from typing import NamedTuple

from ...core.document import Element
from ..syntax.vocabulary import FUNCTIONS
from .numerals import LABEL
from .passages import CODE, FORMULA, Passage

_RAISED = "⁰¹²³⁴-⁹⁺⁻ⁿ"
_LETTER = rf"[^\W\d_{_RAISED}]"
_FUNCTIONS = "|".join(name[1:] for name in FUNCTIONS if name.islower())
_PIECES = {
    "blank": r"\s+|(?:about|approximately|roughly|exactly|just|only)\b",
    "formula": FORMULA,
    "label": rf"(?:https?://|www\.)[^\s{FORMULA}]+"
    rf"|{LABEL}\d+(?![\d.]*\s*[+×*^])|\d+(?:st|nd|rd|th|[A-Z]\w*)\b|[-=]{{2,}}>|<-+|=>|={{3,}}|--+",
    "arrow": r"→|⟶|->|\\to\b",
    "relation": r"[<>!=]=|[=<>≠≤≥≈≡≃≅⩽⩾≪≫∝∈∉⊂⊆＝]|\\(?:[lgn]eq?|approx|equiv|in)\b",
    "verb": r"(?:equals|is equal to|is|makes|gives)\b",
    "number": r"\d+(?:[.,]\d+)*|[π∞¼-¾]|\\pi\b",
    "operator": r"[-+−–×·⋅*/÷^±]|\\(?:times|cdot|div|pm)\b|(?<=\d\s)x(?=\s\d)|(?:plus|minus|times|divided by)\b",
    "suffix": rf"[{_RAISED}]+|[%‰]|!(?=\s*[-+×*/=<>]\s*\S)|(?:per\s?cent|squared|cubed|thousand|[mb]illion)\b",
    "function": rf"√|\\[a-z]+|(?:{_FUNCTIONS}|sqrt)\b",
    "open": r"[(\[{]",
    "close": r"[)\]}]",
    "name": rf"{CODE}|(?:zero|one|two|three|four|five|six|seven|eight|nine|ten)\b|(?<=\d)[a-z]{{2,3}}\b"
    rf"|[a-z]{{2,3}}(?=[\^{_RAISED}])|{_LETTER}(?:_\w+|\d+)?(?!{_LETTER}|['’][a-z])",
    "word": rf"{_LETTER}\w*(?:['’]\w+)?|.",
}
_PIECE = re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _PIECES.items()), re.DOTALL)


class Piece(NamedTuple):
    """A word, a symbol or a whole formula of a passage."""

    kind: str  # a key of `_PIECES`
    text: str  # of a formula, its LaTeX
    start: int
    spaced: bool  # from the piece before
    element: Element


def pieces_of(passage: Passage) -> list[Piece]:
    """Its pieces in order, without the blanks."""
    pieces: list[Piece] = []
    spaced = False
    for match in _PIECE.finditer(passage.text):
        kind, text = match.lastgroup or "", match[0]
        if kind != "blank":
            element = passage.element(match.start())
            if kind == "formula":  # the mark may also be a stray control character
                kind, text = (kind, element.text) if element.kind == "math" else ("word", text)
            pieces.append(Piece(kind, text, match.start(), spaced, element))
        spaced = kind == "blank"
    return pieces
