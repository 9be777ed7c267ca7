"""Getting every claim its outcome: alone first, then with the facts that support it."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

from ..core.reading import Claim, Reading
from ..core.report import Outcome
from ..core.statement import Fact, Statement
from ..verdict import judge, varied, with_facts
from .jobs import Jobs
from .rivals import weigh
from .wording import as_written
from .workers import Failure


class Judging:
    """The outcomes of the claims that are asked for, and of those that they turn out to need.

    Each method is one stage, and hands its claim to the next when a worker has answered: `start`, `_judged`, `_retry`
    if it is still open, `_conclude`, `_weighed`, `_varied` in a worked example, and `_settle`.
    """

    def __init__(self, reading: Reading, jobs: Jobs) -> None:
        self.outcomes: dict[str, Outcome] = {}
        self._claims = {claim.id: claim for claim in reading.claims}
        self._jobs = jobs
        self._started: set[str] = set()
        self._waiting: defaultdict[str, list[Callable[[], None]]] = defaultdict(list)
        self._facts: dict[str, Fact | None] = {}

    def start(self, claim: Claim) -> None:
        """Begin to judge the claim, unless that has begun."""
        if claim.id in self._started:
            return
        self._started.add(claim.id)
        if claim.statement:
            self._jobs.ask(partial(self._judged, claim), judge, claim.statement, claim.facts, claim.role)
        elif claim.unread:
            self._settle(claim, claim.unread)

    def _judged(self, claim: Claim, outcome: Outcome | Failure) -> None:
        """An open claim waits for the claims that may serve it as facts."""
        if isinstance(outcome, Outcome) and outcome.verdict in ("tested", "undecided"):
            supports = [self._claims[name] for name in claim.supports if name in self._claims]
            for support in supports:
                self.start(support)
            self._after(list(supports), partial(self._retry, claim, outcome, supports))
        else:
            self._conclude(claim, outcome)

    def _after(self, claims: list[Claim], action: Callable[[], None]) -> None:
        """Run the action once all these claims are settled."""
        while claims and claims[-1].id in self.outcomes:
            claims.pop()
        if claims:
            self._waiting[claims[-1].id].append(partial(self._after, claims, action))
        else:
            self._jobs.soon(action)

    def _retry(self, claim: Claim, outcome: Outcome, supports: Iterable[Claim]) -> None:
        """Facts go by number, since their ids hold line numbers, which any edit above them would change."""
        facts = {str(number): fact for number, fact in enumerate(filter(None, map(self._fact, supports)))}
        if not facts:
            self._conclude(claim, outcome)
            return

        def rename(result: Outcome | Failure) -> None:
            if isinstance(result, Outcome):
                result = replace(result, facts=tuple(facts[number].id for number in result.facts))
            self._conclude(claim, result)

        numbered = tuple(replace(fact, id=number) for number, fact in facts.items())
        cited = frozenset(number for number, fact in facts.items() if self.outcomes[fact.id].verdict == "cited")
        self._jobs.ask(rename, with_facts, claim.statement, outcome, numbered, cited)

    def _fact(self, claim: Claim) -> Fact | None:
        """The settled claim as a fact. What is only tested, or true only to its printed digits, is none."""
        if claim.id not in self._facts:
            statement = claim.statement
            established = self.outcomes[claim.id].verdict in ("proved", "cited")
            self._facts[claim.id] = (
                Fact(claim.id, statement) if statement and established and _is_exact(statement) else None
            )
        return self._facts[claim.id]

    def _conclude(self, claim: Claim, outcome: Outcome | Failure) -> None:
        """Set the outcome against those of the claim's other readings."""
        if isinstance(outcome, Failure):
            self._weighed(claim, outcome)
        else:
            weigh(claim, outcome, self._jobs, partial(self._weighed, claim))

    def _weighed(self, claim: Claim, outcome: Outcome | Failure) -> None:
        """A step that is proved for an example's data is also tried on other data."""
        if isinstance(outcome, Failure):
            details = tuple(outcome.details.splitlines())
            self._settle(claim, Outcome("undecided", reason=outcome.message, code=outcome.code, trace=details))
        elif claim.general and outcome.verdict == "proved":
            self._jobs.ask(partial(self._varied, claim, outcome), varied, claim.general)
        else:
            self._settle(claim, outcome)

    def _varied(self, claim: Claim, outcome: Outcome, sentence: str | Failure) -> None:
        if sentence and isinstance(sentence, str):
            outcome = replace(outcome, trace=(*outcome.trace, sentence))
        self._settle(claim, outcome)

    def _settle(self, claim: Claim, outcome: Outcome) -> None:
        """Record the outcome, and wake the claims that wait for it."""
        self.outcomes[claim.id] = as_written(claim, outcome)
        for resume in self._waiting.pop(claim.id, ()):
            resume()


def _is_exact(statement: Statement) -> bool:
    return all(node.op != "rounds" for node in statement.proposition.walk())
