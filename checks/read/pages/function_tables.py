"""A table that lists functions beside their derivatives or integrals, under headers in words or in symbols."""

import re
from collections.abc import Iterator, Sequence

from ...core.document import Element
from ...core.reading import Implied
from ...core.report import Problem
from ..formulas.assertions import may_assert
from ..formulas.formula import Formula
from ..meaning.scope import Scope
from ..prose.implied import statements_of
from ..syntax.nodes import Unreadable
from ..syntax.parser import parse
from ..syntax.reach import free_letters
from .cells import is_mention, shown_parts, shown_text

# What an entry claims, by its header: in words, or else as a formula without its spaces.
_FIRST = r"\frac{{d}}{{d {x}}} \left({function}\right) = {entry}"
_SECOND = r"\frac{{d^2}}{{d {x}^2}} \left({function}\right) = {entry}"
_INTEGRAL = r"\frac{{d}}{{d {x}}} \left({entry}\right) = {function}"
_OF = r"(?:\((?:[a-z]|\\theta)\))?"
_FUNCTION = re.compile(rf"(?:original )?functions?|integrand|expression|\$[fghy]{_OF}\$")
_CLAIMS = {
    rf"(?:first |1st )?derivatives?|(?:derived|gradient) function|\$(?:[fghy]'{_OF}|d[fy]/d[xt])\$": _FIRST,
    r"\$\\d?frac\{d[fy]\}\{d[xt]\}\$": _FIRST,
    rf"(?:second|2nd) derivatives?|\$[fghy]''{_OF}\$": _SECOND,
    r"(?:general )?anti-?derivatives?|primitives?|(?:indefinite )?integrals?": _INTEGRAL,
    rf"\$\\int[fghy]{_OF}d[xt]\$": _INTEGRAL,
}
_VARIABLES = ("x", "t", r"\theta", "z", "u", "s")  # the first that a row has is its variable
_CONSTANTS = ("a", "b", "c", "k", "m", "n", "p", "r", "A", "B", "C", r"\alpha", r"\beta", r"\lambda", r"\omega")
_UNREAD = "Write one formula in each cell and declare its letters, or mark the table as a `mention`."


def in_function_table(scope: Scope, rows: Sequence[Sequence[Element]]) -> dict[int, list[Implied | Problem]]:
    """What each column of derivatives or integrals claims, by its number. A table of values at points has none."""
    headers, *records = rows
    titles = [_title(header) for header in headers]
    source = next((at for at, title in enumerate(titles) if _FUNCTION.fullmatch(title)), None)
    if source is None or any(title.strip("$") in _VARIABLES for title in titles):
        return {}
    if not any(_letters(record[source]).intersection(_VARIABLES) for record in records):
        return {}
    named = re.findall(r"\(([a-z]|\\theta)\)|d([xt])\b", " ".join(map(shown_text, headers)))
    variables = ["".join(named[0])] if named else _VARIABLES
    return {
        at: [found for record in records for found in _in_entry(scope, variables, record[source], record[at], claim)]
        for at, title in enumerate(titles)
        if (claim := _claim_under(title, titles[source]))
    }


def _title(header: Element) -> str:
    """Its words, in small letters, or its formula if it has none."""
    text = shown_text(header)
    words = re.sub(r"\$[^$]*\$|[():,]", "", text).strip().lower()
    if not words:
        return re.sub(r"\s|\\[,;!]", "", text)
    formulas = re.findall(r"\$[^$]*\$", text)
    is_at_a_point = any(re.search(r"\([-0-9.]+\)|\\int\s*_", formula) for formula in formulas)
    return "" if is_at_a_point else re.sub(r"^(?:the|its|an?) | of$", "", words)


def _claim_under(title: str, source: str) -> str | None:
    """The pattern of the claims under this title. A formula must speak of the function in the `source` column."""
    if title.startswith("$") and source.startswith("$") and source[1] not in re.sub(r"\\[a-z]*frac", "", title):
        return None
    return next((claim for pattern, claim in _CLAIMS.items() if re.fullmatch(pattern, title)), None)


def _in_entry(
    scope: Scope, variables: Sequence[str], function: Element, entry: Element, pattern: str
) -> Iterator[Implied | Problem]:
    formulas = [_formulas(function), _formulas(entry)]
    if not all(formulas) or is_mention(function) or is_mention(entry) or may_assert(formulas[1][0]):
        return
    letters = _letters(function) | _letters(entry)
    variable = next((letter for letter in variables if letter in letters), variables[0])
    claim = pattern.format(x=variable, function=formulas[0][0], entry=formulas[1][0])
    statements = statements_of(Formula(_declaring(scope, variable, letters, entry), claim, entry.place))
    if len(statements) == 1 and _is_one_formula(function) and _is_one_formula(entry):
        problem = Problem(entry.place, "false", f"The table says that ${claim}$, which is false.", "Mend it.")
        yield Implied(statements[0], problem)
    else:
        yield Problem(entry.place, "unsupported", "This row cannot be read, so nothing checks this entry.", _UNREAD)


def _declaring(scope: Scope, variable: str, letters: set[str], entry: Element) -> Scope:
    """The scope with the row's undeclared letters. Its constants count from 1, which any reading of them allows."""
    sets = {variable: "R", **{letter: "N" for letter in _CONSTANTS if letter in letters - {variable}}}
    for letter, numbers in sets.items():
        if letter not in scope.names:
            declaration = Formula(scope.inner(), rf"{letter} \in \mathbb{{{numbers}}}", entry.place)
            declaration.read(given=True)
            scope = declaration.scope
    return scope


def _formulas(cell: Element) -> list[str]:
    """Those that it shows, of which a bare number is one."""
    text = shown_text(cell)
    if re.fullmatch(r"[-−]?[0-9]+", text):
        return [text]
    return [part.text for part in shown_parts(cell) if part.kind == "math"]


def _is_one_formula(cell: Element) -> bool:
    """Whether nothing stands beside it but a remark in brackets, such as "(constant)"."""
    return re.fullmatch(r"\$[^$]+\$(?: \([A-Za-z ]+\))?|[-−]?[0-9]+", shown_text(cell)) is not None


def _letters(cell: Element) -> set[str]:
    try:
        return {letter for formula in _formulas(cell) for letter in free_letters(parse(formula))}
    except Unreadable:
        return set()
