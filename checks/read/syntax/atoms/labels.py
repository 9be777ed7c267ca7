"""Marks on a term that leave its value as it is: labelled braces, boxes, and requests to compute it."""

import re

from .. import doubts
from ..grammar import Grammar
from ..lexer import Token, spelled
from ..nodes import Syntax, Unreadable, joined
from ..relations import is_relation
from ..vocabulary import RELATIONS


def computed(parser: Grammar, token: Token) -> Syntax:
    r"""`\val[option]{…}` or `\plug[option]{…}`."""
    option = []
    if parser.accept("["):
        while not parser.accept("]"):
            option.append(parser.take())
    return parser.node(token.text.removeprefix("\\"), token.start, parser.argument(), text=spelled(option))


def labelled_brace(parser: Grammar, token: Token) -> Syntax:
    """A brace groups as a bracket does. Its label, unless it has words in it, says what the braced term equals."""
    body = parser.argument()
    if body.kind == "add":
        parser.takes_other(doubts.UNDERBRACE)  # the other reading is made before parsing
    if not parser.accept("_", "^"):
        return parser.node("group", token.start, body, text="()")
    resume = parser.index
    label = parser.raw_argument()
    stated = any(part.kind == "symbol" and is_relation(part.text) for part in label)
    if not label or (not stated and any(part.kind == "word" for part in label)):
        refuse_decimals(label)
        return parser.node("group", token.start, body, text="()")
    parser.index = resume
    links = _links(parser, label[0].start)
    annotation = parser.node("annotation", token.start, body, *links)
    return parser.node("group", token.start, body, annotation, text="()")


def _links(parser: Grammar, start: int) -> list[Syntax]:
    """The relations and members of a label such as `= a > 0`. The first relation may be left out."""

    def relation() -> Syntax:
        sign = parser.take().text if parser.peek() in RELATIONS else ""
        return parser.node("relation", start, text=sign)

    if not parser.accept("{"):
        return [relation(), parser.argument()]
    parts = [relation(), parser.inside(parser.expression)]
    while parser.peek() in RELATIONS:
        parts += [relation(), parser.inside(parser.expression)]
    parser.expect("}")
    return parts


def refuse_decimals(label: list[Token]) -> None:
    """Raise if a label that is not read holds a decimal. A reference such as (2.1) is no result."""
    for before, token in zip([None, *label], label):
        cites = re.search(r"[A-Z(]", token.text) or (before and (before.text == "(" or before.text.istitle()))
        if re.search(r"\.[0-9]", token.text) and not cites:
            message = f"Nothing checks the number in `{token.text}`."
            raise Unreadable("unsupported", message, token.start, token.end, "State it in a step of its own.")


def boxed(parser: Grammar, token: Token) -> Syntax:
    r"""`\boxed{…}`, which groups a sum as a bracket does."""
    content = parser.argument()
    return content._replace(start=token.start) if content.kind != "add" else joined("group", content, text="()")
