"""Tries a statement on many cases: ordinary ones, smallest first, and then those aimed at its weak points."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice, product

from flint import fmpq

from ..core.statement import Context, Given, Law, Statement, Trial, Witness
from ..tree import TRUE as TRUTH
from ..tree import Node, make, num
from .budget import Exhausted, Undefined, Unknown, meter, working
from .certify import GLANCE, Examiner, Failure
from .evaluate.compiler import SKEW, Scope, for_data, key, tidy_up
from .evaluate.conditions import Aim, edges, is_estimated, premises
from .evaluate.logic import LIKELY, UNLIKELY
from .generate.constraints import Scene, written
from .generate.descent import descend, inequalities, margin
from .generate.draws import FIRST, Draw
from .generate.plans import DRAWS, Plan, met
from .generate.smt import models, readable
from .numbers import exact
from .numbers.functions import Smooth
from .numbers.matrices import cells
from .witnesses import describe, shrink

CASES = 100
MOST_TRIES = 1200
HOPELESS = 60  # tries after which a claim that could never be evaluated is given up
# Work, in visits of a node: for all of a claim's cases, and the average above which cases are kept modest.
TOTAL, COSTLY = 1_500_000, 1000
# Work for the searches that follow the ordinary cases.
EDGES, DESCENT, SHRINKING = 15_000, 6_000, 100_000
MOST_EDGES = 24
COUNTING_FROM = 32  # the try from which a lone whole number is counted up, not drawn
OVERDRAFT = 5  # a claim may spend this many times the total, at a rate that still brings it all its cases
PATIENCE = 8  # how many more failures than successes a plan may have
_SKEWS = [fmpq(n) for n in (1, 2, -3, 5)] + [fmpq(1, 2)]
_LANDMARKS = (
    ({"sin", "cos", "tan"}, [exact.constant(exact.PI) * fmpq(k, 12) for k in (6, 12, 3, 4, 2, -6, 24)]),
    ({"ln", "exp", "e"}, [exact.constant(atom, fmpq(k)) for atom, k in ((exact.E, 1), (exact.E, -1), (("ln", 2), 1))]),
)


Built = dict[object, tuple[Scope | None, int]]  # by recipe, a case and the work of building it


@lru_cache(maxsize=256)
def _built(plan: Plan, laws: tuple[Law, ...]) -> Built:
    """The cases that earlier claims with the same givens have built."""
    return {}


class Search:
    def __init__(self, statement: Statement, defined_only: bool) -> None:
        self.proposition, self.givens = statement.proposition, statement.context.givens
        self.scene = Scene(statement.proposition, statement.context)
        self.core = self.scene.core
        self.whole = Plan(self.core.variables, self.core.conditions, self.core.sizes)
        self.names = [key(v.symbol) for v in self.core.variables] + [SKEW] * bool(self.scene.unnamed)
        self.premise = _premise(self.proposition)
        self.seen: set[tuple[object, ...]] = set()
        self._built: dict[Plan, Built] = {}
        self.passed: list[Scope] = []
        counted = [v.op == "var" and v.symbol.is_whole and not v.shape for v in self.core.variables] == [True]
        self.examiner = Examiner(self.proposition, not self.names, counted, defined_only)
        self.instance, self.exhaustive, self.obstacle = False, False, ""
        self.extra = sum(map(for_data, self.core.conditions))
        self.begun, self.repeats, self.doubts = meter.spent, 0, 0

    @property
    def spent(self) -> int:
        """The work on cases so far, closer looks aside."""
        return meter.spent - self.begun - self.examiner.closer

    @property
    def budget(self) -> int:
        return max(TOTAL, OVERDRAFT * TOTAL * min(len(self.passed), CASES) // CASES)

    @property
    def modest(self) -> bool:
        """Whether cases have proved costly. Sizes must still grow if they are all that varies."""
        costly = meter.spent - self.begun > COSTLY * (len(self.passed) + FIRST)
        return costly and len(self.core.variables) > len(self.core.sizes)

    @property
    def hopeless(self) -> bool:
        costly = len(self.seen) >= FIRST and self.spent > TOTAL // 5
        return not self.passed and (costly or len(self.seen) >= HOPELESS)

    @property
    def doubtful(self) -> bool:
        """Whether it seemed false, though never certainly, so often that the other cases are no evidence for it."""
        return self.doubts >= (FIRST if self.names else 1) and 4 * self.doubts > len(self.passed)

    def attempt(self, scope: Scope | None) -> Failure | None:
        """Try a case that meets the claim's own givens."""
        if scope is None:
            return None
        values = map(scope.__getitem__, self.names)
        mark = tuple(x if type(x) in (Smooth, exact.Exact) else str(cells(x)) for x in values)
        if mark in self.seen:
            return None
        self.seen.add(mark)
        if (group := self.scene.unmet(scope)) is not None:
            self.obstacle = f"no values were found that meet {written(group, self.givens)}"
            return None
        result = self.examiner.judge(scope)
        if not self.instance:
            with suppress(Unknown), self.examiner.working(0):
                self.instance = met(self.premise, scope)
        if isinstance(result, Failure):
            return result
        if result >= LIKELY:
            self.passed.append(scope)
        self.doubts += result == UNLIKELY
        return None

    def build(self, plan: Plan, number: int, draws: int = DRAWS, allowance: int = GLANCE) -> Scope | None:
        draw = Draw(number, self.scene.constants, max(0, self.repeats - FIRST), self.modest)
        if plan not in self._built:
            self._built[plan] = _built(plan, self.scene.laws)
        known, recipe, start = self._built[plan], (draw.identity, draws, allowance + self.extra), meter.spent
        if recipe not in known:
            scope = None
            with suppress(Unknown), working(0, allowance + self.extra):
                scope = plan.build({**self.scene.start, SKEW: draw.pick(_SKEWS[: 1 + number])}, draw, draws)
            known[recipe] = scope, meter.spent - start
        scope, work = known[recipe]
        meter.spent = start + work  # a remembered case costs the same, or a verdict would depend on what came before
        return scope

    def admits(self, scope: Scope) -> bool:
        with suppress(Unknown), working(0, GLANCE + self.extra):
            return self.whole.admits(scope) and self.scene.unmet(scope) is None
        return False

    def _plans(self, aims: Iterable[Aim]) -> list[Plan]:
        return [plan for aim in dict.fromkeys(aims) for plan in self.core.plans(aim.conditions, aim.variables)]

    def cases(self, hints: Sequence[Node]) -> Iterator[Scope | None]:
        with suppress(Unknown, Undefined), working(0, TOTAL // 5 + self.extra):
            few = None if self.scene.unnamed else self.whole.everything(self.scene.start)
            self.exhaustive = few is not None
        if self.exhaustive and few is not None:
            yield from few
            self.exhaustive = len(self.passed) == len(few) > 0
            return
        taken = self.proposition.free | {v.symbol for v in self.core.variables}
        hinted = [aim for hint in hints if hint.free <= taken for aim in Aim().meeting(hint)]
        yield from self._ordinary(self._plans([*hinted, *premises(self.proposition, taken)]))
        yield from self._at_edges(self._plans(islice(dict.fromkeys(edges(self.proposition, taken)), MOST_EDGES)))
        yield from self._far_out()
        yield from self._downhill()
        yield from self._at_landmarks()
        yield from self._from_z3()

    def _ordinary(self, aimed: list[Plan]) -> Iterator[Scope | None]:
        """Half the cases go to the premises, if there are any. A plan that keeps bringing nothing new is dropped."""
        plain = self.core.plans()
        credit = dict.fromkeys([*plain, *aimed], PATIENCE)
        for number in range(MOST_TRIES):
            if len(self.passed) >= CASES or self.hopeless or self.doubtful:
                return
            if number == COUNTING_FROM and self.examiner.counted:
                yield from self._counting()
            for plans in (plain, aimed):
                best = [max(plans, key=credit.__getitem__)] if plans is plain or plans and not self.instance else []
                if live := [plan for plan in plans if credit[plan] > 0] or best:
                    plan, seen = live[number % len(live)], len(self.seen)
                    yield (scope := self.build(plan, number, DRAWS if plans is plain else 2))
                    credit[plan] += 1 if len(self.seen) > seen else -1
                    self.repeats += plans is plain and scope is not None and len(self.seen) == seen

    def _counting(self) -> Iterator[Scope]:
        """Where one whole number is all that varies, the cheapest hundred cases are its least values."""
        skews = _SKEWS if self.scene.unnamed else _SKEWS[:1]
        for n, skew in product(range(1, 2 * CASES), skews):
            if len(self.passed) >= CASES or self.hopeless or self.doubtful:
                return
            if self.admits(scope := {**self.scene.start, SKEW: skew, self.names[0]: fmpq(n)}):
                yield scope

    def _at_edges(self, plans: list[Plan]) -> Iterator[Scope | None]:
        stop = meter.spent + EDGES
        for number in (4, 17, 19, 21):
            for plan in plans:
                if meter.spent < stop:
                    yield self.build(plan, number, 1, EDGES // 3)

    def _far_out(self) -> Iterator[Scope | None]:
        """Slow growth, such as that of the harmonic series, breaks a bound only at vast whole numbers."""
        wholes = [v for v in self.core.variables if v.symbol.is_whole and v.symbol not in self.core.sizes]
        aims = [Aim((make("le", num(10**e), v),)) for v in wholes if not v.shape for e in (2, 3, 6, 15)]
        if self.proposition.op != "eq":
            yield from (self.build(plan, FIRST - 1) for plan in self._plans(aims))

    def _at_landmarks(self) -> Iterator[Scope]:
        """A strict inequality between transcendental functions may fail only at a number such as e or pi / 2."""
        parts = list(self.proposition.walk())
        if is_estimated(self.proposition) or not any(node.op in ("lt", "ne", "iff") for node in parts):
            return
        names = {node.data for node in parts if node.op in ("call", "const")}
        marks = [mark for functions, values in _LANDMARKS if names & functions for mark in values]
        reals = [v for v in self.core.variables if v.op == "var" and not (v.shape or v.symbol.is_whole)]
        for v, mark, scope in product(reals[:3], marks, self.passed[1:2]):
            if self.admits(moved := {**scope, key(v.symbol): mark}):
                yield moved

    def _downhill(self) -> Iterator[Scope]:
        movable = [v for v in self.core.variables if v.op == "var" and v.symbol not in self.scene.sizes]
        if is_estimated(self.proposition):
            return
        for inequality in inequalities(self.proposition):
            starts: list[tuple[float, int]] = []
            with suppress(Exhausted), working(0, DESCENT):
                for k, scope in enumerate(self.passed[:48]):
                    if met(self.premise, scope) and (gap := margin(inequality, scope)) and gap > 1e-30:
                        starts.append((gap, k))
            for _, k in sorted(starts)[:: max(1, len(starts) // 3)][:3]:
                found: list[Scope] = []
                with suppress(Exhausted), working(0, DESCENT // 2):
                    found += descend(inequality, movable, self.passed[k], self._in_play)
                yield from (scope for scope in found if self.admits(scope))

    def _in_play(self, scope: Scope) -> bool:
        return self.whole.admits(scope) and met(self.premise, scope)

    def _from_z3(self) -> Iterator[Scope]:
        """Only for what random cases may miss: an equation that fails at all fails nearly everywhere."""
        goals = [] if self.instance else [self.premise]
        if readable(self.proposition) and (self.proposition.op != "eq" or len(self.passed) < CASES):
            goals.append(make("not", self.proposition))
        for goal in goals:
            start = {**self.scene.start, SKEW: _SKEWS[0]}
            yield from filter(self.admits, models(self.core.variables, [*self.core.conditions, goal], start))

    def _witness(self, failure: Failure) -> Witness:
        def fails(scope: Scope) -> Failure | None:
            return self.examiner.fails_like(scope, failure) if self.admits(scope) else None

        scope = shrink(self.scene, failure.scope, lambda trial: fails(trial) is not None, SHRINKING)
        shrunk = failure if scope is failure.scope else fails(scope) or failure
        with self.examiner.working(shrunk.effort):
            return describe(self.scene, self.proposition, shrunk.scope, shrunk.undefined)

    def trial(self, failure: Failure | None) -> Trial:
        witness = None if failure is None else self._witness(failure)
        if self.doubtful:
            self.passed, self.exhaustive, self.obstacle = [], False, "it seems false, but no witness could be certified"
        sizes = [
            (v.symbol.name, [int(scope[key(v.symbol)].p) for scope in self.passed])
            for v in self.core.variables
            if v.symbol.is_whole and v.op == "var" and not v.shape and self.passed
        ]
        complete = witness is not None or self.instance and (self.exhaustive or len(self.passed) >= CASES)
        return Trial(
            witness,
            len(self.passed),
            self.exhaustive and witness is None,
            tuple((name, min(values), max(values)) for name, values in sizes),
            self.instance,
            "" if complete else self._hindrance(),
        )

    def _hindrance(self) -> str:
        if not self.seen:
            return f"no values were found that meet {written(self.core, self.givens)}"
        if self.passed and not self.instance:
            return "no values were found that make the left side of the implication true"
        return self.obstacle or self.examiner.obstacle or "few cases could be found and evaluated"


def _premise(node: Node) -> Node:
    """What must be true of a case for the claim to say anything of it."""
    if node.op == "each" and (inner := _premise(node.args[1])) != TRUTH:
        return make("not", make("each", node.args[0], make("not", inner), *node.args[2:]))
    return node.args[0] if node.op == "implies" else TRUTH


def falsify(statement: Statement, *, defined_only: bool = False, hints: Sequence[Node] = ()) -> Trial:
    """Look for a certified witness against a statement.

    With `defined_only`, values that leave it undefined do not count. `hints` are propositions about the variables
    that some of the cases should meet.
    """
    tidy_up()
    search = Search(statement, defined_only)
    for scope in search.cases(hints):
        if (failure := search.attempt(scope)) is not None:
            return search.trial(failure)
        if search.names and search.spent + search.scene.spent > search.budget:
            search.exhaustive = False
            search.obstacle = "it takes too much work to evaluate"
            break
    return search.trial(None)


@dataclass(frozen=True)
class Instance:
    found: bool  # certified values meet all the givens
    broken: Given | None = None  # a given without variables that is certainly false, or undefined
    obstacle: str = ""


def instance(context: Context) -> Instance:
    """Whether the givens can hold together."""
    for given in context.givens:
        if not given.condition.free and falsify(Statement(given.condition, Context())).witness:
            return Instance(False, given, f"${given.latex}$ is false")
    trial = falsify(Statement(TRUTH, context))
    return Instance(trial.instance, None, trial.obstacle)
