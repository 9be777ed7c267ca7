"""The grammar of single factors: names, brackets, fractions, functions and operators with a body."""

from __future__ import annotations

import re
from collections.abc import Callable
from itertools import takewhile

from . import doubts, reach
from .grammar import Grammar
from .lexer import Token, spelled
from .nodes import NOTHING, Syntax, Unreadable, fault, joined
from .relations import is_relation
from .vocabulary import BIG, DECORATIONS, FUNCTIONS, MATRICES, RELATIONS

_BRACKETS = {
    r"\lvert": ("abs", r"\rvert", "|"),
    "|": ("abs", "|", r"\rvert"),
    r"\lVert": ("norm", r"\rVert", r"\|"),
    r"\|": ("norm", r"\|", r"\rVert"),
    r"\lfloor": ("floor", r"\rfloor"),
    r"\lceil": ("ceil", r"\rceil"),
    r"\langle": ("inner", r"\rangle"),
}
_OPERATORS = {r"\mathbb{E}": "E", r"\mathbb{P}": "Pr", r"\mathbb{V}": "Var"}


def atom(parser: Grammar) -> Syntax:
    token = parser.token
    if token.kind in ("number", "letter", "word"):
        parser.take()
        if token.kind == "number":
            _refuse_other_numerals(parser, token)
        if token.text in ("d", r"\partial") and (slashed := _slashed_derivative(parser, token)):
            return slashed
        change = doubts.INCREMENTS.get(token.text)
        if change and _follows_closely(parser) and not parser.takes_other(change):
            return _increment(parser, token)
        return parser.node("name" if token.kind == "letter" else token.kind, token.start, text=token.text)
    if token.kind == "begin" and token.text in MATRICES | {"cases", "dcases"}:
        return _environment(parser, parser.take())
    if parser.peek() not in ATOMS:
        raise parser.unexpected()
    return ATOMS[parser.peek()](parser, parser.take())


def _increment(parser: Grammar, token: Token) -> Syntax:
    letter = parser.argument()
    if letter.kind != "name":
        raise fault("unsupported", letter, f"`{token.text}` is read only before a letter.", "Define a name with `:=`.")
    return parser.node("name", token.start, text=f"{token.text} {letter.text}")


def _follows_closely(parser: Grammar) -> bool:
    return starts_name(parser.token) and not parser.token.space and not parser.at_differential()


def _refuse_other_numerals(parser: Grammar, number: Token) -> None:
    """`1e-3` would be e - 3, and `6,25` at top level two statements."""
    run = [number]
    for token in parser.tokens[parser.index : parser.index + 3]:
        run += [token] * (token.start == run[-1].end and token.kind != "stop")
    text = "".join(token.text for token in run)
    if re.match(r"[0-9.]+[eE][-+]?[0-9]", text):
        hint = r"Write `\times 10^{…}` for a power of ten, or put spaces round Euler's number."
        raise Unreadable("ambiguous", "This may be a number in scientific notation.", number.start, run[-1].end, hint)
    if parser.depth == 1 and re.fullmatch(r"[0-9]+,[0-9]+[^,]*", text):
        hint = r"Write a decimal point, and `\,` between thousands."
        raise Unreadable("ambiguous", "This comma may be part of a number.", number.start, run[-1].end, hint)


def starts_name(token: Token) -> bool:
    return token.kind == "letter" or token.text in DECORATIONS


def _decorated(parser: Grammar, token: Token) -> Syntax:
    inner = parser.argument()
    if inner.kind == "sub" and inner.args[0].kind == "name":  # \hat{\beta_1} is \hat\beta_1
        base = inner.args[0]._replace(text=f"{token.text}{{{inner.args[0].text}}}", start=token.start)
        return parser.node("sub", token.start, base, inner.args[1], text=inner.text)
    letters = [factor.text if factor.kind == "number" else factor.key for factor in inner.factors]
    if None in letters:
        raise fault("unsupported", inner, f"`{token.text}` is read only on a name.", "Define a name for it with `:=`.")
    name = f"{token.text}{{{' '.join(map(str, letters))}}}"
    if name in _OPERATORS:
        return _applied(parser, token.start, _OPERATORS[name])
    return parser.node("name", token.start, text=name)


def _braces(parser: Grammar, token: Token) -> Syntax:
    if parser.accept("}"):
        return parser.node("nothing", token.start)
    found = parser.inside(parser.statement)
    for infix, kind in ((r"\over", "frac"), (r"\choose", "binom")):
        if parser.accept(infix):
            found = joined(kind, found, parser.inside(parser.expression))
    parser.expect("}")
    return found._replace(start=token.start, end=parser.tokens[parser.index - 1].end)


