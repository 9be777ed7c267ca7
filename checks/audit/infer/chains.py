"""Cuts a passage into chains of equal members, and marks the members whose extent is in doubt."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from .brackets import nested
from .labels import labelled
from .layout import HARD, JOINING, SOFT, flowed
from .spellings import words
from .tokens import SPACE, WIDE, Token


@dataclass(slots=True)
class Member:
    tokens: list[Token]
    relation: Token | None  # the sign before it
    cut: bool = False  # it may be only a part of what the author meant

    @property
    def approximate(self) -> bool:
        return self.relation is not None and self.relation.text != "="


@dataclass(slots=True)
class _Piece:
    """What stands between two ends. `end` is the kind of the one before it."""

    end: str
    tokens: list[Token] = field(default_factory=list)
    lead: tuple[str, ...] = ()  # the words between it and the piece before

    @property
    def states(self) -> bool:
        return any(token.kind in ("equals", "relation") for token in self.tokens)


_ENDS_OPERAND = frozenset(
    {"number", "bracket", "call", "script", "mark", "label", "letter", "word", "command", "other"}
)
_STARTS_OPERAND = frozenset({"number", "bracket", "call", "function", "letter", "word", "command", "other"})
_WORDS = ("word", "command")
# Words that do arithmetic on what follows them, or join it to what went before.
_OPERATIONS = words(
    "x plus minus times over divided multiplied less half twice double triple third thirds quarter quarters root "
    "square squared cubed cube power sine cosine tangent logarithm reciprocal inverse negative percent remainder "
    "rem r out choose mod modulo div xor mal durch hoch rest wurzel fois moins sur reste racine más menos entre "
    "resto raíz più meno diviso factorial absolute floor ceiling"
)
_HARMLESS = words("for so with at on since because where while giving gives then thus is are was were has have each")


def chains(tokens: list[Token]) -> Iterator[list[Member]]:
    pieces = _without_words(_pieces(labelled(flowed(nested(tokens)))))
    for before, piece, after in zip([None, *pieces], pieces, [*pieces[1:], None]):
        if not any(token.kind == "equals" for token in piece.tokens):
            continue
        members = [Member([], None)]
        for token in piece.tokens:
            if token.kind in ("equals", "relation"):
                members.append(Member([], token))
            else:
                members[-1].tokens.append(token)
        unbalanced = any(token.text in ("(", ")") for token in piece.tokens)
        for member in members:  # before a plus sign there may be a blank to fill in
            member.cut = unbalanced or (bool(member.tokens) and member.tokens[0].text == "+")
        members[0].cut |= _starts_late(before, piece)
        members[-1].cut |= after is not None and _ends_early(members[-1], after)
        yield members


def _pieces(tokens: list[Token]) -> list[_Piece]:
    pieces = [_Piece(HARD)]
    for token, after in zip(tokens, [*tokens[1:], None]):
        current = pieces[-1].tokens
        if token.kind in (HARD, SOFT, "comma"):
            pieces.append(_Piece(token.kind))
        elif token.kind == "bullet":
            pieces.append(_Piece(HARD if not current or current[-1].kind in (*_WORDS, "label") else "bullet"))
        elif current and _stands_apart(current, token, after):
            pieces.append(_Piece(SOFT, [token]))
        else:
            current.append(token)
    return pieces


def _stands_apart(current: list[Token], token: Token, after: Token | None) -> bool:
    before = current[-1]
    if before.kind not in _ENDS_OPERAND:
        return False
    if token.text in ("-", "+"):
        signs = after is not None and not after.gap and not after.edge
        named = (
            (before.kind in ("word", "label") or before.text == r"\item")
            and before.prose
            and len(before.text) > 1
            and token.prose
        )
        return signs and (
            token.edge
            and not token.prose
            or token.gap == WIDE
            and before.prose == token.prose
            or named
            and token.gap > 0
        )
    if token.kind not in _STARTS_OPERAND:
        return False
    if _is_furniture(before) or _is_furniture(token) or token.gap == WIDE:
        return True
    if before.kind == "number" and (token.kind in ("call", "function") or token.text == r"\pi"):
        return token.edge
    if before.kind == "number" and token.kind == "number":
        return not (token.prose and token.gap == SPACE and after and after.text == "/" and not after.gap)  # 1 1/2
    return token.gap > 0 and (before.prose or token.prose or token.edge) or (token.edge and token.kind != "bracket")


def _is_furniture(token: Token) -> bool:
    """A command in prose, or a word of a script that is written without spaces."""
    return token.prose and (token.kind == "command" or (token.kind == "word" and token.text[0] >= "\u2e80"))


def _without_words(pieces: list[_Piece]) -> list[_Piece]:
    """The pieces that are more than words, each knowing the words before it."""
    found: list[_Piece] = []
    lead: list[str] = []
    end = SOFT
    for piece in pieces:
        if piece.end == HARD:
            lead, end = [], HARD
        elif piece.end != SOFT:
            lead, end = [","] * bool(lead), HARD if end == HARD else piece.end
        if all(token.kind in _WORDS and token.prose for token in piece.tokens):
            lead += [token.text.lower() for token in piece.tokens]
            continue
        if found and end != HARD and found[-1].tokens[-1].kind == "label":
            lead.insert(0, found[-1].tokens[-1].text.lower())
        piece.end, piece.lead = end, tuple(lead)
        found.append(piece)
        lead, end = [], SOFT
    return found


def _starts_late(before: _Piece | None, piece: _Piece) -> bool:
    first, second = piece.tokens[0], piece.tokens[1:2]
    if first.text == "-" and first.prose and any(token.gap for token in second):
        return True
    if _OPERATIONS.intersection(piece.lead[-2:]) and piece.lead[-1] not in _HARMLESS:
        return True
    if before is None or piece.end == HARD:
        return False
    last = before.tokens[-1]
    if piece.end == "comma":
        return not piece.lead and _splits_number(last, first)
    if last.kind in JOINING or (last.kind in _WORDS and any(t.kind == "operator" for t in before.tokens[-2:])):
        return not piece.lead
    if len(piece.lead) > 1 or _HARMLESS.intersection(piece.lead) or (first.edge and first.gap and piece.lead):
        return False
    if piece.end == "bullet" or first.text == "-":
        return not _is_finished(before.tokens)
    return not before.states and not (first.edge and first.gap == WIDE)


def _ends_early(last: Member, after: _Piece) -> bool:
    first = after.tokens[0]
    if after.end == HARD or not last.tokens:
        return False
    if after.end == "comma":
        listed = not after.states and first.kind in ("number", "operator", "call") and not first.gap + first.edge
        return not after.lead and (listed or _splits_number(last.tokens[-1], first))
    if _OPERATIONS.intersection(after.lead[:1]) or after.lead == ("in",):
        return True
    enclosed = first.edge or not last.tokens[-1].prose or last.tokens[-1].edge  # the author has marked its extent
    if after.lead and (enclosed or len(after.lead) > 1 or after.lead[0] in _HARMLESS | {"and"}):
        return False
    if after.end == "bullet" or first.text in ("-", "+"):
        return not after.lead and (not after.states or not _is_finished(last.tokens))
    if last.tokens[-1].edge or first.edge or (first.prose and first.gap == WIDE):
        return not after.states and first.kind == "number" and first.gap < WIDE
    return not after.states


def _splits_number(before: Token, after: Token) -> bool:
    """Whether the comma between them may be inside one number, as in `1, 000`."""
    digits = after.text.partition(".")[0]
    return before.text.isdigit() and after.kind == "number" and (len(digits) == 3 or digits.startswith("00"))


def _is_finished(tokens: list[Token]) -> bool:
    """Whether these tokens end with a result, to which nothing is likely to be added."""
    kinds = [token.kind for token in tokens if token.kind not in ("label", "mark") and token.text != "-"]
    return kinds[-2:] in (["equals", "number"], ["number"][: len(kinds)], ["equals", "call"])
