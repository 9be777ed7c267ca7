"""Moves one variable so that conditions on it come true, where drawing it at random would never meet them."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from flint import fmpq

from ...tree import Node, make
from ..analysis.roots import all_roots, roots
from ..budget import Undefined, attempt
from ..evaluate.compiler import Scope, compiled, key
from ..evaluate.conditions import core_of
from ..evaluate.logic import indices
from ..numbers.functions import Smooth
from ..numbers.matrices import Matrix, as_matrix, cells, like
from ..numbers.polynomials import Polynomial, linear_parts
from ..numbers.scalars import NIL, UNIT, Value, is_zero, midpoint, simplest
from .draws import Draw
from .special_matrices import definite, semidefinite

MOST_UNKNOWNS = 64
# A value for the variable, and the equations that it was built to solve.
Solution = tuple[Value, list[Node]]


def gaps(condition: Node, scope: Scope) -> list[Value]:
    """The left side minus the right, entry by entry and index by index."""
    if condition.op == "each":
        name, span = key(condition.args[0].symbol), [compiled(limit)(scope) for limit in condition.args[2:]]
        return [gap for i in indices(span[0], span[1], 1) for gap in gaps(condition.args[1], {**scope, name: i})]
    left, right = (cells(compiled(side)(scope)) for side in condition.args)
    return [a - b for a, b in zip(left, right)]


def assignment(x: Node, condition: Node) -> Node | None:
    """The expression that an equation sets x to."""
    sides = (condition.args, condition.args[::-1]) if condition.op == "eq" and x.op == "var" else ()
    return next((b for a, b in sides if a == x and x.symbol not in b.free), None)


def solutions(x: Node, conditions: list[Node], broken: Node, scope: Scope, draw: Draw) -> Iterator[Solution]:
    """Values for x, near its present one, that may mend the broken condition."""
    name, op = key(x.symbol), core_of(broken).op
    present = scope[name]
    equations = [condition for condition in conditions if core_of(condition).op == "eq"]
    if isinstance(present, Smooth):
        yield from _fitted_lines(present, lambda f: [gap for e in equations for gap in gaps(e, {**scope, name: f})])
        return
    if broken.op in ("member", "same") and (source := holder(x, broken)) is not None:
        members = [member for member, _ in compiled(source)(scope).samples()]
        yield from ((like(present, cells(member)), []) for member in _shuffled(members, draw))
    if broken.op in ("pd", "psd"):
        inside = compiled(broken.args[0])
        size = as_matrix(inside(scope)).rows
        goal = (definite if op == "pd" else semidefinite)(draw, size, size).entries
        if len(goal) == len(cells(present)):  # x is often just a term of the matrix
            change = like(present, [a - b for a, b in zip(goal, cells(inside(scope)))])
            yield from ((present + change, []), (present - change, []))
        found = _linear(lambda v: [a - b for a, b in zip(cells(inside({**scope, name: v})), goal)], present)
        yield from ((value, []) for value in found)
    if op == "eq":
        found = _linear(lambda v: [gap for e in equations for gap in gaps(e, {**scope, name: v})], present)
        yield from ((value, equations) for value in found)
        if len(equations) > 1 and type(present) is Matrix:
            yield from _scaled_within(name, equations, scope)
    if op in ("eq", "lt", "le") and len(present_gaps := gaps(broken, scope)):
        worst = max(range(len(present_gaps)), key=lambda k: (present_gaps[k] > 0) if op != "eq" else
                    not is_zero(present_gaps[k]))  # fmt: skip
        for path, start in _paths(present, draw):
            crossings = roots(lambda t: _gap(broken, {**scope, name: path(t)}, worst), [start])  # noqa: B023
            for root in _shuffled(list(islice(crossings, 6)), draw):
                if op == "eq":
                    yield path(root), [broken] if len(present_gaps) == 1 else []
                else:
                    yield from ((path(t), []) for t in _beside(root, draw))


def _gap(condition: Node, scope: Scope, position: int) -> Value:
    found = gaps(condition, scope)
    if position >= len(found):
        raise Undefined("a size has shrunk past this member")
    return found[position]


def _fitted_lines(function: Smooth, residuals: Callable[[Value], list[Value]]) -> Iterator[Solution]:
    for line in _linear(lambda v: residuals(replace(function, line=tuple(v.entries))), Matrix.column([NIL, NIL])):
        if line.exact() is not None:
            yield replace(function, line=tuple(line.entries)), []


def _scaled_within(name: str, equations: list[Node], scope: Scope) -> Iterator[Solution]:
    """All equations but one hold along a line, if they are linear: as when data are centred, and then scaled."""
    present = scope[name]
    for last in (equation for equation in equations if equation.op == "eq" and not equation.args[0].shape):

        def residuals(v: Value) -> list[Value]:
            return [gap for e in equations if e is not last for gap in gaps(e, {**scope, name: v})]  # noqa: B023

        for a, b in zip(_linear(residuals, present.scaled(NIL)), _linear(residuals, present)):
            zeros = all_roots(lambda t: gaps(last, {**scope, name: a + (b - a).scaled(t)})[0])  # noqa: B023
            yield from ((a + (b - a).scaled(t), equations) for t in zeros or ())


def holder(x: Node, condition: Node) -> Node | None:
    """The set that x is said to be a member of, or the only member of."""
    alone = x if condition.op == "member" else make("set", x)
    return next((b for a, b in (condition.args, condition.args[::-1]) if a == alone and x.symbol not in b.free), None)


def _shuffled(options: list[Value], draw: Draw) -> list[Value]:
    start = draw.below(len(options))
    return options[start:] + options[:start]


def _beside(root: Value, draw: Draw) -> Iterator[Value]:
    middle = midpoint(root)
    for step in (abs(draw.real()) or UNIT, (abs(middle) or UNIT) * draw.share() / 100, fmpq(1, 10**9)):
        yield from (simplest(middle + step / 2, middle + step), simplest(middle - step, middle - step / 2))
    if type(root) is fmpq:
        yield root


def _paths(present: Value, draw: Draw) -> Iterator[tuple[Callable[[Value], Value], Value]]:
    """Lines through the present value: scaling it, which keeps signs and structure, and moving one entry."""
    entries = cells(present)
    if type(present) is Matrix and len(entries) > 1:
        yield present.scaled, UNIT
    k = draw.below(len(entries))
    yield (lambda t: like(present, [*entries[:k], t, *entries[k + 1 :]])), midpoint(entries[k])


def _linear(residuals: Callable[[Value], list[Value]], present: Value) -> Iterator[Value]:
    """The value that makes the residuals vanish and changes the fewest entries, if they are linear in it."""
    entries = cells(present)
    if len(entries) > MOST_UNKNOWNS:
        return
    changes, solved = Polynomial.unknowns(len(entries), 1), None
    with attempt(), suppress(Undefined):
        moved = like(present, [entry + change for entry, change in zip(entries, changes)])
        rows = [linear_parts(changes, residual) for residual in residuals(moved)]
        system = Matrix(len(rows), len(entries), [c for row, _ in rows for c in row])
        solved = system.solve([-constant for _, constant in rows])
    if solved is not None:
        yield like(present, [entry + change for entry, change in zip(entries, solved[0])])
