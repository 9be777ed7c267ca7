"""A report with its `solution` blocks cut out, so that no later step can leak one."""

from dataclasses import replace

from .data import Element, Page, Place, Report


def without_solutions(report: Report) -> Report:
    lines = {page.file: _solution_lines(page.document) for page in report.pages if page.document}

    def kept(place: Place) -> bool:
        return place.line not in lines.get(place.file, ())

    def pruned(element: Element) -> Element:
        return replace(element, children=tuple(pruned(child) for child in element.children if kept(child.place)))

    def page_without(page: Page) -> Page:
        source = (line if kept(Place(page.file, n)) else "" for n, line in enumerate(page.source.split("\n"), 1))
        return Page(page.file, "\n".join(source), pruned(page.document) if page.document else None)

    gone = {claim.id for claim in report.claims if not kept(claim.site.place)}
    # A proof that went through a solution's steps would quote them in its trace.
    claims = (
        replace(claim, outcome=replace(claim.outcome, trace=())) if gone.intersection(claim.outcome.facts) else claim
        for claim in report.claims
        if claim.id not in gone
    )
    return replace(
        report,
        pages=tuple(map(page_without, report.pages)),
        claims=tuple(claims),
        values=tuple(value for value in report.values if kept(value.site.place)),
        series=tuple(series for series in report.series if kept(series.span)),
        notes=tuple(note for note in report.notes if kept(note.place)),
    )


def _solution_lines(document: Element) -> set[int]:
    """The lines of each solution, and of the footnotes to which only solutions refer."""
    elements = list(document.walk())
    lines = {n for block in elements if block.kind == "block" and "solution" in block.classes for n in _lines(block)}
    references = [element for element in elements if element.kind == "footnote-reference"]
    private = {reference.attributes["label"] for reference in references}
    private -= {reference.attributes["label"] for reference in references if reference.place.line not in lines}
    notes = [note for note in elements if note.kind == "footnote" and note.attributes.get("label") in private]
    return lines.union(*map(_lines, notes))


def _lines(element: Element) -> range:
    return range(element.place.line, int(element.attributes.get("last-line", 0) or last_line(element)) + 1)


def last_line(element: Element) -> int:
    return max(part.place.line + part.text.count("\n") for part in element.walk())
