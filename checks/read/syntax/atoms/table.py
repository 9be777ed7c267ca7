"""Which rule parses the factor that starts with each token."""

from collections.abc import Callable

from .. import qualifiers
from ..grammar import Grammar
from ..lexer import Token
from ..nodes import Syntax
from ..vocabulary import BIG, DECORATIONS, FUNCTIONS, MATRICES
from . import brackets, calculus, fractions, functions, labels, letters


def atom(parser: Grammar) -> Syntax:
    """One factor, without the scripts and other marks after it."""
    token = parser.token
    if token.kind == "number":
        return letters.number(parser, parser.take())
    if token.kind in ("letter", "word"):
        return letters.name(parser, parser.take())
    if token.kind == "begin" and token.text in MATRICES | {"cases", "dcases"}:
        return brackets.environment(parser, parser.take())
    if parser.peek() not in ATOMS:
        raise parser.unexpected()
    return ATOMS[parser.peek()](parser, parser.take())


# A rule gets the parser, and the token that it has just taken.
ATOMS: dict[str, Callable[[Grammar, Token], Syntax]] = {
    **dict.fromkeys(DECORATIONS, letters.decorated),
    r"\dots": letters.dots,
    "{": brackets.braces,
    **dict.fromkeys("([", brackets.group),
    **dict.fromkeys(brackets.DELIMITERS, brackets.delimited),
    r"\{": brackets.set_or_builder,
    r"\frac": fractions.fraction,
    r"\binom": fractions.binomial,
    **dict.fromkeys((r"\sqrt", "√"), fractions.root),
    **dict.fromkeys(FUNCTIONS, functions.function),
    **dict.fromkeys([*BIG, r"\arg"], functions.big_operator),
    r"\underset": functions.underset,
    r"\partial": calculus.partial,
    r"\nabla": calculus.nabla,
    r"\int": calculus.integral,
    **dict.fromkeys((r"\iint", r"\iiint"), calculus.multiple_integral),
    r"\accuracy": qualifiers.accuracy,
    r"\within": qualifiers.tolerance,
    r"\left.": calculus.evaluated,
    **dict.fromkeys((r"\underbrace", r"\overbrace"), labels.labelled_brace),
    r"\boxed": labels.boxed,
    **dict.fromkeys((r"\val", r"\plug"), labels.computed),
}
