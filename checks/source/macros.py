r"""Writes out a book's own macros, and the files that it takes in with `\input`.

This is substitution, not TeX: it has no conditionals and no groups, and it runs nothing. A macro that cannot be
written out stays as it is, so that a calculation which uses it is skipped.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from ..audit.infer.spellings import words
from .formats.latex import group_end
from .positions import WALL, Joined, Piece, Source

DEEPEST = 40  # macros within macros, and files within files
MOST_CALLS = 2_000  # made for one use of a macro, beside those that its arguments spell out
LONGEST = 200_000  # characters that one use of a macro may grow to

_COMMAND = re.compile(r"\\([a-zA-Z@]+|.)|#(\d)", re.DOTALL)
_NAME = r"\s*\{?\s*\\(?P<name>[a-zA-Z@]+)\s*\}?\s*"
_NEW = re.compile(rf"\*?{_NAME}(?:\[(?P<count>\d)\]\s*(?:\[(?P<default>[^\]]{{0,200}})\]\s*)?)?(?=\{{)")
_DEF = re.compile(r"\s*\\(?P<name>[a-zA-Z@]+)\s*(?P<parameters>[^{}\n]{0,60})(?=\{)")
_LET = re.compile(r"\s*\\(?P<name>[a-zA-Z@]+)\s*=?\s*(?P<body>\\[a-zA-Z@]+)")
_OPERATOR = re.compile(rf"\*?{_NAME}(?=\{{)")
_ENVIRONMENT = re.compile(r"\*?\s*\{[^{}]*\}\s*(?:\[[^\]]{0,200}\]\s*)*(?=\{)")
_FILE = re.compile(
    r"\*?\s*(?:\[[^\]]{0,200}\]\s*)?(?:\{(?P<first>[^{}]*)\}(?:\{(?P<second>[^{}]*)\})?|(?P<bare>[\w./-]+))"
)
_ARGUMENT = re.compile(r"\s*(\{|\\[a-zA-Z@]+|\\.|#\d|[^\s}])")
_OPTIONAL = re.compile(r"\s*\[([^\]]{0,500})\]")
_DEFINERS = {
    **dict.fromkeys(("newcommand", "renewcommand", "providecommand", "DeclareRobustCommand"), _NEW),
    **dict.fromkeys(("def", "gdef", "edef", "xdef"), _DEF),
    **dict.fromkeys(("DeclareMathOperator", "DeclareSIUnit"), _OPERATOR),
}
_INPUTS = frozenset({"input", "include", "subfile", "import", "subimport", "usepackage", "documentclass"})
# Books redefine these for their looks, with TeX that we could not follow. They mean what they always do.
_STANDARD = words(
    "frac dfrac tfrac sqrt binom choose left right times cdot approx log ln exp sin cos tan pi text mathrm begin end "
    "item part chapter section subsection subsubsection paragraph footnote caption emph textbf num SI si qty"
)


@dataclass(frozen=True)
class Macro:
    body: str
    count: int = 0
    default: str | None = None


Arguments = Sequence[list[Piece]]
# Given the command, the name that it asks for and the place of the request: the text to put there, if any.
Include = Callable[[str, str, Source, int], Source | None]


class _TooLarge(Exception):
    pass


def from_settings(macros: Mapping[str, str]) -> dict[str, Macro]:
    return {
        name.lstrip("\\"): Macro(body, max(map(int, re.findall(r"#(\d)", body)), default=0))
        for name, body in macros.items()
    }


def definitions(text: str) -> Iterator[tuple[str, Macro]]:
    for match in re.finditer(rf"\\({'|'.join(_DEFINERS)})(?![a-zA-Z])", text):
        if (found := _definition(match[1], text, match.end())) and found[1] and found[0] not in _STANDARD:
            yield found[0], found[1]


def _definition(command: str, text: str, start: int) -> tuple[str, Macro | None, int] | None:
    """The name defined, its macro if that is a plain substitution, and where the definition ends."""
    if command == "let":
        return (head["name"], Macro(head["body"]), head.end()) if (head := _LET.match(text, start)) else None
    head = _DEFINERS[command].match(text, start)
    if not head or not (end := group_end(text, head.end())):
        return None
    fields, body = head.groupdict(), text[head.end() + 1 : end - 1]
    parameters = fields.get("parameters", "").strip()
    if not re.fullmatch(r"(#\d)*", parameters) or re.search(r"\\if(?!f\b)|\\csname|@", body):
        return head["name"], None, end
    body = {"DeclareMathOperator": rf"\operatorname{{{body}}}"}.get(command, body)
    return head["name"], Macro(body, int(fields.get("count") or parameters.count("#")), fields.get("default")), end


class Expander:
    """Holds the macros in force while a book is read from front to back."""

    def __init__(self, macros: Mapping[str, Macro], include: Include) -> None:
        self.macros = dict(macros)
        self.include = include
        self.active: list[str] = []  # the macros being written out: within itself, a macro stands for itself
        self.depth = 0
        self.calls = 0

    def expand(self, source: Source) -> Source:
        return Joined(self._pieces(source, 0, len(source.text), ()))

    def _pieces(self, source: Source, start: int, stop: int, arguments: Arguments) -> list[Piece]:
        pieces, position = [], start
        self.depth += 1
        try:
            while match := _COMMAND.search(source.text, position, stop):
                position = match.end()
                if found := self._replacement(source, match, stop, arguments):
                    pieces += [source.piece(start, match.start()), *found[0]]
                    start = position = found[1]
        finally:
            self.depth -= 1
        return [*pieces, source.piece(start, stop)]

    def _replacement(
        self, source: Source, match: re.Match[str], stop: int, arguments: Arguments
    ) -> tuple[list[Piece], int] | None:
        name, text, end = match[1], source.text, match.end()
        if name is None:
            return (arguments[int(match[2]) - 1], end) if 0 < int(match[2]) <= len(arguments) else None
        if name in _DEFINERS or name == "let":
            return self._define(name, text, end)
        if name in ("newenvironment", "renewenvironment") and (head := _ENVIRONMENT.match(text, end)):
            opening = group_end(text, head.end()) or end
            closing = text.find("{", opening, opening + 20)
            return [], (closing > 0 and group_end(text, closing)) or opening
        if self.depth > DEEPEST:
            return None
        if name in _INPUTS and (head := _FILE.match(text, end, stop)):
            return self._input(name, head, source, arguments)
        if name in self.macros and name not in self.active:
            if self.active:
                return self._call(name, source, match, stop, arguments)
            self.calls = 0
            with suppress(_TooLarge):
                return self._call(name, source, match, stop, arguments)
        return None

    def _define(self, command: str, text: str, start: int) -> tuple[list[Piece], int] | None:
        if not (found := _definition(command, text, start)):
            return None
        name, macro, end = found
        if macro is None:
            self.macros.pop(name, None)
        elif name not in _STANDARD and not (command == "providecommand" and name in self.macros):
            self.macros[name] = self.macros.get(macro.body[1:], macro) if command == "let" else macro
        return [], end

    def _input(
        self, command: str, head: re.Match[str], source: Source, arguments: Arguments
    ) -> tuple[list[Piece], int]:
        last = "second" if "import" in command and head["second"] else "bare" if head["bare"] else "first"
        spelled = Joined(self._pieces(source, *head.span(last), arguments)).text
        names = [f"{head['first']}/{spelled}"] if last == "second" else spelled.split(",")
        wall = Piece(WALL, source, head.start(), copied=False)
        pieces = []
        outer, self.active = self.active, []
        for name in names:
            if included := self.include(command, name.strip(), source, head.start()):
                inner = self._pieces(included, 0, len(included.text), ())
                pieces += [] if command in ("usepackage", "documentclass") else inner
        self.active = outer
        return pieces or [wall], head.end(last) + (last != "bare")

    def _call(
        self, name: str, source: Source, match: re.Match[str], stop: int, outer: Arguments
    ) -> tuple[list[Piece], int] | None:
        macro, text, end = self.macros[name], source.text, match.end()
        spans = []
        if macro.default is not None and (optional := _OPTIONAL.match(text, end, stop)):
            spans.append(optional.span(1))
            end = optional.end()
        defaulted = macro.default is not None and not spans
        while len(spans) + defaulted < macro.count:
            if not (argument := _ARGUMENT.match(text, end, stop)):
                return None
            end = (group_end(text, argument.start(1)) or stop + 1) if argument[1] == "{" else argument.end()
            if end > stop:
                return None
            spans.append((argument.end(), end - 1) if argument[1] == "{" else argument.span(1))
        arguments = [self._pieces(source, *span, outer) for span in spans]
        if defaulted:
            arguments.insert(0, [Piece(macro.default or "", source, match.start(), copied=False)])
        end += 2 * (not macro.count and text.startswith("{}", end))
        return self._body(name, macro, Piece(macro.body, source, match.start(), copied=False), arguments), end

    def _body(self, name: str, macro: Macro, use: Piece, arguments: Arguments) -> list[Piece]:
        self.calls += 1
        if self.calls > MOST_CALLS:
            raise _TooLarge
        # A space keeps a command at the end of the body from running into the letters after it.
        body = Joined([use._replace(text=re.sub(r"(\\[a-zA-Z]+)(?=#|\Z)", r"\1 ", macro.body))])
        self.active.append(name)
        try:
            pieces = [piece for piece in self._pieces(body, 0, len(body.text), arguments) if piece.text]
        finally:
            self.active.pop()
        if sum(len(piece.text) for piece in pieces) > LONGEST:
            raise _TooLarge
        return pieces
