r"""Tells the bar that means "given" from those of an absolute value, and respells it as `\mid`."""

from collections.abc import Iterator

from .grammar import Grammar
from .lexer import Token
from .nodes import Unreadable
from .vocabulary import ARROWS, RELATIONS

_OPENERS = ("(", "[", r"\{", "{", r"\langle", r"\lvert", r"\left.")
_CLOSERS = (")", "]", r"\}", "}", r"\rangle", r"\rvert", r"\right.")
_INFIXES = {"+", "-", "/", ",", r"\cdot", r"\times", r"\cap", r"\cup", *RELATIONS, *ARROWS}
_LAWS = (r"\sim", r"\overset")


def _outermost(parser: Grammar) -> Iterator[int]:
    """The places of the tokens from here through the end of the present bracket, but for those in inner ones."""
    depth = 0
    for at in range(parser.index, len(parser.tokens)):
        token = parser.tokens[at]
        depth += (token.text in _OPENERS) - (token.text in _CLOSERS)
        if depth <= 0 and token.kind in ("symbol", "stop"):
            yield at
        if depth < 0 or token.kind == "stop":
            return


def _are_absolute_values(tokens: list[Token], bars: list[int]) -> bool:
    """Whether the bars pair off, each pair round an operand."""
    pairs = zip(bars[::2], bars[1::2])
    return len(bars) % 2 == 0 and all(
        last > first + 1 and _is_operand(tokens[first + 1 : last]) for first, last in pairs
    )


def _is_operand(tokens: list[Token]) -> bool:
    return tokens[0].text not in _INFIXES - {"+", "-"} and tokens[-1].text not in _INFIXES


def mark_in_brackets(parser: Grammar) -> None:
    """In the bracket just opened, respell the one bar that can be left over when the others are paired."""
    tokens = parser.tokens
    places = list(_outermost(parser))
    bars = [at for at in places if tokens[at].text == "|" and tokens[at + 1].text != "_"]
    if len(bars) % 2 == 0 or tokens[places[-1]].text == r"\rvert" or any(tokens[at].text == r"\mid" for at in places):
        return
    lone = [
        at
        for count, at in enumerate(bars)
        if at > parser.index
        and tokens[at - 1].text not in _INFIXES
        and tokens[at + 1].text not in (*_CLOSERS, *_INFIXES - {"-"})
        and _are_absolute_values(tokens, bars[:count])
        and _are_absolute_values(tokens, bars[count + 1 :])
    ]
    if len(lone) > 1:
        message = 'Readers would disagree on which of these bars means "given".'
        raise Unreadable("ambiguous", message, tokens[lone[0]].start, tokens[lone[-1]].end, r"Write `\mid` for it.")
    for at in lone:
        tokens[at] = tokens[at]._replace(text=r"\mid")


def mark_before_law(parser: Grammar) -> bool:
    r"""Whether a statement such as `Y | X \sim …` starts here. Its bar is then respelled."""
    bar = None
    for at in _outermost(parser):
        text = parser.tokens[at].text
        if bar is not None and text in _LAWS:
            parser.tokens[bar] = parser.tokens[bar]._replace(text=r"\mid")
            return True
        if text in ("|", r"\mid"):
            if bar is not None or at == parser.index:
                return False
            bar = at
        elif text in _INFIXES and (bar is None or text not in (",", "=")):
            return False
    return False


def mark_after_independence(parser: Grammar) -> None:
    r"""Respell the bar of `A \perp B | C`, of which the sign was just taken."""
    bars = []
    for at in _outermost(parser):
        if parser.tokens[at].text in {",", *RELATIONS, *ARROWS}:
            break
        if parser.tokens[at].text == "|":
            bars.append(at)
    if len(bars) == 1:
        parser.tokens[bars[0]] = parser.tokens[bars[0]]._replace(text=r"\mid")
