"""All that the site takes from the checker: plain data, and what a link names."""

from stepcheck.checks.core import document, references, report, statement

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
