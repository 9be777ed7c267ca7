"""A ruled `array` in a formula, as rows of cells. One in brackets is a matrix, and is left alone."""

import re
from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

from ...core.document import Element, Place
from ..syntax.layout import BREAK
from ..syntax.lexer import Token, tokenize
from ..syntax.nodes import Unreadable

_GRIDS = ("array", "matrix", "aligned", "align")
_OPENING = ("(", "[", r"\{", "|", r"\|", r"\lvert", r"\lVert", r"\langle", "pmatrix", "bmatrix", "vmatrix")
_RULE = re.compile(r"\\(?:hline|hdashline|(?:top|mid|bottom)rule)(?![A-Za-z])|\\(?:cline|cmidrule)\s*\{[^{}]*\}")
_SPACE = r"(?:\s|~|\\[,;:! ]|\\(?:q?quad|displaystyle)(?![A-Za-z]))"
_PADDING = re.compile(rf"\A{_SPACE}+|{_SPACE}+\Z")
_TEXT = r"\\(?:text(?:bf|it|rm|sf)?|mbox)\s*"
_ONLY_WORDS = re.compile(rf"{_TEXT}\{{([^{{}}]*)\}}|\\math(?:rm|bf)\{{([A-Z][a-z ]{{3,}})\}}|([A-Z][a-z ]{{3,}})")
# Words that a space parts from the formula are a name or a unit. Those of `\text{Var}(X)` belong to it.
_NAME = re.compile(rf"{_TEXT}\{{([^{{}}]*)(?: \}}|\}}(?:~|\\[ ;]))")
_UNIT = re.compile(rf"{_TEXT}\{{\s*(\([^{{}}]*\))\}}\Z|(?:~|\\[,; ])\s*\(\\(?:mathrm|text)\{{([^{{}}]*)\}}\)\Z")


class Cell(NamedTuple):
    latex: str
    place: Place

    @property
    def words(self) -> str:
        """Its text, if it holds words and no formula."""
        found = _ONLY_WORDS.fullmatch(self.latex)
        return "".join(found.groups("")).strip() if found else ""


class Row(NamedTuple):
    cells: tuple[Cell, ...]
    under_rule: bool


class Array(NamedTuple):
    rows: tuple[Row, ...]
    columns: str  # as in `c|cc`, without the rules of a frame
    span: tuple[int, int]

    @property
    def is_table(self) -> bool:
        """Whether rules set headers apart. A bar before the last column alone is that of an augmented matrix."""
        return any(row.under_rule for row in self.rows) or self.columns[1:2] == "|"

    def as_table(self) -> Element:
        """The element that the same table would be in Markdown."""
        place = self.rows[0].cells[0].place
        columns = zip_longest(*(row.cells for row in self.rows), fillvalue=Cell("", place))
        rows = (Element("row", place, tuple(map(_as_element, cells))) for cells in zip(*columns))
        return Element("table", place, tuple(rows))


def arrays_in(formula: Element) -> Iterator[Array]:
    """Those that stand in no brackets, and have more than one row."""
    try:
        tokens = tokenize(formula.text) if r"\begin" in formula.text else []
    except Unreadable:
        return
    for at, token in enumerate(tokens):
        in_brackets = at > 0 and tokens[at - 1].text in _OPENING
        if token.kind == "begin" and token.text in _GRIDS and not in_brackets:
            array = _array(formula, token, list(_separators(tokens[at + 1 :])))
            if len(array.rows) > 1:
                yield array


def _separators(tokens: list[Token]) -> Iterator[Token]:
    """What ends each cell of the environment that these tokens are in."""
    depth = 0
    for token in tokens:
        if not depth and (token.kind == "end" or token.text in ("&", BREAK)):
            yield token
        depth += {"begin": 1, "end": -1}.get(token.kind, 0)
        if depth < 0:
            return


def _array(formula: Element, begin: Token, separators: list[Token]) -> Array:
    rows: list[Row] = []
    cells: list[Cell] = []
    start, ruled = begin.end, False
    for separator in separators:
        written = formula.text[start : separator.start]
        ruled = ruled or bool(_RULE.search(written))
        latex = _PADDING.sub("", _RULE.sub("", written))
        cells.append(Cell(latex, formula.locate(start + max(written.rfind(latex), 0))))
        start = separator.end
        if separator.text != "&":
            if any(cell.latex for cell in cells):
                rows.append(Row(tuple(cells), ruled and bool(rows)))
                ruled = False
            cells = []
    columns = formula.text[begin.start : begin.end].partition("}")[2]
    return Array(tuple(rows), re.sub(r"[\s{}]", "", columns).strip("|"), (begin.start, start))


def _as_element(cell: Cell) -> Element:
    text = cell.words or _as_markdown(cell.latex)
    parts = enumerate(re.split(r"(?<!\\)\$", text))
    children = (Element("math" if number % 2 else "text", cell.place, text=part) for number, part in parts if part)
    return Element("cell", cell.place, tuple(children))


def _as_markdown(latex: str) -> str:
    r"""A cell's formula between dollar signs, with its name and unit outside them.

    >>> _as_markdown(r"\text{time } t \text{ (s)}")
    'time $t$ (s)'
    """
    before = after = ""
    if name := _NAME.match(latex):
        before, latex = name[1], latex[name.end() :]
    if unit := _UNIT.search(latex):
        after, latex = unit[1] or f"({unit[2]})", latex[: unit.start()]
    return f"{before} ${_PADDING.sub('', latex)}$ {after}".strip()
