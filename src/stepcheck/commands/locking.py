"""Builds into one folder take turns."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import click
from filelock import BaseFileLock, FileLock, Timeout

from stepcheck.checks import run

_ATTEMPTS = 10  # a first build that fails removes the folder, perhaps just as another comes to lock it


@contextmanager
def turn(out: Path) -> Iterator[None]:
    """Hold the site's folder, from before the pages are read, so that the last build to write has the newest ones."""
    file, existed = out / run.SITE_LOCK, out.exists()
    lock = FileLock(file)
    if not _acquired(lock, blocking=False):
        click.echo(f"Waiting for another build into {out}.", err=True)
        _acquired(lock, blocking=True)
    try:
        yield
    finally:
        with suppress(OSError):  # Windows removes the file itself, on release
            file.unlink()  # a waiting build notices that its file is gone, and makes another
        lock.release()
        if not existed:
            with suppress(OSError):  # it goes only if nothing was written
                out.rmdir()


def _acquired(lock: BaseFileLock, blocking: bool, attempts: int = _ATTEMPTS) -> bool:
    """Take the lock, trying again if its folder vanishes. False if another build holds it."""
    try:
        lock.acquire(blocking=blocking)
    except Timeout:
        return False
    except (FileNotFoundError, FileExistsError):
        if not attempts:
            raise
        return _acquired(lock, blocking, attempts - 1)
    return True
