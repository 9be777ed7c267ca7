"""A table outside a `given`, with letters over some columns and formulas in those letters over the others."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...core.document import Element
from ...core.reading import Implied
from ...core.report import Problem
from ..formulas.formula import Formula, Proviso
from ..meaning.scope import Scope
from ..prose.implied import is_closed, statements_of
from ..syntax.nodes import Syntax, Unreadable
from ..syntax.parser import parse
from ..syntax.reach import free_letters
from .cells import number_of, shown_text

_HEADING = re.compile(
    r"(?P<name>[^$]*)\$(?P<formula>[^$]+)\$\s*(?:(?:/|in\s)\s*(?P<bare>\S+)|[(\[](?P<unit>[^$]+)[)\]])?"
)
_VALUE_HEADERS = ("value", "exact value", "result", "answer")
_MEND = r"Mend it, or print it with `\val`."


class _Column(NamedTuple):
    formula: str
    syntax: Syntax
    unit: str  # LaTeX
    role: str  # "letter", "function" for a new one such as f(x), or "result"


def in_table(scope: Scope, table: Element) -> Iterator[Implied | Problem]:
    """Each entry under a result is its value for that row. The table may also run across the page."""
    rows = [row.children for row in table.children]
    yield from _listed_values(scope, rows)
    for headers, *records in (rows, list(zip(*rows))):
        columns = [_column(scope, cell) for cell in headers]
        roles = {column.role for column in columns if column and free_letters(column.syntax)}
        if "result" in roles and len(roles) > 1:
            for record in records:
                yield from _in_record(scope, columns, record)
            return


def _listed_values(scope: Scope, rows: list[tuple[Element, ...]]) -> Iterator[Implied]:
    """Under the header "value", each entry is that of the formula before it."""
    header, *records = rows
    for at in (at for at in range(1, len(header)) if shown_text(header[at]).lower() in _VALUE_HEADERS):
        for record in records:
            column = _column(scope, record[at - 1])
            if column and (entry := _entry(record[at], column)):
                claim, place = f"{column.formula} = {entry}", record[at].place
                problem = Problem(place, "false", f"The table says that ${claim}$, which is false.", _MEND)
                statements = statements_of(Formula(scope, claim, place))
                yield from (Implied(statement, problem) for statement in statements if is_closed(statement))


def _in_record(scope: Scope, columns: list[_Column | None], cells: Sequence[Element]) -> Iterator[Implied | Problem]:
    entries = [(column, cell, _entry(cell, column)) for column, cell in zip(columns, cells) if column]
    inputs = [(column, entry) for column, _, entry in entries if column.role != "result"]
    if not all(entry for _, entry in inputs):
        return
    values = [f"{column.formula} = {entry}" for column, entry in inputs if column.role == "letter"]
    functions = [f"{column.formula} := {entry}" for column, entry in inputs if column.role == "function"]
    letters = {letter for column, _ in inputs for letter in free_letters(column.syntax)}
    for column, cell, entry in entries:
        if column.role != "result" or not entry:
            continue
        claim = f"{column.formula} = {entry}"
        provisos = [Proviso("if", value) for value in values]
        # A table may round to whole numbers, which an equals sign cannot.
        sources = (", ".join([*functions, f"{column.formula} {sign} {entry}"]) for sign in ("=", r"\approx"))
        readings = (statements_of(Formula(scope.inner(), source, cell.place, provisos=provisos)) for source in sources)
        statements = next(filter(None, readings), None)
        message = f"The table says that ${claim}$ for ${', '.join(values + functions)}$, which is false."
        if statements and (functions or is_closed(statements[0])):
            yield Implied(statements[0], Problem(cell.place, "false", message, _MEND))
        elif letters & free_letters(column.syntax) and not column.syntax.key and _is_whole(cell):
            message = f"Nothing checks this value of ${column.formula}$."
            yield Problem(cell.place, "unchecked-number", message, r"Print it with `\val`, or mark it as a `mention`.")


def _column(scope: Scope, header: Element) -> _Column | None:
    heading = _HEADING.fullmatch(shown_text(header))
    if not heading or re.search(r"\b(?:of|in|at|per|log|ln)\b", heading["name"]):
        return None
    try:
        syntax = parse(heading["formula"])
    except Unreadable:
        return None
    unit = heading["bare"] or heading["unit"]
    return _Column(heading["formula"], syntax, rf"\,\mathrm{{{unit}}}" if unit else "", _role(scope, syntax))


def _role(scope: Scope, header: Syntax) -> str:
    letter, *brackets = header.factors
    name = scope.names.get(letter.key or "")
    if letter.kind == "name" and not brackets and (name is None or name.variable is not None):
        return "letter"
    is_new_function = letter.kind == "name" and name is None and [part.kind for part in brackets] == ["group"]
    return "function" if is_new_function and letter.text not in ("E", "P") else "result"


def _entry(cell: Element, column: _Column) -> str:
    if _is_whole(cell):
        return shown_text(cell).replace(",", "").strip("$") + column.unit
    try:
        return number_of(cell) + column.unit
    except Unreadable:
        return ""


def _is_whole(cell: Element) -> bool:
    marked = any("mention" in part.classes for part in cell.walk())
    return not marked and re.fullmatch(r"\$?[-−]?[0-9]+(?:,[0-9]{3})*\$?", shown_text(cell)) is not None
