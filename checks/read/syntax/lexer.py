"""LaTeX to tokens. Every spelling of a symbol becomes one, and what only affects the look is dropped."""

import re
import unicodedata
from fractions import Fraction
from typing import NamedTuple

from . import vocabulary as words
from .nodes import Unreadable
from .relations import is_relation

MAX_LENGTH = 50_000  # characters; a page-long derivation has about 3,000

_TOKEN = re.compile(
    r"""(?P<blank>[\s\u200b\u2060-\u2063\ufeff]+|(?<![0-9])%[^\n]*)
      | (?P<recurring>(?P<fixed>[0-9]{1,20}\.[0-9]{0,20})
                      \\(?:overline|bar|dot)\s*(?P<period>\{[0-9]{1,20}\}|[0-9]))(?![0-9]|\\dot\b)
      | \\(?:mathbf|textbf|boldsymbol|bm|underline)(?=\s*\{\s*-?(?:[0-9]*\.[0-9]|[0-9]{2}|[2-9]))(?P<emphasis>)
      | (?P<number>[1-9][0-9]{0,2}(?:(?:\\,|\{,\}|[\u2009\u202f])[0-9]{3})+(?![0-9])(?:\.[0-9]+)?
                   |[0-9]+(?:\.[0-9]+)?|\.[0-9]+)
      | (?P<raised>[⁰¹²³⁴-⁹⁺⁻]+) | (?P<lowered>[₀-₉ᵢⱼₖₙ]+)
      | \\\\(?:\[[0-9.-]+[a-z]{2}\])? | \\[A-Za-z]+ | \\. | :=|=:|<=|>=|\.\.\. | .""",
    re.VERBOSE | re.DOTALL,
)
_BRACE = re.compile(r"\\.|[{}]", re.DOTALL)
_ARGUMENT = re.compile(r"\*?\s*(\\[A-Za-z]+|.)", re.DOTALL)
_BARS = {("l", "|"): r"\lvert", ("r", "|"): r"\rvert", ("l", r"\|"): r"\lVert", ("r", r"\|"): r"\rVert"}
# With one of these after them, min and sec are units.
_NO_OPERAND = re.compile(r"\s*(?:$|[=<>+/)},.&]|\\(?:approx|cdot|times|right|[lg]eq?|quad)\b|\\\\|\^\{?-)")
_NEGATED = {"=": r"\ne", r"\in": r"\notin"}


class Token(NamedTuple):
    r"""`kind` is number, letter, word (the inside of \mathrm{…} or \text{…}), begin, end or symbol."""

    kind: str
    text: str
    start: int
    end: int
    space: int = 0  # what the author put before it: 1 for a thin space, 2 for \quad
    braced: bool = False  # a brace that only groups was dropped after it
    prose: bool = False  # it is the inside of \text{…}, and not of \mathrm{…} or its like


def tokenize(source: str) -> list[Token]:
    if len(source) > MAX_LENGTH:
        raise Unreadable("too-large", f"This formula is longer than {MAX_LENGTH:,} characters.", 0, 1, "Split it.")
    return _tokens(source, 0, len(source))


def _tokens(whole: str, position: int, end: int) -> list[Token]:
    source = whole[:end]
    tokens: list[Token] = []
    gap, size, size_start = 0, "", 0
    while match := _TOKEN.match(source, position):
        start, position = match.span()
        text = words.ALIASES.get(match[0], match[0])
        if match.lastgroup in ("blank", "emphasis") or text in words.IGNORED:
            continue
        space = 2 if gap >= words.WIDE_GAP else min(gap, 1)
        if text in words.SPACES:
            gap += words.SPACES[text]
            position = _argument(source, position)[1] if text == r"\hspace" else position
        elif text in words.IGNORED_WITH_ARGUMENT:
            inside, position = _argument(source, position)
            if text == r"\tag" and _has_claim(inside):
                hint = "State it in the text, where it is checked."
                raise Unreadable("unsupported", "A relation in a tag would go unchecked.", start, position, hint)
        elif text in words.SIZES:
            size, size_start = text, start
        elif match.lastgroup in ("raised", "lowered") or text in words.DEGREES:
            digits = r"\circ" if text in words.DEGREES else unicodedata.normalize("NFKC", text)
            script = ("_{" if match.lastgroup == "lowered" else "^{") + digits + "}"
            tokens += [token._replace(start=start, end=position) for token in tokenize(script)]
        elif match.lastgroup == "recurring":
            fraction = _recurring(match["fixed"], match["period"].strip("{}"))
            tokens += [token._replace(start=start, end=position) for token in tokenize(fraction)]
        elif text in words.PROSE and (mixed := _mixed_text(source, start, position, space)):
            tokens += mixed
            position, gap = _argument(source, position)[1], 0
        else:
            prose = text in words.PROSE
            kind, text, position = _classify(source, text, position, match.lastgroup == "number")
            if size:
                text, start = _sized(size, text), size_start
            if tokens and tokens[-1].text == r"\not" and text in _NEGATED:
                text, start = _NEGATED[text], tokens.pop().start
            if kind == "number" and tokens and tokens[-1].text in words.CURRENCIES:  # a unit before its number
                sign = tokens.pop()
                unit = Token("word", sign.text, position, position)
                tokens += [Token(kind, text, sign.start, position, sign.space), unit]
            elif text:
                tokens.append(Token(kind, text, start, position, space, prose=prose))
            gap, size = 0 if text else gap + 1, ""
    return tokens


