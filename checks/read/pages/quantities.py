r"""What `\val` and `\plug` ask to have computed."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction

from ...core.plugging import plugged
from ...core.reading import Quantity
from ...tree import ONE, SETS, ZERO, Node, make
from ..meaning.reader import Reader
from ..meaning.rules import reader_in
from ..meaning.scope import Scope
from ..meaning.with_data import context_of, is_closed, with_data
from ..numbers.estimates import holds
from ..numbers.prose_units import unit_after
from ..syntax.lexer import tokenize
from ..syntax.nodes import Syntax, Unreadable, fault
from ..syntax.parser import Parser
from ..units import Unit, as_node, dimension, has_units, in_base_units, unit_latex, unit_of
from ..units.readings import is_angle, magnitudes
from ..units.spelling import powers_of
from ..units.table import entry, is_noun
from ..units.temperatures import on_one_scale, scale_of

MAX_DIGITS = 50
_RIDERS = ("count", "rad", "sr", "%", "°")  # nobody prints an arc in metre radians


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
    unit, shown = _shown_in(make("add", *values), syntax, after)
    plug = syntax.kind == "plug"
    expression = values[0] if plug else measured(values[0], unit, syntax)
    error = measured_change(values[1], unit) if values[1:] else None
    numbers = [node.value for value in values for node in value.walk() if node.op == "num"]
    return Quantity(
        expression,
        context_of(scope),
        "" if plug else shown,
        error,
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
    """The unit to print a value in: that of its data, without the pure numbers that only ride along."""
    if not has_units(value):
        return {}
    with _placed(at):
        unit, scale = unit_of(value), scale_of(value)
    if unit is None:
        raise fault("units", at, "This has no one unit.", "Print its entries or parts one at a time.")
    if scale and dimension(unit) == {"K": 1}:
        return {scale: Fraction(1)}
    above = [name for name, power in unit.items() if power > 0]
    riders = [name for name in unit if (known := entry(name)) and known.name in _RIDERS]
    kept = {name: power for name, power in unit.items() if name not in riders or (above == [name] and power == 1)}
    return kept | {name: -Fraction(1) for name in riders if is_noun(name) and unit[name] == -1 and kept}


def _shown_in(value: Node, at: Syntax, after: str) -> tuple[Unit, str]:
    """The unit to measure a value in, and what to print of it. Nothing, if the prose goes on to name the unit."""
    own = one_unit(value, at)
    with _placed(at):
        text = unit_after(after)
    if text is None or not (own or has_units(value) or is_angle(value)):
        return own, unit_latex(own)
    named = powers_of(text) or {}
    if at.kind == "plug" or dimension(named) != dimension(own or {}):
        printed = f"in ${unit_latex(own)}$" if own else "as a pure number"
        message = f"This is printed {printed}, and the text goes on with the unit `{text}`."
        raise fault("units", at, message, "Delete the unit from the text, or mend it.")
    return named, ""


def measured(value: Node, unit: Unit, at: Syntax) -> Node:
    """The number that stands before this unit, where the two together must read back as the value."""
    if not has_units(value) and not unit:
        return value
    with _placed(at):
        point, origin = on_one_scale((value, make("mul", ZERO, as_node(unit))))
        if (point, origin.op) != (value, "mul"):
            zero = make("mul", origin, Node("ones", shape=point.shape)) if point.shape else origin
            point = make("add", point, make("neg", zero))
        number = measured_change(point, unit)
        if (
            not value.free
            and holds(plugged(magnitudes(make("eq", value, make("mul", number, as_node(unit)))))) is False
        ):
            hint = r"Write the factor `2\pi` where it belongs, and give the data in one kind of unit."
            raise Unreadable("ambiguous", "Readers would disagree on how these units convert.", hint=hint)
    return number


def measured_change(value: Node, unit: Unit) -> Node:
    """An error or a difference in this unit, whose zero does not matter."""
    size = in_base_units(as_node(unit))
    return in_base_units(value) if size == ONE else make("div", in_base_units(value), size)


@contextmanager
def _placed(at: Syntax) -> Iterator[None]:
    try:
        yield
    except Unreadable as error:
        error.default_place(at)
        raise
