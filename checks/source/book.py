"""Finds the files of a book and reads them in the order, and with the macros, that a typesetter would."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path
from typing import Literal

from bs4.dammit import UnicodeDammit

from ..audit.options import NoInput, Options
from ..core.document import Place
from ..core.report import Problem
from .formats import latex as tex
from .formats import markdown as markup
from .macros import Expander, Macro, definitions, from_settings
from .positions import File, Source

Dialect = Literal["tex", "markdown", "plain"]
READERS: dict[str, tuple[Dialect, Callable[[File], Source]]] = {
    **dict.fromkeys((".tex", ".ltx", ".latex", ".rnw"), ("tex", tex.printed)),
    **dict.fromkeys((".md", ".markdown", ".myst", ".mdx", ".qmd", ".rmd"), ("markdown", markup.markdown)),
    ".ipynb": ("markdown", markup.notebook),
    **dict.fromkeys((".txt", ".text"), ("plain", markup.plain)),
}
LARGEST_FILE = 50_000_000  # bytes: a long textbook has 3 million, and a notebook full of pictures 20
_MOST_NAMED = 10
_BUILT = frozenset({"node_modules", "_build", "_book", "_site", "_freeze", "site-packages", "renv"})
# Formats that hold a book's text, but that no reader takes. Pictures, data and programs are not worth naming.
_UNREAD = frozenset(
    {".ptx", ".xml", ".cnxml", ".dbk", ".html", ".htm", ".xhtml", ".rst", ".adoc", ".asciidoc", ".org", ".typ"}
    | {".lyx", ".texi", ".pg", ".docx", ".doc", ".odt", ".rtf", ".epub", ".pdf", ".mkd", ".mdown", ".jmd", ".wiki"}
)
_SUFFIXES = {"usepackage": ".sty", "documentclass": ".cls"}


@dataclass(frozen=True)
class Text:
    """A file with what it takes in, as it prints."""

    source: Source
    dialect: Dialect
    aside: bool = False  # a `comment` environment, which may or may not print


class Book:
    def __init__(self, paths: Sequence[Path], options: Options) -> None:
        self.options = options
        self._passed_over: dict[Path, str] = {}
        self.paths = {path.resolve(): path for start in paths for path in self._found(start)}
        if not self.paths:
            raise NoInput(self._nothing_in(paths))
        # A book may take in files from these folders only.
        self.folders = [options.root.resolve(), *((p if p.is_dir() else p.parent).resolve() for p in paths)]
        self.files: dict[Path, File] = {}
        self.problems: list[Problem] = []
        self.missing: list[tuple[Place, str]] = []
        self.excluded: set[str] = set()  # taken in by another file: read for their macros, but not reported on
        self._printed: dict[Path, Source | None] = {}
        self._done: set[Path] = set()

    def _nothing_in(self, paths: Sequence[Path]) -> str:
        names = [str(path) for path in self._passed_over]
        shown = ", ".join(names[:_MOST_NAMED]) + f" and {len(names) - _MOST_NAMED:,} more" * (len(names) > _MOST_NAMED)
        message = f"no file to audit in {', '.join(map(str, paths))}: stepcheck reads {' '.join(READERS)}"
        return message + f". Passed over: {shown}" * bool(names)

    def passed_over(self) -> tuple[tuple[str, str], ...]:
        """The files that may hold text and were not read, each with the reason. Excluded ones are left out."""
        unread = {path: reason for path, reason in self._passed_over.items() if path.resolve() not in self.files}
        return tuple((str(path), reason) for path, reason in unread.items())

    def texts(self) -> Iterator[Text]:
        sources = {key: source for key, path in self.paths.items() if (source := self._read(path))}
        macros = self._shared_macros(sources)
        for key in sorted(sources, key=lambda key: r"\documentclass" not in sources[key].text):
            if key not in self._done:
                self._done.add(key)
                dialect = _reader(key)[0]
                source = sources[key]
                if dialect != "plain":
                    source = Expander(macros, self._includer(self.paths[key])).expand(source)
                yield Text(tex.with_headings(source), dialect)
        yield from self._asides(macros)

    def _asides(self, macros: dict[str, Macro]) -> Iterator[Text]:
        """LaTeX has no `comment` environment of its own. Without the preamble, we cannot know that one is hidden."""
        files = [file for key, file in self.files.items() if _reader(key)[0] == "tex"]
        if not any(tex.loads_comments(file.text) for file in files):
            for file in files:
                for source in tex.comment_environments(file) if "{comment}" in file.text else ():
                    yield Text(Expander(macros, lambda *_: None).expand(source), "tex", aside=True)

    def _found(self, start: Path) -> Iterator[Path]:
        if not start.exists():
            raise NoInput(f"{start} does not exist")
        if start.is_file() and start.suffix.lower() not in READERS:
            raise NoInput(f"cannot audit {start}: stepcheck reads {' '.join(READERS)}")
        if start.is_file() and not self._excluded(start):
            yield start
        for folder, folders, names in os.walk(start, onerror=self._unlisted) if start.is_dir() else ():
            folders[:] = sorted(name for name in folders if name not in _BUILT and not name.startswith("."))
            links = [name for name in folders if Path(folder, name).is_symlink()]
            for path in (Path(folder, name) for name in sorted(names + links) if not name.startswith(".")):
                textual = path.suffix.lower() in READERS or path.suffix.lower() in _UNREAD or path.name in links
                if not textual or self._excluded(path) or self._is_output(path):
                    continue
                if reason := _why_unread(path, start):
                    self._passed_over[path] = reason
                elif path.is_file():
                    yield path

    def _is_output(self, path: Path) -> bool:
        return self.options.output is not None and path.resolve() == self.options.output.resolve()

    def _unlisted(self, error: OSError) -> None:
        if not self._excluded(folder := Path(error.filename)):
            self._passed_over[folder] = "the folder cannot be opened"

    def _excluded(self, path: Path) -> bool:
        relative = Path(os.path.relpath(path, self.options.root))
        names = [name for part in (relative, *relative.parents[:-1]) for name in (part.as_posix(), part.name)]
        globs = [Path(glob).as_posix() for glob in self.options.exclude]
        return any(fnmatch(name, form) for glob in globs for form in (glob, glob.removeprefix("**/")) for name in names)

    def _read(self, path: Path) -> Source | None:
        key = path.resolve()
        if key not in self._printed:
            try:
                self.files[key] = File(str(path), _decoded(path))
                self._printed[key] = _reader(path)[1](self.files[key])
            except (OSError, ValueError, RecursionError) as error:
                self._printed[key] = None
                message = f"This file was not audited: {getattr(error, 'strerror', None) or error}."
                self.problems.append(Problem(Place(str(path), 1), "unreadable-file", message, "Mend it or exclude it."))
        return self._printed[key]

    def _shared_macros(self, sources: dict[Path, Source]) -> dict[str, Macro]:
        """For a chapter read without its preamble: the macros that have one meaning throughout the book."""
        meanings = defaultdict(set)
        for source in sources.values():
            for name, macro in definitions(source.text):
                meanings[name].add(macro)
        shared = {name: next(iter(macros)) for name, macros in meanings.items() if len(macros) == 1}
        return shared | from_settings(self.options.macros)

    def _includer(self, main: Path) -> Callable[[str, str, Source, int], Source | None]:
        taken: set[Path] = set()  # a document takes in each file once, which also ends any loop

        def include(command: str, name: str, source: Source, offset: int) -> Source | None:
            place = source.place(offset)
            path = self._locate(name, _SUFFIXES.get(command, ".tex"), [main.parent, Path(place.file).parent])
            if path is None:
                if command not in _SUFFIXES:
                    self.missing.append((place, name))
                return None
            key = path.resolve()
            if key in taken or key == main.resolve():
                return None
            taken.add(key)
            self._done.add(key)
            if self._excluded(path):
                self.excluded.add(str(path))
            return self._read(self.paths.get(key, path))

        return include

    def _locate(self, name: str, suffix: str, folders: list[Path]) -> Path | None:
        for folder in [*folders, self.options.root]:
            for spelling in (name.strip('"') + suffix, name.strip('"')):
                path = Path(os.path.normpath(folder / spelling))
                if os.path.isfile(path) and any(map(path.resolve().is_relative_to, self.folders)):
                    return path
        return None


def _why_unread(path: Path, start: Path) -> str:
    if not path.exists():
        return "the link leads nowhere"
    if not path.resolve().is_relative_to(start.resolve()):
        return "the link leads out of the folder"
    if path.suffix.lower() in _UNREAD:
        return f"stepcheck does not read {path.suffix.lower()} files"
    return ""


def _reader(path: Path) -> tuple[Dialect, Callable[[File], Source]]:
    return READERS.get(path.suffix.lower(), READERS[".tex"])


def _decoded(path: Path) -> str:
    if path.stat().st_size > LARGEST_FILE:
        raise ValueError(f"it is larger than {LARGEST_FILE // 10**6} MB")
    content = path.read_bytes() or b"\n"  # an empty result would be logged as a failure
    return UnicodeDammit(content, user_encodings=["utf-8", "cp1252", "latin-1"]).unicode_markup or ""
