"""Existence and uniqueness: a witness is guessed, and then proved to be one."""

from collections.abc import Iterator
from itertools import chain, combinations, islice

from ...elementary import ELEMENTARY, term_at
from ...tree import ONE, TWO, ZERO, Node, call, make, num, substitute
from ..kernel.build import (
    HALF,
    add,
    at,
    between,
    both,
    conjuncts,
    div,
    either,
    eq,
    finite,
    implies,
    le,
    mul,
    neg,
    power,
    sub,
    whole,
)
from ..kernel.factors import fraction, reciprocal
from ..kernel.goal import Goal
from ..kernel.hypotheses import unfolded
from ..kernel.matching import match, subterms
from ..kernel.normal_form import Atom, Poly
from ..kernel.signs import gap, is_comparison

MOST_WITNESSES = 24
_PREIMAGES = {row.name: row.preimages for row in ELEMENTARY.values() if row.preimages}


def roots(goal: Goal, poly: Poly, x: Node) -> Iterator[Node]:
    """Proposals for x at which a normal form is zero, where x shows in one atom, to one power or as a quadratic."""
    numerator, _ = fraction(poly)
    groups = numerator.split(lambda atom: x.symbol in atom.node.free)
    constant = groups.pop((), Poly({}))
    if not groups or len({atom for monomial in groups for atom, _ in monomial}) != 1:
        return
    [(atom, low)], *higher = sorted(groups)
    b = groups[((atom, low),)]
    if not higher:
        values = [(-constant * reciprocal(b)).node]
    elif higher == [((atom, 2 * low),)]:
        a = groups[higher[0]]
        spread = call("sqrt", (b * b - a * constant * 4).node)
        values = [div(add((-b).node, side), (a * 2).node) for side in (spread, neg(spread))]
    else:
        return
    for value in values:
        plain = call("root", value, num(low)) if isinstance(low, int) and low > 1 else power(value, 1 / num(low).value)
        solutions = [plain, neg(plain)] if low % 2 == 0 else [plain]
        for solution in solutions:
            yield from _inside(goal, atom, solution, x)


def _inside(goal: Goal, atom: Atom, value: Node, x: Node) -> Iterator[Node]:
    """Proposals for x at which an atom takes a value."""
    if atom.node == x:
        yield value
    preimages = [term_at(guess, value) for guess in _PREIMAGES.get(atom.kind, ())]
    for target in [value] if atom.is_compound else preimages:
        if (known := goal.attempt(goal.poly, target)) is not None:
            yield from roots(goal, atom.argument - known, x)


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
                (solutions if p.op == "eq" else edges).extend(goal.attempt(list, roots(home, difference, x)) or ())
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
    """The first guess that is proved to be a witness."""
    guesses = witnesses(goal, p)
    plain = next((w for w in guesses if goal.plainly(_fits(p, w))), None)
    return plain or next((w for w in guesses[:8] if goal.holds(_fits(p, w))), None)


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
