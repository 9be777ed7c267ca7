"""Which letters may vary under a differential or an indefinite integral, and which follow another."""

from collections.abc import Iterable

from ....tree import Node, Symbol
from ...syntax.nodes import Syntax, fault
from ..reader import Reader
from ..scope import Scope


def is_constant(scope: Scope, symbol: Symbol) -> bool:
    """Whether it is whole, has data, or is called constant by the page."""
    return symbol.is_whole or symbol in scope.data or scope.called.get(symbol) == "constant"


def changes_of_variable(reader: Reader, variables: Iterable[Node]) -> dict[Symbol, Node]:
    """Givens such as `u = x^2`, for letters that follow a `d` beside one that they are written in."""
    letters = {node.symbol for node in variables if node.op == "var"}
    changes: dict[Symbol, Node] = {}
    for given in reader.scope.givens:
        match given.condition:
            case Node("eq", (Node("var", shape=()) as new, formula)) if new.symbol in letters - formula.free:
                is_used = any(new.symbol in earlier.free for earlier in changes.values())
                if formula.free & letters and formula.free.isdisjoint(changes) and not is_used:
                    changes.setdefault(new.symbol, formula)
    return changes


def require_free(reader: Reader, x: Node, at: Syntax) -> None:
    """At a few points alone, a wrong formula may have the right derivative."""
    symbol = x.symbol
    conditions = [given.condition for given in reader.scope.givens if given.condition.free == x.free]
    is_fixed = symbol in reader.scope.data or any(part.op in ("eq", "set") for c in conditions for part in c.walk())
    if is_fixed or x.shape or symbol.is_whole or symbol.is_random:
        hint = rf"Declare it anew, as in `\text{{for all }} {symbol.name} \in \mathbb{{R}}`."
        raise fault("degenerate", at, f"`{symbol.name}` does not range over an interval here.", hint)
