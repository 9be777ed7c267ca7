"""SARIF 2.1.0, for code scanning."""

import json
from importlib.metadata import version
from urllib.parse import quote

from stepcheck.checks.core import report

from .findings import Finding, findings_of
from .summary import summary


def render(checked: report.Report) -> str:
    found = findings_of(checked)
    codes = sorted({finding.code for finding in found})
    rules = [{"id": code, "shortDescription": {"text": code.replace("-", " ").capitalize()}} for code in codes]
    run: dict[str, object] = {
        "tool": {"driver": {"name": "stepcheck", "version": version("stepcheck"), "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "results": [_result(finding) for finding in found],
        "properties": {"summary": summary(checked)},
    }
    warnings = [f"{file} was not read, as {reason}." for file, reason in checked.passed_over]
    if checked.checked_nothing:
        warnings.append("Nothing was checked.")
    if warnings:
        notifications = [{"level": "warning", "message": {"text": warning}} for warning in warnings]
        run["invocations"] = [{"executionSuccessful": True, "toolExecutionNotifications": notifications}]
    log = {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}
    return json.dumps(log, indent=2) + "\n"


def _result(finding: Finding) -> dict[str, object]:
    # A link that spans lines is shown from the line to blame.
    start = finding.start if finding.start.line == finding.place.line else finding.place
    region = {"startLine": start.line, "startColumn": start.column}
    if finding.end.file == start.file and finding.end > start:
        region |= {"endLine": finding.end.line, "endColumn": finding.end.column}
    artifact = {"uri": quote(finding.path, errors="surrogateescape"), "uriBaseId": "%SRCROOT%"}
    return {
        "ruleId": finding.code,
        "level": "error" if finding.fails else "note",
        "message": {"text": finding.message},
        "locations": [{"physicalLocation": {"artifactLocation": artifact, "region": region}}],
        "suppressions": [] if finding.fails else [{"kind": "external"}],
    }
