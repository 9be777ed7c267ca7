"""What the commands and the API share: which pages and settings are meant, and their report and site."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from os.path import relpath
from pathlib import Path
from typing import Any, Self

from stepcheck.checks import report, run, settings


@dataclass(frozen=True)
class Project:
    paths: tuple[Path, ...]
    settings: settings.Settings

    @classmethod
    def find(cls, paths: Sequence[str | Path], **overrides: Any) -> Self:
        """The settings are those above the first path. An override of None leaves its setting alone."""
        found = settings.find_settings(Path(paths[0] if paths else ""))
        found = replace(found, **{name: value for name, value in overrides.items() if value is not None})
        return cls(tuple(map(Path, paths or [relpath(found.root / found.pages)])), found)

    @property
    def root(self) -> Path:
        """The folder outside of which no file is published."""
        first = self.paths[0].resolve()
        if first.is_relative_to(self.settings.root.resolve()):
            return self.settings.root
        return first if first.is_dir() else first.parent

    def check(self, session: run.Session, *, hints: bool = False, documents: bool = True) -> report.Report:
        return session.check(self.paths, self._site_problems, hints=hints, documents=documents)

    def _site_problems(self, findings: report.Report) -> tuple[report.Problem, ...]:
        from stepcheck.render import site_problems

        return site_problems(findings, self.root)

    def build(self, session: run.Session, findings: report.Report, out: Path) -> None:
        """Write the site of a check that has just passed, unless it is there already."""

        def write() -> None:
            from stepcheck.render import SiteError, write_site

            try:
                write_site(self.site(run.with_documents(findings)), out)
            except SiteError as error:
                raise settings.UsageError(str(error)) from None

        templates = [self.settings.root / self.settings.templates] if self.settings.templates else []
        session.unless_current(write, f"{out.resolve()} {self.root.resolve()} {self.settings}", [out, *templates])

    def site(self, findings: report.Report, only: Sequence[str] | None = None) -> dict[str, bytes]:
        from stepcheck.render import render_site

        chosen = self.settings
        return render_site(
            findings,
            root=self.root,
            title=chosen.title or None,
            solutions=chosen.solutions,
            overrides=chosen.root / chosen.templates if chosen.templates else None,
            source_url=chosen.source_url or None,
            only=only,
        )
