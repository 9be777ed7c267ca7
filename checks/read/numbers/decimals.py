"""Typed numbers that may have been rounded, and the digits to which each is printed."""

from fractions import Fraction

from ...tree import Node, make, num
from ..meaning.reader import Reader, Rule
from ..syntax.nodes import Syntax

_SIGNS = ("neg", "matrix", "row", "list", "group")
_ARITHMETIC = {*_SIGNS, "product", "add", "frac", "slash", "times", "root", "percent", "power", "abs"}
_UNIT_SIGNS = (r"\mu", r"\Omega", r"\circ")


def is_result(syntax: Syntax) -> bool:
    r"""Whether it is one printed number, perhaps with a sign, dots, a power of ten or a unit; or a matrix of them.

    >>> from stepcheck.checks.read.syntax.parser import parse
    >>> [is_result(parse(source)) for source in (r"-1.5 \times 10^3\,\mathrm{m}", r"2 \cdot 1.5")]
    [True, False]
    """
    if syntax.kind in (*_SIGNS, "percent"):
        return all(map(is_result, syntax.args))
    if syntax.kind in ("times", "product", "slash"):
        number, *scales = syntax.args
        if _ends_in_temperature_scale(syntax):
            scales.pop()
        return is_result(number) and all(map(_is_scale, scales)) and not _is_over_ten(syntax)
    if syntax.kind == "power":
        return syntax.text == r"\circ" and is_result(syntax.base)
    return syntax.kind == "number"


def _ends_in_temperature_scale(syntax: Syntax) -> bool:
    r"""Whether it ends in the letter of `20^\circ C`."""
    *_, before, last = syntax.args
    return syntax.kind == "product" and last.key in ("C", "F") and before.text == r"\circ"


def significant_figures(result: Syntax) -> int:
    """How many digits its number has, without the zeros at either end."""
    digits = next(part.text for part in result.walk() if part.kind == "number")
    return len(digits.replace(".", "").strip("0"))


def _is_scale(syntax: Syntax) -> bool:
    """A unit, a power of ten, or the dots after a number."""
    if syntax.kind == "power":
        return syntax.base.text == "10" or _is_scale(syntax.base)
    if syntax.kind in ("product", "times", "slash", "frac", "group"):
        return all(map(_is_scale, syntax.args))
    return syntax.kind in ("word", "dots", "nothing") or syntax.text in _UNIT_SIGNS


def _is_over_ten(syntax: Syntax) -> bool:
    *_, denominator = syntax.args
    return syntax.kind == "slash" and any(part.text == "10" for part in denominator.walk())


def marked(syntax: Syntax, whole: bool = False) -> Syntax:
    """With each decimal and percentage marked as rounded; if `whole`, the whole numbers of plain arithmetic too."""
    if syntax.kind == "number":
        return syntax._replace(kind="rounded") if whole or "." in syntax.text else syntax
    if syntax.kind in ("val", "plug", "sub") or (syntax.kind == "power" and syntax.base.text == "10"):
        return syntax
    match syntax:
        case Syntax("product", [Syntax("number") as digits, Syntax("dots") as dots, *rest]) if "." in digits.text:
            truncated = Syntax("truncated", (digits,), digits.text, digits.start, dots.end)
            return syntax.with_args(truncated, *map(marked, rest))
    whole = (whole or syntax.kind == "percent") and syntax.kind in _ARITHMETIC
    if syntax.kind in ("power", "root"):  # a whole exponent or degree is exact
        operand, count = syntax.args
        return syntax.with_args(marked(operand, whole), marked(count))
    return syntax.with_args(*(marked(arg, whole) for arg in syntax.args))


def as_printed(node: Node) -> Node:
    """With each number that may be rounded taken as exact."""
    if node.op == "about":
        value, _allowance = node.args
        return value
    return node.map(as_printed)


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
    return make("about", num(reader.term(syntax.content).value + half), num(half), data="dots")


def with_rounded_conclusion(syntax: Syntax) -> Syntax:
    r"""In `3x = 1 \implies x = 0.33`, the last result is marked as rounded. Only equations can fix a value to round."""
    if syntax.kind in ("statements", "provided"):
        return syntax.with_args(*map(with_rounded_conclusion, syntax.args))
    if syntax.kind != "arrows":
        return syntax
    *earlier, premise, arrow, conclusion = syntax.args
    if arrow.text != r"\implies" or not _has_equations(premise):
        return syntax
    return syntax.with_args(*earlier, premise, arrow, _concluded(conclusion))


def _has_equations(syntax: Syntax) -> bool:
    if syntax.kind in ("list", "cases", "row", "group"):
        return any(map(_has_equations, syntax.args))
    if syntax.kind == "or":
        return all(map(_has_equations, syntax.args))
    return syntax.kind == "chain" and all(sign == "=" for sign in syntax.signs)


def _concluded(syntax: Syntax) -> Syntax:
    """With the result that ends each of its equations marked as rounded, if it may be."""
    if syntax.kind in ("list", "or"):
        return syntax.with_args(*map(_concluded, syntax.args))
    if syntax.kind != "chain" or syntax.signs[-1] not in ("=", r"\approx"):
        return syntax
    *before, sign, result = syntax.args
    match result:
        case Syntax("pm", [Syntax("nothing"), unsigned]):
            is_printed = is_result(unsigned)
        case _:
            is_printed = is_result(result)
    loose = marked(result, whole=sign.text == r"\approx")
    if loose == result or not is_printed:
        return syntax
    chain = syntax.with_args(*before, sign._replace(text="="), loose)
    return syntax._replace(kind="concluded", args=(chain,))


def _rounding(proposition: Node) -> Node:
    """With `rounds` in place of each equation whose right side may be rounded."""
    if proposition.op == "eq":
        exact, printed = proposition.args
        return make("rounds", exact, printed) if decimals_of(printed) else proposition
    return proposition.map(_rounding) if proposition.op in ("and", "or") else proposition


RULES: dict[str, Rule] = {
    "truncated": _truncated,
    "concluded": lambda reader, syntax: make("or", _rounding(reader.proposition(syntax.content))),
}
