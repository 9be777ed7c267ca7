"""The methods for a claim about functions that a differential equation or a recurrence is given for."""

from functools import partial

from ...tree import Node
from ..kernel.build import both, conjuncts, le, power
from ..kernel.goal import Goal
from ..kernel.hypotheses import unfolded
from ..kernel.signs import gap, is_comparison
from .induction import along_recurrence
from .reduction import reducer_for
from .solutions import by_solving
from .uniqueness import by_uniqueness
from .universal import equations, everywhere_defined, has_function

# An equation may have to be differentiated further than the claim is, as F = grad f is for curl F = 0.
SLACKS = (0, 1, 2)
SHARE = 20_000  # of the work, for solving an equation and using its solution


def from_equations(goal: Goal, claim: Node) -> bool:
    """Prove a comparison by substitution, by uniqueness of solutions, by induction, or by solving the equation."""
    if not has_function(claim) or not equations(goal):
        return False
    with goal.nested("equations", 1):
        goal = everywhere_defined(goal)
        scalars = [claim] if is_comparison(claim) else [p for found in unfolded(goal, claim) for p in conjuncts(found)]
        if scalars and all(is_comparison(scalar) and _of_numbers(goal, scalar) for scalar in scalars):
            return True
        return is_comparison(claim) and goal.within(SHARE, partial(by_solving, goal), claim)


def _of_numbers(goal: Goal, claim: Node) -> bool:
    has_recurrence = any(equation.is_recurrence for equation in equations(goal))
    has_derivatives = not all(equation.is_recurrence for equation in equations(goal))
    return bool(
        goal.attempt(_by_substitution, goal, claim, SLACKS if has_derivatives else SLACKS[:1])
        or (has_derivatives and goal.attempt(by_uniqueness, goal, claim))
        or (has_derivatives and goal.attempt(_by_squares, goal, claim))
        or (has_recurrence and goal.attempt(along_recurrence, goal, claim))
    )


def _by_squares(goal: Goal, claim: Node) -> bool:
    """Lengths compare as their squares do, which are differentiable at 0 too."""
    if not any(part.op == "norm" or part.data in ("sqrt", "abs") for part in claim.args):
        return False
    goal.require_plainly(both(*(le(0, side) for side in claim.args)))
    return by_uniqueness(goal, claim.map(lambda side: power(side, 2)))


def _by_substitution(goal: Goal, claim: Node, slacks: tuple[int, ...]) -> bool:
    reducers = (reducer_for(goal, [gap(goal, claim).node], slack) for slack in slacks)
    return any(goal.attempt(lambda: reducer.proves(claim, thoroughly=False)) for reducer in reducers)  # noqa: B023
