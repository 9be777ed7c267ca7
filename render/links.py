"""Where a page's links and images lead. Nothing outside the project is read, and nothing is fetched."""

import os
from base64 import b64encode
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from urllib.parse import unquote

from .outline import Chapter, Outline, Target

MAX_IMAGE_BYTES = 20_000_000  # a full-page scan is a tenth of this
_IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif", ".svg")
_PAGE_SUFFIXES = (".md", ".qmd", ".markdown")


class BadImage(Exception):
    pass


@dataclass(frozen=True)
class Image:
    url: str
    data: bytes | None  # to be published at `url`


def is_external(href: str) -> bool:
    return href.lower().startswith(("http://", "https://", "mailto:", "tel:"))


def is_page(href: str) -> bool:
    return not is_external(href) and href.partition("#")[0].lower().endswith(_PAGE_SUFFIXES)


def resolve(href: str, chapter: Chapter, outline: Outline) -> Target | None:
    """What `#id`, `page.md` or `page.md#id` points to."""
    name, _, identifier = map(unquote, href.partition("#"))
    other = outline.by_path.get(Path(os.path.normpath(chapter.path.parent / name))) if name else chapter
    if not other:
        return None
    written = outline.targets.get(identifier)
    section = next((section for section in other.sections if section.anchor == identifier), None)
    if found := (section or written if name else written or section):
        return found
    return Target(other, "", "page", title=other.title) if name and not identifier else None


def address(href: str) -> str:
    """A link that is not to one of the pages: kept if it is to the web or relative, dropped for any other scheme."""
    relative = ":" not in href.partition("/")[0] and not href.startswith("#") and not is_page(href)
    return href if is_external(href) or relative else ""


def load_image(source: str, chapter: Chapter, root: Path) -> Image:
    if is_external(source) or source.startswith(("//", "data:")):
        raise BadImage("is not a file of the project, and the site makes no network request")
    try:
        path = (chapter.path.parent / unquote(source)).resolve()
        if not path.is_relative_to(root.resolve()):
            raise BadImage("lies outside the project")
        if path.suffix.lower() not in _IMAGE_SUFFIXES:
            raise BadImage(f"is not one of {', '.join(_IMAGE_SUFFIXES)}")
        if not path.is_file():
            raise BadImage("does not exist")
        if path.stat().st_size > MAX_IMAGE_BYTES:
            raise BadImage(f"is larger than {MAX_IMAGE_BYTES // 1_000_000} MB")
        data = path.read_bytes()
    except (OSError, ValueError, RuntimeError):
        raise BadImage("cannot be read") from None
    if path.suffix.lower() == ".svg":
        # As a file of the site, an SVG that is opened by itself could run its scripts there.
        return Image(f"data:image/svg+xml;base64,{b64encode(data).decode()}", None)
    return Image(f"images/{sha256(data).hexdigest()[:16]}{path.suffix.lower()}", data)