def _group(parser: Grammar, token: Token) -> Syntax:
    content = parser.inside(parser.arrows)
    interval = len(content.items) == 2
    closer = parser.expect(*[")", "]"][:: 1 if token.text == "(" else -1][: 1 + interval])
    if content.kind == "matrix":
        return content._replace(start=token.start, end=closer.end)
    return parser.node("group", token.start, content, text=token.text + closer.text)


def _bracket(parser: Grammar, token: Token) -> Syntax:
    if token.text == "|" and parser.peek() == "|" and (norm := _double_bars(parser, token)):
        return norm
    kind, *closers = _BRACKETS[token.text]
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


def _set(parser: Grammar, token: Token) -> Syntax:
    if parser.accept(r"\}"):
        return parser.node("name", token.start, text=r"\emptyset")
    ahead = takewhile(lambda later: later.text not in (r"\}", ":", r"\mid"), parser.tokens[parser.index :])
    odd_bar = sum(later.text == "|" for later in ahead) % 2
    members = parser.inside(parser.conjunction, "|" if odd_bar else "")
    condition = parser.inside(parser.disjunction) if parser.accept(":", r"\mid", "|") else NOTHING
    parser.expect(r"\}")
    if condition.absent:
        return parser.node("set", token.start, members)
    return parser.node("builder", token.start, members, condition)


def _evaluated(parser: Grammar, token: Token) -> Syntax:
    body = parser.inside(parser.expression, "|")
    parser.expect(r"\rvert", "|")
    return parser.node("at", token.start, body, *parser.limits())


def _fraction(parser: Grammar, token: Token) -> Syntax:
    if derivative := _derivative(parser, token):
        return derivative
    if parser.integrating and parser.accept("{"):
        top = Syntax("number", (), "1", token.start, token.end) if parser.at_differential() else parser.term()
        variable = _differential(parser) if parser.at_differential() else NOTHING
        if variable.absent and parser.peek() in ("+", "-"):
            top = joined("add", top, parser.expression())
        parser.expect("}")
        bottom = parser.argument()
        parser.differential = variable
        return parser.node("frac", token.start, top, bottom)
    return parser.node("frac", token.start, parser.argument(), parser.argument())


def _derivative(parser: Grammar, token: Token) -> Syntax | None:
    """A fraction whose two parts each begin with `d` or a partial sign."""
    resume = parser.index
    marks = ("d", r"\partial")
    if parser.peek() != "{" or parser.peek(1) not in marks:
        return None
    mark, numerator = parser.peek(1), [token.text for token in parser.raw_argument()]
    slashed = ("/", mark) in zip(numerator, numerator[1:])  # a ratio of two derivatives
    found = (
        not slashed
        and parser.peek() == "{"
        and parser.peek(1) in marks
        and parser.peek(2) not in ("}", "^", "_", "+", "-")
    )
    parser.index = resume
    if not found:
        return None
    parser.index += 2
    order = parser.argument().text if parser.accept("^") else "1"
    body = NOTHING if parser.peek() == "}" else parser.inside(parser.expression)
    parser.expect("}")
    parser.expect("{")
    variables = []
    while parser.accept(*marks):
        variables.append(parser.factor())
    parser.expect("}")
    variables = _repeated(variables, order, parser.node("derivative", token.start))
    return parser.node("derivative", token.start, _body(parser) if body.absent else body, *variables, text=mark)


def _repeated(variables: list[Syntax], order: str, at: Syntax) -> list[Syntax]:
    r"""The order says whether `\partial \sigma^2` is twice by σ or once by σ²."""
    if str(len(variables)) != order:
        counts = [int(v.text) if v.kind == "power" and v.text in tuple("23456789") else 1 for v in variables]
        variables = [v.args[0] if count > 1 else v for v, count in zip(variables, counts) for _ in range(count)]
    if str(len(variables)) != order:
        raise fault("syntax", at, "The orders above and below this derivative's bar differ, or are not digits.")
    return variables


def _slashed_derivative(parser: Grammar, token: Token) -> Syntax | None:
    resume = parser.index
    if not starts_name(parser.token):
        return None
    body = parser.factor()
    if parser.peek() == "/" and parser.peek(1) == token.text and starts_name(parser.tokens[parser.index + 2]):
        parser.index += 2
        return parser.node("derivative", token.start, body, parser.factor(), text=token.text)
    parser.index = resume
    return None


