"""The pages that a site on disk was made from, so that building a part of it keeps the rest."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from stepcheck.checks import run
from stepcheck.checks.core import settings, site_files


def with_other_chapters(path: Path, out: Path, chosen: settings.Settings) -> tuple[Path, ...]:
    """What to build for a page or a folder: it, and the chapters of the site in `out` that stand outside it.

    Those are checked again, so the site has no stale tick. No page joins the site unless it was named.
    """
    asked = _pages(path, chosen)
    names = _names(out / site_files.PAGE_RECORD) or _pages_by_chapter_names(path, out, chosen)
    folder, held = _nearest_holder(names, path)
    if 2 * len(held) < len(names):  # the site was made from other pages than those around here
        if path.is_file() and len(names) > 1:
            raise settings.UsageError(
                f"{out} holds {len(names)} chapters that would be lost, as their pages were not found around {path}. "
                "Build their whole folder, or name another site with --out."
            )
        return (path,)
    if all(page.is_relative_to(os.path.abspath(path)) for page in held):
        return (path,)
    kept = [page for page in _pages(folder, chosen) if page in held or page in asked]
    return tuple(Path(os.path.relpath(page)) for page in dict.fromkeys([*kept, *asked]))


def _pages(path: Path, chosen: settings.Settings) -> list[Path]:
    """The absolute paths of the pages at the path, readable or not."""
    return [Path(os.path.abspath(file)) for file in run.gather([path], chosen).files]


def _pages_by_chapter_names(path: Path, out: Path, chosen: settings.Settings) -> list[str]:
    """For a site without a record: the pages around the path that its chapters are named after."""
    views = [name for name in _names(out / site_files.MANIFEST) if name.endswith(site_files.SOURCE_VIEW)]
    chapters = [view.removesuffix(site_files.SOURCE_VIEW) for view in views]
    if len(chapters) < 2:  # an only page is called `index`, whatever its name
        return []
    sources = run.gather([path], chosen)
    names = sorted(site_files.relative_names([*sources.asked, *sources.others]))
    pages = {site_files.chapter_name(os.path.splitext(name)[0]): name for name in names}
    return [pages.get(name) or pages.get(name.removesuffix("-page"), f"{name}.md") for name in chapters]


def _names(file: Path) -> list[str]:
    with suppress(OSError):
        return site_files.read_names(file) or []
    return []


def _nearest_holder(names: Sequence[str], path: Path) -> tuple[Path, set[Path]]:
    """The nearest folder at or above the path that has the most of these pages, and those that it has."""
    start = Path(os.path.abspath(path))
    found = {top: {top / name for name in names if os.path.isfile(top / name)} for top in (start, *start.parents)}
    return max(found.items(), key=lambda item: len(item[1]))
