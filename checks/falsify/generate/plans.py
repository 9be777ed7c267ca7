"""Builds values that meet conditions, one variable at a time. What is drawn or solved for is then certified."""

from collections.abc import Iterable, Sequence
from contextlib import nullcontext, suppress
from functools import cached_property

from flint import arb, fmpq

from ...tree import Node, Symbol
from ..budget import meter, working
from ..dependence.finite_spaces import WEIGHTS
from ..dependence.weights import drawn_weights
from ..errors import Undefined, Unknown, attempt
from ..evaluate.compiler import compiled, cost, dimensions, fitted, for_data, result_of
from ..evaluate.conditions import conjuncts, is_estimated
from ..evaluate.scope import PROVENANCE, Scope, key, provenance_of, tentative, tie
from ..evaluate.truth import LIKELY, TRUE
from ..numbers.certainty import Doubt, unwrapped
from ..numbers.exact import ExactForms
from ..numbers.matrices import Matrix, as_scalar, entries_of, shaped_like
from ..numbers.reals import Value, integer, is_integer, midpoint
from .arbitrary import ArbitraryFunction
from .draws import Draw
from .ranges import Range, narrowing
from .solving import assigned_value, other_side, solutions
from .special_matrices import MatrixFamilies, of_rank

DRAWS = 4  # of one variable, before the case is given up
MOST_CASES = 2000  # that are tried one by one, where there are no more
CERTIFYING = 100_000  # the work allowed to certify a condition that only seems true
SKEWS = (*map(fmpq, (1, 2, -3, 5)), fmpq(1, 2))  # of a law that is known only by its mean and variance


def met(condition: Node, scope: Scope) -> bool:
    """Whether a condition is certainly defined and true."""
    meter.charge(cost(condition))
    try:
        truth, doubt = unwrapped(result_of(condition, scope))
        if truth == LIKELY and meter.effort == 0 and is_estimated(condition):
            with working(1, CERTIFYING):
                return met(condition, scope)
        if truth == LIKELY and not (meter.exact or is_estimated(condition)):
            with working(1, CERTIFYING + for_data(condition), ExactForms()):
                return met(condition, scope)
        return bool(truth == TRUE and doubt is Doubt.NONE)
    except (Undefined, Unknown):
        meter.charge(0)  # running out of work is not an answer
        return False


class Stage:
    """One variable, with the conditions that mention no later one."""

    def __init__(self, variable: Node, conditions: list[Node], is_size: bool) -> None:
        self.variable = variable
        self.name = key(variable.symbol)
        self.conditions = conditions
        self.is_size = is_size
        self.narrowings = [narrow for c in conditions if (narrow := narrowing(variable, c))]
        self.assigned = next(((c, value) for c in conditions if (value := assigned_value(variable, c))), None)
        self._matrices = MatrixFamilies(variable, conditions) if variable.shape else None
        rank = Node("rank", (variable,))
        ranks = (other_side(c, rank, variable) for c in conditions if c.op == "eq")
        self._rank = next(map(compiled, filter(None, ranks)), None)

    def ranges(self, scope: Scope) -> Matrix:
        """The range that plain bounds leave to each entry."""
        rows, columns = dimensions(self.variable, scope) if self.variable.shape else (1, 1)
        ranges = Matrix.build(rows, columns, lambda i, j: Range(whole=self.variable.symbol.is_whole))
        for narrow in self.narrowings:
            narrow(scope, ranges)
        return ranges

    @cached_property
    def _fixed_range(self) -> Range | None:
        """The range of a scalar, if only plain numbers bound it."""
        bounds = [condition for condition in self.conditions if narrowing(self.variable, condition)]
        is_plain = all(side == self.variable or side.op == "num" for bound in bounds for side in bound.args)
        return as_scalar(self.ranges({})) if is_plain else None

    def _drawn(self, scope: Scope, draw: Draw, again: bool) -> Value:
        """A value within the plain bounds. `again` if an earlier one failed."""
        if self.variable.op == "apply":
            return ArbitraryFunction(tuple(map(int, draw.digits(11))), draw.degree())
        if self.variable.symbol.name == WEIGHTS:
            return drawn_weights(self.variable, self.conditions, scope, draw)
        if self._matrices is None:
            return self._drawn_scalar(scope, draw, again)
        rows, columns = dimensions(self.variable, scope)
        meter.charge(rows * columns)
        if self._rank is not None and not self._matrices.demands:
            raw = of_rank(draw, rows, columns, min(integer(self._rank(scope), "a rank"), rows, columns))
        else:
            raw = self._matrices.draw(draw, rows, columns, again)
        if not self.narrowings and not self.variable.symbol.is_whole:
            return raw
        return shaped_like(raw, [within.fold(x, draw) for x, within in zip(raw.entries, self.ranges(scope).entries)])

    def _drawn_scalar(self, scope: Scope, draw: Draw, again: bool) -> Value:
        if self.is_size:
            raw = fmpq(draw.size())
        elif self.variable.symbol.is_whole:
            raw = draw.whole()
        else:
            raw = draw.real()
        if again:
            raw += draw.pick((1, 2, 0))
        return (self._fixed_range or as_scalar(self.ranges(scope))).fold(raw, draw)

    def broken(self, scope: Scope) -> Node | None:
        """The first of its conditions that is not certainly met."""
        return next((condition for condition in self.conditions if not met(condition, scope)), None)

    def _accepts(self, scope: Scope, value: Value, solved: list[Node]) -> bool:
        """Put a value that certainly solves some equations in the scope, and say whether it meets the conditions."""
        if self.variable.symbol.is_whole and not all(map(is_integer, entries_of(value))):
            return False
        scope[self.name] = value
        if solved:
            tie(scope, [equation for equation in solved if equation.op == "eq"])
        return self.broken(scope) is None

    def assign(self, scope: Scope, equation: Node, expression: Node) -> bool:
        """Give the variable the value that an equation sets it to, if that is certified and meets the conditions."""
        with working(1, CERTIFYING) if is_estimated(expression) else nullcontext():
            value, doubt = unwrapped(result_of(expression, scope))
            return doubt is Doubt.NONE and self._accepts(scope, fitted(self.variable, value), [equation])

    def fill(self, scope: Scope, draw: Draw, draws: int) -> bool:
        """Give the variable a value that meets the conditions, if one can be found."""
        if self.assigned is not None:
            return self.assign(scope, *self.assigned)
        for turn in range(draws):
            scope[self.name] = drawn = self._drawn(scope, draw, again=turn > 0)
            if (broken := self.broken(scope)) is None:
                return True
            about_rank = any(side.op == "rank" for side in broken.args)
            worth_a_second_draw = broken.op == "lt" and turn == 0 and draws > 1
            if not (about_rank or worth_a_second_draw):
                if self._mend(scope, broken, draw):
                    return True
                scope[self.name] = drawn
        return False

    def _mend(self, scope: Scope, broken: Node, draw: Draw) -> bool:
        """Solve for a value that meets the conditions. A root of an uncertified function solves nothing for sure."""
        trial = tentative(scope)
        with attempt(), suppress(Undefined):
            for value, equations in solutions(self.variable, self.conditions, broken, trial, draw, self._ends(scope)):
                is_sure = provenance_of(trial).doubt is Doubt.NONE
                if self._accepts(scope, value, equations if is_sure else []):
                    return True
        return False

    def _ends(self, scope: Scope) -> list[Value]:
        """Rationals at the ends of a scalar's range, if it has two. A root between them is then not passed over."""
        if len(self.narrowings) < 2 or self.variable.shape:
            return []
        within = as_scalar(self.ranges(scope))
        return [] if within.low is None or within.high is None else [midpoint(within.low), midpoint(within.high)]

    def options(self, scope: Scope) -> list[Scope] | None:
        """The scope with each value that meets the conditions, if there are few."""
        if self.assigned is not None:
            grown = scope.copy()
            return [grown] if self.assign(grown, *self.assigned) else []
        within = as_scalar(self.ranges(scope))
        low, high = within.wholes()
        if within.options is not None:
            values = within.options
            if any(type(value) is arb for value in values):  # a ball meets the condition only if it is assigned by it
                return None
        elif within.whole and low is not None and high is not None and high - low <= MOST_CASES:
            values = [fmpq(n) for n in range(low, high + 1)]
        else:
            return None
        return [grown for value in values if self.broken(grown := {**scope, self.name: value}) is None]


