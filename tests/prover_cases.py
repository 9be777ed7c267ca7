"""The claims of the corpora as tests of the prover alone: a true claim is proved, and its near miss is not.

A refusal shows something only if the prover had the means to go wrong. So the near miss gets the work that its true
twin took, and a margin. Work is counted, not timed, so the budget is the same on every machine.
"""

import os
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from unittest.mock import patch

import pytest
from support import CORPUS, statements

from stepcheck.checks.core.statement import Fact, Statement
from stepcheck.checks.prove import prove
from stepcheck.checks.prove.kernel.goal import BUDGET, Goal
from stepcheck.checks.read import Unreadable

CONDITIONS = CORPUS / "conditions"
# The near miss gets this multiple of its twin's work, and these units besides.
MARGIN = 1.25
SPARE_UNITS = 100
# For a near miss whose twin is missing or out of reach. Most proofs need less.
UNITS_WITHOUT_TWIN = 600
# The subjects of the areas that are not subjects themselves.
SUBJECTS = {"numbers": "algebra", "traps": "algebra", "moments": "probability"}


class NearMissProved(AssertionError):
    """The prover proved a false claim."""


class TrueClaimLost(AssertionError):
    """The prover did not prove a claim that is listed as within its reach."""


@dataclass(frozen=True)
class Case:
    """A `[[claim]]` of a corpus. tests/corpus/conditions/README.md describes the fields."""

    corpus: str
    id: str
    given: list[str]
    true: str = ""
    false: str = ""
    needs: list[str] | tuple[()] = ()
    facts: list[dict] | tuple[()] = ()
    effort: float = 0.0
    unrefuted: str = ""
    out_of_reach: bool = False
    unreadable: bool = False
    slow: bool = False
    area: str = ""
    slip: str = ""
    source: str = ""

    def twin(self) -> tuple[Statement, ...]:
        """The links of the true claim."""
        return statements([*self.given, *self.needs], self.true)

    def near_miss(self) -> tuple[Statement, ...]:
        """The links of the false claim, which is the true one without what it needs unless another is stated."""
        return statements(self.given, self.false or self.true)

    def earlier_results(self) -> list[Fact]:
        links = [link for fact in self.facts for link in statements(fact["given"], fact["claim"])]
        return [Fact(str(number), link) for number, link in enumerate(links)]


@cache
def read_cases(folder: Path) -> list[Case]:
    """The claims in all the TOML files of a folder."""
    return [
        Case(corpus=path.stem, **entry)
        for path in sorted(folder.glob("*.toml"))
        for entry in tomllib.loads(path.read_text(encoding="utf-8")).get("claim", [])
    ]


def cases_on(subject: str) -> list[Case]:
    """The claims of the general corpora that belong to a subject."""
    return [case for case in read_cases(CORPUS) if SUBJECTS.get(case.area, case.area) == subject]


def for_each(cases: list[Case]) -> pytest.MarkDecorator:
    return pytest.mark.parametrize("case", cases, ids=lambda case: f"{case.corpus}/{case.id}")


def work_to_prove(statement: Statement, facts: list[Fact], effort: float) -> int:
    """The units of work that the proof takes. Raises TrueClaimLost if there is none."""
    spent = 0
    spend = Goal.spend

    def spend_and_count(goal: Goal, units: int = 1) -> None:
        nonlocal spent
        spent += units
        spend(goal, units)

    with patch.object(Goal, "spend", spend_and_count):
        if not prove(statement, facts, effort):
            raise TrueClaimLost(statement.proposition)
    return spent


def check(case: Case) -> None:
    """Prove the true claim, then try its near miss with as much work and a margin."""
    if case.slow and not os.environ.get("STEPCHECK_ALL_CLAIMS"):
        pytest.skip("slow: set STEPCHECK_ALL_CLAIMS=1 to run it")
    facts = case.earlier_results()
    units = UNITS_WITHOUT_TWIN
    if case.true and not case.out_of_reach:
        work = max(work_to_prove(link, facts, max(case.effort, 1.0)) for link in case.twin())
        units = MARGIN * work + SPARE_UNITS
    effort = max(case.effort, units / BUDGET)
    if case.unreadable:
        pytest.raises(Unreadable, case.near_miss)
    elif all(prove(link, facts, effort) for link in case.near_miss()):
        raise NearMissProved(case.false or case.true)
