"""Faults that only show when a page is printed."""

from collections.abc import Iterator
from pathlib import Path

from .data import Element, Problem, Report, local_address
from .files import Unpublishable, attachment, load_image, require_exact_name
from .formulas.mathml import typesetting_error
from .formulas.rows import cut_rows
from .links import is_built, is_page, resolve
from .outline import Chapter, Outline


def site_problems(report: Report, root: Path, overrides: Path | None = None) -> tuple[Problem, ...]:
    """Images and linked files that cannot be published, links to missing pages, and formulas that cannot be typeset."""
    outline = Outline(report.pages)
    reported = {claim.site.formula for claim in report.claims if not claim.passed}
    return tuple(
        problem
        for chapter in outline.chapters
        for element in (chapter.page.document or chapter.document).walk()
        if element.place not in reported
        for problem in _problems(element, chapter, outline, root, overrides)
    )


def _problems(
    element: Element, chapter: Chapter, outline: Outline, root: Path, overrides: Path | None
) -> Iterator[Problem]:
    if element.kind == "image":
        source = element.attributes.get("src", "")
        try:
            load_image(source, chapter, root)
        except Unpublishable as fault:
            yield Problem(element.place, "image", f"The image `{source[:200]}` {fault}.", fault.hint)
    elif element.kind == "link":
        yield from _link_problems(element, chapter, outline, root, overrides)
    elif element.kind == "math":
        displayed = "display" in element.attributes
        cells = [cell for row in cut_rows(element.text) for cell in row.cells] if displayed else [element.text]
        if error := next(filter(None, map(typesetting_error, cells)), ""):
            yield Problem(element.place, "typesetting", f"This formula cannot be typeset. {error}", "Mend its LaTeX.")


def _link_problems(
    link: Element, chapter: Chapter, outline: Outline, root: Path, overrides: Path | None
) -> Iterator[Problem]:
    """Ids are checked as the pages are read, since they may stand on a page that is not in the report."""
    if not (href := link.attributes.get("href", "")):
        yield Problem(link.place, "broken-link", "This link has no address.", "Write one between the round brackets.")
    address = local_address(href)
    if not address or not address.path or resolve(href, chapter, outline):
        return
    try:
        if is_page(address.path):  # one that exists may just have been left out of this run
            require_exact_name(chapter.path.parent / address.path)
        elif not is_built(address.path, chapter, outline, overrides):
            attachment(address.path, chapter, root)
    except Unpublishable as fault:
        kind = "page" if is_page(address.path) else "file"
        yield Problem(link.place, "broken-link", f"The {kind} `{address.path[:200]}` {fault}.", fault.hint)
