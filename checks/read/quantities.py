r"""What `\val` and `\plug` ask to have computed."""

import re
from collections.abc import Iterator

from ..reading import Quantity
from ..tree import ONE, SETS, Node, make
from .closing import bare, context_of, is_closed, with_data
from .lexer import tokenize
from .meaning import reader_in
from .parser import Parser
from .reader import Reader
from .scope import Scope
from .syntax import Syntax, Unreadable, fault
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


def quantity(scope: Scope, syntax: Syntax, after: str = "") -> Quantity:
    """`after` is the prose that follows, if the request ends its formula."""
    option = re.fullmatch(r"(?:([0-9]{1,2})(sf)?)?", syntax.text)
    if not option or not (0 if option[2] is None else 1) <= int(option[1] or 1) <= MAX_DIGITS:
        raise fault(
            "syntax", syntax, f"Write `[3]` for decimals or `[2sf]` for significant figures, up to {MAX_DIGITS}."
        )
    reader, content = reader_in(scope), syntax.args[0]
    values = [_closed(reader, part) for part in (content.args if content.kind == "pm" else [content])]
    if len(values) > 1 and (syntax.kind == "plug" or any(value.shape for value in values)):
        raise fault("unsupported", syntax, r"`\pm` can be printed only by `\val`, between two numbers.")
    unit = one_unit(make("add", *values), syntax)
    plug = syntax.kind == "plug"
    expression, *error = (value if plug else measured(value, unit) for value in values)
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


def one_unit(value: Node, at: Syntax) -> Unit:
    try:
        unit = unit_of(value) if has_units(value) else {}
    except Unreadable as error:
        raise fault(error.code, at, error.message, error.hint) from None
    if unit is None:
        raise fault("units", at, "This has no one unit.", "Print its entries or parts one at a time.")
    return unit


def measured(value: Node, unit: Unit) -> Node:
    size = bare(as_node(unit))
    return bare(value) if size == ONE else make("div", bare(value), size)