class Plan:
    """An order in which to choose variables: sizes first, and `last`, those to solve for, at the end."""

    def __init__(
        self, variables: Sequence[Node], conditions: Iterable[Node], sizes: frozenset[Symbol], last: Sequence[Node] = ()
    ) -> None:
        order = sorted(variables, key=lambda v: (v.symbol not in sizes, last.index(v) if v in last else -1))
        place = {v.symbol: k for k, v in enumerate(order)}
        by_latest: dict[int, list[Node]] = {k: [] for k in range(-1, len(order))}
        for part in dict.fromkeys(part for condition in conditions for part in conjuncts(condition)):
            latest = max((place.get(symbol, -1) for symbol in part.free), default=-1)
            by_latest[latest].append(part)
        self.outset = by_latest[-1]  # the conditions that mention none of the variables
        self.stages = [Stage(v, by_latest[k], is_size=v.symbol in sizes) for k, v in enumerate(order)]

    def __repr__(self) -> str:
        """The order of its variables, each with the size of its conditions."""
        return ", ".join(f"{s.variable.symbol.name}: {sum(c.size for c in s.conditions)}" for s in self.stages)

    def build(self, start: Scope, draw: Draw, draws: int = DRAWS) -> Scope | None:
        """The start with a value for each variable, if one try finds values that meet the conditions."""
        scope = tentative(start)
        with attempt(), suppress(Undefined):
            if all(met(c, scope) for c in self.outset) and all(s.fill(scope, draw, draws) for s in self.stages):
                return _settled(scope)
        return None

    def admits(self, scope: Scope) -> bool:
        """Whether the values in a scope certainly meet the conditions on them."""
        return all(stage.broken(scope) is None for stage in self.stages)

    def everything(self, start: Scope) -> list[Scope] | None:
        """All the cases that there are, if they are few."""
        scopes = [tentative(start)] if all(met(c, start) for c in self.outset) else []
        for stage in self.stages:
            if stage.variable.op != "var" or (stage.variable.shape and stage.assigned is None):
                return None
            grown: list[Scope] = []
            for scope in scopes:
                if len(grown) > MOST_CASES or (options := stage.options(scope)) is None:
                    return None
                grown += options
            scopes = grown
        return [_settled(scope) for scope in scopes]


def _settled(scope: Scope) -> Scope:
    """A tentative scope whose values have been certified to meet the conditions, however they were found."""
    del scope[PROVENANCE]
    return scope
