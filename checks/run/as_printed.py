"""Checks each formula once more as the site prints it, with its computed numbers written in."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from ..core.reading import PrintedLink, Showing
from ..core.report import Outcome, Problem, Site, Value
from ..verdict import judge
from .jobs import Jobs
from .workers import Failure

_MORE_DIGITS = r"Ask for more digits, as in `\val[4]{…}`, or print the exact value."


@dataclass
class PrintedFormulas:
    """The values with their brackets and dots, the signs that become ≈, and what cannot be printed truly."""

    values: dict[Site, Value]
    approximate: dict[str, tuple[tuple[int, int], ...]] = field(default_factory=dict)  # by the id of a claim
    problems: list[Problem] = field(default_factory=list)

    def check(self, showing: Showing, outcomes: Mapping[str, Outcome], jobs: Jobs) -> None:
        """Frame the formula's values, and judge again each link that holds one and was found true."""
        if not all(site in self.values for site in showing.sites):
            return  # that a value is missing has been reported
        values = [self.values[site] for site in showing.sites]
        as_printed = showing.write_in([value.printed for value in values])
        if not as_printed.frames:
            self._refuse(
                values[0], "With its value written in, this formula would say something else.", "Add brackets."
            )
        for value, (before, after) in zip(values, as_printed.frames):
            self.values[value.site] = replace(value, before=before, after=after)
        was_read = all(claim.statement for claim in showing.claims)  # or else that it was not has been reported
        if showing.asserts and as_printed.frames and was_read:
            self._refuse_rounding_outside(as_printed.links, values)
        for link in as_printed.links:
            claim = showing.claims[link.number]
            if claim.role != "refute" and outcomes[claim.id].verdict in ("proved", "tested", "cited"):
                receive = partial(self._judged, claim.id, link, [values[number] for number in link.values])
                if link.statement:
                    jobs.ask(receive, judge, link.statement)
                else:
                    receive(None)

    def _refuse_rounding_outside(self, links: Sequence[PrintedLink], values: Sequence[Value]) -> None:
        """A value in a given or a definition has no link that could be checked with it rounded."""
        in_links = {number for link in links for number in link.values}
        for number, value in enumerate(values):
            if number not in in_links and value.is_rounded:
                self._refuse(value, "This would print a rounded value where the exact one is used.", _MORE_DIGITS)

    def _judged(
        self, claim: str, link: PrintedLink, values: Sequence[Value], outcome: Outcome | Failure | None
    ) -> None:
        """An equation that rounding breaks a little is printed with ≈. Any other link that breaks is a misprint."""
        verdict = outcome.verdict if isinstance(outcome, Outcome) else "unread"
        rounded = [value for value in values if value.is_rounded]
        if isinstance(outcome, Failure):
            self.problems.append(Problem(values[0].site.start, outcome.code, outcome.message))
        elif rounded and verdict != "proved" and link.distorted:
            self._refuse(rounded[0], "With the rounded value written in, this is far off or undefined.", _MORE_DIGITS)
        elif rounded and verdict != "proved" and not link.ordered:
            self.approximate[claim] = link.equalities
        elif rounded and verdict not in ("proved", "tested"):
            self._refuse(rounded[0], "With the rounded value written in, this does not hold.", _MORE_DIGITS)
        elif verdict == "refuted":
            self._refuse(values[0], "With its value written in, this formula is false.", "Add brackets.")

    def _refuse(self, value: Value, message: str, hint: str) -> None:
        self.problems.append(Problem(value.site.start, "misprint", message, hint, value.site.end))
