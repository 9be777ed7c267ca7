"""Derivatives, integrals, and the bar that evaluates a term at a point."""

from .. import reach
from ..doubts import ADD_BRACKETS, LAPLACIAN
from ..grammar import Grammar
from ..lexer import Token
from ..nodes import NOTHING, Syntax, fault, joined_if_several

_MARKS = ("d", r"\partial")
ELEMENTS = ("A", "V")  # of area and of volume
_PRODUCTS = {r"\cdot": "div", r"\times": "curl"}
_REPEATS = tuple("23456789")


def derivative(parser: Grammar, token: Token) -> Syntax | None:
    r"""The derivative after this `\frac`, or None if it is an ordinary fraction."""
    if not _is_derivative(parser):
        return None
    parser.expect("{")
    mark = parser.take().text
    order = parser.argument().text if parser.accept("^") else "1"
    body = NOTHING if parser.peek() == "}" else parser.inside(parser.expression)
    parser.expect("}")
    parser.expect("{")
    variables = []
    while parser.accept(*_MARKS):
        variables.append(parser.factor())
    parser.expect("}")
    variables = _repeated(variables, order, parser.node("derivative", token.start))
    return parser.node("derivative", token.start, _operand(parser) if body.absent else body, *variables, text=mark)


def _is_derivative(parser: Grammar) -> bool:
    """Whether both parts of the fraction ahead begin with `d` or a partial sign. The parser stays where it is."""
    if parser.peek() != "{" or parser.peek(1) not in _MARKS:
        return False
    resume, mark = parser.index, parser.peek(1)
    numerator = [token.text for token in parser.raw_argument()]
    is_ratio_of_derivatives = ("/", mark) in zip(numerator, numerator[1:])
    marked_below = parser.peek() == "{" and parser.peek(1) in _MARKS and parser.peek(2) not in ("}", "^", "_", "+", "-")
    parser.index = resume
    return marked_below and not is_ratio_of_derivatives


def _repeated(variables: list[Syntax], order: str, at: Syntax) -> list[Syntax]:
    r"""One variable for each differentiation. The order says whether `\partial \sigma^2` is by σ twice or by σ²."""
    if str(len(variables)) == order:
        return variables
    repeated = []
    for variable in variables:
        if variable.kind == "power" and variable.text in _REPEATS:
            repeated += [variable.base] * int(variable.text)
        else:
            repeated.append(variable)
    if str(len(repeated)) != order:
        raise fault("syntax", at, "The orders above and below this derivative's bar differ, or are not digits.")
    return repeated


def slashed_derivative(parser: Grammar, token: Token) -> Syntax | None:
    """`dy/dx`, or None if this `d` starts no such thing."""
    resume = parser.index
    if not parser.starts_name():
        return None
    body = parser.factor()
    if parser.peek() == "/" and parser.peek(1) == token.text and parser.starts_name(2):
        parser.index += 2
        return parser.node("derivative", token.start, body, parser.factor(), text=token.text)
    parser.index = resume
    return None


def partial(parser: Grammar, token: Token) -> Syntax:
    r"""`\partial_x f`, `\partial_x^2 f`, `\partial_{xy} f` or `\partial f / \partial x`."""
    if parser.peek() in ("_", "^"):
        below, order = parser.limits()
        if below.absent:
            return _slashed_of_order(parser, token, order)
        if not order.absent and (order.kind != "number" or order.text not in _REPEATS or len(below.factors) > 1):
            raise fault("unsupported", order, "The order of a derivative by one letter must be a digit.")
        variables = below.factors * (1 if order.absent else int(order.text))
        return parser.node("derivative", token.start, _operand(parser), *variables, text=token.text)
    if slashed := slashed_derivative(parser, token):
        return slashed
    raise parser.unexpected(r"Write a derivative as `\frac{\partial f}{\partial x}`.")


def _slashed_of_order(parser: Grammar, token: Token, order: Syntax) -> Syntax:
    r"""The rest of `\partial^2 f / \partial x^2`."""
    body, variables = parser.factor(), []
    parser.expect("/")
    while parser.accept(token.text):
        variables.append(parser.factor())
    variables = _repeated(variables, order.text, parser.node("derivative", token.start))
    return parser.node("derivative", token.start, body, *variables, text=token.text)


