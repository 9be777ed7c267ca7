"""Coordinate descent on the margin of an inequality, to find where it fails only narrowly."""

from collections.abc import Callable
from contextlib import suppress

from flint import arb, fmpq

from ...tree import Node
from ..budget import meter
from ..errors import Undefined, attempt
from ..evaluate.compiler import arguments
from ..evaluate.conditions import asserted_parts
from ..evaluate.scope import Scope, key, tentative
from ..numbers.matrices import as_scalar, entries_of
from ..numbers.reals import UNIT, Value, ball, is_integer, is_rational
from .special_matrices import with_mirrored_entry

ROUNDS = 40
FINEST = fmpq(1, 2**30)


def inequalities(proposition: Node) -> list[Node]:
    """The inequalities that a proposition asserts."""
    if proposition.op in ("lt", "le"):
        return [proposition]
    return [inequality for part in asserted_parts(proposition) for inequality in inequalities(part)]


def margin(inequality: Node, scope: Scope) -> float | None:
    """By how much it holds, relative to its sides so that their vanishing together is no attraction."""
    meter.spent += inequality.size
    with attempt(), suppress(Undefined):
        inner = tentative(scope)
        small, large = (ball(as_scalar(side(inner))) for side in arguments(inequality))
        scale = abs(small) + abs(large) if small != 0 and large != 0 else arb(1)
        gap = (large - small) / scale
        return float(gap) if gap.is_finite() else None
    return None


def descend(inequality: Node, variables: list[Node], scope: Scope, admits: Callable[[Scope], bool]) -> Scope | None:
    """A case at which the margin has turned negative, if moving one entry at a time leads to one."""
    if (best := margin(inequality, scope)) is None:
        return None
    steps: dict[tuple[Node, int], Value] = {
        (v, k): UNIT if v.symbol.is_whole else (abs(x) or UNIT) / 2
        for v in variables
        for k, x in enumerate(entries_of(scope[key(v.symbol)]))
        if is_rational(x)
    }
    for _ in range(ROUNDS):
        for (v, k), step in list(steps.items()):
            name = key(v.symbol)
            for move in (step, -step):
                trial = {**scope, name: with_mirrored_entry(scope[name], k, entries_of(scope[name])[k] + move)}
                if admits(trial) and (gap := margin(inequality, trial)) is not None and gap < best:
                    scope, best = trial, gap
                    steps[v, k] = move * 2
                    break
            else:
                steps[v, k] = step / 4
                if abs(step) < FINEST or (v.symbol.is_whole and not is_integer(step / 4)):
                    del steps[v, k]
            if best < 0:
                return scope
    return None
