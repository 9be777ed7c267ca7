"""All that the site takes from the checker: plain data."""

from stepcheck.checks import document, report, statement

Element = document.Element
Place = document.Place
Page = report.Page
Problem = report.Problem
Report = report.Report
Result = report.Result
Series = report.Series
Value = report.Value
Shown = statement.Shown
