"""From a tree in a scope to what the engines get: the data written in, the sizes worked out, the units gone."""

from functools import lru_cache

from ...core.statement import Context, Given, Law
from ...tree import BINDERS, Node, Symbol, as_size, fresh, random_among, substitute
from ..syntax.nodes import Unreadable
from ..units import has_units, in_base_units
from ..units.readings import magnitudes
from .scope import Scope
from .sizes import tidy

# Where the limits or indices start among an operation's arguments.
_FIRST_COUNT = {"sum": 2, "prod": 2, "each": 2, "tabulate": 2, "entry": 1, "eigenvalue": 1}


def with_data(node: Node, scope: Scope) -> Node:
    """The node on the scope's data, units kept."""
    return _with_data(node, scope) if any(symbol in scope.data for symbol in node.free) else node


@lru_cache(maxsize=4096)
def _with_data(node: Node, scope: Scope) -> Node:
    values = {symbol: name.value for symbol, name in scope.data.items() if not name.parameters}
    written = substitute(with_functions(node, scope), values)
    return _tidied(substitute(written, values))  # a value may itself have a size to fill in


def with_functions(node: Node, scope: Scope) -> Node:
    """With each arbitrary function that the data fix written out."""
    if not any(scope.data[symbol].parameters for symbol in node.free if symbol in scope.data):
        return node
    incoming = frozenset[Symbol]().union(*(name.value.free for name in scope.data.values() if name.parameters))
    if node.op in BINDERS:
        node = _binding_none_of(node, incoming)
    node = node.map(lambda arg: with_functions(arg, scope))
    if node.op != "apply" or node.symbol not in scope.data:
        return node
    name = scope.data[node.symbol]
    return substitute(name.value, {parameter.symbol: arg for parameter, arg in zip(name.parameters, node.args)})


def _binding_none_of(binder: Node, letters: frozenset[Symbol]) -> Node:
    """The binder with its variable renamed, if that is one of these letters and would capture it."""
    variable, *_ = binder.args
    if variable.symbol not in letters:
        return binder
    renamed = {variable.symbol: fresh(variable, letters | binder.free)}
    reach = BINDERS[binder.op] + 1
    args = (*(substitute(arg, renamed) for arg in binder.args[:reach]), *binder.args[reach:])
    return Node(binder.op, args, binder.data, binder.shape)


@lru_cache(maxsize=4096)
def _tidied(node: Node) -> Node:
    """With like terms collected in each size, limit and index."""
    args = tuple(map(_tidied, node.args))
    counted = _FIRST_COUNT.get(node.op, len(args))
    args = args[:counted] + tuple(arg if arg.op == "neg" else tidy(arg) for arg in args[counted:])
    return Node(node.op, args, node.data, tuple(map(as_size, node.shape)))


def bare(node: Node) -> Node:
    """Without its units. Where readers would disagree on them, `unit_checks.check_dimensions` refuses the claim."""
    try:
        return magnitudes(node)
    except Unreadable:
        return in_base_units(node)


def closed(node: Node, scope: Scope) -> Node:
    """The node on the scope's data, without units."""
    return bare(with_data(node, scope))


def is_closed(node: Node, scope: Scope) -> bool:
    """Whether the data leave it one value. A random letter under an expectation does, if its law is fixed."""
    node = with_data(node, scope)
    laws = {law.variable.symbol: law for law in scope.laws}
    if not node.free <= laws.keys() or random_among(outside_moments(node)):
        return False
    used = scope.laws_behind(node)
    return all(with_data(law.law, scope).free <= laws.keys() | (law.index.free if law.index else ()) for law in used)


def outside_moments(node: Node, *others: str) -> frozenset[Symbol]:
    """Its free letters that also stand outside every expectation, probability and law, and any other operations."""
    if node.op in ("expect", "cov", "prob", "follows", "independent", *others):
        return frozenset()
    outside = (outside_moments(arg, *others) for arg in node.args)
    return node.free & frozenset[Symbol]().union(*outside) if node.args else node.free


@lru_cache(maxsize=256)
def context_of(scope: Scope) -> Context:
    """The variables, givens and laws of a scope, as the engines get them."""
    if not scope.data and not scope.laws and not any(has_units(given.condition) for given in scope.givens):
        return Context(scope.variables, scope.givens)
    return Context(
        tuple(closed(variable, scope) for variable in scope.variables if variable.symbol not in scope.data),
        tuple(Given(closed(given.condition, scope), given.latex) for given in scope.givens),
        tuple(Law(closed(law.variable, scope), closed(law.law, scope), law.index, law.latex) for law in scope.laws),
    )
