"""Proposes the weights of a finite space. Equations on them are made linear, and solved by the simplex method."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from flint import fmpq

from ...tree import ONE, Node, make, substitute, var
from ..budget import meter
from ..errors import Undefined, Unknown, attempt
from ..evaluate.compiler import compiled, dimensions, instances
from ..evaluate.conditions import within_each
from ..evaluate.scope import Scope, key
from ..evaluate.truth import TRUE
from ..generate.draws import Draw
from ..generate.solving import residuals
from ..numbers.matrices import Matrix
from ..numbers.polynomials import Polynomial, linear_parts
from ..numbers.reals import NIL, UNIT, Value, is_rational, total
from .operations import DEPENDENCE, POOLED, independent_cells

VERTICES = 4  # that are mixed, so that few outcomes are left without weight
Row = list[Value]  # the coefficients of a linear equation, and then its right side


def drawn_weights(weights: Node, conditions: list[Node], scope: Scope, draw: Draw) -> Matrix:
    """Weights that add up to 1, and that may meet the equations among the conditions. The caller checks those."""
    count, _ = dimensions(weights, scope)
    least, exponent = draw.pick(((1, 1), (1, 1), (1, 2), (0, 1), (0, 2)))
    raw = [(abs(draw.digit()) + least) ** exponent for _ in range(count)]
    present = Matrix.column([x / total(raw) for x in raw] if any(raw) else [UNIT / count] * count)
    equations = [found for condition in conditions for found in _equations(condition, weights, scope)]
    if len(equations) > 1:
        with attempt(), suppress(Undefined):
            return _solved(weights, equations, present, draw)
    return present


def _equations(condition: Node, weights: Node, scope: Scope) -> Iterator[tuple[Node, Scope]]:
    """The equations that a condition states, index by index."""
    match condition:
        case Node("eq"):
            yield condition, scope
        case Node("each", (_, body, _, _)) if within_each(body).op in ("eq", "implies"):
            for inner in instances(condition, scope):
                yield from _equations(body, weights, inner)
        case Node("implies", (premise, body)) if (
            weights.symbol not in premise.free and compiled(premise)(scope) == TRUE
        ):
            yield from _equations(body, weights, scope)


def _solved(weights: Node, equations: list[tuple[Node, Scope]], present: Matrix, draw: Draw) -> Matrix:
    """The linear equations come first. Each other is then made linear near a solution of those before it."""
    unknowns = Polynomial.unknowns(present.rows, 1)

    def rows_of(linear: list[Node], scope: Scope) -> list[Row]:
        inner = scope | {key(weights.symbol): Matrix.column(list(unknowns)), key(_held(weights).symbol): present}
        parts = [linear_parts(unknowns, gap) for equation in linear for gap in residuals(equation, inner)]
        return [[*slopes, -constant] for slopes, constant in parts]

    rows: list[Row] = []
    others = []
    for equation, scope in equations:
        try:
            rows += rows_of([_cross_multiplied(equation)], scope)
        except (Unknown, Undefined):
            meter.charge(0)  # running out of work ends the search
            others.append((equation, scope))
    for equation, scope in others:
        present = _nonnegative_solution(rows, present, draw)
        if equation.args[0].op == DEPENDENCE:
            cells = independent_cells(equation.args[0], scope, present)
            rows += [[*(fmpq(int(place in cell)) for place in range(present.rows)), due] for cell, due in cells]
            rows += [[*(fmpq(int(not x)) for x in present.entries), NIL]]
        else:
            rows += rows_of(_linearised(equation, weights), scope)
    return _nonnegative_solution(rows, present, draw)


def _held(weights: Node) -> Node:
    """A letter for the weights as they are now."""
    return var(replace(weights.symbol, serial=-1), weights.shape)


def _cross_multiplied(equation: Node) -> Node:
    for side, other in (equation.args, equation.args[::-1]):
        if side.op == "div" and not side.shape:
            above, below = side.args
            return make("eq", above, make("mul", other, below))
    return equation


@lru_cache(maxsize=256)
def _linearised(equation: Node, weights: Node) -> list[Node]:
    """The equation with all its means held at their present values but one, and the equations that hold them so."""
    now = {weights.symbol: _held(weights)}
    means = [part for part in dict.fromkeys(equation.walk()) if part.op == POOLED and part.free <= equation.free]
    masks = [mean for mean in means if mean.args[2:] and mean.args[2].args[1] == mean.args[2].args[0]]
    means = [mean for mean in means if mean not in masks]
    if not means:
        raise Unknown("an equation on the weights has no mean in it")
    free = max(means, key=lambda mean: (mean.args[1].args[1] != ONE, mean.size))

    def linear(mean: Node) -> Node:
        return replace(mean, args=(weights, *(substitute(table, now) for table in mean.args[1:])))

    def rewritten(node: Node) -> Node:
        return linear(node) if node == free else _held(weights) if node == weights else node.map(rewritten)

    return [rewritten(equation), *(make("eq", linear(mean), substitute(mean, now)) for mean in means if mean != free)]


def _nonnegative_solution(rows: list[Row], present: Matrix, draw: Draw) -> Matrix:
    """The present weights if they solve the system, and else a mixture of some of its vertices."""
    if not all(is_rational(x) for row in rows for x in row):
        raise Unknown("an equation on the weights is not rational")
    if all(total([a * x for a, x in zip(row, present.entries)]) == row[-1] for row in rows):
        return present
    count = present.rows
    meter.charge(4 * len(rows) * count)
    reduced, pivots = Matrix(len(rows), count + 1, [x for row in rows for x in row]).reduced()
    if count in pivots:
        raise Unknown("the equations on the weights contradict each other")
    system = reduced.tolist()[: len(pivots)]
    mixture, shares = [NIL] * count, [1 + draw.below(3) for _ in range(1 if len(pivots) == count else VERTICES)]
    for share in shares:
        start, backwards = draw.below(count), draw.below(2)
        turned = [(start + (-step if backwards else step)) % count for step in range(count)]
        order = sorted(turned, key=lambda place: mixture[place] != 0)
        for place, x in _vertex(system, order).items():
            mixture[place] += x * share / sum(shares)
    return Matrix.column(mixture)


def _vertex(system: list[Row], order: list[int]) -> dict[int, Value]:
    """A solution without negative entries, by the first phase of the simplex method. Bland's rule follows the order.

    >>> _vertex([[fmpq(1), fmpq(2), fmpq(4)]], [1, 0])
    {1: 2}
    """
    rows = [row if row[-1] >= 0 else [-x for x in row] for row in system]
    basis: dict[int, int] = {}  # by row; the other rows still have their artificial variables
    while any(row[-1] for at, row in enumerate(rows) if at not in basis):
        meter.charge(2 * len(rows) * len(order))
        artificial = [row for at, row in enumerate(rows) if at not in basis]
        entering = next((place for place in order if total([row[place] for row in artificial]) > 0), None)
        if entering is None:
            raise Unknown("no weights meet the equations")
        ratios = {at: row[-1] / row[entering] for at, row in enumerate(rows) if row[entering] > 0}
        leaving = min(ratios, key=lambda at: (ratios[at], order.index(basis[at]) if at in basis else -1))
        pivot = [x / rows[leaving][entering] for x in rows[leaving]]
        rows = [[x - row[entering] * y for x, y in zip(row, pivot)] if row[entering] else row for row in rows]
        rows[leaving], basis[leaving] = pivot, entering
    return {place: rows[at][-1] for at, place in basis.items()}
