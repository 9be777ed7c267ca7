"""Every number that the course prints is data, part of a checked claim, or computed.

The pages are read back from their HTML. Each number there must use up one that the report accounts for.
"""

import re
from collections import Counter

import pytest
from site_support import COURSE, NOTES, built, checked, dead_links, having, tree

from stepcheck.render import typeset

NUMBER = re.compile(r"\d+(?:\.\d+)?")
# Numbering and axis ticks; the site's own counts; and what repeats a formula or a witness of the report.
APPARATUS = {"number", "ticks", "tally", "drawn", "finding"}


def printed(node, computed=False):
    """Each number under an HTML element, with whether it is marked as computed."""
    classes = set(node.get("class", "").split())
    if classes & APPARATUS or node.tag == "code":
        return
    computed = computed or "computed" in classes
    yield from ((number, computed) for number in NUMBER.findall(node.text or ""))
    for child in node:
        yield from printed(child, computed)
        yield from ((number, computed) for number in NUMBER.findall(child.tail or ""))


def in_formula(latex):
    return [number for number, _ in printed(tree(typeset(latex, display=True).encode()))]


def accounted(element, report, given=False):
    """The numbers written in a page that are data, in a claim or a definition, or listed as unchecked."""
    given = given or "given" in element.classes
    if element.kind == "math":
        latex = element.text
        for value in sorted(report.values, key=lambda value: value.site.span, reverse=True):
            if value.site.formula == element.place:
                latex = latex[: value.site.span[0]] + "{x}" + latex[value.site.span[1] :]
        claimed = ":=" in latex or any(claim.site.formula == element.place for claim in report.claims)
        # A whole number in a formula that states nothing, as in χ², is notation.
        yield from (number for number in in_formula(latex) if given or claimed or number.isdigit())
    elif element.kind == "text" and given:
        yield from NUMBER.findall(element.text)
    for key in ("title", "description", "label", "x", "y"):
        yield from filter(str.isdigit, NUMBER.findall(element.attributes.get(key, "")))
    for child in element.children:
        yield from accounted(child, report, given)


def untraced(report, files):
    faults = {}
    for page in report.pages:
        (article,) = tree(files[re.sub(r".*/|\.md$", "", page.file) + ".html"]).iter("article")
        values = [value for value in report.values if value.site.place.file == page.file]
        notes = [note for note in report.notes if note.place.file == page.file]
        allowed = Counter((number, True) for value in values for number in in_formula(value.printed))
        allowed.update((number, False) for number in accounted(page.document, report))
        allowed.update((number, False) for note in notes for number in NUMBER.findall(note.text))
        if surplus := Counter(printed(article)) - allowed:
            faults[page.file] = surplus
    return faults


@pytest.mark.parametrize("folder", [NOTES, COURSE], ids=["sample", "course"])
def test_every_printed_number_is_traced(folder):
    report, files = checked(folder), built(folder)
    assert report.passed and report.values
    assert not untraced(report, files)


@pytest.mark.parametrize(("right", "wrong"), [(b"3.33", b"3.34"), (b"do not say", b"say 3.5")])
def test_a_planted_number_is_not(right, wrong):
    files = {name: data.replace(right, wrong) for name, data in built(NOTES).items()}
    assert untraced(checked(NOTES), files)


def test_the_course_has_no_dead_link_and_no_formula_left_unset():
    files = built(COURSE)
    assert not dead_links(files)
    assert not [name for name, data in files.items() if name.endswith(".html") and having(tree(data), "unset")]
