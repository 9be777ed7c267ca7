"""The Python interface: `check` for pages, `verify` for one claim."""

import os
import threading
from dataclasses import fields
from pathlib import Path

from stepcheck.checks import run
from stepcheck.checks.core import report, settings

from . import formats
from .project import Project
from .verification import Verification

UsageError = settings.UsageError


class Report(report.Report):
    """A report that shows itself as the command would."""

    def __repr__(self) -> str:
        return formats.render("text", self).rstrip()

    def __bool__(self) -> bool:
        return self.passed


def check(
    *paths: str | os.PathLike[str], allow_tested: bool | None = None, jobs: int | None = None, cache: bool | None = None
) -> Report:
    """Check pages or folders (by default the project's own), as `stepcheck check` does.

    An option left at None comes from the settings. Raises UsageError if there is no page, or a setting is wrong.
    """
    project = Project.find(list(map(Path, paths)), allow_tested=allow_tested, jobs=jobs, cache=cache)
    with run.Session(project.settings) as session:
        findings = project.check(session, hints=True)
    return Report(**{field.name: getattr(findings, field.name) for field in fields(findings)})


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
