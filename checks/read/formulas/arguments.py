"""The point at which an arbitrary function is taken when it is written without its arguments."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from ...core.sorts import Sort
from ...tree import Node, fresh, make, substitute
from ..meaning.fields.operators import CARTESIAN, TIME, has_operator
from ..meaning.lists import conjoined
from ..meaning.scope import NAMELESS, Name, Scope
from ..meaning.terms.undeclared import DOTTED
from ..syntax.nodes import Syntax, fault
from .forms import bracketed_items

# What a function's arguments are called, unless the page says otherwise: the first of these that has the letters used.
_USUAL = (("x",), (TIME,), CARTESIAN[:2], ("x", TIME), CARTESIAN, (*CARTESIAN[:2], TIME), (*CARTESIAN, TIME))
_MARKS = ("prime", "power", "sub", "nabla", "derivative", "group")  # f'(x), f^2(x) and their like apply f too


def with_arguments_named(scope: Scope, statement: Syntax) -> Scope:
    """The scope in which the statement's arbitrary functions have letters for their parameters, and those a meaning."""
    for key in _arbitrary_in(scope, statement):
        is_bare = key in _bare(scope, statement) or has_operator(statement)
        if _is_nameless(scope.names[key]) and (letters := _letters_for(scope, key, statement, is_bare)):
            scope = _renamed(scope, key, letters)
        if key in _bare(scope, statement):
            _refuse_other_variables(scope, key, statement)
            scope = _with_point(scope, scope.names[key])
    return scope


def everywhere(scope: Scope, condition: Node, statement: Syntax) -> Node:
    r"""A given such as `y'' = -y` or `\nabla \cdot B = 0` holds at every point of its coordinates' ranges."""
    letters = [parameter.symbol.name for key in _bare(scope, statement) for parameter in scope.names[key].parameters]
    for letter in reversed(dict.fromkeys(letters)):
        name = scope.names.get(letter)
        if name and name.variable and name.variable.symbol in condition.free and not name.indices:
            bound = fresh(name.variable, condition.free)
            renaming = {name.variable.symbol: bound}
            extent = conjoined([substitute(part, renaming) for part in (*name.kind, *name.range)])
            condition = make("forall", bound, substitute(condition, renaming), extent)
    return condition


def _function_key(letter: Syntax) -> str:
    """Its spelling, without any dots or the Δ of a Laplacian."""
    key = letter.text.removeprefix(r"\Delta ") if letter.kind == "name" else letter.key or ""
    if letter.kind == "sub" and (dotted := DOTTED.fullmatch(letter.base.key or "")):
        return f"{dotted[2]}_{{{letter.text}}}"
    return dotted[2] if (dotted := DOTTED.fullmatch(key)) else key


def _is_arbitrary(scope: Scope, letter: Syntax) -> bool:
    """Whether it names a function of numbers that was declared without a formula, or a derivative of one."""
    name = scope.names.get(letter.key or "") or scope.names.get(_function_key(letter))
    return bool(name and name.implicit and name.parameters and not any(part.shape for part in name.parameters))


def _arbitrary_in(scope: Scope, statement: Syntax) -> list[str]:
    if statement.sign == ":" or not any(name.implicit and name.parameters for name in scope.names.values()):
        return []
    return list(dict.fromkeys(_function_key(part) for part in statement.walk() if _is_arbitrary(scope, part)))


def _applications(scope: Scope, statement: Syntax) -> Iterator[tuple[Syntax, tuple[Syntax, ...]]]:
    """Each mention of an arbitrary function that is followed by its arguments, with those."""
    for product in (part for part in statement.walk() if part.kind == "product"):
        for head, tail in pairwise(product.factors):
            while head.kind in _MARKS and not _is_arbitrary(scope, head):
                head = head.base
            while tail.kind in ("prime", "power", "sub"):
                tail = tail.base
            is_bracket = tail.kind == "matrix" or (tail.kind == "group" and tail.text == "()")
            if _is_arbitrary(scope, head) and is_bracket and not has_operator(tail):
                yield head, bracketed_items(tail)


