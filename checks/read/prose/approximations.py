r"""Words of a sentence that say how its `\approx` is meant: "to first order", or "for small $t$"."""

import re

from ..syntax.qualifiers import LIMITS, ORDINALS

_ACCURACY = rf"\b(?:up\s+)?to\s+(?P<ordinal>{'|'.join(ORDINALS)})\s+order(?:\s+in\s+▪(?P<letter>[^▪]+)▪)?"
_EXTREME = r"\bfor\s+(?P<size>small|large)\s+▪(?P<small>[^▪]+)▪"
_AFTER = re.compile(rf"\s*,?\s*\(?(?:{_ACCURACY}|{_EXTREME})")
_BEFORE = re.compile(rf"(?:{_ACCURACY}|{_EXTREME})\s*,?\s*(?:we\s+(?:have|get|find)\s*)?:?\s*$", re.IGNORECASE)


def qualifiers_in_words(before: str, after: str) -> list[str]:
    r"""The conditions, as LaTeX, that the prose next to a formula states. Each formula in it stands between two ▪.

    >>> print(*qualifiers_in_words("For small ▪t▪, ", " to first order."), sep="; ")
    t \to 0; \accuracy 1
    """
    found = []
    for said in filter(None, (_BEFORE.search(before), _AFTER.match(after))):
        if said["size"]:
            found.append(rf"{said['small']} \to {LIMITS[said['size'].lower()]}")
        else:
            letter = rf" \in {said['letter']}" if said["letter"] else ""
            found.append(rf"\accuracy {ORDINALS[said['ordinal'].lower()]}{letter}")
    return found
