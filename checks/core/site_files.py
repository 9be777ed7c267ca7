"""The names of a site's files, and the lists of names that a build keeps among them."""

import json
import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

PAGE_SUFFIXES = (".md", ".markdown", ".qmd")
SOURCE_VIEW = ".source.html"  # ends the name of the file that shows a chapter's Markdown
MANIFEST = ".stepcheck-files.json"  # the files that a build wrote, and so may replace or remove
PAGE_RECORD = ".stepcheck-pages.json"  # the pages that the site was made from


def relative_names(files: Sequence[str]) -> list[str]:
    """The pages' names from the folder that they share, which tell nothing of the machine.

    >>> relative_names(["notes/a.md", "notes/more/b.md"])
    ['a.md', 'more/b.md']
    """
    paths = [Path(os.path.abspath(file)) for file in files]
    folder = os.path.commonpath([path.parent for path in paths] or [Path()])
    return [path.relative_to(folder).as_posix() for path in paths]


def chapter_name(stem: str) -> str:
    """What a page is called in the site, unless the name is taken.

    >>> chapter_name("more/least squares")
    'more-least-squares'
    """
    return re.sub(r"[^\w-]+", "-", stem)


def encode_names(names: Iterable[str]) -> bytes:
    return json.dumps(sorted(names), indent=0).encode()


def read_names(file: Path) -> list[str] | None:
    """The names that a manifest or a record lists: none if there is no such file, and None if it is damaged."""
    try:
        names = json.loads(file.read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        return []
    except ValueError:
        return None
    if not isinstance(names, list):
        return None
    return [name for name in names if isinstance(name, str)]
