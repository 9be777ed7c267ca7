"""Finding what a name is defined as in a scope."""

from contextlib import suppress
from dataclasses import replace

from ...core.defined import Defined
from ...core.latex import latex
from ...core.statement import Given
from ...tree import INFINITY, Node, make, substitute
from ..meaning.scope import Name, Scope
from ..meaning.terms.families import as_a_whole
from ..meaning.with_data import closed, context_of
from ..syntax.nodes import Unreadable
from ..syntax.parser import parse
from .definitions import is_arbitrary, split_head


def defined_names(scope: Scope) -> list[str]:
    """The names that `:=` has given a meaning."""
    names = scope.names.items()
    return [key for key, name in names if name.variable is None and not name.component and not is_arbitrary(name)]


def key_of(scope: Scope, spelled: str) -> str | None:
    r"""The scope's own spelling of a name such as `\hat\mu`, `w_i` or `\chi^2(\beta)`; None if it has no such name."""
    with suppress(Unreadable):
        syntax = parse(spelled)
        if syntax.key in scope.names:
            return syntax.key
        letter, _, _ = split_head(scope, syntax)
        if letter.key in scope.names:
            return letter.key
        sequence = scope.names.get(letter.base.key or "") if letter.kind == "sub" else None
        if sequence and sequence.counter == letter.text:
            return letter.base.key
    return None


def defined(scope: Scope, key: str) -> Defined:
    """One of the `defined_names`. A family is its whole array, or else has its indices as parameters too."""
    name = scope.names[key]
    parameters, givens = list(name.parameters), []
    try:
        term = as_a_whole(name)
    except Unreadable:
        term = name.value
        for index, low, high in name.indices:
            parameters.append(index)
            limits = [make("le", low, index), *([] if high == INFINITY else [make("le", index, high)])]
            givens += [Given(limit, latex(limit)) for limit in limits]
    defaults = {}
    for parameter in name.parameters:
        if namesake := _namesake(scope, parameter):
            assert namesake.variable
            givens += _range_of(scope, namesake, parameter)
            if namesake.variable.symbol in scope.data:
                defaults[parameter.symbol] = closed(namesake.variable, scope)
    # A parameter may have the very symbol of a letter that was declared later, whose data are not its own.
    own = {parameter.symbol for parameter in parameters}
    apart = {symbol: replace(symbol, serial=scope.serials.get(symbol.name, 0) + symbol.serial + 1) for symbol in own}
    renamed = {letter.symbol: replace(letter, data=apart[letter.symbol]) for letter in parameters}

    def settled(node: Node) -> Node:
        return closed(substitute(node, renamed), scope)

    context = context_of(scope)
    variables = (*context.variables, *map(settled, parameters))
    conditions = (*context.givens, *(Given(settled(given.condition), given.latex) for given in givens))
    context = replace(context, variables=variables, givens=conditions)
    defaults = {apart[symbol]: value for symbol, value in defaults.items()}
    return Defined(key, settled(term), context, tuple(map(settled, parameters)), defaults)


def _namesake(scope: Scope, parameter: Node) -> Name | None:
    """The declared letter that the parameter stands in for."""
    name = scope.names.get(parameter.symbol.name)
    return name if name and name.variable and not name.runs and name.variable.shape == parameter.shape else None


def _range_of(scope: Scope, namesake: Name, parameter: Node) -> list[Given]:
    """The givens that say what values the letter takes, said of the parameter."""
    assert namesake.variable
    renamed = {namesake.variable.symbol: parameter}
    own = [given for given in scope.givens if given.condition in (*namesake.kind, *namesake.range)]
    return [Given(substitute(given.condition, renamed), given.latex) for given in own]
