"""The falsifier's own operations on a finite space, and on laws whose parameters are random.

A *table* is a `tabulate` over the outcomes. It is evaluated only at those that have a weight.

    pooled(weights, table, key, ...)    at each outcome, the weighted sum of the table over those with the same keys
    dependence(weights, a, b, c, ...)   0 just if the tables a and b are independent given the others
    digit(outcome, stride, radix)       one digit of the outcome's number, counted from 0
    under(term, declared, ...)          the term, in which means average over these letters and hold all others fixed
    declared(letter, law[, index])
    cut_short(a)                        a, with finite columns for sequences: what is undefined may lie beyond them
    at_most_likely(p)                   p, of which the truth is only evidence
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import product

from flint import fmpq

from ...core.statement import Law
from ...tree import Node, Symbol
from ..budget import meter
from ..errors import Undefined, Unknown
from ..evaluate.compiler import Code, Rule, arguments, bound, compiled, cost
from ..evaluate.scope import LAWS, Scope
from ..evaluate.truth import LIKELY
from ..numbers.matrices import Matrix, entries_of
from ..numbers.reals import NIL, Value, integer, is_rational, is_zero, total

POOLED, DEPENDENCE, UNDER, CUT_SHORT = "pooled", "dependence", "under", "cut_short"
Key = tuple[Value, ...]


def unevaluated(term: Node) -> Node:
    """A stand-in for a mean of the term that no method finds. No rule serves it, so its value is unknown."""
    return Node("a mean under this joint law", (term,), shape=term.shape)


def _possible(weights: Matrix) -> list[int]:
    """The places of the outcomes that may happen."""
    return [place for place, weight in enumerate(weights.entries) if not is_zero(weight)]


def _table(table: Node) -> Callable[[Scope, list[int]], list[Value]]:
    outcome, body, _, _ = table.args
    close, work = bound(outcome, body), cost(body)

    def run(scope: Scope, places: list[int]) -> list[Value]:
        meter.charge(len(places) * (work + 1))
        value_at = close(scope)
        return [value_at(fmpq(place + 1)) for place in places]

    return run


def _keys(tables: list[Node]) -> Callable[[Scope, list[int]], list[Key]]:
    """Code for the values of some tables at each place, by which outcomes are told apart."""
    columns = list(map(_table, tables))

    def run(scope: Scope, places: list[int]) -> list[Key]:
        values = [column(scope, places) for column in columns]
        keys = [tuple(x for column in values for x in entries_of(column[at])) for at in range(len(places))]
        if not all(is_rational(x) for key in keys for x in key):
            raise Unknown("cannot tell whether two values of a condition are equal")
        return [tuple((int(x.p), int(x.q)) for x in key) for key in keys]

    return run


def _pooled(node: Node) -> Code:
    weights, table, *conditions = node.args
    weights_in, values_in, keys_in = compiled(weights), _table(table), _keys(conditions)

    def run(scope: Scope) -> Matrix:
        chances = weights_in(scope)
        places = _possible(chances)
        keys = keys_in(scope, places)
        terms = defaultdict(list)
        for place, key, value in zip(places, keys, values_in(scope, places)):
            terms[key].append(chances.entries[place] * value)
        sums = {key: total(own) for key, own in terms.items()}
        pools = dict(zip(places, keys))
        return Matrix.column([sums.get(pools.get(place, ()), NIL) for place in range(chances.rows)])

    return run


def independent_cells(node: Node, scope: Scope, weights: Matrix) -> Iterator[tuple[list[int], Value]]:
    """For a `dependence`: each cell of equal values, with the weight that independence would give it."""
    _, first, second, *conditions = node.args
    places = _possible(weights)
    keys = zip(places, *(_keys(tables)(scope, places) for tables in ([first], [second], conditions)))
    strata: dict[Key, tuple[dict[Key, set[int]], dict[Key, set[int]]]] = {}
    for place, a, b, c in keys:
        rows, columns = strata.setdefault(c, ({}, {}))
        rows.setdefault(a, set()).add(place)
        columns.setdefault(b, set()).add(place)

    def mass(cell: set[int]) -> Value:
        return total([weights.entries[place] for place in cell])

    if not all(map(is_rational, weights.entries)):
        raise Unknown("the weights are not numbers")
    for rows, columns in strata.values():
        meter.charge(len(rows) * len(columns) * 4)
        whole = total([mass(row) for row in rows.values()])
        for row, column in product(rows.values(), columns.values()):
            yield sorted(row & column), mass(row) * mass(column) / whole


def _dependence(node: Node) -> Code:
    weights_in = compiled(node.args[0])

    def run(scope: Scope) -> Value:
        weights = weights_in(scope)
        if any(weight < 0 for weight in weights.entries):
            raise Unknown("a weight is negative")
        cells = independent_cells(node, scope, weights)
        return total([abs(total([weights.entries[place] for place in cell]) - due) for cell, due in cells])

    return run


def _digit(node: Node) -> Code:
    codes = arguments(node)

    def run(scope: Scope) -> Value:
        outcome, stride, radix = (integer(code(scope), "an index") for code in codes)
        if min(stride, radix) < 1:
            raise Unknown("a size is out of range")
        return fmpq((outcome - 1) // stride % radix)

    return run


def _under(node: Node) -> Code:
    term, *declarations = node.args
    code = compiled(term)
    laws = tuple(
        Law(letter, law, next(iter(index), None), "") for letter, law, *index in (d.args for d in declarations)
    )
    return lambda scope: code({**scope, LAWS: laws})


def _cut_short(node: Node) -> Code:
    (code,) = arguments(node)

    def run(scope: Scope) -> Value:
        try:
            return code(scope)
        except Undefined as error:
            raise Unknown(f"it may involve {error}") from error

    return run


def held_fixed(node: Node) -> frozenset[Symbol]:
    """The letters of a translated term over which no `under` in it averages."""
    if node.op == "var":
        return node.free
    letters = node.free & frozenset[Symbol]().union(*map(held_fixed, node.args))
    return letters - {declared.args[0].symbol for declared in node.args[1:]} if node.op == UNDER else letters


def _at_most_likely(node: Node) -> Code:
    (claim,) = arguments(node)
    return lambda scope: min(LIKELY, claim(scope))


RULES: dict[str, Rule] = {
    POOLED: _pooled,
    DEPENDENCE: _dependence,
    "digit": _digit,
    UNDER: _under,
    CUT_SHORT: _cut_short,
    "at_most_likely": _at_most_likely,
}
