r"""Data with an uncertainty, as in `m = 5.39 \pm 0.03`, and its propagation to first order."""

from collections import defaultdict
from dataclasses import replace

from ...core.document import Place
from ...tree import TWO, Node, call, fresh, make, substitute
from ..syntax.nodes import Syntax, Unreadable, fault, joined
from ..syntax.reach import free_letters
from .reader import Reader, Rule
from .scope import Scope
from .shorthand.linear import total
from .with_data import with_data, with_functions


def value_and_error(measured: Syntax) -> tuple[Syntax, Syntax] | None:
    r"""The two sides of `5.39 \pm 0.03`, each with any unit or power of ten that they share."""
    first = _leading(measured)
    if first.kind == "group" and (inner := value_and_error(first.content)):
        value, error = (_with_leading(measured, side)._replace(start=side.start) for side in inner)
        return value, error
    if measured.kind != "pm" or measured.args[0].absent or measured.contains("root", "val", "plug"):
        return None
    value, error = measured.args
    if _leading(error) == error or _has_unit(value) or (value.contains("percent") and error.contains("percent")):
        return value, error
    if _has_unit(error) and _count_of_numbers(error) == _count_of_numbers(value) == 1:
        return _with_leading(error, value)._replace(start=value.start, end=value.end), error
    if _count_of_numbers(error) == _count_of_numbers(value) and not (_has_unit(error) or error.contains("percent")):
        return value, error
    hint = r"Put both in brackets, as in `(5.39 \pm 0.03) \times 10^{-3}`, or write each in full."
    raise fault("ambiguous", measured, "Readers would disagree on whether what ends this is the value's too.", hint)


def _leading(term: Syntax) -> Syntax:
    """What stands before all its units and other factors."""
    is_scaled = term.kind in ("product", "times", "slash", "percent") or _is_in_degrees(term)
    return _leading(term.args[0]) if is_scaled else term


def _with_leading(term: Syntax, number: Syntax) -> Syntax:
    if _leading(term) != term:
        return term._replace(args=(_with_leading(term.args[0], number), *term.args[1:]))
    return number if number.kind == "number" else joined("group", number, text="()")


def _is_in_degrees(term: Syntax) -> bool:
    return term.kind == "power" and term.text == r"\circ"


def _has_unit(term: Syntax) -> bool:
    return any(part.kind == "word" or part.key == r"\Omega" or _is_in_degrees(part) for part in term.walk())


def _count_of_numbers(term: Syntax) -> int:
    """Exponents aside."""
    parts = term.args[:1] if term.kind == "power" else term.args
    return 1 if term.kind == "number" else sum(map(_count_of_numbers, parts))


def is_typed_measurement(syntax: Syntax, scope: Scope) -> bool:
    """Whether it is a value with its error, in numbers and units alone."""
    of_units = {r"\Omega", r"\mu", r"\circ"} - scope.names.keys()
    return syntax.contains("pm") and free_letters(syntax) <= of_units and bool(value_and_error(syntax))


def contributions(term: Node, scope: Scope) -> dict[Node, Node]:
    """What each measurement adds to the term's uncertainty, with its sign: the slope by it, times its error."""
    term = with_functions(term, scope)
    laws = [law for law in scope.laws if law.variable.symbol in term.free]
    uncertain = {symbol: datum for symbol, datum in scope.data.items() if datum.contributions}
    if any(law.free & uncertain.keys() for law in laws) or (term.shape and term.free & uncertain.keys()):
        hint = "Give a formula for one number at a time."
        raise Unreadable("unsupported", "An uncertainty is not carried into a law, a vector or a matrix.", hint=hint)
    parts = defaultdict(list)
    for variable in (variable for variable in scope.variables if variable.symbol in term.free & uncertain.keys()):
        moving = fresh(variable, term.free)
        slope = with_data(make("diff", moving, substitute(term, {variable.symbol: moving}), variable), scope)
        for measurement, error in uncertain[variable.symbol].contributions:
            parts[measurement].append(make("mul", slope, error))
    return {measurement: total(terms) for measurement, terms in parts.items()}


def propagated(term: Node, scope: Scope) -> Node | None:
    """The term's uncertainty, if it has one. Different measurements are independent, so they add in quadrature."""
    parts = contributions(term, scope).values()
    return call("sqrt", total([make("pow", part, TWO) for part in parts])) if parts else None


def within_errors(scope: Scope, at_ends: bool = False) -> Scope:
    """The scope in which each measured letter is any number within its error of its value, or just that far from it."""
    uncertain = {symbol: datum for symbol, datum in scope.data.items() if datum.contributions}
    loosened = replace(scope, data={symbol: datum for symbol, datum in scope.data.items() if symbol not in uncertain})
    for variable in (variable for variable in scope.variables if variable.symbol in uncertain):
        datum = uncertain[variable.symbol]
        if (error := dict(datum.contributions).get(variable)) is not None:
            low, high = make("add", datum.value, make("neg", error)), make("add", datum.value, error)
            bounds = make("and", make("le", low, variable), make("le", variable, high))
            ends = make("member", variable, make("set", low, high))
            loosened = loosened.assuming(ends if at_ends else bounds, variable.symbol.name, Place("", 0))
    return loosened


def _uncertainty(reader: Reader, syntax: Syntax) -> Node:
    if error := propagated(reader.shapes.settled(reader.term(syntax.content)), reader.scope):
        return error
    hint = r"Give its data with theirs, as in `m = 5.39 \pm 0.03`, or print both with `\val{m \pm s}`."
    raise fault("unsupported", syntax, "This has no uncertainty to compare with the one after `±`.", hint)


RULES: dict[str, Rule] = {"uncertainty": _uncertainty}
