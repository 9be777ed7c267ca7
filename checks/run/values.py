r"""The numbers that a page prints and draws. One engine computes each, and the other must confirm it."""

import math
from fractions import Fraction
from typing import Any

from ..core.latex import decimal, latex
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
    entries, columns = _entries(quantity.expression, quantity.context)
    if quantity.error is not None:
        (error,), _ = _entries(quantity.error, quantity.context)
        places = error.places(quantity.figures or 2) if quantity.decimals is None else quantity.decimals
        pair = rf"{entries[0].rounded(places)} \pm {error.rounded(places)}"
        exact = rf"{entries[0].exact(True)} \pm {error.exact(True)}"
        return tuple(f"({text}){unit}" if unit else text for text in (pair, exact))  # type: ignore[return-value]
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


def _arranged(entries: list[str], columns: int) -> str:
    if columns == 0:
        return entries[0]
    if columns == 1:
        return rf"\left({', '.join(entries)}\right)"
    rows = (" & ".join(entries[at : at + columns]) for at in range(0, len(entries), columns))
    return r"\begin{pmatrix} " + r" \\ ".join(rows) + r" \end{pmatrix}"


def _evaluated(node: Node, context: Context, values: dict[Any, Any] | None = None) -> Any:
    try:
        return evaluate(node, context, values or {})
    except Undefined as error:
        raise ValueFault(f"This is undefined: {error}.") from None
    except Unknown as error:
        raise ValueFault(f"This cannot be computed: {error}.") from None


def _entries(node: Node, context: Context) -> tuple[list["Number"], int]:
    found = _evaluated(node, context)
    if not isinstance(found, Matrix):
        return [Number(node, context, found)], 0
    places = [(row, column) for row in range(1, found.rows + 1) for column in range(1, found.columns + 1)]
    nodes = [make("entry", node, *map(num, place[: 1 if node.shape[1] == ONE else 2])) for place in places]
    return [Number(part, context, entry) for part, entry in zip(nodes, found.entries)], found.columns


def _ends(found: Any) -> tuple[Fraction, Fraction]:
    if hasattr(found, "q"):
        return (Fraction(int(found.p), int(found.q)),) * 2
    if not hasattr(found, "mid"):
        raise ValueFault("This is not a finite number.")
    middle, radius = (
        Fraction(int(m)) * Fraction(2) ** int(e) for m, e in (found.mid().man_exp(), found.rad().man_exp())
    )
    return middle - radius, middle + radius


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
        digits = len(str(abs(_whole(size, places))))
        return places - (digits - figures)

    def rounded(self, places: int) -> str:
        digits = _whole(self.low, places)
        if digits != _whole(self.high, places):
            raise ValueFault("This cannot be computed to so many digits. Ask for fewer.")
        step = Fraction(10) ** -places
        self._confirm(make("rounds", self.node, make("about", num(digits * step), num(step / 2))))
        sign, text = "-" * (digits < 0), latex(num(abs(digits)))
        exponent = len(text) - 1 - places
        if digits and (exponent < -4 or (exponent > 5 and places < 0)):
            return rf"{sign}{text[0]}{'.' * (len(text) > 1)}{text[1:]} \times 10^{{{exponent}}}"
        text = text.rjust(places + 1, "0")
        return sign + (f"{text[:-places]}.{text[-places:]}" if places > 0 else text + "0" * -places * bool(digits))

    def _confirm(self, proposition: Node) -> None:
        if not (self.form is not None and self.form.is_Rational) and not prove(Statement(proposition, self.context)):
            raise ValueFault("Only one of the two engines can compute this, so it is not printed.")

    def exact(self, decimal_data: bool) -> str:
        if self.form is not None and self.form.is_Rational:
            size = abs(self.low)
            text = decimal(size) if decimal_data or size.denominator == 1 else None
            text = "-" * (self.low < 0) + (text or latex(make("div", num(size.numerator), num(size.denominator))))
        else:
            text = self._closed_form()
        return text if 0 < len(text) <= MAX_LENGTH else self._leading_digits()

    def _closed_form(self) -> str:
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
        first = self.places(10)
        places = next((p for p in range(first, first - 10, -1) if _whole(self.low, p) == _whole(self.high, p)), 0)
        return latex(num(int(self.low * Fraction(10) ** places) / Fraction(10) ** places)) + r"\ldots"


def _whole(number: Fraction, places: int) -> int:
    """The number in units of that decimal place. A tie goes away from zero."""
    size = math.floor(abs(number) * Fraction(10) ** places + Fraction(1, 2))
    return -size if number < 0 else size


def series(drawing: Drawing) -> Series:
    low, high = (_ends(_evaluated(end, drawing.context))[0] for end in (drawing.low, drawing.high))
    whole = drawing.parameter.symbol.is_whole
    count = int(high - low) + 1 if whole else CURVE_POINTS
    if high < low or count > MAX_POINTS:
        raise ValueFault(f"A range must go upwards, through at most {MAX_POINTS:,} points.")
    steps = [int(low) + step if whole else low + (high - low) * step / (count - 1) for step in range(count)]

    def coordinate(node: Node, step: int | Fraction) -> float:
        try:
            return float(sum(_ends(_evaluated(node, drawing.context, {drawing.parameter.symbol: step}))) / 2)
        except (ValueFault, OverflowError):
            if whole:
                raise
            return math.nan

    x, y, error = (tuple(coordinate(n, s) for s in steps) if n else () for n in (drawing.x, drawing.y, drawing.error))
    if all(map(math.isnan, y)):
        raise ValueFault("This curve is undefined, or cannot be computed, all along its range.")
    return Series(drawing.span, drawing.kind, x, y, error)
