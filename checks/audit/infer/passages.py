"""Finds the stretches of formulas and prose that may hold a calculation."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from ...source.formulas import Math
from ...source.positions import CLOSE, DIRECTIVE, HEADING, OPEN, WALL

_EQUALS = re.compile(r"[=≈≃≅≐≒＝]|\\(?:approx|simeq|doteq|cong|thickapprox|fallingdotseq)")
_FILL = "\x01"
_LETTER = r"[^\W\d_⁰¹²³⁴-⁹₀-₉¼-¾⅐-⅞π]"  # \w also takes in these numbers
_WORD = rf"(?<!{_LETTER}){_LETTER}++"
# No calculation runs across three words in a row. The pattern reads the same backwards.
_EDGE = re.compile(rf"(?P<words>{_WORD},?\s++{_WORD},?\s++{_LETTER}{{2,}})|\n[ \t]*+\n|[{WALL}{HEADING}{OPEN}{CLOSE}]")


class Passage(NamedTuple):
    start: int
    end: int
    formulas: list[Math]


def passages(text: str, formulas: list[Math]) -> Iterator[Passage]:
    """Each equals sign, in a formula or not, with as much of its surroundings as could belong to its calculation.

    >>> text = "It is clear that we have 2 + 2 = 4 and so we stop here."
    >>> [text[start:end] for start, end, _ in passages(text, [])]
    ['that we have 2 + 2 = 4 and so we']
    """
    prose = _prose_only(text, formulas)
    backwards = prose[::-1]
    starts = [formula.start for formula in formulas]
    done = 0
    while sign := _EQUALS.search(text, done):
        position = sign.start()
        before = _EDGE.search(backwards, len(text) - position, len(text) - done)
        start = len(text) - _limit(before) if before else done
        while start > done and prose[start - 1] == "\\":
            start -= 1
        after = _EDGE.search(prose, position)
        end = max(_limit(after) if after else len(text), position + 1)
        if prose[position] != WALL:
            yield Passage(start, end, formulas[bisect_left(starts, start) : bisect_left(starts, end)])
        done = after.start() if after and after["words"] else end  # the same words may lead into the next one


def _limit(edge: re.Match[str]) -> int:
    """Where a passage ends at this edge. It takes in the words, as they may say something of the calculation."""
    return edge.end() if edge["words"] else edge.start()


def _prose_only(text: str, formulas: list[Math]) -> str:
    """The text with its formulas and its comments filled in."""
    parts, done = [], 0
    for formula in formulas:
        parts += [text[done : formula.start], _FILL * (formula.end - formula.start)]
        done = formula.end
    return DIRECTIVE.sub(lambda comment: WALL * len(comment[0]), "".join([*parts, text[done:]]))
