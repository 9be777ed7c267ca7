"""What a figure's spans ask to have drawn."""

import re
from dataclasses import dataclass, field
from fractions import Fraction

from ...core.document import Element
from ...core.reading import Drawing
from ...core.sorts import Sort
from ...tree import ONE, ZERO, Node, Symbol, make, substitute, var
from ..meaning.lists import shared
from ..meaning.reader import Reader
from ..meaning.rules import reader_in
from ..meaning.scope import Scope
from ..meaning.with_data import bare, context_of, is_closed, with_data
from ..numbers.estimates import estimate, within
from ..syntax.nodes import Syntax, fault
from ..syntax.parser import parse
from ..units import Unit, as_node, dimension, in_base_units, unit_latex
from ..units.algebra import Powers, power, product
from ..units.spelling import powers_of
from ..units.table import ZEROS
from .quantities import measured, measured_change, one_unit

# The ways in which a label ends in its unit: `$t$ / s`, `time (s)`, `time [s]`, `time in hours`, `t, s`.
_UNIT_OF_LABEL = (r"[^/]*/(.+)", r".*?\((.+)\)", r".*\[(.+)\]", r".*\bin\s(.+?)\)?", r".*,(.+)")
_POWER_OF_TEN = re.compile(r"\s*(?:\\times|×)?\s*10\^\{?(-?[0-9]{1,2})\}?")


@dataclass
class Axes:
    labels: tuple[str, str]
    units: dict[int, Unit] = field(default_factory=dict)  # of each axis, which the first drawing on it settles

    def unit(self, axis: int, value: Node, at: Syntax) -> Unit:
        """The axis's unit, which must fit this value and the axis's label."""
        if value == ZERO:
            return {}
        own = one_unit(value, at) or {}
        unit = self.units.setdefault(axis, own) or {}
        if dimension(own) != dimension(unit):
            message = f"The ${'xy'[axis]}$ axis is in {_named(unit)}, and this drawing is in {_named(own)}."
            raise fault("units", at, message, r"Give its data or its range the unit, as in `[0, 5\,\mathrm{s}]`.")
        label = _unit_of_label(self.labels[axis])
        if label and unit and not _is_same(label, unit):
            message = f"The label `{self.labels[axis]}` names another unit than the {_named(unit)} that is drawn."
            raise fault("units", at, message, "Mend the label, or divide what is drawn by the label's unit.")
        return unit


def axes_of(figure: Element) -> Axes:
    return Axes((figure.attributes.get("x", ""), figure.attributes.get("y", "")))


def _named(unit: Powers) -> str:
    return f"${unit_latex(unit)}$" if unit else "pure numbers"


def _unit_of_label(label: str) -> tuple[int, Powers] | None:
    """The power of ten and the unit that a label ends in. An italic letter is a quantity, and no unit."""
    for pattern in _UNIT_OF_LABEL:
        if not (match := re.fullmatch(pattern, label.strip())):
            continue
        parts = ("$" * (label.strip()[: match.start(1)].count("$") % 2) + match[1]).split("$")
        if any(re.search(r"[A-Za-z]", re.sub(r"\\(?:mathrm|text|si)\{.*\}|\\[A-Za-z]+", "", p)) for p in parts[1::2]):
            continue
        text = " ".join(parts).strip().replace(r"\si{", r"\text{")
        ten = _POWER_OF_TEN.match(text)
        if found := powers_of(text[ten.end() :] if ten else text):
            return int(ten[1]) if ten else 0, found
    return None


def _is_same(label: tuple[int, Powers], drawn: Powers) -> bool:
    tens, named = label
    ratio = as_node(product([named, power(drawn, -1)]))
    size = estimate(in_base_units(ratio))
    zeros = [unit.keys() & ZEROS.keys() if len(unit) == 1 else set() for unit in (named, drawn)]
    alike = dimension(named) == dimension(drawn) and zeros[0] == zeros[1]
    return alike and size is not None and within(size, Fraction(10) ** -tens)


def drawing(scope: Scope, span: Element, kind: str, axes: Axes) -> Drawing:
    sources = [part.text for part in span.walk() if part.kind == "math"]
    shown, *ranges = (item for source in sources or ["{}"] for item in _items(source))
    reader = reader_in(scope)
    if ranges:
        reader, body, parameter, low, high = _over_range(reader, shown, ranges)
    else:
        body = _coordinates(reader, shown, None)
        free = reader.free_indices(make("add", *body))
        parameter, low, high = free[0] if free else (var(Symbol("", 0, Sort.WHOLE)), ONE, ONE)
    low, high, *body = (with_data(reader.shapes.settled(part), scope) for part in (low, high, *body))
    if not parameter.symbol.is_whole and (unit := one_unit(make("add", high, low), shown)):
        low, high = measured(low, unit, shown), measured(high, unit, shown)
        body = [substitute(part, {parameter.symbol: make("mul", parameter, as_node(unit))}) for part in body]
    for part in (low, high, *body):
        if not is_closed(substitute(part, {parameter.symbol: ONE}), scope):
            raise fault(
                "no-value", shown, "This drawing depends on a letter that has no data.", "Give it a value or a range."
            )
    samples = [substitute(part, {parameter.symbol: ONE}) for part in body]
    units = [axes.unit(min(at, 1), sample, shown) for at, sample in enumerate(samples)]
    x, y = (measured(part, unit, shown) for part, unit in zip(body[:2], units))
    error = [measured_change(part, units[2]) for part in body[2:]]
    return Drawing(span.place, kind, context_of(scope), parameter, bare(low), bare(high), x, y, *error)


def _items(source: str) -> list[Syntax]:
    first, *rest = parse(source).items
    return shared((first, *rest)) if first.kind == "chain" else [first, *shared(tuple(rest))]


def _over_range(reader: Reader, shown: Syntax, ranges: list[Syntax]) -> tuple[Reader, list[Node], Node, Node, Node]:
    letter, *rest = ranges[0].args or (shown,)
    whole = ranges[0].kind == "range"
    ends = (rest[1], rest[-1]) if whole else rest[1].args[0].items if len(rest) == 2 and rest[1].kind == "group" else ()
    if len(ranges) > 1 or len(ends) != 2:
        raise fault("syntax", shown, r"Give one range, as in `t \in [0, 5]` or `N = 1, \dots, 10`.")
    binding = reader.bind(letter, sort=Sort.WHOLE if whole else Sort.REAL)
    body = [binding.capture(part) for part in _coordinates(binding.reader, shown, binding.variable)]
    return reader, body, binding.variable, reader.scalar(ends[0]), reader.scalar(ends[1])


def _coordinates(reader: Reader, shown: Syntax, parameter: Node | None) -> list[Node]:
    """x, y and perhaps the error of y."""
    pair = shown.args[0].items if shown.kind == "group" else ()
    if len(pair) == 2:
        return [reader.scalar(part) for part in (pair[0], *(pair[1].args if pair[1].kind == "pm" else pair[1:]))]
    if parameter is None:
        raise fault("syntax", shown, r"Draw a pair, as in `(x_i, y_i \pm \sigma_i)`, or an expression with its range.")
    return [parameter, reader.scalar(shown)]
