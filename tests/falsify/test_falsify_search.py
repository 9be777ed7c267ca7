"""What a trial reports: small witnesses, instances of the givens, and the same result on every run."""

import os
import subprocess
import sys
from pathlib import Path

from falsify_support import FAMILY, trial
from support import statements

from stepcheck.checks.falsify import instance


def context(given):
    return statements(given, "1 = 1")[0].context


def test_a_witness_is_small_and_shows_both_sides():
    witness = trial(FAMILY, r"(\sum_i x_i)^2 = \sum_i x_i^2").witness
    values = dict(witness.values)
    assert values["N"] == "2"
    assert set(values["x"]) <= {"1", "-1"}
    assert witness.sides in (("4", "2"), ("0", "2"))


def test_a_witness_names_the_index_at_which_a_claim_fails():
    assert dict(trial(FAMILY, r"x_i = x_1").witness.values)["i"] == "2"


def test_a_witness_says_what_is_undefined():
    witness = trial([r"x \in \mathbb{R}"], "x/x = 1").witness
    assert (witness.values, witness.undefined) == ((("x", "0"),), "division by zero")


def test_undefined_values_do_not_count_when_only_defined_ones_are_wanted():
    assert trial([r"x \in \mathbb{R}"], "x/x = 1", defined_only=True).witness is None
    assert trial([r"x \in \mathbb{R}"], "x/x = x", defined_only=True).witness.undefined == ""


def test_contradictory_givens_have_no_instance():
    found = instance(context([*FAMILY, r"\sum_i x_i = 1", r"\sum_i x_i^2 < 1/N"]))
    assert not found.found
    assert found.broken is None
    assert r"\sum_i x_i = 1" in found.obstacle


def test_a_given_that_data_break_is_named():
    assert instance(context([r"\sigma > 0", r"\sigma = -1"])).broken.latex == r"\sigma > 0"


def test_what_seems_false_but_is_not_certified_counts_no_cases():
    found = trial(["a > 0"], r"\frac{d}{da} \sum_{k=0}^\infty e^{-ak} = 1")
    assert found.witness or found.cases == 0


SCRIPT = """
import sys
from support import statements
from stepcheck.checks.falsify import falsify

for claim in sys.argv[1:]:
    result = falsify(statements(["x > 0", "y > 0"], claim)[0])
print(result, "sympy" in sys.modules)
"""


def test_a_result_depends_on_nothing_else_and_leaves_no_files(tmp_path):
    def run(seed, *claims):
        environment = os.environ | {"PYTHONHASHSEED": seed, "PYTHONPATH": str(Path(__file__).parents[1])}
        return subprocess.check_output([sys.executable, "-c", SCRIPT, *claims], cwd=tmp_path, env=environment)

    claim = r"\ln(xy) < 9 + \sin y"
    first = run("1", claim)
    assert first == run("2", r"\ln(xy) = \ln x + \ln y", claim)
    assert b"Witness" in first
    assert first.endswith(b"False\n")
    assert not list(tmp_path.iterdir())
