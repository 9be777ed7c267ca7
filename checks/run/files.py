"""Finding pages and turning them into text."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from ..core.document import Place
from ..core.references import local_address
from ..core.report import Page, Problem
from ..core.settings import Settings, UsageError

SUFFIXES = (".md", ".markdown", ".qmd")
MAX_BYTES = 2_000_000  # a chapter is about 20 kB, and a page with ten thousand rows of data 300 kB


@dataclass(frozen=True)
class Sources:
    """Texts by file name."""

    asked: dict[str, str]
    others: dict[str, str]  # of the pages that those may refer to
    problems: tuple[Problem, ...]  # with the files that were asked for and could not be read


def gather(paths: Sequence[Path], settings: Settings) -> Sources:
    files = _find(paths, settings)
    nearby = [file for file in _neighbours(paths, settings) if file.resolve() not in files]
    asked, others = ({str(file): _text(file) for file in group} for group in (files.values(), nearby))
    return Sources(
        {file: text for file, text in asked.items() if isinstance(text, str)},
        {file: text for file, text in others.items() if isinstance(text, str)},
        tuple(text for text in asked.values() if isinstance(text, Problem)),
    )


def _find(paths: Sequence[Path], settings: Settings) -> dict[Path, Path]:
    """Each page once: its real path, and the one reached from the arguments."""
    found: dict[Path, Path] = {}
    for path in paths:
        if not path.exists():
            raise UsageError(f"{path} does not exist. Name a page or a folder of pages, or start with `stepcheck init`")
        if not path.is_dir() and (path.suffix.lower() not in SUFFIXES or not path.is_file()):
            kinds = ", ".join(SUFFIXES)
            raise UsageError(f"{path} is not a page ({kinds}). For an existing book, use `stepcheck audit`")
        for page in _walk(path, settings) if path.is_dir() else [path]:
            found.setdefault(page.resolve(), page)
    if not found:
        raise UsageError(f"no pages ({', '.join(SUFFIXES)}) in {', '.join(map(str, paths))}")
    return found


def _neighbours(paths: Sequence[Path], settings: Settings) -> list[Path]:
    """The pages that those at `paths` may refer to: the project's or, outside it, those in the same folder."""
    course = (settings.root / settings.pages).resolve()
    searches = {}
    for path in paths:
        if course in path.resolve().parents:
            searches[course if path.is_absolute() else Path(os.path.relpath(course))] = True
        elif path.is_file():
            searches[path.parent] = False
    return [page for folder, deep in searches.items() for page in _walk(folder, settings, deep)]


def _walk(top: Path, settings: Settings, deep: bool = True) -> Iterator[Path]:
    for path in sorted(top.iterdir()):
        if path.name.startswith(".") or path.name == "node_modules" or _excluded(path, settings):
            continue
        page = path.suffix.lower() in SUFFIXES
        if page and path.is_file():
            if deep or not _escapes(path, top, settings):
                yield _inside(path, top, settings)
        elif deep and path.is_dir() and not path.is_symlink() and not _generated(path, settings):
            yield from _walk(path, settings)


def _generated(folder: Path, settings: Settings) -> bool:
    return (folder / "pyvenv.cfg").exists() or folder.resolve() == (settings.root / settings.out).resolve()


def _excluded(path: Path, settings: Settings) -> bool:
    if not settings.exclude:
        return False
    relative = Path(os.path.relpath(path, settings.root)).as_posix()
    return any(fnmatchcase(name, glob.rstrip("/")) for glob in settings.exclude for name in (relative, path.name))


def _escapes(page: Path, folder: Path, settings: Settings) -> bool:
    return page.is_symlink() and not any(
        page.resolve().is_relative_to(top.resolve()) for top in (folder, settings.root)
    )


def _inside(page: Path, folder: Path, settings: Settings) -> Path:
    """A link could otherwise publish any file that the build can read."""
    if _escapes(page, folder, settings):
        raise UsageError(f"{page} is a link to a file outside the project: copy the file in, or exclude the link")
    return page


def _text(path: Path) -> str | Problem:
    place = Place(str(path), 1)
    try:
        if (size := path.stat().st_size) > MAX_BYTES:
            message = f"The page has {size:,} bytes, and the limit is {MAX_BYTES:,}."
            return Problem(place, "file-too-large", message, "Split it into several pages.")
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        place = Place(str(path), error.object.count(b"\n", 0, error.start) + 1)
        return Problem(place, "unreadable-file", "The page is not UTF-8 text.", "Save it as UTF-8.")
    except OSError as error:
        return Problem(place, "unreadable-file", f"The page cannot be read: {error.strerror}.")


def linked_files(pages: Sequence[Page]) -> list[str]:
    """Where the pages' images and links would lead, taken as files."""
    files = {
        os.path.join(os.path.dirname(page.file), address.path)
        for page in pages
        for element in (page.document.walk() if page.document else ())
        if element.kind in ("image", "link")
        if (address := local_address(element.attributes.get("src") or element.attributes.get("href", "")))
        if address.path
    }
    return sorted(files)


def stamp(file: str) -> str:
    """Changes when the file comes, goes, moves or is written to."""
    try:
        status = os.stat(file)
    except (OSError, ValueError):
        return ""
    return f"{os.path.realpath(file)} {status.st_mode} {status.st_size} {status.st_mtime_ns}"
