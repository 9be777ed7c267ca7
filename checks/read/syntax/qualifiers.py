r"""The words that say how an expansion or an approximation is meant, such as `\text{as } x \to 0`."""

import re

from .grammar import Grammar
from .lexer import Token, token_of, tokenize
from .nodes import NOTHING, Syntax

ORDERS = {"O": "O", r"\mathcal{O}": "O", r"\mathrm{O}": "O", "o": "o", r"\mathrm{o}": "o"}
ORDINALS = {"zeroth": 0, "first": 1, "linear": 1, "second": 2, "quadratic": 2, "third": 3, "fourth": 4, "fifth": 5}
_ACCURACY = re.compile(rf"(?:up )?to ({'|'.join(ORDINALS)}) order( in(?: \$(.+)\$)?)?")
_EXTREME = re.compile(r"for (small|large)(?: \$(.+)\$)?")
LIMITS = {"small": "0", r"\ll": "0", "large": r"\infty", r"\gg": r"\infty"}  # to which such a letter tends


def with_qualifiers(tokens: list[Token]) -> list[Token]:
    r"""With such words as conditions. Beside `\approx`, "for small t" becomes `t \to 0`.

    >>> [token.text for token in with_qualifiers(tokenize(r"a \approx b \text{ to first order}"))][3:]
    ['\\provided', '\\accuracy', '1']
    """
    texts = [token.text for token in tokens]
    approximates = r"\approx" in texts
    if not approximates and not any(text == r"\to" or " order" in text for text in texts):
        return tokens
    found: list[Token] = []
    waiting = tokens[::-1]
    while waiting:
        token = waiting.pop()
        words = " ".join(token.text.strip("(), ").split()) if token.kind == "word" and token.prose else ""
        if words == "as" and any(later.text == r"\to" for later in waiting):
            found += _spelled(token, r"\provided")
        elif accuracy := _ACCURACY.fullmatch(words):
            ordinal, names_letter, letter = accuracy.groups()
            found += _spelled(token, r"\provided", r"\accuracy", str(ORDINALS[ordinal]))
            found += _spelled(token, r"\in", *_texts(letter)) if names_letter else []
        elif not approximates:
            found.append(token)
        elif words in ("to within", "within"):
            found += _spelled(token, r"\provided", r"\within")
        elif (extreme := _EXTREME.fullmatch(words)) and (extreme[2] or waiting):
            size, letter = extreme.groups()
            found += _spelled(token, r"\provided", *_texts(letter)) + ([] if letter else [waiting.pop()])
            found += _spelled(found[-1], r"\to", LIMITS[size])
        else:
            found.append(token)
    return found


def _texts(source: str | None) -> list[str]:
    return [token.text for token in tokenize(source or "")]


def _spelled(place: Token, *texts: str) -> list[Token]:
    return [token_of(text, place.start, place.end) for text in texts]


def is_limit(syntax: Syntax) -> bool:
    r"""Whether it is like `x \to 0`, `|x| \ll 1` or `r \gg a`."""
    if syntax.kind != "chain" or syntax.signs not in ([r"\to"], [r"\ll"], [r"\gg"]):
        return False
    return (syntax.left.content if syntax.left.kind == "abs" else syntax.left).key is not None


def accuracy(parser: Grammar, token: Token) -> Syntax:
    """The order of "to first order", with the letter after "in" if there is one."""
    order = parser.take()
    if not order.text.isdigit():
        raise parser.unexpected()
    letter = parser.factor() if parser.accept(r"\in") else NOTHING
    return parser.node("accuracy", token.start, letter, text=order.text)


def tolerance(parser: Grammar, token: Token) -> Syntax:
    """What follows "to within"."""
    return parser.node("within", token.start, parser.expression())
