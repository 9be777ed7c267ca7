"""All that the site takes from the checker: plain data, and what a link names."""

from typing import TYPE_CHECKING

from stepcheck.checks import document, report, statement

if TYPE_CHECKING:
    from checks import references
else:
    from stepcheck.checks import references

Element = document.Element
Place = document.Place
Note = report.Note
Outcome = report.Outcome
Page = report.Page
Problem = report.Problem
Report = report.Report
Result = report.Result
Series = report.Series
Value = report.Value
Shown = statement.Shown

LATEX_REFERENCE = references.LATEX_REFERENCE
TOP = references.TOP
heading_named = references.heading_named
local_address = references.local_address
with_reference_links = references.with_reference_links
written_ids = references.written_ids
