"""How far each given reaches: to the end of its block, paragraph, list item or case."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ...core.document import Place
from ...core.reading import Premises
from ...core.statement import Given
from ...tree import Symbol
from ..meaning.scope import Name, Scope
from ..meaning.with_data import context_of
from .generality import Backdrop


class Supposition(NamedTuple):
    """What one sentence assumes of letters that are declared already. A bare "if" in the prose assumes nothing."""

    sentence: int
    is_branch: bool  # a word such as "if" opened it
    conditions: tuple[Given, ...] = ()
    data: Mapping[Symbol, Name | None] = {}  # the letters that it gives data, with those that they had before

    @property
    def letters(self) -> frozenset[Symbol]:
        return frozenset(self.data).union(*(given.condition.free for given in self.conditions))


class Cases(NamedTuple):
    """The suppositions of a block or a paragraph, and what is left of those that the words have turned from."""

    standing: tuple[Supposition, ...] = ()
    unstated: frozenset[Symbol] = frozenset()  # the letters of those that have ended, until a span speaks of them
    left_behind: frozenset[Symbol] = frozenset()  # the letters whose data stood before "In general"


@dataclass
class Extent:
    """The scope at one point of a page. Each time that some givens end, they are noted in `premises`."""

    premises: list[Premises]
    scope: Scope = field(default_factory=Scope)
    case: tuple[Given, ...] = ()  # the conditions of "If [x > 0], then …", which hold until another case starts
    cases: Cases = field(default_factory=Cases)
    outside_theorem: Mapping[Symbol, Name] = field(default_factory=dict)  # the data that stood before the theorem
    _page: Scope | None = None  # the page's own scope, while a span's givens hold for one paragraph
    _range: tuple[Place, Scope, list[str]] | None = None  # one that trails a given: its place, outer scope and indices

    def note_premises(self, outer: Scope) -> None:
        """The givens in force must be able to hold together, if any are new since `outer`."""
        scope = self.scope
        if scope.givens and (scope.givens, scope.data) != (outer.givens, outer.data):
            self.premises.append(Premises(context_of(scope.interned), scope.places))

    @contextmanager
    def block(self, start: Scope, outside_theorem: Mapping[Symbol, Name]) -> Iterator[None]:
        outer = self.scope, self.case, self.cases, self.outside_theorem
        self.scope, self.case, self.cases, self.outside_theorem = start.inner(), (), Cases(), outside_theorem
        yield
        self.note_premises(start)
        self.scope, self.case, self.cases, self.outside_theorem = outer

    def start_span(self) -> None:
        """At top level, a span's givens hold to the end of the paragraph."""
        if not self.scope.depth and not self._page:
            self._page, self.scope = self.scope, self.scope.inner()

    def end_paragraph(self) -> None:
        if self._page:
            self.leave_for(self._page)
            self._page, self.case = None, ()
        if not self.scope.depth:
            self.cases = Cases()

    def leave_for(self, outer: Scope) -> None:
        self.note_premises(outer)
        self.scope = self.scope.left_for(outer)
        self.cases = self.cases._replace(standing=tuple(filter(self._is_in_force, self.cases.standing)))

    def _is_in_force(self, supposition: Supposition) -> bool:
        has_data = all(self.scope.data.get(symbol) is not old for symbol, old in supposition.data.items())
        return has_data and all(given in self.scope.givens for given in supposition.conditions)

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

    def suppose(self, outer: Scope, sentence: int, is_branch: bool) -> None:
        """Note what a span has added to `outer`, unless it declares a letter."""
        if self.scope.variables != outer.variables:
            return
        conditions = tuple(given for given in self.scope.givens[len(outer.givens) :] if given not in outer.givens)
        fixed = [symbol for symbol, data in self.scope.data.items() if data is not outer.data.get(symbol)]
        new = Supposition(sentence, is_branch, conditions, {symbol: outer.data.get(symbol) for symbol in fixed})
        if not new.letters:
            return
        standing, unstated, left_behind = self.cases
        unstated, left_behind = unstated - new.letters, left_behind - new.letters
        if standing and standing[-1].sentence == sentence and (standing[-1].is_branch or not is_branch):
            last, standing = standing[-1], standing[:-1]
            new = last._replace(conditions=last.conditions + conditions, data={**new.data, **last.data})
        self.cases = Cases((*standing, new), unstated, left_behind)

    def branch(self, sentence: int) -> None:
        """Note an "if", to which a later "otherwise" belongs. It takes the place of any that assumed nothing."""
        standing = [supposition for supposition in self.cases.standing if supposition.letters]
        self.cases = self.cases._replace(standing=(*standing, Supposition(sentence, is_branch=True)))

    def turn_to_other_case(self) -> None:
        """End the latest supposition, as "Otherwise" does."""
        if not self.cases.standing:
            return
        *earlier, last = self.cases.standing
        self.end(last.conditions)
        data = {**self.scope.data, **last.data}
        self.scope = replace(self.scope, data={symbol: name for symbol, name in data.items() if name})
        self.cases = self.cases._replace(standing=tuple(earlier), unstated=self.cases.unstated | last.letters)

    def turn_to_general(self) -> None:
        """End the suppositions back to the latest branch or example, as "In general" does. Data stay, for "here"."""
        standing, unstated, left_behind = self.cases
        while standing:
            last, standing = standing[-1], standing[:-1]
            if last.data:
                left_behind |= last.letters
                break
            if last.conditions:
                self.end(last.conditions)
                if last.is_branch:
                    break
                unstated |= last.letters
        self.cases = Cases(standing, unstated, left_behind)

    def backdrop(self) -> Backdrop:
        data, (standing, unstated, left_behind) = self.scope.data, self.cases
        outside = frozenset(symbol for symbol, old in self.outside_theorem.items() if data.get(symbol) is old)
        case = standing[-1].conditions if standing and not standing[-1].data else ()
        return Backdrop(outside, left_behind.intersection(data), case, bool(unstated))

    def start_range(self, written: Place, indices: list[str]) -> None:
        """A range that trails formulas in a given is taken before them, and ends where it is written."""
        self._range = written, self.scope, indices

    def end_range(self, reached: Place | None = None) -> None:
        if self._range:
            written, outer, indices = self._range
            if reached is None or reached > written:
                self.scope, self._range = self.scope.with_ranges_ended(outer, indices), None
