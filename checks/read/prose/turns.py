"""The words at which the prose of a page turns from one case to another."""

import re
from bisect import bisect_right
from collections import defaultdict

from ...core.document import Element
from . import words

_STARTS_AFRESH = ("paragraph", "heading", "block", "item", "cell")


class Turns:
    """A page's prose in one piece, so that emphasis and line breaks cut no phrase in two."""

    def __init__(self, page: Element) -> None:
        elements = list(page.walk())
        starts: list[int] = []
        self._prose = ""
        for element in elements:
            starts.append(len(self._prose))
            self._prose += _prose_of(element)
        self._stops = [stop.start() for stop in words.STOP.finditer(self._prose)] + [len(self._prose)]
        self._starts = dict(zip(map(id, elements), starts))
        self._turns: defaultdict[int, list[tuple[str, int]]] = defaultdict(list)
        for said in words.TURNS.finditer(self._prose):
            if said.lastgroup and not self._is_passing_remark(said):
                offset = said.start(said.lastgroup)
                element = elements[bisect_right(starts, offset) - 1]
                self._turns[id(element)].append((said.lastgroup, bisect_right(self._stops, offset)))

    def within(self, text: Element) -> list[tuple[str, int]]:
        """Each turn in this text, with its sentence: to the "general" case, to the "other" one, or into a "branch"."""
        return self._turns.get(id(text), [])

    def sentence_of(self, element: Element) -> int:
        """The number of the sentence in which it starts."""
        return bisect_right(self._stops, self._starts.get(id(element), 0))

    def _is_passing_remark(self, said: re.Match[str]) -> bool:
        """Whether it only says why the case is assumed, as "otherwise the logarithm is undefined" does."""
        rest = self._prose[said.end() : self._stops[bisect_right(self._stops, said.end() - 1)]]
        if said["general"]:
            return "▪" not in rest and bool(words.DENIES.search(rest))
        if said["other"]:
            starts_sentence = said[0].startswith((".", "!", "?"))
            return bool(words.DISMISSES.search(rest)) or not (starts_sentence or "▪" in rest)
        return False


def _prose_of(element: Element) -> str:
    """Its own text, without that of its children."""
    if element.kind in _STARTS_AFRESH:
        return ". "
    if element.kind == "math":
        return "▪. " if element.text.rstrip().endswith(".") else "▪"
    return (element.text or " ") if element.kind in ("text", "break") else ""
