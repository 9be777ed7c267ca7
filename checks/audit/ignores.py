"""`stepcheck: ignore` comments, and the faults of comments."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from ..document import Place
from ..report import Outcome, Problem, Result
from .doubts import DIFFER
from .passages import Formula
from .source import Source

_KNOWN = re.compile(r"(?:given\b|ignore(?![\w-])|end$)", re.IGNORECASE)
_NEXT = re.compile(r"\S")
_HINT = "Write `stepcheck: ignore`, `stepcheck: given $…$` or `stepcheck: end`."


class Ignore(NamedTuple):
    """Covers lines `first` to `last` of the comment's file."""

    place: Place
    first: int
    last: int

    def covers(self, result: Result) -> bool:
        site = result.site
        return site.place.file == self.place.file and site.start.line <= self.last and self.first <= site.end.line


def unknown_comments(source: Source, comments: list[re.Match[str]]) -> Iterator[Problem]:
    for comment in comments:
        if not _KNOWN.match(comment[1]):
            yield Problem(source.place(comment.start()), "bad-comment", "This instruction is not known.", _HINT)


def ignores(source: Source, found: list[Formula], comments: list[re.Match[str]]) -> Iterator[Ignore]:
    """A comment covers its own line or, if it is alone there, the next line with any formula that starts on it."""
    text = source.text
    for comment in comments:
        if not comment[1].lower().startswith("ignore"):
            continue
        place = source.place(comment.start())
        start, end = text.rfind("\n", 0, comment.start()) + 1, _line_end(text, comment.end())
        if not (text[start : comment.start()] + text[comment.end() : end]).strip():
            following = _NEXT.search(text, end)
            start = following.start() if following else end - 1
            end = _line_end(text, start)
        ends = [formula.end for formula in found if start <= formula.start < end]
        first, last = (source.place(offset).line for offset in (start, max([end, *ends]) - 1))
        yield Ignore(place, min(first, place.line) if start < comment.start() else first, max(last, place.line))


def _line_end(text: str, start: int) -> int:
    return end if (end := text.find("\n", start)) >= 0 else len(text)


def with_ignores(results: list[Result], found: list[Ignore]) -> tuple[list[Result], list[Problem]]:
    """The results with the ignored slips skipped, and a problem for each comment that had nothing to ignore."""
    used: set[Ignore] = set()
    kept = []
    for result in results:
        differs = not result.passed or result.outcome.reason.startswith(DIFFER)
        if differs and (covering := [ignore for ignore in found if ignore.covers(result)]):
            used.update(covering)
            outcome = Outcome("unread", code="ignored", reason="A comment says to ignore it.")
            result = replace(result, outcome=outcome, passed=True)
        kept.append(result)
    message = "There is no wrong calculation here to ignore."
    return kept, [
        Problem(ignore.place, "stale-ignore", message, "Remove the comment.") for ignore in found if ignore not in used
    ]
