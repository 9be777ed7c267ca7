"""The cases at which a claim is tried: ordinary ones, smallest first, and then those aimed at its weak points.

`Cases` and `shrinking.shrink` are all that the search asks of this folder.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import islice, product
from typing import Protocol

from flint import fmpq

from ... import tree
from ...core.statement import Context, Law
from ...tree import E, Node, make, num
from ..budget import meter, working
from ..errors import Exhausted, Undefined, Unknown
from ..evaluate.compiler import for_data
from ..evaluate.conditions import is_estimated
from ..evaluate.scope import SKEW, Scope, key
from ..numbers.functions import FUNCTIONS
from .constraints import Constraints
from .descent import descend, inequalities, margin
from .draws import FIRST, Draw
from .plans import DRAWS, Plan, met
from .smt import is_readable, models
from .targets import ANYWHERE, Target, boundaries, premises

ENOUGH_CASES = 100
MOST_TRIES = 1200
COUNTING_FROM = 32  # the try from which a lone whole number is counted up, not drawn
PATIENCE = 8  # how many more failures than successes a plan may have
MOST_BOUNDARIES = 24
# Work, in visits of a node.
BUILDING = 60_000  # one case
LISTING = 300_000  # all the cases that there are
AT_BOUNDARIES = 15_000
DESCENT = 6_000
_SKEWS = [fmpq(n) for n in (1, 2, -3, 5)] + [fmpq(1, 2)]

Built = dict[object, tuple[Scope | None, int]]  # by recipe, a case and the work of building it


class Progress(Protocol):
    """What the choice of further cases depends on."""

    passed: list[Scope]
    instance: bool  # a case has met the claim's premise

    @property
    def tried(self) -> int:
        """The number of distinct cases so far."""

    @property
    def wants_more(self) -> bool:
        """Whether more ordinary cases would be of use."""

    @property
    def is_costly(self) -> bool:
        """Whether cases have taken much work."""


@lru_cache(maxsize=256)
def _built(plan: Plan, laws: tuple[Law, ...]) -> Built:
    """The cases that earlier claims with the same givens have built."""
    return {}


def _premise(node: Node) -> Node:
    """What must be true of a case for the claim to say anything of it."""
    match node:
        case Node("implies", (premise, _)):
            return premise
        case Node("each", (index, body, low, high)) if (inner := _premise(body)) != tree.TRUE:
            return make("not", make("each", index, make("not", inner), low, high))
    return tree.TRUE


class Cases:
    """Values that certainly meet the givens that a proposition depends on."""

    def __init__(self, proposition: Node, context: Context, progress: Progress) -> None:
        self.proposition = proposition
        self.premise = _premise(proposition)
        self.progress = progress
        self.constraints = Constraints(proposition, context)
        self.core = self.constraints.core
        self.names = [key(v.symbol) for v in self.core.variables]  # the keys of all that varies
        if self.constraints.unspecified:
            self.names.append(SKEW)
        self.is_counted = len(self.core.variables) == 1 and all(map(is_whole_scalar, self.core.variables))
        self._givens = Plan(self.core.variables, self.core.conditions, self.core.sizes)
        self._for_data = sum(map(for_data, self.core.conditions))
        self._built: dict[Plan, Built] = {}
        self._repeats = 0

    def admits(self, scope: Scope) -> bool:
        """Whether values that were found in some other way certainly meet the givens."""
        with suppress(Unknown), working(0, BUILDING + self._for_data):
            return self._givens.admits(scope) and self.constraints.unmet(scope) is None
        return False

    def everything(self) -> list[Scope] | None:
        """All the cases that there are, if they are few."""
        if not self.constraints.unspecified:
            with suppress(Unknown, Undefined), working(0, LISTING + self._for_data):
                return self._givens.everything(self.constraints.start)
        return None

    def sample(self, hints: Sequence[Node]) -> Iterator[Scope | None]:
        """The cases of each stage in turn, with None for a try that found none. Some will meet the hints."""
        taken = self.proposition.free | {v.symbol for v in self.core.variables}
        hinted = [target for hint in hints if hint.free <= taken for target in ANYWHERE.meeting(hint)]
        yield from self._ordinary(self._plans([*hinted, *premises(self.proposition, taken)]))
        critical = islice(dict.fromkeys(boundaries(self.proposition, taken)), MOST_BOUNDARIES)
        yield from self._at_boundaries(self._plans(critical))
        yield from self._at_large_numbers()
        yield from self._by_descent()
        yield from self._at_special_points()
        yield from self._from_z3()

    def _plans(self, targets: Iterable[Target]) -> list[Plan]:
        distinct = dict.fromkeys(targets)
        return [plan for target in distinct for plan in self.core.plans(target.conditions, target.variables)]

    def _build(self, plan: Plan, number: int, draws: int = DRAWS, allowance: int = BUILDING) -> Scope | None:
        only_sizes_vary = len(self.core.variables) == len(self.core.sizes)  # then they must grow, whatever the cost
        modest = self.progress.is_costly and not only_sizes_vary
        draw = Draw(number, self.constraints.constants, max(0, self._repeats - FIRST), modest)
        allowance += self._for_data
        if plan not in self._built:
            self._built[plan] = _built(plan, self.constraints.laws)
        known = self._built[plan]
        recipe = draw.identity, draws, allowance
        start = meter.spent
        if recipe not in known:
            scope = None
            with suppress(Unknown), working(0, allowance):
                skew = draw.pick(_SKEWS[: 1 + number])
                scope = plan.build({**self.constraints.start, SKEW: skew}, draw, draws)
            known[recipe] = scope, meter.spent - start
        scope, work = known[recipe]
        meter.spent = start + work  # a remembered case costs the same, or a verdict would depend on what came before
        return scope

    def _ordinary(self, aimed: list[Plan]) -> Iterator[Scope | None]:
        """Half the cases go to the premises, if there are any. A plan that keeps bringing nothing new is dropped."""
        plain = self.core.plans()
        credit = dict.fromkeys([*plain, *aimed], PATIENCE)
        for number in range(MOST_TRIES):
            if not self.progress.wants_more:
                return
            if number == COUNTING_FROM and self.is_counted:
                yield from self._counting()
            for plans in filter(None, (plain, aimed)):
                live = [plan for plan in plans if credit[plan] > 0]
                if not live and plans is aimed and self.progress.instance:
                    continue
                plan = live[number % len(live)] if live else max(plans, key=credit.__getitem__)
                before = self.progress.tried
                scope = self._build(plan, number, DRAWS if plans is plain else 2)
                yield scope
                is_new = self.progress.tried > before
                credit[plan] += 1 if is_new else -1
                if plans is plain and scope is not None and not is_new:
                    self._repeats += 1

    def _counting(self) -> Iterator[Scope]:
        """1, 2, 3, ...: where one whole number is all that varies, the cheapest cases are its least values."""
        skews = _SKEWS if self.constraints.unspecified else _SKEWS[:1]
        for n, skew in product(range(1, 2 * ENOUGH_CASES), skews):
            if not self.progress.wants_more:
                return
            scope = {**self.constraints.start, SKEW: skew, self.names[0]: fmpq(n)}
            if self.admits(scope):
                yield scope

    def _at_boundaries(self, plans: list[Plan]) -> Iterator[Scope | None]:
        stop = meter.spent + AT_BOUNDARIES
        for number, plan in product((4, 17, 19, 21), plans):
            if meter.spent < stop:
                yield self._build(plan, number, 1, AT_BOUNDARIES // 3)

    def _at_large_numbers(self) -> Iterator[Scope | None]:
        """Vast whole numbers, the only ones at which slow growth, as of the harmonic series, breaks a bound."""
        if self.proposition.op == "eq":
            return
        wholes = [v for v in self.core.variables if is_whole_scalar(v) and v.symbol not in self.core.sizes]
        targets = [Target((make("le", num(10**e), v),)) for v in wholes for e in (2, 3, 6, 15)]
        for plan in self._plans(targets):
            yield self._build(plan, FIRST - 1)

    def _at_special_points(self) -> Iterator[Scope]:
        """Numbers such as e and pi / 2, at which alone a strict inequality may fail."""
        parts = list(self.proposition.walk())
        if is_estimated(self.proposition) or not any(part.op in ("lt", "ne", "iff") for part in parts):
            return
        names = {"exp" if part == E else part.data for part in parts if part.op == "call" or part == E}
        points = dict.fromkeys(x for name, row in FUNCTIONS.items() if name in names for x in row.special_points)
        reals = [v for v in self.core.variables if v.op == "var" and not (v.shape or v.symbol.is_whole)]
        for v, point, scope in product(reals[:3], points, self.progress.passed[1:2]):
            if self.admits(moved := {**scope, key(v.symbol): point}):
                yield moved

    def _by_descent(self) -> Iterator[Scope]:
        """Cases found by lessening the margin of each inequality, from a few of those that passed."""
        if is_estimated(self.proposition):
            return
        for inequality in inequalities(self.proposition):
            for start in self._descent_starts(inequality):
                found = None
                with suppress(Exhausted), working(0, DESCENT // 2):
                    found = descend(inequality, self.constraints.adjustable, start, self._meets_premise)
                if found is not None and self.admits(found):
                    yield found

    def _descent_starts(self, inequality: Node) -> list[Scope]:
        """Three cases whose margins are spread out, the narrowest first."""
        margins: list[tuple[float, Scope]] = []
        with suppress(Exhausted), working(0, DESCENT):
            for scope in self.progress.passed[:48]:
                if met(self.premise, scope) and (gap := margin(inequality, scope)) and gap > 1e-30:
                    margins.append((gap, scope))
        ordered = [scope for _, scope in sorted(margins, key=lambda pair: pair[0])]
        return ordered[:: max(1, len(ordered) // 3)][:3]

    def _meets_premise(self, scope: Scope) -> bool:
        return self._givens.admits(scope) and met(self.premise, scope)

    def _from_z3(self) -> Iterator[Scope]:
        """Models of what random cases may have missed. An equation that fails at all fails nearly everywhere."""
        goals = [] if self.progress.instance else [self.premise]
        is_well_tested = self.proposition.op == "eq" and len(self.progress.passed) >= ENOUGH_CASES
        if is_readable(self.proposition) and not is_well_tested:
            goals.append(make("not", self.proposition))
        for goal in goals:
            start = {**self.constraints.start, SKEW: _SKEWS[0]}
            yield from filter(self.admits, models(self.core.variables, [*self.core.conditions, goal], start))


def is_whole_scalar(variable: Node) -> bool:
    return variable.op == "var" and variable.symbol.is_whole and not variable.shape
