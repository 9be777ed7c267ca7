"""Claims that a page makes without a relation: in the words between formulas.

They get no tick, since the words may mean something else. But the page does not pass while one is false.
"""

import re
from collections.abc import Iterator

from ...core.document import Element
from ...core.reading import Implied
from ...core.report import Problem
from ...core.statement import Statement
from ..formulas.assertions import may_assert
from ..formulas.formula import Formula
from ..meaning.scope import Scope
from ..syntax.nodes import Unreadable
from ..syntax.parser import parse
from ..syntax.reach import free_letters
from . import words
from .sentences import Worded

_LOG_WITHOUT_BASE = re.compile(r"\\log(?![a-zA-Z]|\s*_)")


def in_words(scope: Scope, formula: Element, said: Worded) -> Iterator[Implied]:
    """The claim that the last member of the formula is what the words after it say."""
    try:
        whole, right = parse(formula.text), parse(said.right)
    except Unreadable:
        return
    if right.kind == "chain":
        return
    last = whole.members[-1] if whole.kind == "chain" else whole
    left = formula.text[last.start : last.end]
    if said.derivative:
        variables = [key for key in free_letters(last) if (name := scope.names.get(key)) and name.variable]
        left = rf"\frac{{d}}{{d {variables[0]}}} \left({left}\right)" if len(variables) == 1 else ""
    claim = f"{left} {said.relation} {said.right}"
    message = f"The words after this say that ${claim}$, which is false."
    for statement in statements_of(Formula(scope, claim, formula.place, said.after)):
        may_only_name = said.weak or any(side.op == "var" for side in statement.proposition.args)
        if is_closed(statement) or not may_only_name:
            yield Implied(statement, Problem(formula.place, "false", message, "Mend it, or mark it as `.mention`."))


def is_closed(statement: Statement) -> bool:
    """Whether it has no letters but random ones."""
    return all(symbol.is_random for symbol in statement.proposition.free)


def statements_of(formula: Formula) -> list[Statement]:
    """Those of its links that can be read as claims."""
    formula.read(given=False)
    return [link.statement for link in formula.links if isinstance(link.statement, Statement)]


def logarithms_of_ten(page: Element) -> Iterator[Problem]:
    r"""On a page about acidity or decibels, a reader takes `\log` to be in base 10."""
    parts = [part for part in page.walk() if part.kind in ("text", "math")]
    if any(words.LOGARITHMS_OF_TEN.search(part.text) for part in parts):
        for part in parts:
            if part.kind == "math" and may_assert(part.text) and (found := _LOG_WITHOUT_BASE.search(part.text)):
                message = r"`\log` is the natural logarithm, but in this subject a reader takes it to be in base 10."
                yield Problem(part.locate(found.start()), "ambiguous", message, r"Write `\log_{10}` or `\ln`.")
