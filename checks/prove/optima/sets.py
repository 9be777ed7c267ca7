"""The rules by which max, min, argmax and argmin enter a proof."""

from collections.abc import Callable, Iterator

from ...core.sorts import Sort
from ...tree import ONE, Node, Symbol, make, substitute, var
from ..calculus.derivatives.constructors import zero
from ..calculus.derivatives.derivative import continuity
from ..kernel.build import at, both, conjuncts, eq, le, lt, sub
from ..kernel.defined import require_defined
from ..kernel.factors import cancel, is_zero, reciprocal
from ..kernel.goal import Goal
from ..kernel.rules import NoProof
from .confirm import are_all_minimisers, some_minimiser
from .one_variable import minimiser, minimisers
from .problem import Problem
from .separable import best_family
from .several_variables import best_column, on_boundary

OPTIMISERS = ("argmax", "argmin")


def optimal_value(goal: Goal, node: Node) -> Node | None:
    if node.op == "call":
        return None
    problem = Problem.of(goal, node).stripped()
    point = goal.attempt(_best, problem, _any_minimiser) or (on_boundary(problem) if problem.x.shape else None)
    if point is None:
        return None
    goal.note("optima", "{} is attained at {}.", node, point)
    return at(node, point)[0]


def _best(problem: Problem, solve: Callable[[Problem], Node]) -> Node:
    if not problem.x.shape:
        return solve(problem)
    return problem.goal.attempt(best_column, problem, solve) or best_family(problem, solve)


def _any_minimiser(problem: Problem) -> Node:
    return problem.goal.attempt(minimiser, problem) or some_minimiser(problem)


def _only_minimiser(problem: Problem) -> Node:
    found = problem.goal.attempt(minimisers, problem)
    if found and found.op == "set" and len(found.args) == 1:
        return found.args[0]
    if found or not are_all_minimisers(problem, (point := some_minimiser(problem),)):
        raise NoProof("the minimiser is not the only one")
    return point


def _solved(goal: Goal, node: Node) -> Node:
    def solve() -> Node:
        problem = Problem.of(goal, node).stripped()
        found = make("set", _best(problem, _only_minimiser)) if node.shape else minimisers(problem)
        goal.note("optima", "So {} is {}.", node, found)
        return found

    if node.op not in OPTIMISERS:
        return node
    return goal.attempt(goal.remember, ("optimisers", node), solve) or node


def optimisers(goal: Goal, claim: Node) -> Node | None:
    solved = claim.map(lambda side: _solved(goal, side))
    return None if solved == claim else solved


def same_ranking(goal: Goal, claim: Node) -> bool:
    """Two costs that differ by increasing maps have the same minimisers, whatever those are."""
    a, b = claim.args
    if a.op not in OPTIMISERS or b.op not in OPTIMISERS or a.args[0].symbol.is_whole != b.args[0].symbol.is_whole:
        return False
    x = goal.fresh(a.args[0], claim)
    first, second = Problem.of(goal, a, x), Problem.of(goal, b, x)
    first.inside.require(second.extent)
    second.inside.require(first.extent)
    return (
        _proportional(first, second)
        or _proportional(first.stripped(), second.stripped())
        or _ranked_alike(first, second)
    )


def _proportional(first: Problem, second: Problem) -> bool:
    f, g = first.varying, second.varying
    ours, theirs = f.split(first.moves), g.split(first.moves)
    for monomial in [m for m in ours if m in theirs and not is_zero(theirs[m])][:1]:
        ratio = cancel(ours[monomial] * reciprocal(theirs[monomial]))
        if is_zero(f - g * ratio) and first.inside.holds(lt(0, ratio.node)):
            first.goal.note("optima", "Up to a constant, one cost is {} times the other.", ratio.node)
            return True
    return False


def _ranked_alike(first: Problem, second: Problem) -> bool:
    y = first.inside.fresh(first.x, first.x, first.cost, second.cost)
    order = make("iff", le(first.cost, first.cost_at(y)), le(second.cost, second.cost_at(y)))
    return first.inside.assuming(first.allows(y)).plainly(order)


def proposed_optimisers(goal: Goal, claim: Node) -> bool:
    optimum, proposal = sorted(claim.args, key=lambda side: side.op not in OPTIMISERS)
    if optimum.op not in OPTIMISERS or proposal.op != "set":
        return False
    problem = Problem.of(goal, optimum, goal.fresh(optimum.args[0], claim)).stripped()
    # Once the optimisers are known, a search for a gap could only confirm them.
    return are_all_minimisers(problem, proposal.args, by_gap=_solved(goal, optimum) == optimum)


def proposed_optimiser(goal: Goal, claim: Node) -> bool:
    point, optimum = claim.args
    if optimum.op not in OPTIMISERS:
        return False
    problem = Problem.of(goal, optimum, goal.fresh(optimum.args[0], claim)).stripped()
    goal.require(problem.allows(point))
    return problem.inside.holds(le(problem.cost_at(point), problem.cost))


def stationary(goal: Goal, claim: Node) -> bool:
    """Fermat: where a hypothesis puts an optimum inside an open range, the derivative there is zero."""
    known = [p for point, optimum in _assumed(goal) if (p := goal.attempt(_no_slope, goal, point, optimum))]
    if goal.assuming(*known) is goal:
        return False
    goal.note("optima", "At an interior optimum the derivative is zero: {}.", both(*known))
    return goal.assuming(*known).holds(claim)


def _assumed(goal: Goal) -> Iterator[tuple[Node, Node]]:
    for p in goal.hypotheses:
        if p.op == "member" and p.args[1].op in OPTIMISERS:
            yield p.args[0], p.args[1]
        for optimum, points in (p.args, p.args[::-1]) if p.op == "same" else ():
            if optimum.op in OPTIMISERS and points.op == "set":
                yield from ((point, optimum) for point in points.args)


def _no_slope(goal: Goal, point: Node, optimum: Node) -> Node | None:
    x, body, extent = goal.bind(optimum).args
    if x.symbol.is_whole or any(p.op not in ("lt", "le") for p in conjuncts(extent)):
        return None
    for p in conjuncts(extent):
        goal.require(*(substitute(c, {x.symbol: point}) for c in (lt(*p.args), *continuity(sub(*p.args), x))))
    gradient = make("diff", x, body, point)
    forms = [eq(gradient, zero(x.shape))]
    if x.shape[1:] == (ONE,):
        k = goal.fresh(var(Symbol("k", sort=Sort.WHOLE)), optimum, point)
        forms.append(make("each", k, eq(make("entry", gradient, k), 0), ONE, x.shape[0]))
    defined = [form for form in forms if goal.attempt(_defined, goal, form)]
    return both(*defined) if defined else None


def _defined(goal: Goal, claim: Node) -> bool:
    require_defined(goal, claim)
    return True
