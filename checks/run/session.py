"""A run, or a series of runs that share their workers and cache."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from ..document import Place
from ..report import Page, Problem, Report
from ..settings import Settings
from .cache import Cache, digest
from .files import find_pages, neighbours, read_source

# What needs the engines is imported where it is first used: a run with nothing changed loads none of it.
if TYPE_CHECKING:
    from ..reading import Reading
    from .jobs import Jobs, Progress
    from .workers import Workers


class Session:
    def __init__(self, settings: Settings, progress: Progress | None = None) -> None:
        self.settings = settings
        self._progress = progress
        self._cache = Cache(settings.root if settings.cache else None)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        if "_workers" in vars(self):
            self._workers.close()

    def check(self, paths: Sequence[Path], *, hints: bool = False, documents: bool = True) -> Report:
        """The report on the pages at the paths. Without `documents`, its pages hold their source alone."""
        files = find_pages(paths, self.settings)
        texts = {str(file): read_source(file) for file in files}
        sources = {file: text for file, text in texts.items() if isinstance(text, str)}
        others = self._others(paths, files)
        # One entry for each way of asking, overwritten when a page changes.
        key = digest("report", *map(str, paths), str(hints), str(self.settings.allow_tested))
        content = digest(*sources, *sources.values(), "and", *others, *others.values())
        report = self._recall(key, content)
        if report is None:
            jobs = self._jobs()
            report = replace(self._run(sources, others, jobs, hints), pages=())
            if not jobs.failed:
                self._cache[key] = content, report
        unreadable = tuple(text for text in texts.values() if isinstance(text, Problem))
        return replace(report, pages=_pages(sources, documents), problems=unreadable + report.problems)

    def decide(self, reading: Reading) -> Report:
        """The report on what has been read already."""
        return self._decide(reading, self._jobs(), lambda _: True)

    @cached_property
    def _workers(self) -> Workers:
        from .workers import Workers

        return Workers(self.settings.jobs, self.settings.timeout, self.settings.memory)

    def _jobs(self) -> Jobs:
        from .jobs import Jobs

        return Jobs(self._workers, self._cache, self._progress)

    def _others(self, paths: Sequence[Path], files: Sequence[Path]) -> dict[str, str]:
        if not (nearby := neighbours(paths, self.settings)):
            return {}
        asked = {file.resolve() for file in files}
        texts = {str(file): read_source(file) for file in nearby if file.resolve() not in asked}
        return {file: text for file, text in texts.items() if isinstance(text, str)}

    def _recall(self, key: str, content: str) -> Report | None:
        with suppress(KeyError):
            known, report = self._cache[key]
            if known == content and isinstance(report, Report):
                return report
        return None

    def _run(self, sources: Mapping[str, str], others: Mapping[str, str], jobs: Jobs, hints: bool) -> Report:
        from ..read import read_pages
        from .pages import parse, with_references

        parsed = [parse(file, source) for file, source in sources.items()]
        pages = with_references([page for page, _ in parsed], others)
        if len(pages) > len(parsed):
            pages.sort(key=lambda page: Path(page.file).resolve())
        reading = read_pages(pages)
        reading = replace(reading, problems=(*(item for _, found in parsed for item in found), *reading.problems))
        return self._decide(reading, jobs, lambda place: place.file in sources)

    def _decide(self, reading: Reading, jobs: Jobs, wanted: Callable[[Place], bool]) -> Report:
        from .decide import decide

        try:
            return decide(reading, jobs, self.settings.allow_tested, wanted)
        except BaseException:  # what the workers still hold belongs to no run
            self._workers.close()
            raise


def _pages(sources: Mapping[str, str], documents: bool) -> tuple[Page, ...]:
    if not documents:
        return tuple(Page(file, source) for file, source in sources.items())
    from .pages import parse

    return tuple(parse(file, source)[0] for file, source in sources.items())
