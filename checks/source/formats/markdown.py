"""Markdown, its dialects, notebooks and plain text, without what they do not print as text or mathematics."""

import html
import json
import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from ..positions import HEADING, HIDDEN, WALL, File, Joined, Piece, Source, directive

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_MATH_FENCE = re.compile(r"math|\{math\}.*|\{=latex\}|\{=tex\}")
# MyST directives and bookdown blocks whose content is Markdown. Any other fence is code.
_PROSE_FENCE = re.compile(
    r"\{(?:prf:(?!algorithm)\w+|admonition|note|tip|hint|important|seealso|attention|caution|warning|danger|margin"
    r"|sidebar|dropdown|toggle|topic|card|tab-set|tab-item|figure|table|list-table|exercise|solution|example|proof"
    r"|theorem|lemma|corollary|proposition|definition|remark|block2?)[ ,}].*"
)
_OPTION = re.compile(r"[ \t>]*:[\w-]+:")
_MAY_HOLD_CODE = re.compile(r"```|~~~|\n\n(?: {4}|\t)|\A(?: {4}|\t)")
_FRONT_MATTER = re.compile(r"\A---[ \t]*\n(?=[\w\"'#-]+.*:).*?\n(?:---|\.\.\.)[ \t]*(?=\n|\Z)", re.DOTALL)
_INLINE = re.compile(
    r"<!--(?P<comment>(?s:.*?))(?:-->|\Z)"
    r"|<(?P<tag>pre|code|script|style|tt|kbd|samp|del|s|svg|math)\b[^<>]*>(?s:.{0,20000}?)</(?P=tag)>"
    r"|(?:\{math\}|\$)`(?P<role>[^`]{1,2000})`\$?"
    r"|(?P<code>(?:\{[\w:-]+\})?(?<!`)(?P<ticks>`+)(?!`)(?:(?!\n\s*\n)(?s:.)){1,2000}?(?<!`)(?P=ticks)(?!`))"
    r"|(?P<code2>\{\{<.{0,500}?>\}\}|\{\{ .{0,500}? \}\}|~~[^~\s][^~\n]{0,500}~~|https?://[^\s<>)]*)"
    r"|\n[ \t]*%(?P<remark>.*)"
    r"|(?P<heading>\n[ \t>]*#{1,6}(?=[ \t])|\n(?=.+\n(?:===+|---+)[ \t]*\n)|<h[1-6]\b[^<>]*>)"
    r"|(?P<rule>\n[ \t]*(?:={3,}|-{3,}|:{3,}.*)[ \t]*(?=\n))"
    r"|(?P<quote>\n[ \t]*(?:>[ \t]?)+)"
    r"|(?<=[\w)])\^(?P<raised>[-−]?[0-9]{1,4})\^(?![\w{(\\])"
    r"|(?P<entity>&#?\w{2,8};)"
    r"|(?P<html></?(?P<name>[a-zA-Z][a-zA-Z0-9]*)(?:\s+[\w:-]+\s*=\s*(?:\"[^\"]*\"|'[^']*'|[\w%#.]+))*\s*/?>)"
    r"|(?P<target>(?<=\])\([^()\s]*[a-zA-Z][/.#][^()\s]*\)|\[\^[\w-]{1,50}\])"
)
_TAGS = {end + name: "" for name in ("b", "i", "u", "em", "strong", "span", "mark", "font") for end in ("", "/")}
_TAGS |= {"sup": "^{", "/sup": "}", "sub": "_{", "/sub": "}"}
_PLAIN = re.compile(r"(?:#|%|//|<!--)[ \t]*(stepcheck\s*:.*?)(?:-->)?$", re.MULTILINE)
DEEPEST = 8  # directives within directives


def plain(source: Source) -> Source:
    return source.sub(_PLAIN, lambda match: directive(match[1]))


def markdown(source: Source) -> Source:
    source = source.sub(_FRONT_MATTER, lambda _: "")
    for _ in range(DEEPEST):
        edits = list(_blocks(source.text))
        source = source.rewrite(edits)
        if not any(text == "\n" for _, _, text in edits):
            break
    source = source.rewrite([(0, 0, "\n")])  # so that the first line starts as the others do
    return source.rewrite(_inlines(source.text))


