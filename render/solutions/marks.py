"""What counts as a solution, and what only looks like one."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from ..data import Element
from ..outline import block_kind, plain, split_title

_WORDS = {"solution", "solutions", "sol", "sols", "soln", "solns", "answer", "answers", "ans", "answerkey"}
_WORDS |= {"hidden", "hide", "spoiler", "instructor", "instructors", "teacher", "teachers"}
_QUALIFIERS = {"no", "not", "with", "without", "has"}  # a problem that is `.with-solution` is not itself one
_LABEL = (
    r"(?:(?:model|worked|sample|full|show|see|click (?:for|to see))(?: the)? )?(?:solutions?|answers?)(?: key)?"
    r"(?: (?:to|of|for) (?:the )?(?:problem|exercise|question)s?)?(?: \(?\d[\w.]*?\)?)?"
)
_TITLE = re.compile(rf"\s*{_LABEL}\s*[.:]?\s*", re.IGNORECASE)
_LEAD_IN = re.compile(rf"\s*{_LABEL}\s*[.:]|.*<summary>(?:\s*<\w+>)*\s*{_LABEL}", re.IGNORECASE | re.DOTALL)
_CODE_FENCE = re.compile(r"(?:```|~~~)(.*)")


def names_solution(name: str) -> bool:
    """Whether a class or a key marks a solution.

    >>> [names_solution(name) for name in ("answer", "model-solution", "content-hidden", "with-solution")]
    [True, True, True, False]
    """
    words = set(re.findall(r"[a-z]+", name.lower()))
    return bool(words & _WORDS) and not words & _QUALIFIERS


def solutions_in(parent: Element, lines: Sequence[str]) -> Iterator[Element]:
    """The outermost marked elements. A marked heading brings its section, and a marked title its block."""
    skipped = 0
    for index, child in enumerate(parent.children):
        if index < skipped:
            continue
        if not _is_marked(child, lines):
            yield from solutions_in(child, lines)
            continue
        section = _section(parent, index) if child.kind == "heading" else [child]
        skipped = index + len(section)
        yield from section


def _is_marked(element: Element, lines: Sequence[str]) -> bool:
    if element.kind == "code":
        fence = _CODE_FENCE.search(lines[element.place.line - 1]) if "language" in element.attributes else None
        return bool(fence and any(map(names_solution, fence[1].split())))
    if element.kind not in ("block", "span", "heading", "image"):
        return False
    conditions = [value for key, value in element.attributes.items() if key.startswith("when-")]
    if any(map(names_solution, [*element.classes, *conditions])):
        return True
    if element.attributes.get("id", "").startswith("sol-") and not block_kind(element):
        return True
    may_be_titled = element.kind == "block" and block_kind(element) not in ("example", "problem")
    return may_be_titled and bool(_TITLE.fullmatch(plain(split_title(element)[0])))


def _section(parent: Element, index: int) -> list[Element]:
    """The heading at this index, and what follows it up to the next of its level."""
    heading, *rest = parent.children[index:]

    def is_inside(element: Element) -> bool:
        return element.kind != "heading" or element.attributes["level"] > heading.attributes["level"]

    # Definitions serve the whole page, wherever they stand.
    body = (element for element in takewhile(is_inside, rest) if element.kind not in ("footnote", "link-definition"))
    return [heading, *body]


def unmarked_solutions(parent: Element, cut: set[int]) -> Iterator[Element]:
    """Headings and paragraphs that announce a solution, outside a worked example, where nothing is cut.

    `cut` has the identities of the elements that are.
    """
    for index, child in enumerate(parent.children):
        if id(child) in cut or (child.kind == "block" and block_kind(child) == "example"):
            continue
        announced: Sequence[Element] = ()
        if child.kind == "heading" and _TITLE.fullmatch(plain(child.children)):
            announced = _section(parent, index)
        elif child.kind == "paragraph" and _opens_as_solution(child):
            alone = _TITLE.fullmatch(plain(child.children))
            announced = parent.children[index : index + 2] if alone else [child]
        if announced and cut.isdisjoint(id(part) for element in announced for part in element.walk()):
            yield child
        yield from unmarked_solutions(child, cut)


def _opens_as_solution(paragraph: Element) -> bool:
    first = paragraph.children[0]
    in_bold = first.kind in ("strong", "emphasis") and _TITLE.fullmatch(plain([first]))
    return bool(in_bold or _LEAD_IN.match("".join(part.text for part in paragraph.walk())))
