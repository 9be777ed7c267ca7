"""Whether a formula asserts anything, or is only typeset."""

from functools import lru_cache

from ..syntax.doubts import Doubt
from ..syntax.lexer import Token, tokenize
from ..syntax.nodes import Syntax, Unreadable, fault
from ..syntax.parser import Parsed, parse_tokens
from ..syntax.reach import free_letters
from ..syntax.stated import has_relation
from .forms import without_events
from .random_letters import with_declarations

_STATEMENTS = ("chain", "arrows", "quantifier")


def parsed(source: str, given: bool = False) -> Syntax | None:
    """The formula's syntax, or None if it asserts nothing and is only typeset.

    >>> parsed("x^2 + 1") is None, parsed("x^2 > 1").kind
    (True, 'chain')
    """
    found = parsed_as(source, given, frozenset())
    return found.syntax if found else None


def may_assert(source: str) -> bool:
    """Whether it asserts something, or has a relation and cannot be read."""
    try:
        return parsed(source) is not None
    except Unreadable:
        return True


@lru_cache(maxsize=4096)
def parsed_as(source: str, given: bool, other: frozenset[Doubt]) -> Parsed | None:
    """As `parsed`, with the doubts that arose, and the less usual reading of those in `other`."""
    tokens = tokenize(source)
    try:
        found = parse_tokens(tokens, other)
    except Unreadable as error:
        if has_relation(tokens) or _has_stating_brace(tokens) or (given and error.code == "unknown-latex"):
            raise
        return None
    if given:
        found = found._replace(syntax=with_declarations(found.syntax))
    if asserts(found.syntax) or any(map(annotation_claims, found.syntax.walk())):
        return found
    if has_relation([token for token in tokens if token.kind == "word"]):
        raise fault("unsupported", found.syntax, r"A relation inside `\text` would go unchecked.", "Move it out.")
    return None


def _has_stating_brace(tokens: list[Token]) -> bool:
    """A relation in a subscript is no claim, unless it labels a brace."""
    braced = any(token.text in (r"\underbrace", r"\overbrace") for token in tokens)
    return braced and has_relation([token for token in tokens if token.text not in ("_", "^")])


def asserts(syntax: Syntax) -> bool:
    """Whether it states something. A relation in Pr(…), a set builder, a subscript or a case is part of a value."""
    if syntax.kind in _STATEMENTS:
        return True
    is_probability = syntax.text == "Pr" or (syntax.kind == "product" and syntax.factors[0].text == "P")
    if syntax.kind == "builder" or is_probability:
        return False
    match syntax.kind, syntax.args:
        case "product" | "function", parts:
            return any(map(asserts, without_events(parts)))
        case "events", _:
            return False
        case "cases", rows:
            return any(asserts(row.left) or _is_labelled_statement(row) for row in rows)
        case ("big" | "integral", (_, _, body, *_)) | ("region", (_, body, *_)) | ("at" | "sub", (body, *_)):
            return asserts(body)
    return any(map(asserts, syntax.args))


def _is_labelled_statement(row: Syntax) -> bool:
    """A case's condition needs a value to choose, and a letter to choose by."""
    value, *others = row.args
    return any(asserts(cell) and (value.kind == "word" or not free_letters(cell)) for cell in others)


def annotation_claims(syntax: Syntax) -> bool:
    """Whether it is the label of a brace, and more than a name for what is braced."""
    if syntax.kind != "annotation":
        return False
    _, relation, label, *_ = syntax.args
    return bool(relation.text) or label.kind not in ("name", "sub")
