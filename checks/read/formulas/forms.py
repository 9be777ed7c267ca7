"""Forms of syntax that givens, definitions and conditions all look for."""

from ..meaning.terms.densities import arguments_of
from ..syntax.nodes import Syntax
from ..syntax.vocabulary import INDICATORS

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
            return name, arguments_of(brackets.content) if brackets.kind == "group" else ()
    return term.factors[0], ()


def takes_event(head: Syntax) -> bool:
    """Whether, unless it is declared, a relation in brackets after it is an event."""
    return head.key in (*INDICATORS, "P", r"\mathrm{P}", r"\mathbf{P}")


def without_events(factors: tuple[Syntax, ...]) -> list[Syntax]:
    """The factors, but for the brackets that hold an event or a condition."""
    events = [factor for head, factor in zip(factors, factors[1:]) if takes_event(head)]
    return [factor for factor in factors if factor not in events and factor.unbracketed.kind != "conditioned"]


def bracketed_items(syntax: Syntax) -> tuple[Syntax, ...]:
    """What commas separate inside brackets; nothing, if it is not in brackets."""
    return syntax.content.items if syntax.kind == "group" else ()
