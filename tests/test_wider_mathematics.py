"""Steps from second- and third-year notes, from their LaTeX to their verdicts."""

from prover_cases import check, for_each, read_cases
from support import CORPUS

from stepcheck.checks.falsify import falsify
from stepcheck.checks.verdict import judge

CASES = read_cases(CORPUS / "wider")


@for_each([case for case in CASES if case.true and not case.out_of_reach])
def test_a_true_step_is_proved_and_tried(case):
    outcomes = list(map(judge, case.twin()))
    assert all(outcome.verdict == "proved" and outcome.cases for outcome in outcomes), outcomes


@for_each(CASES)
def test_its_near_miss_is_refuted_and_not_proved(case):
    check(case)
    assert case.unreadable or case.unrefuted or any(falsify(link).witness for link in case.near_miss())
