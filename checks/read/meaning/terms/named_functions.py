"""The meaning of a named function applied to its argument: a number, a matrix or a random term."""

from collections.abc import Callable
from functools import reduce

from ....core.complex_terms import is_complex
from ....tree import ONE, PI, E, Node, call, make, num
from ...function_table import NAMED, OF_SIGNS
from ...syntax.nodes import Syntax, fault
from ..degenerate import refuse_constant_moment
from ..probability.conditioning import split_at_bar
from ..probability.events import event
from ..reader import Reader, Rule
from ..scope import Scope
from ..with_data import with_data
from . import complex_numbers
from .law_subscripts import under_parameters
from .matrices import block_diagonal
from .products import resolved

_MOMENTS = ("E", "Var", "Cov", "Corr", "SD", "Pr")
_CIRCULAR = ("sin", "cos", "tan", "cot", "sec", "csc")
_LOGARITHMS = ("ln", "log", "lg", "logit", "arsinh", "arcosh", "artanh")
_LARGE_ANGLE = 10  # well over a full turn in radians


def _function(reader: Reader, syntax: Syntax) -> Node:
    argument, exponent, base = syntax.args
    name = syntax.text
    if name in complex_numbers.FUNCTIONS and reader.name(own := syntax._replace(kind="word", args=())):
        factor = own if exponent.absent else syntax._replace(kind="power", args=(own, exponent), text=exponent.text)
        return reader.shapes.multiply([reader.term(factor), reader.term(argument)])
    if exponent.kind == "neg":
        inverse = NAMED[name].inverse if name in NAMED else ""
        if not inverse or exponent.content.text != "1":
            raise fault("ambiguous", exponent, "Readers would disagree on this power.", "Put it after the argument.")
        name, exponent = inverse, exponent._replace(kind="nothing")
    factors = resolved(reader, argument)
    if any(f.kind == "group" and before.kind != "number" for before, f in zip(factors, factors[1:])):
        raise fault("ambiguous", argument, "Readers would disagree on where this argument ends.", "Put it in brackets.")
    content = argument.content if argument.kind in ("group", "set") else argument
    value = _moment(reader, name, content) if name in _MOMENTS else _value(reader, name, content)
    if name in _MOMENTS and not base.absent:
        value = under_parameters(reader, value, base)
    elif not base.absent:
        if name != "log":
            raise fault("unsupported", base, "Only a logarithm or a moment takes a subscript.")
        if (number := reader.scalar(base)) != E:
            value = make("div", value, call("ln", number))
    return value if exponent.absent else reader.shapes.power(value, reader.term(exponent))


def _moment(reader: Reader, name: str, content: Syntax) -> Node:
    """A probability, a mean, a variance or their like, which may be conditional."""
    if content.kind == "builder":  # braces for brackets
        content = content._replace(kind="conditioned")
    content, condition = split_at_bar(reader, content)
    if name == "Pr":
        happens = event(reader, content)
        refuse_constant_moment(reader, happens, content)
        return condition.probability(happens)
    values = [reader.term(item) for item in content.items]
    if len(values) not in {"Cov": (1, 2), "Corr": (2,)}.get(name, (1,)):
        raise fault("shape", content, f"`{name}` does not take this number of arguments.")
    for value, item in zip(values, content.items):
        refuse_constant_moment(reader, value, item)
    if name == "E":
        return condition.mean(*reader.shapes.alike(values, "take the expectation of"))
    left, right = (_column(reader, value) for value in (values[0], values[-1]))
    covariance = condition.covariance(left, right)
    if name == "SD":
        return call("sqrt", reader.shapes.scalar(covariance))
    if name == "Corr":
        spread = call("sqrt", make("mul", condition.covariance(left, left), condition.covariance(right, right)))
        return make("div", reader.shapes.scalar(covariance), spread)
    return covariance


