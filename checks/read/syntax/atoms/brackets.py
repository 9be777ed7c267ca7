"""What stands between two delimiters: brackets, bars, sets, matrices and cases."""

from itertools import takewhile

from ..given_bar import mark_in_brackets
from ..grammar import Grammar
from ..lexer import Token
from ..nodes import NOTHING, Syntax, joined
from ..vocabulary import MATRICES

# The kind of syntax that each opens, and what may close it: the usual closer first.
DELIMITERS = {
    r"\lvert": ("abs", r"\rvert", "|"),
    "|": ("abs", "|", r"\rvert"),
    r"\lVert": ("norm", r"\rVert", r"\|"),
    r"\|": ("norm", r"\|", r"\rVert"),
    r"\lfloor": ("floor", r"\rfloor"),
    r"\lceil": ("ceil", r"\rceil"),
    r"\langle": ("inner", r"\rangle"),
}


def braces(parser: Grammar, token: Token) -> Syntax:
    r"""What TeX's braces hold, which may be `{a \over b}` or `{n \choose k}`."""
    if parser.accept("}"):
        return parser.node("nothing", token.start)
    found = parser.inside(parser.statement)
    for infix, kind in ((r"\over", "frac"), (r"\choose", "binom")):
        if parser.accept(infix):
            found = joined(kind, found, parser.inside(parser.expression))
    parser.expect("}")
    return found._replace(start=token.start, end=parser.previous.end)


def group(parser: Grammar, token: Token) -> Syntax:
    """Round or square brackets. An interval may be closed by the other kind."""
    mark_in_brackets(parser)
    content = parser.inside(parser.arrows)
    if parser.accept(r"\mid"):
        content = joined("conditioned", content, parser.inside(parser.arrows))
    own, other = (")", "]") if token.text == "(" else ("]", ")")
    may_be_interval = len(content.items) == 2
    closer = parser.expect(own, other) if may_be_interval else parser.expect(own)
    if content.kind == "matrix":
        return content._replace(start=token.start, end=closer.end)
    return parser.node("group", token.start, content, text=token.text + closer.text)


def delimited(parser: Grammar, token: Token) -> Syntax:
    """An absolute value, a norm, a floor, a ceiling or an inner product."""
    if token.text == "|" and parser.peek() == "|" and (norm := _double_bars(parser, token)):
        return norm
    kind, *closers = DELIMITERS[token.text]
    content = parser.inside(parser.conjunction, closers[0])
    parser.expect(*closers)
    return parser.node(kind, token.start, content)


def _double_bars(parser: Grammar, token: Token) -> Syntax | None:
    """`||v||`, if no other bar comes between; otherwise the bars are nested absolute values."""
    bars = [index for index in range(parser.index + 1, len(parser.tokens)) if parser.tokens[index].text == "|"]
    if len(bars) < 2 or bars[1] != bars[0] + 1:
        return None
    parser.take()
    content = parser.inside(parser.expression, "|")
    parser.expect("|")
    parser.expect("|")
    return parser.node("norm", token.start, content)


def set_or_builder(parser: Grammar, token: Token) -> Syntax:
    r"""`\{a, b\}` or `\{x : x > 0\}`."""
    if parser.accept(r"\}"):
        return parser.node("name", token.start, text=r"\emptyset")
    ahead = takewhile(lambda later: later.text not in (r"\}", ":", r"\mid"), parser.tokens[parser.index :])
    bar_separates = [later.text for later in ahead].count("|") % 2 == 1
    members = parser.inside(parser.conjunction, "|" if bar_separates else "")
    condition = parser.inside(parser.disjunction) if parser.accept(":", r"\mid", "|") else NOTHING
    parser.expect(r"\}")
    if condition.absent:
        return parser.node("set", token.start, members)
    return parser.node("builder", token.start, members, condition)


def environment(parser: Grammar, token: Token) -> Syntax:
    """A matrix, a determinant or cases."""
    rows = []
    while parser.token.kind != "end":
        rows.append(_row(parser))
        if not parser.accept("\\\\"):
            break
    if not rows or (parser.token.kind, parser.token.text) != ("end", token.text):
        raise parser.unexpected(rf"Expected `\end{{{token.text}}}` after at least one row.")
    parser.take()
    found = parser.node("matrix" if token.text in MATRICES else "cases", token.start, *rows)
    if token.text == "vmatrix":
        return parser.node("function", token.start, found, NOTHING, NOTHING, text="det")
    return found


def _row(parser: Grammar) -> Syntax:
    def cell() -> Syntax:
        parser.accept(r"\provided", r"\forany")
        found = parser.node("otherwise", parser.token.start) if parser.accept(r"\otherwise") else parser.disjunction()
        parser.accept(",", ".")
        return found

    cells = [parser.inside(cell)]
    while parser.accept("&"):
        cells.append(parser.inside(cell))
    return joined("row", *cells)
