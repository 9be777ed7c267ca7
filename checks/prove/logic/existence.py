"""Existence and uniqueness: a witness is guessed, and then proved to be one."""

from collections.abc import Iterator
from itertools import chain, combinations, islice

from ...tree import ONE, TWO, ZERO, Node, call, make, num, substitute
from ..calculus.roots import zeros
from ..kernel.build import (
    HALF,
    add,
    at,
    between,
    both,
    conjuncts,
    either,
    eq,
    finite,
    implies,
    le,
    mul,
    sub,
    whole,
)
from ..kernel.goal import Goal
from ..kernel.hypotheses import unfolded
from ..kernel.matching import match, subterms
from ..kernel.signs import gap, is_comparison
from ..proposals.questions import proposed

MOST_WITNESSES = 24


def _linear_system(goal: Goal, p: Node, x: Node) -> Iterator[Node]:
    """Proposals for x from an equation A B ... x = b."""
    left, right = p.args
    for side, other in ((left, right), (right, left)):
        matrix = None
        while side.op == "matmul" and x.symbol not in side.args[0].free:
            factor, side = side.args
            matrix = make("matmul", matrix, factor) if matrix else factor
        if side != x or x.symbol in other.free:
            continue
        if matrix is None:
            yield other
        elif other.shape:
            rows, columns = matrix.shape
            if rows == columns:
                yield make("matmul", make("inverse", matrix), other)
            yield make("matmul", make("pinv", matrix), other)


def _conditions(goal: Goal, p: Node) -> Iterator[Node]:
    """The parts of a proposition, down through conjunctions, disjunctions and memberships."""
    for part in conjuncts(p):
        yield part
        if part.op in ("member", "or"):
            for inner in unfolded(goal, part) if part.op == "member" else part.args:
                yield from _conditions(goal, inner)


def witnesses(goal: Goal, binder: Node) -> list[Node]:
    """Guesses at a witness, the likeliest first: from hypotheses, by solving, and among the terms in sight."""
    x, body, extent = goal.bind(binder).args
    conditions = list(_conditions(goal, both(body, extent)))
    known = [part for hypothesis in goal.hypotheses[::-1] for part in subterms(hypothesis)]
    matches = (match(p, part, frozenset({x.symbol}), {}) for p in conditions for part in goal.hypotheses[::-1])
    found = [values[x.symbol] for values in matches if values and x.symbol in values]
    if x.shape:
        found += (w for p in conditions if p.op == "eq" for w in _linear_system(goal, p, x))
        found += [Node("zeros", shape=x.shape), Node("ones", shape=x.shape)]
    else:
        found += _scalar_guesses(goal, x, extent, conditions)
    others = (part for part in chain(subterms(binder), known) if part.shape == x.shape and _is_term(part))
    allowed = (w for w in dict.fromkeys(chain(found, others)) if not goal.captures(binder, w))
    return list(islice(allowed, MOST_WITNESSES))


def _is_term(node: Node) -> bool:
    return node.op in ("var", "num", "add", "neg", "mul", "div", "pow", "call", "matmul", "matrix", "entry", "sum")


def _scalar_guesses(goal: Goal, x: Node, extent: Node, conditions: list[Node]) -> list[Node]:
    """Solutions of the equations, and points at, beside and between the ends of the inequalities."""
    inner = goal.assuming(extent)  # whatever comes of it is only a guess
    solutions: list[Node] = []
    edges: list[Node] = []
    for p in filter(is_comparison, conditions):
        for home in (inner, inner.assuming(make("lt", ZERO, x))):
            if (difference := home.attempt(gap, home, p)) is not None:
                points = goal.attempt(zeros, home, difference.node, x) or []
                (solutions if p.op == "eq" else edges).extend(sorted(points, key=lambda point: point.size))
                break
    near = [w for edge in edges for w in (edge, add(edge, 1), sub(edge, 1))]
    near += (mul(HALF, add(a, b)) for a, b in combinations(edges, 2))
    if x.symbol.is_whole:
        near = [call("floor", w) for w in near]
    return [*solutions, ZERO, ONE, *near, num(-1), TWO]


