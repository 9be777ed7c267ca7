"""What a figure's spans ask to have drawn."""

from ..document import Element
from ..reading import Drawing
from ..tree import ONE, Node, Symbol, make, substitute, var
from .closing import bare, context_of, is_closed, with_data
from .meaning import reader_in
from .parser import parse
from .quantities import measured, one_unit
from .reader import Reader
from .scope import Scope
from .syntax import Syntax, fault
from .types import shared
from .units import Unit, as_node

Axes = dict[int, Unit]


def axes_of(figure: Element) -> Axes:
    return {}


def drawing(scope: Scope, span: Element, kind: str, axes: dict[int, Unit]) -> Drawing:
    """`axes` holds the unit of each axis, which the figure's first drawing settles."""
    sources = [part.text for part in span.walk() if part.kind == "math"]
    shown, *ranges = (item for source in sources or ["{}"] for item in _items(source))
    reader = reader_in(scope)
    if ranges:
        reader, body, parameter, low, high = _over_range(reader, shown, ranges)
    else:
        body = _coordinates(reader, shown, None)
        free = reader.free_indices(make("add", *body))
        parameter, low, high = free[0] if free else (var(Symbol("", 0, True)), ONE, ONE)
    low, high, *body = (with_data(reader.shapes.settled(part), scope) for part in (low, high, *body))
    if not parameter.symbol.integer and (unit := one_unit(high, shown)):
        low, high = measured(low, unit), measured(high, unit)
        body = [substitute(part, {parameter.symbol: make("mul", parameter, as_node(unit))}) for part in body]
    for part in (low, high, *body):
        if not is_closed(substitute(part, {parameter.symbol: ONE}), scope):
            raise fault(
                "no-value", shown, "This drawing depends on a letter that has no data.", "Give it a value or a range."
            )
    units = [one_unit(substitute(part, {parameter.symbol: ONE}), shown) for part in body[:2]]
    x, y, *error = (measured(part, axes.setdefault(min(at, 1), units[min(at, 1)])) for at, part in enumerate(body))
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
    binding = reader.bind(letter, integer=whole)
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
