"""Annotations for GitHub Actions, and a summary on the job's page."""

import os
import re

from stepcheck.checks.core import report

from .findings import Finding, findings_of
from .summary import passed_over, summary

MOST_ROWS = 200  # GitHub drops a summary of more than 1 MB
_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def render(checked: report.Report) -> str:
    failures = [finding for finding in findings_of(checked) if finding.fails]
    if path := os.environ.get("GITHUB_STEP_SUMMARY"):
        with open(path, "a", encoding="utf-8", errors="replace") as file:
            file.write(_step_summary(checked, failures))
    warnings = passed_over(checked)
    if checked.checked_nothing:
        warnings.append("Nothing was checked.")
    notices = [f"::warning title=stepcheck::{warning.translate(_IN_MESSAGE)}" for warning in warnings]
    return "".join(f"{line}\n" for line in [*map(_annotation, failures), *notices, summary(checked)])


def _annotation(finding: Finding) -> str:
    properties: dict[str, object] = {"file": finding.path, "line": finding.place.line}
    if finding.start.line == finding.end.line == finding.place.line:
        properties |= {"col": finding.start.column, "endColumn": finding.end.column}
    properties["title"] = f"stepcheck: {finding.code}"
    spelled = ",".join(f"{name}={str(value).translate(_IN_PROPERTY)}" for name, value in properties.items())
    return f"::error {spelled}::{finding.message.translate(_IN_MESSAGE)}"


def _step_summary(checked: report.Report, failures: list[Finding]) -> str:
    lines = ["### stepcheck", "", summary(checked), ""]
    lines += [f"{_literal(sentence)}\n" for sentence in passed_over(checked)]
    if failures:
        lines += ["| where | what is printed | finding |", "|---|---|---|"]
    for finding in failures[:MOST_ROWS]:
        cells = (f"{finding.path}:{finding.place.line}", finding.claim.latex if finding.claim else "", finding.message)
        lines.append(f"| {' | '.join(map(_literal, cells))} |")
    if len(failures) > MOST_ROWS:
        lines += ["", f"… and {len(failures) - MOST_ROWS:,} more, which the log lists."]
    return "\n".join(lines) + "\n"


def _literal(text: str) -> str:
    """A cell in which nothing is Markdown, HTML or mathematics."""
    lines = (re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", line[:500]) for line in text.splitlines())
    return "<br>".join(lines)
