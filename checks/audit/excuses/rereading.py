"""Some books raise the decimal point (2·5), and others write a product with a low one (2.3 = 6)."""

import re
from contextlib import suppress
from dataclasses import replace
from itertools import product

from ..compare.rounding import Comparison
from ..compare.values import Skip
from ..infer.interpreter import readings
from ..infer.tokens import Token
from .mismatch import Mismatch

_DOTTED = re.compile(r"[1-9]\d*(?:\.[1-9]\d*)+")


def points_swapped(link: Mismatch) -> bool:
    """Whether the link is right if its points are read the other way."""
    left, right = link.left.tokens, link.right.tokens
    # Only a result that has a raised point itself may be rounded, or a slip would often pass by chance.
    return _agree(link, _raised(left), _raised(right), exactly=_raised(right) == right) or any(
        _agree(link, _lowered(left), other, exactly=True) for other in (right, _lowered(right))
    )


def _agree(link: Mismatch, left: list[Token], right: list[Token], exactly: bool) -> bool:
    if (left, right) == (link.left.tokens, link.right.tokens):
        return False
    with suppress(Skip):
        pairs = product(readings(left, link.conventions), readings(right, link.conventions))
        comparisons = (Comparison(*pair) for pair in pairs)
        return any(c.computed == c.printed if exactly else c.agrees() for c in comparisons)
    return False


def _raised(tokens: list[Token]) -> list[Token]:
    found: list[Token] = []
    for token in tokens:
        if len(found) > 1 and found[-1].text == r"\cdot" and found[-2].text.isdigit() and token.text.isdigit():
            found[-2:] = [replace(found[-2], text=f"{found[-2].text}.{token.text}")]
        else:
            found.append(replace(token, parts=[_raised(part) for part in token.parts]))
    return found


def _lowered(tokens: list[Token]) -> list[Token]:
    found: list[Token] = []
    for token in tokens:
        if token.kind == "number" and _DOTTED.fullmatch(token.text):
            for factor in token.text.split("."):
                found += [replace(token, text=factor), replace(token, kind="operator", text=r"\times")]
            found.pop()
        else:
            found.append(replace(token, parts=[_lowered(part) for part in token.parts]))
    return found
