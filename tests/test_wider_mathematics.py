"""Steps from second- and third-year notes, from their LaTeX to their verdicts."""

import os

from prover_cases import Case, check, for_each, read_cases
from support import CORPUS

from stepcheck.checks.symbolic import decode, encode
from stepcheck.checks.verdict import judge

CASES = [case for case in read_cases(CORPUS / "wider") if not case.slow or os.environ.get("STEPCHECK_ALL_CLAIMS")]


class Lowered(Case):
    """With its links as the prover gets them from their SymPy objects."""

    def twin(self):
        return tuple(decode(encode(link))[0] for link in super().twin())

    def near_miss(self):
        return tuple(decode(encode(link))[0] for link in super().near_miss())


@for_each([case for case in CASES if case.true and not case.out_of_reach])
def test_a_true_step_is_proved_and_tried(case):
    outcomes = list(map(judge, case.twin()))
    assert all(outcome.verdict == "proved" and outcome.cases for outcome in outcomes), outcomes


@for_each(CASES)
def test_its_near_miss_is_refuted_and_not_proved(case):
    check(Lowered(**vars(case)))
    assert case.unreadable or case.unrefuted or any(judge(link).verdict == "refuted" for link in case.near_miss())
