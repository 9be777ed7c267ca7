"""What a general claim may not lean on: the data and the case of an example that stands before it."""

from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

from ...core.statement import Given
from ...tree import Symbol
from ..meaning.scope import Name, Scope


class Backdrop(NamedTuple):
    """What stands round a formula, and is in its scope without plainly being meant for it."""

    outside_theorem: frozenset[Symbol] = frozenset()  # the letters whose data come from outside its theorem
    left_behind: frozenset[Symbol] = frozenset()  # those whose data an earlier "In general" has turned away from
    case: tuple[Given, ...] = ()  # the conditions of the latest case
    in_unstated_case: bool = False  # a case has ended, and no formula says what holds instead


def examples_among(scope: Scope, symbols: Collection[Symbol]) -> set[Symbol]:
    """Those letters that were declared before they got their data, unlike a constant such as `g = 9.81`."""
    return {symbol for symbol in symbols if not _is_constant(scope, symbol)}


def measured_constants(scope: Scope) -> set[Symbol]:
    """The page's own constants that have decimals or a unit. Even "in general" they keep their values."""
    on_page = {symbol: data.value for symbol, data in scope.data.items() if not data.depth and not data.value.shape}
    return {
        symbol
        for symbol, value in on_page.items()
        if _is_constant(scope, symbol)
        and any(part.op == "unit" or (part.op == "num" and part.value.denominator > 1) for part in value.walk())
    }


def families_named(scope: Scope, letters: Collection[str]) -> set[Symbol]:
    """The families with data among these letters, and their sizes."""
    names = [scope.names[letter] for letter in letters if letter in scope.names]
    families = [name.variable for name in names if name.indices and name.variable]
    return {symbol for family in families if family.symbol in scope.data for symbol in family.free}


def without_data(scope: Scope, symbols: Collection[Symbol]) -> Scope:
    """The scope without these letters' data, but for the sizes of the data that are left."""
    kept = scope.data.keys() - symbols
    sizes = [size for variable in scope.variables if variable.symbol in kept for size in variable.shape]
    kept = kept.union(*(size.free for size in sizes))
    return replace(scope, data={symbol: data for symbol, data in scope.data.items() if symbol in kept})


def _is_constant(scope: Scope, symbol: Symbol) -> bool:
    name = _declaration(scope, symbol)
    if name is None or not name.implicit or name.kind or name.range:
        return False
    return name.depth == scope.data[symbol].depth


def _declaration(scope: Scope, symbol: Symbol) -> Name | None:
    return next((name for name in scope.names.values() if name.variable and name.variable.symbol == symbol), None)
