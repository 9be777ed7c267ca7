"""Walks downhill on an inequality's margin, to find where it fails only narrowly."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from flint import arb, fmpq

from ...tree import Node
from ..budget import Undefined, attempt, meter
from ..evaluate.compiler import Scope, compiled, key
from ..numbers.matrices import cells
from ..numbers.scalars import UNIT, Value, ball
from ..witnesses import replaced

ROUNDS = 40
FINEST = fmpq(1, 2**30)


def inequalities(node: Node) -> list[Node]:
    """Those that the proposition asserts."""
    if node.op in ("lt", "le"):
        return [node]
    parts = node.args if node.op == "and" else node.args[1:] if node.op == "implies" else ()
    return [inequality for part in parts for inequality in inequalities(part)]


def margin(inequality: Node, scope: Scope) -> float | None:
    """By how much it holds, relative to its sides so that their vanishing together is no attraction."""
    meter.spent += inequality.size
    with attempt(), suppress(Undefined):
        small, large = (ball(cells(compiled(side)(scope))[0]) for side in inequality.args)
        scale = abs(small) + abs(large) if small != 0 and large != 0 else arb(1)
        return float(gap) if (gap := (large - small) / scale).is_finite() else None
    return None


def descend(inequality: Node, variables: list[Node], scope: Scope, admits: Callable[[Scope], bool]) -> Iterator[Scope]:
    """Cases at which the margin has turned negative, by a search along one entry at a time."""
    best = margin(inequality, scope)
    steps: dict[tuple[Node, int], Value] = {
        (v, k): UNIT if v.symbol.is_whole else (abs(x) or UNIT) / 2
        for v in variables
        for k, x in enumerate(cells(scope[key(v.symbol)]))
        if type(x) is fmpq
    }
    for _ in range(ROUNDS):
        for (v, k), step in list(steps.items()):
            name = key(v.symbol)
            for move in (step, -step):
                trial = {**scope, name: replaced(scope[name], k, cells(scope[name])[k] + move)}
                if best is not None and admits(trial) and (m := margin(inequality, trial)) is not None and m < best:
                    scope, best, steps[v, k] = trial, m, move * 2
                    break
            else:
                steps[v, k] = step / 4
                if abs(step) < FINEST or v.symbol.is_whole and steps[v, k].q != 1:
                    del steps[v, k]
            if best is not None and best < 0:
                yield scope
                return
