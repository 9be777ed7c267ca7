"""Tries a statement on many cases, within a budget, and reports what came of it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from .. import tree
from ..core.complex_terms import context_mentions_complex, mentions_complex
from ..core.statement import Context, Given, Statement, Trial, Witness
from ..tree import Node
from .budget import meter
from .certify import Examiner, Failure
from .complex_numbers.givens import lowered_context
from .complex_numbers.pairs import lowered
from .complex_numbers.trials import in_complex_letters
from .dependence.finite_spaces import AXIS
from .dependence.translation import translated
from .equations.statements import near_starts, with_solutions
from .errors import Unknown
from .evaluate.compiler import tidy_up
from .evaluate.scope import Scope, key
from .evaluate.truth import LIKELY, UNLIKELY
from .generate.arbitrary import ArbitraryFunction
from .generate.cases import Cases, is_whole_scalar
from .generate.plans import met
from .generate.second_points import with_second_points
from .numbers.exact import Exact
from .numbers.matrices import entries_of
from .numbers.reals import Value
from .witnesses import describe

if TYPE_CHECKING:
    from .generate.engine import Example

ENOUGH_CASES = 100
FIRST = 12  # cases, before which nothing is concluded from how they went
HOPELESS = 60  # tries after which a claim that could never be evaluated is given up
TOTAL = 1_500_000  # the work for all of a claim's cases, in visits of a node
COSTLY = 1000  # the average work above which cases are kept modest
OVERDRAFT = 5  # a claim may spend this many times the total, at a rate that still brings it all its cases


class _Finished(Exception):
    """Ends the search for cases."""


class Search:
    """A statement as a property to test, with the tally of its cases."""

    def __init__(self, statement: Statement, defined_only: bool) -> None:
        self.proposition = statement.proposition
        self.givens = statement.context.givens
        self.passed: list[Scope] = []
        self.instance = False
        self.exhaustive = False
        self.obstacle = ""
        self._seen: set[tuple[object, ...]] = set()
        self._seemed_false = 0
        self._failure: Failure | None = None
        self._failing: Example | None = None  # how Hypothesis drew that case, if it did
        self.cases = Cases(self.proposition, statement.context)
        self.constraints = self.cases.constraints
        self.examiner = Examiner(
            self.proposition, closed=not self.cases.names, counted=self.cases.is_counted, defined_only=defined_only
        )
        self._begun = meter.spent

    @property
    def tried(self) -> int:
        return len(self._seen)

    @property
    def has_enough(self) -> bool:
        return len(self.passed) >= ENOUGH_CASES

    @property
    def wants_more(self) -> bool:
        return not self.has_enough and not self._is_hopeless and not self._is_doubtful

    @property
    def is_costly(self) -> bool:
        return meter.spent - self._begun > COSTLY * (len(self.passed) + FIRST)

    @property
    def _spent(self) -> int:
        """The work on cases so far, closer looks aside."""
        return meter.spent - self._begun - self.examiner.spent_closer

    @property
    def _is_over_budget(self) -> bool:
        earned = OVERDRAFT * TOTAL * min(len(self.passed), ENOUGH_CASES) // ENOUGH_CASES
        return not self.examiner.closed and self._spent + self.constraints.spent > max(TOTAL, earned)

    @property
    def _is_hopeless(self) -> bool:
        """Whether no case has passed, after many tries or much work."""
        much_work = self.tried >= FIRST and self._spent > TOTAL // 5
        return not self.passed and (much_work or self.tried >= HOPELESS)

    @property
    def _is_doubtful(self) -> bool:
        """Whether it seemed false, though never certainly, so often that the other cases are no evidence for it."""
        often = 1 if self.examiner.closed else FIRST
        return self._seemed_false >= often and 4 * self._seemed_false > len(self.passed)

    def run(self, hints: Sequence[Node]) -> Trial:
        """Try cases until one fails, the budget is spent, or there are no more."""
        everything = self.cases.everything()
        with suppress(_Finished):
            if everything is None:
                from .generate.stages import Stages  # plain arithmetic never needs Hypothesis, which is slow to import

                Stages(self.cases, self).run(hints)
            else:
                for scope in everything:
                    self.test(scope)
                self.exhaustive = len(self.passed) == len(everything) > 0
        return self._trial(self._witness(self._failure) if self._failure else None)

    def test(self, scope: Scope | None, example: "Example | None" = None) -> bool:
        """The property: judge the claim at a case that meets its own givens. Say whether that case was new."""
        before = self.tried
        if scope is not None and (failure := self._try(scope)) is not None:
            self._failure, self._failing = failure, example
            raise _Finished
        if self._is_over_budget:
            self.obstacle = "it takes too much work to evaluate"
            raise _Finished
        return self.tried > before

    def _try(self, scope: Scope) -> Failure | None:
        """The failure at a case, unless it was tried before."""
        fingerprint = tuple(_fingerprint(scope[name]) for name in self.cases.names)
        if fingerprint in self._seen:
            return None
        self._seen.add(fingerprint)
        if (group := self.constraints.unmet(scope)) is not None:
            self.obstacle = f"no values were found that meet {group.as_written(self.givens)}"
            return None
        finding = self.examiner.judge(scope)
        if not self.instance:
            with suppress(Unknown), self.examiner.working(0):
                self.instance = met(self.cases.premise, scope)
        if isinstance(finding, Failure):
            return finding
        if finding >= LIKELY:
            self.passed.append(scope)
        elif finding == UNLIKELY:
            self._seemed_false += 1
        return None

    def _witness(self, failure: Failure) -> Witness:
        """A failure, shrunk and written down."""
        shrunk = self._shrunk(failure) if self.cases.names else failure
        with self.examiner.working(shrunk.effort):
            return describe(self.constraints, self.proposition, shrunk.scope, shrunk.undefined)

    def _shrunk(self, failure: Failure) -> Failure:
        """Have Hypothesis shrink the choices that built a failing case, and then any numbers that were solved for."""
        from .generate.engine import shrink
        from .generate.strategies import Near

        def if_admitted(scope: Scope) -> Failure | None:
            return self.examiner.fails_like(scope, failure) if self.cases.admits(scope) else None

        def if_sizes_allow(scope: Scope) -> Failure | None:
            return self.examiner.fails_like(scope, failure) if self.constraints.unmet(scope) is None else None

        if self._failing is not None:
            failure = shrink(self._failing.strategy, self._failing.choices, if_sizes_allow) or failure
        near = Near(self.constraints.adjustable, failure.scope)
        return shrink(near, near.choices, if_admitted) or failure

    def _trial(self, witness: Witness | None) -> Trial:
        if self._is_doubtful:
            self.passed = []
            self.exhaustive = False
            self.obstacle = "it seems false, but no witness could be certified"
        is_tested = self.instance and (self.exhaustive or self.has_enough)
        return Trial(
            witness,
            cases=len(self.passed),
            exhaustive=self.exhaustive,
            sizes=tuple(self._sizes()) if self.passed else (),
            instance=self.instance,
            obstacle="" if witness is not None or is_tested else self._hindrance(),
        )

    def _sizes(self) -> Iterator[tuple[str, int, int]]:
        """The name of each whole variable, with its least and greatest value in the cases that passed."""
        for variable in filter(is_whole_scalar, self.constraints.core.variables):
            values = [int(scope[key(variable.symbol)].p) for scope in self.passed]
            if variable.symbol.name != AXIS:
                yield variable.symbol.name, min(values), max(values)

    def _hindrance(self) -> str:
        """Why it could not be tested enough."""
        if not self.tried:
            return f"no values were found that meet {self.constraints.core.as_written(self.givens)}"
        if self.passed and not self.instance:
            return "no values were found that make the left side of the implication true"
        return self.obstacle or self.examiner.obstacle or "few cases could be found and evaluated"


def _fingerprint(value: Value) -> object:
    """Something to hash that tells a variable's values apart."""
    return value if type(value) in (ArbitraryFunction, Exact) else str(entries_of(value))


