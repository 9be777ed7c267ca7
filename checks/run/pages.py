"""Parsing the pages that were asked for, and those others that they refer to."""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from ..read import read_pages
from ..read.markdown import parse_page
from ..reading import Reading
from ..report import Page, Problem
from .files import Sources


@lru_cache(maxsize=1024)
def parse(file: str, source: str) -> tuple[Page, tuple[Problem, ...]]:
    page, problems = parse_page(file, source)
    return page, tuple(problems)


def read(sources: Sources) -> Reading:
    parsed = [parse(file, source) for file, source in sources.asked.items()]
    pages = _with_references([page for page, _ in parsed], sources.others)
    if len(pages) > len(parsed):
        pages.sort(key=lambda page: Path(page.file).resolve())
    reading = read_pages(pages)
    return replace(reading, problems=(*(item for _, found in parsed for item in found), *reading.problems))


def _with_references(pages: list[Page], others: Mapping[str, str]) -> list[Page]:
    """The pages and, of the other sources, those that they lead to through links and `continues`."""
    pages, others = list(pages), dict(others)
    while others and (missing := {name for page in pages for name in _references(page)} - _labels(*pages)):
        likely = [parse(file, text)[0] for file, text in others.items() if any(name in text for name in missing)]
        if not (found := [page for page in likely if _labels(page) & missing]):
            break
        pages += found
        for page in found:
            del others[page.file]
    return pages


def _labels(*pages: Page) -> set[str]:
    elements = (element for page in pages if page.document for element in page.document.walk())
    return {element.attributes["id"] for element in elements if "id" in element.attributes}


def _references(page: Page) -> set[str]:
    names = set()
    for element in page.document.walk() if page.document else ():
        target, _, name = element.attributes.get("href", "").partition("#")
        names |= {"" if "://" in target else name, element.attributes.get("continues", "").removeprefix("#")}
    return names - {""}
