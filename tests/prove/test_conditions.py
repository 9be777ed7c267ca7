"""The cases that guard the prover's side conditions, from tests/corpus/conditions/."""

from prover_cases import CONDITIONS, check, for_each, read_cases


@for_each(read_cases(CONDITIONS))
def test_claim_beside_its_near_miss(case):
    check(case)