def _inlines(text: str) -> Iterator[tuple[int, int, str]]:
    for match in _INLINE.finditer(text):
        if match["role"]:
            yield from [(match.start(), match.start("role"), r"\("), (match.end("role"), match.end(), r"\)")]
        else:
            yield *match.span(), _inline(match)


def _inline(match: re.Match[str]) -> str:
    if match["comment"] is not None:
        return directive(match["comment"])
    if match["remark"] is not None:
        return "\n" + directive(match["remark"])
    if match["raised"]:  # Pandoc's superscript
        return f"^{{{match['raised']}}}"
    if match["entity"]:
        return html.unescape(match[0])
    if match["html"]:
        return _TAGS.get("/" * match[0].startswith("</") + match["name"].lower(), WALL)
    marks = {"heading": f"\n{HEADING}", "rule": f"\n{WALL}", "quote": "\n", "target": WALL}
    return marks.get(match.lastgroup or "", HIDDEN)


@cache
def _block_parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # Without the rule for HTML, a fence inside a <div> is still found.
    return MarkdownIt("commonmark").disable(["inline", "html_block", "reference", "lheading", "text_join"])


def _blocks(text: str) -> Iterator[tuple[int, int, str]]:
    """Edits that remove code blocks, turn fences of mathematics into displays, and open fences of Markdown."""
    if not _MAY_HOLD_CODE.search(text):
        return
    lines = [0, *(match.end() for match in re.finditer("\n", text)), len(text)]
    for token in _block_parser().parse(text):
        if token.type not in ("fence", "code_block") or not token.map:
            continue
        first, last = token.map
        info = token.info.strip()
        if _MATH_FENCE.fullmatch(info) or _PROSE_FENCE.fullmatch(info):
            body = first + 1
            while body < last - 1 and _OPTION.match(text, lines[body]):
                body += 1
            opening, closing = ("\\[\n", "\\]\n") if "math" in info[:6] else ("\n", "\n")
            yield lines[first], lines[body], opening
            if token.markup in text[lines[last - 1] : lines[last]]:
                yield lines[last - 1], lines[last], closing
        # Authors indent formulas inside HTML and inside displays, where Markdown would see code.
        elif token.type == "fence" or not re.search(r"\$.*\$|\$\$|\\[a-zA-Z\[(]|<!--|-->", token.content):
            yield lines[first], lines[last], f"{WALL}\n"


def notebook(file: File) -> Source:
    """The Markdown cells of a Jupyter notebook. Places are those of the JSON, so that an annotation can point there."""
    content = json.loads(file.text)
    cells = content.get("cells") if isinstance(content, dict) else None
    if not isinstance(cells, list) or not all(isinstance(cell, dict) for cell in cells):
        raise ValueError("it has no list of cells; save it again in notebook format 4")
    keys = re.finditer(r'"source"\s*:\s*', file.text)
    decoder = json.JSONDecoder()
    pieces = [Piece("", file, 0)]
    for cell in cells:
        spans = ((key.end(), *decoder.raw_decode(file.text, key.end())) for key in keys)
        start, end = next(((start, end) for start, value, end in spans if value == cell.get("source")), (0, 0))
        if not end:
            raise ValueError(f"cell {len(file.cells) + 1} has no source")
        file.cells.append(start)
        if cell.get("cell_type") == "markdown":
            text = markdown(Joined([Piece("", file, start), *_strings(file, start, end)]))
            pieces += [text.piece(0, len(text.text)), Piece(f"\n\n{WALL}\n\n", file, end, copied=False)]
    return Joined(pieces)


def _strings(file: File, start: int, end: int) -> Iterator[Piece]:
    for string in re.compile(r'"((?:[^"\\]|\\.)*)"').finditer(file.text, start, end):
        for part in re.compile(r"[^\\]+|(?:\\u....)+|\\.").finditer(file.text, *string.span(1)):
            escaped = part[0].startswith("\\")
            text = json.loads(f'"{part[0]}"').encode(errors="replace").decode() if escaped else part[0]
            yield Piece(text.replace("\r", ""), file, part.start(), copied=not escaped)
