"""Claims that a page makes without a relation: in words between formulas, or in a table of values.

They get no tick, since the words may mean something else. But the page does not pass while one is false.
"""

import re
from collections.abc import Iterator

from ...core.document import Element, Place
from ...core.reading import Implied
from ...core.report import Problem
from ...core.statement import Statement
from ..formulas.formula import Formula
from ..meaning.scope import Scope
from ..syntax.nodes import Unreadable
from ..syntax.parser import parse
from . import words
from .sentences import Worded
from .splits import may_assert

_LOG_WITHOUT_BASE = re.compile(r"\\log(?![a-zA-Z]|\s*_)")


def in_words(scope: Scope, formula: Element, said: Worded) -> Iterator[Implied]:
    """The last member of the formula is what the words after it say."""
    try:
        whole, right = parse(formula.text), parse(said.right)
    except Unreadable:
        return
    last = whole.args[-1] if whole.kind == "chain" else whole
    claim = f"{formula.text[last.start : last.end]} {said.relation} {said.right}"
    for statement in _statements(Formula(scope, claim, formula.place, said.after)) if right.kind != "chain" else ():
        sides = statement.proposition.args
        if not statement.proposition.free or not (said.weak or any(side.op == "var" for side in sides)):
            message = f"The words after this say that ${claim}$, which is false."
            yield Implied(statement, Problem(formula.place, "false", message, "Mend it, or mark it as `.mention`."))


def in_table(scope: Scope, table: Element) -> Iterator[Implied]:
    """Each entry under a formula is its value, for the entries under single letters and new functions such as f(x)."""
    rows = [row.children for row in table.children]
    for headers, *records in (rows, list(zip(*rows))):
        heads = [_heading(cell) for cell in headers]
        signs = [_sign_of_input(scope, head) for head in heads]
        for record in records if any(signs) else ():
            entries = [_entry(cell) for cell in record]
            inputs = [f"{head} {sign} {entry}" for head, sign, entry in zip(heads, signs, entries) if sign]
            for head, sign, entry, cell in zip(heads, signs, entries, record):
                if head and entry and not sign:
                    yield from _tabulated(scope, f"{head} = {entry}", inputs, cell.place)


def _tabulated(scope: Scope, claim: str, inputs: list[str], place: Place) -> Iterator[Implied]:
    row = Formula(scope.inner(), ", ".join(inputs), place)
    row.read(given=True)
    for statement in _statements(Formula(row.scope, claim, place)) if not row.faults else ():
        if not statement.proposition.free or ":=" in row.source:
            message = f"The table says that ${claim}$ for ${row.source}$, which is false."
            yield Implied(statement, Problem(place, "false", message, r"Mend it, or print it with `\val`."))


def _statements(formula: Formula) -> list[Statement]:
    formula.read(given=False)
    return [link.statement for link in formula.links if isinstance(link.statement, Statement)]


def _heading(cell: Element) -> str:
    """The formula that it ends in, perhaps after a name."""
    parts = [part for part in cell.walk() if part.text.strip()]
    formulas = [part for part in parts if part.kind == "math"]
    named = any(words.ENDS_PHRASE.search(part.text) for part in parts if part.kind == "text")
    return parts[-1].text if parts and formulas == parts[-1:] and not named else ""


def _formula_in(cell: Element) -> str:
    parts = [part for part in cell.walk() if part.text.strip()]
    return parts[0].text if len(parts) == 1 and parts[0].kind == "math" else ""


def _entry(cell: Element) -> str:
    text = "".join(part.text for part in cell.walk()).strip()
    return _formula_in(cell) or (text if re.fullmatch(r"[-−]?[0-9]+", text) else "")


def _sign_of_input(scope: Scope, head: str) -> str:
    """How a row's entry is given to this header: as data, as a definition, or not at all."""
    try:
        letter, *brackets = parse(head).factors
    except Unreadable:
        return ""
    name = scope.names.get(letter.key or "")
    if letter.kind != "name":
        return ""
    if brackets:
        return ":=" if name is None and [part.kind for part in brackets] == ["group"] else ""
    return "=" if name is None or name.variable is not None else ""


def logarithms_of_ten(page: Element) -> Iterator[Problem]:
    r"""On a page about acidity or decibels, a reader takes `\log` to be in base 10."""
    parts = [part for part in page.walk() if part.kind in ("text", "math")]
    if any(words.LOGARITHMS_OF_TEN.search(part.text) for part in parts):
        for part in parts:
            if part.kind == "math" and may_assert(part.text) and (found := _LOG_WITHOUT_BASE.search(part.text)):
                message = r"`\log` is the natural logarithm, but in this subject a reader takes it to be in base 10."
                yield Problem(part.locate(found.start()), "ambiguous", message, r"Write `\log_{10}` or `\ln`.")


def dependence_in_words(given: Element) -> Iterator[Problem]:
    """For a given that declares several laws, which makes their variables independent."""
    prose = " ".join(part.text for part in given.walk() if part.kind == "text")
    if (found := words.DEPENDENT.search(prose)) and "independent" not in prose:
        message = f"Variables with laws of their own are independent, but the words say “{found[0]}”."
        hint = "Define one from the other with `:=`, or give them one law as a vector."
        yield Problem(given.place, "degenerate", message, hint)
