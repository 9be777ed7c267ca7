"""How far each given reaches: to the end of its block, paragraph, list item or case."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from ...core.document import Place
from ...core.reading import Premises
from ...core.statement import Given
from ..meaning.scope import Scope
from ..meaning.with_data import context_of


@dataclass
class Extent:
    """The scope at one point of a page. Each time that some givens end, they are noted in `premises`."""

    premises: list[Premises]
    scope: Scope = field(default_factory=Scope)
    case: tuple[Given, ...] = ()  # the conditions of "If [x > 0], then …", which hold until another case starts
    _page: Scope | None = None  # the page's own scope, while a span's givens hold for one paragraph
    _range: tuple[Place, Scope, list[str]] | None = None  # one that trails a given: its place, outer scope and indices

    def note_premises(self, outer: Scope) -> None:
        """The givens in force must be able to hold together, if any are new since `outer`."""
        scope = self.scope
        if scope.givens and (scope.givens, scope.data) != (outer.givens, outer.data):
            self.premises.append(Premises(context_of(scope), scope.places))

    @contextmanager
    def block(self, start: Scope) -> Iterator[None]:
        outer, case = self.scope, self.case
        self.scope, self.case = start.inner(), ()
        yield
        self.note_premises(start)
        self.scope, self.case = outer, case

    def start_span(self) -> None:
        """At top level, a span's givens hold to the end of the paragraph."""
        if not self.scope.depth and not self._page:
            self._page, self.scope = self.scope, self.scope.inner()

    def end_paragraph(self) -> None:
        if self._page:
            self.leave_for(self._page)
            self._page, self.case = None, ()

    def leave_for(self, outer: Scope) -> None:
        self.note_premises(outer)
        self.scope = self.scope.left_for(outer)

    @contextmanager
    def aside(self) -> Iterator[None]:
        """A footnote, a list item or the like, which does not end the paragraph or the case round it."""
        page, case = self._page, self.case
        self._page, self.case = None, ()
        yield
        self.end_paragraph()
        self._page, self.case = page, case

    def conditions_since(self, outer: Scope) -> tuple[Given, ...]:
        """The new givens, if they are conditions alone: they declare no letter and fix no data."""
        if (self.scope.variables, self.scope.data) != (outer.variables, outer.data):
            return ()
        return tuple(given for given in self.scope.givens[len(outer.givens) :] if given not in outer.givens)

    def end(self, conditions: tuple[Given, ...]) -> None:
        self.note_premises(Scope())
        self.scope = self.scope.without_givens(conditions)

    def end_case(self) -> None:
        self.end(self.case)
        self.case = ()

    def start_range(self, written: Place, indices: list[str]) -> None:
        """A range that trails formulas in a given is taken before them, and ends where it is written."""
        self._range = written, self.scope, indices

    def end_range(self, reached: Place | None = None) -> None:
        if self._range:
            written, outer, indices = self._range
            if reached is None or reached > written:
                self.scope, self._range = self.scope.with_ranges_ended(outer, indices), None
