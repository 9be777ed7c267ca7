"""Pairs the braces of a LaTeX text."""

import re
from functools import lru_cache

_BRACE = re.compile(r"\\.|[{}]", re.DOTALL)


def group_end(text: str, start: int) -> int | None:
    r"""The offset after the brace that closes the one at `start`.

    >>> group_end(r"{a\}{b}}c", 0), group_end("{a", 0)
    (8, None)
    """
    return _groups(text).get(start)


@lru_cache(maxsize=256)
def _groups(text: str) -> dict[int, int]:
    opened, ends = [], {}
    for match in _BRACE.finditer(text):
        if match[0] == "{":
            opened.append(match.start())
        elif match[0] == "}" and opened:
            ends[opened.pop()] = match.end()
    return ends
