"""The meaning of a letter, and of a subscript, a power or a prime, each of which may be part of a name."""

from ....core.complex_terms import is_complex
from ....core.conditioning import indicator
from ....core.sorts import Sort
from ....tree import INFINITY, ONE, PI, E, I, Node, as_size, call, make, num
from ...syntax.nodes import Syntax, fault
from ...units import unit
from ..fields.operators import as_laplacian
from ..probability.events import event, is_indicator
from ..reader import Reader, Rule
from ..sizes import is_whole, tidy
from . import complex_numbers
from .defined_functions import at_own_parameters, function
from .families import as_a_whole, entry, member, subscripts
from .kindred import entry_of_bold, root_of_variance
from .matrices import filled_with_sizes, refuse_horizon_as_transpose
from .undeclared import undeclared

CONSTANTS = {"e": E, r"\pi": PI, r"\infty": INFINITY, r"\emptyset": Node("set")}
_FILLED = {
    **dict.fromkeys(("I", r"\mathbf{I}"), "identity"),
    **dict.fromkeys((r"\mathbf{1}", r"\mathbb{1}"), "ones"),
    r"\mathbf{0}": "zeros",
}

_OWN_NAME = "Define it with `:=`, or use a plain subscript for a member."
_EXP = r"Write `\exp(…)` for the exponential, or give the letter another name."
_TRANSPOSES = ("T", r"\top", r"\mathrm{T}", r"\mathrm{\top}")


def _known(reader: Reader, syntax: Syntax) -> Node | None:
    """The value of the whole of this, scripts and all, if it is a name in scope."""
    if (found := function(reader, syntax)) and not found.is_built_in:
        return at_own_parameters(reader, found, syntax)
    name = reader.name(syntax)
    if name and name.component:
        owner, number = name.component
        return make("entry", reader.term(Syntax("name", (), owner, syntax.start, syntax.end)), num(number))
    return as_a_whole(name) if name else None


def _letter(reader: Reader, syntax: Syntax) -> Node:
    if known := _known(reader, syntax):
        return known
    if root := root_of_variance(reader, syntax):
        return root
    if complex_numbers.is_imaginary_unit(reader, syntax):
        return I
    if conjugate := complex_numbers.conjugated(reader, syntax):
        return conjugate
    if laplacian := as_laplacian(reader, syntax):
        return reader.term(laplacian)
    if syntax.kind == "word":
        if found := unit(syntax.text):
            return found
    elif syntax.text in CONSTANTS:
        return CONSTANTS[syntax.text]
    elif syntax.text in _FILLED:
        return _filled(reader, syntax.text, reader.shapes.open_size())
    raise undeclared(reader, syntax)


def _filled(reader: Reader, letter: str, size: Node) -> Node:
    """The identity, or a matrix of ones or zeros, with this many rows."""
    op = _FILLED[letter]
    if op == "zeros":
        return Node(op, shape=(size, reader.shapes.open_size()))
    return Node(op, shape=(size, size if op == "identity" else ONE))


def _subscripted(reader: Reader, syntax: Syntax) -> Node:
    base, index = syntax.args
    if known := _known(reader, syntax):
        _refuse_number_as_family(reader, syntax, known)
        return known
    if index.kind == "group" and index.content.kind != "list" and (sample := _sample(reader, base)):
        return make("ranked", sample, reader.whole(index.content))
    if reader.name(base) and (standard := _standard_subscript(index)):
        raise fault("unsupported", syntax, f"This is {standard} to a reader, which is not read.", _OWN_NAME)
    nought = index._replace(kind="number", args=(), text="0")
    name, first = reader.name(base), reader.name(syntax._replace(args=(base, nought), text="0"))
    if first and first.component == (base.key, 1):  # after β = (β_0, β_1), β_k counts from 0 too
        return make("entry", reader.term(base), tidy(make("add", reader.whole(index), ONE)))
    if name and (name.indices or name.value.shape):
        return member(reader, name, syntax)
    if not name and (sized := filled_with_sizes(reader, syntax)):
        return sized
    if is_indicator(reader, base, index):
        return indicator(event(reader, index))
    if not name and base.key in _FILLED:
        return _filled(reader, base.key, as_size(reader.whole(index)))
    if not name and base.key == r"\delta" and len(pair := subscripts(index, 2)) == 2:
        return make("delta", *map(reader.whole, pair))
    if base.key and (kindred := root_of_variance(reader, syntax) or entry_of_bold(reader, syntax)):
        return kindred
    if not name and (conjugate := complex_numbers.conjugated(reader, syntax)):
        return conjugate
    if base.kind == "norm":
        return _norm(reader, syntax)
    if base.key is None or (base.kind == "power" and not name):
        return entry(reader, reader.term(base), syntax)
    raise undeclared(reader, syntax)


def _refuse_number_as_family(reader: Reader, syntax: Syntax, known: Node) -> None:
    """An `x_i` that was declared before its index is one number, which would not vary with i."""
    letters = syntax.script.factors
    counters = [name for letter in letters if (name := reader.name(letter)) and (name.runs or name.bound)]
    is_one_number = known.op == "var" and known.symbol.name == syntax.key
    if is_one_number and counters and all(is_whole(counter.value) for counter in counters):
        hint = rf"To make it a family, declare the index first, as in `{letters[0].key} = 1, \dots, N`."
        raise fault("ambiguous", syntax, f"`{syntax.key}` was declared as one number, before its index.", hint)


