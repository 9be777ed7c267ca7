"""The course's steps as SymPy objects: `verify` judges them alike, and SymPy itself finds them true."""

import signal
from collections import Counter

import pytest
import sympy
from hypothesis import HealthCheck, Phase, given, settings
from support import ROOT

import stepcheck

PATIENCE = 1  # processor seconds, after which a step counts as one that SymPy does not evaluate


@pytest.fixture(scope="module")
def steps():
    return stepcheck.load(ROOT / "derivations").claims


def test_verify_gives_each_step_its_verdict(steps):
    decided = [step for step in steps if step.verdict in ("proved", "refuted")]
    differing = [step for step in decided if stepcheck.verify(step.statement, step.givens).verdict != step.verdict]
    assert len(decided) > 300 and not differing


def a_case(step):
    """Not the first that Hypothesis draws, which is all zeros and ones."""
    drawn = []

    @settings(
        max_examples=4,
        derandomize=True,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(step.cases())
    def keep(case):
        drawn.append(case)

    keep()
    return drawn[-1]


class OutOfPatience(BaseException):
    pass


def evaluated(statement):
    def give_up(_, frame):
        if "sympy" in frame.f_code.co_filename:  # not in a callback of the collector, which would swallow it
            raise OutOfPatience

    before = signal.signal(signal.SIGPROF, give_up)
    signal.setitimer(signal.ITIMER_PROF, PATIENCE, 0.05)
    try:
        return statement.doit()
    except OutOfPatience:
        return None
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, before)


@pytest.mark.skipif(not hasattr(signal, "SIGPROF"), reason="SymPy cannot be interrupted here")
def test_sympy_finds_most_proved_steps_true_and_none_false(steps):
    results = {step: evaluated(step.at(a_case(step))) for step in steps if step.verdict == "proved"}
    assert not [step for step, result in results.items() if result is sympy.false]
    counts = Counter(result is sympy.true for result in results.values())
    print(f"SymPy finds {counts[True]} of {len(results)} true")
    assert counts[True] >= 0.8 * len(results)
