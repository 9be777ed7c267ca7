"""The meaning of numbers, brackets, sums and products."""

from fractions import Fraction

from ...tree import ONE, TRUE, Node, call, make, num
from ..syntax.nodes import NOTHING, Syntax, fault, joined
from .measures import denominator, with_units
from .names import CONSTANTS, applied, function
from .reader import Reader, Rule

MAX_DIGITS = 1000
# What these letters mean before a bracket, unless they are declared.
_STANDARD = {r"\Gamma": "gamma", r"\Phi": "Phi", "E": "E", r"\mathbf{E}": "E", "P": "Pr", r"\mathrm{P}": "Pr"}
_NUMBERS = ("number", "rounded")
_POSTFIXES = ("power", "sub", "factorial", "prime")


def _number(reader: Reader, syntax: Syntax) -> Node:
    if len(syntax.text) > MAX_DIGITS:
        raise fault("too-large", syntax, f"This number has more than {MAX_DIGITS:,} digits.")
    return num(Fraction(syntax.text))


def _rounded(reader: Reader, syntax: Syntax) -> Node:
    return make("about", _number(reader, syntax), num(Fraction(1, 2 * 10 ** len(syntax.text.partition(".")[2]))))


def resolved(reader: Reader, syntax: Syntax) -> list[Syntax]:
    """The factors, with each function joined to its arguments and each prefix to its unit."""
    factors: list[Syntax] = []
    for factor in syntax.factors:
        if factor.absent:
            continue
        if factors and (both := _application(reader, factors[-1], factor)):
            factors[-1] = both
        else:
            factors.append(factor)
    return with_units(reader, factors)


def _application(reader: Reader, head: Syntax, tail: Syntax) -> Syntax | None:
    if tail.kind in _POSTFIXES:
        inner = _application(reader, head, tail.args[0])
        return inner and tail._replace(args=(inner, *tail.args[1:]), start=head.start)
    if tail.kind not in ("group", "matrix"):
        return None
    if (tail.text == "()" or tail.kind == "matrix") and function(reader, head):
        return joined("applied", head, tail)
    if head.key in _STANDARD and not reader.name(head):
        return Syntax("function", (tail, NOTHING, NOTHING), _STANDARD[head.key], head.start, tail.end)
    if head.kind == "power" and tail.text == "()" and function(reader, head.args[0]):
        if head.text not in ("2", "3", "4", "T", r"\top"):
            raise fault("ambiguous", head, "Readers would disagree on this power of a function.", "Put it after `)`.")
        return head._replace(args=(joined("applied", head.args[0], tail), head.args[1]), end=tail.end)
    return None


def _product(reader: Reader, syntax: Syntax) -> Node:
    factors = resolved(reader, syntax)
    for before, after in zip(factors, factors[1:]):
        last_digit = before.kind in _NUMBERS or (before.kind in ("power", "sub", "root") and after.kind in _NUMBERS)
        if last_digit and _leading(after).kind in _NUMBERS:
            hint = r"Write `\cdot` for a product, or put the whole script or radicand in braces."
            raise fault("ambiguous", joined("", before, after), "Two numbers stand side by side.", hint)
        if before.kind == "number" and after.kind == "frac" and all(part.kind == "number" for part in after.args):
            hint = r"Write `+` for a mixed number, or `\cdot` for a product."
            raise fault("ambiguous", joined("", before, after), "This is a mixed number to some readers.", hint)
        if before.kind in ("name", "sub") and before.key and _leading(after).kind == "group":
            _refuse_as_function(reader, before, _leading(after))
    if not factors:
        raise fault("syntax", syntax, "These braces are empty.")
    return reader.shapes.multiply([reader.term(factor) for factor in factors])


def _refuse_as_function(reader: Reader, head: Syntax, tail: Syntax) -> None:
    """Nobody writes a product as `f(x)` or `x(0)`, whose brackets it would not need."""
    name, inside = reader.name(head), tail.args[0]
    needless = inside.kind in ("name", "sub", "number") and tail.text == "()" and len(tail.args) == 1
    multiplies = name and name.value.shape and inside.kind != "number" and reader.term(inside).shape
    if needless and not multiplies and (name or head.key not in CONSTANTS):
        hint = rf"Write `{head.key}(x) := …` or `{head.key} : \mathbb{{R}} \to \mathbb{{R}}` first, or use `\cdot`."
        raise fault(
            "ambiguous" if name else "undeclared", joined("", head, tail), f"`{head.key}` is not a function.", hint
        )


def _leading(syntax: Syntax) -> Syntax:
    return syntax.args[0] if syntax.kind == "power" else syntax


def _applied(reader: Reader, syntax: Syntax) -> Node:
    head, tail = syntax.args
    found = function(reader, head)
    if found is None:
        raise fault("syntax", head, "This is not a function.")
    items = tail.args[0].items if tail.kind == "group" else (tail,)
    if len(found.parameters) == 1 and found.parameters[0].shape and len(items) > 1:
        items = (tail,)
    return applied(reader, found, [reader.term(item) for item in items], syntax)


def _slash(reader: Reader, syntax: Syntax) -> Node:
    top, bottom = syntax.args
    negative = bottom.kind == "neg"
    first, rest = denominator(reader, top, resolved(reader, bottom.args[0] if negative else bottom) or [bottom])
    divisor = reader.term(first)
    quotient = reader.shapes.divide(reader.term(top), make("neg", divisor) if negative else divisor)
    return reader.shapes.multiply([quotient, *map(reader.term, rest)])


