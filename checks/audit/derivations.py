"""Symbolic formulas under a `stepcheck: given` comment, which are read and decided as those of a page are."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from ..document import Element, Place
from ..reading import Reading
from ..report import Page, Problem, Report, Result, Site
from .passages import Formula, formulas
from .source import HEADING, Source

Decide = Callable[[Reading], Report]
_LINE = re.compile(r"given\b", re.IGNORECASE)


class Derivations:
    """Collects the stretches of a book as pages. A formula's `Place` there is its number in `origins`."""

    def __init__(self) -> None:
        self.pages: list[Page] = []
        self.origins: list[tuple[Source, int]] = []
        self.problems: list[Problem] = []

    def collect(self, source: Source, found: list[Formula], comments: list[re.Match[str]]) -> None:
        if not any(_LINE.match(comment[1]) for comment in comments):
            return
        headings = [match.start() for match in re.finditer(HEADING, source.text)]
        events: list[tuple[int, Formula | re.Match[str] | None]] = [(formula.start, formula) for formula in found]
        events += [(comment.start(), comment) for comment in comments]
        events += [(offset, None) for offset in (*headings, len(source.text))]
        elements: list[Element] = []
        for _, event in sorted(events, key=lambda event: event[0]):
            if isinstance(event, Formula):
                elements += [self._math(source, *event.inner)] if elements else []
            elif event and _LINE.match(event[1]):
                elements.append(self._given(source, event))
            elif elements and (event is None or event[1].lower() == "end"):
                name = str(len(self.pages))
                self.pages.append(Page(name, "", Element("page", Place(name, 1), tuple(elements))))
                elements = []

    def _math(self, source: Source, start: int, end: int) -> Element:
        self.origins.append((source, start))
        return Element("math", Place(str(len(self.origins) - 1), 1), text=source.text[start:end].replace("\n", " "))

    def _given(self, source: Source, comment: re.Match[str]) -> Element:
        offset = comment.start(1)
        givens = [self._math(source, offset + f.inner[0], offset + f.inner[1]) for f in formulas(comment[1], "tex")]
        if not givens:
            hint = "Write each between dollar signs: `stepcheck: given $x > 0$, $n \\in \\mathbb{N}$`."
            self.problems.append(Problem(source.place(offset), "bad-comment", "This comment declares nothing.", hint))
        return Element("block", Place("", 1), tuple(givens), attributes={"class": "given"})

    def decided(self, decide: Decide) -> Iterator[Result]:
        """The links that could be read. Faults in the comments are added to `problems`."""
        from ..read import read_pages

        reading = read_pages(self.pages)
        givens = {
            math.place.file
            for page in self.pages
            if page.document
            for block in page.document.children
            for math in block.children
        }
        faults = tuple(problem for problem in reading.problems if problem.place.file in givens)
        claims = tuple(claim for claim in reading.claims if claim.statement)
        known = {claim.id for claim in claims}
        claims = tuple(
            replace(claim, supports=tuple(name for name in claim.supports if name in known)) for claim in claims
        )
        report = decide(Reading((), claims, reading.premises, problems=faults))
        self.problems += [replace(problem, place=self._real(problem.place), end=None) for problem in report.problems]
        for result in report.claims:
            site = result.site
            places = (self._real(place) for place in (site.place, site.start, site.end, site.formula))
            yield replace(result, site=Site(*places, site.span))

    def _real(self, place: Place) -> Place:
        source, start = self.origins[int(place.file)]
        return source.place(start + place.column - 1)
