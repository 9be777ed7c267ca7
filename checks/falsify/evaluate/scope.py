"""A scope holds the value of each variable, by its `key`, and a few other things that an evaluation needs."""

from typing import Any

from ...tree import Node, Symbol
from ..numbers.certainty import CERTIFIED_ONLY, Provenance

Scope = dict[str, Any]

LAWS = "laws"  # the laws in force
SKEW = "skew"  # the parameter of the two-valued law that stands in for one known only by its mean and variance
FINITE = "finite"  # a limit that is claimed to equal a finite number, so that it is as wrong if it is infinite
PROVENANCE = "provenance"  # that of the node being evaluated
_TIES = "ties"  # for each pair of nodes that were built to be equal, the values of the variables at which they are


def key(symbol: Symbol) -> str:
    """A symbol's name in a scope. Strings hash several times faster than symbols do."""
    return f"{symbol.name}#{symbol.serial}{'Z' if symbol.is_whole else ''}"


def provenance_of(scope: Scope) -> Provenance:
    """Where a rule records the uncertified values that it takes. Outside any node, none may be taken."""
    provenance: Provenance = scope.get(PROVENANCE, CERTIFIED_ONLY)
    return provenance


def tentative(scope: Scope) -> Scope:
    """A copy in which uncertified values may be taken, for code that only proposes or displays values."""
    return {**scope, PROVENANCE: Provenance()}


def tie(scope: Scope, equations: list[Node]) -> None:
    """Record that equations hold exactly for the numbers that the balls now in the scope stand for."""
    scope[_TIES] = scope.get(_TIES, {}) | {
        frozenset(equation.args): {name: scope[name] for name in map(key, equation.free) if name in scope}
        for equation in equations
    }


def tied(pair: frozenset[Node], scope: Scope) -> bool:
    """Whether two nodes were recorded to be equal, at the very values that their variables still have."""
    values = scope.get(_TIES, {}).get(pair)
    return values is not None and all(scope.get(name) is value for name, value in values.items())
