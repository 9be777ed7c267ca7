"""The report that the Python interface returns."""

from dataclasses import fields
from typing import Self

from stepcheck.checks.core import report

from . import formats


class Report(report.Report):
    """A report that shows itself as the command would."""

    @classmethod
    def of(cls, findings: report.Report) -> Self:
        return cls(**{field.name: getattr(findings, field.name) for field in fields(findings)})

    def __repr__(self) -> str:
        return formats.render("text", self).rstrip()

    def __bool__(self) -> bool:
        return self.passed