def _fits(binder: Node, witness: Node) -> Node:
    """The claim that a value is a witness."""
    body, extent = at(binder, witness)
    x, _, _ = binder.args
    sort = [whole(witness)] if x.symbol.is_whole else []
    return both(finite(witness), *sort, extent, body)


def _witness(goal: Goal, p: Node) -> Node | None:
    """The first guess that is proved to be a witness, or else the first of SymPy's solutions."""
    solutions = _proposed_solutions(goal, p)  # before the guesses, which may raise many questions of their own
    guesses = witnesses(goal, p)
    plain = next((w for w in guesses if goal.plainly(_fits(p, w))), None)
    if found := plain or next((w for w in guesses[:8] if goal.holds(_fits(p, w))), None):
        return found
    if found := next((w for w in solutions if goal.holds(_fits(p, w))), None):
        goal.note("logic", "SymPy proposes the value {}, which is checked by substituting it.", found)
    return found


def _proposed_solutions(goal: Goal, p: Node) -> list[Node]:
    """SymPy's values for the letter. Those of the existence claims directly inside are solved for along with it."""
    inner, body = goal, p
    unknowns: list[Node] = []
    while body.op == "exists" or not unknowns:
        x, body, extent = inner.bind(body).args
        if x.shape or x in unknowns:
            return []
        unknowns.append(x)
        inner = inner.assuming(extent)  # whatever comes of it is only a guess
    equations = [part for part in conjuncts(body) if part.op == "eq" and is_comparison(part)]
    differences = filter(None, (inner.attempt(gap, inner, equation) for equation in equations))
    solutions = proposed(inner, "solutions", list(differences), unknowns)
    return [solution for solution in solutions if not goal.captures(p, solution)]


def by_witness(goal: Goal, p: Node) -> bool:
    witness = _witness(goal, p)
    if witness:
        goal.note("logic", "Take {} for {}.", witness, p.args[0])
    return witness is not None


def by_a_change_of_sign(goal: Goal, p: Node) -> bool:
    """The intermediate value theorem, for a function that is differentiable between two points."""
    x, body, extent = goal.bind(p).args
    if body.op != "eq" or x.shape or x.symbol.is_whole or not is_comparison(body):
        return False
    f = sub(*body.args)
    guesses = (*witnesses(goal, p)[:8], num(10), num(-10))
    points = [w for w in guesses if goal.plainly(substitute(extent, {x.symbol: w}))]
    values = {w: substitute(f, {x.symbol: w}) for w in points}
    below = [w for w, value in values.items() if goal.plainly(le(value, ZERO))]
    above = [w for w, value in values.items() if goal.plainly(le(ZERO, value))]
    if not below or not above:
        return False
    a, b = below[0], above[0]
    path = goal.assuming(between(a, x, b) if goal.plainly(le(a, b)) else either(between(a, x, b), between(b, x, a)))
    path.require(extent)
    path.poly(make("diff", x, f, x))
    goal.note("calculus", "The continuous function {} changes sign between {} and {}.", f, a, b)
    return True


def only_the_witness(goal: Goal, p: Node) -> bool:
    """Prove uniqueness by finding a witness and showing that every other equals it."""
    x, body, extent = goal.bind(p).args
    witness = _witness(goal, p)
    if witness:
        goal.note("logic", "Take {} for {}; any other value that serves equals it.", witness, p.args[0])
    return witness is not None and goal.holds(make("forall", x, implies(body, eq(x, witness)), extent))


def one_and_no_other(goal: Goal, p: Node) -> Node:
    """Unique existence, unfolded: there is one, and any two are equal."""
    x, body, extent = goal.bind(p).args
    y = goal.fresh(x, p, x)
    other, within = at(p, y)
    at_most = make("forall", x, make("forall", y, implies(both(body, other), eq(x, y)), within), extent)
    return both(make("exists", *p.args), at_most)
