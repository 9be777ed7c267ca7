"""Forms of syntax that givens, definitions and conditions all look for."""

from ..syntax.nodes import Syntax

DEFINING = (":=", "=:")


def has_definition(syntax: Syntax) -> bool:
    """Whether `:=` or `=:` stands anywhere in it."""
    return any(part.text in DEFINING for part in syntax.walk())


def split_call(term: Syntax) -> tuple[Syntax, tuple[Syntax, ...]]:
    """The first factor and, if one pair of brackets is all that follows, the items in them.

    >>> from ..syntax.parser import parse
    >>> name, arguments = split_call(parse("f(x, y)"))
    >>> name.key, [argument.key for argument in arguments]
    ('f', ['x', 'y'])
    """
    match term.factors:
        case (name, brackets):
            return name, bracketed_items(brackets)
    return term.factors[0], ()


def bracketed_items(syntax: Syntax) -> tuple[Syntax, ...]:
    """What commas separate inside brackets; nothing, if it is not in brackets."""
    return syntax.content.items if syntax.kind == "group" else ()
