"""The falsifier's cases as plain Python values, from a strategy that never rejects a draw."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain, islice
from typing import Any

from flint import fmpq
from hypothesis.internal.conjecture.data import ConjectureData
from hypothesis.strategies import SearchStrategy

from ... import tree
from ...core.statement import Context
from ...tree import Node, Symbol
from ..evaluate.compiler import tidy_up
from ..evaluate.scope import Scope, key
from ..numbers.matrices import as_matrix, as_scalar, entries_of
from ..numbers.reals import Value, ball, is_rational, midpoint
from .arbitrary import ArbitraryFunction
from .cases import Cases
from .draws import EXTREME, LARGE, MODERATE, ORDINARY, TINY
from .engine import Strategy, examples
from .plans import Plan

SURVEY = 40  # tries that show what a plan can build
SPARES = 4  # cases of the best kind that end a survey early
MOST_SURVEYED = 400  # tries in all, while no plan has built anything
TRIES = 3  # at one case, before a spare is taken
LARGEST = fmpq(1000)  # of a modest number, and of its reciprocal

Flaws = tuple[bool, bool]  # whether a case has an irrational number, and whether it has an immodest one
FLAWLESS = False, False


@dataclass
class _Source:
    """One way to build cases, with the best that it was seen to build."""

    strategy: Strategy | None
    flaws: Flaws
    spares: list[Scope]


class Exported(SearchStrategy[dict[Symbol, object]]):
    """Values for the letters of a node. If a draw gives no case, or a needlessly inexact one, it draws again."""

    def __init__(self, node: Node, context: Context, modest: bool) -> None:
        super().__init__()
        tidy_up()
        self._cases = cases = Cases(node, context)
        self._modest = modest
        self._styles = (
            (TINY, *MODERATE, LARGE) if modest else (TINY, *ORDINARY, cases.constraints.constants, LARGE, EXTREME)
        )
        plain = self._sources(cases.core.plans(), tree.TRUE)
        if not plain:
            group = cases.constraints.last_unmet or cases.core
            raise ValueError(f"No values were found that meet {group.as_written(context.givens)}.")
        aimed = self._sources(cases.premise_plans(), cases.premise)
        needed = plain[0].flaws
        aimed = [source for source in aimed if source.flaws <= needed]
        self._groups = [plain, aimed] if aimed else [plain]

    def _sources(self, plans: list[Plan], goal: Node) -> list[_Source]:
        """Those of the plans that build the best cases, or else z3's model of the goal."""
        if not plans:
            return []
        sources = list(filter(None, (self._surveyed(plan, SURVEY) for plan in plans)))
        if not any(source.flaws == FLAWLESS for source in sources):
            sources += filter(None, [self._source(None, self._cases.from_z3(goal))])
        if not sources and goal == tree.TRUE:
            sources += filter(None, (self._surveyed(plan, MOST_SURVEYED // len(plans)) for plan in plans))
        fewest = min((source.flaws for source in sources), default=FLAWLESS)
        return [source for source in sources if source.flaws == fewest]

    def _surveyed(self, plan: Plan, tries: int) -> _Source | None:
        strategy = self._cases.strategy(plan, self._styles)
        smallest = islice(examples(self._cases.strategy(plan, (TINY,))), SPARES)
        return self._source(strategy, islice(chain(smallest, examples(strategy)), tries))

    def _source(self, strategy: Strategy | None, scopes: Iterable[Scope | None]) -> _Source | None:
        found: dict[Flaws, list[Scope]] = {}
        for scope in scopes:
            if scope is not None and self._cases.constraints.unmet(scope) is None:
                found.setdefault(self._flaws(scope), []).append(scope)
            if len(found.get(FLAWLESS, ())) == SPARES:
                break
        return _Source(strategy, min(found), found[min(found)]) if found else None

    def _flaws(self, scope: Scope) -> Flaws:
        variables = self._cases.core.variables
        numbers = [x for v in variables if v.op == "var" for x in entries_of(scope[key(v.symbol)])]
        is_immodest = self._modest and any(x and not 1 / LARGEST <= abs(x) <= LARGEST for x in map(midpoint, numbers))
        return not all(map(is_rational, numbers)), is_immodest

    def do_draw(self, data: ConjectureData) -> dict[Symbol, object]:
        scope = self._scope(data, data.choice(data.choice(self._groups)))
        return {v.symbol: _exported(v, scope[key(v.symbol)]) for v in self._cases.core.variables}

    def _scope(self, data: ConjectureData, source: _Source) -> Scope:
        for _ in range(TRIES):
            if source.strategy is None:
                break
            scope = data.draw(source.strategy)
            if (
                scope is not None
                and self._flaws(scope) <= source.flaws
                and self._cases.constraints.unmet(scope) is None
            ):
                return scope
        return data.choice(source.spares)

    def __repr__(self) -> str:
        return f"cases({', '.join(v.symbol.name for v in self._cases.core.variables)})"


def _exported(variable: Node, value: Value) -> object:
    if isinstance(value, ArbitraryFunction):
        return Polynomial(value, tuple(bool(argument.shape) for argument in variable.args))
    if variable.shape:
        return tuple(tuple(_number(x, variable.symbol) for x in row) for row in as_matrix(value).tolist())
    return _number(as_scalar(value), variable.symbol)


def _number(x: Value, symbol: Symbol) -> int | Fraction | float:
    if not is_rational(x):
        return float(ball(x))
    return int(x.p) if symbol.is_whole else Fraction(int(x.p), int(x.q))


@dataclass(frozen=True)
class Polynomial:
    """An arbitrary function's stand-in, for any kind of number. A vector argument is an iterable of its entries."""

    function: ArbitraryFunction
    is_vector: tuple[bool, ...]  # of each argument

    def __call__(self, *arguments: Any, component: int = 0) -> Any:
        entries = [
            x
            for argument, is_vector in zip(arguments, self.is_vector, strict=True)
            for x in (argument if is_vector else [argument])
        ]
        return self.function.on_any_numbers(entries, component)

    def __repr__(self) -> str:
        if not any(self.is_vector):
            return self.function.describe(len(self.is_vector))
        return f"{self.function.describe(len(self.is_vector) + 1)}, and so on for more entries"
