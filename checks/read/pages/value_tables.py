"""A table outside a `given`, with letters over some columns and formulas in those letters over the others."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from ...core.document import Element, Place
from ...core.reading import Implied
from ...core.report import Problem
from ...core.statement import Statement
from ..formulas.forms import split_call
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
    """What a header says of the entries under it."""

    formula: str
    syntax: Syntax
    unit: str  # LaTeX
    role: str  # "letter", "function" for a new one such as f(x), or "result"


def in_table(scope: Scope, table: Element) -> Iterator[Implied | Problem]:
    """The claims that each entry under a result is its value for that row. The table may also run across the page."""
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
    for (_, *formulas), (header, *values) in pairwise(zip(*rows)):
        if shown_text(header).lower() not in _VALUE_HEADERS:
            continue
        for formula, cell in zip(formulas, values):
            column = _column(scope, formula)
            if column and (entry := _entry(cell, column)):
                claim = f"{column.formula} = {entry}"
                problem = Problem(cell.place, "false", f"The table says that ${claim}$, which is false.", _MEND)
                statements = statements_of(Formula(scope, claim, cell.place))
                yield from (Implied(statement, problem) for statement in statements if is_closed(statement))


def _in_record(scope: Scope, columns: list[_Column | None], cells: Sequence[Element]) -> Iterator[Implied | Problem]:
    """The claim of each result in one row, for that row's letters and functions."""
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
        claim, rounded = f"{column.formula} = {entry}", rf"{column.formula} \approx {entry}"
        read = partial(_statement, scope, functions, values, cell.place)
        statement = read(claim) or read(rounded)  # a table may round to whole numbers, which an equals sign cannot
        if statement and (functions or is_closed(statement)):
            message = f"The table says that ${claim}$ for ${', '.join(values + functions)}$, which is false."
            yield Implied(statement, Problem(cell.place, "false", message, _MEND))
        elif letters & free_letters(column.syntax) and not column.syntax.key and _is_whole(cell):
            message = f"Nothing checks this value of ${column.formula}$."
            yield Problem(cell.place, "unchecked-number", message, r"Print it with `\val`, or mark it as a `mention`.")


def _statement(scope: Scope, definitions: list[str], values: list[str], place: Place, claim: str) -> Statement | None:
    """The claim after these definitions and under these values, if it can be read."""
    provisos = [Proviso("if", value) for value in values]
    formula = Formula(scope.inner(), ", ".join([*definitions, claim]), place, provisos=provisos)
    return next(iter(statements_of(formula)), None)


def _column(scope: Scope, header: Element) -> _Column | None:
    """The column under a header that is one formula, with perhaps a name and a unit."""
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
    letter, arguments = split_call(header)
    name = scope.names.get(letter.key or "")
    if header.kind == "name" and (name is None or name.variable is not None):
        return "letter"
    is_new_function = letter.kind == "name" and name is None and bool(arguments)
    return "function" if is_new_function and letter.text not in ("E", "P") else "result"


def _entry(cell: Element, column: _Column) -> str:
    """The LaTeX of the cell's value with the column's unit, or "" if it holds none."""
    if _is_whole(cell):
        return shown_text(cell).replace(",", "").strip("$") + column.unit
    try:
        return number_of(cell) + column.unit
    except Unreadable:
        return ""


def _is_whole(cell: Element) -> bool:
    """Whether it holds a whole number that is no mention."""
    marked = any("mention" in part.classes for part in cell.walk())
    return not marked and re.fullmatch(r"\$?[-−]?[0-9]+(?:,[0-9]{3})*\$?", shown_text(cell)) is not None
