r"""The Kullback–Leibler divergence, whose double bar opens no norm."""

from ..grammar import Grammar
from ..lexer import Token
from ..nodes import Syntax

_BARS = ([r"\|"], [r"\parallel"], ["|", "|"], [r"\mid", r"\mid"])
_LONGEST_NAME = 5  # tokens after the D, as in `_{KL}`


def divergence(parser: Grammar, token: Token) -> Syntax | None:
    r"""`D_{KL}(p \| q)` or `\mathrm{KL}(p \| q)`, if the token that was just taken starts one."""
    opening = _after_name(parser, token)
    if opening is None or not _mark_bar(parser.tokens, opening):
        return None
    parser.index = opening
    closer = ")" if parser.take().text == "(" else "]"
    first = parser.inside(parser.expression, r"\|")
    parser.expect(r"\|")
    second = parser.inside(parser.expression)
    parser.expect(closer)
    return parser.node("divergence", token.start, first, second)


def _after_name(parser: Grammar, token: Token) -> int | None:
    """The place of the bracket that follows the name."""
    name = token.text
    for at, following in enumerate(parser.tokens[parser.index : parser.index + _LONGEST_NAME + 1], parser.index):
        if following.text in ("(", "["):
            return at if name in ("KL", "D_KL") else None
        name += following.text.strip("{}")
    return None


def _mark_bar(tokens: list[Token], opening: int) -> bool:
    """Whether the bracket has a double bar outside all inner ones. That is then respelled in the usual way."""
    depth = 0
    for at in range(opening, len(tokens)):
        depth += (tokens[at].text in ("(", "[", "{")) - (tokens[at].text in (")", "]", "}"))
        if not depth:
            break
        for bar in _BARS:
            if depth == 1 and [token.text for token in tokens[at : at + len(bar)]] == bar:
                tokens[at : at + len(bar)] = [tokens[at]._replace(text=r"\|", end=tokens[at + len(bar) - 1].end)]
                return True
    return False
