"""Statements that no formula holds whole: typed in prose, or split between formulas and prose."""

import operator
import re
from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import pairwise
from math import prod
from typing import NamedTuple

from ...core.document import Element
from ...core.report import Problem
from ..formulas.assertions import parsed
from ..syntax.lexer import tokenize
from ..syntax.nodes import Syntax, Unreadable
from ..syntax.parser import parse
from ..syntax.relations import is_relation
from ..syntax.vocabulary import FUNCTIONS, LAYOUTS
from ..units import unit
from .numerals import LABEL, has_letters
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
_OPERANDS = ("formula", "number", "name")
_LINKS = ("relation", "arrow", "verb")
_NEVER_FIRST = {"+", "/", r"\times", r"\cdot"}  # in a statement or a display of its own
_JOINS = _NEVER_FIRST | {"-", "*", "^", r"\pm", r"\mp"}
_MINUS = ("-", "−", "–")
_IN_LATEX = {"x": "×", "*": "×", "times": "×", "plus": "+", "minus": "-", "divided by": "/", "squared": "²"}
_COMPARISONS: dict[str, Callable[[Fraction, Fraction], bool]] = {
    **dict.fromkeys(("=", "=="), operator.eq),
    **dict.fromkeys(("≠", "!="), operator.ne),
    **dict.fromkeys(("≤", "<="), operator.le),
    **dict.fromkeys(("≥", ">="), operator.ge),
    "<": operator.lt,
    ">": operator.gt,
}
_LONGEST = 200  # characters of arithmetic that are worked out; more is refused as unchecked
_MOST_BITS = 10_000  # of a power that is worked out

_SPLIT = (
    "This statement is split across formulas.",
    "Put the whole statement in one formula; `aligned` breaks it into rows.",
)
_PARTLY = "Part of this statement is outside its formula, where nothing checks it.", "Put all of it in one formula."
_IN_PROSE = (
    "This statement is typed as prose, where nothing checks it.",
    "Put it between `$…$`, or mark it as `[…]{.mention}`.",
)


class Piece(NamedTuple):
    kind: str
    text: str  # of a formula, its LaTeX
    start: int
    spaced: bool  # from the piece before
    element: Element


def may_assert(latex: str) -> bool:
    try:
        return parsed(latex) is not None
    except Unreadable:
        return True


def split_statements(passage: Passage) -> Iterator[Problem]:
    """At most one problem for each run of mathematical symbols."""
    pieces = _pieces(passage)
    found = [fault for before, piece in zip([None, *pieces], pieces) if (fault := _continuation(before, piece))]
    for run, following in _runs(pieces):
        found += [fault for fault in [_stated(run, following) or _extended(run)] if fault]
    for piece, (message, hint) in found:
        yield Problem(passage.place(piece.start), "unsupported", message, hint)


Fault = tuple[Piece, tuple[str, str]]


def _pieces(passage: Passage) -> list[Piece]:
    pieces: list[Piece] = []
    spaced = False
    for match in _PIECE.finditer(passage.text):
        if match.lastgroup != "blank":
            element = passage.element(match.start())
            kind = "word" if match.lastgroup == "formula" and element.kind != "math" else match.lastgroup or ""
            pieces.append(Piece(kind, element.text if kind == "formula" else match[0], match.start(), spaced, element))
        spaced = match.lastgroup == "blank"
    return pieces


def _is_statement(piece: Piece) -> bool:
    return piece.kind == "formula" and may_assert(piece.text)


# One formula after another


def _continuation(before: Piece | None, piece: Piece) -> Fault | None:
    """A formula that carries on from the one before it."""
    if piece.kind != "formula":
        return None
    displayed = "display" in piece.element.attributes
    follows = before is not None and before.kind == "formula"
    first = _edges(piece.text)[0] if displayed or follows else ""
    if first in _NEVER_FIRST and (displayed or _is_statement(piece)):
        return piece, _SPLIT
    if before is None or not follows:
        return None
    earlier, later = _is_statement(before), _is_statement(piece)
    if earlier and later:
        return None
    joined = any(edge in _JOINS or is_relation(edge) for edge in (first, _edges(before.text)[1]))
    # Side by side in a line, `$F = 4$ $\mathrm{N}$` and `$2$ $x = 4$` read as one product.
    inline = not displayed and "display" not in before.element.attributes
    other = piece if earlier else before
    factor = inline and (not piece.spaced or not (has_letters(other.text) or other.text.lstrip().startswith("(")))
    return (piece, _SPLIT) if (earlier or later) and (joined or factor) else None


def _edges(latex: str) -> tuple[str, str]:
    """The first and last symbols that a formula shows."""
    try:
        tokens = tokenize(latex)
    except Unreadable:
        return "", ""
    layout = [token for token in tokens if token.kind in ("begin", "end") and token.text in LAYOUTS]
    shown = [token.text for token in tokens if token not in layout and token.text not in ("&", "{", "}", "\\\\")]
    if not shown:
        return "", ""
    is_script = len(shown) > 1 and shown[-2] in ("^", "_")  # as in `0^+`
    return shown[0], "" if is_script else shown[-1]


# Runs of symbols in prose


def _runs(pieces: list[Piece]) -> Iterator[tuple[list[Piece], Piece | None]]:
    """The pieces that read as one expression or statement, and the piece after them."""
    run: list[Piece] = []
    for piece, following in zip(pieces, [*pieces[1:], None]):
        if run and run[-1].kind == "number" and following and following.kind == "relation" and _is_unit(piece):
            piece = piece._replace(kind="suffix")
        if run and not _joins(run[-1], piece):
            yield run, piece
            run = []
        if piece.kind not in ("word", "label"):
            run.append(piece)
    if run:
        yield run, None


