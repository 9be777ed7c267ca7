"""Moves one variable so that conditions on it come true, where drawing it at random would never meet them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice

from flint import fmpq

from ...tree import Node, make
from ..analysis.roots import all_roots, roots
from ..errors import Undefined, attempt
from ..evaluate.compiler import arguments, compiled, instances
from ..evaluate.conditions import within_each
from ..evaluate.scope import Scope, key
from ..numbers.matrices import Matrix, as_matrix, differences, entries_of, shaped_like, with_entry
from ..numbers.polynomials import Polynomial, solve_linear
from ..numbers.reals import NIL, UNIT, Function, Value, compose, is_rational, is_zero, midpoint, simplest_between
from .arbitrary import ArbitraryFunction
from .draws import Draw
from .special_matrices import definite, semidefinite

MOST_UNKNOWNS = 64
MOST_ROOTS = 6
Solution = tuple[Value, list[Node]]  # a value for the variable, and the equations that it was built to solve
Residuals = Callable[[Value], list[Value]]


def residuals(relation: Node, scope: Scope) -> list[Value]:
    """The left side minus the right, entry by entry and index by index."""
    if relation.op == "each":
        _, body, _, _ = relation.args
        return [residual for inner in instances(relation, scope) for residual in residuals(body, inner)]
    left, right = arguments(relation)
    return differences(left(scope), right(scope))


def all_residuals(relations: Iterable[Node], scope: Scope) -> list[Value]:
    return [residual for relation in relations for residual in residuals(relation, scope)]


def other_side(relation: Node, side: Node, x: Node) -> Node | None:
    """What a relation sets against this side, provided that x is not in it."""
    for this, other in (relation.args, relation.args[::-1]):
        if this == side and x.symbol not in other.free:
            return other
    return None


def assigned_value(x: Node, condition: Node) -> Node | None:
    """The expression that an equation sets x to."""
    return other_side(condition, x, x) if condition.op == "eq" and x.op == "var" else None


def containing_set(x: Node, condition: Node) -> Node | None:
    """The set that x is said to be a member of, or the only member of."""
    return other_side(condition, x if condition.op == "member" else make("set", x), x)


def solutions(
    x: Node, conditions: list[Node], broken: Node, scope: Scope, draw: Draw, ends: list[Value]
) -> Iterator[Solution]:
    """Values for x, near its present one, that may mend the broken condition. `ends` are those of a scalar's range."""
    name, op = key(x.symbol), within_each(broken).op
    present = scope[name]
    equations = [condition for condition in conditions if within_each(condition).op == "eq"]
    if isinstance(present, ArbitraryFunction):
        yield from _with_fitted_line(present, _as_function(equations, name, scope))
        return
    if broken.op in ("member", "same") and (source := containing_set(x, broken)) is not None:
        members = [member for member, _ in compiled(source)(scope).samples()]
        yield from ((shaped_like(present, entries_of(member)), []) for member in _rotated(members, draw))
    if broken.op in ("pd", "psd"):
        yield from ((value, []) for value in _making_definite(name, broken, scope, draw))
    if op == "eq":
        yield from ((value, equations) for value in _linear_solution(_as_function(equations, name, scope), present))
        if len(equations) > 1 and type(present) is Matrix:
            yield from ((value, equations) for value in _along_a_line(name, equations, scope))
    if op in ("eq", "lt", "le"):
        yield from _at_crossings(name, broken, scope, draw, ends)


def _as_function(relations: list[Node], name: str, scope: Scope) -> Residuals:
    """The residuals of some relations, as a function of one variable."""
    return lambda value: all_residuals(relations, {**scope, name: value})


def _with_fitted_line(function: ArbitraryFunction, residuals_at: Residuals) -> Iterator[Solution]:
    """The function plus the rational line, if there is one, that makes the residuals vanish."""

    def with_line(line: Matrix) -> ArbitraryFunction:
        constant, slope = line.entries
        return replace(function, line=(constant, slope))

    for line in _linear_solution(compose(residuals_at, with_line), Matrix.column([NIL, NIL])):
        if line.exact() is not None:
            yield with_line(line), []


