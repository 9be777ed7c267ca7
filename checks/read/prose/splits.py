"""Statements that no formula holds whole: typed in prose, or split between formulas and prose."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from ...core.report import Problem
from ..formulas.assertions import may_assert
from ..syntax.lexer import tokenize
from ..syntax.nodes import Unreadable
from ..syntax.relations import is_relation
from ..syntax.vocabulary import LAYOUTS
from ..units import unit
from .arithmetic import holds
from .numerals import has_letters
from .passages import Passage
from .pieces import Piece, pieces_of

_OPERANDS = ("formula", "number", "name")
_LINKS = ("relation", "arrow", "verb")
_NEVER_FIRST = {"+", "/", r"\times", r"\cdot"}  # in a statement or a display of its own
_JOINS = _NEVER_FIRST | {"-", "*", "^", r"\pm", r"\mp"}
_MINUS = ("-", "−", "–")

_SPLIT = (
    "This statement is split across formulas.",
    "Put the whole statement in one formula; `aligned` breaks it into rows.",
)
_PARTLY = "Part of this statement is outside its formula, where nothing checks it.", "Put all of it in one formula."
_IN_PROSE = (
    "This statement is typed as prose, where nothing checks it.",
    "Put it between `$…$`, or mark it as `[…]{.mention}`.",
)


Fault = tuple[Piece, tuple[str, str]]  # where it is, with its message and hint


def split_statements(passage: Passage) -> Iterator[Problem]:
    """At most one problem for each formula that continues another, and for each run of mathematical symbols."""
    pieces = pieces_of(passage)
    faults = [_continuation(before, piece) for before, piece in zip([None, *pieces], pieces)]
    faults += [_stated(run, following) or _extended(run) for run, following in _runs(pieces)]
    for piece, (message, hint) in filter(None, faults):
        yield Problem(passage.place(piece.start), "unsupported", message, hint)


def _is_statement(piece: Piece) -> bool:
    return piece.kind == "formula" and may_assert(piece.text)


# One formula after another


def _continuation(before: Piece | None, piece: Piece) -> Fault | None:
    """A formula that carries on from the one before it."""
    if piece.kind != "formula":
        return None
    previous = before if before and before.kind == "formula" else None
    displayed = _is_displayed(piece)
    if not displayed and not previous:
        return None
    starts_midway = _edges(piece.text).first in _NEVER_FIRST and (displayed or _is_statement(piece))
    return (piece, _SPLIT) if starts_midway or (previous and _read_as_one(previous, piece)) else None


def _read_as_one(first: Piece, second: Piece) -> bool:
    """Whether one of two neighbouring formulas is a statement, and the other reads as part of it."""
    facing = _edges(first.text).last, _edges(second.text).first
    if _is_statement(first) == _is_statement(second):
        in_one_line = not (_is_displayed(first) or _is_displayed(second))
        return _is_statement(first) and in_one_line and facing[1] in _JOINS
    if any(symbol in _JOINS or is_relation(symbol) for symbol in facing):
        return True
    if _is_displayed(first) or _is_displayed(second):
        return False
    # Side by side in a line, `$F = 4$ $\mathrm{N}$` and `$2$ $x = 4$` read as one product.
    term = second if _is_statement(first) else first
    stands_alone = has_letters(term.text) or term.text.lstrip().startswith("(")
    return not (second.spaced and stands_alone)


def _is_displayed(piece: Piece) -> bool:
    return "display" in piece.element.attributes


class _Edges(NamedTuple):
    first: str = ""
    last: str = ""


def _edges(latex: str) -> _Edges:
    """The first and last symbols that a formula shows. A script is no last symbol.

    >>> _edges("x + 1 ="), _edges("0^+")
    (_Edges(first='x', last='='), _Edges(first='0', last=''))
    """
    try:
        tokens = tokenize(latex)
    except Unreadable:
        return _Edges()
    layout = [token for token in tokens if token.kind in ("begin", "end") and token.text in LAYOUTS]
    match [token.text for token in tokens if token not in layout and token.text not in ("&", "{", "}", "\\\\")]:
        case []:
            return _Edges()
        case [*_, "^" | "_", _] as shown:
            return _Edges(shown[0])
        case shown:
            return _Edges(shown[0], shown[-1])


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
    """Whether the piece goes on with the expression that `before` is part of."""
    if piece.kind in ("word", "label"):
        return False
    expects_more = before.kind in (*_LINKS, "operator", "function", "open")
    return expects_more or not piece.spaced or piece.kind in (*_LINKS, "operator", "suffix", "close")


def _stated(run: list[Piece], following: Piece | None) -> Fault | None:
    """The first relation in prose that would go unchecked."""
    cuts = [at for at, piece in enumerate(run) if piece.kind in _LINKS]
    sides = [_trimmed(run[start + 1 : end]) for start, end in pairwise([-1, *cuts, len(run)])]
    ends_clause = following is None or not following.text[:1].isalnum()
    for at, (left, right) in zip(cuts, pairwise(sides)):
        if left and right and _is_unchecked(left, run[at], right, ends_clause):
            return run[at], _PARTLY if _has_formula(left + right) else _IN_PROSE
    return None


def _is_unchecked(left: list[Piece], link: Piece, right: list[Piece], ends_clause: bool) -> bool:
    """Whether it needs a check. `n = 3` only gives a letter a value, and true arithmetic on whole numbers may stand."""
    first = left[0]
    match link.kind, _form(left), _form(right):
        case "verb", form, _:  # 2 + 2 is 5
            is_sum = form == "compound" or (form == "formula" and not first.text.strip().isdigit())
            return is_sum and ends_clause and holds(left, "=", right) is False
        case "arrow", "formula", "number":  # the limit of more than a lone letter
            edges = _edges(first.text)
            return not _is_statement(first) and edges.first != edges.last
        case "arrow", _, _:
            return False
        case (_, "name", _) | (_, "number", "name"):
            return _has_formula(left + right)
    return _has_formula(left + right) or not holds(left, link.text, right)


def _has_formula(pieces: list[Piece]) -> bool:
    return any(piece.kind == "formula" for piece in pieces)


def _trimmed(side: list[Piece]) -> list[Piece]:
    """The side without the brackets and dashes of the sentence round it. It is empty if it has no operand."""
    kinds = [piece.kind for piece in side]
    if not any(kind in _OPERANDS for kind in kinds):
        return []
    unclosed = kinds.count("open") - kinds.count("close")
    start, end = 0, len(side)
    while kinds[start] == "open" and unclosed > 0:
        start += 1
        unclosed -= 1
    while (last := kinds[end - 1]) in ("operator", "open") or (last == "close" and unclosed < 0):
        end -= 1
        if last == "close":
            unclosed += 1
    return side[start:end]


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
        before, after = run[max(at - 2, 0) : at], run[at + 1 : at + 3]
        prefixed = bool(before) and not piece.spaced and _is_prefix(before[-1])
        suffixed = bool(after) and _is_suffix(after[0])
        if (prefixed or suffixed or _operates(before[::-1]) or _operates(after)) and _is_statement(piece):
            return piece, _PARTLY
    return None


def _is_prefix(piece: Piece) -> bool:
    """Whether it is a number, a function or a minus sign. A hyphen after a word is none."""
    is_minus = piece.text == "−" or (piece.text == "-" and (piece.spaced or piece.start <= 1))
    return is_minus or piece.kind in ("number", "function")


def _is_suffix(piece: Piece) -> bool:
    return piece.kind == "suffix" or (piece.kind == "number" and not piece.spaced)


def _operates(outwards: list[Piece]) -> bool:
    """Whether an operator and its other operand come next. A dash or a slash may also be punctuation."""
    if len(outwards) < 2:
        return False
    sign, other = outwards
    if sign.kind != "operator" or sign.text == "–" or _is_statement(other):
        return False
    if sign.text in ("-", "/") or sign.text[0].isalpha():
        return other.kind in ("number", "formula")
    return other.kind in (*_OPERANDS, "function", "open", "close")
