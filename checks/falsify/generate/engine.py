"""Runs Hypothesis's engine so that its results depend on nothing but the strategy and the test.

`@given` cannot do that. It mixes in constants from the modules that happen to be imported, keeps them in a folder
of the working directory, stops shrinking by the clock, and refuses to run inside another test. So this uses the engine
beneath it, which is not public: pyproject.toml pins its version, and test_hypothesis_engine.py tests what is assumed.
"""

import sys
from collections.abc import Callable, Iterator
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field
from functools import lru_cache
from random import Random
from typing import Any, Literal, NamedTuple, TypeVar

from hypothesis import HealthCheck, Phase, Verbosity, settings
from hypothesis.internal.conjecture.data import ConjectureData, Status
from hypothesis.internal.conjecture.engine import ConjectureRunner
from hypothesis.internal.conjecture.junkdrawer import ensure_free_stackframes
from hypothesis.internal.conjecture.providers import HypothesisProvider
from hypothesis.internal.conjecture.shrinker import ShrinkPass, StopShrinking
from hypothesis.internal.escalation import InterestingOrigin
from hypothesis.internal.observability import ObservabilityConfig
from hypothesis.strategies import SearchStrategy

from ..budget import meter
from ..evaluate.scope import Scope
from .draws import Source

T = TypeVar("T")
Strategy = SearchStrategy[Scope | None]
Choices = tuple[Any, ...]
Result = Any  # of one case, in the engine's own terms

SHRINKING = 100_000  # the work allowed for shrinking one failure, in visits of a node
PER_CALL, PER_CHOICE = 400, 40  # the engine's own work on each case that it tries in shrinking

# All that the engine reads is set here, so that no profile has a say.
_SETTINGS = settings(
    backend="hypothesis",
    database=None,
    deadline=None,
    max_examples=sys.maxsize,
    phases=[Phase.generate],
    report_multiple_bugs=False,
    suppress_health_check=list(HealthCheck),
    verbosity=Verbosity.quiet,
)
_CLAIM_FAILS = InterestingOrigin(AssertionError, None, None, (), ())


class Example(NamedTuple):
    """A case, with the strategy and the choices that gave it."""

    scope: Scope | None
    strategy: Strategy
    choices: Choices
    work: int  # of building it


class _Stop(Exception):
    """Ends a run of the engine."""


class _Provider(HypothesisProvider):
    """Hypothesis's own distributions, without the constants that it finds in imported modules."""

    def _maybe_draw_constant(self, *_: Any, **__: Any) -> None:
        return None


def _new_case(random: Random, **options: Any) -> ConjectureData:
    """The record of one case's choices. Nobody observes it, and to find that out takes Hypothesis half its time."""
    asking = vars(ObservabilityConfig)["current"]
    ObservabilityConfig.current = lambda: None  # type: ignore[method-assign]
    try:
        return ConjectureData(random=random, provider=_Provider, **options)
    finally:
        ObservabilityConfig.current = asking  # type: ignore[method-assign]


class _Runner(ConjectureRunner):
    """The engine as it runs for a backend: with no tree of past cases. It has no limits, so its test must stop it."""

    def __init__(self, test: Callable[[ConjectureData], None], random: Random) -> None:
        super().__init__(test, settings=_SETTINGS, random=random, ignore_limits=True)
        self._results: dict[Choices, Result] = {}

    def new_conjecture_data(self, prefix: Any, **_: Any) -> ConjectureData:
        """If shrinking makes a case need more choices than it had, they are the simplest."""
        suffix: Literal["simplest", "fresh"] = "simplest" if prefix else "fresh"
        return _new_case(self.random, prefix=prefix, suffix=suffix)

    def generate(self, test: Callable[[ConjectureData], None], random: Random) -> None:
        """Run a test on new cases until it stops. This keeps no state, so one runner serves every claim."""
        before = self._test_function, self.random
        self._test_function, self.random = test, random
        try:
            while True:
                self.test_function(self.new_conjecture_data(()))
        finally:
            self._test_function, self.random = before
            self.stats_per_test_case.clear()

    def _known_result(self, choices: Choices, **_: Any) -> Result | None:
        return self._results.get(choices)

    def _cache(self, data: ConjectureData) -> None:
        """Remember what the shrinker has tried. Parted from its provider, the data is freed at once."""
        if data.prefix:
            self._results[tuple(data.prefix)] = data.as_result()
        del data.provider