def _sample(reader: Reader, letter: Syntax) -> Node | None:
    """The column of a declared family, or of a defined one with a plain capital. Others may be fits or residuals."""
    name = reader.name(letter)
    if not name or len(name.indices) != 1 or name.value.shape or name.parameters or name.indices[0].high == INFINITY:
        return None
    return as_a_whole(name) if name.variable or (len(letter.text) == 1 and letter.text.isupper()) else None


def _standard_subscript(index: Syntax) -> str:
    """What readers take `x_{(i)}` or `x_{-i}` for; nothing for any other subscript."""
    if index.kind == "group" and index.content.kind != "list":
        return "an order statistic, or an estimate that leaves one out,"
    return "all the members but one" if index.kind == "neg" and index.content.kind == "name" else ""


def _norm(reader: Reader, syntax: Syntax) -> Node:
    inside = reader.shapes.matrix(reader.term(syntax.base.content), "take the norm of")
    rows, columns = inside.shape
    if syntax.text in ("F", r"\mathrm{F}") or (syntax.text == "2" and ONE in inside.shape):
        return make("norm", inside)
    if syntax.text == "2":
        return call("sqrt", make("eigenvalue", make("matmul", make("transpose", inside), inside), ONE))
    if syntax.text != "1" or columns != ONE:
        raise fault("unsupported", syntax, "Only the Euclidean, Frobenius, spectral and vector 1-norms are read.")
    _, index = reader.scope.fresh("k", sort=Sort.WHOLE)
    return make("sum", index, call("abs", make("entry", inside, index)), ONE, rows)


def _power(reader: Reader, syntax: Syntax) -> Node:
    if known := _known(reader, syntax):
        return known
    base, exponent = syntax.args
    if base.kind == "sub" and not reader.name(base):  # \chi^2_k, where the family is called \chi^2
        letter, index = base.args
        family = syntax.with_args(letter, exponent)
        if reader.name(family):
            return reader.term(base.with_args(family, index))
    if as_laplacian(reader, base):
        raise fault("ambiguous", syntax, "Readers would disagree on whether the power is under the Δ.", "Add brackets.")
    value = reader.term(base)
    refuse_horizon_as_transpose(reader, syntax, value)
    if marked := complex_numbers.marked(reader, syntax, value) or _marked(reader, syntax, value):
        return marked
    numbered = exponent.kind == "group" and exponent.content.kind in ("number", "name")  # x^{(2)} is a name
    if numbered or exponent.kind == "label" or syntax.text in (r"\ast", r"\star", r"\perp", r"\dagger"):
        raise undeclared(reader, syntax)
    if base.key == "e" and value != E and not value.shape and exponent.contains("name"):
        raise fault("ambiguous", syntax, "This `e` is a declared letter, but looks like Euler's number.", _EXP)
    if value == E:
        return call("exp", reader.scalar(exponent))
    times = reader.term(exponent)
    complex_numbers.refuse_many_values(reader, value, times, syntax)
    return reader.shapes.power(value, times)


def _marked(reader: Reader, power: Syntax, value: Node) -> Node | None:
    """What a superscript that is no exponent makes of the value: a transpose, a pseudoinverse, degrees or the like."""
    mark, base = power.text, power.base
    if mark in _TRANSPOSES and (value.shape or mark != "T" or _is_matrix_product(reader, value)):
        is_tuple = base.kind == "group" and base.content.kind == "list"  # a tuple is a column either way
        return value if is_tuple else reader.shapes.transpose(value)
    if mark.startswith("-") and mark[1:] in _TRANSPOSES and value.shape:
        return make("transpose", reader.shapes.power(value, num(-1)))
    if mark in ("+", r"\dagger") and value.shape:
        return make("pinv", reader.shapes.matrix(value, "invert"))
    if mark == r"\perp" and value.op in ("kernel", "span"):
        return _complement(reader, value)
    if mark == r"\circ":
        return reader.shapes.multiply([value, make("div", PI, num(180))])
    return None


def _is_matrix_product(reader: Reader, value: Node) -> bool:
    """Only then is the T on a number a transpose, and not a letter that the author forgot to declare."""
    return "T" not in reader.scope.names and any(node.op == "matmul" for node in value.walk())


def _complement(reader: Reader, space: Node) -> Node:
    """The orthogonal complement: the vectors u that are perpendicular to each v in the space."""
    _, u = reader.scope.fresh("u", space.shape)
    _, v = reader.scope.fresh("v", space.shape)
    perpendicular = make("eq", make("matmul", make("transpose", u), v), num(0))
    return make("builder", u, u, make("forall", v, perpendicular, make("member", v, space)))


def _prime(reader: Reader, syntax: Syntax) -> Node:
    """A derivative of a function, or the transpose of a matrix."""
    if known := _known(reader, syntax):
        return known
    value = reader.term(syntax.base)
    if not value.shape:
        hint = r"Define a function, as in `f(x) := …`, or write `\frac{d}{dx}`."
        raise fault("ambiguous", syntax, "A prime is read on a function or a matrix, and this is a number.", hint)
    if is_complex(value):
        hint = r"Write `^\dagger` or `^\top`."
        raise fault("ambiguous", syntax, "Readers would disagree on whether this prime also conjugates.", hint)
    return reader.shapes.transpose(value)


RULES: dict[str, Rule] = {"name": _letter, "word": _letter, "sub": _subscripted, "power": _power, "prime": _prime}
