"""The paragraph around a slip, with its macros written out, for a report to typeset."""

import re
from bisect import bisect_left

from ..core.document import Element
from ..source.positions import CLOSE, HEADING, HIDDEN, OPEN, WALL, Source
from .infer.passages import Formula

REACH = 300  # characters of context on each side
_BREAK = re.compile(f"[{WALL}{HEADING}]")
_UNPRINTED = re.compile(rf"{OPEN}[^{CLOSE}]*{CLOSE}?|[{CLOSE}{{}}]|\\(?:begin|end|ref|cite)\{{[^{{}}]*\}}|\\\\|\*\*")
_COMMAND = re.compile(r"\\includegraphics[^{}]*\{[^{}]*\}?|\\[a-zA-Z]+(?=\{)|\\item\b|\\(?=[%$&#_])")


def excerpt(source: Source, found: list[Formula], start: int, end: int) -> Element:
    """A paragraph of `text` and `math`. What holds the link from `start` to `end` has the attribute `finding`."""
    text = source.text
    first = max([start - REACH, 0, *(m.end() for m in _BREAK.finditer(text, max(0, start - REACH), start))])
    last = match.start() if (match := _BREAK.search(text, end, end + REACH)) else min(len(text), end + REACH)
    if first == start - REACH:  # start and end at whole words
        first = max(first, text.find(" ", first, start))
    if last == end + REACH:
        last = max(end, text.rfind(" ", end, last))
    near = found[bisect_left(found, first, key=lambda f: f.end - 1) : bisect_left(found, last, key=lambda f: f.start)]
    parts: list[tuple[str, int, int]] = []
    done = first
    for formula in near:
        parts += [*_prose(done, formula.start, start, end), ("math", *formula.inner)]
        done = formula.end
    parts += _prose(done, last, start, end)
    children = []
    for kind, low, high in parts:
        attributes = {"finding": "true"} if low < end and start < high else {}
        spelled = text[low:high] if kind == "math" else _COMMAND.sub("", text[low:high]).replace("~", " ")
        spelled = re.sub(f"{OPEN}[^{CLOSE}]*{CLOSE}", "", spelled) if kind == "math" else _UNPRINTED.sub("", spelled)
        children.append(Element(kind, source.place(low), text=spelled.replace(HIDDEN, "…"), attributes=attributes))
    return Element("paragraph", source.place(first), tuple(children))


def _prose(low: int, high: int, start: int, end: int) -> list[tuple[str, int, int]]:
    cuts = sorted({low, high, *(cut for cut in (start, end) if low < cut < high)}) if low < high else []
    return [("text", *span) for span in zip(cuts, cuts[1:])]
