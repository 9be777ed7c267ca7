"""The Markdown cells of a Jupyter notebook. Places are those of the JSON, so that an annotation can point there."""

import json
import re
from collections.abc import Iterator

from ..positions import WALL, File, Joined, Piece, Source
from . import markdown

_SOURCE_KEY = re.compile(r'"source"\s*:\s*')
_STRING = re.compile(r'"((?:[^"\\]|\\.)*)"')
_RUN_OR_ESCAPE = re.compile(r"[^\\]+|(?:\\u....)+|\\.")


def printed(file: File) -> Source:
    """Also notes in `file.cells` where each cell starts."""
    content = json.loads(file.text)
    cells = content.get("cells") if isinstance(content, dict) else None
    if not isinstance(cells, list) or not all(isinstance(cell, dict) for cell in cells):
        raise ValueError("it has no list of cells; save it again in notebook format 4")
    sources = _sources(file.text)
    pieces = [Piece("", file, 0)]
    for number, cell in enumerate(cells, 1):
        span = next((span for value, span in sources if value == cell.get("source")), None)
        if span is None:
            raise ValueError(f"cell {number} has no source")
        start, end = span
        file.cells.append(start)
        if cell.get("cell_type") == "markdown":
            text = markdown.printed(Joined([Piece("", file, start), *_strings(file, start, end)]))
            pieces += [text.piece(0, len(text.text)), Piece(f"\n\n{WALL}\n\n", file, end, copied=False)]
    return Joined(pieces)


def _sources(text: str) -> Iterator[tuple[object, tuple[int, int]]]:
    """The value of each `source` key in the JSON, with its span."""
    decoder = json.JSONDecoder()
    for key in _SOURCE_KEY.finditer(text):
        value, end = decoder.raw_decode(text, key.end())
        yield value, (key.end(), end)


def _strings(file: File, start: int, end: int) -> Iterator[Piece]:
    """The decoded text of the JSON strings between these offsets."""
    for string in _STRING.finditer(file.text, start, end):
        for part in _RUN_OR_ESCAPE.finditer(file.text, *string.span(1)):
            escaped = part[0].startswith("\\")
            text = json.loads(f'"{part[0]}"').encode(errors="replace").decode() if escaped else part[0]
            yield Piece(text.replace("\r", ""), file, part.start(), copied=not escaped)
