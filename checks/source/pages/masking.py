"""Finds the formulas of a page and masks them, so that Markdown never sees a `|`, `_`, `]` or `- ` inside one.

The mask has the length of what it hides, so an offset into the masked text is an offset into the page. A directive
that is typeset has its code fences turned into colons, so that it is a block like any other.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ..directives import CODE_DIRECTIVES, DIRECTIVE, OPTION, is_typeset, options_of

FILL = "\x01"  # a formula is masked as "$" and fill, a comment as "<" and fill

COMMENT = r"<!--(?:-?>|(?:(?!<!--|-->)(?s:.))*+-->)"
MAX_NESTING = 40  # blocks, lists and emphasis within each other; real pages reach about 6

_ENVIRONMENTS = (
    "equation|align|aligned|alignat|alignedat|flalign|gather|gathered|multline|eqnarray|split|displaymath|"
    "[pbBvV]?matrix|cases|array"
)
_SAME_PARAGRAPH = r"\n(?![ \t>]*(?:\n|:::|```|~~~|\#{1,6}[ ]))"
_SAME_BLOCK = r"\n(?![ \t>]*(?::::|```|~~~|\#{1,6}[ ]))"
_WORDS = r"\\(?:text[a-z]*|mbox|tag)[ ]*\{[^{}\n]*\}"  # may hold dollar signs of its own
_LABEL = r"(?:[ \t]*(?P<label>\{[ ]*\#[^{}\n]*\}))?"
# A price ("$5 each", "$5–$10") is prose, unless a closing dollar makes it a formula by Pandoc's rule.
_AMOUNT = r"\d[\d,]*+(?:\.\d+)?(?:k|M|bn)?"
PRICE = re.compile(
    rf"\${_AMOUNT}(?:[-–]\$?{_AMOUNT}|/[a-z]{{2,}})?[.,;:!?)*_]*(?:\s*$|\s+[(*_]*(?:[^\W\d_]{{2}}|a\b|\|))",
    re.MULTILINE,
)

# Each body stops at the next opener of its kind, which keeps the scan linear when nothing is closed.
_PIECE = re.compile(
    rf"""
      ^[ \t>]*(?:(?:[-*+]|\d+[.)])[ \t]+)?
        (?P<fence>`{{3,}}+(?=[^`\n]*$)|~{{3,}}+|:{{3,}}+(?=[ \t]*\{{(?:math|{CODE_DIRECTIVES})\}}))
        (?P<info>.*+)(?P<content>(?s:.*?))(?:\n[ \t>]*(?P<closer>(?P=fence)[`~:]*)[ \t]*$|\Z)
    | (?:\{{math\}}|:math:)(?P<role_ticks>`++)(?P<role>(?:[^`\n]|{_SAME_PARAGRAPH})++)(?P=role_ticks)
    | `(?:\$|\\\()(?P<raw>[^`$\n]+?)(?:\$|\\\))`\{{=(?:latex|tex|html)\}}
    | (?P<ticks>`++)(?:(?:[^`\n]++|{_SAME_PARAGRAPH}|(?!(?P=ticks)(?!`))`++)*+(?P=ticks))?
    | (?P<comment>{COMMENT})
    | (?: \$\$(?P<dollars>(?:{_WORDS}|[^$\\\n]|\\.|\\|{_SAME_BLOCK})++)\$\$
        | \\\[(?P<brackets>(?:[^\\\n]|\\[^\[\]\n]|\\$|{_SAME_BLOCK})++)\\\]
        | (?P<environment>\\begin\{{(?P<name>(?:{_ENVIRONMENTS})\*?)\}}
            (?:(?!\\(?:begin|end)\{{(?P=name)\}}).|{_SAME_BLOCK})*+\\end\{{(?P=name)\}})
      ){_LABEL}
    | \\\((?P<parentheses>(?:[^\\\n]|\\[^()\n]|\\$|{_SAME_PARAGRAPH})++)\\\)
    | \$`(?P<quoted>[^`$\n]++)`\$
    | \$\$
    | \$(?P<dollar>(?:{_WORDS}|[^$\\\n`]|\\.|\\|{_SAME_PARAGRAPH})++)\$
    | \\.
    """,
    re.VERBOSE | re.MULTILINE,
)
_LATEX_COMMENT = re.compile(r"(?<![0-9\\])%[^\n]*")
_DISPLAYED = ("dollars", "brackets", "environment")
_INLINE = ("parentheses", "quoted", "dollar", "role", "raw")
_MARGIN = re.compile(r"[ \t>]*(?:(?:[-*+]|\d+[.)])[ \t]+)?")
_NEW_BLOCK = re.compile(r"\n[ \t>]*(?:\n|:::|```|~~~|\||(?:#{1,6}|[-*+]|1[.)])[ \t]|[-=*_]{3,}[ \t]*\n)")
_EQUATION = re.compile(r"\S.*(?:\n(?![ \t>]*$).*)*", re.MULTILINE)


@dataclass(frozen=True)
class Formula:
    offset: int  # where `latex` starts
    latex: str
    display: bool
    label: str = ""  # the `{#id}` after it


class _Mask(NamedTuple):
    start: int
    text: str
    formula: Formula | None = None


def mask_formulas(text: str) -> tuple[str, dict[int, Formula]]:
    """The masked text, and each formula by the offset of its mask."""
    pieces: list[str] = []
    formulas: dict[int, Formula] = {}
    copied = 0
    for mask in _masks(text, 0, len(text), 0):
        pieces += [text[copied : mask.start], mask.text]
        copied = mask.start + len(mask.text)
        if mask.formula:
            formulas[mask.start] = mask.formula
    return "".join(pieces) + text[copied:], formulas


def _masks(text: str, position: int, end: int, depth: int) -> Iterator[_Mask]:
    while match := _PIECE.search(text, position, end):
        start, position = match.span()
        kind = next((name for name in _DISPLAYED + _INLINE if match[name]), None)
        if (kind == "dollar" and not _closes(match)) or (match["comment"] and not _is_comment(match)):
            position = start + 1
        elif kind:
            latex = _without_quote_marks(match[kind], text, start)
            formula = Formula(match.start(kind), latex, kind in _DISPLAYED, match["label"] or "")
            yield _Mask(start, "$".ljust(position - start, FILL), formula)
        elif match["comment"]:
            yield _Mask(start, "<".ljust(position - start, FILL))
        elif match["closer"] and depth <= MAX_NESTING:
            yield from _directive_masks(match, depth)


def _directive_masks(fenced: re.Match[str], depth: int) -> Iterator[_Mask]:
    directive = DIRECTIVE.match(fenced["info"])
    if not directive:
        return
    if directive["name"] == "math":
        yield from _equation_masks(fenced, fenced.start("info") + directive.start("argument"))
        return
    typeset = is_typeset(directive, fenced["content"])
    if typeset or fenced["fence"].startswith(":"):
        marker = ":" if typeset else "~"
        yield _Mask(fenced.start("fence"), marker * len(fenced["fence"]))
        yield from _masks(fenced.string, fenced.start("info"), fenced.end("content"), depth + 1) if typeset else ()
        yield _Mask(fenced.start("closer"), marker * len(fenced["closer"]))


def _equation_masks(fenced: re.Match[str], argument: int) -> Iterator[_Mask]:
    """The formulas of a `math` directive: its argument, and each paragraph after its options."""
    text, body, end = fenced.string, fenced.start("content"), fenced.end("content")
    while option := OPTION.match(text, body + 1, end):
        body = option.end()
    label = options_of(text[fenced.start("content") : body]).get("id")
    content = _without_quote_marks(text[body:end], text, fenced.start("fence"))
    found = [(argument, fenced.string[argument : fenced.end("info")])] * (argument < fenced.end("info"))
    found += [(body + equation.start(), equation[0]) for equation in _EQUATION.finditer(content)]
    starts = [fenced.start("fence"), *(offset for offset, _ in found[1:]), fenced.end()]
    for number, (offset, latex) in enumerate(found):
        formula = Formula(offset, latex, True, f"{{#{label}}}" if label and not number else "")
        yield _Mask(starts[number], "$".ljust(starts[number + 1] - starts[number], FILL), formula)


def _is_comment(match: re.Match[str]) -> bool:
    """By CommonMark, one that starts a line ends with its quotation or list item, and any other with its paragraph."""
    text, start = match.string, match.start()
    if "\n" not in match[0] and "|" not in match[0]:
        return True
    before = text[text.rfind("\n", 0, start) + 1 : start]
    if not _MARGIN.fullmatch(before):
        return not _NEW_BLOCK.search(match[0]) and not (before.lstrip().startswith("|") and "|" in match[0])
    quotes, indent = before.count(">"), min(len(before), 2) * (len(before) > 1)
    margins = [
        line[: len(line) - len(line.lstrip(" \t>"))] for line in match[0].split("\n")[1:] if quotes or line.strip()
    ]
    return all(margin.count(">") >= quotes and (quotes or len(margin.expandtabs()) >= indent) for margin in margins)


def without_comments(text: str) -> str:
    """The text with blanks for its comments, in prose and in formulas, so that a site does not publish them."""
    masked, formulas = mask_formulas(text)
    characters = list(text)
    comments = [(match.start(), text[match.start() : match.end()]) for match in re.finditer(f"<{FILL}+", masked)]
    for formula in formulas.values():
        comments += [(formula.offset + match.start(), match[0]) for match in _LATEX_COMMENT.finditer(formula.latex)]
    for start, comment in comments:
        characters[start : start + len(comment)] = re.sub(r"[^\n]", " ", comment)
    return "".join(characters)


def _closes(match: re.Match[str]) -> bool:
    """Whether the second dollar sign ends a formula, and does not start a price or the next formula."""
    body, after = match["dollar"], match.string[match.end() : match.end() + 1]
    price = PRICE.match(match.string, match.start())
    if body[-1].isspace():
        return not (price or after.isalnum() or after == "\\" or body.isspace())
    opens_another = body[-1] in "([" or (after.isalpha() or after == "\\") and " " in body
    return not (price and (after.isdigit() or opens_another))


def _without_quote_marks(latex: str, text: str, start: int) -> str:
    if "\n" not in latex:
        return latex
    margin = re.match(r"[ \t>]*", text[text.rfind("\n", 0, start) + 1 : start])
    depth = margin[0].count(">") if margin else 0
    return re.sub(rf"(?<=\n)(?:[ \t]*>){{1,{depth}}}", lambda marks: " " * len(marks[0]), latex) if depth else latex
