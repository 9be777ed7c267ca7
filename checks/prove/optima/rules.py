"""The rules by which max, min, argmax and argmin enter a proof."""

from collections.abc import Callable, Iterator

from ...core.sorts import Sort
from ...tree import ONE, Node, Symbol, make, substitute, var
from ..calculus.derivatives.constructors import zero
from ..calculus.derivatives.derivative import continuity
from ..kernel.build import at, both, conjuncts, eq, le, lt, sub
from ..kernel.defined import is_defined
from ..kernel.factors import cancel, is_zero, reciprocal
from ..kernel.goal import Goal
from .one_variable import minimiser, minimisers
from .problem import Problem
from .proposed_points import are_all_minimisers, sole_minimiser, some_minimiser
from .separable import best_family
from .several_variables import best_column, on_boundary

OPTIMISERS = ("argmax", "argmin")


def optimal_value(goal: Goal, node: Node) -> Node | None:
    """A maximum or minimum is the value at a point that is shown to attain it."""
    if node.op == "call":
        return None
    problem = Problem.of(goal, node).stripped()
    point = goal.attempt(_best, problem, _any_minimiser)
    if point is None and problem.x.shape:
        point = on_boundary(problem)
    if point is None:
        return None
    goal.note("optima", "{} is attained at {}.", node, point)
    value, _ = at(node, point)
    return value


def _best(problem: Problem, solve: Callable[[Problem], Node]) -> Node:
    if not problem.x.shape:
        return solve(problem)
    return problem.goal.attempt(best_column, problem, solve) or best_family(problem, solve)


def _any_minimiser(problem: Problem) -> Node:
    return problem.goal.attempt(minimiser, problem) or some_minimiser(problem)


def _only_minimiser(problem: Problem) -> Node:
    match problem.goal.attempt(minimisers, problem):
        case Node("set", (only,)):
            return only
    return sole_minimiser(problem)


def _solved(goal: Goal, node: Node) -> Node:
    """An argmax or argmin as an explicit set, if that can be found. Anything else is unchanged."""

    def solve() -> Node:
        problem = Problem.of(goal, node).stripped()
        found = make("set", _best(problem, _only_minimiser)) if node.shape else minimisers(problem)
        goal.note("optima", "So {} is {}.", node, found)
        return found

    if node.op not in OPTIMISERS:
        return node
    return goal.attempt(goal.remember, ("optimisers", node), solve) or node


def optimisers(goal: Goal, claim: Node) -> Node | None:
    """A claim about sets, with its sets of optimisers written out."""
    solved = claim.map(lambda side: _solved(goal, side))
    return None if solved == claim else solved


def same_ranking(goal: Goal, claim: Node) -> bool:
    """Two costs that differ by increasing maps have the same minimisers, whatever those are."""
    a, b = claim.args
    if a.op not in OPTIMISERS or b.op not in OPTIMISERS:
        return False
    if _letter_of(a).symbol.is_whole != _letter_of(b).symbol.is_whole:
        return False
    x = goal.fresh(_letter_of(a), claim)
    first, second = Problem.of(goal, a, x), Problem.of(goal, b, x)
    first.inside.require(second.extent)
    second.inside.require(first.extent)
    return (
        _proportional(first, second)
        or _proportional(first.stripped(), second.stripped())
        or _ranked_alike(first, second)
    )


def _letter_of(optimum: Node) -> Node:
    letter, _, _ = optimum.args
    return letter


def _proportional(first: Problem, second: Problem) -> bool:
    """Whether one cost is a constant plus a positive multiple of the other."""
    f, g = first.varying, second.varying
    in_f, in_g = f.split(first.moves), g.split(first.moves)
    shared = next((monomial for monomial in in_f if monomial in in_g and not is_zero(in_g[monomial])), None)
    if shared is None:
        return False
    ratio = cancel(in_f[shared] * reciprocal(in_g[shared]))
    if not is_zero(f - g * ratio) or not first.inside.holds(lt(0, ratio.node)):
        return False
    first.goal.note("optima", "Up to a constant, one cost is {} times the other.", ratio.node)
    return True


def _ranked_alike(first: Problem, second: Problem) -> bool:
    """Whether the two costs put any two points in the same order."""
    y = first.inside.fresh(first.x, first.x, first.cost, second.cost)
    order = make("iff", le(first.cost, first.cost_at(y)), le(second.cost, second.cost_at(y)))
    return first.inside.assuming(first.allows(y)).plainly(order)


def proposed_optimisers(goal: Goal, claim: Node) -> bool:
    """Prove that the points which a claim lists are all the optimisers."""
    optimum, proposal = sorted(claim.args, key=lambda side: side.op not in OPTIMISERS)
    if optimum.op not in OPTIMISERS or proposal.op != "set":
        return False
    problem = Problem.of(goal, optimum, goal.fresh(_letter_of(optimum), claim)).stripped()
    # Once the optimisers are known, a search for a gap could only confirm them.
    return are_all_minimisers(problem, proposal.args, by_gap=_solved(goal, optimum) == optimum)


def proposed_optimiser(goal: Goal, claim: Node) -> bool:
    """Prove that a point is among the optimisers."""
    point, optimum = claim.args
    if optimum.op not in OPTIMISERS:
        return False
    problem = Problem.of(goal, optimum, goal.fresh(_letter_of(optimum), claim)).stripped()
    goal.require(problem.allows(point))
    return problem.inside.holds(le(problem.cost_at(point), problem.cost))


def stationary(goal: Goal, claim: Node) -> bool:
    """Fermat: where a hypothesis puts an optimum inside an open range, the derivative there is zero."""
    found = (goal.attempt(_zero_derivative, goal, point, optimum) for point, optimum in _assumed_optimisers(goal))
    known = list(filter(None, found))
    informed = goal.assuming(*known)
    if informed is goal:
        return False
    goal.note("optima", "At an interior optimum the derivative is zero: {}.", both(*known))
    return informed.holds(claim)


def _assumed_optimisers(goal: Goal) -> Iterator[tuple[Node, Node]]:
    """Each point that a hypothesis puts in an argmax or argmin, with that set."""
    for hypothesis in goal.hypotheses:
        match hypothesis.op, hypothesis.args:
            case "member", (point, optimum) if optimum.op in OPTIMISERS:
                yield point, optimum
            case "same", (optimum, Node("set", points)) if optimum.op in OPTIMISERS:
                yield from ((point, optimum) for point in points)
            case "same", (Node("set", points), optimum) if optimum.op in OPTIMISERS:
                yield from ((point, optimum) for point in points)


def _zero_derivative(goal: Goal, point: Node, optimum: Node) -> Node | None:
    """That the derivative at the optimiser is zero, once it is shown to exist and the point to be interior."""
    x, body, extent = goal.bind(optimum).args
    constraints = conjuncts(extent)
    if x.symbol.is_whole or any(constraint.op not in ("lt", "le") for constraint in constraints):
        return None
    for constraint in constraints:
        left, right = constraint.args
        holds_nearby = (lt(left, right), *continuity(sub(left, right), x))
        goal.require(*(substitute(condition, {x.symbol: point}) for condition in holds_nearby))
    gradient = make("diff", x, body, point)
    forms = [eq(gradient, zero(x.shape))]
    match x.shape:
        case (rows, columns) if columns == ONE:
            k = goal.fresh(var(Symbol("k", sort=Sort.WHOLE)), optimum, point)
            forms.append(make("each", k, eq(make("entry", gradient, k), 0), ONE, rows))
    defined = [form for form in forms if is_defined(goal, form)]
    return both(*defined) if defined else None
