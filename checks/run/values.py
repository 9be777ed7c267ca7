r"""The numbers that a page prints and draws. One engine computes each, and the other must confirm it."""

import math
from dataclasses import replace
from fractions import Fraction
from typing import Any

from ..core.complex_terms import is_complex
from ..core.latex import decimal, latex, pmatrix
from ..core.plugging import plugged
from ..core.reading import Drawing, Quantity
from ..core.report import Series
from ..core.statement import Context, Statement
from ..falsify import Matrix, Undefined, Unknown, evaluate
from ..prove import NoValue, prove, value
from ..tree import ONE, Node, make, num
from ..verdict import Disagreement

CURVE_POINTS = 201
MAX_POINTS = 100_000
MAX_LENGTH = 200  # characters in an exact value; a longer one helps no reader


class ValueFault(Exception):
    """A value that cannot be printed, and why."""


def printed(quantity: Quantity) -> tuple[str, str]:
    """What the page shows, and the exact value behind it."""
    if quantity.plug:
        shown = latex(plugged(quantity.expression))
        return shown, shown
    unit = rf"\,{quantity.unit}" if quantity.unit else ""
    if is_complex(quantity.expression) and not quantity.expression.shape and quantity.error is None:
        parts = (replace(quantity, expression=make(op, quantity.expression), unit="") for op in ("re", "im"))
        shown, exact = map(_with_imaginary_part, *map(printed, parts))
        return shown + unit, exact + unit
    entries, columns = _entries(quantity.expression, quantity.context)
    if quantity.error is not None:
        (error,), _ = _entries(quantity.error, quantity.context)
        shown, exact = _with_error(entries[0], error, quantity)
        return (f"({shown}){unit}", f"({exact}){unit}") if unit else (shown, exact)
    exact_entries = [entry.exact(quantity.decimal_data) for entry in entries]
    if quantity.decimals is not None:
        shown_entries = [entry.rounded(quantity.decimals) for entry in entries]
    elif quantity.figures is not None:
        shown_entries = [entry.rounded(entry.places(quantity.figures)) for entry in entries]
    elif any(text.endswith(r"\ldots") for text in exact_entries):
        raise ValueFault(r"This has no short exact form. Say how to round it, as in `\val[3]{…}`.")
    else:
        shown_entries = exact_entries
    return _arranged(shown_entries, columns) + unit, _arranged(exact_entries, columns) + unit


def _with_imaginary_part(real: str, imaginary: str) -> str:
    sign, size = ("-", imaginary[1:]) if imaginary.startswith("-") else ("+", imaginary)
    return rf"\left({real} {sign} {size} \, \mathrm{{i}}\right)"


def _with_error(number: "Number", error: "Number", quantity: Quantity) -> tuple[str, str]:
    """Rounded and exact. Both numbers are rounded to one place: by default, that of the error's second figure."""
    places = error.places(quantity.figures or 2) if quantity.decimals is None else quantity.decimals
    shown = rf"{number.rounded(places)} \pm {error.rounded(places)}"
    return shown, rf"{number.exact(in_decimals=True)} \pm {error.exact(in_decimals=True)}"


def _arranged(entries: list[str], columns: int) -> str:
    """A scalar (which has no columns), a vector as a tuple, or a matrix."""
    if columns == 0:
        return entries[0]
    if columns == 1:
        return rf"\left({', '.join(entries)}\right)"
    return pmatrix(entries, columns)


def _evaluated(node: Node, context: Context, values: dict[Any, Any] | None = None) -> Any:
    try:
        return evaluate(node, context, values or {})
    except Undefined as error:
        raise ValueFault(f"This is undefined: {error}.") from None
    except Unknown as error:
        raise ValueFault(f"This cannot be computed: {error}.") from None


def _entries(node: Node, context: Context) -> tuple[list["Number"], int]:
    """The entries row by row, and the number of columns, which is 0 for a scalar."""
    found = _evaluated(node, context)
    if not isinstance(found, Matrix):
        return [Number(node, context, found)], 0
    places = [(row, column) for row in range(1, found.rows + 1) for column in range(1, found.columns + 1)]
    is_column = node.shape[1] == ONE
    indices = [(row,) if is_column else (row, column) for row, column in places]
    nodes = [make("entry", node, *map(num, index)) for index in indices]
    return [Number(part, context, entry) for part, entry in zip(nodes, found.entries)], found.columns


def _ends(found: Any) -> tuple[Fraction, Fraction]:
    """The least and the greatest value of what the falsifier found: a fraction, or a ball round a middle."""
    if hasattr(found, "q"):
        exact = Fraction(int(found.p), int(found.q))
        return exact, exact
    if not hasattr(found, "mid"):
        raise ValueFault("This is not a finite number.")
    middle, radius = _from_binary(found.mid()), _from_binary(found.rad())
    return middle - radius, middle + radius


def _from_binary(number: Any) -> Fraction:
    mantissa, exponent = number.man_exp()
    return int(mantissa) * Fraction(2) ** int(exponent)


