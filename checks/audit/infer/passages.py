"""Finds the formulas of a text, and the stretches of formulas and prose that may hold a calculation."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from ...source.book import Dialect
from ...source.positions import CLOSE, HEADING, OPEN, WALL


class Formula(NamedTuple):
    start: int  # with its delimiters
    end: int
    inner: tuple[int, int]  # an environment keeps its \begin and \end


class Passage(NamedTuple):
    start: int
    end: int
    formulas: list[Formula]


_ENVIRONMENTS = r"equation|align|alignat|flalign|aligned|gather|multline|eqnarray|IEEEeqnarray|displaymath|d?math|split"
_BODY = rf"(?:[^\\$\n{WALL}]++|\\(?:text[a-z]*|mbox)\{{[^{{}}]*+\}}|\\.|\n(?![ \t]*\n)){{1,3000}}+"
_MATH = (
    rf"{OPEN}[^{CLOSE}]*{CLOSE}"
    rf"|\$\$(?P<dollars>[^{HEADING}]{{1,20000}}?)\$\$"
    r"|%(escape)s\[(?P<brackets>.{1,20000}?)%(escape)s\]"
    r"|%(escape)s\((?P<parentheses>.{1,5000}?)%(escape)s\)"
    rf"|(?P<environment>\\begin\s*\{{(?P<name>(?:{_ENVIRONMENTS})\*?)\}}.{{0,50000}}?\\end\s*\{{(?P=name)\}})"
    r"|\\[\\$]"
    rf"|\$(?P<inline>{_BODY})\$"
)
# Some Markdown engines want the backslash of \( doubled.
_FINDERS = {
    "tex": re.compile(_MATH % {"escape": r"\\"}, re.DOTALL),
    "markdown": re.compile(_MATH % {"escape": r"\\\\?"}, re.DOTALL),
}
_EQUALS = re.compile(r"[=≈≃≅≐≒＝]|\\(?:approx|simeq|doteq|cong|thickapprox|fallingdotseq)")
_FILL = "\x01"
# No calculation runs across three words in a row. The pattern reads the same backwards.
_LETTER = r"[^\W\d_⁰¹²³⁴-⁹₀-₉¼-¾⅐-⅞π]"  # \w also takes in these numbers
_WORD = rf"(?<!{_LETTER}){_LETTER}++"
_EDGE = re.compile(rf"{_WORD},?\s++{_WORD},?\s++{_LETTER}{{2,}}|\n[ \t]*+\n|[{WALL}{HEADING}{OPEN}{CLOSE}]")
_DIRECTIVE = re.compile(f"{OPEN}([^{CLOSE}]*){CLOSE}")


def directives(text: str) -> list[re.Match[str]]:
    return list(_DIRECTIVE.finditer(text))


def formulas(text: str, dialect: Dialect) -> Iterator[Formula]:
    finder, position = _FINDERS["tex" if dialect == "tex" else "markdown"], 0
    while match := finder.search(text, position):
        position = match.end()
        if match["inline"] and dialect != "tex" and _is_money(match):
            position = match.start() + 1
        elif match.lastgroup:
            yield Formula(*match.span(), match.span(match.lastgroup))


def _is_money(match: re.Match[str]) -> bool:
    """Whether these two dollar signs are amounts. This is Pandoc's rule, with the padding that Jupyter allows."""
    body, text = match["inline"], match.string
    if text[match.end() : match.end() + 1].isdigit() or (body.endswith(" R") and text.endswith("R", 0, match.start())):
        return True
    if "\\" in body or body == body.strip():
        return False
    return (
        body[0].isdigit() or "=" not in body or text[max(match.start() - 2, 0) : match.start()].strip()[-1:].isdigit()
    )


def passages(text: str, found: list[Formula]) -> Iterator[Passage]:
    """Each equals sign, in a formula or not, with as much of its surroundings as could belong to its calculation."""
    skeleton = _skeleton(text, found)
    backwards, starts = skeleton[::-1], [formula.start for formula in found]
    end = 0
    while sign := _EQUALS.search(text, end):
        position = sign.start()
        before = _EDGE.search(backwards, len(text) - position, len(text) - end)
        after = _EDGE.search(skeleton, position)
        start = len(text) - (before.end() if before[0][0].isalpha() else before.start()) if before else end
        while start > end and skeleton[start - 1] == "\\":
            start -= 1
        end = (after.end() if after[0][0].isalpha() else after.start()) if after else len(text)
        end = max(end, position + 1)
        if skeleton[position] != WALL:
            yield Passage(start, end, found[bisect_left(starts, start) : bisect_left(starts, end)])
        if after and after[0][0].isalpha():
            end = after.start()  # the same words may lead into the next calculation


def _skeleton(text: str, found: list[Formula]) -> str:
    """The text with its formulas and directives filled in, so that only prose shows."""
    parts, done = [], 0
    for formula in found:
        parts += [text[done : formula.start], _FILL * (formula.end - formula.start)]
        done = formula.end
    return _DIRECTIVE.sub(lambda match: WALL * len(match[0]), "".join([*parts, text[done:]]))