def _bare(scope: Scope, statement: Syntax) -> list[str]:
    """The arbitrary functions that stand in it without arguments."""
    if not _arbitrary_in(scope, statement):
        return []
    applied = {head for head, _ in _applications(scope, statement)}
    letters = (part for part in statement.walk() if _is_arbitrary(scope, part) and part not in applied)
    return list(dict.fromkeys(map(_function_key, letters)))


def _is_nameless(name: Name) -> bool:
    return name.parameters[0].symbol.name == NAMELESS


def _can_be_coordinate(scope: Scope, key: str | None) -> bool:
    """Whether it is a new letter, or one that was declared as a real number."""
    if (name := scope.names.get(key or "")) is None:
        return key not in (None, "e", r"\pi")
    return name.variable is not None and not name.variable.shape and name.variable.symbol.sort is Sort.REAL


def _letters_for(scope: Scope, key: str, statement: Syntax, is_bare: bool) -> tuple[str, ...]:
    """What the statement calls the function's arguments; nothing, if it does not say."""
    count = len(scope.names[key].parameters)
    parts = list(statement.walk())
    bound = [item.subject.key or "" for part in parts if part.kind == "quantifier" for item in part.args[0].items]
    varied = [letter.key or "" for part in parts if part.kind == "derivative" for letter in part.args[1:]]
    varied += [TIME for part in parts if DOTTED.match(part.key or "") and _is_arbitrary(scope, part)]
    candidates = [
        letters
        for head, arguments in _applications(scope, statement)
        if _function_key(head) == key and (letters := tuple(argument.key or "" for argument in arguments))
        if all(letters) and (set(letters) <= set(bound) or set(letters) & set(varied) or letters in _USUAL[2:])
    ]
    if is_bare and count == 1:
        mentioned = [part.text for part in parts if (part.key,) in _USUAL and _can_be_coordinate(scope, part.key)]
        candidates += [tuple(dict.fromkeys(letters)) for letters in (varied, bound, mentioned)]
    elif is_bare:
        used = _varied(key, statement).union(bound if len(bound) == count else ())
        candidates += [*(letters for letters in _USUAL if used <= set(letters)), tuple(bound)]
    usable = (letters for letters in candidates if len(letters) == len(set(letters)) == count)
    return next((letters for letters in usable if all(_can_be_coordinate(scope, key) for key in letters)), ())


def _varied(key: str, statement: Syntax) -> set[str | None]:
    """The letters by which a function without arguments is differentiated, as in `du/dt` or `u_t`."""
    marked = [part for part in statement.walk() if part.kind in ("derivative", "sub") and part.base.key == key]
    below = {letter.key for part in marked if part.kind == "derivative" for letter in part.args[1:]}
    subscripts = {letter.key for part in marked if part.kind == "sub" for letter in part.script.factors}
    return below | subscripts & {*CARTESIAN, TIME}


def _renamed(scope: Scope, key: str, letters: tuple[str, ...]) -> Scope:
    name, renaming = scope.names[key], {}
    for parameter, letter in zip(name.parameters, letters):
        scope, renaming[parameter.symbol] = scope.fresh(letter)
    return scope.named(key, replace(name, value=substitute(name.value, renaming), parameters=(*renaming.values(),)))


def _refuse_other_variables(scope: Scope, key: str, statement: Syntax) -> None:
    """Refuse a function without arguments if the letters that it depends on cannot be told."""
    name = scope.names[key]
    letters = {parameter.symbol.name for parameter in name.parameters}
    are_named = len(letters) == len(name.parameters) and _varied(key, statement) <= letters
    if not are_named or not all(_can_be_coordinate(scope, letter) for letter in letters):
        message = f"It is not clear what the arguments of `{key}` are here."
        raise fault("ambiguous", statement, message, f"Write them, as in `{key}(t)`.")


def _with_point(scope: Scope, function: Name) -> Scope:
    """The scope with a real letter for each of the function's parameters."""
    for letter in (parameter.symbol.name for parameter in function.parameters):
        if letter not in scope.names:
            scope, variable = scope.fresh(letter)
            scope = replace(scope, variables=(*scope.variables, variable))
            scope = scope.named(letter, Name(variable, variable=variable, depth=scope.depth, implicit=True))
    return scope