def _is_unit(piece: Piece) -> bool:
    try:
        return piece.kind in ("word", "name") and piece.text.isalpha() and unit(piece.text) is not None
    except Unreadable:
        return True


def _joins(before: Piece, piece: Piece) -> bool:
    if piece.kind in ("word", "label"):
        return False
    expects_more = before.kind in (*_LINKS, "operator", "function", "open")
    return expects_more or not piece.spaced or piece.kind in (*_LINKS, "operator", "suffix", "close")


def _stated(run: list[Piece], following: Piece | None) -> Fault | None:
    """A relation in prose. `n = 3` only gives a letter a value, and true arithmetic on whole numbers may stand."""
    cuts = [-1, *(at for at, piece in enumerate(run) if piece.kind in _LINKS), len(run)]
    sides = [_trimmed(run[start + 1 : end]) for start, end in pairwise(cuts)]
    ends_clause = following is None or not following.text[:1].isalnum()
    for at, (left, right) in zip(cuts[1:], pairwise(sides)):
        link = run[at]
        if not left or not right:
            continue
        formulas = [piece for piece in left + right if piece.kind == "formula"]
        if link.kind == "verb":
            is_sum = _form(left) == "compound" or (_form(left) == "formula" and not left[0].text.strip().isdigit())
            unchecked = is_sum and ends_clause and _holds(left, "=", right) is False
        elif link.kind == "arrow":
            has_limit = _form(left) == "formula" and _form(right) == "number" and not _is_statement(left[0])
            unchecked = has_limit and len(set(_edges(left[0].text))) > 1
        else:
            names_a_value = _form(left) == "name" or (_form(left), _form(right)) == ("number", "name")
            unchecked = bool(formulas) or not (names_a_value or _holds(left, link.text, right))
        if unchecked:
            return link, _PARTLY if formulas else _IN_PROSE
    return None


def _trimmed(side: list[Piece]) -> list[Piece]:
    """The side without the brackets and dashes of the sentence round it. It is empty if it has no operand."""
    start, end = 0, len(side)
    surplus = sum((piece.kind == "open") - (piece.kind == "close") for piece in side)
    while start < end and side[start].kind == "open" and surplus > 0:
        start, surplus = start + 1, surplus - 1
    while start < end and (
        side[end - 1].kind in ("operator", "open") or (side[end - 1].kind == "close" and surplus < 0)
    ):
        end, surplus = end - 1, surplus + (side[end - 1].kind == "close")
    return side[start:end] if any(piece.kind in _OPERANDS for piece in side) else []


def _form(side: list[Piece]) -> str:
    """The kind of a lone operand, perhaps with a sign and brackets, or else "compound"."""
    content = [piece for piece in side if piece.kind not in ("open", "close")]
    content = content[1:] if content[0].text in _MINUS else content
    return content[0].kind if len(content) == 1 else "compound"


def _extended(run: list[Piece]) -> Fault | None:
    """A claim with more of its mathematics just outside the formula, as in `$2 + 2 = 4$ + 1`."""
    for at, piece in enumerate(run):
        if piece.kind != "formula":
            continue
        before, after = run[max(at - 2, 0) : at][::-1], run[at + 1 : at + 3]
        prefix = before[0] if before and not piece.spaced else None
        prefixed = prefix is not None and (prefix.kind in ("number", "function") or _is_sign(before))
        suffixed = bool(after) and (after[0].kind == "suffix" or (after[0].kind == "number" and not after[0].spaced))
        if (prefixed or suffixed or _operates(before) or _operates(after)) and _is_statement(piece):
            return piece, _PARTLY
    return None


def _is_sign(before: list[Piece]) -> bool:
    """Whether the nearest piece is a minus sign, and not a hyphen after a word."""
    return before[0].text == "−" or (before[0].text == "-" and (before[0].spaced or before[0].start <= 1))


def _operates(outwards: list[Piece]) -> bool:
    """Whether an operator and its other operand come next. A dash or a slash may also be punctuation."""
    if len(outwards) < 2 or outwards[0].kind != "operator" or _is_statement(outwards[1]):
        return False
    sign, other = outwards
    if sign.text == "–":
        return False
    if sign.text in ("-", "/") or sign.text[0].isalpha():
        return other.kind in ("number", "formula")
    return other.kind in (*_OPERANDS, "function", "open", "close")


# Arithmetic on whole numbers


def _holds(left: list[Piece], relation: str, right: list[Piece]) -> bool | None:
    """None if it is not plain arithmetic."""
    try:
        return _COMPARISONS[relation](_value(_syntax(left)), _value(_syntax(right)))
    except (KeyError, ValueError, ZeroDivisionError, Unreadable):
        return None


def _syntax(side: list[Piece]) -> Syntax:
    source = " ".join(_IN_LATEX.get(piece.text, piece.text) if piece.kind != "name" else "?" for piece in side)
    if len(source) > _LONGEST:
        raise ValueError(source)
    return parse(re.sub(r"(?<=\d),(?=\d{3}(?!\d))", "", source))


def _value(syntax: Syntax) -> Fraction:
    match syntax.kind, [_value(arg) for arg in syntax.args]:
        case "number", []:
            return Fraction(int(syntax.text))
        case "group", [inner] if syntax.text in ("()", "[]", "{}"):
            return inner
        case "neg", [term]:
            return -term
        case "add", terms:
            return sum(terms, Fraction(0))
        case "times", factors:
            return prod(factors, start=Fraction(1))
        case "slash" | "frac", [top, bottom]:
            return top / bottom
        case "power", [base, exponent] if exponent.denominator == 1:
            if abs(exponent) * (base.numerator * base.denominator).bit_length() <= _MOST_BITS:
                return base ** int(exponent)
    raise ValueError(syntax.kind)
