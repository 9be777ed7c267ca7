"""Claims and givens as LaTeX strings, outside any page."""

from collections.abc import Iterable

from ...core.document import Place
from ...core.statement import Statement
from ..meaning.scope import Scope
from ..syntax.nodes import Unreadable
from .formula import Formula


def read_statements(claim: str, given: Iterable[str] = ()) -> tuple[Statement, ...]:
    """One statement for each link of the claim. Raises `Unreadable`."""
    scope = Scope()
    statements = []
    for source, is_given in [*((source, True) for source in given), (claim, False)]:
        formula = Formula(scope, source, Place("", 1))
        formula.read(is_given)
        scope = formula.scope
        if not formula.asserts:
            raise Unreadable("syntax", f"`{source}` has no relation in it, so it states nothing.", 0, len(source))
        for found in (*formula.faults, *(link.statement for link in formula.links)):
            if isinstance(found, Unreadable):
                raise found
            statements.append(found)
    return tuple(statements)
