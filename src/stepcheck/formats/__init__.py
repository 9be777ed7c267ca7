"""A report as text for other programs and for people: one module a format, each with `render(report) -> str`."""

from importlib import import_module

from stepcheck.checks.core import report

FORMATS = ("text", "json", "github", "junit", "sarif", "html")


def render(name: str, findings: report.Report) -> str:
    """The report in one of FORMATS. Only that format's libraries are loaded."""
    text: str = import_module(f".{name}", __name__).render(findings)
    return text
