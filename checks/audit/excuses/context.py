"""The text round a calculation, and how far a cue in it reaches."""

import re
from typing import Literal, NamedTuple

from ...source.positions import HEADING

NEAR, FAR = 200, 2_500  # characters: a sentence or two, and a page
THROUGHOUT = 8  # mentions that make a subject that of the whole text, if there is one for every two pages


class Reach(NamedTuple):
    """So many characters before and after a calculation, or one end of it, and within its section."""

    before: int
    after: int
    of: Literal["start", "end", "whole"] = "whole"
    or_throughout: bool = False  # the cue also counts if the whole text keeps coming back to it


class Context:
    def __init__(self, text: str) -> None:
        self.text = text
        self._counts: dict[re.Pattern[str], int] = {}

    def count(self, cue: re.Pattern[str]) -> int:
        """How often the cue stands in the whole text."""
        if cue not in self._counts:
            self._counts[cue] = len(cue.findall(self.text))
        return self._counts[cue]

    def has(self, cue: re.Pattern[str], span: tuple[int, int], reach: Reach) -> bool:
        """Whether the cue is within reach of the calculation at this span."""
        if cue.search(self.around(span, reach)):
            return True
        return reach.or_throughout and self.count(cue) >= max(THROUGHOUT, len(self.text) // (2 * FAR))

    def around(self, span: tuple[int, int], reach: Reach) -> str:
        start, end = span
        if reach.of == "start":
            end = start
        elif reach.of == "end":
            start = end
        first, last = max(0, start - reach.before), end + reach.after
        heading_before = self.text.rfind(HEADING, first, start)
        heading_after = self.text.find(HEADING, end, last)
        return self.text[max(first, heading_before) : heading_after if heading_after >= 0 else last]
