r"""What `\val`, `\plug` and a figure's spans ask to have computed."""

import re
from collections.abc import Iterator

from ..document import Element
from ..reading import Drawing, Quantity
from ..tree import ONE, SETS, Node, Symbol, make, substitute, var
from .closing import bare, context_of, is_closed, with_data
from .lexer import tokenize
from .meaning import reader_in
from .parser import Parser, parse
from .reader import Reader
from .scope import Scope
from .syntax import Syntax, Unreadable, fault
from .types import shared
from .units import Unit, as_node, has_units, unit_latex, unit_of

MAX_DIGITS = 50


def requests(source: str) -> Iterator[Syntax]:
    r"""Each `\val` and `\plug`, whether or not the rest of the formula can be read."""
    tokens = tokenize(source) if r"\val" in source or r"\plug" in source else []
    end = 0
    for at, token in enumerate(tokens):
        if token.text in (r"\val", r"\plug") and token.start >= end:
            found = Parser(tokens[at:]).argument()
            end = found.end
            yield found


def quantity(scope: Scope, syntax: Syntax) -> Quantity:
    option = re.fullmatch(r"(?:([0-9]{1,2})(sf)?)?", syntax.text)
    if not option or not (0 if option[2] is None else 1) <= int(option[1] or 1) <= MAX_DIGITS:
        raise fault(
            "syntax", syntax, f"Write `[3]` for decimals or `[2sf]` for significant figures, up to {MAX_DIGITS}."
        )
    reader, content = reader_in(scope), syntax.args[0]
    values = [_closed(reader, part) for part in (content.args if content.kind == "pm" else [content])]
    if len(values) > 1 and (syntax.kind == "plug" or any(value.shape for value in values)):
        raise fault("unsupported", syntax, r"`\pm` can be printed only by `\val`, between two numbers.")
    unit = _unit(make("add", *values), syntax)
    plug = syntax.kind == "plug"
    expression, *error = (value if plug else _measured(value, unit) for value in values)
    numbers = [node.value for value in values for node in value.walk() if node.op == "num"]
    return Quantity(
        expression,
        context_of(scope),
        "" if plug else unit_latex(unit),
        error[0] if error else None,
        decimals=int(option[1]) if option[1] and not option[2] else None,
        figures=int(option[1]) if option[2] else None,
        decimal_data=any(number.denominator > 1 for number in numbers),
        plug=plug,
    )


def _closed(reader: Reader, syntax: Syntax) -> Node:
    value = reader.term(syntax)
    if len(free := reader.free_indices(value)) == 1 and free[0].low == ONE and not value.shape:
        value = make("tabulate", free[0].variable, value, ONE, free[0].high)
    value = reader.shapes.settled(value)
    if value.op in SETS:
        raise fault("unsupported", syntax, "A set cannot be printed.", "Print the expression that it equals.")
    if not is_closed(value, reader.scope):
        symbols = sorted(with_data(value, reader.scope).free)
        if blocked := [reader.scope.spoiled[symbol] for symbol in symbols if symbol in reader.scope.spoiled]:
            raise fault("blocked", syntax, blocked[0])
        letters = ", ".join(f"${symbol.name}$" for symbol in symbols)
        raise fault(
            "no-value", syntax, f"This has no single value: it depends on {letters}.", "Give data in a `given`."
        )
    return with_data(value, reader.scope)


def _unit(value: Node, at: Syntax) -> Unit:
    try:
        unit = unit_of(value) if has_units(value) else {}
    except Unreadable as error:
        raise fault(error.code, at, error.message, error.hint) from None
    if unit is None:
        raise fault("units", at, "This has no one unit.", "Print its entries or parts one at a time.")
    return unit


def _measured(value: Node, unit: Unit) -> Node:
    size = bare(as_node(unit))
    return bare(value) if size == ONE else make("div", bare(value), size)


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
    if not parameter.symbol.integer and (unit := _unit(high, shown)):
        low, high = _measured(low, unit), _measured(high, unit)
        body = [substitute(part, {parameter.symbol: make("mul", parameter, as_node(unit))}) for part in body]
    for part in (low, high, *body):
        if not is_closed(substitute(part, {parameter.symbol: ONE}), scope):
            raise fault(
                "no-value", shown, "This drawing depends on a letter that has no data.", "Give it a value or a range."
            )
    units = [_unit(substitute(part, {parameter.symbol: ONE}), shown) for part in body[:2]]
    x, y, *error = (_measured(part, axes.setdefault(min(at, 1), units[min(at, 1)])) for at, part in enumerate(body))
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