def _partial(parser: Grammar, token: Token) -> Syntax:
    if parser.accept("_"):
        variable = parser.argument()
        return parser.node("derivative", token.start, _body(parser), variable, text=token.text)
    if slashed := _slashed_derivative(parser, token):
        return slashed
    raise parser.unexpected(r"Write a derivative as `\frac{\partial f}{\partial x}`.")


def _nabla(parser: Grammar, token: Token) -> Syntax:
    variable, order = parser.limits()
    if order.text not in ("", "2"):
        raise fault("unsupported", order, r"Only `\nabla` and `\nabla^2` are read.")
    body = parser.factor() if variable.absent else _body(parser)
    return parser.node("nabla", token.start, body, variable, text=order.text)


def _body(parser: Grammar) -> Syntax:
    return reach.operand(parser, "derivative", set())


def _root(parser: Grammar, token: Token) -> Syntax:
    degree = NOTHING
    if parser.accept("["):
        degree = parser.inside(parser.expression)
        parser.expect("]")
    radicand = parser.nested(lambda: atom(parser)) if token.text == "√" else parser.argument()
    return parser.node("root", token.start, radicand, degree)


def _applied(parser: Grammar, start: int, name: str) -> Syntax:
    base, exponent = parser.limits()
    resume = parser.index
    if parser.peek() in ("(", "[", r"\{", "{"):
        argument = parser.argument()
    else:
        argument = reach.argument(parser)
        if parser.peek() == "/" and parser.peek(1) not in FUNCTIONS and name not in ("det", "tr", "rank", "E", "Var"):
            at = parser.node("function", start)
            raise fault("ambiguous", at, "Readers would disagree on whether the `/` is inside this function.", _BRACKET)
    raised_sum = argument.kind == "group" and parser.peek() == "^" and argument.args[0].kind == "add"
    if raised_sum and (name in ("ln", "log") or (name, argument.text) == ("E", "()")):
        at = parser.node("function", start)
        raise fault("ambiguous", at, "Readers would disagree on whether the power is inside this function.", _BRACKET)
    raised = argument.kind == "group" and argument.text == "()" and parser.peek() == "^" and name not in _OF_ALL
    if raised and parser.takes_other(doubts.RAISED_ARGUMENT):
        parser.index = resume
        argument = parser.factor()
    for doubt, digits in _LOG_BASES if name == "log" and base.absent else ():
        base = parser.node("number", start, text=digits) if parser.takes_other(doubt) else base
    return parser.node("function", start, argument, exponent, base, text=name)


_OF_ALL = ("max", "min", "Cov", "Corr", "Pr")  # their brackets hold several things, or a statement
_LOG_BASES = ((doubts.COMMON_LOG, "10"), (doubts.BINARY_LOG, "2"))
_BRACKET = "Add brackets that settle it."


def _big(parser: Grammar, token: Token) -> Syntax:
    divides = parser.tokens[parser.index - 2].text == "/"
    name = "arg" + parser.expect(r"\max", r"\min").text[1:] if token.text == r"\arg" else token.text[1:]
    if name == "lim":
        _mark_side(parser)
    below, above = parser.limits()
    if name in ("max", "min") and below.absent:
        return _applied(parser, token.start, name)
    body = reach.operand(parser, name, reach.bound_letters(below), divides)
    return parser.node("big", token.start, below, above, body, text=name)


def _mark_side(parser: Grammar) -> None:
    r"""Respell `x \downarrow 0` and `x \to 0+` as `x \to 0^+`."""
    if parser.peek() != "_" or parser.peek(1) != "{":
        return
    resume = parser.index
    parser.take()
    inside = parser.raw_argument()
    sides = {r"\downarrow": "+", r"\searrow": "+", r"\uparrow": "-", r"\nearrow": "-"}
    marks = [sides[token.text] for token in inside if token.text in sides]
    if len(inside) > 2 and inside[-1].text in ("+", "-") and inside[-2].text != "^":
        marks.append(inside.pop().text)
    inside = [token._replace(text=r"\to") if token.text in sides else token for token in inside]
    inside += [inside[-1]._replace(kind="symbol", text=text) for mark in marks for text in ("^", mark)]
    parser.tokens[resume + 2 : parser.index - 1] = inside
    parser.index = resume


def _underset(parser: Grammar, token: Token) -> Syntax:
    r"""Respell `\underset{x}{\arg\min}` as `\arg\min_{x}`."""
    resume = parser.index
    below, operator = parser.raw_argument(), parser.raw_argument()
    before, after = ([token._replace(text=text) for text in texts] for texts in ("_{", "}"))
    parser.tokens[resume : parser.index] = [*operator, *before, *below, *after]
    parser.index = resume
    if parser.peek() not in BIG | {r"\arg"}:
        raise parser.unexpected(r"`\underset` is read only under `\lim`, `\max` and their like.")
    return _big(parser, parser.take())