def _times(reader: Reader, syntax: Syntax) -> Node:
    left, right = map(reader.term, syntax.args)
    if syntax.text == r"\cdot" and left.shape[1:] == right.shape[1:] == (ONE,):
        return _dot(reader, left, right)
    return reader.shapes.multiply([left, right])


def _dot(reader: Reader, left: Node, right: Node) -> Node:
    return reader.shapes.scalar(reader.shapes.multiply([reader.shapes.transpose(left), right]))


def _inner(reader: Reader, syntax: Syntax) -> Node:
    if len(syntax.args[0].items) != 2:
        raise fault("unsupported", syntax, "Angle brackets are read only as the inner product of two vectors.")
    return _dot(reader, *map(reader.term, syntax.args[0].items))


def _negative(reader: Reader, syntax: Syntax) -> Node:
    (value,) = reader.shapes.alike([reader.term(syntax.args[0])], "negate")
    return num(-value.value) if value.op == "num" else make("neg", value)


def _group(reader: Reader, syntax: Syntax) -> Node:
    content = syntax.args[0]
    if content.kind != "list" or any(item.kind == "chain" for item in content.args):
        return reader.read(content)
    if syntax.text in ("[)", "(]"):
        return make("interval", *map(reader.scalar, content.args), data=syntax.text)
    return Node("matrix", tuple(map(reader.scalar, content.args)), shape=(num(len(content.args)), ONE))


def _matrix(reader: Reader, syntax: Syntax) -> Node:
    widths = {len(row.args) for row in syntax.args}
    if len(widths) > 1:
        raise fault("shape", syntax, "The rows of this matrix differ in length.")
    entries = tuple(reader.scalar(cell) for row in syntax.args for cell in row.args)
    return Node("matrix", entries, shape=(num(len(syntax.args)), num(widths.pop())))


def _cases(reader: Reader, syntax: Syntax) -> Node:
    rows = [row.args for row in syntax.args]
    if all(len(row) == 1 for row in rows):
        return make("and", *(reader.proposition(row[0]) for row in rows))
    if any(len(row) != 2 for row in rows):
        raise fault("syntax", syntax, "Each case needs a value, `&` and a condition.")
    conditions = [TRUE if when.kind == "otherwise" else reader.proposition(when) for _, when in rows]
    return make("cases", *(part for (value, _), when in zip(rows, conditions) for part in (reader.scalar(value), when)))


def _bars(reader: Reader, syntax: Syntax) -> Node:
    inside = reader.term(syntax.args[0])
    if not inside.shape:
        return call("abs", reader.shapes.scalar(inside))
    if ONE in inside.shape:
        return make("norm", reader.shapes.matrix(inside, "take the norm of"))
    if syntax.kind == "norm":
        raise fault("ambiguous", syntax, "A matrix has several norms.", "Write `_F` for the Frobenius norm.")
    return make("det", reader.shapes.square(inside, "take the determinant of"))


def _root(reader: Reader, syntax: Syntax) -> Node:
    radicand, degree = syntax.args
    if degree.absent or degree.text == "2":
        return call("sqrt", reader.scalar(radicand))
    return call("root", reader.scalar(radicand), reader.whole(degree))


def _computed(reader: Reader, syntax: Syntax) -> Node:
    content = syntax.args[0]
    return reader.term(content.args[0] if content.kind == "pm" else content)


def _plus_or_minus(reader: Reader, syntax: Syntax) -> Node:
    hint = r"For a value with its error, write `\val{m \pm s}`."
    raise fault("unsupported", syntax, r"`\pm` is read only as a choice of sign beside an arrow.", hint)


def _dots(reader: Reader, syntax: Syntax) -> Node:
    raise fault(
        "unsupported", syntax, "What the dots stand for cannot be checked.", r"Use `\sum`, `\prod` or `\mathbb{N}_0`."
    )


def _range(reader: Reader, syntax: Syntax) -> Node:
    raise fault("unsupported", syntax, "An index's range is a declaration.", "Put it in a `given`.")


def _elementwise(name: str) -> Rule:
    return lambda reader, syntax: call(name, *map(reader.scalar, syntax.args))


RULES: dict[str, Rule] = {
    **{name: _elementwise(name) for name in ("floor", "ceil", "factorial", "binom")},
    "number": _number,
    "rounded": _rounded,
    "percent": lambda reader, syntax: make("div", reader.scalar(syntax.args[0]), num(100)),
    "product": _product,
    "applied": _applied,
    "slash": _slash,
    "frac": lambda reader, syntax: reader.shapes.divide(*map(reader.term, syntax.args)),
    "times": _times,
    "inner": _inner,
    "add": lambda reader, syntax: reader.shapes.add([reader.term(term) for term in syntax.args]),
    "neg": _negative,
    "group": _group,
    "matrix": _matrix,
    "cases": _cases,
    "abs": _bars,
    "norm": _bars,
    "root": _root,
    "val": _computed,
    "plug": _computed,
    "pm": _plus_or_minus,
    "dots": _dots,
    "listed": _dots,
    "range": _range,
}
