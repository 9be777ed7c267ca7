"""Carrying a claim from one point to another, along the solution of a differential equation.

If G solves a linear equation G^(k) = c_0 G + ... + c_(k-1) G^(k-1) with continuous coefficients on an interval, and
its first k derivatives vanish at one point, then it is 0 throughout. If G' >= c G, then G keeps a positive sign from
left to right.
"""

from collections.abc import Iterator

from ...tree import ZERO, Node, make, substitute
from ..calculus.derivatives.differentiability import require_continuous, slope
from ..calculus.expressions import ZERO_POLY, fresh_real
from ..kernel.build import add, between, either, eq, le, mul, sub
from ..kernel.factors import cancel, is_zero, reciprocal
from ..kernel.goal import Goal
from ..kernel.normal_form import Monomial, Poly
from ..kernel.rules import NoProof
from ..kernel.signs import gap
from .reduction import reducer_for
from .universal import equations, function_of, values_in

HIGHEST_ORDER = 6
MOST_STARTS = 3

Vector = dict[Monomial, Poly]


def by_uniqueness(goal: Goal, claim: Node) -> bool:
    """Take the difference of the sides as a function of one letter, and start from a point at which it is known."""
    difference = gap(goal, claim).node
    times = [x for point in _points(goal, difference) for x in point.walk() if _is_real_letter(goal, x)]
    for t in list(dict.fromkeys(times))[:2]:
        starts = [
            point for point in (*_points(goal, difference), *known_points(goal), ZERO) if t.symbol not in point.free
        ]
        for start in list(dict.fromkeys(starts))[:MOST_STARTS]:
            if goal.attempt(_carried, goal, claim, t, start):
                return True
    return False


def _is_real_letter(goal: Goal, node: Node) -> bool:
    return node.op == "var" and not node.shape and not node.symbol.is_whole and not goal.is_random(node)


def known_points(goal: Goal) -> list[Node]:
    """The points at which the hypotheses speak of the solutions."""
    return [point for p in goal.hypotheses for point in _points_of_hypothesis(goal, p)]


def _points_of_hypothesis(goal: Goal, p: Node) -> list[Node]:
    if p.op not in ("eq", "ne", "lt", "le") or p.args[0].shape or not (difference := goal.attempt(gap, goal, p)):
        return []
    return _points(goal, difference.node)


def _points(goal: Goal, term: Node) -> list[Node]:
    """Where the functions of the equations are taken in a normal form, and where its integrals end."""
    functions = {function_of(value) for equation in equations(goal) for value in values_in(equation.zero)}
    points = [value.args[0] for value in values_in(term) if len(value.args) == 1 and function_of(value) in functions]
    ends = [end for part in term.walk() if part.op == "integral" for end in part.args[2:] if end.free <= term.free]
    return [
        point
        for point in points + ends
        if not values_in(point) and not any(p.op == "const" and p.data == "inf" for p in point.walk())
    ]


def _carried(goal: Goal, claim: Node, t: Node, start: Node) -> bool:
    s = fresh_real(goal, t, claim, start)
    goal.poly(start)
    if goal.plainly(le(start, t)):
        direction, segment = 1, between(start, s, t)
    elif goal.plainly(le(t, start)):
        direction, segment = -1, between(t, s, start)
    else:
        direction, segment = 0, either(between(start, s, t), between(t, s, start))
    inner = goal.assuming(segment)
    general = substitute(claim, {t.symbol: s})

    def at_start(relation: str, term: Poly) -> bool:
        initial = make(relation, ZERO, substitute(term.node, {s.symbol: start}))
        return reducer_for(goal, [gap(goal, initial).node]).proves(initial, thoroughly=relation != "eq")

    derivatives = [gap(inner, general)]
    for _ in range(HIGHEST_ORDER if claim.op == "eq" else 1):
        if not at_start(claim.op, derivatives[-1]):
            return False
        derivative = inner.poly(slope(inner, derivatives[-1].node, s))
        reducer = reducer_for(inner, [derivative.node, *(lower.node for lower in derivatives)])
        inner = reducer.goal
        lower, highest = list(map(reducer.reduced, derivatives)), reducer.reduced(derivative)
        for coefficients in _combinations(goal, lower, highest, s):
            if inner.attempt(
                _solves, inner.assuming(*reducer.unsolved), claim.op, direction, coefficients, lower, highest, s
            ):
                goal.note("differential equations", _REASONS[claim.op], claim, t, start)
                return True
        derivatives.append(highest)
    return False


