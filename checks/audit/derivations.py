"""Symbolic formulas under a `stepcheck: given` comment, which are read and decided as those of a page are."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from ..core.document import Element, Place
from ..core.reading import Reading
from ..core.report import Outcome, Page, Problem, Report, Result, Site
from ..read import read_pages
from ..source.positions import HEADING, Source
from .infer.passages import Formula, formulas

Decide = Callable[[Reading], Report]
_LINE = re.compile(r"given\b", re.IGNORECASE)
_UNDONE = Outcome("unread", code="same-slip", reason="It only undoes the wrong step before it.")


def _undoes(second: Result, first: Result) -> bool:
    """A wrong member breaks the links on both its sides, and is one slip."""
    one, other = first.outcome.witness, second.outcome.witness
    beside = first.site.formula == second.site.formula and first.site.end > second.site.start
    return bool(beside and one and other and one.sides and one.sides == other.sides[::-1])


class Derivations:
    """Collects the stretches of a book as pages. A formula's `Place` there is its number in `origins`."""

    def __init__(self) -> None:
        self.pages: list[Page] = []
        self.origins: list[tuple[Source, int]] = []
        self.givens: set[str] = set()  # the numbers of the formulas that stand in comments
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
        self.givens.update(given.place.file for given in givens)
        if not givens:
            hint = "Write each between dollar signs: `stepcheck: given $x > 0$, $n \\in \\mathbb{N}$`."
            self.problems.append(Problem(source.place(offset), "bad-comment", "This comment declares nothing.", hint))
        return Element("block", Place("", 1), tuple(givens), attributes={"class": "given"})

    def decided(self, decide: Decide) -> Iterator[Result]:
        """The links of the formulas whose letters are all declared. Faults in the comments are added to `problems`."""
        reading = read_pages(self.pages)
        open_ended = {
            claim.site.formula for claim in reading.claims if claim.unread and claim.unread.code == "undeclared"
        }
        read = {c.id: c for c in reading.claims if c.statement and c.site.formula not in open_ended}
        claims = [replace(claim, supports=tuple(filter(read.__contains__, claim.supports))) for claim in read.values()]
        faults = tuple(problem for problem in reading.problems if problem.place.file in self.givens)
        report = decide(Reading((), tuple(claims), reading.premises, problems=faults))
        self.problems += [replace(problem, place=self._real(problem.place), end=None) for problem in report.problems]
        for before, result in zip([None, *report.claims], report.claims):
            if before and _undoes(result, before):
                result = replace(result, outcome=_UNDONE)
            site = result.site
            place, start, end, formula = map(self._real, (site.place, site.start, site.end, site.formula))
            yield replace(result, site=Site(place, start, end, formula, site.span))

    def _real(self, place: Place) -> Place:
        source, start = self.origins[int(place.file)]
        return source.place(start + place.column - 1)
