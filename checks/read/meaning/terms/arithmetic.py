"""The meaning of numbers, brackets, matrices and the signs of arithmetic."""

from fractions import Fraction
from itertools import chain

from ....core.complex_terms import is_complex
from ....tree import ONE, TRUE, Node, call, make, num
from ...numbers.decimals import half_last_place
from ...syntax.nodes import Syntax, Unreadable, fault
from ..fields.expressions import as_directional, vector_product
from ..reader import Reader, Rule
from .matrices import cells, fitted_blocks, kronecker_product, refuse_mixed_products

MAX_DIGITS = 1000


def _number(reader: Reader, syntax: Syntax) -> Node:
    if len(syntax.text) > MAX_DIGITS:
        raise fault("too-large", syntax, f"This number has more than {MAX_DIGITS:,} digits.")
    return num(Fraction(syntax.text))


def _rounded(reader: Reader, syntax: Syntax) -> Node:
    return make("about", _number(reader, syntax), num(half_last_place(syntax.text)))


def _times(reader: Reader, syntax: Syntax) -> Node:
    """A product with its sign written. A dot between two columns is their inner product."""
    refuse_mixed_products(syntax)
    if syntax.text == r"\otimes":
        return kronecker_product(reader, syntax)
    if directional := as_directional(reader, syntax):
        return reader.term(directional)
    left, right = map(reader.term, syntax.args)
    if crossed := vector_product(reader, syntax, left, right):
        return crossed
    if syntax.text == r"\cdot" and left.shape[1:] == right.shape[1:] == (ONE,):
        return _dot(reader, left, right)
    return reader.shapes.multiply([left, right])


def _dot(reader: Reader, left: Node, right: Node) -> Node:
    if is_complex(left) or is_complex(right):
        hint = r"Write `u^\dagger v`, `v^\dagger u` or `u^\top v`."
        raise Unreadable("ambiguous", "Readers would disagree on which of these vectors is conjugated.", hint=hint)
    return reader.shapes.scalar(reader.shapes.multiply([reader.shapes.transpose(left), right]))


def _inner(reader: Reader, syntax: Syntax) -> Node:
    if len(syntax.content.items) != 2:
        raise fault("unsupported", syntax, "Angle brackets are read only as the inner product of two vectors.")
    return _dot(reader, *map(reader.term, syntax.content.items))


def _negative(reader: Reader, syntax: Syntax) -> Node:
    (value,) = reader.shapes.alike([reader.term(syntax.content)], "negate")
    return num(-value.value) if value.op == "num" else make("neg", value)


def _group(reader: Reader, syntax: Syntax) -> Node:
    """What a bracket holds. A list of values is a half-open interval or a column."""
    content = syntax.content
    if content.kind != "list" or any(item.kind == "chain" for item in content.args):
        return reader.read(content)
    if syntax.text in ("[)", "(]"):
        return make("interval", *map(reader.scalar, content.args), data=syntax.text)
    return Node("matrix", tuple(map(reader.scalar, content.args)), shape=(num(len(content.args)), ONE))


def _matrix(reader: Reader, syntax: Syntax) -> Node:
    widths = {len(row.args) for row in syntax.args}
    if len(widths) > 1:
        raise fault("shape", syntax, "The rows of this matrix differ in length.")
    rows = cells(reader, syntax)
    if any(cell.shape not in ((), (ONE, ONE)) for row in rows for cell in row):
        return fitted_blocks(reader.shapes, rows)
    entries = tuple(reader.shapes.scalar(cell) for row in rows for cell in row)
    return Node("matrix", entries, shape=(num(len(syntax.args)), num(widths.pop())))


def _cases(reader: Reader, syntax: Syntax) -> Node:
    """A value by cases, or a system of statements."""
    rows = [row.args for row in syntax.args]
    if all(len(row) == 1 for row in rows):
        return make("and", *(reader.proposition(statement) for (statement,) in rows))
    if any(len(row) != 2 for row in rows):
        raise fault("syntax", syntax, "Each case needs a value, `&` and a condition.")
    conditions = [TRUE if when.kind == "otherwise" else reader.proposition(when) for _, when in rows]
    values = [reader.scalar(value) for value, _ in rows]
    return make("cases", *chain.from_iterable(zip(values, conditions)))


def _bars(reader: Reader, syntax: Syntax) -> Node:
    """The absolute value of a number, the norm of a vector, or the determinant of a matrix."""
    inside = reader.term(syntax.content)
    if not inside.shape:
        return call("abs", reader.shapes.scalar(inside))
    if ONE in inside.shape:
        return make("norm", reader.shapes.matrix(inside, "take the norm of"))
    if syntax.kind == "norm":
        hint = "Write `_F` for the Frobenius norm, or `_2` for the spectral."
        raise fault("ambiguous", syntax, "A matrix has several norms.", hint)
    return make("det", reader.shapes.square(inside, "take the determinant of"))


def _root(reader: Reader, syntax: Syntax) -> Node:
    radicand, degree = syntax.args
    if degree.absent or degree.text == "2":
        return call("sqrt", reader.scalar(radicand))
    return call("root", reader.scalar(radicand), reader.whole(degree))


def _computed(reader: Reader, syntax: Syntax) -> Node:
    r"""The value in `\val{…}` or `\plug{…}`."""
    value = syntax.content
    if value.kind == "pm":
        value, _error = value.args
    return reader.term(value)


def _plus_or_minus(reader: Reader, syntax: Syntax) -> Node:
    hint = r"For a value with its error, write `\val{m \pm s}`."
    raise fault("unsupported", syntax, r"`\pm` is read only as a choice of sign beside an arrow.", hint)


def _dots(reader: Reader, syntax: Syntax) -> Node:
    raise fault(
        "unsupported", syntax, "What the dots stand for cannot be checked.", r"Use `\sum`, `\prod` or `\mathbb{N}_0`."
    )


def _range(reader: Reader, syntax: Syntax) -> Node:
    raise fault("unsupported", syntax, "An index's range is a declaration.", "Put it in a `given`.")


def _conditioned(reader: Reader, syntax: Syntax) -> Node:
    hint = "It is read in a probability, a moment, a law, and a function that is defined with it."
    raise fault("unsupported", syntax, 'The bar for "given" has no meaning here.', hint)


def _of_numbers(name: str) -> Rule:
    return lambda reader, syntax: call(name, *map(reader.scalar, syntax.args))


RULES: dict[str, Rule] = {
    **{name: _of_numbers(name) for name in ("floor", "ceil", "factorial", "binom")},
    "number": _number,
    "rounded": _rounded,
    "percent": lambda reader, syntax: make("div", reader.scalar(syntax.base), num(100)),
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
    "conditioned": _conditioned,
}
