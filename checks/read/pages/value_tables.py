"""A table outside a `given`, with letters over some columns and formulas in those letters over the others."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, pairwise
from typing import NamedTuple

from ...core.document import Element, Place
from ...core.reading import Implied
from ...core.report import Problem
from ...core.statement import Statement
from ..formulas.forms import split_call
from ..formulas.formula import Formula, Proviso
from ..meaning.scope import Scope
from ..prose.implied import is_closed, statements_of
from ..prose.numerals import has_letters
from ..syntax.nodes import Syntax, Unreadable
from ..syntax.parser import parse
from ..syntax.reach import free_letters
from .arrays import arrays_in
from .cells import is_mention, number_of, shown_text
from .column_sums import in_column, in_synthetic_division, is_column_sum, is_synthetic_division
from .function_tables import in_function_table

_HEADING = re.compile(
    r"(?P<name>[^$]*)\$(?P<formula>[^$]+)\$\s*(?:(?:/|in\s)\s*(?P<bare>\S+)|[(\[](?P<unit>[^$]+)[)\]])?"
)
_VALUE_HEADERS = ("value", "exact value", "result", "answer")
_DERIVATIVE = re.compile(r"['′]|\\(?:prime|partial|int|d?dot)\b|frac\s*\{\s*d")
_MEND = r"Mend it, or print it with `\val`."


class _Column(NamedTuple):
    """What a header says of the entries under it."""

    formula: str
    syntax: Syntax
    unit: str  # LaTeX
    role: str  # "letter", "function" for a new one such as f(x), or "result"


def in_arrays(scope: Scope, formula: Element) -> Iterator[Implied | Problem]:
    """The claims of each table and column sum in a formula that has no relation."""
    for array in arrays_in(formula):
        if is_column_sum(array):
            yield from in_column(scope, array)
        elif is_synthetic_division(array):
            yield from in_synthetic_division(scope, array)
        elif array.is_table:
            yield from in_table(scope, array.as_table())


def column_sums_in(formula: Element) -> list[tuple[int, int]]:
    """Their spans, in which every number is checked or refused."""
    return [array.span for array in arrays_in(formula) if is_column_sum(array)]


def in_table(scope: Scope, table: Element) -> Iterator[Implied | Problem]:
    """The claims that each entry under a result is its value for that row. The table may also run across the page."""
    rows = [row.children for row in table.children]
    yield from _listed_values(scope, rows)
    across = list(zip(*rows))
    runs_across = bool(in_function_table(scope, across))
    for headers, *records in (across,) if runs_across else (rows, across):
        derived = in_function_table(scope, [headers, *records])
        yield from chain.from_iterable(derived.values())
        columns = [None if at in derived else _column(scope, cell) for at, cell in enumerate(headers)]
        columns = _without_sampled_derivatives(columns)
        if derived or _are_headers(columns):
            for record in records:
                yield from _in_record(scope, columns, record)
            return


def _are_headers(columns: list[_Column | None]) -> bool:
    """Whether they name both inputs and results. A multiple of π is an entry of a table that runs the other way."""
    roles = {column.role for column in columns if column and free_letters(column.syntax) - {r"\pi"}}
    return "result" in roles and len(roles) > 1


def _without_sampled_derivatives(columns: list[_Column | None]) -> list[_Column | None]:
    """Where a new function is listed at points, its derivatives there are data too: its values do not fix them."""
    roles = {column.role for column in columns if column}
    if not roles >= {"letter", "function"}:
        return columns
    return [None if column and _DERIVATIVE.search(column.formula) else column for column in columns]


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
        elif letters & free_letters(column.syntax) and not column.syntax.key and _is_exact(cell):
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
    is_new_function = letter.kind == "name" and name is None and any(map(free_letters, arguments))
    return "function" if is_new_function and letter.text not in ("E", "P") else "result"


def _entry(cell: Element, column: _Column) -> str:
    """The LaTeX of the cell's value with the column's unit, or "" if it holds none."""
    if _is_whole(cell):
        return shown_text(cell).replace(",", "").strip("$") + column.unit
    try:
        return number_of(cell) + column.unit
    except Unreadable:
        return ""


def _is_exact(cell: Element) -> bool:
    """Whether it holds a whole number, or a formula in whole numbers. A decimal is refused wherever it stands."""
    text = shown_text(cell)
    is_formula = re.fullmatch(r"\$[^$.%]*[0-9][^$.%]*\$", text) is not None
    return _is_whole(cell) or (is_formula and not has_letters(text))


def _is_whole(cell: Element) -> bool:
    """Whether it holds a whole number that is no mention."""
    return not is_mention(cell) and re.fullmatch(r"\$?[-−]?[0-9]+(?:,[0-9]{3})*\$?", shown_text(cell)) is not None