def nabla(parser: Grammar, token: Token) -> Syntax:
    r"""A gradient, a Hessian, a divergence or a curl; or the nabla that ends `(v \cdot \nabla)`."""
    if parser.peek() in _PRODUCTS:
        operator = _PRODUCTS[parser.take().text]
        return parser.node("nabla", token.start, parser.factor(), NOTHING, text=operator)
    if parser.peek() in (")", "]"):
        return parser.node("nabla", token.start, NOTHING, NOTHING)
    variable, order = parser.limits()
    if order.text not in ("", "2"):
        raise fault("unsupported", order, r"Only `\nabla` and `\nabla^2` are read.")
    body = parser.factor() if variable.absent else _operand(parser)
    may_be_laplacian = order.text and variable.absent and parser.takes_other(LAPLACIAN)
    return parser.node("nabla", token.start, body, variable, text="2?" if may_be_laplacian else order.text)


def _operand(parser: Grammar) -> Syntax:
    return reach.operand(parser, "derivative", set())


def integral(parser: Grammar, token: Token) -> Syntax:
    """An integral, whose differential stands before the integrand, after it, or in its numerator."""
    low, high = parser.limits()
    outer, parser.integrating = parser.integrating, True
    if parser.at_differential():
        variable = differential(parser)
        one = parser.node("number", token.start, text="1")
        body = parser.term() if parser.starts_factor() else one
    else:
        body = parser.expression()
        variable, parser.differential = parser.differential, NOTHING
        if variable.absent and not parser.at_differential():
            raise parser.unexpected("End the integrand with its differential, as in `\\,dx`.")
        if not variable.absent and body.kind == "add":
            raise fault("ambiguous", body, "Readers would disagree on where this integrand ends.", ADD_BRACKETS)
        variable = differential(parser) if variable.absent else variable
    if variable.kind == "list":  # the later ones are those of the integrals round this one
        variable, *later = variable.args
        if not outer:
            raise fault("syntax", later[0], "This differential has no integral sign.")
        parser.differential = joined_if_several("list", later)
    parser.integrating = outer
    return parser.node("integral", token.start, low, high, body, variable)


def multiple_integral(parser: Grammar, token: Token) -> Syntax:
    r"""`\iint_D f \, dx \, dy`, or with one element of area or volume, such as `dA`."""
    region, above = parser.limits()
    if region.absent or not above.absent:
        hint = r"Write the region below it, as in `\iint_{x^2 + y^2 \le 1}`, or one `\int` for each variable."
        raise fault("unsupported", parser.node("", token.start), "A multiple integral needs its region.", hint)
    outer, parser.integrating = parser.integrating, True
    body = parser.node("number", token.start, text="1") if parser.at_differential() else parser.expression()
    variables = [] if parser.differential.absent else list(parser.differential.items)
    parser.differential = NOTHING
    if variables and body.kind == "add":
        raise fault("ambiguous", body, "Readers would disagree on where this integrand ends.", ADD_BRACKETS)
    count = token.text.count("i")
    while parser.at_differential() and len(variables) < count and not any(v.key in ELEMENTS for v in variables):
        variables.append(differential(parser))
    if len(variables) != count and [variable.key in ELEMENTS for variable in variables] != [True]:
        raise parser.unexpected(r"End the integrand with its differentials, as in `\,dx\,dy` or `\,dA`.")
    parser.integrating = outer
    return parser.node("region", token.start, region, body, *variables, text=str(count))


def differential(parser: Grammar) -> Syntax:
    """Take `dx`, and return its variable."""
    parser.take()
    return parser.factor()


def evaluated(parser: Grammar, token: Token) -> Syntax:
    r"""`\left. f \right|_a^b`."""
    body = parser.inside(parser.expression, "|")
    parser.expect(r"\rvert", "|")
    return parser.node("at", token.start, body, *parser.limits())