def _making_definite(name: str, condition: Node, scope: Scope, draw: Draw) -> Iterator[Value]:
    """Values that may turn the matrix in the condition into a (semi)definite one that is drawn."""
    (matrix,) = arguments(condition)
    present, now = scope[name], as_matrix(matrix(scope))
    if any(part.op == "above" for part in condition.walk()):  # a diagonal block must grow, or another one shrink
        for factor in (fmpq(base) ** power for power in (1, 2, 4, 8) for base in (4, fmpq(1, 4))):
            yield shaped_like(present, [entry * factor for entry in entries_of(present)])
        return
    family = definite if condition.op == "pd" else semidefinite
    goal = family(draw, now.rows, now.rows)
    if len(goal.entries) == len(entries_of(present)):  # the variable is often just a term of the matrix
        change = shaped_like(present, differences(goal, now))
        yield from (present + change, present - change)
    yield from _linear_solution(lambda value: differences(matrix({**scope, name: value}), goal), present)


def _along_a_line(name: str, equations: list[Node], scope: Scope) -> Iterator[Value]:
    """Roots of one equation on a line along which the others hold: as when data are centred, and then scaled."""
    present = scope[name]
    for last in equations:
        if last.op == "eq" and not any(side.shape for side in last.args):
            others = _as_function([equation for equation in equations if equation is not last], name, scope)
            for a, b in zip(_linear_solution(others, present.scaled(NIL)), _linear_solution(others, present)):
                yield from _roots_on_line(_as_function([last], name, scope), a, b)


def _roots_on_line(residuals_at: Residuals, a: Matrix, b: Matrix) -> Iterator[Value]:
    def point(t: Value) -> Matrix:
        return a + (b - a).scaled(t)

    return map(point, all_roots(lambda t: residuals_at(point(t))[0]) or ())


def _at_crossings(name: str, broken: Node, scope: Scope, draw: Draw, ends: list[Value]) -> Iterator[Solution]:
    """Values at which the first offending residual vanishes or, for an inequality, just beside those."""
    is_equation = within_each(broken).op == "eq"
    if not (now := residuals(broken, scope)):
        return
    offends = [not is_zero(residual) if is_equation else residual > 0 for residual in now]
    place = offends.index(max(offends))

    def offending(value: Value) -> Value:
        found = residuals(broken, {**scope, name: value})
        if place >= len(found):
            raise Undefined("a size has shrunk past this member")
        return found[place]

    for path, start in _paths(scope[name], draw):
        crossings = islice(roots(compose(offending, path), [start, *ends]), MOST_ROOTS)
        for root in _rotated(list(crossings), draw):
            if is_equation:
                yield path(root), [broken] if len(now) == 1 else []
            else:
                yield from ((path(t), []) for t in _beside(root, draw))


def _rotated(options: list[Value], draw: Draw) -> list[Value]:
    start = draw.below(len(options))
    return options[start:] + options[:start]


def _beside(root: Value, draw: Draw) -> Iterator[Value]:
    """Rationals on either side of a root, ever nearer to it."""
    centre = midpoint(root)
    for step in (abs(draw.real()) or UNIT, (abs(centre) or UNIT) * draw.share() / 100, fmpq(1, 10**9)):
        yield simplest_between(centre + step / 2, centre + step)
        yield simplest_between(centre - step, centre - step / 2)
    if is_rational(root):
        yield root


def _paths(present: Value, draw: Draw) -> Iterator[tuple[Function, Value]]:
    """Lines through the present value: scaling it, which keeps signs and structure, and moving one entry."""
    entries = entries_of(present)
    if len(entries) > 1:
        yield present.scaled, UNIT
    k = draw.below(len(entries))
    yield partial(with_entry, present, k), midpoint(entries[k])


def _linear_solution(residuals_at: Residuals, present: Value) -> Iterator[Value]:
    """The value that makes the residuals vanish and changes the fewest entries, if they are linear in it."""
    entries = entries_of(present)
    if len(entries) > MOST_UNKNOWNS:
        return

    def moved(changes: Sequence[Value]) -> Value:
        return shaped_like(present, [entry + change for entry, change in zip(entries, changes)])

    unknowns, solved = Polynomial.unknowns(len(entries), 1), None
    with attempt(), suppress(Undefined):
        solved = solve_linear(unknowns, residuals_at(moved(unknowns)))
    if solved is not None:
        yield moved(solved.particular)
