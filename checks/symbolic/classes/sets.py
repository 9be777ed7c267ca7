"""Sets of numbers or columns, and optima. A set of columns evaluates to a point, a `Flat`, or the empty set."""

from contextlib import suppress
from typing import Any

import sympy
from sympy.calculus.util import continuous_domain
from sympy.solvers.solveset import NonlinearError

from .base import Number, Operation, SetValued, explicit, in_entries, is_zero, simplified

_UNSOLVED = (NotImplementedError, TypeError, ValueError)  # what SymPy's solvers raise when they give up
_NOT_SMOOTH = (Operation, sympy.Abs, sympy.sign, sympy.floor, sympy.ceiling, sympy.Min, sympy.Max, sympy.Piecewise)


class Flat(sympy.Set):
    """`Flat(point, directions)`, as `flat` makes it: equal sets then have equal arguments."""

    def _contains(self, member: Any) -> Any:
        point, directions = self.args
        if (member := explicit(member)) is None or member.free_symbols:
            return None
        return sympy.S(directions.row_join(member - point).rank(is_zero) == directions.cols)

    def _eval_is_subset(self, other: Any) -> bool | None:
        point, directions = self.args
        if not isinstance(other, Flat):
            return False if other.is_finite_set else None
        corners = [point, *(point + directions.col(k) for k in range(directions.cols))]
        return all(other.contains(corner) == sympy.true for corner in corners)


def flat(point: Any, directions: Any) -> Any:
    """The point plus every combination of the columns of `directions`.

    >>> flat(sympy.Matrix([3, 5]), sympy.Matrix([2, 2])) == flat(sympy.Matrix([0, 2]), sympy.Matrix([-1, -1]))
    True
    """
    if point.free_symbols or directions.free_symbols:
        return None
    reduced, pivots = directions.T.rref(is_zero)
    basis = reduced[: len(pivots), :].T
    if not pivots:
        return sympy.FiniteSet(point.as_immutable())
    nearest = point - basis * point[list(pivots), :]
    return Flat(*(part.applyfunc(simplified).as_immutable() for part in (nearest, basis)))


def _parts(members: Any) -> tuple[Any, Any] | None:
    """The point and the directions of a flat, or of a single column."""
    if isinstance(members, Flat):
        return members.args  # type: ignore[no-any-return]
    if isinstance(members, sympy.FiniteSet) and len(members) == 1 and members.args[0].is_Matrix:
        point = explicit(members.args[0])
        return None if point is None else (point, 0 * point)
    return None


def solutions(unknown: Any, condition: Any) -> Any:
    """The values of a symbol, or of a column of symbols, that meet the condition. None if they are not found."""
    if condition == sympy.false:
        return sympy.EmptySet
    if not unknown.is_Matrix:
        numbers = sympy.Integers if unknown.is_integer else sympy.Reals
        if condition.free_symbols - {unknown} or condition.has(Operation):
            return None
        with suppress(*_UNSOLVED):
            found = numbers if condition == sympy.true else condition.as_set() & numbers
            return None if found.has(sympy.ConditionSet) else found
        return None
    equations = [] if condition == sympy.true else sympy.And.make_args(condition)
    if not all(isinstance(equation, sympy.Eq) for equation in equations):
        return None
    gaps = [equation.lhs - equation.rhs for equation in equations]
    return _roots(unknown, [entry for gap in gaps for entry in (explicit(gap) if gap.is_Matrix else [gap])])


def _roots(unknown: Any, terms: list[Any]) -> Any:
    """Where terms that are linear in a column of symbols all vanish."""
    try:
        matrix, constants = sympy.linear_eq_to_matrix([0, *map(sympy.expand, terms)], list(unknown))
    except NonlinearError:
        return None
    if unknown.cols > 1 or matrix.free_symbols or constants.free_symbols:
        return None
    if matrix.row_join(constants).rank(is_zero) > matrix.rank(is_zero):
        return sympy.EmptySet
    general, free = matrix.gauss_jordan_solve(constants)
    point = general.subs(dict.fromkeys(free, 0))
    return flat(point, general.jacobian(free) if free else 0 * point)


class Kernel(SetValued):
    op = "kernel"

    def evaluate(self, matrix: Any) -> Any:
        if (entries := explicit(matrix)) is None:
            return None
        origin = sympy.zeros(entries.cols, 1)
        return None if entries.free_symbols else flat(origin, origin.hstack(origin, *entries.nullspace()))


