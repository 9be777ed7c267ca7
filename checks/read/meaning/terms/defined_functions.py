"""The functions that a page defines or declares: naming them, differentiating them and applying them."""

import re
from dataclasses import replace
from typing import NamedTuple

from ....core.complex_terms import is_complex
from ....core.sorts import Sort
from ....tree import ONE, TWO, Node, fresh, make, var
from ...syntax.nodes import Syntax, fault
from ..fields.components import components, length_of
from ..fields.operators import Coordinates, as_laplacian, in_space, is_field, operated
from ..reader import Reader
from ..scope import NAMELESS
from ..sizes import counts_with, is_whole
from ..squares import SQUARED
from .complex_numbers import as_complex
from .families import as_a_whole, member
from .law_functions import law_function
from .special_functions import special_function
from .undeclared import DOTTED


class Function(NamedTuple):
    parameters: tuple[Node, ...]
    body: Node
    is_built_in: bool = False  # its spelling has this meaning only before a bracket


def function(reader: Reader, syntax: Syntax) -> Function | None:
    r"""What this names, if it is something that takes arguments: `f`, `f_i`, `f'`, `\dot x` or `\nabla f`."""
    if name := reader.name(syntax):
        if name.is_sequence:
            return Function((name.indices[0].variable,), name.value)
        return Function(name.parameters, as_a_whole(name)) if name.parameters else None
    if primed := _with_primes(reader, syntax):
        return function(reader, primed)
    if laplacian := as_laplacian(reader, syntax):
        return function(reader, laplacian)
    if spelled_out := _as_derivative(reader, syntax):
        return function(reader, spelled_out)
    if syntax.kind == "sub":
        name = reader.name(syntax.base)
        if of_a_law := law_function(reader, syntax):
            x, body = of_a_law
            return Function((x,), body, is_built_in=True)
        return Function(name.parameters, member(reader, name, syntax)) if name and name.parameters else None
    if syntax.kind == "group":
        return function(reader, syntax.content)
    if special := special_function(reader, syntax):
        return Function(*special, is_built_in=True)
    if syntax.kind in ("prime", "nabla", "derivative"):
        return _derivative(reader, syntax)
    return None


def _with_primes(reader: Reader, syntax: Syntax) -> Syntax | None:
    r"""`x''` for `\ddot x`, and `x_1'` for `\dot x_1` or `x'_1` where `x_1` is a function."""
    is_subscripted = syntax.kind == "sub"
    letter, count = syntax.base if is_subscripted else syntax, 0
    while is_subscripted and letter.kind == "prime":
        letter, count = letter.base, count + 1
    if letter.kind == "name" and (dotted := DOTTED.fullmatch(letter.text)):
        letter, count = letter._replace(text=dotted[2]), count + len(dotted[1])
    primed = syntax.with_args(letter, syntax.script) if is_subscripted else letter
    if not count or (is_subscripted and not reader.name(primed)):
        return None
    for _ in range(count):
        primed = syntax._replace(kind="prime", args=(primed,), text="")
    return primed


def _as_derivative(reader: Reader, syntax: Syntax) -> Syntax | None:
    """The derivative that `u_{xx}` or `y^{(4)}` stands for, where u and y are functions and no families."""
    name = reader.name(syntax.base) if syntax.kind in ("sub", "power") else None
    if not name or not name.parameters or name.indices:
        return None
    if syntax.kind == "sub":
        letters = {letter.key for letter in syntax.script.factors}
        own = {parameter.symbol.name for parameter in name.parameters if not parameter.shape}
        is_partial = len(own) > 1 and letters <= own and not name.value.shape
        return (
            syntax._replace(kind="derivative", args=(syntax.base, *syntax.script.factors), text=r"\partial")
            if is_partial
            else None
        )
    if not (order := re.fullmatch(r"\(([1-9])\)", syntax.text)) or is_field(name.parameters):
        return None
    primed = syntax.base
    for _ in range(int(order[1])):
        primed = syntax._replace(kind="prime", args=(primed,), text="")
    return primed


