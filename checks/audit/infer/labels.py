"""Reads the unit, or the noun, that follows a number."""

import re

from .spellings import words
from .tokens import WIDE, Token

# Words that follow a number without naming what it counts.
SMALL_WORDS = words(
    "a an and are as at be but by for from gives if is it of on or out so than that the then thus to was we were when "
    "where which while with yields und oder ist sind also und für mit von der die das et ou est de du des le la les "
    "donc soit pour y o es el los que por para con e è di il che och en before after"
)
_SYMBOLS = "kg|cm|mm|km|Hz|Pa|rad|mol|m|s|g|N|J|W|K"
# Where the book's own macros are not to hand, `\kg` is still recognisable. So is an italic m after a measurement.
_MACRO = re.compile(rf"\\(?:{_SYMBOLS}){{1,4}}")
_ITALIC = re.compile(rf"(?:{_SYMBOLS}|L|V|A|C)")
_SURE = ("kg", "km", "cm", "mm", "ml", "mL", "Hz", "min")
_VALUES = ("number", "bracket", "call", "script")
_NAMING = ("word", "letter", "command", "mark", "call")
_PRICED_BY = words("hour hr day week month year yr kg lb kWh mile gallon unit share person")
_AMOUNT = re.compile("[mk]?(?:g|mol|L)")
# Neither one capital nor Pa, which may be units.
_SUBSTANCE = re.compile(r"(?!(?:[A-Z]|[MG]?Pa|Hz|[MG]?[JKNW]+)\Z)(?:[A-Z][a-z]?2?)+")
LONGEST_FORMULA = 16  # tokens
GUESSED = "?"


def label(tokens: list[Token], start: int) -> tuple[Token, int] | None:
    """The label that starts at this index, after a value, and the index after it.

    Its text is like `kg m ^2 / s`. One that may instead be a variable starts with GUESSED.
    """
    names: list[str] = []
    index = start
    while index < len(tokens):
        joiner = tokens[index].text if _joins(tokens, index, first=not names) else ""
        found = _name(tokens, index + bool(joiner), start)
        if not found or (names and not _belongs(tokens[index], joiner, names[-1], found[0])):
            break
        name, index = found
        names += ["/", name] if joiner in ("/", "per") else [name]
        if index < len(tokens) and (exponent := _exponent(tokens[index])):
            names.append(exponent)
            index += 1
        if _AMOUNT.fullmatch(name):
            index = _substance_end(tokens, index)
    if not names:
        return None
    text = " ".join(names)
    first = tokens[start]
    text = GUESSED * (GUESSED in text) + text.replace(GUESSED, "")
    return Token("label", text, first.start, tokens[index - 1].end, first.gap, first.prose, first.edge), index


def _joins(tokens: list[Token], index: int, first: bool) -> bool:
    """Whether this token joins two names, or starts the label of a price such as `$18.50/hour`."""
    if first:
        rate = any(token.kind == "word" and token.text in _PRICED_BY for token in tokens[index + 1 : index + 2])
        return rate and tokens[index].text in ("/", "per")
    return tokens[index].text in ("/", r"\cdot", "-", "per")


def _substance_end(tokens: list[Token], start: int) -> int:
    """The index after the chemical formula that starts here, as in `11.7 g NaCl`. It is no part of the unit."""
    end, spelled = start, ""
    for token in tokens[start : start + LONGEST_FORMULA]:
        inner = token.text == "_" or (token.kind == "number" and token.prose and spelled)
        if not (inner or token.kind in ("word", "letter")) or token.edge or (spelled and token.gap):
            break
        end, spelled = end + 1, spelled + ("2" if inner else token.text)
    return end if _SUBSTANCE.fullmatch(spelled) else start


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
    if token.text == r"\frac" and len(token.parts) == 2:
        above, below = map(_whole, token.parts)
        return (f"{above} / {below}", index + 1) if above and below else None
    if after and after.text == "_":
        return None
    if token.text == "°":
        scale = after is not None and after.text in ("C", "F", "K") and after.kind in ("word", "letter")
        return (f"°{after.text}", index + 2) if scale and after else ("°", index + 1)
    if token.text == r"\mu" and after and after.kind == "word":
        return f"µ{after.text}", index + 2
    if token.text == r"\Omega":
        return "Ω", index + 1
    if token.kind == "bracket" and index > start and tokens[index - 1].text == "/":
        return (inner, index + 1) if (inner := _whole(token.parts[0])) else None
    attached = after is not None and after.kind in ("number", "bracket") and not after.gap and not after.edge
    if attached and after and (token.kind == "word" or not after.prose):
        return None  # a name such as Q1, or a function
    if token.kind == "word":
        name = _word(token, after, tokens[index - 1] if index == start > 0 else None)
        return (name, index + 1) if name else None
    if token.kind == "command" and _MACRO.fullmatch(token.text):
        return GUESSED + token.text[1:], index + 1
    return _italic(tokens, index, start)


def _whole(tokens: list[Token]) -> str | None:
    """The text of these tokens, if they are one label without a slash."""
    found = label(tokens, 0)
    return found[0].text if found and found[1] == len(tokens) and "/" not in found[0].text else None


def _word(token: Token, after: Token | None, value: Token | None) -> str | None:
    """`value` is what the word directly follows, if it is the first of its label."""
    text, following = token.text, after.text if after else ""
    if (text.lower() in SMALL_WORDS and text != "A") or (text == "e" and following == "^"):
        return None
    if following == "=" and token.gap == WIDE:
        return None  # a name that starts the next line
    if following == r"\Omega":
        return text  # its prefix
    if text in ("M", "F", "H", "T") and value and not value.prose and not token.edge:
        return text  # set upright in a formula
    touches = value is not None and value.prose and not token.gap and not token.edge
    variable = (len(text) == 1 and not _ITALIC.fullmatch(text) and text not in "hlΩ") or (touches and len(text) < 4)
    return GUESSED * (value is not None and variable and text < "\u2e80" and text not in _SURE) + text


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
        follows_value = found and (found[-1].kind in _VALUES or found[-1].text == r"\pi")
        if follows_value and (token.kind in _NAMING or token.text == "/") and (named := label(tokens, index)):
            token, index = named[0], named[1] - 1
        if token.kind != "script":
            token.parts = [labelled(part) for part in token.parts]
        found.append(token)
        index += 1
    return found
