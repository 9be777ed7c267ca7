r"""A passage as nested tokens. Unlike the lexer for pages, it reads prose too, where a space can end a calculation.

number      as printed, with its separators        word        in prose or in \text{…}
letter      a letter in a formula                  function    \ln, \sin, …
operator    + - \times \cdot / \div :              mark        % ° ! and currency signs
equals      = or \approx                           relation    any other relation or arrow
bracket     `text` is both brackets                script      ^ or _ with its argument
call        \frac, \sqrt, \binom with arguments    label       a unit or a noun after a number
stop  comma  row  cell  layout  bullet             command  other   anything else
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

from ...read.syntax import vocabulary
from ...source.formats.latex import group_end
from . import spellings
from .passages import Passage

SPACE, WIDE = 1, 2


@dataclass(slots=True)
class Token:
    kind: str
    text: str
    start: int
    end: int
    gap: int = 0  # before it: SPACE, or WIDE for a \quad, a run of spaces or a new line
    prose: bool = False
    edge: bool = False  # a formula starts or ends just before it
    parts: list[list[Token]] = field(default_factory=list)

    def walk(self) -> Iterator[Token]:
        yield self
        for part in self.parts:
            for token in part:
                yield from token.walk()


_THIN = r"\\[,;: ]\s*|\\thinspace\s*|[~ \u00a0\u202f\u2009]"
NUMERAL = (
    rf"(?:[1-9][0-9]{{0,2}}(?:(?:{_THIN}|['’]|\{{\\,\}})[0-9]{{3}}(?![0-9]))+|[0-9]+|(?<![\w.)])\.[0-9]+)"
    rf"(?:(?:[.,]|,\\!\s*|\{{[,.]\}}\s*)[0-9]+(?:(?<=[0-9]{{3}})(?:{_THIN})[0-9]{{3}}(?![0-9]))*"
    r"(?:(?<=[0-9]{3})(?:\\,|[\u202f\u2009])[0-9]+)?)*"
)
_RAISED, _VULGAR = "⁰¹²³⁴-⁹⁺⁻", "¼-¾⅐-⅞"
_COMMON = (
    rf"(?P<raised>[{_RAISED}]+)|(?P<vulgar>[{_VULGAR}])"
    r"|(?P<row>\\\\\*?(?:\[[-0-9. ]+[a-z]{2}\])?)"
    r"|(?P<environment>\\(?:begin|end)\s*\{[^{}]*\})"
    r"|\\[a-zA-Z]+\*?(?=\{)|\\[a-zA-Z]+|\\.|[:!<>=+*/~-]=(?![-+])|[=-]>|=:|\.\.\.|."
)
_MATH = re.compile(rf"(?P<blank>\s+|(?<![0-9])%[^\n]*)|(?P<number>{NUMERAL})|{_COMMON}", re.DOTALL)
_PROSE = re.compile(
    r"(?P<bullet>\n[ \t]*[-+*•–](?=[ \t]))|(?P<space>\n|[^\S\n]+)"
    rf"|(?P<number>{NUMERAL}(?:[eE][-+−]?[0-9]{{1,3}}(?!\w))?)"
    rf"|(?P<times>(?<=[0-9)])(?<!\b0)[xX](?=[0-9])|(?<=\s)[xX](?= \W?[0-9]))"
    rf"|(?P<word>(?:(?![{_RAISED}{_VULGAR}ºπ₀-₉])[^\W\d_]|(?<=[^\W\d_])['’](?=[^\W\d_]))+)"
    r"|(?P<power>(?<=[0-9)])\*\*(?=-?[0-9(])|(?<=[0-9)] )\*\*(?= [0-9(]))"
    r"|(?P<other>(?<!\S)_{2,}(?!\w))"
    r"|(?P<emphasis>\*{2,3}|(?<![\w)!%\]])[*_]+(?=\S)|(?<=\S)[*_]+(?![\w(.$\\√{-]))"
    rf"|--+|{_COMMON}",
    re.DOTALL,
)
_ARGUMENT = re.compile(r"\*?\s*(?:\[[^\]]{0,200}\]\s*)?(?=\{)")
_BLANK = re.compile(r"(?:[\s~]|\\[ ,;]|\\q?quad|\\(?:hspace\*?|phantom)\{[^{}]*\})*")
_SI = re.compile(r"\\([a-zA-Z]+)|([.~])")
DEEPEST = 30  # brackets within brackets; books stay under 10


class TooDeep(Exception):
    pass


def tokenize(text: str, passage: Passage) -> list[Token]:
    """The flat tokens of a passage."""
    lexer, done = _Lexer(text), passage.start
    for formula in passage.formulas:
        lexer.read(done, formula.start, prose=True)
        lexer.edge = True
        lexer.read(*formula.inner, prose=False)
        lexer.edge, done = True, formula.end
    lexer.read(done, passage.end, prose=True)
    return lexer.tokens


class _Lexer:
    def __init__(self, text: str) -> None:
        self.text = text
        self.tokens: list[Token] = []
        self.gap, self.edge, self.depth = 0, False, 0

    def add(self, kind: str, text: str, start: int, end: int, prose: bool) -> None:
        if kind == "number" and self._continues_number(prose):
            mark = self.tokens.pop()
            self.tokens[-1].text += mark.text + text
            self.tokens[-1].end = end
            return
        self.tokens.append(Token(kind, text, start, end, self.gap, prose, self.edge))
        self.gap, self.edge = 0, False

    def _continues_number(self, prose: bool) -> bool:
        r"""Converters write `20\text{,}000` and `\text{1}\text{.}5`."""
        if self.gap or self.edge or len(self.tokens) < 2:
            return False
        number, mark = self.tokens[-2:]
        touching = number.kind == "number" and mark.text in (".", ",") and not mark.gap and not mark.edge
        return touching and (prose or mark.prose or number.prose)

    def read(self, position: int, stop: int, prose: bool) -> None:
        self.depth += 1
        if self.depth > DEEPEST:
            raise TooDeep
        pattern = _PROSE if prose else _MATH
        while match := pattern.match(self.text, position, stop):
            start, position = match.span()
            kind, text = match.lastgroup, match[0]
            if kind is None:
                position = self._symbol(spellings.ALIASES.get(text, text), start, position, stop, prose)
            elif kind == "space":
                self.gap = min(WIDE, self.gap + (SPACE if text in " \u00a0\u202f\u2009" else WIDE))
            elif kind == "word":
                function = spellings.FUNCTION_WORDS.get(text)
                self.add(*(spellings.KINDS[function], function) if function else (kind, text), start, position, prose)
            elif kind in _RESPELLED:
                self._respell(_RESPELLED[kind](unicodedata.normalize("NFKC", text)), start, position)
            elif kind == "environment":
                position = self._environment(text, start, position, stop, prose)
            elif kind not in ("blank", "emphasis"):
                self.add(kind, text, position - 1 if kind == "bullet" else start, position, prose)
        self.depth -= 1

    def _respell(self, latex: str, start: int, end: int, prose: bool = False) -> None:
        inner = _Lexer(latex)
        inner.gap, inner.edge, inner.depth = self.gap, self.edge, self.depth
        inner.read(0, len(latex), prose)
        self.tokens += [replace(token, start=start, end=end) for token in inner.tokens]
        self.gap, self.edge = 0, False

    def _argument(self, position: int, stop: int) -> tuple[int, int] | None:
        """The inside of the braces that follow."""
        head = _ARGUMENT.match(self.text, position, stop)
        end = head and group_end(self.text, head.end())
        return (head.end() + 1, end - 1) if head and end and end <= stop else None

    def _symbol(self, text: str, start: int, end: int, stop: int, prose: bool) -> int:
        if kind := spellings.kind_of(text):
            self.add(kind, text, start, end, prose)
        elif text in spellings.SPACES:
            self.gap = min(WIDE, self.gap * (not prose) + spellings.SPACES[text])
        elif text in vocabulary.SIZES:
            return end + self.text.startswith(".", end)
        elif text.rstrip("*") in spellings.WITH_ARGUMENT and (inner := self._argument(end, stop)):
            return self._command(text.rstrip("*"), start, inner, stop, prose)
        elif text not in spellings.IGNORED:
            self.add(_unlisted(text), text, start, end, prose)
        return end

    def _command(self, name: str, start: int, inner: tuple[int, int], stop: int, prose: bool) -> int:
        treatment, content, end = spellings.WITH_ARGUMENT[name], self.text[inner[0] : inner[1]], inner[1] + 1
        after_script = bool(self.tokens) and self.tokens[-1].kind in ("script", "call")
        if treatment == "look" and _BLANK.fullmatch(content):
            self.add("other", name, start, end, prose)
        elif treatment == "text" or (treatment == "look" and prose):
            if after_script:
                self.add("open", "{", start, inner[0], prose)
            self.read(*inner, prose=True)
            if after_script:
                self.add("close", "}", inner[1], end, prose)
        elif treatment == "look" or (treatment == "cancel" and not re.match(r"\W*[0-9]", content)):
            return inner[0] - 1
        elif treatment == "name":
            function = spellings.FUNCTION_WORDS.get(content.strip())
            self.add(spellings.KINDS[function] if function else "letter", function or content, start, end, prose)
        elif treatment == "space":
            self.gap = WIDE
        elif treatment in ("number", "unit", "quantity", "angle"):
            unit = self._argument(end, stop) if treatment == "quantity" else None
            end = unit[1] + 1 if unit else end
            number = "" if treatment == "unit" else content + "°" * (treatment == "angle")
            units = content if treatment == "unit" else self.text[unit[0] : unit[1]] if unit else ""
            self._respell(f"{number} {_SI.sub(_si_word, units)}".strip(), start, end, prose=True)
        elif treatment == "substance":
            self.gap = max(self.gap, SPACE)
            self.add("letter", re.sub(r"[0-9]+", "2", re.sub(r"[()_{}]", "", content)), start, end, prose)
        elif treatment == "raised":
            self._respell(f"^{{{content}}}", start, end)
        elif treatment == "cancel":
            self.add("other", name, start, end, prose)
        return end

    def _environment(self, text: str, start: int, end: int, stop: int, prose: bool) -> int:
        name = text[text.index("{") + 1 : -1].rstrip("*")
        opening = text.startswith(r"\begin")
        if opening and name in spellings.WITH_COLUMNS and (columns := self._argument(end, stop)):
            end = columns[1] + 1
        if name in spellings.BRANCHES and not prose:  # as a whole it is no number, and each branch stands apart
            for kind in ("other", "stop")[not opening :]:
                self.add(kind, name, start, end, prose)
        elif prose or name in spellings.LAYOUTS:
            self.add("layout", "begin" if opening else "end", start, end, prose)
        else:
            self.add("open" if opening else "close", r"\begin" if opening else r"\end", start, end, prose)
        return end


def _unlisted(text: str) -> str:
    if text in vocabulary.LETTERS or text.isalpha():
        return "letter"
    return "command" if text[0] == "\\" and text[1:2].isalpha() else "other"


def _si_word(match: re.Match[str]) -> str:
    return "·" if match[2] else spellings.SIUNITX.get(match[1], match[1] + " " * (match[1] not in spellings.PREFIXES))


_RESPELLED: dict[str, Callable[[str], str]] = {
    "raised": lambda text: f"^{{{text}}}",
    "vulgar": lambda text: r"\frac{" + text.replace("⁄", "}{") + "}",
    "times": lambda _: r"\times",
    "power": lambda _: "^",
}