def _integral(parser: Grammar, token: Token) -> Syntax:
    low, high = parser.limits()
    outer, parser.integrating = parser.integrating, True
    if parser.at_differential():
        variable = _differential(parser)
        one = parser.node("number", token.start, text="1")
        body = parser.term() if parser.starts_factor() else one
    else:
        body = parser.expression()
        variable, parser.differential = parser.differential, NOTHING
        if variable.absent and not parser.at_differential():
            raise parser.unexpected("End the integrand with its differential, as in `\\,dx`.")
        if not variable.absent and body.kind == "add":
            raise fault("ambiguous", body, "Readers would disagree on where this integrand ends.", _BRACKET)
        variable = _differential(parser) if variable.absent else variable
    parser.integrating = outer
    return parser.node("integral", token.start, low, high, body, variable)


def _differential(parser: Grammar) -> Syntax:
    parser.take()
    return parser.factor()


def _environment(parser: Grammar, token: Token) -> Syntax:
    def cell() -> Syntax:
        parser.accept(r"\provided", r"\forany")
        found = parser.node("otherwise", parser.token.start) if parser.accept(r"\otherwise") else parser.disjunction()
        parser.accept(",", ".")
        return found

    rows = []
    while parser.token.kind != "end":
        cells = [parser.inside(cell)]
        while parser.accept("&"):
            cells.append(parser.inside(cell))
        rows.append(joined("row", *cells))
        if not parser.accept("\\\\"):
            break
    if not rows or (parser.token.kind, parser.token.text) != ("end", token.text):
        raise parser.unexpected(rf"Expected `\end{{{token.text}}}` after at least one row.")
    parser.take()
    found = parser.node("matrix" if token.text in MATRICES else "cases", token.start, *rows)
    return (
        joined("function", found, NOTHING, NOTHING, text="det")._replace(end=found.end)
        if token.text[0] == "v"
        else found
    )


def _computed(parser: Grammar, token: Token) -> Syntax:
    option = []
    if parser.accept("["):
        while not parser.accept("]"):
            option.append(parser.take())
    return parser.node(token.text[1:], token.start, parser.argument(), text=spelled(option))


def _annotated(parser: Grammar, token: Token) -> Syntax:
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
    braced = parser.accept("{")
    parts = [body]
    while len(parts) == 1 or (braced and parser.peek() in RELATIONS):
        sign = parser.take().text if parser.peek() in RELATIONS else ""
        parts.append(parser.node("relation", label[0].start, text=sign))
        parts.append(parser.inside(parser.expression) if braced else parser.argument())
    if braced:
        parser.expect("}")
    return parser.node("group", token.start, body, parser.node("annotation", token.start, *parts), text="()")


def refuse_decimals(label: list[Token]) -> None:
    """In a label that is not read. A reference such as (2.1) is no result."""
    for before, token in zip([None, *label], label):
        cites = re.search(r"[A-Z(]", token.text) or (before and (before.text == "(" or before.text.istitle()))
        if re.search(r"\.[0-9]", token.text) and not cites:
            message = f"Nothing checks the number in `{token.text}`."
            raise Unreadable("unsupported", message, token.start, token.end, "State it in a step of its own.")


def _boxed(parser: Grammar, token: Token) -> Syntax:
    content = parser.argument()
    return content._replace(start=token.start) if content.kind != "add" else joined("group", content, text="()")


ATOMS: dict[str, Callable[[Grammar, Token], Syntax]] = {
    **dict.fromkeys(DECORATIONS, _decorated),
    **dict.fromkeys(FUNCTIONS, lambda parser, token: _applied(parser, token.start, token.text[1:])),
    **dict.fromkeys([*BIG, r"\arg"], _big),
    **dict.fromkeys(_BRACKETS, _bracket),
    **dict.fromkeys("([", _group),
    **dict.fromkeys((r"\sqrt", "√"), _root),
    **dict.fromkeys((r"\val", r"\plug"), _computed),
    **dict.fromkeys((r"\underbrace", r"\overbrace"), _annotated),
    r"\boxed": _boxed,
    "{": _braces,
    r"\{": _set,
    r"\left.": _evaluated,
    r"\frac": _fraction,
    r"\binom": lambda parser, token: parser.node("binom", token.start, parser.argument(), parser.argument()),
    r"\partial": _partial,
    r"\nabla": _nabla,
    r"\int": _integral,
    r"\underset": _underset,
    r"\dots": lambda parser, token: parser.node("dots", token.start),
}
