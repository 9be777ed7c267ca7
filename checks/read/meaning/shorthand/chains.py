"""What a member of a chain takes from the integrals round it: its constant, and the variable of its bars."""

from collections.abc import Iterator

from ....core.antiderivatives import has_antiderivative
from ...syntax.nodes import NOTHING, Syntax
from ...syntax.reach import free_letters
from ..scope import Scope

_CONSTANTS = ("C", "c", "K", r"\tilde{C}", r"\mathrm{const}", r"\mathrm{const.}", r"\mathrm{constant}", r"\mathrm{C}")


def with_integrals_in_view(scope: Scope, syntax: Syntax) -> Syntax:
    """With each chain's constants of integration marked, and each bar's variable named."""
    if not any(part.kind == "integral" or _is_constant(scope, part) for part in syntax.walk()):
        return syntax
    syntax = syntax.with_args(*(with_integrals_in_view(scope, arg) for arg in syntax.args))
    if syntax.kind != "chain":
        return syntax
    parts = list(syntax.args)
    for at, member in enumerate(syntax.args):
        parts[at] = _with_bars_named(scope, member, syntax.args[:at], frozenset())
    syntax = syntax.with_args(*parts)
    variable = _variable_of_integration(scope, syntax)
    return syntax if variable is None else _with_constants(scope, syntax, variable)


def is_indefinite(syntax: Syntax) -> bool:
    return syntax.kind == "integral" and all(limit.absent for limit in syntax.args[:2])


def undeclared_variables(scope: Scope, statement: Syntax) -> list[Syntax]:
    """The new letters by which it integrates without limits. Each is then any real number."""
    letters = (part.args[-1] for part in statement.walk() if is_indefinite(part))
    known = scope.names.keys() | scope.spoiled.keys()
    return list(
        {letter.key: letter for letter in letters if letter.kind == "name" and letter.key not in known}.values()
    )


def _variable_of_integration(scope: Scope, chain: Syntax) -> Syntax | None:
    """The first declared letter by which it integrates without limits. None if it has no indefinite integral."""
    variables = [part.args[-1] for part in chain.walk() if is_indefinite(part)]
    names = (scope.names.get(part.key or "") for part in chain.walk())
    if not variables and not any(name and has_antiderivative(name.value) for name in names):
        return None
    declared = (letter for letter in variables if (name := scope.names.get(letter.key or "")) and name.variable)
    return next(declared, NOTHING)


def _is_constant(scope: Scope, syntax: Syntax) -> bool:
    """Whether it is like `C`, `C_1` or `C'`, and has no other meaning."""
    if syntax.key is None or syntax.key in scope.names or syntax.key in scope.spoiled:
        return False
    return _is_constant(scope, syntax.base) if syntax.kind in ("sub", "prime") else syntax.key in _CONSTANTS


def _with_constants(scope: Scope, syntax: Syntax, variable: Syntax) -> Syntax:
    """A constant is a term of a sum, or a factor of one. Under an operator, its letter may be a bound one."""
    if _is_constant(scope, syntax):
        return syntax._replace(kind="constant", args=(variable,), text="")
    if syntax.kind not in ("chain", "add", "neg", "group", "product", "times", "frac", "slash"):
        return syntax
    return syntax.with_args(*(_with_constants(scope, arg, variable) for arg in syntax.args))


def _with_bars_named(scope: Scope, syntax: Syntax, earlier: tuple[Syntax, ...], bound: frozenset[str]) -> Syntax:
    """`bound` has the variables of the integrals round this part, which are still to be integrated over."""
    if syntax.kind == "integral":
        bound |= {syntax.args[-1].key or ""}
    syntax = syntax.with_args(*(_with_bars_named(scope, arg, earlier, bound) for arg in syntax.args))
    if syntax.kind != "at":
        return syntax
    body, below, above = syntax.args
    if above.absent or below.kind in ("chain", "list") or above.kind == "chain":
        return syntax
    for member in reversed(earlier):
        integrals = [found for found in _definite_integrals(member) if found.args[-1].key not in bound]
        if letter := _variable_of_bar(scope, syntax, integrals):
            named = Syntax("chain", (letter, Syntax("relation", text="="), below), "", below.start, below.end)
            return syntax.with_args(body, named, above)
    return syntax


def _definite_integrals(member: Syntax) -> Iterator[Syntax]:
    return (part for part in member.walk() if part.kind == "integral" and not part.args[1].absent)


def _variable_of_bar(scope: Scope, bar: Syntax, integrals: list[Syntax]) -> Syntax | None:
    """That of the one integral which fits it. Its letter may be hidden in definitions, if its limits are the same."""
    body, *limits = bar.args
    letters = free_letters(body)
    named = [found for found in integrals if found.args[-1].key in letters]
    alike = [found for found in named or integrals if _spelling(*found.args[:2]) == _spelling(*limits)]
    is_defined = any(key in scope.names and scope.names[key].variable is None for key in letters)
    fitting = (alike or named) if named else alike if is_defined else []
    variables = {found.args[-1].key: found.args[-1] for found in fitting}
    return next(iter(variables.values())) if len(variables) == 1 else None


def _spelling(*limits: Syntax) -> list[tuple[str, str]]:
    return [(part.kind, part.text) for limit in limits for part in limit.walk()]
