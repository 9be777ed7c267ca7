"""Text that remembers, through any number of rewritings, where in a file each of its characters came from."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable
from itertools import accumulate
from typing import NamedTuple

from ..core.document import Place

# Marks that the readers of each format leave in the text for what they have taken out.
HIDDEN = "\x03"  # something is printed here, but we do not know what: inline code, a reference
WALL = "\x02"  # no calculation runs across this: a code block, a table's rule
HEADING = "\x06"
OPEN, CLOSE = "\x04", "\x05"  # around what follows `stepcheck:` in a comment
DIRECTIVE = re.compile(f"{OPEN}([^{CLOSE}]*){CLOSE}")

Edit = tuple[int, int, str]  # a start, an end, and the text to put between them


class Piece(NamedTuple):
    """A stretch of text that comes from `offset` in another."""

    text: str
    parent: Source
    offset: int
    copied: bool = True  # or else all of the text stands for what is at `offset`


class Source:
    """A text whose every character has a place in a file."""

    def __init__(self, text: str) -> None:
        self.text = text

    def origin(self, offset: int) -> tuple[File, int]:
        """The file that the character at this offset came from, and its offset there."""
        raise NotImplementedError

    def place(self, offset: int) -> Place:
        file, offset = self.origin(offset)
        line = bisect_right(file.lines, offset)
        return Place(file.name, line, offset - file.lines[line - 1] + 1)

    def piece(self, start: int, end: int) -> Piece:
        return Piece(self.text[start:end], self, start)

    def rewrite(self, edits: Iterable[Edit]) -> Source:
        """This text with each (start, end) replaced. The edits come in order; one inside the last is dropped.

        >>> shorter = File("a.md", "one two three").rewrite([(0, 7, "2")])
        >>> shorter.text, shorter.place(2).column
        ('2 three', 9)
        """
        pieces, done = [], 0
        for start, end, text in edits:
            if start >= done:
                pieces += [self.piece(done, start), Piece(text, self, start, copied=False)]
                done = end
        return Joined([*pieces, self.piece(done, len(self.text))]) if pieces else self

    def sub(self, pattern: re.Pattern[str], change: Callable[[re.Match[str]], str]) -> Source:
        """As `re.sub`, keeping the places."""
        changes = ((match, change(match)) for match in pattern.finditer(self.text))
        return self.rewrite((*match.span(), text) for match, text in changes if text != match[0])


class File(Source):
    """A file's own text, with plain newlines and without the characters that serve as marks."""

    def __init__(self, name: str, text: str) -> None:
        super().__init__(re.sub(r"[\x00-\x08]", " ", text.replace("\r\n", "\n").replace("\r", "\n")))
        self.name = name
        self.lines = [0, *(match.end() for match in re.finditer("\n", self.text))]
        self.cells: list[int] = []  # where the text of each cell of a notebook starts

    def origin(self, offset: int) -> tuple[File, int]:
        return self, offset


class Joined(Source):
    """Pieces of other texts, one after another."""

    def __init__(self, pieces: list[Piece]) -> None:
        super().__init__("".join(piece.text for piece in pieces))
        self.pieces = pieces
        self.starts = [0, *accumulate(len(piece.text) for piece in pieces[:-1])]

    def origin(self, offset: int) -> tuple[File, int]:
        index = bisect_right(self.starts, offset) - 1
        piece = self.pieces[index]
        within = offset - self.starts[index] if piece.copied else 0
        return piece.parent.origin(piece.offset + within)


def directive(comment: str) -> str:
    """What stays of a comment's text: its instruction to stepcheck, if it has one."""
    found = re.match(r"[\s%]*stepcheck\s*:(.*)", comment, re.DOTALL | re.IGNORECASE)
    return f"{OPEN}{found[1].strip()}{CLOSE}" if found else ""