def falsify(statement: Statement, *, defined_only: bool = False, hints: Sequence[Node] = ()) -> Trial:
    """Look for a certified witness against a statement.

    With `defined_only`, values that leave it undefined do not count. `hints` are propositions about the variables
    that some of the cases should meet.

    >>> x = tree.var(tree.Symbol("x"))
    >>> falsify(Statement(tree.make("lt", tree.ZERO, tree.make("mul", x, x)), Context((x,)))).witness.values
    (('x', '0'),)
    """
    tidy_up()
    statement = with_second_points(statement)
    if not (mentions_complex(statement.proposition) or context_mentions_complex(statement.context)):
        return _search(statement, defined_only, hints)
    try:
        real = Statement(lowered(statement.proposition), lowered_context(statement.context))
        hints = list(map(lowered, hints))
    except Unknown as error:
        return Trial(obstacle=str(error))
    return in_complex_letters(_search(real, defined_only, hints))


def _search(statement: Statement, defined_only: bool, hints: Sequence[Node]) -> Trial:
    """Search a statement about real numbers."""
    solved = with_solutions(statement)
    if solved is not statement:
        hints = [*hints, *near_starts(solved.proposition)]
    return Search(translated(solved), defined_only).run(hints)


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
    trial = falsify(Statement(tree.TRUE, context))
    return Instance(trial.instance, None, trial.obstacle)