class Span(SetValued):
    """All combinations of the columns of a matrix."""

    op = "span"

    def evaluate(self, matrix: Any) -> Any:
        entries = explicit(matrix)
        return None if entries is None else flat(sympy.zeros(entries.rows, 1), entries)


class Shifted(SetValued):
    """`Shifted(b, members)`: b plus each member."""

    op = "shift"

    def evaluate(self, shift: Any, members: Any) -> Any:
        if not shift.is_Matrix:
            return sympy.imageset(lambda x: x + shift, members)
        parts = _parts(members)
        return flat(parts[0] + explicit(shift), parts[1]) if parts else None


class SetOf(SetValued):
    """`SetOf(x, member, condition)`: the member at each x that meets the condition."""

    op = "builder"

    def evaluate(self, letter: Any, member: Any, condition: Any) -> Any:
        if not (written_out := in_entries(letter, member, condition)):
            return None
        unknown, value, condition = written_out
        allowed = solutions(unknown, condition)
        if allowed is None or value == unknown:
            return allowed
        if not value.is_Matrix:
            return None if unknown.is_Matrix else sympy.imageset(unknown, value, allowed)
        if allowed == sympy.Reals:
            unknown, allowed = sympy.Matrix([unknown]), flat(sympy.zeros(1, 1), sympy.eye(1))
        if not (parts := _parts(allowed)) or (value := explicit(value)) is None:
            return None
        point, directions = parts
        return flat(value.subs(dict(zip(unknown, point))), value.jacobian(unknown) * directions)


def _least_at(unknown: Any, value: Any, domain: Any) -> Any:
    """Where a smooth function is least on an interval: among its stationary points and ends, if no limit is less."""
    if not isinstance(domain, sympy.Interval) or value.has(*_NOT_SMOOTH):
        return None
    slope = sympy.simplify(value.diff(unknown))
    stationary = sympy.solveset(slope, unknown, domain)
    if continuous_domain(value, unknown, domain) != domain or not stationary.is_finite_set:
        return None
    values = {point: value.subs(unknown, point) for point in stationary | (domain.boundary & domain)}
    limits = [sympy.limit(value, unknown, end, side) for end, side in ((domain.start, "+"), (domain.end, "-"))]
    least = sympy.Min(*values.values(), *limits)
    ties = {point: least.is_finite and is_zero(height - least) for point, height in values.items()}
    return None if None in ties.values() else sympy.FiniteSet(*(point for point, tie in ties.items() if tie))


def _minimisers(unknown: Any, value: Any, condition: Any) -> Any:
    """Where the value is least: for a column, if it or its logarithm is quadratic and the column is free."""
    if not unknown.is_Matrix:
        with suppress(*_UNSOLVED):
            return _least_at(unknown, value, solutions(unknown, condition))
        return None
    if value.has(sympy.exp) and (-value).is_positive:
        value = -sympy.log(-value).expand()
    value = sympy.expand(value)
    curvature = sympy.hessian(value, list(unknown))
    if condition != sympy.true or curvature.free_symbols or not value.is_polynomial(*unknown):
        return None
    is_convex = curvature.is_positive_semidefinite
    if is_convex is None:
        return None
    return _roots(unknown, [value.diff(entry) for entry in unknown]) if is_convex else sympy.EmptySet


class _Optimum(Operation):
    """Its arguments are the letter, the body, and the condition that limits the letter."""

    sign = 1

    def evaluate(self, letter: Any, body: Any, condition: Any) -> Any:
        if not (written_out := in_entries(letter, body, condition)):
            return None
        unknown, value, condition = written_out
        where = _minimisers(unknown, self.sign * value, condition)
        if isinstance(self, SetValued):
            return where
        if parts := _parts(where):
            return value.subs(dict(zip(unknown, parts[0])))
        return value.subs(unknown, where.args[0]) if isinstance(where, sympy.FiniteSet) else None


class ArgMin(_Optimum, SetValued):
    op = "argmin"


class ArgMax(_Optimum, SetValued):
    op, sign = "argmax", -1


class Minimum(_Optimum, Number):
    op = "min"


class Maximum(_Optimum, Number):
    op, sign = "max", -1
