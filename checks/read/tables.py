"""A table in a `given`: each header names a family, and its column is that family's data."""

from ..document import Element
from ..tree import ONE, Node, make, num
from .closing import with_data
from .givens import Assumer
from .meaning import reader_in
from .parser import parse
from .scope import Scope
from .syntax import Syntax, Unreadable


class BadCell(Exception):
    def __init__(self, cell: Element, error: Unreadable) -> None:
        self.cell, self.error = cell, error


def with_table(scope: Scope, table: Element) -> Scope:
    header, *rows = (row.children for row in table.children)
    for column, head in enumerate(header):
        if any(part.kind == "math" for part in head.walk()):  # a header in words labels the rows
            scope = _with_column(scope, head, [row[column] for row in rows])
    return scope


def label_cells(table: Element) -> list[Element]:
    """The cells of the columns that are headed in words. They hold no data, so they are read as ordinary text."""
    columns = zip(*(row.children for row in table.children))
    return [cell for cells in columns if all(part.kind != "math" for part in cells[0].walk()) for cell in cells]


def _source(cell: Element) -> str:
    return " ".join(part.text for part in cell.walk() if part.kind in ("math", "text")).strip()


def _with_column(scope: Scope, head: Element, cells: list[Element]) -> Scope:
    values = [_value(scope, cell) for cell in cells]
    try:
        letter, unit = _header(scope, head)
        column = Node("matrix", tuple(values), shape=(num(len(values)), ONE))
        family = scope.names.get(letter.args[0].key or "") if letter.kind == "sub" and letter.text.isalpha() else None
        letter = letter.args[0] if family and family.indices else letter
        name = scope.names.get(letter.key or "")
        if name and name.runs:
            low = name.runs.low
            if low.op != "num" or values != [num(low.value + step) for step in range(len(values))]:
                raise Unreadable("data", "An index's column must count the rows from the start of its range.")
            return scope
        assumer = Assumer(scope, _source(head), head.place)
        if (
            not values
            or letter.key is None
            or not assumer.fix(letter, make("mul", column, unit) if unit != ONE else column, letter)
        ):
            hint = "Name a declared family that has no data in this scope yet, and give it at least one row."
            raise Unreadable("data", "This column cannot be taken as data.", hint=hint)
    except Unreadable as error:
        raise BadCell(head, error) from None
    return assumer.scope


def _header(scope: Scope, head: Element) -> tuple[Syntax, Node]:
    r"""`y_i`, `y_i / \mathrm{V}`, or the unit in words: `$y_i$ / V`, `$y_i$ (V)`."""
    first, *rest = (part for part in head.walk() if part.kind == "math" or (part.kind == "text" and part.text.strip()))
    while first.kind != "math":
        first, *rest = rest
    words = "".join(part.text if part.kind == "math" else _as_unit(part.text) for part in rest)
    syntax = parse(first.text + ("/" + words.lstrip("/") if words else ""))
    if syntax.kind == "product" and syntax.args[-1].kind == "group":
        syntax = syntax._replace(kind="slash")
    if syntax.kind != "slash" or len(syntax.args) != 2:
        return syntax, ONE
    unit = reader_in(scope).scalar(syntax.args[1])
    if unit.free:
        raise Unreadable(
            "data", "Only a unit or a number can divide a header.", hint=r"Write it as in `y_i / \mathrm{V}`."
        )
    return syntax.args[0], unit


def _as_unit(text: str) -> str:
    bare = text.strip(" /()[]").removeprefix("in ")
    return rf"\mathrm{{{bare}}}" if bare else ""


def _value(scope: Scope, cell: Element) -> Node:
    try:
        syntax = parse(_source(cell) or "{}")
        if syntax.kind in ("list", "nothing"):
            hint = "Write one number, with a decimal point and no thousands separator."
            raise Unreadable("data", "This cell does not hold one number.", hint=hint)
        value = with_data(reader_in(scope).scalar(syntax), scope)
        if value.free:
            raise Unreadable("data", "This cell does not hold a number.")
    except Unreadable as error:
        raise BadCell(cell, error) from None
    return value
