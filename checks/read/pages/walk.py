"""The walk through a set of pages that opens scopes and collects their claims."""

from __future__ import annotations

import difflib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

from ...core.document import Element, Place
from ...core.reading import Claim, Drawing, Implied, Premises, Printing, Reading, Rival, Showing
from ...core.report import Note, Outcome, Page, Problem, Role, Site
from ...core.statement import Given
from ...tree import Symbol
from ..formulas.formula import Formula, indices_first, parsed
from ..formulas.links import Link
from ..meaning.degenerate import with_letters_called
from ..meaning.scope import Scope
from ..meaning.with_data import context_of
from ..numbers.prose_units import prose_after
from ..syntax.layout import rows
from ..syntax.lexer import tokenize
from ..syntax.nodes import Syntax, Unreadable
from . import words
from .drawings import Axes, axes_of, drawing
from .facts import Unit, supports
from .implied import dependence_in_words, in_words, logarithms_of_ten
from .quantities import quantity, requests
from .rivals import Readings
from .sentences import Sentences, items_in
from .shown import Printer, refuse_unscaled_percent
from .tables import BadCell, label_cells, with_table
from .unchecked import split_formulas, unchecked_attributes, unchecked_numbers
from .value_tables import in_table

_ROLES: dict[str, Role] = {"refute": "refute", "tested": "tested", "cite": "cite"}
_ANSWERS = {"proof", "solution"}
_INLINE = ("span", "emphasis", "strong", "link")
_DRAWINGS = ("points", "curve")
_CLASSES = ["given", "mention", "figure", "theorem", "lemma", "example", "problem", "remark", "suppose"]
_CLASSES += [*_ROLES, *sorted(_ANSWERS), *_DRAWINGS]


class Setting(NamedTuple):
    """What the blocks and spans round an element say about it."""

    units: tuple[Unit, ...]
    mode: str = "claim"  # or "given" or "mention"
    role: Role = "claim"
    block: Place | None = None
    axes: Axes | None = None  # inside a figure
    before: str = ""  # the prose just before it
    after: str = ""  # and just after it
    first: bool = False  # it starts its paragraph


class Ended(NamedTuple):
    scope: Scope
    unit: Unit


def read_pages(pages: Sequence[Page]) -> Reading:
    """Pages are read in the order given, except that one is read early if another continues a block of it."""
    course = Course(pages)
    for page in pages:
        course.read(page)
    return course.reading()


@dataclass
class Course:
    pages: Sequence[Page]
    walks: dict[str, Walk] = field(default_factory=dict)
    owners: dict[str, Page] = field(default_factory=dict)  # of each id
    ended: dict[str, Ended] = field(default_factory=dict)
    targets: dict[str, list[str]] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)

    def __post_init__(self) -> None:
        for page in self.pages:
            for element in page.document.walk() if page.document else ():
                for name in _ids(element):
                    if name in self.owners and element.kind != "heading":
                        message = f"The id `{name}` is already used in {self.owners[name].file}."
                        self.problems.append(Problem(element.place, "duplicate-id", message, "Rename one of them."))
                    self.owners.setdefault(name, page)

    def read(self, page: Page) -> None:
        if page.file not in self.walks and page.document:
            self.walks[page.file] = Walk(self)
            self.walks[page.file].page(page.document)

    def reading(self) -> Reading:
        walks = [self.walks[page.file] for page in self.pages if page.file in self.walks]
        offered = supports({name: units for walk in walks for name, units in walk.homes.items()}, self.targets)
        return Reading(
            tuple(self.pages),
            tuple(replace(claim, supports=offered[claim.id]) for walk in walks for claim in walk.claims),
            tuple(premises for walk in walks for premises in walk.premises),
            tuple(printing for walk in walks for printing in walk.printings),
            tuple(found for walk in walks for found in walk.drawings),
            tuple(sorted(self.problems, key=lambda problem: problem.place)),
            tuple(note for walk in walks for note in walk.notes),
            tuple(showing for walk in walks for showing in walk.showings),
            tuple(claim for walk in walks for claim in walk.implied),
        )


