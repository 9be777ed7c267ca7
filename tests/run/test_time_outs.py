"""Verdicts depend on counted work alone: a clock or a lack of memory can stop a claim, but never decide it."""

import json
import os
import signal
import subprocess
import sys
import time

import pytest
import z3

from stepcheck.checks.prove.order.solver import solve

GIVEN = "::: given\n$x, y \\in \\mathbb{R}$\n\n$x^2 + y^2 \\le 1$\n:::\n\n"
NEEDS_Z3 = {
    "prover": (GIVEN + "$x + y < 3/2$\n", "proved"),
    "falsifier": (GIVEN + "$x + y < 1.41421356$\n", "refuted"),
}
pages = pytest.mark.parametrize(("page", "verdict"), NEEDS_Z3.values(), ids=NEEDS_Z3)


def outcome(command):
    (claim,) = json.loads(command("check", "a.md", "--format", "json").out)["claims"]
    return claim["verdict"], claim.get("code")


@pytest.fixture(autouse=True)
def no_remembered_queries():
    solve.cache_clear()


@pages
def test_no_query_has_a_clock(command, write, folder, monkeypatch, page, verdict):
    def record(solver, **options):
        with (folder / "options").open("a") as log:
            print(*options, file=log)
        configure(solver, **options)

    configure = z3.Solver.set
    monkeypatch.setattr(z3.Solver, "set", record)
    write("a.md", page)
    assert outcome(command)[0] == verdict
    assert set((folder / "options").read_text().split()) == {"rlimit", "ctrl_c"}


def spin(solver):
    while True:
        pass


@pages
@pytest.mark.parametrize(("check", "code"), [(spin, "timeout"), (lambda solver: z3.unknown, "out-of-memory")])
def test_a_stopped_query_is_no_verdict_and_is_not_kept(command, write, monkeypatch, page, verdict, check, code):
    write("a.md", page), write("stepcheck.toml", "timeout = 2")
    with monkeypatch.context() as patch:
        patch.setattr(z3.Solver, "check", check)
        patch.setattr(z3.Solver, "reason_unknown", lambda solver: "out of memory")
        assert outcome(command) == ("undecided", code)
    write("stepcheck.toml", "")
    assert outcome(command)[0] == verdict


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGSTOP")
def test_a_query_that_is_suspended_or_interrupted_gives_the_same_answer():
    program = """
import signal, z3
from itertools import combinations
from stepcheck.checks.prove.order.solver import solve
signal.signal(signal.SIGINT, signal.SIG_IGN)  # as in a worker
check = z3.Solver.check
z3.Solver.check = lambda solver: print(flush=True) or check(solver)
pigeons = [f"x{n}" for n in range(8)]
text = "".join(f"(declare-const {x} Int) (assert (<= 1 {x} 7))" for x in pigeons)
text += "".join(f"(assert (not (= {x} {y})))" for x, y in combinations(pigeons, 2))
print(solve(text, False, 10**9).contradictory)
"""
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE, text=True) as process:
        process.stdout.readline()
        time.sleep(0.05)
        os.kill(process.pid, signal.SIGSTOP)
        time.sleep(11)
        os.kill(process.pid, signal.SIGCONT)
        os.kill(process.pid, signal.SIGINT)
        assert process.stdout.read() == "True\n"
