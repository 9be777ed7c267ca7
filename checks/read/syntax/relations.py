"""Which symbols are relations. The typesetter knows, since it sets them with more space than other symbols."""

import re
import unicodedata
from functools import cache

from .vocabulary import ARROWS, RELATIONS

_ALSO = frozenset({r"\not", r"\mathrel", r"\therefore", r"\because", "⊥"})
_DOTS = frozenset({r"\dots", r"\vdots", r"\ddots", r"\iddots", "⋮", "⋱"})  # they are spaced as relations are
_NO_GAP_BEFORE_EQUALS = re.compile(r'rspace="0">[^<]+</mo>(<mspace[^>]*>)?<mo lspace="0">=')


@cache
def is_relation(symbol: str) -> bool:
    r"""Whether a command or a character, such as `\ggg` or `≧`, is a relation or an arrow.

    >>> is_relation(r"\ggg"), is_relation(r"\cup")
    (True, False)
    """
    symbol = unicodedata.normalize("NFKC", symbol)
    if symbol in RELATIONS | ARROWS | _ALSO or symbol.startswith((r"\xright", r"\xleft", r"\xlong", r"\xRight")):
        return True
    if symbol in _DOTS or (symbol.isascii() and not symbol[1:].isalpha()):
        return False
    from math_core import LatexError, LatexToMathML

    try:  # two relations in a row have no gap between them
        mathml = LatexToMathML(allow_unreliable_rendering=True).convert_with_local_state(
            f"a {symbol} = b", displaystyle=False
        )
    except LatexError:
        return False
    return bool(_NO_GAP_BEFORE_EQUALS.search(mathml))
