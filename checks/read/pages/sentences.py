"""What the words round a formula make of it: a condition of another formula, an assumption, or a constant."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from ...core.document import Element, Place
from ..formulas.conditions import is_bound, subject_of
from ..formulas.formula import Proviso, parsed
from ..meaning.number_sets import shared
from ..syntax.nodes import Syntax, Unreadable
from ..syntax.parser import parse
from ..syntax.reach import free_letters, subscript_letters

_ALL = r"for\s+(?:all|every|any|each|arbitrary)(?:\s+[a-z-]+){0,3}"
_LEADS_ALL = re.compile(rf"\b{_ALL}\s*$", re.IGNORECASE)
_TRAILS = re.compile(
    rf"\s*,?\s*\(?(?:(?:which\s+)?(?:holds|is\s+(?:true|valid)|valid)\s+)?"
    rf"(?:(?P<all>{_ALL})|(?P<subject>for)|if|when|whenever|provided(?:\s+that)?|(?:as|so)\s+long\s+as)\s*"
)
_JOINS = re.compile(r"\s*(?:,|,?\s*and)\s*")
_ENDS_CLAUSE = re.compile(r"\s*(?:[.,;:!?)]|$|(?:and|but|or|while|by|because|since|as)\b)")
_ENDS_SENTENCE = re.compile(r"[.;!?](?:\s|$)|\b(?:but|while|whereas|otherwise)\b")
_SUPPOSES = re.compile(
    r"\b(?:if|when|whenever|where|unless|set|setting|suppose|supposing|assume|assuming|let|for|provided|given|with|at|"
    r"such|put|putting|take|taking|choose|solve|solving|solutions?(?: of| to)?|roots? of|equation|inequality|condition|"
    r"constraint|case|hypothesis|consider|subject to|as long as|line|curve|circle|parabola)(?:\s+that)?\s*:?\s*\(?$",
    re.IGNORECASE,
)
_OPENS_CASE = re.compile(r"\b(?:if|when|whenever|for|case(?:\s+\w+)?[:.]?)\s*$", re.IGNORECASE)
_NEXT_CASE = re.compile(
    r"(?:^|[.;!?]\s+|,\s+(?:and|but|while|whereas)\s+)\s*"
    r"(?:(?:(?:if|when|whenever)\b(?!,?\s+(?:also|moreover|further|in addition|we|you|this|so)\b))|for\s*$|case\b"
    rf"|otherwise|else\b|conversely|(?:in|more)\s+general|generally|always|on the other hand"
    rf"|but\s+(?:if|when|for)|{_ALL})",
    re.IGNORECASE,
)
_CONSTANT = r"(?<!non-)(?<!not )(?<!not a )\b(?:constants?|fixed|deterministic|non-?random)\b"
_CONSTANT_BEFORE = re.compile(rf"{_CONSTANT}(?:\s+[a-z]+)?\s*$", re.IGNORECASE)
_CONSTANT_AFTER = re.compile(rf"\s*[,(]?\s*(?:(?:is|are|be)\s+)?(?:an?\s+)?(?:[a-z]+\s+)?{_CONSTANT}")
_HEDGES = re.compile(
    r"\b(?:if|when|whenever|wherever|provided|unless|except|as long as|assum(?:e|ing)|suppos(?:e|ing)|"
    r"only|some|sometimes|"
    r"(?:non-?)?(?:positive|negative)|non-?zero|even|odd|integers?|whole|symmetric|invertible|orthogonal|commute|"
    r"small|large|near|approximately|roughly|solve[sd]?|solving|solutions?|roots?|satisf(?:y|ies)|meets?|intersects?|"
    r"stationary|critical|vanish(?:es)?|equations?|or)\b",
    re.IGNORECASE,
)
_DENIES = re.compile(
    r"\b(?:not|no|never|cannot|\w+n['’]t|false|wrong(?:ly)?|incorrect(?:ly)?|mistake[ns]?|tempt(?:ed|ing)|fails?|"
    r"contradiction|absurd|impossible|nonsense|would|whether|test|check)\b|\?",
    re.IGNORECASE,
)
_SAYS_EQUAL = re.compile(
    r"\s*(?:,?\s*(?:which|and this|and that|this|that)\s+)?(?:(?P<equal>equals|is\s+(?:just\s+|also\s+)?equal\s+to|"
    r"(?:simplif|reduc|expand|factor|evaluat)\w+\s+(?:to|as)|is\s+the\s+same\s+as|comes\s+to|works\s+out\s+(?:to|as))|"
    r"is\s+(?:(?P<less>less|smaller)|(?P<greater>greater|larger|bigger))\s+than|is\s+at\s+(?:(?P<most>most)|(?P<least>least))|"
    r"(?P<is>is(?:\s+(?:just|exactly|therefore|then))?))\s*(?P<digits>[-−]?[0-9]+(?=[.,;]?(?:\s*$)|[.,;]\s))?"
)
_RELATIONS = {"equal": "=", "is": "=", "less": "<", "greater": ">", "most": r"\le", "least": r"\ge"}
_PART_OF_PHRASE = re.compile(r"\b(?:of|at|in|on|to|by|for|from|with|over|and|than|times|plus|minus|half|twice)\s*$")
_STOP = re.compile(r"(?<=[.!?])\s")
_REACH = 8  # formulas on either side; a sentence has fewer
_NEARBY = 6  # lines
_FLOWING = ("paragraph", "span", "emphasis", "strong", "link")


def opens_case(before: str) -> bool:
    """Whether a condition after these words is one case among several."""
    return bool(_OPENS_CASE.search(before))


def starts_next_case(text: str, opens_paragraph: bool) -> bool:
    return bool(_NEXT_CASE.search(text if opens_paragraph else f"_{text}"))


class Worded(NamedTuple):
    """What the words after a formula say that it is, as in "…, which equals $2x$"."""

    relation: str
    right: str
    weak: bool  # "is" may also name, as in "the area of $A$ is $x^2$"


@dataclass
class Sentences:
    """Formulas and `given` spans are named by their places."""

    provisos: defaultdict[Place, list[Proviso]] = field(default_factory=lambda: defaultdict(list))
    trailing: set[Place] = field(default_factory=set)  # the conditions that follow their formula
    conditions: set[Place] = field(default_factory=set)  # the formulas that are read only as provisos
    supposed: set[Place] = field(default_factory=set)  # the formulas after a word such as "if"
    constant: set[Place] = field(default_factory=set)  # the formulas whose letters are called constant
    hedges: dict[Place, str] = field(default_factory=dict)  # a word of its sentence that may make it conditional
    denials: dict[Place, str] = field(default_factory=dict)  # a word that may say that it is false
    in_prose: set[Place] = field(default_factory=set)  # the formulas that are part of a sentence
    worded: dict[Place, Worded] = field(default_factory=dict)
    assumptions: list[Element] = field(default_factory=list)  # all that are, or look like, a condition

    def nearby(self, place: Place) -> list[str]:
        """The conditions that a reader might carry over to the formula at this place, the closest first."""
        near = [it for it in self.assumptions if abs(it.place.line - place.line) <= _NEARBY and it.place != place]
        near.sort(key=lambda it: (abs(it.place.line - place.line), abs(it.place.column - place.column)))
        return [it.text for it in near[:4]]

    def read(self, container: Element, given: bool = False) -> None:
        """Take in all the running text inside it."""
        if "mention" in container.classes:
            return
        given = "given" in container.classes or (given and container.kind != "block")
        run: list[str | Element] = [""]
        for part in _flow(container, given):
            if isinstance(part, str):
                run[-1] = f"{run[-1]}{part}"
            elif part.kind == "math" or (part.kind == "span" and "given" in part.classes):
                run += [part, ""]
            else:
                run[-1] = f"{run[-1]}{'' if part.kind.startswith('footnote') else ' … . '}"
            if not isinstance(part, str) and part.kind != "math":
                self.read(part, given)
        words = [part for part in run if isinstance(part, str)]
        formulas = [part for part in run if isinstance(part, Element)]
        self._read_run(words, formulas, given)
        for at in range(len(formulas)):
            self._read_sentence(words, formulas, at)

    def _read_sentence(self, words: list[str], formulas: list[Element], at: int) -> None:
        before = _STOP.split(" ▪ ".join(words[max(at - _REACH, 0) : at + 1]))[-1]
        after = "" if formulas[at].text.rstrip().endswith(".") else _STOP.split(" ▪ ".join(words[at + 1 :][:_REACH]))[0]
        sentence, place = f"{before} ▪ {after}", formulas[at].place
        if hedge := _HEDGES.search(sentence):
            self.hedges[place] = hedge[0]
        if denial := _DENIES.search(sentence):
            self.denials[place] = denial[0]
        if any(character.isalpha() for character in sentence):
            self.in_prose.add(place)
        said = _SAYS_EQUAL.match(words[at + 1])
        if not said or hedge or denial or _PART_OF_PHRASE.search(before) or place in self.supposed | self.trailing:
            return
        following = formulas[at + 1] if said.end() == len(words[at + 1]) and formulas[at + 1 :] else None
        right = said["digits"] or (following.text if following and _ENDS_CLAUSE.match(words[at + 2]) else "")
        kind = next(kind for kind in _RELATIONS if said[kind])
        if right:
            self.worded[place] = Worded(_RELATIONS[kind], right, kind == "is")

    def _read_run(self, words: list[str], formulas: list[Element], given: bool) -> None:
        """`words[n]` stands just before `formulas[n]`."""
        leading: list[Proviso] = []
        owner, word, listing = None, "", ""
        for at, formula in enumerate(formulas):
            before, after = words[at][-200:], words[at + 1][:200]
            joined_on = at > 0 and bool(_JOINS.fullmatch(before))
            if _ENDS_SENTENCE.search(words[at]) or (at and formulas[at - 1].text.rstrip().endswith(".")):
                leading = []
            self._note_roles(formula, before, after, formulas[at - 1].place if joined_on else None)
            trails = _TRAILS.fullmatch(before) if at and _states(formulas[at - 1]) else None
            if (
                trails
                and formulas[at - 1].place not in self.trailing
                and (given or formulas[at - 1].place not in self.supposed)
            ):
                owner, word = formulas[at - 1], trails.lastgroup or "if"
            elif not (joined_on and formulas[at - 1].place in self.trailing and not _TRAILS.fullmatch(after)):
                owner = None
            if owner and _ENDS_CLAUSE.match(after) and _qualifies(formula, owner, word if trails else "bound", given):
                self._use(formula, given)
                self.trailing.add(formula.place)
                if not (given and _has_dots(formula)):
                    self.provisos[owner.place] += _provisos(formula, "all" if word == "all" else "if")
                listing = ""
            elif not given and (_LEADS_ALL.search(before) or (joined_on and listing)) and _ranges(formula, joined_on):
                self._use(formula, given)
                listing = "all" if formula.kind == "math" else "data"
                leading += _provisos(formula, listing)
            else:
                listing = ""
                self.provisos[formula.place] += leading if ":=" not in formula.text else ()

    def _use(self, formula: Element, given: bool) -> None:
        if formula.kind == "math" and not (given and _has_dots(formula)):
            self.conditions.add(formula.place)

    def _note_roles(self, formula: Element, before: str, after: str, previous: Place | None) -> None:
        """A formula that is joined to the `previous` one by a comma or "and" has its roles too."""
        if _SUPPOSES.search(before) or (
            previous in self.supposed and previous not in self.trailing and before.strip() == "and"
        ):
            self.supposed.add(formula.place)
        if formula.kind == "span" or formula.place in self.supposed:
            self.assumptions += _formulas(formula)
        if (
            _CONSTANT_BEFORE.search(before)
            or _CONSTANT_AFTER.match(after)
            or (previous in self.constant and "and" in before and "," not in before)
        ):
            self.constant.update(part.place for part in _formulas(formula))


def _flow(container: Element, given: bool) -> Iterator[str | Element]:
    """Its prose, its formulas, and whatever interrupts them. A sentence may run on through a display."""
    for child in container.children:
        if child.kind == "text":
            yield child.text
        elif child.kind in _FLOWING and not {"mention", "points", "curve"}.intersection(child.classes):
            yield from [child] if "given" in child.classes and not given else _flow(child, given)
            yield " " * (child.kind == "paragraph")
        else:
            yield " " if child.kind == "break" else child


def _formulas(element: Element) -> list[Element]:
    return [part for part in element.walk() if part.kind == "math"]


def _provisos(condition: Element, word: str) -> list[Proviso]:
    return [Proviso(word, part.text) for part in _formulas(condition)]


def _syntax(element: Element) -> list[Syntax]:
    """The statements or letters in a formula or a span; none, if one of its formulas has no syntax."""
    try:
        return [item for part in _formulas(element) for item in shared(parse(part.text).items)]
    except Unreadable:
        return []


def _states(formula: Element) -> bool:
    try:
        return formula.kind == "math" and parsed(formula.text) is not None
    except Unreadable:
        return False


def _has_dots(formula: Element) -> bool:
    return any(part.kind == "dots" for item in _syntax(formula) for part in item.walk())


def _ranges(formula: Element, listed: bool) -> bool:
    """Whether it can follow "for all". In a list after that, a lone letter may start the claim instead."""
    items = _syntax(formula)
    return bool(items) and all(is_bound(item) or (item.kind == "name" and not listed) for item in items)


def _qualifies(condition: Element, owner: Element, word: str, given: bool) -> bool:
    """Whether what follows "for" or "if" is a condition on the formula before it."""
    items, statements = _syntax(condition), _syntax(owner)
    parts = [part for item in items for part in item.walk()]
    if not items or not any(map(free_letters, items)) or any(part.text == ":=" or part.kind == "val" for part in parts):
        return False
    if any(part.text in (":=", "=:") for statement in statements for part in statement.walk()):
        return not given and all(item.kind == "range" for item in items)
    if given:
        indices = {letter for statement in statements for letter in subscript_letters(statement)}
        of_indices = all(item.kind == "chain" and free_letters(item) & indices for item in items)
        declares = any(
            part.text in (r"\in", r"\sim", r"\iid", r"\ind") for s in (*statements, *items) for part in s.walk()
        )
        defines = word == "all" and all(s.kind == "chain" and s.args[0].kind == "product" for s in statements)
        return _has_dots(condition) or (of_indices and not declares) or (defines and all(item.key for item in items))
    if word == "if":
        return all(item.kind in ("chain", "range", "or") for item in items)
    if word == "bound":
        return all(map(is_bound, items))
    return all(subject_of(item) and (word == "all" or not item.key) for item in items)