_REASONS = {
    "eq": "In {}, as {} varies, the difference of the sides solves a linear equation from rest at {}, so is 0.",
    **dict.fromkeys(
        ("ne", "lt", "le"), "In {}, as {} varies, the difference of the sides cannot lose the sign that it has at {}."
    ),
}


def _solves(
    goal: Goal, relation: str, direction: int, coefficients: list[Poly], lower: list[Poly], highest: Poly, s: Node
) -> bool:
    """Whether the highest derivative is this combination of the lower ones or, for an inequality, lies beyond it."""
    combination = add(*(mul(c.node, derivative.node) for c, derivative in zip(coefficients, lower)))
    for coefficient in coefficients:
        if not _is_plainly_defined(goal, coefficient):
            raise NoProof("a coefficient may have a pole")
        require_continuous(goal, goal.normal(coefficient.node), s)
    excess = sub(highest.node, combination)
    if goal.plainly(eq(excess, ZERO)):
        return True
    return relation in ("lt", "le") and direction != 0 and goal.plainly(le(ZERO, mul(direction, excess)))


def _is_plainly_defined(goal: Goal, term: Poly) -> bool:
    below = {atom for monomial in term.terms for atom, exponent in monomial if exponent < 0}
    return all(goal.plainly(make("ne", atom.node, ZERO)) for atom in sorted(below))


def _combinations(goal: Goal, lower: list[Poly], highest: Poly, s: Node) -> Iterator[list[Poly]]:
    """Guesses at coefficients that make the highest derivative from the lower ones."""
    yield [ZERO_POLY] * len(lower)
    functions = {function_of(value) for equation in equations(goal) for value in values_in(equation.zero)}

    def as_vector(term: Poly) -> Vector:
        def is_state(node: Node) -> bool:
            return any(function_of(value) in functions and s.symbol in value.free for value in values_in(node))

        return {monomial: c for monomial, c in term.split(lambda atom: is_state(atom.node)).items() if monomial}

    if (found := _in_span(goal, list(map(as_vector, lower)), as_vector(highest))) is not None:
        yield found
    if len(lower) == 1 and not is_zero(lower[0]):
        yield [cancel(highest * reciprocal(lower[0]))]


def _in_span(goal: Goal, vectors: list[Vector], target: Vector) -> list[Poly] | None:
    """By Gaussian elimination, which divides without asking, since the result is checked."""
    monomials = sorted({monomial for vector in (*vectors, target) for monomial in vector})
    rows = [[vector.get(monomial, ZERO_POLY) for vector in (*vectors, target)] for monomial in monomials]
    pivots: dict[int, list[Poly]] = {}
    for column in range(len(vectors)):
        goal.spend(len(rows) * len(vectors))
        if (row := next((row for row in rows if not is_zero(row[column])), None)) is None:
            continue
        pivot = [cancel(entry * reciprocal(row[column])) for entry in row]
        rows = [_eliminated(other, pivot, column) for other in rows if other is not row]
        pivots = {place: _eliminated(other, pivot, column) for place, other in pivots.items()} | {column: pivot}
    return [pivots[column][-1] if column in pivots else ZERO_POLY for column in range(len(vectors))]


def _eliminated(row: list[Poly], pivot: list[Poly], column: int) -> list[Poly]:
    return [cancel(entry - row[column] * own) for entry, own in zip(row, pivot)]
