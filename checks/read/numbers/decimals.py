"""Typed numbers that may have been rounded, and the digits to which each is printed."""

from fractions import Fraction

from ...tree import Node, make, num
from ..meaning.reader import Reader, Rule
from ..syntax.nodes import Syntax

_SIGNS = ("neg", "matrix", "row", "list", "group")
_ARITHMETIC = {*_SIGNS, "product", "add", "frac", "slash", "times", "root", "percent", "power", "abs"}
_UNIT_SIGNS = (r"\mu", r"\Omega", r"\circ")


def is_result(syntax: Syntax) -> bool:
    """One printed number, perhaps with a sign, dots, a power of ten or a unit; or a matrix of them."""
    if syntax.kind in (*_SIGNS, "percent"):
        return all(map(is_result, syntax.args))
    if syntax.kind == "product" and syntax.args[-1].key in ("C", "F") and syntax.args[-2].text == r"\circ":
        return is_result(syntax.args[0]) and all(map(_is_scale, syntax.args[1:-1]))
    if syntax.kind in ("times", "product", "slash"):
        return is_result(syntax.args[0]) and all(map(_is_scale, syntax.args[1:])) and not _is_over_ten(syntax)
    if syntax.kind == "power":
        return syntax.text == r"\circ" and is_result(syntax.args[0])
    return syntax.kind == "number"


def _is_scale(syntax: Syntax) -> bool:
    """A unit, a power of ten, or the dots after a number."""
    if syntax.kind == "power":
        return syntax.args[0].text == "10" or _is_scale(syntax.args[0])
    if syntax.kind in ("product", "times", "slash", "frac", "group"):
        return all(map(_is_scale, syntax.args))
    return syntax.kind in ("word", "dots", "nothing") or syntax.text in _UNIT_SIGNS


def _is_over_ten(syntax: Syntax) -> bool:
    return syntax.kind == "slash" and any(part.text == "10" for part in syntax.args[1].walk())


def marked(syntax: Syntax, whole: bool = False) -> Syntax:
    """With each decimal and percentage marked as rounded; if `whole`, the whole numbers of plain arithmetic too."""
    if syntax.kind == "number":
        return syntax._replace(kind="rounded") if whole or "." in syntax.text else syntax
    if syntax.kind in ("val", "plug", "sub") or (syntax.kind == "power" and syntax.args[0].text == "10"):
        return syntax
    if syntax.kind == "product" and "." in syntax.args[0].text and syntax.args[1].kind == "dots":
        digits, dots, *rest = syntax.args
        if digits.kind == "number":
            truncated = Syntax("truncated", (digits,), digits.text, digits.start, dots.end)
            return syntax._replace(args=(truncated, *map(marked, rest)))
    whole = (whole or syntax.kind == "percent") and syntax.kind in _ARITHMETIC
    counts = syntax.kind in ("power", "root")  # an exponent or a degree
    return syntax._replace(args=tuple(marked(arg, whole and not (counts and at)) for at, arg in enumerate(syntax.args)))


def as_printed(node: Node) -> Node:
    return node.args[0] if node.op == "about" else node.map(as_printed)


def decimals_of(node: Node) -> list[Node]:
    """Its `about` nodes, in order."""
    return [part for part in node.walk() if part.op == "about"]


def half_last_place(digits: str) -> Fraction:
    """How far a value may be from the number that it rounds to.

    >>> half_last_place("3.14"), half_last_place("20")
    (Fraction(1, 200), Fraction(1, 2))
    """
    _, _, places = digits.partition(".")
    return Fraction(1, 2 * 10 ** len(places))


def _truncated(reader: Reader, syntax: Syntax) -> Node:
    r"""`3.141\ldots` lies between 3.141 and 3.142."""
    half = half_last_place(syntax.text)
    return make("about", num(reader.term(syntax.args[0]).value + half), num(half), data="dots")


def with_rounded_conclusion(syntax: Syntax) -> Syntax:
    r"""In `3x = 1 \implies x = 0.33`, the last result is marked as rounded. Only equations can fix a value to round."""
    if syntax.kind in ("statements", "provided"):
        return syntax._replace(args=tuple(map(with_rounded_conclusion, syntax.args)))
    if syntax.kind != "arrows" or syntax.args[-2].text != r"\implies" or not _equations(syntax.args[-3]):
        return syntax
    return syntax._replace(args=(*syntax.args[:-1], _concluded(syntax.args[-1])))


def _equations(syntax: Syntax) -> bool:
    if syntax.kind in ("list", "cases", "row", "group"):
        return any(map(_equations, syntax.args))
    if syntax.kind == "or":
        return all(map(_equations, syntax.args))
    return syntax.kind == "chain" and all(sign.text == "=" for sign in syntax.args[1::2])


def _concluded(syntax: Syntax) -> Syntax:
    if syntax.kind in ("list", "or"):
        return syntax._replace(args=tuple(map(_concluded, syntax.args)))
    if syntax.kind != "chain" or syntax.args[-2].text not in ("=", r"\approx"):
        return syntax
    *before, sign, result = syntax.args
    either_sign = result.kind == "pm" and result.args[0].absent
    loose = marked(result, whole=sign.text == r"\approx")
    if loose == result or not is_result(result.args[1] if either_sign else result):
        return syntax
    chain = syntax._replace(args=(*before, sign._replace(text="="), loose))
    return syntax._replace(kind="concluded", args=(chain,))


def _rounding(proposition: Node) -> Node:
    if proposition.op == "eq" and decimals_of(proposition.args[1]):
        return make("rounds", *proposition.args)
    return proposition.map(_rounding) if proposition.op in ("and", "or") else proposition


RULES: dict[str, Rule] = {
    "truncated": _truncated,
    "concluded": lambda reader, syntax: make("or", _rounding(reader.proposition(syntax.args[0]))),
}
