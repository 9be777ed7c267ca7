"""The rules by which max, min, argmax and argmin enter a proof."""

from ...tree import Node, make
from ..algebra import cancel, is_zero, reciprocal
from ..build import at, le, lt
from ..goal import Goal
from ..rules import NoProof, method, rule, unfold
from .confirm import are_all_minimisers, some_minimiser
from .problem import Problem
from .several import best_column
from .survey import minimiser, minimisers

OPTIMISERS = ("argmax", "argmin")


@rule("max", "min", cost=74)
def optimal_value(goal: Goal, node: Node) -> Node | None:
    if node.op == "call":
        return None
    problem = Problem.of(goal, node).stripped()
    point = best_column(problem, _any_minimiser) if problem.x.shape else _any_minimiser(problem)
    goal.note("optima", "{} is attained at {}.", node, point)
    return at(node, point)[0]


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
        found = make("set", best_column(problem, _only_minimiser)) if node.shape else minimisers(problem)
        goal.note("optima", "So {} is {}.", node, found)
        return found

    if node.op not in OPTIMISERS:
        return node
    return goal.attempt(goal.remember, ("optimisers", node), solve) or node


@unfold("same", "subset", "member", cost=60)
def optimisers(goal: Goal, claim: Node) -> Node | None:
    solved = claim.map(lambda side: _solved(goal, side))
    return None if solved == claim else solved


@method("same", cost=55)
def same_ranking(goal: Goal, claim: Node) -> bool:
    """Two costs that differ by increasing maps have the same minimisers, whatever those are."""
    a, b = claim.args
    if a.op not in OPTIMISERS or b.op not in OPTIMISERS or a.args[0].symbol.integer != b.args[0].symbol.integer:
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
    return first.inside.assuming(first.allows(y)).holds(order)


@method("same", cost=75)
def proposed_optimisers(goal: Goal, claim: Node) -> bool:
    optimum, proposal = sorted(claim.args, key=lambda side: side.op not in OPTIMISERS)
    if optimum.op not in OPTIMISERS or proposal.op != "set":
        return False
    problem = Problem.of(goal, optimum, goal.fresh(optimum.args[0], claim)).stripped()
    return are_all_minimisers(problem, proposal.args)


@method("member", cost=75)
def proposed_optimiser(goal: Goal, claim: Node) -> bool:
    point, optimum = claim.args
    if optimum.op not in OPTIMISERS:
        return False
    problem = Problem.of(goal, optimum, goal.fresh(optimum.args[0], claim)).stripped()
    goal.require(problem.allows(point))
    return problem.inside.holds(le(problem.cost_at(point), problem.cost))
