"""Hypothesis generates, runs and shrinks, and nothing around it changes a result.

These tests also guard what `generate/engine.py` assumes of Hypothesis's internals. Run them before moving its pin.
"""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from falsify_support import FAMILY, trial
from hypothesis import given, settings, strategies
from hypothesis.internal.conjecture import engine as conjecture
from hypothesis.internal.conjecture import providers
from hypothesis.internal.conjecture.shrinker import Shrinker

from stepcheck.checks.falsify.certify import Examiner
from stepcheck.checks.falsify.generate import engine

REAL = [r"x \in \mathbb{R}"]
SQUARE = [r"n \in \mathbb{N}", r"A \in \mathbb{R}^{n \times n}"]
CLAIMS = [
    (FAMILY, r"\sum_i x_i^2 \ge 0"),
    (FAMILY, r"\sum_i x_i^2 < 1000"),
    (SQUARE, r"\operatorname{tr}(A) < 40 n"),
    (REAL, r"\exists t : t^3 + e^t > x"),
    (["x > 0", "y > 0"], r"\ln(xy) < 9 + \sin y"),
    ([r"n \in \mathbb{N}"], r"\sqrt{n} < 25"),
]


def afresh(givens, claim):
    """A trial for which no case has been generated before."""
    engine._history.cache_clear()
    try:
        return trial(givens, claim)
    finally:
        engine._history.cache_clear()


def all_trials():
    return [afresh(*claim) for claim in CLAIMS]


def test_the_claim_is_judged_inside_hypothesis_on_each_case(monkeypatch):
    judge, callers = Examiner.judge, []

    def spy(self, scope):
        frame = sys._getframe()
        while frame and frame.f_code is not conjecture.ConjectureRunner.test_function.__code__:
            frame = frame.f_back
        callers.append(frame and frame.f_locals["data"].testcounter)
        return judge(self, scope)

    monkeypatch.setattr(Examiner, "judge", spy)
    assert afresh(FAMILY, r"\sum_i 2 x_i = 2 \sum_i x_i").cases == 100
    assert None not in callers
    assert len(set(callers)) == 100


def test_every_choice_is_drawn_by_hypothesis(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(providers.HypothesisProvider, "draw_integer", lambda self, min_value, **_: min_value)
        patch.setattr(providers.HypothesisProvider, "draw_bytes", lambda self, min_size, **_: bytes(min_size))
        found = afresh(SQUARE, r"\operatorname{tr}(A) = 0")
    assert found.witness is None  # it saw only zero matrices
    assert afresh(SQUARE, r"\operatorname{tr}(A) = 0").witness


@pytest.mark.parametrize(
    ("givens", "claim", "plainest"),
    [
        (FAMILY, r"\sum_i \lfloor x_i \rfloor = \sum_i x_i", {"N": "1", "x": ("1/2",)}),  # drawn
        ([r"n \in \mathbb{N}"], r"\ln n < 12", {"n": "162755"}),  # aimed at
    ],
)
def test_only_hypothesis_shrinks(monkeypatch, givens, claim, plainest):
    assert dict(afresh(givens, claim).witness.values) == plainest
    monkeypatch.setattr(Shrinker, "fixate_shrink_passes", lambda *_: None)
    assert dict(afresh(givens, claim).witness.values) != plainest


def test_replayed_cases_give_what_fresh_ones_do():
    fresh = all_trials()
    assert [trial(*claim) for claim in CLAIMS] == fresh
    assert [trial(*claim) for claim in CLAIMS[::-1]] == fresh[::-1]


def test_constants_are_never_sought_in_imported_modules(monkeypatch):
    expected = all_trials()
    monkeypatch.setattr(providers, "_get_local_constants", lambda: pytest.fail("modules were searched"))
    assert all_trials() == expected


def test_the_clock_has_no_say(monkeypatch):
    expected = all_trials()
    hours = iter(range(0, 10**12, 3600))
    for clock in ("perf_counter", "monotonic"):
        monkeypatch.setattr(conjecture.time, clock, lambda: next(hours))
    found = all_trials()
    monkeypatch.undo()
    assert found == expected


def test_a_trial_inside_a_users_hypothesis_test_is_the_same():
    expected = all_trials()

    @settings(max_examples=2, deadline=None, database=None)
    @given(strategies.booleans())
    def inside(_):
        assert all_trials() == expected

    inside()


def test_a_case_too_vast_for_hypothesis_is_still_built():
    assert trial([r"x \in \mathbb{R}^{6000}"], r"\|x\|^2 < 0").witness


SCRIPT = """
import sys
if sys.argv[1:]:
    import lab
from test_hypothesis_engine import all_trials
print(all_trials())
"""
LAB = """
from hypothesis import Phase, Verbosity, settings
NUMBERS = [101, 117, 128, 150, 199, 624, 626, 1000]
settings.register_profile("default", max_examples=1, phases=[Phase.explicit], verbosity=Verbosity.debug, deadline=1)
settings.load_profile("default")
"""


def test_modules_profiles_and_the_environment_change_nothing_and_no_file_appears(tmp_path):
    (tmp_path / "lab.py").write_text(LAB, encoding="utf-8")
    here = Path(__file__).parent

    def run(*arguments, **variables):
        path = os.pathsep.join(map(str, (here, here.parents[1])))
        environment = os.environ | {"PYTHONPATH": path} | variables
        return subprocess.check_output([sys.executable, "-B", "-c", SCRIPT, *arguments], cwd=tmp_path, env=environment)

    plain = run(PYTHONHASHSEED="1")
    assert b"Witness" in plain
    assert run("lab", PYTHONHASHSEED="2") == plain
    assert run(CI="true", HYPOTHESIS_EXPERIMENTAL_OBSERVABILITY="1") == plain
    assert [path.name for path in tmp_path.iterdir()] == ["lab.py"]


def test_a_claim_with_few_cases_does_not_import_hypothesis():
    script = r"""
import sys
from falsify_support import trial
assert trial([], "1 + 1 = 3").witness and trial([r"k \in \mathbb{N}", r"k \le 7"], "k < 9").exhaustive
sys.exit("hypothesis" in sys.modules)
"""
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])}
    assert subprocess.run([sys.executable, "-c", script], env=environment).returncode == 0
