"""A quick, seeded share of benchmarks/soundness.py: the prover alone proves nothing false."""

import runpy
from itertools import islice
from pathlib import Path

from support import corpus, statements

from stepcheck.checks.prove import prove

BENCHMARK = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "soundness.py"))
EFFORT = 0.01  # enough for most proofs; the benchmark gives the prover all its usual work


def test_no_false_mutant_is_proved():
    true = [(claim["id"], statements(claim["given"], claim["true"])) for claim in corpus() if "true" in claim]
    mutants = list(islice(BENCHMARK["false_mutants"](0, true), 40))
    assert len(mutants) == 40
    assert [(name, mutant.proposition) for name, mutant in mutants if prove(mutant, effort=EFFORT)] == []