def _derivative(reader: Reader, syntax: Syntax) -> Function | None:
    """The derivative of a function by its own parameters, as a function of them."""
    operand, *variables = syntax.args
    inner = function(reader, operand)
    if inner is None:
        return None
    parameters = {parameter.symbol.name: parameter for parameter in inner.parameters}
    letters = [variable.key or "" for variable in variables if not variable.absent]
    if syntax.kind == "nabla" and not letters and _is_of_components(inner, syntax):
        partial = syntax._replace(text=r"\partial")
        by = Coordinates(
            in_space(inner.parameters), lambda body, variable: differentiated(reader, body, variable, partial)
        )
        return Function(inner.parameters, operated(reader, syntax, inner.body, by))
    if not letters and len(inner.parameters) > 1:
        raise fault("ambiguous", syntax, "This function has several parameters.", "Say which one to differentiate by.")
    if not all(letter in parameters for letter in letters):
        return None
    body = inner.body
    for variable in [parameters[letter] for letter in reversed(letters)] or inner.parameters:
        body = differentiated(reader, body, variable, syntax, derivative_op(syntax))
    return inner._replace(body=body)


def _is_of_components(found: Function, nabla: Syntax) -> bool:
    """Whether the operator is written out in components. The tree has the gradient and Hessian by one variable."""
    first, *others = found.parameters
    if others:
        return not any(parameter.shape for parameter in found.parameters)
    if nabla.text in ("", "grad"):
        return False
    is_of_vector = nabla.text in ("2", "2?") and first.shape and length_of(found.body) > 1
    return nabla.text in ("div", "curl", "laplacian") or bool(is_of_vector)


def derivative_op(syntax: Syntax) -> str:
    """The operation of the tree that a prime, a derivative or a nabla stands for."""
    return "hessian" if syntax.kind == "nabla" and syntax.text in ("2", "2?") else "diff"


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
    if len(arguments) == 1 and 1 < len(found.parameters) == length_of(arguments[0]):
        arguments = components(arguments[0])
    if len(arguments) != len(found.parameters):
        hint = r"If a product is meant, write `\cdot`."
        raise fault("shape", at, f"This function takes {len(found.parameters)} arguments, not {len(arguments)}.", hint)
    values = {}
    for parameter, argument in zip(found.parameters, arguments):
        _, argument = reader.shapes.alike([parameter, argument], "match the parameter and argument,")
        if not is_whole(argument) and (counts_with(found.body, parameter) or _is_subscript(parameter)):
            letter = "its index" if _is_subscript(parameter) else f"`{parameter.symbol.name}`"
            raise fault("not-whole", at, f"The argument for {letter} must be a whole number.")
        if is_complex(parameter):
            argument = as_complex(argument)
        values[parameter.symbol] = reader.shapes.matrix(argument, "pass") if parameter.shape else argument
    return reader.written_in(found.body, values, at)


def _is_subscript(parameter: Node) -> bool:
    """Whether it is that of an arbitrary sequence."""
    return parameter.symbol.name == NAMELESS and parameter.symbol.is_whole


def at_own_parameters(reader: Reader, found: Function, at: Syntax) -> Node:
    """`f` without brackets is `f(x)`, for the x that is in scope."""
    if any(map(_is_subscript, found.parameters)):
        raise fault("shape", at, "This is a sequence.", "Give it a subscript.")
    return applied(reader, found, [_namesake(reader, parameter.symbol.name, at) for parameter in found.parameters], at)


def _namesake(reader: Reader, key: str, at: Syntax) -> Node:
    r"""What is in scope under a parameter's name. For `\sigma^2` that may be the square of a letter."""
    if key.endswith(SQUARED) and key not in reader.scope.names:
        return make("pow", _namesake(reader, key.removesuffix(SQUARED), at), TWO)
    return reader.term(Syntax("name", (), key, at.start, at.end))
