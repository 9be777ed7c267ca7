"""Reads the unit, or the noun, that follows a number."""

import re

from .tokens import WIDE, Token

# Words that follow a number without naming what it counts.
SMALL_WORDS = frozenset(
    "a an and are as at be but by for from gives if is it of on or out so than that the then thus to was we were when "
    "where which while with yields und oder ist sind also und für mit von der die das et ou est de du des le la les "
    "donc soit pour y o es el los que por para con e è di il che per och en".split()
)
_SYMBOLS = "kg|cm|mm|km|Hz|Pa|rad|mol|m|s|g|N|J|W|K"
# Where the book's own macros are not to hand, `\kg` is still recognisable. So is an italic m after a measurement.
_MACRO = re.compile(rf"\\(?:{_SYMBOLS}){{1,4}}")
_ITALIC = re.compile(rf"(?:{_SYMBOLS}|L|V|A|C)")
GUESSED = "?"


def label(tokens: list[Token], start: int) -> tuple[Token, int] | None:
    """The label that starts at this index, after a value, and the index after it.

    Its text is like `kg m ^2 / s`. One that may instead be a variable starts with GUESSED.
    """
    words: list[str] = []
    index = start
    while index < len(tokens):
        joiner = tokens[index].text if words and tokens[index].text in ("/", r"\cdot", "-", "per") else ""
        found = _name(tokens, index + bool(joiner), start)
        if not found or (words and not _belongs(tokens[index], joiner, words[-1], found[0])):
            break
        name, index = found
        words += ["/", name] if joiner in ("/", "per") else [name]
        if index < len(tokens) and (exponent := _exponent(tokens[index])):
            words.append(exponent)
            index += 1
    if not words:
        return None
    text = " ".join(words)
    first = tokens[start]
    text = GUESSED * (GUESSED in text) + text.replace(GUESSED, "")
    return Token("label", text, first.start, tokens[index - 1].end, first.gap, first.prose, first.edge), index


def _belongs(token: Token, joiner: str, last: str, name: str) -> bool:
    if joiner:
        return joiner != "-" or (token.prose and not token.gap)
    if token.gap == WIDE or token.edge:
        return False
    return last in ("square", "cubic") or max(len(last.lstrip(GUESSED)), len(name.lstrip(GUESSED))) <= 3


def _name(tokens: list[Token], index: int, start: int) -> tuple[str, int] | None:
    if index >= len(tokens):
        return None
    token, after = tokens[index], tokens[index + 1] if index + 1 < len(tokens) else None
    if after and after.text == "_":
        return None
    if token.text == "°":
        scale = after is not None and after.text in ("C", "F", "K") and after.kind in ("word", "letter")
        return (f"°{after.text}", index + 2) if scale and after else ("°", index + 1)
    if token.text == r"\mu" and after and after.kind == "word":
        return f"µ{after.text}", index + 2
    if token.text == r"\Omega":
        return "Ω", index + 1
    if token.kind == "bracket" and index > start and (inner := label(token.parts[0], 0)):
        whole = inner[1] == len(token.parts[0]) and "/" not in inner[0].text and tokens[index - 1].text == "/"
        return (inner[0].text, index + 1) if whole else None
    if after and after.kind in ("number", "bracket") and not after.gap and not after.edge and not after.prose:
        if token.kind != "word":
            return None
    if token.kind == "word":
        attached = after and after.kind in ("number", "bracket") and not after.gap and not after.edge
        small = token.text.lower() in SMALL_WORDS and token.text not in ("A", "Es")
        return None if small or attached else (token.text, index + 1)
    if token.kind == "command" and _MACRO.fullmatch(token.text):
        return GUESSED + token.text[1:], index + 1
    return _italic(tokens, index, start)


def _italic(tokens: list[Token], index: int, start: int) -> tuple[str, int] | None:
    end = index
    while (
        end < len(tokens) and end < index + 4 and tokens[end].kind == "letter" and (end == index or not tokens[end].gap)
    ):
        end += 1
    name = "".join(token.text for token in tokens[index:end])
    before = tokens[start - 1] if start else None
    measured = before is not None and before.kind in ("number", "script") and not before.text.isdigit()
    beside_text = index > start or (end < len(tokens) and tokens[end].prose and not tokens[end].edge)
    if _ITALIC.fullmatch(name) and (measured or beside_text or tokens[index].gap):
        return GUESSED + name, end
    return None


def _exponent(token: Token) -> str | None:
    spelled = "".join(part.text for part in token.parts[0]) if token.text == "^" and token.parts else ""
    return f"^{spelled}" if re.fullmatch(r"-?[0-9]", spelled) else None


def labelled(tokens: list[Token]) -> list[Token]:
    """These tokens, and those within them, with each label made one token."""
    found: list[Token] = []
    index = 0
    while index < len(tokens):
        token = tokens[index]
        if found and found[-1].kind in ("number", "bracket", "call", "script") or found and found[-1].text == r"\pi":
            if token.kind in ("word", "letter", "command", "mark") and (named := label(tokens, index)):
                token, index = named[0], named[1] - 1
        if token.kind != "script":
            token.parts = [labelled(part) for part in token.parts]
        found.append(token)
        index += 1
    return found