def _value(reader: Reader, name: str, content: Syntax) -> Node:
    """The function `name` of the arguments in `content`."""
    values = [reader.term(item) for item in content.items]
    if name in ("max", "min") and len(values) > 1:
        return reduce(lambda first, second: call(name, first, second), map(reader.shapes.scalar, values))
    if name == "diag" and len(values) > 1:
        if any(value.shape not in ((), (ONE, ONE)) for value in values):
            return block_diagonal(reader.shapes, values)
        values = [Node("matrix", tuple(map(reader.shapes.scalar, values)), shape=(num(len(values)), ONE))]
    if len(values) != 1 or name in ("max", "min"):
        raise fault("shape", content, f"`{name}` does not take this number of arguments.")
    (value,) = values
    if name == "Im" and value.shape not in ((), (ONE, ONE)):
        name = "col"
    if name in _OF_MATRICES:
        return _OF_MATRICES[name](reader, value)
    value = reader.shapes.scalar(value, f"take `{name}` of")
    if name in complex_numbers.FUNCTIONS:
        return complex_numbers.function_value(reader, name, value, content)
    if name in _LOGARITHMS and is_complex(value):
        hint = r"Write `\operatorname{Log}` for the principal logarithm."
        raise fault("ambiguous", content, f"`{name}` of a complex number has several values.", hint)
    if reader.scope.in_degrees and name in _CIRCULAR and _is_large_angle(reader.scope, content):
        value = make("mul", value, make("div", PI, num(180)))
    return (NAMED.get(name) or OF_SIGNS[name]).meaning(value)


def has_large_angle(scope: Scope, formula: Syntax) -> bool:
    """Whether a circular function in it is taken of an angle that may be meant in degrees."""
    circular = (part.args for part in formula.walk() if part.kind == "function" and part.text in _CIRCULAR)
    return any(_is_large_angle(scope, angle.unbracketed) for angle, _, _ in circular)


def _is_large_angle(scope: Scope, angle: Syntax) -> bool:
    """Whether it is a bare number, or a letter with one for its datum, of the size that degrees have."""
    if name := scope.names.get(angle.key or ""):
        value = with_data(name.value, scope)
        return value.op == "num" and value.value >= _LARGE_ANGLE
    return angle.kind == "number" and float(angle.text) >= _LARGE_ANGLE


def _column(reader: Reader, value: Node) -> Node:
    """The value, checked to be a column or a number."""
    return reader.shapes.matrix(value, "use") if value.shape[1:] == (ONE,) else reader.shapes.scalar(value, "use")


def _diagonal(reader: Reader, value: Node) -> Node:
    free = reader.free_indices(value)
    if not value.shape and len(free) == 1 and free[0].low == ONE:  # diag(w_i)
        (index,) = free
        value = make("tabulate", index.variable, value, ONE, index.high)
    if value.shape[1:] != (ONE,):
        raise reader.shapes.mismatch("make a diagonal matrix of", value)
    return make("diag", _column(reader, value))


def _dimension(reader: Reader, space: Node) -> Node:
    if space.op not in ("kernel", "span"):
        raise reader.shapes.mismatch("take the dimension of", space)
    (matrix,) = space.args
    rank = make("rank", matrix)
    return rank if space.op == "span" else make("add", space.shape[0], make("neg", rank))


_OF_MATRICES: dict[str, Callable[[Reader, Node], Node]] = {
    "det": lambda reader, a: make("det", reader.shapes.square(a, "take the determinant of")),
    "tr": lambda reader, a: make("trace", reader.shapes.square(a, "take the trace of")) if a.shape else a,
    "rank": lambda reader, a: make("rank", reader.shapes.matrix(a, "take the rank of")),
    "ker": lambda reader, a: make("kernel", reader.shapes.matrix(a, "take the kernel of")),
    "col": lambda reader, a: make("span", reader.shapes.matrix(a, "take the column space of")),
    "vecop": lambda reader, a: make("vec", reader.shapes.matrix(a, "stack the columns of")),
    "dim": _dimension,
    "diag": _diagonal,
}
RULES: dict[str, Rule] = {"function": _function}
