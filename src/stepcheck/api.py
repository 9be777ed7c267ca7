"""The Python interface: `check` and `load` for pages, `verify` for one claim."""

import os
import threading
from pathlib import Path

from stepcheck.checks import run
from stepcheck.checks.core import settings

from .notes import ArgumentError, Definition, Notes, Step
from .project import Project
from .reports import Report
from .verification import Verification

__all__ = ["ArgumentError", "Definition", "Notes", "Report", "Step", "UsageError", "Verification"]

UsageError = settings.UsageError


def check(
    *paths: str | os.PathLike[str], allow_tested: bool | None = None, jobs: int | None = None, cache: bool | None = None
) -> Report:
    """Check pages or folders (by default the project's own), as `stepcheck check` does.

    An option left at None comes from the settings. Raises UsageError if there is no page, or a setting is wrong.
    """
    project = Project.find(list(map(Path, paths)), allow_tested=allow_tested, jobs=jobs, cache=cache)
    with run.Session(project.settings) as session:
        findings = project.check(session, hints=True)
    return Report.of(findings)


def load(
    *paths: str | os.PathLike[str], allow_tested: bool | None = None, jobs: int | None = None, cache: bool | None = None
) -> Notes:
    """Check pages or folders as `check` does, and return their steps and definitions for use in Python."""
    project = Project.find(list(map(Path, paths)), allow_tested=allow_tested, jobs=jobs, cache=cache)
    with run.Session(project.settings) as session:
        findings = project.check(session, hints=True, documents=False)
    return Notes(findings, run.gather(project.paths, project.settings))


def verify(claim: object, given: object = ()) -> Verification:
    """Prove or refute one claim for all values that the givens allow.

    The claim and each given are LaTeX, in the notation of pages, or SymPy relations. `given` is one or a list.
    """
    from .verify_arguments import as_reading

    reading = as_reading(claim, given)
    with _shared.lock:
        return Verification.of(reading, _shared.session.decide(reading))


class _Shared:
    """One worker serves every call of `verify`, since starting one costs more than most claims."""

    def __init__(self) -> None:
        self.reset()
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self.reset)

    def reset(self) -> None:
        self.lock = threading.Lock()
        self.session = run.Session(settings.Settings(cache=False, jobs=1))


_shared = _Shared()
