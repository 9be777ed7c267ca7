"""Builds values that meet conditions, one variable at a time."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext, suppress

from flint import fmpq

from ...tree import Node, Symbol
from ..budget import Undefined, Unknown, attempt, meter, working
from ..evaluate.compiler import Scope, compiled, cost, dimensions, fitted, for_data, key, tie
from ..evaluate.conditions import conjuncts, is_estimated
from ..evaluate.logic import LIKELY, TRUE
from ..numbers.exact import of_rational
from ..numbers.functions import Smooth
from ..numbers.matrices import Matrix, cells, like
from ..numbers.scalars import Value, integer, whole
from .draws import Draw
from .ranges import Range, narrowing
from .solving import assignment, solutions
from .special_matrices import kinds, of_rank

DRAWS = 4  # of one variable, before the case is given up
MOST_CASES = 2000  # that are tried one by one, where there are no more
CLOSER_LOOK = 100_000  # the work allowed to certify a condition that only seems true


def met(condition: Node, scope: Scope) -> bool:
    """Whether a condition is certainly defined and true."""
    meter.charge(cost(condition))
    before, meter.presumed = meter.presumed, False
    try:
        truth = compiled(condition)(scope)
        if truth == LIKELY and meter.effort == 0 and is_estimated(condition):
            with working(1, CLOSER_LOOK):
                return met(condition, scope)
        if truth == LIKELY and not (meter.exact or is_estimated(condition)):
            with working(1, CLOSER_LOOK + for_data(condition), of_rational):
                return met(condition, scope)
        return bool(truth == TRUE and not meter.presumed)
    except (Undefined, Unknown):
        meter.charge(0)  # running out of work is not an answer
        return False
    finally:
        meter.presumed = before


class Stage:
    """One variable, with the conditions that mention no later one."""

    def __init__(self, variable: Node, conditions: list[Node], is_size: bool) -> None:
        self.variable, self.conditions, self.is_size, self.name = variable, conditions, is_size, key(variable.symbol)
        self.narrowings = [narrow for c in conditions if (narrow := narrowing(variable, c))]
        self.assigned = next(((c, e) for c in conditions if (e := assignment(variable, c))), None)
        self.kinds = kinds(variable, conditions) if variable.shape else {}
        rank = Node("rank", (variable,))
        ranks = (c.args[c.args[0] == rank] for c in conditions if c.op == "eq" and rank in c.args)
        self.rank = next((compiled(r) for r in ranks if variable.symbol not in r.free), None)

    def ranges(self, scope: Scope) -> Matrix:
        rows, columns = dimensions(self.variable, scope) if self.variable.shape else (1, 1)
        ranges = Matrix.build(rows, columns, lambda i, j: Range(whole=self.variable.symbol.is_whole))
        for narrow in self.narrowings:
            narrow(scope, ranges)
        return ranges

    def _drawn(self, scope: Scope, draw: Draw, again: bool) -> Value:
        if self.variable.op == "apply":
            return Smooth(tuple(int(draw.digit()) for _ in range(11)), draw.degree())
        if not self.variable.shape:
            raw = fmpq(draw.size()) if self.is_size else draw.whole() if self.variable.symbol.is_whole else draw.real()
            return self.ranges(scope).entries[0].fold(raw + again * draw.below(3), draw)
        rows, columns = dimensions(self.variable, scope)
        meter.charge(rows * columns)
        if self.rank is not None and len(self.kinds[True]) > 8:
            raw = of_rank(draw, rows, columns, min(integer(self.rank(scope), "a rank"), rows, columns))
        else:
            options = self.kinds[rows == columns]
            raw = (draw.pick(options) if draw.below(2 if again else 5) == 0 else options[0])(draw, rows, columns)
        if not self.narrowings and not self.variable.symbol.is_whole:
            return raw
        return like(raw, [within.fold(x, draw) for x, within in zip(raw.entries, self.ranges(scope).entries)])

    def broken(self, scope: Scope) -> Node | None:
        return next((condition for condition in self.conditions if not met(condition, scope)), None)

    def _accepts(self, scope: Scope, value: Value, equations: list[Node]) -> bool:
        if self.variable.symbol.is_whole and not all(type(x) is fmpq and whole(x) is not None for x in cells(value)):
            return False
        scope[self.name] = value
        if equations and not meter.estimated:
            tie(scope, [equation for equation in equations if equation.op == "eq"])
        return self.broken(scope) is None

    def assign(self, scope: Scope, equation: Node, expression: Node) -> bool:
        with working(1, CLOSER_LOOK) if is_estimated(expression) else nullcontext():
            return self._accepts(scope, fitted(self.variable, compiled(expression)(scope)), [equation])

    def fill(self, scope: Scope, draw: Draw, draws: int) -> bool:
        """Give the variable a value that meets the conditions, if one can be found."""
        if self.assigned is not None:
            return self.assign(scope, *self.assigned)
        for turn in range(draws):
            scope[self.name] = drawn = self._drawn(scope, draw, turn > 0)
            if (broken := self.broken(scope)) is None:
                return True
            if not _of_rank(broken) and (turn or draws == 1 or broken.op != "lt"):
                with attempt(), suppress(Undefined):
                    for value, equations in solutions(self.variable, self.conditions, broken, scope.copy(), draw):
                        if self._accepts(scope, value, equations):
                            return True
                scope[self.name] = drawn
        return False


def _of_rank(condition: Node) -> bool:
    return any(side.op == "rank" for side in condition.args)


class Plan:
    """An order in which to choose variables: sizes first, and `last`, those to solve for, at the end."""

    def __init__(
        self, variables: Sequence[Node], conditions: Iterable[Node], sizes: frozenset[Symbol], last: Sequence[Node] = ()
    ) -> None:
        parts = list(dict.fromkeys(part for condition in conditions for part in conjuncts(condition)))
        order = sorted(variables, key=lambda v: (v.symbol not in sizes, last.index(v) if v in last else -1))
        place = {v.symbol: k for k, v in enumerate(order)}
        latest = [max((place.get(symbol, -1) for symbol in part.free), default=-1) for part in parts]
        self.outset = [part for part, k in zip(parts, latest) if k < 0]
        self.stages = [
            Stage(v, [part for part, at in zip(parts, latest) if at == k], v.symbol in sizes)
            for k, v in enumerate(order)
        ]

    def build(self, start: Scope, draw: Draw, draws: int = DRAWS) -> Scope | None:
        scope = start.copy()
        with attempt(), suppress(Undefined):
            if all(met(c, scope) for c in self.outset) and all(s.fill(scope, draw, draws) for s in self.stages):
                return scope
        return None

    def admits(self, scope: Scope) -> bool:
        return all(stage.broken(scope) is None for stage in self.stages)

    def everything(self, start: Scope) -> list[Scope] | None:
        """All the cases that there are, if they are few."""
        scopes = [start] if all(met(c, start) for c in self.outset) else []
        for stage in self.stages:
            if stage.variable.op != "var" or stage.variable.shape and stage.assigned is None:
                return None
            grown: list[Scope] = []
            for scope in scopes:
                if (options := _options(stage, scope)) is None or len(grown) > MOST_CASES:
                    return None
                grown += options
            scopes = grown
        return scopes


def _options(stage: Stage, scope: Scope) -> Iterator[Scope] | None:
    if stage.assigned is not None:
        filled = scope.copy()
        return iter([filled] if stage.assign(filled, *stage.assigned) else [])
    within = stage.ranges(scope).entries[0]
    low, high = within.wholes()
    if within.options is not None:
        values = within.options
    elif within.whole and low is not None and high is not None and high - low <= MOST_CASES:
        values = [fmpq(n) for n in range(low, high + 1)]
    else:
        return None
    grown = ({**scope, stage.name: value} for value in values)
    return (option for option in grown if stage.broken(option) is None)
