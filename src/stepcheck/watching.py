"""Checking again at every save: `serve` and `check --watch`."""

import os
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

import click
import watchfiles

from stepcheck.checks import report, run, settings
from stepcheck.render import SiteError

from . import console, server
from .project import Project

Find = Callable[[], Project]
_QUIET_MS = 15  # an editor saves in several steps: wait until they stop
_TICK_MS = 200  # how often the settings are looked at


def in_terminal(find: Find, form: str, output: Path | None) -> int:
    def show(project: Project, findings: report.Report) -> None:
        _heading()
        console.publish(findings, form, output)

    return _follow(find, show, lambda _: None, lambda: None)


def in_browser(find: Find, port: int | None) -> int:
    preview = server.start(port)

    def show(project: Project, findings: report.Report) -> None:
        preview.show(project.site(findings))
        _heading(f"Serving {preview.url}  ")
        console.publish(findings)

    try:
        return _follow(find, show, lambda text: preview.show(notice=text), lambda: click.echo(f"Serving {preview.url}"))
    finally:
        preview.shutdown()
        preview.server_close()


def _heading(start: str = "") -> None:
    if console.colour():
        click.clear()
    click.echo(f"{start}[{time.strftime('%H:%M:%S')}] Watching for changes; Ctrl-C stops.", err=True)


def _follow(
    find: Find, show: Callable[[Project, report.Report], None], warn: Callable[[str], None], begin: Callable[[], None]
) -> int:
    """Bad usage ends the command only at its start. Later, it is a state that the next save may mend."""

    def complain(error: Exception) -> None:
        expected = isinstance(error, settings.UsageError | SiteError | OSError)
        text = f"error: {error}" if expected else "".join(traceback.format_exception(error))
        click.echo(text, err=True)
        warn(text)

    project = find()
    run.gather(project.paths, project.settings)
    begin()
    with suppress(KeyboardInterrupt):
        while True:
            with run.Session(project.settings, console.Progress()) as session:
                for _ in _saves(project, find):
                    try:
                        _recheck(project, session, show)
                    except Exception as error:
                        complain(error)
            project = _next_project(find, complain)
    return 0


def _recheck(project: Project, session: run.Session, show: Callable[[Project, report.Report], None]) -> None:
    """Verdicts first, since the search for mends takes longer."""
    findings = project.check(session)
    show(project, findings)
    if not findings.passed and (helpful := project.check(session, hints=True)) != findings:
        show(project, helpful)


def _saves(project: Project, find: Find) -> Iterator[None]:
    """Yields once the watch is set, then at each change, until the settings or the folders themselves change."""
    folders = _folders(project)
    changes = watchfiles.watch(
        *folders,
        watch_filter=watchfiles.DefaultFilter(ignore_dirs=(*watchfiles.DefaultFilter.ignore_dirs, run.CACHE_FOLDER)),
        recursive=any(map(Path.is_dir, (*project.paths, project.settings.root / project.settings.pages))),
        step=_QUIET_MS,
        rust_timeout=_TICK_MS,
        yield_on_timeout=True,
        ignore_permission_denied=True,
    )
    for number, changed in enumerate(changes):
        try:
            if find() != project or _folders(project) != folders:
                return
        except (settings.UsageError, OSError):
            return
        if changed or not number:
            yield


def _folders(project: Project) -> dict[Path, int]:
    """What to watch, with each folder's identity: one that is deleted and made again needs a new watch."""
    chosen = project.settings
    folders = [path if path.is_dir() else path.parent for path in project.paths]
    folders += [chosen.root / name for name in (chosen.pages, chosen.templates) if name]
    return {folder: os.stat(folder).st_ino for folder in folders if folder.is_dir()}


def _next_project(find: Find, complain: Callable[[Exception], None]) -> Project:
    said = ""
    while True:
        try:
            return find()
        except (settings.UsageError, OSError) as error:
            if str(error) != said:
                complain(error)
            said = str(error)
            time.sleep(_TICK_MS / 1000)
