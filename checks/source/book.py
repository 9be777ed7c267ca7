"""Reads the files of a book in the order, and with the macros, that a typesetter would."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from ..core.document import Place
from ..core.report import Problem
from .files import BookFiles, decoded
from .formats import BY_SUFFIX, LATEX, format_of, latex
from .formats.marks import UNCLOSED
from .formulas import Finder
from .macros import PREAMBLES, Expander, Include, Macro, definitions, from_settings
from .positions import DIRECTIVE, WALL, File, Source

_UNCLOSED = re.compile(UNCLOSED)


class Text:
    """A file with what it takes in, as it prints, and its formulas and its comments to stepcheck."""

    def __init__(self, source: Source, finder: Finder, aside: bool = False) -> None:
        self.source = source
        self.formulas = list(finder.formulas(source.text))
        self.comments: list[re.Match[str]] = list(DIRECTIVE.finditer(source.text))
        self.aside = aside  # it is a `comment` environment, which may or may not print


class Book:
    """The other attributes fill as `texts` is gone through. `macros` are those of the settings."""

    def __init__(self, found: BookFiles, macros: Mapping[str, str]) -> None:
        self.files: dict[Path, File] = {}
        self.problems: list[Problem] = []
        self.missing: list[tuple[Place, str]] = []  # each `\input` of a file that is not there
        self.excluded: set[str] = set()  # taken in by another file: read for their macros, but not reported on
        self._found = found
        self._macros = from_settings(macros)
        self._printed: dict[Path, Source | None] = {}
        self._done: set[Path] = set()
        self._unread: dict[str, str] = {}  # files of which some or all turned out to be unread, with the reason

    def passed_over(self) -> tuple[tuple[str, str], ...]:
        """The files that may hold text and were not read to the end, each with the reason, unless excluded."""
        found = self._found.passed_over.items()
        reasons = self._unread | {str(path): reason for path, reason in found if path.resolve() not in self.files}
        return tuple((name, reason) for name, reason in reasons.items() if not self._found.is_excluded(Path(name)))

    def texts(self) -> Iterator[Text]:
        """Each main file with its chapters, then the files that none took in, then the `comment` environments."""
        paths = self._found.paths
        sources = {key: source for key, path in paths.items() if (source := self._read(path))}
        macros = _shared_macros(sources.values()) | self._macros
        for key in sorted(sources, key=lambda key: r"\documentclass" not in sources[key].text):
            if key in self._done:
                continue
            self._done.add(key)
            source, written_in = sources[key], format_of(key)
            if written_in.has_macros:
                source = Expander(macros, self._includer(paths[key])).expand(source)
            yield Text(latex.with_headings(source), written_in.finder)
        yield from self._asides(macros)

    def _asides(self, macros: dict[str, Macro]) -> Iterator[Text]:
        """LaTeX has no `comment` environment of its own. Without the preamble, we cannot know that one is hidden."""
        files = [file for key, file in self.files.items() if format_of(key) is LATEX]
        if any(latex.loads_comments(file.text) for file in files):
            return
        for file in files:
            for source in latex.comment_environments(file):
                yield Text(Expander(macros).expand(source), LATEX.finder, aside=True)

    def _read(self, path: Path) -> Source | None:
        """What the file prints. If it cannot be read, that is added to `problems`."""
        key = path.resolve()
        if key not in self._printed:
            try:
                self.files[key] = File(str(path), decoded(path))
                self._printed[key] = self._noting_unclosed(format_of(path).printed(self.files[key]))
            except (OSError, ValueError, RecursionError) as error:
                self._printed[key] = None
                message = f"This file was not audited: {getattr(error, 'strerror', None) or error}."
                self.problems.append(Problem(Place(str(path), 1), "unreadable-file", message, "Mend it or exclude it."))
        return self._printed[key]

    def _noting_unclosed(self, source: Source) -> Source:
        """The text without the marks of blocks that are never closed. The first of them is noted."""
        if mark := _UNCLOSED.search(source.text):
            place = source.place(mark.start())
            self._unread[place.file] = f"the block that opens on line {place.line} is never closed"
        return source.sub(_UNCLOSED, lambda _: WALL)

    def _includer(self, main: Path) -> Include:
        taken = {main.resolve()}  # a document takes in each file once, which also ends any loop

        def include(command: str, name: str, place: Place) -> Source | None:
            path = self._found.locate(name, PREAMBLES.get(command, ".tex"), [main.parent, Path(place.file).parent])
            if path is None:
                if command not in PREAMBLES:
                    self.missing.append((place, name))
                return None
            may_be_latex = command in PREAMBLES or format_of(Path(place.file)) is LATEX
            if path.suffix.lower() not in BY_SUFFIX and not may_be_latex:
                self._unread[str(path)] = f"stepcheck does not read {path.suffix or 'such'} files"
                return None
            key = path.resolve()
            if key in taken:
                return None
            taken.add(key)
            self._done.add(key)
            if self._found.is_excluded(path):
                self.excluded.add(str(path))
            return self._read(self._found.paths.get(key, path))

        return include


def _shared_macros(sources: Iterable[Source]) -> dict[str, Macro]:
    """For a chapter read without its preamble: the macros that have one meaning throughout the book."""
    meanings = defaultdict(set)
    for source in sources:
        for name, macro in definitions(source.text):
            meanings[name].add(macro)
    return {name: macros.pop() for name, macros in meanings.items() if len(macros) == 1}
