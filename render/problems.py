"""Faults that only show when a page is printed."""

import os
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from .data import Element, Problem, Report
from .links import BadImage, is_page, load_image, resolve
from .mathml import typesetting_error
from .outline import Chapter, Outline
from .rows import cut_rows


def site_problems(report: Report, root: Path) -> tuple[Problem, ...]:
    """Images that cannot be published, links to missing pages, and formulas that cannot be typeset."""
    outline = Outline(report.pages)
    reported = {claim.site.formula for claim in report.claims if not claim.passed}
    return tuple(
        problem
        for chapter in outline.chapters
        for element in chapter.document.walk()
        if element.place not in reported
        for problem in _problems(element, chapter, outline, root)
    )


def _problems(element: Element, chapter: Chapter, outline: Outline, root: Path) -> Iterator[Problem]:
    if element.kind == "image":
        source = element.attributes.get("src", "")
        try:
            load_image(source, chapter, root)
        except BadImage as fault:
            hint = "Keep the image in the project, and give its path from this page."
            yield Problem(element.place, "image", f"The image `{source[:200]}` {fault}.", hint)
    elif element.kind == "link":
        href = element.attributes.get("href", "")
        # A page that exists may just have been left out of this run.
        missing = is_page(href) and not resolve(href, chapter, outline) and not _exists(href, chapter)
        if missing:
            yield Problem(element.place, "broken-link", f"There is no page `{href}`.", "Give its path from this page.")
    elif element.kind == "math":
        displayed = "display" in element.attributes
        cells = [cell for row in cut_rows(element.text) for cell in row.cells] if displayed else [element.text]
        if error := next(filter(None, map(typesetting_error, cells)), ""):
            yield Problem(element.place, "typesetting", f"This formula cannot be typeset. {error}", "Mend its LaTeX.")


def _exists(href: str, chapter: Chapter) -> bool:
    return os.path.isfile(chapter.path.parent / unquote(href.partition("#")[0]))
