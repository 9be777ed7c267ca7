"""Claims that a page makes without a relation: in words between formulas, or in a table of values.

They get no tick, since the words may mean something else. But the page does not pass while one is false.
"""

import re
from collections.abc import Iterator

from ...core.document import Element, Place
from ...core.reading import Implied
from ...core.report import Problem
from ...core.statement import Statement
from ..formulas.formula import Formula, Proviso
from ..meaning.scope import Scope
from ..syntax.nodes import Unreadable
from ..syntax.parser import parse
from .sentences import Worded

_LOG_OF_TEN = re.compile(r"\bp(?:O?H|K)\b|\bdB\b|decibel|Richter|absorbance")
_LOG_WITHOUT_BASE = re.compile(r"\\log(?![a-zA-Z]|\s*_)")
_DEPENDENT = re.compile(
    r"(?<!not )\b(?:dependent|correlated)\b|without replacement|\bsame (?:toss|roll|draw|trial|card)"
)


def in_words(scope: Scope, formula: Element, said: Worded) -> Iterator[Implied]:
    """The last member of the formula is what the words after it say."""
    try:
        whole, right = parse(formula.text), parse(said.right)
    except Unreadable:
        return
    last = whole.args[-1] if whole.kind == "chain" else whole
    claim = f"{formula.text[last.start : last.end]} {said.relation} {said.right}"
    for statement in _statements(scope, claim, formula.place) if right.kind != "chain" else ():
        sides = statement.proposition.args
        if not statement.proposition.free or not (said.weak or any(side.op == "var" for side in sides)):
            message = f"The words after this say that ${claim}$, which is false."
            yield Implied(statement, Problem(formula.place, "false", message, "Mend it, or mark it as `.mention`."))


def in_table(scope: Scope, table: Element) -> Iterator[Implied]:
    """Each entry under a formula is its value, at the values in the entries under single letters."""
    rows = [row.children for row in table.children]
    for headers, *records in (rows, list(zip(*rows))):
        heads = [_formula_in(cell) for cell in headers]
        letters = [at for at, head in enumerate(heads) if head and _is_variable(scope, head)]
        for record in records if letters else ():
            entries = [_entry(cell) for cell in record]
            provisos = [Proviso("if", f"{heads[at]} = {entries[at]}") for at in letters]
            for at, head in enumerate(heads):
                if head and entries[at] and at not in letters and all(entries[at] for at in letters):
                    yield from _tabulated(scope, f"{head} = {entries[at]}", provisos, record[at].place)


def _tabulated(scope: Scope, claim: str, provisos: list[Proviso], place: Place) -> Iterator[Implied]:
    for statement in _statements(scope, claim, place, provisos):
        if not statement.proposition.free:
            where = " and ".join(f"${proviso.source}$" for proviso in provisos)
            message = f"The table says that ${claim}$ for {where}, which is false."
            yield Implied(statement, Problem(place, "false", message, r"Mend it, or print it with `\val`."))


def _statements(scope: Scope, claim: str, place: Place, provisos: list[Proviso] | None = None) -> list[Statement]:
    formula = Formula(scope, claim, place, provisos=provisos or ())
    formula.read(given=False)
    return [link.statement for link in formula.links if isinstance(link.statement, Statement)]


def _formula_in(cell: Element) -> str:
    parts = [part for part in cell.walk() if part.text.strip()]
    return parts[0].text if len(parts) == 1 and parts[0].kind == "math" else ""


def _entry(cell: Element) -> str:
    text = "".join(part.text for part in cell.walk()).strip()
    return _formula_in(cell) or (text if re.fullmatch(r"[-−]?[0-9]+", text) else "")


def _is_variable(scope: Scope, head: str) -> bool:
    try:
        letter = parse(head)
    except Unreadable:
        return False
    name = scope.names.get(letter.key or "")
    return letter.kind == "name" and (name is None or name.variable is not None)


def logarithms_of_ten(page: Element) -> Iterator[Problem]:
    r"""On a page about acidity or decibels, a reader takes `\log` to be in base 10."""
    parts = [part for part in page.walk() if part.kind in ("text", "math")]
    if any(_LOG_OF_TEN.search(part.text) for part in parts):
        for part in parts:
            if part.kind == "math" and "=" in part.text and (found := _LOG_WITHOUT_BASE.search(part.text)):
                message = r"`\log` is the natural logarithm, but in this subject a reader takes it to be in base 10."
                yield Problem(part.locate(found.start()), "ambiguous", message, r"Write `\log_{10}` or `\ln`.")


def dependence_in_words(given: Element) -> Iterator[Problem]:
    """For a given that declares several laws, which makes their variables independent."""
    words = " ".join(part.text for part in given.walk() if part.kind == "text")
    if (found := _DEPENDENT.search(words)) and "independent" not in words:
        message = f"Variables with laws of their own are independent, but the words say “{found[0]}”."
        hint = "Define one from the other with `:=`, or give them one law as a vector."
        yield Problem(given.place, "degenerate", message, hint)
