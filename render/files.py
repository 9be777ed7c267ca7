"""The images and other files that a page may publish. Nothing outside the project is read, and nothing is fetched."""

import os
import re
from base64 import b64encode
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from urllib.parse import quote

from .data import MANIFEST, PAGE_SUFFIXES, local_address, read_names
from .outline import Chapter

MAX_IMAGE_BYTES = 20_000_000  # a full-page scan is a tenth of this
MAX_FILE_BYTES = 100_000_000  # a site is held in memory while it is built
_IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif", ".svg")
_SOURCE_NAME = re.compile(rf".*({'|'.join(map(re.escape, (*PAGE_SUFFIXES, '.rmd')))})\b.*", re.IGNORECASE)
# What a browser or a web server may run: by its name or, for markup under any name, by how it starts.
_ACTIVE_SUFFIX = re.compile(r"\.([sxmp]?html?|xht|mht|svgz?|xml|xslt?|[mc]?js|php\d?|aspx?|jsp|cgi)", re.IGNORECASE)
_MARKUP = re.compile(rb"[\s\0\xef\xbb\xbf\xfe\xff]*<")
_GIVE_PATH = "Keep it in the project, and give its path from this page."


class Unpublishable(Exception):
    """The fault completes a sentence about the file."""

    def __init__(self, fault: str, hint: str = _GIVE_PATH) -> None:
        super().__init__(fault)
        self.hint = hint


@dataclass(frozen=True)
class Image:
    url: str
    data: bytes | None  # to be published at `url`


@dataclass(frozen=True)
class Attachment:
    path: Path
    name: str  # in the site
    download: str  # if it is published as text so that it cannot run, the name to save it under

    @property
    def url(self) -> str:
        return quote(self.name)


def load_image(source: str, chapter: Chapter, root: Path) -> Image:
    """An image of the project, named after its content so that a browser never shows a stale one."""
    if not (address := local_address(source)):
        raise Unpublishable("is not a file of the project, and the site makes no network request")
    path = _project_file(address.path, chapter, root, MAX_IMAGE_BYTES)
    if path.suffix.lower() not in _IMAGE_SUFFIXES:
        raise Unpublishable(f"is not one of {', '.join(_IMAGE_SUFFIXES)}")
    data = read(path)
    if path.suffix.lower() == ".svg":
        # As a file of the site, an SVG that is opened by itself could run its scripts there.
        return Image(f"data:image/svg+xml;base64,{b64encode(data).decode()}", None)
    return Image(f"images/{sha256(data).hexdigest()[:16]}{path.suffix.lower()}", data)


def attachment(name: str, chapter: Chapter, root: Path) -> Attachment:
    """A linked file, which is published under `files/` at its path within the project."""
    path = _project_file(name, chapter, root, MAX_FILE_BYTES)
    within = path.relative_to(root.resolve())
    if any(part.startswith(".") for part in within.parts):
        raise Unpublishable("is hidden", "A name that starts with a dot is never published: copy it to another.")
    if _SOURCE_NAME.fullmatch(path.name):
        raise Unpublishable("is the source of a page", "Link to the page itself.")
    if any(_was_built(within.relative_to(folder), root / folder) for folder in within.parents[:-1]):
        raise Unpublishable("is in a built site", "Link to the file that it was made from.")
    if _could_run(path):
        inert = within.with_name(path.name.replace(".", "-") + ".txt")
        return Attachment(path, f"files/{inert.as_posix()}", path.name)
    return Attachment(path, f"files/{within.as_posix()}", "")


def _was_built(name: Path, folder: Path) -> bool:
    """Whether a build into the folder wrote this file. A damaged manifest may have listed anything."""
    try:
        listed = read_names(folder / MANIFEST)
    except OSError:
        return True
    return listed is None or name.as_posix() in listed


def _could_run(path: Path) -> bool:
    """Whether a browser or a web server might take the file for a page or a script."""
    if not path.suffix or any(map(_ACTIVE_SUFFIX.fullmatch, path.suffixes)):
        return True
    return bool(_MARKUP.match(read(path, 1024)))


def read(path: Path, size: int = -1) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(size)
    except OSError:
        raise Unpublishable("cannot be read") from None


def _project_file(name: str, chapter: Chapter, root: Path, limit: int) -> Path:
    """The real path of a file that a page names, if it is inside the project and within the limit of bytes."""
    written = chapter.path.parent / name
    try:
        path = written.resolve()
        if not path.is_relative_to(root.resolve()):
            raise Unpublishable("lies outside the project", f"{_GIVE_PATH} A web address starts with `https://`.")
        require_exact_name(written)
        if not path.is_file():
            raise Unpublishable("is not a file", "Link to one file, not to a folder.")
        if path.stat().st_size > limit:
            raise Unpublishable(f"is larger than {limit // 1_000_000} MB", "Publish it elsewhere, and link to that.")
    except (OSError, ValueError, RuntimeError):
        raise Unpublishable("cannot be read") from None
    return path


def require_exact_name(path: Path) -> None:
    """Capitals count even where the disk ignores them, so that a page passes on every machine or on none."""
    names = sorted(os.listdir(path.parent)) if os.path.isdir(path.parent) else []
    alike = [name for name in names if name.casefold() == path.name.casefold()]
    if alike and path.name not in alike:
        raise Unpublishable("does not exist", f"Did you mean `{alike[0]}`?")
    if not os.path.exists(path):
        raise Unpublishable("does not exist", f"{_GIVE_PATH} A web address starts with `https://`.")
