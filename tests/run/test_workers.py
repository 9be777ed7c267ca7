import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from stepcheck.checks.run.cache import Cache
from stepcheck.checks.run.jobs import Jobs
from stepcheck.checks.run.workers import Failure, Workers

linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limits and /proc")


def spin():
    return 9 ** (9**9)  # one long call into C, which no Python signal handler could interrupt


def die():
    os.kill(os.getpid(), signal.SIGKILL)


def hoard():
    return len(bytearray(2**30))


def descend():
    return descend()


def crash():
    return 1 // 0


def double(number):
    return 2 * number


@pytest.fixture
def workers():
    pool = Workers(2, seconds=0.3, megabytes=256)
    yield pool
    pool.close()


@linux
@pytest.mark.parametrize(
    ("function", "code"),
    [
        (spin, "timeout"),
        (die, "worker-died"),
        (hoard, "out-of-memory"),
        (descend, "too-deep"),
        (crash, "internal-error"),
    ],
)
def test_a_failed_call_is_named_spares_the_others_and_is_not_cached(workers, tmp_path, function, code):
    failures, numbers = [], []
    jobs = Jobs(workers, Cache(tmp_path))
    jobs.ask(failures.append, function)
    for number in range(5):
        jobs.ask(numbers.append, double, number)
    jobs.finish()
    assert [failure.code for failure in failures] == [code]
    assert sorted(numbers) == [0, 2, 4, 6, 8]
    assert jobs.failed
    assert len(list(tmp_path.glob(".stepcheck/*/*"))) == 5


def test_equal_calls_are_made_once(workers):
    answers, counts = [], []
    jobs = Jobs(workers, Cache(None), lambda *count: counts.append(count))
    for _ in range(3):
        jobs.ask(answers.append, double, 4)
    jobs.finish()
    assert (answers, counts) == ([8, 8, 8], [(1, 1)])


def test_a_worker_killed_while_idle_is_replaced(workers):
    workers.submit("first", (os.getpid, ()))
    _, pid = workers.collect()
    os.kill(pid, signal.SIGKILL)
    os.waitid(os.P_PID, pid, os.WEXITED | os.WNOWAIT)
    workers.submit("second", (os.getpid, ()))
    ticket, answer = workers.collect()
    assert ticket == "second" and not isinstance(answer, Failure) and answer != pid


@linux
def test_closing_ends_busy_workers(workers):
    workers.submit("pid", (os.getpid, ()))
    _, pid = workers.collect()
    workers.submit("sleep", (signal.pause, ()))
    workers.close()
    assert not Path(f"/proc/{pid}").exists()


def test_workers_end_when_their_parent_is_killed():
    program = """
import os
from stepcheck.checks.run.workers import Workers
workers = Workers(3, 60, 256)
for ticket in "abc":
    workers.submit(ticket, (os.getpid, ()))
print(len({workers.collect()[1] for _ in "abc"}), flush=True)
os.kill(os.getpid(), 9)
"""
    # The workers hold the output pipe, so `run` returns only once all of them are gone.
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stdout, done.stderr) == (-9, "3\n", "")
