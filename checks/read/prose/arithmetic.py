"""Arithmetic on whole numbers that is typed as prose, as in 2 + 3 = 5."""

import operator
import re
from collections.abc import Callable
from fractions import Fraction
from math import prod

from ..syntax.nodes import Syntax, Unreadable
from ..syntax.parser import parse
from .pieces import Piece

_IN_LATEX = {"x": "×", "*": "×", "times": "×", "plus": "+", "minus": "-", "divided by": "/", "squared": "²"}
_COMPARISONS: dict[str, Callable[[Fraction, Fraction], bool]] = {
    **dict.fromkeys(("=", "=="), operator.eq),
    **dict.fromkeys(("≠", "!="), operator.ne),
    **dict.fromkeys(("≤", "<="), operator.le),
    **dict.fromkeys(("≥", ">="), operator.ge),
    "<": operator.lt,
    ">": operator.gt,
}
_LONGEST = 200  # characters of arithmetic that are worked out; more is refused as unchecked
_MOST_BITS = 10_000  # of a power that is worked out


def holds(left: list[Piece], relation: str, right: list[Piece]) -> bool | None:
    """Whether the relation holds between the sides. None if it is not plain arithmetic."""
    try:
        return _COMPARISONS[relation](_value(_syntax(left)), _value(_syntax(right)))
    except (KeyError, ValueError, ZeroDivisionError, Unreadable):
        return None


def _syntax(side: list[Piece]) -> Syntax:
    source = " ".join(_IN_LATEX.get(piece.text, piece.text) if piece.kind != "name" else "?" for piece in side)
    if len(source) > _LONGEST:
        raise ValueError(source)
    return parse(re.sub(r"(?<=\d),(?=\d{3}(?!\d))", "", source))


def _value(syntax: Syntax) -> Fraction:
    """Its exact value. Raises `ValueError` for anything but arithmetic on whole numbers.

    >>> _value(parse("(1 + 2)^2 / 6"))
    Fraction(3, 2)
    """
    match syntax.kind, [_value(arg) for arg in syntax.args]:
        case "number", []:
            return Fraction(int(syntax.text))
        case "group", [inner] if syntax.text in ("()", "[]", "{}"):
            return inner
        case "neg", [term]:
            return -term
        case "add", terms:
            return sum(terms, Fraction(0))
        case "times", factors:
            return prod(factors, start=Fraction(1))
        case "slash" | "frac", [top, bottom]:
            return top / bottom
        case "power", [base, exponent] if exponent.denominator == 1:
            if abs(exponent) * (base.numerator * base.denominator).bit_length() <= _MOST_BITS:
                return base ** int(exponent)
    raise ValueError(syntax.kind)
