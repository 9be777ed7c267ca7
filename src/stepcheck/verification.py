"""The result of `verify`."""

from dataclasses import dataclass, field
from functools import cached_property
from html import escape
from typing import Any, Self

from stepcheck.checks import tree
from stepcheck.checks.core import reading, report, statement

from .formats.plain_text import plain, sentence
from .formats.text import evidence, mends

# A chain is as good as its worst link.
_WORST_FIRST = ("unread", "refuted", "undecided", "tested", "cited", "proved")
_COLOURS = {"proved": "#1a7f37", "refuted": "#cf222e"}


@dataclass(frozen=True, repr=False)
class Verification:
    """True as a boolean only if the claim was proved."""

    latex: str
    outcome: report.Outcome  # of a chain, that of its worst link
    links: tuple[report.Result, ...]
    _propositions: tuple[tree.Node, ...] = field(compare=False)

    @classmethod
    def of(cls, read: reading.Reading, findings: report.Report) -> Self:
        """From what was read of the arguments, and the report on that."""
        links = findings.claims
        outcomes = [link.outcome for link in links]
        if findings.problems:  # nothing holds under givens that are at fault
            problem = findings.problems[0]
            verdict: report.Verdict = "unread" if problem in read.problems else "undecided"
            hints = (problem.hint,) if problem.hint else ()
            outcomes = [report.Outcome(verdict, reason=problem.message, code=problem.code, hints=hints)]
        nothing = report.Outcome("unread", reason="This asserts nothing: it holds no relation.", code="no-claim")
        worst = min(outcomes, key=lambda outcome: _WORST_FIRST.index(outcome.verdict), default=nothing)
        propositions = tuple(claim.statement.proposition for claim in read.claims if claim.statement)
        text = r", \quad ".join(link.latex for link in links)
        return cls(text, worst, links, () if worst.verdict == "unread" else propositions)

    @property
    def verdict(self) -> report.Verdict:
        return self.outcome.verdict

    @property
    def reason(self) -> str:
        return sentence(self.outcome.reason)

    @property
    def counterexample(self) -> dict[str, statement.Shown] | None:
        """Values by the LaTeX of each letter, as in the JSON report."""
        return self.outcome.counterexample

    @cached_property
    def statement(self) -> Any:
        """The claim as it was read: an unevaluated SymPy object, or None if it is unread."""
        from stepcheck.checks import symbolic

        if not self._propositions:
            return None
        first, *others = self._propositions
        return symbolic.expression(tree.make("and", first, *others) if others else first)

    def __bool__(self) -> bool:
        return self.verdict == "proved"

    def _remarks(self) -> list[tuple[str, str]]:
        outcome = self.outcome
        remarks = [("why", self.reason), ("method", outcome.method), ("given", ", ".join(map(plain, outcome.givens)))]
        remarks += [*evidence(outcome), *mends(outcome)]
        return [(name, text) for name, text in remarks if text]

    def __repr__(self) -> str:
        remarks = [f"  {name}: {text}" for name, text in self._remarks()]
        return "\n".join([f"{self.verdict}: {plain(self.latex)}", *remarks])

    def _repr_html_(self) -> str:
        from stepcheck.render import typeset, typeset_prose

        colour = _COLOURS.get(self.verdict, "#9a6700")
        remarks = "".join(f"<div><b>{name}:</b> {escape(text)}</div>" for name, text in self._remarks())
        steps = "".join(f"<li>{typeset_prose(step)}</li>" for step in self.outcome.trace)
        return (
            f'<div style="border-left: 4px solid {colour}; padding: 0.25em 0.75em">'
            f'<b style="color: {colour}">{self.verdict}</b> {typeset(self.latex)}{remarks}'
            + (f"<details><summary>How</summary><ol>{steps}</ol></details>" if steps else "")
            + "</div>"
        )
