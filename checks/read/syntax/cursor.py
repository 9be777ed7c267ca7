"""A position in a run of tokens, for the grammar to move."""

import difflib

from . import vocabulary as words
from .lexer import Token
from .nodes import Syntax, Unreadable
from .relations import is_relation

_KNOWN = sorted(
    name
    for name in {*words.LETTERS, *words.DECORATIONS, *words.WORDS, *words.FUNCTIONS, *words.BIG, *words.RELATIONS}
    | {*words.ARROWS, *words.QUANTIFIERS, *words.ALIASES, *words.ALIASES.values(), r"\sqrt", r"\val", r"\plug"}
    | {r"\rvert", r"\rVert", r"\rfloor", r"\rceil", r"\right.", r"\provided", r"\forany", r"\otherwise", r"\mid", r"\%"}
    if name.startswith("\\")
)


class Cursor:
    def __init__(self, tokens: list[Token]) -> None:
        end = tokens[-1].end if tokens else 0
        self.tokens = [*tokens, *[Token("stop", "", max(end - 1, 0), end)] * 4]
        self.index = 0

    @property
    def token(self) -> Token:
        return self.tokens[self.index]

    def peek(self, ahead: int = 0) -> str:
        """The text of a symbol or letter; a word never passes for one."""
        token = self.tokens[self.index + ahead]
        return token.text if token.kind in ("symbol", "letter") else ""

    def take(self) -> Token:
        token = self.token
        if token.kind == "stop":
            raise self.unexpected()
        self.index += 1
        return token

    def accept(self, *texts: str) -> bool:
        found = self.peek() in texts
        self.index += found
        return found

    def expect(self, *texts: str) -> Token:
        if self.peek() not in texts:
            raise self.unexpected(f"Expected `{texts[0]}` here.")
        return self.take()

    def node(self, kind: str, start: int, *args: Syntax, text: str = "") -> Syntax:
        """A node from `start` to the last token taken."""
        return Syntax(kind, args, text, start, self.tokens[self.index - 1].end)

    def split_digit(self) -> None:
        r"""TeX gives a command one digit, as in \frac12."""
        token = self.token
        if token.kind == "number" and len(token.text) > 1 and token.text[0] != ".":
            self.tokens[self.index : self.index + 1] = [
                token._replace(text=token.text[0], end=token.start + 1),
                token._replace(text=token.text[1:], start=token.start + 1),
            ]

    def unexpected(self, hint: str = "") -> Unreadable:
        kind, text, start, end = self.token[:4]
        if kind == "stop":
            return Unreadable("syntax", "The formula ends too early.", start, end, hint or "Complete it.")
        if kind == "symbol" and is_relation(text) and text not in words.RELATIONS | words.ARROWS:
            hint = "State it with a relation that can be checked, or put it in a `mention` or `cite`."
            return Unreadable("unsupported", f"The relation `{text}` has no checkable meaning.", start, end, hint)
        if kind == "begin" or (kind == "symbol" and text[1:].isalpha() and text not in _KNOWN):
            close = difflib.get_close_matches(text, _KNOWN, 1, 0.75)
            hint = f"Did you mean `{close[0]}`?" if close else "Write it with the notation in the manual."
            return Unreadable("unknown-latex", f"`{text}` is not LaTeX that stepcheck reads.", start, end, hint)
        hint = hint or "Look for a missing operand or an unmatched bracket."
        return Unreadable("syntax", f"`{text}` cannot stand here.", start, end, hint)
