"""Matrices: each true claim is proved, and the near miss beside it is not, by the prover alone."""

from prover_cases import cases_on, check, for_each


@for_each(cases_on("matrices"))
def test_claim_beside_its_near_miss(case):
    check(case)
