"""Numbers, letters and words, and the accents and fonts that make new names of letters."""

import re

from .. import doubts
from ..grammar import Grammar
from ..lexer import Token
from ..nodes import Syntax, Unreadable, fault
from .calculus import nabla, slashed_derivative
from .divergence import divergence
from .functions import applied

_OPERATORS = {r"\mathbb{E}": "E", r"\mathbb{P}": "Pr", r"\mathbb{V}": "Var"}


def number(parser: Grammar, token: Token) -> Syntax:
    _refuse_other_numerals(parser, token)
    return parser.node("number", token.start, text=token.text)


def _refuse_other_numerals(parser: Grammar, number: Token) -> None:
    """`1e-3` would be e - 3, and `6,25` at top level two statements."""
    run = [number]
    for token in parser.tokens[parser.index : parser.index + 3]:
        if token.start == run[-1].end and token.kind != "stop":
            run.append(token)
    text = "".join(token.text for token in run)
    if re.match(r"[0-9.]+[eE][-+]?[0-9]", text):
        hint = r"Write `\times 10^{…}` for a power of ten, or put spaces round Euler's number."
        raise Unreadable("ambiguous", "This may be a number in scientific notation.", number.start, run[-1].end, hint)
    if parser.depth == 1 and re.fullmatch(r"[0-9]+,[0-9]+[^,]*", text):
        hint = r"Write a decimal point, and `\,` between thousands."
        raise Unreadable("ambiguous", "This comma may be part of a number.", number.start, run[-1].end, hint)


def name(parser: Grammar, token: Token) -> Syntax:
    r"""A letter or a word, unless it starts a derivative such as `dy/dx` or an increment such as `\Delta x`."""
    if token.text in ("d", r"\partial") and (derivative := slashed_derivative(parser, token)):
        return derivative
    if token.text in ("D", "KL") and (between_laws := divergence(parser, token)):
        return between_laws
    doubt = doubts.INCREMENTS.get(token.text)
    if doubt and _name_follows_closely(parser) and not parser.takes_other(doubt):
        return _increment(parser, token)
    return parser.node("name" if token.kind == "letter" else "word", token.start, text=token.text)


def _name_follows_closely(parser: Grammar) -> bool:
    return parser.starts_name() and not parser.token.space and not parser.at_differential()


def _increment(parser: Grammar, token: Token) -> Syntax:
    letter = parser.argument()
    if letter.kind != "name":
        raise fault("unsupported", letter, f"`{token.text}` is read only before a letter.", "Define a name with `:=`.")
    return parser.node("name", token.start, text=f"{token.text} {letter.text}")


def decorated(parser: Grammar, token: Token) -> Syntax:
    r"""A name with an accent or in another font, such as `\hat\mu` or `\mathbf{x}`."""
    if token.text in (r"\vec", r"\mathbf") and _accepts_nabla(parser):
        return nabla(parser, token)
    inner = parser.argument()
    is_bar = token.text == r"\bar"
    if inner.kind == "sub" and inner.base.kind == "name":  # \hat{\beta_1} is \hat\beta_1
        base = inner.base._replace(text=f"{token.text}{{{inner.base.text}}}", start=token.start)
        base = base._replace(barred=inner.base if is_bar else None)
        return parser.node("sub", token.start, base, inner.script, text=inner.text)
    letters = [factor.text if factor.kind == "number" else factor.key for factor in inner.factors]
    if None in letters and is_bar:
        return parser.node("overline", token.start, inner)
    if None in letters:
        raise fault("unsupported", inner, f"`{token.text}` is read only on a name.", "Define a name for it with `:=`.")
    spelling = f"{token.text}{{{' '.join(map(str, letters))}}}"
    if spelling in _OPERATORS:
        return applied(parser, token.start, _OPERATORS[spelling])
    return parser.node("name", token.start, text=spelling)._replace(barred=inner if is_bar else None)


def _accepts_nabla(parser: Grammar) -> bool:
    """Take a nabla, with any braces round it, and say whether there was one."""
    if [parser.peek(ahead) for ahead in range(3)] == ["{", r"\nabla", "}"]:
        parser.index += 3
        return True
    return parser.accept(r"\nabla")


def dots(parser: Grammar, token: Token) -> Syntax:
    return parser.node("dots", token.start)