def _recurring(fixed: str, period: str) -> str:
    r"""`0.1\overline{6}` as the fraction that it is."""
    places = len(fixed.partition(".")[2])
    value = Fraction(fixed + "0") + Fraction(int(period), 10**places * (10 ** len(period) - 1))
    return f"({value.numerator}/{value.denominator})"


def _mixed_text(source: str, start: int, position: int, space: int) -> list[Token]:
    r"""`\text{if $x > 0$}` as the word and the formula that it is. Plain words with a letter in them stay one token."""
    inside, end = _argument(source, position)
    parts = inside.split("$")
    if len(parts) % 2 == 0 or not (_keyword(parts[0]) or any(map(_has_claim, parts[1::2]))) or len(parts) == 1:
        return []
    tokens: list[Token] = []
    offset = end - 1 - len(inside)
    for number, part in enumerate(parts):
        if number % 2:
            tokens += _tokens(source, offset, offset + len(part))
        elif text := _keyword(part) or part.strip(" ,.;"):
            tokens.append(Token("symbol" if _keyword(part) else "word", text, offset, offset + len(part), prose=True))
        offset += len(part) + 1
    tokens[0] = tokens[0]._replace(start=start, space=space)
    tokens[-1] = tokens[-1]._replace(end=end)
    return tokens


def _has_claim(text: str) -> bool:
    return any(token.kind == "symbol" and is_relation(token.text) for token in tokenize(text.replace("$", " ")))


def _keyword(text: str) -> str | None:
    return words.KEYWORDS.get(re.sub(r"\\[,;! ]|[\s~,]", "", text))


def _classify(source: str, text: str, position: int, number: bool) -> tuple[str, str, int]:
    if number:
        return "number", re.sub(r"[^0-9.]", "", text), position
    if text in (r"\begin", r"\end"):
        name, position = _argument(source, position)
        if text == r"\begin" and name.rstrip("*") in ("array", "alignat", "alignedat"):
            _, position = _argument(source, position)
        return text[1:], name.rstrip("*"), position
    if text in words.WORDS:
        inside, position = _argument(source, position)
        if nested := re.fullmatch(r"\s*\\(?:mathrm|text|rm)\s*\{?([^{}]*)\}?\s*", inside):
            inside = nested[1]
        keyword = _keyword(inside)
        if keyword is None or (keyword in (r"\min", r"\sec") and _NO_OPERAND.match(source, position)):
            return "word", inside.strip(), position
        text = keyword
    if text.startswith("\\\\"):
        text = "\\\\"
    is_letter = text in words.LETTERS or text.startswith(r"\mathbb{") or (text.isascii() and text.isalpha())
    return "letter" if is_letter else "symbol", r"\%" if text == "%" else text, position


def _sized(size: str, bracket: str) -> str:
    side = "l" if size == r"\left" or size.endswith("l") else "r" if size == r"\right" or size.endswith("r") else ""
    return size + bracket if bracket == "." else _BARS.get((side, bracket), bracket)


def _argument(source: str, position: int) -> tuple[str, int]:
    """A command's argument as raw text, and where it ends."""
    first = _ARGUMENT.match(source, position)
    if first and first[1] != "{":
        return first[1], first.end()
    depth = 0
    for brace in _BRACE.finditer(source, position):
        depth += {"{": 1, "}": -1}.get(brace[0], 0)
        if first and depth == 0:
            return source[first.end() : brace.start()], brace.end()
    raise Unreadable("syntax", "This command's argument is not closed.", max(position - 1, 0), position, "Add `}`.")


def spelled(tokens: list[Token]) -> str:
    """Canonical LaTeX for the tokens, so that two spellings of a name compare equal."""
    parts = [rf"\mathrm{{{token.text}}}" if token.kind == "word" else token.text for token in tokens]
    return "".join(
        part + " " * (part[0] == "\\" and part[-1].isalpha() and following[:1].isalpha())
        for part, following in zip(parts, [*parts[1:], ""])
    )
