"""Running the project's own tests in this process: once as they are, then against each mutant."""

import hashlib
import json
import multiprocessing
import signal
import time
from collections import defaultdict
from collections.abc import Callable, Generator, Iterable
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path

import pytest

from .sites import Site
from .switchboard import Switchboard

PROVED, LOST, RAISES, ASSERTS = CATCHES = ("near miss proved", "true claim lost", "raises", "other assertion")
# A mutant that runs for this much longer than its tests usually do is stopped, and is not counted as caught.
GRACE_SECONDS = 5


@dataclass(frozen=True)
class Outcome:
    site: Site
    catch: str  # one of CATCHES, or "" for a survivor
    detail: str  # the test that caught it, or what was tried


def digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:12]


def kind_of(failure: BaseException) -> str:
    if isinstance(failure, AssertionError | pytest.fail.Exception):
        return {"NearMissProved": PROVED, "TrueClaimLost": LOST}.get(type(failure).__name__, ASSERTS)
    return RAISES


class Tests:
    """A pytest plugin that hands the collected tests to a function, which may run each as often as it likes."""

    def __init__(self, use: Callable[["Tests"], None]) -> None:
        self._use = use
        self._failure = ""
        self.items: dict[str, pytest.Item] = {}

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            pytest.exit(f"{report.nodeid} cannot be collected:\n{report.longreprtext}")

    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        self.items = {item.nodeid: item for item in session.items}
        self._use(self)
        return True

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self) -> Generator[None, None, None]:
        """Keeps a failure from pytest, which would spend longer on its report than the test took."""
        try:
            yield
        except (Exception, pytest.fail.Exception) as failure:
            self._failure = kind_of(failure)

    def run(self, name: str) -> str:
        """How the test fails, or "" if it passes."""
        self._failure = ""
        item = self.items[name]
        item.ihook.pytest_runtest_protocol(item=item, nextitem=None)
        return self._failure

    def version(self, name: str) -> str:
        """Changes with a case of the corpora, or else with the file that holds the test."""
        item = self.items[name]
        case = item.callspec.params.get("case") if hasattr(item, "callspec") else None
        return digest(case or item.path.read_bytes())


class Baseline:
    """For each test, its time and the conditions that it meets and fails when none is removed. Kept in a file."""

    def __init__(self, file: Path, sites: Iterable[Site]) -> None:
        self.file = file
        stored = json.loads(file.read_text(encoding="utf-8")) if file.exists() else {}
        self.records: dict[str, dict] = stored.get("records", {})
        self.catchers: dict[str, str] = stored.get("catchers", {})  # the test that last caught each mutant
        self._sites = {digest(site.key): site for site in sites}
        keys = defaultdict(list)
        for site in self._sites.values():
            keys[site.path].append(site.key)
        self._versions = {path: digest(sorted(found)) for path, found in keys.items()}

    def save(self) -> None:
        self.file.parent.mkdir(parents=True, exist_ok=True)
        self.file.write_text(json.dumps({"records": self.records, "catchers": self.catchers}), encoding="utf-8")

    def is_stale(self, name: str, version: str, paths: set[str]) -> bool:
        """Whether the test is new, changed or failing, or went through one of these files with other conditions."""
        record = self.records.get(name)
        if not record or record["version"] != version or record["failure"]:
            return True
        return any(record["files"][path] != self._versions[path] for path in paths & record["files"].keys())

    def record(self, tests: Tests, name: str, switchboard: Switchboard) -> None:
        switchboard.reached, switchboard.failed = set(), set()
        start = time.process_time()
        failure = tests.run(name)
        seconds = time.process_time() - start
        reached = sorted(map(digest, switchboard.reached))
        self.records[name] = {
            "version": tests.version(name),
            "failure": failure,
            "seconds": seconds,
            "reached": reached,
            "failed": sorted(map(digest, switchboard.failed)),
            "files": {path: self._versions[path] for path in {self._sites[key].path for key in reached}},
        }

    def tests_that(self, event: str, site: Site, among: Iterable[str]) -> list[str]:
        """The passing tests in which the condition was "reached", or in which it "failed"."""
        key = digest(site.key)
        return [name for name in among if key in self.records[name][event] and not self.records[name]["failure"]]


def worth_running(site: Site, candidates: list[str], baseline: Baseline, seconds: float) -> list[str]:
    """The last catcher, then the cheapest tests for so many seconds, and the cases written for side conditions."""
    cheapest_first = sorted(candidates, key=lambda name: baseline.records[name]["seconds"])
    chosen = [name for name in candidates if name == baseline.catchers.get(site.key)]
    chosen += [name for name in cheapest_first if "test_conditions.py" in name]
    for name in cheapest_first:
        if seconds > 0 and name not in chosen:
            chosen.append(name)
            seconds -= baseline.records[name]["seconds"]
    return list(dict.fromkeys(chosen))


def try_mutant(site: Site, tests: Tests, baseline: Baseline, switchboard: Switchboard, seconds: float) -> Outcome:
    """Remove one condition, and run the tests in which it failed until one of them notices."""
    candidates = baseline.tests_that("failed", site, tests.items)
    if not candidates:
        reached = baseline.tests_that("reached", site, tests.items)
        return Outcome(site, "", f"reached by {len(reached)} tests, false in none" if reached else "not reached")
    chosen = worth_running(site, candidates, baseline, seconds)

    def run_chosen(results: Connection) -> None:
        switchboard.removed = site.key
        for name in chosen:
            signal.setitimer(signal.ITIMER_PROF, GRACE_SECONDS + 2 * baseline.records[name]["seconds"])
            if catch := tests.run(name):
                results.send(Outcome(site, catch, name))
                return
        results.send(Outcome(site, "", f"false in {len(candidates)} tests, of which {len(chosen)} were run"))

    # A child keeps what the mutant computes out of the prover's caches, and can be stopped inside a library.
    receiver, sender = multiprocessing.Pipe(duplex=False)
    child = multiprocessing.get_context("fork").Process(target=run_chosen, args=(sender,))
    child.start()
    sender.close()
    try:
        outcome: Outcome = receiver.recv()
    except EOFError:
        outcome = Outcome(site, "", "a test hung or crashed")
    child.join()
    if outcome.catch:
        baseline.catchers[site.key] = outcome.detail
    return outcome
