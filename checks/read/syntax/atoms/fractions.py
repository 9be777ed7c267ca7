"""Fractions, binomial coefficients and roots."""

from ..grammar import Grammar
from ..lexer import Token
from ..nodes import NOTHING, Syntax, joined
from .calculus import derivative, differential


def fraction(parser: Grammar, token: Token) -> Syntax:
    if found := derivative(parser, token):
        return found
    if parser.integrating and parser.accept("{"):
        return _in_integrand(parser, token)
    return parser.node("frac", token.start, parser.argument(), parser.argument())


def _in_integrand(parser: Grammar, token: Token) -> Syntax:
    r"""A fraction whose numerator may end in the integral's differential, as in `\int \frac{dx}{x}`."""
    top = Syntax("number", (), "1", token.start, token.end) if parser.at_differential() else parser.term()
    variable = differential(parser) if parser.at_differential() else NOTHING
    while parser.at_differential():  # those of a multiple integral
        variable = joined("list", *variable.items, differential(parser))
    if variable.absent and parser.peek() in ("+", "-"):
        top = joined("add", top, parser.expression())
    parser.expect("}")
    bottom = parser.argument()
    parser.differential = variable
    return parser.node("frac", token.start, top, bottom)


def binomial(parser: Grammar, token: Token) -> Syntax:
    return parser.node("binom", token.start, parser.argument(), parser.argument())


def root(parser: Grammar, token: Token) -> Syntax:
    degree = NOTHING
    if parser.accept("["):
        degree = parser.inside(parser.expression)
        parser.expect("]")
    radicand = parser.atom() if token.text == "√" else parser.argument()
    return parser.node("root", token.start, radicand, degree)
