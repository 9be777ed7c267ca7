"""Sites to test, and their HTML as a tree."""

from functools import cache
from html.parser import HTMLParser
from pathlib import Path
from xml.etree.ElementTree import TreeBuilder

import stepcheck
from stepcheck.checks.core.report import Report
from stepcheck.checks.source.pages.elements import parse_page
from stepcheck.render import render_site

NOTES = Path(__file__).parent / "notes"
COURSE = Path(__file__).parents[2] / "derivations"


@cache
def checked(folder):
    return stepcheck.check(folder)


@cache
def built(folder):
    return render_site(checked(folder), root=folder)


def unchecked(folder, **sources):
    """A report of pages alone, for what does not depend on verdicts."""
    return Report(tuple(parse_page(str(folder / f"{name}.md"), source)[0] for name, source in sources.items()))


class _Parser(HTMLParser):
    VOID = ("meta", "link", "input", "img", "br", "wbr", "hr")

    def __init__(self):
        super().__init__()
        self.builder = TreeBuilder()
        self.builder.start("document", {})

    def handle_starttag(self, tag, attributes):
        self.builder.start(tag, {name: value or "" for name, value in attributes})
        if tag in self.VOID:
            self.builder.end(tag)

    def handle_endtag(self, tag):
        if (closed := self.builder.end(tag).tag) != tag:
            raise ValueError(f"</{tag}> closes <{closed}>")

    def handle_data(self, data):
        self.builder.data(data)


def tree(html):
    parser = _Parser()
    parser.feed(html.decode())
    return parser.builder.end("document")


def having(node, name):
    return [element for element in node.iter() if name in element.get("class", "").split()]


def by_id(node, identifier):
    (element,) = [element for element in node.iter() if element.get("id") == identifier]
    return element


def words(node):
    return " ".join("".join(node.itertext()).split())


def dead_links(files):
    """Links to a file or an anchor that the site lacks, and ids that a page uses twice."""
    pages = {name: tree(data) for name, data in files.items() if name.endswith(".html")}
    ids = {name: [element.get("id") for element in page.iter() if element.get("id")] for name, page in pages.items()}
    faults = [(name, "repeats an id") for name in pages if len(set(ids[name])) < len(ids[name])]
    for name, page in pages.items():
        for element in page.iter():
            url = element.get("href") or element.get("src") or "#" + element.get("popovertarget", "")
            file, _, anchor = url.partition("#")
            outward = element.tag == "a" and ":" in file
            if not outward and ((file or name) not in files or (anchor and anchor not in ids[file or name])):
                faults.append((name, url))
    return faults
