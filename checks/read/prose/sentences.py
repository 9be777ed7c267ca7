"""What the words round a formula make of it: a condition of another formula, an assumption, or a denial."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from ...core.document import Element, Place
from ..formulas.assertions import parsed
from ..formulas.conditions import is_bound, subject_of
from ..formulas.formula import Proviso
from ..meaning.lists import shared
from ..numbers.prose_units import unit_after
from ..syntax.nodes import Syntax, Unreadable
from ..syntax.parser import parse
from ..syntax.reach import free_letters, subscript_letters
from . import words

_FLOWING = ("paragraph", "span", "emphasis", "strong", "link")
_DECLARING = (r"\in", r"\sim", r"\iid", r"\ind")
_FORMULA = " ▪ "  # stands for one in a sentence
_MOST_FORMULAS = 8  # on either side of one in its sentence
_NEARBY_LINES = 6
_MOST_NEARBY = 4


class Worded(NamedTuple):
    """What the words after a formula say that it is, as in "…, which equals $2x$"."""

    relation: str
    right: str
    after: str  # the prose that follows, which may give a unit
    weak: bool  # "is" may also name, as in "the area of $A$ is $x^2$"
    derivative: bool = False  # it is said of the formula's derivative


@dataclass
class Wording:
    """What the words say of one formula, or of one `given` span."""

    provisos: list[Proviso] = field(default_factory=list)  # the conditions that they put on it
    is_proviso: bool = False  # it is only a condition of other formulas
    trails: bool = False  # it is a condition that follows its formula
    supposed: bool = False  # it follows a word such as "if"
    called: str = ""  # its letters are called "constant", "random" or "varying"
    in_prose: bool = False  # it is part of a sentence
    hedge: str = ""  # a word of its sentence that may put a condition on it
    denial: str = ""  # a word that may say that it is false
    estimate: bool = False  # its sentence speaks of one
    universal: bool = False  # its sentence says "for all", of no formula
    worded: Worded | None = None


class _Spot(NamedTuple):
    """A formula or a `given` span, with the prose between it and its neighbours."""

    before: str
    element: Element
    after: str


class Sentences:
    """The wording of each formula of a page, by its place."""

    def __init__(self, page: Element) -> None:
        self._wordings: defaultdict[Place, Wording] = defaultdict(Wording)
        self._assumptions: list[Element] = []  # the formulas that are, or look like, a condition
        self.in_radians = any("radian" in part.text for part in page.walk() if part.kind == "text")
        self._read(page, given=False)

    def __getitem__(self, place: Place) -> Wording:
        return self._wordings[place]

    def nearby(self, place: Place) -> list[str]:
        """The conditions that a reader might carry over to the formula at this place, the closest first."""

        def distance(formula: Element) -> tuple[int, int]:
            return abs(formula.place.line - place.line), abs(formula.place.column - place.column)

        near = [it for it in self._assumptions if it.place != place and distance(it)[0] <= _NEARBY_LINES]
        return [formula.text for formula in sorted(near, key=distance)[:_MOST_NEARBY]]

    def _read(self, container: Element, given: bool) -> None:
        if "mention" in container.classes:
            return
        given = "given" in container.classes or (given and container.kind != "block")
        prose, elements = [""], []
        for part in _flow(container, given):
            if isinstance(part, str):
                prose[-1] += part
                continue
            if part.kind == "math" or (part.kind == "span" and "given" in part.classes):
                elements.append(part)
                prose.append("")
            elif part.kind in ("span", "code", "strike") and "display" not in part.attributes:
                prose[-1] += " … "
            elif not part.kind.startswith("footnote"):
                prose[-1] += " … . "  # a list or a block ends the sentence
            if part.children:
                self._read(part, given)
        spots = list(map(_Spot, prose, elements, prose[1:]))
        self._find_conditions(spots, given)
        self._find_names(spots)
        for at in range(len(spots)):
            self._read_sentence(spots, at)

    def _find_conditions(self, spots: list[_Spot], given: bool) -> None:
        leading: list[Proviso] = []  # those of a "for all" earlier in the sentence
        listing = False  # more of those may follow
        owner, word = None, ""  # the formula that conditions are trailing, and their word
        for previous, spot in zip([None, *spots], spots):
            before, formula, after = spot
            wording = self[formula.place]
            earlier = self[previous.element.place] if previous else Wording()
            joined = previous is not None and bool(words.JOINS.fullmatch(before))
            if words.ENDS_SENTENCE.search(before) or (previous and _ends_sentence(previous.element)):
                leading = []
            listed = earlier.supposed and not earlier.trails and before.strip() == "and"
            wording.supposed = listed or bool(words.SUPPOSES.search(_tail(before)))
            if wording.supposed or formula.kind == "span":
                self._assumptions += _formulas(formula)

            trails = words.TRAILS.fullmatch(before) if previous and _states(previous.element) else None
            if previous and trails and not earlier.trails and (given or not earlier.supposed):
                owner, word = previous.element, trails.lastgroup or "if"
            elif not (joined and earlier.trails and not words.TRAILS.fullmatch(after)):
                owner = None
            leads = not given and bool(words.LEADS_FOR_ALL.search(_tail(before)) or (joined and listing))
            listing = False
            if owner and words.ENDS_CLAUSE.match(after) and _qualifies(formula, owner, word if trails else "", given):
                wording.trails = True
                if not (given and _has_dots(formula)):  # there, a range declares its index
                    wording.is_proviso = formula.kind == "math"
                    self[owner.place].provisos += _provisos(formula, "all" if word == "all" else "if")
            elif leads and _can_follow_for_all(formula, joined):
                wording.is_proviso, listing = formula.kind == "math", True
                leading = leading + _provisos(formula, "all" if formula.kind == "math" else "data")
            elif ":=" not in formula.text:
                wording.provisos += leading

    def _find_names(self, spots: list[_Spot]) -> None:
        """What "constants $a$ and $b$" or "$a$ and $b$ are constants" calls one formula, it calls both."""
        for spot in spots:
            said = [word for word, pattern in words.CALLED_BEFORE.items() if pattern.search(_tail(spot.before))]
            said += [word for word, pattern in words.CALLED_AFTER.items() if pattern.match(spot.after)]
            self[spot.element.place].called = said[0] if said else ""
        for first, second in zip(spots, spots[1:]):
            if second.before.strip() == "and":
                one, other = self[first.element.place], self[second.element.place]
                plural = second.after.lstrip().startswith(("are ", "be "))
                one.called = one.called or (other.called if plural else "")
                other.called = other.called or (one.called if words.ENDS_CLAUSE.match(second.after) else "")
        for spot in spots:
            for formula in _formulas(spot.element):
                self[formula.place].called = self[formula.place].called or self[spot.element.place].called

    def _read_sentence(self, spots: list[_Spot], at: int) -> None:
        spot, wording = spots[at], self[spots[at].element.place]
        start = _FORMULA.join(other.before for other in spots[max(at - _MOST_FORMULAS, 0) : at + 1])
        end = _FORMULA.join(other.after for other in spots[at : at + _MOST_FORMULAS])
        *earlier, start = words.STOP.split(start)
        if earlier and not any(map(str.isalpha, start)):  # a display is introduced by the sentence before it
            start = f"{earlier[-1]} {start}"
        end = "" if _ends_sentence(spot.element) else words.STOP.split(end)[0]
        sentence = start + _FORMULA + end
        wording.in_prose = any(character.isalpha() for character in sentence)
        wording.hedge = hedge[0] if (hedge := words.HEDGES.search(sentence)) else ""
        wording.denial = denial[0] if (denial := words.DENIES.search(sentence)) else ""
        wording.estimate = bool(words.ESTIMATES.search(sentence))
        wording.universal = not wording.provisos and any(map(words.FOR_ALL_IN_WORDS.search, (start, end)))
        others = spots[max(at - start.count(_FORMULA), 0) : at]
        supposing = words.SUPPOSING.search(start) or any(self[other.element.place].supposed for other in others)
        conditional = supposing or words.CONDITIONS.search(end)
        if conditional or wording.denial:
            return
        worded = _worded(spot.after, spots[at + 1] if at + 1 < len(spots) else None)
        if worded and words.HEDGES.search(start):  # a condition in words can only matter where there are letters
            worded = worded._replace(weak=True)
        if worded and words.DERIVATIVE_OF.search(start):
            wording.worded = worded._replace(weak=False, derivative=True)
        elif ":=" in spot.element.text or not (wording.supposed or words.ENDS_PHRASE.search(start)):
            wording.worded = worded
            self._read_respectively(spots[at : at + 4])

    def _read_respectively(self, spots: list[_Spot]) -> None:
        """As in "$a$ and $b$ are 2 and 3, respectively"."""
        if len(spots) < 2 or spots[0].after.strip() != "and" or not (are := words.ARE.fullmatch(spots[1].after)):
            return
        values = [are["first"], are["second"]]
        if len(spots) == 4 and spots[2].after.strip() == "and" and words.RESPECTIVELY.match(spots[3].after):
            values = [spot.element.text for spot in spots[2:]]
        for spot, value in zip(spots, values) if all(values) else ():
            self[spot.element.place].worded = Worded("=", value, "", weak=True)


def _flow(container: Element, given: bool) -> Iterator[str | Element]:
    """Its prose, its formulas, and whatever interrupts them. A sentence may run on through a display."""
    for child in container.children:
        flows = child.kind in _FLOWING and not {"mention", "points", "curve"}.intersection(child.classes)
        if child.kind in ("text", "break"):
            yield child.text or " "
        elif flows and (given or "given" not in child.classes):
            yield from _flow(child, given)
            yield " " if child.kind == "paragraph" else ""
        else:
            yield child


def _tail(prose: str) -> str:
    """Enough for a pattern that ends where the prose does, and no more to search through."""
    return prose[-200:]


def _ends_sentence(formula: Element) -> bool:
    return formula.text.rstrip().endswith(".")


def _worded(after: str, following: _Spot | None) -> Worded | None:
    for sign, pattern in words.SIGNS.items():
        if pattern.match(after):
            return Worded(sign, "0", "", weak=False)
    for sign, pattern in words.SAYS.items():
        if not (said := pattern.match(after)):
            continue
        right, rest = said["digits"], after[said.end() :]
        if not right and following and not rest:
            right, rest = following.element.text, following.after
        if right and (words.ENDS_CLAUSE.match(rest) or _starts_with_unit(rest)):
            return Worded("=" if sign == "is" else sign, right, rest, weak=sign == "is")
        return None
    return None


def _starts_with_unit(prose: str) -> bool:
    try:
        return unit_after(prose) is not None
    except Unreadable:
        return False


def _formulas(element: Element) -> list[Element]:
    return [part for part in element.walk() if part.kind == "math"]


def _provisos(condition: Element, word: str) -> list[Proviso]:
    return [Proviso(word, formula.text) for formula in _formulas(condition)]


def items_in(element: Element) -> list[Syntax]:
    """The statements or letters in a formula or a span; none, if one of its formulas has no syntax."""
    try:
        return [item for formula in _formulas(element) for item in shared(parse(formula.text).items)]
    except Unreadable:
        return []


def _parts(element: Element) -> list[Syntax]:
    return [part for item in items_in(element) for part in item.walk()]


def _states(formula: Element) -> bool:
    try:
        return formula.kind == "math" and parsed(formula.text) is not None
    except Unreadable:
        return False


def _has_dots(formula: Element) -> bool:
    return any(part.kind == "dots" for part in _parts(formula))


def _can_follow_for_all(formula: Element, listed: bool) -> bool:
    """In a list after "for all", a lone letter may start the claim instead."""
    items = items_in(formula)
    return bool(items) and all(is_bound(item) or (item.kind == "name" and not listed) for item in items)


def _qualifies(condition: Element, owner: Element, word: str, given: bool) -> bool:
    """Whether it is a condition on the formula before it. `word` is empty if it only follows another condition."""
    items = items_in(condition)
    if not any(map(free_letters, items)) or any(part.text == ":=" or part.kind == "val" for part in _parts(condition)):
        return False
    if any(part.text in (":=", "=:") for part in _parts(owner)):
        return not given and all(item.kind == "range" for item in items)
    if given:
        return _qualifies_given(condition, owner, word)
    if word == "if":
        return all(item.kind in ("chain", "range", "or") for item in items)
    if not word:
        return all(map(is_bound, items))
    return all(subject_of(item) and (word == "all" or not item.key) for item in items)


def _qualifies_given(condition: Element, owner: Element, word: str) -> bool:
    """A range does, a condition on the given's indices, and "for all x" after `f(x) = …`. Others are givens too."""
    items, statements = items_in(condition), items_in(owner)
    indices = {letter for statement in statements for letter in subscript_letters(statement)}
    on_indices = all(item.kind == "chain" and free_letters(item) & indices for item in items)
    declares = any(part.text in _DECLARING for part in _parts(owner) + _parts(condition))
    of_function = all(statement.kind == "chain" and statement.args[0].kind == "product" for statement in statements)
    for_all_letters = word == "all" and all(item.key for item in items)
    return _has_dots(condition) or (on_indices and not declares) or (of_function and for_all_letters)