_GENERATOR = _Runner(lambda _: None, Random(0))


def _seeded(strategy: Strategy) -> Random:
    """The engine's source of randomness, which is what `@seed` sets. No value is ever read from it here."""
    return Random(repr(strategy))


@dataclass
class _History:
    """What Hypothesis has generated from a strategy, and the state in which to go on."""

    random: Random
    examples: list[Example] = field(default_factory=list)


@lru_cache(maxsize=2048)
def _history(strategy: Strategy) -> _History:
    return _History(_seeded(strategy))


def run(strategy: Strategy, test: Callable[[Example], bool], skip: int = 0) -> None:
    """Have Hypothesis run a test on a strategy's cases, after the first `skip`, for as long as it returns True.

    Cases that were generated for an earlier test are replayed and count the same work, so no result depends on that.
    """
    history = _history(strategy)
    if skip > len(history.examples):  # they have been forgotten
        run(strategy, lambda _: len(history.examples) < skip, len(history.examples))

    def draw_and_test(data: ConjectureData) -> None:
        before = meter.spent
        try:
            scope = strategy.do_draw(data)  # the same choices as by `data.draw`, without the spans that only shrink
        except BaseException:  # such as an interrupt, which leaves `random` in the middle of a case
            _history.cache_clear()
            raise
        example = Example(scope, strategy, data.choices, meter.spent - before)
        meter.spent = before
        history.examples.append(example)
        if not test(example):
            raise _Stop

    known = history.examples[skip:]
    with ensure_free_stackframes() if known else nullcontext():  # as the engine does, or a deep claim could tell
        wants_more = all(map(test, known))
    if wants_more:
        with suppress(_Stop):
            _GENERATOR.generate(draw_and_test, history.random)


def examples(strategy: Strategy) -> Iterator[Scope | None]:
    """A strategy's cases, without end, for a search that has no claim to test."""
    random = _seeded(strategy)
    while True:
        yield ConjectureData(random=random, provider=_Provider).draw(strategy)


def simplest(strategy: Strategy) -> Scope | None:
    """The case in which every choice is the simplest, with which `@given` would begin."""
    return ConjectureData(random=Random(0), provider=_Provider, prefix=(), suffix="simplest").draw(strategy)


def source() -> Source:
    """A source of Hypothesis's choices, for sampling within an evaluation, where a run would cost too much."""
    data = ConjectureData(random=Random(0), provider=_Provider)
    data.max_length = sys.maxsize
    return data


def shrink(strategy: Strategy, choices: Choices, failure_at: Callable[[Scope], T | None]) -> T | None:
    """The failure at the plainest case that Hypothesis finds, if it finds a plainer one than that of the choices."""
    stop = meter.spent + SHRINKING
    failures: dict[Choices, T] = {}

    def test(data: ConjectureData) -> None:
        scope = data.draw(strategy)
        meter.spent += PER_CALL + PER_CHOICE * len(data.nodes)
        if data.choices == choices:
            data.mark_interesting(_CLAIM_FAILS)
        if meter.spent > stop:
            raise _Stop
        if scope is not None and (failure := failure_at(scope)) is not None:
            failures[data.choices] = failure
            data.mark_interesting(_CLAIM_FAILS)

    if not any(choices):
        return None
    runner = _Runner(test, _seeded(strategy))
    first = runner.cached_test_function(choices)
    if first.status != Status.INTERESTING:
        return None
    shrinker = runner.new_shrinker(first, lambda result: result.status == Status.INTERESTING)  # type: ignore[arg-type]
    # Its other passes are for lists, text and recursive data. Here they would treble the time and find little.
    with suppress(_Stop, StopShrinking):
        shrinker.fixate_shrink_passes([ShrinkPass(shrinker.minimize_individual_choices)])
    return failures.get(runner.interesting_test_cases[_CLAIM_FAILS].choices)
