"""Tries a statement on many cases, within a budget, and reports what came of it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from .. import tree
from ..core.statement import Context, Given, Statement, Trial, Witness
from ..tree import Node
from .budget import meter
from .certify import Examiner, Failure
from .errors import Unknown
from .evaluate.compiler import tidy_up
from .evaluate.scope import Scope, key
from .evaluate.truth import LIKELY, UNLIKELY
from .generate.arbitrary import ArbitraryFunction
from .generate.cases import ENOUGH_CASES, Cases, is_whole_scalar
from .generate.draws import FIRST
from .generate.plans import met
from .generate.shrinking import shrink
from .numbers.exact import Exact
from .numbers.matrices import entries_of
from .numbers.reals import Value
from .witnesses import describe

HOPELESS = 60  # tries after which a claim that could never be evaluated is given up
TOTAL = 1_500_000  # the work for all of a claim's cases, in visits of a node
COSTLY = 1000  # the average work above which cases are kept modest
OVERDRAFT = 5  # a claim may spend this many times the total, at a rate that still brings it all its cases


class Search:
    """The tally of the cases of one statement."""

    def __init__(self, statement: Statement, defined_only: bool) -> None:
        self.proposition = statement.proposition
        self.givens = statement.context.givens
        self.passed: list[Scope] = []
        self.instance = False
        self.exhaustive = False
        self.obstacle = ""
        self._seen: set[tuple[object, ...]] = set()
        self._seemed_false = 0
        self.cases = Cases(self.proposition, statement.context, progress=self)
        self.constraints = self.cases.constraints
        self.examiner = Examiner(
            self.proposition, closed=not self.cases.names, counted=self.cases.is_counted, defined_only=defined_only
        )
        self._begun = meter.spent

    @property
    def tried(self) -> int:
        return len(self._seen)

    @property
    def wants_more(self) -> bool:
        return len(self.passed) < ENOUGH_CASES and not self._is_hopeless and not self._is_doubtful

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
        for scope in self.cases.sample(hints) if everything is None else everything:
            if scope is not None and (failure := self._try(scope)) is not None:
                return self._trial(self._witness(failure))
            if self._is_over_budget:
                self.obstacle = "it takes too much work to evaluate"
                return self._trial(None)
        self.exhaustive = everything is not None and len(self.passed) == len(everything) > 0
        return self._trial(None)

    def _try(self, scope: Scope) -> Failure | None:
        """Judge a case that meets the claim's own givens, unless it was tried before."""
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

        def failure_at(scope: Scope) -> Failure | None:
            return self.examiner.fails_like(scope, failure) if self.cases.admits(scope) else None

        scope = shrink(self.constraints.adjustable, failure.scope, lambda trial: failure_at(trial) is not None)
        shrunk = failure if scope is failure.scope else failure_at(scope) or failure
        with self.examiner.working(shrunk.effort):
            return describe(self.constraints, self.proposition, shrunk.scope, shrunk.undefined)

    def _trial(self, witness: Witness | None) -> Trial:
        if self._is_doubtful:
            self.passed = []
            self.exhaustive = False
            self.obstacle = "it seems false, but no witness could be certified"
        is_tested = self.instance and (self.exhaustive or len(self.passed) >= ENOUGH_CASES)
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
    return Search(statement, defined_only).run(hints)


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
