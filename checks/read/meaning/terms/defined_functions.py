"""The functions that a page defines or declares: naming them, differentiating them and applying them."""

from dataclasses import replace
from typing import NamedTuple

from ....core.complex_terms import is_complex
from ....core.sorts import Sort
from ....tree import ONE, Node, fresh, make, var
from ...syntax.nodes import Syntax, fault
from ..reader import Reader
from ..sizes import counts_with, is_whole
from .complex_numbers import as_complex
from .families import as_a_whole, member
from .law_functions import law_function
from .undeclared import DOTTED


class Function(NamedTuple):
    parameters: tuple[Node, ...]
    body: Node
    is_built_in: bool = False  # its spelling has this meaning only before a bracket


def function(reader: Reader, syntax: Syntax) -> Function | None:
    r"""What this names, if it is something that takes arguments: `f`, `f_i`, `f'`, `\dot x` or `\nabla f`."""
    if name := reader.name(syntax):
        return Function(name.parameters, as_a_whole(name)) if name.parameters else None
    if syntax.kind == "name" and (dotted := DOTTED.fullmatch(syntax.text)):
        dots, letter = dotted.groups()
        primed = syntax._replace(text=letter)
        for _ in dots:
            primed = syntax._replace(kind="prime", args=(primed,))
        return function(reader, primed)
    if syntax.kind == "sub":
        name = reader.name(syntax.base)
        if of_a_law := law_function(reader, syntax):
            x, body = of_a_law
            return Function((x,), body, is_built_in=True)
        return Function(name.parameters, member(reader, name, syntax)) if name and name.parameters else None
    if syntax.kind == "group":
        return function(reader, syntax.content)
    if syntax.kind in ("prime", "nabla", "derivative"):
        return _derivative(reader, syntax)
    return None


def _derivative(reader: Reader, syntax: Syntax) -> Function | None:
    """The derivative of a function by its own parameters, as a function of them."""
    operand, *variables = syntax.args
    inner = function(reader, operand)
    if inner is None:
        return None
    parameters = {parameter.symbol.name: parameter for parameter in inner.parameters}
    letters = [variable.key or "" for variable in variables if not variable.absent]
    if not letters and len(inner.parameters) > 1:
        raise fault("ambiguous", syntax, "This function has several parameters.", "Say which one to differentiate by.")
    if not all(letter in parameters for letter in letters):
        return None
    body = inner.body
    for by in [parameters[letter] for letter in reversed(letters)] or inner.parameters:
        body = differentiated(reader, body, by, syntax, derivative_op(syntax))
    return inner._replace(body=body)


def derivative_op(syntax: Syntax) -> str:
    """The operation of the tree that a prime, a derivative or a nabla stands for."""
    return "hessian" if syntax.kind == "nabla" and syntax.text == "2" else "diff"


def differentiated(reader: Reader, body: Node, by: Node, at: Syntax, op: str = "diff") -> Node:
    """The derivative with respect to a variable, at that variable."""
    body = reader.gathered(body, by, at)
    if counts_with(body, by):
        raise fault("unsupported", at, f"`{by.symbol.name}` counts something here, so it has no derivative.")
    if at.text != r"\partial" or by.symbol not in body.free:
        reader.refuse_ties(body, by, at)
    if op == "hessian" and by.shape[1:] != (ONE,):
        raise fault("shape", at, r"`\nabla^2` needs a vector.", r"For a number, write `\frac{d^2}{dx^2}`.")
    moving = fresh(var(replace(by.symbol, sort=Sort.REAL), by.shape), body.free)
    body = reader.shapes.scalar(body, "take the gradient of") if by.shape else body
    return make(op, moving, reader.vary(body, by, moving, at), by)


def applied(reader: Reader, found: Function, arguments: list[Node], at: Syntax) -> Node:
    """The function's body at these arguments."""
    if len(arguments) != len(found.parameters):
        hint = r"If a product is meant, write `\cdot`."
        raise fault("shape", at, f"This function takes {len(found.parameters)} arguments, not {len(arguments)}.", hint)
    values = {}
    for parameter, argument in zip(found.parameters, arguments):
        _, argument = reader.shapes.alike([parameter, argument], "match the parameter and argument,")
        if not is_whole(argument) and counts_with(found.body, parameter):
            raise fault("not-whole", at, f"The argument for `{parameter.symbol.name}` must be a whole number.")
        if is_complex(parameter):
            argument = as_complex(argument)
        values[parameter.symbol] = reader.shapes.matrix(argument, "pass") if parameter.shape else argument
    return reader.written_in(found.body, values, at)


def at_own_parameters(reader: Reader, found: Function, at: Syntax) -> Node:
    """`f` without brackets is `f(x)`, for the x that is in scope."""
    letters = [Syntax("name", (), parameter.symbol.name, at.start, at.end) for parameter in found.parameters]
    return applied(reader, found, [reader.term(letter) for letter in letters], at)
