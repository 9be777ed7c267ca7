"""What a link or a reference names. The check and the site share this, so that a link that passes also works."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple
from urllib.parse import unquote

from .document import Element
from .report import Page

LATEX_REFERENCE = re.compile(r"\\(?P<command>eqref|ref|cref|Cref|autoref)\s*\{(?P<id>[^{}]*)\}")
_QUARTO_KINDS = "eq|thm|lem|cor|prp|cnj|def|exm|exr|sol|rem|alg|sec|fig|tbl|lst|nte|tip|wrn|imp|cau"
_QUARTO_REFERENCE = rf"@(?<![\w@/]@)(?P<quarto>(?:{_QUARTO_KINDS}|{_QUARTO_KINDS.title()})-[\w-]*\w)"
_PROSE_REFERENCE = re.compile(f"{LATEX_REFERENCE.pattern}|{_QUARTO_REFERENCE}")
_ELSEWHERE = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]*:|//")
TOP = ("", "top")  # the fragments that a browser takes for the top of a page


class Address(NamedTuple):
    path: str  # empty for the page itself
    fragment: str


def local_address(href: str) -> Address | None:
    """Where a link leads within the project: decoded, and without its query. None if it has a scheme or a host.

    >>> local_address("my%20page.md?raw=1#eq:a")
    Address(path='my page.md', fragment='eq:a')
    >>> local_address("https://example.org/a.md") is None
    True
    """
    if _ELSEWHERE.match(href):
        return None
    path, _, fragment = href.partition("#")
    return Address(unquote(path.partition("?")[0]), unquote(fragment))


def written_ids(element: Element) -> list[str]:
    r"""The ids that the author gave it: its own, and those of its `\label`s."""
    return f"{element.attributes.get('id', '')} {element.attributes.get('labels', '')}".split()


def heading_named(fragment: str, document: Element) -> Element | None:
    """The heading with this automatic anchor, whether GitHub, Pandoc or the site made it.

    They differ in punctuation, formulas, leading numbers and the suffix of a repeated heading, so those are ignored.
    """
    headings = [element for element in document.walk() if element.kind == "heading"]

    def matching(anchor: str) -> list[Element]:
        return [heading for heading in headings if re.fullmatch(_anchor_pattern(heading), _letters(anchor))]

    if _letters(fragment) and (found := matching(fragment)):
        return found[0]
    stem, _, suffix = fragment.rpartition("-")
    if not re.fullmatch(r"[1-9]\d?", suffix):
        return None
    repeats, number = matching(stem), int(suffix)
    if len(repeats) < max(2, number):
        return None
    return repeats[max(1, number - 1)]  # the second is `-1` on GitHub, and `-2` on the site


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.lower())


def _anchor_pattern(heading: Element) -> str:
    """Matches the letters and digits of any anchor that a tool may give the heading."""
    pattern = "".join(_pattern_parts(heading))
    return re.sub(r"^\d+(?=\D)", r"(?:\g<0>)?", pattern)


def _pattern_parts(element: Element) -> Iterator[str]:
    if element.kind == "math":
        formula = _letters(element.text)
        yield f"(?:{formula}|.{{0,{len(formula)}}})"
    elif element.kind != "footnote":
        yield _letters(element.text)
        for child in element.children:
            yield from _pattern_parts(child)


def with_reference_links(page: Page) -> Page:
    r"""With a link for each `\eqref{id}` or `@eq-id` that stands in prose, or is the whole of an inline formula."""
    if not page.document or not _PROSE_REFERENCE.search(page.source):
        return page
    return replace(page, document=_with_links(page.document))


def _with_links(element: Element) -> Element:
    if element.kind == "link" or not element.children:
        return element
    return replace(element, children=tuple(part for child in element.children for part in _linked(child)))


def _linked(element: Element) -> Iterator[Element]:
    """The element, cut up round the references that it holds."""
    inline_formula = element.kind == "math" and "display" not in element.attributes
    if inline_formula and (whole := _PROSE_REFERENCE.fullmatch(element.text.strip())):
        yield _link(element, whole)
    elif element.kind == "text":
        position = 0
        for match in _PROSE_REFERENCE.finditer(element.text):
            yield from _text(element, position, match.start())
            yield _link(element, match)
            position = match.end()
        yield from _text(element, position, len(element.text))
    else:
        yield _with_links(element)


def _text(element: Element, start: int, end: int) -> list[Element]:
    return [Element("text", element.locate(start), text=element.text[start:end])] if start < end else []


def _link(element: Element, match: re.Match[str]) -> Element:
    quarto = match["quarto"]  # a capital asks for one in print, and is no part of the id
    name = quarto[0].lower() + quarto[1:] if quarto else match["id"].strip()
    attributes = {"href": f"#{name}", "command": match["command"] or "cref"}
    return Element("link", element.locate(match.start()), attributes=attributes)
