"""The pages that a site on disk was made from, so that building a part of it keeps the rest."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from stepcheck.checks import run
from stepcheck.checks.core import settings, site_files


def recorded_names(pages: Sequence[str], chosen: settings.Settings) -> list[str]:
    """What a site calls its pages: their paths from the project's root, unless none is among the project's pages."""
    if not any(_is_in_project(Path(page), chosen) for page in pages):
        return site_files.relative_names(pages)
    return [_name_from_root(Path(page), chosen) for page in pages]


def with_other_chapters(path: Path, out: Path, chosen: settings.Settings) -> tuple[Path, ...]:
    """What to build for a page or a folder: it, and the chapters of the site in `out` that stand outside it.

    Those are checked again, so the site has no stale tick. No page joins the site unless it was named.
    """
    asked = _pages(path, chosen)
    record = _names(out / site_files.PAGE_RECORD)
    project = _project_pages(chosen)
    if record:
        own = [page for page in project if _name_from_root(page, chosen) in record]
    else:
        own = _pages_named_as_chapters(project, out)
    if not own:
        kept = _chapters_around(path, record or _pages_by_chapter_names(path, out, chosen), out, chosen)
    elif _is_in_project(path, chosen) or any(_name_from_root(page, chosen) in record for page in asked):
        kept = own + _chapters_outside_project(record, chosen)
    elif set(own) <= set(asked):
        kept = []
    else:
        raise settings.UsageError(
            f"{out} holds chapters from {chosen.pages} that would be lost, as {path} is not among those pages. "
            "Name another site with --out, or delete this one first."
        )
    pages = {page.resolve(): page for page in [*kept, *asked]}
    if len(pages) == len(asked):
        return (path,)
    return tuple(Path(os.path.relpath(page)) for page in pages.values())


def _is_in_project(path: Path, chosen: settings.Settings) -> bool:
    return path.resolve().is_relative_to((chosen.root / chosen.pages).resolve())


def _name_from_root(page: Path, chosen: settings.Settings) -> str:
    return Path(os.path.relpath(page.parent.resolve() / page.name, chosen.root.resolve())).as_posix()


def _project_pages(chosen: settings.Settings) -> list[Path]:
    with suppress(settings.UsageError):  # there may be none
        return _pages(chosen.root / chosen.pages, chosen)
    return []


def _chapters_outside_project(record: Sequence[str], chosen: settings.Settings) -> list[Path]:
    """The other pages of a site that was built from a folder above the project's pages."""
    if all(_is_in_project(chosen.root / name, chosen) for name in record):
        return []
    return [page for page in _pages(chosen.root, chosen) if _name_from_root(page, chosen) in record]


def _chapters_around(path: Path, names: Sequence[str], out: Path, chosen: settings.Settings) -> list[Path]:
    """For a site of other pages than the project's: those of them that are found around the path."""
    folder, held = _nearest_holder(names, path)
    if 2 * len(held) < len(names):  # the site was made from other pages than those around here
        if path.is_file() and len(names) > 1:
            raise settings.UsageError(
                f"{out} holds {len(names)} chapters that would be lost, as their pages were not found around {path}. "
                "Build their whole folder, or name another site with --out."
            )
        return []
    if all(page.is_relative_to(os.path.abspath(path)) for page in held):
        return []
    return [page for page in _pages(folder, chosen) if page in held]


def _chapter_names(out: Path) -> list[str]:
    """The names of the chapters that a manifest lists. An only page is called `index`, which tells nothing."""
    views = [name for name in _names(out / site_files.MANIFEST) if name.endswith(site_files.SOURCE_VIEW)]
    return [view.removesuffix(site_files.SOURCE_VIEW) for view in views] if len(views) > 1 else []


def _pages_named_as_chapters(pages: Sequence[Path], out: Path) -> list[Path]:
    """For a site without a record: the pages that its chapters are named after, in the folder that has most of them."""
    chapters = {name for chapter in _chapter_names(out) for name in (chapter, chapter.removesuffix("-page"))}
    by_folder: dict[Path, list[Path]] = {}
    for page in pages:
        for folder in page.parents:
            if site_files.chapter_name(page.relative_to(folder).with_suffix("").as_posix()) in chapters:
                by_folder.setdefault(folder, []).append(page)
    return max(by_folder.values(), key=len, default=[])


def _pages(path: Path, chosen: settings.Settings) -> list[Path]:
    """The absolute paths of the pages at the path, readable or not."""
    return [Path(os.path.abspath(file)) for file in run.gather([path], chosen).files]


def _pages_by_chapter_names(path: Path, out: Path, chosen: settings.Settings) -> list[str]:
    """For a site without a record: the pages around the path that its chapters are named after."""
    if not (chapters := _chapter_names(out)):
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
