"""MyST's labels, `(id)=`, and the roles that refer to them, such as {ref}`id`."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...core.document import Element, Place

LABEL = re.compile(r"\((?P<id>[\w:./+-]+)\)=[ \t]*")
REFERENCE_ROLE = re.compile(
    r"\{(?P<role>(?:prf:)?ref|numref|eq|doc)\}`(?:(?P<words>[^`<]+)<(?P<titled>[^`<>]+)>|(?P<name>[^`]+))`"
)
_NUMBER = re.compile(r"%s|\{number\}")


def reference(role: re.Match[str], place: Place, words_place: Place) -> list[Element]:
    """The link that a role stands for. In the words of a `numref`, `%s` is the number."""
    name, words = (role["titled"] or role["name"]).strip(), (role["words"] or "").rstrip()
    attributes = {"href": f"#{name}", "command": "eqref" if role["role"] == "eq" else "cref"}
    if role["role"] == "doc":
        attributes = {"href": f"{name.removesuffix('.md')}.md"}
    text = Element("text", words_place, text=words)
    if role["role"] == "numref" and (number := _NUMBER.search(words)):
        before = replace(text, text=words[: number.start()])
        after = Element("text", text.locate(number.end()), text=words[number.end() :])
        return [before, Element("link", place, attributes=attributes | {"command": "ref"}), after]
    return [Element("link", place, (text,) if words else (), attributes=attributes)]


def with_labels_attached(siblings: Sequence[Element]) -> Iterator[Element]:
    """Each `label` gives its id to the heading, block or display after it. Before anything else it is an anchor."""
    waiting: list[Element] = []
    for element in siblings:
        if element.kind == "label":
            waiting.append(element)
            continue
        if waiting and (labelled := _labelled(element, [label.text for label in waiting])):
            yield labelled
        else:
            yield from map(_anchor, waiting)
            yield element
        waiting = []
    yield from map(_anchor, waiting)


def _labelled(element: Element, names: list[str]) -> Element | None:
    """The element with these ids besides its own, if it is of a kind that a reference can name."""
    if element.kind == "paragraph" and len(element.children) == 1:
        inner = _labelled(element.children[0], names)
        return inner and replace(element, children=(inner,))
    is_display = element.kind == "math" and "display" in element.attributes
    if element.kind not in ("heading", "block") and not is_display:
        return None
    labels = " ".join([*element.attributes.get("labels", "").split(), *names])
    return replace(element, attributes={"id": names[0], **element.attributes, "labels": labels})


def _anchor(label: Element) -> Element:
    return Element("span", label.place, attributes={"id": label.text})
