"""The cases are what they say: each has its own name and a subject, and a near miss really is false."""

from collections import Counter

from prover_cases import CONDITIONS, cases_on, for_each, read_cases
from support import CORPUS

from stepcheck.checks.falsify import falsify

TESTED_SUBJECTS = ("algebra", "order", "sums", "matrices", "probability", "calculus", "optima")


@for_each(read_cases(CONDITIONS))
def test_a_near_miss_is_refuted_or_says_why_not(case):
    assert case.true and (case.false or case.needs)
    assert case.unrefuted or any(falsify(link).witness for link in case.near_miss())


def test_every_claim_belongs_to_a_subject_that_is_tested():
    assert sum(len(cases_on(subject)) for subject in TESTED_SUBJECTS) == len(read_cases(CORPUS))


def test_no_name_is_used_twice_in_a_file():
    for folder in (CORPUS, CONDITIONS):
        uses = Counter((case.corpus, case.id) for case in read_cases(folder))
        assert [name for name, times in uses.items() if times > 1] == []