def _ids(element: Element) -> list[str]:
    return list(dict.fromkeys(f"{element.attributes.get('id', '')} {element.attributes.get('labels', '')}".split()))


@dataclass
class Walk:
    course: Course
    scope: Scope = field(default_factory=Scope)
    claims: list[Claim] = field(default_factory=list)
    homes: dict[str, tuple[Unit, ...]] = field(default_factory=dict)
    premises: list[Premises] = field(default_factory=list)
    printings: list[Printing] = field(default_factory=list)
    drawings: list[Drawing] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    showings: list[Showing] = field(default_factory=list)
    implied: list[Implied] = field(default_factory=list)
    sentences: Sentences = field(init=False)
    footnotes: dict[str, Element] = field(default_factory=dict)  # by label, until each is read where it is first cited
    cited: set[str] = field(default_factory=set)
    case: tuple[Given, ...] = ()  # the conditions of "If [x > 0], then …", which hold until another case starts
    range: tuple[Element, Scope] | None = None  # one that trails a given, and the scope before it
    previous: Ended | None = None  # the block that a proof would belong to
    lasting: Scope | None = None  # the page's scope, while a span's givens hold for one paragraph

    def page(self, document: Element) -> None:
        setting = Setting((Unit(),))
        self.sentences = Sentences(document)
        for element in document.walk():
            if element.kind == "footnote-reference":
                self.cited.add(element.attributes["label"])
            elif element.kind == "footnote" and "label" in element.attributes:
                self.footnotes.setdefault(element.attributes["label"], element)
        self._list(unchecked_attributes(document))
        self._list(split_formulas(document))
        self._list(logarithms_of_ten(document))
        for child in document.children:
            if child.kind == "heading":
                setting, self.previous = Setting((Unit(),)), None
            self.visit(child, setting)
        self._end_of_scope(Scope())

    def visit(self, element: Element, setting: Setting) -> None:
        if setting.mode != "mention":
            self._list(unchecked_attributes(element))
        if element.kind in ("block", "span"):
            self._classed(element, setting)
        elif element.kind == "math":
            self._math(element, setting)
        elif element.kind == "text" and setting.mode != "mention":
            self._list(unchecked_numbers(element, []))
            if self.case and words.NEXT_CASE.search(element.text if setting.first else f"_{element.text}"):
                self._end_of_case()
        elif element.kind == "footnote-reference":
            if note := self.footnotes.pop(element.attributes["label"], None):
                self._aside(note, setting._replace(mode="claim"))
        elif element.kind == "footnote":
            label = element.attributes.get("label")
            if label not in self.cited or self.footnotes.get(label or "", element) is not element:
                self._aside(element, setting)
        elif element.kind in ("item", "cell", "quote") and setting.mode == "claim":
            self._aside(element, setting)
        elif element.kind == "table" and setting.mode == "given":
            self._table(element)
            for cell in label_cells(element):
                self.visit(cell, setting._replace(mode="claim"))
        else:
            if element.kind == "table" and setting.mode == "claim" and setting.role == "claim":
                self._list(in_table(self.scope, element))
            if element.kind == "link" and element.attributes.get("href", "").startswith("#"):
                setting.units[-1].links.append(element.attributes["href"][1:])
            self._children(element, setting)
            if element.kind in ("paragraph", "heading") and self.lasting:
                self._end_of_paragraph(self.lasting)

    def _aside(self, element: Element, setting: Setting) -> None:
        """What a footnote, a list item or a cell assumes ends with it. An item that claims nothing lists a given."""
        outer, lasting, case, claims = self.scope, self.lasting, self.case, len(self.claims) + len(self.printings)
        self.lasting, self.case = None, ()
        self._children(element, setting)
        if self.lasting:
            self._end_of_paragraph(self.lasting)
        assumes = any("given" in part.classes for part in element.walk())
        states = element.kind == "footnote" or self.case or len(self.claims) + len(self.printings) > claims
        if assumes and states and outer.depth:
            self._end_of_scope(outer)
            self.scope = self.scope.left_for(outer)
        self.lasting, self.case = lasting, case

    def _children(self, element: Element, setting: Setting) -> None:
        prose = ["", *(child.text if child.kind == "text" else "" for child in element.children), ""]
        prose[0], prose[-1] = (setting.before, setting.after) if element.kind in _INLINE else ("", "")
        first = setting.first or element.kind not in _INLINE
        for at, (before, child) in enumerate(zip(prose, element.children)):
            after = prose_after(element.children[at + 1 : at + 7], prose[-1])
            self.visit(child, setting._replace(before=before, after=after, first=first))
            first = False

    def _problem(self, place: Place, code: str, message: str, hint: str = "", end: Place | None = None) -> None:
        self.course.problems.append(Problem(place, code, message, hint, end))

    def _fault(self, element: Element, error: Unreadable) -> None:
        start, end = (error.start, error.end) if error.end <= len(element.text) else (0, len(element.text))
        if error.code != "blocked":
            self._problem(element.locate(start), error.code, error.message, error.hint, element.locate(end))

    def _classed(self, element: Element, setting: Setting) -> None:
        classes, first = set(element.classes), len(self.claims)
        for name in sorted(classes.difference(_CLASSES)):
            if close := difflib.get_close_matches(name, _CLASSES, 1, 0.8):
                self._problem(
                    element.place, "unknown-class", f"`{name}` is not a class.", f"Did you mean `{close[0]}`?"
                )
        setting = setting._replace(role=next((_ROLES[c] for c in _ROLES if c in classes), setting.role))
        if "mention" in classes:
            setting = setting._replace(mode="mention")
            self.notes.append(Note("mention", element.place, " ".join(part.text for part in element.walk()).strip()))
        elif "given" in classes and setting.mode != "mention":
            setting = setting._replace(mode="given")
        if kind := next((kind for kind in _DRAWINGS if kind in classes), None):
            self._drawing(element, kind, setting)
        elif element.kind == "block" and "given" not in classes:
            self._block(element, setting)
        elif "given" in classes:
            self._given(element, setting)
        else:
            self._children(element, setting)
        for name in _ids(element):
            self.course.targets[name] = [claim.id for claim in self.claims[first:]]

    def _given(self, element: Element, setting: Setting) -> None:
        if element.kind == "span" and not self.scope.depth and not self.lasting:
            self.lasting, self.scope = self.scope, self.scope.inner()
        outer = self.scope
        self._children(_in_order(element), setting)
        self._end_of_range()
        self._list(dependence_in_words(element) if len(self.scope.laws) > len(outer.laws) + 1 else ())
        only_conditions = (self.scope.variables, self.scope.data) == (outer.variables, outer.data)
        added = self.scope.givens[len(outer.givens) :]
        in_brackets = element.kind == "span" and "(" in setting.before and setting.after.startswith(")")
        if only_conditions and (self.sentences[element.place].trails or in_brackets):
            self.scope = self.scope.without_givens(set(added) - set(outer.givens))
        elif only_conditions and element.kind == "span" and words.OPENS_CASE.search(setting.before):
            self.case += tuple(given for given in added if given not in outer.givens)

    def _end_of_range(self, reached: Place | None = None) -> None:
        """A range that trails formulas in a given is taken before them, and ends where it is written."""
        if self.range and (reached is None or reached > self.range[0].place):
            formula, outer = self.range
            self.scope, self.range = self.scope.with_ranges_ended(outer, _ranged(formula)), None

    def _end_of_case(self) -> None:
        self._end_of_scope(Scope())
        self.scope, self.case = self.scope.without_givens(self.case), ()

    def _block(self, element: Element, setting: Setting) -> None:
        outer, unit, before = self.scope, Unit(), self.previous
        answers = bool(_ANSWERS.intersection(element.classes))
        units = (*setting.units, unit) if setting.block else (unit,)
        if name := element.attributes.get("continues", "").removeprefix("#"):
            before = self._continued(element, name, units)
        if before and (answers or name):
            self.scope = before.scope
        if before and answers:
            unit.proves = before.unit
            before.unit.proofs.append(unit)
        start, self.scope, self.previous = self.scope, self.scope.inner(), None
        case, self.case = self.case, ()
        mode = "claim" if setting.mode == "given" else setting.mode
        axes = axes_of(element) if "figure" in element.classes else setting.axes
        self._children(element, Setting(units, mode, setting.role, element.place, axes))
        self._end_of_scope(start)
        for enclosing in units[:-1]:
            enclosing.links += unit.links
        ended = Ended(self.scope, unit)
        self.course.ended.update(dict.fromkeys(_ids(element), ended))
        self.scope, self.previous, self.case = outer, before if answers else ended, case

    def _continued(self, element: Element, name: str, units: tuple[Unit, ...]) -> Ended | None:
        units[-1].links.append(name)
        if name not in self.course.owners:
            close = difflib.get_close_matches(name, self.course.owners, 1)
            hint = f"Did you mean `{close[0]}`?" if close else "Give a block that id."
            self._problem(element.place, "unknown-id", f"Nothing has the id `{name}`.", hint)
        else:
            self.course.read(self.course.owners[name])
            if name not in self.course.ended:
                hint = (
                    "Continue a block, not a `given`, that ends before this one and does not itself continue this page."
                )
                self._problem(element.place, "unknown-id", f"`{name}` has no scope to continue here.", hint)
        return self.course.ended.get(name)

    def _end_of_scope(self, outer: Scope) -> None:
        scope = self.scope
        if scope.givens and (scope.givens, scope.data) != (outer.givens, outer.data):
            self.premises.append(Premises(context_of(scope), scope.places))

    def _end_of_paragraph(self, lasting: Scope) -> None:
        self._end_of_scope(lasting)
        self.scope, self.lasting, self.case = self.scope.left_for(lasting), None, ()

    def _table(self, table: Element) -> None:
        try:
            self.scope = with_table(self.scope, table)
        except BadCell as bad:
            self._problem(bad.cell.place, bad.error.code, bad.error.message, bad.error.hint)
            families = [name.variable.symbol for name in self.scope.names.values() if name.indices and name.variable]
            spoiled: dict[str | Symbol, str] = dict.fromkeys(families, "This rests on a table that was not read.")
            self.scope = replace(self.scope, spoiled={**self.scope.spoiled, **spoiled})

    def _drawing(self, span: Element, kind: str, setting: Setting) -> None:
        if setting.axes is None:
            self._problem(span.place, "syntax", f"`{kind}` is drawn only inside a `figure` block.")
            return
        try:
            self.drawings.append(drawing(self.scope, span, kind, setting.axes))
        except Unreadable as error:
            if error.code != "blocked":
                self._problem(span.place, error.code, error.message, error.hint)

    def _math(self, element: Element, setting: Setting) -> None:
        self._end_of_range(element.place)
        if setting.mode == "given" and self.sentences[element.place].trails and _ranged(element):
            self.range = element, self.scope
        outer, first, place = self.scope, len(self.claims), element.place
        wording = self.sentences[place]
        silent = setting.mode == "mention" or wording.is_proviso
        unread = Formula(outer, element.text, place, setting.after, wording.provisos)
        mode = None if silent else setting.mode
        readings = Readings(unread, mode, self.sentences)
        formula = readings.usual
        self.scope = formula.scope
        if setting.mode == "given" and wording.called:
            self.scope = with_letters_called(self.scope, element.text, wording.called)
        for error in formula.faults:
            self._fault(element, error)
        for link in formula.links:
            self._claim(element, link, setting, partial(readings.rivals, link))
        for name in _ids(element):
            self.course.targets[name] = [claim.id for claim in self.claims[first:]]
        if mode == "claim" and setting.role == "claim" and wording.worded:
            self.implied += in_words(self.scope, element, wording.worded)
        computed = self._printings(element, setting, readings)
        if not silent:
            self._list(unchecked_numbers(element, _checked(formula, computed)))

    def _claim(self, element: Element, link: Link, setting: Setting, rivals: Callable[[str], Iterator[Rival]]) -> None:
        site = _site(element, link.start, link.right, link.end, setting)
        name, latex = f"{site.place.file}:{site.place.line}:{site.place.column}", element.text[link.start : link.end]
        while name in self.homes:  # `a, b > 0` has one right-hand side
            name += "'"
        if isinstance(error := link.statement, Unreadable):
            start, end = (error.start, error.end) if error.end <= len(element.text) else (link.start, link.end)
            site = _site(element, start, link.right, end, setting)
            outcome = Outcome("unread", reason=error.message, code=error.code, hints=(error.hint,) * bool(error.hint))
            if setting.role == "cite" and error.code in ("unsupported", "unknown-latex"):
                outcome = Outcome("cited", "cited, not read", "Cited, not read: nothing rests on it.")
            claim = Claim(name, site, latex, setting.role, None, outcome)
        else:
            claim = Claim(name, site, latex, setting.role, error, None, (), link.general, link.mirrored, rivals)
            claim = replace(claim, has_units=link.has_units)
        self.claims.append(claim)
        self.homes[name] = setting.units
        for unit in setting.units:
            unit.claims.append(name)

    def _printings(self, element: Element, setting: Setting, readings: Readings) -> list[tuple[int, int]]:
        """Ask for the formula's values, and return their spans."""
        formula = readings.usual
        sites: list[Site] = []
        found: list[Syntax] = []
        try:
            for request in requests(element.text):
                site = _site(element, request.start, request.start, request.end, setting)
                source = element.text[request.args[0].start : request.args[0].end].removeprefix("{")
                source = source[:-1] if element.text[request.args[0].start] == "{" else source
                after = "" if element.text[request.end :].strip() else setting.after
                wanted = quantity(self.scope, request, after)
                if not formula.links:
                    refuse_unscaled_percent(element.text, request, after, wanted.expression)
                self.printings.append(Printing(site, source, wanted))
                sites, found = [*sites, site], [*found, request]
        except Unreadable as error:
            read = (link.statement for link in formula.links)
            if not any(isinstance(other, Unreadable) and other.message == error.message for other in read):
                self._fault(element, error)
            return [(0, len(element.text))]
        if found:
            claims = tuple(self.claims[len(self.claims) - len(formula.links) :])
            write_in = Printer(readings, self.scope, found).write_in
            self.showings.append(Showing(tuple(sites), claims, formula.asserts and setting.mode != "mention", write_in))
        return [site.span for site in sites]

    def _list(self, unchecked: Iterable[Problem | Note | Implied]) -> None:
        for found in unchecked:
            if isinstance(found, Problem):
                self.course.problems.append(found)
            elif isinstance(found, Implied):
                self.implied.append(found)
            else:
                self.notes.append(found)