class Number:
    """One scalar: the falsifier's enclosure of it, and the prover's closed form if it has one."""

    def __init__(self, node: Node, context: Context, found: Any) -> None:
        self.node, self.context = node, context
        self.low, self.high = _ends(found)
        try:
            self.form = value(node, context)
        except NoValue:
            self.form = None
        if self.form is not None and self.form.is_Rational:
            exact = Fraction(self.form.p, self.form.q)
            if not self.low <= exact <= self.high:
                raise Disagreement(f"The two engines give different values for {latex(node)}.")
            self.low = self.high = exact

    def places(self, figures: int) -> int:
        """The decimal place of the last significant figure, once rounded: 0.0996 to two figures is 0.10."""
        if self.low <= 0 <= self.high:
            return figures - 1
        size = abs(self.low)
        places = figures - 1 - math.floor(math.log10(size.numerator) - math.log10(size.denominator))
        digits = len(str(abs(_digits(size, places))))
        return places - (digits - figures)

    def rounded(self, places: int) -> str:
        """To so many decimals, each of which is certain."""
        digits = _digits(self.low, places)
        if digits != _digits(self.high, places):
            raise ValueFault("This cannot be computed to so many digits. Ask for fewer.")
        step = Fraction(10) ** -places
        self._confirm(make("rounds", self.node, make("about", num(digits * step), num(step / 2))))
        return _in_figures(digits, places)

    @property
    def is_rational(self) -> bool:
        return self.form is not None and bool(self.form.is_Rational)

    def _confirm(self, proposition: Node) -> None:
        """Have the prover confirm the digits, unless both engines have already agreed on a fraction."""
        if not self.is_rational and not prove(Statement(proposition, self.context)):
            raise ValueFault("Only one of the two engines can compute this, so it is not printed.")

    def exact(self, in_decimals: bool) -> str:
        """A fraction or a closed form or, failing a short one, the leading digits and dots."""
        text = self._fraction(in_decimals) if self.is_rational else self._closed_form()
        return text if 0 < len(text) <= MAX_LENGTH else self._leading_digits()

    def _fraction(self, in_decimals: bool) -> str:
        size = abs(self.low)
        text = decimal(size) if in_decimals or size.denominator == 1 else None
        text = text or latex(make("div", num(size.numerator), num(size.denominator)))
        return f"-{text}" if self.low < 0 else text

    def _closed_form(self) -> str:
        """The prover's closed form, once it is seen to lie in the falsifier's enclosure."""
        if self.form is None:
            return ""
        import sympy

        estimate = self.form.evalf(40)
        if not estimate.is_Float:
            return ""
        near = sympy.Rational(estimate)
        slack = Fraction(abs(near.p), near.q * 10**30)
        if not self.low - slack <= Fraction(near.p, near.q) <= self.high + slack:
            raise Disagreement(f"The two engines give different values for {latex(self.node)}.")
        text = sympy.latex(self.form, ln_notation=True)
        return rf"\left({text}\right)" if self.form.is_Add else str(text)

    def _leading_digits(self) -> str:
        """Up to ten digits on which both ends of the enclosure agree."""
        first = self.places(10)
        places = next((p for p in range(first, first - 10, -1) if _digits(self.low, p) == _digits(self.high, p)), 0)
        return latex(num(int(self.low * Fraction(10) ** places) / Fraction(10) ** places)) + r"\ldots"


def _in_figures(digits: int, places: int) -> str:
    r"""A whole number of units of that decimal place, with a power of ten if it is very small or ends in many zeros.

    >>> _in_figures(-50, 3), _in_figures(12, -2), _in_figures(12, 7)
    ('-0.050', '1200', '1.2 \\times 10^{-6}')
    """
    sign = "-" if digits < 0 else ""
    text = latex(num(abs(digits)))
    exponent = len(text) - 1 - places
    if digits and (exponent < -4 or (exponent > 5 and places < 0)):
        mantissa = f"{text[0]}.{text[1:]}".rstrip(".")
        return rf"{sign}{mantissa} \times 10^{{{exponent}}}"
    if places > 0:
        text = text.rjust(places + 1, "0")
        return f"{sign}{text[:-places]}.{text[-places:]}"
    return sign + text + "0" * -places if digits else "0"


def _digits(number: Fraction, places: int) -> int:
    """The number in units of that decimal place. A tie goes away from zero."""
    size = math.floor(abs(number) * Fraction(10) ** places + Fraction(1, 2))
    return -size if number < 0 else size


def series(drawing: Drawing) -> Series:
    """The coordinates of a figure's points, or of evenly spaced points along its curve."""
    low, high = (_ends(_evaluated(end, drawing.context))[0] for end in (drawing.low, drawing.high))
    whole = drawing.parameter.symbol.is_whole
    count = int(high - low) + 1 if whole else CURVE_POINTS
    if high < low or count > MAX_POINTS:
        raise ValueFault(f"A range must go upwards, through at most {MAX_POINTS:,} points.")
    steps = [int(low) + step if whole else low + (high - low) * step / (count - 1) for step in range(count)]

    def coordinate(node: Node, step: int | Fraction) -> float:
        try:
            least, greatest = _ends(_evaluated(node, drawing.context, {drawing.parameter.symbol: step}))
            return float((least + greatest) / 2)
        except (ValueFault, OverflowError):
            if whole:
                raise
            return math.nan

    def along(node: Node | None) -> tuple[float, ...]:
        return tuple(coordinate(node, step) for step in steps) if node else ()

    x, y, error = along(drawing.x), along(drawing.y), along(drawing.error)
    if all(map(math.isnan, y)):
        raise ValueFault("This curve is undefined, or cannot be computed, all along its range.")
    return Series(drawing.span, drawing.kind, x, y, error)
