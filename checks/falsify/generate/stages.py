"""The order of attack: Hypothesis runs a claim on small cases and then on others, and then come aimed ones."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, cycle, islice, product
from typing import Protocol

from flint import fmpq

from ...tree import ONE, E, Node, make, num
from ..budget import meter, working
from ..errors import Exhausted
from ..evaluate.conditions import is_estimated
from ..evaluate.scope import SKEW, Scope, key
from ..numbers.functions import FUNCTIONS
from ..numbers.matrices import entries_of
from ..numbers.reals import is_zero
from . import engine
from .cases import BUILDING, Cases, is_whole_scalar
from .descent import descend, inequalities, margin
from .draws import (
    CHEAP,
    EXTREME,
    FRACTIONS,
    LARGE,
    ORDINARY,
    PLANAR,
    SMALL,
    SPARSE,
    TINIER,
    TINIEST,
    TINY,
    Styles,
    wide,
)
from .engine import Example
from .plans import DRAWS, SKEWS, Plan, met
from .smt import is_readable
from .targets import Target, boundaries, just_beyond

SMALLEST = (((TINIEST,), 2), ((TINIER,), 5), ((TINY,), 5))  # the first rounds, so that little is left to shrink
SPARSE_TRIES = 12  # if there is a matrix: a sparse one is often singular or nilpotent
MOST_TRIES = 1500
COUNTING_FROM = 32  # the try from which a lone whole number is counted up, not drawn
PATIENCE = 8  # how many more failures than successes a plan may have
REPEATS = 12  # how many cases may repeat before ranges widen, and the step by which they do
MOST_BOUNDARIES = 24
MOST_PLANAR = 160  # tries at a coincidence
MOST_COUNTED = 200
# Work, in visits of a node.
AT_BOUNDARIES = 15_000
DESCENT = 6_000
COINCIDENCES = 200_000

Recipe = tuple[Plan, Styles, int, int]  # the arguments of `Cases.strategy`


class Property(Protocol):
    """A claim under test, and what the choice of further cases depends on."""

    passed: list[Scope]
    instance: bool  # a case has met the claim's premise

    def test(self, scope: Scope | None, example: Example | None = None) -> bool:
        """Judge the claim at a case, and say whether that case was new. It raises an exception to end the search."""

    @property
    def has_enough(self) -> bool:
        """Whether enough cases have passed."""

    @property
    def wants_more(self) -> bool:
        """Whether more ordinary cases would be of use."""

    @property
    def is_costly(self) -> bool:
        """Whether cases have taken much work."""


class Stages:
    """Tests one claim on the cases of each stage in turn."""

    def __init__(self, cases: Cases, claim: Property) -> None:
        self.cases, self.claim = cases, claim
        self.proposition, self.core = cases.proposition, cases.core
        self._taken: Counter[Recipe] = Counter()  # how many cases each strategy has given
        self._credit: dict[Plan, int] = {}
        self._repeats = 0

    def run(self, hints: Sequence[Node]) -> None:
        """Some of the cases will meet the hints."""
        self._ordinary(self.cases.premise_plans(hints))
        self._at_simplest()
        self._at_boundaries()
        self._at_large_numbers()
        for scope in chain(self._by_descent(), self._at_special_points(), self._from_z3()):
            self.claim.test(scope)
        self._by_coincidence()

    def _generate(self, recipe: Recipe, count: int, go_on: Callable[[Example, bool], bool] | None = None) -> None:
        """Have Hypothesis test the claim on a strategy's next cases. `go_on` hears of each, and if it was new."""
        stop = self._taken[recipe] + count

        def test(example: Example) -> bool:
            self._taken[recipe] += 1
            meter.spent += example.work
            is_new = self.claim.test(example.scope, example)
            return (go_on is None or go_on(example, is_new)) and self._taken[recipe] < stop

        engine.run(self.cases.strategy(*recipe), test, skip=self._taken[recipe])

    @property
    def _must_be_cheap(self) -> bool:
        only_sizes_vary = len(self.core.variables) == len(self.core.sizes)  # then they must grow, whatever the cost
        return self.claim.is_costly and not only_sizes_vary

    def _rounds(self) -> Iterator[tuple[Styles, int]]:
        """The styles of each round, and its number of tries."""
        yield from SMALLEST
        if any(ONE not in variable.shape for variable in self.core.variables if variable.shape):
            yield (SPARSE,), SPARSE_TRIES
        constants = self.cases.constraints.constants
        for styles, count in cycle([(ORDINARY, 14), ((constants,), 3), ((LARGE,), 1), ((EXTREME,), 2)]):
            cheap = self._must_be_cheap
            if self._repeats > REPEATS and (cheap or styles is ORDINARY or self._repeats > 4 * REPEATS):
                yield (wide(self._repeats // REPEATS * REPEATS, cheap),), count
            else:
                yield CHEAP if cheap else styles, count

    def _ordinary(self, aimed: list[Plan]) -> None:
        """Half the cases go to the premises, if there are any. A plan that keeps bringing nothing new is dropped."""
        plain = self.core.plans()
        self._credit = dict.fromkeys([*plain, *aimed], PATIENCE)
        tries = 0
        for styles, count in self._rounds():
            if tries >= MOST_TRIES or not self.claim.wants_more:
                return
            for plans in filter(None, (plain, aimed)):
                live = [plan for plan in plans if self._credit[plan] > 0]
                if not live and plans is aimed and self.claim.instance:
                    continue
                live = live or [max(plans, key=self._credit.__getitem__)]
                for plan, share in Counter(live[k % len(live)] for k in range(tries, tries + count)).items():
                    self._follow(plan, styles, share, is_plain=plans is plain)
            if tries < COUNTING_FROM <= tries + count and self.cases.is_counted:
                self._counting()
            tries += count

    def _follow(self, plan: Plan, styles: Styles, count: int, is_plain: bool) -> None:
        """One plan's share of a round, which ends early if its cases turn out to be costly."""
        is_tiny = styles[0].is_tiny
        is_dear = not (is_tiny or styles is CHEAP or self._must_be_cheap)

        def go_on(example: Example, is_new: bool) -> bool:
            is_repeat = example.scope is not None and not is_new
            if not (is_repeat and is_tiny):
                self._credit[plan] += 1 if is_new else -1
            if is_plain and is_repeat:
                self._repeats += 1
            return self.claim.wants_more and not (is_dear and self._must_be_cheap)

        if self.claim.wants_more:
            self._generate((plan, styles, DRAWS if is_plain else 2, BUILDING), count, go_on)

    def _counting(self) -> None:
        """1, 2, 3, ...: where one whole number is all that varies, the cheapest cases are its least values."""
        constraints = self.cases.constraints
        for n, skew in product(range(1, MOST_COUNTED), SKEWS if constraints.unspecified else SKEWS[:1]):
            if not self.claim.wants_more:
                return
            scope = {**constraints.start, SKEW: skew, self.cases.names[0]: fmpq(n)}
            if self.cases.admits(scope):
                self.claim.test(scope)

    def _at_simplest(self) -> None:
        """Zeros, and the ends of ranges, at which a strict inequality is likeliest to be an equation."""
        for plan in self.core.plans() if self.proposition.op != "eq" else ():
            self.claim.test(engine.simplest(self.cases.strategy(plan, (TINIEST,))))

    def _at_boundaries(self) -> None:
        critical = list(islice(dict.fromkeys(boundaries(self.proposition, self.cases.taken)), MOST_BOUNDARIES))
        if any(condition.op == "eq" for condition in self.core.conditions):  # descent cannot move along an equation
            critical += map(just_beyond, inequalities(self.proposition))
        stop = meter.spent + AT_BOUNDARIES
        for style, plan in product((TINIER, FRACTIONS, FRACTIONS, SMALL), self.cases.plans(critical)):
            if meter.spent < stop:
                self._generate((plan, (style,), 1, AT_BOUNDARIES // 3), 1)

    def _at_large_numbers(self) -> None:
        """Vast whole numbers, the only ones at which slow growth, as of the harmonic series, breaks a bound."""
        if self.proposition.op == "eq":
            return
        wholes = [v for v in self.core.variables if is_whole_scalar(v) and v.symbol not in self.core.sizes]
        targets = [Target((make("le", num(10**e), v),)) for v in wholes for e in (2, 3, 6, 15)]
        for plan in self.cases.plans(targets):
            self._generate((plan, (TINY,), DRAWS, BUILDING), 1)

    def _by_coincidence(self) -> None:
        """More tiny cases in two dimensions, if solving the givens mostly made some vector zero.

        Tiny numbers often meet an equation by chance, and so reach its other solutions.
        """
        names = [key(v.symbol) for v in self.core.variables if v.op == "var" and v.shape]
        with_zero = sum(any(all(map(is_zero, entries_of(case[name]))) for name in names) for case in self.claim.passed)
        if 2 * with_zero > len(self.claim.passed):
            stop = meter.spent + COINCIDENCES
            for plan in islice(cycle(self.core.plans()), MOST_PLANAR):
                if meter.spent < stop:
                    self._generate((plan, (PLANAR,), 2, BUILDING), 1)

    def _at_special_points(self) -> Iterator[Scope]:
        """Numbers such as e and pi / 2, at which alone a strict inequality may fail."""
        parts = list(self.proposition.walk())
        if is_estimated(self.proposition) or not any(part.op in ("lt", "ne", "iff") for part in parts):
            return
        names = {"exp" if part == E else part.data for part in parts if part.op == "call" or part == E}
        points = dict.fromkeys(x for name, row in FUNCTIONS.items() if name in names for x in row.special_points)
        reals = [v for v in self.core.variables if v.op == "var" and not (v.shape or v.symbol.is_whole)]
        for v, point, scope in product(reals[:3], points, self.claim.passed[1:2]):
            if self.cases.admits(moved := {**scope, key(v.symbol): point}):
                yield moved

    def _by_descent(self) -> Iterator[Scope]:
        """Cases found by lessening the margin of each inequality, from a few of those that passed."""
        if is_estimated(self.proposition):
            return
        for inequality in inequalities(self.proposition):
            for start in self._descent_starts(inequality):
                found = None
                with suppress(Exhausted), working(0, DESCENT // 2):
                    found = descend(inequality, self.cases.constraints.adjustable, start, self.cases.meets_premise)
                if found is not None and self.cases.admits(found):
                    yield found

    def _descent_starts(self, inequality: Node) -> list[Scope]:
        """Three cases whose margins are spread out, the narrowest first."""
        margins: list[tuple[float, Scope]] = []
        with suppress(Exhausted), working(0, DESCENT):
            for scope in self.claim.passed[:48]:
                if met(self.cases.premise, scope) and (gap := margin(inequality, scope)) and gap > 1e-30:
                    margins.append((gap, scope))
        ordered = [scope for _, scope in sorted(margins, key=lambda pair: pair[0])]
        return ordered[:: max(1, len(ordered) // 3)][:3]

    def _from_z3(self) -> Iterator[Scope]:
        """Models of what random cases may have missed. An equation that fails at all fails nearly everywhere."""
        goals = [] if self.claim.instance else [self.cases.premise]
        is_well_tested = self.proposition.op == "eq" and self.claim.has_enough
        if is_readable(self.proposition) and not is_well_tested:
            goals.append(make("not", self.proposition))
        for goal in goals:
            yield from self.cases.from_z3(goal)
