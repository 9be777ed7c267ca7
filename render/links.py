"""Where a page's links lead among the pages."""

import os
from pathlib import Path

from .data import TOP, heading_named, local_address
from .outline import Chapter, Outline, Target

PAGE_SUFFIXES = (".md", ".qmd", ".markdown")
_SHARED_PAGES = ("index.html", "claims.html", "map.html", "search.html")


def is_external(href: str) -> bool:
    return href.lower().startswith(("http://", "https://", "//", "mailto:", "tel:"))


def is_page(path: str) -> bool:
    return path.lower().endswith(PAGE_SUFFIXES)


def resolve(href: str, chapter: Chapter, outline: Outline) -> Target | None:
    """What `#id`, `page.md` or `page.md#id` points to."""
    if not href or not (address := local_address(href)):
        return None
    name, identifier = address
    other = outline.by_path.get(Path(os.path.normpath(chapter.path.parent / name))) if name else chapter
    if not other:
        return None
    written = outline.targets.get(identifier)
    if written and (not name or written.chapter is other):
        return written
    top = Target(other, "", "page", title=other.title)
    if identifier in TOP:
        return top
    if section := next((section for section in other.sections if section.anchor == identifier), None):
        return section
    if heading := other.page.document and heading_named(identifier, other.page.document):
        return outline.placed.get(heading.place) or outline.titled.get(heading.place, top)
    return written


def is_built(path: str, chapter: Chapter, outline: Outline, overrides: Path | None) -> bool:
    """Whether the link names a file of the site as it will be built, such as `claims.html`."""
    name = os.path.normpath(path).replace(os.sep, "/")
    if name in _SHARED_PAGES or any(name in (other.url, other.source_url) for other in outline.chapters):
        return True
    if overrides and name.startswith("assets/"):
        return os.path.isfile(overrides / name)
    # A page may just have been left out of this run.
    stem = name.removesuffix(".html")
    sources = (chapter.path.parent / (stem + suffix) for suffix in PAGE_SUFFIXES)
    left_out = (source for source in sources if source not in outline.by_path)
    return stem != name and "/" not in name and any(map(os.path.isfile, left_out))
