"""Finds the formulas of a page and masks them, so that Markdown never sees a `|`, `_`, `]` or `- ` inside one.

The mask has the length of what it hides, so an offset into the masked text is an offset into the page.
"""

import re
from dataclasses import dataclass

FILL = "\x01"  # a formula is masked as "$" and fill, a comment as "<" and fill

_ENVIRONMENTS = "equation|align|aligned|alignat|flalign|gather|gathered|multline|eqnarray|split|displaymath"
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
      ^[ \t>]*(?:(?:[-*+]|\d+[.)])[ \t]+)?(?P<fence>`{{3,}}+(?=[^`\n]*$)|~{{3,}}+)
        (?s:.*?)(?:\n[ \t>]*(?P=fence)[`~]*[ \t]*$|\Z)
    | (?P<ticks>`++)(?:(?:[^`\n]++|{_SAME_PARAGRAPH}|(?!(?P=ticks)(?!`))`++)*+(?P=ticks))?
    | (?P<comment><!--(?:(?!<!--|-->)(?s:.))*+-->)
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
_INLINE = ("parentheses", "quoted", "dollar")


@dataclass(frozen=True)
class Formula:
    offset: int  # where `latex` starts
    latex: str
    display: bool
    label: str = ""  # the `{#id}` after it


def mask_formulas(text: str) -> tuple[str, dict[int, Formula]]:
    """The masked text, and each formula by the offset of its mask."""
    pieces: list[str] = []
    formulas: dict[int, Formula] = {}
    copied = position = 0
    while match := _PIECE.search(text, position):
        start, position = match.span()
        kind = next((name for name in _DISPLAYED + _INLINE if match[name]), None)
        if kind == "dollar" and not _closes(match):
            position = start + 1
        elif kind or match["comment"]:
            pieces += [text[copied:start], ("$" if kind else "<").ljust(position - start, FILL)]
            copied = position
            if kind:
                latex = _without_quote_marks(match[kind], text, start)
                formulas[start] = Formula(match.start(kind), latex, kind in _DISPLAYED, match["label"] or "")
    return "".join(pieces) + text[copied:], formulas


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