def _checked(formula: Formula, computed: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """The spans whose numbers are accounted for: in a statement, all but the words at the ends of its rows."""
    if not formula.asserts:
        return computed
    edges = [0, *(edge for word in formula.reasons for edge in (word.start, word.end)), len(formula.source)]
    return list(zip(edges[::2], edges[1::2]))


def _ranged(formula: Element) -> list[str]:
    """The indices that it gives a range."""
    return [item.args[0].key or "" for item in items_in(formula) if item.kind == "range"]


def _in_order(given: Element) -> Element:
    """A `given` with its formulas changing places, so that each index comes before its first use."""

    def syntax_of(element: Element) -> Syntax | None:
        try:
            return parsed(element.text)
        except Unreadable:
            return None

    def formulas(element: Element) -> list[Element]:
        inner = (found for child in element.children if child.kind != "table" for found in formulas(child))
        return [element] if element.kind == "math" else [] if "mention" in element.classes else list(inner)

    def rebuilt(element: Element) -> Element:
        return (
            moved.get(element.place, element)
            if element.kind == "math"
            else replace(element, children=tuple(map(rebuilt, element.children)))
        )

    written = formulas(given)
    moved = {old.place: new for old, new in zip(written, indices_first(written, syntax_of))}
    return rebuilt(given)


def _site(element: Element, start: int, right: int, end: int, setting: Setting) -> Site:
    row = 0
    if "\\\\" in element.text:
        try:
            row = max(
                (n for n, tokens in enumerate(rows(tokenize(element.text))) if tokens and tokens[0].start <= right),
                default=0,
            )
        except Unreadable:
            row = 0
    place, first, last = map(element.locate, (right, start, end))
    return Site(place, first, last, element.place, (start, end), row, setting.block)
